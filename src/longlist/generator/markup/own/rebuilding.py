"""Putting a `Table` in the place of each hand-written one, when a switch or a trait has need of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from longlist.generator.family.stressors import PAGE_SWITCHES, SWITCHES
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.marks import SCHEME, marks_in
from longlist.generator.markup.own.assembling import Assembly
from longlist.generator.markup.own.cascade import Node, styled_tree
from longlist.generator.markup.own.looks import Classes
from longlist.generator.markup.own.reading import Reading, UnreadableError, read_table
from longlist.generator.markup.tables.table import Tables, printed
from longlist.support.notes import note

_TABLE_TAG = re.compile(r"<!--.*?-->|<(/?)table\b[^>]*>", re.DOTALL | re.IGNORECASE)
_WRAPPERS = {"div", "section", "article", "main"}
_FRAME = ("page", "body", "free")
"""The classes of the elements that a page puts around a template's HTML."""
_OF_TABLES = frozenset(SWITCHES) - {*PAGE_SWITCHES, "negative_styles"}


class _Found(NamedTuple):
    """A table of records, where it is in the HTML, and the elements that it stands in."""

    reading: Reading
    start: int
    end: int
    wrappers: Sequence[Node]


def rebuilt(tables: Tables, html: str, css: str) -> tuple[str, str]:
    """A template's output and its CSS, with placeholders and classes for the tables that are rebuilt.

    A switch that the template has honoured itself is left to it, and so is every switch if `table()` lists more.
    """
    composition, design = tables.composition, tables.composition.design
    without = frozenset(composition.applied)
    is_due = not _OF_TABLES.isdisjoint(composition.switches - without)
    if not (is_due or design.column_widths or design.column_aligns or design.column_colours):
        return html, css
    spans = _spans(html)
    rows = sum(text.lower().count("<tr") for start, end in spans if SCHEME in (text := html[start:end]))
    if rows <= max(1, sum(len(one.rows) for one in tables.of_records)):
        return html, css
    if not (found := list(_found(composition, html, css, spans))):
        return html, css

    classes, gaps = Classes(), _gaps(html, found)
    assemblies, above = [], list[int]()
    for one, gap in zip(found, gaps, strict=False):
        above = _latest(composition, [*above, *marks_in(gap)])
        assemblies.append(Assembly(tables, classes, one.reading, above))
    repeats = _repeats(assemblies)
    placeholders = [str(printed(one.table(repeats, without))) for one in assemblies]
    return "".join(map("".join, zip(gaps, [*placeholders, ""], strict=True))), f"{css}\n{classes.css}"


def _spans(html: str) -> list[tuple[int, int]]:
    """Of each table, in the order in which they begin."""
    opened, spans = [], []
    for tag in _TABLE_TAG.finditer(html):
        if tag[1] == "":
            opened.append(tag.start())
        elif tag[1] and opened:
            spans.append((opened.pop(), tag.end()))
    return sorted(spans)


def _found(
    composition: Composition, html: str, css: str, spans: Sequence[tuple[int, int]]
) -> Iterator[_Found]:
    frame = "".join(f'<div class="{name}">' for name in _FRAME)
    root = styled_tree(f'<!DOCTYPE html><body class="{composition.design.base}">{frame}{html}', css)
    nodes = list(_tables(root, []))
    reasons: dict[str, None] = {}
    for (table, ancestors), (start, end) in zip(
        nodes, spans if len(nodes) == len(spans) else (), strict=False
    ):
        wrappers = ancestors[2 + len(_FRAME) :]
        try:
            reading = read_table(composition.ledger, table)
            if reading and (odd := [one.tag for one in wrappers if one.tag not in _WRAPPERS]):
                raise UnreadableError(f"it stands inside a <{odd[-1]}>")
        except UnreadableError as error:
            reasons[str(error)] = None
            continue
        if reading:
            yield _Found(reading, start, end, wrappers)
    for reason in reasons:
        note(
            f"a <table> of the template's takes few switches and no column traits, as {reason}; see docs/templates.md"
        )


def _tables(node: Node, ancestors: Sequence[Node]) -> Iterator[tuple[Node, Sequence[Node]]]:
    if node.tag == "table":
        yield node, ancestors
    for child in node.children:
        if isinstance(child, Node):
            yield from _tables(child, [*ancestors, node])


def _gaps(html: str, found: Sequence[_Found]) -> list[str]:
    """The HTML around the tables. As a block stands in no element, their wrappers close before and open after."""
    gaps = []
    for before, after in zip([None, *found], [*found, None], strict=True):
        text = html[before.end if before else 0 : after.start if after else len(html)]
        opening, closing = (list(one.wrappers) if one else [] for one in (before, after))
        while opening and (end := re.match(rf"\s*</{opening[-1].tag}\s*>", text)):
            text, _ = text[end.end() :], opening.pop()
        text = "".join(map(_start_tag, opening)) + text
        while closing and (start := re.search(rf"<{closing[-1].tag}\b[^<>]*>\s*$", text)):
            text, _ = text[: start.start()], closing.pop()
        gaps.append(text + "".join(f"</{one.tag}>" for one in reversed(closing)))
    return gaps


def _start_tag(node: Node) -> str:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    return f"<{node.tag}{attributes}>"


def _latest(composition: Composition, marks: Sequence[int]) -> list[int]:
    """The last printing of each field."""
    claims = ((mark, composition.ledger.marks[mark].claims) for mark in marks)
    return sorted({own[0][0]: mark for mark, own in claims if own}.values())


def _repeats(assemblies: Sequence[Assembly]) -> dict[str, float]:
    rows, runs = Counter[str](), Counter[str]()
    for name, count, changes in (column for one in assemblies for column in one.repeating()):
        rows[name] += count
        runs[name] += changes
    return {name: rows[name] / runs[name] for name in rows}
