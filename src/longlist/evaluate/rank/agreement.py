"""Whether two corpora put the same extractors in the same order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import combinations
from math import sqrt

from longlist.evaluate.rank.contenders import Contender
from longlist.evaluate.rank.ranking import Gap, Ranking

# What marks two runs as those of one system, surest first.
_IDENTITIES: tuple[Callable[[Contender], Hashable], ...] = (
    lambda one: one.run and (one.run.extractor, one.run.condition, one.spending.models),
    lambda one: one.run and (one.run.extractor, one.run.condition),
    lambda one: one.folder.resolve().name,
    lambda one: one.run and one.run.extractor,
)


@dataclass(frozen=True)
class Swap:
    """Two systems that the corpora order in opposite ways."""

    first: Gap
    second: Gap


@dataclass(frozen=True)
class Agreement:
    """`systems` has the two runs of each extractor that ran on both. Pairs of them are `alike`, `swapped` or `tied`.

    `tau` is Kendall's tau-b, from 1 for one order to -1 for opposite ones; None if a corpus ties them all.
    """

    first: Ranking
    second: Ranking
    systems: dict[Contender, Contender]
    alike: int
    swapped: tuple[Swap, ...]
    tied: int
    tau: float | None

    @property
    def same_order(self) -> bool | None:
        """None where no pair has an order on both."""
        return not self.swapped if self.alike or self.swapped else None


def agreement(first: Ranking, second: Ranking) -> Agreement:
    systems = _paired(first, second)
    pairs = [
        (first.gaps[a, b], second.gaps.get((systems[a], systems[b])) or second.gaps[systems[b], systems[a]])
        for a, b in combinations(systems, 2)
    ]
    untied = [(here, there) for here, there in pairs if here.change.value and there.change.value]
    swapped = tuple(Swap(here, there) for here, there in untied if there.ahead is not systems[here.ahead])
    alike = len(untied) - len(swapped)
    ordered_here = sum(bool(here.change.value) for here, _ in pairs)
    ordered_there = sum(bool(there.change.value) for _, there in pairs)
    tau = (
        (alike - len(swapped)) / sqrt(ordered_here * ordered_there)
        if ordered_here and ordered_there
        else None
    )
    return Agreement(first, second, systems, alike, swapped, len(pairs) - len(untied), tau)


def _paired(first: Ranking, second: Ranking) -> dict[Contender, Contender]:
    """In the order of the first. An identity counts only where one run on each corpus has it."""
    found: dict[Contender, Contender] = {}
    for identity in _IDENTITIES:
        here = _unique((one for one in first.contenders if one not in found), identity)
        there = _unique((one for one in second.contenders if one not in found.values()), identity)
        found |= {here[key]: there[key] for key in here if key in there}
    return {one: found[one] for one in first.contenders if one in found}


def _unique(
    contenders: Iterable[Contender], identity: Callable[[Contender], Hashable]
) -> dict[Hashable, Contender]:
    groups = defaultdict(list)
    for one in contenders:
        groups[identity(one)].append(one)
    return {key: some[0] for key, some in groups.items() if key and len(some) == 1}
