"""Deciding which list in a text is the answer."""

import json
import re
from dataclasses import replace
from typing import Any

from longlist.evaluate.read import json_text, sheets
from longlist.evaluate.read.json_text import Found, Repeated
from longlist.evaluate.results import Prediction, Status
from longlist.evaluate.shapes import Shape
from longlist.support.display import printable, show

_WRAPPERS = ("records", "incidents")
_CUT_OFF = "the output stops in the middle of the list; its whole records were kept"


class Unusable(Exception):
    """No list can be read."""

    def __init__(self, status: Status, reason: str) -> None:
        self.prediction = Prediction(status=status, reason=printable(reason))


def from_text(text: str, shape: Shape, layers: int = 3) -> Prediction:
    if not text.strip():
        raise Unusable("empty", "the prediction is empty; an answer with no records is []")
    try:
        value = json_text.loads(text)
    except ValueError as error:
        if layers and (inner := json_text.cut_string(text)):
            return replace(from_text(inner, shape, layers - 1), status="truncated", reason=_CUT_OFF)
        # A table's cells may hold JSON, and prose before JSON may list the fields as headings do.
        names = "|".join(map(re.escape, shape.fields))
        table = None if re.search(rf'[{{,]\s*+"(?:{names})"\s*+:', text) else sheets.from_text(text, shape)
        return table or _lines(text, shape) or _salvaged(text, shape, error)
    if isinstance(value, str) and layers:
        return from_text(value, shape, layers - 1)
    found = _list_in(value, shape)
    return found or (Prediction([value]) if _is_record(value, shape) else no_list(shape))


def _lines(text: str, shape: Shape) -> Prediction | None:
    """JSON Lines with no fault in it."""
    try:
        items = [json_text.loads(line) for line in text.split("\n") if line.strip()]
    except ValueError:
        return None
    others = [item for item in items if not _is_record(item, shape)]
    if len(others) == len(items) or any(_list_in(item, shape) for item in others):
        return None
    return Prediction(items)


def _is_record(value: Any, shape: Shape) -> bool:
    return isinstance(value, dict) and (not shape.fields or not shape.fields.keys().isdisjoint(value))


def _list_in(value: Any, shape: Shape, layers: int = 4) -> Prediction | None:
    """The list that a JSON value is or wraps."""
    if isinstance(value, list):
        return Prediction(value)
    if not isinstance(value, dict) or not layers:
        return None
    keys = [key for key in value if key not in shape.fields]
    documented = [key for key in keys if key in (*_WRAPPERS, shape.key) and value[key] is not None]
    lists = {}
    for key in documented or keys:
        inner = value[key]
        if isinstance(inner, Repeated) and (documented or "[" in inner):
            raise Unusable("ambiguous", f"the key {show(key)} is given twice")
        if isinstance(inner, str) and inner.lstrip().startswith(("[", "{", "```")):
            found = _in_string(inner, shape)
        else:
            found = _list_in(inner, shape, layers - 1)
        if found:
            lists[key] = found
    if not documented and _is_record(value, shape):
        # Beside a record's own fields, a list is the answer only if it is made of records with more of them.
        own = len(shape.fields.keys() & value.keys())
        lists = {key: one for key, one in lists.items() if _most_fields(one, shape) > own}
    return _only(list(lists.values()), shape, f"the keys {show(list(lists))} hold different lists")


def _in_string(text: str, shape: Shape) -> Prediction | None:
    try:
        return from_text(text, shape)
    except Unusable:
        return None


def _most_fields(found: Prediction, shape: Shape) -> int:
    objects = (item for item in found.records[:100] if isinstance(item, dict))
    return max((len(shape.fields.keys() & item.keys()) for item in objects), default=0)


def _only(lists: list[Prediction], shape: Shape, conflict: str) -> Prediction | None:
    """The one list among candidates. Those with records outrank the others, such as a list of warnings."""
    best = (
        [one for one in lists if any(_is_record(item, shape) for item in one.records)]
        or [one for one in lists if not one.records]
        or lists
    )
    if any(one.records != best[0].records for one in best[1:]):
        raise Unusable("ambiguous", f"{conflict}; keep one")
    return best[0] if best else None


def _salvaged(text: str, shape: Shape, error: ValueError) -> Prediction:
    """The list in JSON Lines, or in JSON that has prose, fences, faults or no end."""
    where = f"{error.msg}: line {error.lineno}" if isinstance(error, json.JSONDecodeError) else str(error)
    lists: list[tuple[Found, Prediction]] = []
    loose, damaged = [], []
    for one in json_text.search(text):
        if found := _list_in(one.value, shape):
            # A list without objects, such as the citation [1], is part of the prose.
            if not found.records or any(isinstance(item, dict) for item in found.records):
                lists.append((one, found))
        elif _is_record(one.value, shape) or (one.cut and text[one.start] == "{"):
            loose.append(one)
        elif one.damaged and '":' in text[one.start : one.end].replace(" ", ""):
            damaged.append(one)

    chosen = _only([found for _, found in lists], shape, "it holds two different lists")
    used = [one for one, found in lists if found is chosen]
    if chosen and _length(used) >= _length(loose) + _length(damaged):
        records, cut = chosen.records, used[0].cut or chosen.status == "truncated"
    elif loose and all(_starts_line(text, one) for one in damaged) and _is_flat(text, loose + damaged):
        used = sorted(loose + damaged, key=lambda one: one.start)
        cut = used[-1].cut
        whole = used[:-1] if cut else used
        records = [text[one.start : one.end].strip() if one.damaged else one.value for one in whole]
    elif damaged or loose or text.lstrip().startswith(("[", "{")):
        raise Unusable("unreadable", _fault(text, damaged) or f"it is not valid JSON ({where})")
    else:
        return no_list(shape)
    return Prediction(records, "truncated" if cut else "ok", _CUT_OFF if cut else "", _repairs(text, used))


def _length(stretches: list[Found]) -> int:
    return sum(one.end - one.start for one in stretches)


def _starts_line(text: str, one: Found) -> bool:
    """Whether damaged JSON is one line of JSON Lines, and so one wrong record."""
    alone = one.start == 0 or text[one.start - 1] == "\n"
    return alone and text[one.start] == "{" and "\n" not in text[one.start : one.end].strip()


def _is_flat(text: str, stretches: list[Found]) -> bool:
    """False for the remains of a damaged list, which would otherwise pass for a sequence of objects."""
    return not text[max(one.end for one in stretches) :].lstrip(", \n\t").startswith("]")


def _fault(text: str, damaged: list[Found]) -> str:
    for one in sorted(damaged, key=lambda one: one.start)[:1]:
        try:
            json_text.loads(text[one.start :])
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, one.start) + error.lineno
            return f"it is not valid JSON ({error.msg}: line {line})"
    return ""


def _repairs(text: str, used: list[Found]) -> tuple[str, ...]:
    gaps = zip([0, *(one.end for one in used)], [*(one.start for one in used), len(text)], strict=True)
    around = [text[start:end] for start, end in gaps]
    lines = "\n".join(around[:-1] if used[-1].cut else around).split("\n")
    prose = any(line.strip(", \t`").lower() not in ("", "json", "jsonl") for line in lines)
    repairs = {
        "removed a code fence": any(line.strip().startswith("```") or line.endswith("```") for line in lines),
        "ignored text around the JSON": prose,
        "removed trailing commas": any(one.commas for one in used),
    }
    return tuple(name for name, made in repairs.items() if made)


def no_list(shape: Shape) -> Prediction:
    names = ", ".join(list(shape.fields)[:3])
    raise Unusable(
        "unreadable", f"it holds no JSON list of records, and no table with headings such as {names}"
    )
