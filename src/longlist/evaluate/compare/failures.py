"""Calls that gave no whole answer. They are counted, never averaged: as zeros they would pass for noise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from longlist.evaluate.results import USABLE, Score


def usable(score: Score) -> bool:
    """Whether a call gave records to score, if only the start of its list."""
    return score.status in USABLE


def answered(repeats: Sequence[Score]) -> Sequence[Score]:
    """The calls that stand for a document: the usable ones, or the zeros if there are no others."""
    return [score for score in repeats if usable(score)] or repeats


def reasons(scores: Iterable[Score]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{one.status}: {one.reason}" for one in scores if one.status != "ok"))


@dataclass(frozen=True)
class Calls:
    """Of `made` calls, `failed` gave no whole answer, and `unusable` of those not even a part of one."""

    made: int
    failed: int
    unusable: int

    @classmethod
    def of(cls, scores: Sequence[Score]) -> "Calls":
        failed = [one for one in scores if one.status != "ok"]
        return cls(len(scores), len(failed), sum(not usable(one) for one in failed))

    def worse_than(self, other: "Calls") -> bool:
        """By shares, as runs may differ in repeats. A crash in place of a truncated answer is worse too."""
        return (
            self.failed * other.made > other.failed * self.made
            or self.unusable * other.made > other.unusable * self.made
        )

    def __str__(self) -> str:
        truncated = self.failed - self.unusable
        return f"{self.failed:,} of {self.made:,}" + (f" ({truncated:,} truncated)" if truncated else "")
