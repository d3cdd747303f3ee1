"""The `table` function: what a table holds, and the stressors that change that."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from longlist.corpus.document import leaves
from longlist.generator.design.definition import Design
from longlist.generator.markup.columns import Column, as_columns
from longlist.generator.markup.composition import Block, Composition, Deferred
from longlist.generator.markup.printing import shown
from longlist.generator.markup.tables.figures import styled
from longlist.generator.markup.tables.overflow import with_remarks
from longlist.generator.markup.tables.own import Run, TableLook
from longlist.generator.markup.views import View, has, lookup, raw, together
from longlist.support.errors import Error, unknown


@dataclass
class Tables:
    """What the tables of one document share. `of_records` leaves out support tables."""

    composition: Composition
    of_records: "list[Table]" = field(default_factory=list)
    corrections: "list[Correction]" = field(default_factory=list)
    key_counts: dict[tuple[str, ...], Counter[tuple[str, ...]]] = field(default_factory=dict)
    fields: set[str] = field(default_factory=set)

    def check_design(self) -> None:
        """Refuse a width, an alignment or a colour for a field that the document does not have."""
        design, ledger = self.composition.design, self.composition.ledger
        traits = ("column_widths", "column_aligns", "column_colours")
        named = {name: trait for trait in reversed(traits) for name in getattr(design, trait)}
        strange = sorted(named.keys() - self.fields)
        if not strange or not ledger.records:
            return
        known = self.fields.union(*ledger.rows, (name for row in ledger.rows for name, _ in leaves(row)))
        for name in strange:
            if name not in known:
                raise Error(f'the trait "{named[name]}": {unknown("field", name, sorted(known - {""}))}')

    def counts(self, names: tuple[str, ...]) -> Counter[tuple[str, ...]]:
        """How many of the document's records, and of its other items, have each value of these fields."""
        if names not in self.key_counts:
            rows = (self.composition.ledger.rows[row] for row in self.composition.ledger.answers)
            having = (row for row in rows if all(has(row, name) for name in names))
            self.key_counts[names] = Counter(tuple(repr(lookup(row, n)) for n in names) for row in having)
        return self.key_counts[names]

    @property
    def main(self) -> "Table | None":
        """The longest table of the main list's records, where stressors that must happen somewhere do."""
        count = len(self.composition.ledger.records)
        return max(
            self.of_records, key=lambda one: (one.rows[0].rows[0] < count, len(one.rows)), default=None
        )


@dataclass(frozen=True, eq=False)
class Table(Block):
    """`rows` are views, or plain data in a support table. `key` identifies a row within the whole document.

    One that was written by hand has its own `look`, and `runs` by each record's row of the ledger. Its `scope` is
    what the headings above a run print, and it `is_merged` if the template merged its `group` downwards. The
    `telling` columns say which of its rows are decoys, and so stay with them.
    """

    among: Tables = field(repr=False)
    rows: Sequence[Any]
    columns: Sequence[Column]
    title: str = ""
    group: Sequence[Column] = ()
    key: Sequence[Column] = ()
    note: Callable[[Any], Any] | None = None
    numbered: bool = False
    total: str = ""
    subtotal: str = ""
    empty: str = ""
    size: float | None = None
    without: frozenset[str] = frozenset()
    look: TableLook | None = None
    runs: Mapping[int, Run] = field(default_factory=dict)
    scope: Sequence[Column] = ()
    is_merged: bool = False
    telling: Sequence[Column] = ()

    @property
    def composition(self) -> Composition:
        return self.among.composition

    @property
    def design(self) -> Design:
        return self.look.design if self.look else self.composition.design

    @property
    def is_target(self) -> bool:
        return bool(self.runs) or (
            bool(self.rows) and isinstance(self.rows[0], View) and self.rows[0].is_target
        )

    @property
    def is_main(self) -> bool:
        return self is self.among.main

    def wants(self, switch: str) -> bool:
        if switch == "row_split_across_pages" and self in self.composition.abreast:
            return False  # the other table's rows would stand between a row and its tail
        return self.composition.wants(switch) and switch not in self.without and self.is_target

    def apply(self, switch: str) -> bool:
        return self.wants(switch) and self.composition.apply(switch)

    def groups(self) -> list[list[Any]]:
        if self.runs:  # They keep their order, as a total or a heading may be of several.
            ordered = sorted(self.rows, key=lambda row: self.run_of(row).number)
            return [list(rows) for _, rows in groupby(ordered, key=lambda row: self.run_of(row).number)]
        groups: dict[str, list[Any]] = {}
        for row in self.rows:
            groups.setdefault(repr(values_of(row, self.group)), []).append(row)
        return list(groups.values())

    def run_of(self, row: Any) -> Run:
        return self.runs[row.rows[0]] if self.runs else Run(0)

    def placed(self, *, to_end: bool | None = None) -> Markup:
        """Put the table here or, given `to_end`, in a later section."""
        if self.is_target:
            self.among.of_records.append(self)
        return self.composition.place(self if to_end is None else Deferred(self, to_end))


class Correction(NamedTuple):
    table: Table
    row: View
    column: Column
    wrong: View


def table(
    tables: Tables,
    rows: Any,
    columns: Any,
    *,
    title: Any = None,
    group: Any = None,
    key: Any = None,
    split: str | None = None,
    note: Callable[[Any], Any] | None = None,
    numbered: bool = False,
    total: Any = ...,
    subtotal: Any = ...,
    empty: Any = ...,
    size: float | None = None,
    without: Sequence[str] = (),
) -> Markup:
    """The labels that are left out are the catalogue's."""
    composition, rows = tables.composition, list(rows)
    own, groups = as_columns(composition, columns, rows), as_columns(composition, group, rows)
    tables.fields.update(one.name for one in (*own, *groups))
    aligns = composition.design.column_aligns
    own, groups = (
        [replace(one, align=aligns.get(one.name, one.align)) for one in part] for part in (own, groups)
    )
    if all(one.below for one in own):
        raise Error("a table needs at least one column that is not `below`")
    if not all(one.name for one in groups):
        raise Error("`group` takes columns that show fields, not macros")
    named = {one.name: one for one in (*groups, *own)}
    keys = [named.get(one.name, one) for one in as_columns(composition, key, rows)]
    own = [one if one in keys else styled(composition, one, rows) for one in own]
    for switch in without:
        composition.wants(switch)
    whole = Table(
        tables,
        rows,
        own,
        title=shown(title),
        group=groups,
        key=keys,
        note=note,
        numbered=numbered,
        total=composition.say("table.total") if total is ... else shown(total or None),
        subtotal=composition.say("table.total") if subtotal is ... else shown(subtotal or None),
        empty=composition.say("table.empty") if empty is ... else shown(empty),
        size=size and composition.design.scaled(size),
        without=frozenset(without),
    )
    return printed(whole, split)


def printed(whole: Table, split: str | None = None) -> Markup:
    """The placeholders of a table, in two parts if a switch asks for that."""
    composition = whole.composition
    if whole.is_target and len(whole.key) > 1 and "repeated_keys" not in composition.applied:
        own_keys = Counter(key[-1] for key in key_counts(whole))
        if max(own_keys.values(), default=0) > 1:
            composition.applied.add("repeated_keys")
    return _split(whole, split) or _overflowing(whole).placed()


def _overflowing(table: Table) -> Table:
    if not (table.design.overflow and table.is_target):
        return table
    source = table.composition.source.stream(f"overflow/{len(table.among.of_records)}")
    heading = table.composition.say("table.office_use")
    return replace(table, columns=with_remarks(table.columns, heading, source))


def values_of(row: Any, columns: Sequence[Column]) -> tuple[Any, ...]:
    return tuple(raw(lookup(row, one.name)) for one in columns)


def key_counts(table: Table) -> Counter[tuple[str, ...]]:
    return table.among.counts(tuple(one.name for one in table.key))


def _split(whole: Table, at: str | None) -> Markup | None:
    """Print a keyed table as two that share only the key. The second is shuffled, so position joins nothing."""
    composition = whole.composition
    rest = [one for one in whole.columns if one not in whole.key and one not in whole.telling]
    switches = [s for s in ("split_records", "cross_section_join", "long_range_evidence") if whole.wants(s)]
    if not whole.key or len(rest) < 2 or not switches:
        return None
    names = [one.name for one in rest]
    if at is not None and at not in names[1:]:
        raise Error(f'`split` names "{at}", which is not a later column of the table')
    # The second part must hold some of the answer, or nobody would need to join it.
    answers = [
        n
        for n, name in enumerate(names)
        if not name or composition.ledger.is_target(whole.rows[0].rows[0], name)
    ]
    middle = min((len(rest) + 1) // 2, answers[-1] if answers[1:] else len(rest))
    moved = rest[names.index(at) if at else middle :]
    composition.applied.update(switches, ["split_records"])

    source = composition.source.stream(f"split/{len(whole.among.of_records)}")
    groups = [source.sample(rows, len(rows)) for rows in whole.groups()]
    keys = [replace(one, below=False) for one in whole.columns if one in whole.key]
    # Keys that a heading prints for the first table must be printed again for the second, which may be far away.
    outer = [one for one in whole.key if one not in whole.columns and one not in whole.group]
    varying = [one for one in outer if len({repr(values_of(row, [one])) for row in whole.rows}) > 1]
    scope = [
        f"{one.label} {one.cell(composition, together(whole.rows))}" for one in outer if one not in varying
    ]
    label = composition.say("table.second_part")
    title = [label, *scope] if scope or not whole.title else [whole.title, label]
    rows = [row for rows in source.sample(groups, len(groups)) for row in rows]
    rows = [row for row in rows if row.is_target or not whole.telling]
    columns = [*varying, *keys, *moved] if keys or varying else [replace(one, below=False) for one in moved]
    second = replace(whole, rows=rows, columns=columns, title=" - ".join(title), note=None, numbered=False)
    kept = [*varying, *(one for one in whole.columns if one not in moved)]
    first = _overflowing(replace(whole, columns=kept)).placed()
    if switches == ["split_records"]:
        return first + second.placed()
    return first + second.placed(to_end="long_range_evidence" in switches)
