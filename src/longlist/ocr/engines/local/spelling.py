"""Spell out a run of pages from its dictionary of shapes."""

from collections.abc import Iterable, Iterator
from itertools import islice

import cv2
import numpy as np

from longlist.ocr.engines.local import lookalikes
from longlist.ocr.engines.local.arrays import Image, runs
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.case import settle_case
from longlist.ocr.engines.local.election import elect, hold_ballot
from longlist.ocr.engines.local.glyphs import FRINGE, LOW, Bitmaps, Glyphs, join
from longlist.ocr.engines.local.shapes import sort_glyphs
from longlist.ocr.engines.local.spaces import find_word_starts
from longlist.ocr.engines.local.touching import part_letters
from longlist.ocr.engines.local.typesetting import Phrase, typeset
from longlist.ocr.engines.local.upright import cut_upright

SHORTEST_I, TALLEST_I, WIDEST_HYPHEN = 0.85, 1.1, 1.05  # letter heights
BAR_ASPECT, DASH_ASPECT = 0.25, 1.5  # width over height
SHORTEST_RULE, TALLEST_DASH, SHORTEST_EQUALS = 30, 9, 5  # pixels high
HOLLOW = 0.4  # the ink between the strokes of "=", as a share of theirs


def read_run(pages: Iterable[Image]) -> list[str]:
    cv2.setNumThreads(0)
    bitmaps: Bitmaps = {}
    cut = [cut_upright(np.ascontiguousarray(page), bitmaps) for page in pages]
    printed = [page for page in cut if page is not None]
    if not printed:
        return [""] * len(cut)
    glyphs = part_letters(join(printed), bitmaps)
    ballot = hold_ballot(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps))
    phrases = _phrases(ballot.glyphs, _spell(ballot))
    counts = [0 if page is None else int(page.phrase[-1]) + 1 for page in cut]
    return [typeset([phrase for phrase in islice(phrases, count) if phrase.text]) for count in counts]


def _spell(ballot: Ballot) -> list[str]:
    """The text of each glyph, after a space if it begins a word."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    starts = find_word_starts(ballot, _elected(ballot))
    # Case is a clue to lookalikes, and a zero that turns out to be a letter then needs a case of its own.
    texts = settle_case(_elected(ballot), glyphs, shapes)
    texts = settle_case(lookalikes.settle(texts, starts, glyphs, shapes), glyphs, shapes)
    return [" " + text if start else text for text, start in zip(texts, starts.tolist(), strict=True)]


def _elected(ballot: Ballot) -> list[str]:
    """The text of each glyph by the votes for its shape."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    names = elect(ballot)
    for shape, first in enumerate(np.unique(shapes.of, return_index=True)[1].tolist()):
        if not names[shape]:
            names[shape] = _plain_mark(shapes.bitmaps[shape], glyphs.place[first], glyphs.size[first])
    return [names[shape] for shape in shapes.of.tolist()]


def _plain_mark(bitmap: Image, place: int, size: float) -> str:
    """A bar or dash by its outline: the network reads nothing in a ruler or a cell that holds only a stroke."""
    height, width = (side - 2 * FRINGE for side in bitmap.shape)
    is_bar = width <= BAR_ASPECT * height and height < SHORTEST_RULE
    if is_bar and SHORTEST_I * size <= height <= TALLEST_I * size:
        return "I"
    if height > TALLEST_DASH or width < DASH_ASPECT * height:
        return ""
    if bitmap[len(bitmap) // 2].max() < HOLLOW * bitmap.max() and height >= SHORTEST_EQUALS:
        return "="
    if place == LOW:
        return "_"
    return "\N{EM DASH}" if width > WIDEST_HYPHEN * size else "-"


def _phrases(glyphs: Glyphs, texts: list[str]) -> Iterator[Phrase]:
    for span in runs(glyphs.phrase):
        first, last = span[0], span[-1]
        text = " ".join("".join(texts[span.start : span.stop]).replace("''", '"').split())
        yield Phrase(
            f"~~{text}~~" if text and glyphs.struck[first] else text,
            row=int(glyphs.row[first]),
            left=int(glyphs.box[first, 0]),
            right=int(glyphs.box[last, 2]),
            baseline=float(glyphs.baseline[first]),
            size=float(glyphs.size[first]),
        )
