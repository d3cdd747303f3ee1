"""Set a page's phrases as plain text, so that columns stay aligned and blank cells stay blank."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from longlist.ocr.engines.local.clutter import FEWEST_DOTS

SAME_EDGE = 3  # pixels
BEARINGS, NARROWEST_PITCH = 2, 4  # pixels: beside a phrase's ink, and of a character
COLUMN_GAP = 1.8  # pitches; a wider gap is at least two spaces
PARAGRAPH_STEPS, PARAGRAPH_HEIGHTS = 1.6, 2.4  # a blank line is more than both: line steps, letter heights


@dataclass(frozen=True)
class Phrase:
    text: str
    row: int
    left: int
    right: int
    baseline: float
    size: float


def typeset(phrases: Sequence[Phrase]) -> str:
    if not phrases:
        return ""
    words = [phrase for phrase in phrases if phrase.text.strip(". ")] or phrases
    pitch = max(
        sum(p.right - p.left + BEARINGS for p in words) / sum(len(p.text) for p in words), NARROWEST_PITCH
    )
    phrases = [_fitted(phrase, pitch) for phrase in phrases]
    margin = min(phrase.left for phrase in phrases)
    lines: dict[int, str] = defaultdict(str)
    last: dict[int, Phrase] = {}

    lefts, rights = sorted(p.left for p in phrases), sorted(p.right for p in phrases)

    def is_flush_right(phrase: Phrase) -> bool:
        return _sharing(rights, phrase.right) > _sharing(lefts, phrase.left)

    def earliest(phrase: Phrase) -> int:
        if phrase.row not in last:
            return 0
        gap = phrase.left - last[phrase.row].right
        return len(lines[phrase.row]) + (1 if gap < COLUMN_GAP * pitch else 2)

    for column in _columns(phrases):
        # Phrases that start under one another move together when one of them needs more room.
        ragged = [phrase for phrase in column if not is_flush_right(phrase)]
        shared = max([round((column[0].left - margin) / pitch), *map(earliest, ragged)])
        for phrase in column:
            start = shared
            if is_flush_right(phrase):
                start = round((phrase.right - margin) / pitch) - len(phrase.text)
            lines[phrase.row] = lines[phrase.row].ljust(max(start, earliest(phrase))) + phrase.text
            last[phrase.row] = phrase

    text, above = [], None
    size = median(phrase.size for phrase in phrases)
    rows = sorted(last)
    steps = [last[b].baseline - last[a].baseline for a, b in pairwise(rows)]
    paragraph = max(PARAGRAPH_STEPS * median(steps or [0]), PARAGRAPH_HEIGHTS * size)
    for row in rows:
        if above is not None and last[row].baseline - above > paragraph:
            text.append("")
        text.append(lines[row])
        above = last[row].baseline
    return "\n".join(text)


def _fitted(phrase: Phrase, pitch: float) -> Phrase:
    """A leader has no more dots than it has room for, or it would push the rest of its row out of their columns."""
    if phrase.text.strip(". "):
        return phrase
    room = max(round((phrase.right - phrase.left) / pitch), FEWEST_DOTS)
    return replace(phrase, text=phrase.text[:room].rstrip())


def _sharing(edges: list[int], edge: int) -> int:
    return bisect_right(edges, edge + SAME_EDGE) - bisect_left(edges, edge - SAME_EDGE)


def _columns(phrases: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    """Phrases from left to right, in groups that share a left edge."""
    column: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        if column and phrase.left - column[0].left > SAME_EDGE:
            yield column
            column = []
        column.append(phrase)
    yield column
