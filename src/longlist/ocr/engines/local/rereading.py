"""Read again, alone and wider, each word of a scan that the network doubted or that is too wide for its letters."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from longlist.ocr.engines.local.accents import bare
from longlist.ocr.engines.local.align import USUAL_WIDTH, WIDTHS, Vote, align
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.case import skeleton
from longlist.ocr.engines.local.glyphs import FULL, draw
from longlist.ocr.engines.local.network import recognise

STRETCHES = (1.35, 1.15)  # times the printed width; the second breaks a tie
SURE = 0.9
IN_LINE, MISFIT = 1.3, 0.5  # times the weight of a reading: the first, and one with a glyph too wide
SHORTEST = 4  # glyphs shown
# In letter heights.
WORD_GAP = 0.3
WIDEST_PIECE = 0.55  # of a broken letter, which has no character of its own
EXCESS = 0.45  # of a glyph's width over that of its characters, which a typewriter makes all as wide
_LEFT_TO_INK = str.maketrans("ł;,", "l:.")


def reread(votes: list[Vote], ballot: Ballot) -> list[Vote]:
    """The votes, with each doubtful word's from the reading that most others agree with."""
    glyphs, votes = ballot.glyphs, list(votes)
    width = (glyphs.box[:, 2] - glyphs.box[:, 0]) / glyphs.size
    is_doubtful = np.array([_is_doubtful(*pair) for pair in zip(votes, width.tolist(), strict=True)])
    is_doubtful &= (glyphs.place == FULL) & ballot.legible[ballot.word_of]
    found: dict[tuple[int, ...], list[Vote]] = {}
    for number in np.unique(ballot.word_of[is_doubtful]).tolist():
        for word in _words(ballot, ballot.words[number]):
            at = slice(word.start, word.stop)
            if is_doubtful[at].any():
                key = tuple(ballot.shapes.of[at].tolist())
                votes[at] = found[key] = found.get(key) or _best(votes[at], word, ballot)
    return votes


def _is_doubtful(vote: Vote, width: float) -> bool:
    return _is_wide(vote, width) or (vote.confidence < SURE and skeleton(vote.text) not in ("", "l"))


def _is_wide(vote: Vote, width: float) -> bool:
    return (
        width > WIDEST_PIECE
        if not vote.text
        else width > max(sum(WIDTHS.get(char, USUAL_WIDTH) for char in vote.text), USUAL_WIDTH) + EXCESS
    )


def _words(ballot: Ballot, line: range) -> Iterator[range]:
    """The line in pieces, cut at spaces. What is too short to read again is not cut off, or else is left out."""
    box, size = ballot.glyphs.box[line.start : line.stop], ballot.glyphs.size[line.start]
    gaps = box[1:, 0] - box[:-1, 2]
    cuts = [0]
    for at in (np.flatnonzero(gaps > WORD_GAP * size) + 1).tolist():
        if at - cuts[-1] >= SHORTEST and len(line) - at >= SHORTEST:
            cuts.append(at)
    return (line[start:stop] for start, stop in pairwise([*cuts, len(line)]) if stop - start >= SHORTEST)


def _best(first: list[Vote], word: range, ballot: Ballot) -> list[Vote]:
    strip, boxes = draw(ballot.glyphs, ballot.bitmaps, word)
    size = float(ballot.glyphs.size[word.start])
    widths = ((boxes[:, 2] - boxes[:, 0]) / size).tolist()

    def belief(votes: list[Vote]) -> float:
        least = min((vote.confidence for vote in votes if vote.text), default=0)
        return (
            least * (IN_LINE if votes is first else 1) * (MISFIT if any(map(_is_wide, votes, widths)) else 1)
        )

    readings = [first]
    for stretch in STRETCHES:
        readings.append(align(recognise(strip, stretch), boxes, size))
        if _outline(readings[-1]) == _outline(first):
            break
    weights = [sum(belief(one) for one in readings if _outline(one) == _outline(votes)) for votes in readings]
    best = readings[weights.index(max(weights))]
    return [old if _outline([old]) == _outline([new]) else new for old, new in zip(first, best, strict=True)]


def _outline(votes: list[Vote]) -> str:
    """The text, but for what a line tells better than a word alone: case, accents, stops, bars and rings."""
    return skeleton(bare("".join(vote.text for vote in votes))).translate(_LEFT_TO_INK)
