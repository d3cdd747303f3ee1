import random
from collections import Counter

import numpy as np
import pytest
from helpers.ledger import array, claims, closed, document, ledger
from scipy.optimize import linear_sum_assignment

from longlist import Error, score
from longlist.evaluate.mistakes import VERDICTS
from longlist.evaluate.score.rules import pairing

DATE = {"type": "string", "format": "date"}
MONEY = {"type": "string", "pattern": r"^\$[\d,]+$"}


def same(kind, gold, predicted):
    return score(document([{"v": gold}], closed(v=kind)), [{"v": predicted}]).complete


@pytest.mark.parametrize(
    ("kind", "gold", "equal", "different"),
    [
        (
            "number",
            1240,
            [1240.0, "1240", "1,240.00", "$1,240", "+1240", "1.24e3"],
            ["12,40", "1,2,40", -1240, "1240%"],
        ),
        ("number", 234, ["0234", {"value": 234}], ["2,34", "0,234", "2 34", [234], {"sum": 234}]),
        ("number", -5, ["-$5.00", "$-5.00", "($5.00)", "5.00-", "\u22125"], [5, "(-5)", "--5", "(5"]),
        ("number", 0.3, [0.1 + 0.2, ".3"], [0.3000001]),
        ("number", 0, [-0.0, "0.00"], [None, "", False]),
        ("integer", 1, ["1"], [True]),
        ("integer", 10**30 + 1, [str(10**30 + 1)], [10**30 + 2]),
        ("string", "007", [" 007 "], [7, "7"]),
        ("string", "3360", [3360, 3360.0], ["3,360", "Unit 3360"]),
        ("string", "O'Neil  Café", ["O\u2019NEIL\nCAFE\u0301"], ["ONeil Café", "O'Neil Cafe"]),
        ("string", "01/02/2024", [], ["2024-01-02"]),
        ("string", None, ["", "  ", [], {}], ["N/A", "None", 0]),
        (
            DATE,
            "2025-03-04",
            ["3/4/25", "Mar 4, 2025", "04-MAR-25", "2025-03-04T00:00:00"],
            ["4/3/2025", "2025-13-04"],
        ),
        (DATE, "1961-03-04", ["03/04/61"], ["2061-03-04"]),
        ({"type": "string", "pattern": r"^\d{2}/\d{2}/\d{4}$"}, "03/04/2025", ["2025-03-04"], ["03/05/2025"]),
        (MONEY, "$2,000", [2000, "2000.00"], ["$2,00"]),
        ("boolean", False, ["No", "false", 0], [True, None]),
        (array({"type": "string"}), ["a", "b", "b"], [["B", "a", None, "b"]], [["a", "b"], "a"]),
    ],
)
def test_values_are_compared_by_their_declared_type(kind, gold, equal, different):
    assert [value for value in equal if not same(kind, gold, value)] == []
    assert [value for value in different if same(kind, gold, value)] == []


def test_each_value_gets_one_verdict():
    doc = claims()
    first = {**doc.records[0], "name": "Elm", "day": None, "people": ["Ray, Al", "Poe, Ed"], "page": 3}
    result = score(doc, [first, {**doc.records[1], "note": "made up"}, {"name": "Stranger"}])
    assert result.verdicts == dict(zip(VERDICTS, (12, 1, 2, 1, 2, 1), strict=True))
    assert (result.found, result.total_gold_field_pairs, result.total_pred_field_pairs) == (12, 15, 16)
    assert {
        (one.field, one.verdict, one.expected, one.predicted) for one in result.errors[0].differences
    } == {
        ("name", "misread", "Café “Zoë”", "Elm"),
        ("day", "unfound", "2025-03-24", None),
        ("people.0", "unfound", "Doe, Jo", None),
        ("people.1", "invented_item", None, "Poe, Ed"),
    }


def test_mixed_lists_count_the_record_type_and_use_each_type_s_fields():
    row = {
        "anyOf": [
            closed(record_type={"const": "form"}, code="string"),
            closed(record_type={"const": "rate"}, code="number", note="string"),
        ]
    }
    doc = document([{"record_type": "form", "code": "07"}, {"record_type": "rate", "code": 7}], row)
    assert score(doc, [{"record_type": "RATE", "code": "07"}, doc.records[0]]).complete
    assert score(doc, [{"record_type": "form", "code": "7"}, doc.records[1]]).outcomes == ("wrong", "exact")
    assert score(doc, [{**doc.records[0], "note": "x"}, doc.records[1]]).verdicts["fabricated"] == 1


def test_objects_in_a_list_keep_their_values_together():
    lines = [{"sku": "a", "count": 1}, {"sku": "b", "count": 2}]
    doc = document([{"lines": lines}], closed(lines=array(closed(sku="string", count="integer"))))
    assert score(doc, [{"lines": lines[::-1]}]).complete
    crossed = score(doc, [{"lines": [{"sku": "a", "count": 2}, {"sku": "b", "count": 1}]}])
    assert (crossed.complete, crossed.found, crossed.verdicts["misread"]) == (False, 2, 2)


def test_an_empty_list_is_right_only_if_it_was_given():
    doc = document([], closed(a="string"))
    for prediction, expected in (([], 1), ({"records": []}, 1), (None, 0), ("", 0), ([{"a": "x"}], 0)):
        result = score(doc, prediction)
        assert (result.complete, result.exact_record_recall, result.f1) == (expected,) * 3


@pytest.mark.parametrize("count", [250, 251, 501, 4100])
def test_half_right_records_score_half_however_many_share_a_value(count):
    doc = document([{"a": "same", "b": n} for n in range(count)], closed(a="string", b="integer"))
    result = score(doc, [{"a": "same", "b": -1}] * count)
    assert (result.f1, result.warnings) == (0.5, ())


def test_pairing_is_optimal_where_greedy_is_not():
    def rows(*texts):
        return [dict(zip("abcde", text, strict=True)) for text in texts]

    doc = document(rows("11122", "33100"), closed(**dict.fromkeys("abcde", "string")))
    assert score(doc, rows("11100", "99922")).found == 5


def problem(seed, spread):
    rng = random.Random(seed)
    gold = [[(str(field), rng.randrange(spread * 4**field)) for field in range(4)] for _ in range(70)]
    predicted = [
        [(name, value if rng.random() < 0.7 else 0) for name, value in row] for row in rng.choices(gold, k=60)
    ]
    return gold, predicted, np.array([[len({*g} & {*p}) for p in predicted] for g in gold])


@pytest.mark.parametrize("solver_limit", [0, 10_000])
def test_large_pairings_are_called_optimal_only_when_they_are(monkeypatch, solver_limit):
    for name, value in {"_SMALL": 0, "_DENSE_LIMIT": 0, "_BATCH": 20, "_SOLVER_LIMIT": solver_limit}.items():
        monkeypatch.setattr(pairing, name, value)
    claims = Counter()
    for seed in range(24):
        gold, predicted, shared = problem(seed, 10 ** (seed % 4))
        if seed % 2:
            predicted = [[("0", -1), *row[1:]] for row in gold[:60]]
            shared = np.array([[len({*g} & {*p}) for p in predicted] for g in gold])
        pairs, proven = pairing.pair(gold, predicted)
        total, best = (
            sum(shared[pair] for pair in pairs.items()),
            shared[linear_sum_assignment(-shared)].sum(),
        )
        assert len(set(pairs.values())) == len(pairs)
        assert total == best if proven else total >= 0.9 * best
        claims[proven] += 1
    assert min(claims[True], claims[False]) > 0


def test_the_order_of_a_prediction_never_matters():
    doc = ledger()
    prediction = [{**record, "amount": 1} if n % 3 else record for n, record in enumerate(doc.records[5:])]
    forward, backward = score(doc, prediction), score(doc, prediction[::-1])
    assert (forward.outcomes, forward.verdicts) == (backward.outcomes, backward.verdicts)


def test_misuse_is_named():
    with pytest.raises(Error, match='did you mean "longlistbench"'):
        score(ledger(), [], rules="longlistbnch")
    with pytest.raises(Error, match="Document and then the prediction"):
        score([], ledger())
