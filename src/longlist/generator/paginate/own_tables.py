"""The switches that act on a hand-written `<table>` that cannot be rebuilt. They need its rows, and not its columns."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from longlist.generator.markup.composition import Composition
from longlist.generator.markup.marks import Ledger, marks_in
from longlist.generator.paginate.cuts import Cut, cuts_in

TIGHT = "data-tight"
"""The attribute of a table under `tight_columns`. tables.css draws it."""
_AT_BREAKS = ("headerless_continuation", "orphan_last_row", "row_split_across_pages")


class _Row(NamedTuple):
    """A `<tr>` that prints a value of one record alone."""

    cut: Cut
    record: int


def tightened(composition: Composition, html: str) -> str:
    if not composition.wants("tight_columns"):
        return html
    tables = {row.cut.table for row in _rows(composition.ledger, html, cuts_in(html))}
    for start in sorted((one for one in tables if one is not None), reverse=True):
        composition.apply("tight_columns")
        end = start + len("<table")
        html = f"{html[:end]} {TIGHT}{html[end:]}"
    return html


def needs_breaks(composition: Composition, html: str) -> bool:
    """Whether a switch that acts at a page break has yet to take effect, and may do so here."""
    is_due = any(composition.wants(switch) and switch not in composition.applied for switch in _AT_BREAKS)
    return is_due and len(_rows(composition.ledger, html, cuts_in(html))) > 1


def stressed(composition: Composition, html: str, cuts: Sequence[Cut], breaks: Sequence[Cut]) -> list[Cut]:
    """The breaks, with one more for each switch that none of them serves. None is moved, so every page still fits."""
    if not any(map(composition.wants, _AT_BREAKS)):
        return list(breaks)
    rows = _rows(composition.ledger, html, cuts)
    pairs = [(above, row) for above, row in pairwise(rows) if above.cut.table == row.cut.table]
    within = [row.cut for above, row in pairs if row.record == above.record]
    between = [row.cut for above, row in pairs if row.record != above.record]
    headed = [cut for cut in between or within if cut.heading]
    found = set(breaks)

    def serve(switch: str, places: Sequence[Cut]) -> None:
        is_first = switch not in composition.applied
        if places and is_first and composition.apply(switch) and found.isdisjoint(places):
            found.add(places[len(places) // 2])

    serve("orphan_last_row", between[-1:])
    if between and between[-1] in found and composition.wants("orphan_last_row"):
        last = between[-1]
        within = [cut for cut in within if cut < last] or within
        if rows[-1].cut.table != last.table:  # Later tables of one record each would keep it company.
            found.add(next(cut for cut in cuts if cut > last and cut.table != last.table))
    serve("row_split_across_pages", within)
    serve("headerless_continuation", headed)
    if not composition.wants("headerless_continuation"):
        return sorted(found)
    resumed = {row.cut for _, row in pairs}
    return [
        cut._replace(opening=cut.opening.replace(cut.heading, "")) if cut in resumed else cut
        for cut in sorted(found)
    ]


def _rows(ledger: Ledger, html: str, cuts: Sequence[Cut]) -> list[_Row]:
    found = []
    for cut in (one for one in cuts if one.table is not None):
        marks = marks_in(html[cut.start : html.find("</tr>", cut.start)])
        owners = (rows[0] for mark in marks for _, rows in ledger.marks[mark].claims if len(rows) == 1)
        if (record := next((one for one in owners if one < len(ledger.records)), None)) is not None:
            found.append(_Row(cut, record))
    return found
