"""Meeting the conditions of an object or a list: `if`, `not` and the dependencies between fields."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

from longlist.schemas import nodes
from longlist.schemas.inventing import values
from longlist.schemas.inventing.scenes import Maker, Scene
from longlist.schemas.inventing.slots import Slot
from longlist.schemas.nodes import Names, Schema

_MOST_OMISSIONS = 100  # sets of fields that are tried, before the object is drawn again
_TRIES_WITH_RECORDS = 10


def meeting(make: Maker, slot: Slot, node: Schema, needed: set[Names], *, holds_records: bool) -> Maker:
    """Optional fields are left out if that will do, unless `needed`. Otherwise the value is drawn again."""
    if not (keywords := nodes.conditions(node)):
        return make
    holds = nodes.validator(node["then"]).is_valid
    optional = [
        name
        for name in node.get("properties", ())
        if name not in node["required"] and (*slot.path, name) not in needed
    ]

    def lessened(value: Any) -> Iterator[Any]:
        yield value
        for size in range(1, len(optional) + 1):
            for names in combinations([name for name in optional if name in value], size):
                yield {name: one for name, one in value.items() if name not in names}

    def mended(scene: Scene) -> Any:
        value = make(scene)
        return next(filter(holds, islice(lessened(value), _MOST_OMISSIONS)), value)

    place = nodes.quoted(str(slot)) if slot.path else "the schema"
    problem = (
        f"no value was found that meets the {', '.join(map(nodes.quoted, keywords))} of {place}; "
        "loosen that, or give records with --data"
    )
    return values.such_that(mended, holds, problem, _TRIES_WITH_RECORDS if holds_records else values.TRIES)
