"""The stages from a family to a document: plan, compose, print each part, assemble."""

import gc
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from longlist.corpus.document import Document
from longlist.generator.design.fonts import FONTS
from longlist.generator.family.contract import contract
from longlist.generator.family.definition import Family, fixture_file
from longlist.generator.family.files import TEMPLATES, Origin, origin, template_files
from longlist.generator.family.schema import answer_schema
from longlist.generator.family.source import Source
from longlist.generator.family.stressors import SWITCHES, in_order, tags
from longlist.generator.family.truth import Truth, make_truth
from longlist.generator.markup.marks import Ledger
from longlist.generator.prove.proof import prove
from longlist.generator.render.renderers import RENDERERS
from longlist.support.errors import CheckFailed, Error, unknown

if TYPE_CHECKING:
    from longlist.generator.render.parts import Part, Printed


@dataclass(frozen=True)
class Spec:
    """With a family, all that decides a document. Its records depend on `id`, `seed` and `records` alone."""

    id: str
    seed: int
    records: int
    layout: str
    stressors: tuple[str, ...]
    renderer: str


@dataclass(frozen=True)
class Draft:
    """A document laid out in pages, and not yet printed."""

    id: str
    family: str
    origin: Origin = field(repr=False)
    applied: frozenset[str]
    parts: "tuple[Part, ...]" = field(repr=False)
    html: str = field(repr=False)
    ledger: Ledger = field(repr=False)
    order: Sequence[int] = field(repr=False)
    schema: dict[str, Any] = field(repr=False)
    contract: str = field(repr=False)


def plan(
    family: Family,
    *,
    id: str | None = None,
    seed: int = 0,
    records: int | None = None,
    layout: str | None = None,
    stressors: str | Iterable[str] | None = None,
    renderer: str = "weasyprint",
) -> Spec:
    """Check a request and fill in the family's defaults. Without a layout, the seed chooses one."""
    name = id or f"{family.name}_001"
    if not re.fullmatch(r"\w[\w.-]{0,119}", name, re.ASCII):
        raise Error(f'the id "{name}" must be at most 120 letters, digits, underscores, hyphens and points')
    if type(seed) is not int:
        raise Error(f"the seed {seed!r} is not a whole number")
    count = family.size if records is None else records
    if len(family.sizes) == 1 and count != family.size:
        raise Error(f"{family.name} has exactly {family.size:,} records, not {count!r}; leave the count out")
    if type(count) is not int or count not in family.sizes:
        step = f", in steps of {family.sizes.step}" if family.sizes.step > 1 else ""
        raise Error(
            f"{family.name} makes {family.sizes[0]} to {family.sizes[-1]:,} records{step}, not {count!r}"
        )
    layout = layout or Source(f"{seed}/{family.name}/{name}/layout").choice(family.layouts)
    if layout not in family.layouts:
        raise unknown("layout", layout, family.layouts)
    if renderer not in RENDERERS:
        raise unknown("renderer", renderer, RENDERERS)
    return Spec(name, seed, count, layout, _switches(family, stressors), renderer)


def _switches(family: Family, wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    if wanted is None:
        return tuple(family.usual)
    names = (
        [name.strip() for name in wanted.split(",") if name.strip()]
        if isinstance(wanted, str)
        else list(wanted)
    )
    if names in (["all"], ["none"]):
        return tuple(family.stressors) if names == ["all"] else ()
    for name in names:
        if name not in SWITCHES:
            raise unknown("stressor", name, family.stressors)
        if name not in family.stressors:
            raise Error(f'{family.name} has no switch "{name}"; choose from {", ".join(family.stressors)}')
    return in_order(names)


def truth(family: Family, spec: Spec) -> Truth:
    return make_truth(family, _source(family, spec, "records"), spec.records)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the cycle collector, which would search a stage's many live objects over and over to free none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_uncollected()
def compose(family: Family, spec: Spec) -> Draft:
    from longlist.generator.paginate.pages import make_pages

    pages = make_pages(
        family, truth(family, spec), _source(family, spec, "page"), spec.layout, spec.stressors, spec.renderer
    )
    return Draft(
        spec.id,
        family.name,
        origin(family),
        pages.applied,
        pages.parts,
        pages.html,
        pages.ledger,
        pages.order,
        answer_schema(family),
        contract(family),
    )


@_uncollected()
def print_part(part: "Part") -> "Printed":
    from longlist.generator.render import parts

    return parts.print_part(part)


@_uncollected()
def assemble(draft: Draft, printed: "Iterable[Printed]") -> Document:
    """Prove the printed parts, given in order, and join them."""
    from longlist.generator.render.finishing import join

    parts = list(printed)
    if overflowing := [page for part in parts for page in part.overflowing]:
        raise CheckFailed(
            f"{draft.family}: page {overflowing[0]} overflows; in {draft.origin.template}, leave the size and "
            "spacing of tables, cards and prose to their arguments, and keep other blocks shorter than a page"
        )
    sightings = (sighting for part in parts for sighting in part.sightings)
    evidence, decoys = prove(draft.ledger, sightings, draft.order, family=draft.family, origin=draft.origin)
    records, pages = list(draft.ledger.records), draft.parts[-1].pages[-1]
    return Document(
        id=draft.id,
        family=draft.family,
        pages=pages,
        stressors=tags(draft.applied, records, evidence, pages),
        pdf=join(part.pdf for part in parts),
        records=records,
        evidence=evidence,
        decoys=decoys,
        schema=draft.schema,
        contract=draft.contract,
        html=draft.html,
    )


def produce(family: Family, spec: Spec) -> Document:
    """All the stages, in this process."""
    draft = compose(family, spec)
    return assemble(draft, [print_part(part) for part in draft.parts])


def fingerprint(family: Family, spec: Spec) -> str:
    """A hash of all that decides a document's bytes.

    The fixture is run and its result hashed, which covers any module or file that it draws on.
    """
    made = (spec, family.name, family.version, truth(family, spec), answer_schema(family), contract(family))
    digest = hashlib.sha256(f"{_generator(spec.renderer)}{made!r}".encode(errors="backslashreplace"))
    for file in (fixture_file(family), *template_files(family)):
        if file.is_file():
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


@cache
def _generator(renderer: str) -> str:
    digest = hashlib.sha256()
    here = Path(__file__).parent
    for file in sorted(
        [*here.rglob("*.py"), here.parent / "corpus" / "document.py", *(TEMPLATES / "base").iterdir()]
    ):
        digest.update(file.read_bytes())
    for library in (
        renderer,
        "jinja2",
        "pypdf",
        "pypdfium2",
        "fonttools",
        *(font[0] for font in FONTS.values()),
    ):
        try:
            digest.update(version(library).encode())
        except PackageNotFoundError:  # a missing renderer is reported when it is needed
            continue
    return digest.hexdigest()


def _source(family: Family, spec: Spec, purpose: str) -> Source:
    return Source(f"{spec.seed}/{family.name}/{spec.id}/{purpose}")
