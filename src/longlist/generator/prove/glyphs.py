"""A page's text layer as geometry: where each character stands as displayed, how large, and which way up."""

import ctypes
import math
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c
from numpy.typing import NDArray

CONTRAST = 56  # grey levels, of 255, between ink and its surroundings
WATERMARK_HEIGHT = 20  # points: no shorter glyph is taken for a watermark's
DIAGONAL = 0.3  # the sine of twice a glyph's angle, past which it is neither level nor upright
ASCENT, DESCENT = 0.9, 0.25  # ems above and below the baseline that a value's box takes in
CONDENSED = 0.6  # the share of its width to which type may be squeezed before it counts as smaller

Boxes = NDArray[np.float64]
Run = list[int]
"""The glyphs of one value on one line."""
Pairs = tuple[NDArray[np.int_], NDArray[np.int_]]

# It is called for every glyph, and checking the types of its arguments would take longer than the call.
_GET_CHAR_BOX: Any = ctypes.cast(c.FPDFText_GetCharBox, ctypes.PYFUNCTYPE(ctypes.c_int))
_GET_CHAR_BOX.argtypes = None


class Lines(NamedTuple):
    """How each of some runs is set."""

    boxes: Boxes
    """As long as its ink, and as tall as a line of its type, whichever way it runs."""
    sizes: NDArray[np.float64]
    turns: NDArray[np.int_]
    """Quarter turns clockwise from upright."""


class PageGlyphs:
    """The characters that should leave ink, a watermark's aside, numbered in the text layer's order."""

    def __init__(self, page: pdfium.PdfPage, textpage: pdfium.PdfTextPage) -> None:
        self._page, self._handle = page, textpage.raw
        self._text, self._indices, self._corners, watermark = _read(textpage)
        self.characters = [self._text[index] for index in self._indices]
        self.boxes = self.as_displayed(self._corners)
        self.watermark = [c.FPDFText_GetTextObject(self._handle, index) for index in watermark]

    def text(self, run: Run) -> str:
        """From the first glyph to the last, with its spaces."""
        return " ".join(
            self._text[self._indices[run[0]] : self._indices[run[-1]] + 1].replace("\0", "").split()
        )

    def lines(self, runs: Sequence[Run]) -> Lines:
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), c.FS_MATRIX()
        starts = []
        for run in runs:
            index = self._indices[run[0]]
            c.FPDFText_GetCharOrigin(self._handle, index, x, y)
            c.FPDFText_GetMatrix(self._handle, index, matrix)
            size = c.FPDFText_GetFontSize(self._handle, index)
            starts.append(
                (x.value, y.value, matrix.a * size, matrix.b * size, matrix.c * size, matrix.d * size)
            )
        origin, onwards, upwards = np.hsplit(np.array(starts), 3)
        ends = origin + ASCENT * upwards, origin - DESCENT * upwards
        low, high = bounds(self._corners, runs)
        corners = np.hstack([np.minimum.reduce([low, *ends]), np.maximum.reduce([high, *ends])])

        width = np.hypot(*onwards.T)
        height = abs(onwards[:, 0] * upwards[:, 1] - onwards[:, 1] * upwards[:, 0]) / np.maximum(width, 1e-9)
        angle = self._page.get_rotation() - np.degrees(np.arctan2(onwards[:, 1], onwards[:, 0]))
        turns = np.rint(angle / 90).astype(int) % 4
        return Lines(self.as_displayed(corners), np.minimum(height, width / CONDENSED), turns)

    def advances(self, glyphs: Sequence[int]) -> Boxes:
        """The room that each glyph takes in its line, side bearings included."""
        box, corners = c.FS_RECTF(), []
        for glyph in glyphs:
            c.FPDFText_GetLooseCharBox(self._handle, self._indices[glyph], box)
            corners.append((box.left, box.bottom, box.right, box.top))
        return self.as_displayed(np.array(corners).reshape(-1, 4))

    def as_displayed(self, corners: Boxes) -> Boxes:
        _, _, width, height = self._page.get_mediabox()
        left, bottom, right, top = corners.T
        turned = {
            0: (left, height - top, right, height - bottom),
            90: (bottom, left, top, right),
            180: (width - right, bottom, width - left, top),
            270: (height - top, width - right, height - bottom, width - left),
        }
        return np.stack(turned[self._page.get_rotation()], axis=1)


def chained(runs: Sequence[Run]) -> Pairs:
    """The glyphs of all the runs, and where among them each run starts."""
    return np.fromiter(chain.from_iterable(runs), int), np.cumsum([0, *map(len, runs[:-1])])


def bounds(boxes: Boxes, runs: Sequence[Run]) -> tuple[Boxes, Boxes]:
    """The low and the high corner of each run."""
    glyphs, starts = chained(runs)
    own = boxes[glyphs]
    return np.minimum.reduceat(own[:, :2], starts), np.maximum.reduceat(own[:, 2:], starts)


def upright(boxes: Boxes, turn: int) -> Boxes:
    """Boxes in a frame in which text of this turn runs left to right. The opposite turn undoes it."""
    for _ in range(turn % 4):
        boxes = boxes[:, [1, 2, 3, 0]] * (1, -1, 1, -1)
    return boxes


def pairs(keys: NDArray[np.float64], low: NDArray[np.float64], high: NDArray[np.float64]) -> Pairs:
    """Each span from `low` up to `high`, with each key that lies in it: by span, and then from the least key."""
    order = np.argsort(keys, kind="stable")
    first, last = np.searchsorted(keys[order], (low, high))
    counts = np.maximum(last - first, 0)
    places = np.arange(counts.sum()) + np.repeat(first + counts - np.cumsum(counts), counts)
    return np.repeat(np.arange(len(counts)), counts), order[places]


def _read(textpage: pdfium.PdfTextPage) -> tuple[str, list[int], Boxes, list[int]]:
    """The page's text; the index and tight box of each glyph; and the indices of a watermark's characters."""
    handle, count = textpage.raw, textpage.count_chars()
    text = textpage.get_text_range()
    if len(text) != count:
        text = "".join(chr(c.FPDFText_GetUnicode(handle, index)) for index in range(count))
    characters = list(re.sub("[\x02\ufffe]", "-", text))  # how PDFium reports a hyphen at the end of a line
    indices = [index for index, character in enumerate(characters) if not character.isspace()]
    corners = _corners(handle, indices)
    tall = np.flatnonzero(corners[:, 3] - corners[:, 1] > WATERMARK_HEIGHT).tolist()
    pale = [glyph for glyph in tall if _is_watermark(handle, indices[glyph])]
    watermark = [indices[glyph] for glyph in pale]
    for glyph in reversed(pale):
        characters[indices.pop(glyph)] = "\0"
    return "".join(characters), indices, np.delete(corners, pale, axis=0), watermark


def _corners(textpage: Any, indices: Sequence[int]) -> Boxes:
    box, corners = (ctypes.c_double * 4)(), bytearray()
    left, bottom, right, top = (ctypes.byref(box, side * ctypes.sizeof(ctypes.c_double)) for side in range(4))
    for index in indices:
        _GET_CHAR_BOX(textpage, index, left, right, bottom, top)
        corners += box
    return np.frombuffer(corners).reshape(-1, 4)


def _is_watermark(textpage: Any, index: int) -> bool:
    """Whether a character is diagonal and too pale to hide what lies over it."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    c.FPDFText_GetFillColor(textpage, index, red, green, blue, alpha)
    is_pale = (255 - min(red.value, green.value, blue.value)) * alpha.value / 255 < CONTRAST
    return is_pale and abs(math.sin(2 * c.FPDFText_GetCharAngle(textpage, index))) > DIAGONAL
