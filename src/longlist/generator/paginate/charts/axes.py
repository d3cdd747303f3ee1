"""The axes and gridlines of bars and lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from longlist.corpus.document import Point
from longlist.generator.markup.plotted import OF_INTERVAL, PARTING
from longlist.generator.paginate.charts.canvas import PAD, Canvas
from longlist.generator.paginate.text import extent, plain_text, wrap
from longlist.values.numbers import places_of

_MOST_INTERVALS = 7
_TICK = 3  # points by which a gridline passes the axis
_SIDEWAYS_BAR = 10  # points


@dataclass(frozen=True)
class Axes:
    """Values run from `start` to `end`, along the page's height unless `sideways`. Each category has a `slot`."""

    ticks: list[Decimal]
    start: float
    end: float
    first: float
    slot: float
    sideways: bool

    @property
    def interval(self) -> Decimal:
        return self.ticks[1] - self.ticks[0]

    @property
    def tolerance(self) -> float:
        return float(self.interval * Decimal(str(OF_INTERVAL)))

    def along(self, value: Decimal) -> float:
        return self.start + (self.end - self.start) * float(
            (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        )

    def across(self, category: float) -> float:
        return self.first + (category + 0.5) * self.slot

    def point(self, across: float, along: float) -> Point:
        return (along, across) if self.sideways else (across, along)


def ticks(values: Sequence[Decimal], *, from_zero: bool) -> list[Decimal]:
    """Round numbers that span the values. They depend on nothing else, so a tolerance is the same in any design."""
    low, high = min(values), max(values)
    if from_zero or low == high:
        low, high = min(low, Decimal()), max(high, Decimal())
    else:  # No marker sits on the axis of categories.
        low = max(low - (high - low) / 8, Decimal()) if low >= 0 else low - (high - low) / 8
    high = high if high > low else low + 1
    finest = Decimal(1).scaleb(max((high - low).adjusted() - 1, -max(map(places_of, values))))
    steps = (finest * factor for factor in (1, 2, 5, 10, 20, 50))
    step = next(one for one in steps if math.ceil(high / one) - math.floor(low / one) <= _MOST_INTERVALS)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def draw_axes(canvas: Canvas) -> Axes:
    chart = canvas.chart
    values = ticks([datum.value for datum in chart.data], from_zero=chart.kind == "bar")
    figures = [canvas.printed(value, places_of(values[1] - values[0])) for value in values]
    axes = (_lying if chart.sideways else _standing)(canvas, values, figures)
    edges = [axes.across(n - 0.5) for n in range(len(chart.categories) + 1)]
    near, far = (edges[0], edges[-1] + _TICK) if chart.sideways else (edges[0] - _TICK, edges[-1])
    for value in values:
        ends = axes.point(near, axes.along(value)), axes.point(far, axes.along(value))
        if value == 0:
            canvas.rule(*ends, colour=canvas.design.ink)
        else:
            canvas.rule(*ends)
    grid = [round(axes.along(value), 1) for value in values]
    canvas.frame(grid=grid, bare=[round(edge, 1) for edge in edges], sideways=chart.sideways)
    return axes


def _standing(canvas: Canvas, values: list[Decimal], figures: list[str]) -> Axes:
    chart = canvas.chart
    left = PAD + max(map(canvas.figure_type.width, figures)) + 2 * _TICK + 1
    top = canvas.bottom + canvas.type.leading + (8 if chart.labels else 0)
    slot = (canvas.width - PAD - left) / len(chart.categories)
    axes = Axes(values, top + chart.height, top, left, slot, sideways=False)
    for value, text in zip(values, figures, strict=True):
        canvas.figure(text, left - 2 * _TICK - 1, axes.along(value), 1)
    words = [word for name in chart.categories for word in plain_text(name).split()]
    fix = "give it more width or fewer categories, or lay bars sideways"
    type = canvas.shrunk(words, slot - 4, f"has no room for the names of its categories; {fix}")
    heights = [len(wrap(name, type, slot - 4)) * type.leading for name in chart.categories]
    for category, (name, height) in enumerate(zip(chart.categories, heights, strict=True)):
        canvas.write_lines(name, type, slot - 4, axes.across(category), axes.start + 7 + height / 2, 0.5)
    canvas.bottom = axes.start + 7 + max(heights)
    return axes


def _lying(canvas: Canvas, values: list[Decimal], figures: list[str]) -> Axes:
    chart, type = canvas.chart, canvas.type
    room = min(max(extent(name, type) for name in chart.categories), canvas.width / 3)
    names = max(len(wrap(name, type, room)) for name in chart.categories) * type.leading
    least = max(names + 3, max(1, len(chart.series)) * (_SIDEWAYS_BAR + PARTING) / 0.75)
    slot = max(least, chart.height / len(chart.categories))
    widest = max(map(canvas.figure_type.width, figures))
    beyond = max(extent(datum.label, type) for datum in chart.data) + 4 if chart.labels else widest / 2
    start, end = PAD + max(room + 6, widest / 2), canvas.width - PAD - beyond
    if (end - start) / (len(values) - 1) < max(widest + 5, 17):
        raise canvas.refusal(
            "has no room for the figures of its axis; give it more width, or stand its bars up"
        )
    axes = Axes(values, start, end, canvas.bottom + 3, slot, sideways=True)
    for category, name in enumerate(chart.categories):
        canvas.write_lines(name, type, room, start - 6, axes.across(category), 1)
    middle = axes.across(len(chart.categories) - 0.5) + _TICK + 3 + type.leading / 2
    for value, text in zip(values, figures, strict=True):
        canvas.figure(text, axes.along(value), middle, 0.5)
    canvas.bottom = middle + type.leading / 2
    return axes
