"""The tables of an HTML text, or of Markdown that has HTML in it."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from longlist.support.errors import Error
from longlist.values.tabular import spans
from longlist.values.tabular.grids import Grid
from longlist.values.tabular.spans import Span

_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)
_LINE_BREAKS = ("br", "p", "div", "li")
_MAX_COLUMNS = 1000  # The most that the HTML standard lets a cell span.


def tables(text: str) -> dict[tuple[int, int], Grid]:
    """Each table by its line and column. If the text ends inside one, its last row is `[None]`."""
    if not _TABLE.search(text):
        return {}
    parser = _Parser()
    try:
        parser.feed(text)
    except AssertionError as error:  # How the parser reports a declaration that it does not know.
        raise Error(f"it is not readable HTML ({error})") from error
    for table in parser.open:
        whole = [cell for cell in table.cells if cell.row < table.row or not table.in_row]
        parser.found[table.place] = [*spans.grid(whole), [None]]
    return parser.found


@dataclass
class _Table:
    """A table being read. End tags of cells and rows may be left out, so the next start tag ends them too."""

    place: tuple[int, int]
    cells: list[Span] = field(default_factory=list)
    taken_until: dict[int, int] = field(default_factory=dict)  # By column, the first row that is free.
    row: int = -1
    column: int = 0
    in_row: bool = False
    text: list[str] | None = None

    def start_row(self) -> None:
        self.end_cell()
        self.row, self.column, self.in_row = self.row + 1, 0, True

    def start_cell(self, rows: int, columns: int) -> None:
        self.end_cell()
        if not self.in_row:
            self.start_row()
        while self.taken_until.get(self.column, 0) > self.row:
            self.column += 1
        self.cells.append(Span("", self.row, self.column, rows, columns))
        if rows > 1:
            self.taken_until |= dict.fromkeys(range(self.column, self.column + columns), self.row + rows)
        self.column += columns
        self.text = []

    def end_cell(self) -> None:
        if self.text is not None:
            lines = (" ".join(line.split()) for line in "".join(self.text).split("\n"))
            self.cells[-1] = self.cells[-1]._replace(text="\n".join(filter(None, lines)))
            self.text = None

    def write(self, text: str) -> None:
        if self.text is not None:
            self.text.append(text)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open: list[_Table] = []
        self.found: dict[tuple[int, int], Grid] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.open.append(_Table(self.getpos()))
        elif self.open and tag == "tr":
            self.open[-1].start_row()
        elif self.open and tag in ("td", "th"):
            given = dict(attrs)
            columns = min(_count(given.get("colspan")), _MAX_COLUMNS)
            self.open[-1].start_cell(_count(given.get("rowspan")), columns)
        elif self.open and tag in _LINE_BREAKS:
            self.open[-1].write("\n")

    def handle_endtag(self, tag: str) -> None:
        if not self.open or tag not in ("td", "th", "tr", "thead", "table"):
            return
        table = self.open[-1]
        table.end_cell()
        if tag == "table":
            self.found[table.place] = spans.grid(self.open.pop().cells)
        elif tag in ("tr", "thead"):
            table.in_row = False

    def handle_data(self, data: str) -> None:
        if self.open:
            self.open[-1].write(data.replace("\n", " "))


def _count(attribute: str | None) -> int:
    digits = re.search(r"[1-9][0-9]{0,5}", attribute or "")
    return int(digits[0]) if digits else 1
