"""The type of a fillable field, as outlines, so that a page can be compared with it as with handwriting."""

from functools import cache
from pathlib import Path

import numpy as np

from longlist.generator.hand.hands import outline
from longlist.generator.hand.shapes import bounds
from longlist.generator.hand.writing import Glyph, Writing

FACE = Path(__file__).parents[1] / "design" / "faces" / "Arimo-Regular.ttf"
EM, CAPITAL = 2048, 1409  # in the font's units

_outline = cache(outline)


def can_letter(character: str) -> bool:
    """Whether a field can hold it: in the Windows encoding, and in our font."""
    try:
        character.encode("cp1252")
        _outline(FACE, character)
    except (UnicodeEncodeError, KeyError):
        return False
    return True


def advance(text: str) -> float:
    """In ems."""
    return sum(_outline(FACE, character)[1] for character in text) / EM


def offsets(text: str, size: float, pitch: float) -> list[float]:
    """Where each character starts, with capitals `size` tall: after the last, or centred in a cell of `pitch`."""
    widths = np.array([advance(character) for character in text]) * size * EM / CAPITAL
    starts = (np.arange(len(text)) + 0.5) * pitch - widths / 2 if pitch else np.cumsum(widths) - widths
    return [float(start) for start in starts]


def lettered(text: str, size: float, pitch: float = 0) -> Writing:
    """`text` from the origin along the baseline."""
    glyphs = []
    for character, x in zip(text, offsets(text, size, pitch), strict=True):
        shape = [one * (1, -1) * size / CAPITAL + (x, 0) for one in _outline(FACE, character)[0]]
        if shape:
            glyphs.append(Glyph(character, tuple(shape), bounds(shape)))
    return Writing(text, tuple(glyphs), size, "")
