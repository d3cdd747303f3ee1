"""Scoring two runs of one corpus and judging the difference."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from longlist.corpus.manifest import MANIFEST
from longlist.corpus.reader import Corpus, load
from longlist.evaluate.compare.failures import Calls, answered, reasons, usable
from longlist.evaluate.compare.intervals import LARGE_FALL, Change, Counts, ratio, unpaired
from longlist.evaluate.compare.parts import complete_counts, f1_counts, lost_parts, scored_parts
from longlist.evaluate.mistakes import Mistake
from longlist.evaluate.results import Score
from longlist.evaluate.run.answered import as_answered
from longlist.evaluate.run.store import Run, corpus_digest, read_run
from longlist.evaluate.score.scoring import default_rules, score_corpus
from longlist.support.display import printable
from longlist.support.errors import Error

Measure = Callable[[Score], tuple[float, float]]
"""What a document adds above and below the line of a pooled ratio."""

_JUDGED: dict[str, Measure] = {
    "exact_record_recall": lambda one: (one.exact_record_matches, one.ground_truth_count),
    "exact_record_f1": lambda one: (
        2 * one.exact_record_matches,
        one.ground_truth_count + one.predicted_count,
    ),
}

Verdict = Literal["pass", "regression", "inconclusive"]

Repeats = Sequence[Score]
"""One document's scores in one run."""


@dataclass(frozen=True)
class Metric:
    """`unclear` if it has not clearly fallen, yet may have fallen far beyond the tolerance.

    That of a header, or of a list other than the main one, is its exact F1, and names its `part`.
    """

    name: str
    before: float
    after: float
    change: Change
    judged: bool
    regressed: bool
    unclear: bool
    part: str = ""


@dataclass(frozen=True)
class Moved:
    """A record that is right more or less often than it was. `mistake` is from the run that does worse."""

    mistake: Mistake
    before: float
    after: float


@dataclass(frozen=True)
class DocumentChange:
    """`broken` records were right in every repeat and now are in none, and `fixed` ones the reverse.

    `unsteady` ones moved less than that. `added` extra rows are in every repeat and were in none; `removed`
    ones the reverse. `failures` says why calls of the new run gave no whole prediction. `lacking` says why the
    baseline has no usable one, if it has none; the document is then left out of the verdict. `lost` names the
    header or lists that the baseline always gave, and the new run does not.
    """

    id: str
    recall: Metric
    broken: tuple[Mistake, ...]
    fixed: tuple[Mistake, ...]
    unsteady: tuple[Moved, ...]
    added: tuple[Mistake, ...]
    removed: tuple[Mistake, ...]
    failures: tuple[str, ...]
    lacking: tuple[str, ...]
    calls_before: Calls
    calls_after: Calls
    lost: tuple[str, ...] = ()

    @property
    def fails_more(self) -> bool:
        return self.calls_after.worse_than(self.calls_before)


@dataclass(frozen=True)
class Comparison:
    """The metrics and the calls cover the documents on which the baseline has a usable answer.

    `unscored` names the parts of the answers that neither run gives.
    """

    baseline: Run
    run: Run
    rules: str
    tolerance: float
    strict: bool
    metrics: tuple[Metric, ...]
    documents: tuple[DocumentChange, ...]
    calls_before: Calls
    calls_after: Calls
    unscored: tuple[str, ...] = ()

    def count(self, kind: str) -> int:
        """The number of records that are `broken`, `fixed`, `unsteady`, `added` or `removed`."""
        return sum(len(getattr(document, kind)) for document in self.documents)

    @property
    def lacking(self) -> list[str]:
        return [document.id for document in self.documents if document.lacking]

    @property
    def fails_more(self) -> bool:
        in_one = any(document.fails_more for document in self.documents)
        return self.calls_after.worse_than(self.calls_before) or (self.strict and in_one)

    @property
    def regression(self) -> bool:
        any_worse = any(one.broken or one.added for one in self.documents if not one.lacking)
        fell = any(metric.regressed for metric in self.metrics)
        return self.fails_more or fell or bool(self.count("lost")) or (self.strict and any_worse)

    @property
    def nothing_right(self) -> bool:
        """Whether both runs score zero, from where no fall can show."""
        return not any(metric.before or metric.after for metric in self.metrics)

    @property
    def verdict(self) -> Verdict:
        if self.regression:
            return "regression"
        unclear = any(metric.unclear for metric in self.metrics)
        return "inconclusive" if unclear or self.nothing_right or (self.strict and self.lacking) else "pass"


def compare(
    baseline: Path, new: Path, *, corpus: Path | None = None, tolerance: float = 0.0, strict: bool = False
) -> Comparison:
    """`tolerance` is the drop to accept beyond noise, as a share. `strict` accepts no newly broken record."""
    if not 0 <= tolerance < 1:
        raise Error(
            f"--tolerance is {tolerance:g}; give a share from 0 to below 1, such as 0.005 for half a point"
        )
    runs = read_run(baseline), read_run(new)
    if runs[0].corpus_digest != runs[1].corpus_digest:
        raise Error(f"{baseline} and {new} were made on different corpora; run both extractors on one corpus")
    documents = as_answered(load(corpus), runs[0].root) if corpus else corpus_of(runs)
    before, after = (scores_of(run, documents) for run in runs)
    return judge(*runs, before, after, rules=default_rules(documents), tolerance=tolerance, strict=strict)


def judge(
    baseline: Run,
    run: Run,
    before: Sequence[Repeats],
    after: Sequence[Repeats],
    *,
    rules: str,
    tolerance: float = 0.0,
    strict: bool = False,
) -> Comparison:
    """Compare two runs by their scores, which list the same documents in the same order."""
    _check_baseline(baseline, [score for repeats in before for score in repeats])
    # Where the baseline has nothing, any answer is a gain, which would offset losses elsewhere.
    held = [index for index, repeats in enumerate(before) if any(map(usable, repeats))]
    old, new = ([side[index] for index in held] for side in (before, after))
    scores = [score for repeats in (*old, *new) for score in repeats]
    parts = scored_parts(scores)
    unscored = (name for score in scores for name in score.unscored if name not in parts)
    # Completeness is not judged: one record can move it by a whole document, whatever the tolerance.
    measures = _JUDGED | {"complete_documents": partial(complete_counts, parts)}
    return Comparison(
        baseline,
        run,
        rules=rules,
        tolerance=tolerance,
        strict=strict,
        metrics=(
            *(_metric(name, measure, old, new, tolerance) for name, measure in measures.items()),
            *(_metric(f"part:{part}", partial(f1_counts, part), old, new, tolerance, part) for part in parts),
        ),
        unscored=tuple(dict.fromkeys(unscored)),
        documents=tuple(_document(was, now, tolerance) for was, now in zip(before, after, strict=True)),
        calls_before=Calls.of([score for repeats in old for score in repeats]),
        calls_after=Calls.of([score for repeats in new for score in repeats]),
    )


def _check_baseline(baseline: Run, scores: Sequence[Score]) -> None:
    if not any(usable(one) and (one.predicted_count or one.complete) for one in scores):
        why = printable(next(iter(reasons(scores)), "every list is empty"))
        raise Error(
            f"{baseline.root}: the baseline has no usable answer ({why}), so no run could be worse; "
            "repair its extractor and run it again"
        )


def corpus_of(runs: Sequence[Run]) -> Corpus:
    for run in reversed(runs):
        if ((place := run.root / run.corpus) / MANIFEST).is_file():
            corpus = load(place)
            answered = all(instance.has("ground_truth") for instance in corpus.instances)
            if answered and corpus_digest(corpus) == run.corpus_digest:
                return corpus
    place = (runs[-1].root / runs[-1].corpus).resolve()
    raise Error(f"{place}: does not hold the corpus that was run, with its answers; name that with --corpus")


def scores_of(run: Run, corpus: Corpus) -> list[Repeats]:
    run.check(corpus)
    repeats = range(1, run.repeats + 1)
    # An unfinished baseline would score low, and so hide any regression.
    if any(run.slot(one.id, n).call().status == "not_run" for one in corpus.instances for n in repeats):
        raise Error(f"{run.root}: is unfinished; repeat its `longlist run` command to resume it")
    scores = [score_corpus(corpus, run.answers(corpus, n), condition=run.condition) for n in repeats]
    return list(zip(*scores, strict=True))


def _metric(
    name: str,
    measure: Measure,
    before: Sequence[Repeats],
    after: Sequence[Repeats],
    tolerance: float,
    part: str = "",
) -> Metric:
    def counts(side: Sequence[Repeats]) -> Counts:
        return [[measure(score) for score in answered(repeats)] for repeats in side]

    old, new = counts(before), counts(after)
    change, judged = unpaired(old, new), ratio(old) > 0 if part else name in _JUDGED
    regressed = judged and change.at_best < -tolerance
    unclear = judged and not regressed and change.at_worst < -(tolerance + LARGE_FALL)
    return Metric(name, ratio(old), ratio(new), change, judged, regressed, unclear, part)


def _document(before: Repeats, after: Repeats, tolerance: float) -> DocumentChange:
    old, new = answered(before), answered(after)
    moved = list(_moved(old, new))
    return DocumentChange(
        id=after[0].id,
        recall=_metric("exact_record_recall", _JUDGED["exact_record_recall"], [before], [after], tolerance),
        broken=tuple(one.mistake for one in moved if (one.before, one.after) == (1, 0)),
        fixed=tuple(one.mistake for one in moved if (one.before, one.after) == (0, 1)),
        unsteady=tuple(one for one in moved if {one.before, one.after} != {0, 1}),
        added=tuple(_new_extras(old, new)),
        removed=tuple(_new_extras(new, old)),
        failures=reasons(after),
        lacking=() if any(map(usable, before)) else reasons(before),
        calls_before=Calls.of(before),
        calls_after=Calls.of(after),
        lost=lost_parts(before, after),
    )


def _moved(before: Repeats, after: Repeats) -> Iterator[Moved]:
    old, new = (_failing(side) for side in (before, after))
    # Of a part that some call left out, nothing is known row by row.
    unscored = {name for score in (*before, *after) for name in score.unscored}
    for key in sorted(key for key in old.keys() | new.keys() if key[0] not in unscored):
        was, now = (
            (len(side) - len(found[key])) / len(side) for side, found in ((before, old), (after, new))
        )
        if was != now:
            yield Moved((new if now < was else old)[key][-1], was, now)


def _failing(repeats: Repeats) -> defaultdict[tuple[str, str, int], list[Mistake]]:
    """The mistakes in each row or header field of the truth, one from each repeat that has it wrong."""
    found = defaultdict(list)
    for error in (error for score in repeats for error in score.errors if error.kind != "extra"):
        found[error.part, error.path, error.record or 0].append(error)
    return found


def _new_extras(before: Repeats, after: Repeats) -> Iterator[Mistake]:
    unscored = {name for score in (*before, *after) for name in score.unscored}

    def extras(score: Score) -> list[tuple[str, Mistake]]:
        rows = (error for error in score.errors if error.kind == "extra" and error.part not in unscored)
        return [(json.dumps([row.part, row.predicted], sort_keys=True, default=str), row) for row in rows]

    always = Counter(key for key, _ in extras(after[0]))
    for score in after[1:]:
        always &= Counter(key for key, _ in extras(score))
    ever: Counter[str] = Counter()
    for score in before:
        ever |= Counter(key for key, _ in extras(score))
    new = always - ever
    for key, row in extras(after[0]):
        if new[key] > 0:
            new[key] -= 1
            yield row
