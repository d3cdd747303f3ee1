"""Which record an item was read from, whatever it was paired with, and the records that came back in halves."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache

from longlist.evaluate.score.diagnosis.decoys import Baits
from longlist.evaluate.score.rules.trees import PairedLists, Token, tokens, unpaired

_MAX_HOLDERS = 20  # Records. A commoner value suggests none of them, though it still counts for each.
_REMEMBERED = 1 << 10  # Records, and items. Each is asked about several times running.
_OWN_SHARE = 1 / 3  # Of what tells a record from the others.


class Origins:
    """A value counts for a record by how few others have it."""

    def __init__(self, comparison: PairedLists, holders: Mapping[Token, Sequence[int]], baits: Baits) -> None:
        self._comparison, self._holders, self._baits = comparison, holders, baits
        self._held = lru_cache(_REMEMBERED)(lambda record: frozenset(tokens(comparison.gold[record])))
        self._given = lru_cache(_REMEMBERED)(
            lambda position: frozenset(tokens(comparison.predicted[position]))
        )
        self._holding = cache(lambda token: frozenset(holders[token]))
        self._traced = lru_cache(_REMEMBERED)(self._trace)
        self._origins: dict[int, int | None] = {}

    def of(self, position: int) -> int | None:
        """The record that has half or more of an item's values, if they set it apart from the rest."""
        if position not in self._origins:
            self._origins[position] = self._traced(self._given(position))
        return self._origins[position]

    def shared(self, record: int, position: int) -> frozenset[Token]:
        return self._held(record) & self._given(position)

    def is_stranger(self, record: int, position: int) -> bool:
        """Whether a pair rests on values that many records have, so that the record is as good as missing."""
        held, given = self._held(record), {value for _, value in self._given(position)}
        kept = frozenset(token for token in held if token[1] in given)
        if self._weight(kept) >= _OWN_SHARE * self._weight(held):
            return False
        return self.of(position) != record and self._traced(kept) != record

    @cached_property
    def halves(self) -> dict[int, list[int]]:
        """By record, two or more items of which each has values of it that the others lack."""
        comparison, pieces = self._comparison, defaultdict(list)
        if len(comparison.predicted) - len(comparison.exact) < 2:
            return {}
        partners = {p: g for g, p in comparison.inexact.items()}
        for p in unpaired(len(comparison.predicted), comparison.exact.values()):
            g = partners.get(p)
            if g is None or 2 * len(self.shared(g, p)) <= len(self._given(p)) or self._has_less(g, p):
                g = self.of(p)
            if g is not None and g not in comparison.exact:
                pieces[g].append(p)
        joined = {g: self._complementary(g, items) for g, items in pieces.items() if len(items) > 1}
        return {g: sorted(items) for g, items in joined.items() if len(items) > 1}

    def _has_less(self, record: int, position: int) -> bool:
        """Whether an item has two values or more that its record lacks, and so may be another's."""
        return len(self._given(position) - self._held(record)) > 1

    def _complementary(self, record: int, items: list[int]) -> list[int]:
        chosen: list[int] = []
        covered: set[Token] = set()
        for p in sorted(items, key=lambda p: -self._weight(self.shared(record, p))):
            shared, given = self.shared(record, p), self._given(p)
            new = shared - covered
            # Two rival readings of one row repeat most of it; halves repeat only what names it.
            is_half = shared == given or (
                len(new) > 1 and self._weight(new) >= _OWN_SHARE * self._weight(shared)
            )
            if new and is_half and not self._baits.accounts_for(given, len(shared)):
                chosen.append(p)
                covered |= shared
        return chosen

    def _trace(self, given: frozenset[Token]) -> int | None:
        shares = {g: self._held(g) & given for g in self._candidates(given)}
        if len(shares) < 2:
            return next(iter(shares), None)
        # Of two records that are the same, the one not yet found is meant.
        ranked = sorted(shares, key=lambda g: (-self._weight(shares[g]), g in self._comparison.exact))
        if any(shares[g] == shares[ranked[0]] and self._held(g) != self._held(ranked[0]) for g in ranked[1:]):
            return None
        return ranked[0]

    def _candidates(self, given: frozenset[Token]) -> list[int]:
        """The records with half of these values, one of them rare. No record is read: a long list has too many."""
        counts, common = Counter[int](), []
        for token in given:
            if len(holders := self._holders.get(token, ())) > _MAX_HOLDERS:
                common.append(token)
            elif holders:
                counts.update(set(holders))
        for token in common:
            counts.update(self._holding(token).intersection(counts))
        return sorted(g for g, count in counts.items() if 2 * count >= len(given))

    def _weight(self, values: frozenset[Token]) -> float:
        count = len(self._comparison.gold) + 1
        return math.fsum(math.log(count / min(len(self._holders[token]), count - 1)) for token in values)
