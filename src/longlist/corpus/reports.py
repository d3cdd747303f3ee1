"""The reports that are bound into a document: which one holds a page, and whether each says how it is to be read."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from longlist.corpus.derived import with_parts
from longlist.corpus.document import Evidence, Fragment, Report, field_name, record_of
from longlist.values.conventions import Conventions
from longlist.values.locales import words_of
from longlist.values.numbers import read_number
from longlist.values.orders import DAY_FIRST, MONTH_FIRST, YEAR_MONTH, states_order

DATES, DECIMAL = "dates", "decimal"
"""The fields of the statements of a date's pattern, and of a `SAMPLE` amount."""
SAMPLE = Decimal("1234.56")


def report_on(page: int, reports: Sequence[Report]) -> Report | None:
    """None for a page of the document's own, such as a cover letter."""
    after = bisect(reports, page, key=lambda report: report.first_page)
    return reports[after - 1] if after and page <= reports[after - 1].last_page else None


def conventions_on(page: int, reports: Sequence[Report], usual: Conventions) -> Conventions:
    report = report_on(page, reports)
    return report.conventions if report else usual


def statements(reports: Sequence[Report]) -> list[Fragment]:
    return [one for report in reports for one in report.statements]


def named(report: Report) -> str:
    return f"the report that starts on page {report.first_page}"


def misbound(reports: Sequence[Report], pages: int) -> Iterator[str]:
    for report in reports:
        if not 1 <= report.first_page <= report.last_page <= pages:
            yield f"{named(report)} is not within the {pages} pages"
        if any(not report.first_page <= one.page <= report.last_page for one in report.statements):
            yield f"{named(report)} has a statement on a page that is not its own"
    for before, after in pairwise(reports):
        if after.first_page <= before.last_page:
            yield f"{named(after)} does not follow the one before it"


def unstated(reports: Sequence[Report], usual: Conventions) -> Iterator[str]:
    """Each report whose conventions are not those that it states or, where it states none, the `usual` ones."""
    for report in reports:
        own = report.conventions
        dates, sample = (
            "".join(one.text for one in report.statements if one.field == field) for field in (DATES, DECIMAL)
        )
        order = DAY_FIRST if own.day_first else MONTH_FIRST
        pattern = words_of(usual).pattern_read(dates)
        if dates and not states_order(pattern, YEAR_MONTH):
            if not states_order(pattern, order):
                yield f"{named(report)} puts the {order}, but says that its dates are {dates}"
        elif own.day_first != usual.day_first:
            yield f"{named(report)} puts the {order}, unlike the document, and does not say so"
        if sample:
            if read_number(sample, own) != SAMPLE:
                yield f'{named(report)} has the decimal mark "{own.decimal}", but says that it writes {sample}'
        elif own.decimal != usual.decimal:
            yield f'{named(report)} has the decimal mark "{own.decimal}", unlike the document, and does not say so'


def borrowed(lines: Sequence[Evidence | Fragment], reports: Sequence[Report]) -> Iterator[str]:
    """Each value that is worked out from a legend, a scale or a figure of another report."""
    for first, *parts in with_parts(lines) if reports else ():
        for part in parts:
            if report_on(part.page, reports) is not report_on(first.page, reports):
                yield (
                    f"{field_name(record_of(first), first.field)} on page {first.page} is worked out from "
                    f"{part.text!r} on page {part.page}, which is not in the same report"
                )
