"""Spell out a run of pages from its dictionary of shapes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from longlist.ocr.engines.local import lookalikes
from longlist.ocr.engines.local.accents import restore_accents
from longlist.ocr.engines.local.arrays import Image, runs
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.case import settle_case, settle_small_rings
from longlist.ocr.engines.local.decimals import settle_decimals
from longlist.ocr.engines.local.dots import settle_dots
from longlist.ocr.engines.local.doubts import restore_strokes, settle_doubts
from longlist.ocr.engines.local.election import hold_ballot
from longlist.ocr.engines.local.glyphs import Bitmaps, Glyphs, join
from longlist.ocr.engines.local.lines import read_lines
from longlist.ocr.engines.local.marks import name_marks
from longlist.ocr.engines.local.proofreading import proofread
from longlist.ocr.engines.local.rereading import reread
from longlist.ocr.engines.local.shapes import sort_glyphs
from longlist.ocr.engines.local.spaces import find_word_starts
from longlist.ocr.engines.local.stops import restore_commas, restore_signs, settle_stops
from longlist.ocr.engines.local.superscripts import raise_digits
from longlist.ocr.engines.local.touching import part_letters
from longlist.ocr.engines.local.typesetting import Phrase, typeset
from longlist.ocr.engines.local.upright import cut_upright

SHARED = 0.1  # of a page's glyphs
OPEN_LEADER = 2.8  # widths of a dot, from each to the next, where a leader has spaces


def read_run(pages: Iterable[Image]) -> list[str]:
    cv2.setNumThreads(0)
    bitmaps: Bitmaps = {}
    cut = [cut_upright(np.ascontiguousarray(page), bitmaps) for page in pages]
    printed = {number: page for number, page in enumerate(cut) if page is not None}
    texts = [""] * len(cut)
    scans = _scans(printed)
    for numbers, read in (([n for n in printed if n not in scans], _read_clean), (scans, _read_scanned)):
        if numbers:
            ballot, spelled = read(join([printed[number] for number in numbers]), bitmaps)
            phrases = _phrases(ballot.glyphs, _spell(ballot, spelled))
            for number in numbers:
                own = islice(phrases, int(printed[number].phrase[-1]) + 1)
                texts[number] = typeset([phrase for phrase in own if phrase.text])
    return texts


def _scans(pages: dict[int, Glyphs]) -> list[int]:
    """A clean page with little on it repeats few of its own bitmaps, but has those of other clean pages."""
    clean = [page.bitmap for page in pages.values() if not page.scanned[0]]
    return [
        number
        for number, page in pages.items()
        if page.scanned[0] and not (clean and np.isin(page.bitmap, np.concatenate(clean)).mean() > SHARED)
    ]


def _read_clean(glyphs: Glyphs, bitmaps: Bitmaps) -> tuple[Ballot, list[str]]:
    glyphs = part_letters(replace(glyphs, scanned=np.zeros(len(glyphs), bool)), bitmaps)
    ballot = hold_ballot(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps))
    texts = restore_strokes(settle_dots(proofread(ballot), ballot.shapes), ballot)
    return ballot, settle_small_rings(texts, ballot.glyphs, ballot.shapes)


def _read_scanned(glyphs: Glyphs, bitmaps: Bitmaps) -> tuple[Ballot, list[str]]:
    ballot, votes = read_lines(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps))
    texts = settle_doubts(reread(votes, ballot), ballot)
    settle_stops(texts, glyphs, bitmaps)
    restore_commas(texts, glyphs, bitmaps)
    restore_signs(texts, glyphs, bitmaps)
    return ballot, texts


def _spell(ballot: Ballot, texts: list[str]) -> list[str]:
    """The text of each glyph, after a space if it begins a word."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    texts = name_marks(texts, ballot)
    starts = find_word_starts(ballot, texts)
    # Case is a clue to lookalikes, and a zero that turns out to be a letter then needs a case of its own.
    texts = settle_case(texts, starts, glyphs, shapes)
    texts = settle_case(lookalikes.settle(texts, starts, glyphs, shapes), starts, glyphs, shapes)
    if glyphs.scanned[0]:
        lookalikes.mend_words(texts, starts)
        settle_decimals(texts, starts, glyphs)
    else:
        texts = restore_accents(texts, glyphs, shapes)
    raise_digits(texts, starts, glyphs, shapes)
    return [" " + text if start else text for text, start in zip(texts, starts.tolist(), strict=True)]


def _phrases(glyphs: Glyphs, texts: list[str]) -> Iterator[Phrase]:
    for span in runs(glyphs.phrase):
        first, last = span[0], span[-1]
        text = " ".join("".join(texts[span.start : span.stop]).replace("''", '"').split())
        text = '"' if text == "' '" else text
        if glyphs.leader[first]:
            step, width = (
                glyphs.box[last, 0] - glyphs.box[first, 0],
                glyphs.box[first, 2] - glyphs.box[first, 0],
            )
            text = (" " if step > OPEN_LEADER * width * (len(span) - 1) else "").join("." * len(span))
        yield Phrase(
            f"~~{text}~~" if text and glyphs.struck[first] else text,
            row=int(glyphs.row[first]),
            left=int(glyphs.box[first, 0]),
            right=int(glyphs.box[last, 2]),
            baseline=float(glyphs.baseline[first]),
            size=float(glyphs.size[first]),
        )
