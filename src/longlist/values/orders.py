"""The order of the figures in a date: that which a pattern has, and that which words state."""

import re
from functools import cache

MONTH_FIRST, DAY_FIRST = "month first", "day first"
YEAR_MONTH, YEAR_DAY = "year, month, day", "year, day, month"

_SAYS = r"(?i)\b({0}s?[- ](comes? )?first|{0} (comes )?before (the )?{1}|{0}[./-]{1}|{2}[./-]{3}\b)"
_STATEMENTS = {
    MONTH_FIRST: re.compile(_SAYS.format("month", "day", "mm?", "dd?") + "|with the month"),
    DAY_FIRST: re.compile(_SAYS.format("day", "month", "dd?", "mm?") + r"|\b(tt|jj)[./-]mm\b|\bddmmyy"),
    YEAR_MONTH: re.compile(r"(?i)\byear[- ](comes )?first|\byear\W+month\W+day|\byy[./-]?mm[./-]?dd\b"),
    YEAR_DAY: re.compile(r"(?i)\byear\W+day\W+month|yy[./-]?dd[./-]?mm\b"),
}


@cache
def order_of(pattern: str) -> str:
    """Empty if the pattern has only one reading: it names the month, or runs as ISO's does from a whole year."""
    if "MMM" in pattern or "M" not in pattern or "D" not in pattern:
        return ""
    year, month, day = (pattern.find(letter) for letter in "YMD")
    if not 0 <= year < min(month, day):
        return DAY_FIRST if day < month else MONTH_FIRST
    if day < month:
        return YEAR_DAY
    return "" if "YYYY" in pattern else YEAR_MONTH


def states_order(text: str, order: str) -> bool:
    """Whether the text speaks of the order, in words or by a pattern such as DD/MM/YYYY."""
    return bool(_STATEMENTS[order].search(text))
