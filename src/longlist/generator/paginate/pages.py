"""The stage from end to end, and cutting its sheets into parts that can be printed apart."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from longlist.generator.design.definition import Design
from longlist.generator.design.request import DesignRequest
from longlist.generator.design.slots import ANCHOR
from longlist.generator.family.definition import Family
from longlist.generator.family.files import template_file
from longlist.generator.family.source import Source
from longlist.generator.family.truth import Truth
from longlist.generator.markup.binding import for_report, run_binder
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.issuing import broken
from longlist.generator.markup.marks import SCHEME, Ledger, marks_in
from longlist.generator.markup.reckoning import reckoned
from longlist.generator.markup.reports import between_reports
from longlist.generator.markup.tables.appendices import notice
from longlist.generator.markup.template import Manuscript, blaming_template, run_file, run_template
from longlist.generator.markup.usage import Practice
from longlist.generator.paginate.sections import Page, break_pages
from longlist.generator.paginate.sheets import for_renderer, framed, released, released_together
from longlist.generator.paginate.tables.turned import marks_as_read
from longlist.generator.render import renderers
from longlist.generator.render.parts import Part

# A part holds about this much: enough to spread the renderer's start-up, little enough to keep memory flat.
PART_PAGES = 16
PART_MARKS = 2000
_OVERHANG = 15  # points of the bottom margin that a body may take before it counts as overflowing


class Booklet(NamedTuple):
    """The pages of one template: the document's own, or a report's. `order` lists its marks as they are read."""

    composition: Composition
    usage: Practice
    parts: tuple[Part, ...]
    order: list[int]


class Pages(NamedTuple):
    """`parts` and `order` are those of the document's `own` pages and of its `reports`, as they are bound."""

    parts: tuple[Part, ...]
    html: str
    ledger: Ledger
    order: list[int]
    applied: frozenset[str]
    own: Booklet
    reports: tuple[Booklet, ...]

    @property
    def design(self) -> Design:
        return self.own.composition.design


class _Stretch(NamedTuple):
    """Consecutive pages of one template."""

    manuscript: Manuscript
    usage: Practice
    pages: list[Page]
    sheets: list[str]
    order: list[int]


def make_pages(
    family: Family,
    truth: Truth,
    source: Source,
    request: DesignRequest,
    switches: Sequence[str],
    renderer: str,
    issuers: int = 1,
) -> Pages:
    with blaming_template(family):
        if issuers > 1:
            binder = run_binder(family, truth, source, request, switches, issuers)
        else:
            binder = run_template(family, truth, source, request, switches)
        ledger, usage = binder.composition.ledger, binder.composition.ledger.usage
        pieces = list(between_reports(binder.html))
        texts = [piece for piece in pieces if isinstance(piece, str)]
        own = iter(_stretches(binder, texts, renderer))
        stretches, fixed = [], set[str]()
        for piece in pieces:
            if isinstance(piece, str):
                stretches.append(next(own))
            else:
                stretches.append(_report(family, binder, piece, renderer, fixed))
        ledger.usage, ledger.in_report = usage, None
        _check_design([binder, *(one.manuscript for one in stretches)])
        label = f"{family.name} ({template_file(family).name})"
        starts = accumulate((len(one.pages) for one in stretches), initial=1)
        parts = [
            tuple(_parts(one, start, label, renderer)) for one, start in zip(stretches, starts, strict=False)
        ]
    booklets = [
        Booklet(one.manuscript.composition, one.usage, its, one.order)
        for one, its in zip(stretches, parts, strict=True)
    ]
    whole = _together(binder.composition, usage, booklets)
    reports = tuple(one for one in booklets if one.composition.binder)
    return Pages(
        whole.parts,
        released_together(binder, [(one.manuscript, one.sheets) for one in stretches])
        if reports
        else released(binder, stretches[0].sheets),
        ledger,
        whole.order,
        frozenset().union(*(one.composition.applied for one in booklets)),
        _together(binder.composition, usage, [one for one in booklets if not one.composition.binder]),
        reports,
    )


def _report(
    family: Family, binder: Manuscript, number: int, renderer: str, fixed: set[str], *, first: bool = False
) -> _Stretch:
    """`fixed` gains the subjects on which the template turns out to follow no design. The report is then set again.

    So it is if its conventions end up alone on its last page: it then states them `first`.
    """
    outer = binder.composition
    bound, ledger, rows = outer.reports[number], outer.ledger, len(outer.ledger.rows)
    composition = for_report(family, binder, number, fixed)
    drawn, composition.states_first = composition.design, first
    manuscript = run_file(family, composition, bound.template, binder.variables | bound.variables)
    (stretch,) = _stretches(manuscript, [manuscript.html], renderer)
    if bound.leads:
        outer.design = composition.design  # It sets the ways from which the others depart.
        outer.running["title"] = composition.running["title"]
    elif bound.share:
        subjects, last = broken(composition, drawn) - fixed, set(marks_in(stretch.pages[-1].body))
        is_stranded = not first and bool(last) and last == stretch.usage.statements.keys()
        if subjects or is_stranded:
            fixed |= subjects
            ledger.rewind(composition.first_mark, rows)
            return _report(family, binder, number, renderer, fixed, first=first or is_stranded)
    return stretch


def _together(composition: Composition, usage: Practice, booklets: Sequence[Booklet]) -> Booklet:
    parts = tuple(part for one in booklets for part in one.parts)
    return Booklet(composition, usage, parts, [mark for one in booklets for mark in one.order])


def _check_design(manuscripts: Sequence[Manuscript]) -> None:
    """Pinned traits hold for every report, and may name a column that only some of them have."""
    tables = manuscripts[0].tables
    tables.fields.update(*(one.tables.fields for one in manuscripts))
    tables.check_design()


def _stretches(manuscript: Manuscript, texts: Sequence[str], renderer: str) -> list[_Stretch]:
    """The pages of each stretch of a template's output, numbered from 1 through all of them."""
    composition = manuscript.composition

    def trial(body: str, width: float, height: float) -> renderers.Rendered:
        return renderers.render(renderer, for_renderer(manuscript, body, width, height), is_drawn=False)

    paged = [break_pages(composition, html, trial, is_start=not n) for n, html in enumerate(texts)]
    if manuscript.tables.corrections:  # known only now that the tables' rows are built
        paged[-1] += break_pages(composition, notice(manuscript.tables), trial, is_start=False)
    sheets = iter(framed(manuscript, [page for pages in paged for page in pages]))
    return [
        _Stretch(
            manuscript,
            composition.ledger.usage,
            pages,
            list(islice(sheets, len(pages))),
            list(reckoned(composition, [number for page in pages for number in marks_as_read(page.body)])),
        )
        for pages in paged
    ]


def _parts(stretch: _Stretch, start: int, label: str, renderer: str) -> Iterator[Part]:
    """`start` is the number of the stretch's first page in the document."""
    manuscript, _, pages, sheets, _ = stretch
    composition = manuscript.composition
    design = composition.design.as_toml()
    seed = composition.source.stream("file").randbytes(8).hex()
    for landscape, run in groupby(range(len(pages)), key=lambda index: pages[index].landscape):
        indices = list(run)
        marks = sum(sheets[index].count(SCHEME) for index in indices)
        count = min(len(indices), math.ceil(max(len(indices) / PART_PAGES, marks / PART_MARKS)))
        if count > 3:  # With an odd number, one of two workers would wait for the last.
            count -= count % 2
        width, height = composition.design.sheet(landscape)
        size, longer = divmod(len(indices), count)  # The longer go first, so that workers end together.
        for n in range(count):
            first, last = (indices[0] + size * edge + min(edge, longer) for edge in (n, n + 1))
            body = "".join(sheets[first:last])
            yield Part(
                label=label,
                html=for_renderer(manuscript, body, width, height),
                pages=range(start + first, start + last),
                floor=height - composition.design.below_body + _OVERHANG,
                renderer=renderer,
                rotated=composition.wants("rotated_pages"),
                broken_text=composition.wants("broken_text_layer"),
                design=design,
                seed=seed,
                slots={key: composition.ledger.usage.slots[key] for key in map(int, ANCHOR.findall(body))},
            )
