"""Reading a schema file, and finding the list of records in it."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from longlist.schemas import nodes
from longlist.schemas.flattening import flatten
from longlist.schemas.nodes import Schema
from longlist.support.errors import Error
from longlist.values.tabular.text import decode

# Where the requests of OpenAI, Anthropic, Gemini and extraction services keep a schema.
_ENVELOPES = (
    *("schema", "json_schema", "jsonSchema", "response_format", "text", "format", "output_config"),
    *("output_format", "tools", "function", "parameters", "input_schema", "inputSchema", "data_schema"),
    *("generationConfig", "generation_config", "responseSchema", "response_schema", "responseJsonSchema"),
    "response_json_schema",
)
_SCHEMA_KEYS = {"properties", "items", "$ref", "allOf", "anyOf", "oneOf"}


@dataclass(frozen=True)
class Answer:
    """What a schema asks for. `path` leads to the list, and `header` is an object of the fields beside it."""

    title: str
    path: tuple[str, ...]
    listing: Schema
    header: Schema

    @property
    def record(self) -> Schema:
        """Never nullable: a null in the list would be no record."""
        node = self.listing["items"]
        options = [{**one, "type": "object"} for one in nodes.branches(node)]
        return options[0] if len(options) == 1 else {"oneOf" if "oneOf" in node else "anyOf": options}


@contextmanager
def about(file: Path) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except OSError as error:
        raise Error(f"{file}: cannot be read ({error.strerror}); check the path") from error
    except RecursionError:
        raise Error(f"{file}: it is nested too deeply; flatten it") from None
    except Error as error:
        raise Error(f"{file}: {error}") from error


def parse_json(text: str) -> Any:
    """Strictly: nothing is overwritten or rounded."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise Error(f'the key "{twice}" stands twice in {nodes.quoted(found)}; keep one')
        return found

    def refuse(name: str) -> NoReturn:
        raise Error(f"{name} is not a JSON value; write null")

    try:
        return json.loads(text, object_pairs_hook=unique, parse_constant=refuse, parse_float=exact_float)
    except json.JSONDecodeError as error:
        raise Error(
            f"line {error.lineno}, column {error.colno} is not JSON ({error.msg}); correct it"
        ) from None
    except ValueError:
        raise Error("it holds a number of thousands of digits; put that in quotes") from None


def exact_float(text: str) -> float:
    number, wanted = float(text), Decimal(text)
    # Programs write a float in up to 17 digits, which need not be its shortest form.
    if wanted not in (Decimal(repr(number)), Decimal(f"{number:.17g}")):
        raise Error(f"{text:.40} has more digits than a number can keep; round it, or make it a string")
    return number


def load(file: Path) -> Answer:
    text = decode(file.read_bytes())
    if not text.strip():
        raise Error("it is empty; save a JSON Schema in it")
    name, root = _unwrapped(parse_json(text), "")
    flat = flatten(root)
    title = flat.get("title") or name
    if nodes.kind(flat) == "array":
        if not _is_listing(flat):
            raise Error('its list holds plain values; give "items" the type "object" and some "properties"')
        return Answer(title or flat.get("items", {}).get("title", ""), (), nodes.branches(flat)[0], {})
    if any(nodes.kind(one) != "object" for one in nodes.branches(flat)):
        raise Error('it describes a plain value; give it the type "object" and some "properties"')
    path = _list_in(flat)
    if not path:
        return Answer(title, (), {"type": "array", "items": flat}, {})
    node, beside, required = flat, Schema(), []
    for step in path:
        beside |= {key: one for key, one in node["properties"].items() if key != step}
        required += [key for key in node["required"] if key != step]
        node = nodes.branches(node["properties"][step])[0]
    return Answer(title, path, node, {"type": "object", "properties": beside, "required": required})


def _unwrapped(found: Any, name: str) -> tuple[str, Schema]:
    if isinstance(found, str) and found.lstrip().startswith("{"):  # encoded twice
        return _unwrapped(parse_json(found), name)
    if isinstance(found, list) and len(found) == 1:  # a list of one tool
        return _unwrapped(found[0], name)
    if isinstance(found, dict):
        if found.keys() & _SCHEMA_KEYS or str(found.get("type")).lower() in ("object", "array", "string"):
            return name, found
        for key in _ENVELOPES:
            if isinstance(found.get(key), dict | list):
                return _unwrapped(found[key], str(found.get("name", name)))
    raise Error('it holds no JSON Schema: there is no "properties" or "items"; records go with --data')


def _is_listing(node: Schema) -> bool:
    item = nodes.branches(node)[0].get("items")
    return item is not None and all(nodes.kind(one) == "object" for one in nodes.branches(item))


def _lists(node: Schema, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Schema]]:
    for name, field in node.get("properties", {}).items():
        if _is_listing(field):
            yield (*path, name), field
        else:
            yield from _lists(field, (*path, name))


def _list_in(root: Schema) -> tuple[str, ...]:
    """The path to the records in a wrapper; empty if the object is itself a record."""
    if root.get("x-records"):
        return ()
    lists = dict(_lists(root, ()))
    paths = [path for path, node in lists.items() if node.get("x-records")] or list(lists)
    if len(paths) > 1:
        names = ", ".join(f'"{".".join(path)}"' for path in paths)
        raise Error(
            f'the records could be {names}; add "x-records": true to one of them, '
            "or at the top if the whole object is one record"
        )
    return paths[0] if paths else ()
