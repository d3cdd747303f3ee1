"""Which values of a document may be asked about."""

import json

from longlist.corpus.reader import Instance, inside
from longlist.support.errors import Error


def lost(instance: Instance) -> frozenset[tuple[int, str]]:
    """The record and field of each value that the document's first transcript lost; none without one."""
    files = instance.entry["files"]
    conditions = [instance.path("ocr_md").parent.name] if instance.has("ocr_md") else files["transcripts"]
    if not conditions:
        return frozenset()
    path = inside(instance.root, files["audits"].get(next(iter(conditions))))
    try:
        return frozenset((miss["record"], miss["field"]) for miss in json.loads(path.read_bytes())["misses"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise Error(f"{path}: cannot be read as an audit; restore the corpus") from error
