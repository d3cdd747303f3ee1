"""For each switch, a measurement of the finished document that shows whether the switch did what it says."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as c

from longlist.corpus.derived import with_parts
from longlist.corpus.document import FIELD, TYPE, Box, Document, item_of, leaves, rows
from longlist.generator.family.stressors import DISTANT, reach
from longlist.generator.paginate.own_tables import TIGHT
from longlist.generator.prove.recheck import recheck

Place = tuple[int, Box]
_WORD_SPACE = 2.9  # points: values that stand closer are in one cell
_TABLE = re.compile(r'<table\b.*?</table>|<div class="typed .*?</div>\n</div>', re.DOTALL)


def served(document: Document) -> dict[Place, set[int]]:
    """The records that each printed value belongs to, in reading order. A parent's serve all those within it."""
    within: defaultdict[str, list[int]] = defaultdict(list)
    for record, (path, _) in enumerate(rows(document.answer, document.main_list)):
        while path := item_of(path.rpartition(".")[0]):
            within[path].append(record)
    lines = [(item.page, item.box, [item.record]) for item, *_ in with_parts(document.evidence)]
    lines += [
        (part.page, part.box, within[owner])
        for part in document.other_evidence
        if (owner := item_of(part.field)) in within
    ]
    places: defaultdict[Place, set[int]] = defaultdict(set)
    for page, box, records in sorted(lines, key=lambda line: (line[0], line[1][1], line[1][0])):
        places[page, box].update(records)
    return places


def _has_more_tables(document: Document, plain: Document) -> bool:
    """A moved page break can save as many pieces of table as the switch adds, so new headings count too."""
    if len(_TABLE.findall(document.html)) > len(_TABLE.findall(plain.html)):
        return True
    return bool(_headings(document) - _headings(plain))


def _headings(document: Document) -> set[str]:
    return {" ".join(text.split()) for text in re.findall("<th[^>]*>([^<]*)</th>", document.html)}


def _lines(document: Document) -> list[list[tuple[Place, set[int]]]]:
    lines: defaultdict[tuple[int, int], list[tuple[Place, set[int]]]] = defaultdict(list)
    for (page, box), records in served(document).items():
        lines[page, round(box[3] / 3)].append(((page, box), records))
    return [sorted(line, key=lambda entry: entry[0][1][0]) for line in lines.values()]


def _pages(document: Document) -> list[str]:
    return document.html.split('<div class="page ')[1:]


def _kinds(document: Document) -> set[str]:
    return {decoy.kind for decoy in document.decoys}


def _is_split(document: Document, plain: Document) -> bool:
    """Whether, for many records, a line of some other record stands between two of their own."""
    last: dict[int, int] = {}
    parted = set()
    for number, line in enumerate(_lines(document)):
        fewest = min(len(records) for _, records in line)
        for record in {record for _, records in line if len(records) == fewest for record in records}:
            if number - last.get(record, number) > 1:
                parted.add(record)
            last[record] = number
    return len(parted) >= len(document.records) / 10 or _is_side_by_side(document, plain)


def _is_multi_row(document: Document, plain: Document) -> bool:
    def stacked(one: Document) -> int:
        owners = [min((records for _, records in line), key=len) for line in _lines(one)]
        return one.html.count('class="below') + sum(first == second for first, second in pairwise(owners))

    return stacked(document) > stacked(plain)


def _is_side_by_side(document: Document, plain: Document) -> bool:
    return document.html.count('class="beside"') > plain.html.count('class="beside"')


def _has_spans(document: Document, plain: Document) -> bool:
    spans = re.compile(r'colspan=|class="(?:band|caption|over)"')
    return (
        len(spans.findall(document.html)) > len(spans.findall(plain.html)) or 'class="band"' in document.html
    )


def _is_headerless(document: Document, plain: Document) -> bool:
    def bare(one: Document) -> int:
        return sum(table.startswith("<table") and "<thead" not in table for table in _TABLE.findall(one.html))

    if (
        '<tr class="head' not in document.html and '<div class="typed' not in document.html
    ):  # A table as written.
        return bare(document) > bare(plain)
    firsts = (_TABLE.search(page) for page in _pages(document)[1:])
    return any(
        table and " grid" in table[0].replace('"', " ") and 'class="head' not in table[0] for table in firsts
    )


def _has_orphan(document: Document, plain: Document) -> bool:
    owners: defaultdict[int, list[set[int]]] = defaultdict(list)
    for (page, _), records in served(document).items():
        owners[page].append(records)
    return any(
        number > 1 and owners[number] and set.intersection(*owners[number]) and html.count('class="data') <= 1
        for number, html in enumerate(_pages(document), 1)
    )


def _has_split_row(document: Document, plain: Document) -> bool:
    """Whether a page ends inside a row: a record has values on both sides, or lines beneath it go overleaf."""
    kinds = [re.findall(r'class="(data|below)', page) for page in _pages(document)]
    if any(page[:1] == ["below"] for page in kinds):
        return True
    if not any(kinds):  # The template writes its own tables.
        own = {(page, *records) for (page, _), records in served(document).items() if len(records) == 1}
        return any((page + 1, record) in own for page, record in own)
    printed = {(item.record, item.field, item.page): item.text for item, *_ in with_parts(document.evidence)}
    return any(
        printed.get((record, field, page + 1), text) != text
        for (record, field, page), text in printed.items()
    )


def _merges_downwards(document: Document, plain: Document) -> bool:
    """Whether values of several records stand on the same line as a value of just the first."""

    def merged(one: Document) -> int:
        return sum(any(line[0][1] > records for _, records in line) for line in _lines(one))

    # In a mixed list a row's key already serves more records than its other cells; then count the printings.
    return merged(document) > merged(plain) or (
        merged(document) > 0 and len(served(document)) < len(served(plain))
    )


def _carries_forward(document: Document, plain: Document) -> bool:
    lines = [decoy for decoy in document.decoys if decoy.kind == "carried_forward"]
    return any(a.values == b.values and a.fragments[0].page < b.fragments[0].page for a, b in pairwise(lines))


def _has_odd_negatives(document: Document, plain: Document) -> bool:
    negative = {
        (index, field)
        for index, record in enumerate(document.records)
        for field, value in leaves(record)
        if isinstance(value, int | float) and value < 0
    }
    texts = [item.text for item in document.evidence if (item.record, item.field) in negative]
    return any(text.endswith(("-", ")", "]", "CR")) for text in texts) and "running legend" in document.html


def _is_tight(document: Document, plain: Document) -> bool:
    def gap(one: Document) -> float:
        """Among the narrower ones, as a tight table that fills the page opens its other gaps wide."""
        lines = [[box for (_, box), _ in line] for line in _lines(one)]
        gaps = [right[0] - left[2] for line in lines for left, right in pairwise(line)]
        wide = sorted(gap for gap in gaps if gap > _WORD_SPACE)
        return wide[len(wide) // 10] if wide else 0

    is_marked = "grid tight" in document.html or f"<table {TIGHT}" in document.html
    return is_marked and (gap(document) < gap(plain) or not gap(plain))


def _corrects_later(document: Document, plain: Document) -> bool:
    wrong = [part for decoy in document.decoys if decoy.kind == "corrected" for part in decoy.fragments[:1]]
    return any(
        item.field == part.field and item.page > part.page and item.text != part.text
        for part in wrong
        for item in document.evidence
    )


def _has_diagonal_text(document: Document, plain: Document) -> bool:
    with pdfium.PdfDocument(document.pdf) as pdf:
        text = pdf[0].get_textpage()
        angles = (c.FPDFText_GetCharAngle(text, index) for index in range(text.count_chars()))
        return any(abs(math.sin(2 * angle)) > 0.5 for angle in angles)


def _lies_sideways(document: Document, plain: Document) -> bool:
    with pdfium.PdfDocument(document.pdf) as pdf, pdfium.PdfDocument(plain.pdf) as upright:
        return bool(pdf[0].get_rotation() == 90 and pdf[0].get_size() == upright[0].get_size()[::-1])


def _first_words(document: Document) -> set[str]:
    with pdfium.PdfDocument(document.pdf) as pdf:
        return set(pdf[0].get_textpage().get_text_range().split())


def _misreads(document: Document, plain: Document) -> bool:
    typed = (item for item in document.evidence if item.carrier == TYPE and not item.drawn.startswith(FIELD))
    sample = [item for item in typed if any(map(str.isalnum, item.text))][:1]
    if not sample:  # The answer is not in the text layer, but a form's own words are.
        right = _first_words(plain)
        return 2 * len(right & _first_words(document)) < len(right)
    return any("the page says" in problem for problem in recheck(document.pdf, sample, text_layer=True))


Effect = Callable[[Document, Document], bool]

# Each takes the document with that switch alone, and the same document with none.
EFFECTS: dict[str, tuple[Effect, str]] = {
    "split_records": (_is_split, "few records are printed in separate blocks"),
    "multi_row": (_is_multi_row, "no more rows take several lines than without it"),
    "duplicates": (
        lambda document, plain: bool(_kinds(document) - _kinds(plain) - {"total", "subtotal"}),
        "no new kind of decoy is printed",
    ),
    "multiple_tables": (
        _has_more_tables,
        "there are no more tables than without it",
    ),
    "multi_column": (_is_side_by_side, "nothing more runs side by side"),
    "merged_cells": (_has_spans, "no more cells span columns than without it"),
    "long_range_evidence": (
        lambda document, plain: reach(document.evidence) >= max(DISTANT, reach(plain.evidence) + 1),
        f"no record needs values {DISTANT} pages apart, and further apart than without it",
    ),
    "cross_section_join": (
        lambda document, plain: reach(document.evidence) >= 1 and _is_split(document, plain),
        "records are not assembled from sections on different pages",
    ),
    "headerless_continuation": (_is_headerless, "no page continues a table without headings"),
    "orphan_last_row": (_has_orphan, "no row is alone on a page"),
    "row_split_across_pages": (_has_split_row, "no row continues overleaf"),
    "vertical_merges": (_merges_downwards, "no cell serves the rows beneath it"),
    "carried_forward": (_carries_forward, "no total is carried to the next page"),
    "negative_styles": (_has_odd_negatives, "no negative value is printed in an unusual style"),
    "tight_columns": (_is_tight, "columns stand no closer than without it"),
    "superseded_rows": (lambda document, plain: "superseded" in _kinds(document), "no row is struck out"),
    "late_corrections": (_corrects_later, "no value is corrected on a later page"),
    "watermark": (_has_diagonal_text, "the first page has no diagonal text"),
    "rotated_pages": (_lies_sideways, "the first page is upright"),
    "broken_text_layer": (_misreads, "the text layer still reads right"),
}
