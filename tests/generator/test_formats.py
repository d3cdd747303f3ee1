from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longlist.generator.design.fonts import Type
from longlist.generator.paginate.text import plain_text, wrap
from longlist.values.formats import read_number, reads_as_date, write_date, write_number

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("number", "options", "text"),
    [
        ("50.085", {}, "50.09"),
        ("-1234.5", {"symbol": "$"}, "-$1,234.50"),
        ("-1234.5", {"negative": "{} CR", "decimal": ","}, "1.234,50 CR"),
        ("-0.001", {"negative": "({})"}, "0.00"),
        ("1234567", {"grouped": False}, "1234567.00"),
    ],
)
def test_numbers_are_written_half_up(number, options, text):
    assert write_number(Decimal(number), 2, **{"grouped": True, "decimal": ".", **options}) == text


@quick
@given(
    st.decimals(-(10**12), 10**12, places=2),
    st.sampled_from(["-{}", "{}-", "({})", "[{}]", "{} CR"]),
    st.sampled_from(".,"),
    st.sampled_from(["", "$", "€", "EUR "]),
)
def test_numbers_read_back(number, negative, decimal, symbol):
    text = write_number(number, 2, grouped=True, decimal=decimal, symbol=symbol, negative=negative)
    assert read_number(text, decimal) == number


@pytest.mark.parametrize(
    ("pattern", "text", "reads"),
    [
        ("MMM D, YYYY", "Mar 4, 1962", True),
        ("DD.MM.YYYY", "04.03.1962", True),
        ("MM/DD", "03/04", True),
        ("MM/DD/YY", "03/04/62", False),
        ("MMMM YYYY", "March 1962", False),
    ],
)
def test_a_date_reads_back_only_if_nothing_misleads(pattern, text, reads):
    assert write_date(date(1962, 3, 4), pattern) == text
    assert reads_as_date(text, pattern, date(1962, 3, 4)) is reads


@quick
@given(st.lists(st.text("abW&é", min_size=1, max_size=30), min_size=1, max_size=12), st.integers(30, 200))
def test_wrapping_keeps_the_text_within_the_width_and_closes_its_tags(words, width):
    html = "<b>" + " ".join(words).replace("&", "&amp;") + "</b>"
    lines = wrap(html, Type("Lato", 9), width)
    assert "".join(plain_text(line.html) for line in lines).replace(" ", "") == "".join(words)
    assert all(line.width <= width + 0.01 for line in lines)
    assert all(line.html.startswith("<b>") and line.html.endswith("</b>") for line in lines)
