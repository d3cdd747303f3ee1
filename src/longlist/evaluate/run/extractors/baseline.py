"""A plain table reader: what an afternoon with pdfplumber gives, and a floor for real extractors to beat.

It knows the schema and nothing else. It finds lines of headings that resemble the schema's fields, reads
the lines beneath as rows, and fills other fields from labelled values above. It does no OCR and no joins.
"""

import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from longlist.corpus.document import Record
from longlist.corpus.parts import Names
from longlist.evaluate.run.extractors.assembly import Assembly
from longlist.evaluate.run.extractors.fields import Field, assign, convert, likeness, record_kinds

_SUM = re.compile(r"\b(sub-?)?totals?\b", re.IGNORECASE)
_LABEL = re.compile(r"(?P<label>[^\d:]+?)(?::\s*|\s+(?=\S*\d)|$)(?P<value>.*)")
_DEEPEST_HEADING = 3  # Lines.
_SURE = 0.8  # Likeness, from 0 to 1.
_SAME_LINE, _FLUSH = 3, 1  # Points.
_CELL_GAP, _PARAGRAPH_GAP = 0.7, 0.5  # Heights of the text.


@dataclass(frozen=True)
class Cell:
    """Words that stand together."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    def overlap(self, other: "Cell") -> float:
        """The width that two cells share; below zero, the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def joined(self, other: "Cell") -> "Cell":
        left, right = min(self.left, other.left), max(self.right, other.right)
        return Cell(f"{self.text} {other.text}", left, right, other.top, other.bottom)


Line = list[Cell]


@dataclass(frozen=True)
class Header:
    """A table's headings, `depth` lines deep. `columns` maps each one recognised, by position, to its field."""

    headings: Line
    columns: dict[int, Field]
    fields: Sequence[Field]
    depth: int

    @property
    def fit(self) -> float:
        return sum(likeness(self.headings[n].text, field) for n, field in self.columns.items())


def extract(pdf: bytes, schema: dict[str, Any]) -> list[Record] | Record:
    """The records, or the whole answer if the schema has more than one list of them."""
    kinds = record_kinds(schema)
    tables = [fields for fields in kinds if fields and fields[0].part]
    answer = Assembly(kinds)
    for lines in _pages(pdf):
        header, at = None, 0
        while at < len(lines):
            if found := _header(lines[at : at + _DEEPEST_HEADING], tables, answer.labelled):
                header, at = found, at + found.depth
                continue
            line, at = lines[at], at + 1
            if not (header and _is_row(line, header)):
                for part, fields in answer.fields.items():
                    answer.label(part, _labelled(line, fields))
                continue
            while at < len(lines) and _wraps(line, lines[at]) and not _is_row(lines[at], header):
                line, at = _stacked(line, lines[at]), at + 1
            blank = {field.name: "" for field in header.columns.values()}
            texts = {field.name: text for field, text in _under(line, header).items()}
            answer.add(header.fields, blank | texts)
    return answer.result()


def _pages(pdf: bytes) -> Iterator[list[Line]]:
    import pdfplumber

    with pdfplumber.open(io.BytesIO(pdf)) as document:
        for page in document.pages:
            lines: list[Line] = []
            for word in sorted(page.extract_words(), key=lambda word: word["bottom"]):
                if not lines or word["bottom"] - lines[-1][0].bottom > _SAME_LINE:
                    lines.append([])
                lines[-1].append(Cell(word["text"], word["x0"], word["x1"], word["top"], word["bottom"]))
            page.close()
            yield [_cells(line) for line in lines]


def _cells(words: Line) -> Line:
    """A gap wider than a typewriter's space parts two cells."""
    cells: Line = []
    for word in sorted(words, key=lambda word: word.left):
        if cells and -cells[-1].overlap(word) < _CELL_GAP * (word.bottom - word.top):
            cells[-1] = cells[-1].joined(word)
        else:
            cells.append(word)
    return cells


def _close(upper: Line, lower: Line) -> bool:
    """Whether two lines are spaced like the lines of one paragraph."""
    return lower[0].top - max(cell.bottom for cell in upper) < _PARAGRAPH_GAP * (
        lower[0].bottom - lower[0].top
    )


def _wraps(row: Line, line: Line) -> bool:
    """Whether a line holds the ends of some of a row's cells."""
    flush = all(any(abs(cell.left - above.left) < _FLUSH for above in row) for cell in line)
    return flush and _close(row, line) and 2 * len(line) <= len(row) and not _SUM.search(line[0].text)


def _stacked(upper: Line, lower: Line) -> Line:
    cells = list(upper)
    for cell in lower:
        nearest = max(range(len(upper)), key=lambda n: cell.overlap(upper[n]))
        if cell.overlap(upper[nearest]) > 0:
            cells[nearest] = cells[nearest].joined(cell)
        else:
            cells.append(cell)
    return sorted(cells, key=lambda cell: cell.left)


def _header(
    lines: Sequence[Line], kinds: Sequence[Sequence[Field]], filled: Mapping[Names, Collection[str]]
) -> Header | None:
    """The header that starts on the first of these lines and may wrap onto the others."""
    headers: list[Header] = []
    headings: Line = []
    for depth, line in enumerate(lines, 1):
        if any(re.search(r"\d\d", cell.text) for cell in line) or (headings and not _close(headings, line)):
            break
        headings = _stacked(headings, line) if headings else line
        if len(headings) < len(line):  # What stands above is a title.
            break
        texts = [cell.text for cell in headings]
        headers += [
            Header(headings, assign(texts, fields, filled[fields[0].part]), fields, depth) for fields in kinds
        ]
    likely = [header for header in headers if len(header.columns) >= max(2, len(header.headings) / 2)]
    return max(likely, key=lambda header: header.fit, default=None)


def _under(line: Line, header: Header) -> dict[Field, str]:
    """The text under each known heading."""
    row: dict[Field, str] = {}
    for cell in line:
        nearest = max(range(len(header.headings)), key=lambda n: cell.overlap(header.headings[n]))
        if field := header.columns.get(nearest):
            row[field] = f"{row.get(field, '')} {cell.text}".strip()
    return row


def _is_row(line: Line, header: Header) -> bool:
    """Most known columns hold a value of their type, and the line is not a total."""
    readable = sum(convert(field, text) is not None for field, text in _under(line, header).items())
    return readable >= 2 and 2 * readable > len(header.columns) and not _SUM.search(line[0].text)


def _labelled(line: Line, fields: Sequence[Field]) -> dict[str, str]:
    """Values that follow a field's name: `Account: 12`, `Account 12`, or the two in neighbouring cells."""
    parts = [part for cell in line for part in re.split(r" [|\u00b7\u2013\u2014-] ", cell.text)]
    found: dict[str, str] = {}
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        if not (match := _LABEL.fullmatch(part)):
            continue
        field = max(fields, key=lambda field: likeness(match["label"], field), default=None)
        value = match["value"] or following
        if field and likeness(match["label"], field) >= _SURE and convert(field, value) is not None:
            found.setdefault(field.name, value)
    return found
