"""When two values are the same under the `longlist` rules: each is reduced by its declared type."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any

from longlist.corpus.document import leaves
from longlist.evaluate.shapes import TEXT, Shape

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)
_NUMBER = re.compile(
    r"(?P<before>[-+($ ]{0,5})"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?P<exponent>e[-+]?\d{1,3})?"
    r"(?P<after>[-) ]{0,2})",
    re.ASCII,
)
_SIGNS = {"#": 1, "+#": 1, "-#": -1, "#-": -1, "(#)": -1}
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_DATES = [
    re.compile(pattern + r"(?:[t ]00:00(?::00(?:\.0+)?)?(?:z|\+00:00)?)?", re.ASCII)
    for pattern in (
        r"(?P<y>\d{4})[-/.]?(?P<m>\d\d)[-/.]?(?P<d>\d\d)",
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/](?P<y>\d{4}|\d\d)",
        r"(?P<m>[a-z]{3,9})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
        r"(?P<d>\d\d?)[- ]?(?P<m>[a-z]{3,9})\.?[- ]?(?P<y>\d{4}|\d\d)",
    )
]
# Fixed, since a score must not depend on the clock: 45 is 2045 and 46 is 1946.
_LAST_SHORT_YEAR = 45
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
    if text is None or len(text) > 100 or not (match := _NUMBER.fullmatch(text)):
        return text
    sign = _SIGNS.get(f"{match['before']}#{match['after']}".replace("$", "", 1).replace(" ", ""))
    digits = match["digits"].replace(",", "") + (match["exponent"] or "")
    if sign is None or math.isinf(float(digits)):
        return text
    return number(sign * (int(digits) if digits.isdecimal() else float(digits)))


def _date(value: Any) -> str | None:
    text = _text(value)
    return _iso(text) if text and len(text) < 40 else text


@lru_cache(maxsize=1 << 15)
def _iso(text: str) -> str:
    for pattern in _DATES:
        if match := pattern.fullmatch(text):
            year, month = int(match["y"]), match["m"]
            if len(match["y"]) == 2:
                year += 2000 if year <= _LAST_SHORT_YEAR else 1900
            try:
                return date(year, _MONTH_NUMBERS.get(month) or int(month), int(match["d"])).isoformat()
            except ValueError:
                continue
    return text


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
