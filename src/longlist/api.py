"""`generate`: one document, from a family and a seed."""

import pickle
from collections.abc import Iterable

from longlist import families
from longlist.corpus.document import Document
from longlist.support import cache
from longlist.support.errors import unknown


def generate(
    family: families.Reference,
    *,
    seed: int = 0,
    records: int | None = None,
    layout: str | None = None,
    stressors: str | Iterable[str] | None = None,
    scan: str | None = None,
    renderer: str = "weasyprint",
    id: str | None = None,
) -> Document:
    """Make a document, and prove that every value of its answer is on the page.

    `family` is a name, the path of a `.py` or JSON Schema file, or a `Family`. `stressors` is a list of switches,
    "none" or "all"; the default is the family's usual ones. The records depend on `seed`, `records` and `id` alone.
    Documents are cached on disk, under all that decides their bytes.
    """
    from longlist.generator import pipeline
    from longlist.generator.paper import scan as scanning
    from longlist.support.pdf import LOCK

    found = families.resolve(family)
    spec = pipeline.plan(
        found, id=id, seed=seed, records=records, layout=layout, stressors=stressors, renderer=renderer
    )
    if scan is not None and scan not in scanning.PROFILES:
        raise unknown("scan profile", scan, scanning.PROFILES)
    key = cache.key(pipeline.fingerprint(found, spec))
    if stored := cache.get("generated", key):
        document: Document = pickle.loads(stored)
    else:
        with LOCK:  # PDFium is not thread-safe
            document = pipeline.produce(found, spec)
        cache.put("generated", key, pickle.dumps(document))
    return scanning.scan(document, scan, seed=f"{seed}/{spec.id}") if scan else document
