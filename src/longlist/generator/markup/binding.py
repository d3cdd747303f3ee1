"""Running the templates of a document's reports: those that it binds itself, and those of `--issuers`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from longlist.generator.design.request import DesignRequest
from longlist.generator.design.varied import VARIED
from longlist.generator.family.definition import Family
from longlist.generator.family.files import template_file
from longlist.generator.family.shares import Share, divided
from longlist.generator.family.source import Source
from longlist.generator.family.truth import Truth, make_truth
from longlist.generator.markup.composition import Bound, Composition, Sender
from longlist.generator.markup.issuing import departures
from longlist.generator.markup.reports import between_reports, bind
from longlist.generator.markup.template import Manuscript, opened, run_file, run_template
from longlist.support.errors import Error

_REPEATS = 5  # of names in a row, after which a fixture is taken to have no others


class _Firm(NamedTuple):
    """One that issues the family's documents, with the context that the fixture made for it."""

    sender: Sender
    context: Any


def run_binder(
    family: Family,
    truth: Truth,
    source: Source,
    request: DesignRequest,
    switches: Sequence[str],
    issuers: int,
) -> Manuscript:
    """The document of `--issuers`. Unless the template binds the reports itself, it prints a share in each."""
    template, limited = template_file(family).name, request.within_limits(source, family.layouts)
    composition, variables = opened(family, truth, source, limited, switches)
    composition.issuers = issuers
    whole = run_file(family, composition, template, variables)
    if composition.reports:
        _number_reports(whole, truth)
    else:
        composition, variables = opened(family, truth, source, limited, switches)
        shares = divided(family, truth, issuers, source.stream("shares"))
        first = _Firm(_sender(whole), truth.context)
        firms = [first, *islice(_other_firms(family, first, source, limited), shares[-1].firm)]
        placeholders = []
        for share in shares:
            firm, own = firms[share.firm % len(firms)], _narrowed(variables, share)
            senders = {} if firm is first else {first.sender.name: firm.sender}
            bound = Bound(template, "", own, replace(share, context=firm.context), senders, share.is_first)
            placeholders.append(bind(composition, bound))
        whole = run_file(family, composition, "base/bound.html", variables | {"reports": placeholders})
    composition.request = request  # What a limit pinned on one design is no rule for the others.
    return whole


def _number_reports(binder: Manuscript, truth: Truth) -> None:
    """Make the reports that a template has bound those of `--issuers`."""
    reports, count = binder.composition.reports, binder.composition.issuers
    if len(reports) != count:
        raise Error(
            f"this family binds reports of its own, {len(reports)} and not {count}; "
            "leave the number of issuers out, or make them with among_issuers()"
        )
    has_pages = any(isinstance(piece, str) for piece in between_reports(binder.html))
    for number, bound in enumerate(reports):
        share = Share(number + 1, count, truth.context)
        reports[number] = bound._replace(share=share, leads=share.is_first and not has_pages)


def _narrowed(variables: dict[str, Any], share: Share) -> dict[str, Any]:
    decoys = {
        kind: view.only([view.rows[place] for place in share.decoys[kind]])
        for kind, view in variables["decoys"].items()
    }
    return {"records": variables["records"].only(tuple(share.records)), "decoys": decoys}


def _sender(manuscript: Manuscript) -> Sender:
    """The firm on the first letterhead, or else in the running texts. It may have no name."""
    composition = manuscript.composition
    return next(iter(composition.senders), Sender(Markup(composition.running["issuer"]).striptags(), ()))


def _other_firms(family: Family, first: _Firm, source: Source, request: DesignRequest) -> Iterator[_Firm]:
    """Those that the fixture makes for other seeds."""
    taken, repeats, size = {first.sender.name}, 0, next(size for size in family.sizes if size)
    while first.sender.name and repeats < _REPEATS:
        truth = make_truth(family, source.stream(f"sender/{len(taken)}/{repeats}"), size)
        other = _sender(run_template(family, truth, source, request, ()))
        if other.name and other.name not in taken:
            taken.add(other.name)
            repeats = 0
            yield _Firm(other, truth.context)
        else:
            repeats += 1


def for_report(family: Family, binder: Manuscript, number: int, fixed: Collection[str]) -> Composition:
    """One of the reports that a manuscript binds, with nothing on it yet. From here on the ledger's usage is its own.

    It does not depart from its document on the `fixed` subjects.
    """
    outer = binder.composition
    bound, ledger, pinned = outer.reports[number], outer.ledger, outer.request.pinned
    ledger.usage, ledger.in_report = ledger.usage.for_report(), bound.share.items if bound.share else None
    if bound.leads:
        source, request = outer.source, outer.request
    else:
        source = outer.source.stream(f"report/{number if bound.share else bound.issuer}")
        request = outer.request._replace(layout=VARIED)
    request = request.within_limits(source, family.layouts)
    design = request.design(source.stream("look"), family.layouts)
    traits = departures(outer, number, source.stream("departures"), fixed) if bound.share else {}
    # One report with `overflow` would leave `verify` unable to trust the text of any.
    design = design.changed(traits | {"overflow": pinned.get("overflow", False)})
    return Composition(
        ledger,
        source,
        request,
        design,
        outer.switches,
        {"issuer": escape(bound.issuer)},
        outer.folder,
        binder=outer,
        bound=bound,
        first_mark=len(ledger.marks),
    )
