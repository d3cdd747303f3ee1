"""Marks: each printed value is wrapped in a link to a private address, which the PDF then locates for us."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from longlist.corpus.document import Record
from longlist.generator.design.slots import ANCHOR
from longlist.generator.family.items import Item, Links, inside
from longlist.generator.markup.usage import Practice
from longlist.values.locales import HOME, words_of
from longlist.values.text import as_text, printable

SCHEME = "mark:"
MARK = re.compile(rf'<a href="{SCHEME}(\d+)">(.*?)</a>', re.DOTALL)

Claim = tuple[str, tuple[int, ...]]
"""A dotted field, and the rows of the ledger whose value of it is being printed."""
Place = tuple[int | None, str]
"""A record and its dotted field; or None and a dotted path, for a value outside the main list."""


class Mark(NamedTuple):
    """One without claims prints no value, but is a part from which others are worked out."""

    text: str
    claims: tuple[Claim, ...]


@dataclass
class Ledger:
    """A document's rows, and every mark that has been made of their values.

    The rows are its records, then the other `items` of a whole answer, then its decoys.
    """

    records: Sequence[Record]
    rows: list[Record]
    items: Sequence[Item] = ()
    main_list: tuple[str, ...] = ()
    kinds: dict[int, str] = field(default_factory=dict)
    originals: dict[int, int] = field(default_factory=dict)
    """The row that a decoy is a copy of."""
    marks: list[Mark] = field(default_factory=list)
    usage: Practice = field(default_factory=Practice)
    in_report: frozenset[int] | None = None
    """The rows of the items that the report in hand prints, if it has only a share of them."""

    def rewind(self, marks: int, rows: int) -> None:
        """Keep only so many marks and rows, so that a template can be run again."""
        for row in range(rows, len(self.rows)):
            del self.kinds[row]
            self.originals.pop(row, None)
        del self.marks[marks:], self.rows[rows:]
        self.usage.forget(marks, rows)

    def written(self, value: Any) -> str:
        """A value that no filter has formatted, in the document's language."""
        numbers = self.usage.numbers
        if isinstance(value, bool):
            return words_of(numbers).truth(value)
        is_local = isinstance(value, float) and numbers.locale != HOME
        return as_text(value).replace(".", numbers.decimal) if is_local else as_text(value)

    def add_decoy(self, kind: str, values: Record) -> int:
        self.kinds[len(self.rows)] = kind
        self.rows.append(values)
        return len(self.rows) - 1

    @property
    def answers(self) -> range:
        """The rows that are no decoys."""
        return range(len(self.items or self.records))

    @cached_property
    def row_at(self) -> dict[str, int]:
        """The row of each item, by its path in the answer."""
        return {item.path: row for row, item in enumerate(self.items)}

    @cached_property
    def links(self) -> Links:
        return Links.beside(item.values for item in self.items)

    def values(self, row: int) -> Record:
        """A row's part of the answer."""
        return self.items[row].values if self.items else self.records[row]

    def parent(self, row: int) -> int | None:
        """The row of the item that holds this one, unless that is the root."""
        return self.row_at[self.items[row].parent] if self.items and self.items[row].parent else None

    def owner(self, row: int, field: str) -> tuple[int, str]:
        """The row whose own field this is, and what it calls the field: a row inherits its parent's."""
        prefix = f"{self.links.parent}."
        while field.startswith(prefix) and (parent := self.parent(row)) is not None:
            row, field = parent, field.removeprefix(prefix)
        return row, field

    def is_target(self, row: int, field: str) -> bool:
        """Whether a field belongs to the answer: neither a decoy's, nor excluded from its record."""
        if row in self.kinds:
            return False
        row, field = self.owner(row, field)
        values = self.values(row)
        return field in values or field.split(".")[0] in values

    def place(self, row: int, field: str) -> Place:
        """Where the answer has a row's field."""
        row, field = self.owner(row, field)
        if row < len(self.records):
            return row, field
        path, holder = inside(self.items[row].path, field), self.parent(row)
        while holder is not None and holder >= len(self.records):
            holder = self.parent(holder)
        return (None, path) if holder is None else (holder, path[len(self.items[holder].path) + 1 :])

    def name(self, row: int) -> str:
        """A row as an error names it."""
        if row in self.kinds:
            return f"a {self.kinds[row]} decoy"
        return f"record {row}" if row < len(self.records) else self.items[row].path or "the answer"

    def mark(self, text: str, claims: tuple[Claim, ...]) -> Markup:
        text = printable(text)
        self.marks.append(Mark(text, claims))
        return Markup(f'<a href="{SCHEME}{len(self.marks) - 1}">{escape(text)}</a>')


def marks_in(html: str) -> list[int]:
    return [int(match[1]) for match in MARK.finditer(html)]


def sole_mark(html: str) -> int | None:
    """The mark, if the markup holds nothing else."""
    match = MARK.match(html)
    return int(match[1]) if match and match.end() == len(html) else None


def unmarked(html: str) -> str:
    return ANCHOR.sub("", MARK.sub(r"\2", html))
