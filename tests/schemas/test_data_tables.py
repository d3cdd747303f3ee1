"""What stands around the records of a file, and how it writes dates."""

import json
import re
import subprocess
import sys
from datetime import datetime

import pytest
from helpers.json_schemas import DATE, NUMBER, TEXT, record
from helpers.workbooks import workbook

import longlist
from longlist import Error
from longlist.release import suite
from longlist.values.tabular.files import DataFile

SCHEMA = record(ref=TEXT, payee=TEXT, town=TEXT, cost=NUMBER, optional=["ref", "payee", "town", "cost"])
HEAD, FIRST, SECOND = "ref,payee,town,cost\n", "R1,Ada Mills,Hull,10.50\n", "R2,Ben Oaks,Bath,4.25\n"
BOTH = HEAD + FIRST + SECOND
COLUMNS = HEAD.strip().split(",")


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (BOTH + "Total,,,14.75\n", 'row 4 ("Total, 14.75"), as a total'),
        (BOTH + "\n,,GRAND TOTAL:,$14.75", "as a total"),
        (BOTH + "Total (2 payments),-,-,99\n", "as a total"),
        (BOTH + ",,,14.75\n", 'row 4 ("14.75"), as a total'),
        (BOTH + "Total,2 payees,,14.75\n", "as a total"),
        (HEAD + "Totals,,,14.75\n" + FIRST + SECOND, "row 2"),
        (HEAD + FIRST + ",,Hull Total,10.50\n" + SECOND + "Subtotal,,Bath,4.25\n", "row 3"),
        ((BOTH + "Summe,,,14.75\n").replace(",", ";").replace(".", ","), "as a total"),
        (BOTH + "\n\nFigures are before any tax", 'row 6 ("Figures are before any tax"), as a footer'),
        (BOTH + "All amounts in pounds,,,\n", "as a footer"),
        (BOTH + "\nGenerated March 3, 2025\nPrepared by:,Ada\nEND\n", 'row 7 ("END"), as a footer'),
        (BOTH + "Total,,,14.75\n2 rows\n", "as a footer"),
        (HEAD + FIRST + "Page 1 of 2\n" + HEAD + SECOND, "as a footer"),
        ("Payments in May\n\n" + BOTH, 'row 1 ("Payments in May"), above the headings'),
        (HEAD + ",,,(GBP)\n" + FIRST + SECOND, "as the units"),
        (f",{HEAD}0,{FIRST}1,{SECOND}", "the column that numbers the rows"),
    ],
)
def test_what_is_no_record_is_left_out_with_a_note(records_of, caplog, data, note):
    assert [(one["ref"], one["cost"]) for one in records_of(SCHEMA, data)] == [("R1", 10.5), ("R2", 4.25)]
    assert note in caplog.text


@pytest.mark.parametrize(
    ("last", "is_doubtful"),
    [
        ("R3,Total,Nice,14.75", False),
        ("R3,Total Fitness Ltd,,14.75", False),
        ("R3,Count Basie,,2", False),
        ("\nR3,Cy Park,,", False),
        ("3,Average,,2", True),
        (",,,7", True),
        ("R3,,,", True),
        (",Total Fitness Ltd,,3", True),
    ],
)
def test_a_record_that_resembles_a_total_or_a_footer_is_kept(records_of, caplog, last, is_doubtful):
    assert len(records_of(SCHEMA, f"{BOTH}{last}\n")) == 3
    assert ("kept row" in caplog.text) == is_doubtful


def test_a_last_record_that_is_cut_off_is_no_footer(family_of):
    with pytest.raises(Error, match="cut short"):
        family_of(SCHEMA, BOTH + "R3,Cy Pa")


def test_text_and_figures_read_alike_from_any_keyboard(records_of):
    right = [{"payee": "Zo\u00eb", "cost": 12.5}]
    assert records_of(SCHEMA, "payee,cost\nZoe\u0308,\uff11\uff12\uff0e\uff15\n") == right
    assert records_of(SCHEMA, [{"payee": "Zoe\u0308\0", "cost": 12.5}]) == right


def test_headings_may_be_titles_that_differ_by_a_sign(records_of):
    schema = record(cash={**NUMBER, "title": "Change $"}, share={**NUMBER, "title": "Change %"})
    assert records_of(schema, "% change,Change ($)\n1.5,30\n") == [{"cash": 30, "share": 1.5}]


MONTHS = {
    "May": [COLUMNS, ["R1", "Ada", "Hull", 1]],
    "June": [["June's payments"], COLUMNS, ["R2", "Ben", "Bath"]],
    "By town": [COLUMNS[2:], ["Hull", 1]],
    "Read me": [["Ask Ada"]],
    "Sheet5": [],
}


def test_sheets_that_each_hold_the_list_need_a_choice(family_of):
    with pytest.raises(Error, match=r'"May" and "June" each hold .* --sheet'):
        family_of(SCHEMA, workbook(MONTHS))
    with pytest.raises(Error, match='unknown sheet "Jun"; did you mean "June"'):
        family_of(SCHEMA, workbook(MONTHS), sheet="Jun")
    with pytest.raises(Error, match="no sheets; leave out --sheet"):
        family_of(SCHEMA, BOTH, sheet="May")


def test_every_sheet_that_is_not_read_is_named(records_of, caplog):
    assert [one["ref"] for one in records_of(SCHEMA, workbook(MONTHS, hidden=["May"]))] == ["R2"]
    assert set(re.findall('left out the sheet "(.*?)"', caplog.text)) == {"May", "By town", "Read me"}


def test_a_chosen_sheet_is_read_whatever_the_others_hold(records_of):
    book = workbook({**MONTHS, "June": [COLUMNS, ["=1+1"]]}, hidden=["May"])
    assert [one["ref"] for one in records_of(SCHEMA, book, sheet="may")] == ["R1"]


@pytest.mark.parametrize(
    ("format", "cell", "dates", "right"),
    [
        ("date", "02/03/24", "DD/MM/YY", "2024-03-02"),
        ("date", "2/3/2024", "mm/dd/yyyy", "2024-02-03"),
        ("date", "2-Mar-68", "%d-%b-%y", "1968-03-02"),
        ("date", "240302", "YYMMDD", "2024-03-02"),
        ("date", "2024-03-02", "DD/MM/YY", "2024-03-02"),
        ("date-time", "2024-03-02 7:05", None, "2024-03-02T07:05:00Z"),
        ("date-time", "3/22/2024 12:05 AM", None, "2024-03-22T00:05:00Z"),
        ("date-time", "02.03.24, 19:05:09 +0100", "DD.MM.YY HH:mm", "2024-03-02T19:05:09+01:00"),
        ("date-time", "2024-03-02T07:05:00.123456789-08:00", None, "2024-03-02T07:05:00.123456789-08:00"),
        ("date-time", "2024-03-02", None, "2024-03-02T00:00:00Z"),
        ("time", "5:30 pm", None, "17:30:00Z"),
    ],
)
def test_dates_and_times_take_the_form_that_the_schema_demands(records_of, format, cell, dates, right):
    schema = record(at={**TEXT, "format": format})
    assert records_of(schema, f'at\n"{cell}"\n', dates=dates) == [{"at": right}]
    assert records_of(schema, [{"at": cell}], dates=dates) == [{"at": right}]


def test_a_workbook_s_times_are_said_to_be_taken_as_utc(records_of, caplog):
    book = workbook({"Log": [["at"], [datetime(2024, 3, 2, 7, 5)]]})
    assert records_of(record(at={**TEXT, "format": "date-time"}), book) == [{"at": "2024-03-02T07:05:00Z"}]
    assert "in UTC" in caplog.text


@pytest.mark.parametrize(
    ("format", "cell", "dates", "message"),
    [
        ("date", "03/22/2024", "DD/MM/YYYY", "no date of the form DD/MM/YYYY"),
        ("date", "02/03/24", "DD/MM/YYYY", "no date of the form"),
        ("date", "02/03/2024", None, "--dates DD/MM/YYYY"),
        ("date", "02/03/2024", "european", '--dates is "european"'),
        ("date", "2024-03-02 07:05", None, "would lose its time of day"),
        ("date-time", "02/03/2024 07:05", None, "whether days or months come first"),
        ("date-time", "2024-03-02 07:05 CST", None, "no plain time of day"),
        ("uuid", "12-34", None, 'against "format"'),
    ],
)
def test_a_value_that_cannot_take_its_format_is_refused(family_of, format, cell, dates, message):
    with pytest.raises(Error, match=re.escape(message)):
        family_of(record(at={**TEXT, "format": format}), f"at\n{cell}\n", dates=dates)


def test_the_command_a_suite_and_the_function_take_a_sheet_and_dates(tmp_path):
    schema, book, out = tmp_path / "pay.json", tmp_path / "pay.xlsx", tmp_path / "out"
    schema.write_text(json.dumps(record(ref=TEXT, day=DATE)))
    book.write_bytes(workbook({name: [["ref", "day"], [name, "02/03/24"]] for name in ("May", "June")}))
    options = {"data": book, "sheet": "June", "dates": "DD/MM/YY", "renderer": "plutoprint", "id": "pay"}
    flags = [f"--{name}={value}" for name, value in {**options, "out": out, "ocr": "none", "jobs": 1}.items()]
    done = subprocess.run(
        [sys.executable, "-m", "longlist", "generate", schema, *flags],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr.count('left out the sheet "May"') == 1
    (entry,) = json.loads((out / "manifest.json").read_text())["instances"]
    assert (entry["generation"]["sheet"], entry["generation"]["dates"]) == ("June", "DD/MM/YY")
    assert list(longlist.generate(schema, **options).records) == [{"ref": "June", "day": "2024-03-02"}]
    file = tmp_path / "suite.toml"
    file.write_text('[[documents]]\nfamily = "pay.json"\ndata = "pay.xlsx"\nsheet = "June"\ndates = "D/M/YY"')
    assert suite.read(str(file)).documents[0].data == DataFile(book, "June", "D/M/YY")
    with pytest.raises(Error, match='"sheet" says how to read a file'):
        longlist.generate(schema, sheet="June")
