"""Bringing a schema of any draft, or of OpenAPI or Gemini, into today's JSON Schema without references."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import unquote

from longlist.schemas.nodes import Schema, quoted
from longlist.support import limits, patterns
from longlist.support.errors import Error, unknown

_REFUSED = ("contains", "$dynamicRef", "$recursiveRef")
_ONE_SCHEMA = ("not", "if", "then", "else")
CONDITIONS = (*_ONE_SCHEMA, "dependentRequired", "dependentSchemas")
_OF_MAPS = ("patternProperties", "propertyNames", "minProperties", "maxProperties")
RECURSION = "x-recursion"
ANNOTATIONS = ("title", "description", "default", "examples", "x-faker", "x-records", "x-formula", "x-column")
_BOUNDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf")
KEYWORDS = {
    "object": ("properties", "required", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems", "maxItems", "uniqueItems"),
    "number": _BOUNDS,
    "integer": _BOUNDS,
    "string": ("format", "pattern", "minLength", "maxLength"),
    "boolean": (),
    "null": (),
}
_SPELLINGS = {
    **dict.fromkeys(("str", "text"), "string"),
    **dict.fromkeys(("float", "double", "decimal"), "number"),
    "int": "integer",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
UNIONS = ("anyOf", "oneOf")
_KNOWN = {"type", "enum", "const", *UNIONS, *(key for keys in KEYWORDS.values() for key in keys)}


def inlined(root: Schema) -> Any:
    """A reference that leads back to itself becomes a node of one key, `RECURSION`, which says where."""
    return _inlined(root, root, "#", ("#",), count())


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
    for keyword in ("properties", "dependentSchemas"):
        if isinstance(result.get(keyword), dict):
            result[keyword] = {name: inner(one, keyword, name) for name, one in result[keyword].items()}
    for keyword in ("items", *_ONE_SCHEMA):
        if keyword in result:
            result[keyword] = inner(result[keyword], keyword)
    for keyword in ("allOf", "prefixItems", *UNIONS):
        if isinstance(result.get(keyword), list):
            # Zod writes an optional value as a union with the schema that nothing fits.
            parts = [(n, one) for n, one in enumerate(result[keyword]) if one != {"not": {}}]
            result[keyword] = [inner(one, keyword, n) for n, one in parts]
    if "$ref" in node:
        reference = str(node["$ref"])
        if reference in trail:
            return {RECURSION: f'"$ref" at {place} is recursive ({reference})'}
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
    kept = (*_KNOWN, *ANNOTATIONS, *CONDITIONS, "allOf", "nullable")
    result = {
        key: value for key, value in node.items() if key in kept and (value is not None or key == "const")
    }
    if isinstance(node.get("dependencies"), dict):
        for name, needs in node["dependencies"].items():
            keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
            result[keyword] = {**result.get(keyword, {}), name: needs}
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
            if name not in KEYWORDS:
                raise Error(f"{place}: {unknown('type', name, KEYWORDS)}")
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
