"""A comparison as text, JSON, Markdown and JUnit XML. Text from predictions stays text in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice, zip_longest
from typing import Any
from xml.etree import ElementTree

from longlist.evaluate.compare.comparison import Comparison, DocumentChange, Metric
from longlist.evaluate.compare.intervals import CONFIDENCE, points
from longlist.support.display import counted, percent, printable

FORMAT_VERSION = 1
_LABELS = {
    "exact_record_recall": "exact-record recall",
    "exact_record_f1": "exact-record F1",
    "complete_documents": "complete documents",
}
_KINDS = {
    "broken": "Newly broken records",
    "added": "New extra rows",
    "fixed": "Newly fixed records (as they were)",
    "removed": "Extra rows now gone",
    "unsteady": "Records that vary between repeats",
}
_SHOWN = 20
_MARKDOWN_SECTION = 10_000
"""Characters. Six sections must fit in a comment on a pull request, which GitHub limits to 65,536."""


def headline(comparison: Comparison) -> str:
    counts = (
        f"{counted(comparison.count('broken'), 'record')} newly broken, {comparison.count('fixed'):,} fixed"
    )
    if added := comparison.count("added"):
        counts += f", {counted(added, 'new extra row')}"
    return f"{'Regression' if comparison.regression else 'No regression'}: {counts}"


def as_text(comparison: Comparison) -> str:
    lines = [headline(comparison), "", aligned(_rows(comparison)), "", _method(comparison)]
    for title, entries, total in _sections(comparison.documents):
        lines += ["", f"{title}: {total:,}", *entries, *_rest(total - len(entries))]
    return "\n".join(lines)


def as_markdown(comparison: Comparison) -> str:
    head, *rows = (f"| {' | '.join(row)} |" for row in _rows(comparison))
    lines = [f"### {headline(comparison)}", "", head, "|---|--:|--:|--:|---|", *rows, "", _method(comparison)]
    for title, entries, total in _sections(comparison.documents):
        while len(entries) > 1 and sum(map(len, entries)) > _MARKDOWN_SECTION:
            entries.pop()
        body = "\n".join(["\n".join(entries)[:_MARKDOWN_SECTION], *_rest(total - len(entries))])
        # Nothing inside a fence is markup, a link or a mention, provided that nothing inside can close it.
        body = re.sub(r"`{3,}", lambda run: "\\u0060" * min(len(run[0]), 3), body)
        lines += [
            "",
            f"<details><summary>{title}: {total:,}</summary>",
            "",
            "```diff",
            body,
            "```",
            "",
            "</details>",
        ]
    return "\n".join(lines) + "\n"


def as_json(comparison: Comparison) -> dict[str, Any]:
    runs = {"baseline": comparison.baseline, "run": comparison.run}
    return {
        "format_version": FORMAT_VERSION,
        "regression": comparison.regression,
        "corpus_digest": comparison.run.corpus_digest,
        "rules": comparison.rules,
        "tolerance": comparison.tolerance,
        "strict": comparison.strict,
        "confidence": CONFIDENCE,
        **{name: {"extractor": run.extractor, "repeats": run.repeats} for name, run in runs.items()},
        "metrics": {metric.name: _metric_json(metric) for metric in comparison.metrics},
        "counts": {kind: comparison.count(kind) for kind in _KINDS},
        "documents": [_document_json(document) for document in comparison.documents],
    }


def as_junit(comparison: Comparison) -> str:
    """A case for each judged metric and each document. One fails only if the comparison does."""
    suite = ElementTree.Element("testsuite", name="longlist compare", errors="0", skipped="0")

    def case(group: str, name: str, failed: bool, message: str, detail: str) -> None:
        element = ElementTree.SubElement(
            suite, "testcase", classname=f"longlist.{group}", name=printable(name)
        )
        if failed:
            ElementTree.SubElement(element, "failure", message=message).text = detail
        else:
            ElementTree.SubElement(element, "system-out").text = f"{message}\n{detail}"

    for metric in comparison.metrics:
        if metric.judged:
            case("metrics", metric.name, metric.regressed, _movement(metric), _method(comparison))
    for document in comparison.documents:
        worse = bool(document.broken or document.added or document.recall.regressed)
        sections = _sections([document])
        detail = "\n".join("\n".join([f"{title}: {total:,}", *entries]) for title, entries, total in sections)
        case("documents", document.id, comparison.regression and worse, _movement(document.recall), detail)
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A plain table. The first and last columns hold words and sit left; figures between them sit right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<", *">" * (len(widths) - 2), "<"]
    lines = ("  ".join(map("{:{}{}}".format, row, sides, widths)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def _rows(comparison: Comparison) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("", "baseline", "run", "change, points", "")]
    for metric in comparison.metrics:
        shares = percent(metric.before), percent(metric.after)
        rows.append((_LABELS[metric.name], *shares, str(metric.change), _verdict(metric)))
    return rows


def _verdict(metric: Metric) -> str:
    if metric.regressed:
        return "regression"
    if not metric.judged or metric.change.value >= 0:
        return ""
    return "within tolerance" if metric.change.at_best < 0 else "within noise"


def _movement(metric: Metric) -> str:
    shares = f"from {percent(metric.before)} to {percent(metric.after)}"
    return f"{_LABELS[metric.name]} went {shares}: {metric.change} points"


def _method(comparison: Comparison) -> str:
    old, new = comparison.baseline.repeats, comparison.run.repeats
    noise = (
        f"In brackets: {CONFIDENCE:.0%} Welch intervals for run-to-run noise, from {old} and {new} repeats."
    )
    if old == new == 1:
        noise = "With one repeat of each run, no noise is allowed for."
    strict = " Strict: any newly broken record or new extra row fails." if comparison.strict else ""
    return f"{noise} Tolerance: {points(comparison.tolerance).lstrip('+')} points.{strict}"


def _sections(documents: Sequence[DocumentChange]) -> Iterator[tuple[str, list[str], int]]:
    """Each non-empty list's title, first entries and length."""
    for kind, title in {"failures": "Calls without a whole prediction", **_KINDS}.items():
        lists = [[(document.id, item) for item in getattr(document, kind)] for document in documents]
        if total := sum(map(len, lists)):
            # Taken in turns, so that one ruined document does not hide a single record in another.
            turns = (entry for turn in zip_longest(*lists) for entry in turn if entry)
            shown = sorted(islice(turns, _SHOWN), key=lambda entry: entry[0])
            yield title, [_entry(kind, name, item) for name, item in shown], total


def _entry(kind: str, document: str, item: Any) -> str:
    if kind == "failures":
        return printable(f"! {document}: {item}", 400)
    note = f" (right in {item.before:.0%} of repeats, now {item.after:.0%})" if kind == "unsteady" else ""
    first, *rest = str(item.mistake if note else item).split("\n")
    return "\n".join(printable(line, 400) for line in [f"{first[0]} {document}:{first[1:]}{note}", *rest])


def _rest(count: int) -> list[str]:
    return [f"... and {count:,} more; --json lists all"] if count else []


def _metric_json(metric: Metric) -> dict[str, Any]:
    return {
        "baseline": metric.before,
        "run": metric.after,
        "change": asdict(metric.change),
        "regressed": metric.regressed,
    }


def _document_json(document: DocumentChange) -> dict[str, Any]:
    steady = {
        kind: [one.as_json() for one in getattr(document, kind)] for kind in _KINDS if kind != "unsteady"
    }
    return {
        "id": document.id,
        "exact_record_recall": _metric_json(document.recall),
        "failures": list(document.failures),
        **steady,
        "unsteady": [
            {**one.mistake.as_json(), "baseline": one.before, "run": one.after} for one in document.unsteady
        ],
    }
