"""Drawn logos: simple vector marks on a square of 100 units, whose details the seed chooses."""

import base64
import math
from collections.abc import Callable
from random import Random

_SECOND_COLOURS = ("#8a8d91", "#e08a1e", "#3f8f4f", "#c0392b", "#2e86c1", "#d4ac0d")


def drawn(kind: str, colour: str, source: Random) -> str:
    """The mark as a `data:` address."""
    shapes = MARKS[kind](source, colour, source.choice([colour, *_SECOND_COLOURS]))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100" viewBox="0 0 100 100">{shapes}</svg>'
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _filled(path: str, colour: str) -> str:
    return f'<path d="{path}Z" fill="{colour}"/>'


def _line(path: str, colour: str, width: float) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _oval(x: float, y: float, across: float, down: float) -> str:
    return f"M{x - across} {y}a{across} {down} 0 1 0 {2 * across} 0a{across} {down} 0 1 0 {-2 * across} 0"


def _rings(source: Random, first: str, second: str) -> str:
    radius, width = source.randint(22, 28), source.randint(5, 9)
    centres = source.choice([[(34, 50), (66, 50)], [(36, 36), (64, 64)], [(50, 34), (34, 64), (66, 64)]])
    return "".join(
        _line(_oval(x, y, radius, radius), second if n % 2 else first, width)
        for n, (x, y) in enumerate(centres)
    )


def _bars(source: Random, first: str, second: str) -> str:
    count, slant = source.randint(3, 5), source.choice([0, 10])
    step, tops = 100 // count, sorted(source.sample(range(12, 75, 9), count), reverse=True)
    return "".join(
        _filled(f"M{n * step} 96V{top}l{step - 5} {-slant}V96", second if n == count - 1 else first)
        for n, top in enumerate(tops)
    )


def _chevrons(source: Random, first: str, second: str) -> str:
    count, depth = source.randint(2, 3), source.randint(22, 34)
    step = (100 - depth) // count
    return "".join(
        _filled(
            f"M{n * step} 12h{step - 6}l{depth} 38l{-depth} 38h{6 - step}l{depth} -38", second if n else first
        )
        for n in range(count)
    )


def _petals(source: Random, first: str, second: str) -> str:
    count, spread = source.choice([4, 6, 8, 10]), source.uniform(1.6, 2.6)

    def at(angle: float, radius: float) -> str:
        return f"{50 + radius * math.sin(angle):.1f} {50 - radius * math.cos(angle):.1f}"

    side = spread / count * 1.6
    return "".join(
        _filled(
            f"M{at(a, 7)}Q{at(a - side, 36)} {at(a, 49)}Q{at(a + side, 36)} {at(a, 7)}",
            second if n % 2 else first,
        )
        for n, a in enumerate(n * math.tau / count for n in range(count))
    )


def _shield(source: Random, first: str, second: str) -> str:
    device = source.choice(
        ["M24 62L50 36L76 62", "M50 22V80M24 44H76", "M24 34H76M28 56H72", "M30 48l15 16l26 -32"]
    )
    outline = f"M12 12L50 {source.choice([2, 12])}L88 12V50Q88 82 50 97Q12 82 12 50"
    return (
        _filled(outline, first)
        + _line(f"{outline}Z", second, 4)
        + _line(device, "#fff", source.randint(7, 11))
    )


def _peaks(source: Random, first: str, second: str) -> str:
    high, low = source.randint(8, 24), source.randint(36, 52)
    return _filled(f"M38 88L70 {low}L100 88", second) + _filled(
        f"M0 88L{source.randint(32, 42)} {high}L74 88", first
    )


def _globe(source: Random, first: str, second: str) -> str:
    lines = f"{_oval(50, 50, source.randint(16, 26), 46)}M4 50H96M12 27H88M12 73H88"
    return (
        _filled(_oval(50, 50, 46, 46), first)
        + _line(lines, "#fff", 3)
        + _line(_oval(50, 50, 46, 46), second, 5)
    )


def _tiles(source: Random, first: str, second: str) -> str:
    count = source.randint(2, 3)
    step, colours = 100 // count, source.choices([first, first, second], k=count * count)
    return "".join(
        _filled(f"M{n % count * step} {n // count * step}h{step - 5}v{step - 5}h{5 - step}", colours[n])
        for n in source.sample(range(count * count), count * count - source.randint(0, count - 1))
    )


def _waves(source: Random, first: str, second: str) -> str:
    swell, width = source.randint(14, 26), source.randint(8, 13)
    return "".join(
        _line(f"M4 {y}q23 {-swell} 46 0t46 0", second if y == 50 else first, width) for y in (26, 50, 74)
    )


MARKS: dict[str, Callable[[Random, str, str], str]] = {
    mark.__name__.lstrip("_"): mark
    for mark in (_rings, _bars, _chevrons, _petals, _shield, _peaks, _globe, _tiles, _waves)
}
