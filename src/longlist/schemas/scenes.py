"""The facts behind one invented object, so that its city lies in its state and its email fits its name."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from longlist.fixtures.domain import parties, vehicles
from longlist.generator.source import Source


@dataclass
class Scene:
    """`start` opens the half year that the document covers."""

    source: Source
    start: date

    def another(self) -> "Scene":
        return Scene(self.source, self.start)

    @cached_property
    def person(self) -> parties.Person:
        return parties.person(self.source)

    @cached_property
    def address(self) -> parties.Address:
        return parties.address(self.source)

    @cached_property
    def model(self) -> vehicles.Model:
        return self.source.choice(vehicles.MODELS)

    @cached_property
    def year(self) -> int:
        return self.source.randint(min(self.model.since, self.start.year), self.start.year)

    @cached_property
    def day(self) -> date:
        return self.start + timedelta(self.source.randrange(182))
