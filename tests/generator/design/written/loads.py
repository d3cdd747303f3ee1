"""Lorry loads, for each of the hand-written tables beside this file."""

from datetime import date, timedelta
from decimal import Decimal

from pydantic import BaseModel, Field

from longlist import Family, Fixture


class Load(BaseModel):
    quarry: str = Field(description="Where it was dug.")
    ticket: str = Field(description="The weighbridge ticket.")
    haulier: str = Field(description="Who carried it.")
    day: date = Field(description="When it left.")
    tonnes: int = Field(description="Its weight.")
    charge: Decimal = Field(description="What it cost. A credit is negative.")
    remark: str | None = Field(description="Anything that the clerk noted.")


def fixture(source, count):
    def load(quarry, ticket):
        return Load(
            quarry=quarry,
            ticket=f"W{ticket}",
            haulier=f"{source.fake.last_name()} {source.choice(['& Sons', 'Haulage', 'Freight'])}",
            day=date(2025, 6, 1) + timedelta(source.randrange(60)),
            tonnes=source.randint(4, 38),
            charge=Decimal(source.randint(9_000, 190_000) * source.choice([1, 1, 1, -1])) / 100,
            remark=f"Gate {source.randint(1, 40)}, {source.fake.first_name()}"
            if source.random() < 0.6
            else None,
        )

    *tickets, spare = source.sample(range(10_000, 100_000), count + 1)
    # The last quarry has one load, so that its heading is about a single record.
    quarries = [*(("Ash Pit", "Brock Hill")[2 * n // count] for n in range(count - 1)), "Cold Knap"]
    return Fixture(list(map(load, quarries, tickets)), decoys={"cancelled": [load("Ash Pit", spare)]})


family = Family(
    name="loads",
    record=Load,
    fixture=fixture,
    rules="One record for each load that was not cancelled.",
    template="headed.html",
    layouts=["form"],
    stressors=[],
    size=14,
)
