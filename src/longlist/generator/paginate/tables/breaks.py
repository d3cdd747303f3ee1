"""Breaking a table across pages, and the stressors that live at a break."""

from collections import deque
from decimal import Decimal
from typing import NamedTuple

from longlist.generator.design.lengths import GAP
from longlist.generator.markup import printing
from longlist.generator.markup.tables.rows import Row, build
from longlist.generator.markup.tables.table import Table
from longlist.generator.paginate.flow import Columns, Flow, Piece
from longlist.generator.paginate.strips import Strip
from longlist.generator.paginate.tables.dittos import dittoed
from longlist.generator.paginate.tables.footnotes import footnotes
from longlist.generator.paginate.tables.planning import set_table
from longlist.generator.paginate.tables.setting import Setting
from longlist.generator.paginate.tables.turned import turned_flow
from longlist.generator.paginate.text import wrap

_AT_BREAKS = ("headerless_continuation", "row_split_across_pages")
_DEEPEST = 20  # lines: a deeper row may break anywhere


class _Unit(NamedTuple):
    """Strips that stay on one page. `number` counts data rows; `is_tail` marks the rest of a row begun earlier."""

    row: Row
    strips: list[Strip]
    height: float
    number: int
    is_tail: bool = False

    @property
    def opens_row(self) -> bool:
        return self.row.kind == "data" and not self.is_tail


def table_flow(table: Table, width: float) -> Flow:
    body = build(table)
    if turned := turned_flow(body, width):
        return turned
    probes = []
    if table.wants("carried_forward") and body.amounts([]):
        # No running total is wider than this one.
        bounds = {
            name: -sum(abs(printing.total([row], name)) for row in table.rows) for name in body.amounts([])
        }
        widest = max(
            (table.composition.say(f"table.{way}_forward") for way in ("brought", "carried")), key=len
        )
        probes = [body.sums("carried_forward", widest, dict(bounds), {})]  # type: ignore[arg-type]
    setting = set_table(body, width, probes)
    flow = _TableFlow(setting, carries=bool(probes))
    return Columns([flow] * setting.panels, setting.width) if setting.panels > 1 else flow


class _TableFlow:
    def __init__(self, setting: Setting, *, carries: bool) -> None:
        self._setting, self._table, self._grid = setting, setting.body.table, setting.grid
        self._carries = carries
        self._carried: dict[str, Decimal] = setting.body.amounts([])
        self._first_page = 0
        self._footnote_room = sum(map(self._grid.height, footnotes(self._grid, setting.body.rows)))
        self._waiting = deque(self._units())
        self._left = sum(unit.height for unit in self._waiting)
        self._captioned = (
            not setting.body.banded
            and not any(setting.body.columns[index].over for index in setting.places.across)
            and (bool(self._table.title) or self._table.is_main)
            and self._table.apply("merged_cells")
        )

        table, count = self._table, len(self._table.rows)
        self._orphan = self._break = -1
        forces = count > 1 and table.composition.forces_breaks
        orphans = forces and table.wants("orphan_last_row")
        if orphans and (table.is_main or table.among.of_records.index(table) % 4 == 3):  # and every fourth
            self._orphan = count - 1
        # A table that would fit on one page is broken in the middle, or these switches would do nothing.
        is_short = self._left < max(table.composition.design.body(False)) * setting.panels
        if forces and is_short and (carries or any(map(table.wants, _AT_BREAKS))) and table.is_main:
            self._break = count // 2

    @property
    def left(self) -> float:
        return max(self._left, 1) + self._top(0)[2] + self._footnote_room if self._waiting else 0

    @property
    def least(self) -> float:
        if not self._waiting:
            return 0
        first = self._waiting[0]
        following = self._waiting[1].height if first.row.kind in ("band", "void") else 0
        return self._top(0)[2] + first.height + following + self._foot()

    def take(self, room: float, page: int) -> Piece:
        title, strips, height = self._top(page)
        self._first_page = self._first_page or page
        placed: list[_Unit] = []
        forced, has_rows, foot = False, False, self._foot()
        while self._waiting:
            unit = self._waiting[0]
            forced = has_rows and unit.opens_row and unit.number in (self._break, self._orphan)
            if forced or (placed and height + unit.height + foot > room):
                break
            placed.append(self._waiting.popleft())
            height += unit.height
            has_rows |= unit.row.kind == "data"
        if self._waiting:
            self._break_before(placed, is_orphan=forced and self._waiting[0].number == self._orphan)

        data = [unit for unit in placed if unit.opens_row]
        if any(unit.number >= self._break for unit in data):
            self._break = -1
        strips += dittoed(self._setting, ((None if one.is_tail else one.row, one.strips) for one in placed))
        if self._carries:
            self._carry(placed)
            if self._waiting and self._table.apply("carried_forward"):
                strips += self._forward("table.carried_forward")
        strips += footnotes(self._grid, [unit.row for unit in placed])
        self._left -= sum(unit.height for unit in placed)
        if page != self._first_page:
            self._table.apply("headerless_continuation")
        alone = any(unit.number == self._orphan for unit in data) and self._table.apply("orphan_last_row")
        height = (
            self._title_height(title)
            + sum(map(self._grid.height, strips))
            + self._grid.design.rule_room
            + GAP
        )
        return Piece(title + self._grid.draw(strips), height, forced or alone)

    def _carry(self, placed: list[_Unit]) -> None:
        """Add up what has been printed: of a split row, the values beneath it count where its last lines stand."""
        body, across = self._setting.body, self._setting.places.across
        beneath = {one.name for index, one in enumerate(body.columns) if index not in across}
        for unit, following in zip(placed, [*placed[1:], next(iter(self._waiting), None)], strict=True):
            if unit.row.kind == "data":
                ends = not (following and following.is_tail)
                for name, amount in body.amounts([unit.row.item]).items():
                    is_printed_here = ends if name in beneath else not unit.is_tail
                    if is_printed_here:
                        self._carried[name] += amount

    def _break_before(self, placed: list[_Unit], *, is_orphan: bool) -> None:
        """Move back the break, so that no heading, void row or total is parted from its rows."""
        if self._waiting[0].row.kind == "total" and len(placed) > 2 and placed[-1].number != self._orphan:
            while placed[-1].row.kind == "total" and len(placed) > 2:
                self._waiting.appendleft(placed.pop())
            self._waiting.appendleft(placed.pop())
        while len(placed) > 1 and placed[-1].row.kind in ("band", "void"):
            self._waiting.appendleft(placed.pop())
        if not self._table.wants("row_split_across_pages") or is_orphan:
            return
        for index in reversed(range(max(0, len(placed) - 4), len(placed))):
            unit = placed[index]
            is_whole = unit.opens_row and unit.number != self._orphan
            if is_whole and (len(unit.strips) > 1 or unit.strips[0].depth > 1):
                head, *tail = unit.strips if len(unit.strips) > 1 else unit.strips[0].cut(1)
                self._waiting.extendleft(reversed(placed[index + 1 :]))
                self._waiting.appendleft(self._unit(unit.row, tail, unit.number, is_tail=True))
                placed[index:] = [self._unit(unit.row, [head], unit.number)]
                if self._break in (unit.number, unit.number + 1):
                    self._break = -1
                self._table.apply("row_split_across_pages")
                return

    def _units(self) -> list[_Unit]:
        units, number = [], 0
        design, rows = self._grid.design, self._setting.body.rows
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            stripe = row.kind == "data" and design.is_striped(number)
            strips = self._setting.strips(row, stripe)
            if _is_ruled(design.rules, row, following, number):
                strips[-1] = strips[-1].styled("ruled")
            if len(strips) > 1 or strips[0].depth > 1:
                self._table.apply("multi_row")
            if sum(strip.depth for strip in strips) <= _DEEPEST:
                units.append(self._unit(row, strips, number))
            else:
                slices = [piece for strip in strips for piece in _sliced(strip)]
                units += [self._unit(row, [one], number, is_tail=n > 0) for n, one in enumerate(slices)]
            number += row.kind == "data"
        return units

    def _unit(self, row: Row, strips: list[Strip], number: int, *, is_tail: bool = False) -> _Unit:
        return _Unit(row, strips, sum(map(self._grid.height, strips)), number, is_tail)

    def _top(self, page: int) -> tuple[str, list[Strip], float]:
        """The title and the strips that open a piece, and their height. Page 0 asks for the tallest case."""
        table, setting = self._table, self._setting
        resumed = bool(self._first_page)
        bare = resumed and page not in (0, self._first_page) and table.wants("headerless_continuation")
        label = table.title or (table.composition.running["title"] if self._captioned else "")
        if resumed and label:
            label = table.composition.say("page.continued", title=label)
        title, strips = "", []
        if not bare:
            strips = setting.headings(label if self._captioned else "")
        if label and not self._captioned and not bare:
            type = self._grid.type.emboldened()
            room = max(sum(self._grid.widths), min(200, setting.width))
            lines = "\n".join(line.html for line in wrap(label, type, room))
            title = f'<h4 style="{type.css}">{lines}</h4>'
        if resumed and self._carries:
            strips += self._forward("table.brought_forward")
        first = self._waiting[0]
        if first.is_tail and self._carries:  # or its lines would seem to belong to the total above them
            strips.append(setting.spanning(table.composition.say("table.last_entry"), "empty"))
        if resumed and setting.body.banded and first.row.item is not None and not bare:
            items: list[object] = []
            for unit in self._waiting:
                if unit.row.group != first.row.group:
                    break
                if unit.opens_row or (unit.is_tail and unit.row.kind == "data" and not items):
                    items.append(unit.row.item)
            band = setting.body.band(items, first.row.group)
            strips.append(setting.spanning(table.composition.say("page.continued", title=band.label), "band"))
        return (
            title,
            strips,
            self._title_height(title) + sum(map(self._grid.height, strips)) + self._grid.design.rule_room,
        )

    def _title_height(self, title: str) -> float:
        return (title.count("\n") + 1) * self._grid.type.leading + 4.5 if title else 0

    def _foot(self) -> float:
        carried = self._forward("table.carried_forward") if self._carries else []
        return sum(map(self._grid.height, carried)) + self._footnote_room

    def _forward(self, key: str) -> list[Strip]:
        label = self._table.composition.say(key)
        return self._setting.strips(self._setting.body.sums("carried_forward", label, self._carried, {}))


def _is_ruled(rules: str, row: Row, following: Row | None, number: int) -> bool:
    """Whether a rule goes under a row, in a table that has few."""
    if rules not in ("fifth", "heading", "ends"):
        return False
    is_fifth = rules == "fifth" and row.kind == "data" and number % 5 == 4
    return is_fifth or following is None or following.kind == "total"


def _sliced(strip: Strip) -> list[Strip]:
    slices = []
    while strip.depth > _DEEPEST // 2:
        head, strip = strip.cut(_DEEPEST // 2)
        slices.append(head)
    return [*slices, strip]
