"""Set a page's phrases as plain text, so that columns stay aligned and blank cells stay blank."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

SAME_EDGE = 3  # pixels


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
    pitch = max(sum(p.right - p.left + 2 for p in phrases) / sum(len(p.text) for p in phrases), 4)
    margin = min(phrase.left for phrase in phrases)
    lines: dict[int, str] = defaultdict(str)
    last: dict[int, Phrase] = {}

    lefts, rights = sorted(p.left for p in phrases), sorted(p.right for p in phrases)

    def is_flush_right(phrase: Phrase) -> bool:
        return _sharing(rights, phrase.right) > _sharing(lefts, phrase.left)

    def earliest(phrase: Phrase) -> int:
        if phrase.row not in last:
            return 0
        return len(lines[phrase.row]) + (1 if phrase.left - last[phrase.row].right < 1.8 * pitch else 2)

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
    paragraph = max(1.6 * median(steps or [0]), 2.4 * size)
    for row in rows:
        if above is not None and last[row].baseline - above > paragraph:
            text.append("")
        text.append(lines[row])
        above = last[row].baseline
    return "\n".join(text)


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
