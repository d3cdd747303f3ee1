"""Settle what the network doubts on a scan, by the glyphs that look most like it, and "ł" on any page."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from longlist.ocr.engines.local.accents import bare, settle_accents, usual_accents
from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.glyphs import FRINGE, FULL
from longlist.ocr.engines.local.likeness import compare
from longlist.ocr.engines.local.lookalikes import BARS

SURE, LIKELY = 0.9, 0.65  # confidences
# The distance of a like shape, and as a multiple of both the nearest's and that of its own third nearest.
FARTHEST, FARTHER, USUAL_RANK = 0.03, 2.2, 2
MOST_VOTES = 3  # that one shape counts for
# Like shapes must give these odds, divided by the doubt in a glyph's own confidence, or in the most that is heeded.
ODDS, MOST_HEEDED = 1.2, 0.8
ROUND, SHORT = 0.85, 0.84  # width over height, and letter heights: no zero is so wide, or so short
CROSSING, STEM = 0.4, (0.12, 0.72)  # shares of the height: "t" is crossed above the first, and "ł" below
STROKED = "ł"
WIDEST_STEM = 0.2  # of the height
BAR_END = 2  # pixels


def settle_doubts(votes: list[Vote], ballot: Ballot) -> list[str]:
    """Each glyph's text."""
    glyphs, shapes = ballot.glyphs, ballot.shapes
    opinions = _opinions(ballot)
    usual = usual_accents(votes)
    settled = []
    width, height = (glyphs.box[:, 2:] - glyphs.box[:, :2]).T
    is_round_or_short = (width >= ROUND * height) | (height < SHORT * glyphs.size)
    for at, (vote, shape) in enumerate(zip(votes, shapes.of.tolist(), strict=True)):
        text, bitmap = vote.text, ballot.bitmaps[glyphs.bitmap[at]]
        if text and glyphs.place[at] == FULL:
            text = _outvoted(vote, opinions[shape], usual, may_be_o=is_round_or_short[at])
            if text == "dl" and _has_one_ascender(bitmap):
                text = "cl"
            if STROKED in usual and ("t" in text or text == "l"):
                text = _stroked(text, opinions[shape], bitmap, is_sure=vote.confidence > SURE)
        settled.append(vote if text == vote.text else replace(vote, text=text, confidence=SURE))
    return settle_accents(settled, usual, glyphs, ballot.bitmaps)


def restore_strokes(texts: list[str], ballot: Ballot) -> list[str]:
    """On clean pages where the network has read an "ł", a "t" that is crossed too low is another."""
    if not any(STROKED in vote.text for votes in ballot.votes for vote in votes):
        return texts
    shapes, is_t = ballot.shapes, (np.array(texts) == "t") & ~ballot.glyphs.struck
    low = [
        shape
        for shape in np.unique(shapes.of[is_t]).tolist()
        if _crossing(shapes.bitmaps[shape][FRINGE:-FRINGE, FRINGE:-FRINGE]) > CROSSING
    ]
    is_stroked = is_t & np.isin(shapes.of, low)
    return [STROKED if found else text for text, found in zip(texts, is_stroked.tolist(), strict=True)]


def _opinions(ballot: Ballot) -> list[dict[str, float]]:
    """For each shape, the weight of the votes for each text: of like shapes, and its own if it has several."""
    shapes = ballot.shapes
    likeness = compare(shapes.bitmaps, ballot.glyphs.place[np.unique(shapes.of, return_index=True)[1]])
    usual = np.minimum(likeness.distance[:, :1], likeness.distance[likeness.nearest, USUAL_RANK])
    is_like = likeness.distance <= np.minimum(FARTHEST, FARTHER * usual)
    opinions = []
    for shape, votes in enumerate(ballot.votes):
        weights: dict[str, float] = defaultdict(float)
        for vote in votes if len(votes) > 1 else ():
            weights[vote.text] += vote.confidence
        for other in likeness.nearest[shape, is_like[shape]].tolist():
            for vote in ballot.votes[other][:MOST_VOTES]:
                weights[vote.text] += vote.confidence
        opinions.append(weights)
    return opinions


def _outvoted(vote: Vote, opinion: dict[str, float], usual: Counter[str], *, may_be_o: bool) -> str:
    """The text that like shapes have, if they agree well enough."""
    rivals = {text: weight for text, weight in opinion.items() if len(text) == len(vote.text)}
    best = max(rivals, key=rivals.__getitem__, default=vote.text)
    if best == vote.text or _stands(vote, best, usual):
        return vote.text
    # The network takes a small "o" that stands alone for a zero, and is sure of it.
    confidence = 0.5 if (vote.text, best) == ("0", "o") and may_be_o else vote.confidence
    odds = (rivals[best] + 1) / (sum(rivals.values()) - rivals[best] + 1)
    return best if confidence < SURE and odds > ODDS / (1 - min(confidence, MOST_HEEDED)) else vote.text


def _stands(vote: Vote, rival: str, usual: Counter[str]) -> bool:
    """Likeness does not tell bars apart, and a rare letter is always most like some other letter."""
    if (vote.text in BARS and rival in BARS) or STROKED in vote.text or vote.text == ";":
        return True
    is_other_accent = bare(rival) == bare(vote.text) and (
        rival in usual if usual else not vote.text.isascii()
    )
    is_likely = vote.confidence > LIKELY or vote.text.lower() in usual
    return not (vote.text + rival).isascii() and not is_other_accent and is_likely


def _stroked(text: str, opinion: dict[str, float], bitmap: Image, *, is_sure: bool) -> str:
    """The network takes "ł" for "t" in words that it does not know, and seldom the other way."""
    ink, stroked = bitmap[FRINGE:-FRINGE, FRINGE:-FRINGE], text.replace("t", STROKED, 1)
    if text == "l":
        stroked = STROKED
        is_stroked = (
            opinion.get("t", 0) + opinion.get(STROKED, 0) > opinion.get("l", 0) + MOST_VOTES * is_sure
        )
    elif text == "t":
        is_stroked = _crossing(ink) > CROSSING
    elif text[0] == "t":  # Its bar stands out on the left.
        is_stroked = stroked in opinion and _crossing(ink[:, :BAR_END]) > CROSSING
    else:
        is_stroked = opinion.get(stroked, 0) > opinion.get(text, 0)
    return stroked if is_stroked else text


def _has_one_ascender(bitmap: Image) -> bool:
    """A "c" that touches an "l" looks like a "d", and the network then adds the "l" that the word needs."""
    tops = bitmap[FRINGE + 1 : FRINGE + 3].max(axis=0) > bitmap.max() / 2
    return bool(tops.any() and np.ptp(np.flatnonzero(tops)) < WIDEST_STEM * len(bitmap))


def _crossing(ink: Image) -> float:
    """How far down a stem its bar lies, as a share of its height."""
    rows = ink.sum(axis=1, dtype=float)
    first, last = (round(share * len(rows)) for share in STEM)
    bar = np.square(np.maximum(rows[first:last] - np.median(rows[first:last]), 0)) + 1
    return float(np.average(np.arange(first, last) + 0.5, weights=bar)) / len(rows)
