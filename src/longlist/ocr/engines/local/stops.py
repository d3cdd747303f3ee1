"""On a scan, tell full stops, commas, colons and minus signs by their ink, which is too little for the network."""

import re

import cv2
import numpy as np

from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.glyphs import FRINGE, FULL, LOW, MIDDLE, Bitmaps, Glyphs
from longlist.ocr.engines.local.network import CURRENCIES
from longlist.ocr.engines.local.patterns import search

DESCENDING = frozenset("gjpqyQJçąęş")
REACH = 3  # glyphs on each side that show the baseline
INKED = 0.4  # of a glyph's darkest pixel
SPREAD = 1.7  # standard deviations, from the middle of a dot's ink to its edge
# A comma has a drop under the baseline, in letter heights, and is taller than it is wide by a share of its width.
USUAL_DROP, USUAL_EXCESS, LEAST_DROP = 0.1, 0.7, 0.04
MOST_FOR_STOP, LEAST_FOR_COMMA = 0.75, 1.0  # the sum of both, each as a share of the usual
ROUND, LONG = 1.05, 1.2  # height over width
SLIGHTEST = 0.63  # of a stop's ink, in squares as wide as the strokes beside it
# A speck is so many pixels aside of the stop under it, or has this share of its ink.
OFF_LINE, LIGHTER = 1.2, 0.6
SPECK = 5  # pixels each way
FIGURES = f"0123456789${CURRENCIES}"
RARE_MARKS = frozenset("*`°·•^~")
THICKEST_SIGN, SHORTEST_SIGN = 0.18, 0.25  # letter heights, and a pixel more for blur
TAIL_SIDE = 0.55  # of its glyph's width: a tail is beyond this
_GROUPED, _UNGROUPED = re.compile(r"\d,\d{3}\.\d"), re.compile(r"\d(?=\d{3}\.\d)")
WITH_TAIL = {".": ",", ":": ";"}


def settle_stops(texts: list[str], glyphs: Glyphs, bitmaps: Bitmaps) -> None:
    """The texts change in place."""
    width, height = (glyphs.box[:, 2:] - glyphs.box[:, :2]).T
    is_first = np.diff(glyphs.phrase, prepend=-1) > 0
    is_flat = (glyphs.place == MIDDLE) & (width > np.maximum(height, SPECK - 1))
    for at in np.flatnonzero(is_flat[:-1] & (np.diff(glyphs.phrase) == 0)).tolist():
        if not texts[at] and texts[at + 1] and texts[at + 1][0] in FIGURES and is_first[at]:
            texts[at] = "-"
    is_mark = np.array([text in RARE_MARKS or text in (".", ",", ":", ";") for text in texts])
    for at in np.flatnonzero(~glyphs.leader & is_mark).tolist():
        text, place = texts[at], glyphs.place[at]
        if place == MIDDLE and width[at] > height[at] and text in ".,;·":
            texts[at] = "" if is_first[at] and width[at] < SPECK else "-"
        elif text in RARE_MARKS and place != LOW:
            texts[at] = "" if text != "·" and max(width[at], height[at]) <= SPECK else text
        elif place in (LOW, FULL):
            texts[at] = _stop(texts, at, glyphs, bitmaps)


def restore_commas(texts: list[str], glyphs: Glyphs, bitmaps: Bitmaps) -> None:
    """In small type a comma runs into the digit before it, and only its tail shows. The texts change in place."""
    starts = np.diff(glyphs.phrase, prepend=-1) > 0
    grouped, ungrouped = (list(search(pattern, texts, starts)) for pattern in (_GROUPED, _UNGROUPED))
    for at, offset in ungrouped if len(grouped) > len(ungrouped) else ():
        if offset + 1 == len(texts[at]) and _foot(glyphs, bitmaps, at) > _foot(glyphs, bitmaps, at + 1):
            last = bitmaps[glyphs.bitmap[at]][-FRINGE - 1]
            texts[at] += "," if last.argmax() > TAIL_SIDE * len(last) else ""


def restore_signs(texts: list[str], glyphs: Glyphs, bitmaps: Bitmaps) -> None:
    """A minus sign runs into the bar of a "4", and the network passes over it. The texts change in place."""
    for at, text in enumerate(texts):
        if text[:1] == "4" and not glyphs.struck[at] and not texts[at - 1].endswith("-"):
            bitmap, size = bitmaps[glyphs.bitmap[at]], glyphs.size[at]
            columns = (bitmap > INKED * bitmap.max()).sum(axis=0)
            columns = columns[columns.astype(bool).argmax() :]
            is_thin = columns <= THICKEST_SIGN * size + 1
            texts[at] = "-" + text if is_thin.argmin() >= SHORTEST_SIGN * size + 1 else text


def _stop(texts: list[str], at: int, glyphs: Glyphs, bitmaps: Bitmaps) -> str:
    around = range(max(at - REACH, 0), min(at + REACH + 1, len(texts)))
    near = [other for other in around if glyphs.phrase[other] == glyphs.phrase[at]]
    sitting = [other for other in near if texts[other].isalnum() and DESCENDING.isdisjoint(texts[other])]
    text, (*upper, lower) = texts[at], _dots(bitmaps[glyphs.bitmap[at]])
    if text in RARE_MARKS or not sitting:
        return text
    is_low = glyphs.place[at] == LOW
    is_in_number = all(other in near and texts[other].isdigit() for other in (at - 1, at + 1))
    if is_in_number and (text == ";" or (text == ":" and (_is_speck(upper[0], lower) if upper else is_low))):
        text = "," if text == ";" else "."
    if text in ".," and is_low:  # A comma's tail may have come off.
        lower = cv2.moments(bitmaps[glyphs.bitmap[at]])
    elif not upper:
        return text
    if text == "." and not is_in_number and not (at + 1 in near and texts[at + 1].islower()):
        letters = [bitmaps[glyphs.bitmap[other]] for other in sitting]
        if lower["m00"] / letters[0].max() < SLIGHTEST * min(map(_stroke, letters)) ** 2:
            return ""
    baseline = np.median([_foot(glyphs, bitmaps, other) for other in sitting])
    down, across = (np.sqrt(lower[axis] / lower["m00"] + 0.01) for axis in ("mu02", "mu20"))
    foot = glyphs.box[at, 1] - FRINGE + 0.5 + lower["m01"] / lower["m00"] + SPREAD * down
    drop = (foot - baseline) / glyphs.size[at]
    tail = drop / USUAL_DROP + (down / across - 1) / USUAL_EXCESS
    hangs = _foot(glyphs, bitmaps, at) - baseline > LEAST_DROP * glyphs.size[at]  # which blur does not feign
    if tail > LEAST_FOR_COMMA and hangs and down > LONG * across:
        return WITH_TAIL.get(text, text)
    is_round = down < ROUND * across and tail < LEAST_FOR_COMMA
    return "." if text == "," and not hangs and (tail < MOST_FOR_STOP or is_round) else text


def _dots(bitmap: Image) -> list[dict[str, float]]:
    """The moments of a mark's ink, over and under its widest break if it has one."""
    rows = np.flatnonzero(bitmap.max(axis=1) > INKED * bitmap.max())
    steps = np.diff(rows, append=rows[-1])
    if steps.max() <= 1:
        return [cv2.moments(bitmap)]
    is_over = np.arange(len(bitmap))[:, None] < rows[steps.argmax()] + steps.max() / 2
    return [cv2.moments(bitmap * is_over), cv2.moments(bitmap * ~is_over)]


def _is_speck(upper: dict[str, float], lower: dict[str, float]) -> bool:
    aside = abs(upper["m10"] / upper["m00"] - lower["m10"] / lower["m00"])
    return (aside > OFF_LINE and upper["m00"] < lower["m00"]) or upper["m00"] < LIGHTER * lower["m00"]


def _stroke(bitmap: Image) -> float:
    """The width of a glyph's strokes: twice its area over its outline."""
    ink = bitmap.astype(float)
    return float(2 * ink.sum() / np.hypot(*np.gradient(ink)).sum())


def _foot(glyphs: Glyphs, bitmaps: Bitmaps, at: int) -> float:
    """A glyph's lower edge, to a fraction of a pixel."""
    rows = bitmaps[glyphs.bitmap[at]][-3 * FRINGE :].max(axis=1)
    return float(glyphs.box[at, 3] - FRINGE + rows[-2 * FRINGE :].sum() / max(rows.max(), 1))
