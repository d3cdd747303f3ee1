"""Spell out a run of pages from its dictionary of shapes."""

from collections.abc import Iterable

import cv2
import numpy as np

from longlist.ocr.local import lookalikes
from longlist.ocr.local.arrays import Image, runs
from longlist.ocr.local.glyphs import FRINGE, LOW, Bitmaps, Glyphs, join
from longlist.ocr.local.layout import Phrase, typeset
from longlist.ocr.local.phrases import SMALLEST_LETTER
from longlist.ocr.local.shapes import sort_glyphs
from longlist.ocr.local.spaces import find_word_starts
from longlist.ocr.local.upright import cut_upright
from longlist.ocr.local.votes import Ballot


def read_run(pages: Iterable[Image]) -> list[str]:
    cv2.setNumThreads(0)
    bitmaps: Bitmaps = {}
    cut = [cut_upright(np.ascontiguousarray(page), bitmaps) for page in pages]
    printed = [page for page in cut if page is not None]
    if not printed:
        return [""] * len(cut)
    texts = iter(_spell(join(printed), bitmaps))
    return ["" if page is None else _page(page, [next(texts) for _ in range(len(page))]) for page in cut]


def _spell(glyphs: Glyphs, bitmaps: Bitmaps) -> list[str]:
    """The text of each glyph, after a space if it begins a word."""
    shapes = sort_glyphs(glyphs, bitmaps)
    ballot = Ballot(glyphs, bitmaps, shapes)
    ballot.hold()
    starts = find_word_starts(ballot, _elected(ballot))
    texts = lookalikes.settle_case(_elected(ballot), glyphs, shapes)
    tallies = [ballot.tally(shape) for shape in range(len(shapes))]
    texts = lookalikes.settle_by_company(texts, shapes, starts, tallies)
    return [" " + text if start else text for text, start in zip(texts, starts.tolist(), strict=True)]


def _elected(ballot: Ballot) -> list[str]:
    """The text of each glyph by the votes for its shape."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    names = []
    for shape, first in enumerate(np.unique(shapes.of, return_index=True)[1].tolist()):
        tally = ballot.tally(shape)
        name = tally.most_common(1)[0][0] if tally else ""
        names.append(name or _plain_mark(shapes.bitmaps[shape], glyphs.place[first], glyphs.size[first]))
    return [names[shape] for shape in shapes.of.tolist()]


def _plain_mark(bitmap: Image, place: int, size: float) -> str:
    """A dash or the like by its outline: the network reads nothing in an empty cell's dash or a ruler."""
    height, width = (side - 2 * FRINGE for side in bitmap.shape)
    if height > SMALLEST_LETTER + 2 or width < 1.5 * height:
        return ""
    if bitmap[len(bitmap) // 2].max() < 0.4 * bitmap.max() and height >= 5:
        return "="
    return "_" if place == LOW else "\N{EM DASH}" if width > 1.05 * size else "-"


def _page(glyphs: Glyphs, texts: list[str]) -> str:
    phrases = []
    for span in runs(glyphs.phrase):
        first, last = span[0], span[-1]
        if text := " ".join("".join(texts[span.start : span.stop]).replace("''", '"').split()):
            phrases.append(
                Phrase(
                    f"~~{text}~~" if glyphs.struck[first] else text,
                    row=int(glyphs.row[first]),
                    left=int(glyphs.box[first, 0]),
                    right=int(glyphs.box[last, 2]),
                    baseline=float(glyphs.baseline[first]),
                    size=float(glyphs.size[first]),
                )
            )
    return typeset(phrases)
