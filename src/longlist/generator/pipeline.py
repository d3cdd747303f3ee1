"""The stages from a family to a document. `stages` lists them, for this process and for workers alike.

    compose      fixture, markup and pagination, giving parts of a few pages
    print_part   render a part, mark it by hand if asked, then read its marks back; parts may run side by side
    assemble     prove the answer from what was read, and join the parts
    on_paper     scan, then prove the values that are not type

A document's key is a hash of what `compose` returns, and of the code and libraries that take it from there. So an
edit to a family counts however it reaches the page: through a template, a module or a file of data.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from longlist.corpus.document import Document, Record, Report, Trail
from longlist.corpus.reports import unstated
from longlist.generator.design.request import DesignRequest
from longlist.generator.design.traits.file import file_traits
from longlist.generator.family.contract import contract
from longlist.generator.family.definition import Family
from longlist.generator.family.files import Origin, origin
from longlist.generator.family.schema import answer_schema
from longlist.generator.family.stressors import tags
from longlist.generator.family.truth import Truth, make_truth
from longlist.generator.markup.marks import Ledger, unmarked
from longlist.generator.paper.marks.recording import Penned, recorded, retyped
from longlist.generator.prove.charts.locating import located
from longlist.generator.prove.conventions import Readings
from longlist.generator.prove.interpreting import annotated, interpret, with_statements
from longlist.generator.prove.proof import Sighting, prove
from longlist.generator.render import renderers
from longlist.generator.spec import Spec
from longlist.generator.spec import plan as plan
from longlist.support import cache, environment
from longlist.support.errors import CheckFailed
from longlist.support.pdf import LOCK
from longlist.support.scheduling import Job, Sealed, Step, call, once, run_here, uncollected
from longlist.support.workers import Task
from longlist.values.conventions import Conventions

if TYPE_CHECKING:
    from longlist.generator.paginate.pages import Booklet
    from longlist.generator.render.parts import Part, Printed

CODE = ("generator", "corpus", "values", "support")
"""The packages that run once a document is composed."""

# Past this, a stage that holds the whole document gets its own process, so that peaks of memory do not add up.
_MANY_RECORDS = 8000


@dataclass(frozen=True)
class Work:
    """One document to make. `family` is called where the stage runs. `timeout` is the seconds allowed a part."""

    family: Callable[[], Family]
    spec: Spec
    built_in: str | None = None
    """The family's name, if it draws on nothing outside longlist."""
    timeout: float = 0
    watch: "Callable[[Draft], object] | None" = None
    """Is shown the draft, in the process that composes it."""

    def task(self, doing: str, function: Callable[..., Any], *arguments: Any, parts: int = 0) -> Task:
        """A task that holds the whole document, with time in proportion."""
        seconds = self.timeout * (1 + self.spec.records // 500 + parts // 2)
        apart = self.spec.records > _MANY_RECORDS
        return Task(f"{self.spec.id}: {doing}", function, arguments, seconds, apart)


@dataclass(frozen=True, repr=False)
class Draft:
    """A document laid out in pages, and not yet printed."""

    spec: Spec
    family: str
    origin: Origin
    applied: tuple[str, ...]
    parts: "tuple[Part, ...]"
    html: str
    design: str
    ledger: Ledger
    order: Sequence[int]
    answer: Record
    schema: dict[str, Any]
    contract: str
    conventions: Conventions
    readings: Readings
    reports: tuple[Report, ...] = ()
    statements: Mapping[int, str] = field(default_factory=dict)
    """What each mark tells of, by which a report says how it is read."""


class Sighted(NamedTuple):
    """A printed part, and what stands where its marks are. It has an `original` if its text layer was rewritten."""

    pdf: bytes
    sightings: list[Sighting]
    overflowing: list[int]
    penned: Penned = Penned()
    original: bytes = b""
    trails: tuple[Trail, ...] = ()


class Made(NamedTuple):
    """A finished document, and the little that a driver needs of it. `seams` holds each part's last page."""

    key: str
    pdf: bytes
    pages: int
    seams: list[int]
    rest: Sealed[Document]

    def document(self) -> Document:
        return replace(self.rest.open(), pdf=self.pdf)


def stages(work: Work, advance: Callable[[float], object] = lambda share: None) -> Job[Made]:
    """Run the stages whose results are not in the cache. `advance` is given shares that add up to 1."""
    # A built-in family's key is remembered for as long as no file of longlist changes, which spares composing.
    alias = cache.digest(_surroundings(work.spec, ""), work.built_in, work.spec)
    if work.built_in and (made := _kept(cache.load("keys", alias))):
        advance(1)
        return made

    composed: list[Any] = []
    readying = Task(f"{work.spec.id}: loading the renderer", _ready, (work.spec.renderer,), work.timeout)
    yield [(work.task("composing", _compose, work), composed.append), (readying, lambda _: None)]
    key, draft, parts = composed.pop()
    if work.built_in:
        cache.store("keys", alias, key)
    if made := _kept(key):
        advance(1)
        return made

    sighted: dict[int, Sealed[Sighted]] = {}
    yield _printing(work, parts, sighted, advance)
    new: Made = yield from call(work.task("assembling", _finish, key, draft, sighted, parts=len(sighted)))
    cache.store("generated", key, new)
    return new


def produce(
    family: Family, spec: Spec, *, built_in: bool = False, watch: Callable[[Draft], object] | None = None
) -> Document:
    """All the stages, in this process."""
    with LOCK:
        made = run_here(stages(Work(lambda: family, spec, family.name if built_in else None, watch=watch)))
    return made.document()


def truth(family: Family, spec: Spec) -> Truth:
    return make_truth(family, spec.source(family, "records"), spec.records)


def compose(family: Family, spec: Spec) -> Draft:
    from longlist.generator.paginate.pages import make_pages

    renderers.check(spec.renderer)
    source = spec.source(family, "page")
    pinned = {"booleans": "boxes", **spec.traits} if "boxes" in spec.marks else spec.traits
    request = DesignRequest(spec.layout, pinned, spec.limits)
    known = truth(family, spec)
    pages = make_pages(
        family, known, source, request, (*spec.stressors, *spec.marks), spec.renderer, spec.issuers
    )
    conventions, readings = _interpreted(family, pages.own if pages.own.parts else pages.reports[0])
    reports = []
    for booklet in pages.reports:
        own, more = _interpreted(family, booklet, conventions)
        readings |= more
        reports.append(_report(booklet, own))
    parts = pages.parts
    if spec.marks:
        from longlist.generator.paper.marks.orders import ordered

        types = {part.pages: one.composition.design.type for one in pages.reports for part in one.parts}
        marked = ordered(parts, pages.ledger, spec.marks, f"{spec.seed}/{spec.id}/marks", pages.design.type)
        parts = tuple(replace(part, type=types.get(part.pages, part.type)) for part in marked)
    return Draft(
        spec=spec,
        family=family.name,
        origin=origin(family),
        applied=tuple(sorted(pages.applied)),
        parts=parts,
        html=pages.html,
        design=pages.design.as_toml(),
        ledger=pages.ledger,
        order=pages.order,
        answer=known.answer,
        schema=answer_schema(family),
        contract=contract(
            family, conventions, pages.own.usage.notations, [one.usage.notations for one in pages.reports]
        ),
        conventions=conventions,
        readings=readings,
        reports=tuple(reports),
        statements={mark: subject for one in pages.reports for mark, subject in one.usage.statements.items()},
    )


def _interpreted(
    family: Family, booklet: "Booklet", binder: Conventions | None = None
) -> tuple[Conventions, Readings]:
    ledger = replace(booklet.composition.ledger, usage=booklet.usage)
    return interpret(family, ledger, booklet.order, [part.html for part in booklet.parts], binder)


def _report(booklet: "Booklet", conventions: Conventions) -> Report:
    composition, first, last = booklet.composition, booklet.parts[0].pages[0], booklet.parts[-1].pages[-1]
    issuer = Markup(composition.running["issuer"]).striptags()
    return Report(issuer, first, last, conventions, composition.design.as_toml())


def print_part(part: "Part") -> Sighted:
    from longlist.generator.paper.marks.orders import MarkedPart
    from longlist.generator.prove.reading import sight
    from longlist.generator.render import parts

    if isinstance(part, MarkedPart):
        from longlist.generator.paper.marks.marking import print_marked

        printed, sightings, penned = print_marked(part, _print_filled)
    else:
        printed, entered = _print_filled(part)
        # Before the text layer is rewritten, as it is read from that.
        sightings, penned = sight(printed.pdf, part.pages, printed.links) + entered, Penned()
    pdf = parts.as_released(part, printed.pdf)
    trails = tuple(Trail(page, tuple(some)) for page, some in printed.inscriptions.items() if some)
    return Sighted(
        pdf, sightings, printed.overflowing, penned, b"" if pdf == printed.pdf else printed.pdf, trails
    )


def _print_filled(part: "Part") -> "tuple[Printed, list[Sighting]]":
    from longlist.generator.render import parts

    if not part.slots:
        return parts.print_part(part), []
    from longlist.generator.paper.forms.filling import print_filled

    return print_filled(part)


def assemble(draft: Draft, sighted: Iterable[Sighted]) -> Document:
    from longlist.generator.render.finishing import join

    parts = list(sighted)
    if overflowing := [page for part in parts for page in part.overflowing]:
        raise CheckFailed(
            f"{draft.family}: page {overflowing[0]} overflows; in {draft.origin.template}, leave the size and "
            "spacing of tables, cards and prose to their arguments, and keep other blocks shorter than a page"
        )
    sightings = list(located(draft.ledger, (sighting for part in parts for sighting in part.sightings)))
    evidence, others, decoys = prove(
        draft.ledger,
        sightings,
        draft.order,
        family=draft.family,
        origin=draft.origin,
        applied=draft.applied,
        reports=draft.reports,
    )
    reports = with_statements(draft.reports, draft.statements, sightings)
    for problem in unstated(reports, draft.conventions):
        raise CheckFailed(
            f"{draft.family}: {problem}; in its template, choose with setup(dates=..., decimal=...) "
            "and print conventions()"
        )
    records, pages = list(draft.ledger.records), draft.parts[-1].pages[-1]
    changes = {mark: change for part in parts for mark, change in part.penned.retyped.items()}
    is_rewritten = any(part.original for part in parts)
    document = Document(
        id=draft.spec.id,
        family=draft.family,
        pages=pages,
        stressors=tags(frozenset(draft.applied), records, evidence, pages),
        pdf=join((part.pdf for part in parts), file_traits(draft.design).producer),
        records=records,
        evidence=annotated(evidence, draft.readings),
        answer=draft.answer,
        main_list=draft.ledger.main_list,
        other_evidence=annotated(others, draft.readings),
        decoys=decoys,
        schema=draft.schema,
        contract=draft.contract,
        conventions=draft.conventions,
        html=unmarked(retyped(draft.html, changes)),
        design=draft.design,
        reports=reports,
        original=join(part.original or part.pdf for part in parts) if is_rewritten else b"",
        trails=tuple(trail for part in parts for trail in part.trails),
    )
    return recorded(document, draft.ledger, [part.penned for part in parts]) if draft.spec.marks else document


def on_paper(document: Document, spec: Spec) -> Document:
    from longlist.generator.prove.carriers import require_proven

    if spec.scan:
        from longlist.generator.paper.scan import scan

        document = scan(document, spec.scan, seed=f"{spec.seed}/{spec.id}")
    require_proven(document)
    return document


# The stages as tasks. What only another task will read travels sealed.


@uncollected()
def _compose(work: Work) -> "tuple[str, Sealed[Draft], list[tuple[str, Sealed[Part]]]]":
    """The document's key, its draft, and each part with a key of its own, which a scan does not change."""
    draft, surroundings = compose(work.family(), work.spec), _surroundings(work.spec, *CODE)
    if work.watch:
        work.watch(draft)
    bare = tuple(replace(part, html="") for part in draft.parts)  # Assembling needs only their page numbers.
    parts = [(cache.digest(surroundings, part), Sealed(part)) for part in draft.parts]
    return cache.digest(surroundings, draft), Sealed(replace(draft, parts=bare)), parts


def _ready(renderer: str) -> None:
    """Load what printing needs, in a worker that would otherwise wait for the composing."""
    with uncollected():
        renderers.check(renderer)
        for module in ("render.parts", "prove.reading"):
            import_module(f"longlist.generator.{module}")


def _printing(
    work: Work,
    parts: "list[tuple[str, Sealed[Part]]]",
    sighted: dict[int, Sealed[Sighted]],
    advance: Callable[[float], object],
) -> Step:
    count = len(parts)

    def take(number: int, result: Sealed[Sighted]) -> None:
        sighted[number] = result
        advance(1 / count)

    for number in range(1, count + 1):
        key, part = parts.pop(0)  # The driver keeps no part that it has sent.
        task = Task(f"{work.spec.id}: printing part {number} of {count}", _print, (part,), work.timeout)
        yield from once("parts", key, task, partial(take, number))


@uncollected()
def _print(part: "Sealed[Part]") -> Sealed[Sighted]:
    return Sealed(print_part(part.open()))


def _finish(key: str, sealed: Sealed[Draft], sighted: dict[int, Sealed[Sighted]]) -> Made:
    with uncollected():
        draft = sealed.open()
        document = assemble(draft, (sighted[number].open() for number in sorted(sighted)))
    spec, seams = draft.spec, [part.pages[-1] for part in draft.parts]
    del draft
    document = on_paper(document, spec)
    return Made(key, document.pdf, document.pages, seams, Sealed(replace(document, pdf=b"")))


def _kept(key: str | None) -> Made | None:
    made: Made | None = cache.load("generated", key) if key else None
    return made


def _surroundings(spec: Spec, *packages: str) -> tuple[str, dict[str, str]]:
    return environment.source(*packages), environment.versions(spec.renderer)
