"""The stressor vocabulary: switches that change the page, and tags that are measured from the result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from longlist.corpus.derived import PART
from longlist.corpus.document import Evidence, Record

SWITCHES = {
    "split_records": "A record's fields are printed in separate blocks, joined by a key.",
    "multi_row": "A record takes several lines: details or notes run on beneath its row.",
    "duplicates": "Restated, archived or prior-term entries look like records and do not count.",
    "multiple_tables": "Summaries, support tables and empty tables stand among the target tables.",
    "multi_column": "Tables, cards or prose run side by side.",
    "merged_cells": "Headings span a table's columns, and the rows beneath inherit from them.",
    "long_range_evidence": "A record needs values that are printed five or more pages apart.",
    "cross_section_join": "A record is assembled from separately labelled sections.",
    "headerless_continuation": "Column headings appear only on a table's first page.",
    "orphan_last_row": "A table's last row stands alone on a new page.",
    "row_split_across_pages": "A row of several lines continues overleaf.",
    "vertical_merges": "One cell serves many rows, also across a page break.",
    "carried_forward": "Carried- and brought-forward lines are shaped like data.",
    "negative_styles": "Negative numbers print as 12.00-, (12.00), [12.00] or 12.00 CR, with a legend.",
    "tight_columns": "Columns stand a space apart, without rules.",
    "superseded_rows": "Wrong rows, struck out or marked as replaced, stand above their replacements.",
    "late_corrections": "A notice at the end corrects earlier values; the corrected ones are the answer.",
    "watermark": "Large diagonal text lies behind the page.",
    "rotated_pages": "Pages lie sideways, by their content or by the /Rotate flag.",
    "broken_text_layer": "The page looks right, but its text layer maps to wrong characters, or to none.",
}
TAGS = {
    **SWITCHES,
    "page_breaks": "The answer is printed over more than one page.",
    "large_doc": "The document has at least 200 records or 30 pages.",
    "repeated_keys": "A row's own key recurs under other headings, so it does not identify the record.",
    "heterogeneous_record_list": "The list mixes several record types.",
    "ocr_condition": "A transcript was made by OCR of the page images.",
    "ocr_layout_condition": "An OCR transcript keeps the page's spacing instead of rewriting its tables.",
}

_KEYED = "a table with a key, which tells each row from all others, and two more columns"
_NEEDS = {
    "split_records": _KEYED,
    "cross_section_join": _KEYED,
    "long_range_evidence": f"{_KEYED}, and enough records to put five pages between a row and its second part",
    "late_corrections": "a table with a key, which tells each row from all others",
    "multi_column": "a table of four rows or more that is narrow enough for two panels",
    "vertical_merges": "a table with a `group`: a value that neighbouring rows share",
    "carried_forward": "a table of two rows or more, with a column of figures that has a total",
    "negative_styles": "a negative value, printed through `number` or `money`",
    **dict.fromkeys(
        ("headerless_continuation", "orphan_last_row", "row_split_across_pages"),
        "a table of two records or more",
    ),
}

PAGE_SWITCHES = ("watermark", "rotated_pages", "broken_text_layer")
"""These need no help from a template, so every family has them."""

TABLE_SWITCHES = (
    "multi_row",
    "duplicates",
    "multiple_tables",
    "merged_cells",
    "headerless_continuation",
    "orphan_last_row",
    "row_split_across_pages",
    "tight_columns",
    "superseded_rows",
)
"""These work on any template that prints its records with `table`."""

DISTANT = 5


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    chosen = set(names)
    return tuple(name for name in SWITCHES if name in chosen)


def need_of(switch: str) -> str:
    """What a switch cannot act without."""
    return _NEEDS.get(switch, "a table of records")


def tags(
    applied: Iterable[str], records: Sequence[Record], evidence: Sequence[Evidence], pages: int
) -> tuple[str, ...]:
    """The tags that are true of a document, given the switches that took effect on it."""
    found = set(applied)
    measured = {
        "page_breaks": len({item.page for item in evidence}) > 1,
        "large_doc": len(records) >= 200 or pages >= 30,
        "heterogeneous_record_list": len({str(record.get("record_type")) for record in records}) > 1,
    }
    if "long_range_evidence" in found and reach(evidence) < DISTANT:
        found.remove("long_range_evidence")
    return tuple(sorted(found.union(tag for tag, true in measured.items() if true)))


def reach(evidence: Iterable[Evidence]) -> int:
    """The most pages that part two values of one record, taking the nearest printings of each."""
    pages: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for item in evidence:
        if item.read_as != PART:
            pages[item.record][item.field].add(item.page)
    return max(
        (max(map(min, one.values())) - min(map(max, one.values())) for one in pages.values()), default=0
    )
