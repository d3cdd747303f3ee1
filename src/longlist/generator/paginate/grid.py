"""Drawing rows of cells: as a table, or on a mainframe as lines of text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from longlist.generator.design.definition import Design
from longlist.generator.design.fonts import Type
from longlist.generator.paginate.text import Line, wrap

BLANK = Line("", 0)
_HEADINGS = ("head", "over", "caption")
_RULED = ("head", "total", "band", "title")  # typed with a line of dashes


class Cell(NamedTuple):
    lines: Sequence[Line]
    span: int = 1
    align: str = "left"
    style: str = ""


@dataclass(frozen=True, slots=True)
class Strip:
    """One `<tr>`. `style` holds CSS classes; the first says what kind of row it is.

    The first `merged` cells are one cell with those of the strips above that have the same `group`.
    """

    cells: Sequence[Cell]
    style: str
    merged: int = 0
    group: int = -1

    @property
    def depth(self) -> int:
        return max(1, *(len(cell.lines) for cell in self.cells))

    def cut(self, depth: int) -> "tuple[Strip, Strip]":
        head = [cell._replace(lines=cell.lines[:depth]) for cell in self.cells]
        tail = [cell._replace(lines=cell.lines[depth:]) for cell in self.cells]
        return replace(self, cells=head), replace(self, cells=tail)


@dataclass(frozen=True)
class Grid:
    design: Design
    type: Type
    widths: Sequence[float]
    style: str

    def cell(
        self, html: str, first: int, span: int = 1, align: str | None = None, *, bold: bool = False
    ) -> Cell:
        room = sum(self.widths[first : first + span]) - padding(self.design, self.type, self.style)
        return Cell(wrap(html, self.type.emboldened() if bold else self.type, room), span, align or "left")

    def height(self, strip: Strip) -> float:
        if self.design.typed:
            ruled = strip.style.split()[0] in _RULED
            return (strip.depth + ruled) * (self.type.leading + self.design.spacing)
        sides = 1 if strip.style.startswith("below") else 2
        return strip.depth * self.type.leading + sides * self.design.spacing + self.design.rule_room

    def draw(self, strips: Sequence[Strip]) -> str:
        if self.design.typed:
            style = (
                f"font-size:{self.type.size:g}pt;line-height:{self.type.leading + self.design.spacing:g}pt"
            )
            return (
                f'<div class="typed {self.style}" style="{style}">{"".join(map(self._typed, strips))}</div>'
            )
        columns = "".join(f'<col style="width:{width:g}pt">' for width in self.widths)
        heads = sum(strip.style.startswith(_HEADINGS) for strip in strips)
        rows = [self._row(strips, index) for index in range(len(strips))]
        head = f"<thead>{''.join(rows[:heads])}</thead>" if heads else ""
        return (
            f'<table class="{self.style}" style="width:{sum(self.widths):g}pt;{self.type.css}">'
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
        tag = "th" if strip.style.startswith(_HEADINGS) else "td"
        cells = []
        for position, cell in enumerate(strip.cells):
            is_merged = position < strip.merged
            if is_merged and continues:
                continue
            names = (cell.align.removeprefix("left"), cell.style, "merged" if is_merged else "")
            classes = " ".join(filter(None, names))
            attributes = f' class="{classes}"' if classes else ""
            attributes += f' colspan="{cell.span}"' if cell.span > 1 else ""
            attributes += f' rowspan="{rows}"' if is_merged and rows > 1 else ""
            text = "\n".join(line.html for line in cell.lines)
            cells.append(f"<{tag}{attributes}>{text}</{tag}>")
        # An empty or merged cell would leave the row shorter than we reckoned.
        own = max(
            (len(c.lines) for c in strip.cells[strip.merged :] if c.lines and c.lines[-1].html), default=0
        )
        height = f' style="height:{self.height(strip):g}pt"' if own < strip.depth else ""
        return f'<tr class="{strip.style}"{height}>{"".join(cells)}</tr>\n'

    def _typed(self, strip: Strip) -> str:
        pitch = self.type.width("0")
        gap = round(padding(self.design, self.type, self.style) / pitch)
        lines, rule, first = [""] * strip.depth, "", 0
        for cell in strip.cells:
            size = round(sum(self.widths[first : first + cell.span]) / pitch) - gap
            first += cell.span
            for number in range(strip.depth):
                html, width = cell.lines[number] if number < len(cell.lines) else BLANK
                spare = max(0, size - round(width / pitch))
                before = {"left": 0, "center": spare // 2, "right": spare}[cell.align]
                html = f'<span class="{cell.style}">{html}</span>' if cell.style and html else html
                lines[number] += " " * before + html + " " * (spare - before + gap)
            is_figure = cell.align == "right" and any(line.html for line in cell.lines)
            underlined = is_figure or strip.style.startswith("head")
            rule += ("-" if underlined and "tight" not in self.style else " ") * size + " " * gap
        kind = strip.style.split()[0]
        if kind == "head":
            lines.append(rule)
        elif kind in _RULED:
            lines.insert(0, rule)
        text = "\n".join(line.rstrip() or " " for line in lines)
        return f'<div class="{strip.style}">{text}</div>\n'


def padding(design: Design, type: Type, style: str) -> float:
    """What a cell takes beside its text. tables.css pads cells to match."""
    if design.typed:
        return type.width("0") * (1 if "tight" in style else 2)
    return 3 if "tight" in style else 2 * design.padding + design.rule_room
