"""A user's family that is quick to make and imports a module beside it."""

import parcel_traps
from pydantic import BaseModel, Field

import longlist

parcel_traps.arm()


class Parcel(BaseModel):
    code: str = Field(description="The tracking code.")
    town: str = Field(description="Where it is going.")
    grams: int = Field(description="Its weight.")


def fixture(source, count):
    codes = source.sample(range(10**5, 10**6), count)
    towns = ["Añasco", "Boise", "Coeur d'Alene"]
    return longlist.Fixture(
        [
            Parcel(code=f"P{code}", town=source.choice(towns), grams=source.randint(1000, 9999))
            for code in codes
        ]
    )


family = longlist.Family(
    name="parcels",
    record=Parcel,
    fixture=fixture,
    rules="Every parcel counts.",
    template="parcels.html",
    size=5,
)
