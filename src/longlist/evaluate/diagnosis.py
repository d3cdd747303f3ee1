"""From a comparison to its errors, each with a severity and the likeliest cause."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from longlist.document import Decoy, Evidence, Record
from longlist.evaluate.decoys import Bait, Baits
from longlist.evaluate.display import show
from longlist.evaluate.layout import Layout
from longlist.evaluate.results import SEVERITIES, Difference, Mistake, Place, Prediction
from longlist.evaluate.rules import values
from longlist.evaluate.rules.trees import Comparison, Token, Tree, identity, tokens, unpaired
from longlist.evaluate.rules.typed import tree_of
from longlist.evaluate.rules.verdicts import Disagreement, written
from longlist.evaluate.severity import grade
from longlist.evaluate.shapes import Shape

Cause = tuple[str, str]
"""A key of `CAUSES`, and the particulars in words."""

_UNKNOWN = ("unknown", "")
_NEAR_ROWS = 2
_FEW_HOLDERS = 2
_BREAK_ROWS = 3


@dataclass(frozen=True)
class Truth:
    """A document's answer and how it is printed. The costly parts load only if there are errors."""

    records: Sequence[Record]
    shape: Shape
    evidence: Callable[[], Sequence[Evidence]] = tuple
    decoys: Callable[[], Sequence[Decoy]] = tuple
    audit: Mapping[str, Any] = field(default_factory=dict)
    transcript: Callable[[], str] = str


class Diagnosis:
    def __init__(self, truth: Truth, prediction: Prediction, comparison: Comparison) -> None:
        self.truth, self.prediction, self.comparison = truth, prediction, comparison

    def errors(self, differing: Mapping[int, list[Disagreement]]) -> tuple[Mistake, ...]:
        """`differing` has the disagreements of each inexact pair, by gold index."""
        exact = self.comparison.exact
        pairs = {g: p for g, p in self.comparison.inexact.items() if not self._is_chance(g, p, differing[g])}
        missing = unpaired(len(self.truth.records), exact, pairs)
        errors = [self._wrong(g, p, differing[g]) for g, p in pairs.items()]
        errors += [self._missing(g, cause) for g, cause in self._losses(missing).items()]
        errors.sort(key=lambda error: error.record or 0)
        extra = unpaired(len(self.prediction.records), exact.values(), pairs.values())
        return (*errors, *self._extras(extra, pairs))

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.truth.evidence())

    @cached_property
    def _baits(self) -> Baits:
        return Baits(self.truth.decoys(), self.truth.shape)

    @cached_property
    def _found(self) -> dict[Hashable, int]:
        """The records that were extracted exactly, by their identity."""
        return {identity(self.comparison.gold[g]): g for g in self.comparison.exact}

    @cached_property
    def _holders(self) -> dict[Token, list[int]]:
        holders = defaultdict(list)
        for index, tree in enumerate(self.comparison.gold):
            for token in tokens(tree):
                holders[token].append(index)
        return holders

    @cached_property
    def _misses(self) -> dict[tuple[int, str], Any]:
        return {(miss["record"], miss["field"]): miss["found"] for miss in self.truth.audit.get("misses", ())}

    @cached_property
    def _transcript(self) -> str:
        return " ".join(self.truth.transcript().casefold().split())

    def _is_chance(self, g: int, p: int, differing: list[Disagreement]) -> bool:
        """Whether a pair is really a missing record and a decoy or repeat that happen to share a value."""
        size = sum(1 for _ in tokens(self.comparison.gold[g]))
        if self._found and identity(self.comparison.predicted[p]) in self._found:
            return len(differing) > 1
        return 2 * len(differing) > size and self._bait(p, differing) is not None

    def _bait(self, p: int, differing: Sequence[Disagreement] = ()) -> Bait | None:
        if not self._baits:
            return None
        tree = tree_of(self.prediction.records[p], self.truth.shape)
        return self._baits.taken(tree, {one.column for one in differing})

    def _wrong(self, g: int, p: int, differing: list[Disagreement]) -> Mistake:
        record, item = self.truth.records[g], self.prediction.records[p]
        shape, bait = self.truth.shape.of(record), self._bait(p, differing)
        differences = []
        for one in differing:
            declared = shape.at(one.field)
            expected, predicted = written(record, one.gold_path), written(item, one.predicted_path)
            places = self._layout.places_of(g, one.field) if one.gold_path else ()
            if bait and one.column in bait.fields and one.predicted is not None:
                cause = ("decoy", bait.describe())
            else:
                cause = (
                    self._in_transcript(g, one.field, expected, predicted)
                    or _sign(expected, predicted, declared)
                    or self._misplaced(g, one, differing)
                    or self._overlooked(g, one, places)
                    or _overlapping(one, declared)
                    or _UNKNOWN
                )
            verdict = one.verdict if declared or one.gold_path else "invented_field"
            differences.append(
                Difference(one.field, verdict, expected, predicted, grade(one, declared), *cause, places)
            )
        differences.sort(key=lambda one: (SEVERITIES.index(one.severity), one.cause == "unknown"))
        severity = differences[0].severity if differences else "minor"
        cause = next(
            ((one.cause, one.explanation) for one in differences if one.cause != "unknown"), _UNKNOWN
        )
        return Mistake(
            "wrong", g, p, record, item, severity, *cause, self._layout.places(g), tuple(differences)
        )

    def _in_transcript(self, g: int, name: str, expected: Any, predicted: Any) -> Cause | None:
        if (g, name) in self._misses:
            found = self._misses[g, name]
            return "transcript", f"the transcript has {show(found)}" if found else "the transcript lacks it"
        if self.truth.audit or not isinstance(expected, str) or not isinstance(predicted, str):
            return None
        # With no audit, the sign is a near miss that the transcript spells as the prediction does.
        right, wrong = (" ".join(text.casefold().split()) for text in (expected, predicted))
        slip = len(right) > 4 and _one_slip(right, wrong)
        if slip and wrong in self._transcript and right not in self._transcript:
            return "transcript", f"the transcript has {show(predicted)}"
        return None

    def _misplaced(self, g: int, one: Disagreement, differing: list[Disagreement]) -> Cause | None:
        if one.predicted is None:
            return None
        # A short value matches another field by chance, unless that field has lost it.
        emptied = {other.column for other in differing}
        for name, value in tokens(self.comparison.gold[g]):
            if value == one.predicted and name != one.column and (name in emptied or len(str(value)) > 3):
                return "other_field", f"this is the record's {name}"
        holders = self._holders.get((one.column, one.predicted), [])
        rows = range(g - _NEAR_ROWS, g + _NEAR_ROWS + 1)
        # A common value, such as zero, is in some neighbouring row by chance.
        if len(holders) > max(_FEW_HOLDERS, len(self.truth.records) // 2):
            return None
        if len(holders) > _FEW_HOLDERS:
            start = bisect_left(holders, rows.start)
            holders = [row for row in holders[start : start + len(rows)] if row in rows]
        elif len(str(one.predicted)) < 4 or _one_slip(str(one.gold), str(one.predicted)):
            holders = [row for row in holders if row in rows]
        if others := [row for row in holders if row != g]:
            return "other_row", f"this is the value of record {min(others, key=lambda row: abs(row - g))}"
        return None

    def _overlooked(self, g: int, one: Disagreement, places: tuple[Place, ...]) -> Cause | None:
        if not places:
            return None
        home, nearest = self._layout.page_of[g], places[0]
        partial = one.predicted is None or str(one.predicted) in str(one.gold)
        over = next((place.page for place in places if abs(place.page - home) == 1), None)
        if over and (nearest.page != home or (partial and one.predicted is not None)):
            return "page_break", f"the record is on page {home} and this value on page {over}"
        if nearest.page != home:
            return "not_joined", f"the record is on page {home} and this value on page {nearest.page}"
        if one.predicted is None and self._layout.is_shared(nearest):
            return "not_inherited", "printed once for several records"
        return None

    def _losses(self, missing: list[int]) -> dict[int, Cause]:
        """Why each of these records is missing."""
        if not missing:
            return {}
        if self.prediction.status not in ("ok", "truncated"):
            return dict.fromkeys(missing, ("no_prediction", f"the prediction is {self.prediction.status}"))
        layout, lost, count = self._layout, set(missing), len(self.truth.records)
        tail = 1 + max((g for g in range(count) if g not in lost), default=-1)
        last_page = max((page for g, page in layout.page_of.items() if g not in lost), default=0)
        skipped = {page for page, rows in layout.on_page.items() if len(rows) > 1 and lost.issuperset(rows)}
        unread = {record for record, _ in self._misses}
        stop = ("cut_short", f"the list stops after {tail:,} of {count:,} records")
        cut = self.prediction.status == "truncated" or count - tail > 1
        causes = {}
        for run in _runs(missing):
            breaks = [page for g in run if (page := layout.break_at(g))] if len(run) <= _BREAK_ROWS else []
            for g in run:
                page = layout.page_of.get(g, 0)
                if g >= tail and cut:
                    causes[g] = stop
                elif page in skipped and page > last_page:
                    causes[g] = ("cut_short", f"nothing after page {last_page} was extracted")
                elif page in skipped:
                    causes[g] = ("page_skipped", f"nothing on page {page} was extracted")
                elif (twin := self._found.get(identity(self.comparison.gold[g]))) is not None:
                    causes[g] = ("deduplicated", f"identical to record {twin}, and both belong in the list")
                elif g in unread:
                    causes[g] = ("transcript", "the transcript has lost some of its values")
                elif breaks:
                    causes[g] = ("page_break", f"at the break between pages {breaks[0]} and {breaks[0] + 1}")
                else:
                    causes[g] = stop if g >= tail else _UNKNOWN
        return causes

    def _missing(self, g: int, cause: Cause) -> Mistake:
        return Mistake(
            "missing", g, None, self.truth.records[g], None, "critical", *cause, self._layout.places(g)
        )

    def _extras(self, extra: list[int], pairs: Mapping[int, int]) -> list[Mistake]:
        if not extra:
            return []
        trees = self.comparison.predicted
        seen = {identity(trees[p]): g for g, p in pairs.items()} | self._found
        known: dict[Hashable, tuple[Cause, tuple[Place, ...]]] = {}
        errors = []
        for p in extra:
            item, key = self.prediction.records[p], identity(trees[p])
            if key not in known:
                known[key] = self._origin(p, seen.get(key))
            cause, places = known[key]
            errors.append(Mistake("extra", None, p, None, item, "critical", *cause, places))
        return errors

    def _origin(self, p: int, copied: int | None) -> tuple[Cause, tuple[Place, ...]]:
        """What an extra item is, and where that is printed."""
        if not isinstance(self.prediction.records[p], dict):
            return ("not_a_record", "not a JSON object"), ()
        # A row printed twice, as a restatement is, explains a repeat better than looping does.
        bait = self._bait(p)
        if bait and (copied is None or bait.is_whole(tree_of(self.prediction.records[p], self.truth.shape))):
            return ("decoy", bait.describe()), bait.places
        if copied is not None:
            return ("repeated", f"a second copy of record {copied}"), self._layout.places(copied)
        if (whole := self._fragment_of(self.comparison.predicted[p])) is not None:
            page = self._layout.break_at(whole)
            if page:
                words = f"part of record {whole}, at the break between pages {page} and {page + 1}"
                return ("page_break", words), self._layout.places(whole)
        return _UNKNOWN, ()

    def _fragment_of(self, tree: Tree) -> int | None:
        """The one record that has all of these values."""
        holders = [self._holders.get(token, []) for token in tokens(tree)]
        rarest = min(holders, key=len, default=[])
        if len(rarest) > _FEW_HOLDERS:
            return None
        part = Counter(tokens(tree))
        return next((g for g in rarest if part <= Counter(tokens(self.comparison.gold[g]))), None)


def _sign(expected: Any, predicted: Any, shape: Shape | None) -> Cause | None:
    if shape and shape.kind in ("number", "money"):
        right, wrong = values.number(expected), values.number(predicted)
        if isinstance(right, int | float) and right and wrong == -right:
            return "wrong_sign", "wrong sign"
    return None


def _overlapping(one: Disagreement, shape: Shape | None) -> Cause | None:
    if one.verdict == "misread" and shape and shape.kind == "text":
        right, wrong = (
            " ".join(["", *re.findall(r"\w+", str(text)), ""]) for text in (one.gold, one.predicted)
        )
        if right != wrong and right in wrong:
            return "extra_text", ""
        if right != wrong and wrong in right:
            return "partial", ""
    return None


def _one_slip(right: str, wrong: str) -> bool:
    """A misread digit often gives some distant row's value by chance."""
    return len(right) == len(wrong) and sum(map(str.__ne__, right, wrong)) == 1


def _runs(indices: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in indices:
        if runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs
