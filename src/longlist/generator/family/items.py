"""A whole answer taken apart: its root and each item of each list, so that any of them can be a row of a table."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from longlist.corpus.document import Record

PARENT, NUMBER = "_parent", "_number"
"""What a template finds on an item beside its fields: the item that holds it, and its place in its list, from 1."""


class Links(NamedTuple):
    """What those two are called in one answer. A name that a field has already takes an underscore at its end."""

    parent: str = PARENT
    number: str = NUMBER

    @classmethod
    def beside(cls, items: Iterable[Record]) -> "Links":
        taken = {name for item in items for name in item}

        def free(name: str) -> str:
            return free(f"{name}_") if name in taken else name

        return cls(free(PARENT), free(NUMBER))

    @classmethod
    def of(cls, answer: Record) -> "Links":
        found = [answer]
        for item in found:
            found += [one for _, values, _ in _lists(item, item) for one in values]
        return cls.beside(found)


class Item(NamedTuple):
    """`path` is its dotted path in the answer, empty for the root, and `names` lead to its list.

    `parent` is the path of the item that holds its list, and `values` is its own part of the answer.
    """

    path: str
    names: tuple[str, ...]
    parent: str
    values: Record


def taken_apart(answer: Record, printable: Record, main_list: tuple[str, ...]) -> list[tuple[Item, Record]]:
    """Each item, and all that a template may print of it. The records of the main list come first.

    `printable` is the answer with its excluded fields.
    """
    found, links = [(Item("", (), "", answer), printable)], Links.of(answer)
    for item, row in found:  # It grows as it is read, so each list keeps the order of its parents.
        inherited = {links.parent: _without_items(row)} if item.path else {}
        for names, values, rows in _lists(item.values, row):
            for index, (own, shown) in enumerate(zip(values, rows, strict=True)):
                path = inside(item.path, *names, index)
                child = Item(path, (*item.names, *names), item.path, own)
                found.append((child, {links.number: index + 1, **inherited, **shown}))
    return sorted(found, key=lambda pair: pair[0].names != main_list)


def inside(path: str, *steps: str | int) -> str:
    return ".".join(map(str, [path, *steps] if path else steps))


def holds_items(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)


def _lists(values: Record, row: Record) -> Iterator[tuple[tuple[str, ...], list[Record], list[Record]]]:
    for name, value in values.items():
        if holds_items(value):
            yield (name,), value, row[name]
        elif isinstance(value, dict):
            yield from (((name, *names), own, shown) for names, own, shown in _lists(value, row[name]))


def _without_items(row: Record) -> Record:
    return {
        name: _without_items(value) if isinstance(value, dict) else value
        for name, value in row.items()
        if not holds_items(value)
    }
