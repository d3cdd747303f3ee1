"""Checking all that was asked for before any work starts."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from longlist import families
from longlist.generator.design.request import DesignRequest
from longlist.generator.family.definition import Family
from longlist.generator.family.stressors import PAGE_SWITCHES
from longlist.generator.render.renderers import RENDERERS
from longlist.generator.spec import Spec, names, plan, switches_of
from longlist.ocr.engine import Condition, resolve_all
from longlist.release.suite import Request, Suite
from longlist.support.errors import Error, unknown
from longlist.support.notes import note
from longlist.values.tabular.files import DataFile


@dataclass(frozen=True)
class Order:
    """All that a worker needs to make one document. `labels` are its family's part of the manifest entry."""

    family: families.Packed
    spec: Spec
    conditions: tuple[Condition, ...]
    labels: dict[str, str]
    family_version: int

    @property
    def data_options(self) -> dict[str, str]:
        """What the manifest keeps of the user's own records, where they are printed in place of invented ones."""
        data = self.family.data
        if data is None:
            return {}
        checksum = hashlib.sha256(dict(self.family.files)[str(data.path)]).hexdigest()
        options = {"data_sha256": checksum, "sheet": data.sheet, "dates": data.dates}
        return {name: value for name, value in options.items() if value}


def conditions(references: Sequence[str]) -> tuple[Condition, ...]:
    """The transcript conditions, those that are OCR first."""
    if "none" in references and len(references) > 1:
        raise Error(f'the OCR engines "{",".join(references)}" include none; name it alone, or leave it out')
    found = resolve_all(name for name in references if name != "none")
    return tuple(sorted(found, key=lambda condition: not condition.is_ocr))


def orders(suite: Suite, renderer: str) -> list[Order]:
    if renderer not in RENDERERS:
        raise unknown("renderer", renderer, RENDERERS)
    resolved: dict[tuple[str, DataFile | None], tuple[Family, families.Packed]] = {}
    numbers: Counter[str] = Counter()
    planned: dict[str, Order] = {}
    for request in suite.documents:
        with _at(request):
            if (source := (request.family, request.data)) not in resolved:
                family = families.resolve(request.family, data=request.data)
                resolved[source] = family, families.pack(request.family, data=request.data)
            family, packed = resolved[source]
            numbers[family.name] += 1
            name = request.options.get("id") or f"{family.name}_{numbers[family.name]:03}"
            spec = plan(family, seed=suite.seed, renderer=renderer, **{**request.options, "id": name})
            if names(request.options.get("stressors") or ()) == ["all"]:
                _note_unlisted(family)
            spec = _limited(spec, family, suite.limits)
            if name.lower() in planned:  # Some file systems ignore case.
                raise Error(f'the id "{name}" is used twice; give each document its own')
            planned[name.lower()] = Order(packed, spec, (), _labels(family), family.version)
    transcripts = conditions(suite.ocr)  # Last, as it is the only slow check.
    return [replace(order, conditions=transcripts) for order in planned.values()]


def _note_unlisted(family: Family) -> None:
    if set(family.stressors) == set(PAGE_SWITCHES) != set(switches_of(family)):
        note(
            f'{family.name} lists no `stressors`, so "all" is only {", ".join(PAGE_SWITCHES)}; '
            'name other switches, or ask for "every"'
        )


def _limited(spec: Spec, family: Family, limits: Mapping[str, Any]) -> Spec:
    if spec.issuers > 1:  # Each report is limited as it is drawn. A pin here would hold for them all.
        return replace(spec, limits=limits)
    request = DesignRequest(spec.layout, spec.traits, limits)
    pinned = request.within_limits(spec.source(family, "page"), family.layouts).pinned
    return replace(spec, traits=pinned, limits=limits)


def _labels(family: Family) -> dict[str, str]:
    return {
        "template": family.name,
        "complexity_regime": family.regime,
        "hf_config": family.config,
        "evaluation_role": family.role,
        "target_field": family.target,
        "target_record_type": family.record_type,
    }


@contextmanager
def _at(request: Request) -> Iterator[None]:
    try:
        yield
    except Error as error:
        if request.origin:
            error.args = (f"{request.origin}: {error}",)
        raise
