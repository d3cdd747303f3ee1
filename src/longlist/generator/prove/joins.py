"""Proof that a reader can put each record together from the blocks that print it.

A printed value stays in force until a value that shares no record with it is printed. A heading therefore governs
the rows beneath it, and a row ends where the next begins. A *block* is all that is in force for a record at once.
A second block can be joined to what is known when the fields that both print determine the rest of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from longlist.corpus.document import leaves
from longlist.generator.markup.marks import Ledger

Fields = frozenset[str]


def unjoinable(ledger: Ledger, order: Iterable[int]) -> Iterator[tuple[int, list[str]]]:
    """Each record that cannot be assembled, with the fields that no key leads to. `order` lists printed marks."""
    rows = ledger.rows[: len(ledger.records)]

    @cache
    def flat() -> list[dict[str, Any]]:
        return [dict(leaves(row)) for row in rows]

    def values(index: int, fields: Fields) -> tuple[Any, ...]:
        return (str(rows[index].get("record_type")), *(flat()[index].get(field) for field in sorted(fields)))

    @cache
    def ambiguous(key: Fields, rest: Fields) -> set[tuple[Any, ...]]:
        seen: defaultdict[tuple[Any, ...], set[tuple[Any, ...]]] = defaultdict(set)
        for index in range(len(rows)):
            seen[values(index, key)].add(values(index, rest))
        return {value for value, found in seen.items() if len(found) > 1}

    def reached(index: int, known: Fields, blocks: Sequence[Fields]) -> Fields:
        for block in blocks:
            key, rest = block & known, block - known
            if rest and values(index, key) not in ambiguous(key, rest):
                return reached(index, known | block, blocks)
        return known

    for index, blocks in sorted(_blocks(ledger, order).items()):
        needed = {field for field, _ in leaves(ledger.records[index])} & frozenset().union(*blocks)
        if any(needed <= block for block in blocks):
            continue
        best = needed
        for start in blocks:
            best = min(best, needed - reached(index, start, blocks), key=len)
            if not best:
                break
        else:
            yield index, sorted(best)


def _blocks(ledger: Ledger, order: Iterable[int]) -> dict[int, list[Fields]]:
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
            (field, frozenset(rows))
            for field, rows in ledger.marks[number].claims
            if rows[0] not in ledger.kinds
        ]
        if claims:
            if ended := [group for group in in_force if all(group.isdisjoint(rows) for _, rows in claims)]:
                close(ended)
            for field, rows in claims:
                in_force.setdefault(rows, set()).add(field)
    close(list(in_force))
    return blocks
