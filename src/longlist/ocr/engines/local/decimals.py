"""On a scan, a speck or a blur makes a comma of a point. A column of amounts shows which its decimal mark is."""

import re

import numpy as np

from longlist.ocr.engines.local.arrays import Mask
from longlist.ocr.engines.local.glyphs import Glyphs
from longlist.ocr.engines.local.patterns import matches, put

NEAR_ROWS = 12  # above and below
FEWEST_MATES, AGREEING = 3, 0.8  # other amounts in the column, and the share of them that settles its mark
ALIGNED = 1.5  # letter heights between the decimal marks of a column
CODE = 3  # letters that may stand with an amount, such as a currency's
_AMOUNT = re.compile(r"(?<![\w.,/])\d+(?:[.,]\d{3})*[.,]\d\d?(?![.,/]?\w)")
_OTHER = {".": ",", ",": "."}


def settle_decimals(texts: list[str], starts: Mask, glyphs: Glyphs) -> None:
    """The texts change in place. A number among words, or in a column that disagrees, stays as it was read."""
    letters = np.bincount(glyphs.phrase, [sum(map(str.isalpha, text)) for text in texts])
    amounts = [
        [(at, offset) for at, offset in slots if texts[at][offset] in _OTHER]
        for slots in matches(_AMOUNT, texts, starts)
        if letters[glyphs.phrase[slots[0][0]]] <= CODE
    ]
    points = [slots[-1] for slots in amounts]
    marks, places = np.array([texts[at][offset] for at, offset in points]), [at for at, _ in points]
    row, x, size = glyphs.row[places], glyphs.box[places, 0], glyphs.size[places]
    for own, (*groups, point) in enumerate(amounts):
        near = slice(*np.searchsorted(row, [row[own] - NEAR_ROWS, row[own] + NEAR_ROWS + 1]))
        mates = marks[near][(np.abs(x[near] - x[own]) < ALIGNED * size[own]) & (row[near] != row[own])]
        for mark, other in _OTHER.items() if len(mates) >= FEWEST_MATES else ():
            if np.mean(mates == mark) >= AGREEING:
                put(texts, point, mark)
                for group in groups:
                    put(texts, group, other)
