"""Share out the characters that the network read among the glyphs that it was shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from longlist.ocr.local.arrays import Ints
from longlist.ocr.local.network import Character

SMALL = ".,'-_`·•°*^~\N{EN DASH}\N{EM DASH}"
# Rough widths of ink in letter heights, enough to tell one letter from two that touch.
WIDTHS = {
    **dict.fromkeys("il.,:;'!|Iíìîï·", 0.25),
    **dict.fromkeys("jtfr1()[]-/J", 0.45),
    **dict.fromkeys("ABCDGHKNOQRUVXYw&", 0.85),
    **dict.fromkeys("mMW%@\N{EM DASH}", 1.1),
}
USUAL_WIDTH = 0.65


@dataclass(frozen=True)
class Reading:
    """What the network made of one glyph: several characters if letters touch, none for a broken piece."""

    text: str
    confidence: float
    after_space: bool


def align(characters: Sequence[Character], boxes: Ints, size: float) -> list[Reading]:
    """One reading for each box, by the cheapest division of the characters that keeps their order."""
    chars: list[Character] = []
    spaced = set()
    for char in characters:
        if char.text == " ":
            spaced.add(len(chars))
        elif char.text == '"':  # two glyphs on the page, each the same as an apostrophe
            chars += [Character("'", char.x + side * 0.1 * size, char.confidence) for side in (-1, 1)]
        else:
            chars.append(char)

    paths: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, (0,))}
    for number, box in enumerate(boxes.tolist()):
        most = 2 + int((box[2] - box[0]) / (0.3 * size))
        reached: dict[int, tuple[float, tuple[int, ...]]] = {}
        for start, (cost, cuts) in paths.items():
            stops = range(start, min(start + most, len(chars)) + 1)
            for stop in [len(chars)] if number == len(boxes) - 1 else stops:
                total = cost + _cost(chars[start:stop], box, size) + sum(start < at < stop for at in spaced)
                if total < reached.get(stop, (math.inf,))[0]:
                    reached[stop] = (total, (*cuts, stop))
        least = min(cost for cost, _ in reached.values())
        paths = {stop: path for stop, path in reached.items() if path[0] < least + 4}
    cuts = paths[len(chars)][1]
    return [
        Reading(
            "".join(char.text for char in chars[start:stop]),
            min((char.confidence for char in chars[start:stop]), default=0.3),
            start in spaced and stop > start,
        )
        for start, stop in zip(cuts, cuts[1:], strict=False)
    ]


def _cost(chars: Sequence[Character], box: Sequence[int], size: float) -> float:
    left, top, right, bottom = box
    width = (right - left) / size
    if not chars:
        return 0.5 + width
    astray = sum(max(left - char.x, char.x - right, 0) for char in chars) / size
    expected = sum(WIDTHS.get(char.text, USUAL_WIDTH) for char in chars) + 0.08 * (len(chars) - 1)
    wrong_height = (bottom - top < 0.5 * size) != all(char.text in SMALL for char in chars)
    return 1.5 * astray + abs(width - expected) + 0.25 * (len(chars) - 1) + 0.6 * wrong_height
