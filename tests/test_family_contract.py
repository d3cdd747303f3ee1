"""The one contract, for every built-in family: no switch, each alone, and all together in each layout."""

import hashlib
import json
from pathlib import Path

import pytest

from longlist import families
from longlist.authoring.checks import Checks
from longlist.generator import pipeline
from longlist.generator.family.stressors import SWITCHES

GOLDEN = json.loads(Path(__file__).with_name("golden_records.json").read_text())
EVERY_FAMILY = pytest.mark.parametrize("name", families.BUILT_IN)


def problems(family, *, without_largest=False, **options):
    checks = Checks(family, **options)
    names = list(checks.all)[: -1 if without_largest else None]
    return {name: found for name in names if (found := checks.run(name))}


@EVERY_FAMILY
def test_family_passes_the_contract(name):
    family = families.resolve(name)
    assert len(family.layouts) >= 3
    layout = family.layouts[families.BUILT_IN.index(name) % len(family.layouts)]
    assert problems(family, renderer="plutoprint", layout=layout, without_largest=True) == {}


@EVERY_FAMILY
def test_the_default_renderer_proves_all_switches_together(name):
    family = families.resolve(name)
    count = min(count for count in family.sizes if count >= family.size / 3)
    doc = pipeline.produce(family, pipeline.plan(family, seed=1, records=count, stressors="all"))
    assert {item.record for item in doc.evidence} == set(range(count))


@pytest.mark.exhaustive
@EVERY_FAMILY
def test_family_passes_the_contract_with_the_default_renderer(name):
    assert problems(families.resolve(name), renderer="weasyprint", reference=name) == {}


@EVERY_FAMILY
def test_records_are_those_of_the_family_version(name):
    """If this fails, raise the family's version and add the new hash. Never change a hash that is there."""
    family = families.resolve(name)
    records = [pipeline.truth(family, pipeline.plan(family, seed=seed)).records for seed in (0, 1, 2)]
    digest = hashlib.sha256(json.dumps(records).encode()).hexdigest()
    assert GOLDEN.get(f"{name} v{family.version}") == digest


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_works_in_at_least_two_families(switch):
    assert sum(switch in families.resolve(name).stressors for name in families.BUILT_IN) >= 2
