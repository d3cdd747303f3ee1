"""Ditto marks. They go in once it is known which rows stand together, so that none opens a page or a column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from longlist.corpus.derived import ditto_signs
from longlist.generator.markup.deriving import ditto
from longlist.generator.markup.marks import Ledger, sole_mark
from longlist.generator.markup.tables.rows import Row
from longlist.generator.markup.views import lookup
from longlist.generator.paginate.strips import Cell, Strip
from longlist.generator.paginate.tables.setting import Setting
from longlist.generator.paginate.text import Line

_DEEPEST_INDENT = 4  # spaces


def dittoed(setting: Setting, rows: Iterable[tuple[Row | None, Sequence[Strip]]]) -> Iterator[Strip]:
    """The strips of one part of a table. A row is None for the rest of one that began earlier.

    A ditto stands right under a record of its own group, in a run that begins with the value in full.
    """
    composition = setting.body.table.composition
    sign = ditto_signs(composition.locale).get(setting.grid.design.dittos)
    wanted = sign and not setting.places.under and not composition.is_value(sign)
    sources: dict[int, tuple[int, Any]] = {}
    group, narrowest = -1, setting.grid.type.width(sign or "")
    for row, (first, *rest) in rows:
        if not wanted or not row or row.kind != "data":
            sources = {}
            yield from (first, *rest)
            continue
        above, sources, cells = sources if row.group == group else {}, {}, list(first.cells)
        for position, cell in enumerate(cells):
            if found := _repeatable(composition.ledger, cell):
                source, value = sources[position] = above.get(position, found)
                if source != found[0] and value == found[1] and cell.lines[0].width > narrowest:
                    cells[position] = _ditto(setting, cell, found[0], source)
                else:
                    sources[position] = found
        group = row.group
        if rest:  # What stands above the next row is a line beneath this one.
            sources = {}
        yield from (replace(first, cells=cells), *rest)


def _repeatable(ledger: Ledger, cell: Cell) -> tuple[int, Any] | None:
    """The mark and the value of a cell that holds a text of the answer, on one line, and nothing else."""
    mark = sole_mark(cell.lines[0].html) if len(cell.lines) == 1 and cell.align != "right" else None
    if mark is None or not ledger.marks[mark].claims or mark in ledger.usage.derived:
        return None
    text, ((field, rows), *_) = ledger.marks[mark]
    value = lookup(ledger.rows[rows[0]], field)
    return (mark, (text, value)) if isinstance(value, str) and ledger.is_target(rows[0], field) else None


def _ditto(setting: Setting, cell: Cell, mark: int, source: int) -> Cell:
    composition, type = setting.body.table.composition, setting.grid.type
    width = type.width(ditto_signs(composition.locale)[composition.design.dittos])
    spare = cell.lines[0].width - width
    indent = min(_DEEPEST_INDENT, int(spare / 2 / type.width(" "))) if cell.align == "left" else 0
    html = " " * indent + str(ditto(composition, mark, source))
    return cell._replace(lines=[Line(html, width + indent * type.width(" "))])
