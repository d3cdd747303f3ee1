"""Flat rows with dotted column names, as nested records."""

import ast
import json
import warnings
from collections.abc import Mapping
from typing import Any

from longlist.values.tabular.grids import Cell


def nested(row: Mapping[str, Cell], containers: Mapping[str, type]) -> dict[str, Any]:
    """`bi.paid` becomes an object's field and `claimants.0` a list's item.

    `containers` says which names hold a `list` or a `dict`. One cell may hold a whole one, as JSON or as
    Python prints it, or a list's items with semicolons, bars or line breaks between them.
    """
    record: dict[str, Any] = {}
    for name, cell in row.items():
        steps = name.split(".")
        if steps[0] not in containers:
            record[name] = cell
            continue
        target = record
        for step in steps[:-1]:
            if not isinstance(target.get(step), dict):
                target[step] = {}
            target = target[step]
        target[steps[-1]] = _container(cell, containers[name]) if name in containers else cell
    return {name: _listed(value) for name, value in record.items()}


def _container(cell: Cell, kind: type) -> Any:
    text = str(cell)
    if text.startswith(("[", "{")) and len(text) < 100_000:
        for parse in (json.loads, _python):
            try:
                return parse(text)
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
    if kind is not list:
        return cell
    separator = next((one for one in "\n;|" if one in text), "\n")
    return [item.strip() for item in text.split(separator)]


def _python(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return json.loads(json.dumps(ast.literal_eval(text)))


def _listed(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    items = {name: _listed(item) for name, item in value.items()}
    return list(items.values()) if items and all(name.isdecimal() for name in items) else items
