"""What a `Table` keeps of the `<table>` that it was rebuilt from: its cells as written, its other rows, its look."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any, NamedTuple

from markupsafe import escape

from longlist.generator.design.definition import Design
from longlist.generator.markup import printing
from longlist.generator.markup.columns import Column
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.marks import MARK
from longlist.generator.markup.views import View, lookup

CAPITALS = '<span class="capitals">'
"""Opens text that the template's CSS puts in capitals. It is written in them too, so that it can be measured."""


class CellLook(NamedTuple):
    """CSS classes, and the points that they take above and beneath the text."""

    classes: str
    around: float


class Written(NamedTuple):
    """A cell as inline markup. `fields` names, by its mark, each value of its row that can be printed again."""

    html: str
    look: CellLook
    fields: Mapping[int, str] = {}


class Aside(NamedTuple):
    """A row that is no record. Its `sums` stand in their columns, by field, and all else is in its `label`."""

    label: Written
    sums: Mapping[str, Written]


class Run(NamedTuple):
    """Records that follow one another with nothing between, and the rows around them."""

    number: int
    above: Sequence[Aside] = ()
    beneath: Sequence[Aside] = ()


@dataclass(frozen=True, eq=False)
class TableLook:
    """`design` has the table's own geometry. The looks serve where the template wrote no such cell.

    `below` is that of any lines under a row, which `indents` or not. A table that `is_snug` was given no width.
    """

    design: Design
    classes: str
    head: CellLook
    cell: CellLook
    below: CellLook | None
    band: CellLook
    indents: bool
    is_snug: bool


@dataclass(frozen=True, eq=False)
class OwnColumn(Column):
    """`written` has each record's cell, by its row of the ledger. A copy of a record prints its own values in that
    cell, and anything else, such as a sum, prints its value in the `sample`. `head` is its heading's look.

    It `is_bare` if a cell holds one value and at most a sign or a unit. If it `has_label`, it needs none beneath a row.
    """

    written: Mapping[int, Written] = field(default_factory=dict, repr=False)
    sample: Written | None = field(default=None, repr=False)
    head: CellLook | None = field(default=None, repr=False)
    is_bare: bool = field(default=False, repr=False)
    has_label: bool = field(default=False, repr=False)

    @property
    def label(self) -> str:
        return printing.tidy(self.full_heading.replace("<br>", " "))

    @property
    def inline_label(self) -> str:
        return "" if self.has_label else self.label

    def cell_of(self, row: Any) -> Written | None:
        if not isinstance(row, View):
            return None
        first = row.ledger.originals.get(row.rows[0], row.rows[0])
        return self.written.get(first, None if first in row.ledger.answers and self.written else self.sample)

    def cell(self, composition: Composition, row: Any) -> str:
        if not (written := self.cell_of(row)):
            return ""
        ledger, first = composition.ledger, len(composition.ledger.marks)
        is_copy = row.rows[0] in ledger.kinds and row.rows[0] not in self.written
        # A sum of plain figures has their decimal places.
        html = reprinted(
            composition, written, row, self.options if written is self.sample else {}, is_copy=is_copy
        )
        for mark in range(first, len(ledger.marks)):
            ledger.usage.headings.setdefault(mark, self.label)
        return html


def reprinted(
    composition: Composition,
    written: Written,
    row: View,
    figures: Mapping[str, Any] = {},
    *,
    is_copy: bool = False,
) -> str:
    """A cell with this row's values. Those that are not the row's stay, and in a copy are no more than text."""

    def again(mark: re.Match[str]) -> str:
        number = int(mark[1])
        if number not in written.fields:
            return mark[2] if is_copy else mark[0]
        value = lookup(row, written.fields[number])
        if way := composition.ways.get(number):
            value = way.write(value)
        elif figures:
            value = printing.number(composition, value, **figures)
        html = printing.shown(value)
        return in_capitals(html) if written.html.endswith(CAPITALS, 0, mark.start()) else html

    return MARK.sub(again, written.html)


def in_capitals(html: str) -> str:
    return re.sub(r"(<[^>]*>)|[^<]+", lambda part: part[1] or str(escape(unescape(part[0]).upper())), html)
