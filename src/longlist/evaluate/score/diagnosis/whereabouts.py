"""What the evidence says about where each record is printed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from longlist.corpus.derived import rule_of, with_parts
from longlist.corpus.document import Evidence
from longlist.evaluate.mistakes import Place
from longlist.evaluate.score.diagnosis.breaks import Breaks


class Whereabouts:
    """A record's own printings are those it shares with no other; its page is where most of them are."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        groups = with_parts(evidence)
        self.derived = {(group[0].record, group[0].field): group for group in groups if rule_of(group[0])}
        evidence = [group[0] for group in groups]
        self._users = Counter((page, box) for _, page, box in {(e.record, e.page, e.box) for e in evidence})
        self._printings: defaultdict[int, list[Evidence]] = defaultdict(list)
        for one in evidence:
            self._printings[one.record].append(one)
        self.page_of: dict[int, int] = {}
        self.on_page: defaultdict[int, list[int]] = defaultdict(list)
        spread = {
            record: Counter(page for page, _ in {(one.page, one.field) for one in self._own(record)})
            for record in self._printings
        }
        for record, counts in sorted(spread.items()):
            # Its neighbours have a say, or a correction notice could outweigh the row that it corrects.
            near: list[Mapping[int, int]] = [
                spread.get(other, {}) for other in (record - 1, record, record + 1)
            ]
            _, page = min((-sum(one.get(page, 0) for one in near), page) for page in counts)
            self.page_of[record] = page
            self.on_page[page].append(record)

    def places(self, record: int) -> tuple[Place, ...]:
        """The record's own printings, those on its page first."""
        return self._nearest_first(record, self._own(record))

    def places_of(self, record: int, field: str) -> tuple[Place, ...]:
        """Where one value is printed, nearest to its record first."""
        return self._nearest_first(record, self.lines_of(record, field))

    def places_with(self, record: int, columns: Collection[str]) -> tuple[Place, ...]:
        """Where some of a record's values are printed, on the page that has the most of them."""
        lines = [one for one in self._printings.get(record, ()) if column_of(one.field) in columns]
        lines = [one for one in lines if not self.is_shared(Place(one.page, one.box))] or lines
        pages = Counter(page for page, _ in dict.fromkeys((one.page, one.field) for one in lines))
        return tuple(Place(one.page, one.box) for one in lines if one.page == pages.most_common(1)[0][0])

    def columns_on(self, record: int, page: int) -> set[str]:
        """The fields of which a page has the record's own printing."""
        return {column_of(one.field) for one in self._own(record) if one.page == page}

    def lines_of(self, record: int, field: str) -> list[Evidence]:
        return [one for one in self._printings.get(record, ()) if one.field == field]

    def is_shared(self, place: Place) -> bool:
        return self._users[place] > 1

    @cached_property
    def breaks(self) -> Breaks:
        return Breaks([one for record in self._printings for one in self._own(record)])

    def _own(self, record: int) -> list[Evidence]:
        printings = self._printings.get(record, [])
        return [one for one in printings if self._users[one.page, one.box] == 1] or printings

    def _nearest_first(self, record: int, printings: Iterable[Evidence]) -> tuple[Place, ...]:
        home = self.page_of.get(record, 0)
        return tuple(
            sorted((Place(one.page, one.box) for one in printings), key=lambda p: abs(p.page - home))
        )


def column_of(field: str) -> str:
    """A field's name without list indices."""
    return ".".join(step for step in field.split(".") if not step.isdecimal())
