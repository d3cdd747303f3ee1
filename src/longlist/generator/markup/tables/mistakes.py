"""Wrong copies of rows, for `superseded_rows` and `late_corrections`. They are decoys: the truth never changes."""

import copy
import re
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from typing import Any

from jinja2 import TemplateError

from longlist.generator.family.source import Source
from longlist.generator.markup.columns import Column
from longlist.generator.markup.marks import marks_in
from longlist.generator.markup.tables.table import Correction, Table, key_counts, values_of
from longlist.generator.markup.views import View, lookup, raw
from longlist.support.errors import Error
from longlist.values.dates import as_date, write_date
from longlist.values.text import squeezed


def superseded(table: Table) -> dict[int, View]:
    """By row number, the void row that stands above it, which prints a value of the answer otherwise."""
    if not table.wants("superseded_rows"):
        return {}
    source = _source(table, "superseded")
    chosen = [number for number in range(len(table.rows)) if source.random() < 0.04]
    found = {number: wrong for number in chosen if (wrong := wrong_row(table, table.rows[number], source))}
    if not found and table.is_main:
        for number in source.sample(range(len(table.rows)), len(table.rows)):
            if wrong := wrong_row(table, table.rows[number], source):
                found[number] = wrong
                break
    if found:
        table.apply("superseded_rows")
    return found


def corrected(table: Table) -> dict[int, Correction]:
    """By row number, the value that is printed wrong and put right in the notice. Only unique keys can be named."""
    if not table.wants("late_corrections") or not table.key:
        return {}
    source, counts = _source(table, "corrected"), key_counts(table)
    wanted = max(1 if table.is_main else 0, sum(source.random() < 0.015 for _ in table.rows))
    found: dict[int, Correction] = {}
    for number in source.sample(range(len(table.rows)), len(table.rows)):
        row = table.rows[number]
        if len(found) == wanted:
            break
        is_named = counts[tuple(map(repr, values_of(row, table.key)))] == len(row) and not row.path
        if is_named and (mistake := _mistake(table, row, "corrected", source)):
            found[number] = Correction(table, row, *mistake)
            table.apply("late_corrections")
    return found


def copy_of(row: View, kind: str) -> View:
    """A decoy with the values of a row, or of all the records that share it."""
    values: dict[str, Any] = {}
    for index in reversed(row.rows):
        values.update(row.ledger.rows[index])
    ledger, decoy = row.ledger, row.ledger.add_decoy(kind, copy.deepcopy(values))
    ledger.originals[decoy] = ledger.originals.get(row.rows[0], row.rows[0])
    return View(ledger, (decoy,), row.path)


def _source(table: Table, purpose: str) -> Source:
    return table.composition.source.stream(f"{purpose}/{table.among.of_records.index(table)}")


def _mistake(table: Table, row: View, kind: str, source: Source) -> tuple[Column, View] | None:
    """A copy of the row with one value mistyped: a number or a date if the row has one."""
    columns = [one for one in table.columns if one.name and one not in table.key]
    # A mistake in an excluded field would test nothing.
    columns = [one for one in columns if row.path or row.ledger.is_target(row.rows[0], one.name)]
    for one in sorted(source.sample(columns, len(columns)), key=lambda one: not one.format):
        wrong = _mistyped(table, one, raw(lookup(row, one.name)), source)
        if wrong is not None:
            return one, altered(row, kind, dict.fromkeys(filter(None, (one.name, one.also)), wrong))
    return None


def wrong_row(table: Table, row: View, source: Source) -> View | None:
    """Failing a likely mistake, a slip in any value that the row prints, its key and its macros' included."""
    printed = _printed(table, row)
    mistake = _mistake(table, row, "superseded", source)
    if mistake and _printed(table, mistake[1]) != printed:
        return mistake[1]
    for field in reversed(printed):
        name = ".".join(field.split(".")[len(row.path) :])
        if row.ledger.is_target(row.rows[0], field):
            # A macro may look the value up, or print it as what it no longer is.
            with suppress(Error, LookupError, TemplateError):
                wrong = altered(row, "superseded", {name: slipped(raw(lookup(row, name)))})
                if _printed(table, wrong).get(field, printed[field]) != printed[field]:
                    return wrong
    return None


def _printed(table: Table, row: View) -> dict[str, str]:
    """The text of each field in a row's own cells."""
    cells = "".join(one.cell(table.composition, row) for one in table.columns)
    marks = (row.ledger.marks[number] for number in marks_in(cells))
    return {field: squeezed(text) for text, claims in marks for field, rows in claims if rows == row.rows}


def altered(row: View, kind: str, values: dict[str, Any]) -> View:
    decoy = copy_of(row, kind)
    data = decoy.data(decoy.rows[0])
    for field, value in values.items():
        parent, _, name = ("", "", field) if field in data else field.rpartition(".")
        holder: Any = lookup(data, parent) if parent else data
        holder[int(name) if isinstance(holder, list) else name] = value
    return decoy


def slipped(value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return type(value)(Decimal(str(value)) + 1)
    return value[:-1] + {"1": "2"}.get(value[-1], "1") if value[-1].isdecimal() else value + value[-1]


def _mistyped(table: Table, column: Column, value: Any, source: Source) -> Any:
    if column.format == "date" and value:
        day = as_date(value) - timedelta(days=source.randint(1, 9))
        return write_date(day, "MM/DD/YYYY" if "/" in value else "YYYY-MM-DD")
    if column.format and value:
        digits = value if isinstance(value, str) else format(Decimal(str(value)), "f")
        place = source.choice([match.start() for match in re.finditer("[1-9]", digits)])
        other = source.choice([digit for digit in "123456789" if digit != digits[place]])
        return type(value)(digits[:place] + other + digits[place + 1 :])
    if type(value) not in (str, int):
        return None
    others = [raw(lookup(source.choice(table.rows), column.name)) for _ in range(8)]
    swaps = [match.start() for match in re.finditer(r"(?=([a-z0-9])(?!\1)[a-z0-9])", str(value))]
    is_free_text = len(set(map(repr, others))) > 4  # not a choice from a list
    if isinstance(value, str) and swaps and is_free_text:
        at = source.choice(swaps)
        return value[:at] + value[at + 1] + value[at] + value[at + 2 :]
    return next((other for other in others if type(other) is type(value) and other != value), None)
