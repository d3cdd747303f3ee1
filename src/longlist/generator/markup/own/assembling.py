"""A `Table` from a hand-written one, with the `group`, `key` and totals that `table()` would have been told."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise

from markupsafe import Markup

from longlist.generator.markup.marks import MARK, marks_in, unmarked
from longlist.generator.markup.own.columns import Parts
from longlist.generator.markup.own.looks import Classes, Looks, own_design
from longlist.generator.markup.own.reading import Reading, Tier, text_of
from longlist.generator.markup.tables.own import Aside, OwnColumn, Run, TableLook
from longlist.generator.markup.tables.table import Table, Tables, values_of
from longlist.generator.markup.views import View, has

_LONG_RUN = 3  # records, on average: a column with shorter runs is merged only for want of another
_KEY_PARTS, _KEY_CHOICES = 3, 6  # the most columns in a key, and that are tried for one
_FEW = 4  # values: a column with no more is a choice from a list
_WIDE = 0.75  # of the page: a narrower table is not spread over it
_INDENTED = 4  # points


class Assembly:
    """One table on its way. `above` lists the marks that were printed before it, outside any table of records."""

    def __init__(self, tables: Tables, classes: Classes, reading: Reading, above: Sequence[int]) -> None:
        self._tables, self._composition, self._reading = tables, tables.composition, reading
        cells = [spot.cell.style for one in reading.listed[:20] for spot in one.main.spots]
        self._design = own_design(self._composition.design, cells)
        self._looks = Looks(classes, self._design, reading.table)
        self._parts = Parts(self._composition, reading, self._looks)
        self._rows = [View(self._composition.ledger, one.owner) for one in reading.listed]
        self._above, self._beneath = self._asides()
        self._headed = self._shared(reversed(above), [self._rows])
        bands = [
            mark for asides in self._above.values() for one in asides for mark in marks_in(one.label.html)
        ]
        self._banded = self._shared(bands, self._stretches())

    def repeating(self) -> Iterator[tuple[str, int, int]]:
        """The field of each column that could be merged downwards, with its rows and its runs of one value."""
        for one in (*(one.column for one in self._parts.across), *self._parts.beneath):
            if one.is_bare and one.format not in ("number", "money") and len(self._parts.across) > 2:
                values = [values_of(row, [one])[0] for row in self._rows]
                if None not in values and len(one.written) == len(values):
                    yield one.name, len(values), len(list(groupby(values)))

    def table(self, repeats: Mapping[str, float], without: frozenset[str]) -> Table:
        """`repeats` has the average run of each field that is `repeating`, in all the document's tables."""
        parts, reading = self._parts, self._reading

        def wants(switch: str) -> bool:
            return self._composition.wants(switch) and switch not in without

        aligns = self._composition.design.column_aligns
        columns = self._totalled([one.column for one in parts.across])
        if parts.is_paired:
            lower = (replace(one, below=False) for one in parts.beneath)
            columns = [one for pair in zip(columns, lower, strict=True) for one in pair]
        else:
            columns += parts.beneath
        columns = [replace(one, align=aligns.get(one.name, one.align)) for one in columns]
        group = self._merged(columns)
        is_merged = bool(group)
        if not group and (wants("vertical_merges") or (wants("merged_cells") and not self._above)):
            group = self._group(columns, repeats, is_needed=wants("vertical_merges"))
        columns = [one for one in columns if one not in group]
        key = self._key(columns, group)
        telling = [one for one in columns if one not in key and self._tells_decoys(one)]
        if wants("multi_row") and parts.beneath and not parts.is_paired:
            columns = _one_more_line(columns, [*key, *telling])
        self._tables.fields.update(one.name for one in (*group, *columns))
        titles = [
            parts.written(one, tier).html for tier in reading.titles for one in tier.own if text_of(one.cell)
        ]
        captions = [self._looks.markup(one, is_heading=True) for one in reading.table.within("caption")]
        return Table(
            self._tables,
            self._rows,
            columns,
            title=" | ".join([*captions, *titles]),
            group=group,
            key=key,
            note=(lambda row: Markup(parts.notes.get(row.rows[0], ""))) if parts.notes else None,
            without=without,
            look=self._look(),
            runs=self._runs(group),
            scope=[one for one in (*self._headed[:1], *self._banded[:1]) if one not in group],
            is_merged=is_merged,
            telling=telling,
        )

    def _asides(self) -> tuple[dict[int, list[Aside]], dict[int, list[Aside]]]:
        """By the number of a record, the rows above it and beneath it."""
        parts, listed = self._parts, self._reading.listed
        above, beneath = {0: [parts.aside(one) for one in self._reading.opening]}, {}
        for number, one in enumerate(listed):
            tiers = parts.others[one.owner]
            asides = [parts.aside(tier) for tier in tiers]
            closes = [
                not set(tier.owner).isdisjoint(one.owner)
                or (bool(aside.sums) and not self._opens(tier, number + 1))
                for tier, aside in zip(tiers, asides, strict=True)
            ]
            count = (
                len(tiers)
                if one is listed[-1]
                else max((n + 1 for n, it in enumerate(closes) if it), default=0)
            )
            beneath[number], above[number + 1] = asides[:count], asides[count:]
        return {n: rows for n, rows in above.items() if rows}, {
            n: rows for n, rows in beneath.items() if rows
        }

    def _opens(self, tier: Tier, number: int) -> bool:
        return any(one.owner[0] in tier.owner for one in self._reading.listed[number : number + 1])

    def _stretches(self) -> list[Sequence[View]]:
        edges = sorted({0, *self._above, len(self._rows)})
        return [self._rows[start:end] for start, end in pairwise(edges)]

    def _shared(self, marks: Iterable[int], stretches: Sequence[Sequence[View]]) -> list[OwnColumn]:
        """A column for each of these values that is a field in which the records of every stretch agree."""
        found: dict[str, OwnColumn] = {}
        printed = {one.name for one in (*(one.column for one in self._parts.across), *self._parts.beneath)}
        for mark in marks:
            one = self._parts.of_heading(mark, self._rows[0].rows)
            if not one or not one.name or one.name in found or one.name in printed:
                continue
            is_field = all(has(row.data(row.rows[0]), one.name) for row in self._rows)
            if is_field and all(
                len({repr(values_of(row, [one])) for row in rows}) == 1 for rows in stretches
            ):
                found[one.name] = one
        return list(found.values())

    def _totalled(self, columns: Sequence[OwnColumn]) -> list[OwnColumn]:
        """With `total` on those that the template adds up or, if it adds up none, on those that could be."""
        asides = (one for rows in (*self._above.values(), *self._beneath.values()) for one in rows)
        figures = [one for one in columns[1:] if one.format == "number"]
        names = (
            {name for one in asides for name in one.sums}
            or {one.name for one in columns[1:] if one.format == "money"}
            or {
                one.name
                for one in figures
                if not one.options or one.options["places"] or one.align == "right"
            }
        )
        return [replace(one, total=one.name in names) for one in columns]

    def _merged(self, columns: Sequence[OwnColumn]) -> list[OwnColumn]:
        """The first columns, if the template merges them downwards itself."""
        starts = {spot.column for one in self._reading.listed for spot in one.main.spots if spot.is_merged}
        merged = []
        for across in self._parts.across[:-1]:
            if (
                across.start not in starts
                or not across.column.name
                or across.column.format in ("number", "money")
            ):
                break
            merged += [one for one in columns if one.name == across.column.name]
        return merged

    def _group(
        self, columns: Sequence[OwnColumn], repeats: Mapping[str, float], *, is_needed: bool
    ) -> list[OwnColumn]:
        own = {name for name, _, _ in self.repeating()}
        best = sorted((one for one in columns if one.name in own), key=lambda one: -repeats[one.name])[:1]
        if best and repeats[best[0].name] >= _LONG_RUN:
            return best
        if self._banded:
            self._drop_bands(self._banded[0])
        chance = [one for one in best if is_needed and repeats[one.name] > 1]
        return self._banded[:1] or self._headed[:1] or chance

    def _drop_bands(self, group: OwnColumn) -> None:
        """A cell that is merged downwards takes the place of bands that print its value and say nothing else."""
        bands = [one for asides in self._above.values() for one in asides]
        marks = self._composition.ledger.marks
        fields = {
            tuple(name for n in marks_in(one.label.html) for name, _ in marks[n].claims) for one in bands
        }
        is_plain = len({MARK.sub("", one.label.html) for one in bands}) == 1 and not any(
            one.sums for one in bands
        )
        if is_plain and fields == {(group.name,)}:
            self._above = {}

    def _key(self, columns: Sequence[OwnColumn], group: Sequence[OwnColumn]) -> list[OwnColumn]:
        """The fewest columns that tell each row from all others, after the value of the table's heading."""
        headed = [one for one in self._headed[:1] if len(self._tables.counts((one.name,))) > 1]
        own = [
            one for one in columns if one.name and not one.below and not one.total and one.format != "money"
        ]
        own = [one for one in own if one.format != "number" or one.options.get("places") == 0][:_KEY_CHOICES]
        own.sort(key=lambda one: one.format == "date")
        outer = [one for one in group or self._banded[:1] if one not in headed]
        for count in range(1, _KEY_PARTS + 1):
            for before in ([], outer):
                for chosen in combinations(own, count):
                    if self._identifies(key := [*headed, *before, *chosen]):
                        return key
        return []

    def _identifies(self, key: Sequence[OwnColumn]) -> bool:
        ledger, counts = self._composition.ledger, self._tables.counts(tuple(one.name for one in key))
        values = [values_of(row, key) for row in self._rows]
        return len(set(map(repr, values))) == len(values) and all(
            None not in own
            and counts[tuple(map(repr, own))] == (0 if row.rows[0] in ledger.kinds else len(row))
            for row, own in zip(self._rows, values, strict=True)
        )

    def _tells_decoys(self, column: OwnColumn) -> bool:
        """Whether a decoy's cell has words, a look, or one of a few values, that no record's has."""
        kinds, written = self._composition.ledger.kinds, column.written
        if kinds.keys().isdisjoint(written):
            return False
        few = len({unmarked(cell.html) for row, cell in written.items() if row not in kinds}) <= _FEW
        shown = {
            row: (unmarked(html) if few else MARK.sub("", html), look)
            for row, (html, look, _) in written.items()
        }
        return not {shown[row] for row in shown if row not in kinds}.issuperset(shown.values())

    def _runs(self, group: Sequence[OwnColumn]) -> dict[int, Run]:
        def shown(row: View) -> list[object]:
            cells = (one.written.get(row.rows[0]) for one in group)
            return [values_of(row, group), *(unmarked(cell.html) for cell in cells if cell)]

        parted = (n for n, pair in enumerate(pairwise(self._rows), 1) if shown(pair[0]) != shown(pair[1]))
        edges = sorted({0, *self._above, *(n + 1 for n in self._beneath), *parted, len(self._rows)})
        runs: dict[int, Run] = {}
        for start, end in pairwise(edges):
            run = Run(start, self._above.get(start, ()), self._beneath.get(end - 1, ()))
            runs |= {row.rows[0]: run for row in self._rows[start:end]}
        return runs

    def _look(self) -> TableLook:
        reading, parts, looks = self._reading, self._parts, self._looks
        page = self._design.body(self._design.landscape)[0]
        width = reading.table.style.length("width", page)
        main = reading.listed[0].main
        plain = Counter(spot.cell.style for spot in main.spots).most_common(1)[0][0]
        cell = next(spot.cell for spot in main.spots if spot.cell.style is plain)
        head = (reading.heads[-1].own[0].cell, reading.heads[-1].row) if reading.heads else (cell, main.row)
        line = next((tiers[0] for tiers in parts.lines.values() if tiers), None)
        first = next(one for one in line.own if text_of(one.cell)) if line else None
        traits = {
            "stretched": width >= _WIDE * page,
            "record_shape": "two_lines" if parts.is_paired else "rows",
            "column_widths": self._widths(width or page) | self._design.column_widths,
        }
        return TableLook(
            self._design.model_copy(update=traits),
            looks.of_table() + ("" if line else " joined"),
            head=looks.of_cell(*head, is_head=True, is_bold=not reading.heads),
            cell=looks.of_cell(cell, main.row),
            below=looks.of_cell(first.cell, line.row) if line and first else None,
            band=looks.of_cell(cell, main.row, is_bold=True),
            indents=bool(
                first
                and (
                    first.column or first.cell.style.length("padding-left") > self._design.padding + _INDENTED
                )
            ),
            is_snug=not width,
        )

    def _widths(self, whole: float) -> dict[str, float]:
        """Those that the template gives, on a `<col>` or on a cell of one column."""
        reading = self._reading
        cols = [one for group in reading.table.within("colgroup") for one in group.within("col")]
        given = {n: one.style.length("width", whole) for n, one in enumerate(cols)}
        for tier in (*reading.heads, reading.listed[0].main):
            for spot in (one for one in tier.own if one.span == 1):
                given[spot.column] = given.get(spot.column) or spot.cell.style.length("width", whole)
        return {
            one.name: given[start] for one, start, _ in self._parts.across if one.name and given.get(start)
        }


def _one_more_line(columns: Sequence[OwnColumn], fixed: Sequence[OwnColumn]) -> list[OwnColumn]:
    """Records that take several lines already take another, for their last column of words."""
    free = [one for one in columns[1:] if one.name and not one.below and not one.total and one not in fixed]
    return [replace(one, below=True) if one in free[-1:] else one for one in columns]
