import io

import pytest

from longlist.evaluate.run.extractors.baseline import extract
from longlist.evaluate.run.extractors.fields import Field, assign, convert

FIELDS = {
    "shelf": {"type": "string", "description": "The shelf's code."},
    "title": {"type": "string", "description": "The book's name."},
    "published": {"type": "string", "format": "date"},
    "sale": {"type": "object", "properties": {"unit_price": {"type": ["number", "null"]}}},
}
SCHEMA = {"properties": {"records": {"type": "array", "items": {"type": "object", "properties": FIELDS}}}}
PAGE = """<style>td, th { padding: 5pt 12pt; text-align: left; vertical-align: top }</style>
<h1>Stock list</h1><p>Shelf: B7</p>
<table>
<tr><th>Book name<th>Published<th>Unit<br>price<th>Binding
<tr><td>A long<br>winter<td>Mar 4, 2025<td>$1,200.50<td>Cloth
<tr><td>Returns<td>01/02/2024<td>(3.00)<td>Paper
<tr><td>Total<td>01/02/2024<td>1,197.50<td>
</table><p>Page 1 of 1</p>"""


def test_a_table_that_no_family_makes_is_read_by_its_schema():
    import plutoprint

    book = plutoprint.Book()
    book.load_html(PAGE)
    book.write_to_pdf_stream(pdf := io.BytesIO())
    assert extract(pdf.getvalue(), SCHEMA) == [
        {"shelf": "B7", "title": "A long winter", "published": "2025-03-04", "sale": {"unit_price": 1200.5}},
        {"shelf": "B7", "title": "Returns", "published": "2024-01-02", "sale": {"unit_price": -3}},
    ]


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Net amount", "Amount", "DOB"], ["net_amount", "amount", "date_of_birth"]),
        (["No.", "Amount", "Born", "Net"], [None, "amount", "date_of_birth", "net_amount"]),
        (["Colour", "Size", "Amount"], [None, None, "amount"]),
    ],
)
def test_headings_go_to_the_likeliest_fields(headings, names):
    chosen = assign(headings, [Field(name, {}) for name in ("amount", "net_amount", "date_of_birth")])
    assert [chosen[n].name if n in chosen else None for n in range(len(headings))] == names


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "integer"}, "1,204", 1204),
        ({"type": "number"}, "2,34", None),
        ({"type": "string"}, "007", "007"),
        ({"type": "string"}, "--", None),
        ({"type": "boolean"}, "NO", False),
        ({"enum": ["Open", "Closed"]}, "CLOSED", "Closed"),
        ({"pattern": r"^\d{2}/\d{2}/\d{4}$"}, "04-Mar-2025", "03/04/2025"),
    ],
)
def test_text_becomes_a_value_of_the_fields_type(schema, text, value):
    assert convert(Field("x", schema), text) == value
