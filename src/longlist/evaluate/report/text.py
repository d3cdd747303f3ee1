"""Scores as plain text for a terminal or a log."""

from collections.abc import Mapping, Sequence
from typing import Any

from longlist.evaluate.mistakes import CAUSES, SEVERITIES
from longlist.evaluate.results import Score
from longlist.evaluate.score.summary import summarise
from longlist.support.display import aligned, counted, percent, printable

_ERRORS = 5
_FIELDS = 5
_NOTES = 10


def render(scores: Sequence[Score]) -> str:
    summary = summarise(scores)
    sections = [
        _headline(summary, sum(bool(score.unscored) for score in scores)),
        _documents(scores),
        _parts(summary.get("by_part", {})),
        _carriers(summary.get("by_carrier", {})),
        *(_slice(name, summary[f"by_{name}"]) for name in ("config", "role", "family", "stressor")),
        _positions(summary["by_position"]),
        _fields(summary["by_field"]),
        _table(
            ["Likely cause", "Errors"], [[CAUSES[name], f"{n:,}"] for name, n in summary["causes"].items()]
        ),
        _worst(scores),
        _notes(scores),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _headline(summary: Mapping[str, Any], list_only: int) -> list[str]:
    records = f"{summary['exact_record_matches']:,} of {counted(summary['ground_truth_count'], 'record')}"
    if summary["ocr_ceiling"] is not None:
        records += f"; OCR ceiling {percent(summary['ocr_ceiling'])}"
    caveat = f" ({list_only:,} scored on the main list alone)" if list_only else ""
    return [
        f"Exact-record recall  {percent(summary['exact_record_recall'])} ({records})",
        f"Complete documents   {summary['complete_documents']:,} of {summary['documents']:,}{caveat}",
        f"Field F1             {percent(summary['weighted_f1'])} micro, {percent(summary['avg_f1'])} macro",
        f"Errors               {', '.join(f'{n:,} {name}' for name, n in summary['severities'].items())}",
        f"Rules                {summary['rules']}",
    ]


def _documents(scores: Sequence[Score]) -> list[str]:
    audited = any(score.ocr_ceiling is not None for score in scores)
    rows = [
        [
            score.id,
            score.result,
            f"{score.exact_record_matches:,}/{score.ground_truth_count:,}",
            percent(score.exact_record_recall),
            *([percent(score.ocr_ceiling)] if audited else []),
            percent(score.f1),
            f"{score.severities['critical']:,}",
        ]
        for score in scores
    ]
    ceiling = ["Ceiling"] if audited else []
    return _table(["Document", "Result", "Exact", "Recall", *ceiling, "Field F1", "Critical"], rows)


def _parts(parts: Mapping[str, Any]) -> list[str]:
    rows = [
        [
            name + (" (main list)" if one["main"] else ""),
            f"{one['complete_documents']:,}/{one['scored_documents']:,}",
            f"{one['exact']:,}/{counted(one['expected'], one['unit'])}",
            percent(one["recall"]),
            f"{one['predicted']:,}",
            f"{one['misplaced']:,}",
        ]
        if one["scored_documents"]
        else [name, "not scored", "-", "-", "-", "-"]
        for name, one in parts.items()
    ]
    table = [["Part", "Complete", "Exact", "Recall", "Predicted", "Wrong parent"], *rows]
    if not any(one["misplaced"] for one in parts.values()):
        table = [row[:-1] for row in table]
    return _table(table[0], table[1:])


def _carriers(carriers: Mapping[str, Any]) -> list[str]:
    rows = [
        [name, f"{one['found']:,}/{one['values']:,}", percent(one["recall"])]
        for name, one in carriers.items()
    ]
    return _table(["Carrier", "Values found", "Recall"], rows)


def _slice(name: str, groups: Mapping[str, Any]) -> list[str]:
    rows = [
        [
            label,
            f"{group['complete_documents']}/{group['documents']}",
            percent(group["exact_record_recall"]),
            percent(group["weighted_f1"]),
        ]
        for label, group in groups.items()
    ]
    # Slices that all hold the same documents only repeat the headline.
    distinct = {
        (group["documents"], group["ground_truth_count"], group["found"]) for group in groups.values()
    }
    return _table([name.capitalize(), "Complete", "Recall", "Field F1"], rows) if len(distinct) > 1 else []


def _positions(parts: Mapping[str, Any]) -> list[str]:
    if all(part["exact_record_recall"] == 1 for part in parts.values()):
        return []
    recalls = [percent(part["exact_record_recall"]) for part in parts.values()]
    return _table(["Position", *parts], [["Recall", *recalls]])


def _fields(fields: Mapping[str, Any]) -> list[str]:
    weak = sorted(
        (one["f1"], name) for name, one in fields.items() if one["f1"] < 1 and one["total_gold_field_pairs"]
    )
    rows = [[name, percent(fields[name]["recall"]), percent(f1)] for f1, name in weak[:_FIELDS]]
    return _table(["Weakest fields", "Recall", "F1"], rows)


def _worst(scores: Sequence[Score]) -> list[str]:
    """The gravest errors, taking turns between documents."""
    ranked = sorted(
        (SEVERITIES.index(error.severity), turn, index, f"{score.id}\n{error}")
        for index, score in enumerate(scores)
        for turn, error in enumerate(score.worst_errors()[:_ERRORS])
        if error.cause != "no_prediction"
    )
    by_document: dict[str, list[str]] = {}
    for *_, text in ranked[:_ERRORS]:
        name, _, diff = text.partition("\n")
        by_document.setdefault(name, []).append(diff)
    lines = [line for name, diffs in by_document.items() for line in (f"In {printable(name)}:", *diffs)]
    more = sum(len(score.errors) for score in scores) - _ERRORS
    return (
        [*lines, f"... and {more:,} more; see them with --html FILE or --json"]
        if lines and more > 0
        else lines
    )


def _notes(scores: Sequence[Score]) -> list[str]:
    """Each remark once, with the documents that it concerns; failures first."""
    remarks: dict[str, list[str]] = {}
    for score in scores:
        if score.status != "ok":
            remarks.setdefault(f"{score.status}: {score.reason}", []).append(score.id)
    for score in scores:
        for note in score.notes():
            remarks.setdefault(note, []).append(score.id)
    lines = [
        printable(f"{ids[0]}{f' and {len(ids) - 1} more' if ids[1:] else ''}: {remark}", 500)
        for remark, ids in remarks.items()
    ]
    return [
        *lines[:_NOTES],
        *([f"... and {len(lines) - _NOTES} more notes in --json"] if lines[_NOTES:] else []),
    ]


def _table(headings: list[str], rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    cells = [[printable(cell, 60) for cell in row] for row in (headings, *rows)]
    return aligned(cells, ends_in_words=False).split("\n")
