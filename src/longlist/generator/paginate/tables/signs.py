"""Currency signs at the left edge of their cells."""

from longlist.generator.markup.tables.figures import SIGN
from longlist.generator.paginate.grid import Grid
from longlist.generator.paginate.strips import Cell
from longlist.generator.paginate.text import Line


def spread(grid: Grid, cell: Cell, position: int) -> Cell:
    """The cell, with all its spare width between its sign and its figure."""
    (html, width), *more = cell.lines
    if more or not html.startswith(SIGN):
        return cell
    spare = grid.room(position) - width
    if grid.design.typed:
        html = html.replace("\u00a0", " " * (1 + round(spare / grid.type.width(" "))), 1)
    else:
        html = html.replace(SIGN, f'{SIGN[:-1]} style="margin-right:{max(0, spare):.2f}pt">', 1)
    return cell._replace(lines=[Line(html, width + spare)])
