"""The conventions that a document was printed under, and whether each number and date reads right by them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from longlist.corpus.derived import REPEATING
from longlist.corpus.document import field_name
from longlist.corpus.reports import DATES
from longlist.generator.family.schema import Schema
from longlist.generator.markup.marks import Ledger, Place
from longlist.generator.markup.views import lookup
from longlist.support.errors import CheckFailed
from longlist.values.conventions import Conventions
from longlist.values.dates import US_DATE, as_date
from longlist.values.locales import words_of
from longlist.values.numbers import read_number
from longlist.values.orders import DAY_FIRST, MONTH_FIRST, order_of, states_order

Readings = dict[Place, str]
"""By its place in the answer, what a value's text is to be read as, where the conventions alone do not tell."""


class Printing(NamedTuple):
    """One value of the answer, as one mark prints it from a `row` of the ledger."""

    mark: int
    row: int
    record: int | None
    field: str
    value: Any
    text: str

    def __str__(self) -> str:
        return field_name(self.record, self.field)


def printings(ledger: Ledger, marks: list[int]) -> Iterator[Printing]:
    for mark in marks:
        text, claims = ledger.marks[mark]
        for field, rows in claims:
            for row in rows:
                if ledger.is_target(row, field):
                    yield Printing(
                        mark, row, *ledger.place(row, field), lookup(ledger.rows[row], field), text
                    )


def settle(
    ledger: Ledger, marks: list[int], schema: Schema, told: str, binder: Conventions | None = None
) -> tuple[Conventions, Readings]:
    """The conventions for the contract to state, and the dates that depart from them.

    They follow from the template's patterns, never from a value. `schema` is that of the whole answer, and
    `told` is the text of the rules and the pages. Dates without an order keep that of the `binder`, or the locale's.
    """
    usage = ledger.usage
    dates: defaultdict[str, list[tuple[str, Printing]]] = defaultdict(list)
    for order, one in _ordered_dates(ledger, marks, schema):
        dates[one.field].append((order, one))
    used = {order for column in dates.values() for order, _ in column}
    used = used or set(filter(None, map(order_of, usage.declared)))
    day_first = used == {DAY_FIRST} or (used != {MONTH_FIRST} and order_of(usage.dates) == DAY_FIRST)
    if not {*used, order_of(usage.dates)} & {DAY_FIRST, MONTH_FIRST}:
        day_first = (binder or words_of(usage.numbers).conventions).day_first
    own = DAY_FIRST if day_first else MONTH_FIRST

    stated = (ledger.marks[mark].text for mark in marks if usage.statements.get(mark) == DATES)
    told = " ".join([told, *map(words_of(usage.numbers).pattern_read, stated)])
    readings: Readings = {}
    for field, column in dates.items():
        words = f"{told} {_described(ledger, schema, column[0][1]).get('description', '')}"
        for order in sorted({order for order, _ in column} - {own}):
            if not states_order(words, order):
                _require_evident(column, order, own)
            readings |= {(one.record, field): order for other, one in column if other == order}
    conventions = replace(usage.numbers, day_first=day_first)
    if conventions.decimal != ".":
        _require_own_decimal_mark(ledger, marks, conventions)
    return conventions, readings


def described(schema: Schema, field: str) -> Schema:
    """The schema of an object's dotted field; empty if it has none."""
    if not field:
        return schema
    name, _, rest = field.partition(".")
    for branch in schema.get("anyOf", [schema]):
        inner = branch.get("items") if name.isdecimal() else branch.get("properties", {}).get(name)
        if isinstance(inner, dict):
            return described(inner, rest)
    return {}


def _described(ledger: Ledger, schema: Schema, one: Printing) -> Schema:
    if one.record is None:
        return described(schema, one.field)
    for name in ledger.main_list:
        schema = schema["properties"][name]
        schema = schema.get("items", schema)
    return described(schema, one.field)


def _ordered_dates(ledger: Ledger, marks: list[int], schema: Schema) -> Iterator[tuple[str, Printing]]:
    """The dates whose figures could be read in more than one order, each with the order that it has."""
    # A ditto mark is read as the date that it repeats.
    full = {mark: how.parts[0] for mark, how in ledger.usage.derived.items() if how.rule in REPEATING}
    patterns = {mark: ledger.usage.patterns.get(full.get(mark, mark)) for mark in marks}
    orders = {mark: order_of(pattern) for mark, pattern in patterns.items() if pattern}
    for one in printings(ledger, [mark for mark in marks if orders.get(mark)]):
        yield orders[one.mark], one
    unfiltered = [
        mark
        for mark in marks
        if not patterns[mark] and re.match(US_DATE, ledger.marks[full.get(mark, mark)].text)
    ]
    for one in printings(ledger, unfiltered):
        if _described(ledger, schema, one).get("pattern") == US_DATE:
            yield MONTH_FIRST, one


def _require_evident(column: list[tuple[str, Printing]], order: str, own: str) -> None:
    """A field may depart from the document's order unannounced if its own dates show that it does."""
    doubtful = [one for other, one in column if other == order]
    if order in (DAY_FIRST, MONTH_FIRST):
        late = any(as_date(one.value).day > 12 for one in doubtful)
        if late and len(doubtful) == len(column):
            return
        doubtful = [one for one in doubtful if 12 >= (day := as_date(one.value)).day != day.month]
    if doubtful:
        raise CheckFailed(
            f'{doubtful[0]} prints as {doubtful[0].text!r}, in the order "{order}", but the document\'s order is '
            f'"{own}" and nothing says that this date differs; give all dates one order with setup(dates=...), '
            "name the month, or show the pattern in the column's heading"
        )


def _require_own_decimal_mark(ledger: Ledger, marks: list[int], conventions: Conventions) -> None:
    """A number that no filter has formatted keeps its point, which here parts thousands."""
    pointed = [mark for mark in marks if "." in ledger.marks[mark].text and mark not in ledger.usage.derived]
    for one in printings(ledger, pointed):
        read = read_number(one.text, conventions) if type(one.value) is float else None
        if read is not None and abs(read) != abs(Decimal(str(one.value))):
            raise CheckFailed(
                f"{one} is {one.value} but prints as {one.text!r}, which reads as {read} where the decimal mark "
                f'is "{conventions.decimal}"; print it through number or money'
            )
