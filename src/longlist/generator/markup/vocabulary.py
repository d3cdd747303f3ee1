"""The functions and filters that every template has. docs/templates.md describes them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup, escape

from longlist.generator.design.look import PAPERS
from longlist.generator.markup import printing, views
from longlist.generator.markup.cards import cards, fields
from longlist.generator.markup.columns import column
from longlist.generator.markup.composition import Composition, Section
from longlist.generator.markup.marks import marks_in
from longlist.generator.markup.prose import prose
from longlist.generator.markup.table import table
from longlist.generator.paginate.flow import Block, Columns, Flow, column_width
from longlist.support.errors import Error, unknown


def functions(page: Composition) -> dict[str, Any]:
    bound: list[Callable[..., Any]] = [setup, section, table, column, cards, fields, prose, beside]
    return {
        **{function.__name__: partial(function, page) for function in bound},
        "layout": page.look.layout,
        "stressor": page.apply,
        "pick": page.pick,
        "decoy": partial(printing.decoy, page.ledger),
    }


def filters(page: Composition) -> dict[str, Any]:
    return {
        "number": partial(printing.number, page),
        "money": partial(printing.money, page),
        "date": partial(printing.date, page),
        "upper": printing.upper,
        "total": printing.total,
        "by": views.by,
        "where": views.where,
        "shuffled": partial(shuffled, page),
    }


def setup(
    page: Composition,
    *,
    title: str | None = None,
    issuer: str | None = None,
    subject: str | None = None,
    reference: str | None = None,
    printed: Any = None,
    landscape: bool | None = None,
    paper: str | None = None,
    size: float | None = None,
    spacing: float | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    capitals: bool | None = None,
) -> str:
    """Set the running header and footer, and overrule what the layout and seed chose."""
    if page.items or page.ledger.marks:
        raise Error("setup() must come before anything is printed")
    for kind, value, known in (("paper", paper, PAPERS), ("decimal mark", decimal, ".,")):
        if value is not None and value not in list(known):
            raise unknown(kind, value, known)
    wanted: dict[str, Any] = {
        "landscape": landscape,
        "paper": paper,
        "size": size,
        "spacing": spacing and round(spacing / 0.75) * 0.75,
        "dates": dates,
        "decimal": decimal,
        "capitals": capitals,
    }
    page.look = replace(page.look, **{name: value for name, value in wanted.items() if value is not None})
    texts = {"title": title, "issuer": issuer, "subject": subject, "reference": reference}
    page.running.update({name: _running(text) for name, text in texts.items() if text is not None})
    page.running["printed"] = printing.date(page, views.raw(printed))
    return ""


def section(
    page: Composition,
    title: Any = None,
    *,
    landscape: bool | None = None,
    header: str | None = None,
    footer: str | None = None,
) -> Markup:
    """Start a new page, under a heading if there is a title."""
    start = page.place(Section(landscape, header and _running(header), footer and _running(footer)))
    return start + Markup("<h1>{}</h1>").format(title) if title else start


def beside(page: Composition, *parts: Markup) -> Markup:
    """Tables, cards or prose side by side."""
    items = [item for part in parts for item in page.unpack(part)]
    blocks = [item for item in items if isinstance(item, Block)]
    if not len(blocks) == len(items) == len(parts):
        raise Error("each argument of beside() must be one table(), cards(), fields() or prose()")
    page.abreast.update(block.source for block in blocks)

    def start(width: float) -> Flow:
        width = column_width(width, len(blocks))
        return Columns([block.start(width) for block in blocks], width)

    return page.place(Block(start))


def shuffled(page: Composition, items: Any, name: str) -> Any:
    """The items in an order that depends on the seed and the name alone."""
    order = page.source.stream(f"shuffled/{name}").sample(list(items), len(items))
    return items.only([one.rows[0] for one in order]) if isinstance(items, views.View) else order


def _running(text: Any) -> Markup:
    if isinstance(text, views.Value) or marks_in(str(escape(text))):
        raise Error("running headers and footers take plain text from the context, not a record's values")
    return Markup(printing.shown(text))
