"""A club's dues, for templates that print them fairly or not. Pages are laid out, and not printed."""

from datetime import date, timedelta
from decimal import Decimal

from helpers import toy
from pydantic import BaseModel, Field

from longlist import Fixture
from longlist.generator import pipeline

WINTER = [date(2024, 11, 2) + timedelta(days) for days in (0, 5, 31, 38, 62, 69, 93, 98)]
"""No day is past the 12th, so these dates do not show their own order."""


class Due(BaseModel):
    member: str = Field(description="The member's number.")
    billed: date = Field(description="When it was billed.")
    settled: date = Field(description="When it was settled.")
    fee: Decimal = Field(description="What the club charges.")
    change: Decimal = Field(description="The adjustment; negative if money goes back.")
    sponsor: str | None = Field(description='Who proposed the member; null if "Founder" is printed.')
    kind: str = Field(exclude=True)
    balance: Decimal = Field(exclude=True)


def dues(source, days, prefix="M"):
    made, balance = [], Decimal(500)
    for index, day in enumerate(days):
        change = Decimal(source.randint(100, 9000)) / 100 * (-1 if index % 3 == 1 else 1)
        balance += change
        made.append(
            Due(
                member=f"{prefix}{source.randint(1000, 9999)}",
                billed=day,
                settled=day + timedelta(2),
                fee=20 + 7 * (index * 5 % 8) + Decimal("0.125"),
                change=change,
                sponsor=None if index % 4 < 2 else source.fake.last_name(),
                kind="Rebate" if change < 0 else "Levy",
                balance=balance,
            )
        )
    return made


def family(folder, template, days=WINTER, **options):
    def fixture(source, count):
        decoys = {
            "lapsed": dues(source, days[1:4]),
            "guest": dues(source, days[1:4], "G"),
            "earlier": dues(source, [day - timedelta(400) for day in days[1:4]]),
        }
        return Fixture(dues(source, days[:count]), decoys=decoys, context={"today": date(2025, 3, 1)})

    return toy.family(folder, template, record=Due, fixture=fixture, size=len(days), **options)


def draft(club, layout="form", switches="none", records=None):
    spec = pipeline.plan(club, records=records, layout=layout, stressors=switches, renderer="plutoprint")
    return pipeline.compose(club, spec)


def own_table(headings, cells, rows="records"):
    """A table in the template's own HTML."""
    head = "".join(f"<th>{one}</th>" for one in headings)
    body = "".join(f"<td>{one}</td>\n" for one in cells)
    return f"<table>\n<tr>{head}</tr>{{% for r in {rows} %}}<tr>\n{body}</tr>{{% endfor %}}</table>"
