"""Reading a user's own records, from JSON, CSV or xlsx. They are taken as they are, or refused."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from jsonschema.exceptions import best_match

from longlist.corpus.document import Record, leaves
from longlist.schemas import cells, nodes
from longlist.schemas.loading import Answer, parse_json
from longlist.schemas.nodes import Schema
from longlist.support.errors import Error
from longlist.values.tabular import grids, tables
from longlist.values.tabular.files import DataFile
from longlist.values.tabular.records import nested
from longlist.values.tabular.text import decode

_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+(\d+):[A-Z]+(\d+))"')

Rows = dict[str, Any]
"""Records, by the words that lead a person to each: "row 7"."""


@dataclass(frozen=True)
class Given:
    """`header` holds what a JSON wrapper had beside the list."""

    records: list[Record]
    header: Record


def read(data: DataFile, answer: Answer) -> Given:
    file = data.path
    content, record = file.read_bytes(), answer.record
    if not content.strip():
        raise Error("it is empty; add some records, or leave out --data")
    header: Record = {}
    if grids.is_workbook(content):
        table = tables.from_workbook(content, dict(_columns(record)))
        if table:
            _check_workbook(content, table)
        rows = _from_table(table, record, is_comma_separated=False)
    elif re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text := decode(content)) or file.suffix.lower() == ".json":
        rows, header = _from_json(text, answer)
    else:
        table = tables.from_text(text, dict(_columns(record)))
        rows = _from_table(table, record, is_comma_separated=text.count(",") > max(map(text.count, ";\t")))
    if not rows:
        raise Error("it holds no records; add some, or leave out --data")
    checks = [nodes.validator(one, exact=True) for one in (record, nodes.published(record))]
    first: dict[str, str] = {}
    for place, row in rows.items():
        for check in checks:
            if not check.is_valid(row):
                raise Error(f"{place}: {_explained(best_match(check.iter_errors(row)))}")
        _check_printable(row, place)
        if answer.listing.get("uniqueItems") and first.setdefault(repr(sorted(leaves(row))), place) != place:
            raise Error(
                f'{place} repeats {first[repr(sorted(leaves(row)))]}, against "uniqueItems"; keep one'
            )
    return Given(list(rows.values()), header)


def _from_json(text: str, answer: Answer) -> tuple[Rows, Record]:
    lines = {f"line {n}": line for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    header: Record = {}
    if len(lines) > 1 and all(re.fullmatch(r"\s*\{.*\}\s*", line) for line in lines.values()):
        rows = {place: _in_row(place, parse_json, line) for place, line in lines.items()}
    else:
        found = parse_json(text)
        for step in answer.path or ("records",):
            if isinstance(found, dict) and step in found and step not in nodes.properties(answer.record):
                header |= {name: value for name, value in found.items() if name != step}
                found = found[step]
        rows = {f"record {n}": row for n, row in enumerate(found if isinstance(found, list) else [found], 1)}
    if header:
        beside = {"type": "object", "properties": {}, **answer.header, "required": []}
        if problem := best_match(nodes.validator(nodes.published(beside)).iter_errors(header)):
            raise Error(f"beside the list: {_explained(problem)}")
    return {place: _blanks_absent(row, answer.record) for place, row in rows.items()}, header


def _blanks_absent(value: Any, node: Schema) -> Any:
    """Empty text prints as nothing, so it is an absent value, as an empty cell is."""
    if isinstance(value, list) and (inner := nodes.items(node)):
        return [_blanks_absent(item, inner) for item in value]
    if not isinstance(value, dict):
        return value
    fields, found = nodes.properties(node), {}
    for name, item in value.items():
        if name not in fields:
            found[name] = item
        elif not isinstance(item, str) or item.strip():
            found[name] = _blanks_absent(item, fields[name])
        elif nodes.is_nullable(fields[name]):
            found[name] = None
    return found


def _columns(node: Schema, prefix: str = "") -> Iterator[tuple[str, Schema]]:
    for name, field in nodes.properties(node).items():
        yield prefix + name, field
        yield from _columns(nodes.items(field) or field, f"{prefix}{name}.")


def _from_table(table: tables.Sheet | None, record: Schema, *, is_comma_separated: bool) -> Rows:
    columns = dict(_columns(record))
    if table is None:
        raise Error(f"no row of headings names the schema's fields ({', '.join(columns):.200}); add one")
    if table.cut:
        raise Error("its last row is cut short; complete or remove it")
    containers = {
        name: list if nodes.items(field) else dict
        for name, field in columns.items()
        if nodes.kind(field) in ("array", "object")
    }
    rows = {f"row {n}": nested(row, containers) for n, row in zip(table.numbers, table.rows, strict=True)}
    known = cells.shown_by(list(rows.values()), record, is_comma_separated=is_comma_separated)
    return {place: _in_row(place, cells.typed, row, record, "", known) for place, row in rows.items()}


def _check_workbook(content: bytes, table: tables.Sheet) -> None:
    """Two kinds of cell read as empty although a person sees a value there."""
    numbers = set(table.numbers)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            sheet = archive.read(name) if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name) else b""
            if match := _UNCALCULATED.search(sheet):
                raise Error(
                    f"the formula in {match[1].decode()} has no saved result; open and save the workbook in a "
                    "spreadsheet program"
                )
            for span, first, last in _MERGED.findall(sheet):
                if first != last and int(first) in numbers:
                    raise Error(f"the cells {span.decode()} are merged; unmerge them and fill in each row")


def _in_row(place: str, function: Any, *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Error as error:
        raise Error(f"{place}: {error}") from None


def _explained(problem: Any) -> str:
    prefix = "".join(f"{step}." for step in problem.absolute_path)
    if isinstance(problem.instance, dict) and problem.validator in ("required", "additionalProperties"):
        fields = problem.schema["properties"]
        if extra := next((name for name in problem.instance if name not in fields), None):
            nearest = get_close_matches(extra, fields, n=1)
            fix = f'rename it to "{nearest[0]}"' if nearest else "remove it"
            return f'the schema has no field "{prefix}{extra}"; {fix}, or add it to the schema'
        missing = next(name for name in problem.schema["required"] if name not in problem.instance)
        return f'"{prefix}{missing}" is empty, but required; fill it in, or let the schema allow null'
    subject = f'"{prefix[:-1]}"' if prefix else "the record"
    rule = f'"{problem.validator}": {nodes.quoted(problem.validator_value)}'
    return f"{subject} is {nodes.quoted(problem.instance)}, against {rule}; correct it or the schema"


def _check_printable(row: Record, place: str) -> None:
    if not next(leaves(row), None):
        raise Error(f"{place} has no value to print; remove it")
    for name, value in leaves(row):
        if isinstance(value, str):
            nodes.check_printable(value, f'{place}: "{name}"')
    for name in _empty_items(row, ""):
        raise Error(f'{place}: "{name}" is an empty item of a list, which a page cannot show; remove it')


def _empty_items(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, list) and not any(str(leaf).strip() for _, leaf in leaves(item)):
                yield f"{path}{step}"
            yield from _empty_items(item, f"{path}{step}.")
