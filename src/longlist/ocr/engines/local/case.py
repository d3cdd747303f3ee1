"""Tell "W" from "w", and the other letters whose capital is only larger, by height."""

import numpy as np

from longlist.ocr.engines.local.arrays import quantiles
from longlist.ocr.engines.local.glyphs import Glyphs
from longlist.ocr.engines.local.shapes import Shapes

CASELESS = "cosuvwxz"  # the capital is the same letter, larger
TALL = set("ABDEFGHKLMNRTYbdhk")
SHORT = set("aemnr")
_SKELETON = str.maketrans("Il|O0" + CASELESS.upper(), "llloo" + CASELESS)


def skeleton(text: str) -> str:
    return text.translate(_SKELETON)


def settle_case(texts: list[str], glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """Give each caseless letter the case that its height shows, beside letters whose case is certain."""
    height = (glyphs.box[:, 3] - glyphs.box[:, 1]).astype(float)
    scale = np.array([1.0 if text in TALL else 1.37 if text in SHORT else 0 for text in texts])
    known = scale > 0
    capital = quantiles((height * scale)[known], glyphs.phrase[known], 0.5, glyphs.phrase[-1] + 1)
    ratio = height / capital[glyphs.phrase]
    measured = ~np.isnan(ratio)
    relative = quantiles(ratio[measured], shapes.of[measured], 0.5, len(shapes))
    # A shape that only ever stands among its like, as in "WV", is measured against its row.
    known |= np.array([text in "23456789" and text != "" for text in texts])
    capital = quantiles((height * np.maximum(scale, 1))[known], glyphs.row[known], 0.5, glyphs.row[-1] + 1)
    ratio = height / capital[glyphs.row]
    measured = ~np.isnan(ratio)
    in_row = quantiles(ratio[measured], shapes.of[measured], 0.5, len(shapes))
    relative = np.where(np.isnan(relative), np.where(in_row > 0.92, in_row, np.nan), relative)[shapes.of]
    return [
        text
        if len(text) != 1 or text.lower() not in CASELESS
        else text.upper()
        if share > 0.9
        else text.lower()
        if share < 0.84
        else text
        for text, share in zip(texts, relative.tolist(), strict=True)
    ]
