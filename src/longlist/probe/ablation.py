"""Paired ablation: the same records printed plain, then with one thing changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from longlist.evaluate.compare.failures import Calls
from longlist.evaluate.compare.intervals import CONFIDENCE, LARGE_FALL, Change, paired, points
from longlist.evaluate.compare.parts import f1_counts, lost_parts, scored_parts
from longlist.evaluate.results import Score, ratio
from longlist.probe import charts
from longlist.probe.lab import Case, Lab, commonest_cause, not_scored, unscored_parts
from longlist.probe.variants import Variant, variants
from longlist.support.display import aligned, counted, percent, printable

# Recall is blind to extra rows, and a loss of one row may vary too much to show in either share.
_METRICS = ("exact_record_recall", "exact_record_precision", "complete_document")
_NAMED = 4
_UNCHANGED = "it changes none of these pages"


@dataclass(frozen=True)
class Effect:
    """What one switch, layout, scan, mark or trait did, over the `pairs` seeds on which it changed the page."""

    name: str
    kind: str
    pairs: int
    complete: int
    changes: Mapping[str, Change]
    cause: str
    fails_more: bool = False

    @property
    def verdict(self) -> str:
        """`hurts` if more calls fail; else by an interval that leaves out zero; else `unclear` or `none`."""
        known = [change for change in self.changes.values() if change.low is not None]
        if self.fails_more or any(change.at_best < 0 for change in known):
            return "hurts"
        if any(change.at_worst > 0 for change in known):
            return "helps"
        moved = any(change.at_worst or change.at_best for change in self.changes.values())
        return "unclear" if moved else "none"


@dataclass(frozen=True)
class Ablation:
    """`effects` are ranked, worst first. `untried` says why each other change has none."""

    base: Case
    plain: tuple[Score, ...]
    effects: tuple[Effect, ...]
    untried: Mapping[str, str]

    @property
    def blamed(self) -> list[str]:
        return [effect.name for effect in self.effects if effect.verdict == "hurts"]

    def mean(self, metric: str) -> float:
        return fmean(getattr(score, metric) for score in self.plain)


def ablate(
    lab: Lab,
    base: Case,
    seeds: Sequence[int],
    only: Collection[str] = (),
    marks: Collection[str] = (),
    issuers: int = 1,
) -> Ablation:
    tried = variants(lab.family, base, only, marks)
    if issuers > 1:
        tried[f"{issuers} issuers"] = Variant("issuers", replace(base, issuers=issuers))
    optional = [replace(case, seed=seed) for _, case in tried.values() for seed in seeds]
    trials = lab.survey([replace(base, seed=seed) for seed in seeds], optional)
    scores = {case: trial.score for case, trial in trials.items()}
    plain = {seed: scores[replace(base, seed=seed)] for seed in seeds}
    effects, untried = [], {}
    for name, (kind, case) in tried.items():
        changed = {seed: scores[one] for seed in seeds if (one := replace(case, seed=seed)) in scores}
        if changed:
            effects.append(_effect(name, kind, [plain[seed] for seed in changed], list(changed.values())))
        else:
            untried[name] = lab.unprintable.get(replace(case, seed=seeds[0]), _UNCHANGED)
    effects.sort(key=lambda effect: [effect.changes[metric].value for metric in _METRICS])
    return Ablation(base, tuple(plain.values()), tuple(effects), untried)


def _effect(name: str, kind: str, before: Sequence[Score], after: Sequence[Score]) -> Effect:
    changes = {metric: paired(_values(before, metric), _values(after, metric)) for metric in _METRICS}
    for part in scored_parts(before):
        changes[f"part:{part}"] = paired(
            *([ratio(*f1_counts(part, one), 1.0) for one in side] for side in (before, after))
        )
    # Errors that the plain document has too are not this change's doing.
    fresh = []
    for old, new in zip(before, after, strict=True):
        known = {(e.kind, e.record, e.path) for e in old.errors if e.record is not None or e.path}
        errors = tuple(e for e in new.errors if (e.kind, e.record, e.path) not in known)
        fresh.append(replace(new, errors=errors))
    fails_more = Calls.of(after).worse_than(Calls.of(before))
    worse = fails_more or any(change.value < 0 for change in changes.values())
    lost = [part for old, new in zip(before, after, strict=True) for part in lost_parts([old], [new])]
    cause = f"{printable(lost[0], 60)} went missing" if lost else commonest_cause(fresh) if worse else ""
    return Effect(name, kind, len(after), sum(one.complete for one in after), changes, cause, fails_more)


def _values(scores: Sequence[Score], metric: str) -> list[float]:
    return [float(getattr(score, metric)) for score in scores]


def as_text(result: Ablation) -> str:
    plain, base = result.plain, result.base
    complete = sum(score.complete for score in plain)
    lines = [
        _headline(result),
        f"Plain ({counted(base.records, 'record')}, {_design(base)}): "
        f"recall {percent(result.mean(_METRICS[0]))}, precision {percent(result.mean(_METRICS[1]))}, "
        f"{complete} of {len(plain)} complete",
    ]
    if complete < len(plain):
        lines.append(
            f"Plain documents already fail ({commonest_cause(plain)}); try `longlist sweep` or `shrink`."
        )
    if unclear := sum(effect.verdict == "unclear" for effect in result.effects):
        lines.append(f"Unclear: {counted(unclear, 'change')}; more --seeds will narrow the intervals.")
    parts = scored_parts(plain)
    rows = [
        (
            "change",
            "recall, points",
            "precision, points",
            *(f"{printable(part, 30)} F1" for part in parts),
            "complete",
            "effect",
        )
    ]
    for one in result.effects:
        verdict = f"{one.verdict}: {one.cause}" if one.cause else one.verdict
        recall, precision = (_brief(one.changes[metric]) for metric in _METRICS[:2])
        others = (one.changes.get(f"part:{part}", Change(0)) for part in parts)
        rows.append(
            (_label(one), recall, precision, *map(_brief, others), f"{one.complete}/{one.pairs}", verdict)
        )
    lines += ["", aligned(rows), "", _method(result), *not_scored(unscored_parts(plain))]
    idle = [name for name, why in result.untried.items() if "=" in name and why == _UNCHANGED]
    lines += [f"Not tried: {name} ({why})" for name, why in result.untried.items() if name not in idle]
    if idle:
        lines.append(f"Not tried, as they change none of these pages: {', '.join(idle)}")
    return "\n".join(lines)


def as_json(result: Ablation) -> dict[str, Any]:
    return {
        "records": result.base.records,
        "layout": result.base.layout,
        **({"traits": dict(result.base.traits)} if result.base.traits else {}),
        "seeds": list(range(result.base.seed, result.base.seed + len(result.plain))),
        "confidence": CONFIDENCE,
        "blamed": result.blamed,
        "inconclusive": _doubt(result),
        "plain": {
            **{metric: result.mean(metric) for metric in _METRICS},
            "cause": commonest_cause(result.plain),
        },
        "effects": [{**asdict(effect), "verdict": effect.verdict} for effect in result.effects],
        "untried": dict(result.untried),
        **({"unscored": list(left_out)} if (left_out := unscored_parts(result.plain)) else {}),
    }


def as_chart(result: Ablation) -> str:
    rows = [
        charts.ChartRow(_label(one), [one.changes[metric] for metric in _METRICS[:2]], one.verdict == "hurts")
        for one in result.effects
    ]
    title = f"Change from the plain {result.base.layout} layout, in points; red hurts"
    return charts.effects(title, ("Exact-record recall", "Exact-record precision"), rows, _method(result))


def _headline(result: Ablation) -> str:
    hurting = [_label(effect) for effect in result.effects if effect.verdict == "hurts"]
    if not hurting:
        lower = [_label(one) for one in result.effects if any(c.value < 0 for c in one.changes.values())]
        suspects = f" Scores were lower with: {', '.join(lower[:_NAMED])}" if lower else ""
        doubt = _doubt(result)
        asked = [kind for kind in ("mark", "trait") if any(one.kind == kind for one in result.effects)]
        *kinds, last = "switch", "layout", "scan", *asked
        tried = f"{', '.join(kinds)} or {last}"
        return (f"Inconclusive: {doubt}." if doubt else f"No {tried} clearly hurts.") + suspects
    more = f" and {len(hurting) - _NAMED} more" if len(hurting) > _NAMED else ""
    return f"Hurt by: {', '.join(hurting[:_NAMED])}{more}"


def _doubt(result: Ablation) -> str | None:
    """Why a change that is not blamed is not cleared either."""
    if not result.effects:
        return "no change could be tried"
    if not result.mean(_METRICS[0]):
        return "no record of the plain documents is right, so no fall could show"
    unblamed = [effect for effect in result.effects if effect.verdict != "hurts"]
    if any(one.changes[metric].at_worst < -LARGE_FALL for one in unblamed for metric in _METRICS[:2]):
        return "too few seeds to rule out a large fall"
    return None


def _design(case: Case) -> str:
    return ", ".join([f"{case.layout} layout", *case.pinned])


def _brief(change: Change) -> str:
    return points(change.value) if change.at_worst == change.at_best else str(change)


def _label(effect: Effect) -> str:
    return f"{effect.name} {effect.kind}" if effect.kind in ("layout", "scan") else effect.name


def _method(result: Ablation) -> str:
    if len(result.plain) == 1:
        return "One seed gives no interval, and so no verdict except on failed calls."
    intervals = f"{CONFIDENCE:.0%} Student intervals where seeds differ"
    return f"Mean paired differences over {len(result.plain)} seeds, with {intervals}."
