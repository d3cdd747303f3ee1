"""Which file holds the prediction for each document of a corpus."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from longlist.corpus.reader import Corpus
from longlist.evaluate.read import batches
from longlist.evaluate.read.predictions import SUFFIXES
from longlist.evaluate.results import Prediction
from longlist.support.display import printable
from longlist.support.errors import Error


def locate(corpus: Corpus, path: Path) -> Mapping[str, Path | bytes | Prediction]:
    """Files named `{id}.json` and the like, LongListBench's `{id}_ocr_{model}_predicted.json`, or a batch's lines."""
    ids = {instance.id for instance in corpus.instances}
    if not path.exists():
        raise Error(f"{path}: no such file or folder; give a folder of predictions named {{id}}.json")
    if not path.is_dir():
        if lines := batches.by_document(path, ids):
            return lines
        if len(ids) != 1:
            raise Error(
                f"{path}: one file cannot answer {len(ids)} documents; give a folder of {{id}}.json files, "
                "or a batch whose custom_id is each document's id"
            )
        return dict.fromkeys(ids, path)
    try:
        files = sorted(file for file in path.iterdir() if file.suffix.lower() in SUFFIXES)
    except OSError as error:
        raise Error(f"{path}: cannot be read ({error.strerror}); check its permissions") from error
    found = defaultdict(list)
    for file in files:
        if owner := _owner(file.stem, ids):
            found[owner].append(file)
    if files and ids and not found:
        raise Error(
            f"{path}: no file is named after a document of {corpus.root}; "
            f"name each like {corpus.instances[0].id}.json"
        )
    return {name: some[0] if len(some) == 1 else _ambiguous(some) for name, some in found.items()}


def _owner(stem: str, ids: set[str]) -> str | None:
    if stem not in ids and stem.endswith("_predicted"):
        # One id can begin another, so the longest wins.
        while stem and stem not in ids:
            stem = stem.rpartition("_")[0]
    return stem if stem in ids else None


def _ambiguous(files: list[Path]) -> Prediction:
    names = printable(" and ".join(file.name for file in files[:3]))
    return Prediction(status="ambiguous", reason=f"{names} answer the same document; keep one")
