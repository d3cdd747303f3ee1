"""The work of a build, as functions that run in workers.

What only another worker will read travels as pickled bytes, which the driver holds cheaply and never parses.
"""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from longlist import families
from longlist.corpus import manifest
from longlist.corpus.document import Decoy, Document, Evidence, Fragment
from longlist.generator import pipeline
from longlist.generator.render import renderers
from longlist.release.order import Order
from longlist.support.errors import CheckFailed, Error

if TYPE_CHECKING:
    from longlist.ocr.transcription import Transcribed


@dataclass(frozen=True)
class Assembled:
    pdf: bytes
    pages: int
    document: bytes
    to_check: set[int]


@dataclass(frozen=True)
class Packaged:
    """A finished document: its manifest entry, and its files by their paths in the corpus."""

    entry: dict[str, Any]
    files: dict[str, bytes]


def fingerprint(order: Order) -> str:
    return pipeline.fingerprint(families.unpack(order.family), order.spec)


def compose(order: Order) -> tuple[bytes, list[bytes]]:
    renderers.check(order.spec.renderer)
    draft = pipeline.compose(families.unpack(order.family), order.spec)
    bare = tuple(replace(part, html="") for part in draft.parts)  # Assembling needs only their page numbers.
    return pickle.dumps(replace(draft, parts=bare)), [pickle.dumps(part) for part in draft.parts]


def print_part(part: bytes) -> bytes:
    return pickle.dumps(pipeline.print_part(pickle.loads(part)))


def assemble(order: Order, pickled: bytes, printed: list[bytes]) -> Assembled:
    draft: pipeline.Draft = pickle.loads(pickled)
    document = pipeline.assemble(draft, map(pickle.loads, printed))
    # Every page was proven in its part. One page of each shows that joining them did no harm.
    to_check = {part.pages[-1] for part in draft.parts}
    del draft
    if order.scan:
        from longlist.generator.paper.scan import scan

        document = scan(document, order.scan, seed=f"{order.spec.seed}/{order.spec.id}")
        to_check = set(range(1, document.pages + 1))
    return Assembled(document.pdf, document.pages, pickle.dumps(document), to_check)


def read(name: str, run: Callable[[], "Transcribed"]) -> "Transcribed":
    try:
        return run()
    except Error as error:
        error.args = (f"{name}: {error}",)
        raise


def check(order: Order, pickled: bytes, pages: set[int]) -> None:
    """Hold the finished document to what `verify` will ask of it."""
    from longlist.release.contents import contradictions

    document = pickle.loads(pickled)
    for kind, problem, _ in contradictions(document, order.labels["target_field"], order.scan, pages):
        raise CheckFailed(f"{order.spec.id}: its {kind.replace('_', ' ')} fails verification: {problem}")


def package(order: Order, pickled: bytes, transcripts: Mapping[str, str]) -> Packaged:
    from longlist.ocr.audit import audit

    document: Document = pickle.loads(pickled)
    spec, family = order.spec, order.labels["template"]
    audits = {name: audit(document, text, name) for name, text in transcripts.items()}
    contents = {
        "pdf": (f"pdfs/{spec.id}.pdf", document.pdf),
        "html": (f"html/{spec.id}.html", document.html.encode()),
        "ground_truth": (f"ground_truth/{spec.id}.json", manifest.dumps(document.records)),
        "evidence": (f"evidence/{spec.id}.jsonl", _lines(map(_evidence, document.evidence))),
        "decoys": (f"decoys/{spec.id}.jsonl", _lines(map(_decoy, document.decoys))),
        "schema": (f"schemas/{family}.schema.json", manifest.dumps(document.schema)),
        "contract": (f"contracts/{family}.md", document.contract.encode()),
    }
    transcript_paths = {name: f"transcripts/{name}/{spec.id}.md" for name in transcripts}
    audit_paths = {name: f"audits/{name}/{spec.id}.json" for name in transcripts}
    files = dict(contents.values())
    files |= {transcript_paths[name]: text.encode() for name, text in transcripts.items()}
    files |= {audit_paths[name]: manifest.dumps(found) for name, found in audits.items()}
    paths = {kind: path for kind, (path, _) in contents.items()}
    if order.conditions and order.conditions[0].is_ocr:  # A text layer is never passed off as OCR.
        paths["ocr_md"] = transcript_paths[order.conditions[0].name]
    entry: dict[str, Any] = {
        "id": spec.id,
        **order.labels,
        "num_target_records": len(document.records),
        "pdf_page_count": document.pages,
        "problems": sorted({*document.stressors, *(tag for one in order.conditions for tag in one.tags)}),
        "files": {**paths, "transcripts": transcript_paths, "audits": audit_paths},
        "artifacts": {
            manifest.ARTIFACTS[kind]: hashlib.sha256(files[path]).hexdigest() for kind, path in paths.items()
        },
        "audits": {
            name: {key: found[key] for key in manifest.AUDIT_TOTALS} for name, found in audits.items()
        },
        "generation": {
            "family": family,
            "family_version": order.family_version,
            "seed": spec.seed,
            "records": spec.records,
            "layout": spec.layout,
            "stressors": sorted(spec.stressors),
            "scan": order.scan,
            "renderer": spec.renderer,
        },
    }
    if order.data_sha256:
        entry["generation"]["data_sha256"] = order.data_sha256
    return Packaged(entry, files)


def _fragment(part: Evidence | Fragment) -> dict[str, Any]:
    return {"field": part.field, "page": part.page, "box": part.box, "text": part.text}


def _evidence(line: Evidence) -> dict[str, Any]:
    return {"record": line.record, **_fragment(line)}


def _decoy(decoy: Decoy) -> dict[str, Any]:
    return {
        "kind": decoy.kind,
        "values": dict(decoy.values),
        "fragments": list(map(_fragment, decoy.fragments)),
    }


def _lines(values: Iterable[Any]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return b"".join(encode(value).encode() + b"\n" for value in values)
