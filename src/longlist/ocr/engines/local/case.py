"""Tell "W" from "w", and the other letters whose capital is only larger, by height."""

import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Ints, Mask, quantiles
from longlist.ocr.engines.local.glyphs import Glyphs
from longlist.ocr.engines.local.shapes import Shapes

CASELESS = "cosuvwxz"  # the capital is the same letter, larger
TALL = set("ABDEFGHKLMNRTYbdhk")
SHORT = set("aemnr")
CAPITAL = 1.37  # heights of a short letter
# In capital heights. Between the first two, the network's choice stands.
TALLEST_LOWER, SHORTEST_UPPER, SHORTEST_UPPER_IN_ROW = 0.84, 0.9, 0.92
_SKELETON = str.maketrans("Il|O0" + CASELESS.upper(), "llloo" + CASELESS)


def skeleton(text: str) -> str:
    return text.translate(_SKELETON)


def settle_case(texts: list[str], glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """Give each caseless letter the case that its height shows, beside letters whose case is certain."""
    height = (glyphs.box[:, 3] - glyphs.box[:, 1]).astype(float)
    scale = np.array([1.0 if text in TALL else CAPITAL if text in SHORT else 0 for text in texts])
    digit = np.array([text in "23456789" and text != "" for text in texts])

    def relative_height(known: Mask, group: Ints) -> Floats:
        """Each shape's height in capital heights, by the known glyphs of its groups; NaN if they have none."""
        capital = quantiles((height * np.maximum(scale, 1))[known], group[known], 0.5, group[-1] + 1)
        ratio = height / capital[group]
        measured = ~np.isnan(ratio)
        return quantiles(ratio[measured], shapes.of[measured], 0.5, len(shapes))

    in_phrase = relative_height(scale > 0, glyphs.phrase)
    # A shape that only ever stands among its like, as in "WV", is measured against its row.
    in_row = relative_height((scale > 0) | digit, glyphs.row)
    relative = np.where(np.isnan(in_phrase) & (in_row > SHORTEST_UPPER_IN_ROW), in_row, in_phrase)
    return [_cased(text, share) for text, share in zip(texts, relative[shapes.of].tolist(), strict=True)]


def _cased(text: str, height: float) -> str:
    if len(text) != 1 or text.lower() not in CASELESS:
        return text
    if height > SHORTEST_UPPER:
        return text.upper()
    return text.lower() if height < TALLEST_LOWER else text
