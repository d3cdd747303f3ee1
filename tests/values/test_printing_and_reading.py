from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longlist.evaluate.score.rules.values import normalise
from longlist.evaluate.shapes import Shape
from longlist.generator.design import presets
from longlist.generator.design.traits.cells import LEGENDS
from longlist.values.conventions import EUROPEAN, US, Conventions
from longlist.values.dates import orders_shown, read_date, reads_as_date, write_date
from longlist.values.numbers import marks_shown, read_number, write_number

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
amounts = st.decimals(-(10**11), 10**11, places=2)
days = st.dates(date(1946, 1, 1), date(2045, 12, 31))
styles = st.fixed_dictionaries(
    {
        "negative": st.sampled_from(["-{}", *LEGENDS]),
        "symbol": st.sampled_from(["", "$", "€", "£", "EUR ", "US$"]),
        "grouped": st.booleans(),
    }
)
PATTERNS = [
    *sorted({pattern for patterns in presets.DATES.values() for pattern in patterns}),
    *("DD.MM.YYYY", "D.M.YY", "MM/DD/YY", "DD-MMM-YY", "MMMM D, YYYY", "D MMMM YYYY", "YYYYMMDD"),
]
LOCALES = [Conventions.of(name) for name in ("en_US", "en_GB", "de_DE", "de_CH", "fr_FR")]


def scored_same(kind, gold, predicted):
    return normalise(gold, Shape(kind), {}) == normalise(predicted, Shape(kind), {})


@quick
@given(amounts, st.sampled_from([US, EUROPEAN]), styles)
def test_a_printed_amount_is_scored_as_itself_and_no_other(amount, conventions, style):
    text = write_number(amount, 2, conventions, **style)
    assert scored_same("money", float(amount), text)
    assert not scored_same("money", float(amount + Decimal("0.01")), text)
    assert scored_same("money", float(-amount), text) is (amount == 0)


@quick
@given(days, st.sampled_from(PATTERNS))
def test_a_printed_date_is_read_back_and_scored_as_itself(day, pattern):
    text = write_date(day, pattern)
    assert reads_as_date(text, pattern, day)
    assert scored_same("date", day.isoformat(), text)
    if day.month != day.day <= 12:
        assert not scored_same("date", date(day.year, day.day, day.month).isoformat(), text)


@quick
@given(amounts, styles, days, st.sampled_from(LOCALES))
def test_every_locale_reads_what_it_prints(amount, style, day, conventions):
    assert read_number(write_number(amount, 2, conventions, **style), conventions) == amount
    for pattern in ("DD/MM/YY" if conventions.day_first else "MM/DD/YY", "D MMMM YYYY", "D. MMM YYYY"):
        text = write_date(day, pattern, conventions)
        assert read_date(text, conventions) == day
        assert reads_as_date(text, pattern, day, conventions)


def test_a_locale_gives_its_marks_order_and_months():
    german = Conventions.of("de_DE")
    assert Conventions.of("en_US") == US
    assert german == replace(EUROPEAN, locale="de_DE")
    assert write_date(date(2025, 3, 4), "D. MMMM YYYY", german) == "4. März 2025"
    assert write_number(Decimal("1234.5"), 2, Conventions.of("fr_FR")) == "1\u202f234,50"


@pytest.mark.parametrize(
    ("number", "options", "text"),
    [
        ("50.085", {}, "50.09"),
        ("-1234.5", {"symbol": "$"}, "-$1,234.50"),
        ("-1234.5", {"negative": "{} CR", "conventions": EUROPEAN}, "1.234,50 CR"),
        ("-0.001", {"negative": "({})"}, "0.00"),
        ("1234567", {"grouped": False}, "1234567.00"),
    ],
)
def test_numbers_are_written_half_up(number, options, text):
    assert write_number(Decimal(number), 2, **options) == text


@pytest.mark.parametrize("text", ["(5", "[5)", "-5 CR", "5 DR", "5%", "No 5", "$$5", "1,2,40", "12,40", "5,"])
def test_what_is_not_plainly_a_number_is_not_read(text):
    assert read_number(text) is None


def test_a_page_may_put_any_short_symbol_before_a_number():
    assert read_number("(kr 5.00)", any_symbol=True) == -5


@pytest.mark.parametrize(
    ("day", "pattern", "reads"),
    [
        (date(1950, 3, 4), "MM/DD/YY", True),
        (date(2050, 3, 4), "MM/DD/YY", False),
        (date(1945, 3, 4), "MM/DD/YY", False),
        (date(2050, 3, 4), "MM/DD", True),
        (date(1962, 3, 4), "MMMM YYYY", False),
    ],
)
def test_a_date_reads_back_only_if_nothing_misleads(day, pattern, reads):
    assert reads_as_date(write_date(day, pattern), pattern, day) is reads


def test_only_texts_with_one_reading_show_a_convention():
    assert marks_shown(["1,234", "7"]) == orders_shown(["03/04/2025", "2025-04-13"]) == set()
    assert marks_shown(["1,234", "7,5"]) == {","}
    assert orders_shown(["due 13/04/2025"]) == orders_shown(["03.04.2025"]) == {True}
    assert orders_shown(["04.13.2025"]) == {False}
