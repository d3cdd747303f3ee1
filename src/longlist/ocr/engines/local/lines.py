"""Read a scan, whose letters are too unlike one another to be spelled from a few votes.

A word with a rare shape is read in its line, where the network has most to go on. Only a word whose every shape has
been read alike several times is spelled from their names.
"""

from collections.abc import Iterator

import numpy as np

from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.ballot import Ballot, split_words
from longlist.ocr.engines.local.case import skeleton
from longlist.ocr.engines.local.glyphs import Bitmaps, Glyphs
from longlist.ocr.engines.local.shapes import Shapes

LONGEST_LINE = 40  # glyphs shown at once
FEWEST_VOTES = 3  # for a name
DISSENT, BELIEF = 0.05, 0.85  # the most of its votes that are against a name, and their least mean confidence
STRETCH = 1.0
UNREAD = Vote("", 0, after_space=False)


def read_lines(glyphs: Glyphs, bitmaps: Bitmaps, shapes: Shapes) -> tuple[Ballot, list[Vote]]:
    """The ballot, and a vote for each glyph: its own, or else that of its shape."""
    ballot = Ballot(glyphs, bitmaps, shapes, list(_lines(glyphs, shapes)))
    of, counts = shapes.of.tolist(), np.bincount(shapes.of)
    names: dict[int, Vote | None] = {}
    twins: dict[tuple[int, ...], int] = {}  # the word that was read for each sequence of shapes
    keys = [tuple(of[word.start : word.stop]) for word in ballot.words]
    rarest = np.minimum.reduceat(counts[shapes.of], [word.start for word in ballot.words])
    order = np.argsort(rarest, kind="stable")
    waiting = order[ballot.legible[order]].tolist()
    while waiting:  # A later vote can put a name in doubt again.
        before = len(ballot.readings)
        for number in waiting:
            if not _is_spelled([names.get(shape) for shape in keys[number]], is_read=keys[number] in twins):
                ballot.read(number, STRETCH)
                twins[keys[number]] = number
                names.update((shape, _name(ballot.votes[shape])) for shape in keys[number])
        waiting = [n for n in waiting if n not in ballot.readings] if len(ballot.readings) > before else []
    votes: list[Vote] = []
    for number, key in enumerate(keys):
        readings = ballot.readings.get(number) or ballot.readings.get(twins.get(key, number))
        votes += readings[0] if readings else [names.get(shape) or UNREAD for shape in key]
    return ballot, votes


def _lines(glyphs: Glyphs, shapes: Shapes) -> Iterator[range]:
    """Words, with the neighbours in a phrase joined if all will have to be read."""
    is_rare = np.bincount(shapes.of)[shapes.of] <= FEWEST_VOTES
    line, is_open = range(0), False
    for word in split_words(glyphs):
        has_rare = bool(is_rare[word.start : word.stop].any())
        fits = (
            glyphs.phrase[word.start] == glyphs.phrase[line.start] and len(line) + len(word) <= LONGEST_LINE
        )
        if is_open and has_rare and fits:
            line = range(line.start, word.stop)
            continue
        if line:
            yield line
        line, is_open = word, has_rare
    yield line


def _name(votes: list[Vote]) -> Vote | None:
    """The vote that nearly all of a shape's agree with, leaving aside the lookalikes that context decides."""
    if len(votes) < FEWEST_VOTES:
        return None
    texts = [vote.text for vote in votes]
    text = max(dict.fromkeys(texts), key=texts.count)
    kind = skeleton(text)
    alike = [vote.confidence for vote in votes if vote.text == text or skeleton(vote.text) == kind]
    belief = sum(alike) / len(alike)
    is_firm = text and len(alike) >= (1 - DISSENT) * len(votes) and belief >= BELIEF
    return Vote(text, belief, after_space=False) if is_firm else None


def _is_spelled(names: list[Vote | None], *, is_read: bool) -> bool:
    """Whether the names will do. A bar may be an "I" or an "l" unless it follows a small letter."""
    texts = [name.text for name in names if name]
    if len(texts) < len(names):
        return False
    pairs = zip(["", *texts], texts, strict=False)
    return is_read or not any(text[0] in "Il" and not last.islower() for last, text in pairs)
