"""Small inline SVG charts of shares between 0 and 1. They need no script and take the page's text colour."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from longlist.support.display import percent, printable

_WIDTH = 520
_INK = "var(--accent, #2563a8)"


class Point(NamedTuple):
    """A labelled share. `note` appears on hover, and `interval` is drawn as a whisker."""

    label: str
    value: float
    note: str = ""
    interval: tuple[float, float] | None = None


def bars(title: str, points: Sequence[Point]) -> str:
    """One horizontal bar for each point, on a scale from 0 to 100%."""
    left, span, step = 200, 260, 24
    parts = []
    for row, point in enumerate(points):
        y = row * step + 12
        marks = [
            _text(left - 10, y + 4, printable(point.label, 30), "end"),
            f'<rect x="{left}" y="{y - 7}" width="{span}" height="14" fill="currentColor" opacity=".08"/>',
            f'<rect x="{left}" y="{y - 7}" width="{span * point.value:.1f}" height="14" fill="{_INK}"/>',
            _text(_WIDTH - 4, y + 4, percent(point.value), "end"),
        ]
        if point.interval:
            low, high = (left + span * end for end in point.interval)
            marks.append(_rule(low, y, high, y, 1))
        parts.append(_group(point, marks))
    return _svg(title, len(points) * step, parts)


def line(title: str, points: Sequence[Point], *, axis: str = "", threshold: float | None = None) -> str:
    """The points evenly spaced and joined. `axis` names what varies; `threshold` is a dashed rule."""
    left, top, span, height = 48, 12, _WIDTH - 56, 170

    def level(share: float) -> float:
        return top + height * (1 - share)

    parts = []
    for tick in (0, 0.25, 0.5, 0.75, 1):
        parts.append(_rule(left, level(tick), left + span, level(tick), 0.15))
        parts.append(_text(left - 8, level(tick) + 4, f"{tick:.0%}", "end"))
    if threshold is not None:
        rule = _rule(left, level(threshold), left + span, level(threshold), 0.7)
        parts.append(f'<g stroke-dasharray="5 4">{rule}</g>')
    xs = [left + span * (index + 0.5) / len(points) for index in range(len(points))]
    path = " ".join(f"{x:.1f},{level(point.value):.1f}" for x, point in zip(xs, points, strict=True))
    parts.append(f'<polyline points="{path}" fill="none" stroke="{_INK}" stroke-width="2"/>')
    for x, point in zip(xs, points, strict=True):
        marks = [
            f'<circle cx="{x:.1f}" cy="{level(point.value):.1f}" r="4" fill="{_INK}"/>',
            _text(x, top + height + 20, point.label, "middle"),
        ]
        if point.interval:
            marks.append(_rule(x, level(point.interval[0]), x, level(point.interval[1]), 1))
        parts.append(_group(point, marks))
    parts.append(_text(left + span / 2, top + height + 42, axis, "middle"))
    return _svg(title, top + height + 50, parts)


def _svg(title: str, height: int, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" role="img" '
        f'aria-label="{escape(title)}" font-family="system-ui, sans-serif" font-size="12" '
        f'fill="currentColor">{"".join(parts)}</svg>'
    )


def _group(point: Point, marks: list[str]) -> str:
    hint = printable(f"{point.label}: {percent(point.value)} {point.note}".rstrip())
    return f"<g><title>{escape(hint)}</title>{''.join(marks)}</g>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _rule(x1: float, y1: float, x2: float, y2: float, opacity: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="currentColor" opacity="{opacity}"/>'
