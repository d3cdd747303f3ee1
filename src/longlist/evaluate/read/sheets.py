"""Predictions saved as tables, with the schema's fields or their titles as headings."""

from longlist.corpus.document import Record
from longlist.evaluate.read import dialects, json_text, parser_csv, stitching
from longlist.evaluate.read.outcomes import ELIDED, repaired, truncated
from longlist.evaluate.read.wanted import Wanted
from longlist.evaluate.results import Prediction
from longlist.evaluate.shapes import Shape
from longlist.values.tabular import conventions, html_tables, markdown, tables
from longlist.values.tabular.conventions import Rows
from longlist.values.tabular.grids import Cell, Grid
from longlist.values.tabular.records import nested
from longlist.values.tabular.tables import Sheet

_CONTAINERS = {"list": list, "object": dict}
_NULLS = ("null", "NULL", "\\N")
_CUT_OFF = "the table stops before its end; its whole rows were kept"


def from_workbook(data: bytes, wanted: Wanted) -> Prediction | None:
    table = tables.from_workbook(data, wanted.headings)
    return _prediction([table], wanted) if table else None


def from_text(text: str, wanted: Wanted) -> Prediction | None:
    if found := _marked_up(text, wanted):
        return found
    inner = markdown.unfenced(text)
    if parser_csv.is_textract(inner) and (found := from_grids(parser_csv.textract(inner), wanted)):
        return repaired(found, "removed Textract's marks and confidences")
    if found := from_grids(parser_csv.with_stacked_headings(inner, wanted.headings), wanted):
        return found
    table = tables.from_text(text, wanted.headings)
    return _prediction([table], wanted) if table else None


def from_grids(grids: list[Grid], wanted: Wanted) -> Prediction | None:
    """The list among all the tables of a document."""
    stitched = stitching.stitch(grids, wanted.headings)
    found = [table for grid in stitched.grids if (table := tables.from_grid(grid, wanted.headings))]
    if not found:
        return None
    prediction = repaired(_prediction(found, wanted), *stitched.repairs)
    return truncated(prediction, _CUT_OFF) if stitched.cut else prediction


def _marked_up(text: str, wanted: Wanted) -> Prediction | None:
    """Markdown and HTML tables, which parsers mix in one file."""
    html, written = html_tables.tables(text), markdown.tables(text)
    shown: dict[int, Grid] = {
        line: [[cell and markdown.plain(str(cell)) for cell in row] for row in grid]
        for line, grid in written.items()
    }
    places = html | {(line, 0): grid for line, grid in shown.items()}
    found = from_grids([places[place] for place in sorted(places)], wanted)
    repairs = {
        "read HTML tables": bool(html),
        "undid Markdown's escapes, entities and tags": shown != written,
    }
    return found and repaired(found, *(name for name, made in repairs.items() if made))


def _prediction(found: list[Sheet], wanted: Wanted) -> Prediction:
    shape = wanted.record
    every = [row for table in found for row in table.rows]
    given = [row for row in every if not dialects.is_placeholder(row)]
    rows = [{name: cell for name, cell in row.items() if cell not in _NULLS} for row in given]
    shapes = {name: inner for name in set[str]().union(*rows) if (inner := shape.at(name))}
    # After the last real row, a lone cell of several words is a footnote.
    notes = 0
    while len(shapes) > 2 and notes < len(rows) - 1 and _is_note(given[-1 - notes]):
        notes += 1
    rows = rows[: len(rows) - notes]
    numbers = [name for name, inner in shapes.items() if inner.kind in ("number", "money")]
    repairs = {
        "read commas as decimal points": conventions.plain_numbers(rows, numbers),
        "read dates as day first": _plain_dates(rows, shapes),
        "ignored a note below the table": notes > 0,
    }
    containers = {
        name: _CONTAINERS[one.kind] for name, one in wanted.columns.items() if one.kind in _CONTAINERS
    }
    headed = {name.partition(".")[0] for table in found for name in table.columns}
    records = [_filled(nested(row, containers), shape, headed) for row in rows]
    json_text.check_depth(records)
    prediction = Prediction(records, repairs=tuple(name for name, made in repairs.items() if made))
    if found[-1].cut:
        return truncated(prediction, _CUT_OFF)
    return truncated(prediction, ELIDED) if len(given) < len(every) else prediction


def _plain_dates(rows: Rows, shapes: dict[str, Shape]) -> bool:
    """Where the document itself puts the day first, scoring reads figures so, and only day numbers need help."""
    columns = [name for name, inner in shapes.items() if inner.kind == "date"]
    if not any(shapes[name].conventions.day_first for name in columns):
        return conventions.plain_dates(rows, columns)
    for name in columns:
        conventions.plain_dates([row for row in rows if str(row.get(name)).isdecimal()], [name])
    return False


def _filled(record: Record, shape: Shape, headed: set[str]) -> Record:
    """Empty cells as nulls and empty lists, which LongListBench's rules tell apart from absent keys."""
    fields = shape.of(record).fields
    return {
        name: [] if one.kind == "list" else None for name, one in fields.items() if name in headed
    } | record


def _is_note(row: dict[str, Cell]) -> bool:
    return len(row) == 1 and len(str(*row.values()).split()) > 2
