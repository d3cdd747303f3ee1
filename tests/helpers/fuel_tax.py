"""The IFTA rules, worked in fractions and apart from the code that they check."""

from fractions import Fraction
from math import floor

SURCHARGES = {"KY": Fraction("0.105"), "VA": Fraction("0.143")}


def half_up(value, places=0):
    scaled = abs(Fraction(value)) * 10**places
    return Fraction(floor(scaled + Fraction(1, 2)), 10**places) * (-1 if value < 0 else 1)


def interest(amount, filed):
    """What a return's lateness adds to an amount: 10% a year in 2024 and 9% in 2025, by months begun."""
    percent, year, month = 0, filed.due.year, filed.due.month
    while (year, month) < (filed.filed.year, filed.filed.month):
        year, month = (year + 1, 1) if month == 12 else (year, month + 1)
        percent += {2024: 10, 2025: 9}[year]
    return half_up(max(0, Fraction(amount)) * percent / 1200, 2)


def assert_line_is_right(record, filed, *, paid, net):
    """For a record that holds a jurisdiction's tax, surcharge and interest in one line."""
    assert record.taxable_gallons == half_up(record.taxable_miles / Fraction(filed.mpg))
    assert net == record.taxable_gallons - paid
    assert record.tax_due_refund == half_up(net * Fraction(record.tax_rate), 2)
    assert record.surtax_due == half_up(record.taxable_gallons * SURCHARGES.get(record.jurisdiction, 0), 2)
    assert record.interest_due == interest(record.tax_due_refund + record.surtax_due, filed)
    assert record.total_due_refund == record.tax_due_refund + record.surtax_due + record.interest_due
