"""Inputs, schemas and contracts, to hand to someone who must not see the answers.

The manifest is built from a list of what may go out, so that a key added to ours later cannot leak.
"""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

from longlist.corpus.reader import FORMAT_VERSION, MANIFEST, Corpus, Instance
from longlist.evaluate.run.store import is_run, read_run
from longlist.exports import Written
from longlist.exports.folder import put, put_json
from longlist.support.display import counted

_GUESSABLE = 2**32
# `_001` numbers a document among its family's, whatever else it may equal.
_SERIAL = re.compile(r"(?<=_)00\d(?!\d)|(\d+)")

_README = """\
# Documents to extract

`manifest.json` lists each document with its files:

| Key | File |
|---|---|
| `pdf` | The document. |
| `transcripts` | Its text, for systems that read no PDFs. May be empty. |
| `contract` | What to extract: each field's meaning and format, and which rows count. |
| `schema` | The JSON Schema of the answer. |

Return a folder with one `{id}.json` for each document, holding its answer.
"""


def write(corpus: Corpus, folder: Path) -> Written:
    handed = as_handed_over(corpus)
    entries = [_copy(instance, folder) for instance in handed.instances]
    digest = handed.manifest["source_digest"]
    put_json(
        folder / MANIFEST, {"format_version": FORMAT_VERSION, "source_digest": digest, "instances": entries}
    )
    put(folder / "README.md", _README)
    warnings = [
        f"{own.id} goes out as {new.id}, since its id gives away its record count or seed"
        for own, new in zip(corpus.instances, handed.instances, strict=True)
        if own.id != new.id
    ]
    seed = min(abs(instance.entry["generation"]["seed"]) for instance in corpus.instances)
    if seed < _GUESSABLE:
        warnings.append(
            f"seed {seed} can be guessed, and anyone with longlist could then generate the answers; "
            "build the corpus with --seed random before handing this over"
        )
    return Written(f"{counted(len(entries), 'document')} without answers", tuple(warnings))


def as_handed_over(corpus: Corpus) -> Corpus:
    """The corpus, answers and all, under the ids and the digest of its blind export.

    That digest covers the PDFs alone. One that covered the answers would confirm a right guess at them.
    """
    instances = tuple(replace(one, entry={**one.entry, "id": _discreet_id(one)}) for one in corpus.instances)
    digest = hashlib.sha256(json.dumps(sorted((one.id, _pdf_hash(one)) for one in instances)).encode())
    return Corpus(corpus.root, {**corpus.manifest, "source_digest": digest.hexdigest()}, instances)


def as_answered(corpus: Corpus, predictions: Path) -> Corpus:
    """The corpus as it was handed over, if these predictions were made on its blind export; else as it is."""
    handed = as_handed_over(corpus)
    if is_run(predictions):
        is_blind = read_run(predictions).corpus_digest == handed.manifest["source_digest"]
    else:
        masked = tuple({one.id for one in handed.instances} - {one.id for one in corpus.instances})
        is_blind = any(file.name.startswith(masked) for file in predictions.glob("*"))
    return handed if is_blind else corpus


def _discreet_id(instance: Instance) -> str:
    secrets = (instance.entry.get("num_target_records"), instance.entry.get("generation", {}).get("seed"))
    mask = "x" + hashlib.sha256(f"{_pdf_hash(instance)}".encode()).hexdigest()[:8]
    return _SERIAL.sub(lambda found: mask if found[1] and int(found[1]) in secrets else found[0], instance.id)


def _pdf_hash(instance: Instance) -> str:
    return str(instance.entry.get("artifacts", {}).get("pdf_sha256"))


def _copy(instance: Instance, folder: Path) -> dict[str, object]:
    files = {
        "pdf": f"pdfs/{instance.id}.pdf",
    }
    files |= {kind: f"{kind}s/{instance.path(kind).name}" for kind in ("schema", "contract")}
    for kind, name in files.items():
        put(folder / name, instance.path(kind).read_bytes())
    transcripts = {}
    for condition, text in instance.transcripts().items():
        transcripts[condition] = f"transcripts/{condition}/{instance.id}.md"
        put(folder / transcripts[condition], text)
    if instance.has("ocr_md"):
        files["ocr_md"] = transcripts[instance.path("ocr_md").parent.name]
    return {"id": instance.id, "template": instance.family, "files": {**files, "transcripts": transcripts}}
