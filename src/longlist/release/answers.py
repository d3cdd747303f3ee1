"""Whether the text in a document's evidence gives the values of its ground truth.

Each value is read in every way that a page may write it, and the way that its document or its report records
must be among them.
Where a corpus records no conventions, one way must hold for a field throughout the document.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import Any, NamedTuple

from longlist.corpus.derived import rule_of, stray_dittos, stray_figures, stray_signs, with_parts, worked_out
from longlist.corpus.document import (
    NEGATIVE,
    UNDERLINED,
    Document,
    Evidence,
    Fragment,
    field_name,
    leaves,
    other_leaves,
    record_of,
)
from longlist.corpus.reports import borrowed, conventions_on, report_on, unstated
from longlist.support.errors import Error
from longlist.values.conventions import BY_DECIMAL, US, Conventions
from longlist.values.dates import as_date, month_number, orders_shown
from longlist.values.locales import words_of
from longlist.values.numbers import read_number
from longlist.values.orders import DAY_FIRST, MONTH_FIRST, YEAR_DAY, YEAR_MONTH, states_order
from longlist.values.text import as_text, squeezed

_ORDERS = frozenset({MONTH_FIRST, DAY_FIRST, YEAR_DAY, YEAR_MONTH})
_SIGN = re.compile(r"[-(\[]|CR")
_WRAP = re.compile(r"(?<=\d)\s+(?=[\d.,])|(?<=[.,])\s+")  # An amount may wrap.


class _Printed(NamedTuple):
    """`ways` are the decimal marks, or the orders of a date, under which the text gives the value."""

    ways: frozenset[str]
    is_verbatim: bool
    day: date | None
    problem: str
    read_as: str = ""


def disagreements(document: Document) -> Iterator[tuple[str, str, str]]:
    records = ((index, leaves(record)) for index, record in enumerate(document.records))
    yield from _between(records, document.evidence, document, "ground_truth", "evidence")
    others = [(None, other_leaves(document.answer, document.main_list))]
    yield from _between(others, document.other_evidence, document, "answer", "other_evidence")
    rotated = "rotated_pages" in document.stressors
    lines: list[Evidence | Fragment] = [*document.evidence, *document.other_evidence]
    reports = document.reports
    figures = stray_figures(
        lines, lambda page: getattr(report_on(page, reports), "first_page", 0), document.conventions or US
    )
    for problem in (*stray_dittos(lines, rotated=rotated), *stray_signs(lines), *figures):
        yield "evidence", problem, "pdf"
    yield from (("evidence", problem, "reports") for problem in borrowed(lines, reports))
    yield from (("reports", problem, "") for problem in unstated(reports, document.conventions or US))


def _between(
    owners: Iterable[tuple[int | None, Iterable[tuple[str, Any]]]],
    lines: Sequence[Evidence | Fragment],
    document: Document,
    truth: str,
    evidence: str,
) -> Iterator[tuple[str, str, str]]:
    """`owners` are records with their values. `truth` and `evidence` are the kinds of file that are compared."""
    # A value that is printed in several reports is read in each by its own conventions.
    printed: defaultdict[tuple[int | None, str], dict[Conventions, list[str]]] = defaultdict(dict)
    readings, usual = {}, document.conventions
    for group in with_parts(lines):
        line = group[0]
        conventions = conventions_on(line.page, document.reports, usual or US)
        text = worked_out(group, conventions)
        printed[record_of(line), line.field].setdefault(conventions, []).append(text or "")
        if text is None:
            parts = [one.text for one in group]
            yield (
                evidence,
                f"no value of {field_name(record_of(line), line.field)} follows from {parts}",
                truth,
            )
        if reading := line.read_as.removeprefix(rule_of(line)).removeprefix(", ").removesuffix(UNDERLINED):
            readings[record_of(line), line.field, conventions] = reading
    signed = {line.field for line in lines if _SIGN.search(line.text)}
    columns: defaultdict[tuple[str, bool, Conventions], list[_Printed]] = defaultdict(list)
    for index, values in owners:
        for field, value in values:
            printings = printed.pop((index, field), {})
            for conventions, texts in printings.items():
                problem = f"{field_name(index, field)} is {value!r:.80}, but is printed as {texts[0]!r:.80}"
                read_as, is_number = (
                    readings.get((index, field, conventions), ""),
                    type(value) in (int, float),
                )
                if read_as == NEGATIVE and is_number:
                    one = _read(texts, -value, f"{problem}, which the page makes negative", conventions)
                elif is_number and not usual and field not in signed:
                    # With no record of it, a field that never shows a sign may have one by column.
                    one = _read(texts, abs(value), problem, US)
                else:
                    one = _read(texts, value, problem, conventions)._replace(read_as=read_as)
                if one.ways:
                    columns[field, bool(one.day), conventions].append(one)
                elif not one.is_verbatim:
                    yield truth, problem, evidence
            if not printings and (field if index is not None else field.rpartition(".")[2]) != "record_type":
                yield evidence, f"has no line for {field_name(index, field)}", truth
    for (_, _, conventions), column in columns.items():
        if not all(one.is_verbatim for one in column):
            yield from (
                (truth, problem, evidence) for problem in _strays(column, document, usual and conventions)
            )
    for index, field in printed:
        owner = "the answer" if index is None else f"record {index}"
        yield truth, f'{owner} has no "{field}", though one is printed', evidence


def _strays(column: list[_Printed], document: Document, stated: Conventions | None) -> Iterator[str]:
    """The problems of the values that need another way of reading than their field has."""
    allowed = set(BY_DECIMAL)
    if stated:
        allowed = {(DAY_FIRST if stated.day_first else MONTH_FIRST) if column[0].day else stated.decimal}
    elif column[0].day:
        # A day past the 12th cannot have been taken for a month.
        proven = {
            way for one in column if one.day and one.day.day > 12 for way in one.ways if one.ways < _ORDERS
        }
        is_open = any(one.ways < _ORDERS for one in column)
        allowed = proven or (_stated_orders(document) if is_open else {MONTH_FIRST})
    votes = Counter(way for one in column for way in one.ways)
    usual = max(sorted(allowed, reverse=True), key=votes.__getitem__)
    for one in column:
        way = one.read_as or usual
        reason = f"read {way}" if one.day else f'where the decimal mark is "{way}"'
        # A number that no filter has formatted keeps its point on any page.
        if way not in one.ways and (one.day or not one.is_verbatim):
            yield f"{one.problem}, {reason}"


def _stated_orders(document: Document) -> set[str]:
    """The month comes first, says every contract, unless the document or the family's rules say otherwise.

    Where their words and the other dates on the pages leave a doubt, both orders remain.
    """
    particular = document.contract.partition("## General rules")[0]
    rules = particular.partition("## Fields")[0]
    on_page = states_order(document.html, DAY_FIRST)
    if states_order(rules, DAY_FIRST) and (on_page or not states_order(rules, MONTH_FIRST)):
        stated = {DAY_FIRST}
    elif on_page or states_order(particular, DAY_FIRST):
        stated = {DAY_FIRST, MONTH_FIRST}
    else:
        stated = {MONTH_FIRST}
    shown = {DAY_FIRST if day_first else MONTH_FIRST for day_first in orders_shown([document.html])}
    return stated & shown or stated | shown


def _read(fragments: Sequence[str], value: Any, problem: str, conventions: Conventions) -> _Printed:
    """A value may wrap and may be printed several times, so any run of fragments may give it."""
    wanted, number, day = squeezed(as_text(value)), _number(value), None
    if not isinstance(value, int | float):
        with suppress(Error):
            day = as_date(value)
    # A rule gives a truth in English, and a page in its own language.
    spellings = (
        (wanted, squeezed(words_of(conventions).truth(value))) if isinstance(value, bool) else (wanted,)
    )
    ways, is_verbatim = set[str](), False
    for start in range(len(fragments)):
        for text in accumulate(fragments[start : start + len(wanted) + 2], lambda a, b: f"{a} {b}"):
            is_verbatim = is_verbatim or squeezed(text) in spellings
            if day:
                ways |= _orders(text, day, conventions)
            elif number is not None:
                ways |= _marks(text, number, conventions)
            if ways == _ORDERS or (not day and (ways or is_verbatim)):
                return _Printed(frozenset(ways), is_verbatim, day, problem)
    return _Printed(frozenset(ways), is_verbatim, day, problem)


def _number(value: Any) -> Decimal | None:
    if isinstance(value, str):
        return read_number(value) if "$" in value else None
    return None if isinstance(value, bool) else Decimal(str(value))


def _marks(text: str, number: Decimal, conventions: Conventions) -> set[str]:
    text = _WRAP.sub("", text)
    ways = BY_DECIMAL | {conventions.decimal: conventions}
    if (
        conventions.group in " '"
    ):  # These are read under all conventions, and amounts held as text keep commas.
        ways = BY_DECIMAL
    return {mark for mark, one in ways.items() if read_number(text, one, any_symbol=True) == number}


def _orders(text: str, day: date, conventions: Conventions) -> frozenset[str]:
    """A page may leave out the year. A named month, or a date in ISO's order, reads the same in all orders."""
    figures = [int(figure) for figure in re.findall(r"\d{1,9}", text)]
    months = {month_number(word, conventions) for word in re.findall(r"[^\W\d_]+", text)} - {0}
    m, d, years = day.month, day.day, (day.year, day.year % 100)

    def gives(*parts: int) -> bool:
        return figures == list(parts) or text == "".join(f"{part:02}" for part in parts)

    if months:
        is_right = months == {m} and (gives(d) or any(gives(d, y) or gives(y, d) for y in years))
        return _ORDERS if is_right else frozenset()
    if any(gives(y, m, d) for y in years):
        return _ORDERS
    found = {
        MONTH_FIRST: gives(m, d) or any(gives(m, d, y) for y in years),
        DAY_FIRST: gives(d, m) or any(gives(d, m, y) for y in years),
        YEAR_DAY: any(gives(y, d, m) for y in years),
    }
    return frozenset(order for order, holds in found.items() if holds)
