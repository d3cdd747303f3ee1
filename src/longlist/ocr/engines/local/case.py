"""Tell "W" from "w", and the other letters whose capital is only larger, by height."""

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, quantiles
from longlist.ocr.engines.local.glyphs import Glyphs
from longlist.ocr.engines.local.shapes import TOLERANCE, Shapes, difference

CASELESS = "cosuvwxz"  # the capital is the same letter, larger
HANGING = ("p", "y")  # the capital is the same letter, raised
TALL = set("ABDEFGHKLMNRTYbdhk")
SHORT = set("aemnr")
CAPITAL = 1.37  # heights of a short letter
# In capital heights. Between the first two, the network's choice stands.
TALLEST_LOWER, SHORTEST_UPPER, SHORTEST_UPPER_IN_ROW = 0.84, 0.9, 0.92
PLAINLY = 0.05  # from the height of a capital, or of a short letter
_SKELETON = str.maketrans("Il|O0" + CASELESS.upper(), "llloo" + CASELESS)


def skeleton(text: str) -> str:
    return text.translate(_SKELETON)


def settle_case(texts: list[str], starts: Mask, glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """Give each caseless letter the case that its height shows, beside letters whose case is certain."""
    height = (glyphs.box[:, 3] - glyphs.box[:, 1]).astype(float)
    scale = np.array([1.0 if text in TALL else CAPITAL if text in SHORT else 0 for text in texts])
    digit = np.array([text in "23456789" and text != "" for text in texts])

    def heights(known: Mask, group: Ints) -> Floats:
        """Each glyph's height in capital heights, by the known glyphs of its group; NaN if that has none."""
        capital = quantiles((height * np.maximum(scale, 1))[known], group[known], 0.5, group[-1] + 1)
        return np.asarray(height / capital[group])

    def relative_height(known: Mask, group: Ints) -> Floats:
        """The same for each shape."""
        ratio = heights(known, group)
        measured = ~np.isnan(ratio)
        return quantiles(ratio[measured], shapes.of[measured], 0.5, len(shapes))

    in_phrase = relative_height(scale > 0, glyphs.phrase)
    # A shape that only ever stands among its like, as in "WV", is measured against its row.
    in_row = relative_height((scale > 0) | digit, glyphs.row)
    relative = np.where(np.isnan(in_phrase) & (in_row > SHORTEST_UPPER_IN_ROW), in_row, in_phrase)
    # One font's "v" may have the shape of a smaller font's "V", so a glyph's own phrase comes first if it is plain.
    own = heights(scale > 0, glyphs.phrase)
    is_plain = (np.abs(own - 1) < PLAINLY) | (np.abs(own - 1 / CAPITAL) < PLAINLY)
    shares = np.where(is_plain, own, relative[shapes.of])
    # A scan may add a speck or a neighbour's stem to a letter, so there a word in lower case is believed.
    is_lower = np.array([text.islower() for text in texts])
    is_small = is_lower & np.array([text not in CASELESS for text in texts])
    is_inside = np.append(is_small[1:] & ~starts[1:], False) | (np.append(False, is_small[:-1]) & ~starts)
    shares[glyphs.scanned & is_lower & is_inside] = np.nan
    cased = [_cased(text, share) for text, share in zip(texts, shares.tolist(), strict=True)]
    stands = (glyphs.box[:, 3] <= glyphs.baseline + 1) & (own > SHORTEST_UPPER) & ~glyphs.scanned
    for at in np.flatnonzero(stands & starts).tolist():
        cased[at] = cased[at].upper() if cased[at] in HANGING else cased[at]
    return cased


def settle_small_rings(texts: list[str], glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """The network takes an "o" with no letter beside it for a zero. It is short, and drawn as in words.

    An old-style zero is as short, but stands beside other digits somewhere.
    """
    is_zero, is_o, is_digit = (np.isin(texts, list(chars)) for chars in ("0", "o", "123456789"))
    _, top, _, bottom = glyphs.box.T
    is_short = (bottom - top < TALLEST_LOWER * glyphs.size) & (np.abs(bottom - glyphs.baseline) <= 1)
    joined = np.diff(glyphs.phrase) == 0
    in_figure = np.append(joined & is_digit[1:], False) | np.append(False, joined & is_digit[:-1])
    suspects = set(shapes.of[is_zero & is_short].tolist()) - set(shapes.of[in_figure].tolist())
    letters = [shapes.bitmaps[shape] for shape in np.unique(shapes.of[is_o]).tolist()]
    small = [
        shape
        for shape in suspects
        if any(difference(shapes.bitmaps[shape], letter) <= TOLERANCE for letter in letters)
    ]
    is_letter = is_zero & is_short & np.isin(shapes.of, small)
    return ["o" if found else text for text, found in zip(texts, is_letter.tolist(), strict=True)]


def _cased(text: str, height: float) -> str:
    if len(text) != 1 or text.lower() not in CASELESS:
        return text
    if height > SHORTEST_UPPER:
        return text.upper()
    return text.lower() if height < TALLEST_LOWER else text
