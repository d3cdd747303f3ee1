"""How the reports of `--issuers` differ beyond their designs: in dates, decimal marks and headings."""

import re
from collections.abc import Collection
from typing import Any

from longlist.corpus.reports import DATES, DECIMAL
from longlist.generator.design.definition import Design
from longlist.generator.family.source import Source
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.views import has, lookup
from longlist.values.numbers import read_number
from longlist.values.orders import DAY_FIRST, YEAR_MONTH, order_of
from longlist.values.text import as_text

# What a report does otherwise than its document. The first report has the first of these, and so on round.
_DEPARTURES = ((), (DATES,), (DECIMAL,), (DATES, DECIMAL), (), (YEAR_MONTH,), (DECIMAL,), (DATES,))
_DAY_FIRST = ("DD/MM/YYYY", "DD/MM/YYYY", "DD/MM/YY", "DD.MM.YYYY", "DD.MM.YY", "DD-MM-YYYY", "D/M/YYYY")
_MONTH_FIRST = ("MM/DD/YYYY", "MM/DD/YYYY", "MM/DD/YY", "M/D/YYYY", "MM-DD-YYYY")
_YEAR_FIRST = ("YY/MM/DD", "YY-MM-DD", "YY.MM.DD")
_IN_FIGURES = re.compile(r"\b\d\d?([/.-])\d\d?\1(\d\d){1,2}\b|\b\d{4}-\d\d-\d\d\b")
_WORD = re.compile(r"[^\W\d_]+")


def departures(binder: Composition, number: int, source: Source, fixed: Collection[str]) -> dict[str, Any]:
    """The traits by which a report, from 0, writes otherwise than its document. `fixed` subjects cannot differ."""
    wanted, usual = _DEPARTURES[number % len(_DEPARTURES)], binder.design
    pinned = {*binder.request.pinned, *binder.request.limits}
    if wanted == (DECIMAL,) and DECIMAL in fixed:
        wanted = (DATES,)
    traits: dict[str, Any] = {}
    if DATES not in fixed and not {"dates", "short_dates"} & pinned:
        if DATES in wanted:
            pattern = source.choice(_MONTH_FIRST if is_day_first(binder) else _DAY_FIRST)
            traits |= {"dates": pattern, "short_dates": re.sub(r"\WY+", "", pattern)}
        elif YEAR_MONTH in wanted:
            traits |= {"dates": source.choice(_YEAR_FIRST), "short_dates": "DD MMM"}
    if DECIMAL in wanted and DECIMAL not in fixed and "decimal" not in pinned:
        traits["decimal"] = "," if usual.decimal == "." else "."
    return traits


def is_day_first(composition: Composition) -> bool:
    order = order_of(composition.design.dates)
    return order == DAY_FIRST if order not in ("", YEAR_MONTH) else composition.locale.conventions.day_first


def broken(composition: Composition, drawn: Design) -> set[str]:
    """The subjects on which a finished report does not keep to the design that was `drawn` for it.

    Its template may have patterns of its own, or an answer that holds dates or amounts as text.
    """
    ledger, found = composition.ledger, set()
    usage, order = ledger.usage, order_of(drawn.dates)
    if any(order_of(pattern) not in ("", order) for pattern in usage.dated):
        found.add(DATES)
    if composition.design.decimal != drawn.decimal:
        found.add(DECIMAL)
    for mark in range(composition.first_mark, len(ledger.marks)):
        text, claims = ledger.marks[mark]
        if not claims or mark in usage.patterns or mark in usage.derived:
            continue
        field, rows = claims[0]
        value = lookup(row, field) if has(row := ledger.rows[rows[0]], field) else None
        if _IN_FIGURES.search(text):
            found.add(DATES)
        is_unformatted = type(value) is float and "." in text == as_text(value) and drawn.decimal != "."
        is_amount = isinstance(value, str) and re.search(r"\d[.,]\d", text) and read_number(value) is not None
        if is_unformatted or is_amount:
            found.add(DECIMAL)
    return found


def reworded(composition: Composition, heading: str) -> str:
    """A heading in this issuer's words. A word stays if another of its sense is in a field's name, as it may differ."""
    named = composition.field_words

    def other(match: re.Match[str]) -> str:
        word = match[0]
        for alike in (group.split("=") for group in composition.locale["headings.synonyms"]):
            if word.lower() in alike and named.intersection(alike) <= {word.lower()}:
                chosen: str = composition.pick(*alike)
                return chosen.upper() if word.isupper() else chosen.capitalize() if word.istitle() else chosen
        return word

    return _WORD.sub(other, heading)
