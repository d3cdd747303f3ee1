import csv
import io

import pytest
from helpers.ledger import closed, document
from helpers.parcels import DOC, PARCELS, named

from longlist import score
from longlist.evaluate.read.predictions import read
from longlist.evaluate.shapes import shape_of, under
from longlist.values.conventions import EUROPEAN

HEAD = ["ID", "Town", "Status", "Net kg"]
ROWS = [[str(value) for value in record.values()] for record in PARCELS]
STACKED = [["", "", "", "Net"], ["ID", "Town", "Status", ""], ["", "", "", "kg"]]
SUMMARY = [["Status", "Net kg"], ["all", "14.25"]]
SAME_WIDTH = [["Van", "Driver", "Depot", "Miles"], ["A", "Mo", "Leith", "31"]]


def delimited(*rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def markdown(*rows):
    first, *others = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)
    return first + "|---" * len(rows[0]) + "|\n" + "".join(others) + "\n"


def html(*rows):
    cells = ("".join(f"<td>{cell.replace('&', '&amp;')}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in cells) + "</table>\n"


def placed(rows, text, row, column):
    return [{text: cell, row: r, column: c} for r, cells in enumerate(rows) for c, cell in enumerate(cells)]


def docling(*tables):
    data = [
        {
            "table_cells": placed(rows, "text", "start_row_offset_idx", "start_col_offset_idx"),
            "grid": [[{"text": cell} for cell in row] for row in rows],
        }
        for rows in tables
    ]
    return {
        "schema_name": "DoclingDocument",
        "texts": [{"id": "t"}],
        "tables": [{"data": one} for one in data],
    }


CONFIDENCES = [[], ["Confidence Scores % (Table Cell)"], *[["91.5"] * 4] * 4]
FORMS = {
    "html": (f"<html><body><h1>Parcels</h1>{html(HEAD, *ROWS)}", "HTML"),
    "html without end tags": (html(HEAD, *ROWS).replace("</td>", "").replace("</tr>", ""), "HTML"),
    "html with a caption row": (
        html(HEAD, *ROWS).replace("\n", "<tr><td colspan=4>North</tr>", 1),
        "caption",
    ),
    "html and markdown": (html(HEAD, ROWS[0]) + "\n" + markdown(*ROWS[1:]), "continued"),
    "markdown's marks": (
        markdown([f"**{cell}**" for cell in HEAD], *ROWS)
        .replace("P_", "P\\_")
        .replace("&", "&amp;")
        .replace("Fort W", "Fort<br/>W")
        .replace("\\|", "&#124;"),
        "entities",
    ),
    "markdown among others": (markdown(*SUMMARY) + markdown(HEAD, *ROWS) + markdown(*SAME_WIDTH), "2 other"),
    "markdown in two orders": (
        markdown(HEAD, ROWS[0]) + markdown(*(row[::-1] for row in (HEAD, *ROWS[1:]))),
        "escapes",
    ),
    "markdown a page": (
        {"pages": [{"markdown": markdown(HEAD, ROWS[0])}, {"markdown": "Page 2\n\n" + markdown(*ROWS[1:])}]},
        "continued",
    ),
    "docling": (docling(SUMMARY, [HEAD, ROWS[0]], ROWS[1:]), "1 other"),
    "azure": (
        {
            "analyzeResult": {
                "tables": [{"cells": placed([HEAD, *ROWS], "content", "rowIndex", "columnIndex")}]
            }
        },
        "JSON",
    ),
    "lists of cells": ([HEAD, *ROWS], "JSON"),
    "columns and data": ({"columns": HEAD, "data": ROWS}, "JSON"),
    "keyed by heading": ([dict(zip(HEAD, row, strict=True)) for row in ROWS], "JSON"),
    "camelot's json": ([dict(enumerate(row)) for row in (HEAD, *ROWS)], "JSON"),
    "stacked, spaced and fenced": (
        f"```\n{delimited(STACKED[0], [], *STACKED[1:], *ROWS)}```",
        "several rows",
    ),
    "coloured": (markdown(HEAD, *ROWS).replace("| P", "\x1b[32m| P"), "colour"),
    "camelot's pages": (delimited(*STACKED, ROWS[0], *STACKED, *ROWS[1:]), "several rows"),
    "textract's console": (
        delimited(*([f"'{cell}" for cell in row] for row in (HEAD, *ROWS, *CONFIDENCES))),
        "Textract",
    ),
    "textract's script": (
        "".join(
            f"Table: Table_{number}\n\n" + "".join(" ,".join([*row, "\n"]) for row in (*rows, *CONFIDENCES))
            for number, rows in enumerate((SUMMARY, [HEAD, ROWS[0]], ROWS[1:]), 1)
        ),
        "Textract",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_parsers_table_is_read_and_its_repair_named(form):
    source, repair = FORMS[form]
    result = score(DOC, source)
    assert result.complete, result
    assert named(result, repair), result.repairs


def test_a_title_is_a_heading():
    assert score(DOC, delimited(HEAD, *ROWS)).complete


def test_dates_of_a_day_first_document_are_not_turned_round():
    row = closed(id="string", sent={"type": "string", "format": "date"})
    shape = under(shape_of(document([], row).schema), EUROPEAN)
    found = read("id,sent\nA,25/03/2025\nB,02/01/2025\nC,45659\n", shape)
    assert [record["sent"] for record in found.records] == ["25/03/2025", "02/01/2025", "2025-01-02"]


def test_spans_serve_every_row_and_column_under_them():
    sums = closed(paid="number", due="number")
    records = [
        {"van": "A", "fuel": {"paid": 1, "due": 2}, "tolls": {"paid": 3, "due": 4}},
        {"van": "A", "fuel": {"paid": 5, "due": None}, "tolls": {"paid": 7, "due": 8}},
    ]
    table = """<table><thead><tr><th rowspan="2">Van<th colspan="2">Fuel<th colspan="2">Tolls
        <tr><th>Paid<th>Due<th>Paid<th>Due</thead>
        <tr><td rowspan="2"><b>A</b><td>1<td>2<td>3<td>4
        <tr><td colspan="2">5<td>7<td>8</table>"""
    assert score(document(records, closed(van="string", fuel=sums, tolls=sums)), table).complete


@pytest.mark.parametrize(
    "text",
    [
        html(HEAD, *ROWS).partition(".75")[0],
        html(HEAD, *ROWS[:2]).replace("</table>", ""),
        markdown(HEAD, *ROWS).partition(".75")[0],
        markdown(HEAD, *ROWS[:2], ["..."] * 4),
        delimited(HEAD, *ROWS[:2], ["…"]),
    ],
    ids=range(5),
)
def test_a_table_that_is_cut_off_or_elided_keeps_its_whole_rows(text):
    result = score(DOC, text)
    assert (result.status, result.exact_record_matches, result.predicted_count) == ("truncated", 2, 2)


def test_a_table_printed_again_is_not_read_once():
    assert score(DOC, markdown(HEAD, *ROWS) * 3).extra == 6


def test_a_layout_without_the_list_says_so():
    result = score(DOC, docling(SAME_WIDTH))
    assert (result.status, "layout with 1 table" in result.reason) == ("unreadable", True)


def test_a_table_of_huge_spans_is_refused():
    assert score(DOC, "<table>" + "<tr><td colspan=1000>x" * 5_001 + "</table>").status == "refused"
