"""The declared type of every field of a record, from a schema or, failing that, from the ground truth."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from longlist.values.conventions import US, Conventions
from longlist.values.dates import US_DATE

Kind = Literal["text", "number", "money", "date", "boolean", "object", "list"]

_LOOKS_LIKE: dict[Kind, re.Pattern[str]] = {
    "date": re.compile(r"\d{1,2}/\d{1,2}/(\d\d){1,2}|\d{4}-\d\d-\d\d"),
    "money": re.compile(r"-?\$[\d,.]+"),
}
_KINDS: dict[str, Kind] = {"integer": "number", "number": "number", "boolean": "boolean"}


@dataclass(frozen=True)
class Shape:
    """A value's type. An object has `fields` and a list has an `item`; a tuple has its `positions` too.

    The record of a mixed list has the fields of all its `variants`, which are keyed by `record_type`. `title` is
    the schema's, which a page prints as the field's heading, and so is `format`. A value that was
    copied as printed is read by `conventions`.

    A record of the main list knows the `path` of names that leads to that list. If the answer holds anything
    else, `whole` is the shape of all of it.
    """

    kind: Kind
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    item: "Shape | None" = None
    variants: Mapping[str, "Shape"] = field(default_factory=dict)
    positions: tuple["Shape", ...] = ()
    format: str = ""
    title: str = field(default="", compare=False)
    conventions: Conventions = US
    path: tuple[str, ...] = ()
    whole: "Shape | None" = None

    @property
    def key(self) -> str:
        """The name of the main list."""
        return self.path[-1] if self.path else ""

    @property
    def is_table(self) -> bool:
        """Whether this is a list of objects."""
        return self.item is not None and self.item.kind == "object" and not self.positions

    def of(self, record: Mapping[str, Any]) -> "Shape":
        """The shape that applies to this record."""
        if self.variants and isinstance(name := record.get("record_type"), str):
            return self.variants.get(name.strip().casefold(), self)
        return self

    def at(self, path: str) -> "Shape | None":
        """The shape under a dotted name such as `bi.paid` or `claimants.0`."""
        if path in self.fields:
            return self.fields[path]
        step, _, rest = path.partition(".")
        inner = self.item_at(int(step)) if self.item and step.isdecimal() else self.fields.get(step)
        return inner.at(rest) if inner and rest else inner

    def item_at(self, index: int) -> "Shape":
        return self.positions[index] if index < len(self.positions) else self.item or TEXT

    def row(self, path: Sequence[str]) -> "Shape | None":
        """The shape of an item of the list that these names lead to, through any lists on the way."""
        if not path:
            return self.item
        inner = (self.item or self).fields.get(path[0])
        return inner and inner.row(path[1:])

    def tables(self) -> Iterator[tuple[str, ...]]:
        """The path of each list of objects, with a list before those within it."""
        for name, inner in (self.item or self).fields.items():
            if inner.is_table:
                yield (name,)
            if inner.is_table or inner.kind == "object":
                yield from ((name, *path) for path in inner.tables())

    def lists(self) -> list[tuple[str, ...]]:
        """The lists of the answer that this record is in. Those within a record are values of that record."""
        depth = len(self.path)
        tables = self.whole.tables() if self.whole else ()
        outside = [path for path in tables if path == self.path or path[:depth] != self.path]
        return outside if self.path in outside else [*outside, self.path]


TEXT = Shape("text")


def answer_shape(schema: Mapping[str, Any]) -> Shape:
    return _declared(schema) or TEXT


def shape_of(schema: Mapping[str, Any], records: Sequence[Any] = (), main_list: Sequence[str] = ()) -> Shape:
    """The shape of one record of the main list, which unless named is the schema's first.

    Fields that only `records` have are typed by their values.
    """
    whole = answer_shape(schema)
    lists = [*whole.tables(), *((name,) for name, inner in whole.fields.items() if inner.item)]
    path = tuple(main_list) if whole.row(main_list) else next(iter(lists), ())
    declared = whole.row(path)
    shape = _extended(declared if declared and declared.kind == "object" else Shape("object"), records)
    return replace(shape, path=path, whole=whole if _holds_more(whole, path) else None)


def under(shape: Shape, conventions: Conventions) -> Shape:
    """The shape with its values read by a document's conventions. A date declared as MM/DD/YYYY stays so."""
    if shape.kind == "date" and not shape.format:
        return shape
    return replace(
        shape,
        conventions=conventions,
        fields={name: under(inner, conventions) for name, inner in shape.fields.items()},
        item=shape.item and under(shape.item, conventions),
        variants={name: under(inner, conventions) for name, inner in shape.variants.items()},
        positions=tuple(under(inner, conventions) for inner in shape.positions),
        whole=shape.whole and under(shape.whole, conventions),
    )


def _holds_more(shape: Shape, path: Sequence[str]) -> bool:
    """Whether there is anything beside or between the objects that lead to the main list."""
    if not path:
        return False
    return bool(shape.item) or len(shape.fields) > 1 or _holds_more(shape.fields[path[0]], path[1:])


def _declared(schema: Any) -> Shape | None:
    if not isinstance(schema, Mapping):
        return None
    shape, title = _typed(schema), schema.get("title")
    return replace(shape, title=title) if shape and isinstance(title, str) else shape


def _typed(schema: Mapping[str, Any]) -> Shape | None:
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return _union([branch for branch in branches if branch.get("type") != "null"])
    if "properties" in schema:
        return Shape("object", {name: _declared(part) or TEXT for name, part in schema["properties"].items()})
    if fixed := schema.get("prefixItems") or (isinstance(schema.get("items"), list) and schema["items"]):
        positions = tuple(_declared(one) or TEXT for one in fixed)
        return Shape("list", item=_declared(schema.get("items")) or positions[-1], positions=positions)
    if "items" in schema:
        return Shape("list", item=_declared(schema["items"]) or TEXT)
    if schema.get("pattern") == US_DATE:
        return Shape("date")
    if (form := schema.get("format")) in ("date", "date-time", "time"):
        return Shape("date" if form == "date" else "text", format=form)
    if schema.get("pattern", "").startswith(r"^\$"):
        return Shape("money")
    types = schema.get("type", [])
    known = [_KINDS[name] for name in ([types] if isinstance(types, str) else types) if name in _KINDS]
    return Shape(known[0]) if known else TEXT


def _union(branches: list[Any]) -> Shape | None:
    shapes = [_declared(branch) or TEXT for branch in branches]
    if len(shapes) < 2 or any(shape.kind != "object" for shape in shapes):
        return next(iter(shapes), None)
    fields = {name: inner for shape in shapes for name, inner in shape.fields.items()}
    variants = {
        str(tag["const"]).casefold(): Shape("object", {**fields, **shape.fields})
        for branch, shape in zip(branches, shapes, strict=True)
        if "const" in (tag := branch.get("properties", {}).get("record_type", {}))
    }
    return Shape("object", fields, variants=variants)


def _extended(shape: Shape | None, values: Sequence[Any]) -> Shape:
    """`shape`, with whatever it leaves out of `values` added."""
    shape = shape or Shape(_guess(values))
    if shape.kind == "list":
        items = [item for value in values if isinstance(value, list) for item in value]
        return replace(shape, item=_extended(shape.item, items))
    if shape.kind != "object":
        return shape
    settled = {name for name, inner in shape.fields.items() if inner.kind not in ("object", "list")}
    columns: defaultdict[str, list[Any]] = defaultdict(list)
    for value in values:
        if isinstance(value, dict) and not value.keys() <= settled:
            for name, item in value.items():
                if name not in settled:
                    columns[name].append(item)
    found = {name: _extended(shape.fields.get(name), column) for name, column in columns.items()}
    variants = {name: Shape("object", {**found, **one.fields}) for name, one in shape.variants.items()}
    return replace(shape, fields={**shape.fields, **found}, variants=variants)


def _guess(values: Sequence[Any]) -> Kind:
    present = [value for value in values if value is not None and value != ""]
    types = set(map(type, present))
    whole: dict[Kind, set[type]] = {
        "object": {dict},
        "list": {list},
        "boolean": {bool},
        "number": {int, float},
    }
    for kind, allowed in whole.items():
        if types and types <= allowed:
            return kind
    for kind, pattern in _LOOKS_LIKE.items():
        if 2 * sum(bool(pattern.fullmatch(str(value))) for value in present) > len(present):
            return kind
    return "text"
