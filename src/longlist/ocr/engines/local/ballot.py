"""Show words to the network, and keep what it reads as votes for the shapes in them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from longlist.ocr.engines.local.align import Vote, align
from longlist.ocr.engines.local.arrays import Floats, Ints, runs
from longlist.ocr.engines.local.blots import SMALLEST_LETTER
from longlist.ocr.engines.local.glyphs import Bitmaps, Glyphs, draw, fuse
from longlist.ocr.engines.local.network import recognise, skim
from longlist.ocr.engines.local.shapes import Shapes, fuse_shapes

LONGEST_WORD = 12  # glyphs shown at once
SHORTEST_WORD = 3  # the network misreads characters that stand alone
FEWEST_SHOWN = 4  # glyphs, with a short word's company: "NJ" alone is a "Z" on its side
CLEAR = 0.22  # letter heights of gap, which the pieces of one letter never have
AROUND_GAP = 5  # glyphs shown on each side
SMALLEST_COMPANY, LARGEST_COMPANY = 0.7, 1.5  # times the size of the short word that it is shown with
NARROWEST_CUT = 0.3  # letter heights of gap, unless the word is over twice the longest
CENTRE_PULL = 0.9  # pixels; under one, so that it only decides between equal gaps
Words = dict[tuple[int, ...], int]  # one word for each distinct sequence of shapes


class Ballot:
    """A run's glyphs in words (pieces of phrases, not always whole words), and what has been read of them."""

    def __init__(self, glyphs: Glyphs, bitmaps: Bitmaps, shapes: Shapes, words: list[range]) -> None:
        self.glyphs, self.bitmaps, self.shapes, self.words = glyphs, bitmaps, shapes, words
        self.word_of = np.repeat(np.arange(len(words)), [len(word) for word in words])
        self.cast: dict[tuple[int, float], list[Vote]] = {}  # by word and stretch
        self.readings: dict[int, list[list[Vote]]] = {}  # by word
        self.votes: list[list[Vote]] = [[] for _ in range(len(shapes))]
        tallest = np.maximum.reduceat(glyphs.box[:, 3] - glyphs.box[:, 1], [word.start for word in words])
        self.legible = tallest >= SMALLEST_LETTER
        gaps = np.where(np.diff(glyphs.phrase), np.inf, glyphs.box[1:, 0] - glyphs.box[:-1, 2])
        self.stands_clear = np.minimum(np.append(np.inf, gaps), np.append(gaps, np.inf)) > CLEAR * glyphs.size

    @cached_property
    def distinct(self) -> Words:
        words: Words = {}
        of = self.shapes.of.tolist()
        for number in np.flatnonzero(self.legible).tolist():
            words.setdefault(tuple(of[self.words[number].start : self.words[number].stop]), number)
        return words

    @cached_property
    def mates(self) -> dict[int, set[int]]:
        """The shapes that each shares a word with, and so a font."""
        mates: dict[int, set[int]] = defaultdict(set)
        for word in self.distinct:
            for shape in word:
                mates[shape].update(word)
        return mates

    def read(self, number: int, stretch: float, *, is_quick: bool = False) -> None:
        """Read a word, drawn `stretch` times as wide as it is printed."""
        if (number, stretch) in self.cast or not self.legible[number]:
            return
        word, span = self.words[number], self._with_company(number)
        votes = self._votes(span, stretch, is_quick=is_quick)
        self._record(number, stretch, votes[word.start - span.start :][: len(word)])

    def hears_space(self, index: int) -> bool:
        """Whether the network reads a space before a glyph, when it is shown both sides."""
        phrase = self.glyphs.phrase
        start, stop = np.searchsorted(phrase, [phrase[index], phrase[index] + 1]).tolist()
        span = range(max(start, index - AROUND_GAP), min(stop, index + AROUND_GAP))
        return self._votes(span, 1.0, is_quick=not self.glyphs.scanned[index])[index - span.start].after_space

    def _votes(self, span: range, stretch: float, *, is_quick: bool = False) -> list[Vote]:
        strip, boxes = draw(self.glyphs, self.bitmaps, span)
        characters = (is_quick and skim(strip)) or recognise(strip, stretch)
        return align(characters, boxes, float(self.glyphs.size[span.start : span.stop].max()))

    def fused(self, group: Ints) -> "Ballot":
        """This ballot with each group of neighbouring glyphs, all of one word, taken as a single glyph."""
        glyphs = fuse(self.glyphs, self.bitmaps, group)
        words = [range(group[word[0]], group[word[-1]] + 1) for word in self.words]
        ballot = Ballot(glyphs, self.bitmaps, fuse_shapes(self.shapes, group, glyphs, self.bitmaps), words)
        for (number, stretch), votes in self.cast.items():
            word = self.words[number]
            parts = (votes[span.start : span.stop] for span in runs(group[word.start : word.stop]))
            ballot._record(number, stretch, [Vote.joined(part) for part in parts])
        return ballot

    def _record(self, number: int, stretch: float, votes: list[Vote]) -> None:
        self.cast[number, stretch] = votes
        self.readings.setdefault(number, []).append(votes)
        for index, vote in zip(self.words[number], votes, strict=True):
            self.votes[self.shapes.of[index]].append(vote)

    def _with_company(self, number: int) -> range:
        """The word's glyphs, with those of its neighbours in the row if they are too few to read."""
        span = word = self.words[number]
        glyphs = self.glyphs
        for step in (1, -1) if len(word) < SHORTEST_WORD else ():
            other = number + step
            while len(span) < FEWEST_SHOWN and 0 <= other < len(self.words) and self.legible[other]:
                near = self.words[other]
                alike = SMALLEST_COMPANY < glyphs.size[near.start] / glyphs.size[word.start] < LARGEST_COMPANY
                if not alike or glyphs.row[near.start] != glyphs.row[word.start]:
                    break
                span, other = range(min(span.start, near.start), max(span.stop, near.stop)), other + step
        return span


def split_words(glyphs: Glyphs) -> Iterator[range]:
    """Phrases in pieces short enough to read cheaply, cut at their widest gaps."""
    pending = runs(glyphs.phrase)[::-1]
    while pending:
        span = pending.pop()
        if len(span) <= LONGEST_WORD:
            yield span
            continue
        box = glyphs.box[span.start : span.stop]
        gaps = (box[1:, 0] - box[:-1, 2])[SHORTEST_WORD - 1 : 1 - SHORTEST_WORD]
        if len(span) <= 2 * LONGEST_WORD and gaps.max() < NARROWEST_CUT * glyphs.size[span.start]:
            yield span
            continue
        at = int((gaps - _off_centre(len(gaps))).argmax()) + SHORTEST_WORD
        pending += [span[at:], span[:at]]


@cache
def _off_centre(count: int) -> Floats:
    return np.abs(np.linspace(-CENTRE_PULL, CENTRE_PULL, count))
