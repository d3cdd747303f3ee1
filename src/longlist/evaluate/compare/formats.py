"""A comparison as text, JSON, Markdown and JUnit XML. Text from predictions stays text in each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice, zip_longest
from typing import Any

from longlist.evaluate.compare.comparison import Comparison, DocumentChange, Metric
from longlist.evaluate.compare.intervals import CONFIDENCE, LARGE_FALL, points
from longlist.evaluate.compare.junit import JunitCase, Outcome, suite
from longlist.support.display import aligned, counted, percent, printable

FORMAT_VERSION = 1
OUR_MARKDOWN = (
    r"### Not compared: bad input\n\n`[^\n]*`\n\Z|"
    r"### [^\n]* newly broken, [^\n]*\n\n\|  \| baseline \| run .*(?:points\.|row fails\.|</details>)\n\Z"
)
"""Matches the Markdown of this release and of earlier ones."""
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
_FAILURES = {
    "lacking": "Why the baseline has no usable answer",
    "failures": "Calls without a whole prediction",
    "lost": "Parts of the answer that went missing",
}
_VERDICTS = {"pass": "No regression", "regression": "Regression", "inconclusive": "Inconclusive"}
_SHOWN, _NAMED = 20, 5
_MARKDOWN_SECTION = 7_500
"""Characters. Eight sections must fit in a comment on a pull request, which GitHub limits to 65,536."""


def headline(comparison: Comparison, quote: Callable[[str], str] = str) -> str:
    """The verdict and its grounds. `quote` keeps a document's id from being read as markup."""
    counts = (
        f"{counted(comparison.count('broken'), 'record')} newly broken, {comparison.count('fixed'):,} fixed"
    )
    if added := comparison.count("added"):
        counts += f", {counted(added, 'new extra row')}"
    verdict, grounds = _VERDICTS[comparison.verdict], [*_grounds(comparison, quote), counts]
    if lacking := comparison.lacking:
        total = len(comparison.documents)
        verdict += f" in {total - len(lacking):,} of {counted(total, 'document')}"
        names = ", ".join(quote(printable(name, 80)) for name in lacking[:_NAMED])
        more = f" and {len(lacking) - _NAMED:,} more" if len(lacking) > _NAMED else ""
        grounds.append(f"the baseline has no usable answer for {names}{more}")
    if comparison.unscored:
        grounds.append(
            f"neither run gives {', '.join(quote(printable(name, 80)) for name in comparison.unscored)}"
        )
    return f"{verdict}: {'; '.join(grounds)}"


def _grounds(comparison: Comparison, quote: Callable[[str], str]) -> Iterator[str]:
    if comparison.calls_after.worse_than(comparison.calls_before):
        yield f"failed calls went from {comparison.calls_before} to {comparison.calls_after}"
    elif comparison.fails_more:
        yield f"more calls fail on {counted(sum(one.fails_more for one in comparison.documents), 'document')}"
    lost = Counter(name for one in comparison.documents for name in one.lost)
    for name, count in lost.items():
        yield f"{quote(printable(name, 80))} went missing from {counted(count, 'document')}"
    if comparison.verdict != "inconclusive":
        return
    if comparison.nothing_right:
        yield "neither run has one record right, so no fall could show"
    if falls := [-metric.change.at_worst for metric in comparison.metrics if metric.unclear]:
        fall = points(max(falls)).lstrip("+")
        yield f"the interval is too wide to rule out a fall of {fall} points, so run both with more --repeats"


def as_text(comparison: Comparison) -> str:
    lines = [headline(comparison), "", aligned(_rows(comparison)), "", _method(comparison)]
    for title, entries, total in _sections(comparison.documents):
        lines += ["", f"{title}: {total:,}", *entries, *_rest(total - len(entries))]
    return "\n".join(lines)


def as_markdown(comparison: Comparison) -> str:
    head, *rows = (f"| {' | '.join(row)} |" for row in _rows(comparison, _cell))
    verdict = headline(comparison, _code)
    lines = [f"### {verdict}", "", head, "|---|--:|--:|--:|---|", *rows, "", _method(comparison)]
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
        "verdict": comparison.verdict,
        "regression": comparison.regression,
        "headline": headline(comparison),
        "baseline_lacks": comparison.lacking,
        "failed_calls": _calls_json(comparison),
        "large_fall": LARGE_FALL,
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
    """A case for each judged figure and each document. Some case fails exactly if the gate does."""
    failing, cases = comparison.verdict != "pass", []
    for metric in comparison.metrics:
        if metric.judged:
            failed = metric.regressed or metric.unclear or comparison.nothing_right
            detail = f"{headline(comparison)}\n{_method(comparison)}"
            cases.append(JunitCase("metrics", metric.name, _outcome(failed), _movement(metric), detail))
    calls = f"failed calls went from {comparison.calls_before} to {comparison.calls_after}"
    cases.append(
        JunitCase("metrics", "failed_calls", _outcome(comparison.fails_more), calls, headline(comparison))
    )
    for document in comparison.documents:
        sections = _sections([document])
        detail = "\n".join("\n".join([f"{title}: {total:,}", *entries]) for title, entries, total in sections)
        worse = bool(
            document.broken
            or document.added
            or document.lost
            or document.recall.regressed
            or document.fails_more
        )
        outcome, message = _outcome(failing and worse), _movement(document.recall)
        if document.lacking:
            outcome = "failure" if comparison.strict else "skipped"
            message = "not compared: the baseline has no usable answer"
        elif document.lost:
            message = f"went missing: {', '.join(document.lost)}"
        elif document.fails_more:
            message = f"failed calls went from {document.calls_before} to {document.calls_after}"
        cases.append(JunitCase("documents", document.id, outcome, message, detail))
    return suite(cases)


def refusal_as_markdown(problem: str) -> str:
    return f"### Not compared: bad input\n\n{_code(printable(problem, 2000))}\n"


def refusal_as_json(problem: str) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "verdict": "bad_input", "headline": problem}


def refusal_as_junit(problem: str) -> str:
    return suite([JunitCase("input", "runs_can_be_compared", "failure", problem)])


def _outcome(failed: bool) -> Outcome:
    return "failure" if failed else "pass"


def _code(line: str) -> str:
    return "`{}`".format(line.replace("`", "'"))


def _cell(line: str) -> str:
    return _code(line).replace("|", "\\|")


def _rows(comparison: Comparison, quote: Callable[[str], str] = str) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("", "baseline", "run", "change, points", "")]
    for metric in comparison.metrics:
        shares = percent(metric.before), percent(metric.after)
        rows.append((_label(metric, quote), *shares, str(metric.change), _verdict(metric)))
    calls = str(comparison.calls_before), str(comparison.calls_after)
    return [*rows, ("failed calls", *calls, "", "regression" if comparison.fails_more else "")]


def _label(metric: Metric, quote: Callable[[str], str] = str) -> str:
    return f"exact F1 of {quote(printable(metric.part, 60))}" if metric.part else _LABELS[metric.name]


def _verdict(metric: Metric) -> str:
    if metric.regressed:
        return "regression"
    if metric.unclear:
        return "too wide to tell"
    if not metric.judged or metric.change.value >= 0:
        return ""
    return "within tolerance" if metric.change.at_best < 0 else "within noise"


def _movement(metric: Metric) -> str:
    shares = f"from {percent(metric.before)} to {percent(metric.after)}"
    return f"{_label(metric)} went {shares}: {metric.change} points"


def _method(comparison: Comparison) -> str:
    old, new = comparison.baseline.repeats, comparison.run.repeats
    noise = (
        f"In brackets: {CONFIDENCE:.0%} Welch intervals for run-to-run noise, from {old} and {new} repeats."
    )
    if old == new == 1:
        noise = "With one repeat of each run, no noise is allowed for."
    if comparison.calls_before.unusable or comparison.calls_after.unusable:
        noise += " A call without an answer counts in the shares only if its document has no other."
    strict = " Strict: any newly broken record or new extra row fails." if comparison.strict else ""
    return f"{noise} Tolerance: {points(comparison.tolerance).lstrip('+')} points.{strict}"


def _sections(documents: Sequence[DocumentChange]) -> Iterator[tuple[str, list[str], int]]:
    """Each non-empty list's title, first entries and length."""
    for kind, title in (_FAILURES | _KINDS).items():
        lists = [[(document.id, item) for item in getattr(document, kind)] for document in documents]
        if total := sum(map(len, lists)):
            # Taken in turns, so that one ruined document does not hide a single record in another.
            turns = (entry for turn in zip_longest(*lists) for entry in turn if entry)
            shown = sorted(islice(turns, _SHOWN), key=lambda entry: entry[0])
            yield title, [_entry(kind, name, item) for name, item in shown], total


def _entry(kind: str, document: str, item: Any) -> str:
    if kind in _FAILURES:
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
        "unclear": metric.unclear,
    }


def _calls_json(of: Comparison | DocumentChange) -> dict[str, Any]:
    return {"baseline": asdict(of.calls_before), "run": asdict(of.calls_after), "regressed": of.fails_more}


def _document_json(document: DocumentChange) -> dict[str, Any]:
    steady = {
        kind: [one.as_json() for one in getattr(document, kind)] for kind in _KINDS if kind != "unsteady"
    }
    return {
        "id": document.id,
        "exact_record_recall": _metric_json(document.recall),
        "failures": list(document.failures),
        "failed_calls": _calls_json(document),
        "baseline_lacks": list(document.lacking),
        **({"lost_parts": list(document.lost)} if document.lost else {}),
        **steady,
        "unsteady": [
            {**one.mistake.as_json(), "baseline": one.before, "run": one.after} for one in document.unsteady
        ],
    }
