"""The order of the systems on one corpus, whole and in slices."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import attrgetter

from longlist.corpus.reader import Corpus, Instance
from longlist.evaluate.compare.intervals import Change, between_systems, ratio
from longlist.evaluate.rank.contenders import Contender
from longlist.values.toml import read_toml

Amount = Callable[[Contender], float | None]
COST: Amount = attrgetter("spending.cost_per_page")
TIME: Amount = attrgetter("spending.seconds_per_page")

_LONGEST_VALUE = 40  # Characters. A longer value of a trait is an embedded font or logo.


@dataclass(frozen=True)
class Gap:
    """How far one system's recall is above another's."""

    ahead: Contender
    behind: Contender
    change: Change

    @property
    def is_clear(self) -> bool:
        """Whether it is beyond noise. On one document nothing is."""
        return self.change.low is not None and self.change.low > 0


@dataclass(frozen=True)
class Slice:
    """Some of the documents. `best` are the systems that tie for the highest recall, and `lead` is over the next."""

    name: str
    documents: int
    recalls: dict[Contender, float]
    best: tuple[Contender, ...]
    lead: Gap | None


@dataclass(frozen=True)
class Ranking:
    """`contenders` are best first."""

    name: str
    corpus: Corpus
    contenders: Sequence[Contender]

    @classmethod
    def of(cls, name: str, contenders: Sequence[Contender]) -> "Ranking":
        return cls(name, contenders[0].corpus, sorted(contenders, key=_merit))

    def place(self, one: Contender) -> int:
        """Systems that are equally accurate share a place."""
        return 1 + sum(_accuracy(other) < _accuracy(one) for other in self.contenders)

    @cached_property
    def gaps(self) -> dict[tuple[Contender, Contender], Gap]:
        pairs = combinations(self.contenders, 2)
        return {(a, b): Gap(a, b, between_systems(b.counts, a.counts)) for a, b in pairs}

    def peers(self, one: Contender) -> list[Contender]:
        """The others whose recall is within noise of its own."""
        unclear = [pair for pair, gap in self.gaps.items() if one in pair and not gap.is_clear]
        return [other for pair in unclear for other in pair if other is not one]

    def frontier(self, amount: Amount) -> list[Contender]:
        """Of those whose amount is known, the ones that no other beats in it or in recall without losing in either."""
        known = {
            one: (x, -round(one.recall.value, 12))
            for one in self.contenders
            if (x := amount(one)) is not None
        }
        return [
            one
            for one, (x, y) in known.items()
            if not any(a <= x and b <= y and (a, b) != (x, y) for a, b in known.values())
        ]

    @cached_property
    def slices(self) -> dict[str, list[Slice]]:
        """By family, stressor and trait. A stressor or a trait that every document has tells nothing."""
        kinds = {"family": _family, "stressor": _stressors, "trait": _traits}
        found: dict[str, list[Slice]] = {}
        for kind, labels in kinds.items():
            members = defaultdict(list)
            for index, instance in enumerate(self.corpus.instances):
                for label in labels(instance):
                    members[label].append(index)
            found[kind] = [
                self._slice(label, some)
                for label, some in sorted(members.items())
                if (kind == "family" or len(some) < len(self.corpus)) and self._has_records(some)
            ]
        return found

    def _has_records(self, members: Sequence[int]) -> bool:
        return any(self.contenders[0].documents[index][0].ground_truth_count for index in members)

    def _slice(self, name: str, members: Sequence[int]) -> Slice:
        counts = {one: [one.counts[index] for index in members] for one in self.contenders}
        recalls = {one: round(ratio(some), 12) for one, some in counts.items()}
        first, *others = sorted(recalls, key=lambda one: -recalls[one])
        best = tuple(one for one in recalls if recalls[one] == recalls[first] > 0)
        rest = [one for one in others if recalls[one] < recalls[first]]
        lead = Gap(first, rest[0], between_systems(counts[rest[0]], counts[first])) if rest else None
        return Slice(name, len(members), recalls, best, lead)


def _accuracy(one: Contender) -> tuple[float, ...]:
    figures = one.recall.value, one.totals["exact_record_f1"], one.complete_documents
    return tuple(-round(figure, 12) for figure in figures)


def _merit(one: Contender) -> tuple[float, ...]:
    amounts = one.spending.cost_per_page, one.spending.median_seconds
    return (*_accuracy(one), *(math.inf if amount is None else amount for amount in amounts))


def _family(instance: Instance) -> Iterator[str]:
    if instance.family:
        yield instance.family


def _stressors(instance: Instance) -> Iterator[str]:
    yield from set(instance.stressors)


def _traits(instance: Instance) -> Iterator[str]:
    """Those of its design, and its layout, scan, locale and pen marks."""
    made = instance.entry.generation
    traits = {}
    if instance.holds("design"):
        path = instance.path("design")
        traits = read_toml(path, str(path), "restore the corpus")
    if made.layout:
        traits |= {"layout": made.layout, "scan": made.scan or "none", "locale": made.locale}
    for name, value in traits.items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if name not in ("format_version", "base") and len(text) <= _LONGEST_VALUE:
            yield f"{name}={text}"
    yield from (f"mark={name}" for name in set(instance.marks))
