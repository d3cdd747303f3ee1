"""Name every shape by showing the network a few different words that hold it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from longlist.ocr.local.align import Reading, align
from longlist.ocr.local.arrays import Ints, runs
from longlist.ocr.local.glyphs import Bitmaps, Glyphs, draw
from longlist.ocr.local.lookalikes import skeleton
from longlist.ocr.local.network import recognise
from longlist.ocr.local.phrases import SMALLEST_LETTER
from longlist.ocr.local.shapes import Shapes

LONGEST_WORD = 12  # glyphs shown at once
SHORTEST_WORD = 3  # the network misreads characters that stand alone
ROUNDS = (2, 4, 8)  # the votes sought for a shape: more only while it is in doubt


class Ballot:
    """The network's readings of a run of pages, and the votes that they cast for each shape."""

    def __init__(self, glyphs: Glyphs, bitmaps: Bitmaps, shapes: Shapes) -> None:
        self.glyphs, self.bitmaps, self.shapes = glyphs, bitmaps, shapes
        self.readings: dict[int, Reading] = {}
        self.votes: list[list[Reading]] = [[] for _ in range(len(shapes))]
        self.words = [word for phrase in runs(glyphs.phrase) for word in _split(glyphs, phrase)]
        self.word_of = np.repeat(np.arange(len(self.words)), [len(word) for word in self.words])
        self._shown: set[int] = set()
        starts = [word.start for word in self.words]
        tallest = np.maximum.reduceat(glyphs.box[:, 3] - glyphs.box[:, 1], starts)
        self._legible = (tallest >= SMALLEST_LETTER) & np.array([len(w) < 200 for w in self.words])

    def hold(self) -> None:
        """Read words until every shape is settled, or has had all the votes that it can get."""
        distinct: dict[tuple[int, ...], int] = {}
        of = self.shapes.of.tolist()
        for number, word in enumerate(self.words):
            if self._legible[number]:
                distinct.setdefault(tuple(of[word.start : word.stop]), number)
        for wanted in ROUNDS:
            needs = [0 if _is_settled(votes) else max(wanted - len(votes), 0) for votes in self.votes]
            unread = {shapes: number for shapes, number in distinct.items() if number not in self._shown}
            self.read(_cover(unread, needs))
        # A shape with no other word to appear in gets second opinions on the same word, drawn differently.
        for stretch in (1.35, 0.85):
            needs = [int(len(votes) < 4 and not _is_settled(votes, 1)) for votes in self.votes]
            for number in _cover(distinct, needs):
                self._read(number, stretch)

    def read(self, words: Iterable[int]) -> None:
        for number in words:
            if number not in self._shown and self._legible[number]:
                self._read(number, 1.1)

    def tally(self, shape: int) -> Counter[str]:
        tally: dict[str, float] = defaultdict(float)
        for vote in self.votes[shape]:
            tally[vote.text] += vote.confidence**2
        return Counter(tally)

    def _read(self, number: int, stretch: float) -> None:
        self._shown.add(number)
        span = self._with_company(number)
        strip, boxes = draw(self.glyphs, self.bitmaps, span)
        size = float(self.glyphs.size[span.start : span.stop].max())
        for index, reading in zip(span, align(recognise(strip, stretch), boxes, size), strict=True):
            if index in self.words[number]:
                self.votes[self.shapes.of[index]].append(reading)
                if index > self.words[number].start:
                    self.readings.setdefault(index, reading)

    def _with_company(self, number: int) -> range:
        """The word's glyphs, with those of a neighbour in its row if they are too few to read."""
        word, glyphs = self.words[number], self.glyphs
        if len(word) < SHORTEST_WORD:
            for other in (number + 1, number - 1):
                if 0 <= other < len(self.words) and self._legible[other]:
                    near = self.words[other]
                    alike = 0.7 < glyphs.size[near.start] / glyphs.size[word.start] < 1.5
                    if alike and glyphs.row[near.start] == glyphs.row[word.start]:
                        return range(min(word.start, near.start), max(word.stop, near.stop))
        return word


def _split(glyphs: Glyphs, span: range) -> Iterator[range]:
    """A phrase in pieces short enough to read cheaply, cut at its widest gaps."""
    pending = [span]
    while pending:
        span = pending.pop()
        box: Ints = glyphs.box[span.start : span.stop]
        if len(span) <= LONGEST_WORD:
            yield span
            continue
        gaps = (box[1:, 0] - box[:-1, 2])[SHORTEST_WORD - 1 : 1 - SHORTEST_WORD]
        if len(span) <= 2 * LONGEST_WORD and gaps.max() < 0.3 * glyphs.size[span.start]:
            yield span
            continue
        off_centre = np.abs(np.linspace(-0.9, 0.9, len(gaps)))
        at = int((gaps - off_centre).argmax()) + SHORTEST_WORD
        pending += [span[at:], span[:at]]


def _is_settled(votes: list[Reading], least: int = 2) -> bool:
    """Whether the votes agree, leaving aside the lookalikes that context decides."""
    if len(votes) < least:
        return False
    text, count = Counter(skeleton(vote.text) for vote in votes).most_common(1)[0]
    belief = sum(vote.confidence for vote in votes if skeleton(vote.text) == text)
    return belief >= 0.9 * len(votes) or count >= 3 * (len(votes) - count + 1)


def _cover(words: dict[tuple[int, ...], int], needs: list[int]) -> list[int]:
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
