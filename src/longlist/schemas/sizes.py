"""Refusing a schema that asks for more than a document can hold, before anything is made from it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from longlist.schemas import nodes
from longlist.schemas.nodes import Names, Schema
from longlist.support import limits
from longlist.support.limits import TooLarge

_USUAL_ITEMS = 2
_CHARACTERS_PER_PART = 200


class _Demand(NamedTuple):
    values: int
    characters: int


def check_alternatives(schema: Schema) -> None:
    """For a schema that has no references left, but is not yet flat or known to be valid."""
    if _alternatives(schema, 0) > limits.SCHEMA_ALTERNATIVES:
        raise TooLarge(
            f"with its unions and choices written out it has more than {limits.SCHEMA_ALTERNATIVES:,} parts; "
            "keep only the fields and choices that you extract"
        )


def check(root: Schema, main: Names) -> None:
    """`main` leads to the main list, whose length is for `--records` to say."""
    if sum(1 for _ in _fields(root)) > limits.FIELDS:
        raise TooLarge(f"it has more than {limits.FIELDS:,} fields; keep only those that you extract")
    _demand(root, (), main)


def _alternatives(node: Any, shared: int) -> int:
    """Each branch of a union gets a copy of all that stands beside the union, whose size is `shared`."""
    parts = list(_conjoined(node))
    size = shared + 1
    for part in parts:
        if len(_listed(part.get("enum"))) > limits.CHOICES:
            raise TooLarge(f'an "enum" has more than {limits.CHOICES:,} choices; keep the usual ones')
        size += len(_listed(part.get("enum"))) + len(str(part.get("description"))) // _CHARACTERS_PER_PART
        inner = [one for key in ("properties", "prefixItems") for one in _listed(part.get(key))]
        inner += [part["items"]] if "items" in part else []
        size += max(sum(_alternatives(one, 0) for one in inner), len(_listed(part.get("required"))))
    for union in (_listed(part.get(key)) for part in parts for key in ("anyOf", "oneOf")):
        size = sum(_alternatives(branch, size) for branch in union) or size
    return size


def _conjoined(node: Any) -> Iterator[Schema]:
    if isinstance(node, dict):
        yield node
        for part in _listed(node.get("allOf")):
            yield from _conjoined(part)


def _listed(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _fields(node: Schema) -> Iterator[Schema]:
    for branch in nodes.branches(node):
        if "items" in branch:
            yield from _fields(branch["items"])
        for field in branch.get("properties", {}).values():
            yield field
            yield from _fields(field)


def _demand(node: Schema, path: Names, main: Names) -> _Demand:
    demands = [_branch_demand(branch, path, main) for branch in nodes.branches(node)]
    most = _Demand(max(one.values for one in demands), max(one.characters for one in demands))
    subject = f'"{".".join(path)}"' if path else "the answer"
    if most.values > limits.VALUES:
        raise TooLarge(
            f'{subject} needs more than {limits.VALUES:,} values; lower "minItems", or nest fewer lists'
        )
    if most.characters > limits.CHARACTERS:
        raise TooLarge(
            f'{subject} needs more than {limits.CHARACTERS:,} characters; lower "minLength" or "minItems"'
        )
    return most


def _branch_demand(node: Schema, path: Names, main: Names) -> _Demand:
    if "items" in node:
        usual = min(_USUAL_ITEMS, node.get("maxItems", _USUAL_ITEMS))
        count = 1 if path == main else max(node.get("minItems", 0), usual)
        item = _demand(node["items"], path, () if path == main else main)
        return _Demand(count * item.values, count * item.characters)
    if "properties" in node:
        fields = [_demand(field, (*path, name), main) for name, field in node["properties"].items()]
        return _Demand(sum(one.values for one in fields), sum(one.characters for one in fields))
    if node.get("minLength", 0) > limits.TEXT_LENGTH:
        raise TooLarge(f'"minLength" of "{".".join(path)}" is above {limits.TEXT_LENGTH:,}; lower it')
    return _Demand(1, node.get("minLength", 0))
