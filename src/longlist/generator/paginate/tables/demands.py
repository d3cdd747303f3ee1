"""How much width a table's columns ask for."""

from collections.abc import Sequence
from typing import NamedTuple

from longlist.generator.design.fonts import Type
from longlist.generator.markup.columns import Column
from longlist.generator.markup.tables.rows import Row
from longlist.generator.paginate.text import extent, widest_word

NARROW = 10  # ems: shorter text is never wrapped
LONGEST_WORD = 24  # ems: a longer word is broken


class Demand(NamedTuple):
    """A column's width in ems: with its heading on one line, with only its cells on one line, and at the least.

    `points` is the width that the design gives it, if any.
    """

    ample: float
    natural: float
    least: float
    stretches: bool = True
    points: float | None = None
    align: str | None = None

    @property
    def levels(self) -> tuple[float, float, float]:
        return self.ample, self.natural, self.least

    def at_least(self, ample: float, natural: float, least: float) -> "Demand":
        ample, natural, least = map(max, self.levels, (ample, natural, least))
        return self._replace(ample=ample, natural=natural, least=least)

    def plus(self, ems: float) -> "Demand":
        return self.at_least(*(level + ems for level in self.levels))

    def unwrapped(self) -> "Demand":
        return self.at_least(0, 0, min(self.natural, LONGEST_WORD))


def of_cells(column: Column, index: int, rows: Sequence[Row], em: Type) -> Demand:
    """What the cells at an index of the rows ask for, whatever their heading."""
    natural, least = 1.0, 1.0
    for row in rows:
        if html := row.cells[index]:
            type = em.emboldened() if row.kind == "total" else em
            whole = extent(html, type)
            natural = max(natural, whole)
            if whole > least:
                wraps = whole > NARROW and not column.format
                least = max(
                    least, min(LONGEST_WORD, max(NARROW, widest_word(html, type))) if wraps else whole
                )
    return Demand(natural, natural, least, stretches=column.source != "", align=column.align)


def of_labels(rows: Sequence[Row], em: Type) -> tuple[float, float, float]:
    """What the labels of totals ask for."""
    labels, bold = [row.label for row in rows if row.label], em.emboldened()
    word = max((widest_word(label, bold) for label in labels), default=0)
    return max((extent(label, bold) for label in labels), default=0), word, word
