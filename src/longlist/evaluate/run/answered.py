"""Matching predictions to the ids under which their documents were handed over."""

from pathlib import Path

from longlist.corpus.blind import as_handed_over
from longlist.corpus.reader import Corpus
from longlist.evaluate.run.store import is_run, read_run


def as_answered(corpus: Corpus, predictions: Path) -> Corpus:
    """The corpus as it was handed over, if these predictions were made on its blind export; else as it is."""
    handed = as_handed_over(corpus)
    if is_run(predictions):
        is_blind = read_run(predictions).corpus_digest == handed.manifest.source_digest
    else:
        masked = tuple({one.id for one in handed.instances} - {one.id for one in corpus.instances})
        is_blind = any(file.name.startswith(masked) for file in predictions.glob("*"))
    return handed if is_blind else corpus
