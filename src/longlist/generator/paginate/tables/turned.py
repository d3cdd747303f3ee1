"""A table with its records in columns: the headings run down the left, in block after block."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from longlist.generator.design.lengths import GAP
from longlist.generator.markup.columns import Column
from longlist.generator.markup.marks import marks_in
from longlist.generator.markup.tables.rows import Body, Row
from longlist.generator.markup.tables.voiding import remark_in_column
from longlist.generator.paginate.flow import Flow, Piece, Stack
from longlist.generator.paginate.grid import Grid, padding
from longlist.generator.paginate.strips import Strip
from longlist.generator.paginate.tables.demands import NARROW, Demand, of_cells, of_labels
from longlist.generator.paginate.tables.fitting import fit
from longlist.generator.paginate.tables.footnotes import footnotes
from longlist.generator.paginate.tables.headings import worded
from longlist.generator.paginate.text import extent, widest_word

# These switches are about rows, so a table that is to show one keeps its records in rows.
_OF_ROWS = (
    "multi_column", "headerless_continuation", "orphan_last_row", "row_split_across_pages", "vertical_merges",
    "carried_forward",
)  # fmt: skip
_FEWEST, _MOST = 3, 8  # records in a block
_WIDEST = 14  # ems: longer text wraps
_TALLEST = 0.7  # the share of a page that a block may take
_INDENT = "\N{NO-BREAK SPACE}" * 3
_TABLE = re.compile(r'(<table class="[^"]*\bturned".*?</table>)', re.DOTALL)


def turned_flow(body: Body, width: float) -> Flow | None:
    """The table with its records in columns, if the design asks for that and the page has room."""
    table, design = body.table, body.table.design
    if (
        design.record_shape != "columns"
        or design.typed
        or not table.is_target
        or any(map(table.wants, _OF_ROWS))
    ):
        return None
    headings = worded(body.columns, design, body.table.composition.source.locale)
    if not (grid := _grid(body, headings, width)):
        return None
    blocks = list(_blocks(body.rows, len(grid.widths) - 1))
    if sum(row.kind == "data" for row in body.rows) < _FEWEST * len(blocks):
        return None
    title = table.title or (table.composition.running["title"] if table.wants("merged_cells") else "")
    pieces: list[Piece] = []
    for band, rows in blocks:
        own = replace(grid, widths=grid.widths[: len(rows) + 1])
        spanning = (("" if pieces else title, "caption"), (band, "band"))
        strips = [
            Strip([own.cell(html, 0, len(own.widths), bold=True)], kind) for html, kind in spanning if html
        ]
        strips += _strips(body, own, headings, rows) + footnotes(own, rows)
        pieces.append(Piece(own.draw(strips), sum(map(own.height, strips)) + design.rule_room + GAP))
    if max(piece.height for piece in pieces) > _TALLEST * min(design.body(way)[1] for way in (False, True)):
        return None
    table.apply("multi_row")
    if title:
        table.apply("merged_cells")
    return Stack(pieces)


def marks_as_read(html: str) -> list[int]:
    """The marks in the order in which a reader meets them, which is down each column of a turned table."""
    marks = []
    for index, part in enumerate(_TABLE.split(html)):
        if index % 2:
            rows = [re.split("<t[dh]", row) for row in part.split("<tr")]
            part = "".join(cell for column in zip_longest(*rows, fillvalue="") for cell in column)
        marks += marks_in(part)
    return marks


def _grid(body: Body, headings: Sequence[Column], width: float) -> Grid | None:
    table, design = body.table, body.table.design
    type = replace(design.type, size=table.size or design.size)
    em, rows = replace(type, size=1), [row for row in body.rows if row.cells]
    style = "grid tight turned" if table.apply("tight_columns") else "grid turned"

    labels = [
        table.composition.say("table.note"),
        *(html for one in headings for html in (one.over, _stub(one))),
    ]
    whole, word = (max(size(html, em.emboldened()) for html in labels) for size in (extent, widest_word))
    stub = Demand(whole, max(word, min(whole, _WIDEST)), word, stretches=False)
    least = max(of_labels(rows, em)[2], NARROW if any(row.note or row.remark for row in rows) else 0)
    natural = 0.0
    for index, column in enumerate(body.columns):
        own = of_cells(column, index, rows, em)
        natural, least = max(natural, min(own.natural, _WIDEST)), max(least, own.least)
    natural = max(natural, least)

    pad = padding(design, type, style)
    count = min(_MOST, int((width - stub.natural * type.size - pad) // (natural * type.size + pad)))
    demands = [stub, *[Demand(natural, natural, least)] * min(count, len(rows))]
    return fit(design, type, demands, width, style, design.smallest) if count >= _FEWEST else None


def _stub(column: Column) -> str:
    """A heading under a spanning one is indented, beneath a line that holds the spanning one."""
    return _INDENT + column.heading if column.over else column.heading


def _blocks(rows: Sequence[Row], count: int) -> Iterator[tuple[str, list[Row]]]:
    """Up to `count` rows at a time, with the band that they stand under. A void row stays beside its successor."""
    band = ""
    for is_band, run in groupby(rows, key=lambda row: row.kind == "band"):
        waiting = list(run)
        if is_band:
            band = waiting[-1].label
            continue
        while waiting:
            blocks = math.ceil(len(waiting) / count)
            size = math.ceil(len(waiting) / blocks)  # so that no block is left a stump
            if waiting[size - 1].kind == "void":
                size += 1 if size < count else -1
            yield band, waiting[:size]
            del waiting[:size]


def _strips(body: Body, grid: Grid, headings: Sequence[Column], rows: Sequence[Row]) -> list[Strip]:
    figures = sum(one.align == "right" for one in body.columns)
    align = "right" if 2 * figures > len(body.columns) else "left"
    lines = [(_stub(one), [row.cells[index] for row in rows]) for index, one in enumerate(headings)]
    labelled = next(index for index, one in enumerate(body.columns) if not one.total)
    lines[labelled][1][:] = [row.label or row.cells[labelled] for row in rows]
    remark = remark_in_column(body.table.composition)
    if any(notes := [remark if row.remark else row.note for row in rows]):
        lines.append((body.table.composition.say("table.note"), notes))

    overs = [one.over for one in headings] + [""]
    strips = []
    for number, (heading, texts) in enumerate(lines):
        if overs[number] and overs[number] != overs[number - 1]:
            over = grid.cell(overs[number], 0, bold=True)._replace(style="stub")
            strips.append(Strip([over, *(grid.cell("", n) for n in range(1, len(rows) + 1))], "data"))
        cells = [grid.cell(heading, 0, bold=True)._replace(style="stub")]
        for position, (row, html) in enumerate(zip(rows, texts, strict=True), 1):
            cell = grid.cell(f"<b>{html}</b>" if row.kind == "total" and html else html, position, 1, align)
            cells.append(cell._replace(style="struck") if row.struck and number < len(headings) else cell)
        strips.append(Strip(cells, "data stripe" if grid.design.is_striped(number) else "data"))
    return [*strips[:-1], strips[-1].styled("ruled")]
