"""Group blots of ink into phrases (words a space apart at most) and phrases into rows, by their boxes."""

import numpy as np
from scipy.spatial import KDTree

from longlist.ocr.engines.local.arrays import Floats, Ints, bounds, linked, quantiles

SMALLEST_LETTER = 7  # pixels high; anything lower is a dot, a dash or an accent
REACH = 1.25  # the widest gap inside a phrase, in letter heights


def is_sideways(boxes: Ints) -> bool:
    """Whether letters mostly have their nearest neighbour above or below them."""
    letters = boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) > SMALLEST_LETTER]
    if len(letters) < 8:
        return False
    centres = (letters[:, :2] + letters[:, 2:]) / 2
    step = np.abs(centres[KDTree(centres).query(centres, k=2)[1][:, 1]] - centres)
    return bool(np.mean(step[:, 1] > step[:, 0]) > 0.6)


def chain(boxes: Ints) -> Ints:
    """The phrase of each blot."""
    count = len(boxes)
    left, top, right, bottom = boxes.T
    width, height = right - left, bottom - top
    a, b = _neighbours(boxes)
    gap = np.maximum(left[a], left[b]) - np.minimum(right[a], right[b])
    overlap = np.minimum(bottom[a], bottom[b]) - np.maximum(top[a], top[b])
    lower, higher = np.minimum(height[a], height[b]), np.maximum(height[a], height[b])

    peers = (overlap > 0.55 * lower) & (higher <= 1.7 * lower + 1) & (gap <= REACH * np.maximum(higher, 8))
    flat = (width >= 2.5 * height) & (height < SMALLEST_LETTER)
    equals = flat[a] & flat[b] & (-gap >= np.maximum(width[a], width[b]) - 1) & (-overlap < 0.45 * width[a])
    peers |= equals
    word = linked(count, a[peers], b[peers])

    # Punctuation joins the one line that suits it best, or it would tie neighbouring lines together.
    middle = (top + bottom) / 2
    above, below = top[b] - middle[a], middle[a] - bottom[b]
    outside = np.maximum(np.maximum(above, below), 0)
    length = np.bincount(word)[word]
    hosts = (
        (word[a] != word[b])
        & (height[b] >= SMALLEST_LETTER)
        & (height[a] < 0.8 * height[b])
        & (gap <= REACH * height[b])
        & (above < 0.65 * height[b])
        & (below < 0.35 * height[b])
        & ((length[a] <= 3) | (outside <= 1) & ((height[a] < SMALLEST_LETTER) | (higher < 2.3 * lower)))
    )
    mark, host = a[hosts], b[hosts]
    order = np.lexsort((np.maximum(gap, 0)[hosts] + 2.5 * outside[hosts], word[mark]))
    mark, host = mark[order], host[order]
    _, firsts, which = np.unique(word[mark], return_index=True, return_inverse=True)
    best = host[firsts][which]
    shared = np.minimum(bottom[host], bottom[best]) - np.maximum(top[host], top[best])
    in_line = (shared > 0.55 * np.minimum(height[host], height[best])) & (height[host] < 2 * height[best])
    return linked(count, np.append(a[peers], mark[in_line]), np.append(b[peers], host[in_line]))


def stack(boxes: Ints, phrase: Ints) -> Ints:
    """The glyph of each blot: those of a phrase that lie over one another, like the parts of an i, are one."""
    order = np.lexsort((boxes[:, 0], phrase))
    left, right = boxes[order, 0], boxes[order, 2]
    firsts, seconds = [], []
    for step in (1, 2, 3):
        shared = np.minimum(right[:-step], right[step:]) - left[step:]
        narrower = np.minimum((right - left)[:-step], (right - left)[step:])
        same = (phrase[order][:-step] == phrase[order][step:]) & (shared >= 0.5 * narrower)
        firsts.append(order[:-step][same])
        seconds.append(order[step:][same])
    return linked(len(boxes), np.concatenate(firsts), np.concatenate(seconds))


def measure(boxes: Ints, phrase: Ints) -> tuple[Floats, Floats]:
    """Each phrase's baseline and the height of its tall letters. Lone dashes borrow the page's height."""
    extent = bounds(boxes, phrase)
    count = len(extent)
    height = boxes[:, 3] - boxes[:, 1]
    letter = (height >= SMALLEST_LETTER) & (height > 0.45 * (extent[:, 3] - extent[:, 1])[phrase])
    baseline = quantiles(boxes[letter, 3], phrase[letter], 0.3, count)
    size = baseline - quantiles(boxes[letter, 1], phrase[letter], 0.1, count)
    bare = np.isnan(baseline)
    size[bare] = 16 if bare.all() else np.median(size[~bare])
    baseline[bare] = ((extent[:, 1] + extent[:, 3]) / 2 + 0.4 * size)[bare]
    return baseline, np.maximum(size, SMALLEST_LETTER)


def rows(baseline: Floats, size: Floats) -> Ints:
    """The row of each phrase, counted from the top."""
    row = np.zeros(len(baseline), np.int64)
    number, first = -1, 0
    for index in np.argsort(baseline, kind="stable").tolist():
        if number < 0 or baseline[index] - baseline[first] > 0.55 * min(size[index], size[first]):
            number, first = number + 1, index
        row[index] = number
    return row


def _neighbours(boxes: Ints) -> tuple[Ints, Ints]:
    """Pairs of blots near each other, both ways round. Ends are compared, since touching letters are long."""
    middle = (boxes[:, 1] + boxes[:, 3]) * 0.9
    starts, ends = np.column_stack([boxes[:, 0], middle]), np.column_stack([boxes[:, 2], middle])
    k = min(7, len(boxes))
    own = np.repeat(np.arange(len(boxes)), k)
    after, before = KDTree(starts).query(ends, k=k)[1].ravel(), KDTree(ends).query(starts, k=k)[1].ravel()
    a, b = np.concatenate([own, own, after, before]), np.concatenate([after, before, own, own])
    return a[a != b], b[a != b]
