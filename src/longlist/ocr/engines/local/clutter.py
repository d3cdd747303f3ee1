"""Ink that is not text, though it stands among it: stubs of rules, the teeth of combs, leaders and dust."""

import numpy as np

from longlist.ocr.engines.local import phrases
from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, bounds, linked
from longlist.ocr.engines.local.blots import SMALLEST_LETTER, WIDEST_RULE, Blots
from longlist.ocr.engines.local.ink import FAINTEST_RULE

# Lengths are in pixels, unless they are said to be in letter heights.
STUB_ASPECT, SLENDER = 2.3, 7  # heights over widths: the least of a thin bar, and of any other
NEARBY = 60  # from a bar to the letters that it is measured by
RULE_REACH = 3  # erasing a rule takes a little of what stands on it
FELLOW_HEIGHTS = (0.6, 1.7)  # of the letters on a bar's baseline, over the bar's
LONGEST_DESCENDER = 0.45  # letter heights
TALLEST_BAR, TALLEST_BLURRED_BAR = 1.5, 1.7  # letter heights, of a typed "|"
WIDEST_DOT, WIDEST_STEP, FEWEST_DOTS = 8, 30, 4  # of a leader; the last is a count
HUGGING = 0.36  # letter heights, from a word to its own full stop
LEADER_REACH, OFF_BASELINE = 60, 2  # from a leader's end to the text that it leads from or to
WIDEST_SPECK = 4
FAINTEST, SLIGHT = 0.25, 0.7  # of the ink in the page's usual stop or accent, for the size of its type
FEWEST_SPECKS, MANY_SPECKS = 5, 25  # to weigh a page's dust by, and to doubt a hyphen that is no heavier
SPECK_QUANTILE, HEAVIER = 0.95, 1.15  # no speck is so many times as heavy as this quantile of them
FEWEST_POINTS = 3  # before digits, on a page that writes ".5"
ROOM, SPACE = -1, 0.4  # beside a full stop: pixels on both sides together, and letter heights before it
LOWEST_COMMA, HIGHEST_ACCENT = 0.3, 0.25  # letter heights: under the baseline, and over its letter
HIGHEST_COMMA = 0.4  # letter heights over the baseline
# Letter heights before a full stop, which a typewriter sets in the middle of a letter's room.
TYPED_SPACE = 0.65
SLIGHT_IN_PLACE = 0.4  # as SLIGHT, of a dot that has just a full stop's room
COLON_RISES, ITALIC = (0.3, 0.7), 0.2  # letter heights from a colon's lower dot: up, and the most across
LIKE_WEIGHT = 0.55  # the lighter of its dots over the heavier
SHORTEST_HYPHEN, LONGEST_UNDERSCORE = 0.24, 1.1  # letter heights
SMALL_TYPE, PALE = 12.5, 0.5  # blur leaves a hyphen square, under this size and with this share of black
HYPHEN_RISE, OFF_RISE = 0.4, 0.15  # letter heights: over the baseline, and the most from that
NO_LEADER = -1


def stubs(blots: Blots) -> Mask:
    """Upright strokes that stand on a rule or hang from one, or are too tall, and match no letter in their row."""
    left, top, right, bottom = blots.box.T
    width, height = right - left, bottom - top
    is_thin = (width <= WIDEST_RULE) | (height >= SLENDER * width)
    is_bar = is_thin & (height >= np.maximum(SMALLEST_LETTER - 1, STUB_ASPECT * width))
    letters = np.flatnonzero(~is_bar & (height >= SMALLEST_LETTER))
    found = np.zeros(len(blots), bool)
    if not len(letters):
        return found
    # Bars and letters count once for each top and bottom that they have.
    edges = top * (bottom.max() + 1) + bottom
    bars = np.flatnonzero(is_bar)
    _, firsts, kind = np.unique(edges[bars], return_index=True, return_inverse=True)
    usual = np.median(height[letters])
    one, other = bars[firsts, None], letters[np.unique(edges[letters], return_index=True)[1]]
    ratio = height[other] / height[one]
    fellows = (
        (np.abs(bottom[other] - bottom[one]) <= 1) & (ratio > FELLOW_HEIGHTS[0]) & (ratio < FELLOW_HEIGHTS[1])
    )
    in_row = (top[other] < bottom[one]) & (bottom[other] > top[one])
    tallest = np.where(in_row.any(axis=1), (height[other] * in_row).max(axis=1), usual)[kind]
    ruled = _meets_rule(blots, bars, top[bars], -1) | _meets_rule(blots, bars, bottom[bars] - 1, 1)
    found[bars] = ~fellows.any(axis=1)[kind] & (ruled | (height[bars] > TALLEST_BAR * tallest))
    if blots.is_scan:  # Somewhere along a row there is other dirt as tall, so the nearest letters decide.
        near = np.hstack([blots.before[bars], blots.after[bars]])
        beside = ~is_bar[near] & (top[near] >= top[bars, None]) & (bottom[near] <= bottom[bars, None])
        beside &= np.abs(left[near] - left[bars, None]) < NEARBY
        tallest = (height[near] * beside).max(axis=1, initial=0)
        found[bars] |= (tallest >= usual) & (height[bars] > TALLEST_BLURRED_BAR * tallest)
    # A "j" may hang down to a rule, but it starts as high as the letter that it hugs.
    after = blots.after[bars]
    hugs = (np.abs(left[after] - right[bars, None]) <= RULE_REACH) & ~is_bar[after]
    for edge in (top, bottom):
        hugs &= np.abs(edge[after] - edge[bars, None]) <= LONGEST_DESCENDER * height[after]
    found[bars] &= ~(hugs & (height[after] >= SMALLEST_LETTER)).any(axis=1)
    return found


def _meets_rule(blots: Blots, bars: Ints, end: Ints, way: int) -> Mask:
    rules = blots.ink.rules
    y = (end[:, None] + way * np.arange(1, RULE_REACH + 1)).clip(0, len(rules) - 1)
    x = (blots.box[bars, 0] + blots.box[bars, 2])[:, None] // 2
    touches = blots.ink.whole[y[:, 0], x[:, 0]] > FAINTEST_RULE  # which a comma just over a rule does not
    return np.asarray((rules[y, x] > FAINTEST_RULE).any(axis=1) & touches)


def leaders(blots: Blots) -> tuple[Ints, Mask]:
    """For each blot, the row of dots that it is in, if any, and whether that row leads along a line of text."""
    left, top, right, bottom = blots.box.T
    width, height, own = right - left, bottom - top, np.arange(len(blots))
    is_dot = (height < SMALLEST_LETTER) & (width <= np.minimum(WIDEST_DOT, height + 2))
    following, previous = _first_other(blots.after), _first_other(blots.before)
    step = (left + right)[following] / 2 - (left + right) / 2
    joins = is_dot & is_dot[following] & (np.abs(bottom[following] - bottom) <= 1) & (step > 0)
    joins &= step <= WIDEST_STEP
    # The full stop of "Inc." is no part of the leader after it.
    starts = joins & ~np.isin(own, following[joins])
    hugs = (height[previous] >= SMALLEST_LETTER) & (left - right[previous] < HUGGING * height[previous])
    joins &= ~(starts & hugs)
    row = linked(len(blots), own[joins], following[joins])
    row = np.where(np.bincount(row)[row] >= FEWEST_DOTS, row, NO_LEADER)
    dots = np.flatnonzero(row != NO_LEADER)
    near = np.hstack([blots.before[dots], blots.after[dots]])
    gap = np.maximum(left[dots, None] - right[near], left[near] - right[dots, None])
    level = np.abs(bottom[near] - bottom[dots, None]) <= OFF_BASELINE
    leads = (level & (height[near] >= SMALLEST_LETTER) & (gap < LEADER_REACH)).any(axis=1)
    # The accents of "préétiré" are a row of dots too.
    drop = top[near] - bottom[dots, None]
    is_accent = (
        (gap < 0) & (drop >= 0) & (drop <= phrases.ACCENT_GAP) & (height[near] >= SMALLEST_LETTER)
    ).any(axis=1)
    kind = np.unique(row[dots], return_inverse=True)[1]
    are_accents = (2 * np.bincount(kind, is_accent) > np.bincount(kind))[kind]
    row[dots[are_accents]] = NO_LEADER
    return row, np.isin(row, row[dots[leads & ~are_accents]])


def _first_other(nearest: Ints) -> Ints:
    """Each blot's nearest neighbour. A dot's own start may be the nearest to its end."""
    own = np.arange(len(nearest))
    return np.where(nearest[:, 0] == own, nearest[:, min(1, nearest.shape[1] - 1)], nearest[:, 0])


def dust(boxes: Ints, mass: Floats, phrase: Ints) -> Mask:
    """Dots on a scan that are too slight for its type, or lie where no full stop, comma or accent does."""
    left, top, right, bottom = boxes.T
    width, height = right - left, bottom - top
    is_dot = (np.maximum(width, height) <= WIDEST_SPECK) & (np.abs(width - height) <= 1)
    is_dot |= np.maximum(width, height) < WIDEST_SPECK - 1
    baseline, size = (values[phrase] for values in phrases.measure(boxes, phrase))
    # A long line of a scan may bend, so the blots on either side show the baseline too.
    order = np.lexsort((left + right, phrase))
    floors = np.tile(baseline, (3, 1))
    for floor, other in zip(floors[1:], (np.roll(order, 1), np.roll(order, -1)), strict=True):
        known = (phrase[other] == phrase[order]) & (np.abs(bottom[other] - baseline[order]) <= OFF_BASELINE)
        floor[order[known]] = bottom[other[known]]
    is_low = ((top < floors) & (bottom >= floors - 1) & (bottom <= floors + LOWEST_COMMA * size)).any(axis=0)

    glyph = phrases.stack(boxes, phrase)
    bodies = np.where((is_dot & ~is_low)[:, None], [2**30, 2**30, 0, 0], boxes)
    _, body_top, _, body_bottom = bounds(bodies, glyph)[glyph].T
    is_piece = ~is_low & (bottom > body_top) & (top < body_bottom)
    is_piece |= is_low & (top > body_top) & (bottom <= body_bottom) & (np.bincount(glyph, ~is_dot)[glyph] > 0)
    is_colon = (body_top > baseline - HIGHEST_COMMA * size) & (top >= baseline - size - 1)
    is_over = (bottom <= body_top) & (body_top - bottom <= np.where(is_colon, 1, HIGHEST_ACCENT) * size)
    weight, is_round = mass / size**2, (height < SMALLEST_LETTER) & (np.abs(width - height) <= 1)
    usual = _median(weight[is_low & is_round])
    is_stop = is_low & (weight >= FAINTEST * usual)
    is_accent = is_over & (weight >= FAINTEST * _median(weight[is_over & is_round]))

    # A full stop takes up room in its line, and seldom begins a word.
    before, after = np.full(len(boxes), np.inf), np.full(len(boxes), np.inf)
    order = order[(~is_dot | is_stop)[order]]
    gaps = np.where(np.diff(phrase[order]), np.inf, left[order[1:]] - right[order[:-1]])
    before[order[1:]] = after[order[:-1]] = gaps
    specks = mass[is_dot & (np.bincount(phrase)[phrase] == 1)]
    heaviest = HEAVIER * np.quantile(specks, SPECK_QUANTILE) if len(specks) >= FEWEST_SPECKS else 0
    is_slight = is_dot & is_stop & (mass <= heaviest)
    is_first = is_slight & (before > np.where(after < before / 2, SPACE, TYPED_SPACE) * size)
    is_stop &= ~(is_slight & (before + after < ROOM))
    if np.count_nonzero(is_first & (after < SPACE * size)) < FEWEST_POINTS:
        is_stop &= ~is_first
    if _median(mass[is_low & is_round]) > HEAVIER * heaviest:
        has_room = (np.minimum(before, after) > 0) & (before <= np.minimum(after + 1, TYPED_SPACE * size))
        is_stop &= ~(is_slight & (weight < np.where(has_room, SLIGHT_IN_PLACE, SLIGHT) * usual))
    in_colon = _colons(boxes, mass, phrase, np.abs(bottom - baseline) <= OFF_BASELINE + 1, size)
    is_blurred = (size < SMALL_TYPE) & (mass < PALE * width * height)
    rise = (baseline - (top + bottom) / 2) / size
    is_hyphen = width > np.maximum(height - is_blurred, SHORTEST_HYPHEN * size)
    is_hyphen &= np.abs(rise - HYPHEN_RISE) < OFF_RISE
    is_leader = (
        is_low & (height <= WIDEST_SPECK) & (width > LONGEST_UNDERSCORE * size)
    )  # its dots run together
    return np.asarray(is_leader | (is_dot & ~is_piece & ~is_stop & ~is_accent & ~in_colon & ~is_hyphen))


def _colons(boxes: Ints, mass: Floats, phrase: Ints, is_low: Mask, size: Floats) -> Mask:
    """Dots in pairs of like weight: one on the baseline, and one over it, or a little after it in italics."""
    dots = np.flatnonzero((boxes[:, 2:] - boxes[:, :2]).max(axis=1) < SMALLEST_LETTER)
    dots = dots[np.lexsort((boxes[dots, 0] + boxes[dots, 2], phrase[dots]))]
    lower, upper = np.append(dots[:-1], dots[1:]), np.append(dots[1:], dots[:-1])
    slant = (boxes[upper, ::2] - boxes[lower, ::2]).mean(axis=1)
    rise = (boxes[lower, 1] - boxes[upper, 1]) / size[lower]
    paired = (
        (phrase[lower] == phrase[upper]) & is_low[lower] & (slant >= -1) & (slant <= ITALIC * size[lower])
    )
    paired &= (rise >= COLON_RISES[0]) & (rise <= COLON_RISES[1])
    paired &= np.minimum(mass[lower], mass[upper]) >= LIKE_WEIGHT * np.maximum(mass[lower], mass[upper])
    return np.isin(np.arange(len(boxes)), [lower[paired], upper[paired]])


def _median(values: Floats) -> float:
    return float(np.median(values)) if len(values) else 0
