"""When two values are the same under the `longlist` rules: each is reduced by its declared type."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from longlist.corpus.document import leaves
from longlist.evaluate.shapes import TEXT, Shape
from longlist.values.conventions import EUROPEAN, US
from longlist.values.dates import read_date
from longlist.values.numbers import plain_number

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)
_LONGEST_NUMBER, _LONGEST_DATE = 100, 40  # characters
_BOOLEANS = dict.fromkeys(("yes", "y", "1"), "true") | dict.fromkeys(("no", "n", "0"), "false")


def normalise(value: Any, shape: Shape, undeclared: Counter[str], path: str = "") -> Any:
    """`value` in its comparable form; None if it is empty. Keys outside `shape` are left out and counted."""
    if isinstance(value, dict):
        if shape.kind != "object":
            return _text(str(value)) if any(leaves(value)) else None
        fields = shape.of(value).fields
        tree = {}
        for name, item in value.items():
            if item is None:
                continue
            if name not in fields:
                undeclared[path + name] += sum(1 for _ in leaves(item))
            elif (form := normalise(item, fields[name], undeclared, f"{path}{name}.")) is not None:
                tree[name] = form
        return tree or None
    if isinstance(value, list):
        # Empty items keep their place, so that an index still leads to the value as it was written.
        items = [normalise(item, shape.item or TEXT, undeclared, path) for item in value]
        return items if any(item is not None for item in items) else None
    return None if value is None else _SCALARS[shape.kind](value)


def _text(value: Any) -> str | None:
    if not isinstance(value, str):
        value = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if not value.isascii():
        value = unicodedata.normalize("NFKC", value).translate(_TYPOGRAPHY)
    return " ".join(value.casefold().split()) or None


def number(value: Any) -> int | float | str | None:
    """A number, however it is written; anything else stays text, and so equals no number."""
    if type(value) is int:
        return value
    if type(value) is float and math.isfinite(value):
        # Forgives the noise of binary arithmetic, such as 0.1 + 0.2, and nothing coarser.
        return int(value) if value.is_integer() else round(float(f"{value:.14g}"), 10)
    text = _text(value)
    if text is None or len(text) > _LONGEST_NUMBER:
        return text
    plain = plain_number(text, US) or plain_number(text, EUROPEAN)
    if plain is None or math.isinf(float(plain)):
        return text
    return number(int(plain) if plain.lstrip("-").isdecimal() else float(plain))


def _date(value: Any) -> str | None:
    text = _text(value)
    return _iso(text) if text and len(text) < _LONGEST_DATE else text


@lru_cache(maxsize=1 << 15)
def _iso(text: str) -> str:
    """The month comes first, except between dots."""
    day = read_date(text, EUROPEAN if "." in text[:3] else US)
    return day.isoformat() if day else text


def _boolean(value: Any) -> str | None:
    text = _text(value)
    return text and _BOOLEANS.get(text, text)


_SCALARS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("text", "object", "list"), _text),
    "number": number,
    "money": number,
    "date": _date,
    "boolean": _boolean,
}
