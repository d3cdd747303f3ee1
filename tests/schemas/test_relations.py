"""Figures and dates that follow from others, recomputed here from the invented answer."""

import re

import pytest
from helpers.json_schemas import DATE, INTEGER, NUMBER, TEXT, listing, nullable, record

from longlist import Error


def near(figure):
    return pytest.approx(figure, abs=0.00501)


def formula(text, **limits):
    return {**NUMBER, "x-formula": text, **limits}


def total(rows, name):
    return sum(row.get(name) or 0 for row in rows)


def test_stated_formulas_hold_in_any_order_and_at_every_level(invented):
    shift = record(
        c=formula("b + 1"), b=formula("-(a * uplift) / 4"), a=INTEGER, part=formula("a / sum(shifts.a)")
    )
    crew = record(all=formula("sum(shifts.c)"), shifts=listing(shift, **{"x-records": True}))
    schema = record(
        n=formula("count(crews.shifts)"), top=formula("max(crews.all)"), uplift=INTEGER, crews=listing(crew)
    )
    answer = invented(schema)
    assert (answer["n"], answer["top"]) == (30, max(one["all"] for one in answer["crews"]))
    for one in answer["crews"]:
        assert one["all"] == near(total(one["shifts"], "c"))
        assert total(one["shifts"], "part") == near(1)
        assert all(row["c"] == 1 - row["a"] * answer["uplift"] / 4 for row in one["shifts"])


def test_a_formula_may_choose_count_rows_and_run_on(invented):
    row = record(
        {"Side": {"enum": ["In", "Out"]}, "Net Mass": INTEGER},
        n=formula("row()"),
        level=formula("running(net_mass if side == 'in' else -net_mass)"),
    )
    level = 0
    for n, one in enumerate(invented(row), 1):
        level += one["Net Mass"] * (1 if one["Side"] == "In" else -1)
        assert (one["n"], one["level"]) == (n, level)


def test_rows_are_drawn_again_until_a_formula_fits_its_field(invented):
    rows = invented(record(a=INTEGER, b=INTEGER, gap=formula("a - b", minimum=0)))
    assert all(one["gap"] == one["a"] - one["b"] >= 0 for one in rows)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("hourz * 2", 'unknown field "hourz"; did you mean "hours"'),
        ("sum(parts.cots)", 'did you mean "cost"'),
        ("other + 1", "go round in a circle"),
        ("x", '"x" needs "x"'),
        ("hours *", "cannot be read"),
        ("hours ** 99", "is not allowed"),
        ("open('made')", 'unknown function "open"'),
        ("[hours][0]", "is not allowed"),
        ("parts.cost", "write sum(parts.cost)"),
        ("sum(hours)", "names no list"),
        ("remark * 2", '"remark" is not a number'),
        ("row()", "is for a field in a list"),
        ("hours / 0", "divides by zero"),
        ("-1 - hours", "which the field refuses"),
        (12, "must be text"),
    ],
)
def test_a_wrong_formula_is_refused_by_name(invented, text, problem):
    parts = listing(record(cost=NUMBER))
    schema = record(x=formula(text, minimum=0), other=formula("x"), hours=NUMBER, remark=TEXT, parts=parts)
    with pytest.raises(Error, match=re.escape(problem)):
        invented(schema)


def test_a_formula_on_the_items_of_a_list_is_not_passed_over(invented):
    with pytest.raises(Error, match="only a number can have one"):
        invented(record(a=NUMBER, sizes=listing(formula("a * 2"))))


def test_an_invoice_adds_up(invented):
    line = record(lineNo=INTEGER, qty=nullable(INTEGER), unitPrice=NUMBER, lineTotal=NUMBER)
    rate = {**NUMBER, "description": "As a decimal"}
    sums = record(subtotal=NUMBER, tax_rate=rate, tax=NUMBER, shipping=NUMBER, total=TEXT)
    answer = invented(record(number_of_lines=INTEGER, totals=sums, lines=listing(line)))
    lines, sums = answer["lines"], answer["totals"]
    assert [one["lineNo"] for one in lines] == list(range(1, answer["number_of_lines"] + 1))
    assert all(one["lineTotal"] == near(one["qty"] * one["unitPrice"]) for one in lines)
    assert sums["subtotal"] == near(total(lines, "lineTotal"))
    assert 0 < sums["tax_rate"] < 0.2
    assert sums["tax"] == near(sums["subtotal"] * sums["tax_rate"])
    assert float(sums["total"]) == near(sums["subtotal"] + sums["tax"] + sums["shipping"])


@pytest.mark.parametrize(
    ("columns", "change"),
    [
        ({"amount": NUMBER}, lambda row: row["amount"]),
        ({"debit": nullable(NUMBER), "credit": nullable(NUMBER)}, lambda row: row["credit"] or -row["debit"]),
        (
            {"amount": NUMBER, "type": {"enum": ["DR", "CR"]}},
            lambda row: row["amount"] * (1 if row["type"] == "CR" else -1),
        ),
    ],
)
def test_a_statement_runs_from_its_opening_balance_to_its_closing_one(invented, columns, change):
    rows = listing(record(date=DATE, description=TEXT, balance=NUMBER, **columns))
    answer = invented(
        record(
            period_start=DATE,
            period_end=DATE,
            opening_balance=NUMBER,
            closing_balance=NUMBER,
            transactions=rows,
        )
    )
    balance = answer["opening_balance"]
    for row in answer["transactions"]:
        balance += change(row)
        assert row["balance"] == near(balance)
        assert (change(row) > 0) == bool(re.search("deposit|Refund", row["description"]))
    assert answer["closing_balance"] == near(balance)
    days = [answer["period_start"], *(row["date"] for row in answer["transactions"]), answer["period_end"]]
    assert days == sorted(days)


def test_net_pay_is_earnings_less_deductions(invented):
    earnings = listing(record(type=TEXT, hours=NUMBER, rate=NUMBER, amount=NUMBER, ytd=NUMBER))
    deductions = listing(record(name=TEXT, amount=NUMBER))
    stub = invented(
        record(
            gross_pay=NUMBER,
            total_deductions=NUMBER,
            net_pay=NUMBER,
            earnings=earnings,
            deductions=deductions,
        ),
        5,
    )
    assert stub["gross_pay"] == near(total(stub["earnings"], "amount"))
    assert stub["total_deductions"] == near(total(stub["deductions"], "amount"))
    assert stub["net_pay"] == near(stub["gross_pay"] - stub["total_deductions"])
    assert all(one["ytd"] > one["amount"] == near(one["hours"] * one["rate"]) for one in stub["earnings"])
    assert 3 <= len({one["name"] for one in stub["deductions"]}) == len(stub["deductions"]) <= 6


def test_net_and_gross_on_an_invoice_differ_by_the_tax(invented):
    lines = listing(record(quantity=INTEGER, unit_price=NUMBER))
    answer = invented(record(total_net=NUMBER, total_vat=NUMBER, total_gross=NUMBER, items=lines))
    assert answer["total_net"] == near(sum(one["quantity"] * one["unit_price"] for one in answer["items"]))
    assert answer["total_gross"] == near(answer["total_net"] + answer["total_vat"])


def test_a_closed_claim_has_a_closing_date_and_no_reserve(invented):
    claim = record(
        loss_date=DATE, closed_date=nullable(DATE), status=TEXT, paid=NUMBER, reserve=NUMBER, incurred=NUMBER
    )
    claims = invented(claim)
    assert {one["status"] for one in claims} == {"Open", "Closed"}
    for one in claims:
        assert one["incurred"] == near(one["paid"] + one["reserve"])
        assert (one["status"] == "Closed") == (one["reserve"] == 0) == bool(one["closed_date"])
        assert (one["closed_date"] or "9") > one["loss_date"]


@pytest.mark.parametrize("count", [4, 5, 31, 40])
def test_records_are_shared_among_their_parents_within_the_limits(invented, count):
    stalls = listing(
        record(monthly_fee=NUMBER, annual_fee=NUMBER), minItems=2, maxItems=8, **{"x-records": True}
    )
    halls = listing(record(total_annual_fee=NUMBER, stalls=stalls), minItems=2, maxItems=5)
    halls = invented(record(halls=halls), count)["halls"]
    assert sum(len(one["stalls"]) for one in halls) == count
    assert all(one["total_annual_fee"] == near(12 * total(one["stalls"], "monthly_fee")) for one in halls)
