"""Find the spaces. A gap is a space when it is wider than its two shapes keep inside a word.

How much room each shape keeps on each side is fitted to the whole run, starting from the network's readings.
"""

import re
from dataclasses import dataclass

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, quantiles
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.glyphs import FULL
from longlist.ocr.engines.local.patterns import search

# All lengths are in capital heights.
SPACE = 0.17  # the least excess that is a space; the narrowest fonts' spaces are about 0.28
DOUBT = 0.06
USUAL_BEARING = 0.065
LEFT_BEARINGS = {
    **dict.fromkeys("AJTVWYj/", -0.01),
    **dict.fromkeys("Xftvwxy_", 0.015),
    **dict.fromkeys("BDEFHIKLMNPRUbhiklmnpru.,:;!([|", 0.1),
    "1": 0.14,
}
RIGHT_BEARINGS = {
    **dict.fromkeys("ATVWYf/", -0.01),
    **dict.fromkeys("KLRXkrtvwxy_", 0.015),
    **dict.fromkeys("HIJMNUdhijlmnqu.,:;!)]|", 0.1),
    "1": 0.16,
}
X_HEIGHT = set("acemnorsuvwxz")
CAPITAL_HEIGHT = set("ABCDEFGHIKLMNOPRSTUVWXYZbdhkl0123456789")
ROOMY = set(".,:1")  # some fonts give these the width of a digit
NARROW = set(".,:il-/I")
X_HEIGHTS = 1.36  # in a capital height
# The excess of a gap.
WIDEST_INSIDE, WIDEST_BESIDE_ROOMY = 0.2, 0.4  # the most that is believed to lie inside a word
CLEAR_SPACE, CERTAIN_SPACE = 0.3, 0.6  # over the fitted bearings, and over the usual ones
CLOSED_AT_FIRST, CLOSED = 0.1, SPACE - 0.03  # the most, in an unread gap that bearings are fitted to
AFTER_COMMA = 0.04  # over the usual bearings, before a letter
COMMA_LEAN = 0.05  # its tail puts it this far left of the middle of its place
TIGHTEST = -0.08
LEANING = 0.6 * DOUBT  # what the network's opinion is worth
LEAST_SPACING, MOST_SPACING = 0.04, 0.3  # of a letter-spaced phrase
# On a scan: what a space that it read is worth, and the gap's place.
HEARD, LIKELY, UNLIKELY = 0.08, 0.06, 0.15
# Not lengths.
WIDTH_STEPS, WIDTH_CLASSES = 12, 64  # gaps are classed by width: classes to a capital height, and in all
FITS, SWEEPS = 3, 6  # times that gaps are sorted afresh, and that each side is fitted to the other
REPEAT_DISCOUNT = 0.7  # the power of a pair's count that divides its weight
INSIDE_QUANTILE = 0.4  # of a phrase's gaps: one that lies inside a word
FEWEST_PRINTINGS = 6  # of a shape with bearings of its own
FEWEST_GAPS = 5  # that show a phrase's spacing or pitch
OFF_PITCH = 0.16  # pitches
MISFIT_SHARE, FIXED_SHARE = (
    0.08,
    0.6,
)  # in a monospaced phrase: of gaps off pitch, and of glyphs known as such
UNASKED, JOINED, PARTED = -1, 0, 1  # what the network said of a gap
_SPACED = re.compile(
    r"""(?<=[a-z])(?<!Mc)(?<!Mac)(?=[A-Z(])  # Totals (Return
    | (?<=[A-Za-z\d]\.)(?=[A-Z][a-z])  # T. Grant
    | (?<=[a-z],)(?=\d) | (?<=\d,)(?=\d{4})  # Jan 15, 2023
    | (?<=[\d)])(?=[A-Z][a-z])  # 0.00 McLaughlin""",
    re.VERBOSE,
)
_IN_FIGURE = re.compile(r"(?<=\d[/.,:-])(?=\d)|(?<=\d)(?=[/.,:-]\d)")
_THOUSAND = re.compile(r"(?<=\d)(?=(?:\d{3})+[.,]\d\d)")


@dataclass(frozen=True)
class _Gaps:
    """The gaps inside phrases."""

    before: Ints  # the shapes on either side
    after: Ints
    phrase: Ints
    excess: Floats  # over the usual bearings of the two characters
    widest: Floats  # the most excess that can be believed to lie inside a word


def find_word_starts(ballot: Ballot, texts: list[str]) -> Mask:
    """For each glyph, whether it begins a word. Doubtful gaps are put to the network."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    starts = (np.diff(glyphs.phrase, prepend=-1) > 0) | glyphs.leader
    at = np.flatnonzero(~starts)
    if not len(at):
        return starts
    width = (shapes.left[at] - shapes.right[at - 1]) / _capital_heights(ballot, texts)[at]
    left = np.array([LEFT_BEARINGS.get(text[:1], USUAL_BEARING) for text in texts])
    right = np.array([RIGHT_BEARINGS.get(text[-1:], USUAL_BEARING) for text in texts])
    fixed, skipped = _fixed_pitch(ballot, texts, at)
    starts[at[fixed]] = skipped[fixed]
    at, width = at[~fixed], width[~fixed]
    roomy = np.array([text in ROOMY for text in texts])
    widest = np.where(roomy[at - 1] | roomy[at], WIDEST_BESIDE_ROOMY, WIDEST_INSIDE)
    kind = _kinds(shapes.of, texts)
    count = int(kind.max()) + 1
    gaps = _Gaps(kind[at - 1], kind[at], glyphs.phrase[at], width - right[at - 1] - left[at], widest)

    said = _said(ballot, at)
    excess = _fit(gaps, said, count)
    # Ask about one example of each pair of shapes, at each width, whose gap is borderline or unproven.
    doubtful = (np.abs(excess - SPACE) < DOUBT) | _unproven(gaps, excess)
    width_class = np.rint(width * WIDTH_STEPS).astype(int).clip(0, WIDTH_CLASSES - 1)
    pair = (gaps.before * count + gaps.after) * WIDTH_CLASSES + width_class
    ask = np.flatnonzero(doubtful & ~np.isin(pair, pair[said != UNASKED]))
    for gap in ask[np.unique(pair[ask], return_index=True)[1]].tolist():
        said[gap] = PARTED if ballot.hears_space(int(at[gap])) else JOINED

    excess = _fit(gaps, said, count)
    alike = np.unique(pair, return_inverse=True)[1]
    leaning = np.sign(np.bincount(alike, said == PARTED) - np.bincount(alike, said == JOINED))[alike]
    bias = _bias_on_scan(texts, glyphs.phrase, at, excess, said) if glyphs.scanned[0] else LEANING * leaning
    starts[at] = excess + bias > SPACE
    if glyphs.scanned[0]:  # A speck in a space leaves two narrow gaps.
        is_speck = np.array([not text for text in texts]) & (glyphs.place != FULL)
        is_wide = (shapes.left[at] - shapes.right[at - 2]) / glyphs.size[at] > CLEAR_SPACE
        starts[at] |= is_speck[at - 1] & is_wide & (said != JOINED)
    # An italic "f" leans over the space after it.
    for gap in at[(said == PARTED) & ~starts[at]].tolist():
        starts[gap] = texts[gap - 1] == "f" and texts[gap][:1].isdigit()
    # A comma nearly always has a space after it, which its fitted bearing then takes in.
    is_letter, is_pause = np.array(
        [(text[:1].isalpha() or not text, text[-1:] in (",", ";")) for text in texts]
    ).T
    starts[at] |= is_pause[at - 1] & is_letter[at] & (gaps.excess > AFTER_COMMA)
    # A dash with a space after it and a doubtful gap before it stands between words, as in "1 - 2024".
    spaced_dash = np.array([text == "-" for text in texts]) & np.append(starts[1:], False)
    ends_phrase = np.diff(glyphs.phrase, append=-1) != 0
    starts[at] |= (spaced_dash & ~ends_phrase)[at] & (excess > SPACE - DOUBT)
    return starts


def _bias_on_scan(texts: list[str], phrase: Ints, at: Ints, excess: Floats, said: Ints) -> Floats:
    """What is added to each gap's excess. The network misses narrow spaces, and seldom invents one."""
    starts = np.diff(phrase, prepend=-1) > 0
    is_likely, is_thousand, is_unlikely = (
        np.isin(at, [glyph for glyph, offset in search(place, texts, starts) if not offset])
        for place in (_SPACED, _THOUSAND, _IN_FIGURE)
    )
    if is_thousand.any() and np.median(excess[is_thousand]) > SPACE:
        is_likely |= is_thousand
    cases = [said == PARTED, is_likely, is_unlikely, said == JOINED]
    return np.select(cases, [HEARD, LIKELY, -UNLIKELY, -LEANING])


def _kinds(shapes: Ints, texts: list[str]) -> Ints:
    """What each glyph's bearings are fitted to: its shape or, if that is as rare as on a scan, its text."""
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts), int(shapes.max()) + 1)}
    return np.where(
        np.bincount(shapes)[shapes] >= FEWEST_PRINTINGS, shapes, [numbers[text] for text in texts]
    )


def _unproven(gaps: _Gaps, excess: Floats) -> Mask:
    """Gaps between digits or the like that are narrow for a space, and whose sides no word has measured."""
    tight = excess < SPACE
    measured = np.isin(gaps.before, gaps.before[tight]) & np.isin(gaps.after, gaps.after[tight])
    return (excess > SPACE) & (excess <= CLEAR_SPACE) & (gaps.excess < CERTAIN_SPACE) & ~measured


def _said(ballot: Ballot, at: Ints) -> Ints:
    """What the network said of each gap."""
    said = np.full(len(ballot.glyphs), UNASKED)
    for (number, _), votes in ballot.cast.items():
        word = ballot.words[number]
        said[word.start + 1 : word.stop] = [PARTED if vote.after_space else JOINED for vote in votes[1:]]
    return said[at]


def _fit(gaps: _Gaps, said: Ints, count: int) -> Floats:
    """Each gap's excess over the fitted bearings of its shapes and the letter-spacing of its phrase."""
    _, pair, repeats = np.unique(gaps.before * count + gaps.after, return_inverse=True, return_counts=True)
    closed = (said != PARTED) & (gaps.excess < np.where(said == JOINED, gaps.widest, CLOSED_AT_FIRST))
    excess = gaps.excess
    for _ in range(FITS):
        # A pair that is printed often says little more than one printed once: kerning is its own.
        weight = closed / repeats[pair] ** REPEAT_DISCOUNT
        left: Floats = np.zeros(count)
        target = np.maximum(gaps.excess, TIGHTEST)
        for _ in range(SWEEPS):
            right = _means(gaps.before, target - left[gaps.after], weight, count)
            left = _means(gaps.after, target - right[gaps.before], weight, count)
        excess = gaps.excess - right[gaps.before] - left[gaps.after]
        if len(excess):
            phrases = int(gaps.phrase[-1]) + 1
            spacing = quantiles(excess, gaps.phrase, INSIDE_QUANTILE, phrases)
            spacing = np.where(spacing > LEAST_SPACING, np.minimum(spacing, MOST_SPACING), 0)
            excess = excess - np.where(np.bincount(gaps.phrase) >= FEWEST_GAPS, spacing, 0)[gaps.phrase]
        closed = excess < np.select([said == JOINED, said == PARTED], [SPACE + DOUBT, SPACE - DOUBT], CLOSED)
    return excess


def _means(group: Ints, values: Floats, weight: Floats, count: int) -> Floats:
    """Weighted means, drawn towards zero where there is little to go on."""
    return np.bincount(group, values * weight, count) / (np.bincount(group, weight, count) + 1.0)


def _capital_heights(ballot: Ballot, texts: list[str]) -> Floats:
    glyphs = ballot.glyphs
    scale = np.array(
        [1 if text in CAPITAL_HEIGHT else X_HEIGHTS if text in X_HEIGHT else 0 for text in texts]
    )
    heights = ((glyphs.box[:, 3] - glyphs.box[:, 1]) * scale)[scale > 0]
    found = quantiles(heights, glyphs.phrase[scale > 0], 0.5, glyphs.phrase[-1] + 1)[glyphs.phrase]
    return np.where(np.isnan(found), glyphs.size, found)


def _fixed_pitch(ballot: Ballot, texts: list[str], at: Ints) -> tuple[Mask, Mask]:
    """For each gap, whether its font is monospaced, and whether a character's place is skipped there."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    phrase, count = glyphs.phrase[at], glyphs.phrase[-1] + 1
    centre = (shapes.left + shapes.right) / 2 + COMMA_LEAN * glyphs.size * (np.array(texts) == ",")
    length = np.array([len(text) for text in texts])
    step, places = centre[at] - centre[at - 1], np.maximum((length[at] + length[at - 1]) / 2, 0.5)
    pitch = np.maximum(quantiles(step / places, phrase, INSIDE_QUANTILE, count), 1)
    skipped = step / pitch[phrase] - places
    misfits = np.bincount(phrase, np.abs(skipped - np.rint(skipped)) > OFF_PITCH, count)
    gaps = np.bincount(phrase, minlength=count)
    # Digits are evenly spaced in most fonts, so only a phrase with a narrow character is evidence.
    narrow = np.array([text in NARROW for text in texts])
    telling = (gaps >= FEWEST_GAPS) & (np.bincount(phrase, narrow[at - 1], count) > 0)
    even = telling & (misfits <= MISFIT_SHARE * gaps)
    of, own = shapes.of, glyphs.phrase
    seen = np.bincount(of, telling[own], len(shapes))
    share = np.bincount(of, even[own], len(shapes)) / (seen + 0.5)
    fixed = np.bincount(own, share[of]) > FIXED_SHARE * np.maximum(np.bincount(own, seen[of] > 0), 1)
    # A short phrase cannot show its own pitch, so it takes that of the phrases that share its shapes.
    usual = quantiles(pitch[own][even[own]], of[even[own]], 0.5, len(shapes))[of]
    known = ~np.isnan(usual)
    pitch = quantiles(usual[known], own[known], 0.5, count)
    return fixed[phrase], step / pitch[phrase] - places > 0.5
