"""Find the spaces. A gap is a space when it is wider than its two shapes keep inside a word.

How much room each shape keeps on each side is fitted to the whole run, starting from the network's readings.
"""

from dataclasses import dataclass

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, quantiles
from longlist.ocr.engines.local.ballot import Ballot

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
    starts = np.diff(glyphs.phrase, prepend=-1) > 0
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
    widest = np.where(roomy[at - 1] | roomy[at], 0.4, 0.2)
    gaps = _Gaps(
        shapes.of[at - 1], shapes.of[at], glyphs.phrase[at], width - right[at - 1] - left[at], widest
    )

    excess = _fit(gaps, _said(ballot, at), len(shapes))
    # One example of each pair of shapes whose gap is borderline, or would be a space but for its bearings.
    doubtful = (np.abs(excess - SPACE) < DOUBT) | (
        (excess > SPACE) & (gaps.excess < 0.6) & _unproven(gaps, excess)
    )
    pair = (gaps.before * len(shapes) + gaps.after) * 64 + np.rint(width * 12).astype(int).clip(0, 63)
    inside = ballot.word_of[at] == ballot.word_of[at - 1]
    ask = doubtful & inside & ~np.isin(pair, pair[_said(ballot, at) >= 0])
    for word in np.unique(ballot.word_of[at[ask][np.unique(pair[ask], return_index=True)[1]]]).tolist():
        ballot.read(word, 1.0)

    said = _said(ballot, at)
    excess = _fit(gaps, said, len(shapes))
    kind = np.unique(pair, return_inverse=True)[1]
    leaning = np.sign(np.bincount(kind, np.where(said < 0, 0, 2 * said - 1)))[kind]
    starts[at] = excess + 0.6 * DOUBT * leaning > SPACE
    # A dash with a space after it and a doubtful gap before it stands between words, as in "1 - 2024".
    spaced_dash = np.array([text == "-" for text in texts]) & np.append(starts[1:], False)
    ends_phrase = np.diff(glyphs.phrase, append=-1) != 0
    starts[at] |= (spaced_dash & ~ends_phrase)[at] & (excess > SPACE - DOUBT)
    return starts


def _unproven(gaps: _Gaps, excess: Floats) -> Mask:
    """Gaps between digits or the like that are narrow for a space, and whose sides no word has measured."""
    tight = excess < SPACE
    return ~(np.isin(gaps.before, gaps.before[tight]) | (excess > 0.3)) | ~(
        np.isin(gaps.after, gaps.after[tight]) | (excess > 0.3)
    )


def _said(ballot: Ballot, at: Ints) -> Ints:
    """For each gap, 1 if the network read a space, 0 if it read none, and -1 if it was not asked."""
    said = np.full(len(ballot.glyphs), -1)
    for (number, _), readings in ballot.readings.items():
        word = ballot.words[number]
        said[word.start + 1 : word.stop] = [reading.after_space for reading in readings[1:]]
    return said[at]


def _fit(gaps: _Gaps, said: Ints, count: int) -> Floats:
    """Each gap's excess over the fitted bearings of its shapes and the letter-spacing of its phrase."""
    _, pair, repeats = np.unique(gaps.before * count + gaps.after, return_inverse=True, return_counts=True)
    closed = np.where(said < 0, gaps.excess < 0.1, (said == 0) & (gaps.excess < gaps.widest))
    excess = gaps.excess
    for _ in range(3):
        # A pair that is printed often says little more than one printed once: kerning is its own.
        weight = closed / repeats[pair] ** 0.7
        left: Floats = np.zeros(count)
        target = np.maximum(gaps.excess, -0.08)
        for _ in range(6):
            right = _means(gaps.before, target - left[gaps.after], weight, count)
            left = _means(gaps.after, target - right[gaps.before], weight, count)
        excess = gaps.excess - right[gaps.before] - left[gaps.after]
        if len(excess):
            phrases = int(gaps.phrase[-1]) + 1
            spacing = quantiles(excess, gaps.phrase, 0.4, phrases)
            spacing = np.where(spacing > 0.04, np.minimum(spacing, 0.3), 0)
            excess = excess - np.where(np.bincount(gaps.phrase) >= 5, spacing, 0)[gaps.phrase]
        closed = excess < np.where(said == 0, SPACE + DOUBT, np.where(said == 1, SPACE - DOUBT, SPACE - 0.03))
    return excess


def _means(group: Ints, values: Floats, weight: Floats, count: int) -> Floats:
    """Weighted means, drawn towards zero where there is little to go on."""
    return np.bincount(group, values * weight, count) / (np.bincount(group, weight, count) + 1.0)


def _capital_heights(ballot: Ballot, texts: list[str]) -> Floats:
    glyphs = ballot.glyphs
    scale = np.array([1.0 if text in CAPITAL_HEIGHT else 1.36 if text in X_HEIGHT else 0 for text in texts])
    heights = ((glyphs.box[:, 3] - glyphs.box[:, 1]) * scale)[scale > 0]
    found = quantiles(heights, glyphs.phrase[scale > 0], 0.5, glyphs.phrase[-1] + 1)[glyphs.phrase]
    return np.where(np.isnan(found), glyphs.size, found)


def _fixed_pitch(ballot: Ballot, texts: list[str], at: Ints) -> tuple[Mask, Mask]:
    """For each gap, whether its font is monospaced, and whether a character's place is skipped there."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    phrase, count = glyphs.phrase[at], glyphs.phrase[-1] + 1
    centre = (shapes.left + shapes.right) / 2
    length = np.array([len(text) for text in texts])
    step, places = centre[at] - centre[at - 1], np.maximum((length[at] + length[at - 1]) / 2, 0.5)
    pitch = np.maximum(quantiles(step / places, phrase, 0.4, count), 1)
    skipped = step / pitch[phrase] - places
    misfits = np.bincount(phrase, np.abs(skipped - np.rint(skipped)) > 0.16, count)
    gaps = np.bincount(phrase, minlength=count)
    # Digits are evenly spaced in most fonts, so only a phrase with a narrow character is evidence.
    narrow = np.array([text in NARROW for text in texts])
    telling = (gaps >= 5) & (np.bincount(phrase, narrow[at - 1], count) > 0)
    even = telling & (misfits <= 0.08 * gaps)
    of, own = shapes.of, glyphs.phrase
    seen = np.bincount(of, telling[own], len(shapes))
    share = np.bincount(of, even[own], len(shapes)) / (seen + 0.5)
    fixed = np.bincount(own, share[of]) > 0.6 * np.maximum(np.bincount(own, seen[of] > 0), 1)
    # A short phrase cannot show its own pitch, so it takes that of the phrases that share its shapes.
    usual = quantiles(pitch[own][even[own]], of[even[own]], 0.5, len(shapes))[of]
    known = ~np.isnan(usual)
    pitch = quantiles(usual[known], own[known], 0.5, count)
    return fixed[phrase], step / pitch[phrase] - places > 0.5
