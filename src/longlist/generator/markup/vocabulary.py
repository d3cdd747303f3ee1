"""The functions and filters that every template has. docs/templates.md describes them."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from markupsafe import Markup, escape

from longlist.generator.design.files import embedded
from longlist.generator.design.traits.cells import LEGENDS
from longlist.generator.design.traits.page import PLACEHOLDER
from longlist.generator.family.definition import LAYOUTS
from longlist.generator.markup import printing, views
from longlist.generator.markup.blocks import beside, cards, fields, prose
from longlist.generator.markup.charts import chart
from longlist.generator.markup.columns import FORMATS, column
from longlist.generator.markup.composition import Composition, Section, Way
from longlist.generator.markup.deriving import legend, scale
from longlist.generator.markup.forms.entries import checkbox, choice, entry, signature
from longlist.generator.markup.forms.logs import entry_table
from longlist.generator.markup.forms.slots import Forms, filled_by
from longlist.generator.markup.marks import marks_in
from longlist.generator.markup.reckoning import difference_of, sum_of
from longlist.generator.markup.reports import among_issuers, conventions, report
from longlist.generator.markup.tables.table import Tables, table
from longlist.support.errors import Error, unknown
from longlist.values.locales import Locale
from longlist.values.locales.patterns import local_pattern

_FORMS: tuple[Callable[..., str], ...] = (filled_by, entry, checkbox, choice, signature, entry_table)

_DERIVED: tuple[Callable[..., object], ...] = (legend, scale, sum_of, difference_of)


class _Current:
    """The design's traits, as they stand after `setup()`."""

    def __init__(self, composition: Composition) -> None:
        self._composition = composition

    def __getattr__(self, trait: str) -> Any:
        return getattr(self._composition.design, trait)

    @property
    def legend(self) -> Any:
        return self._composition.locale[f"negative.{LEGENDS[self.negative]}"]


class _Locale:
    """What a template sees of the locale. It prints, and compares, as its name."""

    def __init__(self, locale: Locale) -> None:
        self._locale = locale

    def __getattr__(self, fact: str) -> Any:
        if fact not in ("name", "language", "country", "currency", "symbol"):
            raise AttributeError(fact)
        return getattr(self._locale, fact)

    def dates(self, pattern: str) -> str:
        return local_pattern(pattern, self._locale.name)

    def __str__(self) -> str:
        return self._locale.name

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def functions(tables: Tables) -> dict[str, Any]:
    composition = tables.composition
    forms = Forms(composition)
    return {
        "setup": partial(setup, composition),
        "section": partial(section, composition),
        "table": partial(table, tables),
        **{one.__name__: partial(one, composition) for one in (column, cards, fields, prose, beside, chart)},
        **{
            one.__name__: partial(one, composition) for one in (*_DERIVED, report, among_issuers, conventions)
        },
        **{one.__name__: partial(one, forms) for one in _FORMS},
        "layout": composition.design.base,
        "design": _Current(composition),
        "share": composition.share,
        "stressor": composition.apply,
        "pick": composition.pick,
        "say": partial(say, composition),
        "locale": _Locale(composition.locale),
        "decoy": partial(printing.decoy, composition.ledger),
    }


def filters(composition: Composition) -> dict[str, Any]:
    return {
        **{name: _noted(composition, name, partial(write, composition)) for name, write in FORMATS.items()},
        "upper": _noted(composition, None, printing.upper),
        "total": partial(printing.traced_total, composition),
        "by": views.by,
        "where": views.where,
        "shuffled": partial(shuffled, composition),
    }


def _noted(composition: Composition, format: str | None, write: Callable[..., str]) -> Callable[..., str]:
    """A filter that notes its `Way` of printing each value."""

    @wraps(write)
    def noting(value: Any, *arguments: Any, **options: Any) -> str:
        html = write(value, *arguments, **options)
        if isinstance(value, views.Value):
            way = Way(format, lambda other: write(other, *arguments, **options))
            composition.ways[len(composition.ledger.marks) - 1] = way
        return html

    return noting


def setup(
    composition: Composition,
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
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    **traits: Any,
) -> str:
    """Set the running header and footer, and overrule the traits that the layout and seed chose.

    `presets` holds, by a preset's name, traits that apply under that preset alone; those of "all" apply under
    any preset. A varied design takes none of them.
    """
    if not composition.is_blank:
        raise Error("setup() must come before anything is printed")
    named = {"landscape": landscape, "paper": paper, "size": size, "spacing": spacing, "dates": dates}
    traits |= named | {"decimal": decimal, "capitals": capitals}
    layout, pinned, _ = composition.request
    given = {name: value for name, value in traits.items() if value is not None}
    own = embedded({**_under(layout, presets or {}), **given}, composition.folder)
    if "size" in own and "size" not in pinned:  # The template's other sizes were chosen beside this one.
        own.setdefault("type_scale", 1)
    wanted = {**own, **pinned}
    composition.design = composition.design.changed(wanted)
    composition.ledger.usage.numbers = printing.number_conventions(composition)
    texts = {"title": title, "issuer": issuer, "subject": subject, "reference": reference}
    composition.running.update({name: _running(text) for name, text in texts.items() if text is not None})
    composition.running["printed"] = printing.date(composition, views.raw(printed))
    return ""


def say(composition: Composition, key: str, /, **values: Any) -> Any:
    """The catalogue's words in the document's language, with the values in their placeholders."""
    wording = composition.wording(key)
    if not isinstance(wording, str):
        return wording
    if missing := [name for name in PLACEHOLDER.findall(wording) if name not in values]:
        raise Error(f'say("{key}") needs {missing[0]}=..., for "{wording}"')
    if any(hasattr(value, "__html__") for value in values.values()):
        return escape(wording).format(**values)
    return wording.format(**values)


def _under(layout: str, presets: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    for name in presets:
        if name not in (*LAYOUTS, "all"):
            raise unknown("layout", name, (*LAYOUTS, "all"))
    traits = {**presets.get("all", {}), **presets.get(layout, {})} if layout in LAYOUTS else {}
    return {name: value for name, value in traits.items() if value is not None}


def section(
    composition: Composition,
    title: Any = None,
    *,
    landscape: bool | None = None,
    header: str | None = None,
    footer: str | None = None,
) -> Markup:
    """Start a new page, under a heading if there is a title."""
    start = composition.place(Section(landscape, header and _running(header), footer and _running(footer)))
    return start + Markup("<h1>{}</h1>").format(title) if title else start


def shuffled(composition: Composition, items: Any, name: str) -> Any:
    """The items in an order that depends on the seed and the name alone."""
    order = composition.source.stream(f"shuffled/{name}").sample(list(items), len(items))
    return items.only([one.rows[0] for one in order]) if isinstance(items, views.View) else order


def _running(text: Any) -> Markup:
    if isinstance(text, views.Value) or marks_in(str(escape(text))):
        raise Error("running headers and footers take plain text from the context, not a record's values")
    return Markup(printing.shown(text))
