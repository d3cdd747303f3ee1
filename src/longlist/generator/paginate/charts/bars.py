"""Bars, alone or in groups."""

from decimal import Decimal

from longlist.generator.markup.plotted import PARTING
from longlist.generator.paginate.charts import styles
from longlist.generator.paginate.charts.axes import draw_axes
from longlist.generator.paginate.charts.canvas import Canvas

_THICKNESS = 6, 36  # points: the least that shows a hatching, and the most that looks like a bar
_FILLED = 0.75  # the share of its slot that a group takes
_STUB = Decimal("0.15")  # intervals: a shorter bar could be taken for none, so it always has a label
_CLEAR = 2.5  # points between a bar and its label


def draw_bars(canvas: Canvas) -> None:
    chart, axes = canvas.chart, draw_axes(canvas)
    count = max(1, len(chart.series))
    pitch = min(axes.slot * _FILLED / count, _THICKNESS[1] + PARTING)
    if pitch - PARTING < _THICKNESS[0]:
        raise canvas.refusal(
            "has no room for its bars; give it more width or fewer bars, or lay them sideways"
        )
    labelled = [datum for datum in chart.data if chart.labels or abs(datum.value) < _STUB * axes.interval]
    room = (axes.slot - 6 if count == 1 else pitch - 2) if not axes.sideways else canvas.width
    problem = "has no room for its data labels; give it more width or fewer bars, or lay them sideways"
    type, zero = canvas.shrunk([datum.label for datum in labelled], room, problem), axes.along(Decimal())

    def middle(category: int, series: int) -> float:
        return axes.across(category) + (series - (count - 1) / 2) * pitch

    for datum in labelled:  # That of a negative bar stands across the axis from it.
        across, end = middle(datum.category, datum.series), axes.along(max(datum.value, Decimal()))
        if axes.sideways:
            canvas.label(datum, type, end + _CLEAR + 1, across, 0)
        else:
            canvas.label(datum, type, across, end - _CLEAR - type.leading / 2, 0.5)
    for datum in chart.data:
        across, half = middle(datum.category, datum.series), (pitch - PARTING) / 2
        low, high = sorted((zero, axes.along(datum.value)))
        box = (*axes.point(across - half, low), *axes.point(across + half, high))
        canvas.shapes.append(styles.bar(canvas.design, datum.series, *box))
        canvas.plot(datum, 0 if datum in labelled else axes.tolerance, box)
    canvas.legend()
