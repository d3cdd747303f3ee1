"""The verdicts, checked against the package that defines them."""

import copy
import random

import pytest
from helpers import estate
from helpers.ledger import array, closed, document

from longlist import score
from longlist.evaluate.mistakes import VERDICTS

omni = pytest.importorskip("omni_extract_bench")

ROW = closed(
    claim="string",
    driver="string",
    note="string",
    day={"type": "string", "format": "date"},
    bi=closed(paid="number", reserve="number"),
    people=array({"type": "string"}),
)


def both(doc, prediction):
    return score(doc, prediction), omni.score({"records": prediction}, {"records": doc.records}, doc.schema)


DAMAGE = [
    lambda row: row.update(driver="Somebody Else"),
    lambda row: row.update(day=None),
    lambda row: row.update(note="made up"),
    lambda row: row.update(colour="red"),
    lambda row: row.update(claim=row["claim"].upper()),
    lambda row: row["bi"].update(paid=f"${row['bi']['paid']}"),
    lambda row: row["bi"].update(reserve=-1.5),
    lambda row: row["people"].append("A Stranger"),
    lambda row: row.update(people=["Nobody", *row["people"][1:]]),
    lambda row: row["people"].reverse(),
]


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_agree(seed):
    rng = random.Random(seed)
    records = [
        {"claim": f"c{n}x", "driver": f"Driver {n}", "note": None, "day": f"2025-01-{n + 1:02}"}
        | {"bi": {"paid": n + 0.25, "reserve": 100.5 + n}, "people": [f"P{n} {k}" for k in range(n % 3 + 1)]}
        for n in range(14)
    ]
    prediction = copy.deepcopy(rng.sample(records, 12))
    for row in prediction:
        for damage in rng.sample(DAMAGE, rng.randrange(4)):
            damage(row)
    ours, theirs = both(document(records, ROW), [*prediction, {"claim": "unrelated", "people": ["Q"]}])
    assert ours.verdicts == {name: theirs[name] for name in VERDICTS}
    assert ours.recall == pytest.approx(theirs["recall"])
    assert ours.total_pred_field_pairs + ours.verdicts["invented_field"] == theirs["asserted"]


@pytest.mark.parametrize(
    ("kind", "gold", "predicted", "equal_here"),
    [
        ("number", 12, "(12)", False),
        ("number", 234, "2,34", False),
        ("number", 5, "5%", False),
        ("string", "12-34", "1-234", False),
        ("string", "Café", "Cafe", False),
        ("string", "1" * 20, "1" * 19 + "2", False),
        ("string", "03/31/2024", "2024-03-31", False),
        ("number", 7, "007", True),
        ("boolean", True, "Yes", True),
    ],
)
def test_intended_differences_in_values(kind, gold, predicted, equal_here):
    ours, theirs = both(document([{"v": gold}], closed(v=kind)), [{"v": predicted}])
    assert (ours.f1, theirs["f1"]) == (equal_here, not equal_here)


def test_intended_differences_in_structure():
    row = closed(v="string")
    ours, theirs = both(document([{"v": "a"}], row), [{"v": "a", "page": 1}])
    assert (ours.precision, theirs["precision"]) == (1, 0.5)
    ours, theirs = both(document([], row), [])
    assert (ours.f1, theirs["f1"]) == (1, 0)
    ours, theirs = both(document([], row), [{"v": "a"}])
    assert (ours.verdicts["invented_item"], theirs["fabricated"]) == (1, 1)


WHOLE_DAMAGE = [
    lambda one: one.update(total=1.5),
    lambda one: one.update(note="made up"),
    lambda one: one.update(colour="red"),
    lambda one: one["owner"].update(name=None),
    lambda one: one["owner"]["phones"].append("555 0999"),
    lambda one: one["fees"].pop(),
    lambda one: one["fees"].insert(0, {"label": "Lift", "amount": 3.5}),
    lambda one: one["buildings"].reverse(),
    lambda one: one["buildings"].pop(1),
    lambda one: one["buildings"][0].update(name="Somewhere Else"),
    lambda one: one["buildings"][0]["tenants"][0].update(rent=2.5),
    lambda one: one["buildings"][-1]["tenants"].pop(0),
    lambda one: one["buildings"][0]["tenants"].append(one["buildings"][-1]["tenants"].pop()),
]


def both_whole(prediction):
    return score(estate.estate(), prediction), omni.score(prediction, estate.ANSWER, estate.SCHEMA)


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_agree_on_whole_answers(seed):
    prediction = estate.answer()
    for damage in random.Random(seed).sample(WHOLE_DAMAGE, 1 + seed % 6):
        damage(prediction)
    ours, theirs = both_whole(prediction)
    assert ours.verdicts == {name: theirs[name] for name in VERDICTS}
    assert ours.recall == pytest.approx(theirs["recall"])


def test_intended_differences_in_whole_answers():
    split, swapped = estate.answer(), estate.answer()
    first = split["buildings"][0]
    split["buildings"].append(first | {"tenants": [first["tenants"].pop()]})
    ours, theirs = both_whole(split)
    assert (ours.verdicts["unfound"], theirs["unfound"]) == (0, 3)
    first, second, _ = swapped["buildings"]
    first["tenants"], second["tenants"] = second["tenants"], first["tenants"]
    ours, theirs = both_whole(swapped)
    assert (ours.verdicts["unfound"], ours.verdicts["misread"], theirs["unfound"], theirs["misread"]) == (
        18,
        0,
        0,
        4,
    )
