"""A whole answer taken apart: its root and each item of each list, so that any of them can be a row of a table."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from longlist.corpus.document import Record
from longlist.support.errors import Error

PARENT, NUMBER = "_parent", "_number"
"""What a template finds on an item beside its fields: the item that holds it, and its place in its list, from 1."""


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
    found = [(Item("", (), "", answer), printable)]
    for item, row in found:  # It grows as it is read, so each list keeps the order of its parents.
        inherited = {PARENT: _without_items(row)} if item.path else {}
        for names, values, rows in _lists(item.values, row):
            for index, (own, shown) in enumerate(zip(values, rows, strict=True)):
                path = inside(item.path, *names, index)
                taken = own.keys() & {PARENT, NUMBER}
                if taken and (item.path or next(_lists(own, shown), None)):  # Only nesting needs them.
                    raise Error(f'"{path}" has a field "{min(taken)}", a name that templates need; rename it')
                child = Item(path, (*item.names, *names), item.path, own)
                found.append((child, {NUMBER: index + 1, **inherited, **shown}))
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
