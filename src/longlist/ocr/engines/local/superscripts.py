"""Write a raised digit as one, and apart, so that a footnote's number does not lengthen the figure before it."""

import re

import numpy as np

from longlist.ocr.engines.local.arrays import Mask, quantiles
from longlist.ocr.engines.local.glyphs import Glyphs
from longlist.ocr.engines.local.shapes import Shapes

DIGITS, RAISED = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
DESCENDING = "gjpqyQJçąęş"
LEAST_RISE, PLAIN_RISE, TALLEST = 0.28, 0.42, 0.85  # heights of the phrase's tallest letter
RAISED_SHARE = 0.7  # of a shape's printings: an old-style "1" only seems raised, and only beside a "9"
UNIT = re.compile(r"(?<![^\W\d_])(?:[cdkm]?m|ft|in|yd)$", re.IGNORECASE)
_RAISE = str.maketrans(DIGITS, RAISED)


def raise_digits(texts: list[str], starts: Mask, glyphs: Glyphs, shapes: Shapes) -> None:
    """Change the texts, and the starts of words, in place."""
    kinds = {text: (text.isalnum() and text not in DESCENDING, text.isdigit()) for text in set(texts)}
    sits, is_digit = np.array([kinds[text] for text in texts]).T
    bottom, height = glyphs.box[:, 3], glyphs.box[:, 3] - glyphs.box[:, 1]
    count = int(glyphs.phrase[-1]) + 1
    baseline = quantiles(bottom[sits], glyphs.phrase[sits], 0.75, count)[glyphs.phrase]
    size = baseline - quantiles(glyphs.box[sits, 1], glyphs.phrase[sits], 0.25, count)[glyphs.phrase]
    is_high = is_digit & (baseline - bottom > LEAST_RISE * size) & (height < TALLEST * size)
    share = np.bincount(shapes.of, is_high) / np.bincount(shapes.of)
    is_plain = baseline - bottom > PLAIN_RISE * size  # though smaller print may have the same shape unraised
    for at in np.flatnonzero(is_high & (is_plain | (share[shapes.of] > RAISED_SHARE))).tolist():
        texts[at] = texts[at].translate(_RAISE)
        before = "".join(" " * bool(starts[other]) + texts[other] for other in range(max(at - 3, 0), at))
        is_power = texts[at] in ("²", "³") and UNIT.search(before)
        starts[at] |= not is_power and not before.endswith(tuple(RAISED))
