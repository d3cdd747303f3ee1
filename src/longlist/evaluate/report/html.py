"""The HTML report. Each page of a PDF is stored once and cropped in the browser, so errors cost little."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from jinja2 import Environment, StrictUndefined

from longlist.corpus.document import leaves
from longlist.corpus.reader import Corpus
from longlist.evaluate.mistakes import CAUSES, SEVERITIES, Mistake, Place
from longlist.evaluate.report.crops import Pages
from longlist.evaluate.results import Score
from longlist.evaluate.score.summary import part_labels, summarise
from longlist.support import charts
from longlist.support.display import counted, percent, printable, show

MAX_ERRORS = 20_000
MAX_PICTURE_BYTES = 30 * 2**20

_MAX_VALUES = 60
_MAX_BOXES = 60


def render(corpus: Corpus, scores: Sequence[Score], title: str) -> str:
    summary = summarise(scores)
    errors, pictures = _errors(corpus, scores)
    data = {
        "documents": [score.id for score in scores],
        "causes": CAUSES,
        "parts": {name: name for name in summary.get("by_part", ())},
        "errors": errors,
        "pictures": pictures,
    }
    script = _asset("report.js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent=percent, counted=counted, count="{:,}".format, printable=printable)
    return environment.from_string(_asset("report.html")).render(
        title=title,
        summary=summary,
        scores=scores,
        causes=CAUSES,
        listed=len(errors),
        by_stressor=charts.bars(
            "Exact-record recall by stressor", _points(summary["by_stressor"], ranked=True)
        ),
        by_position=charts.line(
            "Exact-record recall by position",
            _points(summary["by_position"]),
            axis="percent of the way through the list",
        ),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" left in it, no value can close the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _points(groups: dict[str, Any], *, ranked: bool = False) -> list[charts.Point]:
    points = [
        charts.Point(label, group["exact_record_recall"], f"of {group['ground_truth_count']:,} records")
        for label, group in groups.items()
    ]
    if ranked:
        return sorted(points, key=lambda point: point.value)
    return [point._replace(label=point.label.removesuffix("%")) for point in points]


def _errors(corpus: Corpus, scores: Sequence[Score]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    instances = {instance.id: instance for instance in corpus.instances}
    pdfs: dict[int, Pages] = {}
    pictures: dict[str, Any] = {}
    budget = MAX_PICTURE_BYTES
    labels = part_labels(scores)
    rows = []
    for index, error in _gravest(scores):
        score = scores[index]
        instance = instances[score.id]
        part = error.part or next((one.name for one in score.parts if one.main), "")
        if index not in pdfs:
            pdfs[index] = Pages(instance.path("pdf") if instance.has("pdf") else None)
        views = _views(error)
        if not instance.has("evidence") and (place := pdfs[index].search(error.expected or error.predicted)):
            views = [
                {
                    "page": place.page,
                    "marked": [],
                    "source": [],
                    "context": _boxes([place], place.page),
                    "searched": True,
                }
            ]
        for view in views:
            key = f"{index}/{view['page']}"
            if key not in pictures and budget > 0:
                pictures[key] = picture = pdfs[index].picture(view["page"])
                budget -= len(picture["source"]) if picture else 0
        rows.append(
            {
                "document": index,
                "part": labels.get((score.family, part), ""),
                "title": error.title,
                "kind": error.kind,
                "severity": error.severity,
                "cause": error.cause,
                "explanation": ""
                if error.differences and error.cause != "wrong_parent"
                else error.explanation,
                "values": _values(error)[:_MAX_VALUES],
                "views": views,
            }
        )
    return rows, pictures


def _gravest(scores: Sequence[Score]) -> Iterator[tuple[int, Mistake]]:
    """Documents take turns, so that one disaster does not use up the report. An unread file lists nothing."""
    queues = [
        [(index, error) for error in score.worst_errors() if error.cause != "no_prediction"]
        for index, score in enumerate(scores)
    ]
    turns = [entry for turn in zip_longest(*queues) for entry in turn if entry][:MAX_ERRORS]
    yield from sorted(turns, key=lambda entry: (SEVERITIES.index(entry[1].severity), entry[0]))


def _values(error: Mistake) -> list[list[str]]:
    """Rows of field, expected, predicted and remark."""
    if error.differences:
        return [
            [printable(one.field), _cell(one.expected), _cell(one.predicted), one.explanation]
            for one in error.differences
        ]
    expected, predicted = dict(leaves(error.expected)), dict(leaves(error.predicted))
    return [
        [printable(name), _cell(expected.get(name)), _cell(predicted.get(name)), ""]
        for name in expected | predicted
    ]


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return printable(value, 400) if isinstance(value, str) and value.strip() else show(value, 400)


def _views(error: Mistake) -> list[dict[str, Any]]:
    """One crop for each page that matters: the values marked, their source, and the rest of the record."""
    marked = [place for one in error.differences for place in one.places if place.page == one.places[0].page]
    if not error.differences:
        marked = list(error.places)
    source = [place for one in error.differences for place in one.source if place.page == one.source[0].page]
    pages = list(dict.fromkeys(place.page for place in (*marked, *source, *error.places[:1])))[:3]
    kinds = {
        "marked": marked,
        "source": source,
        "context": [one for one in error.places if one not in marked],
    }
    return [{"page": page, **{name: _boxes(kinds[name], page) for name in kinds}} for page in sorted(pages)]


def _boxes(places: Sequence[Place], page: int) -> list[list[float]]:
    return [[round(edge, 1) for edge in place.box] for place in places if place.page == page][:_MAX_BOXES]
