"""Tell I from l and 1, and O from 0, by the company that each shape keeps throughout the run.

The network guesses these from the word in front of it. A shape that stands between two digits anywhere is a
digit everywhere, which also settles it in a licence number, where the word is no help.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from longlist.ocr.engines.local.arrays import Image, Mask
from longlist.ocr.engines.local.glyphs import FRINGE, FULL, Glyphs
from longlist.ocr.engines.local.network import ACCENTED
from longlist.ocr.engines.local.patterns import Slot, put, search
from longlist.ocr.engines.local.shapes import Shapes, difference

BARS, RINGS = "Il1|", "O0o"
_TWINS = {"l": "I", "0": "O", "O": "0"}
# A word is matched with "_" for the character in question, "!" for any other bar and "?" for any other ring.
_AFTER_DIGIT = r"[\d!?]*\d[\d!?.,/]*_[\d!?.,/]*"
_AMONG_CAPITALS = r"(?=(.*[A-Z]){2})[A-Z!?_]+"
_CLUES = {
    BARS: [
        (rf"{_AFTER_DIGIT}|\$[\d!?.,]*_[\d!?.,]*|_[\d?][\d!?]*[.,/][\d!?.,/]+", "1"),
        (r"(?!Ma?c_)[A-Za-z!?]*[a-z][!?]*_[a-z!?]*|[A-Za-z!?]*[A-Z!?]_[!?]*[a-z][a-z!?]*|A_!|A!_", "l"),
        (rf"{_AMONG_CAPITALS}|_[A-Z][A-Z!?]*|[DHMNRVW]_", "I"),
        (r"_[cdfgmnprsv][a-z!?]+|_[b!][a-z!?]{3,}", "I"),  # no word starts "ld", "ln" or the like
    ],
    RINGS: [
        (rf"{_AFTER_DIGIT}|(?=.*[.,/])[$\d?.,/_]+", "0"),
        (rf"{_AMONG_CAPITALS}|(?=.*[a-z])[A-Za-z!?_]+", "O"),  # in either case
    ],
}
_WORD = re.compile(r"\$?[\d!?]+(?:[.,/][\d!?]+)+|\$?(?:[^\W_]|[!?])+")
# A figure if each "l" is a one. That is no clue by itself, since a code may look so.
_FIGURE = re.compile(r"\$?[\dl](?:[.,/]?[\dl])+")
_SLIPS = {
    re.compile(r"(?<=\d)l(?=\d)"): "1",
    re.compile(r"(?<=\d)Q(?=\d*[.,]\d\d)"): "0",  # a speck has given it a tail
    re.compile(r"(?<=,)\.(?!\.)"): "",
    re.compile(r"(?<= )l(?=[a-z]{2,} [A-Z]\. [A-Z][a-z])"): "I",  # a first name, before an initial
}
_HIDE = str.maketrans(
    f"Il|O0o!?{ACCENTED}{ACCENTED.upper()}ß", f"!!!???  {'e' * len(ACCENTED)}{'E' * len(ACCENTED)}e"
)
DESCENT = 0.13  # letter heights under the baseline, which only "|" reaches
DISSENT = 0.05  # the share of clues, and one more, that shows two characters to be drawn alike
CLUES_AGAINST_ONE = 3
MOST_TWINS = 12  # shapes of each character that one is compared with: a scan has hundreds
# In pixels.
WIDEST_I, SHORTEST_BAR = 3, 7
TWIN_WIDTH, TWIN_HEIGHT = 4, 2  # the most that twins differ by
# The most that twins differ, as a share of black. The last is for a font that has shown both characters.
TWIN_BARS, TWIN_RINGS, TWIN_IN_FONT = 0.05, 0.3, 0.15
BAR_EVENNESS = 1.3  # its widest row over its narrowest


@dataclass
class _Company:
    clues: set[tuple[str, str]] = field(default_factory=set)  # a character, and the word that suggests it
    neighbours: set[int] = field(default_factory=set)  # shapes in the same words, so of the same font

    def support(self) -> Counter[str]:
        return Counter(char for char, _ in sorted(self.clues))


def settle(texts: list[str], starts: Mask, glyphs: Glyphs, shapes: Shapes) -> list[str]:
    """The glyphs' texts with every bar and ring decided."""
    clues, company, in_figures = _gather(texts, starts, shapes)
    support = {slot: known.support() for slot, known in company.items()}
    hangs = _hangs(glyphs, shapes)
    is_bar = {shape: _is_bar(shapes.bitmaps[shape]) for shape, _ in company}
    proofs = _proofs(texts, support, shapes)
    verdicts: dict[tuple[Slot, str, str | None], str] = {}
    settled = list(texts)
    for index, offset in clues:
        shape, text, clue = int(shapes.of[index]), settled[index], clues[index, offset]
        is_guess = not clue and text[offset] == "l" and (index, offset) in in_figures
        if is_guess and support[shape, offset]["1"] >= CLUES_AGAINST_ONE and not glyphs.scanned[index]:
            clue = "1"  # A typewriter has one key for both.
        case = ((shape, offset), text[offset], clue)
        if case not in verdicts:
            verdict: str | None
            if glyphs.scanned[index]:  # It blurs them by more than they differ.
                verdict = _by_word(text[offset], clue, support[shape, offset])
            else:
                verdict = _by_clues(text[offset], clue, support[shape, offset], is_bar[shape])
                if verdict is None and len(text) == 1:
                    verdict = _by_twins(text, shape, company, proofs, shapes)
            verdicts[case] = verdict or text[offset]
        char = "|" if text in BARS and is_bar[shape] and hangs[index] else verdicts[case]
        put(settled, (index, offset), char)
    return settled


def _hangs(glyphs: Glyphs, shapes: Shapes) -> Mask:
    """Glyphs that reach under their baseline. A scan's may slope, and a short phrase takes a "|" for its own."""
    _, top, _, bottom = glyphs.box.T
    least = DESCENT * glyphs.size
    hangs, is_lower = bottom - glyphs.baseline > least, np.zeros(len(glyphs), bool)
    for step in (1, -1):
        other = np.roll(np.arange(len(glyphs)), step)
        is_letter = (glyphs.phrase[other] == glyphs.phrase) & ((bottom - top)[other] >= SHORTEST_BAR)
        is_letter &= glyphs.place[other] == FULL
        is_lower |= is_letter & (top[other] >= top - 1) & (bottom - bottom[other] > least)
    if glyphs.scanned[0]:
        return np.asarray(hangs & is_lower)
    hangs |= is_lower
    return np.asarray(hangs | (np.bincount(shapes.of, hangs) > np.bincount(shapes.of) / 2)[shapes.of])


def mend_words(texts: list[str], starts: Mask) -> None:
    """Put right, in place, the few slips on a scan that the characters around them give away."""
    for slip, char in _SLIPS.items():
        for slot in list(search(slip, texts, starts)):
            put(texts, slot, char)


def _gather(
    texts: list[str], starts: Mask, shapes: Shapes
) -> tuple[dict[Slot, str | None], dict[Slot, _Company], set[Slot]]:
    """The clue, if any, for each lookalike of each glyph, the company of each of each shape, and what figures hold."""
    spaces, of = starts.tolist(), shapes.of.tolist()
    pieces = [" " * space + text for text, space in zip(texts, spaces, strict=True)]
    slots = [(index, at - spaces[index]) for index, piece in enumerate(pieces) for at in range(len(piece))]
    clues: dict[Slot, str | None] = {}
    company: dict[Slot, _Company] = defaultdict(_Company)
    in_figures: set[Slot] = set()
    whole = "".join(pieces)
    for match in _WORD.finditer(whole.translate(_HIDE)):
        word, members = match[0], slots[match.start() : match.end()]
        if not whole[match.start() : match.end()].strip("o."):  # "sp. z o.o." is no figure
            continue
        if "!" in word and _FIGURE.fullmatch(whole, match.start(), match.end()):
            in_figures.update(members)
        for position, (index, offset) in enumerate(members):
            if word[position] in "!?1":
                pattern = f"{word[:position]}_{word[position + 1 :]}"
                clues[index, offset] = clue = _clue(pattern, RINGS if word[position] == "?" else BARS)
                known = company[of[index], offset]
                if clue:
                    known.clues.add((clue, pattern))
                known.neighbours.update(of[member] for member, _ in members)
    return clues, company, in_figures


@lru_cache(maxsize=1 << 14)
def _clue(pattern: str, family: str) -> str | None:
    return next((char for clue, char in _CLUES[family] if re.fullmatch(clue, pattern)), None)


def _by_word(text: str, clue: str | None, support: Counter[str]) -> str:
    """On a scan, the word decides. Failing that, a ring is what its shape is in many other words."""
    if clue is None and text in "O0" and len(support) == 1 and support.total() >= CLUES_AGAINST_ONE:
        clue = next(iter(support))
    if clue is None or (text, clue) == ("o", "O") or (text == "1" and clue == "I"):
        return text
    return clue


def _by_clues(text: str, clue: str | None, support: Counter[str], is_bar: bool) -> str | None:
    if not support:
        return None
    (best, most), *others = support.most_common()
    # Some fonts draw two of them alike. Then each word decides for itself, or else the network.
    if (others and others[0][1] >= 1 + DISSENT * most) or (is_bar and clue):
        best = clue or text
    elif "1" in (text, best) and not is_bar and most < CLUES_AGAINST_ONE:
        best = text  # a one is seldom mistaken
    return text if best == "O" and text == "o" else best


def _proofs(texts: list[str], support: dict[Slot, Counter[str]], shapes: Shapes) -> list[tuple[int, str]]:
    """The shapes that words have shown to be one lookalike, the best proven first."""
    small = set(shapes.of[[text == "o" for text in texts]].tolist())  # a large "o" is any small ring's twin
    proven = [
        (shape, *clues.most_common(1)[0])
        for (shape, offset), clues in support.items()
        if clues and not offset and shape not in small
    ]
    return [(shape, char) for shape, char, _ in sorted(proven, key=lambda proof: -proof[2])]


def _by_twins(
    text: str, shape: int, company: dict[Slot, _Company], proofs: list[tuple[int, str]], shapes: Shapes
) -> str:
    """A shape without clues is the proven lookalike that it resembles, or else the one that its font lacks."""
    bitmap, neighbours = shapes.bitmaps[shape], company[shape, 0].neighbours
    if text == "|" or (text == "1" and _is_bar(bitmap) and bitmap.shape[1] <= WIDEST_I + 2 * FRINGE):
        text = "I"
    if text not in "Il0O":
        return text
    family = "Il" if text in BARS else "0O"
    similar = [
        (other, char)
        for other, char in proofs
        if char in family
        and abs(shapes.bitmaps[other].shape[1] - bitmap.shape[1]) <= TWIN_WIDTH
        and abs(len(shapes.bitmaps[other]) - len(bitmap)) <= TWIN_HEIGHT
    ]
    similar.sort(
        key=lambda proof: sum(
            abs(a - b) for a, b in zip(shapes.bitmaps[proof[0]].shape, bitmap.shape, strict=True)
        )
    )
    in_font = {char for other, char in similar if not company[other, 0].neighbours.isdisjoint(neighbours)}
    proven = [
        (difference(bitmap, shapes.bitmaps[other]), char)
        for char in family
        for other in [other for other, known in similar if known == char][:MOST_TWINS]
    ]
    distance, nearest = min(proven, default=(1.0, text))
    tolerance = TWIN_BARS if text in BARS else TWIN_RINGS
    if distance < tolerance or (len(in_font) == 2 and distance < TWIN_IN_FONT):
        return nearest
    if in_font == {text} or (text == "l" and neighbours == {shape}):
        return _TWINS.get(text, text)
    return text


def _is_bar(bitmap: Image) -> bool:
    """Whether the glyph is a plain stroke, as wide at every height."""
    widths = bitmap[FRINGE + 1 : -FRINGE - 1].sum(axis=1, dtype=float)
    return len(bitmap) - 2 * FRINGE >= SHORTEST_BAR and widths.max() < BAR_EVENNESS * widths.min()
