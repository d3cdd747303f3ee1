"""Checking what is asked of one document, and settling what was left open.

An option is a field of `Spec` and a keyword of `plan`. The command line, suites and `longlist.generate` name it, and
pass it here untouched.
"""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from longlist.generator.design.request import design_request
from longlist.generator.design.varied import VARIED
from longlist.generator.family.definition import Family, fixture_file
from longlist.generator.family.shares import TooManyIssuers
from longlist.generator.family.source import Source
from longlist.generator.family.stressors import SWITCHES, in_order
from longlist.generator.paper.devices.profiles import PROFILES
from longlist.generator.paper.marks.names import MARKS
from longlist.generator.render.renderers import RENDERERS
from longlist.support.errors import Error, unknown
from longlist.values.locales import HOME, locale_named

AT_HOME_ANYWHERE = ("bank_statement", "invoice_line_items")
"""The built-in families that take every locale."""

MOST_ISSUERS = 200


@dataclass(frozen=True)
class Spec:
    """With a family, all that decides a document. Its records depend on `id`, `seed`, `records` and `locale` alone."""

    id: str
    seed: int
    records: int
    layout: str
    traits: Mapping[str, Any] = field(hash=False)
    stressors: tuple[str, ...]
    scan: str | None
    renderer: str
    marks: tuple[str, ...] = ()
    locale: str = HOME
    issuers: int = 1
    limits: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """A suite's, for the designs of any reports that are bound in. `plan` does not take them."""

    def source(self, family: Family, purpose: str) -> Source:
        return Source(f"{self.seed}/{family.name}/{self.id}/{purpose}", self.locale)


def plan(
    family: Family,
    *,
    id: str | None = None,
    seed: int = 0,
    records: int | None = None,
    layout: str | os.PathLike[str] | None = None,
    traits: Mapping[str, Any] | None = None,
    stressors: str | Iterable[str] | None = None,
    marks: str | Iterable[str] | None = None,
    scan: str | None = None,
    locale: str | None = None,
    issuers: int | None = None,
    renderer: str = "weasyprint",
) -> Spec:
    """Check a request and fill in the family's defaults. Without a layout, the seed chooses one."""
    name = id or f"{family.name}_001"
    if not re.fullmatch(r"\w[\w.-]{0,119}", name, re.ASCII):
        raise Error(f'the id "{name}" must be at most 120 letters, digits, underscores, hyphens and points')
    if type(seed) is not int:
        raise Error(f"the seed {seed!r} is not a whole number")
    count = family.size if records is None else records
    if len(family.sizes) == 1 and count != family.size:
        raise Error(f"{family.name} has exactly {family.size:,} records, not {count!r}; leave the count out")
    if type(count) is not int or count not in family.sizes:
        step = f", in steps of {family.sizes.step}" if family.sizes.step > 1 else ""
        raise Error(
            f"{family.name} makes {family.sizes[0]} to {family.sizes[-1]:,} records{step}, not {count!r}"
        )
    issuers = _issuers(issuers, count)
    if not layout and issuers > 1:
        layout = VARIED
    chosen = layout or Source(f"{seed}/{family.name}/{name}/layout").choice(family.layouts)
    request = design_request(os.fspath(chosen), traits or {}, family.layouts)
    if renderer not in RENDERERS:
        raise unknown("renderer", renderer, RENDERERS)
    if scan is not None and scan not in PROFILES:
        raise unknown("scan profile", scan, PROFILES)
    return Spec(
        name,
        seed,
        count,
        request.layout,
        request.pinned,
        _switches(family, stressors),
        scan,
        renderer,
        _marks(marks),
        locale=_locale(family, locale),
        issuers=issuers,
    )


def names(value: str | Iterable[str]) -> list[str]:
    """The distinct names in a list or in `a,b`, or in a list of those."""
    parts = (value if isinstance(value, str) else ",".join(map(str, value))).split(",")
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _switches(family: Family, wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    if wanted is None:
        return tuple(family.usual)
    listed = names(wanted)
    if listed == ["all"]:
        return tuple(family.stressors)
    if listed == ["none"]:
        return ()
    offered = switches_of(family)
    if listed == ["every"]:
        return offered
    for name in listed:
        if name not in SWITCHES:
            raise unknown("stressor", name, offered)
        if name not in offered:
            raise Error(f'{family.name} has no switch "{name}"; choose from {", ".join(offered)}')
    return in_order(listed)


def switches_of(family: Family) -> tuple[str, ...]:
    """Those that can be asked for. We list all that work on our own families; a user's may be given any to try."""
    is_ours = fixture_file(family).is_relative_to(Path(__file__).parents[1])
    return tuple(family.stressors if is_ours else SWITCHES)


def _locale(family: Family, wanted: str | None) -> str:
    if wanted is None:
        return family.locales[0] if family.locales else HOME
    name = locale_named(wanted)
    if family.locales and name not in family.locales:
        raise Error(
            f"{family.name} is printed in {', '.join(family.locales)} only, not in {name}; leave the locale out, "
            f"or use {', '.join(AT_HOME_ANYWHERE)}, a JSON Schema or a family of your own"
        )
    return name


def _issuers(wanted: int | None, records: int) -> int:
    if wanted is None:
        return 1
    if type(wanted) is not int or not 1 <= wanted <= MOST_ISSUERS:
        raise Error(f"the number of issuers must be a whole number from 1 to {MOST_ISSUERS}, not {wanted!r}")
    if wanted > max(1, records):
        raise TooManyIssuers(
            f"{wanted} issuers need a record each, and there are {records}; ask for fewer issuers or more records"
        )
    return wanted


def _marks(wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    listed = names(wanted or ())
    if listed in (["all"], ["none"]):
        return MARKS if listed == ["all"] else ()
    for name in listed:
        if name in ("all", "none"):
            raise Error(f'"{name}" cannot stand beside other marks; give it alone, or name each mark')
        if name not in MARKS:
            raise unknown("mark", name, MARKS)
    return tuple(name for name in MARKS if name in listed)
