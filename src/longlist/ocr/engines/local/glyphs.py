"""Cut a page into glyphs in reading order. Each distinct bitmap is kept once, so no page need be held."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from longlist.ocr.engines.local import clutter, phrases
from longlist.ocr.engines.local.arrays import Floats, Image, Ints, Mask, bounds, quantiles, runs
from longlist.ocr.engines.local.blots import SMALLEST_LETTER, Blots
from longlist.ocr.engines.local.ink import Ink

FRINGE = 2  # pixels kept around a bitmap, for its soft edge
LOW, MIDDLE, HIGH, FULL = range(4)  # where a glyph sits in its line: "," and "'" differ in nothing else
STUB_WIDTH, STUB_HEIGHT = 4, 34  # pixels; anything thinner and taller is left of a rule
SHORTEST_DASH, LONGEST_DASH = 4, 32  # pixels
DASH_ASPECT = 1.6  # width over height
STRIKE_INK, PALEST_STROKE = 90, 30  # of 255
STRIKE_SAMPLES = 64  # points along a phrase
# In letter heights.
STRIP_ABOVE, STRIP_MARGIN, STRIP_GAP = 1.3, 0.4, 1.1  # over the baseline, on other sides, and between glyphs
TALLEST_MARK = 0.56
PLACE_RISES = (0.2, 0.66)  # where MIDDLE and HIGH begin
STRIKE_RISES, SHORTEST_STRIKE = np.linspace(0.25, 0.65, 9), 1.6

_PAPER, _DROPPED = -1, -2  # the owners of pixels that are no glyph's


@dataclass(frozen=True)
class Glyphs:
    """One array row a glyph, in reading order. Touching letters count as one glyph."""

    box: Ints
    bitmap: Ints  # its key among the bitmaps
    place: Ints
    phrase: Ints
    row: Ints
    baseline: Floats
    size: Floats  # the height of its phrase's tall letters
    struck: Mask
    leader: Mask  # a dot in a row of them
    scanned: Mask

    def __len__(self) -> int:
        return len(self.box)


Bitmaps = dict[int, Image]


def cut(blots: Blots, bitmaps: Bitmaps) -> Glyphs | None:
    """The page's glyphs, or None if it has none. Bitmaps not seen before are added to `bitmaps`."""
    if not len(blots):
        return None
    keep, chained, leads = _chained(blots)
    if not keep.any():
        return None
    parts = blots.box[keep]
    glyph = phrases.stack(parts, chained)
    box = bounds(parts, glyph)
    phrase = np.zeros(len(box), np.int64)
    phrase[glyph] = chained

    # A glyph's key is a hash of its size, and of the pixels and offset of each blot.
    offset = (parts[:, :2] - box[glyph, :2]) & 255
    keys = (box[:, 2] - box[:, 0]) * 1024 + box[:, 3] - box[:, 1]
    np.add.at(keys, glyph, blots.digest[keep].astype(np.int64) * (1 + 2 * offset[:, 0] + 512 * offset[:, 1]))
    owner = np.full(int(blots.labels.max()) + 1, _DROPPED)
    owner[0], owner[blots.number[keep]] = _PAPER, glyph
    for key, index in zip(*(part.tolist() for part in np.unique(keys, return_index=True)), strict=True):
        if key not in bitmaps:
            bitmaps[key] = _bitmap(blots, box[index], owner, index)

    baseline, size = phrases.measure(box, phrase)
    extent, leader = bounds(box, phrase), np.bincount(chained, leads) > 0
    baseline[leader] = extent[leader, 3]
    row = phrases.rows(baseline, size)
    if blots.is_scan:
        row = phrases.mend_rows(row, extent, baseline, size)
    struck = _struck(blots.ink, extent, baseline, size)
    rank = np.argsort(np.lexsort((extent[:, 0], row)))
    order = np.lexsort((box[:, 0] + box[:, 2], rank[phrase]))
    box, phrase = box[order], phrase[order]
    place = places(box, baseline[phrase], size[phrase])
    return Glyphs(
        box,
        keys[order],
        place,
        rank[phrase],
        row[phrase],
        baseline[phrase],
        size[phrase],
        struck[phrase],
        leader[phrase],
        np.full(len(box), blots.is_scan),
    )


def join(pages: Sequence[Glyphs]) -> Glyphs:
    """The glyphs of several pages, with phrases and rows numbered through."""
    columns = {field.name: [getattr(page, field.name) for page in pages] for field in fields(Glyphs)}
    for name in ("phrase", "row"):
        starts = np.cumsum([0, *(numbers[-1] + 1 for numbers in columns[name][:-1])])
        columns[name] = [numbers + start for numbers, start in zip(columns[name], starts, strict=True)]
    return Glyphs(**{name: np.concatenate(parts) for name, parts in columns.items()})


def fuse(glyphs: Glyphs, bitmaps: Bitmaps, group: Ints) -> Glyphs:
    """The glyphs with each group of neighbours made into one. New bitmaps are added to `bitmaps`."""
    spans = runs(group)
    firsts = [span.start for span in spans]
    box, keys = bounds(glyphs.box, group), glyphs.bitmap[firsts]
    for number, span in enumerate(spans):
        if len(span) > 1:
            at = slice(span.start, span.stop)
            placed = glyphs.box[at] - np.tile(box[number, :2] - FRINGE, 2)
            keys[number] = key = hash((*glyphs.bitmap[at].tolist(), *placed.ravel().tolist())) >> 8
            if key not in bitmaps:
                width, height = box[number, 2:] - box[number, :2] + 2 * FRINGE
                bitmaps[key] = _paste([bitmaps[k] for k in glyphs.bitmap[at]], placed, height, width)
    kept = Glyphs(*(getattr(glyphs, field.name)[firsts] for field in fields(Glyphs)))
    return replace(kept, box=box, bitmap=keys, place=places(box, kept.baseline, kept.size))


def draw(glyphs: Glyphs, bitmaps: Bitmaps, span: range) -> tuple[Image, Ints]:
    """A strip that shows only these glyphs of one row, with wide gaps closed up, and their boxes on it."""
    at = slice(span.start, span.stop)
    box, size = glyphs.box[at].copy(), float(glyphs.size[at].max())
    excess = box[1:, 0] - box[:-1, 2] - round(STRIP_GAP * size)
    excess = np.where(np.diff(glyphs.phrase[at]), excess, np.maximum(excess, 0))  # phrases are also parted
    box[1:, ::2] -= np.cumsum(excess)[:, None]
    box[:, 1::2] -= np.rint(glyphs.baseline[at]).astype(int)[:, None]
    top = min(int(box[:, 1].min()) - FRINGE, -round(STRIP_ABOVE * size))
    bottom = max(int(box[:, 3].max()) + FRINGE, round(STRIP_MARGIN * size))
    margin = round(STRIP_MARGIN * size) + FRINGE
    box[:, ::2] += margin - box[:, 0].min()
    box[:, 1::2] -= top
    strip = _paste([bitmaps[key] for key in glyphs.bitmap[at]], box, bottom - top, box[:, 2].max() + margin)
    return cv2.convertScaleAbs(strip, alpha=255 / max(int(strip.max()), 1)), box


def _paste(bitmaps: Sequence[Image], boxes: Ints, height: int, width: int) -> Image:
    canvas = np.zeros((height, width), np.uint8)
    for bitmap, (left, top, right, bottom) in zip(bitmaps, boxes.tolist(), strict=True):
        window = canvas[top - FRINGE : bottom + FRINGE, left - FRINGE : right + FRINGE]
        np.maximum(window, bitmap, out=window)
    return canvas


def _chained(blots: Blots) -> tuple[Mask, Ints, Mask]:
    """Which blots are text, and of those the phrase and whether that is a leader."""
    dots, leads = clutter.leaders(blots)
    keep = (dots == clutter.NO_LEADER) & ~clutter.stubs(blots)
    phrase = np.zeros(len(blots), np.int64)
    if keep.any():
        phrase[keep] = chained = phrases.chain(blots.box[keep], *blots.pairs(keep))
        is_text = _is_text(blots.box[keep], chained)[chained]
        if blots.is_scan:
            is_text &= ~clutter.dust(blots.box[keep], blots.mass[keep], chained)
        keep[keep] = is_text
    phrase[leads] = len(blots) + dots[leads]
    keep |= leads
    return keep, np.unique(phrase[keep], return_inverse=True)[1], leads[keep]


def _is_text(boxes: Ints, phrase: Ints) -> Mask:
    """For each phrase, whether it is more than specks, a dotted line or the stub of a rule."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    count = int(phrase.max()) + 1
    tallest, usual_width = quantiles(height, phrase, 1, count), quantiles(width, phrase, 0.5, count)
    sliver = (quantiles(width, phrase, 1, count) <= STUB_WIDTH) & (tallest > STUB_HEIGHT)
    dashes = (usual_width >= np.maximum(SHORTEST_DASH, DASH_ASPECT * tallest)) & (usual_width <= LONGEST_DASH)
    return np.asarray(((tallest >= SMALLEST_LETTER) | dashes | phrases.dittos(boxes, phrase)) & ~sliver)


def _bitmap(blots: Blots, box: Ints, owner: Ints, glyph: int) -> Image:
    """A glyph's pixels with their soft edge, and nothing of its neighbours."""
    left, top, right, bottom = (box + np.array([-FRINGE, -FRINGE, FRINGE, FRINGE])).tolist()
    window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
    owners = owner[blots.labels[window]]
    own: Image = cv2.dilate((owners == glyph).view(np.uint8), np.ones((3, 3), np.uint8))
    if blots.is_scan:  # where the ink is uneven, whole strokes are too pale to have been counted
        others = cv2.dilate(
            ((owners != glyph) & (owners != _PAPER)).view(np.uint8), np.ones((3, 3), np.uint8)
        )
        own |= (blots.ink.text[window] > PALEST_STROKE) & (others == 0)
    pixels = blots.ink.text[window] * (own & ((owners == glyph) | (owners == _PAPER)))
    bitmap = np.zeros((bottom - top, right - left), np.uint8)
    y, x = max(-top, 0), max(-left, 0)
    bitmap[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
    return bitmap


def places(box: Ints, baseline: Floats, size: Floats) -> Ints:
    rise = (baseline - (box[:, 1] + box[:, 3]) / 2) / size
    small = box[:, 3] - box[:, 1] < TALLEST_MARK * size
    return np.where(small, np.digitize(rise, PLACE_RISES), FULL)


def _struck(ink: Ink, extent: Ints, baseline: Floats, size: Floats) -> Mask:
    """For each phrase, whether a line runs through the middle of its letters from end to end."""
    left, top, right, bottom = extent.T
    y = np.rint(baseline[:, None] - size[:, None] * STRIKE_RISES).astype(int)
    y = y.clip(0, len(ink.text) - 1)[:, :, None]
    x = np.linspace(left + 1, right - 2, STRIKE_SAMPLES).T.astype(int)
    x = x.clip(0, ink.text.shape[1] - 1)[:, None, :]
    crossed = np.maximum(ink.rules[y, x], ink.text[y, x]).min(axis=2).max(axis=1) > STRIKE_INK
    is_word = (bottom - top >= SMALLEST_LETTER) & (right - left > SHORTEST_STRIKE * size)
    return np.asarray(crossed & is_word)
