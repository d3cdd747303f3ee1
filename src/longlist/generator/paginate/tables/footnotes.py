"""The notes at the foot of each part of a table."""

from collections.abc import Iterable

from longlist.generator.markup.tables.rows import Row
from longlist.generator.paginate.grid import Grid
from longlist.generator.paginate.strips import Strip


def footnotes(grid: Grid, rows: Iterable[Row]) -> list[Strip]:
    """A line for each note that the rows refer to."""
    notes = sorted({note for row in rows for note in row.footnotes})
    return [Strip([grid.cell(note, 0, len(grid.widths))], "footnote") for note in notes]
