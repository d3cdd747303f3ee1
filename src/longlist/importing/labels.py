"""Looking in a PDF for each value of its answer. This is a search, not a proof: it finds likely slips."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, get_args

from longlist.corpus.document import Record, leaves
from longlist.corpus.parts import Names, split
from longlist.importing.pages import PageTexts
from longlist.importing.search import Day, Search, days
from longlist.support.errors import Error
from longlist.values.conventions import BY_DECIMAL, US, Conventions
from longlist.values.dates import as_date, read_time
from longlist.values.locales import locale_names
from longlist.values.numbers import read_number

Finding = Literal["found", "not_found", "elsewhere", "unread", "unchecked"]
"""`elsewhere`: not on its row's line, where its field nearly always is. `unread`: it may be on a page without
text. `unchecked`: true, false or a time of day, which pages show in too many ways."""

FINDINGS = get_args(Finding)
DOUBTS = ("not_found", "elsewhere")

_IN_LINE_SHARE, _IN_LINE_ROWS = 0.85, 5  # What it takes for a field to count as printed on its row's line.
_RARE = 50  # The most lines on which a value stands if it can lead to its row.
_FEW_DATES = 2  # So many may equal some amount by chance.


@dataclass(frozen=True)
class Label:
    """A value of an answer. `path` is its dotted place there, and `field` the same without the numbers.

    `page` is that of its row, if the row was found.
    """

    path: str
    field: str
    value: Any
    finding: Finding
    page: int | None


@dataclass(frozen=True)
class _Row:
    """`line` is the one that holds most of the row's values, if any holds two."""

    labels: list[tuple[Label, set[int]]]
    line: int | None


def check(answer: Record, lists: Collection[Names], pages: PageTexts) -> tuple[list[Label], Conventions]:
    """Each value with what was found of it, and the conventions under which the most were found."""
    values = [value for _, value in leaves(answer)]
    finder = _Finder(Search(pages.texts.values()), values)
    labels = []
    for names, rows in split(answer, lists).items():
        found = [finder.row(row.path, row.values) for row in rows]
        in_line = _fields_in_line(found) if names else set()
        labels += [label for row in found for label in _judged(row, in_line, bool(pages.unread))]
    return labels, finder.conventions


class _Finder:
    def __init__(self, search: Search, values: Sequence[Any]) -> None:
        self._search = search
        self._known: dict[Any, set[int]] = {}
        amounts = {number for value in values if (number := _number(value)) is not None}
        numbers = {one: search.numbers(one) for one in BY_DECIMAL.values()}
        marks = max(numbers, key=lambda one: len(amounts & numbers[one].keys()))
        order, self._days = _printed_days(search, set(filter(None, map(_date, values))), marks)
        self._numbers = numbers[marks]
        self.conventions = replace(order, decimal=marks.decimal, group=marks.group)

    def row(self, path: str, values: Any) -> _Row:
        given = [(place, value) for place, value in leaves(values, path) if str(value).strip()]
        places = [self._lines(value) for _, value in given]
        candidates = sorted({line for lines in places if len(lines) <= _RARE for line in lines})
        held = {line: sum(line in lines for lines in places) for line in candidates}
        line = max((line for line in held if held[line] > 1), key=held.__getitem__, default=None)
        page = self._search.page(line) if path and line is not None else None
        labels = [
            (Label(place, re.sub(r"\.\d+(?=\.|$)", "", place), value, "found", page), lines)
            for (place, value), lines in zip(given, places, strict=True)
        ]
        return _Row(labels, line if path else None)

    def _lines(self, value: Any) -> set[int]:
        if isinstance(value, bool):
            return set()
        if value not in self._known:
            found = self._search.text(value) if isinstance(value, str) else set()
            if day := _date(value):
                found |= _lines_of(day, self._days)
            elif (number := _number(value)) is not None:
                found |= self._numbers.get(number, set())
            self._known[value] = found
        return self._known[value]


def _printed_days(
    search: Search, dates: set[date], marks: Conventions
) -> tuple[Conventions, dict[Day, set[int]]]:
    """Beside a decimal point `18.12` is an amount, unless most of the dates are found only in that form."""
    if not dates:
        return _best_order({}, dates, marks)[1:]
    best = _best_order(search.date_texts(pointed=marks.decimal != "."), dates, marks)
    if marks.decimal == "." and 2 * best[0] < len(dates):
        other = _best_order(search.date_texts(pointed=True), dates, marks)
        if other[0] - best[0] > max(_FEW_DATES, len(dates) / 2):
            best = other
    return best[1:]


def _best_order(
    texts: Mapping[tuple[str, bool], set[int]], dates: set[date], marks: Conventions
) -> tuple[int, Conventions, dict[Day, set[int]]]:
    """With how many dates it finds. Where none decides, the day comes first if the decimal mark is a comma."""
    best: tuple[int, Conventions, dict[Day, set[int]]] = (-1, US, {})
    for locale in locale_names():
        for day_first in (marks.day_first, not marks.day_first):
            conventions = Conventions(day_first=day_first, locale=locale)
            printed = days(texts, conventions)
            if (count := sum(bool(_lines_of(day, printed)) for day in dates)) > best[0]:
                best = count, conventions, printed
            if count == len(dates):
                return best
    return best


def _lines_of(day: date, printed: dict[Day, set[int]]) -> set[int]:
    return {line for year in (day.year, None) for line in printed.get((year, day.month, day.day), ())}


def _number(value: Any) -> Decimal | None:
    if isinstance(value, str):
        number = read_number(value) if "$" in value else None
    elif isinstance(value, float):  # Without the noise of a sum, as in 76.27999999999999.
        number = Decimal(f"{round(value, 10):.14g}")
    else:
        number = None if isinstance(value, bool) else Decimal(str(value))
    return number and abs(number)


def _date(value: Any) -> date | None:
    """Of a moment, the day alone."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d(T.+)?|\d\d/\d\d/\d{4}", value):
        with suppress(Error):
            return as_date(value[:10])
    return None


def _fields_in_line(rows: Sequence[_Row]) -> set[str]:
    printed, beside = Counter[str](), Counter[str]()
    for row in (row for row in rows if row.line is not None):
        for label, lines in row.labels:
            printed[label.field] += bool(lines)
            beside[label.field] += row.line in lines
    return {
        name for name, count in beside.items() if count >= max(_IN_LINE_ROWS, _IN_LINE_SHARE * printed[name])
    }


def _judged(row: _Row, in_line: set[str], has_unread_pages: bool) -> Iterator[Label]:
    """Several values off a row's line show that the row is set otherwise, or that the line is another row's."""
    expected = [(label, lines) for label, lines in row.labels if label.field in in_line]
    astray = [label for label, lines in expected if row.line is not None and row.line not in lines]
    for label, lines in row.labels:
        finding: Finding = "found"
        if not lines and (isinstance(label.value, bool) or read_time(str(label.value))):
            finding = "unchecked"
        elif has_unread_pages and row.line is None:
            finding = "found" if lines else "unread"
        elif not lines:
            finding = "not_found"
        elif astray == [label]:
            finding = "elsewhere"
        yield replace(label, finding=finding)
