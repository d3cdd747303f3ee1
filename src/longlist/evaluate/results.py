"""What scoring returns: plain data about one prediction and one document."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from longlist.corpus.document import CARRIERS, TYPE
from longlist.corpus.parts import HEADER
from longlist.evaluate.mistakes import SEVERITIES, Mistake, Severity, Verdict
from longlist.support.display import counted, percent, picked, plain, printable, show

Status = Literal[
    "ok",
    "truncated",
    "missing",
    "empty",
    "unreadable",
    "ambiguous",
    "refused",
    "rejected",
    "crashed",
    "timeout",
]
USABLE: tuple[Status, ...] = ("ok", "truncated")
"""The statuses of an answer that has records to score."""
Outcome = Literal["exact", "wrong", "missing"]

METRICS = (
    "ground_truth_count",
    "predicted_count",
    "exact_record_matches",
    "exact_record_recall",
    "exact_record_precision",
    "exact_record_f1",
    "complete_document",
    "found",
    "total_gold_field_pairs",
    "total_pred_field_pairs",
    "recall",
    "precision",
    "f1",
    "missing",
    "extra",
)
_ERRORS_IN_DIFF = 20


@dataclass(frozen=True)
class Prediction:
    """An answer as read. Only `ok` and `truncated` have records; `reason` explains all but `ok`.

    `records` is the main list. `answer` is the whole object, unwrapped and repaired, if it holds anything
    else of the schema.
    """

    records: list[Any] = field(default_factory=list, repr=False)
    status: Status = "ok"
    reason: str = ""
    repairs: tuple[str, ...] = ()
    answer: dict[str, Any] | None = field(default=None, repr=False)


class Tally(NamedTuple):
    """How many values of one field are in the truth, in the prediction, and in both."""

    gold: int
    predicted: int
    found: int


class Carried(NamedTuple):
    """How many values of the truth one carrier holds, and how many of those were found."""

    gold: int
    found: int


@dataclass(frozen=True)
class PartScore:
    """The header of a whole answer, or one of its lists. It counts a header's fields, or a list's rows.

    A part that was not `scored` has its `expected` count and nothing else.
    """

    name: str
    expected: int
    main: bool = False
    scored: bool = True
    predicted: int = 0
    exact: int = 0
    misplaced: int = 0

    @property
    def complete(self) -> bool:
        return self.scored and self.expected == self.exact == self.predicted

    @property
    def unit(self) -> str:
        return "field" if self.name == HEADER else "row"

    def __str__(self) -> str:
        name, size = (
            printable(self.name) + (" (main list)" if self.main else ""),
            counted(self.expected, self.unit),
        )
        if not self.scored:
            return f"{name}: {size}, not scored"
        misplaced = f", {self.misplaced:,} under the wrong parent" if self.misplaced else ""
        return f"{name}: {self.exact:,} of {size} exact, {self.predicted:,} predicted{misplaced}"

    def as_json(self) -> dict[str, Any]:
        return picked(
            self, "name", "main", "scored", "complete", "expected", "predicted", "exact", "misplaced"
        )


@dataclass(frozen=True, repr=False)
class Score:
    """How one prediction compares with one document. It prints as a diff.

    The metrics have LongListBench's names. `outcomes[i]` says what became of record `i` of the ground truth,
    and `errors` lists the missing and wrong records in that order, then the extra ones. `ocr_ceiling` is the
    share of records that survive whole in the transcript, if it was audited.

    Where an answer holds more than one list, `parts` has its header and each list. What counts records keeps to
    the main list. `complete`, `errors` and what counts values cover every part that was scored.

    `carriers` counts the values that type, a pen, a box and a chart hold. It is empty where all are type.
    """

    id: str
    family: str
    stressors: tuple[str, ...]
    rules: str
    status: Status
    reason: str
    repairs: tuple[str, ...]
    warnings: tuple[str, ...]
    predicted_count: int
    found: int
    total_gold_field_pairs: int
    total_pred_field_pairs: int
    missing: int
    extra: int
    outcomes: tuple[Outcome, ...]
    errors: tuple[Mistake, ...]
    verdicts: Mapping[Verdict, int]
    fields: Mapping[str, Tally]
    ignored_keys: Mapping[str, int]
    details: Mapping[str, Any]
    ocr_ceiling: float | None = None
    config: str = ""
    role: str = ""
    parts: tuple[PartScore, ...] = ()
    carriers: Mapping[str, Carried] = field(default_factory=dict)

    @property
    def unscored(self) -> tuple[str, ...]:
        """The parts that count for nothing, since the prediction held the main list alone."""
        return tuple(part.name for part in self.parts if not part.scored)

    @property
    def result(self) -> str:
        """The outcome in a word or two."""
        if self.complete:
            return "list complete" if self.unscored else "complete"
        return "incomplete" if self.status == "ok" else self.status

    @property
    def ground_truth_count(self) -> int:
        return len(self.outcomes)

    @property
    def exact_record_matches(self) -> int:
        return self.outcomes.count("exact")

    @property
    def complete(self) -> bool:
        """Whether the prediction was read whole and holds all that was scored exactly, and nothing else."""
        counts = {self.exact_record_matches, self.ground_truth_count, self.predicted_count}
        rest = all(part.complete for part in self.parts if part.scored)
        return self.status == "ok" and len(counts) == 1 and rest

    @property
    def complete_document(self) -> bool:
        return self.complete

    @property
    def exact_record_recall(self) -> float:
        return ratio(self.exact_record_matches, self.ground_truth_count, self._rightly_no_records)

    @property
    def exact_record_precision(self) -> float:
        return ratio(self.exact_record_matches, self.predicted_count, self._rightly_no_records)

    @property
    def exact_record_f1(self) -> float:
        return harmonic(self.exact_record_recall, self.exact_record_precision)

    @property
    def recall(self) -> float:
        return ratio(self.found, self.total_gold_field_pairs, self._rightly_empty)

    @property
    def precision(self) -> float:
        return ratio(self.found, self.total_pred_field_pairs, self._rightly_empty)

    @property
    def f1(self) -> float:
        return harmonic(self.recall, self.precision)

    @property
    def severities(self) -> dict[Severity, int]:
        return {name: sum(error.severity == name for error in self.errors) for name in SEVERITIES}

    @property
    def _rightly_no_records(self) -> float:
        return float(self.status == "ok" and not self.ground_truth_count and not self.predicted_count)

    @property
    def _rightly_empty(self) -> float:
        # LongListBench gives field F1 0 to an empty answer even when it is the right one.
        return float(self.complete and self.rules == "longlist")

    def worst_errors(self) -> list[Mistake]:
        return sorted(self.errors, key=lambda error: SEVERITIES.index(error.severity))

    def as_json(self) -> dict[str, Any]:
        about = ("id", "family", "config", "role", "stressors", "status", "reason", "repairs", "warnings")
        return {
            **picked(self, *about, *METRICS, "ocr_ceiling", "verdicts", "severities", "ignored_keys"),
            **plain(self.details),
            **({"parts": [part.as_json() for part in self.parts]} if self.parts else {}),
            **({"by_carrier": by_carrier([self])} if self.carriers else {}),
            "errors": [error.as_json() for error in self.errors],
        }

    def __repr__(self) -> str:
        lines = [
            f"{self.id}: {self.result if self.complete else 'incomplete'}, {self.exact_record_matches:,} of "
            f"{counted(self.ground_truth_count, 'record')} exact, {self.predicted_count:,} predicted, "
            f"field F1 {percent(self.f1)}"
        ]
        if self.status != "ok":
            lines.append(f"prediction {self.status}: {self.reason}")
        lines += [f"  {part}" for part in self.parts]
        if self.carriers:
            counts = (
                f"{name} {one['found']:,} of {one['values']:,}" for name, one in by_carrier([self]).items()
            )
            lines.append(f"  values found, by carrier: {', '.join(counts)}")
        lines += [f"note: {note}" for note in self.notes()]
        if self.errors and self.status in USABLE:
            grades = ", ".join(f"{count:,} {name}" for name, count in self.severities.items() if count)
            lines.append(f"{counted(len(self.errors), 'error')} ({grades}):")
            lines += map(str, self.worst_errors()[:_ERRORS_IN_DIFF])
            if len(self.errors) > _ERRORS_IN_DIFF:
                lines.append(f"... and {len(self.errors) - _ERRORS_IN_DIFF:,} more in `errors`")
        return "\n".join(lines)

    def notes(self) -> list[str]:
        """What a reader should know that cost no points: what was not scored, repairs, ignored keys, warnings."""
        why = (
            "LongListBench's rules know one list"
            if self.rules != "longlist"
            else "the prediction holds nothing else"
        )
        unscored = [f"only the main list was scored, as {why}; not scored: {', '.join(self.unscored)}"]
        ignored = [f"ignored keys that are not in the schema: {show(list(self.ignored_keys), width=200)}"]
        return [
            *(unscored if self.unscored else ()),
            *self.repairs,
            *(ignored if self.ignored_keys else ()),
            *self.warnings,
        ]


def by_carrier(scores: Sequence[Score]) -> dict[str, dict[str, Any]]:
    """The values that each carrier holds, and the share of them that was found."""
    values, found = Counter[str](), Counter[str]()
    for score in scores:
        for name, one in (
            score.carriers or {TYPE: Carried(score.total_gold_field_pairs, score.found)}
        ).items():
            values[name] += one.gold
            found[name] += one.found
    return {
        name: {"values": values[name], "found": found[name], "recall": found[name] / values[name]}
        for name in CARRIERS
        if values[name] > 0
    }


def ratio(part: float, whole: float, empty: float = 0.0) -> float:
    return part / whole if whole else empty


def harmonic(a: float, b: float) -> float:
    return ratio(2 * a * b, a + b)
