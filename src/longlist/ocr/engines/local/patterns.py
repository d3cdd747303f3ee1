"""Search the text of a run's glyphs with a regular expression."""

import re
from collections.abc import Iterator

import numpy as np

from longlist.ocr.engines.local.arrays import Mask

Slot = tuple[int, int]  # a glyph or a shape, and a place in its text: letters that touch share one


def search(pattern: re.Pattern[str], texts: list[str], starts: Mask) -> Iterator[Slot]:
    """Where each match begins. A space stands before each of `starts`."""
    return (slots[0] for slots in matches(pattern, texts, starts))


def matches(pattern: re.Pattern[str], texts: list[str], starts: Mask) -> Iterator[list[Slot]]:
    """Where the characters of each match are. One of no length has the character after it."""
    pieces = [" " * start + text for text, start in zip(texts, starts.tolist(), strict=True)]
    ends = np.cumsum([len(piece) for piece in pieces])
    for match in pattern.finditer("".join(pieces)):
        places = range(match.start(), max(match.end(), match.start() + 1))
        glyphs = np.searchsorted(ends, places, side="right").tolist()
        yield [(at, place - int(ends[at]) + len(texts[at])) for at, place in zip(glyphs, places, strict=True)]


def put(texts: list[str], slot: Slot, char: str) -> None:
    at, offset = slot
    texts[at] = texts[at][:offset] + char + texts[at][offset + 1 :]
