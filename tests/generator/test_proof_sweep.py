"""The proof refuses no page of a built-in family, over random seeds, layouts, renderers and switches."""

from random import Random

import pytest

from longlist import families
from longlist.generator import pipeline
from longlist.generator.prove.recheck import recheck, trusts_text
from longlist.generator.render.renderers import RENDERERS

COMBINATIONS = 320
RECORDS = range(4, 25)
VARIED = 0.5  # the share of combinations


@pytest.mark.exhaustive
@pytest.mark.parametrize("number", range(COMBINATIONS))
def test_a_built_in_family_is_proven(number):
    random = Random(f"proof/{number}")
    family = families.resolve(families.BUILT_IN[number % len(families.BUILT_IN)])
    share = random.random()
    spec = pipeline.plan(
        family,
        seed=random.randrange(10**6),
        records=random.choice([count for count in RECORDS if count in family.sizes] or family.sizes[:1]),
        layout="varied" if random.random() < VARIED else random.choice(family.layouts),
        stressors=[switch for switch in family.stressors if random.random() < share],
        renderer=random.choice(list(RENDERERS)),
    )
    doc = pipeline.produce(family, spec)
    problems = recheck(doc.pdf, doc.evidence, text_layer=trusts_text(doc), records=doc.records)
    assert list(problems) == [], spec
