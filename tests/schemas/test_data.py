import io
import re
from datetime import date

import openpyxl
import pytest
from helpers.json_schemas import BOOLEAN, DATE, INTEGER, NUMBER, TEXT, listing, nullable, record

from longlist import Error

SCHEMA = record(code=TEXT, day=DATE, amount=NUMBER, memo=nullable(TEXT), count=INTEGER, optional=["count"])
RECORDS = [
    {"code": "007", "day": "2025-03-04", "amount": 1234.5, "memo": "Café", "count": 2},
    {"code": "0120", "day": "2025-03-25", "amount": -8, "memo": None},
]
HEAD = "code,day,amount,memo,count\n"


def workbook(rows, change=lambda sheet: None):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [HEAD.strip().split(","), *rows]:
        book.active.append(row)
    change(book.active)
    book.save(stream)
    return stream.getvalue()


def padded(sheet):
    sheet["A2"].number_format = "000"


@pytest.mark.parametrize(
    "data",
    [
        HEAD + "007,2025-03-04,1234.5,Café,2\n0120,2025-03-25,-8,,\n",
        HEAD + '="007",3/4/2025,"$1,234.50",Café,2.0\n0120,3/25/2025 0:00,(8.00),,\n',
        "Export\r\n\r\nCode;Day;Amount;Memo;Count\r\n007;04.03.2025;1.234,50;Café;2\r\n0120;25.03.2025;8-;;\r\n".encode(
            "cp1252"
        ),
        (HEAD + "007,4-Mar-2025,1234.5,Café,2\n0120,25/03/2025,-8,,NULL").replace(",", "\t").encode("utf-16"),
        workbook([[7, date(2025, 3, 4), 1234.5, "Café", 2], ["0120", date(2025, 3, 25), -8]], padded),
        RECORDS,
        {"records": [RECORDS[0], {**RECORDS[1], "memo": ""}]},
        '{"code": "007", "day": "2025-03-04", "amount": 1234.5, "memo": "Café", "count": 2}\n'
        '{"code": "0120", "day": "2025-03-25", "amount": -8, "memo": null}\n',
    ],
    ids=["plain", "us", "german", "tabs", "xlsx", "json", "wrapped", "lines"],
)
def test_records_read_alike_however_they_were_saved(records_of, data):
    assert records_of(SCHEMA, data) == RECORDS


def test_the_count_comes_from_the_file(family_of):
    family = family_of(SCHEMA, RECORDS)
    assert (family.size, list(family.sizes)) == (2, [2])


def test_columns_fill_objects_and_lists(records_of):
    schema = listing(
        record(ok=BOOLEAN, to=record(zip=TEXT), sizes=listing(INTEGER), parts=listing(record(n=INTEGER)))
    )
    assert records_of(
        schema, "ok,to.zip,sizes,parts.0.n,parts.1.n\nYes,02134,1; 2,5,6\nFALSE,00501,,,\n"
    ) == [
        {"ok": True, "to": {"zip": "02134"}, "sizes": [1, 2], "parts": [{"n": 5}, {"n": 6}]},
        {"ok": False, "to": {"zip": "00501"}, "sizes": [], "parts": []},
    ]


def test_text_that_looks_like_something_else_stays_text(records_of):
    texts = ["NULL", "NA", "1e5", "1.10", "TRUE", "3/4", "+15551234"]
    assert records_of(record(code=TEXT), "\n".join(["code", *texts])) == [{"code": text} for text in texts]


def test_a_whole_number_with_a_point_is_an_integer(records_of):
    assert repr(records_of(record(n=INTEGER), [{"n": 12.0}])) == "[{'n': 12}]"


def test_cents_are_a_multiple_of_one_cent(records_of):
    assert records_of(record(a={**NUMBER, "multipleOf": 0.01}), [{"a": 19.99}]) == [{"a": 19.99}]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (HEAD + "a,03/04/2025,1,,\n", 'row 2: "day" is "03/04/2025": the file does not show whether days'),
        (HEAD + "a,13/04/2025,1,,\nb,04/13/2025,1,,\n", 'row 2: "day"'),
        (HEAD + "a,3/25/25,1,,\n", "its full year"),
        (HEAD + "a,2025-02-30,1,,\n", 'row 2: "day"'),
        (HEAD + 'a,2025-03-04,"1,234",,\n', 'row 2: "amount" is "1,234": it could be 1234 or 1.234'),
        ("code;day;amount\na;2025-03-04;1.234\n", "it could be 1.234 or 1234"),
        (HEAD + "a,2025-03-04,12%,,\n", "a percentage"),
        (HEAD + "a,2025-03-04,0.12345678901234567890123,,\n", "more digits than a number can keep"),
        (HEAD + "a,2025-03-04,1,,007\n", '"count" is "007": a number would lose its leading zeros'),
        (HEAD + "a,2025-03-04,1,,2.5\n", '"count" is 2.5, against "type"'),
        (HEAD + "a,2025-03-04,1,,\n\nb,2025-03-04,,,\n", 'row 4: "amount" is empty, but required'),
        (HEAD + "a,2025-03-04,1,#REF!,\n", "a formula failed"),
        (HEAD + "a,2025-03-04,1,東京,\n", "row 2: \"memo\": no bundled font has '京' (U+4EAC)"),
        (HEAD + "a,2025-03-04,1,,,surplus\n", 'row 2: the schema has no field "column 6"'),
        ("code,day,amount,memos\na,2025-03-04,1,x\n", 'no field "memos"; rename it to "memo"'),
        (HEAD + 'a,2025-03-04,1,,\nb,2025-03-04,1,"cut', "cut short"),
        (HEAD, "no records"),
        (HEAD + "a,2025-03-04,1,q\u0323,\n", 'row 2: "memo": no bundled font joins the accent U+0323'),
        ("a,b\n1,2\n", "no row of headings"),
        ([RECORDS[0], {**RECORDS[1], "code": 120}], 'record 2: "code" is 120, against "type"'),
        ([{**RECORDS[0], "count": None}], 'record 1: "count" is null'),
        ('[{"code": "a"},]', "a comma after the last item"),
        ('[{"code": "a"} // one\n]', "a comment"),
        ('[{"code": "a", "code": "b"}]', 'the key "code" stands twice'),
        (workbook([["a", date(2025, 3, 4), 1, "=A2"]]), "the formula in D2 has no saved result"),
        (workbook([[12345678901234567, date(2025, 3, 4), 1]]), "only 15 digits"),
        (workbook([["a", date(2025, 3, 4), 1, "x"]] * 2, lambda sheet: sheet.merge_cells("D2:D3")), "D2:D3"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_would_be_changed_or_lost_is_refused_with_its_place(family_of, data, message):
    with pytest.raises(Error, match=rf"rows\.\w+: .*{re.escape(message)}"):
        family_of(SCHEMA, data)
