"""A tiny family whose template each test writes."""

from decimal import Decimal

from pydantic import BaseModel, Field

from longlist import Family, Fixture
from longlist.generator import pipeline
from longlist.generator.family.stressors import SWITCHES


class Part(BaseModel):
    bin: str = Field(description="Where it is kept.")
    code: str = Field(description="Its part number.")
    name: str = Field(description="What it is.")
    price: Decimal = Field(description="Its price.")


def parts(source, count):
    return Fixture(
        [
            Part(
                bin=f"Bin {'ABCDEFGH'[index * 3 // count]}",
                code=f"P-{code}",
                name=f"{source.choice(['Brass', 'Steel', 'Nylon'])} {source.choice(['hinge', 'bolt', 'washer'])}",
                price=Decimal(source.randint(-500, 9000) * 100 + 25) / 100,
            )
            for index, code in enumerate(source.sample(range(10**8, 10**9), count))
        ]
    )


def family(folder, template, *, record=Part, fixture=parts, **options):
    file = folder / "toy.html"
    file.write_text(template, encoding="utf-8")
    options = {"stressors": SWITCHES, **options}
    return Family(name="toy", record=record, fixture=fixture, rules="Every part.", template=file, **options)


def make(folder, template, *, records=4, renderer="plutoprint", layout="form", switches="none", **options):
    toy = family(folder, template, **options)
    return pipeline.produce(
        toy, pipeline.plan(toy, records=records, layout=layout, stressors=switches, renderer=renderer)
    )
