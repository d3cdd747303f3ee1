"""Find the connected areas of ink on a page, and part those that join two lines of text."""

from dataclasses import dataclass

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Image, Ints, Mask, bounds, nearest
from longlist.ocr.engines.local.ink import Ink, connected, solid
from longlist.ocr.engines.local.ragged import without_rules

SMALLEST_LETTER, TALLEST_LETTER = 7, 220  # pixels high: lower is a dot, dash or accent, and taller a picture
SHORTEST_FRAME, FRAME_FILL = 50, 0.08  # pixels high, and the share of its box that a frame's ink stays under
NEIGHBOURS, UPRIGHT_STRETCH = 7, 1.8  # blots compared with each, and how many times a step up or down counts
BRIDGED_LETTERS = 2  # beside each half of a bridge: "%" has one
BRIDGED_HEIGHTS = (0.25, 0.58)  # of those letters, as shares of the bridge's
BRIDGE_SLACK = 3  # pixels that they may stand above or below it
WIDEST_RULE = 4  # pixels
WAIST = (0.35, 0.65)  # shares of a bridge's height, between which it is cut
SMALLEST_DITTO, BLURRED_DITTO, CLEARING = 3, 5, 16  # pixels: each way, that on a scan, and of paper beside it
LARGEST_DITTO, TALL_QUANTILE = 0.55, 0.9  # of the height of tall letters, which are at this quantile
VALLEY = 0.8  # the ink between a ditto's strokes, as a share of theirs
SCANNED = 0.7  # the share of a page's letters that are like no other; a clean rendering repeats them
_NOISE = np.random.default_rng(0).integers(1, 2**30, (256, 256)).astype(float)


@dataclass(frozen=True)
class Blots:
    """One array row a blot."""

    ink: Ink
    labels: Image
    number: Ints  # its value in `labels`
    box: Ints
    mass: Floats  # its ink, in black pixels
    digest: Floats  # equal for equal pixels
    after: Ints  # the blots that start nearest to its end, nearest first
    before: Ints
    is_scan: bool

    def __len__(self) -> int:
        return len(self.box)

    def pairs(self, among: Mask) -> tuple[Ints, Ints]:
        """Some of the blots in pairs that are near each other, both ways round, numbered among themselves."""
        near = np.hstack([self.after, self.before])
        own, near = np.repeat(np.arange(len(self)), near.shape[1]), near.ravel()
        kept, number = among[own] & among[near] & (own != near), np.cumsum(among) - 1
        own, near = number[own[kept]], number[near[kept]]
        return np.append(own, near), np.append(near, own)


def find_blots(ink: Ink) -> Blots:
    strokes = solid(ink.text)
    blots = _measured(ink, strokes)
    if blots.is_scan:
        ink = without_rules(ink)
        strokes = solid(ink.text, is_soft=True)
        blots = _measured(ink, strokes)
    bridges = _bridges(blots)
    for number, (left, top, right, bottom) in zip(blots.number[bridges], blots.box[bridges], strict=True):
        own = blots.labels[top:bottom, left:right] == number
        first, last = (round(share * (bottom - top)) for share in WAIST)
        waist = first + int((ink.text[top:bottom, left:right] * own)[first:last].sum(axis=1).argmin())
        strokes[top + waist, left:right][own[waist]] = 0
    dittos = _run_together(blots)
    for column in dittos:
        strokes[column] = 0
    return _measured(ink, strokes) if bridges.any() or dittos else blots


def _run_together(blots: Blots) -> list[tuple[slice, int]]:
    """The column between the strokes of each ditto mark that is one blot, as in a scan or in small print."""
    sides = blots.box[:, 2:] - blots.box[:, :2]
    is_letter = sides[:, 1] >= SMALLEST_LETTER
    largest = LARGEST_DITTO * np.quantile(sides[is_letter, 1], TALL_QUANTILE) if is_letter.any() else 0
    smallest = BLURRED_DITTO if blots.is_scan else SMALLEST_DITTO
    columns, stroke = [], smallest // 2
    is_small = (sides.min(axis=1) >= smallest) & (sides.max(axis=1) <= largest)
    for left, top, right, bottom in blots.box[_alone(blots, np.flatnonzero(is_small))].tolist():
        own = blots.ink.text[top:bottom, left:right].astype(int)
        middle = stroke + int(own[:, stroke:-stroke].sum(axis=0).argmin())
        # The strokes are darker than what joins them all the way down, which those of an "n" are not.
        strokes = np.minimum(own[:, :middle].max(axis=1), own[:, middle + 1 :].max(axis=1))
        if own[:, middle].sum() < VALLEY * strokes.sum() and np.mean(own[:, middle] < strokes) > VALLEY:
            columns.append((slice(top, bottom), left + middle))
    return columns


def _alone(blots: Blots, among: Ints) -> Ints:
    """Those with nothing near them on either side."""
    near = np.hstack([blots.before[among], blots.after[among]])
    own, other = blots.box[among, None], blots.box[near]
    gaps = np.maximum(own[..., :2] - other[..., 2:], other[..., :2] - own[..., 2:])
    is_beside = (gaps < (CLEARING, 0)).all(axis=2) & (near != among[:, None])
    return np.asarray(among[~is_beside.any(axis=1)])


def _measured(ink: Ink, strokes: Image) -> Blots:
    at, number = connected(strokes)
    labels = np.zeros(strokes.shape, np.min_scalar_type(number.max(initial=0)))
    labels.put(at, number)
    if not len(at):
        none, boxes = np.zeros(0, np.int64), np.zeros((0, 4), np.int64)
        return Blots(ink, labels, none, boxes, np.zeros(0), np.zeros(0), *_neighbours(boxes), is_scan=False)
    y, x = np.divmod(at, strokes.shape[1])
    blot, shade = number - 1, ink.text.ravel()[at]
    firsts = np.flatnonzero((np.diff(at, prepend=-2) > 1) | (x == 0))  # of each run of pixels
    lasts = np.append(firsts[1:], len(at)) - 1
    box = bounds(np.array([x[firsts], y[firsts], x[lasts] + 1, y[firsts] + 1]).T, blot[firsts])
    weights = shade * _NOISE.take((y - box[:, 1].take(blot)) * 256 + x - box[:, 0].take(blot), mode="wrap")
    width, height = (box[:, 2:] - box[:, :2]).T
    is_frame = (height >= SHORTEST_FRAME) & (np.bincount(blot) <= FRAME_FILL * width * height)
    keep = (height <= TALLEST_LETTER) & ~is_frame
    mass, digest = np.bincount(blot, shade)[keep] / 255, np.bincount(blot, weights)[keep]
    copies = np.unique(digest[height[keep] >= SMALLEST_LETTER], return_counts=True)[1]
    is_scan = bool(np.count_nonzero(copies == 1) > SCANNED * copies.sum())
    return Blots(
        ink, labels, np.flatnonzero(keep) + 1, box[keep], mass, digest, *_neighbours(box[keep]), is_scan
    )


def _neighbours(boxes: Ints) -> tuple[Ints, Ints]:
    """Ends are compared and not centres, since touching letters are long."""
    if not len(boxes):
        return np.zeros((0, 1), np.int64), np.zeros((0, 1), np.int64)
    middle = (boxes[:, 1] + boxes[:, 3]) / 2 * UPRIGHT_STRETCH
    starts, ends = np.column_stack([boxes[:, 0], middle]), np.column_stack([boxes[:, 2], middle])
    count = min(NEIGHBOURS, len(boxes))
    return nearest(starts, ends, count), nearest(ends, starts, count)


def _bridges(blots: Blots) -> Mask:
    """Blots with a line of letters beside each half: in close print, a "g" touches the "l" below it."""
    left, top, right, bottom = blots.box.T[:, :, None]
    near = np.sort(np.hstack([blots.after, blots.before]), axis=1)
    lefts, tops, rights, bottoms = blots.box.T[:, near]
    height, heights = bottom - top, bottoms - tops
    beside = (
        (np.diff(near, axis=1, prepend=-1) > 0)
        & (heights >= np.maximum(SMALLEST_LETTER, BRIDGED_HEIGHTS[0] * height))
        & (heights <= BRIDGED_HEIGHTS[1] * height)
        & (np.maximum(left - rights, lefts - right) < height)
        & (tops >= top - BRIDGE_SLACK)
        & (bottoms <= bottom + BRIDGE_SLACK)
    )
    middle = (top + bottom) / 2
    upper, lower = beside & (bottoms <= middle + 1), beside & (tops >= middle - 1)
    is_rule = (right - left)[:, 0] <= WIDEST_RULE
    return np.asarray((np.minimum(upper.sum(axis=1), lower.sum(axis=1)) >= BRIDGED_LETTERS) & ~is_rule)
