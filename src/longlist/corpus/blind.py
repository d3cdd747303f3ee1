"""How a corpus is known to someone who was handed its blind export."""

import hashlib
import json
import re

from longlist.corpus.entry import Entry
from longlist.corpus.keys import changed
from longlist.corpus.reader import Corpus

# `_001` numbers a document among its family's, whatever else it may equal.
_SERIAL = re.compile(r"(?<=_)00\d(?!\d)|(\d+)")


def as_handed_over(corpus: Corpus) -> Corpus:
    """The corpus, answers and all, under the ids and the digest of its blind export.

    That digest covers the PDFs alone. One that covered the answers would confirm a right guess at them.
    """
    entries = [changed(entry, id=_discreet_id(entry)) for entry in corpus.manifest.instances]
    pdfs = json.dumps(sorted((entry.id, str(entry.sha256("pdf"))) for entry in entries))
    digest = hashlib.sha256(pdfs.encode()).hexdigest()
    return Corpus(corpus.root, changed(corpus.manifest, source_digest=digest, instances=entries))


def _discreet_id(entry: Entry) -> str:
    secrets = (entry.num_target_records, entry.generation.seed)
    mask = "x" + hashlib.sha256(str(entry.sha256("pdf")).encode()).hexdigest()[:8]
    return _SERIAL.sub(lambda found: mask if found[1] and int(found[1]) in secrets else found[0], entry.id)
