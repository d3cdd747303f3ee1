"""From a grey page to its ink: level, 0 for paper and 255 for black, without bands, shading or rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from longlist.ocr.engines.local.arrays import Image, Ints, Mask, runs

# Lengths are in pixels at 200 DPI, and shades and ink are out of 255.
DARK = 150  # a background darker than this carries light text
SMALLEST_BAND = (25, 17)
WIDEST_STROKE = 15
LONGEST_STROKE = 71  # a straight run of ink beyond this is a rule
LONGEST_WORD, WORD_ROWS, UNEVEN = 200, 6, 1.5  # the last is its mean ink over that of its palest gap
SHORTEST_DIVIDER = 21
SAMPLED = 4  # one pixel in so many is searched for rules first
KEPT_ROWS, KEPT_BY_BLUR = 4, 8  # blank rows beside ink that can change it; the others are passed over
FAINTEST_RULE = 25
FAINTEST_TEXT = 85  # watermarks are paler
FAINTEST_DIVIDER = 50
OVER_RULE = 69  # how much darker than a rule the text that crosses it is
MENDED_GAP = 7
DIVIDER_SLACK, DIVIDER_REACH = 4, 3  # what a divider may lack of its length, and of meeting a rule
NEARBY, STROKE_SHARE, STROKE_INK = (15, 9), 0.5, 110  # a stroke has this share of the ink nearby, or this ink
SHARPENING, SHARPENED = 1.0, 2.0  # the strength of an unsharp mask, and its standard deviation
CRUMB = 14  # pixels of ink
SOLID_RUN, BAND_MARGIN = (25, 3), 3
BAND_FILL, CONVEX_FILL = 0.6, 0.9  # shares: of a band that is dark, and of its hull that it fills
CELL_EDGE = 0.85  # the share of a cell's top and bottom that is paper
TALLEST_NOTCHED = 200
WIDEST_LETTER, LETTER_ASPECT = 90, 1.3  # the second is width over height
DARKER, LIGHTER = 10, 60  # text on a band is this far under half its shade, or this far over it
BLANK, MARGIN = 200, 40  # the darkest shade in a blank margin, and how much of one is kept
SKEW_INK = 60
FEWEST_POINTS, FEW_POINTS, ENOUGH_POINTS = 200, 3_000, 20_000  # of ink, to measure skew by
SKEW_SEARCH = ((0.4, 12), (0.1, 3), (0.02, 4))  # degrees a step, and steps each way
LEAST_SKEW, LEAST_GAIN = 0.05, 1.02  # degrees, and times the sharpness

_PEAKS = np.arange(256)
_THRESHOLDS = np.where(_PEAKS < FAINTEST_TEXT, 255, np.minimum(_PEAKS * STROKE_SHARE, STROKE_INK)).astype(
    np.uint8
)


@dataclass(frozen=True)
class Ink:
    text: Image
    rules: Image  # the horizontal rules that were taken out
    whole: Image  # with every rule


def level(page: Image) -> Image:
    """The page turned so that its lines are horizontal; a page that is level already is not resampled."""
    small = cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    points = cv2.findNonZero(above(cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, _box(5, 5)), SKEW_INK))
    if points is None or len(points) < FEWEST_POINTS:
        return page
    x, y = points.reshape(-1, 2)[:: len(points) // ENOUGH_POINTS + 1].T.astype(float)

    def sharpness(degrees: float, stride: int = 1) -> float:
        slope, across, down = np.tan(np.radians(degrees)), x[::stride], y[::stride]
        profiles = (np.rint(down - across * slope).astype(int), np.rint(across + down * slope).astype(int))
        return sum(float(np.square(np.bincount(p - p.min())).sum()) for p in profiles)

    def sharpest(around: float, step: float, reach: int, stride: int = 1) -> float:
        angles = (around + step * k for k in sorted(range(-reach, reach + 1), key=abs))
        return max(angles, key=lambda degrees: sharpness(degrees, stride))

    # Most pages are level, which a few of the points show.
    if not any(sharpest(0, step, reach, len(x) // FEW_POINTS + 1) for step, reach in SKEW_SEARCH[:2]):
        return page
    angle = 0.0
    for step, reach in SKEW_SEARCH:
        angle = sharpest(angle, step, reach)
    if abs(angle) < LEAST_SKEW or sharpness(angle) < LEAST_GAIN * sharpness(0):
        return page
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    return cv2.warpAffine(page, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def trimmed(page: Image) -> Image:
    """The page without its blank margins, which would cost as much to search as its text."""
    rows, columns = (np.flatnonzero(page.min(axis=axis) < BLANK) for axis in (1, 0))
    if not len(rows):
        return page
    top, left = max(rows[0] - MARGIN, 0), max(columns[0] - MARGIN, 0)
    return np.ascontiguousarray(page[top : rows[-1] + MARGIN, left : columns[-1] + MARGIN])


def separate(page: Image) -> Ink:
    """The text of a level page, apart from everything that it is printed on or between."""
    page = _invert_bands(page)
    paper = cv2.morphologyEx(page, cv2.MORPH_CLOSE, _box(WIDEST_STROKE, WIDEST_STROKE))
    ink = 255 - cv2.divide(page, cv2.max(paper, np.full_like(paper, DARK)), scale=255)
    text, across = np.zeros_like(ink), np.zeros_like(ink)
    rows = _around(ink.max(axis=1) > 0, KEPT_ROWS)
    if rows.any():
        text[rows], across[rows] = _unruled(ink[rows])
    return Ink(text, across, ink)


def _unruled(ink: Image) -> tuple[Image, Image]:
    """The ink without its rules, and the horizontal ones."""
    across = _without_words(_runs(ink, LONGEST_STROKE), ink)
    rules = cv2.dilate(cv2.max(across, _dividers(ink, across)), _box(3, 3))
    # Text that crosses a paler rule keeps its pixels.
    erased = cv2.subtract(above(rules, FAINTEST_RULE), above(cv2.subtract(ink, rules), OVER_RULE))
    text = cv2.subtract(ink, erased)
    # A stroke that goes in at one side of a rule and comes out at the other is mended.
    crossing = cv2.min(cv2.morphologyEx(text, cv2.MORPH_CLOSE, _box(1, MENDED_GAP)), erased)
    return cv2.max(text, cv2.min(crossing, ink)), across


def _without_words(across: Image, ink: Image) -> Image:
    """The runs, but for long words of blurred fine print. Those are uneven, and darker on many rows than their gaps."""
    rows = np.flatnonzero(_around(across.max(axis=1) > FAINTEST_RULE, 1))
    for outline in _outlines(above(across[rows], FAINTEST_RULE)) if len(rows) else ():
        x, y, width, height = cv2.boundingRect(outline)
        if width > LONGEST_WORD:
            continue
        top, bottom = rows[y], rows[y] + height
        run, own = across[top:bottom, x : x + width], ink[top:bottom, x : x + width]
        near = ink[max(top - WORD_ROWS, 0) : bottom + WORD_ROWS, x : x + width].mean(axis=1)
        if own[run > 0].mean() > UNEVEN * run[run > 0].mean() and (near > run.max()).sum() >= WORD_ROWS:
            run[:] = 0
    return across


def solid(text: Image, *, is_soft: bool = False) -> Image:
    """The pixels that make up strokes. The threshold follows the ink nearby, so that grey text stays whole."""
    strokes = np.zeros_like(text)
    rows = _around(text.max(axis=1) > 0, KEPT_BY_BLUR if is_soft else KEPT_ROWS)
    if rows.any():
        strokes[rows] = _strokes(text[rows], is_soft)
    return strokes


def _strokes(text: Image, is_soft: bool) -> Image:
    threshold: Image = cv2.LUT(cv2.dilate(text, _box(*NEARBY)), _THRESHOLDS)
    if is_soft:
        # Sharpening darkens hairlines and clears the gaps between letters, which no threshold does both of.
        text = cv2.addWeighted(
            text, 1 + SHARPENING, cv2.GaussianBlur(text, (0, 0), SHARPENED), -SHARPENING, 0
        )
    strokes = cv2.compare(text, threshold, cv2.CMP_GT)
    # A crumb that hangs on a letter by a hairline, such as a serif, is part of that letter.
    at, blot = connected(strokes)
    y, x = np.divmod(at[np.bincount(blot)[blot] <= CRUMB], text.shape[1])
    for down, across in product((-1, 0, 1), repeat=2):
        near = (y + down).clip(0, len(text) - 1), (x + across).clip(0, text.shape[1] - 1)
        strokes[near] |= np.uint8(255) * (text[near] > threshold[near] >> 1)
    if is_soft:  # A comma's tail breaks off, and would leave a full stop.
        crumbs = y * text.shape[1] + x
        for across in (-1, 0, 1):
            is_over = np.isin(crumbs + 2 * text.shape[1] + across, crumbs)
            strokes[y[is_over] + 1, x[is_over]] = 255
    return strokes


def connected(strokes: Image) -> tuple[Ints, Ints]:
    """The flat index of each inked pixel, and the number of the area that it lies in, from 1."""
    # Blank rows are passed over, but for those that keep lines apart. OpenCV numbers two rows at a time.
    is_kept = _around(strokes.max(axis=1) > 0, 1)
    rows = np.flatnonzero(is_kept[::2].repeat(2)[: len(strokes)])
    if not len(rows):
        return rows, rows
    lines, width = strokes[rows], strokes.shape[1]
    at = np.flatnonzero(lines > 0)
    shifts = (rows - np.arange(len(rows))) * width
    return at + shifts[at // width], cv2.connectedComponents(lines)[1].ravel()[at].astype(np.int64)


def _around(rows: Mask, reach: int) -> Mask:
    """These rows, and those within reach of them."""
    return np.asarray(cv2.dilate(rows.view(np.uint8)[:, None], _box(1, 2 * reach + 1))[:, 0] > 0)


def _dividers(ink: Image, across: Image) -> Image:
    """Vertical rules: long ones, and short ones that run from one horizontal rule to another."""
    upright = _open_lines(ink, SHORTEST_DIVIDER, upright=True)
    found = _runs(ink, LONGEST_STROKE, upright=True)
    short = above(cv2.subtract(upright, found), FAINTEST_DIVIDER)
    is_ruled = _around(across.max(axis=1) > FAINTEST_RULE, DIVIDER_REACH).tolist()
    for outline in _outlines(short) if any(is_ruled) else ():
        x, y, width, height = cv2.boundingRect(outline)
        if not is_ruled[y] or not is_ruled[y + height - 1]:
            continue
        ends = (
            across[max(at - DIVIDER_REACH, 0) : at + DIVIDER_REACH, x : x + width] for at in (y, y + height)
        )
        if height >= SHORTEST_DIVIDER - DIVIDER_SLACK and all(end.max() > FAINTEST_RULE for end in ends):
            window = np.s_[y : y + height, x : x + width]
            found[window] = upright[window]
    return found


def _invert_bands(page: Image) -> Image:
    """The page with text on dark grounds turned into dark text on white."""
    # A ground shows solid above or below its text, which a block of heavy type does not.
    is_solid = cv2.dilate(page, _box(*SOLID_RUN)).min(axis=1) <= DARK
    if not is_solid.any():
        return page
    page = page.copy()
    for rows in runs(_around(page.min(axis=1) <= DARK, WIDEST_STROKE // 2 + 1).astype(np.int64)):
        if is_solid[rows.start : rows.stop].any():
            _invert_stripe(page[rows.start : rows.stop])
    return page


def _invert_stripe(page: Image) -> None:
    dark = 255 - above(page, DARK)
    if cv2.blur(dark, SMALLEST_BAND).max() <= BAND_FILL * 255:  # heavy rules alone
        return
    solid_runs = _opened(dark, *SOLID_RUN)
    closed = cv2.morphologyEx(dark, cv2.MORPH_CLOSE, _box(WIDEST_STROKE, WIDEST_STROKE))
    for outline in _outlines(_opened(closed, *SMALLEST_BAND)):
        x, y, width, height = cv2.boundingRect(outline)
        left, top = max(x - BAND_MARGIN, 0), max(y - BAND_MARGIN, 0)
        window = np.s_[top : y + height + BAND_MARGIN, left : x + width + BAND_MARGIN]
        if solid_runs[window].any():
            for band in _bands(dark[window], closed[window]):
                _whiten(page[window], band)


def _bands(dark: Image, closed: Image) -> Iterator[Image]:
    """Masks of the dark grounds in a window, each with the thin light strokes that it encloses."""
    count, light, boxes, _ = cv2.connectedComponentsWithStats(~dark, connectivity=4)
    enclosed = np.full(count, 255, np.uint8)
    enclosed[light[closed == 0]] = 0
    # The paper of a ruled cell that its text fills is as thin, but runs all along its top and its bottom.
    for number in np.flatnonzero(enclosed[1:] & (boxes[1:, 3] >= SMALLEST_BAND[1])) + 1:
        x, y, width, height, _ = boxes[number]
        edges = light[[y + 1, y + height - 2], x : x + width] == number
        if width > LETTER_ASPECT * height and edges.mean() > CELL_EDGE:
            enclosed[number] = 0
    for outline in _outlines(_opened(enclosed[light.astype(np.int32, copy=False)], *SMALLEST_BAND)):
        _, _, width, height = cv2.boundingRect(outline)
        band, hull = np.zeros_like(dark), cv2.convexHull(outline)
        # Letters that touch a band's edge cut notches in it.
        notched = cv2.contourArea(outline) > CONVEX_FILL * cv2.contourArea(hull) and height < TALLEST_NOTCHED
        cv2.drawContours(band, [hull if notched else outline], -1, (255,), cv2.FILLED)
        is_letter = width < LETTER_ASPECT * height and width < WIDEST_LETTER
        if not is_letter and cv2.mean(dark, band)[0] > BAND_FILL * 255:
            yield band


def _whiten(grey: Image, band: Image) -> None:
    """Make the band's ground white and its text black, whether that is lighter or darker than the ground."""
    inside = cv2.erode(band, _box(3, 3), borderValue=(0,)) > 0
    shades = grey[inside]
    ground = float(np.median(shades).clip(1, 254))
    is_darker = np.count_nonzero(shades < ground / 2 - DARKER) > np.count_nonzero(shades > ground + LIGHTER)
    ink = (ground - grey) / ground if is_darker else (grey - ground) / (255 - ground)
    np.copyto(
        grey, (255 - 255 * ink.clip(0, 1) * inside).astype(np.uint8), where=cv2.dilate(band, _box(5, 5)) > 0
    )


def _outlines(mask: Image) -> Sequence[Image]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _box(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def _opened(image: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _box(width, height))


def _runs(image: Image, length: int, *, upright: bool = False) -> Image:
    """The straight runs of this length. Most lines of pixels have none, and a sample of each shows it."""
    found = np.zeros_like(image)
    if upright:
        columns = _open_lines(image[::SAMPLED], length // SAMPLED, upright=True).any(axis=0)
        found[:, columns] = _open_lines(image[:, columns], length, upright=True)
    else:
        rows = _open_lines(image[:, ::SAMPLED], length // SAMPLED).any(axis=1)
        found[rows] = _open_lines(image[rows], length)
    return found


def _open_lines(image: Image, length: int, *, upright: bool = False) -> Image:
    """An opening by a line, in as many passes as it takes to double up to its length."""
    step = image.shape[1] if upright else 1
    if image.size < length * step:
        return np.zeros_like(image)
    shifts = [step * min(1 << power, length - (1 << power)) for power in range((length - 1).bit_length())]
    # A row runs on into the next, which only matters to ink at the very edge of the page.
    one, other = image.flatten(), np.empty(image.size, np.uint8)
    for shift in shifts:
        np.minimum(one[:-shift], one[shift:], out=other[:-shift])
        other[-shift:] = 0
        one, other = other, one
    for shift in shifts:
        np.maximum(one[shift:], one[:-shift], out=other[shift:])
        other[:shift] = one[:shift]
        one, other = other, one
    return one.reshape(image.shape)


def above(image: Image, threshold: float) -> Image:
    return cv2.threshold(image, threshold, 255, cv2.THRESH_BINARY)[1]
