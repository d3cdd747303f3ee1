"""What the schema asks for, and so what to look for in a prediction."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from longlist.evaluate.shapes import Shape
from longlist.values.tabular.headings import Headings

_WRAPPERS = ("records", "incidents")
_ITEMS_TRIED = 100


@dataclass(frozen=True)
class Wanted:
    record: Shape

    @property
    def path(self) -> tuple[str, ...]:
        return self.record.path

    @property
    def whole(self) -> Shape:
        """The shape of the answer. It has no fields if the main list is all that there is."""
        return self.record.whole or Shape("object")

    @cached_property
    def list_names(self) -> frozenset[str]:
        """The keys under which the schema, or our own documentation, puts the list."""
        return frozenset((*_WRAPPERS, *self.path)).difference(self.record.fields)

    @cached_property
    def beside(self) -> frozenset[str]:
        """The answer's fields that do not lead to the main list."""
        return frozenset(self.whole.fields).difference(self.path[:1])

    @cached_property
    def names(self) -> frozenset[str]:
        return self.beside.union(self.record.fields)

    @cached_property
    def columns(self) -> dict[str, Shape]:
        return dict(_columns(self.record))

    @cached_property
    def headings(self) -> Headings:
        return Headings(self.columns, {name: self._titles(name) for name in self.columns})

    def _titles(self, name: str) -> list[str]:
        """A nested field may be headed by its own title, or by that under its owner's."""
        title, (owner, _, last) = self.columns[name].title, name.rpartition(".")
        above = self.columns[owner].title or owner if owner in self.columns else ""
        return [wording for wording in (title, above and f"{above} {title or last}") if wording]

    def is_record(self, value: Any) -> bool:
        fields = self.record.fields
        return isinstance(value, dict) and (not fields or not fields.keys().isdisjoint(value))

    def are_parents(self, items: list[Any]) -> bool:
        """Whether these are items of the answer's outer list, each with its own part of the main one."""
        outer = self.whole.fields.get(self.path[0]) if len(self.path) > 1 else None
        return bool(outer and outer.item) and any(
            isinstance(item, dict) and self.path[1] in item for item in items[:_ITEMS_TRIED]
        )

    def fields_in(self, items: list[Any]) -> int:
        """How many of a record's fields the fullest of the first items has."""
        objects = (item for item in items[:_ITEMS_TRIED] if isinstance(item, dict))
        return max((len(self.record.fields.keys() & item.keys()) for item in objects), default=0)


def _columns(shape: Shape, prefix: str = "") -> Iterator[tuple[str, Shape]]:
    for name, inner in shape.fields.items():
        yield prefix + name, inner
        yield from _columns(inner.item or inner, f"{prefix}{name}.")
