"""What a build does to a finished document, as functions that run in workers."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from longlist.corpus import writer
from longlist.corpus.entry import Generation
from longlist.generator.design.files import is_embedded
from longlist.generator.pipeline import Made
from longlist.release.order import Order
from longlist.support.errors import CheckFailed, Error
from longlist.support.scheduling import uncollected
from longlist.values.locales import HOME

if TYPE_CHECKING:
    from longlist.ocr.transcription import Transcribed


def read(name: str, run: Callable[[], "Transcribed"]) -> "Transcribed":
    try:
        return run()
    except Error as error:
        error.args = (f"{name}: {error}",)
        raise


def check(order: Order, made: Made) -> None:
    """Hold the finished document to what `verify` will ask of it."""
    from longlist.release.contents import contradictions

    # Every page was proven in its part, and one of each shows that joining did no harm. A scan redraws them all.
    pages = set(range(1, made.pages + 1) if order.spec.scan else made.seams)
    document = made.document()
    for kind, problem, _ in contradictions(document, order.labels["target_field"], order.spec.scan, pages):
        raise CheckFailed(f"{order.spec.id}: verification of its {kind.replace('_', ' ')} fails: {problem}")


@uncollected()
def package(order: Order, made: Made, transcripts: Mapping[str, str]) -> writer.Packaged:
    from longlist.ocr.audit import audit

    document = made.document()
    options = asdict(order.spec)
    del options["id"]
    options["stressors"] = sorted(order.spec.stressors)
    # A font or a logo is kept once, in the document's design.
    options["traits"] = {name: value for name, value in order.spec.traits.items() if not is_embedded(value)}
    if not order.spec.marks:
        del options["marks"]
    if order.spec.locale == HOME:
        del options["locale"]
    if order.spec.issuers == 1:
        del options["issuers"]
    if not (order.spec.limits and document.reports):  # Without reports, `traits` say all that the limits did.
        del options["limits"]
    options |= order.data_options
    tags = (*document.stressors, *(tag for one in order.conditions for tag in one.tags))
    return writer.package(
        replace(document, stressors=tags, transcripts=transcripts),
        labels=order.labels,
        generation=Generation(family=document.family, family_version=order.family_version, **options),
        audits={name: audit(document, text, name) for name, text in transcripts.items()},
        ocr=next((one.name for one in order.conditions if one.is_ocr), None),
    )
