"""Dates and times as a file writes them, in the forms that JSON Schema's `format` demands."""

import re
from dataclasses import dataclass
from datetime import date, time

from longlist.support.errors import Error
from longlist.values import dates
from longlist.values.conventions import EUROPEAN, US

FORMATS = ("date", "date-time", "time")

_STRFTIME = {"%Y": "YYYY", "%y": "YY", "%m": "MM", "%B": "MMMM", "%b": "MMM", "%d": "DD"}
_DATE_AND_TIME = re.compile(r"(.+?)(?:T|,? +(?:at )?)(\d\d?:\d\d.*)", re.IGNORECASE)
_ZONE = re.compile(r"(z|utc|gmt|[-+]\d\d(:?\d\d)?)$", re.IGNORECASE)
_STANDARD_TIME = re.compile(r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)")
_PARTS = {"Y": r"\d{4}|\d\d", "M": r"\d\d?|[^\W\d_]{3,}", "D": r"\d\d?"}
_PACKED_PARTS = {**_PARTS, "M": r"\d\d|[^\W\d_]{3}", "D": r"\d\d"}


@dataclass(frozen=True)
class DatePattern:
    """What `--dates` says: the order of the parts, and whether a year may have two digits."""

    text: str
    reader: re.Pattern[str]
    has_short_years: bool

    @classmethod
    def of(cls, text: str) -> "DatePattern":
        """Letters may be small or strftime's, and a time after the date is passed over."""
        plain = re.sub("%[YymBbd]", lambda match: _STRFTIME[match[0]], text).upper()
        plain = re.sub(r"[ T,]+%?[HI].*", "", plain).strip()
        parts = re.findall("YYYY|YY|M{1,4}|DD?", plain)
        order = "".join(part[0] for part in parts)
        if order not in ("DMY", "MDY", "YMD") or "".join(parts) != re.sub(r"\W", "", plain):
            raise Error(f'--dates is "{text}"; give a pattern such as DD/MM/YYYY, MM/DD/YY or DD-MMM-YY')
        shapes, gap = (_PACKED_PARTS, "") if plain.isalpha() else (_PARTS, r"[-/., ]+")
        return cls(text, re.compile(gap.join(f"(?P<{one}>{shapes[one]})" for one in order)), "YY" in parts)

    def read(self, text: str) -> date | None:
        match = self.reader.fullmatch(text)
        if not match or (len(match["Y"]) == 2 and not self.has_short_years):
            return None
        return dates.read_date(f"{match['M']}/{match['D']}/{match['Y']}")


def read_day(text: str, day_first: frozenset[bool], pattern: DatePattern | None) -> date:
    """`day_first` holds the orders that the file's other dates prove."""
    day, clock = _parted(text)
    if clock and _time(clock).replace(tzinfo=None) != time():
        raise Error(
            'a date would lose its time of day; give the field "format": "date-time", or remove the time'
        )
    return _day(day, day_first, pattern)


def standard(text: str, format: str, day_first: frozenset[bool], pattern: DatePattern | None) -> str:
    """As RFC 3339 writes it. A time that names no zone is in UTC."""
    if format == "date":
        return read_day(text, day_first, pattern).isoformat()
    if format == "time":
        return _standard_time(text)
    day, clock = _parted(text)
    return f"{_day(day, day_first, pattern)}T{_standard_time(clock or '00:00')}"


def has_zone(text: str) -> bool:
    return ":" in text and bool(_ZONE.search(text))


def _parted(text: str) -> tuple[str, str]:
    match = _DATE_AND_TIME.fullmatch(text[:100])
    return (match[1], match[2]) if match else (text, "")


def _standard_time(text: str) -> str:
    return text if _STANDARD_TIME.fullmatch(text) else _time(text).isoformat().replace("+00:00", "Z")


def _time(text: str) -> time:
    if (clock := dates.read_time(" ".join(text.split()))) is None:
        raise Error("it has no plain time of day; write one such as 17:05, or 17:05:00-05:00 with its zone")
    return clock


def _day(text: str, day_first: frozenset[bool], pattern: DatePattern | None) -> date:
    readings = [dates.read_date(text, one, short_years=False) for one in (US, EUROPEAN)]
    if pattern:
        # A spreadsheet's own dates, and others that have a single reading in any order, stand beside typed ones.
        if day := pattern.read(text) or (None if dates.IN_FIGURES.match(text) else readings[0]):
            return day
        raise Error(f"it is no date of the form {pattern.text}; correct it or --dates")
    if readings[0] != readings[1] and len(day_first) != 1:
        raise Error(
            "the file does not show whether days or months come first; say so with --dates DD/MM/YYYY or "
            "--dates MM/DD/YYYY"
        )
    if day := readings[True in day_first]:
        return day
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):
        raise Error("it is a spreadsheet's count of days; format the column as dates, and save it again")
    if any(dates.read_date(text, one) for one in (US, EUROPEAN)):
        example = "DD-MMM-YY" if re.search(r"[^\W\d]", text) else "MM/DD/YY"
        raise Error(f"it lacks its full year; say how the file writes dates, as in --dates {example}")
    raise Error("it is not a date; write it as YYYY-MM-DD, or give its pattern with --dates")
