"""Lines, with a marker at each point."""

import math
from itertools import groupby, pairwise

from longlist.corpus.document import Box, Point
from longlist.generator.markup.charts import Datum
from longlist.generator.markup.plotted import HALO
from longlist.generator.paginate.charts import styles
from longlist.generator.paginate.charts.axes import Axes, draw_axes
from longlist.generator.paginate.charts.canvas import Canvas
from longlist.generator.paginate.text import extent

_APART = 10  # points between the middles of two markers
_MARKER = 4  # points from the middle of a marker to its edge


def draw_lines(canvas: Canvas) -> None:
    chart, design, axes = canvas.chart, canvas.design, draw_axes(canvas)
    places = _places(canvas, axes)
    segments = []
    for series in range(max(1, len(chart.series))):
        own = [datum for datum in chart.data if datum.series == series]
        joined = [(places[a], places[b]) for a, b in pairwise(own) if b.category == a.category + 1]
        canvas.shapes += [styles.stroke(design, series, ends) for ends in joined]
        segments += joined
    for x, y in places.values():
        canvas.halo(x, y)
    if chart.labels:
        _label(canvas, axes, places, segments)
    for datum, (x, y) in places.items():
        canvas.shapes.append(styles.marker(design, datum.series, x, y))
        canvas.plot(datum, 0 if chart.labels else axes.tolerance, _around((x, y), _MARKER, _MARKER))
    canvas.legend()


def _places(canvas: Canvas, axes: Axes) -> dict[Datum, Point]:
    """Markers that would cover one another stand side by side."""
    places = {}
    for category, group in groupby(canvas.chart.data, key=lambda datum: datum.category):
        heights = {datum: axes.along(datum.value) for datum in group}
        close = [one for one in heights if sum(abs(heights[one] - y) < _APART for y in heights.values()) > 1]
        if max(1, len(close)) * _APART > axes.slot:
            raise canvas.refusal(
                "has no room for its markers; give it more width, or fewer categories or lines"
            )
        for datum, y in heights.items():
            aside = (close.index(datum) - (len(close) - 1) / 2) * _APART if datum in close else 0
            places[datum] = axes.across(category) + aside, y
    return places


def _label(
    canvas: Canvas, axes: Axes, places: dict[Datum, Point], segments: list[tuple[Point, Point]]
) -> None:
    """Each label goes above or beneath its marker, nearer to that than to any other, and off the lines if it can."""
    problem = "has no room for its data labels; give it more room or fewer lines, or leave the labels out"
    type = canvas.shrunk([datum.label for datum in places], axes.slot - 6, problem)
    taken = [_around(place, _MARKER, _MARKER) for place in places.values()]
    ink = [
        (a[0] + (b[0] - a[0]) * n / 20, a[1] + (b[1] - a[1]) * n / 20) for a, b in segments for n in range(20)
    ]
    rise = HALO - 1 + type.leading / 2
    for datum, (x, y) in places.items():
        options = {
            middle: _around(middle, extent(datum.label, type) / 2 + 1, type.leading / 2)
            for middle in ((x, y - rise), (x, y + rise))
            if middle[1] < axes.start and min(places, key=lambda one: math.dist(places[one], middle)) == datum
        }
        free = [middle for middle, box in options.items() if not any(_meet(box, other) for other in taken)]
        if not free:
            raise canvas.refusal(problem)
        best = min(free, key=lambda middle: sum(_meet(options[middle], (*point, *point)) for point in ink))
        taken.append(options[best])
        canvas.label(datum, type, *best, 0.5)


def _around(middle: Point, across: float, down: float) -> Box:
    return middle[0] - across, middle[1] - down, middle[0] + across, middle[1] + down


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
