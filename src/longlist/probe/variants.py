"""The changes that `ablate` can make to a plain document, and which of them `--only` asks for."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from longlist.generator.design.catalogue import Trait, catalogue
from longlist.generator.design.request import design_request
from longlist.generator.design.varied import VARIED
from longlist.generator.paper.devices.profiles import PROFILES
from longlist.generator.paper.marks.names import MARKS
from longlist.generator.spec import switches_of
from longlist.probe.lab import Case, trait_name
from longlist.support.errors import unknown

if TYPE_CHECKING:
    from longlist.generator.family.definition import Family

EVERY_TRAIT, EVERY_MARK = "traits", "marks"
_SAMPLES = 4  # values of a trait that takes any text


class Variant(NamedTuple):
    """`kind` is switch, layout, scan, mark, trait or issuers."""

    kind: str
    case: Case


def variants(
    family: "Family", base: Case, only: Collection[str], marks: Collection[str] = ()
) -> dict[str, Variant]:
    """By name. Traits, marks and the varied layout are there only if asked for, as they would pass the usual cap."""
    switches = [name for name in switches_of(family) if name in family.stressors or name in only]
    usual = {name: Variant("switch", replace(base, stressors=(name,))) for name in switches}
    layouts = [name for name in (*family.layouts, VARIED) if name != base.layout]
    usual |= {name: Variant("layout", replace(base, layout=name)) for name in layouts}
    usual |= {name: Variant("scan", replace(base, scan=name)) for name in PROFILES}
    wanted = MARKS if EVERY_MARK in only else [name for name in MARKS if name in (*only, *marks)]
    marked = {name: Variant("mark", replace(base, marks=(name,))) for name in wanted}
    if not only:
        return {name: variant for name, variant in usual.items() if name != VARIED} | marked

    found = {name: variant for name, variant in usual.items() if name in only} | marked
    for word in only:
        if word in (*usual, *marked, EVERY_MARK, base.layout):
            continue
        if not (pairs := list(_traits(family, base, word))):
            known = [
                *usual,
                *MARKS,
                EVERY_MARK,
                EVERY_TRAIT,
                *(name for one in catalogue() for name in (one.name, one.group)),
            ]
            raise unknown(
                f"switch, layout, scan profile, mark or trait of {family.name}", word, dict.fromkeys(known)
            )
        for name, value in pairs:
            found[trait_name(name, value)] = Variant(
                "trait", replace(base, traits={**base.traits, name: value})
            )
    return found


def _traits(family: "Family", base: Case, word: str) -> Iterator[tuple[str, Any]]:
    """What a word asks for: one value of a trait, a trait, a group of them, or all."""
    name, equals, value = word.partition("=")
    if equals:
        yield name, design_request(base.layout, {**base.traits, name: value}, family.layouts).pinned[name]
        return
    named = [one for one in catalogue() if one.name == word]
    for one in named or [one for one in catalogue() if word in (one.group, EVERY_TRAIT)]:
        yield from ((one.name, value) for value in _telling(one))


def _telling(trait: Trait) -> list[Any]:
    """Every value of a choice, the extremes of a number, and a few of any other."""
    values = [value for value in trait.values if value is not None]
    if values and all(type(value) in (int, float) for value in values):
        return list(dict.fromkeys([min(values), max(values)]))
    return values if trait.is_choice else values[:_SAMPLES]
