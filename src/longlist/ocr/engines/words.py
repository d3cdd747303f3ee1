"""Setting placed words as plain text, so that columns stay aligned and blank cells stay visible."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from longlist.corpus.document import Box


@dataclass(frozen=True, slots=True)
class Word:
    """A word along a line of writing: where it starts and ends, the height of its middle, and its size."""

    text: str
    left: float
    right: float
    middle: float
    size: float

    @classmethod
    def at(cls, text: str, box: Box, angle: float) -> "Word":
        """The word in a box, on a page whose lines run `angle` radians clockwise from left-to-right."""
        left, top, right, bottom = box
        x, y, cos, sin = (left + right) / 2, (top + bottom) / 2, math.cos(angle), math.sin(angle)
        length, size = (right - left, bottom - top) if abs(cos) > abs(sin) else (bottom - top, right - left)
        centre = x * cos + y * sin
        return cls(text, centre - length / 2, centre + length / 2, y * cos - x * sin, max(size, 1e-3))


def lines(words: Iterable[Word]) -> list[list[Word]]:
    found: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        if found and word.middle - found[-1][0].middle < 0.5 * max(word.size, found[-1][0].size):
            found[-1].append(word)
        else:
            found.append([word])
    return [sorted(line, key=lambda word: word.left) for line in found]


def typeset(words: list[Word]) -> str:
    if not words:
        return ""
    margin, size = min(word.left for word in words), median(word.size for word in words)
    # A little narrower than most characters, so that a full cell seldom pushes its neighbours along.
    width = median((word.right - word.left) / len(word.text) for word in words)
    pitch = max(0.95 * width, (max(word.right for word in words) - margin) / 400, 1e-3)
    texts, above = [], math.inf
    for line in lines(words):
        if line[0].middle - above > 2.2 * size:
            texts.append("")
        text, end, above = "", -math.inf, line[0].middle
        for word in line:
            if word.left - end < max(0.75 * word.size, 1.6 * width):
                text += " "
            else:
                text = f"{text}  " if text else ""
                text = text.ljust(round((word.left - margin) / pitch))
            text, end = text + word.text, word.right
        texts.append(text)
    return "\n".join(texts)
