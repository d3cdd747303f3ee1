"""Setting a table's rows in type, once its columns have their places and widths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from longlist.generator.design.remarks import cut_to
from longlist.generator.markup.columns import Column
from longlist.generator.markup.marks import unmarked
from longlist.generator.markup.tables.own import CellLook, OwnColumn
from longlist.generator.markup.tables.rows import Body, Row
from longlist.generator.paginate.grid import Grid
from longlist.generator.paginate.strips import BLANK, Cell, Strip
from longlist.generator.paginate.tables.headings import Heading, heading_cell, over_strip
from longlist.generator.paginate.tables.places import Places
from longlist.generator.paginate.tables.signs import spread
from longlist.generator.paginate.typed import capitals


@dataclass(frozen=True)
class Setting:
    """`headed` has a heading for each of the body's columns, and `width` is what the page gives a panel."""

    body: Body
    grid: Grid
    places: Places
    headed: Sequence[Heading]
    panels: int
    width: float

    def headings(self, caption: str) -> list[Strip]:
        columns = [self.headed[index].column for index in self.places.across]
        strips = [self.spanning(caption, "caption")] if caption else []
        if any(one.over for one in columns) and (self.body.table.apply("merged_cells") or self.grid.look):
            strips.append(over_strip(self.grid, columns))
        if self.places.under:
            return [*strips, self._tier(self.places.across).styled("open"), self._tier(self.places.under)]
        return [*strips, self._tier(self.places.across)]

    def spanning(self, html: str, style: str, look: CellLook | None = None) -> Strip:
        cell = self.grid.cell(html, 0, len(self.grid.widths), bold=style != "empty")
        return Strip([cell._replace(look=look)], style)

    def strips(self, row: Row, stripe: bool = False) -> list[Strip]:
        look = row.aside.label.look if row.aside else None
        if row.kind in ("band", "empty"):
            return [self.spanning(row.label, row.kind, look)]
        bold, merged = row.kind == "total", 0 if row.label else self.body.merged
        lead = self._lead if row.label else 0
        label = (
            [self.grid.cell(self._capitals(row.label), 0, lead, bold=bold)._replace(look=look)]
            if lead
            else []
        )
        first = [*label, *self._cells(row, self.places.across, lead)]
        if row.kind == "data" and self._leader is not None:
            first[self._leader] = self.grid.led(first[self._leader], self._leader)

        shade = " stripe" if stripe else ""
        if stripe and self.grid.design.fills_width:  # to the edge, like the lines beneath it
            first += [Cell([BLANK])] * (len(self.grid.widths) - len(self.places.across))
        strips = [Strip(first, row.kind + shade, merged, row.group)]
        for cells in self._below(row):
            strips[-1] = strips[-1].styled("open")
            strips.append(Strip(cells, ("below sum" if bold else "below") + shade, merged, row.group))
        if self.places.under and not row.label and not self.grid.rules_rows:
            strips[-1] = strips[-1].styled("parted")
        return strips

    def _tier(self, indices: Sequence[int | None]) -> Strip:
        headings = (None if index is None else self.headed[index] for index in indices)
        cells = []
        for position, one in enumerate(headings):
            look = one.column.head if one and isinstance(one.column, OwnColumn) else None
            cells.append(heading_cell(self.grid, one, position)._replace(look=look))
        return Strip(cells, "head")

    def _cells(self, row: Row, indices: Sequence[int | None], first: int = 0) -> list[Cell]:
        cells = []
        for position, index in enumerate(indices[first:], first):
            if index is None:
                cells.append(Cell([BLANK]))
                continue
            indent = position == 0 and self.body.indented and not row.label
            html, align = row.cells[index], self.body.columns[index].align
            if self.grid.design.overflow and not indent:
                html = cut_to(html, self.grid.type, self.grid.room(position))
            cell = self.grid.cell(html, position, 1, align, bold=row.kind == "total", indent=indent)
            if self.body.columns[index].sign and not indent:
                cell = spread(self.grid, cell, position)
            if self.grid.look:  # A cell that has left its line takes the look of the one that it is on.
                column, is_under = self.body.columns[index], indices is self.places.under
                own = _look(row, column) if bool(column.line) == is_under else None
                cell = cell._replace(look=own or (self.grid.look.below if is_under else None))
            is_struck = row.struck and position >= self.body.merged
            cells.append(cell._replace(style="struck") if is_struck else cell)
        return cells

    def _below(self, row: Row) -> list[list[Cell]]:
        """The lines under a row's first: its second tier, its labelled values, and its notes."""
        grid, (across, under, beneath) = self.grid, self.places
        has_tier = under and (not row.label or any(row.cells[i] for i in under if i is not None))
        lines = [self._cells(row, under)] if has_tier else []
        details = [(self.body.columns[i], row.cells[i]) for i in beneath if row.cells[i]]
        labelled = (
            " | ".join(self._labelled(row, column, html) for column, html in line)
            for _, line in groupby(details, key=lambda detail: detail[0].line)
        )
        start, look = min(self.body.fixed, len(across) - 1), self._look_below(row)
        for html, style in (
            *((line, "struck" if row.struck else "") for line in labelled),
            (row.note, ""),
            (self._capitals(row.remark), "label"),
        ):
            if html:
                indent = start == 0 and (self.body.indented or bool(grid.look and grid.look.indents))
                cell = grid.cell(
                    html, start, len(grid.widths) - start, bold=row.kind == "total", indent=indent
                )
                lines.append([*[Cell([BLANK], look=look)] * start, cell._replace(style=style, look=look)])
        return lines

    def _labelled(self, row: Row, column: Column, html: str) -> str:
        # A label may give a scale, which the proof would refuse to find struck through.
        name = unmarked(column.inline_label) if row.struck else column.inline_label
        return f'<span class="label">{self._capitals(name)}:</span> {html}' if name else html

    def _look_below(self, row: Row) -> CellLook | None:
        """That of the record's own second line, of any record's, or of its first line."""
        if not self.grid.look:
            return None
        columns, across = self.body.columns, self.places.across
        own = (_look(row, one) for one in columns if one.line)
        return next(filter(None, own), self.grid.look.below) or _look(row, columns[across[len(across) // 2]])

    @cached_property
    def _lead(self) -> int:
        return self.places.lead(self.body)

    @cached_property
    def _leader(self) -> int | None:
        """The position whose cells end in dots: the widest column of text that has another to lead to."""
        if not self.grid.design.leaders:
            return None
        columns = list(enumerate(self.body.columns[index] for index in self.places.across[:-1]))
        texts = [n for n, one in columns[self.body.merged :] if one.align == "left" and not one.format]
        return max(texts, key=lambda position: self.grid.widths[position], default=None)

    def _capitals(self, html: str) -> str:
        return capitals(html) if self.grid.design.typed else html


def _look(row: Row, column: Column) -> CellLook | None:
    """The look that the template gave this cell, if it wrote it."""
    if row.aside:
        return row.aside.sums.get(column.name, row.aside.label).look
    written = column.cell_of(row.item) if isinstance(column, OwnColumn) and column.written else None
    return written.look if written else None
