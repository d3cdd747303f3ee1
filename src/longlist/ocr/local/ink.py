"""From a grey page to its ink: level, 0 for paper and 255 for black, without bands, shading or rules."""

from dataclasses import dataclass

import cv2
import numpy as np

from longlist.ocr.local.arrays import Image

# Lengths are in pixels at 200 DPI.
DARK = 150  # a background darker than this carries light text
WIDEST_STROKE = 15
LONGEST_STROKE = 71  # a straight run of ink beyond this is a rule
SHORTEST_DIVIDER = 21
FAINTEST_RULE = 25
FAINTEST_TEXT = 85  # watermarks are paler


@dataclass(frozen=True)
class Ink:
    text: Image
    rules: Image  # the horizontal rules that were taken out


def level(page: Image) -> Image:
    """The page turned so that its lines are horizontal; a page that is level already is not resampled."""
    small = cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    points = cv2.findNonZero(_above(cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, _box(5, 5)), 60))
    if points is None or len(points) < 200:
        return page
    x, y = points.reshape(-1, 2)[:: len(points) // 20_000 + 1].T.astype(float)

    def sharpness(degrees: float) -> float:
        slope = np.tan(np.radians(degrees))
        profiles = (np.rint(y - x * slope).astype(int), np.rint(x + y * slope).astype(int))
        return sum(float(np.square(np.bincount(p - p.min())).sum()) for p in profiles)

    angle = 0.0
    for step, reach in ((0.4, 12), (0.1, 3), (0.02, 4)):
        angle = max((angle + step * k for k in sorted(range(-reach, reach + 1), key=abs)), key=sharpness)
    if abs(angle) < 0.05 or sharpness(angle) < 1.02 * sharpness(0):
        return page
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    return cv2.warpAffine(page, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def separate(page: Image) -> Ink:
    """The text of a level page, apart from everything that it is printed on or between."""
    page = _invert_bands(page)
    paper = cv2.morphologyEx(page, cv2.MORPH_CLOSE, _box(WIDEST_STROKE, WIDEST_STROKE))
    ink = 255 - cv2.divide(page, np.maximum(paper, DARK), scale=255)
    across = _opened(ink, LONGEST_STROKE, 1)
    rules = cv2.dilate(cv2.max(across, _dividers(ink, across)), _box(3, 3))
    # Text that crosses a paler rule keeps its pixels.
    erased = _above(rules, FAINTEST_RULE) & _above(70 - np.minimum(cv2.subtract(ink, rules), 70), 0)
    text = cv2.subtract(ink, erased)
    # A stroke that goes in at one side of a rule and comes out at the other is mended.
    crossing = cv2.morphologyEx(text, cv2.MORPH_CLOSE, _box(1, 7)) & erased
    return Ink(cv2.max(text, cv2.min(crossing, ink)), across)


def solid(text: Image) -> Image:
    """The pixels that make up strokes. The threshold follows the ink nearby, so grey text stays whole."""
    peak = cv2.dilate(text, _box(15, 9))
    shades = np.arange(256)
    threshold = np.where(shades < FAINTEST_TEXT, 255, np.minimum(shades * 0.5, 110)).astype(np.uint8)
    return cv2.compare(text, cv2.LUT(peak, threshold), cv2.CMP_GT)


def _dividers(ink: Image, across: Image) -> Image:
    """Vertical rules: long ones, and short ones that run from one horizontal rule to another."""
    upright = _opened(ink, 1, SHORTEST_DIVIDER)
    found = _opened(ink, 1, LONGEST_STROKE)
    short = _above(cv2.subtract(upright, found), 2 * FAINTEST_RULE)
    for outline in cv2.findContours(short, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        ends = (across[max(end - 3, 0) : end + 3, x : x + width] for end in (y, y + height))
        if height >= SHORTEST_DIVIDER - 4 and all(end.max() > FAINTEST_RULE for end in ends):
            window = np.s_[y : y + height, x : x + width]
            found[window] = upright[window]
    return found


def _invert_bands(page: Image) -> Image:
    """The page with light text on dark ground turned into dark text on white."""
    dark = 255 - _above(page, DARK)
    areas = _opened(cv2.morphologyEx(dark, cv2.MORPH_CLOSE, _box(11, 11)), 25, 19)
    outlines = cv2.findContours(areas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    page = page.copy()
    for outline in outlines:
        x, y, width, height = cv2.boundingRect(outline)
        left, top = max(x - 2, 0), max(y - 2, 0)
        window = np.s_[top : y + height + 2, left : x + width + 2]
        grey = page[window]
        band = _band(dark[window], outline - (left, top))
        if band is None:
            continue
        ground = float(np.median(grey[band > 0]))
        if np.count_nonzero(grey[band > 0] < ground - 60) > np.count_nonzero(grey[band > 0] > ground + 60):
            continue
        light = np.clip((grey - ground) * 255 / (255 - ground), 0, 255).astype(np.uint8)
        # Whatever light reaches the band's edge is the paper around it, or a gap between its cells.
        inside = cv2.erode(band, _box(3, 3), borderValue=(0,))
        _, parts = cv2.connectedComponents(_above(light, 110) | ~inside)
        light[cv2.dilate(np.isin(parts, parts[inside == 0]).astype(np.uint8), _box(3, 3)) > 0] = 0
        np.copyto(grey, 255 - light, where=cv2.dilate(band, _box(5, 5)) > 0)
    return page


def _band(dark: Image, outline: Image) -> Image | None:
    """The area within `outline` if it is a dark ground, which heavy type and thick frames are not."""
    band = np.zeros_like(dark)
    cv2.drawContours(band, [outline], -1, (255,), cv2.FILLED)
    rim = band & ~cv2.erode(band, _box(5, 5), borderValue=(0,))
    is_ground = dark[rim > 0].mean() > 0.88 * 255 and dark[band > 0].mean() > 0.6 * 255
    return band if is_ground else None


def _box(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def _opened(image: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _box(width, height))


def _above(image: Image, threshold: int) -> Image:
    return cv2.threshold(image, threshold, 255, cv2.THRESH_BINARY)[1]
