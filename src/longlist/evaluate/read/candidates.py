"""Choosing among several lists that might each be the answer."""

from longlist.evaluate.read.outcomes import Unusable
from longlist.evaluate.read.wanted import Wanted
from longlist.evaluate.results import Prediction


def likeliest(candidates: list[Prediction], wanted: Wanted) -> list[Prediction]:
    """Those with records, bar any with far fewer of the fields; else those that failed; else the empty ones."""
    fits = [(wanted.fields_in(one.records), one) for one in candidates if one.records]
    best = max((fit for fit, _ in fits), default=0)
    return (
        [one for fit, one in fits if fit == best or 2 * fit > best]
        or [one for one in candidates if one.status != "ok"]
        or candidates
    )


def only(candidates: list[Prediction], wanted: Wanted, conflict: str) -> Prediction | None:
    best = likeliest(candidates, wanted)
    if any(one.records != best[0].records for one in best[1:]):
        raise Unusable("ambiguous", f"{conflict}; keep one")
    return max(best, key=lambda one: one.answer is not None, default=None)
