"""How LongListBench 2.2.1 normalises values. Its oddities are kept on purpose; docs/scoring.md lists them."""

import json
import math
import re
from collections.abc import Callable
from datetime import datetime
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

_DATE_FORMATS = ("%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d", "%Y/%m/%d", "%m-%d-%Y")
_DATE_LIKE = re.compile(r"\d{1,4}[-/]\d{1,2}[-/] ?\d{1,4}")
_PERIOD_DATE = re.compile(r"\d{1,2}/\d{1,2}/\d{2,4}|\d{4}[-/]\d{1,2}[-/]\d{1,2}")
_DIGITS = r"(\d[\d,]*(?:\.\d+)?)"
_SIGNED = re.compile(rf"(?!-?0\d+$)(-?)\$?{_DIGITS}")
_BRACKETED = re.compile(rf"\( ?\$?-?{_DIGITS} ?\)")
_ARITHMETIC = Context(prec=28, Emax=10**9, Emin=-(10**9))

_PLACES = """al alabama, ak alaska, az arizona, ar arkansas, ca california, co colorado, ct connecticut,
de delaware, fl florida, ga georgia, hi hawaii, id idaho, il illinois, in indiana, ia iowa, ks kansas,
ky kentucky, la louisiana, me maine, md maryland, ma massachusetts, mi michigan, mn minnesota, ms mississippi,
mo missouri, mt montana, ne nebraska, nv nevada, nh new hampshire, nj new jersey, nm new mexico, ny new york,
nc north carolina, nd north dakota, oh ohio, ok oklahoma, or oregon, pa pennsylvania, ri rhode island,
sc south carolina, sd south dakota, tn tennessee, tx texas, ut utah, vt vermont, va virginia, wa washington,
wv west virginia, wi wisconsin, wy wyoming, dc district of columbia, dc washington dc, pr puerto rico,
ab alberta, bc british columbia, mb manitoba, nb new brunswick, nl newfoundland and labrador, nl newfoundland,
nt northwest territories, ns nova scotia, nu nunavut, on ontario, pe prince edward island, qc quebec,
sk saskatchewan, yt yukon"""
_REGIONS = {entry[3:]: entry[:2] for entry in map(str.strip, _PLACES.split(","))}
_LINES_OF_BUSINESS = {
    **dict.fromkeys(("bpp", "businessowners", "businessowners policy", "business owners policy"), "bop"),
    "commercial general liability": "cgl",
    **{
        f"workers{apostrophe} compensation{suffix}": "wc"
        for apostrophe in ("", "'")
        for suffix in ("", " and employers liability")
    },
}


def record(item: dict[str, Any]) -> dict[str, Any]:
    """A record's comparable form. Its lists keep their order here; `serialised` sorts them."""
    tree = {}
    for name, value in item.items():
        if (form := _value(value)) is not None:
            tree[name] = _NAMED[name](form) if isinstance(form, str) and name in _NAMED else form
    return tree


def serialised(tree: Any) -> str:
    return json.dumps(_sorted(tree), sort_keys=True, separators=(",", ":"))


def date(text: str) -> str | None:
    if _DATE_LIKE.fullmatch(text):
        for form in _DATE_FORMATS:
            try:
                day = datetime.strptime(text, form)
            except ValueError:
                continue
            return f"{day.month:02}/{day.day:02}/{day.year}"
    return None


def region(text: str) -> str:
    match = re.search(r"\(([a-z]{2})\)$", text)
    return match[1] if match else _REGIONS.get(text, text)


def _sorted(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {name: _sorted(item) for name, item in tree.items()}
    return sorted(map(_sorted, tree), key=serialised) if isinstance(tree, list) else tree


def _value(value: Any) -> Any:
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, dict):
        return {name: _value(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_value(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return _number(str(round(value, 6)))


@lru_cache(maxsize=1 << 16)
def _text(value: str) -> str | None:
    text = " ".join(value.split())
    if day := date(text):
        return day
    if "%" in text:
        return text.replace(" ", "").casefold()
    if match := _SIGNED.fullmatch(text):
        return _number(match[1] + match[2])
    if match := _BRACKETED.fullmatch(text):
        return _number("-" + match[1])
    return text.casefold() or None


def _number(digits: str) -> str:
    number = Decimal(digits.replace(",", "")).normalize(_ARITHMETIC)
    return f"{number:f}" if number else "0"


def _fuel(text: str) -> str:
    match = re.search(r"\(([a-z0-9-]+)\)$", text)
    return match[1] if match else {"diesel": "di"}.get(text, text)


def _period(text: str) -> str:
    days = _PERIOD_DATE.findall(text)
    return " - ".join(date(day) or day for day in days) if len(days) == 2 else text


_NAMED: dict[str, Callable[[str], str]] = {
    "vehicle": lambda text: text.removeprefix("unit "),
    "schedule": lambda text: re.sub(r"^quarter return\b", "quarterly return", text),
    **dict.fromkeys(("jurisdiction", "state", "policy_state", "loss_state"), region),
    "fuel_type": _fuel,
    "lob": lambda text: _LINES_OF_BUSINESS.get(text, text),
    "policy_period": _period,
    "clause_scope": lambda text: text.removeprefix("applies within ").partition(";")[0].strip(),
}
