"""The header and the other lists of whole answers, in two runs. A part that was left out counts as lost."""

from collections.abc import Collection, Iterable, Sequence

from longlist.evaluate.compare.failures import answered, usable
from longlist.evaluate.results import Score


def scored_parts(scores: Iterable[Score]) -> list[str]:
    """The parts, other than main lists, that some of these calls were scored on."""
    parts = (part for score in scores if usable(score) for part in score.parts)
    return list(dict.fromkeys(part.name for part in parts if part.scored and not part.main))


def f1_counts(name: str, score: Score) -> tuple[float, float]:
    """What a document adds above and below the line of a part's exact F1."""
    parts = [part for part in score.parts if part.name == name and not part.main]
    return sum(2 * part.exact for part in parts), sum(part.expected + part.predicted for part in parts)


def complete_counts(names: Collection[str], score: Score) -> tuple[float, float]:
    """The same for complete documents. The main list alone will not do where other calls give these parts too."""
    lacks = any(part.name in names and part.expected and not part.scored for part in score.parts)
    return score.complete and not lacks, 1


def lost_parts(before: Sequence[Score], after: Sequence[Score]) -> tuple[str, ...]:
    """The parts of a document that every answer of the baseline gave, and some answer of the new run lacks."""
    return tuple(
        name
        for name in scored_parts(before)
        if all(_gives(score, name) for score in answered(before))
        and not all(_gives(score, name) for score in after if usable(score))
    )


def _gives(score: Score, name: str) -> bool:
    return any(part.name == name and part.expected and part.predicted for part in score.parts)
