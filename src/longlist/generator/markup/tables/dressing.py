"""What a design does to single cells: signs for nothing, currency signs on first rows only, and footnote marks."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from longlist.generator.markup.columns import Column
from longlist.generator.markup.printing import shown
from longlist.generator.markup.tables.figures import symbol_of
from longlist.generator.markup.tables.table import Table
from longlist.generator.markup.views import View, lookup, raw

_MARKS = {"digits": "123", "letters": "abc", "signs": "*\u2020\u2021"}
_TYPED_MARKS = ("*", "**", "***")  # A line printer raises nothing.
_NOTED = 0.04  # the share of rows with a footnote


class Dresser:
    """Fills a table's own cells, row after row."""

    def __init__(self, table: Table) -> None:
        self._table, self._design = table, table.design
        self._nothing = _nothing(table)
        self._signed: set[str] = set()
        self._figures = [
            place
            for place, one in enumerate(table.columns, -len(table.columns))
            if one.name and one.align == "right" and one not in table.key
        ]
        self._noted: dict[int, tuple[str, str]] = {}
        if self._design.footnotes != "none" and self._figures and table.is_target:
            self._choose_notes()

    def start_group(self) -> None:
        """After a heading or a total, a row is a first row again."""
        self._signed.clear()

    def cell(self, column: Column, printed: Any, kind: str) -> str:
        composition = self._table.composition
        if not column.name or column.below:
            return column.cell(composition, printed)
        if self._design.currency.startswith("first") and (column.sign or symbol_of(composition, column)):
            value = raw(lookup(printed, column.name))
            if column.name in self._signed and not isinstance(value, str):
                column = replace(column, options={**column.options, "symbol": ""}, sign="")
            elif kind == "data" and value is not None:
                self._signed.add(column.name)
        html = column.cell(composition, printed)
        if self._nothing and not html and isinstance(printed, View) and lookup(printed, column.name) is None:
            composition.ledger.usage.notations["nothing"] = (self._nothing,)
            return self._nothing
        return html

    def annotate(self, cells: list[str], row: Any) -> tuple[str, ...]:
        """Put a mark on one of a row's figures if it is to have one, and give the footnote."""
        if id(row) not in self._noted:
            return ()
        mark, note = self._noted[id(row)]
        filled = [place for place in self._figures if cells[place] not in ("", self._nothing)]
        if not filled:
            return ()
        cells[filled[row.rows[0] % len(filled)]] += mark
        row.ledger.usage.notations["footnotes"] = ()
        return (f"{mark} {note}",)

    def _choose_notes(self) -> None:
        table, composition = self._table, self._table.composition
        marks = (
            _TYPED_MARKS
            if self._design.typed
            else [f'<sup class="mark">{m}</sup>' for m in _MARKS[self._design.footnotes]]
        )
        drawn = composition.source.stream("footnotes").sample(
            composition.locale["table.footnotes"], len(marks)
        )
        notes = list(zip(marks, map(shown, drawn), strict=True))
        source = composition.source.stream(f"footnotes/{table.among.of_records.index(table)}")
        rows = [row for row in table.rows if source.random() < _NOTED]
        if not rows and table.is_main:
            rows = [source.choice(table.rows)]
        # Marks come into use in their order.
        self._noted = {id(row): notes[source.randint(0, 2) if n > 2 else n] for n, row in enumerate(rows)}


def _is_ledger(table: Table) -> bool:
    """Whether a table has figures that take turns, as debits and credits do. Its empty cells are left blank."""
    figures = [one for one in table.columns if one.name and one.align == "right"]
    filled = [
        {number for number, row in enumerate(table.rows) if lookup(row, one.name) is not None}
        for one in figures
    ]
    return any(one.also for one in figures) or any(
        first and second and first.isdisjoint(second) and len(first | second) == len(table.rows)
        for first, second in combinations(filled, 2)
    )


def _nothing(table: Table) -> str:
    composition = table.composition
    sign = table.design.nothing
    if sign == "blank" or _is_ledger(table):
        return ""
    if composition.is_cramped and not sign[0].isalpha():
        sign = "n/a"
    if sign[0].isalpha():
        sign = composition.locale["cell.not_available" if sign == "N/A" else "cell.not_available_small"]
    return "" if composition.is_value(sign) else sign
