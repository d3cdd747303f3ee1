"""What stressors add at the end of a document."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from longlist.generator.markup import printing
from longlist.generator.markup.columns import Column, column
from longlist.generator.markup.composition import Composition, Section
from longlist.generator.markup.marks import unmarked
from longlist.generator.markup.mistakes import copy_of
from longlist.generator.markup.table import Correction, Table, plain_column
from longlist.generator.markup.views import lookup, raw

_NOTICES = (
    "The entries below were keyed incorrectly in the preceding pages. Read each as corrected here.",
    "After this document was run, the following errors came to light. The corrected values replace those printed.",
    "Please amend your copy as shown below. Every other entry stands as printed.",
)


def fallbacks(page: Composition) -> Markup:
    """Tables made from the main one, for the switches that the template has not honoured in a way of its own."""
    if not page.tables:
        return Markup()
    main = max(page.tables, key=lambda table: len(table.rows))
    html = Markup()
    for switch, make in (("multiple_tables", _support), ("duplicates", _excerpt)):
        if switch not in page.applied and page.apply(switch):
            html += make(main)
    return html


def notice(page: Composition) -> Markup:
    """The notice that puts right what `late_corrections` printed wrong."""
    if not page.corrections:
        return Markup()
    by_key: dict[tuple[str, ...], list[Correction]] = {}
    for correction in page.corrections:
        by_key.setdefault(tuple(one.name for one in correction.table.key), []).append(correction)
    html = page.place(Section()) + Markup("<h1>{}</h1><p>{}{}</p>").format(
        page.pick("Notice of Correction", "Errata", "Correction Notice"),
        page.pick(*_NOTICES),
        " Totals already reflect the corrected figures." * any(one.column.total for one in page.corrections),
    )
    for corrections in by_key.values():
        keys = [_key_column(page, one) for one in corrections[0].table.key]
        changes = [
            plain_column(page, "Entry", lambda one: Markup(one.column.heading)),
            plain_column(page, "Printed as", lambda one: Markup(one.column.cell(page, one.wrong))),
            plain_column(page, "Should read", lambda one: Markup(one.column.cell(page, one.row))),
        ]
        html += Table(page, corrections, [*keys, *changes]).placed()
    return html


def _key_column(page: Composition, key: Column) -> Column:
    return plain_column(page, Markup(key.heading), lambda one: Markup(key.cell(page, one.row)))


def _excerpt(main: Table) -> Markup:
    page, source = main.page, main.page.source.stream("excerpt")
    count = min(len(main.rows), max(3, min(40, len(main.rows) // 15)))
    rows = [copy_of(main.rows[n], "restatement") for n in sorted(source.sample(range(len(main.rows)), count))]
    columns = [replace(one, total=False) for one in (*main.group, *main.columns)]
    heading = page.pick(
        "Entries selected for review", "Quality control sample", "Entries checked against source"
    )
    return (
        Markup(
            "<h2>{}</h2><p>These entries are repeated from earlier in this document for reference.</p>"
        ).format(heading)
        + Table(page, rows, columns, size=main.size).placed()
    )


def _support(main: Table) -> Markup:
    page = main.page
    html = Markup()
    if totals := [replace(one, below=False) for one in main.columns if one.total]:
        rows: list[Any] = [
            printing.decoy(
                page.ledger,
                "subtotal",
                **{one.name: raw(lookup(items[0], one.name)) for one in main.group},
                **{one.name: printing.total(items, one.name) for one in totals},
            )
            for items in main.groups()
        ]
        title = " - ".join(filter(None, ("Recap of totals", unmarked(main.title))))
        html += Table(page, rows, [*main.group, *totals], title=title, total="", size=main.size).placed()
    shape = [replace(one, total=False) for one in (*main.group, *main.columns) if not one.below][:5]
    title = page.pick("Rejected entries", "Entries held in suspense", "Exceptions")
    reason = column(page, "reason").settled([])
    return html + Table(page, [], [*shape, reason], title=title, empty="None for this report.").placed()
