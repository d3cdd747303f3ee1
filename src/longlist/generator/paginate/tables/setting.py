"""Setting a table's rows in type: column widths, wrapped cells, and lines beneath a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from longlist.generator.design.fonts import Type
from longlist.generator.markup.tables.rows import Body, Row
from longlist.generator.paginate.flow import column_width
from longlist.generator.paginate.grid import BLANK, Cell, Grid, Strip
from longlist.generator.paginate.tables.fitting import LONGEST_WORD, NARROW, Demand, fit
from longlist.generator.paginate.tables.headings import worded
from longlist.generator.paginate.text import extent, plain_text, widest_word
from longlist.support.errors import Error


@dataclass(frozen=True)
class Setting:
    """`across` and `beneath` index the body's columns: those in the grid, and those on a line under each row."""

    body: Body
    grid: Grid
    across: Sequence[int]
    beneath: Sequence[int]
    panels: int

    def headings(self, caption: str) -> list[Strip]:
        grid, columns = self.grid, [self.body.columns[index] for index in self.across]
        design = grid.design
        align = design.heading_align.removeprefix("values")
        strips = [self.spanning(caption, "caption")] if caption else []
        if any(one.over for one in columns) and self.body.table.apply("merged_cells"):
            cells, first = [], 0
            for over, run in groupby(columns, key=lambda one: one.over):
                span = len(list(run))
                cells.append(
                    grid.cell(self._capitals(worded(over, design)), first, span, "center", bold=True)
                )
                first += span
            strips.append(Strip(cells, "over"))
        cells = [
            grid.cell(self._capitals(worded(one.heading, design)), n, 1, align or one.align, bold=True)
            for n, one in enumerate(columns)
        ]
        return [*strips, Strip(cells, "head")]

    def spanning(self, html: str, style: str) -> Strip:
        return Strip([self.grid.cell(html, 0, len(self.grid.widths), bold=style != "empty")], style)

    def strips(self, row: Row, stripe: bool = False) -> list[Strip]:
        if row.kind in ("band", "empty"):
            return [self.spanning(row.label, row.kind)]
        grid, columns, bold = self.grid, self.body.columns, row.kind == "total"
        lead = _lead(self.body, self.across) if row.label else 0
        merged = 0 if row.label else self.body.merged
        cells = [grid.cell(self._capitals(row.label), 0, lead, bold=bold)] if lead else []
        for position, index in list(enumerate(self.across))[lead:]:
            cell = grid.cell(row.cells[index], position, 1, columns[index].align, bold=bold)
            cells.append(cell._replace(style="struck") if row.kind == "void" and position >= merged else cell)

        shade = " stripe" if stripe else ""
        details = [(columns[i].heading, row.cells[i]) for i in self.beneath if row.cells[i]]
        labelled = (
            f'<span class="label">{self._capitals(name)}:</span> {html}' if name else html
            for name, html in details
        )
        texts = [(" | ".join(labelled), "struck" if row.kind == "void" else ""), (row.note, "")]
        if row.kind == "void":
            texts.append((self._capitals("VOID - replaced by the next entry"), "label"))
        indent = min(self.body.fixed, len(self.across) - 1)
        strips = [Strip(cells, row.kind + shade, merged, row.group)]
        for html, style in texts:
            if html:
                cell = grid.cell(html, indent, len(grid.widths) - indent, bold=bold)._replace(style=style)
                strips[-1] = replace(strips[-1], style=strips[-1].style + " open")
                kind = "below sum" if bold else "below"
                strips.append(Strip([*[Cell([BLANK])] * indent, cell], kind + shade, merged, row.group))
        return strips

    def _capitals(self, html: str) -> str:
        return html.upper() if self.grid.design.typed and "<" not in html and "&" not in html else html


def set_table(body: Body, width: float, probes: Sequence[Row]) -> Setting:
    """Fit the table: in two panels if wanted, else in smaller type, else with its last columns beneath the rows.

    `probes` are rows that may be added later and must fit too.
    """
    table, design = body.table, body.table.composition.design
    type = replace(design.type, size=table.size or design.size)
    style = "grid tight" if table.apply("tight_columns") else "grid"
    rows = [row for row in (*body.rows, *probes) if row.cells]
    demands = [_demand(body, index, rows, replace(type, size=1)) for index in range(len(body.columns))]
    across = [index for index, one in enumerate(body.columns) if not one.below]
    beneath = [index for index, one in enumerate(body.columns) if one.below]
    bold = Type(type.font, 1, bold=True)
    labels = max((widest_word(row.label, bold) for row in rows if row.label), default=0)
    ample = max((extent(row.label, bold) for row in rows if row.label), default=0)

    def grid_in(room: float, smallest: float) -> Grid | None:
        wanted = [demands[index] for index in across]
        lead = _lead(body, across)
        if lead:  # totals' labels stand in the leading columns
            short = [
                need - sum(one[:3][level] for one in wanted[:lead])
                for level, need in enumerate((ample, labels, labels))
            ]
            widened = [own + max(0, lack) for own, lack in zip(wanted[lead - 1][:3], short, strict=True)]
            wanted[lead - 1] = wanted[lead - 1]._replace(
                ample=max(widened), natural=max(widened[1:]), least=widened[2]
            )
        return fit(design, type, wanted, room, style, smallest)

    halved = len(table.rows) > 3 and table.wants("multi_column")
    if halved and (grid := grid_in(column_width(width, 2), max(design.smallest, 7))):
        table.apply("multi_column")
        return Setting(body, grid, across, beneath, 2)
    while not (grid := grid_in(width, design.smallest)):
        if len(across) <= body.fixed + 1:
            raise Error(f'the column "{body.columns[across[-1]].heading}" is too wide for the page')
        beneath = sorted([*beneath, across.pop()])
    return Setting(body, grid, across, beneath, 1)


def _lead(body: Body, across: Sequence[int]) -> int:
    return next((position for position, index in enumerate(across) if body.columns[index].total), len(across))


def _demand(body: Body, index: int, rows: Sequence[Row], em: Type) -> Demand:
    column, bold = body.columns[index], em.emboldened()
    natural, least = 1.0, 1.0
    widths = body.table.composition.design.column_widths
    for row in rows:
        if html := row.cells[index]:
            type = bold if row.kind == "total" else em
            whole = extent(html, type)
            natural = max(natural, whole)
            if whole > least:
                wraps = whole > NARROW and not column.format
                least = max(
                    least, min(LONGEST_WORD, max(NARROW, widest_word(html, type))) if wraps else whole
                )
    design = body.table.composition.design
    column = replace(column, heading=worded(column.heading, design), over=worded(column.over, design))
    heading = max(widest_word(column.heading, bold), widest_word(column.over, bold))
    # A heading wraps to two lines before any cell does.
    half = min(extent(column.heading, bold), max(heading, bold.width(plain_text(column.heading)) * 0.6))
    return Demand(
        max(natural, extent(column.heading, bold)),
        max(natural, half),
        max(least, heading),
        stretches=column.source != "" and column.name not in widths,
        points=widths.get(column.name),
    )
