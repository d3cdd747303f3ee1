"""The HTML report. Each page of a PDF is stored once and cropped in the browser, so errors cost little."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from longlist.corpus.reader import Corpus
from longlist.evaluate.mistakes import CAUSES, SEVERITIES, Mistake
from longlist.evaluate.report.cards import ErrorCards
from longlist.evaluate.report.crops import CroppedPdf, pages_of
from longlist.evaluate.results import USABLE, Score
from longlist.evaluate.score.summary import part_labels, summarise
from longlist.support import charts
from longlist.support.display import counted, printable
from longlist.support.webpages import page_templates

MAX_ERRORS = 20_000
MAX_PICTURE_BYTES = 30 * 2**20

_WORST = 5  # Documents, and causes, on the first screen.
_SCRIPTS = ("crops.js", "cards.js", "search.js", "tables.js", "report.js")  # They run as one, in this order.


def render(corpus: Corpus, scores: Sequence[Score], title: str) -> str:
    summary = summarise(scores)
    errors, pictures = _errors(corpus, scores)
    data = {
        "documents": [printable(score.id, 2000) for score in scores],
        "causes": CAUSES,
        "parts": list(summary.get("by_part", ())),
        "errors": errors,
        "pictures": pictures,
    }
    script = "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    template = page_templates(__package__).get_template("report.html")
    return template.render(
        title=title,
        summary=summary,
        scores=scores,
        causes=CAUSES,
        worst=_worst_first(scores)[:_WORST],
        commonest=[name for name in summary["causes"] if name != "unknown"][:_WORST],
        listed=sum(error["count"] for error in errors),
        by_stressor=charts.bars(
            "Exact-record recall by stressor", _points(summary["by_stressor"], ranked=True)
        ),
        by_position=charts.line(
            "Exact-record recall by position",
            _points(summary["by_position"]),
            axis="percent of the way through the list",
        ),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data,
    )


def _points(groups: dict[str, Any], *, ranked: bool = False) -> list[charts.Point]:
    points = [
        charts.Point(label, group["exact_record_recall"], f"of {group['ground_truth_count']:,} records")
        for label, group in groups.items()
    ]
    if ranked:
        return sorted(points, key=lambda point: point.value)
    return [point._replace(label=point.label.removesuffix("%")) for point in points]


def _worst_first(scores: Sequence[Score]) -> list[Score]:
    incomplete = (score for score in scores if not score.complete)
    return sorted(incomplete, key=lambda score: (score.exact_record_f1, -len(score.errors), score.f1))


def _errors(corpus: Corpus, scores: Sequence[Score]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The cards, gravest first, and the pictures of their pages, by document and page."""
    instances, labels = {one.id: one for one in corpus.instances}, part_labels(scores)
    cards: list[dict[str, Any]] = []
    pictures: dict[str, Any] = {}
    budget, listed = MAX_PICTURE_BYTES, _listed(scores)
    # Those with few errors come first, and leave what they do not need of their share to the others.
    for turn, index in enumerate(sorted(listed, key=lambda index: len(listed[index]))):
        score, instance = scores[index], instances[scores[index].id]
        main = next((one.name for one in score.parts if one.main), "")
        with pages_of(instance.path("pdf") if instance.has("pdf") else None) as pages:
            maker = ErrorCards(instance, pages)
            own = [
                maker.of(error)
                | {"document": index, "part": labels.get((score.family, error.part or main), ""), "count": 1}
                for error in listed[index]
            ]
            drawn = _pictures(pages, own, budget / (len(listed) - turn))
        budget -= sum(len(one["source"]) for one in drawn.values() if one)
        pictures |= {f"{index}/{page}": one for page, one in drawn.items()}
        cards += own
    cards += (_unread(score) | {"document": index} for index, score in enumerate(scores) if _is_unread(score))
    return sorted(cards, key=lambda one: (SEVERITIES.index(one["severity"]), one["document"])), pictures


def _listed(scores: Sequence[Score]) -> dict[int, list[Mistake]]:
    """Documents take turns, so that one disaster does not use up the report."""
    queues = [
        [(index, error) for error in score.worst_errors()]
        for index, score in enumerate(scores)
        if not _is_unread(score)
    ]
    listed = defaultdict(list)
    for index, error in [entry for turn in zip_longest(*queues) for entry in turn if entry][:MAX_ERRORS]:
        listed[index].append(error)
    return listed


def _pictures(pages: CroppedPdf, cards: Sequence[dict[str, Any]], budget: float) -> dict[int, Any]:
    pictures: dict[int, Any] = {}
    for card in cards:
        for page in filter(None, [card["wholePage"], *(one["page"] for one in card["boxes"])]):
            if page not in pictures and budget > 0:
                pictures[page] = picture = pages.picture(page)
                budget -= len(picture["source"]) if picture else 0
    return pictures


def _is_unread(score: Score) -> bool:
    return score.status not in USABLE


def _unread(score: Score) -> dict[str, Any]:
    """One card stands for all the errors of a prediction that could not be used."""
    return {
        "title": f"all {counted(score.ground_truth_count, 'record')} missing",
        "kind": "missing",
        "severity": "critical",
        "cause": "no_prediction",
        "explanation": printable(f"{score.status}: {score.reason}", 500),
        "part": "",
        "count": len(score.errors),
        **{name: [] for name in ("values", "record", "printed", "boxes")},
    }
