"""The state that a template builds up while it runs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from longlist.corpus.document import leaves
from longlist.generator.design.definition import Design
from longlist.generator.design.request import DesignRequest
from longlist.generator.family.shares import Share
from longlist.generator.family.source import Source
from longlist.generator.family.stressors import SWITCHES
from longlist.generator.markup.marks import Ledger
from longlist.support.errors import Error, unknown
from longlist.values.locales import Locale, load_locale
from longlist.values.text import squeezed

_PLACEHOLDER = re.compile(r"<!--block (\d+)-->")
_ROOMY = 3  # points of padding
_OPENED, _CLOSED = re.compile(r"<(?:div|section|table)\b"), re.compile("</(?:div|section|table)>")


class Block:
    """What a template function prints: its content, without widths or page breaks."""


class Section(NamedTuple):
    """The start of a new page. `header` and `footer` replace the document's running texts until the next."""

    landscape: bool | None = None
    header: str | None = None
    footer: str | None = None


class Deferred(NamedTuple):
    """A block that goes in a section of its own: after the current one, or at the end of the document."""

    block: Block
    to_end: bool


class Sender(NamedTuple):
    """Whom a letterhead names."""

    name: str
    lines: Sequence[Any]


class Bound(NamedTuple):
    """A report that is bound in: its template, who issued it, and what the template gets beside the usual.

    One of `--issuers` has a `share` of the answer, and `senders` to print in place of the firms so named.
    It `leads` if it opens the document, and so has the document's design.
    """

    template: str
    issuer: str
    variables: dict[str, Any]
    share: Share | None = None
    senders: Mapping[str, Sender] = {}
    leads: bool = False


class Reckoning(NamedTuple):
    """A field that is printed only through others, by a rule of `corpus.derived`."""

    rule: str
    field: str
    operands: tuple[str, ...]


class Way(NamedTuple):
    """How a template's filter printed a value, so that another can be printed alike."""

    format: str | None
    write: Callable[[Any], str]


@dataclass
class Composition:
    """What one template makes: a whole document, or a report that its `binder` binds in.

    `applied` holds the switches that have taken effect on it. `issuers` is how many reports it is asked to bind.
    """

    ledger: Ledger
    source: Source
    request: DesignRequest
    design: Design
    switches: frozenset[str]
    running: dict[str, str]
    folder: Path = Path()  # the template's
    applied: set[str] = field(default_factory=set)
    items: list[Block | Section | Deferred] = field(default_factory=list)
    letterheads: list[str] = field(default_factory=list)
    abreast: set[Block] = field(default_factory=set)
    reports: list[Bound] = field(default_factory=list)
    binder: "Composition | None" = None
    bound: Bound | None = None
    senders: list[Sender] = field(default_factory=list)
    has_conventions: bool = False  # whether the template has placed them
    states_first: bool = False  # whether they would have a page to themselves at the end
    first_mark: int = 0
    reckonings: list[Reckoning] = field(default_factory=list)
    issuers: int = 1
    ways: dict[int, Way] = field(default_factory=dict)  # by mark

    @property
    def is_cramped(self) -> bool:
        """Whether columns may stand as close as words do, so that a dash or a space could join two figures."""
        return self.wants("tight_columns") or (not self.design.typed and self.design.padding < _ROOMY)

    @property
    def share(self) -> Share | None:
        return self.bound.share if self.bound else None

    @property
    def other_sender(self) -> Sender | None:
        """The firm that stands in for the one on the first letterhead, unless the template has chosen another."""
        return self.bound.senders.get(self.senders[0].name) if self.bound and self.senders else None

    @property
    def forces_breaks(self) -> bool:
        """Whether a switch may end a page early. If it did in every report, half of a stack would be all but blank."""
        return not self.binder or any(one is self.bound for one in self.binder.reports[::3])

    @cached_property
    def field_words(self) -> frozenset[str]:
        """The words in the names of the answer's fields."""
        if self.binder:
            return self.binder.field_words
        names = {name for row in self.ledger.answers for name in self.ledger.rows[row]}
        return frozenset(word.lower() for name in names for word in re.findall(r"[^\W\d_][^\W\d_A-Z]*", name))

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been printed yet."""
        return not self.items and len(self.ledger.marks) == self.first_mark

    def is_value(self, sign: str) -> bool:
        """Whether the answer holds this text, which then cannot stand for anything else."""
        return squeezed(sign) in (self.binder or self)._texts

    @cached_property
    def _texts(self) -> frozenset[str]:
        values = (value for row in self.ledger.answers for _, value in leaves(self.ledger.values(row)))
        return frozenset(squeezed(value) for value in values if isinstance(value, str))

    def wants(self, switch: str) -> bool:
        if switch not in SWITCHES:
            raise unknown("stressor", switch, SWITCHES)
        return switch in self.switches

    def apply(self, switch: str) -> bool:
        """Whether a switch is on. If it is, the caller makes it true of the document, which is tagged with it."""
        if self.wants(switch):
            self.applied.add(switch)
        return self.wants(switch)

    def pick(self, *options: Any) -> Any:
        """One of the options, by the seed. The same options always give the same one, wherever they are asked."""
        return self.source.stream(f"pick/{options!r}").choice(options)

    @property
    def locale(self) -> Locale:
        return load_locale(self.source.locale)

    def wording(self, key: str) -> Any:
        """An entry of the catalogue. Where it lists several, the seed picks one."""
        entry = self.locale[key]
        return self.pick(*entry) if isinstance(entry, tuple) else entry

    def say(self, key: str, /, **html: object) -> str:
        """A wording as markup, with markup in its placeholders."""
        return str(escape(self.wording(key))).format(**html)

    def place(self, item: Block | Section | Deferred) -> Markup:
        """A placeholder that stands in the template's output for something that is paginated afterwards."""
        self.items.append(item)
        return Markup(f"<!--block {len(self.items) - 1}-->")

    def unpack(self, html: str) -> Iterator[Block | Section | Deferred | str]:
        """The items in a template's output, and the markup between them."""
        for index, token in enumerate(_PLACEHOLDER.split(html)):
            if index % 2:
                yield self.items[int(token)]
            elif token.strip():
                if len(_OPENED.findall(token)) != len(_CLOSED.findall(token)):
                    raise Error(
                        "an element is left open; close it, and keep table(), cards(), prose() and section() "
                        f"outside any element (near {' '.join(token.split())[:60]!r})"
                    )
                yield token
