"""Decide between characters that look alike (I l 1, O 0 o, W w) from everywhere that a shape is printed."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from longlist.ocr.local.arrays import Mask, quantiles
from longlist.ocr.local.glyphs import Glyphs
from longlist.ocr.local.shapes import Shapes

CASELESS = "cosuvwxz"  # the capital is the same letter, larger
TALL = set("ABDEFGHKLMNRTYbdhk")
SHORT = set("aemnr")
_SKELETON = str.maketrans("Il|O0" + CASELESS.upper(), "llloo" + CASELESS)
_AMBIGUOUS = set("Il|1O0o")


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


def settle_by_company(
    texts: list[str], shapes: Shapes, starts_word: Mask, tallies: Sequence[Counter[str]]
) -> list[str]:
    """Name each bar and ring by the letters or digits that its shape keeps company with."""
    starts = [*starts_word.tolist(), True]
    of = shapes.of.tolist()
    hints: dict[int, str] = {}
    contexts: dict[int, set[tuple[str, str, str]]] = defaultdict(set)
    for index, text in enumerate(texts):
        if text in _AMBIGUOUS:
            first, last = index, index + 1
            while not starts[first] and index - first < 4:
                first -= 1
            while not starts[last] and last - index < 5:
                last += 1
            before, after = "".join(texts[first:index]), "".join(texts[index + 1 : last])
            if hint := _hint(text, before, after):
                hints[index] = hint
                contexts[of[index]].add((hint, before, after))

    texts = list(texts)
    evidence = {shape: Counter(hint for hint, _, _ in seen) for shape, seen in contexts.items()}
    for index, text in enumerate(texts):
        if text in _AMBIGUOUS and of[index] in evidence:
            is_bar = shapes.bitmaps[of[index]].shape[1] - 4 <= 0.3 * (shapes.bitmaps[of[index]].shape[0] - 4)
            texts[index] = _choose(text, hints.get(index), evidence[of[index]], tallies[of[index]], is_bar)
    return texts


def _hint(text: str, before: str, after: str) -> str | None:
    """What a bar or ring must be, if the rest of its word leaves no doubt."""
    ring = text in "O0o"
    sure = [char for char in before + after if char.isalnum() and char not in _AMBIGUOUS]
    if not sure:
        numeric = any(char in "$.,/1" for char in before + after[:-1]) and not set(before + after) & set("Il")
        return "0" if ring and numeric else None
    if all(char.isdigit() for char in sure):
        return ("0" if ring else "1") if before[-1:] not in ("", "-") else None
    if any(char.isdigit() for char in sure):
        return None
    if all(char.isupper() for char in sure):
        # "Al" and "Flo" are no evidence of capitals.
        if len(sure) >= 2 or (not before and after[:1].isupper()):
            return "O" if ring else "I"
        return None
    if before[-1:].isalpha() and (before[-1].islower() or after[:1].islower()):
        return "o" if ring else "l"
    return None


def _choose(text: str, hint: str | None, evidence: Counter[str], tally: Counter[str], is_bar: bool) -> str:
    best, support = evidence.most_common(1)[0]
    if text in "Oo" and best in "Oo":
        return text  # height has decided
    if "1" in (text, best) and text != best:
        # A one has a flag and is seldom mistaken, so company overrules the network only where it wavered.
        if best == "1" and is_bar:
            return text
        if best not in tally and not (is_bar or support >= 3):
            return text
    # Some fonts draw "I" and "l" alike: then each word decides for itself.
    if min(evidence["I"], evidence["l"]) >= 0.03 * support + 1 and text != "1":
        return hint if hint in ("I", "l") else text
    return text if text == "|" and support < 2 else best
