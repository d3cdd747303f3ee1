"""Right values in unusual forms pass, and wrong ones that resemble them do not."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pytest
from helpers.ledger import closed, document

from longlist import score
from longlist.values.conventions import Conventions

DATE, INSTANT, TIME = ({"type": "string", "format": name} for name in ("date", "date-time", "time"))
US_DATE = {"type": "string", "pattern": r"^\d{2}/\d{2}/\d{4}$"}
POINT = {"type": "array", "prefixItems": [{"type": "number"}, {"type": "number"}]}
BRITISH, GERMAN = Conventions(day_first=True), Conventions.of("de_DE")


def check(kind, gold, equal, different, conventions=None):
    doc = replace(document([{"v": gold}], closed(v=kind)), conventions=conventions)
    assert [value for value in equal if not score(doc, [{"v": value}]).complete] == []
    assert [value for value in different if score(doc, [{"v": value}]).complete] == []


@pytest.mark.parametrize(
    ("gold", "equal", "different"),
    [
        (
            4321,
            ["€4,321", "£4321", "USD 4,321", "4,321 EUR", "$4,321 USD", "CHF 4'321"],
            ["4,321 kg", "4,321k"],
        ),
        (4321, ["4 321,00 zł", "4321 kr.", "Rs. 4,321", Decimal("4.321E+3")], ["4,321 Cr."]),
        (5, ["Rs.5", "\u0665", "\uff15"], ["\u2075", "\u2464", "5\u00b9"]),
        (1234567, ["₹12,34,567"], ["12,34,56,7"]),
        (-31, ["31.00 CR", "31 Cr.", "[31.00]", "(€31)", "-£31", "EUR -31"], ["31 DR"]),
        (73, [], ["7³", "7\u2083", "\u24667", "\u2466\u2462"]),
        (6e-12, ["6e-12", 2e-12 * 3, "0.000000000006"], [2e-12, 0, 6.1e-12]),
        (1.234567890123456e-12, [], [4.234567890123456e-12, 0]),
        (0, [0.1 + 0.2 - 0.3], [1e-11, 1e-300, "1e-400"]),
        (0.01, [1234.56 - 1234.55], [0.01000000001]),
        (8765432109876.54, ["8,765,432,109,876.54"], [8765432109876.53]),
        (10**23, [1e23, "1e23"], [10**23 + 1]),
        (10**19 + 1, ["10,000,000,000,000,000,001.00"], ["10000000000000000002.00", 1e19]),
    ],
)
def test_numbers(gold, equal, different):
    check("number", gold, equal, different)


def test_raised_figures_in_text_never_join_a_number():
    check("string", "12 m²", ["12 m2"], [])
    check("string", "Lot 73", ["Lot \uff17\uff13"], ["Lot 7³", "Lot \u24663"])
    check("string", "11/2 in", [], ["1½ in"])
    check("string", "½ in", ["1/2 in"], [])


def test_dates_and_times():
    check(
        DATE,
        "2024-05-27",
        ["27/05/2024", "27-5-24", date(2024, 5, 27), datetime(2024, 5, 27)],
        ["27/06/2024"],
    )
    check(DATE, "2024-05-27", ["2024-05-27T00:00:00-05:00"], [datetime(2024, 5, 27, 9)])
    check(
        INSTANT,
        "2024-05-27T16:45:00Z",
        [
            *("2024-05-27T16:45:00+00:00", "2024-05-27 16:45", "2024-05-27T16:45:00.000Z"),
            *("2024-05-27T18:45:00+0200", "May 27, 2024 at 4:45 PM", "27/05/2024 16:45 UTC"),
            datetime(2024, 5, 27, 16, 45, tzinfo=UTC),
            datetime(2024, 5, 27, 11, 45, tzinfo=timezone(timedelta(hours=-5))),
        ],
        [
            "2024-05-27",
            "2024-05-27T16:45:01Z",
            "2024-05-27T16:45:00+02:00",
            "2024-05-27 4:45",
            "0001-01-01T00:00+09",
        ],
    )
    check(
        TIME,
        "00:30:00Z",
        ["0:30", "12:30 a.m.", "23:30:00-01:00", time(0, 30)],
        ["12:30", "0:30 pm", "24:30"],
    )


def test_values_copied_as_printed_are_read_by_the_document_s_conventions():
    check(DATE, "2024-05-06", ["5/6/2024"], ["6/5/2024"])
    check(DATE, "2024-05-06", ["06/05/2024", "2024-05-06", "May 6, 2024"], ["05/06/2024"], BRITISH)
    check(US_DATE, "05/06/2024", ["05/06/2024", "2024-05-06"], ["06/05/2024"], BRITISH)
    check(DATE, "2024-03-06", ["6. März 2024", "06.03.24", "Mar 6, 2024"], [], GERMAN)
    check("number", 1240, ["1.240 €", "1.240,00"], ["1,240", "1.240"], GERMAN)
    check("number", 1.24, ["1,240", Decimal("1.240")], [], GERMAN)


def test_a_tuple_keeps_its_order_and_the_type_of_each_place():
    check(POINT, [4.5, 9], [["4.50", 9.0]], [[9, 4.5], [4.5], [4.5, 9, 9], [None, 4.5, 9]])
    check(
        {"type": "array", "items": [{"type": "string"}, DATE]},
        ["07", "2024-05-06"],
        [["07", "5/6/24"]],
        [[7]],
    )
    (error,) = score(
        document([{"v": [1, 2], "k": "a"}], closed(v=POINT, k="string")), [{"v": [1, 3], "k": "a"}]
    ).errors
    assert [(one.field, one.expected, one.predicted) for one in error.differences] == [("v.1", 2, 3)]
