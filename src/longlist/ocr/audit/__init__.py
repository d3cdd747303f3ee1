"""Which target values a transcript holds at their own places, and so the best score that it allows."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from longlist.corpus.document import Document
from longlist.corpus.transcript import split
from longlist.ocr.audit.alignment import losses
from longlist.ocr.audit.marks import Mark, collect
from longlist.ocr.audit.reasons import Loss, described
from longlist.ocr.audit.text import Text, labels
from longlist.support.errors import Error

FORMAT_VERSION = 1


def audit(document: Document, transcript: str, condition: str) -> dict[str, Any]:
    """The audit file of one transcript. A value is a miss when none of its printings survives whole."""
    if document.records and not document.evidence:
        raise Error(f"{document.id}: has no evidence to audit against; make it with `longlist generate`")
    marks, printings = collect(document)
    pages: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        pages[mark.page].append(mark)
    written = split(transcript)
    texts = {number: Text(written.get(number, "")) for number in pages}
    attached = labels(marks, texts)
    lost: dict[Mark, Loss] = {}
    for number, page in pages.items():
        lost |= losses(page, texts[number], attached)
    misses = [
        {"record": record, "field": field, **described(copies[0], lost)}
        for (record, field), copies in sorted(printings.items())
        if all(any(mark in lost for mark in copy) for copy in copies)
    ]
    records = len(document.records)
    intact = records - len({miss["record"] for miss in misses})
    return {
        "format_version": FORMAT_VERSION,
        "condition": condition,
        "values": len(printings),
        "values_lost": len(misses),
        "records": records,
        "records_intact": intact,
        "ceiling": intact / records if records else 1.0,
        "complete": not misses,
        "misses": misses,
    }


def agrees(stored: Mapping[str, Any], fresh: Mapping[str, Any]) -> bool:
    """Whether a stored audit says what a new one does. Those of earlier releases give no reasons."""
    bare = [
        {key: value for key, value in miss.items() if key not in ("reason", "explanation")}
        for miss in fresh["misses"]
    ]
    return stored in (fresh, {**fresh, "misses": bare})
