"""Writing numbers and dates, and reading them back. Nothing here depends on the locale."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import Any

from longlist.support.errors import Error

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DATE_PARTS = re.compile("(YYYY|YY|MMMM|MMM|MM|M|DD|D)")
_NUMBER = re.compile(r"(?P<before>[-(\[]?)[^\d\s.,]{0,3} ?(?P<digits>\d[\d.,]*)(?P<after>[-)\]]| CR)?")
_WIDE = Context(prec=400)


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
    number: Decimal, places: int, *, grouped: bool, decimal: str, symbol: str = "", negative: str = "-{}"
) -> str:
    rounded = number.copy_abs().quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _WIDE)
    digits = format(rounded, ",f" if grouped else "f")
    if decimal == ",":
        digits = digits.translate({ord(","): ".", ord("."): ","})
    return negative.format(symbol + digits) if number < 0 and rounded else symbol + digits


def read_number(text: str, decimal: str) -> Decimal | None:
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    whole, _, fraction = match["digits"].partition(decimal)
    number = Decimal(re.sub(r"\D", "", whole) + "." + fraction)
    return number.copy_negate() if match["before"] or match["after"] else number


def as_date(value: Any) -> date:
    """A date, given as one or as text in either form that records use: YYYY-MM-DD or MM/DD/YYYY."""
    if isinstance(value, date):
        return value
    try:
        if match := re.fullmatch(r"(\d\d)/(\d\d)/(\d{4})", value):
            return date(int(match[3]), int(match[1]), int(match[2]))
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        raise Error(f"{value!r} is not a date, so it cannot be printed as one") from None


def write_date(day: date, pattern: str) -> str:
    """`pattern` is made of YYYY, YY, MMMM, MMM, MM, M, DD and D."""
    parts = {
        "YYYY": f"{day.year:04}",
        "YY": f"{day.year % 100:02}",
        "MMMM": MONTHS[day.month - 1],
        "MMM": MONTHS[day.month - 1][:3],
        "MM": f"{day.month:02}",
        "M": str(day.month),
        "DD": f"{day.day:02}",
        "D": str(day.day),
    }
    return _DATE_PARTS.sub(lambda match: parts[match[0]], pattern)


def reads_as_date(text: str, pattern: str, day: date) -> bool:
    """Whether the text gives the day and month, and the year too if it shows one. Years 69 to 99 are 19xx."""
    match = _date_reader(pattern).fullmatch(text)
    if not match:
        return False
    parts = match.groupdict()
    month, year = parts.get("M", "0"), parts.get("Y", f"{day.year:04}")
    number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3]) + 1
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    return (century + int(year), number, int(parts.get("D", "0"))) == (day.year, day.month, day.day)


@cache
def _date_reader(pattern: str) -> re.Pattern[str]:
    shapes = {"YYYY": r"\d{4}", "MMMM": "[A-Z][a-z]+", "MMM": "[A-Z][a-z]{2}", "M": r"\d\d?", "D": r"\d\d?"}
    return re.compile(
        "".join(
            f"(?P<{piece[0]}>{shapes.get(piece, '[0-9]{2}')})" if index % 2 else re.escape(piece)
            for index, piece in enumerate(_DATE_PARTS.split(pattern))
        )
    )
