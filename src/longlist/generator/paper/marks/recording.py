"""What the pen did to a part, and how that goes into the document's evidence, decoys and HTML."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from longlist.corpus.document import CROSSED, PEN, PEN_STRUCK, STET, Box, Decoy, Document, Evidence, Fragment
from longlist.generator.markup.marks import MARK, SCHEME, Ledger
from longlist.generator.paper.marks.names import MARKS
from longlist.generator.prove.proof import bait

if TYPE_CHECKING:
    from longlist.generator.paper.marks.desk import Bait, Written

_Line = TypeVar("_Line", Evidence, Fragment)
Changes = Mapping[int, tuple[str, Sequence[float]]]
"""By mark, its new text, which is empty if it is left out, and the width of each of its lines."""


class Penned(NamedTuple):
    """`restored` holds the page and the box of each typed value that "stet" keeps."""

    applied: frozenset[str] = frozenset()
    retyped: Changes = {}  # noqa: RUF012
    written: "Sequence[Written]" = ()
    baits: "Sequence[Bait]" = ()
    restored: frozenset[tuple[int, Box]] = frozenset()


def retyped(html: str, changes: Changes) -> str:
    widths = {mark: iter(own) for mark, (_, own) in changes.items()}

    def slot(match: re.Match[str]) -> str:
        mark = int(match[1])
        if mark not in changes:
            return match[0]
        text = escape(changes[mark][0]).replace(" ", "&#160;")
        link = text and f'<a href="{SCHEME}{mark}">{text}</a>'
        return f'<span style="display:inline-block;width:{next(widths[mark]):.3f}pt">{link}</span>'

    return MARK.sub(slot, html) if changes else html


def recorded(document: Document, ledger: Ledger, parts: Sequence[Penned]) -> Document:
    """The document, whose proof took every value for type, with the pen's share in it made known."""
    written = {(one.page, one.box): one for part in parts for one in part.written}
    restored = frozenset().union(*(part.restored for part in parts))

    def carried(line: _Line) -> _Line:
        if one := written.get((line.page, line.box)):
            return replace(line, text=one.text, carrier=PEN, drawn=one.drawn)
        return replace(line, drawn=STET) if (line.page, line.box) in restored else line

    decoys = [
        Decoy(one.kind, bait(ledger.rows[one.row], ledger.links) | {one.field: one.value}, one.fragments)
        for part in parts
        for one in part.baits
    ]
    return replace(
        document,
        evidence=tuple(map(carried, document.evidence)),
        other_evidence=tuple(map(carried, document.other_evidence)),
        decoys=(*map(_crossed, document.decoys), *decoys),
        marks=tuple(name for name in MARKS if any(name in part.applied for part in parts)),
    )


def _crossed(decoy: Decoy) -> Decoy:
    if decoy.kind != PEN_STRUCK:
        return decoy
    return replace(decoy, fragments=tuple(replace(one, drawn=CROSSED) for one in decoy.fragments))
