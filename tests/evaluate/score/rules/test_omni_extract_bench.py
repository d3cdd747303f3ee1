"""The verdicts, checked against the package that defines them."""

import copy
import random

import pytest
from helpers.ledger import array, closed, document

from longlist import score
from longlist.evaluate.results import VERDICTS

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
