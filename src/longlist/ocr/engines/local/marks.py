"""Name by their outlines the marks that the network passes over or takes for letters: dashes, bars and boxes."""

import numpy as np

from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.glyphs import FRINGE, HIGH, LOW
from longlist.ocr.engines.local.phrases import dittos

SHORTEST_I, TALLEST_I, WIDEST_HYPHEN = 0.85, 1.1, 1.05  # letter heights
BAR_ASPECT, DASH_ASPECT, WIDEST_CHARACTER = 0.25, 1.5, 1.8  # width over height
SHORTEST_RULE, TALLEST_DASH, SHORTEST_EQUALS = 30, 9, 5  # pixels high
COMMA_DROP, COMMA_EXCESS = 2, 2  # pixels: under the baseline, and of its height over its width
HOLLOW = 0.4  # the ink between the strokes of "=", as a share of theirs
SMALLEST_BOX, OFF_SQUARE, BOX_EDGE = 17, 2, 4  # pixels
SIDE_SHARE = 0.6  # of the glyph's width or height: a tick may run out of its box
INKED = 0.4  # of the glyph's darkest pixel
TICKED, FILLED = 0.06, 0.9  # shares of a box's inside
SQUARISH = frozenset("OoQD0ÓÒÔÕÖŐóòôõöő")  # In a word, these are letters however much they look like a box.
DASHES = "-_\N{EN DASH}\N{EM DASH}"


def name_marks(texts: list[str], ballot: Ballot) -> list[str]:
    glyphs, shapes = ballot.glyphs, ballot.shapes
    boxes = [_box(bitmap) for bitmap in shapes.bitmaps]
    unnamed = (ballot.stands_clear | ~ballot.legible[ballot.word_of]) & ~glyphs.leader
    # The network reads a long dash as two.
    single = {text: text[0] for text in set(texts) if len(set(text)) == 1 and text[0] in DASHES[2:]}
    in_word = (np.bincount(ballot.word_of) > 1)[ballot.word_of].tolist()
    named = [
        text if is_in_word and text in SQUARISH else boxes[shape] or single.get(text, text)
        for shape, text, is_in_word in zip(shapes.of.tolist(), texts, in_word, strict=True)
    ]
    width, height = (glyphs.box[:, 2:] - glyphs.box[:, :2]).T
    for at in np.flatnonzero((height > SHORTEST_RULE) & (width > WIDEST_CHARACTER * height)).tolist():
        named[at] = named[at] if len(named[at]) > 1 else ""  # a flourish, or a logo
    has_tail = (glyphs.box[:, 3] - glyphs.baseline >= COMMA_DROP) & (height - width >= COMMA_EXCESS)
    for at in np.flatnonzero(has_tail & (glyphs.place == LOW) & ~glyphs.scanned).tolist():
        named[at] = "," if named[at] == "." else named[at]
    for at in np.flatnonzero(unnamed).tolist():
        named[at] = named[at] or _stroke(shapes.bitmaps[shapes.of[at]], glyphs.place[at], glyphs.size[at])
    is_ditto = (np.bincount(glyphs.phrase) == 2) & (np.bincount(glyphs.phrase, glyphs.place == HIGH) == 2)
    for at in np.flatnonzero(
        is_ditto[glyphs.phrase] & dittos(glyphs.box, glyphs.phrase)[glyphs.phrase]
    ).tolist():
        named[at] = "'"
    return named


def _stroke(bitmap: Image, place: int, size: float) -> str:
    height, width = (side - 2 * FRINGE for side in bitmap.shape)
    is_bar = width <= BAR_ASPECT * height and height < SHORTEST_RULE
    if is_bar and SHORTEST_I * size <= height <= TALLEST_I * size:
        return "I"
    if height > TALLEST_DASH or width < max(DASH_ASPECT * height, height + 2):
        return ""
    if bitmap[len(bitmap) // 2].max() < HOLLOW * bitmap.max() and height >= SHORTEST_EQUALS:
        return "="
    if place == LOW:
        return "_"
    return "\N{EM DASH}" if width > WIDEST_HYPHEN * size else "-"


def _box(bitmap: Image) -> str:
    """A checkbox, if the glyph has the four whole sides of a square."""
    shorter = min(bitmap.shape) - 2 * FRINGE
    if shorter < SMALLEST_BOX:
        return ""
    inked = bitmap > INKED * bitmap.max()
    columns, rows = (np.flatnonzero(inked.sum(axis=axis) >= SIDE_SHARE * shorter) for axis in (0, 1))
    if not len(columns) or not len(rows):
        return ""
    square = inked[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if min(square.shape) < SMALLEST_BOX or abs(square.shape[0] - square.shape[1]) > OFF_SQUARE:
        return ""
    sides = (square[:2], square[-2:], square.T[:2], square.T[-2:])
    if not all(side.any(axis=0)[1:-1].all() for side in sides):
        return ""
    share = square[BOX_EDGE:-BOX_EDGE, BOX_EDGE:-BOX_EDGE].mean()
    return "■" if share > FILLED else "☒" if share > TICKED else "☐"
