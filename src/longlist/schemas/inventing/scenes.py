"""The facts behind one invented object, so that its city lies in its state and its email fits its name."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from longlist.fixtures.domain import parties, vehicles
from longlist.generator.family.source import Source


@dataclass
class Scene:
    """`start` opens the half year that the document covers."""

    source: Source
    start: date
    near: date | None = None
    others: dict[str, "Scene"] = field(default_factory=dict)

    def another(self) -> "Scene":
        return Scene(self.source, self.start)

    def inner(self) -> "Scene":
        """For an item of a list in this object: it happens soon afterwards."""
        return Scene(self.source, self.start, self.day + timedelta(self.source.randrange(30)))

    def of(self, party: str) -> "Scene":
        """For the fields about another party or place on the same day, such as a `manager` or a `destination`."""
        if party not in self.others:
            self.others[party] = Scene(self.source, self.start, self.day)
        return self.others[party]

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
        return self.near or self.start + timedelta(self.source.randrange(182))
