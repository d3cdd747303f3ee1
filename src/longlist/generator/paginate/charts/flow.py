"""A chart as a piece of a page, which is never split."""

from longlist.generator.markup.charts import Chart
from longlist.generator.paginate.charts.bars import draw_bars
from longlist.generator.paginate.charts.canvas import Canvas
from longlist.generator.paginate.charts.lines import draw_lines
from longlist.generator.paginate.charts.pies import draw_pie
from longlist.generator.paginate.flow import Stack

_DRAW = {"bar": draw_bars, "line": draw_lines, "pie": draw_pie}


def chart_flow(chart: Chart, width: float) -> Stack:
    canvas = Canvas(chart, width)
    _DRAW[chart.kind](canvas)
    return Stack([canvas.piece()])
