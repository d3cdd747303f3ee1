"""Predictions saved as tables: CSV, TSV, xlsx or Markdown, with the schema's fields as headings."""

from collections.abc import Iterator

from longlist.corpus.document import Record
from longlist.evaluate.results import Prediction
from longlist.evaluate.shapes import Shape
from longlist.values.tabular import conventions, tables
from longlist.values.tabular.records import nested
from longlist.values.tabular.tables import Sheet

_CONTAINERS = {"list": list, "object": dict}
_NULLS = ("null", "NULL", "\\N")


def from_workbook(data: bytes, shape: Shape) -> Prediction | None:
    return _prediction(tables.from_workbook(data, dict(_columns(shape))), shape)


def from_text(text: str, shape: Shape) -> Prediction | None:
    return _prediction(tables.from_text(text, dict(_columns(shape))), shape)


def _columns(shape: Shape, prefix: str = "") -> Iterator[tuple[str, Shape]]:
    for name, inner in shape.fields.items():
        yield prefix + name, inner
        yield from _columns(inner.item or inner, f"{prefix}{name}.")


def _prediction(table: Sheet | None, shape: Shape) -> Prediction | None:
    if table is None:
        return None
    rows = [{name: cell for name, cell in row.items() if cell not in _NULLS} for row in table.rows]
    kinds = {name: inner.kind for name in set[str]().union(*rows) if (inner := shape.at(name))}
    numbers = [name for name, kind in kinds.items() if kind in ("number", "money")]
    dates = [name for name, kind in kinds.items() if kind == "date"]
    # After the last real row, a lone cell of several words is a footnote.
    notes = 0
    while len(kinds) > 2 and notes < len(rows) - 1 and _is_note(table, len(rows) - 1 - notes):
        notes += 1
    rows = rows[: len(rows) - notes]
    repairs = {
        "read commas as decimal points": conventions.plain_numbers(rows, numbers),
        "read dates as day first": conventions.plain_dates(rows, dates),
        "ignored a note below the table": notes > 0,
    }
    containers = {name: _CONTAINERS[one.kind] for name, one in _columns(shape) if one.kind in _CONTAINERS}
    headed = {name.partition(".")[0] for name in table.columns}
    return Prediction(
        [_filled(nested(row, containers), shape, headed) for row in rows],
        "truncated" if table.cut else "ok",
        "the table stops in the middle of a row; its whole rows were kept" if table.cut else "",
        tuple(name for name, made in repairs.items() if made),
    )


def _filled(record: Record, shape: Shape, headed: set[str]) -> Record:
    """Empty cells as nulls and empty lists, which LongListBench's rules tell apart from absent keys."""
    fields = shape.of(record).fields
    return {
        name: [] if one.kind == "list" else None for name, one in fields.items() if name in headed
    } | record


def _is_note(table: Sheet, index: int) -> bool:
    cells = list(table.rows[index].values())
    return len(cells) == 1 and len(str(cells[0]).split()) > 2
