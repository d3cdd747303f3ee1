"""Scoring a prediction against a document, and a set of predictions against a corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from longlist.corpus.document import TYPE, Document
from longlist.corpus.paths import inside
from longlist.corpus.reader import Corpus, Instance
from longlist.evaluate.read.folders import locate
from longlist.evaluate.read.predictions import read
from longlist.evaluate.results import USABLE, Prediction, Score
from longlist.evaluate.score import whole
from longlist.evaluate.score.diagnosis.clues import Clues, KnownAnswer
from longlist.evaluate.score.marking import mark
from longlist.evaluate.score.rules import bench, typed
from longlist.evaluate.score.rules.trees import PairedLists, Rejected
from longlist.evaluate.shapes import Shape, shape_of, under
from longlist.support.display import counted
from longlist.support.errors import Error, unknown
from longlist.values.conventions import US

__all__ = ["RULES", "Score", "default_rules", "score", "score_corpus", "score_instance", "transcript_of"]

RULES: dict[str, Callable[[Sequence[Any], Sequence[Any], Shape], PairedLists]] = {
    "longlist": typed.compare,
    "longlistbench": bench.compare,
}

# LongListBench's manifest names no roles; its dataset card assigns them by regime.
_ROLES = dict.fromkeys(
    (
        "driver_schedule_spreadsheet_export",
        "ifta_mileage_by_vehicle",
        "ifta_tax_return_summary",
        "vehicle_schedule_spreadsheet_export",
    ),
    "scale_control",
) | dict.fromkeys(
    (
        "claim_crosspage_multihop",
        "driver_mvr_request_and_roster",
        "ifta_multisection_return_packet",
        "ifta_return_schedule_details",
        "ifta_tax_return_inquiry_detail",
        "loss_run_external",
        "policy_multi_hop",
    ),
    "structural_challenge",
)


def score(document: Document, prediction: object, *, rules: str = "longlist") -> Score:
    """Compare an extractor's answer with a document's.

    `prediction` is the whole answer or only its list of records, as Python objects, an extractor's raw text or
    bytes, or the path of a file. One that cannot be read scores zero, and the result's `status` says why.
    """
    if not isinstance(document, Document):
        raise Error(f"score takes a Document and then the prediction, not a {type(document).__name__} first")
    truth = KnownAnswer(
        document.records,
        shape_of(document.schema, document.records, document.main_list),
        lambda: document.evidence,
        lambda: document.decoys,
        transcript=lambda: next(iter(document.transcripts.values()), ""),
        answer=lambda: document.answer,
        other_evidence=lambda: document.other_evidence,
        reports=lambda: document.reports,
        is_all_type=all(
            one.carrier == TYPE for lines in (document.evidence, document.other_evidence) for one in lines
        ),
    )
    return _score(document, truth, prediction, rules)


def score_instance(
    instance: Instance, prediction: object, *, rules: str = "longlist", condition: str | None = None
) -> Score:
    """Score one entry of a corpus, whose PDF need not exist. `condition` picks the transcript's audit."""
    records, entry = instance.records(), instance.entry
    truth = KnownAnswer(
        records,
        shape_of(instance.schema(), records, instance.main_list),
        instance.evidence,
        instance.decoys,
        instance.audit(condition),
        lambda: transcript_of(instance),
        instance.answer,
        instance.other_evidence,
        instance.is_all_type(),
        instance.reports,
    )
    role = entry.evaluation_role or _ROLES.get(entry.complexity_regime, "unclassified")
    try:
        result = _score(instance, truth, prediction, rules)
    except Error as error:
        raise Error(f"{instance.id}: {error}") from error
    if result.errors and (doubts := len(instance.doubts())):
        doubt = f"import doubted {counted(doubts, 'value')} of this answer; see {entry.files.label_check}"
        result = replace(result, warnings=(*result.warnings, doubt))
    return replace(result, config=entry.hf_config, role=role)


def score_corpus(
    corpus: Corpus,
    predictions: Path | Mapping[str, object],
    *,
    rules: str | None = None,
    condition: str | None = None,
) -> list[Score]:
    """Score every document, in the manifest's order, against a folder, a file, or predictions by id."""
    rules = _known(rules or default_rules(corpus))
    sources = locate(corpus, predictions) if isinstance(predictions, Path) else predictions
    return [
        score_instance(one, sources.get(one.id), rules=rules, condition=condition) for one in corpus.instances
    ]


def default_rules(corpus: Corpus) -> str:
    return "longlist" if corpus.is_ours else "longlistbench"


def _known(rules: str) -> str:
    if rules not in RULES:
        raise unknown("rule set", rules, RULES)
    return rules


def _score(about: Document | Instance, truth: KnownAnswer, source: object, rules: str) -> Score:
    compare = RULES[_known(rules)]
    if about.conventions and about.conventions != US:
        truth = replace(truth, shape=under(truth.shape, about.conventions))
    prediction = read(source, truth.shape)
    # A call that failed has lost everything, and not the main list alone.
    answered_whole = prediction.answer is not None or prediction.status not in USABLE
    if truth.shape.whole and answered_whole and rules == "longlist":
        main, marks, parts = whole.mark_all(truth, prediction)
    else:
        try:
            comparison = compare(truth.records, prediction.records, truth.shape)
        except Rejected as error:
            prediction = Prediction(status="rejected", reason=f"LongListBench voids the document, as {error}")
            comparison = compare(truth.records, [], truth.shape)
        if rules == "longlist" and len(comparison.exact) < min(len(truth.records), len(prediction.records)):
            comparison = typed.tolerantly(comparison, truth.tolerances)
        main = marks = mark(Clues(truth, prediction, comparison))
        parts = whole.beside(truth, main) if truth.shape.whole else ()
    comparison, outcomes = marks.comparison, main.outcomes
    counts = {
        "found": marks.verdicts["matched"],
        "total_gold_field_pairs": sum(tally.gold for tally in marks.fields.values()),
        "total_pred_field_pairs": sum(tally.predicted for tally in marks.fields.values()),
        "missing": outcomes.count("missing"),
        "extra": sum(mistake.kind == "extra" for mistake in main.errors),
        **comparison.official,
    }
    warnings = comparison.warnings
    if rules == "longlistbench" and (prediction.repairs or prediction.status == "truncated"):
        warnings += ("LongListBench's own loader would not read this file",)
    return Score(
        id=about.id,
        family=about.family,
        stressors=about.stressors,
        rules=rules,
        status=prediction.status,
        reason=prediction.reason,
        repairs=prediction.repairs,
        warnings=warnings,
        predicted_count=len(comparison.predicted),
        outcomes=outcomes,
        errors=marks.errors,
        verdicts=marks.verdicts,
        fields={name: tally for name, tally in marks.fields.items() if name},
        ignored_keys=dict(comparison.undeclared),
        details=comparison.details,
        ocr_ceiling=truth.audit.get("ceiling"),
        parts=parts,
        carriers=marks.carriers,
        **counts,  # type: ignore[arg-type]
    )


def transcript_of(instance: Instance) -> str:
    """The first transcript, if it is there. Its absence or damage costs some causes, and no score."""
    paths = (inside(instance.root, path) for path in instance.entry.files.by_condition().values())
    return next((path.read_text("utf-8", "replace") for path in paths if path.is_file()), "")
