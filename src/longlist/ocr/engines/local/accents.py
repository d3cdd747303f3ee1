"""Hold the network to what floats over a letter: on a clean page an accent, and on a scan perhaps a speck."""

import unicodedata
from collections import Counter

import cv2
import numpy as np

from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.glyphs import FULL, Bitmaps, Glyphs
from longlist.ocr.engines.local.network import ACCENTED
from longlist.ocr.engines.local.shapes import Shapes

BARE = "aceonsuzACEONSUZ"
INKED = 0.4  # of a glyph's darkest pixel
TALLEST_ACCENT, TALLEST_BLURRED = 0.4, 0.45  # of its glyph's height, and of its bitmap's
LEAST_DIP = 0.08  # of the darkest pixel, between a blurred accent and its letter
SLANTED, ARCHED, WAVY = 0.35, 1.4, 2.2  # a correlation of x with y, and two widths over heights
CERTAIN, SURE, LIKELY = 0.98, 0.9, 0.8  # confidences
FEWEST_MARKS, ENOUGH_MARKS = 3, 200  # to know their usual ink
SLIGHT_ACCENT, SLIGHT_DOT = (
    0.55,
    1.35,
)  # a speck's ink is under this share of the usual accent, or dot of an "i"
GRAVE, ACUTE, CIRCUMFLEX, TILDE, DOT, DIAERESIS = "\u0300\u0301\u0302\u0303\u0307\u0308"


def restore_accents(texts: list[str], glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """On a clean page, what floats over a letter is its accent, though the network's languages lack the word."""
    names = {}
    for shape, at in enumerate(np.unique(shapes.of, return_index=True)[1].tolist()):
        if len(texts[at]) == 1 and texts[at] in BARE and glyphs.place[at] == FULL:
            name = unicodedata.normalize("NFC", texts[at] + _accent(shapes.bitmaps[shape]))
            if len(name) == 1 and name.lower() in ACCENTED:
                names[shape, texts[at]] = name
    return [names.get(key, key[1]) for key in zip(shapes.of.tolist(), texts, strict=True)]


def settle_accents(votes: list[Vote], glyphs: Glyphs, bitmaps: Bitmaps) -> list[str]:
    """The texts of a scan, without accents that are too slight, and with doubtful ones as the run has them."""

    def ink(at: int) -> float:
        bitmap = bitmaps[glyphs.bitmap[at]]
        return float(bitmap[: _waist(bitmap)].sum() / bitmap.max() / glyphs.size[at] ** 2)

    def usual(places: list[int]) -> float:
        inks = [*filter(None, map(ink, places[:: len(places) // ENOUGH_MARKS + 1]))]
        return float(np.median(inks)) if len(inks) >= FEWEST_MARKS else 0

    texts = [vote.text for vote in votes]
    accented = [at for at, text in enumerate(texts) if not text.isascii() and bare(text) != text]
    certain = [at for at in accented if votes[at].confidence > CERTAIN]
    known = Counter(char for at in certain for char in texts[at])
    usual_forms = {bare(char): char for char, _ in known.most_common()[::-1] if not char.isascii()}
    slight = SLIGHT_ACCENT * usual(certain)
    slight_if_new = max(slight, SLIGHT_DOT * usual([at for at, text in enumerate(texts) if text == "i"]))
    for at in accented:
        text, mark = texts[at], ink(at)
        is_new = any(not char.isascii() and char not in known for char in text)
        if 0 < mark < (slight_if_new if is_new else slight) and DOT not in unicodedata.normalize("NFD", text):
            texts[at] = bare(text)
        elif is_new and votes[at].confidence < (LIKELY if known or mark else SURE):
            forms = (char if char.isascii() else usual_forms.get(bare(char), bare(char)) for char in text)
            texts[at] = "".join(forms)
    return texts


def bare(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] for char in text)


def _waist(bitmap: Image) -> int:
    """How many rows from the top hold a mark over the letter, which blur may have joined to it."""
    rows = bitmap.max(axis=1)[: round(TALLEST_BLURRED * len(bitmap))].astype(float)
    dips = np.maximum.accumulate(rows) - rows
    return int(dips.argmax()) if dips.max() > LEAST_DIP * bitmap.max() else 0


def _accent(bitmap: Image) -> str:
    inked = (bitmap > INKED * bitmap.max()).view(np.uint8)
    rows = np.flatnonzero(inked.any(axis=1))
    breaks = rows[:-1][np.diff(rows) > 1]
    if len(breaks) != 1 or breaks[0] - rows[0] >= TALLEST_ACCENT * (rows[-1] - rows[0]):
        return ""
    mark = inked[: breaks[0] + 1]
    if cv2.connectedComponents(mark)[0] - 1 == 2:
        return DIAERESIS
    _, _, width, height = cv2.boundingRect(mark)
    moments = cv2.moments(mark)
    slant = moments["mu11"] / max((moments["mu20"] * moments["mu02"]) ** 0.5, 1)
    if abs(slant) > SLANTED and width < WAVY * height:
        return ACUTE if slant < 0 else GRAVE
    return TILDE if width >= WAVY * height else CIRCUMFLEX if width > ARCHED * height else DOT
