"""How tables and boxes of labelled values are drawn."""

from typing import Literal

from longlist.generator.design.traits import Traits


class Tables(Traits):
    typed: bool = False
    """Whether tables are lines of monospaced text, with no cells."""
    rules: Literal["rows", "faint", "grid"] = "rows"
    """Which rules a table has."""
    heading_fill: Literal["solid", "tint", "none"] = "solid"
    """What lies behind the column headings."""
    striped: bool = False
    """Whether every other row is shaded."""
    stretched: bool = True
    """Whether a narrow table spreads across the page."""
    labels: Literal["above", "beside"] = "above"
    """Where a label stands, in a box of labelled values."""
    boxes: Literal["boxed", "lined", "gridded"] = "boxed"
    """How a box of labelled values is ruled."""
