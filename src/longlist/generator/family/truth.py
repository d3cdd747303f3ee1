"""Running a fixture, and turning what it returns into plain JSON data."""

import math
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from longlist.corpus.document import Record, leaves
from longlist.generator.family.definition import Family, Fixture, fixture_file
from longlist.generator.family.source import Source
from longlist.support.errors import Error


@dataclass(frozen=True)
class Truth:
    """A fixture's result. `rows` are the records with their excluded fields, which a template may print too."""

    records: list[Record]
    rows: list[Record]
    decoys: dict[str, list[Record]]
    context: Any


def make_truth(family: Family, source: Source, count: int) -> Truth:
    try:
        fixture = family.fixture(source, count)
    except Exception as error:
        home = fixture_file(family)
        raise blame(family, error, lambda file: file.parent == home.parent, "the fixture failed") from error
    if not isinstance(fixture, Fixture):
        raise Error(
            f"{family.name}: the fixture returned a {type(fixture).__name__}; return Fixture(records)"
        )
    if len(fixture.records) != count:
        raise Error(f"{family.name}: the fixture made {len(fixture.records)} records when asked for {count}")
    expected = Mapping if isinstance(family.record, Mapping) else tuple(_models(family.record))
    for index, record in enumerate(fixture.records):
        if not isinstance(record, expected):
            raise Error(
                f"{family.name}: record {index} is a {type(record).__name__}, not the family's `record`"
            )
    records = [plain(record) for record in fixture.records]
    for index, record in enumerate(records):
        for field, value in leaves(record):
            if (isinstance(value, str) and not value.strip()) or (
                isinstance(value, float) and not math.isfinite(value)
            ):
                raise Error(
                    f'{family.name}: record {index} has {value!r} as "{field}"; an absent value is None'
                )
    return Truth(
        records,
        [{**record, **_excluded(model)} for record, model in zip(records, fixture.records, strict=True)],
        {kind: [{**plain(one), **_excluded(one)} for one in items] for kind, items in fixture.decoys.items()},
        fixture.context,
    )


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
