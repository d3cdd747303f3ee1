"""Undoing a spreadsheet's regional settings. A convention applies only where the cells prove it."""

import re
from collections.abc import Collection
from datetime import date, timedelta

from longlist.values.tabular.grids import Cell

Rows = list[dict[str, Cell]]

_GROUPING = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
_AMOUNT = re.compile(r"[-+\u2212($\u20ac\u00a3 ]*(\d[\d.,]*)[-)$\u20ac\u00a3\u00a0 ]*")
_WITH_COMMA = re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?")
_WITH_POINT = re.compile(r"([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d+)?")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)((?: 0?0:00(?::00)?)?)")
_SERIAL_ZERO = date(1899, 12, 30)


def plain_numbers(rows: Rows, columns: Collection[str]) -> bool:
    """Rewrite these columns with decimal points and no spaces. Returns whether they had decimal commas."""
    cells = [(row, name) for row in rows for name in columns if isinstance(row.get(name), str)]
    for row, name in cells:
        row[name] = _GROUPING.sub("", str(row[name]))
    digits = {match[1] for row, name in cells if (match := _AMOUNT.fullmatch(str(row[name])))}
    readings = {(bool(_WITH_COMMA.fullmatch(one)), bool(_WITH_POINT.fullmatch(one))) for one in digits}
    if (True, False) not in readings or (False, True) in readings:
        return False
    for row, name in cells:
        if _AMOUNT.fullmatch(str(row[name])):
            row[name] = str(row[name]).replace(".", "").replace(",", ".")
    return True


def plain_dates(rows: Rows, columns: Collection[str]) -> bool:
    """Put the month first, and Excel's day numbers in ISO form. Returns whether the day came first."""
    cells = [(row, name, str(row[name])) for row in rows for name in columns if name in row]
    for row, name, text in cells:
        if re.fullmatch(r"[1-6]\d{4}", text):
            row[name] = (_SERIAL_ZERO + timedelta(int(text))).isoformat()
    dates = [(row, name, match) for row, name, text in cells if (match := _NUMERIC_DATE.fullmatch(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for _, _, match in dates)
    day_first &= all(int(match[3]) <= 12 for _, _, match in dates)
    for row, name, match in dates:
        month, day = (match[3], match[1]) if day_first else (match[1], match[3])
        if day_first or match[5] or match[2] == ".":
            row[name] = f"{month}/{day}/{match[4]}"
    return day_first
