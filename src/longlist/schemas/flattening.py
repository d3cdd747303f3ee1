"""Reducing a schema, in any dialect, to the flat form of `nodes`. What cannot be honoured is refused by name.

Open maps and recursion have no fields to invent. They are left out if they may be, or else left empty, with a note.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import unquote

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from longlist.schemas import sizes
from longlist.schemas.nodes import Schema, is_listing, or_null, quoted, validator
from longlist.support import limits, patterns
from longlist.support.errors import Error, unknown

_REFUSED = (
    *("not", "if", "dependentRequired", "dependentSchemas", "dependencies"),
    *("contains", "$dynamicRef", "$recursiveRef"),
)
_OF_MAPS = ("patternProperties", "propertyNames", "minProperties", "maxProperties")
_RECURSION = "x-recursion"
_ANNOTATIONS = ("title", "description", "default", "examples", "x-faker", "x-records", "x-formula")
_BOUNDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf")
_KEYWORDS = {
    "object": ("properties", "required", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems", "maxItems", "uniqueItems"),
    "number": _BOUNDS,
    "integer": _BOUNDS,
    "string": ("format", "pattern", "minLength", "maxLength"),
    "boolean": (),
    "null": (),
}
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_SPELLINGS = {
    **dict.fromkeys(("str", "text"), "string"),
    **dict.fromkeys(("float", "double", "decimal"), "number"),
    "int": "integer",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
_UNIONS = ("anyOf", "oneOf")
_KNOWN = {"type", "enum", "const", *_UNIONS, *(key for keys in _KEYWORDS.values() for key in keys)}


class _Unfillable(Error):
    """A part with no fields to invent. `empty` is a schema for the empty value that it allows, if there is one."""

    def __init__(self, message: str, reason: str, empty: Schema | None) -> None:
        super().__init__(message)
        self.reason, self.empty = reason, empty


def flatten(root: Schema) -> tuple[Schema, list[str]]:
    """The flat schema, and a note of each field that it leaves out or empty."""
    whole = _inlined(root, root, "#", ("#",), count())
    sizes.check_alternatives(whole)
    if problem := best_match(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(whole)):
        place = "/".join(map(str, ["#", *problem.absolute_path]))
        raise Error(f"{place} is not valid JSON Schema: {problem.message:.120}; correct it")
    notes: list[str] = []
    try:
        return _flat(whole, "", notes), list(dict.fromkeys(notes))
    except _Unfillable as error:
        raise Error(str(error)) from None


def _inlined(node: Any, root: Schema, place: str, trail: tuple[str, ...], counter: Iterator[int]) -> Any:
    """The node in today's dialect, with a copy of its target in place of each reference."""
    if not isinstance(node, dict):
        if isinstance(node, bool):
            return node
        raise Error(f'{place} is {quoted(node)}, not a schema; write one such as {{"type": "string"}}')
    if next(counter) > limits.SCHEMA_PARTS:
        raise Error(
            f"it expands to more than {limits.SCHEMA_PARTS:,} parts; keep only the fields that you extract"
        )
    for keyword in (*_REFUSED, *(_OF_MAPS if node.get("properties") else ())):
        if keyword in node:
            raise Error(f'"{keyword}" at {place} cannot be honoured; remove it')

    def inner(child: Any, *steps: object) -> Any:
        return _inlined(child, root, "/".join(map(str, [place, *steps])), trail, counter)

    result = _modern(node, place)
    if isinstance(result.get("properties"), dict):
        result["properties"] = {
            name: inner(one, "properties", name) for name, one in result["properties"].items()
        }
    if "items" in result:
        result["items"] = inner(result["items"], "items")
    for keyword in ("allOf", "prefixItems", *_UNIONS):
        if isinstance(result.get(keyword), list):
            # Zod writes an optional value as a union with the schema that nothing fits.
            parts = [(n, one) for n, one in enumerate(result[keyword]) if one != {"not": {}}]
            result[keyword] = [inner(one, keyword, n) for n, one in parts]
    if "$ref" in node:
        reference = str(node["$ref"])
        if reference in trail:
            return {_RECURSION: f'"$ref" at {place} is recursive ({reference})'}
        target = _inlined(_target(root, reference, place), root, reference, (*trail, reference), counter)
        if isinstance(target, dict) and "/properties/" in place and not place.endswith("/items"):
            target.pop("title", None)  # It names the type, which several fields may share.
        result["allOf"] = [target, *result.get("allOf", [])]
    return result


def _target(root: Schema, reference: str, place: str) -> Any:
    if not reference.startswith("#"):
        raise Error(f'"$ref" at {place} is remote ({reference}); copy that schema into "$defs"')
    found: Any = root
    try:
        if not reference.startswith("#/"):
            raise KeyError(reference)
        for step in unquote(reference).split("/")[1:]:
            found = found[
                int(step) if isinstance(found, list) else step.replace("~1", "/").replace("~0", "~")
            ]
    except (LookupError, TypeError, ValueError):
        raise Error(f'"$ref" at {place} leads nowhere ({reference}); point it at "#/$defs/NAME"') from None
    return found


def _modern(node: Schema, place: str) -> Schema:
    """The keywords that matter, from older drafts, OpenAPI and Gemini too."""
    kept = (*_KNOWN, *_ANNOTATIONS, "allOf", "nullable")
    result = {
        key: value for key, value in node.items() if key in kept and (value is not None or key == "const")
    }
    if "example" in node:
        result.setdefault("examples", [node["example"]])
    if isinstance(node.get("properties"), dict) and isinstance(node.get("required", False), bool):
        # In draft 3, each field says whether it is required.
        fields = node["properties"].items()
        result["required"] = [
            key for key, one in fields if isinstance(one, dict) and one.get("required") is True
        ]
    elif isinstance(node.get("required"), bool):
        del result["required"]
    if result.get("type") == "date":
        result |= {"type": "string", "format": "date"}
    if "type" in result:
        listed = result["type"] if isinstance(result["type"], list) else [result["type"]]
        result["type"] = [_SPELLINGS.get(name, name) for name in (str(one).lower() for one in listed)]
        for name in result["type"]:
            if name not in _KEYWORDS:
                raise Error(f"{place}: {unknown('type', name, _KEYWORDS)}")
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(result.get(exclusive), bool) and result.pop(exclusive) and bound in result:
            result[exclusive] = result.pop(bound)
    if isinstance(result.get("items"), list):
        result["prefixItems"] = result.pop("items")
    if "additionalProperties" in result and result["additionalProperties"] is not False:
        del result["additionalProperties"]  # No further fields are ever made.
    if isinstance(result.get("pattern"), str):
        result["pattern"] = re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", result["pattern"])
        try:
            patterns.compiled(result["pattern"])
        except Error as error:
            raise Error(f'"pattern" at {place}: {error}') from None
    return result


def _merged(node: Schema | bool, name: str) -> Schema:
    """The node with its `allOf` folded in. Its own annotations win."""
    if node is False:
        raise Error(f"{_at(name)} allows no value; remove it")
    result = {} if node is True else dict(node)
    for part in result.pop("allOf", []):
        for key, new in _merged(part, name).items():
            result[key] = _both(key, result[key], new, name) if key in result else new
    return result


def _both(key: str, old: Any, new: Any, name: str) -> Any:
    if key in (*_ANNOTATIONS, "nullable", _RECURSION) or old == new:
        return old
    if key == "properties":
        return {**old, **{field: {"allOf": [old.get(field, True), one]} for field, one in new.items()}}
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
    annotations = {key: node.pop(key) for key in _ANNOTATIONS if key in node}
    nullable = node.pop("nullable", False) is True
    union = next((key for key in _UNIONS if key in node), None)
    if _RECURSION in node:
        message = f"{node[_RECURSION]}; spell out the levels that you need"
        raise _Unfillable(message, "it contains itself", {"type": "null"} if nullable else None)
    if union:
        parts = node.pop(union)
        found = _fillable([partial(_flat, {**node, "allOf": [part]}, name, notes) for part in parts])
    elif "const" in node or "enum" in node:
        found = _choices(node, name)
    else:
        types = node.get("type", [next((one for one in _KEYWORDS if node.keys() & _KEYWORDS[one]), "string")])
        types = [one for one in types if one != "integer" or "number" not in types]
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
    result: Schema = {"type": type, **{key: node[key] for key in _KEYWORDS[type] if key in node}}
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
