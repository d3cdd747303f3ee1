"""Name every shape from as few readings as will settle it."""

import heapq
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.arrays import Ints
from longlist.ocr.engines.local.ballot import Ballot, Words, split_words
from longlist.ocr.engines.local.case import skeleton
from longlist.ocr.engines.local.glyphs import Bitmaps, Glyphs
from longlist.ocr.engines.local.shapes import Shapes, difference

# Each round: the votes sought for a shape still in doubt, and how much words are stretched. Narrow words
# are cheaper to read; wide ones part letters that touch.
ROUNDS = ((2, 0.9), (3, 1.3), (5, 1.1), (8, 1.5))
PARTING_STRETCH = 1.2  # times the printed width; beyond it, touching letters are read apart
CHEAPEST_WORD, CALL_COST = 6, 3  # glyphs: a shorter word costs no less to read, and each call adds this
# Mean confidences that settle a shape: of a single vote, of all its votes, and of a landslide's.
SURE_ALONE, SURE_TOGETHER, SURE_IN_LANDSLIDE = 0.98, 0.9, 0.4
LANDSLIDE = 3  # votes for, to each vote against and one more
WHOLE_WIDTH, WHOLE_HEIGHT = 0.55, 0.85  # letter heights; a glyph beyond both is no piece of a letter
PIECE_SILENCE = 0.25  # the share of a piece's votes that give it no character
PIECE_ABUTTING = 0.95  # the share of a piece's printings that abut another glyph
ABUTTING, APART = 1, 99  # pixels of gap; the second stands for the end of a word
IMPOSTOR_EXCESS = 3  # pixels of width
IMPOSTOR_DIFFERENCE = 0.4  # of black, between "rn" and "m"


def hold_ballot(glyphs: Glyphs, bitmaps: Bitmaps, shapes: Shapes) -> Ballot:
    """Read words until every shape is settled or has had all the votes that it can get."""
    ballot = Ballot(glyphs, bitmaps, shapes, list(split_words(glyphs)))
    _skim(ballot)
    _canvass(ballot, *ROUNDS[0])
    group = _whole_letters(ballot)
    if group[-1] + 1 < len(group):  # fewer letters than glyphs
        ballot = ballot.fused(group)
        _canvass(ballot, *ROUNDS[0])
    for wanted, stretch in ROUNDS[1:]:
        _canvass(ballot, wanted, stretch)
    return ballot


def elect(ballot: Ballot) -> list[str]:
    """The text of each shape."""
    weighed = weighed_votes(ballot)
    names = [_leader(votes) for votes in weighed]
    for shape in _impostors(ballot, names):
        others = [vote for vote in weighed[shape] if len(vote.text) > 1]
        names[shape] = _leader(others) or names[shape].replace("m", "rn")
    return names


def _skim(ballot: Ballot) -> None:
    """One cheap vote for each shape of clean print, which is all that most of them need."""
    is_clean = ~ballot.glyphs.scanned
    words = {key: number for key, number in ballot.distinct.items() if is_clean[ballot.words[number].start]}
    for number in _cover(words, [1] * len(ballot.shapes)):
        ballot.read(number, ROUNDS[0][1], is_quick=True)


def _canvass(ballot: Ballot, wanted: int, stretch: float) -> None:
    first = wanted == ROUNDS[0][0]
    weighed = weighed_votes(ballot)
    suspects = set() if first else _impostors(ballot, [_leader(votes) for votes in weighed])
    is_scanned = np.bincount(ballot.shapes.of, ballot.glyphs.scanned) > 0
    needs = [
        0 if _is_settled(votes, needs_two=first and scanned) else wanted - len(votes)
        for votes, scanned in zip(weighed, is_scanned.tolist(), strict=True)
    ]
    for shape in suspects:
        needs[shape] = 1 if stretch > PARTING_STRETCH else 0
    # A word is read again for a suspect's sake only. Other doubts are left to proofreading.
    words = {
        key: number
        for key, number in ballot.distinct.items()
        if number not in ballot.readings
        or ((number, stretch) not in ballot.cast and not suspects.isdisjoint(key))
    }
    for number in _cover(words, needs):
        ballot.read(number, stretch)


def weighed_votes(ballot: Ballot) -> list[list[Vote]]:
    """The votes for each shape. One counts for little if the same reading lost or gained a character beside it."""
    leaders = [_leader(votes) for votes in ballot.votes]
    weighed: list[list[Vote]] = [[] for _ in leaders]
    for (number, _), votes in ballot.cast.items():
        word = ballot.words[number]
        of = ballot.shapes.of[word.start : word.stop].tolist()
        lengths = [len(vote.text) == len(leaders[shape]) for shape, vote in zip(of, votes, strict=True)]
        for at, (shape, vote) in enumerate(zip(of, votes, strict=True)):
            sound = all(lengths[max(at - 1, 0) : at]) and all(lengths[at + 1 : at + 2])
            weighed[shape].append(vote if sound else replace(vote, confidence=vote.confidence / 2))
    return weighed


def _cover(words: Words, needs: list[int]) -> list[int]:
    """Few words that give each shape the number of votes that it needs: the best value first."""
    wanted = {shape for shape, need in enumerate(needs) if need > 0}
    words = {shapes: number for shapes, number in words.items() if not wanted.isdisjoint(shapes)}
    # A common shape will come with the words that the rare ones need.
    choices = Counter(shape for shapes in words for shape in set(shapes))

    def value(shapes: tuple[int, ...]) -> float:
        gain = sum(1 / choices[shape] for shape in set(shapes) if needs[shape] > 0)
        return gain / (max(len(shapes), CHEAPEST_WORD) + CALL_COST)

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


def _is_settled(votes: list[Vote], *, needs_two: bool) -> bool:
    """Whether the votes agree, leaving aside the lookalikes that context decides."""
    if len(votes) < 2:
        # One reading will do for a clean or a rare shape, if the network is sure of a single plain character.
        plain = (vote for vote in votes if len(vote.text) == 1 and vote.text.isascii())
        return not needs_two and any(vote.confidence > SURE_ALONE for vote in plain)
    text, count = Counter(skeleton(vote.text) for vote in votes).most_common(1)[0]
    belief = sum(vote.confidence for vote in votes if skeleton(vote.text) == text)
    is_landslide = count >= LANDSLIDE * (len(votes) - count + 1)
    return belief >= SURE_TOGETHER * len(votes) or (is_landslide and belief > SURE_IN_LANDSLIDE * count)


def _leader(votes: list[Vote]) -> str:
    tally: dict[str, float] = defaultdict(float)
    for vote in votes:
        tally[vote.text] += vote.confidence**2
    return max(tally, key=tally.__getitem__, default="")


def _whole_letters(ballot: Ballot) -> Ints:
    """A group for each glyph, where a piece that the network gave no character joins what it lies against."""
    silent = [sum(not vote.text for vote in votes) / max(len(votes), 1) for votes in ballot.votes]
    # The network sometimes skips a whole letter too, so a piece must be small and never stand clear.
    width, height = (ballot.glyphs.box[:, 2:] - ballot.glyphs.box[:, :2]).T / ballot.glyphs.size
    is_small = (width <= WHOLE_WIDTH) | (height <= WHOLE_HEIGHT)
    of, box = ballot.shapes.of, ballot.glyphs.box
    gap = np.where(np.diff(ballot.word_of) == 0, box[1:, 0] - box[:-1, 2], APART)
    around = np.pad(gap, 1, constant_values=APART)
    nearest = np.minimum(around[:-1], around[1:])  # each glyph's narrower gap
    abuts = np.bincount(of, nearest <= ABUTTING) / np.bincount(of)
    piece = is_small & (np.array(silent)[of] >= PIECE_SILENCE) & (abuts[of] > PIECE_ABUTTING)
    joins_next, joins_last = piece[:-1] & (gap == nearest[:-1]), piece[1:] & (gap == nearest[1:])
    joins = (gap <= ABUTTING) & (joins_next | joins_last)
    return np.append(0, np.cumsum(~joins))


def _impostors(ballot: Ballot, names: list[str]) -> set[int]:
    """Shapes named as one character that are wider than, or unlike, that character elsewhere in their font.

    They are touching letters that the network took for one: "fi" for "f", or "rn" for "m".
    """
    shapes = ballot.shapes
    counts, mates = np.bincount(shapes.of), ballot.mates
    namesakes = {name: [shape for shape in mates if names[shape] == name] for name in "fmrt"}
    impostors = set()
    for shape, name in enumerate(names):
        if name not in namesakes:
            continue
        bitmap = shapes.bitmaps[shape]
        rivals = [
            other
            for other in namesakes[name]
            if abs(len(shapes.bitmaps[other]) - len(bitmap)) <= 1
            and 2 * len(mates[shape] & mates[other]) > len(mates[shape])
        ]
        usual = shapes.bitmaps[max(rivals, key=lambda other: counts[other], default=shape)]
        is_wider = bitmap.shape[1] >= usual.shape[1] + IMPOSTOR_EXCESS
        if is_wider or (name == "m" and difference(bitmap, usual) > IMPOSTOR_DIFFERENCE):
            impostors.add(shape)
    return impostors
