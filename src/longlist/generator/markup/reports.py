"""Binding reports into a document, and what a report must say of its own conventions."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from longlist.corpus.reports import DATES, DECIMAL, SAMPLE
from longlist.generator.family.shares import require_pieces, runs_of
from longlist.generator.markup.composition import Bound, Composition
from longlist.generator.markup.deriving import stated
from longlist.generator.markup.issuing import is_day_first
from longlist.generator.markup.letterheads import BELOW_LETTERHEAD
from longlist.generator.markup.printing import number_conventions
from longlist.generator.markup.views import raw
from longlist.support.errors import Error
from longlist.values.locales import load_locale
from longlist.values.numbers import write_number
from longlist.values.orders import DAY_FIRST, MONTH_FIRST, order_of, states_order

_PLACEHOLDER = re.compile(r"<!--report (\d+)-->")


def report(composition: Composition, template: str, issuer: Any, /, **variables: Any) -> Markup:
    """Bind in the pages of another template, which gets these variables and the varied design of this issuer."""
    if composition.binder:
        raise Error("a report cannot bind another; call report() in the family's own template")
    if not (isinstance(template, str) and isinstance(raw(issuer), str)):
        raise Error('report() takes two names first, as in report("run.html", "Acme Mutual", records=rows)')
    return bind(composition, Bound(template, raw(issuer), variables))


def among_issuers(composition: Composition, groups: Sequence[Sequence[Any]], each: str) -> list[list[Any]]:
    """For each report of `--issuers`, a run of the pieces in the groups. `each` names a piece, as "a form" does.

    A group is cut only if there are more issuers than groups. Without the option, or in a report, there are no runs.
    """
    if composition.issuers == 1:
        return []
    pieces = [piece for group in groups for piece in group]
    require_pieces(len(pieces), each, composition.issuers)
    rows = [{"group": number} for number, group in enumerate(groups) for _ in group]
    runs = runs_of(rows, composition.issuers, composition.source.stream("shares"))
    return [pieces[run.start : run.stop] for run in runs]


def bind(composition: Composition, bound: Bound) -> Markup:
    composition.reports.append(bound)
    return Markup(f"<!--report {len(composition.reports) - 1}-->")


def between_reports(html: str) -> Iterator[str | int]:
    """A template's output in order: each stretch of its own pages, and the number of each report."""
    pieces = _PLACEHOLDER.split(html)
    for index, piece in enumerate(pieces):
        if index % 2:
            yield int(piece)
        elif piece.strip() or len(pieces) == 1:
            yield piece


def with_conventions(composition: Composition, html: str) -> str:
    """A template's output, with any conventions that it has not stated: below its first letterhead, or at its end."""
    said = "" if composition.has_conventions else conventions(composition)
    note = f'<p class="note">{said}</p>' if said else ""
    before, _, after = html.partition(BELOW_LETTERHEAD)
    after = after.replace(BELOW_LETTERHEAD, "")
    is_first = composition.states_first or composition.pick("first", "first", "last") == "first"
    return before + note + after if is_first else before + after + note


def conventions(composition: Composition) -> Markup:
    """A sentence for each way in which a report writes dates or figures otherwise than its document."""
    if not composition.binder or (composition.bound and composition.bound.leads):
        return Markup()
    composition.has_conventions = True
    design, usual = composition.design, composition.binder.design
    own = DAY_FIRST if is_day_first(composition.binder) else MONTH_FIRST
    sentences = []
    if (order := order_of(design.dates)) not in ("", own):
        pattern = (
            design.dates
            if states_order(design.dates, order)
            else "/".join(re.findall("D+|M+|Y+", design.dates))
        )
        written = load_locale(composition.source.locale).pattern_written(pattern)
        sentences.append(composition.say("report.dates", pattern=stated(composition, DATES, written)))
    if design.decimal != usual.decimal:
        sample = write_number(SAMPLE, 2, number_conventions(composition), grouped=design.grouped)
        sentences.append(composition.say("report.figures", sample=stated(composition, DECIMAL, sample)))
    return Markup(" ".join(sentences))
