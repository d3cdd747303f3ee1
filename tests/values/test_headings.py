import pytest

from longlist.values.tabular.headings import Headings

FIELDS = Headings(
    ["fee_usd", "fee_share", "yield_pct", "weight", "order_no", "units", "parts", "parts.sku", "Wt"],
    {"fee_usd": ["Fee $"], "fee_share": ["Fee %"], "units": ["Qty"], "weight": ["Mass (€)"]},
)


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        (" QTY. ", "units"),
        ("Units", "units"),
        ("Fee ($)", "fee_usd"),
        ("% fee", "fee_share"),
        ("Yield %", "yield_pct"),
        ("Order #", "order_no"),
        ("Weight (kg)", "weight"),
        ("Mass", "weight"),
        ("Parts[2].SKU", "parts.2.sku"),
        ("Fee", None),
        ("Mass %", None),
        ("", None),
        (7, None),
    ],
)
def test_a_heading_names_the_field_that_it_spells(heading, name):
    assert FIELDS.name(heading) == name


def test_the_closer_of_two_headings_has_the_field():
    assert FIELDS.row(["Units %", "Units", "Weight", "weight"]) == [None, "units", "weight", "weight"]
