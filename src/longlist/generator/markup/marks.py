"""Marks: each printed value is wrapped in a link to a private address, which the PDF then locates for us."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup, escape

from longlist.corpus.document import Record
from longlist.generator.markup.usage import Usage
from longlist.values.text import printable

SCHEME = "mark:"
_MARK = re.compile(rf'<a href="{SCHEME}(\d+)">(.*?)</a>', re.DOTALL)

Claim = tuple[str, tuple[int, ...]]
"""A dotted field, and the rows of the ledger whose value of it is being printed."""


class Mark(NamedTuple):
    text: str
    claims: tuple[Claim, ...]


@dataclass
class Ledger:
    """A document's records, then its decoys, and every mark that has been made of their values."""

    records: Sequence[Record]
    rows: list[Record]
    kinds: dict[int, str] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def add_decoy(self, kind: str, values: Record) -> int:
        self.kinds[len(self.rows)] = kind
        self.rows.append(values)
        return len(self.rows) - 1

    def is_target(self, row: int, field: str) -> bool:
        """Whether a field belongs to the answer: neither a decoy's, nor excluded from its record."""
        return row < len(self.records) and (
            field in self.records[row] or field.split(".")[0] in self.records[row]
        )

    def mark(self, text: str, claims: tuple[Claim, ...]) -> Markup:
        text = printable(text)
        self.marks.append(Mark(text, claims))
        return Markup(f'<a href="{SCHEME}{len(self.marks) - 1}">{escape(text)}</a>')


def marks_in(html: str) -> list[int]:
    return [int(match[1]) for match in _MARK.finditer(html)]


def unmarked(html: str) -> str:
    return _MARK.sub(r"\2", html)
