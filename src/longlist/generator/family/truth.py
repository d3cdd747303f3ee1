"""Running a fixture, and turning what it returns into plain JSON data."""

import math
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from longlist.corpus.document import Record, leaves, other_leaves
from longlist.generator.family.definition import Family, Fixture, fixture_file, main_list
from longlist.generator.family.items import Item, taken_apart
from longlist.generator.family.schema import answer_schema
from longlist.generator.family.source import Source
from longlist.support.errors import Error, unknown


@dataclass(frozen=True)
class Truth:
    """A fixture's result. `rows` are the records with their excluded fields, which a template may print too.

    A whole answer has `items`, the records first, and a row for each of them.
    """

    records: list[Record]
    rows: list[Record]
    decoys: dict[str, list[Record]]
    context: Any
    answer: Record
    items: Sequence[Item] = ()


def make_truth(family: Family, source: Source, count: int) -> Truth:
    try:
        fixture = family.fixture(source, count)
    except Exception as error:
        home = fixture_file(family)
        raise blame(family, error, lambda file: file.parent == home.parent, "the fixture failed") from error
    wanted = "Fixture(records)" if family.answer is None else "Fixture(answer=...)"
    if not isinstance(fixture, Fixture):
        raise Error(f"{family.name}: the fixture returned a {type(fixture).__name__}; return {wanted}")
    if family.answer is None and fixture.answer is not None:
        raise Error(f"{family.name}: the fixture returned an `answer`; give the family its model as `answer`")
    if family.answer is not None and (
        fixture.records or not isinstance(fixture.answer, _kinds(family.answer))
    ):
        raise Error(
            f"{family.name}: the fixture must return {wanted}, with the family's `answer` and no records"
        )
    decoys = {
        kind: [{**plain(one), **_excluded(one)} for one in some] for kind, some in fixture.decoys.items()
    }
    truth = (_of_list if family.answer is None else _of_whole)(family, fixture, decoys)
    if len(truth.records) != count:
        raise Error(f"{family.name}: the fixture made {len(truth.records)} records when asked for {count}")
    for index, record in enumerate(truth.records):
        _check_present(family, f"record {index}", leaves(record))
    _check_present(family, "the answer", other_leaves(truth.answer, main_list(family)))
    return truth


def _of_list(family: Family, fixture: Fixture, decoys: dict[str, list[Record]]) -> Truth:
    expected = _kinds(family.record)
    for index, record in enumerate(fixture.records):
        if not isinstance(record, expected):
            raise Error(
                f"{family.name}: record {index} is a {type(record).__name__}, not the family's `record`"
            )
    records = [plain(record) for record in fixture.records]
    rows = [{**record, **_excluded(model)} for record, model in zip(records, fixture.records, strict=True)]
    return Truth(records, rows, decoys, fixture.context, {family.target: records})


def _of_whole(family: Family, fixture: Fixture, decoys: dict[str, list[Record]]) -> Truth:
    answer, path = plain(fixture.answer), main_list(family)
    node = answer_schema(family)
    for name in path:
        fields = node.get("items", node).get("properties", {})
        if name not in fields:
            raise Error(f"{family.name}: `main_list`: {unknown('field', name, fields)}")
        node = fields[name]
    if "items" not in node and "anyOf" not in node:
        raise Error(
            f'{family.name}: `main_list` ends at "{path[-1]}", which is no list; name a list of records'
        )
    parts = taken_apart(answer, _with_excluded(fixture.answer, answer, is_item=True), path)
    items, rows = [item for item, _ in parts], [row for _, row in parts]
    records = [item.values for item in items if item.names == path]
    return Truth(records, rows, decoys, fixture.context, answer, items)


def _with_excluded(model: Any, dumped: Any, *, is_item: bool) -> Any:
    """What was dumped of a model, with the excluded fields of its root and of the items of its lists."""
    if isinstance(model, list | tuple) and isinstance(dumped, list) and len(model) == len(dumped):
        return [_with_excluded(*pair, is_item=True) for pair in zip(model, dumped, strict=True)]
    if not isinstance(model, BaseModel) or not isinstance(dumped, dict):
        return dumped
    inner = {
        key: _with_excluded(getattr(model, name), dumped[key], is_item=False)
        for name, info in type(model).model_fields.items()
        if (key := info.serialization_alias or name) in dumped
    }
    return dumped | inner | (_excluded(model) if is_item else {})


def _check_present(family: Family, owner: str, values: Iterable[tuple[str, Any]]) -> None:
    for field, value in values:
        if (isinstance(value, str) and not value.strip()) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            raise Error(f'{family.name}: {owner} has {value!r} as "{field}"; an absent value is None')


def _kinds(model: Any) -> type | tuple[type, ...]:
    return Mapping if isinstance(model, Mapping) else tuple(_models(model))


def blame(family: Family, error: Exception, is_authors: Callable[[Path], bool], problem: str) -> Error:
    """One line for an exception in an author's code, with the last of the author's lines that ran."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if is_authors(Path(frame.filename))
    ]
    place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else family.name
    if isinstance(error, Error):
        return type(error)(f"{place}: {error}")
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return Error(
            f"{place}: {problem}: {'.'.join(map(str, (error.title, *first['loc'])))}: {first['msg']}"
        )
    return Error(f"{place}: {problem}: {type(error).__name__}: {' '.join(str(error).split())}")


def plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, BaseModel):
        return plain(value.model_dump(by_alias=True))
    if isinstance(value, Decimal):
        return float(value) + 0.0  # adding zero drops the sign of a negative zero
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return to_jsonable_python(value)


def _excluded(model: Any) -> Record:
    if not isinstance(model, BaseModel):
        return {}
    return {
        name: plain(getattr(model, name)) for name, info in type(model).model_fields.items() if info.exclude
    }


def _models(annotation: Any) -> list[type]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models(argument)]
