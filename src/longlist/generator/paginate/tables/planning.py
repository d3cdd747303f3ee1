"""Fitting a table to its page: in panels if wanted, else in smaller type, else with columns beneath the rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from longlist.generator.design.fonts import Type
from longlist.generator.markup.tables.rows import Body, Row
from longlist.generator.paginate.flow import column_width
from longlist.generator.paginate.grid import INDENT, Grid
from longlist.generator.paginate.tables.demands import Demand, of_cells, of_labels
from longlist.generator.paginate.tables.fitting import fit
from longlist.generator.paginate.tables.headings import Heading, heading_widths, worded
from longlist.generator.paginate.tables.places import Places, ordered, placed
from longlist.generator.paginate.tables.setting import Setting
from longlist.support.errors import Error

_SMALLEST_IN_PANELS = 7  # points
_PANEL_ROWS = 4  # the fewest that a third or fourth panel is worth


def set_table(body: Body, width: float, probes: Sequence[Row]) -> Setting:
    """`probes` are rows that may be added later and must fit too."""
    table, design = body.table, body.table.design
    type = replace(design.type, size=table.size or design.size)
    em = replace(type, size=1)
    style = "grid tight" if table.apply("tight_columns") else "grid"
    rows = [row for row in (*body.rows, *probes) if row.cells]
    headed, demands = _measured(body, rows, em)
    labels = of_labels(rows, em)

    def grid_in(room: float, places: Places, smallest: float, *, wraps: bool = True) -> Grid | None:
        wanted = _by_position(body, places, demands, labels)
        grid = fit(
            design, type, wanted if wraps else [one.unwrapped() for one in wanted], room, style, smallest
        )
        fills = [design.column_colours.get(body.columns[index].name) for index in places.across]
        return grid and replace(grid, fills=fills, look=table.look)

    order = ordered(body)
    places = placed(body, order)
    if len(table.rows) > 3 and table.wants("multi_column"):
        most = min(4, len(table.rows) // _PANEL_ROWS) if design.fills_width else 2
        for panels in range(max(2, most), 1, -1):
            smallest = type.size if panels > 2 else max(design.smallest, _SMALLEST_IN_PANELS)
            room = column_width(width, panels)
            if grid := grid_in(room, places, smallest, wraps=panels == 2):
                table.apply("multi_column")
                return Setting(body, grid, places, headed, panels, room)
        # A hand-written table cannot be told which columns to put `below`, so it gives up as many as half.
        for count in range(len(order) - 1, max(len(order) // 2, body.fixed + 1), -1) if table.look else ():
            kept = [
                index for n, index in enumerate(order) if n < count or body.columns[index] in table.telling
            ]
            if grid := grid_in(room, fewer := placed(body, kept), smallest):
                table.apply("multi_column")
                return Setting(body, grid, fewer, headed, 2, room)
    while not (grid := grid_in(width, places, design.smallest)):
        if len(order) <= body.fixed + 1:
            raise Error(f'the column "{body.columns[order[-1]].heading}" is too wide for the page')
        order.pop()
        places = placed(body, order)
    return Setting(body, grid, places, headed, 1, width)


def _measured(body: Body, rows: Sequence[Row], em: Type) -> tuple[list[Heading], list[Demand]]:
    """Each column's heading, and the width that it and its cells ask for."""
    design = body.table.design
    may_stand = design.headings == "upright" and design.record_shape == "rows" and not design.typed
    headings, demands = [], []
    for index, column in enumerate(worded(body.columns, design, body.table.composition.source.locale)):
        own = of_cells(column, index, rows, em)
        is_wider = heading_widths(column, em, upright=False)[0] > own.natural
        upright = may_stand and is_wider and "<" not in column.heading
        points = design.column_widths.get(column.name)
        # A merged column is mostly empty, so a tight table would push all the others away from it.
        is_idle = index < body.merged and body.table.wants("tight_columns")
        is_idle |= bool(body.table.look and body.table.look.is_snug)
        own = own._replace(points=points, stretches=own.stretches and not (points or upright or is_idle))
        headings.append(Heading(column, own.natural, upright))
        demands.append(own.at_least(*heading_widths(column, em, upright=upright)))
    return headings, demands


def _by_position(
    body: Body, places: Places, demands: Sequence[Demand], labels: Sequence[float]
) -> list[Demand]:
    """What each position of the grid asks for, with room for an indent and for the labels of totals."""
    wanted = [demands[stack[0]].at_least(*demands[stack[-1]].levels) for stack in places.stacks]
    for _, run in groupby(range(len(wanted)), key=lambda n: body.columns[places.across[n]].over):
        first, *others = run
        if not others:  # A heading that spans nothing may be wider than all else in its column.
            wanted[first] = wanted[first].at_least(*[wanted[first].least] * 3)
    if body.indented:
        wanted[0] = wanted[0].plus(INDENT)
    if lead := places.lead(body):
        ample, natural, least = (
            own + max(0, need - sum(one.levels[level] for one in wanted[:lead]))
            for level, (own, need) in enumerate(zip(wanted[lead - 1].levels, labels, strict=True))
        )
        wanted[lead - 1] = wanted[lead - 1].at_least(max(ample, natural, least), max(natural, least), least)
    return wanted
