"""The probes' charts, as whole SVG files: signed effects with intervals, and curves against length."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from longlist.evaluate.compare.intervals import Change
from longlist.support.display import printable

_WIDTH = 840
_INK, _FAINT, _GRID, _BLUE, _RED = "#1f2328", "#59636e", "#e1e4e8", "#2563a8", "#b42318"


class Row(NamedTuple):
    label: str
    changes: Sequence[Change]
    blamed: bool


class Panel(NamedTuple):
    title: str
    values: Sequence[float]
    shares: bool = True


def effects(title: str, columns: Sequence[str], rows: Sequence[Row], note: str) -> str:
    """A row for each change and a column for each metric, all on one scale."""
    ends = [100 * end for row in rows for one in row.changes for end in (one.at_worst, one.at_best)]
    ticks = _ticks(min([0, *ends]), max([0, *ends]))
    top, step, span = 72, 21, 240
    bottom = top + step * len(rows)
    parts = [
        _text(180, top + step * (n + 0.5) + 4, row.label, "end", _RED if row.blamed else _INK)
        for n, row in enumerate(rows)
    ]
    for column, name in enumerate(columns):
        left = 200 + column * 325

        def x(points: float, left: float = left) -> float:
            return left + span * (points - ticks[0]) / (ticks[-1] - ticks[0])

        parts.append(_text(left, top - 12, name, "start", _INK))
        for tick in ticks:
            parts.append(_line(x(tick), top, x(tick), bottom, _GRID if tick else _FAINT))
            parts.append(_text(x(tick), bottom + 16, f"{tick:+g}" if tick else "0"))
        for n, row in enumerate(rows):
            change, y = row.changes[column], top + step * (n + 0.5)
            colour = _RED if row.blamed and change.value < 0 else _BLUE if change.value else _FAINT
            parts.append(_line(x(100 * change.at_worst), y, x(100 * change.at_best), y, colour, 1.5))
            parts.append(_dot(x(100 * change.value), y, colour))
            parts.append(
                _text(left + span + 52, y + 4, f"{change.value * 100:+.1f}" if change.value else "0", "end")
            )
    return _svg(title, note, bottom + 56, parts)


def curves(title: str, lengths: Sequence[int], panels: Sequence[Panel], mark: int | None, note: str) -> str:
    """Panels side by side over a logarithmic scale of lengths. A dashed rule stands at `mark`."""
    logs = [math.log(max(length, 0.5)) for length in lengths]
    top, bottom, span = 72, 232, 204
    parts = []
    for column, panel in enumerate(panels):
        left = 56 + column * 276
        xs = [left + span * ((log - logs[0]) / (logs[-1] - logs[0]) if logs[1:] else 0.5) for log in logs]
        ticks = [0, 0.25, 0.5, 0.75, 1] if panel.shares else _ticks(0, max(*panel.values, 0.1))
        parts.append(_text(left, top - 14, panel.title, "start", _INK))
        for tick in ticks:
            y = bottom - (bottom - top) * tick / ticks[-1]
            parts.append(_line(left, y, left + span, y, _GRID))
            parts.append(_text(left - 10, y + 4, f"{tick:.0%}" if panel.shares else f"{tick:g}", "end"))
        labelled = -math.inf
        for x, length in zip(xs, lengths, strict=True):
            if length == mark:
                parts.append(f'<g stroke-dasharray="4 3">{_line(x, top, x, bottom, _FAINT)}</g>')
            if x - labelled >= 7 * len(str(length)) + 3:
                parts.append(_text(labelled := x, bottom + 18, str(length)))
        spots = [(x, bottom - (bottom - top) * v / ticks[-1]) for x, v in zip(xs, panel.values, strict=True)]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in spots)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{_BLUE}" stroke-width="2"/>')
        parts += [_dot(x, y, _BLUE) for x, y in spots]
        parts.append(_text(left + span / 2, bottom + 36, "records"))
    return _svg(title, note, bottom + 76, parts)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that cover the range."""
    if low == high:
        return [-1, 0, 1]
    rough = (high - low) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _svg(title: str, note: str, height: int, parts: Sequence[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" font-family="system-ui, sans-serif" font-size="12">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<g font-size="15" font-weight="600">{_text(16, 28, title, "start", _INK)}</g>',
        *parts,
        _text(16, height - 14, printable(note, 130), "start"),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = _FAINT) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{colour}"/>'
