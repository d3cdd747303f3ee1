"""Tell I from l and 1, and O from 0, by the company that each shape keeps throughout the run.

The network guesses these from the word in front of it. A shape that stands between two digits anywhere is a
digit everywhere, which also settles it in a licence number, where the word is no help.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from longlist.ocr.local.arrays import Image, Mask
from longlist.ocr.local.glyphs import FRINGE, Glyphs
from longlist.ocr.local.shapes import Shapes, difference

BARS, RINGS = "Il1|", "O0o"
_TWINS = {"l": "I", "0": "O", "O": "0"}
# A word is matched with "_" for the character in question, "!" for any other bar and "?" for any other ring.
_AFTER_DIGIT = r"[\d!?]*\d[\d!?.,/]*_[\d!?.,/]*"
_AMONG_CAPITALS = r"(?=(.*[A-Z]){2})[A-Z!?_]+"
_CLUES = {
    BARS: [
        (rf"{_AFTER_DIGIT}|\$[\d!?.,]*_[\d!?.,]*|_[\d!?]*\d[\d!?]*\d.*", "1"),
        (r"(?!Ma?c_)[A-Za-z!?]*[a-z][!?]*_[a-z!?]*|[A-Z!?]+_[!?]*[a-z][a-z!?]*", "l"),
        (rf"{_AMONG_CAPITALS}|_[A-Z][A-Z!?]*", "I"),
        (r"_[cdfgmnprsv][a-z!?]+|_[b!][a-z!?]{3,}", "I"),  # no word starts "ld", "ln" or the like
    ],
    RINGS: [
        (rf"{_AFTER_DIGIT}|(?=.*[.,/])[$\d?.,/_]+", "0"),
        (rf"{_AMONG_CAPITALS}|(?=.*[a-z])[A-Za-z!?_]+", "O"),  # in either case
    ],
}
_WORD = re.compile(r"\$?[\d!?]+(?:[.,/][\d!?]+)+|\$?(?:[^\W_]|[!?])+")
_HIDE = str.maketrans("Il|O0o!?", "!!!???  ")


@dataclass
class _Company:
    """What is known of one shape."""

    clues: set[tuple[str, str]] = field(default_factory=set)  # a character, and the word that suggests it
    neighbours: set[int] = field(default_factory=set)  # shapes in the same words, so of the same font

    def support(self) -> Counter[str]:
        return Counter(char for char, _ in sorted(self.clues))


def settle(texts: list[str], starts: Mask, glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """The glyphs' texts with every bar and ring decided."""
    clues, company = _gather(texts, starts, shapes)
    support = {shape: known.support() for shape, known in company.items()}
    hangs = glyphs.box[:, 3] - glyphs.baseline > 0.13 * glyphs.size
    verdicts: dict[tuple[int, str, str | None], str] = {}
    settled = list(texts)
    for index, clue in clues.items():
        shape, text = int(shapes.of[index]), texts[index]
        if (shape, text, clue) not in verdicts:
            verdict = _by_clues(text, clue, support[shape], _is_bar(shapes.bitmaps[shape]))
            verdicts[shape, text, clue] = verdict or _by_twins(text, shape, company, support, shapes)
        is_pipe = text in BARS and hangs[index] and _is_bar(shapes.bitmaps[shape])
        settled[index] = "|" if is_pipe else verdicts[shape, text, clue]
    return settled


def _gather(
    texts: list[str], starts: Mask, shapes: Shapes
) -> tuple[dict[int, str | None], dict[int, _Company]]:
    """The clue, if any, for each glyph that is a lookalike, and the company of each such shape."""
    pieces = [" " * start + text for text, start in zip(texts, starts.tolist(), strict=True)]
    glyph_at = np.repeat(np.arange(len(texts)), [len(piece) for piece in pieces]).tolist()
    of = shapes.of.tolist()
    clues: dict[int, str | None] = {}
    company: dict[int, _Company] = defaultdict(_Company)
    for match in _WORD.finditer("".join(pieces).translate(_HIDE)):
        word, members = match[0], glyph_at[match.start() : match.end()]
        for position, index in enumerate(members):
            if word[position] in "!?1" and len(text := texts[index]) == 1:
                pattern = f"{word[:position]}_{word[position + 1 :]}"
                clues[index] = clue = _clue(pattern, BARS if text in BARS else RINGS)
                if clue == "1" and _is_bar(shapes.bitmaps[of[index]]) and text != "1":
                    clues[index] = clue = "I"  # a bare bar among digits: a one would have a flag
                if clue:
                    company[of[index]].clues.add((clue, pattern))
                company[of[index]].neighbours.update(of[member] for member in members)
    return clues, company


def _clue(pattern: str, family: str) -> str | None:
    return next((char for clue, char in _CLUES[family] if re.fullmatch(clue, pattern)), None)


def _by_clues(text: str, clue: str | None, support: Counter[str], is_bar: bool) -> str | None:
    if not support:
        return None
    (best, most), *others = support.most_common()
    # Some fonts draw two of them alike. Then each word decides for itself, or else the network.
    if (others and others[0][1] >= 1 + 0.05 * most) or (is_bar and clue):
        best = clue or text
    elif "1" in (text, best) and not is_bar and most < 3:
        best = text  # a one is seldom mistaken
    return text if best == "O" and text == "o" else best


def _by_twins(
    text: str, shape: int, company: dict[int, _Company], support: dict[int, Counter[str]], shapes: Shapes
) -> str:
    """A shape without clues is its font's proven lookalike if it resembles it, and the other one if not."""
    bitmap = shapes.bitmaps[shape]
    if text == "|" or (text == "1" and _is_bar(bitmap) and bitmap.shape[1] <= 3 + 2 * FRINGE):
        text = "I"
    if text not in "Il0O":
        return text
    mates = [
        (difference(bitmap, shapes.bitmaps[other]), char)
        for other, known in company.items()
        if support[other]
        and (char := support[other].most_common(1)[0][0]) in ("Il" if text in BARS else "0O")
        and abs(len(shapes.bitmaps[other]) - len(bitmap)) <= 2
        and not known.neighbours.isdisjoint(company[shape].neighbours)
    ]
    if not mates:
        return "I" if text == "l" and company[shape].neighbours == {shape} else text
    distance, nearest = min(mates)
    if distance < (0.03 if text in BARS else 0.3):
        return nearest
    return _TWINS.get(text, text) if all(char == text for _, char in mates) else text


def _is_bar(bitmap: Image) -> bool:
    """Whether the glyph is a plain stroke, as wide at every height."""
    widths = bitmap[FRINGE + 1 : -FRINGE - 1].sum(axis=1, dtype=float)
    return len(widths) > 4 and widths.max() < 1.3 * widths.min()
