from dataclasses import replace

import pytest

import longlist
from longlist.corpus.document import Document, Evidence
from longlist.release.answers import disagreements

MARCH_4, APRIL_3, MARCH_25 = "2025-03-04", "2025-04-03", "2025-03-25"
DAY_FIRST = "Dates put the day before the month."
IF_SAID = 'Where the page says "day.month.year", that holds. Otherwise the month comes first.'


def problems(values, printed, rules="", page=""):
    """A column of values, each printed as the fragments between bars."""
    evidence = tuple(
        Evidence(record, "v", 1, (0, 0, 1, 1), fragment)
        for record, text in enumerate(printed)
        for fragment in text.split("|")
    )
    contract = f"{rules}\n## Fields\n## General rules\nDates in figures put the month before the day."
    html = " ".join([page, *printed])
    document = Document("d", "f", 1, (), b"", [{"v": v} for v in values], evidence, (), {}, contract, html)
    return [problem for _, problem, _ in disagreements(document)]


@pytest.mark.parametrize(
    ("value", "printed", "misprinted"),
    [
        (-1200.5, "(1,200.50)", "(1,200.05)"),
        (-1200.5, "1.200,50|CR", "1,200.51-"),
        ("$1,200", "1200.00", "$200"),
        (MARCH_4, "Mar 4,|2025", "Apr 4,|2025"),
        (MARCH_4, "Mar 4,|2025", "Mar 4, 2024"),
        (MARCH_4, "4 March 2025", "3 April 2025"),
        (MARCH_4, "03/04", "04/03"),
        (MARCH_4, "03042025", "04032025"),
        (MARCH_4, "2025/03/04", APRIL_3),
        ("03/04/2025", "04-MAR-25", "05-MAR-25"),
        ("Añasco Bay", "AÑASCO|BAY|AÑASCO|BAY", "Añasco Bayou"),
        (True, "Yes", "No"),
    ],
)
def test_a_value_may_be_printed_in_any_form_but_not_as_another(value, printed, misprinted):
    assert not problems([value], [printed])
    assert problems([value], [misprinted])


@pytest.mark.parametrize(
    ("rules", "page", "right", "swapped"),
    [
        ("", "", MARCH_4, APRIL_3),
        (DAY_FIRST, "", APRIL_3, MARCH_4),
        (IF_SAID, "Dates: day.month.year", APRIL_3, MARCH_4),
        (IF_SAID, "Due 04/18/2025", MARCH_4, APRIL_3),
    ],
)
def test_where_a_field_cannot_settle_its_order_the_contract_does(rules, page, right, swapped):
    assert not problems([right], ["03/04/2025"], rules, page)
    assert problems([swapped], ["03/04/2025"], rules, page)


def test_one_late_day_settles_the_order_of_its_field():
    printed = ["25/03/2025", "03/04/2025", "03/04/2025"]
    assert not problems([MARCH_25, APRIL_3, APRIL_3], printed)
    assert problems([MARCH_25, MARCH_4, MARCH_4], printed) == [
        f"\"v\" of record {n} is '2025-03-04', but is printed as '03/04/2025', read day first" for n in (1, 2)
    ]


def test_an_order_that_is_left_in_doubt_must_still_hold_throughout():
    printed = ["03/04/2025"] * 2
    assert not problems([APRIL_3, APRIL_3], printed, page="Printed 30/04/2025")
    assert problems([APRIL_3, MARCH_4], printed, page="Printed 30/04/2025")


def test_text_that_only_looks_like_a_date_has_no_order():
    assert not problems(["03/04/2025"], ["03/04/2025"], DAY_FIRST)


def test_one_decimal_mark_holds_for_a_field():
    assert not problems([1234, 7.5], ["1.234", "7,50"])
    assert problems([1.234, 7.5], ["1,234", "7.50"])


def test_a_sign_may_be_given_by_column_only_where_no_value_shows_one():
    doc = longlist.generate("bank_statement", records=20, stressors="none", renderer="plutoprint")
    assert any(record["amount"] < 0 for record in doc.records)
    assert list(disagreements(doc)) == []
    first = next(line for line in doc.evidence if line.field == "amount")
    evidence = [replace(line, text=f"-{line.text}") if line is first else line for line in doc.evidence]
    assert list(disagreements(replace(doc, evidence=tuple(evidence))))
