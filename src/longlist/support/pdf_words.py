"""The words of a PDF's text layer."""

import math
import sys
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

Box = tuple[float, float, float, float]

_LINE_END_HYPHENS = (2, 0xFFFE)
_WIDEST_GAP = 0.3  # Inside a word, in heights of a character.


def words(layer: Any) -> Iterator[tuple[str, Box, int]]:
    """Each word of a PDFium text page, its box with y negated, and the degrees by which it is turned."""
    text, box, degrees = "", (0.0, 0.0, 0.0, 0.0), 0
    rect, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    count = raw.FPDFText_CountChars(layer)
    for index in range(count + 1):
        char = _character(raw.FPDFText_GetUnicode(layer, index)) if index < count else " "
        if not char.isspace():
            raw.FPDFText_GetLooseCharBox(layer, index, rect)
        new = (rect.left, -rect.top, rect.right, -rect.bottom)
        if text and (char.isspace() or not _adjoins(box, new, degrees)):
            # PDFium gives a character beyond 16 bits as two halves.
            yield text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), box, degrees
            text = ""
        if char.isspace():
            continue
        if text:
            box = (min(box[0], new[0]), min(box[1], new[1]), max(box[2], new[2]), max(box[3], new[3]))
        else:
            raw.FPDFText_GetMatrix(layer, index, matrix)
            box, degrees = new, round(math.degrees(math.atan2(-matrix.b, matrix.a))) % 360
        text += char


def _character(code: int) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    return chr(code) if ord(" ") < code <= sys.maxunicode else " "


def _adjoins(word: Box, char: Box, degrees: int) -> bool:
    """Whether a character goes on with a word. PDFium leaves out the break after a hyphen at a line's end."""
    if degrees % 90:
        return True
    along, across = (1, 0) if degrees % 180 else (0, 1)
    size = char[across + 2] - char[across]
    gap = max(char[along] - word[along + 2], word[along] - char[along + 2])
    return gap <= _WIDEST_GAP * size and word[across] <= char[across] + size / 2 <= word[across + 2]
