"""What stressors add at the end of a document."""

from collections.abc import Callable
from dataclasses import replace
from itertools import starmap
from typing import Any

from markupsafe import Markup

from longlist.generator.markup import printing
from longlist.generator.markup.columns import Column, column
from longlist.generator.markup.composition import Section
from longlist.generator.markup.marks import unmarked
from longlist.generator.markup.tables.mistakes import copy_of
from longlist.generator.markup.tables.table import Correction, Table, Tables
from longlist.generator.markup.views import lookup, raw


def fallbacks(tables: Tables) -> Markup:
    """Tables made from the main one, for the switches that the template has not honoured in a way of its own."""
    composition, main, html = tables.composition, tables.main, Markup()
    for switch, make in (("multiple_tables", _support), ("duplicates", _excerpt)):
        if main and switch not in composition.applied and composition.apply(switch):
            html += make(main)
    return html


def notice(tables: Tables) -> Markup:
    """The notice that puts right what `late_corrections` printed wrong."""
    composition = tables.composition
    by_key: dict[tuple[str, ...], list[Correction]] = {}
    for correction in tables.corrections:
        by_key.setdefault(tuple(one.name for one in correction.table.key), []).append(correction)
    alters_totals = any(one.column.total for one in tables.corrections)
    totals = f" {composition.say('notice.totals')}" if alters_totals else ""
    opening = f"<h1>{composition.say('notice.title')}</h1><p>{composition.say('notice.text')}{totals}</p>"
    html = composition.place(Section()) + Markup(opening)

    def listed(heading: str, cell: Callable[[Correction], str]) -> Column:
        return column(composition, lambda one: Markup(cell(one)), heading, align="left")

    def key_column(place: int, key: Column) -> Column:
        return listed(Markup(key.label), lambda one: one.table.key[place].cell(composition, one.row))

    changes = [
        listed(composition.wording("notice.entry"), lambda one: one.column.label),
        listed(composition.wording("notice.printed_as"), lambda one: one.column.cell(composition, one.wrong)),
        listed(composition.wording("notice.should_read"), lambda one: one.column.cell(composition, one.row)),
    ]
    for corrections in by_key.values():
        first = corrections[0].table
        html += Table(
            tables, corrections, [*starmap(key_column, enumerate(first.key)), *changes], look=first.look
        ).placed()
    return html


def _excerpt(main: Table) -> Markup:
    composition, source = main.composition, main.composition.source.stream("excerpt")
    count = min(len(main.rows), max(3, min(40, len(main.rows) // 15)))
    rows = [copy_of(main.rows[n], "restatement") for n in sorted(source.sample(range(len(main.rows)), count))]
    columns = [replace(one, total=False) for one in (*main.group, *main.columns)]
    opening = Markup("<h2>{}</h2><p>{}</p>").format(
        *map(composition.wording, ("appendix.excerpt", "appendix.repeated"))
    )
    return opening + Table(main.among, rows, columns, size=main.size, look=main.look).placed()


def _support(main: Table) -> Markup:
    composition = main.composition
    html = Markup()
    if totals := [replace(one, below=False) for one in main.columns if one.total]:
        rows: list[Any] = [
            printing.decoy(
                composition.ledger,
                "subtotal",
                **{one.name: raw(lookup(items[0], one.name)) for one in (*main.scope, *main.group)},
                **{one.name: printing.total(items, one.name) for one in totals},
            )
            for items in main.groups()
        ]
        title = " - ".join(filter(None, (composition.say("appendix.recap"), unmarked(main.title))))
        recap = Table(
            main.among,
            rows,
            [*main.scope, *main.group, *totals],
            title=title,
            size=main.size,
            look=main.look,
        )
        html += recap.placed()
    shape = [replace(one, total=False) for one in (*main.group, *main.columns) if not one.below][:5]
    title = composition.say("appendix.rejected")
    reason = column(composition, "reason", composition.wording("appendix.reason")).settled([])
    return (
        html
        + Table(
            main.among,
            [],
            [*shape, reason],
            title=title,
            empty=composition.say("appendix.empty"),
            look=main.look,
        ).placed()
    )
