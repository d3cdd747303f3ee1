"""Reading a prediction. Bad content never raises: it gives a status and a reason, and scores zero."""

import dataclasses
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from longlist.evaluate.read import answers, python_rows, regrouping, sheets, texts
from longlist.evaluate.read.json_text import MAX_DEPTH, TooDeep
from longlist.evaluate.read.outcomes import Unfinished, Unusable, truncated
from longlist.evaluate.read.wanted import Wanted
from longlist.evaluate.results import Prediction, Status
from longlist.evaluate.shapes import Shape
from longlist.support.display import printable
from longlist.support.errors import Error
from longlist.support.limits import TooLarge
from longlist.values.tabular import grids, tables
from longlist.values.tabular.text import decode, tidy

MAX_BYTES = 128 * 2**20
MAX_RECORDS = 1_000_000
SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".txt", ".md", ".html")

_STATUSES: dict[type[Error], Status] = {tables.Ambiguous: "ambiguous", TooLarge: "refused"}


def read(source: object, shape: Shape) -> Prediction:
    """The records in a list, a wrapper, text, bytes or a file. Content, not name, decides the format."""
    try:
        prediction = _read(source, Wanted(shape))
        if len(prediction.records) > MAX_RECORDS:
            raise Unusable("refused", f"it holds more than {MAX_RECORDS:,} records")
    except Unusable as problem:
        return problem.prediction
    except (TooDeep, RecursionError):
        return Prediction(status="refused", reason=f"it is nested more than {MAX_DEPTH} levels deep")
    except Error as error:
        return Prediction(status=_STATUSES.get(type(error), "unreadable"), reason=printable(str(error)))
    if shape.whole is None:
        return prediction
    if prediction.answer is None:
        return regrouping.regrouped(prediction, shape)
    answer = answers.holding(prediction.answer, prediction.records, shape.whole, shape.path)
    return dataclasses.replace(prediction, answer=answer)


def _read(source: object, wanted: Wanted) -> Prediction:
    if isinstance(source, Prediction):
        return source
    if isinstance(source, Unfinished):
        return truncated(_read(source.file, wanted), source.reason)
    if source is None:
        raise Unusable("missing", "there is no prediction")
    if isinstance(source, os.PathLike) or _is_file_name(source):
        source = _contents(Path(source))  # type: ignore[arg-type]
    if not isinstance(source, str | bytes):
        source = _serialised(source)
    if len(source) > MAX_BYTES:
        raise _too_large()
    if isinstance(source, str):
        return texts.read(tidy(source), wanted)
    if not grids.is_workbook(source):
        return texts.read(decode(source), wanted)
    return sheets.from_workbook(source, wanted) or texts.no_list(wanted)


def _is_file_name(source: object) -> bool:
    return (
        isinstance(source, str) and source.lower().endswith(SUFFIXES) and not {"\n", "\0", '"'} & set(source)
    )


def _contents(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large()
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise Unusable("missing", f"there is no file {path.name}") from None
    except OSError as error:
        raise Unusable("unreadable", f"{path.name} cannot be read ({error.strerror})") from None


def _too_large() -> Unusable:
    return Unusable("refused", f"it is larger than {MAX_BYTES >> 20} MiB")


def _serialised(value: object) -> str:
    """Python objects go through JSON, so that they score exactly as the file they would be saved to."""
    try:
        return json.dumps(python_rows.with_names(value), default=_plain, skipkeys=True)
    except ValueError as error:
        raise Unusable("refused", f"it cannot be written as JSON ({error})") from None


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if python_rows.is_frame(value):
        return python_rows.with_names(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else str(value)
