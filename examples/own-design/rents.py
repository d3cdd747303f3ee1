"""A family whose template brings its own paper, font, colours and letterhead, and takes every switch.

longlist generate examples/own-design/rents.py --stressors all --out corpus
"""

from datetime import date, timedelta
from decimal import Decimal

from pydantic import BaseModel, Field

from longlist import Family, Fixture, Source


class Receipt(BaseModel):
    building: str = Field(description="The building that the rent is for.")
    receipt: str = Field(description="The receipt number.")
    tenant: str = Field(description="The tenant's surname.")
    received: date = Field(description="The day on which the money came in or went back.")
    amount: Decimal = Field(description="The amount in dollars. A refund is negative.")


def fixture(source: Source, count: int) -> Fixture:
    buildings = [f"{source.fake.unique.last_name()} Court" for _ in range(2 + count // 40)]
    receipts = [
        Receipt(
            building=buildings[index * len(buildings) // count],
            receipt=f"R{number}",
            tenant=source.fake.last_name(),
            received=date(2025, 3, 1) + timedelta(source.randrange(31)),
            amount=Decimal(source.randint(40_000, 240_000) * (-1 if source.random() < 0.1 else 1)) / 100,
        )
        for index, number in enumerate(source.sample(range(100_000, 1_000_000), count))
    ]
    return Fixture(
        receipts,
        context={"agent": f"{source.fake.last_name()} Lettings", "street": source.fake.street_address()},
    )


family = Family(
    name="rents",
    record=Receipt,
    fixture=fixture,
    rules="One record for each receipt or refund.",
    layouts=["form"],
    size=500,
    stressors=[
        "split_records",
        "multi_row",
        "duplicates",
        "multiple_tables",
        "multi_column",
        "merged_cells",
        "long_range_evidence",
        "cross_section_join",
        "headerless_continuation",
        "orphan_last_row",
        "row_split_across_pages",
        "vertical_merges",
        "carried_forward",
        "negative_styles",
        "tight_columns",
        "superseded_rows",
        "late_corrections",
    ],
)
