"""From a spreadsheet's cells to the types that a schema asks for. Whatever has two readings is refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from longlist.generator.family.contract import US_DATE
from longlist.schemas import nodes
from longlist.schemas.loading import exact_float
from longlist.schemas.nodes import Schema
from longlist.support.errors import Error
from longlist.values.formats import MONTHS, write_date

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0"), False),
}
_FAILURES = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!")
_CURRENCY = re.compile(r"\s*[$\u20ac\u00a3]\s*")
_GROUPING = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
_SIGNED = re.compile(r"\+?([\d.,]+(?:[eE][-+]?\d{1,3})?)|[-\u2212](.+)|\((.+)\)|(.+)-")
_NUMBERS = {
    ".": re.compile(r"([1-9]\d{0,2}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?([eE][-+]?\d{1,3})?", re.ASCII),
    ",": re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?([eE][-+]?\d{1,3})?", re.ASCII),
}
_MIDNIGHT = re.compile(r"[T ](0?0:00(:00(\.0+)?)?Z?|12:00(:00)? AM)$")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")


@dataclass(frozen=True)
class Conventions:
    """What a file's cells prove: its decimal marks, and whether days come first. Both or neither may be seen."""

    marks: frozenset[str]
    day_first: frozenset[bool]
    is_comma_separated: bool


def conventions(rows: list[Any], record: Schema, *, is_comma_separated: bool) -> Conventions:
    marks, orders = set[str](), set[bool]()
    for text, node in (pair for row in rows for pair in _texts(row, record)):
        if nodes.kind(node) in ("number", "integer") and len(readings := _readings(text)) == 1:
            marks.update(readings)
        elif node.get("format") == "date" and (match := _YEAR_LAST.fullmatch(_MIDNIGHT.sub("", text))):
            orders.update([True] * (int(match[1]) > 12 or match[2] == ".") + [False] * (int(match[3]) > 12))
    return Conventions(frozenset(marks), frozenset(orders), is_comma_separated)


def typed(value: Any, node: Schema, place: str, known: Conventions) -> Any:
    """The value as the first branch of the node that takes it. `place` is its dotted name."""
    failures, fallbacks = [], []
    for branch in (options := nodes.branches(node)):
        try:
            result = _converted(value, branch, place, known)
        except Error as error:
            failures.append(error)
            continue
        if len(options) == 1 or nodes.validator(branch, exact=True).is_valid(result):
            return result
        fallbacks.append(result)
    if not fallbacks:
        raise failures[0]
    return fallbacks[0]  # Validation will say what is wrong with it.


def _texts(value: Any, node: Schema) -> Iterator[tuple[str, Schema]]:
    if isinstance(value, dict):
        for name, field in nodes.properties(node).items():
            yield from _texts(value.get(name), field)
    elif isinstance(value, list) and (inner := nodes.items(node)):
        for item in value:
            yield from _texts(item, inner)
    elif isinstance(value, str):
        yield value, nodes.branches(node)[0]


def _converted(value: Any, node: Schema, place: str, known: Conventions) -> Any:
    kind = nodes.kind(node)
    if value is None or (value in ("null", "NULL", "\\N") and (kind != "string" or "format" in node)):
        return None
    if kind == "object" and isinstance(value, dict):
        return _object(value, node, place, known)
    if kind == "array" and isinstance(value, list):
        return [
            typed(item, node["items"], f"{place}.{n}", known) for n, item in enumerate(value) if item != ""
        ]
    try:
        return value if isinstance(value, dict | list) else _scalar(value, node, known)
    except Error as error:
        raise Error(f'"{place}" is {nodes.quoted(value)}: {error}') from None


def _object(cells: dict[str, Any], node: Schema, place: str, known: Conventions) -> dict[str, Any]:
    found = {}
    for name, field in node["properties"].items():
        inner = f"{place}.{name}" if place else name
        value = typed(cells.get(name), field, inner, known)
        if value is not None or nodes.is_nullable(field):
            found[name] = value
        elif name in node["required"] and nodes.kind(field) in ("array", "object"):
            found[name] = typed([] if nodes.kind(field) == "array" else {}, field, inner, known)
    return found | {name: cell for name, cell in cells.items() if name not in node["properties"]}


def _scalar(cell: Any, node: Schema, known: Conventions) -> Any:
    kind = nodes.kind(node)
    if cell in _FAILURES:
        raise Error("a formula failed there; mend or clear the cell")
    if kind == "boolean":
        if str(cell).lower() not in _BOOLEANS:
            raise Error("write true or false")
        return _BOOLEANS[str(cell).lower()]
    if kind in ("number", "integer"):
        number = _number(cell, kind, known) if isinstance(cell, str) else cell
        return int(number) if kind == "integer" and isinstance(number, float) and number % 1 == 0 else number
    if node.get("format") == "date":
        return _date(str(cell), known).isoformat()
    if node.get("pattern") == US_DATE and re.fullmatch(r"\d{4}-\d\d-\d\d", str(cell)):
        return write_date(_date(cell, known), "MM/DD/YYYY")
    if isinstance(cell, bool):
        return str(cell).upper()  # as a spreadsheet shows it
    if not isinstance(cell, str) and abs(cell) >= 1e15:
        raise Error("a spreadsheet keeps only 15 digits of a number; format the column as text and retype it")
    return str(int(cell) if isinstance(cell, float) and cell % 1 == 0 else cell)


def _readings(text: str) -> dict[str, str]:
    """The number in Python's notation, under each decimal mark that can explain it."""
    match = _SIGNED.fullmatch(_GROUPING.sub("", _CURRENCY.sub("", text)))
    if not match:
        return {}
    sign, digits = "" if match[1] else "-", match[match.lastindex or 0]
    return {
        mark: sign + digits.replace("," if mark == "." else ".", "").replace(",", ".")
        for mark, form in _NUMBERS.items()
        if form.fullmatch(digits)
    }


def _number(text: str, kind: str, known: Conventions) -> int | float:
    if text.endswith("%"):
        raise Error("a percentage can be kept in two ways; write the plain number that you expect")
    readings = _readings(text)
    if not readings:
        raise Error("it is not a number; correct it, or leave the cell empty")
    if len(set(readings.values())) > 1:
        if len(known.marks) == 1:
            (mark,) = known.marks
        elif not known.marks and known.is_comma_separated and ("," in text) == (kind == "integer"):
            mark = "."
        else:
            raise Error(
                f"it could be {' or '.join(readings.values())}; write it without a thousands separator"
            )
        readings = {mark: readings[mark]}
    plain = next(iter(readings.values()))
    if re.match(r"-?0\d", plain):
        raise Error('a number would lose its leading zeros; give the field the type "string", or remove them')
    return int(plain) if re.fullmatch(r"-?\d{1,400}", plain) else exact_float(plain)


def _date(cell: str, known: Conventions) -> date:
    text = _MIDNIGHT.sub("", cell)
    parts: list[Any] = []
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[2] or len(text) == 8):
        parts = [match[1], match[3], match[4]]
    elif match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if first != second and len(known.day_first) != 1:
            raise Error("the file does not show whether days or months come first; write dates as YYYY-MM-DD")
        parts = [match[4], second, first] if True in known.day_first else [match[4], first, second]
    elif word := re.search("[A-Za-z]{3,}", text):
        months = [n for n, name in enumerate(MONTHS, 1) if name.lower().startswith(word[0].lower())]
        digits = sorted(re.findall(r"\d+", text), key=len)
        if months and len(digits) == 2 and len(digits[1]) == 4:
            parts = [digits[1], months[0], digits[0]]
    try:
        return date(*map(int, parts))
    except (TypeError, ValueError):
        raise Error("it is not a plain date with its full year; write it as YYYY-MM-DD") from None
