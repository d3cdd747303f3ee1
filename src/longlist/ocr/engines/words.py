"""Setting placed words as plain text, so that columns stay aligned and blank cells stay visible."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from longlist.corpus.document import Box

SAME_LINE, PARAGRAPH = 0.5, 2.2  # word sizes between middles
SPACE_SIZES, SPACE_WIDTHS = 0.75, 1.6  # a gap under either is one space: word sizes, character widths
PITCH = 0.95  # character widths: a little narrow, so that a full cell seldom pushes its neighbours along
LONGEST_LINE = 400  # characters
TINY = 1e-3  # stands for a length of zero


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
        return cls(text, centre - length / 2, centre + length / 2, y * cos - x * sin, max(size, TINY))


def lines(words: Iterable[Word]) -> list[list[Word]]:
    found: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        if found and word.middle - found[-1][0].middle < SAME_LINE * max(word.size, found[-1][0].size):
            found[-1].append(word)
        else:
            found.append([word])
    return [sorted(line, key=lambda word: word.left) for line in found]


def typeset(words: list[Word]) -> str:
    if not words:
        return ""
    margin, size = min(word.left for word in words), median(word.size for word in words)
    width = median((word.right - word.left) / len(word.text) for word in words)
    pitch = max(PITCH * width, (max(word.right for word in words) - margin) / LONGEST_LINE, TINY)
    texts, above = [], math.inf
    for line in lines(words):
        if line[0].middle - above > PARAGRAPH * size:
            texts.append("")
        text, end, above = "", -math.inf, line[0].middle
        for word in line:
            if word.left - end < max(SPACE_SIZES * word.size, SPACE_WIDTHS * width):
                text += " "
            else:
                text = f"{text}  " if text else ""
                text = text.ljust(round((word.left - margin) / pitch))
            text, end = text + word.text, word.right
        texts.append(text)
    return "\n".join(texts)
