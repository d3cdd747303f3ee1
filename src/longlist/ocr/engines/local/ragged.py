"""Take out the rules of a scan, which waver and have holes, so that no straight run of ink follows them."""

from dataclasses import replace

import cv2
import numpy as np

from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.ink import Ink, above, connected

INKED = 60  # of 255
# In pixels.
THICKEST, WAVER = 6, 1
SHORTEST, SHORTEST_DIVIDER = 71, 41  # a divider meets a rule across
SHORTEST_DOTTED, HAIRLINE, APART = 151, 2, 3
AROUND_STEM = (7, 21)  # high and wide
CORNER = 4  # that a rule is followed beyond its end
LEAST_SHARE = 0.3  # of a blot lies along a rule, or it is a letter
LARGEST_LETTER, SERIFS = 130, 14  # pixels of ink: in a narrow letter, and in what it has beside its stem
FILL = 0.9  # of a rule's length is thin ink; along a line of text, stems and gaps take a fifth or more
DOTTED_FILL = 0.3


def without_rules(ink: Ink) -> Ink:
    """The ink without what is left of its rules. A letter that touches one keeps its pixels."""
    whole, text = above(ink.whole, INKED), above(ink.text, INKED)
    across, down = _courses(whole, text)
    gone: Image = across & down
    for course, upright in ((across, False), (down, True)):
        gone |= course & _thin(text & ~gone, upright=upright)
    # A rule may end just short of a letter's stem, or have a "1" in a gap.
    at, blot = connected(text)
    area, lost = np.bincount(blot), np.bincount(blot, gone.ravel()[at] > 0)
    is_letter = (lost < LEAST_SHARE * area) | ((area < LARGEST_LETTER) & (area - lost >= SERIFS))
    gone.ravel()[at[is_letter[blot]]] = 0
    kept: Image = cv2.dilate(cv2.subtract(text, gone), np.ones((3, 3), np.uint8))
    gone |= (across | down) & ~kept  # the soft edge
    return replace(ink, text=ink.text & ~gone, rules=np.maximum(ink.rules, ink.whole & across & gone))


def _courses(whole: Image, text: Image) -> tuple[Image, Image]:
    """Masks of where rules run: across, and down."""
    erased = whole & ~text
    across = _course(_thin(whole, upright=False) | erased, SHORTEST, FILL, upright=False)
    down = _course(_thin(whole, upright=True) | erased, SHORTEST_DIVIDER, FILL, upright=True)
    for outline in cv2.findContours(down, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        window = np.s_[y : y + height, x : x + width]
        if height < SHORTEST + 2 * CORNER and not (across[window] & down[window]).any():
            cv2.drawContours(down, [outline], -1, (0,), cv2.FILLED)
    # A leader is as dotted as a pale rule, and has the full stops of its line on its course.
    stems = cv2.morphologyEx(cv2.subtract(text, down), cv2.MORPH_OPEN, _line(THICKEST + 1, upright=True))
    letters: Image = cv2.dilate(stems, np.ones(AROUND_STEM, np.uint8))
    return across | (_course(_dotted(whole), SHORTEST_DOTTED, DOTTED_FILL, upright=False) & ~letters), down


def _line(length: int, *, upright: bool) -> Image:
    return np.ones((length, 1) if upright else (1, length), np.uint8)


def _thin(mask: Image, *, upright: bool) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_TOPHAT, _line(THICKEST + 1, upright=not upright))


def _dotted(mask: Image) -> Image:
    """Level hairlines with no thicker ink near them: what a fax keeps of a pale rule."""
    thick = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _line(HAIRLINE + 1, upright=True))
    return cv2.subtract(mask, cv2.dilate(thick, np.ones((2 * APART + 1,) * 2, np.uint8)))


def _course(thin: Image, length: int, share: float, *, upright: bool) -> Image:
    """Where thin ink fills that share of a straight stretch of that length."""
    sideways = _line(2 * WAVER + 1, upright=not upright)
    fill = cv2.blur(cv2.dilate(thin, sideways), _line(length, upright=upright).shape[::-1])
    middles = above(fill, share * 255)
    return cv2.dilate(cv2.dilate(middles, sideways), _line(length + 2 * CORNER, upright=upright))
