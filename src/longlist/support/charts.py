"""Small inline SVG charts of shares between 0 and 1. They need no script and take the page's text colour."""

from collections.abc import Sequence
from typing import NamedTuple

from longlist.support import svg
from longlist.support.display import percent, printable

_WIDTH = 520
_INK = "var(--accent, #2563a8)"


class Point(NamedTuple):
    """A labelled share. `note` appears on hover."""

    label: str
    value: float
    note: str = ""


def bars(title: str, points: Sequence[Point]) -> str:
    """One horizontal bar for each point, on a scale from 0 to 100%."""
    left, span, step = 200, 260, 24
    parts = []
    for row, point in enumerate(points):
        y = row * step + 12
        marks = [
            svg.text(left - 10, y + 4, printable(point.label, 30), "end"),
            svg.element("rect", x=left, y=y - 7, width=span, height=14, opacity=0.08),
            svg.element("rect", x=left, y=y - 7, width=span * point.value, height=14, fill=_INK),
            svg.text(_WIDTH - 4, y + 4, percent(point.value), "end"),
        ]
        parts.append(_group(point, marks))
    return svg.picture(title, (_WIDTH, len(points) * step), parts, fill="currentColor")


def line(title: str, points: Sequence[Point], *, axis: str = "") -> str:
    """The points evenly spaced and joined. `axis` names what varies."""
    left, top, span, height = 48, 12, _WIDTH - 56, 170

    def level(share: float) -> float:
        return top + height * (1 - share)

    parts = []
    for tick in (0, 0.25, 0.5, 0.75, 1):
        parts.append(svg.line([(left, level(tick)), (left + span, level(tick))], opacity=0.15))
        parts.append(svg.text(left - 8, level(tick) + 4, f"{tick:.0%}", "end"))
    xs = [left + span * (index + 0.5) / len(points) for index in range(len(points))]
    levels = [level(point.value) for point in points]
    parts.append(svg.line(zip(xs, levels, strict=True), _INK, stroke_width=2))
    for x, point in zip(xs, points, strict=True):
        marks = [svg.dot(x, level(point.value), _INK), svg.text(x, top + height + 20, point.label)]
        parts.append(_group(point, marks))
    parts.append(svg.text(left + span / 2, top + height + 42, axis))
    return svg.picture(title, (_WIDTH, top + height + 50), parts, fill="currentColor")


def _group(point: Point, marks: list[str]) -> str:
    hint = printable(f"{point.label}: {percent(point.value)} {point.note}".rstrip())
    return svg.element("g", svg.title(hint), *marks)
