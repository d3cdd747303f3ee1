"""An error as the report shows it: a table of values, and the boxes to draw on its pages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from longlist.corpus.derived import PART
from longlist.corpus.document import Fragment, around, leaves
from longlist.corpus.reader import Instance
from longlist.evaluate.mistakes import Difference, Mistake, Place
from longlist.evaluate.report.crops import CroppedPdf
from longlist.evaluate.report.searching import Searcher
from longlist.evaluate.score.scoring import transcript_of
from longlist.support.display import printable, show
from longlist.values.conventions import US

_MAX_VALUES = 200
_CELL_WIDTH = 400  # Characters.
_LEADING = 5  # Points between two lines of one value, at most.


class CropBox(NamedTuple):
    """A box to draw: where a value is `expected` from, the `source` of one that was given, or their `context`."""

    role: Literal["expected", "source", "context"]
    field: str
    place: Place


class CardRow(NamedTuple):
    """A line of a card's table. cards.js reads its parts in this order."""

    field: str
    expected: str
    predicted: str
    remark: str = ""
    cause: str = ""


class ErrorCards:
    """The cards of one document."""

    def __init__(self, instance: Instance, pages: CroppedPdf) -> None:
        self._instance = instance
        self._searcher = Searcher(pages, lambda: transcript_of(instance), instance.conventions or US)

    def of(self, error: Mistake) -> dict[str, Any]:
        """Each of the `boxes` has the number of its row in `values`, from 1, or else 0."""
        rows, record = _rows(error), _fields(error.expected or error.predicted)
        listed = rows[:_MAX_VALUES]
        numbers = {row.field: number for number, row in enumerate(listed, 1)}
        known = list(self._from_evidence(error, numbers))
        found = list(self._by_searching(error, known))
        texts = (self._printed[one.place].text for one in known if one.place in self._printed)
        boxes = [
            {
                "role": role,
                "number": numbers.get(field, 0),
                "page": page,
                "box": [round(edge, 1) for edge in box],
            }
            for role, field, (page, box) in _joined([*known, *found])
        ]
        return {
            "title": error.title,
            "kind": error.kind,
            "severity": error.severity,
            "cause": error.cause,
            "explanation": error.own_explanation,
            "values": [row._replace(field=printable(row.field)) for row in listed],
            "unlisted": len(rows) - len(listed),
            "record": [_cell(value) for value in record.values()][:_MAX_VALUES] if error.differences else [],
            "printed": [printable(text) for text in dict.fromkeys(texts)],
            "boxes": boxes,
            "page": error.page,
            "searched": bool(found) and not known,
            "wholePage": None if boxes else error.page or self._searcher.page(record),
        }

    def _from_evidence(self, error: Mistake, fields: Iterable[str]) -> Iterator[CropBox]:
        taken: set[Place] = set()
        for one in error.differences:
            places = one.places if one.cause == "page_break" else _on_first_page(one.places)
            yield from (CropBox("expected", one.field, place) for place in places)
            yield from (CropBox("source", one.field, place) for place in self._source_of(one))
            taken.update(places)
        if error.differences:
            context = (place for place in _on_first_page(error.places) if place not in taken)
            yield from (CropBox("context", "", place) for place in context)
            return
        pages: dict[str, int] = {}  # Of a value that is printed on several, the nearest.
        for place in error.places:
            name = self._field_at(place, fields)
            if pages.setdefault(name, place.page) == place.page:
                yield CropBox("source" if error.kind == "extra" else "expected", name, place)

    def _source_of(self, one: Difference) -> Sequence[Place]:
        """A decoy has a whole row of places, of which this value's is wanted."""
        return _on_first_page([at for at in one.source if self._field_at(at, [one.field])] or one.source)

    def _by_searching(self, error: Mistake, known: Sequence[CropBox]) -> Iterator[CropBox]:
        """A whole error that the evidence does not place, or the values that were given where none belongs."""
        if error.kind == "extra" and not known:
            found = self._searcher.places(_fields(error.predicted), error.quotation)
            yield from (CropBox("source", name, place) for name in found for place in found[name])
            return
        placed = {one.field for one in known}
        unplaced = {one.field: one for one in error.differences if one.field not in placed}
        given = {name: one.predicted for name, one in unplaced.items() if one.expected is None}
        if known and not given:
            return
        found = self._searcher.places(_fields(error.expected) | _fields(given))
        for name, places in found.items():
            if name in given:
                yield from (CropBox("source", name, place) for place in places)
            elif not known:
                is_wrong = name in unplaced or not error.differences
                yield from (CropBox("expected" if is_wrong else "context", name, place) for place in places)

    def _field_at(self, place: Place, fields: Iterable[str]) -> str:
        """Outside the main list, evidence names a value by its whole path."""
        path = self._printed[place].field if place in self._printed else ""
        return max((name for name in fields if f".{path}".endswith(f".{name}")), key=len, default="")

    @cached_property
    def _printed(self) -> Mapping[Place, Fragment]:
        decoys = (part for one in self._instance.decoys() for part in one.fragments)
        lines = (*decoys, *self._instance.other_evidence(), *self._instance.evidence())
        return {Place(one.page, one.box): one for one in lines if one.read_as != PART}


def _fields(record: Any) -> dict[str, Any]:
    return dict(leaves(record))


def _rows(error: Mistake) -> list[CardRow]:
    if error.differences:
        return [
            CardRow(one.field, _cell(one.expected), _cell(one.predicted), one.explanation, one.cause)
            for one in error.differences
        ]
    expected, predicted = _fields(error.expected), _fields(error.predicted)
    return [
        CardRow(name, _cell(expected.get(name)), _cell(predicted.get(name))) for name in expected | predicted
    ]


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return (
        printable(value, _CELL_WIDTH)
        if isinstance(value, str) and value.strip()
        else show(value, _CELL_WIDTH)
    )


def _on_first_page(places: Sequence[Place]) -> list[Place]:
    return [place for place in places if place.page == places[0].page]


def _joined(boxes: Iterable[CropBox]) -> list[CropBox]:
    """The lines of a value that wraps become one box, so that no crop ends between them."""
    joined: list[CropBox] = []
    for box in dict.fromkeys(boxes):
        last = joined[-1] if joined else None
        if (
            last
            and box.field
            and (last.role, last.field) == (box.role, box.field)
            and _touch(last.place, box.place)
        ):
            joined[-1] = last._replace(place=Place(last.place.page, around([last.place.box, box.place.box])))
        else:
            joined.append(box)
    return joined


def _touch(one: Place, other: Place) -> bool:
    (left, top, right, bottom), box = one.box, other.box
    return (
        one.page == other.page
        and max(box[0] - right, left - box[2], box[1] - bottom, top - box[3]) <= _LEADING
    )
