"""Group blots of ink into phrases (words a space apart at most) and phrases into rows, by their boxes."""

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, bounds, linked, nearest, quantiles, runs
from longlist.ocr.engines.local.blots import SMALLEST_LETTER

REACH = 1.25  # the widest gap inside a phrase, in letter heights
LEAST_REACH, USUAL_LETTER = 10, 16  # pixels
FEWEST_LETTERS, SIDEWAYS_SHARE = 8, 0.6  # to tell that a page is sideways: a count, and a share of it
ENOUGH_LETTERS = 400
SAME_LINE, STACKED = 0.55, 0.5  # overlaps, as shares of the smaller blot: in height, and in width
PEER_RATIO, HOST_RATIO, LINE_RATIO = 1.7, 2.3, 2  # taller over shorter: letters, letter and mark, two hosts
FLAT, EQUALS_GAP = 2.5, 0.45  # a dash's width over its height, and the gap in "=" over its width
MARK_HEIGHT, MARK_ABOVE, MARK_BELOW = 0.8, 0.65, 0.35  # the most, in heights of the mark's host
FEWEST_OVER, OVER_SHARE = 6, 0.15  # of a phrase's blots lie over another, if it is two lines: "%" has fewer
LONGEST_MARK = 3  # blots
MOST_ACCENTS = 8  # blots, side by side
PIECE_GAP, ACCENT_GAP = 1, 5  # pixels
OUTSIDE_COST = 2.5  # pixels of gap that are as bad as a pixel above or below the host
LETTER_SHARE = 0.45  # of its phrase's height
TALL_QUANTILE, NEARLY_TALL = 0.75, 0.85  # or else a letter has this share of the height at this quantile
BASELINE_QUANTILE, TOP_QUANTILE = 0.3, 0.1  # of the bottoms and the tops of letters
SHORTEST_DITTO, TALLEST_DITTO, DITTO_ASPECT = 5, 0.55, 1.5  # pixels, letter heights, and height over width
FINE_DITTO = 0.25  # letter heights: the shortest, in print so fine that this is less
# Letter heights between the baselines of a bent row: from one to the next, and in all.
BENT_STEPS = (0.4, 1.3)
DASH_RISE, SAME_ROW = 0.4, 0.55  # letter heights from a baseline


def is_sideways(boxes: Ints) -> bool:
    """Whether letters mostly have their nearest neighbour above or below them."""
    letters = boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) > SMALLEST_LETTER]
    if len(letters) < FEWEST_LETTERS:
        return False
    centres = (letters[:, :2] + letters[:, 2:]) / 2
    sample = centres[:: len(centres) // ENOUGH_LETTERS + 1]
    step = np.abs(centres[nearest(centres, sample, 2)[:, 1]] - sample)
    return bool(np.mean(step[:, 1] > step[:, 0]) > SIDEWAYS_SHARE)


def chain(boxes: Ints, a: Ints, b: Ints) -> Ints:
    """The phrase of each blot, where `a[k]` and `b[k]` are neighbours."""
    count = len(boxes)
    left, top, right, bottom = boxes.T.copy()
    width, height = right - left, bottom - top
    gap = np.maximum(left[a], left[b]) - np.minimum(right[a], right[b])
    near = gap <= np.maximum(REACH * np.maximum(height[a], height[b]), LEAST_REACH)
    a, b, gap = a[near], b[near], gap[near]
    overlap = np.minimum(bottom[a], bottom[b]) - np.maximum(top[a], top[b])
    lower, higher = np.minimum(height[a], height[b]), np.maximum(height[a], height[b])

    peers = (overlap > SAME_LINE * lower) & (higher <= PEER_RATIO * lower + 1)
    flat = (width >= FLAT * height) & (height < SMALLEST_LETTER)
    flush = -gap >= np.maximum(width[a], width[b]) - 1
    peers |= flat[a] & flat[b] & flush & (-overlap < EQUALS_GAP * width[a])  # the strokes of "="
    word = linked(count, a[peers], b[peers])

    # Punctuation joins the one line that suits it best, or it would tie neighbouring lines together.
    middle = (top + bottom) / 2
    above, below = top[b] - middle[a], middle[a] - bottom[b]
    outside = np.maximum(np.maximum(above, below), 0)
    length = np.bincount(word)[word]
    fits_inside = (outside <= 1) & ((height[a] < SMALLEST_LETTER) | (higher < HOST_RATIO * lower))
    is_accent = (height[a] < SMALLEST_LETTER) & (gap < 0) & (overlap <= 0) & (overlap >= -ACCENT_GAP)
    is_accent &= (above > 0) & (length[a] <= MOST_ACCENTS)
    hosts = (
        (word[a] != word[b])
        & (height[b] >= SMALLEST_LETTER)
        & (height[a] < MARK_HEIGHT * height[b])
        & (gap <= REACH * height[b])
        & (above < MARK_ABOVE * height[b])
        & (below < MARK_BELOW * height[b])
        & ((length[a] <= LONGEST_MARK) | fits_inside | is_accent)
    )
    mark, host = a[hosts], b[hosts]
    order = np.lexsort((np.maximum(gap, 0)[hosts] + OUTSIDE_COST * outside[hosts], word[mark]))
    mark, host = mark[order], host[order]
    _, firsts, which = np.unique(word[mark], return_index=True, return_inverse=True)
    best = host[firsts][which]
    shared = np.minimum(bottom[host], bottom[best]) - np.maximum(top[host], top[best])
    in_line = shared > SAME_LINE * np.minimum(height[host], height[best])
    in_line &= height[host] < LINE_RATIO * height[best]
    first, second = np.append(a[peers], mark[in_line]), np.append(b[peers], host[in_line])

    # The pieces of a broken letter may be too unlike the letters around them for any of that.
    phrase = linked(count, first, second)
    length = np.bincount(phrase)[phrase]
    is_piece = (length[a] <= LONGEST_MARK) & (length[b] > LONGEST_MARK) & (gap <= PIECE_GAP) & (overlap > 0)
    is_piece &= (height[b] >= SMALLEST_LETTER) & (height[a] < LINE_RATIO * height[b])
    phrase = linked(int(phrase.max()) + 1, phrase[a[is_piece]], phrase[b[is_piece]])[phrase]
    is_over = (lower >= SMALLEST_LETTER) & (bottom[a] <= top[b]) & (higher <= PEER_RATIO * lower)
    return _in_lines(boxes, phrase, a[is_over], b[is_over])


def _in_lines(boxes: Ints, phrase: Ints, upper: Ints, lower: Ints) -> Ints:
    """The phrases, with each that holds several lines cut between them. One blot can tie two lines together.

    The letter `upper[k]` lies just over `lower[k]`.
    """
    middle = (boxes[:, 1] + boxes[:, 3]) / 2
    while True:
        within = phrase[upper] == phrase[lower]
        upper, lower = upper[within], lower[within]
        sizes = np.bincount(phrase)
        over = np.bincount(phrase[np.unique(upper)], minlength=len(sizes))
        tied = np.flatnonzero(over >= np.maximum(FEWEST_OVER, OVER_SHARE * sizes))
        if not len(tied):
            return phrase
        for new, old in enumerate(tied.tolist(), len(sizes)):
            between = np.sort(((middle[upper] + middle[lower]) / 2)[phrase[upper] == old])
            phrase = np.where((phrase == old) & (middle > between[len(between) // 2]), new, phrase)


def stack(boxes: Ints, phrase: Ints) -> Ints:
    """The glyph of each blot: those of a phrase that lie over one another, like the parts of an i, are one."""
    order = np.lexsort((boxes[:, 0], phrase))
    left, right = boxes[order, 0], boxes[order, 2]
    firsts, seconds = [], []
    for step in (1, 2, 3):
        shared = np.minimum(right[:-step], right[step:]) - left[step:]
        narrower = np.minimum((right - left)[:-step], (right - left)[step:])
        same = (phrase[order][:-step] == phrase[order][step:]) & (shared >= STACKED * narrower)
        firsts.append(order[:-step][same])
        seconds.append(order[step:][same])
    return linked(len(boxes), np.concatenate(firsts), np.concatenate(seconds))


def dittos(boxes: Ints, phrase: Ints) -> Mask:
    """For each phrase, whether it is only two short strokes side by side."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    letters = height[height >= SMALLEST_LETTER]
    size = np.quantile(letters, 1 - TOP_QUANTILE) if len(letters) else USUAL_LETTER
    shortest = min(SHORTEST_DITTO, FINE_DITTO * size)
    is_stroke = (height >= np.maximum(shortest, DITTO_ASPECT * width)) & (height <= TALLEST_DITTO * size)
    return np.asarray((np.bincount(phrase) == 2) & (np.bincount(phrase, is_stroke) == 2))


def measure(boxes: Ints, phrase: Ints) -> tuple[Floats, Floats]:
    """Each phrase's baseline and the height of its tall letters. Dashes and dittos borrow the page's height."""
    extent = bounds(boxes, phrase)
    count = len(extent)
    height = boxes[:, 3] - boxes[:, 1]
    # A blot that reaches into the next line must not make marks of all the letters.
    tall = quantiles(height, phrase, TALL_QUANTILE, count)
    least = np.minimum(LETTER_SHARE * (extent[:, 3] - extent[:, 1]), NEARLY_TALL * tall)
    letter = (height >= SMALLEST_LETTER) & (height > least[phrase])
    baseline = quantiles(boxes[letter, 3], phrase[letter], BASELINE_QUANTILE, count)
    size = baseline - quantiles(boxes[letter, 1], phrase[letter], TOP_QUANTILE, count)
    is_ditto = dittos(boxes, phrase)
    bare = np.isnan(baseline) | is_ditto
    size[bare] = USUAL_LETTER if bare.all() else np.median(size[~bare])
    baseline[bare] = ((extent[:, 1] + extent[:, 3]) / 2 + DASH_RISE * size)[bare]
    baseline[is_ditto] = (extent[:, 1] + size)[is_ditto]
    return baseline, np.maximum(size, SMALLEST_LETTER)


def mend_rows(row: Ints, extent: Ints, baseline: Floats, size: Floats) -> Ints:
    """The rows of a page that may be bent: one is joined to the last if it only carries on beside it."""
    order = np.lexsort((baseline, row))
    numbers: list[int] = []
    last = order[:0]
    for span in runs(row[order]):
        own = order[span.start : span.stop]
        overlaps = (extent[own, 0, None] < extent[last, 2]) & (extent[own, 2, None] > extent[last, 0])
        steps = baseline[own[[0, -1]]] - baseline[last[[-1, 0]]] if len(last) else np.inf
        joins = np.all(steps < np.multiply(BENT_STEPS, size[own[0]])) and not overlaps.any()
        numbers.append(numbers[-1] + (not joins) if numbers else 0)
        last = np.append(last, own) if joins else own
    return np.array(numbers)[row]


def rows(baseline: Floats, size: Floats) -> Ints:
    """The row of each phrase, counted from the top."""
    row = np.zeros(len(baseline), np.int64)
    number, first = -1, 0
    for index in np.argsort(baseline, kind="stable").tolist():
        if number < 0 or baseline[index] - baseline[first] > SAME_ROW * min(size[index], size[first]):
            number, first = number + 1, index
        row[index] = number
    return row
