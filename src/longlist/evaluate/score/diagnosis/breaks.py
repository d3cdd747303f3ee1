"""Which records stand at a page break: the last of one page and the first of the next, where the list runs on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from longlist.corpus.document import Box, Evidence, around

_EDGE = 1 / 3  # Of the height that the list fills on its pages. Between the two edges is mid-page.
_WIDE_TEXT = 4  # Characters, from which upright text is wider than it is tall.


class Breaks:
    """`printings` are those that no two records share."""

    def __init__(self, printings: Sequence[Evidence]) -> None:
        pages: defaultdict[int, list[Evidence]] = defaultdict(list)
        # The points of a chart are not rows, and nor are their labels on its axis.
        charted = {(one.record, one.page) for one in printings if one.anchors}
        for one in printings:
            if (one.record, one.page) not in charted:
                pages[one.page].append(one)
        sideways = {page: _is_sideways(lines) for page, lines in pages.items()}
        extents = {page: _extents(lines, sideways[page]) for page, lines in pages.items()}
        upright = [box for page in pages if not sideways[page] for box in extents[page].values()]
        _, head, _, foot = around(upright) if upright else (0, 0, 0, 0)
        edge = _EDGE * (foot - head)
        self.beside: dict[int, int] = {}
        """For each record at a break, the page before that break."""
        self.across: dict[int, int] = {}
        """The same, for the records that a break runs through."""
        for page in sorted(page for page in pages if page + 1 in pages):
            last, first = _last(extents[page]), _first(extents[page + 1])
            if first == last:
                self.across[last] = self.beside[last] = page
            elif first == last + 1 and len(extents[page]) > 1:  # With a page to each, every record would be.
                if sideways[page] or extents[page][last][3] >= foot - edge:
                    self.beside[last] = page
                if sideways[page + 1] or extents[page + 1][first][1] <= head + edge:
                    self.beside[first] = page


def _is_sideways(lines: Sequence[Evidence]) -> bool:
    boxes = [one.box for one in lines if len(one.text) >= _WIDE_TEXT]
    return 2 * sum(bottom - top > right - left for left, top, right, bottom in boxes) > len(boxes)


def _extents(lines: Sequence[Evidence], is_sideways: bool) -> dict[int, Box]:
    """The room that each record takes on a page, turned so that the list runs down it."""
    boxes: defaultdict[int, list[Box]] = defaultdict(list)
    for one in lines:
        boxes[one.record].append(one.box)
    extents = {record: around(boxes[record]) for record in sorted(boxes)}
    if not is_sideways:
        return extents
    rightwards = sum(1 if later[0] > one[0] else -1 for one, later in pairwise(extents.values())) >= 0
    return {
        record: (top, left, bottom, right) if rightwards else (top, -right, bottom, -left)
        for record, (left, top, right, bottom) in extents.items()
    }


def _last(extents: Mapping[int, Box]) -> int:
    """Each column of a page has a record with none below it."""
    return next(
        record
        for record, box in reversed(list(extents.items()))
        if not any(other[3] > box[3] and _in_line(box, other) for other in extents.values())
    )


def _first(extents: Mapping[int, Box]) -> int:
    return next(
        record
        for record, box in extents.items()
        if not any(other[1] < box[1] and _in_line(box, other) for other in extents.values())
    )


def _in_line(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2]
