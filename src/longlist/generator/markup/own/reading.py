"""Which rows of a hand-written table are its headings, which are whose record, and which are neither."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from longlist.generator.markup.marks import SCHEME, Ledger
from longlist.generator.markup.own.cascade import Node
from longlist.generator.markup.views import has

Owner = tuple[int, ...]
"""The rows of the ledger that a table's row is about: one record, or in a lookup table a group."""

_NOT_TEXT = {"img", "svg", "table", "input", "hr"}


class UnreadableError(Exception):
    """A table of records that cannot be rebuilt. The message is a clause that says why."""


class Spot(NamedTuple):
    """A cell in a row. One that `is_merged` into it began in a row above."""

    cell: Node
    column: int
    span: int
    is_merged: bool = False

    def overlaps(self, start: int, end: int) -> bool:
        return self.column < end and start < self.column + self.span


@dataclass(eq=False)
class Tier:
    """A `<tr>`."""

    row: Node
    spots: list[Spot]
    in_head: bool
    owner: Owner = ()

    @property
    def own(self) -> list[Spot]:
        return [one for one in self.spots if not one.is_merged]

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(one.cell) for one in self.own]

    @property
    def shape(self) -> object:
        return self.row.attributes.get("class"), [
            (one.span, one.cell.attributes.get("class")) for one in self.own
        ]


@dataclass(eq=False)
class Listed:
    """A record's `main` row, and all the rows that are `after` it until the next record's."""

    owner: Owner
    main: Tier
    after: list[Tier] = field(default_factory=list)


class Reading(NamedTuple):
    """Of the rows above the first record, `titles` stand above the `heads`, and `opening` beneath them."""

    table: Node
    titles: list[Tier]
    heads: list[Tier]
    opening: list[Tier]
    listed: list[Listed]


def read_table(ledger: Ledger, table: Node) -> Reading | None:
    """None if it lists no records: it may lay out a letterhead, say, or hold only decoys."""
    tiers = [one for one in _tiers(table) if any(one.texts)]
    for tier in tiers:
        tier.owner = _owner(ledger, tier)
    mains = _mains(ledger, tiers)
    if not mains or all(one.owner[0] in ledger.kinds for one in mains):
        return None
    before = tiers[: tiers.index(mains[0])]
    heads = [one for one in before if _is_heading(one, mains[0])]
    if heads:  # A second tier may be one cell, over the records' second lines.
        heads += [one for one in before[before.index(heads[-1]) + 1 :] if one.in_head and not one.owner]
    if len(mains) == 1 and (not heads or len(mains[0].owner) > 1):
        return None  # labels and values, or the heading of a group
    if any(
        one.tag in _NOT_TEXT or "slot" in one.attributes.get("class", "").split()
        for one in table.descendants()
    ):
        raise UnreadableError("its cells hold more than text")
    if len({one.owner for one in mains}) < len(mains):
        raise UnreadableError("a record's rows do not follow one another")
    if any(_holds_others(ledger, one) for one in mains):
        raise UnreadableError("a row holds several records side by side")

    listed: list[Listed] = []
    starts = set(mains)
    for tier in tiers[len(before) :]:
        if tier in starts:
            listed.append(Listed(tier.owner, tier))
        elif not any(tier.texts == head.texts for head in heads):
            listed[-1].after.append(tier)
    # A row above the headings that has its like further down heads only the first group.
    later = [one.shape for row in listed for one in row.after if one.owner != row.owner]
    titles = [one for one in before[: before.index(heads[0])] if one.shape not in later] if heads else []
    return Reading(table, titles, heads, [one for one in before if one not in (*heads, *titles)], listed)


def text_of(node: Node) -> str:
    parts = (one if isinstance(one, str) else text_of(one) for one in node.children)
    return " ".join("".join(parts).split())


def values_in(ledger: Ledger, node: Node) -> list[int]:
    """The marks within an element that print a value."""
    addresses = (one.attributes.get("href", "") for one in node.descendants())
    marks = (int(one.removeprefix(SCHEME)) for one in addresses if one.startswith(SCHEME))
    return [mark for mark in marks if ledger.marks[mark].claims]


def _tiers(table: Node) -> Iterator[Tier]:
    for section in (*table.within("thead"), *table.within("tbody"), *table.within("tfoot")):
        reaching: list[tuple[Spot, int]] = []  # cells from above, with the rows that they have yet to enter
        for row in section.within("tr"):
            spots, column = [spot._replace(is_merged=True) for spot, _ in reaching], 0
            reaching = [(spot, rows - 1) for spot, rows in reaching if rows > 1]
            for cell in row.within("td", "th"):
                while any(one.overlaps(column, column + 1) for one in spots):
                    column += 1
                spots.append(Spot(cell, column, _extent(cell, "colspan")))
                if (rows := _extent(cell, "rowspan")) > 1:
                    reaching.append((spots[-1], rows - 1))
            yield Tier(row, sorted(spots, key=lambda one: one.column), section.tag == "thead")


def _extent(cell: Node, name: str) -> int:
    given = cell.attributes.get(name, "").strip()
    return max(1, int(given)) if given.isdecimal() else 1


def _claimed(ledger: Ledger, tier: Tier) -> list[Owner]:
    return [ledger.marks[mark].claims[0][1] for one in tier.own for mark in values_in(ledger, one.cell)]


def _is_listed(ledger: Ledger, row: int) -> bool:
    return row < len(ledger.records) or row in ledger.kinds


def _owner(ledger: Ledger, tier: Tier) -> Owner:
    """The fewest rows that a value is of. A record goes before an item above or within it."""
    counts = Counter(_claimed(ledger, tier))
    return min(
        counts, key=lambda rows: (len(rows), not _is_listed(ledger, rows[0]), -counts[rows]), default=()
    )


def _holds_others(ledger: Ledger, tier: Tier) -> bool:
    return any(
        rows != tier.owner and rows[0] < len(ledger.records) and tier.owner[0] not in rows
        for rows in _claimed(ledger, tier)
        if tier.owner[0] < len(ledger.records)
    )


def _mains(ledger: Ledger, tiers: Sequence[Tier]) -> list[Tier]:
    """Of each record's rows, the first that has the most cells."""
    owned = [one for one in tiers if one.owner and not one.in_head]
    if not owned:
        return []

    def kind(tier: Tier) -> object:
        return "main" if _is_listed(ledger, tier.owner[0]) else ledger.items[tier.owner[0]].names

    def weight(tier: Tier) -> tuple[int, int]:
        return len(tier.spots), len(_claimed(ledger, tier))

    answers = [one for one in owned if one.owner[0] not in ledger.kinds]
    if not answers:
        return []
    fullest = max([one for one in answers if kind(one) == "main"] or answers, key=weight)
    fewest: dict[int, int] = {}
    for tier in owned:
        for row in tier.owner:
            fewest[row] = min(fewest.get(row, len(tier.owner)), len(tier.owner))
    # A group's heading or total is about records that have rows of their own, and a total is no decoy of a record.
    fields = {ledger.marks[mark].claims[0][0] for one in fullest.own for mark in values_in(ledger, one.cell)}
    own = [
        one
        for one in owned
        if kind(one) == kind(fullest)
        and fewest[one.owner[0]] == len(one.owner)
        and (one.owner[0] not in ledger.kinds or all(has(ledger.rows[one.owner[0]], name) for name in fields))
    ]
    return [
        max(rows, key=lambda one: (len(one.spots), len(_claimed(ledger, one)) > 1))
        for _, rows in groupby(own, key=lambda one: one.owner)
    ]


def _is_heading(tier: Tier, main: Tier) -> bool:
    """Whether a row above the first record heads its columns, and is no title across them."""
    filled = sum(map(bool, tier.texts)) + len(tier.spots) - len(tier.own)
    is_marked = tier.in_head or all(one.cell.tag == "th" for one in tier.own)
    return (
        not tier.owner
        and len(tier.spots) >= min(2, len(main.spots))
        and (is_marked or 2 * filled > len(main.spots))
    )
