"""How many items each list has. The main list has what was asked for, shared out among its parents."""

import math
import re

from longlist.generator.family.source import Source
from longlist.schemas import nodes
from longlist.schemas.inventing import vocabulary
from longlist.schemas.inventing.slots import Slot
from longlist.schemas.nodes import Schema
from longlist.support.errors import Error

ABSENT = 0.15
"""How often a value that may be missing from a row is missing."""

_MOST_IN_A_RECORD = 1000
_TABLE, _FEW = (3, 8), (1, 3)


def usual(slot: Slot, node: Schema, source: Source, *, may_be_empty: bool) -> int:
    """For a list that is not on the way to the main one."""
    least, most = _limits(node)
    if least > _MOST_IN_A_RECORD:
        raise Error(f'"minItems" of "{slot.path[-1]}" is too many to print in one record; lower it')
    named = (
        size for names, size in vocabulary.table("sizes").items() if re.search(rf"\b({names})$", slot.words)
    )
    if slot.lineage[1].row.is_list:
        low, high = (0, 0) if may_be_empty and source.random() < ABSENT else _FEW
    else:
        low, high = next(named, _TABLE if slot.children else _FEW)
    return int(min(max(source.randint(low, high), least), most))


def shares(lists: list[Slot], count: int, source: Source) -> list[int]:
    """How many of `count` records lie under each item of the first of `lists`, which lead down to the main one."""
    if len(lists) == 1:
        return [1] * count
    least, most = _limits(lists[0].node)
    fewest, fullest = _capacity(lists[1:])
    low = max(least, math.ceil(count / fullest) if fullest else 0, min(count, 1))
    high = min(most, count // fewest if fewest else math.inf)
    if low > high or (count and not fullest):
        raise Error(
            f'{count:,} records do not fit the "minItems" and "maxItems" under "{lists[0]}"; ask for another number'
        )
    wanted = min(max(round(count ** (1 / len(lists)) * 0.6), 2), max(count, 1))
    parents = int(min(max(wanted, low), high))
    found = [max(fewest, int(count >= parents))] * parents
    weights = [source.uniform(1, 3) for _ in found]
    while rest := count - sum(found):
        roomy = [n for n, share in enumerate(found) if share < fullest]
        for n in source.choices(roomy, [weights[n] for n in roomy], k=rest):
            found[n] += found[n] < fullest
    return found


def nearest(lists: list[Slot], count: int) -> int:
    """The number of records nearest to `count` that the first of each outer list's items can hold."""
    outer = math.prod(max(_limits(one.node)[0], 1) for one in lists[:-1])
    least, most = _limits(lists[-1].node)
    return int(outer * min(max(count // outer, least), most))


def _limits(node: Schema) -> tuple[int, float]:
    listing = nodes.branches(node)[0]
    return listing.get("minItems", 0), listing.get("maxItems", math.inf)


def _capacity(lists: list[Slot]) -> tuple[int, float]:
    limits = [_limits(one.node) for one in lists]
    highs = [high for _, high in limits]
    return math.prod(low for low, _ in limits), 0 if 0 in highs else math.prod(highs)
