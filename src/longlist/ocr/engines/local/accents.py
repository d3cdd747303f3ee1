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
BLURRED_SLANT = 0.2
LOWEST_NECK, WIDEST_JOINED = 0.3, 0.65  # of its glyph's height, and of its width
SHOULDERS = 1.5  # the ink in a row at the top of a letter, over that in any row of its accent
CERTAIN, SURE, LIKELY = 0.98, 0.9, 0.8  # confidences
ACCENTED_SHARE = 0.004  # of letters: more than the names in an English list have
ENOUGH_DOTS, SLIGHT = 200, 1.35  # a count, and the most ink in a speck over that in the dot of an "i"
OGONEKS, OGONEK_DROP = {"a": "ą", "e": "ę"}, 0.17  # letter heights under the baseline
GRAVE, ACUTE, CIRCUMFLEX, TILDE, DOT, DIAERESIS = "\u0300\u0301\u0302\u0303\u0307\u0308"


def restore_accents(texts: list[str], glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """On a clean page, what floats over a letter is its accent, though the network's languages lack the word."""
    names = {}
    for shape, at in enumerate(np.unique(shapes.of, return_index=True)[1].tolist()):
        if len(texts[at]) == 1 and texts[at] in BARE and glyphs.place[at] == FULL:
            bitmap = shapes.bitmaps[shape]
            name = unicodedata.normalize("NFC", texts[at] + (_accent(bitmap) or _joined_accent(bitmap)))
            if len(name) == 1 and name.lower() in ACCENTED:
                names[shape, texts[at]] = name
    return [names.get(key, key[1]) for key in zip(shapes.of.tolist(), texts, strict=True)]


def usual_accents(votes: list[Vote]) -> Counter[str]:
    """The letters beyond ASCII that the network is certain of in a scan, if its language has any."""
    certain = "".join(vote.text for vote in votes if vote.confidence > CERTAIN and vote.text.isalpha())
    found = Counter(char for char in certain.lower() if not char.isascii())
    return found if found.total() > ACCENTED_SHARE * len(certain) else Counter()


def settle_accents(votes: list[Vote], usual: Counter[str], glyphs: Glyphs, bitmaps: Bitmaps) -> list[str]:
    """A scan's texts. Where accents are usual the network drops them, and elsewhere it takes specks for them."""
    texts = [vote.text for vote in votes]
    doubtful = [
        at for at, vote in enumerate(votes) if vote.confidence <= CERTAIN and bare(vote.text) != vote.text
    ]
    if usual:
        forms = {bare(char): char for char, _ in usual.most_common()[::-1]}
        for at in doubtful:
            if votes[at].confidence < LIKELY:
                texts[at] = "".join(_usual_form(char, usual, forms) for char in texts[at])
        drop = (glyphs.box[:, 3] - glyphs.baseline) / glyphs.size
        for at in np.flatnonzero(drop > OGONEK_DROP).tolist():
            if (tailed := OGONEKS.get(texts[at], "")) in usual and votes[at].confidence <= CERTAIN:
                texts[at] = tailed
        return texts
    if len(votes) * ACCENTED_SHARE > 1:  # Polish would have shown by now.
        texts = [vote.text.replace("ł", "l") if vote.confidence < SURE else vote.text for vote in votes]

    def ink(at: int) -> float:
        bitmap = bitmaps[glyphs.bitmap[at]]
        return float(bitmap[: _waist(bitmap)].sum() / bitmap.max() / glyphs.size[at] ** 2)

    dotted = [at for at, text in enumerate(texts) if text == "i"]
    dots = [*filter(None, map(ink, dotted[:: len(dotted) // ENOUGH_DOTS + 1]))]
    slight = SLIGHT * np.median(dots) if dots else 0
    for at in doubtful:
        mark = ink(at)
        bitmap = bitmaps[glyphs.bitmap[at]]
        is_speck = 0 < mark < slight and abs(_slant(bitmap[: _waist(bitmap)])) < BLURRED_SLANT
        if is_speck or votes[at].confidence < (LIKELY if mark else SURE):
            texts[at] = bare(texts[at])
    return texts


def _usual_form(char: str, usual: Counter[str], forms: dict[str, str]) -> str:
    if char.isascii() or char.lower() in usual:
        return char
    form = forms.get(bare(char).lower(), char)
    return form.upper() if char.isupper() else form


def bare(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] for char in text)


def _waist(bitmap: Image) -> int:
    """How many rows from the top hold a mark over the letter, which blur may have joined to it."""
    rows = bitmap.max(axis=1)[: round(TALLEST_BLURRED * len(bitmap))].astype(float)
    dips = np.maximum.accumulate(rows) - rows
    return int(dips.argmax()) if dips.max() > LEAST_DIP * bitmap.max() else 0


def _slant(mark: Image) -> float:
    moments = cv2.moments(mark)
    return float(moments["mu11"] / max((moments["mu20"] * moments["mu02"]) ** 0.5, 1))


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
    slant = _slant(mark)
    if abs(slant) > SLANTED and width < WAVY * height:
        return ACUTE if slant < 0 else GRAVE
    return TILDE if width >= WAVY * height else CIRCUMFLEX if width > ARCHED * height else DOT


def _joined_accent(bitmap: Image) -> str:
    """An acute or a grave that touches its letter, as over a capital in small type."""
    left, top, width, height = cv2.boundingRect((bitmap > INKED * bitmap.max()).view(np.uint8))
    ink = bitmap[top : top + height, left : left + width]
    rows = ink.sum(axis=1, dtype=float)
    for neck in range(1, int(LOWEST_NECK * height)):
        if (
            rows[neck] < rows[neck - 1]
            and rows[neck + 1 : neck + 3].max() > SHOULDERS * rows[: neck + 1].max()
        ):
            mark = ink[: neck + 1]
            slant = _slant(mark)
            is_narrow = np.ptp(np.nonzero(mark > INKED * mark.max())[1]) < WIDEST_JOINED * width
            return (ACUTE if slant < 0 else GRAVE) if is_narrow and abs(slant) > SLANTED else ""
    return ""
