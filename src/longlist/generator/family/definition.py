"""What a family is: a record model, a fixture function and a template."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from longlist.generator.family.source import Source
from longlist.generator.family.stressors import PAGE_SWITCHES, SWITCHES, TABLE_SWITCHES, in_order
from longlist.support.errors import Error, unknown
from longlist.values.locales import HOME, locale_names

LAYOUTS = ("form", "portal", "spreadsheet", "mainframe")
ROLES = ("scale_control", "structural_challenge")
MOST_RECORDS = 100_000
AMERICAN = (HOME,)
"""The `locales` of a family whose documents exist in the United States alone."""


@dataclass(frozen=True)
class Fixture:
    """What a fixture function returns.

    `records` is the answer, in the order that the document lists it; a family with a whole answer gives `answer`
    in its place. `decoys` holds, by kind, things printed like records that do not count. `context` is everything
    else that the template prints.
    """

    records: Sequence[Any] = ()
    answer: Any = field(default=None, kw_only=True)
    decoys: Mapping[str, Sequence[Any]] = field(default_factory=dict, kw_only=True)
    context: Any = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kind of document. A module offers one by assigning it to the name `family`.

    `record` is a pydantic model, a union of models told apart by `record_type`, or the JSON Schema of a record.
    `fixture` takes a seeded source and a count, and returns exactly that many records. `template` is found beside
    the fixture's module, and defaults to `{name}.html`. `rules` tells an extractor which rows count.

    If more is to be extracted than one list, `answer` is a model or the JSON Schema of all of it, and `main_list`
    names the fields that lead to the list of `record`s, which the count is of.

    `stressors` lists the switches that the template supports, beside the three that every family has, and is what
    "all" means. `usual` lists those that are on by default. `sizes` holds the counts that the fixture can make, and
    `size` is the default. Raise `version` whenever the records for a seed change. `locales` lists those that the
    family can be printed in, its default first; without it, it takes all. `rules_abroad` replaces `rules` outside
    en_US. Records that agree in all the fields of `divide_by` are never divided among issuers. The rest label the
    family in a corpus.
    """

    name: str
    record: Any
    fixture: Callable[[Source, int], Fixture]
    rules: str
    template: str | Path = ""
    version: int = 1
    layouts: Sequence[str] = LAYOUTS
    stressors: Sequence[str] = TABLE_SWITCHES
    usual: Sequence[str] = ()
    sizes: range = range(MOST_RECORDS + 1)
    size: int = 100
    config: str = "custom"
    role: str = "structural_challenge"
    regime: str = ""
    record_type: str = ""
    target: str = "records"
    answer: Any = None
    main_list: str | Sequence[str] = ()
    locales: Sequence[str] = ()
    rules_abroad: str = ""
    divide_by: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        for label, name in (("name", self.name), ("config", self.config)):
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
                raise Error(f'the family {label} "{name}" must be letters, digits and underscores')
        locales = (self.locales,) if isinstance(self.locales, str) else tuple(self.locales)
        for kind, names, known in (
            ("layout", self.layouts, LAYOUTS),
            ("stressor", [*self.stressors, *self.usual], SWITCHES),
            ("role", [self.role], ROLES),
            ("locale", locales, locale_names()),
        ):
            for name in names:
                if name not in known:
                    raise Error(f"{self.name}: {unknown(kind, name, known)}")
        if not self.layouts:
            raise Error(f"{self.name}: name at least one layout")
        if self.size not in self.sizes or self.sizes[-1] > MOST_RECORDS:
            raise Error(f"{self.name}: `sizes` must hold `size` ({self.size}) and end by {MOST_RECORDS:,}")
        path = tuple(self.main_list.split(".") if isinstance(self.main_list, str) else self.main_list)
        if self.answer is None and path[1:]:
            raise Error(
                f"{self.name}: `main_list` leads through other fields, so give their model as `answer`"
            )
        settled = {
            "main_list": path,
            "target": path[-1] if path else self.target,
            "template": self.template or f"{self.name}.html",
            "locales": locales,
            "divide_by": (self.divide_by,) if isinstance(self.divide_by, str) else tuple(self.divide_by),
            "layouts": tuple(self.layouts),
            "stressors": in_order([*self.stressors, *self.usual, *PAGE_SWITCHES]),
            "usual": in_order(self.usual),
            "regime": self.regime or self.name,
            "record_type": self.record_type or f"{self.name}_record",
        }
        for attribute, value in settled.items():
            object.__setattr__(self, attribute, value)


def rules_in(family: Family, locale: str) -> str:
    return family.rules if locale == HOME else family.rules_abroad or family.rules


def main_list(family: Family) -> tuple[str, ...]:
    return tuple(family.main_list) or (family.target,)


def fixture_file(family: Family) -> Path:
    """The file that defines the family's fixture."""
    function: Any = family.fixture
    while hasattr(function, "func"):  # functools.partial
        function = function.func
    function = inspect.unwrap(function)
    return Path(inspect.getfile(function if inspect.isroutine(function) else type(function))).absolute()
