"""Part letters that touch, by laying bitmaps seen elsewhere in the run over them.

A clean rendering draws a letter the same way every time, so a touching pair is exactly two known bitmaps.
Nothing repeats in a scan, whose touching letters are left to the network.
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import pairwise, product

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Image, Ints
from longlist.ocr.engines.local.blots import SMALLEST_LETTER
from longlist.ocr.engines.local.glyphs import FRINGE, Bitmaps, Glyphs, places

ABOVE, BELOW = 36, 14  # the rows of the canvas on each side of the baseline; headings do not fit
TOLERANCE = 0.2  # of black, at any pixel
INKED = 0.3  # of black
CLEAN_SHARE = 0.3  # of glyphs repeat a bitmap, unless the pages are scans
OVERLAP, ADVANCE, STEM_WIDTH = 3, 3, 3  # pixels: the most that letters share, the least between their starts
SHORTEST_STEM, VALLEY = 6, 0.8  # pixels of ink in a column, and the most between two stems as a share of that
MOST_CANDIDATES = 6  # bitmaps tried at one place
MOST_TRIES = 10  # bitmaps laid over one glyph: near-twins would otherwise multiply the search
Part = tuple[int, int, int]  # a known bitmap, and the left and top of its fringe on the canvas


def part_letters(glyphs: Glyphs, bitmaps: Bitmaps) -> Glyphs:
    """The glyphs, with each that is made of commoner ones replaced by those."""
    keys, firsts, kind, counts = np.unique(
        glyphs.bitmap, return_index=True, return_inverse=True, return_counts=True
    )
    tops = (glyphs.box[firsts, 1] - np.rint(glyphs.baseline[firsts]).astype(int) + ABOVE - FRINGE).tolist()
    if np.count_nonzero(counts[kind] > 1) < CLEAN_SHARE * len(glyphs):
        return glyphs
    known = _Known()
    found: dict[int, list[Part]] = {}
    # Narrow ones first, so that a pair is never used as a part of three.
    for index in np.lexsort((-counts, (glyphs.box[:, 2] - glyphs.box[:, 0])[firsts])).tolist():
        bitmap, top = bitmaps[keys[index]], tops[index]
        if top < 1 or top + len(bitmap) >= ABOVE + BELOW:
            continue
        canvas = np.zeros((ABOVE + BELOW, bitmap.shape[1] + 2), np.float32)
        canvas[top : top + len(bitmap), 1:-1] = bitmap / 255
        parts = known.explain(canvas, np.zeros_like(canvas), iter(range(MOST_TRIES)))
        if parts and not _stand_apart(parts, bitmaps, canvas):
            parts = None
        if parts is None and counts[index] > 1:
            known.add(int(keys[index]), bitmap, top, canvas)
        elif parts is not None and len(parts) > 1:
            found[index] = [(key, x - 1, y - top) for key, x, y in parts]
    return _replaced(glyphs, bitmaps, kind, found)


class _Known:
    """Bitmaps of single glyphs, found by their first two columns of ink."""

    def __init__(self) -> None:
        self.entries: list[tuple[int, Floats, int, int]] = []  # key, pixels, top, first column of ink
        self.heads: Floats = np.zeros((ABOVE + BELOW, 2, 0), np.float32)  # by row, column and entry

    def add(self, key: int, bitmap: Image, top: int, canvas: Floats) -> None:
        if (start := _first_ink(canvas)) is not None:
            self.entries.append((key, bitmap / np.float32(255), top, start - 1))
            self.heads = np.concatenate([self.heads, canvas[:, start : start + 2, None]], axis=2)

    def explain(self, canvas: Floats, drawn: Floats, tries: Iterator[int]) -> list[Part] | None:
        """Known bitmaps, from left to right, that turn what is `drawn` so far into the canvas."""
        start = _first_ink(canvas - drawn)
        if start is None:
            return []
        for entry, left, lift in self._candidates(canvas, drawn, start):
            key, pixels, top, inset = self.entries[entry]
            x, y = left - inset, top + lift
            more = _laid(canvas, drawn, pixels, x, y)
            if more is None:
                continue
            if next(tries, None) is None:
                return None
            if (others := self.explain(canvas, more, tries)) is not None:
                return [(key, x, y), *others]
        return None

    def _candidates(self, canvas: Floats, drawn: Floats, start: int) -> Iterator[tuple[int, int, int]]:
        """Entries whose first columns fit near `start`, each with that column and the rows that it is moved by."""
        # Where letters overlap, the first column of the second may be hidden.
        shifts = (0, -1, 1, -2) if drawn.any() else (0, -1, 1)
        lefts = [start + shift for shift in shifts if 0 <= start + shift < canvas.shape[1] - 1]
        left, lift = np.array(list(product(lefts, (0, 1, -1)))).T[:, :, None, None]
        window = (np.arange(len(canvas))[:, None] + lift) % len(canvas), left + np.arange(2)
        seen, under = canvas[window], drawn[window]  # by position, row and column
        # The darkest row of each position is compared first.
        row = (seen - under).reshape(len(seen), -1).argmax(axis=1) // 2
        at = np.arange(len(seen)), row, slice(None), None
        fits = np.abs(_over(self.heads[row], under[at]) - seen[at]) < TOLERANCE
        position, entry = np.nonzero(fits[:, 0] & fits[:, 1])
        errors = np.abs(_over(self.heads.transpose(2, 0, 1)[entry], under[position]) - seen[position])
        errors = errors.max(axis=(1, 2))
        for number in np.unique(position[errors < TOLERANCE]).tolist():
            here = (position == number) & (errors < TOLERANCE)
            for best in entry[here][np.argsort(errors[here], kind="stable")[:MOST_CANDIDATES]].tolist():
                yield best, left[number].item(), lift[number].item()


def _first_ink(canvas: Floats) -> int | None:
    columns = np.flatnonzero(canvas.max(axis=0) > INKED)
    return int(columns[0]) if len(columns) else None


def _over(ink: Floats, under: Floats) -> Floats:
    return ink + under - ink * under


def _laid(canvas: Floats, drawn: Floats, pixels: Floats, x: int, y: int) -> Floats | None:
    """The drawing with a glyph added, if the canvas has it there and shares only its right end."""
    height, width = pixels.shape
    window, end = np.s_[y : y + height, max(x, 0) : x + width], x + width - FRINGE
    if canvas[window].shape != pixels.shape:
        return None
    drawn = drawn.copy()
    drawn[window] = _over(pixels, drawn[window])
    missing = canvas - drawn
    if missing.min() < -TOLERANCE or missing[:, : max(end - OVERLAP, x + FRINGE + 1)].max() > TOLERANCE:
        return None
    return drawn


def _stand_apart(parts: list[Part], bitmaps: Bitmaps, canvas: Floats) -> bool:
    """Whether each part is a letter of its own. Two thin stems side by side also make up one bold stem."""
    # A dash that touches on both sides is a crossbar: "H" can be exactly "I-I".
    if any(len(bitmaps[key]) - 2 * FRINGE < SMALLEST_LETTER for key, _, _ in parts[1:-1]):
        return False
    weights = canvas.sum(axis=0)
    for (first, x, _), (second, next_x, _) in pairwise(parts):
        one, other = (bitmaps[key].sum(axis=0) / 255 for key in (first, second))
        end, start = x + len(one) - FRINGE, next_x + FRINGE
        if next_x - x < ADVANCE or end - start > OVERLAP:
            return False
        stems = min(one[-FRINGE - STEM_WIDTH :].max(), other[: FRINGE + STEM_WIDTH].max())
        between = weights[max(min(end, start) - 1, x + FRINGE + 1) : max(end, start) + 1]
        if stems > SHORTEST_STEM and between.min() > VALLEY * stems:
            return False
    return True


def _replaced(glyphs: Glyphs, bitmaps: Bitmaps, kind: Ints, found: dict[int, list[Part]]) -> Glyphs:
    lengths = np.array([len(found[one]) if one in found else 1 for one in range(kind.max() + 1)])[kind]
    parted = Glyphs(*(np.repeat(getattr(glyphs, field.name), lengths, axis=0) for field in fields(Glyphs)))
    starts = np.cumsum(lengths) - lengths
    for start, one in zip(starts[lengths > 1].tolist(), kind[lengths > 1].tolist(), strict=True):
        for index, (key, x, y) in enumerate(found[one], start):
            height, width = (side - 2 * FRINGE for side in bitmaps[key].shape)
            left, top = parted.box[index, 0] + x, parted.box[index, 1] + y
            parted.box[index], parted.bitmap[index] = (left, top, left + width, top + height), key
    return replace(parted, place=places(parted.box, parted.baseline, parted.size))
