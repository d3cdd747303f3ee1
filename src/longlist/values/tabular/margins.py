"""The rows of a table that are no records: units under the headings, totals, and footers."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from longlist.values import numbers
from longlist.values.tabular.grids import Cell

Row = dict[str, Cell]
Kind = Literal["units", "total", "footer", "doubtful"]
"""A doubtful row may be a total or a heading, but nothing proves it."""

_SUM = (
    r"(?:(?:grand|sub|page|report|running|overall)[ -]?)?"
    r"(?:totals?|totale?s|totale|totaal|sum|summe|somme|suma|gesamt(?:summe|ergebnis)?|zwischensumme|итого)"
)
_IS_TOTAL = re.compile(rf"\W*(?:{_SUM}|average|count)(?: (?:for|of) .*| ?[:(].*| due| amount)?\W*", re.I)
_SAYS_TOTAL = re.compile(rf"\b{_SUM}\b", re.I)
_PAGE = re.compile(r"\W*page \d+(?: ?(?:of|/) ?\d+)?\W*", re.I)
_FOOTER = re.compile(
    r"[*†©#]+ |-{3}|={3}|.*:$|\(?\d[\d,]* (?:rows?|records?|items?|entries)\b|(?:end|eof)$|(?:end of|as of|"
    r"(?:exported|generated|printed|prepared|created|downloaded|run)(?: on| at| by| from|:| .*\d)|"
    r"(?:source|notes?|(?:row|record) count) ?:|confidential|copyright|disclaimer)",
    re.I,
)
_UNIT = re.compile(
    r"[(\[].{1,20}[)\]]|[$€£¥%#°]\w{0,3}|usd|eur|gbp|[kcm]?[mgl]|lbs?|mi|gal|ft|hrs?|pcs|each|units|days|"
    r"[dmy]{2,4}[-/.][dmy]{2,3}[-/.][dmy]{2,4}",
    re.I,
)
_SENTENCE_WORDS = 3
_FOOTER_CELLS = 3
_NESTED_TOTALS = 20
_HALF_A_CENT = Decimal("0.005")


def find(rows: dict[int, Row], typed: Collection[str]) -> dict[int, Kind]:
    """By their numbers in the file. `typed` names the columns of numbers and dates."""
    table = _Table.of(rows, typed)
    found: dict[int, Kind] = dict(_totals(table))
    if len(table.usual) > 1:
        found |= dict.fromkeys(_footers(table, {n for n in found if found[n] == "total"}), "footer")
    if len(table.usual) > 2:
        found |= {n: "doubtful" for n, row in rows.items() if len(row) == 1 and n not in found}
    if len(rows) > 1 and _is_units(rows[min(rows)], table):
        found[min(rows)] = "units"
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class _Table:
    """`usual` has the columns that most records fill, and `first` is the leftmost of them."""

    rows: dict[int, Row]
    typed: Collection[str]
    usual: frozenset[str]
    first: str

    @classmethod
    def of(cls, rows: dict[int, Row], typed: Collection[str]) -> "_Table":
        plain = [row for row in rows.values() if len(row) > 1 and not _labels(row)]
        filled = Counter(name for row in plain for name in row)
        usual = [name for name in filled if 2 * filled[name] > len(plain)]
        return cls(rows, typed, frozenset(usual), next(iter(usual), ""))


class _Sums:
    """Running sums of a table's columns, under each decimal mark."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._running: dict[tuple[str, str], list[Decimal]] = {}

    def explain(self, name: str, cell: Cell, spans: list[tuple[int, int]]) -> bool:
        """Whether the cell is the sum of its column over one of these spans of rows."""
        return any(
            abs(running[end] - running[start] - figure) <= _HALF_A_CENT
            for mark, figure in _figures(cell).items()
            for running in [self._column(name, mark)]
            for start, end in spans
            if figure and start < end
        )

    def _column(self, name: str, mark: str) -> list[Decimal]:
        if (name, mark) not in self._running:
            running = self._running[name, mark] = [Decimal(0)]
            for row in self._rows:
                running.append(running[-1] + _figures(row.get(name)).get(mark, 0))
        return self._running[name, mark]


def _totals(table: _Table) -> Iterator[tuple[int, Kind]]:
    suspects = {n for n, row in table.rows.items() if _labels(row) or _is_bare(row, table)}
    records = [row for n, row in table.rows.items() if n not in suspects]
    sums, starts, end = _Sums(records), [0], 0
    for number, row in table.rows.items():
        if number not in suspects:
            end += 1
            continue
        is_labelled = bool(_labels(row))
        spans = [(start, end) for start in starts[-_NESTED_TOTALS:] if is_labelled or end - start > 1]
        spans += [(0, len(records))] if is_labelled else []
        figures = {name: cell for name, cell in row.items() if _figures(cell) and name != table.first}
        adds = [sums.explain(name, cell, spans) for name, cell in figures.items()]
        if kind := _verdict(row, records[end - 1] if end else {}, adds, table):
            yield number, kind
        if kind == "total":
            starts.append(end)


def _verdict(row: Row, above: Row, adds: list[bool], table: _Table) -> Kind | None:
    """`adds` says of each figure whether it is a sum. The more a row is like a record, the more proof it takes."""
    labels = _labels(row)
    others = {name: cell for name, cell in row.items() if name not in labels and _is_filled(cell)}
    has_own = table.first in others or any(_is_text(c) and c != above.get(n) for n, c in others.items())
    has_gaps = any(not _is_filled(row.get(name)) for name in table.usual)
    has_gaps = has_gaps or any(name in table.typed for name in labels)
    is_called_total = any(_IS_TOTAL.fullmatch(str(row[name])) for name in labels)
    if has_own:
        if not (is_called_total and has_gaps):
            return None
        return "total" if any(adds) else "doubtful"
    if (is_called_total or any(adds)) if has_gaps else (is_called_total and adds and all(adds)):
        return "total"
    return "doubtful" if labels else None


def _footers(table: _Table, totals: set[int]) -> Iterator[int]:
    """Page numbers anywhere, and the thin rows of words that end the table."""
    numbers_left = [number for number in table.rows if number not in totals]
    yield from (n for n in numbers_left if all(_PAGE.fullmatch(str(cell)) for cell in table.rows[n].values()))
    tail: list[int] = []
    while len(numbers_left) > 1 and _is_thin(table.rows[numbers_left[-1]], table):
        tail.append(numbers_left.pop())
    body = [table.rows[number] for number in numbers_left]
    wordy = {name for row in body for name, cell in row.items() if len(str(cell).split()) > 1}
    is_apart = False
    for number in reversed(tail):
        row = table.rows[number]
        is_apart = is_apart or number - 1 not in table.rows or number - 1 in totals
        name, first = next(iter(row.items()))
        is_sentence = len(row) == 1 and len(str(first).split()) >= _SENTENCE_WORDS and _is_text(first)
        is_misplaced = (name in table.typed and not _is_date_in_words(first)) or name not in wordy | {
            *table.typed
        }
        if (_FOOTER.match(str(first)) and (is_apart or len(row) == 1)) or (
            is_sentence and (is_apart or is_misplaced)
        ):
            is_apart = True
            yield number


def _is_units(row: Row, table: _Table) -> bool:
    """Whether it has no figure, and a unit where a figure is due."""
    is_unit = [bool(_UNIT.fullmatch(str(cell))) for name, cell in row.items() if name in table.typed]
    return any(is_unit) and not any(char.isdecimal() for cell in row.values() for char in str(cell))


def _is_thin(row: Row, table: _Table) -> bool:
    is_short = len(row) < len(table.usual) or bool(_FOOTER.match(str(next(iter(row.values())))))
    return is_short and len(row) <= _FOOTER_CELLS


def _is_date_in_words(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(\d\d? \w+|\w+ \d\d?,?) \d{4}", str(cell)))


def _labels(row: Row) -> list[str]:
    texts = ((name, cell) for name, cell in row.items() if isinstance(cell, str) and len(cell) < 100)
    return [name for name, text in texts if _SAYS_TOTAL.search(text) or _IS_TOTAL.fullmatch(text)]


def _is_bare(row: Row, table: _Table) -> bool:
    """Whether it has figures alone, and none in the column by which the records begin."""
    return not _is_filled(row.get(table.first)) and not any(map(_is_text, row.values()))


def _is_filled(cell: Cell) -> bool:
    return cell is not None and any(map(str.isalnum, str(cell)))


def _is_text(cell: Cell) -> bool:
    return _is_filled(cell) and not _figures(cell) and not str(cell).endswith("%")


def _figures(cell: Cell) -> dict[str, Decimal]:
    if isinstance(cell, str):
        return {mark: Decimal(plain) for mark, plain in numbers.readings(cell).items()}
    return {} if cell is None or isinstance(cell, bool) else {".": Decimal(str(cell))}
