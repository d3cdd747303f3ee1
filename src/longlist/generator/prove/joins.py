"""Proof that a reader can put each record together from the blocks that print it.

A printed value stays in force until a value that shares no record with it is printed. A heading therefore governs
the rows beneath it, and a row ends where the next begins. A *block* is all that is in force for a record at once.
A second block can be joined to what is known when the fields that both print determine the rest of it.

In a whole answer each item of each list is such a record, and an item's values serve all the items within it.
What is known of one must also tell its parent from every other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from longlist.corpus.document import leaves
from longlist.generator.family.items import PARENT
from longlist.generator.markup.marks import Ledger

Fields = frozenset[str]
_DEEPER = "\0"


def unjoinable(ledger: Ledger, order: Iterable[int]) -> Iterator[tuple[int, list[str]]]:
    """Each row that cannot be assembled, with the fields that no key leads to. `order` lists printed marks.

    Where only its parent is in doubt, those are `[PARENT]`.
    """
    tree = _Tree(ledger)

    def values(row: int, fields: Fields) -> tuple[Any, ...]:
        return (tree.kinds[row], *map(tree.flat[row].get, sorted(fields)))

    @cache
    def ambiguous(key: Fields, rest: Fields) -> set[tuple[Any, ...]]:
        seen: defaultdict[tuple[Any, ...], set[tuple[Any, ...]]] = defaultdict(set)
        for row in ledger.answers:
            seen[values(row, key)].add(values(row, rest))
        return {value for value, found in seen.items() if len(found) > 1}

    @cache
    def alike(key: Fields) -> Counter[tuple[Any, ...]]:
        return Counter(values(row, key) for row in tree.children)

    def reached(row: int, known: Fields, blocks: Sequence[Fields]) -> Fields:
        for block in blocks:
            key, rest = block & known, block - known
            if rest and values(row, key) not in ambiguous(key, rest):
                return reached(row, known | block, blocks)
        return known

    def lacking(row: int, needed: Fields, known: Fields) -> Fields:
        parent = ledger.parent(row)
        if parent is None or not needed <= known:
            return needed - known
        key = frozenset(field for field in known if field.count(_DEEPER) < tree.depth(row))
        return frozenset([PARENT] if alike(key)[values(parent, key)] > 1 else [])

    for row, blocks in sorted(_blocks(tree, order).items()):
        names = [*(field for field, _ in leaves(ledger.values(row))), *ledger.usage.operands]
        own = (tree.name(row, field) for field in names)
        needed = frozenset().union(*blocks).intersection(own)
        if not needed or any(not lacking(row, needed, block) for block in blocks):
            continue
        gaps = (lacking(row, needed, reached(row, start, blocks)) for start in blocks)
        if best := min(gaps, key=lambda gap: (len(gap - {PARENT}), len(gap))):
            yield row, sorted(field.lstrip(_DEEPER) for field in best)


class _Tree:
    """The answer's rows by descent. A field is named with its owner's depth, alike for all that inherit it."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.children: dict[
            int, list[int]
        ] = {}  # of each item whose list has parents in it, even if it has none
        lists = {item.names for item in ledger.items if item.parent}
        for row, item in enumerate(ledger.items):
            if item.path and any(names[: len(item.names)] == item.names != names for names in lists):
                self.children[row] = []
        for row in range(len(ledger.items)):
            if (parent := ledger.parent(row)) is not None:
                self.children[parent].append(row)

    @cached_property
    def flat(self) -> list[dict[str, Any]]:
        rows = self.ledger.rows
        return [
            {self.name(row, field): value for field, value in leaves(rows[row])}
            for row in self.ledger.answers
        ]

    @cached_property
    def kinds(self) -> list[object]:
        items, rows = self.ledger.items, self.ledger.rows
        return [
            (items[row].names if items else (), str(rows[row].get("record_type")))
            for row in self.ledger.answers
        ]

    def depth(self, row: int) -> int:
        parent = self.ledger.parent(row)
        return 0 if parent is None else 1 + self.depth(parent)

    def name(self, row: int, field: str) -> str:
        if not self.children:
            return field
        row, field = self.ledger.owner(row, field)
        return _DEEPER * self.depth(row) + field

    def served(self, rows: Sequence[int], field: str) -> frozenset[int]:
        """The rows, all within them, and their parents as far up as the field's owner."""
        if not self.children:
            return frozenset(rows)
        found = list(rows)
        for row in found:
            found += self.children.get(row, ())
        for row in rows:
            owner = self.ledger.owner(row, field)[0]
            while row != owner and (parent := self.ledger.parent(row)) is not None:
                found.append(row := parent)
        return frozenset(found)


def _blocks(tree: _Tree, order: Iterable[int]) -> dict[int, list[Fields]]:
    ledger = tree.ledger
    root = ledger.row_at.get("")  # There is only one, so its fields need no key.
    blocks: defaultdict[int, list[Fields]] = defaultdict(list)
    in_force: dict[frozenset[int], set[str]] = {}
    shared: dict[Fields, Fields] = {}

    def close(groups: list[frozenset[int]]) -> None:
        for row in frozenset().union(*groups):
            block = frozenset().union(*(fields for rows, fields in in_force.items() if row in rows))
            if not any(block <= other for other in blocks[row]):
                blocks[row].append(shared.setdefault(block, block))
        for group in groups:
            del in_force[group]

    for number in order:
        claims = [
            (tree.name(own[0], field), tree.served(own, field))
            for field, claimed in ledger.marks[number].claims
            # A heading may stand over records and decoys alike.
            if (own := [row for row in claimed if row not in ledger.kinds]) and own[0] != root
        ]
        if claims:
            if ended := [group for group in in_force if all(group.isdisjoint(rows) for _, rows in claims)]:
                close(ended)
            for field, rows in claims:
                in_force.setdefault(rows, set()).add(field)
    close(list(in_force))
    return blocks
