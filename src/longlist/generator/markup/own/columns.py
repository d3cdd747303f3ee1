"""The columns of a hand-written table, and its other rows as they stand among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from longlist.generator.markup.columns import column
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.marks import MARK, Ledger, marks_in
from longlist.generator.markup.own.looks import Looks, alignment
from longlist.generator.markup.own.reading import Listed, Owner, Reading, Spot, Tier, text_of, values_in
from longlist.generator.markup.printing import number_conventions
from longlist.generator.markup.tables.own import Aside, OwnColumn, Written, reprinted
from longlist.generator.markup.views import View, has, lookup
from longlist.values.numbers import places_of, read_number

_AFFIX = 8  # characters: with more of the template's own around it, a figure's cell may wrap
_LABEL = re.compile(r"([^:]{1,40}):\s*")


class Across(NamedTuple):
    """A column, and the positions of the hand-written grid that it takes."""

    column: OwnColumn
    start: int
    end: int


class Parts:
    """A table taken apart. Each record has its `lines` under its main row, any `notes`, and then its `others`."""

    def __init__(self, composition: Composition, reading: Reading, looks: Looks) -> None:
        self._composition, self._ledger = composition, composition.ledger
        self._reading, self._looks = reading, looks
        self._served = cache(lambda mark: frozenset(self._ledger.marks[mark].claims[0][1]))
        self._children = _children(self._ledger, reading)
        self._heads, self._low_head = _tiers_of_headings(reading)
        self.across = list(self._across())
        self.lines: dict[Owner, list[Tier]] = {}
        self.notes: dict[int, str] = {}
        self.others: dict[Owner, list[Tier]] = {}
        self._sort_rows()
        self.beneath = self._beneath()

    @property
    def is_paired(self) -> bool:
        """Whether each column has another under it, as its heading has."""
        return len(self.beneath) == len(self.across) and all(one.head for one in self.beneath)

    def written(self, spot: Spot, tier: Tier, owner: Owner = ()) -> Written:
        html = self._looks.markup(spot.cell)
        return Written(html, self._looks.of_cell(spot.cell, tier.row), self._fields(html, owner))

    def aside(self, tier: Tier) -> Aside:
        """A value that leaves its column takes the heading with it."""
        sums = self._sums(tier)
        rest = [one for one in tier.own if text_of(one.cell) and one not in sums.values()]
        lead = rest[0] if rest else tier.own[0]
        texts = [
            _labelled(
                self._heading_over(one) if one is not lead else "",
                self._looks.markup(one.cell, around=lead.cell.style),
            )
            for one in rest
        ]
        label = Written(" | ".join(texts), self._looks.of_cell(lead.cell, tier.row, aligns=True))
        if children := self._children.get(
            tier.owner
        ):  # As a `group` prints a parent, so that it may do so again.
            inherited = label._replace(fields=self._fields(label.html, children))
            label = label._replace(html=reprinted(self._composition, inherited, View(self._ledger, children)))
        return Aside(label, {name: self.written(spot, tier) for name, spot in sums.items()})

    def of_heading(self, mark: int, owner: Owner) -> OwnColumn | None:
        """A column for a value that is printed above a record, if it is one of the record's."""
        html = f'<a href="mark:{mark}"></a>'
        if not (fields := self._fields(html, owner)):
            return None
        main = self._reading.listed[0].main
        look = self._looks.of_cell(main.spots[0].cell, main.row)
        return replace(self._column({owner[0]: Written(html, look, fields)}, ""), written={}, align="left")

    def _across(self) -> Iterator[Across]:
        spots: defaultdict[int, list[tuple[Listed, Spot]]] = defaultdict(list)
        for listed in self._reading.listed:
            for spot in listed.main.spots:
                spots[spot.column].append((listed, spot))
        starts = sorted(spots)
        last = max(spot.column + spot.span for _, spot in spots[starts[-1]])
        for start, end in zip(starts, [*starts[1:], last], strict=True):
            cells = {one.owner[0]: self.written(spot, one.main, one.owner) for one, spot in spots[start]}
            heads = [(tier, spot) for tier in self._heads for spot in tier.own if spot.overlaps(start, end)]
            own = [
                (tier, spot)
                for tier, spot in heads
                if spot.column >= start and spot.column + spot.span <= end
            ]
            heading = self._headed([spot for _, spot in own], "<br>")
            if heading or any(one.html for one in cells.values()):
                align = Counter(alignment(spot.cell.style) for _, spot in spots[start]).most_common(1)[0][0]
                over = self._headed([spot for tier, spot in heads if (tier, spot) not in own], " ")
                made = replace(self._column(cells, heading), over=over, align=align)
                yield Across(self._under(made, *own[-1]) if own else made, start, end)

    def _headed(self, spots: Sequence[Spot], between: str) -> str:
        return between.join(filter(None, (self._looks.markup(one.cell, is_heading=True) for one in spots)))

    def _under(self, made: OwnColumn, tier: Tier, spot: Spot) -> OwnColumn:
        return replace(made, head=self._looks.of_cell(spot.cell, tier.row, is_head=True, aligns=True))

    def _column(self, cells: Mapping[int, Written], heading: str) -> OwnColumn:
        """It is named for the field that its cells begin with. Without a heading, it takes the field's."""
        composition, ledger = self._composition, self._ledger
        filled = [one for one in cells.values() if one.fields]
        firsts = {next(iter(one.fields.values())) for one in filled}
        name = firsts.pop() if len(firsts) == 1 else ""
        if not name or not all(has(ledger.rows[row], name) for row in cells):
            return OwnColumn(lambda row: "", heading, written=cells)

        mark = next(iter(filled[0].fields))
        way, around = composition.ways.get(mark), {MARK.sub("", one.html) for one in filled}
        sample = filled[0] if len(around) == 1 else filled[0]._replace(html=f'<a href="mark:{mark}"></a>')
        heading = heading or column(composition, name.removeprefix(f"{ledger.links.parent}.")).heading
        made = OwnColumn(name, heading, written=cells, sample=sample)
        if (
            any(len(marks_in(one.html)) > 1 for one in filled)
            or max(len(_text(one)) for one in around) > _AFFIX
        ):
            return made
        values = [value for row in cells if (value := lookup(ledger.rows[row], name)) is not None]
        if not way and all(type(value) in (int, float) for value in values):
            options = {"places": max(map(places_of, values)), "grouped": False}
            return replace(made, format="number", options=options, is_bare=True)
        return replace(made, format=way and way.format, is_bare=True)

    def _fields(self, html: str, owner: Owner) -> dict[int, str]:
        ledger, found = self._ledger, {}
        for mark in marks_in(html) if owner else ():
            claims = ledger.marks[mark].claims
            if len(claims) != 1 or (mark in ledger.usage.derived and mark not in self._composition.ways):
                continue
            if self._served(mark).issuperset(owner):
                found[mark] = claims[0][0]
            elif owner[0] in ledger.answers and claims[0][1] == (ledger.parent(owner[0]),):
                found[mark] = f"{ledger.links.parent}.{claims[0][0]}"
        return found

    def _heading_over(self, spot: Spot) -> str:
        under = [one.column for one in self.across if spot.overlaps(one.start, one.end)]
        return under[0].label if len(under) == 1 and under[0].head else ""

    def _sums(self, tier: Tier) -> dict[str, Spot]:
        """The figures that a row has under columns of figures, other than values of its own record."""
        found, numbers = {}, number_conventions(self._composition)
        for place, spot in enumerate(one for one in tier.own if text_of(one.cell)):
            text = text_of(spot.cell)
            under = [one.column for one in self.across if spot.overlaps(one.start, one.end)]
            is_figure = read_number(text, numbers) is not None or (
                place and len(under) == 1 and re.search(r"\d", text)
            )
            is_own = any(
                min(self._served(mark)) < len(self._ledger.records)
                for mark in values_in(self._ledger, spot.cell)
            )
            if is_figure and not is_own and under and under[-1].format in ("number", "money"):
                found[under[-1].name] = spot
        return found

    def _sort_rows(self) -> None:
        listed = self._reading.listed
        plain = Counter(repr(tier.shape) for one in listed for tier in one.after if not tier.owner)
        own = {repr(tier.shape) for one in listed for tier in one.after if tier.owner == one.owner}

        def belongs(owner: Owner, tier: Tier) -> bool:
            if self._sums(tier):
                return self._is_within(tier.owner, owner)
            if tier.owner:
                return tier.owner == owner or self._is_within(tier.owner, owner)
            return repr(tier.shape) in own or 2 * plain[repr(tier.shape)] > max(2, len(listed))

        for one in listed:
            its = list(takewhile(partial(belongs, one.owner), one.after))
            self.lines[one.owner] = [tier for tier in its if tier.owner == one.owner]
            self.others[one.owner] = one.after[len(its) :]
            if notes := [self._as_note(tier) for tier in its if tier.owner != one.owner]:
                self.notes[one.owner[0]] = "<br>".join(notes)

    def _is_within(self, inner: Owner, outer: Owner) -> bool:
        row = inner[0] if inner and inner[0] in self._ledger.answers else None
        while row is not None and (row := self._ledger.parent(row)) is not None:
            if row in outer:
                return True
        return False

    def _as_note(self, tier: Tier) -> str:
        filled = [one for one in tier.own if text_of(one.cell)]
        return " | ".join(
            _labelled(self._heading_over(one) if len(filled) > 1 else "", self._looks.markup(one.cell))
            for one in filled
        )

    def _beneath(self) -> list[OwnColumn]:
        """A column for each value under a main row. Words in a cell of their own go with the value after them."""
        found: dict[object, dict[int, Written]] = {}
        places: dict[object, tuple[int, Spot, bool]] = {}
        for owner, tiers in filter(itemgetter(1), self.lines.items()):
            first = next(one for one in tiers[0].own if text_of(one.cell))
            for line, tier in enumerate(tiers, 1):
                is_headed = line == 1 and self._low_head is not None
                for spot, html, is_alone in self._labelled_cells(tier, first, is_headed=is_headed):
                    fields = self._fields(html, owner)
                    key = (line, spot.column) if is_headed or not fields else next(iter(fields.values()))
                    cells = found.setdefault(key, {})
                    if earlier := cells.get(owner[0]):
                        html, fields = f"{earlier.html}<br>{html}", {**earlier.fields, **fields}
                    cells[owner[0]] = Written(html, self._looks.of_cell(first.cell, tier.row), fields)
                    places.setdefault(key, (line, spot, is_alone))
        ordered = sorted(found, key=lambda key: (places[key][0], places[key][1].column))
        return [self._lowered(found[key], *places[key]) for key in ordered]

    def _labelled_cells(
        self, tier: Tier, first: Spot, *, is_headed: bool
    ) -> Iterator[tuple[Spot, str, bool]]:
        """The cells of a further line, each with its markup and whether it is alone there."""
        filled = [one for one in tier.own if text_of(one.cell)]
        spots = [one for one in filled if is_headed or values_in(self._ledger, one.cell)]
        texts: dict[int, list[str]] = {one.column: [] for one in spots}
        for one in filled:
            home = next((spot for spot in spots if spot.column >= one.column), spots[-1])
            is_label = one.column < home.column and text_of(one.cell)[-1].isalpha()
            html = self._looks.markup(one.cell, around=first.cell.style)
            texts[home.column].append(f"{html}:" if is_label else html)
        for one in spots:
            yield one, " ".join(texts[one.column]), len(spots) == 1

    def _lowered(self, cells: Mapping[int, Written], line: int, spot: Spot, is_alone: bool) -> OwnColumn:
        low = self._low_head if line == 1 else None
        head = next((one for one in low.own if one.column == spot.column), None) if low else None
        before = {_text(MARK.split(one.html)[0]) for one in cells.values()}
        label = _LABEL.fullmatch(before.pop()) if len(before) == 1 else None
        made = self._column(cells, self._headed([head], "") if head else label[1] if label else "")
        made = replace(made, below=True, line=line, align=alignment(spot.cell.style))
        if low and head:
            return self._under(made, low, head)
        return replace(made, has_label=bool(label) or is_alone or not made.name or not made.is_bare)


def _tiers_of_headings(reading: Reading) -> tuple[list[Tier], Tier | None]:
    """Those of the main rows, and that of their second lines if the last two are laid out as those are."""
    heads = reading.heads
    seconds = [one.after[0] for one in reading.listed if one.after and one.after[0].owner == one.owner]

    def layout(tier: Tier) -> list[tuple[int, int]]:
        return [(one.column, one.span) for one in tier.own]

    if seconds and list(map(layout, heads[-2:])) == [layout(reading.listed[0].main), layout(seconds[0])]:
        return heads[:-1], heads[-1]
    return heads, None


def _children(ledger: Ledger, reading: Reading) -> dict[Owner, Owner]:
    """In a whole answer, the table's records by their parent."""
    found: defaultdict[Owner, list[int]] = defaultdict(list)
    for row in (row for one in reading.listed for row in one.owner if row in ledger.answers):
        if (parent := ledger.parent(row)) is not None:
            found[parent,].append(row)
    return {parent: tuple(rows) for parent, rows in found.items()}


def _text(html: str) -> str:
    return re.sub("<[^>]*>", "", html).strip()


def _labelled(heading: str, html: str) -> str:
    return f"{heading}: {html}" if heading else html
