"""Columns of set widths: fitting text to their cells, and measuring and drawing their rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from longlist.generator.design.definition import Design
from longlist.generator.design.fonts import Type
from longlist.generator.design.lengths import PARTING
from longlist.generator.markup.tables.own import CellLook, TableLook
from longlist.generator.paginate.strips import Cell, Strip
from longlist.generator.paginate.text import Line, wrap
from longlist.generator.paginate.typed import is_ruled, typed

INDENT = 1.5  # ems
_HEADINGS = ("head", "over", "caption")
_FEWEST_DOTS = 3


@dataclass(frozen=True)
class Grid:
    design: Design
    type: Type
    widths: Sequence[float]
    style: str
    fills: Sequence[str | None] = ()
    look: TableLook | None = None

    @property
    def rules_rows(self) -> bool:
        """Whether a rule stands under every row."""
        return self.design.rules in ("rows", "faint", "grid") and self._has_rules

    @property
    def rules_headings(self) -> bool:
        """Whether a rule stands between one column's heading and the next."""
        return self.design.rules in ("grid", "columns", "heading") and self._has_rules

    @property
    def _has_rules(self) -> bool:
        return not self.design.typed and "tight" not in self.style

    def room(self, first: int, span: int = 1) -> float:
        """The width of the text in a cell."""
        return sum(self.widths[first : first + span]) - padding(self.design, self.type, self.style)

    def cell(
        self,
        html: str,
        first: int,
        span: int = 1,
        align: str | None = None,
        *,
        bold: bool = False,
        indent: bool = False,
    ) -> Cell:
        type, room = self.type.emboldened() if bold else self.type, self.room(first, span)
        if not indent:
            return Cell(wrap(html, type, room), span, align or "left")
        lines = wrap(html, type, room - INDENT * type.size)
        return Cell([self.inset(line, INDENT * type.size) for line in lines], span, align or "left")

    def inset(self, line: Line, points: float) -> Line:
        """The line moved to the right."""
        if not line.html:
            return line
        if self.design.typed:
            spaces = " " * int(points / self.type.width(" ") + 0.01)
            return Line(spaces + line.html, line.width + self.type.width(spaces))
        return Line(f'<span style="margin-left:{points:.2f}pt">{line.html}</span>', line.width + points)

    def led(self, cell: Cell, position: int) -> Cell:
        """A cell of one line, with dots from its text to its edge."""
        (html, width), *more = cell.lines
        room = self.room(position)
        count, spare = divmod(room - width - self.type.width(" ") + 0.01, self.type.width("."))
        if more or not html or count < _FEWEST_DOTS:
            return cell
        dots = "." * int(count)
        if not self.design.typed:  # so that the dots of all rows line up
            dots = f'<span style="margin-left:{spare:.2f}pt">{dots}</span>'
        return cell._replace(lines=[Line(f"{html} {dots}", room)])

    def height(self, strip: Strip) -> float:
        if self.design.typed:
            return (strip.depth + is_ruled(strip) + strip.has("parted")) * (
                self.type.leading + self.design.spacing
            )
        if self.look:
            return strip.depth * self.type.leading + max(
                _look(self.look, strip, one).around for one in strip.cells
            )
        sides = 1 if strip.style.startswith("below") else 2
        around = sides * self.design.spacing + self.design.rule_room + PARTING * strip.has("parted")
        return strip.depth * self.type.leading + around

    def draw(self, strips: Sequence[Strip]) -> str:
        if self.design.typed:
            style = (
                f"font-size:{self.type.size:g}pt;line-height:{self.type.leading + self.design.spacing:g}pt"
            )
            pitch = self.type.width("0")
            gap = round(padding(self.design, self.type, self.style) / pitch)
            lines = (typed(one, self.widths, pitch, gap, dashes="tight" not in self.style) for one in strips)
            sizes = f'data-pitch="{pitch:g}" data-widths="{" ".join(f"{one:g}" for one in self.widths)}"'
            return f'<div class="typed {self.style}" style="{style}" {sizes}>{"".join(lines)}</div>'
        columns = "".join(
            f'<col style="width:{width:g}pt{f";background:{fill}" if fill else ""}">'
            for width, fill in zip_longest(self.widths, self.fills)
        )
        heads = sum(strip.style.startswith(_HEADINGS) for strip in strips)
        rows = [self._row(strips, index) for index in range(len(strips))]
        head = f"<thead>{''.join(rows[:heads])}</thead>" if heads else ""
        classes = f"{self.style} {self.look.classes}" if self.look else self.style
        return (
            f'<table class="{classes}" style="width:{sum(self.widths):g}pt;{self.type.css}">'
            f"<colgroup>{columns}</colgroup>{head}<tbody>{''.join(rows[heads:])}</tbody></table>"
        )

    def _row(self, strips: Sequence[Strip], index: int) -> str:
        strip, group = strips[index], strips[index].group

        def shares(other: int) -> bool:
            return 0 <= other < len(strips) and strips[other].merged > 0 and strips[other].group == group

        continues = strip.merged and shares(index - 1)
        rows = 1
        while strip.merged and not continues and shares(index + rows):
            rows += 1
        cells = []
        for position, cell in enumerate(strip.cells):
            is_merged = position < strip.merged
            if is_merged and continues:
                continue
            tag = "th" if strip.style.startswith(_HEADINGS) or cell.style == "stub" else "td"
            names = (cell.align.removeprefix("left"), cell.style, "merged" if is_merged else "")
            kept = _look(self.look, strip, cell).classes if self.look else ""
            classes = " ".join(filter(None, (*names, kept)))
            attributes = f' class="{classes}"' if classes else ""
            attributes += f' colspan="{cell.span}"' if cell.span > 1 else ""
            attributes += f' rowspan="{rows}"' if is_merged and rows > 1 else ""
            text = "\n".join(line.html for line in cell.lines)
            cells.append(f"<{tag}{attributes}>{text}</{tag}>")
        # An empty or merged cell would leave the row shorter than we reckoned.
        own = max((c.depth for c in strip.cells[strip.merged :] if c.lines and c.lines[-1].html), default=0)
        height = f' style="height:{self.height(strip):g}pt"' if own < strip.depth else ""
        return f'<tr class="{strip.style}"{height}>{"".join(cells)}</tr>\n'


def _look(table: TableLook, strip: Strip, cell: Cell) -> CellLook:
    """A cell of our own making looks like the template's cells of its kind."""
    if strip.style.startswith(_HEADINGS):
        return cell.look or table.head
    return cell.look or (table.band if strip.has("band") else table.cell)


def padding(design: Design, type: Type, style: str) -> float:
    """What a cell takes beside its text. tables.css pads cells to match."""
    if design.typed:
        return type.width("0") * (1 if "tight" in style else 2)
    return 3 if "tight" in style else 2 * design.padding + design.rule_room
