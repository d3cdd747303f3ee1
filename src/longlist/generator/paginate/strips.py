"""Rows of cells whose text is already broken into lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from longlist.generator.markup.tables.own import CellLook
from longlist.generator.paginate.text import Line

BLANK = Line("", 0)


class Cell(NamedTuple):
    """`upright` is the lines of height that a cell takes whose text runs up the page."""

    lines: Sequence[Line]
    span: int = 1
    align: str = "left"
    style: str = ""
    upright: int = 0
    look: CellLook | None = None

    @property
    def depth(self) -> int:
        return self.upright or len(self.lines)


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
        return max(1, *(cell.depth for cell in self.cells))

    def has(self, name: str) -> bool:
        return name in self.style.split()

    def styled(self, name: str) -> "Strip":
        return replace(self, style=f"{self.style} {name}")

    def cut(self, depth: int) -> "tuple[Strip, Strip]":
        head = [cell._replace(lines=cell.lines[:depth]) for cell in self.cells]
        tail = [cell._replace(lines=cell.lines[depth:]) for cell in self.cells]
        return replace(self, cells=head), replace(self, cells=tail)
