"""A table's rows as markup, before any width is known."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count
from typing import Any

from longlist.generator.markup import printing
from longlist.generator.markup.columns import Column
from longlist.generator.markup.tables import mistakes
from longlist.generator.markup.tables.dressing import Dresser
from longlist.generator.markup.tables.own import Aside
from longlist.generator.markup.tables.surplus import surplus
from longlist.generator.markup.tables.table import Table
from longlist.generator.markup.tables.voiding import voided
from longlist.generator.markup.views import View, lookup, raw, together


@dataclass(frozen=True, slots=True)
class Row:
    """`kind` is data, void, band, total, carried or empty. A `label` spans the columns before the first total.

    A `note` is the template's, and a `remark` says why a row is void. `footnotes` go under its part of the table.
    An `aside` is the hand-written row that it prints.
    """

    kind: str
    cells: Sequence[str] = ()
    label: str = ""
    note: str = ""
    group: int = -1
    item: Any = None
    remark: str = ""
    struck: bool = False
    footnotes: tuple[str, ...] = ()
    aside: Aside | None = None


@dataclass(frozen=True)
class Body:
    """`columns` begins with `fixed` columns of the table's own making, `merged` of which are merged downwards."""

    table: Table
    columns: Sequence[Column]
    fixed: int
    merged: int
    banded: bool
    rows: list[Row] = field(default_factory=list)

    @property
    def indented(self) -> bool:
        return self.banded and self.table.design.grouping == "indented"

    def sums(self, kind: str, label: str, amounts: Mapping[str, Decimal], scope: Mapping[str, Any]) -> Row:
        """A line of totals. In a table of records it is a decoy, since an extractor may take it for one."""
        composition, values = self.table.composition, amounts
        if self.table.is_target:
            values = printing.decoy(composition.ledger, kind, **scope, **amounts)  # type: ignore[assignment]
        cells = [one.cell(composition, values) if one.total else "" for one in self.columns]
        return Row("carried" if kind == "carried_forward" else "total", cells, label)

    def amounts(self, items: Sequence[Any]) -> dict[str, Decimal]:
        names = (one.name for one in self.columns if one.total)
        return {name: printing.traced_total(self.table.composition, items, name) for name in names}

    def asides(self, asides: Sequence[Aside], kind: str) -> Iterator[Row]:
        """As a line of totals, or as one of this kind. A part of a table leaves out totals that only the other has."""
        for aside in asides:
            sums = [aside.sums.get(one.name) if one.total else None for one in self.columns]
            if any(sums):
                yield Row("total", [one.html if one else "" for one in sums], aside.label.html, aside=aside)
            elif kind == "band" or not aside.sums:
                yield Row(kind, label=aside.label.html, aside=aside)

    def band(self, items: Sequence[Any], group: int) -> Row:
        composition, shared = self.table.composition, _shared(items)
        parts = [
            f"{one.label}: {cell}" if one.label else cell
            for one in self.table.group
            if (cell := one.cell(composition, shared))
        ]
        return Row("band", label=(" / " if self.table.design.typed else " | ").join(parts), group=group)


def build(table: Table) -> Body:
    composition = table.composition
    merged = bool(table.group) and (table.apply("vertical_merges") or table.is_merged)
    indents = table.design.grouping == "indented" and table.is_target and "merged_cells" not in table.without
    banded = bool(table.group) and not merged and (table.apply("merged_cells") or indents)
    fixed = [] if banded else [replace(one, below=False, total=False) for one in table.group]
    first = next((one for one in table.columns if not one.below), table.columns[0])
    numbered = table.numbered or (first.total and not fixed)  # a total's label needs a column to stand in
    if numbered:
        fixed.append(Column("", composition.say("table.line"), align="right"))
    body = Body(table, [*fixed, *_lowered(table)], len(fixed), len(table.group) if merged else 0, banded)

    voids, corrections = mistakes.superseded(table), mistakes.corrected(table)
    extra = surplus(table, voids)
    table.among.corrections.extend(corrections[number] for number in sorted(corrections))
    numbers = {id(item): number for number, item in enumerate(table.rows)}
    groups, dresser = table.groups(), Dresser(table)
    for index, items in enumerate(groups):
        if banded or (table.subtotal and body.amounts([])):
            dresser.start_group()
        body.rows.extend(body.asides(table.run_of(items[0]).above, "band"))
        if banded:
            body.rows.append(body.band(items, index))
        start, lines = len(body.rows), count(1)
        for item in items:
            number = numbers[id(item)]
            correction = corrections.get(number)
            for kind, printed in (("void", voids.get(number, extra.get(number))), ("data", item)):
                if printed is None:
                    continue
                is_voided = kind == "void" and number in voids
                if merged:
                    is_first = len(body.rows) == start
                    cells = [one.cell(composition, _shared(items)) if is_first else "" for one in table.group]
                else:
                    cells = [] if banded else [one.cell(composition, printed) for one in table.group]
                if numbered:
                    cells.append("" if is_voided else str(next(lines)))
                for one in table.columns:
                    if correction and kind == "data" and one is correction.column:
                        cells.append(dresser.cell(one, correction.wrong, kind))
                    else:
                        cells.append(dresser.cell(one, printed, kind))
                footnotes = dresser.annotate(cells, printed)
                note = printing.shown(table.note(item)) if table.note and kind == "data" else ""
                row = Row(kind, cells, note=note, group=index, item=item, footnotes=footnotes)
                if is_voided:
                    said = voided(composition, table.columns, cells)._asdict()
                    row = replace(row, **said, struck=composition.design.superseded.startswith("struck"))
                body.rows.append(row)
        body.rows.extend(body.asides(table.run_of(items[0]).beneath, "empty"))
        if table.group and table.subtotal and (amounts := body.amounts(items)):
            scope = {one.name: raw(lookup(items[0], one.name)) for one in table.group}
            named = table.group[0].cell(composition, {table.group[0].name: scope[table.group[0].name]})
            body.rows.append(body.sums("subtotal", f"{table.subtotal} {named}", amounts, scope))
    if not table.rows:
        body.rows.append(Row("empty", label=table.empty))
    elif table.total and body.amounts([]) and (not table.group or len(groups) > 1 or not table.subtotal):
        body.rows.append(body.sums("total", table.total, body.amounts(table.rows), {}))
    return body


def _lowered(table: Table) -> list[Column]:
    """The columns, with the last moved beneath the row if a stressor needs rows of several lines and there are none."""
    columns = list(table.columns)
    if all(one.below for one in columns):
        columns[0] = replace(columns[0], below=False)
    needed = table.wants("row_split_across_pages") or (table.wants("multi_row") and not table.note)
    if needed and sum(one not in table.key for one in columns) > 1 and not any(one.below for one in columns):
        last = max((n for n, one in enumerate(columns) if one not in table.telling), default=-1)
        columns[last] = replace(columns[last], below=True)
    return columns


def _shared(items: Sequence[Any]) -> Any:
    return together(items) if isinstance(items[0], View) else items[0]
