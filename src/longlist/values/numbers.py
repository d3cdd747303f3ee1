"""Printing numbers and amounts of money, and reading them back."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import Any

from longlist.support.errors import Error
from longlist.values.conventions import BY_DECIMAL, US, Conventions

_WIDE = Context(prec=400)
_GROUPING_SPACE = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
_PARTS = re.compile(r"(\D{0,12}?)(\.?\d[\d.,]*)([eE][-+]?\d{1,3})?(\D{0,12})", re.ASCII)
_SIGNS = {"0": "", "+0": "", "-0": "-", "0-": "-", "(0)": "-", "[0]": "-"}
_SYMBOL = re.compile(r"[^-+()\[\]0.,]{1,3}")
_LOCAL_CURRENCIES = ("KR", "ZŁ", "KČ", "LEI", "RS", "RM", "RP", "FR", "円", "元")
# The point of `Rs.5` is no decimal point.
_ABBREVIATION = re.compile(r"(?:(?<=\b(?:kr|rs|fr|rp))|(?<=(?<![a-z])cr))\.|(?<=\dkr)\.", re.IGNORECASE)


def as_number(value: Any) -> Decimal:
    """A number, given as one or as the text that records use for whole dollars, such as $1,250."""
    if isinstance(value, str) and re.fullmatch(r"\$\d{1,3}(,\d{3})*", value):
        return Decimal(value[1:].replace(",", ""))
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise Error(f"{value!r} is not a number, so it cannot be printed as one")
    return Decimal(str(value))


def places_of(value: Any) -> int:
    """The fewest decimal places that show a number exactly."""
    return max(0, -int(as_number(value).normalize(_WIDE).as_tuple().exponent))


def write_number(
    number: Decimal,
    places: int,
    conventions: Conventions = US,
    *,
    grouped: bool = True,
    symbol: str = "",
    suffix: str = "",
    negative: str = "-{}",
) -> str:
    rounded = number.copy_abs().quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _WIDE)
    marks = {ord("."): conventions.decimal, ord(","): conventions.group}
    text = symbol + format(rounded, ",f" if grouped else "f").translate(marks) + suffix
    return negative.format(text) if number < 0 and rounded else text


def read_number(text: str, conventions: Conventions = US, *, any_symbol: bool = False) -> Decimal | None:
    """The number, under any sign that we print. A symbol beside it must be a currency's, unless `any_symbol`."""
    plain = plain_number(text, conventions, any_symbol=any_symbol)
    return None if plain is None else Decimal(plain)


def plain_number(text: str, conventions: Conventions, *, any_symbol: bool = False) -> str | None:
    """As `read_number`, but in Python's notation and with every digit that was written."""
    sign: str | None = ""
    digits, exponent = text, ""
    if text.strip("0123456789.,"):  # Most numbers have nothing around them.
        match = _PARTS.fullmatch(_ABBREVIATION.sub("", without_grouping_spaces(text)))
        if not match:
            return None
        before, digits, exponent, after = match.groups("")
        sign = _sign(f"{before}0{after}", any_symbol)
    if sign is None or not _digits(conventions.decimal, conventions.group).fullmatch(digits):
        return None
    return sign + digits.replace(conventions.group, "").replace(conventions.decimal, ".") + exponent


def readings(text: str) -> dict[str, str]:
    """The plain number under each decimal mark that can explain the text."""
    return {mark: plain for mark, one in BY_DECIMAL.items() if (plain := plain_number(text, one))}


def marks_shown(texts: Iterable[str]) -> frozenset[str]:
    """The decimal marks that some text proves, since the other cannot explain it."""
    return frozenset(mark for found in map(readings, set(texts)) if len(found) == 1 for mark in found)


def without_grouping_spaces(text: str) -> str:
    """Spaces and apostrophes between thousands mean the same under all conventions."""
    return _GROUPING_SPACE.sub("", text)


@cache
def _digits(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}({re.escape(group)}\d{{3}})+|\d+"
    if group == ",":
        whole += r"|[1-9]\d?(,\d\d)+,\d{3}"  # Lakhs and crores.
    # A point may lack digits on one side; a comma that does is punctuation.
    return re.compile(rf"({whole})(\.\d*)?|\.\d+" if decimal == "." else rf"({whole})(,\d+)?")


@lru_cache(maxsize=1024)
def _sign(frame: str, any_symbol: bool) -> str | None:
    """The sign that is written around a number, for which `frame` has a zero: `($0)` gives a minus."""
    frame = re.sub(r"(?<![A-Z])CR\s*$", "-", frame.upper()).replace("\u2212", "-")
    frame = "".join(frame.split())
    frame = re.sub(r"(?<=\$0)(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)", "", frame)  # Which dollar it is.
    symbol = _SYMBOL.search(frame)
    if symbol and (any_symbol or _is_currency(symbol[0])):
        frame = frame.replace(symbol[0], "", 1)
    return _SIGNS.get(frame)


def _is_currency(symbol: str) -> bool:
    if unicodedata.category(symbol[-1]) == "Sc":
        return len(symbol) == 1 or symbol[:-1].isalpha()
    if symbol in _LOCAL_CURRENCIES:
        return True
    from babel.numbers import is_currency

    return is_currency(symbol)
