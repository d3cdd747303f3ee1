"""Search the text of a run's glyphs with a regular expression."""

import re
from collections.abc import Iterator

import numpy as np

from longlist.ocr.engines.local.arrays import Mask


def search(pattern: re.Pattern[str], texts: list[str], starts: Mask) -> Iterator[tuple[int, int]]:
    """The glyph at which each match begins, and the place in its text. A space stands before each of `starts`."""
    pieces = [" " * start + text for text, start in zip(texts, starts.tolist(), strict=True)]
    ends = np.cumsum([len(piece) for piece in pieces])
    for match in pattern.finditer("".join(pieces)):
        at = int(np.searchsorted(ends, match.start(), side="right"))
        yield at, match.start() - int(ends[at]) + len(texts[at])
