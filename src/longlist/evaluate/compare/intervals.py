"""Intervals for a difference between noisy measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, variance

CONFIDENCE = 0.95
LARGE_FALL = 0.05
"""A share. An interval that leaves room for a greater fall than this clears nothing."""

Counts = Sequence[Sequence[tuple[float, float]]]
"""For each document and each of its repeats, what it adds above and below the line of a pooled ratio."""


@dataclass(frozen=True)
class Change:
    """A difference in a share. `low` and `high` are None where one measurement gave no idea of the noise."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def at_worst(self) -> float:
        return self.value if self.low is None else self.low

    @property
    def at_best(self) -> float:
        return self.value if self.high is None else self.high

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({points(self.at_worst)} to {points(self.at_best)})"
        return points(self.value) + interval


def points(change: float) -> str:
    """A change in percentage points. One record in 100,000 is not shown as none."""
    if change == 0:
        return "0"
    return f"{change * 100:+.2f}" if abs(change) >= 1e-4 else f"{change * 100:+.4f}"


def paired(before: Sequence[float], after: Sequence[float]) -> Change:
    """Student's interval for the mean of the differences within pairs."""
    differences = [new - old for old, new in zip(before, after, strict=True)]
    count = len(differences)
    if count < 2:
        return Change(fmean(differences))
    return _around(fmean(differences), [(variance(differences) / count, count - 1)])


def ratio(counts: Counts) -> float:
    """Each document counts once, by the mean of its repeats, however many it has."""
    size = _size(counts)
    return sum(fmean(part for part, _ in document) for document in counts) / size if size else 1.0


def unpaired(before: Counts, after: Counts) -> Change:
    """Welch's interval for the change in a pooled ratio, with each document as a stratum.

    The documents are the same on both sides, so only the spread among repeats of one document is noise.
    A document with one repeat on one side is taken to be as noisy there as on the other.
    """
    difference = ratio(after) - ratio(before)
    terms: list[tuple[float, int]] = []
    for side, other in ((before, after), (after, before)):
        share, size = ratio(side), _size(side) or 1.0
        for document, twin in zip(side, other, strict=True):
            if (repeats := len(document)) > 1:
                residuals = [(part - share * below) / size for part, below in document]
                weight = 1 / repeats + (len(twin) == 1)
                terms.append((variance(residuals) * weight, repeats - 1))
    return _around(difference, terms) if terms else Change(round(difference, 12))


def _size(counts: Counts) -> float:
    return sum(fmean(size for _, size in document) for document in counts)


def _around(centre: float, terms: Sequence[tuple[float, int]]) -> Change:
    """`terms` are the independent parts of the centre's variance, each with its degrees of freedom."""
    reach = 0.0
    if total := sum(part for part, _ in terms):
        from scipy.special import stdtrit

        freedom = 1 / sum((part / total) ** 2 / degrees for part, degrees in terms)
        reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * sqrt(total)
    # Rounded, so that the last bit of a sum never decides a verdict.
    return Change(*(round(x, 12) + 0.0 for x in (centre, max(centre - reach, -1), min(centre + reach, 1))))
