"""The length sweep: how long a list an extractor returns whole."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import takewhile
from statistics import fmean, median
from typing import Any

from longlist.probe import charts
from longlist.probe.lab import Case, Lab, Trial, commonest_cause, not_scored, unscored_parts
from longlist.support.display import aligned, counted, percent
from longlist.values.locales import HOME


@dataclass(frozen=True)
class Length:
    """The documents of one length. Shares are means over them, and `seconds` is the median call."""

    records: int
    documents: int
    complete_documents: int
    exact_record_recall: float
    exact_record_precision: float
    seconds: float
    cause: str


@dataclass(frozen=True)
class Sweep:
    base: Case
    lengths: tuple[Length, ...]
    unscored: tuple[str, ...] = ()

    @property
    def effective_length(self) -> int | None:
        """The longest tried length at which, as at every shorter one, all documents came back complete."""
        whole = takewhile(lambda one: one.complete_documents == one.documents, self.lengths)
        return max((one.records for one in whole), default=None)


def sweep(lab: Lab, base: Case, seeds: Sequence[int], lengths: Sequence[int]) -> Sweep:
    cases = {n: [replace(base, records=n, seed=seed) for seed in seeds] for n in sorted(set(lengths))}
    trials = lab.survey([case for group in cases.values() for case in group])
    found = tuple(_length(n, [trials[case] for case in group]) for n, group in cases.items())
    return Sweep(base, found, unscored_parts(trial.score for trial in trials.values()))


def long_enough(lab: Lab, base: Case, seeds: Sequence[int], lengths: Sequence[int]) -> list[int]:
    """The lengths, from the first that every seed can divide among the issuers."""

    def is_short(length: int) -> bool:
        return not all(lab.is_divisible(replace(base, records=length, seed=seed)) for seed in seeds)

    short = list(takewhile(is_short, lengths[:-1])) if base.issuers > 1 else []
    if short:
        lab.say(f"Leaving out {', '.join(map(str, short))} records, too few for {base.issuers} issuers")
    return list(lengths[len(short) :])


def _length(records: int, trials: Sequence[Trial]) -> Length:
    scores = [trial.score for trial in trials]
    return Length(
        records,
        len(scores),
        sum(score.complete for score in scores),
        fmean(score.exact_record_recall for score in scores),
        fmean(score.exact_record_precision for score in scores),
        median(trial.seconds for trial in trials),
        commonest_cause(scores),
    )


def as_text(result: Sweep) -> str:
    rows = [("records", "recall", "precision", "complete", "seconds", "commonest error")]
    for one in result.lengths:
        shares = percent(one.exact_record_recall), percent(one.exact_record_precision)
        complete = f"{one.complete_documents}/{one.documents}"
        rows.append((f"{one.records:,}", *shares, complete, f"{one.seconds:.1f}", one.cause))
    return "\n".join(
        [_headline(result), "", aligned(rows), "", _method(result), *not_scored(result.unscored)]
    )


def as_json(result: Sweep) -> dict[str, Any]:
    base = result.base
    return {
        "effective_length": result.effective_length,
        "layout": base.layout,
        **({"traits": dict(base.traits)} if base.traits else {}),
        "stressors": list(base.stressors),
        **({"marks": list(base.marks)} if base.marks else {}),
        "scan": base.scan,
        **({"locale": base.locale} if base.locale != HOME else {}),
        **({"issuers": base.issuers} if base.issuers > 1 else {}),
        "seeds": list(range(base.seed, base.seed + result.lengths[0].documents)),
        "lengths": [asdict(one) for one in result.lengths],
        **({"unscored": list(result.unscored)} if result.unscored else {}),
    }


def as_chart(result: Sweep) -> str:
    lengths = result.lengths
    panels = [
        charts.Panel("Exact-record recall", [one.exact_record_recall for one in lengths]),
        charts.Panel("Complete documents", [one.complete_documents / one.documents for one in lengths]),
        charts.Panel("Median seconds a call", [one.seconds for one in lengths], shares=False),
    ]
    sizes = [one.records for one in lengths]
    return charts.curves(_headline(result), sizes, panels, result.effective_length, _method(result))


def _headline(result: Sweep) -> str:
    length, tried = result.effective_length, result.lengths
    if length is None:
        return f"Effective length: none, as even {tried[0].records:,} came back incomplete"
    remark = ", the longest tried" if length == tried[-1].records else ""
    return f"Effective length: {counted(length, 'record')}{remark}"


def _method(result: Sweep) -> str:
    base = result.base
    pages = [f"{base.layout} layout", *base.pinned, *(base.stressors or ["no switches"]), *base.marks]
    if base.scan:
        pages.append(f"{base.scan} scan")
    if base.locale != HOME:
        pages.append(base.locale)
    if base.issuers > 1:
        pages.append(f"{base.issuers} issuers")
    return f"{counted(result.lengths[0].documents, 'seed')} at each length; {', '.join(pages)}."
