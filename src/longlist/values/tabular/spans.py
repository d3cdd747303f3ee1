"""Cells that span rows or columns, as a plain grid."""

from collections.abc import Iterable
from typing import NamedTuple

from longlist.support import limits
from longlist.values.tabular.grids import Grid


class Span(NamedTuple):
    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1


def grid(spans: Iterable[Span]) -> Grid:
    """A cell serves every row that it spans. It stands in its first column, and the others hold None."""
    cells = list(spans)
    height = max((cell.row + 1 for cell in cells), default=0)
    width = max((cell.column + cell.columns for cell in cells), default=0)
    covered = sum(min(cell.rows, height) * cell.columns for cell in cells)
    if max(height * width, covered) > limits.CELLS:
        raise limits.TooLarge(f"a table has more than {limits.CELLS:,} cells")
    rows: Grid = [[""] * width for _ in range(height)]
    for cell in cells:
        for row in rows[cell.row : cell.row + cell.rows]:
            row[cell.column : cell.column + cell.columns] = [cell.text, *[None] * (cell.columns - 1)]
    return rows
