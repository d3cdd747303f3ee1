"""Name every shape from as few readings as will settle it."""

import heapq
from collections import Counter, defaultdict

import numpy as np

from longlist.ocr.local.align import Reading
from longlist.ocr.local.arrays import Ints
from longlist.ocr.local.ballot import Ballot, split_words
from longlist.ocr.local.case import skeleton
from longlist.ocr.local.glyphs import Bitmaps, Glyphs
from longlist.ocr.local.shapes import Shapes, difference

# Each round: the votes sought for a shape still in doubt, and how much words are stretched. Narrow words
# are cheaper to read; wide ones part letters that touch.
ROUNDS = ((2, 0.9), (3, 1.3), (5, 1.1), (8, 1.5))
Words = dict[tuple[int, ...], int]  # one word for each distinct sequence of shapes


def hold_ballot(glyphs: Glyphs, bitmaps: Bitmaps, shapes: Shapes) -> Ballot:
    """Read words until every shape is settled or has had all the votes that it can get."""
    ballot = Ballot(glyphs, bitmaps, shapes, list(split_words(glyphs)))
    _canvass(ballot, *ROUNDS[0])
    if (group := _whole_letters(ballot))[-1] < len(group) - 1:
        ballot = ballot.fused(group)
        _canvass(ballot, *ROUNDS[0])
    for wanted, stretch in ROUNDS[1:]:
        _canvass(ballot, wanted, stretch)
    return ballot


def elect(ballot: Ballot) -> list[str]:
    """The text of each shape."""
    names = [_leader(votes) for votes in ballot.votes]
    for shape in _impostors(ballot, names):
        others = [vote for vote in ballot.votes[shape] if len(vote.text) > 1]
        names[shape] = _leader(others) or names[shape].replace("m", "rn")
    return names


def _canvass(ballot: Ballot, wanted: int, stretch: float) -> None:
    first = wanted == ROUNDS[0][0]
    suspects = set() if first else _impostors(ballot, [_leader(votes) for votes in ballot.votes])
    needs = [
        0 if _is_settled(votes, 2 if first else 1) and shape not in suspects else wanted - len(votes)
        for shape, votes in enumerate(ballot.votes)
    ]
    for shape in suspects:
        needs[shape] = int(stretch > 1.2)
    words = {
        key: number for key, number in _distinct(ballot).items() if (number, stretch) not in ballot.readings
    }
    for number in _cover(words, needs):
        ballot.read(number, stretch)


def _distinct(ballot: Ballot) -> Words:
    words: Words = {}
    of = ballot.shapes.of.tolist()
    for number in np.flatnonzero(ballot.legible).tolist():
        words.setdefault(tuple(of[ballot.words[number].start : ballot.words[number].stop]), number)
    return words


def _cover(words: Words, needs: list[int]) -> list[int]:
    """Few words that give each shape the number of votes that it needs: the best value first."""

    def value(shapes: tuple[int, ...]) -> float:
        return sum(needs[shape] > 0 for shape in set(shapes)) / (max(len(shapes), 6) + 3)

    heap = [(-worth, number, shapes) for shapes, number in words.items() if (worth := value(shapes))]
    heapq.heapify(heap)
    chosen = []
    while heap:
        promised, number, shapes = heapq.heappop(heap)
        if (worth := value(shapes)) == -promised:
            chosen.append(number)
            for shape in set(shapes):
                needs[shape] -= 1
        elif worth:
            heapq.heappush(heap, (-worth, number, shapes))
    return chosen


def _is_settled(votes: list[Reading], least: int) -> bool:
    """Whether the votes agree, leaving aside the lookalikes that context decides."""
    if len(votes) < least:
        return False
    text, count = Counter(skeleton(vote.text) for vote in votes).most_common(1)[0]
    belief = sum(vote.confidence for vote in votes if skeleton(vote.text) == text)
    return belief >= 0.9 * len(votes) or count >= 3 * (len(votes) - count + 1)


def _leader(votes: list[Reading]) -> str:
    tally: dict[str, float] = defaultdict(float)
    for vote in votes:
        tally[vote.text] += vote.confidence**2
    return max(tally, key=tally.__getitem__, default="")


def _whole_letters(ballot: Ballot) -> Ints:
    """A group for each glyph, where a piece that the network gave no character joins what it lies against."""
    is_piece = np.array(
        [4 * sum(not vote.text for vote in votes) >= max(len(votes), 1) for votes in ballot.votes]
    )
    piece, box = is_piece[ballot.shapes.of], ballot.glyphs.box
    gap = np.where(np.diff(ballot.word_of) == 0, box[1:, 0] - box[:-1, 2], 99)
    around = np.pad(gap, 1, constant_values=99)
    joins = (gap <= 1) & ((piece[:-1] & (gap <= around[:-2])) | (piece[1:] & (gap <= around[2:])))
    return np.append(0, np.cumsum(~joins))


def _impostors(ballot: Ballot, names: list[str]) -> set[int]:
    """Shapes named as one character that are wider than, or unlike, that character elsewhere in their font.

    They are touching letters that the network took for one: "fi" for "f", or "rn" for "m".
    """
    shapes = ballot.shapes
    counts = np.bincount(shapes.of)
    mates: dict[int, set[int]] = defaultdict(set)
    for word in _distinct(ballot):
        for shape in word:
            mates[shape].update(word)
    impostors = set()
    for shape, name in enumerate(names):
        if name not in tuple("fmrt"):
            continue
        bitmap = shapes.bitmaps[shape]
        rivals = [
            other
            for other in mates
            if names[other] == name
            and abs(len(shapes.bitmaps[other]) - len(bitmap)) <= 1
            and 2 * len(mates[shape] & mates[other]) > len(mates[shape])
        ]
        usual = shapes.bitmaps[max(rivals, key=lambda other: counts[other], default=shape)]
        if bitmap.shape[1] >= usual.shape[1] + 3 or (name == "m" and difference(bitmap, usual) > 0.4):
            impostors.add(shape)
    return impostors
