"""Where each of a table's columns stands: their order, and which go on a record's second line."""

from collections.abc import Sequence
from typing import NamedTuple

from longlist.generator.markup.marks import marks_in
from longlist.generator.markup.tables.rows import Body

_FEWEST_PAIRED = 4  # columns


class Places(NamedTuple):
    """Indices of a body's columns. `under` is empty, or has what stands under each of those `across`.

    The columns `beneath` go on a line under each row, with their headings as labels.
    """

    across: Sequence[int]
    under: Sequence[int | None]
    beneath: Sequence[int]

    @property
    def stacks(self) -> list[list[int]]:
        """The columns at each position of the grid."""
        under = self.under or [None] * len(self.across)
        return [[top] if low is None else [top, low] for top, low in zip(self.across, under, strict=True)]

    def lead(self, body: Body) -> int:
        """The positions before the first total, which a total's label spans."""
        totals = (n for n, stack in enumerate(self.stacks) if any(body.columns[i].total for i in stack))
        return next(totals, len(self.across))


def ordered(body: Body) -> list[int]:
    """The columns that are not `below`, in the design's order. Tables with the same columns get the same."""
    composition, columns = body.table.composition, body.columns
    order = body.table.design.column_order
    indices = [index for index, one in enumerate(columns) if not one.below]
    # Where two columns have one heading, only their neighbours tell them apart.
    is_named = len({columns[index].full_heading for index in indices}) == len(indices)
    if order == "given" or not is_named or not _is_free(body):
        return indices

    runs: list[list[int]] = []  # columns under a spanning heading stay together, and one without any follows
    for index in indices[body.fixed :]:
        one = columns[index]
        if runs and (not one.heading or (one.over and one.over == columns[runs[-1][-1]].over)):
            runs[-1].append(index)
        else:
            runs.append([index])

    def kind(run: list[int]) -> object:
        first = columns[run[0]]
        return (
            run is runs[0]
            if order == "shuffled"
            else (first.align == "right", first.total, not first.heading)
        )

    drawn = sorted(
        runs, key=lambda run: composition.source.stream(f"order/{columns[run[0]].heading}").random()
    )
    pools = {kind(run): iter([one for one in drawn if kind(one) == kind(run)]) for run in runs}
    return [*indices[: body.fixed], *(index for run in runs for index in next(pools[kind(run)]))]


def placed(body: Body, order: Sequence[int]) -> Places:
    """The places of the columns in `order`, with all the others beneath."""
    columns = body.columns
    beneath = [index for index in range(len(columns)) if index not in order]
    is_paired = body.table.design.record_shape == "two_lines"
    if not is_paired or len(order) - body.fixed < _FEWEST_PAIRED or not _is_free(body):
        return Places(list(order), [], beneath)
    rows = [row.cells for row in body.rows if row.kind == "data"]
    gappy = {n for n in order if not all(marks_in(cells[n]) for cells in rows)}
    across: list[int] = []
    under: list[int | None] = []
    for index in order:
        one, has_room = columns[index], len(across) > body.fixed and under[-1] is None
        takes_label = len(across) == 1 and one.total  # a total's label needs the first position
        is_alike = has_room and one.over == columns[across[-1]].over
        # Of two columns that take turns, such as debits and credits, only its line would tell a value's.
        if is_alike and not takes_label and not {across[-1], index} <= gappy:
            under[-1] = index
        else:
            across.append(index)
            under.append(None)
    if gappy.issuperset(index for index in under if index is not None):  # a second line would often be blank
        return Places(list(order), [], beneath)
    return Places(across, under, beneath)


def _is_free(body: Body) -> bool:
    """Whether a row's cells may come in any order. Where a row prints several records, their key must lead."""
    return body.table.is_target and all(len(row) == 1 for row in body.table.rows)
