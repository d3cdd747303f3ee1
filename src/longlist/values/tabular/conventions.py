"""Undoing a spreadsheet's regional settings. A convention applies only where the cells prove it."""

import re
from collections.abc import Collection
from datetime import date, timedelta

from longlist.values import dates, numbers
from longlist.values.conventions import EUROPEAN, US
from longlist.values.tabular.grids import Cell

Rows = list[dict[str, Cell]]

_SERIAL_ZERO = date(1899, 12, 30)


def plain_numbers(rows: Rows, columns: Collection[str]) -> bool:
    """Rewrite these columns with decimal points and no spaces. Returns whether they had decimal commas."""
    cells = [(row, name, cell) for row in rows for name in columns if isinstance(cell := row.get(name), str)]
    has_commas = numbers.marks_shown(text for _, _, text in cells) == {","}
    for row, name, text in cells:
        if has_commas and numbers.plain_number(text, EUROPEAN):
            text = text.replace(".", "").replace(",", ".")
        row[name] = numbers.without_grouping_spaces(text)
    return has_commas


def plain_dates(rows: Rows, columns: Collection[str]) -> bool:
    """Put the month first, and Excel's day numbers in ISO form. Returns whether the day came first."""
    cells = [(row, name, str(row[name])) for row in rows for name in columns if name in row]
    day_first = dates.orders_shown({text for _, _, text in cells}) == {True}
    for row, name, text in cells:
        if re.fullmatch(r"[1-6]\d{4}", text):
            row[name] = (_SERIAL_ZERO + timedelta(int(text))).isoformat()
        elif (match := dates.IN_FIGURES.match(text)) and (day_first or match["mark"] == "." or " " in text):
            day = dates.read_date(text, EUROPEAN if day_first else US)
            row[name] = dates.write_date(day, "MM/DD/YYYY") if day else text
    return day_first
