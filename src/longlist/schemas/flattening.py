"""Reducing a schema to the flat form of `nodes`. What cannot be honoured is refused by name.

Open maps and recursion have no fields to invent. They are left out if they may be, or else left empty, with a note.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from longlist.schemas import sizes
from longlist.schemas.dialects import ANNOTATIONS, CONDITIONS, KEYWORDS, RECURSION, UNIONS, inlined
from longlist.schemas.nodes import Schema, is_listing, or_null, validator
from longlist.support.errors import Error

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_GATHERED = "x-conditions"


class _Unfillable(Error):
    """A part with no fields to invent. `empty` is a schema for the empty value that it allows, if there is one."""

    def __init__(self, message: str, reason: str, empty: Schema | None) -> None:
        super().__init__(message)
        self.reason, self.empty = reason, empty


def flatten(root: Schema) -> tuple[Schema, list[str]]:
    """The flat schema, and a note of each field that it leaves out or empty."""
    whole = inlined(root)
    sizes.check_alternatives(whole)
    if problem := best_match(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(whole)):
        place = "/".join(map(str, ["#", *problem.absolute_path]))
        raise Error(f"{place} is not valid JSON Schema: {problem.message:.120}; correct it")
    notes: list[str] = []
    try:
        return _flat(whole, "", notes), list(dict.fromkeys(notes))
    except _Unfillable as error:
        raise Error(str(error)) from None


def _merged(node: Schema | bool, name: str) -> Schema:
    """The node with its `allOf` folded in. Its own annotations win."""
    if node is False:
        raise Error(f"{_at(name)} allows no value; remove it")
    result = {} if node is True else dict(node)
    if condition := {key: result.pop(key) for key in CONDITIONS if key in result}:
        if RECURSION in str(condition):
            raise Error(f"a condition of {_at(name)} is recursive; spell out the levels that you need")
        result[_GATHERED] = [condition]
    for part in result.pop("allOf", []):
        for key, new in _merged(part, name).items():
            result[key] = _both(key, result[key], new, name) if key in result else new
    return result


def _both(key: str, old: Any, new: Any, name: str) -> Any:
    if key in (*ANNOTATIONS, "nullable", RECURSION) or old == new:
        return old
    if key == "properties":
        return {**old, **{field: {"allOf": [old.get(field, True), one]} for field, one in new.items()}}
    if key == _GATHERED:
        return [*old, *new]
    if key == "items":
        return {"allOf": [old, new]}
    if key == "required":
        return list(dict.fromkeys([*old, *new]))
    if key == "type":
        wide = [[*types, "integer"] if "number" in types else types for types in (old, new)]
        return [one for one in dict.fromkeys([*old, *new]) if all(one in types for types in wide)]
    if key == "enum":
        return [one for one in old if one in new]
    if "min" in key.lower() or key == "uniqueItems":
        return max(old, new)
    if "max" in key.lower():
        return min(old, new)
    raise Error(f'{_at(name)} has "{key}" twice, which cannot be honoured; keep one')


def _flat(given: Schema | bool, name: str, notes: list[str]) -> Schema:
    node = _merged(given, name)
    annotations = {key: node.pop(key) for key in ANNOTATIONS if key in node}
    nullable = node.pop("nullable", False) is True
    union = next((key for key in UNIONS if key in node), None)
    if RECURSION in node:
        message = f"{node[RECURSION]}; spell out the levels that you need"
        raise _Unfillable(message, "it contains itself", {"type": "null"} if nullable else None)
    if union:
        parts = node.pop(union)
        found = _fillable([partial(_flat, {**node, "allOf": [part]}, name, notes) for part in parts])
    elif "const" in node or "enum" in node:
        found = _choices({**node, "allOf": node.get(_GATHERED, [True])}, name)
    else:
        types = node.get("type", [next((one for one in KEYWORDS if node.keys() & KEYWORDS[one]), "string")])
        types = [one for one in types if one != "integer" or "number" not in types]
        if not validator({"allOf": node.get(_GATHERED, [True])}).is_valid(None):
            types = [one for one in types if one != "null"]
        found = _fillable([partial(_typed, node, one, name, notes) for one in types])
    result = {**_joined(found, union or "anyOf", name), **annotations}
    return or_null(result) if nullable else result


def _fillable(alternatives: list[Callable[[], Schema]]) -> list[Schema]:
    """The alternatives that have something to invent, unless that leaves only null."""
    found, failures = [], []
    for flattened in alternatives:
        try:
            found.append(flattened())
        except _Unfillable as error:
            failures.append(error)
    if failures and all(one.get("type") == "null" for one in found):
        raise _Unfillable(str(failures[0]), failures[0].reason, found[0] if found else failures[0].empty)
    return found


def _choices(node: Schema, name: str) -> list[Schema]:
    values = [node["const"]] if "const" in node else node["enum"]
    if any(type(value) not in _TYPES for value in values):
        raise Error(f'"enum" or "const" of {_at(name)} holds a list or an object; describe it with a type')
    allowed = validator(node, exact=True)
    return [
        {"type": "null"} if value is None else {"type": _TYPES[type(value)], "enum": [value]}
        for value in values
        if allowed.is_valid(value)
    ]


def _joined(found: list[Schema], union: str, name: str) -> Schema:
    """One node for alternatives. Numbers come first, so pydantic's `Decimal` is one."""
    nullable, options = False, list[Schema]()
    for node in found:
        for one in node.get("anyOf") or node.get("oneOf") or [node]:
            nullable |= "null" in one["type"]
            one = {**one, "type": one["type"] if isinstance(one["type"], str) else one["type"][0]}
            if "const" in one:
                one["enum"] = [one.pop("const")]
            if "enum" in one:
                one["enum"] = [value for value in one["enum"] if value is not None]
                if twin := next((o for o in options if "enum" in o and o["type"] == one["type"]), None):
                    twin["enum"] = list(dict.fromkeys([*twin["enum"], *one["enum"]]))
                    continue
            if one["type"] != "null":
                options.append(one)
    if not options and not nullable:
        raise Error(f"{_at(name)} allows no value; loosen or remove it")
    for one in options:
        if len(one.get("enum", ())) == 1:
            one["const"] = one.pop("enum")[0]
    options.sort(key=lambda one: one["type"] not in ("number", "integer"))
    result = {union: options} if len(options) > 1 else options[0] if options else {"type": "null"}
    return or_null(result) if nullable else result


def _typed(node: Schema, type: str, name: str, notes: list[str]) -> Schema:
    result: Schema = {"type": type, **{key: node[key] for key in KEYWORDS[type] if key in node}}
    if _GATHERED in node and type != "null":  # Under "if", so that they do not bind a null.
        result |= {"if": {"type": type}, "then": {"allOf": node[_GATHERED]}}
    if type == "object":
        result["properties"] = _fields(node, result.setdefault("required", []), name, notes)
    if type == "array":
        if fixed := result.pop("prefixItems", None):
            if any(one != fixed[0] for one in fixed):
                raise Error(f'"prefixItems" of {_at(name)} mixes types; make it an object with named fields')
            result.update(items=fixed[0], maxItems=min(len(fixed), result.get("maxItems", len(fixed))))
        try:
            result["items"] = _flat(result.get("items", True), f"{name}[]", notes)
        except _Unfillable as error:
            empty = {"type": "array", "items": {"type": "string"}, "maxItems": 0}
            raise _Unfillable(str(error), error.reason, None if result.get("minItems") else empty) from None
        if fixed and not is_listing(result):  # Kept to say that the order matters.
            result["prefixItems"] = [result["items"]] * len(fixed)
        if result.get("minItems", 0) > result.get("maxItems", float("inf")):
            raise Error(f'"minItems" of {_at(name)} is above its "maxItems"; lower it')
    return result


def _fields(node: Schema, required: list[str], name: str, notes: list[str]) -> dict[str, Schema]:
    fields = {key: one for key, one in node.get("properties", {}).items() if one is not False}
    if not fields:
        raise _Unfillable(
            f'{_at(name)} has no "properties", and keys under "additionalProperties" cannot be invented; '
            "list its fields",
            'it lists no "properties"',
            None if required else {"type": "object", "properties": {}, "required": []},
        )
    fields |= {key: True for key in required if key not in fields}
    if not all(key.strip() for key in fields):
        raise Error(f"{_at(name)} has a field with no name; give it one")
    found, failures = {}, []
    for key, one in fields.items():
        inner = f"{name}.{key}" if name else key
        try:
            found[key] = _flat(one, inner, notes)
        except _Unfillable as error:
            failures.append(error)
            if key in required:
                if error.empty is None:
                    raise _Unfillable(str(error), error.reason, None) from None
                found[key] = error.empty
            notes.append(
                f'"{inner}" is {"always empty" if key in required else "left out"}, as {error.reason}'
            )
    if len(failures) == len(fields):
        raise _Unfillable(str(failures[0]), failures[0].reason, None)
    return found


def _at(name: str) -> str:
    return f'"{name}"' if name.strip("[]") else "the record" if name else "the schema"
