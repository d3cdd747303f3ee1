import pytest

from longlist.importing.labels import check
from longlist.importing.pages import PageTexts
from longlist.support.usage import Usage


def checked(records, *texts, scans=()):
    pages = PageTexts(len(texts), {"text_layer": dict(enumerate(texts, 1))}, scans, Usage())
    return check({"rows": records}, [("rows",)], pages)


def finding(value, *texts):
    return checked([{"value": value}], *texts)[0][0].finding


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1234.5, "Paid $1,234.50"),
        (-1234.5, "(1.234,50 €)"),
        (1234567, "1 234 567"),
        (50623.84, "23.12    50 623,84    359,22"),
        (50623.84, "50 623,84 359,22"),
        (50623, "50 623    359"),
        (0.075, "7.5%"),
        (0.1 + 0.2, "0.30"),
        ("$1,250", "1250.00"),
        ("2024-03-14", "Paid 14 Mar 2024"),
        ("2024-03-14", "March 14th, 2024"),
        ("2024-03-14", "14. März 2024"),
        ("2024-03-14", "14 de marzo de 2024"),
        ("2024-03-14", "03/14  Coffee  4.50"),
        ("2024-03-14", "Mar 14  25.00"),
        ("03/14/2024", "2024-03-14"),
        ("2024-03-14T09:30:00Z", "3/14/24 9:30 AM"),
        ("O'Neil  Haulage", "O\u2019NEIL HAULAGE"),
        ("Hail damage to roof", "17  Hail damage   Open\n    to roof       late"),
        ("reinforcement", "1  reinforce-  2\n   ment"),
        ("AB12345XY", "1  AB123  2\n   45XY"),
        ("東京", "1 東京都"),
    ],
)
def test_a_value_is_found_however_it_is_printed(value, text):
    assert finding(value, text) == "found"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (234.5, "1,234.50"),
        (1234, "1,234.56"),
        (1243.5, "1,234.50"),
        ("2023-03-14", "03/14/2024  14 Mar 2024  Mar 14, 2024  14-Mar-24"),
        ("Smith", "Smithson"),
        ("A-12", "A-123"),
        ("Ann Lee", "Ann Roe   1\nBob Lee   2"),
    ],
)
def test_a_slip_is_not_found(value, text):
    assert finding(value, text) == "not_found"


def test_a_text_may_run_over_a_page_break():
    assert (
        finding("Hail damage to roof", "17  Hail damage\n\nPage 1", "a\nb\nc\nd\ne\n    to roof") == "found"
    )


def test_one_order_of_dates_and_one_decimal_mark_hold_for_a_document():
    records = [{"day": day, "sum": 1200} for day in ("2024-03-25", "2024-04-26", "2024-02-01")]
    labels, conventions = checked(records, "25/03/2024  1.200\n26/04/2024  1.200\n02/01/2024  1.200")
    assert [one.path for one in labels if one.finding != "found"] == ["rows.2.day"]
    assert (conventions.day_first, conventions.decimal) == (True, ",")


@pytest.mark.parametrize(("amount", "found"), [("75,03", "found"), ("75.03", "not_found")])
def test_a_point_parts_day_and_month_only_where_it_is_no_decimal_mark(amount, found):
    labels, _ = checked([{"day": "2025-12-18", "sum": 75.03}], f"18.12  {amount}")
    assert [one.finding for one in labels] == [found, "found"]


def test_a_column_of_such_dates_is_found_beside_a_decimal_point_too():
    records = [{"day": f"2025-12-{day}", "sum": day + 70.05} for day in range(14, 20)]
    text = "\n".join(f"{day}.12  {day + 70.05:.2f}" for day in range(15, 20))
    doubted = [one.path for one in checked(records, text)[0] if one.finding != "found"]
    assert doubted == ["rows.0.day", "rows.0.sum"]


def test_a_value_from_another_row_is_told_from_one_in_a_heading():
    records = [{"depot": "North", "unit": f"U{n}", "driver": f"D{n}", "miles": 500 + n} for n in range(9)]
    text = "\n".join(["North", *(f"U{n}  D{n}  {500 + n}" for n in range(9))])
    records[4]["miles"] = 507
    doubts = [
        (one.path, one.finding, one.page) for one in checked(records, text)[0] if one.finding != "found"
    ]
    assert doubts == [("rows.4.miles", "elsewhere", 1)]


def test_a_scanned_page_excuses_only_the_rows_that_may_be_on_it():
    records = [{"a": "Ann", "b": "Roe", "c": 7, "d": True}, {"a": "Bob", "b": "Lee", "c": 8, "d": None}]
    findings = [one.finding for one in checked(records, "Ann  Roe  9", "", scans=(2,))[0]]
    assert findings == ["found", "found", "not_found", "unchecked", "unread", "unread", "unread"]
