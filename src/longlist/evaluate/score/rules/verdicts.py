"""The values on which two paired records disagree, each with its verdict."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from longlist.evaluate.mistakes import Verdict
from longlist.evaluate.score.rules.trees import anchor, identity, unpaired
from longlist.evaluate.score.rules.typed import align

Path = tuple[str | int, ...]


class Disagreement(NamedTuple):
    """Normalised values, and the steps that lead to each in its own record; lists may differ in order."""

    verdict: Verdict
    gold_path: Path
    predicted_path: Path
    gold: Any
    predicted: Any

    @property
    def field(self) -> str:
        """The name that evidence uses."""
        return _names(self.gold_path or self.predicted_path)[0]

    @property
    def column(self) -> str:
        """The name without list indices."""
        return _names(self.gold_path or self.predicted_path)[1]


@lru_cache(maxsize=4096)
def _names(path: Path) -> tuple[str, str]:
    return ".".join(map(str, path)), ".".join(step for step in path if isinstance(step, str))


def disagreements(gold: Any, predicted: Any, here: Path = (), there: Path = ()) -> Iterator[Disagreement]:
    if isinstance(gold, dict) and isinstance(predicted, dict):
        for name in gold | predicted:
            if (one := gold.get(name)) != (other := predicted.get(name)):
                yield from disagreements(one, other, (*here, name), (*there, name))
    elif isinstance(gold, list) and isinstance(predicted, list | None):
        yield from _lists(gold, predicted or [], here, there)
    elif _is_scalar(gold) and _is_scalar(predicted):
        yield Disagreement("misread", here, there, gold, predicted)
    else:
        yield from (Disagreement("unfound", path, (), value, None) for path, value in _leaves(gold, here))
        yield from _invented("fabricated", predicted, there)


def written(record: Any, path: Path) -> Any:
    """The value at `path` as its record has it, before normalising."""
    try:
        for step in path:
            record = record[int(step) if isinstance(record, list) else step]
    except (LookupError, TypeError, ValueError):
        return None
    return record if path else None


def _lists(gold: list[Any], predicted: list[Any], here: Path, there: Path) -> Iterator[Disagreement]:
    if any(isinstance(item, dict | list) for item in gold):
        exact, inexact, _ = align(gold, predicted)
    else:
        exact, inexact = anchor(gold, [identity(item) for item in predicted]), {}
    for g, p in inexact.items():
        yield from disagreements(gold[g], predicted[p], (*here, g), (*there, p))
    for g in unpaired(len(gold), exact, inexact):
        yield from disagreements(gold[g], None, (*here, g))
    for p in unpaired(len(predicted), exact.values(), inexact.values()):
        yield from _invented("invented_item", predicted[p], (*there, p))


def _invented(verdict: Verdict, tree: Any, there: Path) -> Iterator[Disagreement]:
    return (Disagreement(verdict, (), path, None, value) for path, value in _leaves(tree, there))


def _is_scalar(value: Any) -> bool:
    return value is not None and not isinstance(value, dict | list)


def _leaves(tree: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(tree, dict | list):
        for step, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _leaves(item, (*path, step))
    elif tree is not None:
        yield path, tree
