"""A file as rows of cells, before anything is known about what they mean."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from longlist.support.errors import Error

Cell = str | int | float | bool | None
Grid = list[list[Cell]]

DELIMITERS = ",\t;|"
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 20_000_000


class TooLarge(Error):
    """The file passes a limit."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def delimited(text: str, delimiter: str) -> Grid:
    """The cells of CSV-like text. If it ends inside a quoted cell, the last row is empty but for a None."""
    # A line that only an open quote can swallow shows whether the text ends inside one.
    lines = io.StringIO(text.removesuffix("\n") + "\n\0")
    try:
        grid: Grid = [list(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
    except csv.Error as error:
        raise Error(f"it is not a readable table ({error}); look for a quote that is never closed") from error
    last = grid.pop()
    if last == ["\0"]:
        return grid
    if str(last[-1]).count("\n") > 3:
        raise Error(f"row {len(grid) + 1} opens a quote that is never closed; close or remove it")
    return [*grid, [None]]


def sheets(data: bytes) -> dict[str, Grid]:
    """A workbook's visible sheets. Dates are ISO text; zero-padded and percent cells read as shown."""
    if not data.startswith(b"PK"):
        raise Error("it is an old or password-protected Excel file; save it as plain xlsx or CSV")
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLarge(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB; save it as CSV")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {one.title: list(_rows(one)) for one in book.worksheets if one.sheet_state == "visible"}
    except Error:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything from zip, XML or openpyxl.
        raise Error(f"it is not a readable xlsx workbook ({type(error).__name__}); save it again") from error


def _rows(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # Some writers state a wrong size, which would cut the sheet short.
    cells = 0
    for row in sheet.iter_rows():
        cells += len(row) + 1
        if cells > MAX_CELLS:
            raise TooLarge(f"a sheet has more than {MAX_CELLS:,} cells; delete its unused rows and columns")
        yield [_cell(cell) for cell in row]


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, str | bool):
        return value
    if not isinstance(value, int | float):
        return str(value)
    form = cell.number_format or ""
    if re.fullmatch("00+", form) and value % 1 == 0:
        return f"{int(value):0{len(form)}}"
    if match := re.fullmatch(r"0(?:\.(0+))?%", form):
        return f"{value:.{len(match[1] or '')}%}"
    return value
