"""Reading the figures of an axis from their ink, which serves where there is no text layer, or a false one."""

from functools import lru_cache
from string import digits

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from longlist.generator.design import fonts
from longlist.generator.markup.plotted import Frame
from longlist.generator.prove.charts.picture import INKED, ZOOM, Ink, Unread, crop, likeness, softened
from longlist.values.conventions import Conventions
from longlist.values.numbers import read_number

_FINE = 4  # times the picture's resolution, at which type is drawn
_HALF_LINE = 0.65  # ems above and below the middle of a line
_SLIP = 2  # points by which a figure may be off its place
_LIKE = 0.6  # the least likeness of a figure, and of each digit in it
_RIVAL = 0.04  # by how much another digit may fit better, as one does by chance in a coarse scan


def read_figures(ink: Ink, frame: Frame) -> list[float]:
    if frame.font not in fonts.FONTS:
        raise Unread("in a chart whose font is not bundled")
    for text, left, middle in frame.figures:
        if not _shows(ink, frame, text, left, middle):
            raise Unread(f"in a chart that does not show the figure {text!r} in its place")
    return [number(text, frame) for text, _, _ in frame.figures]


def number(text: str, frame: Frame) -> float:
    found = read_number(text, Conventions(frame.decimal, frame.group), any_symbol=True)
    if found is None:
        raise Unread("no number, so no chart can show it")
    return float(found)


def _shows(ink: Ink, frame: Frame, text: str, left: float, middle: float) -> bool:
    type = fonts.Type(frame.font, frame.type_size)
    reach = _HALF_LINE * type.size + _SLIP
    seen = crop(ink, (left - _SLIP - 1, middle - reach, left + type.width(text) + _SLIP + 1, middle + reach))
    fits = likeness(seen, _set(text, type))
    if fits.max() < _LIKE or seen.max() < 2 * INKED:
        return False
    top, start = np.unravel_index(fits.argmax(), fits.shape)
    for place, character in enumerate(text):
        if character in digits:
            x = int(start) + round(type.width(text[:place]) * ZOOM)
            height, width = _set(character, type).shape
            cell = seen[max(0, int(top) - 1) : top + height + 1, max(0, x - 2) : x + width + 2]
            rivals = [_set(one, type) for one in digits if _set(one, type).shape[1] <= cell.shape[1]]
            best = max(float(likeness(cell, rival).max()) for rival in rivals)
            if likeness(cell, _set(character, type)).max() < max(_LIKE, best - _RIVAL):
                return False
    return True


@lru_cache(maxsize=512)
def _set(text: str, type: fonts.Type) -> Ink:
    """The text as it should look, in a line whose middle is the picture's."""
    scale = ZOOM * _FINE
    face = ImageFont.truetype(
        str(fonts.file_at(f"{fonts.SCHEME}{fonts.FONTS[type.font].stem}/Regular")), type.size * scale
    )
    width, height = max(1, round(type.width(text) * ZOOM)), round(2 * _HALF_LINE * type.size * ZOOM)
    picture = Image.new("L", (width * _FINE, height * _FINE))
    for place, character in enumerate(text):
        origin = type.width(text[:place]) * scale, picture.height / 2
        ImageDraw.Draw(picture).text(origin, character, 255, face, "lm")
    return softened(np.asarray(picture.reduce(_FINE)) / 255)
