import csv

import pytest
from helpers.ledger import closed, document

from longlist import Error, load, score
from longlist.evaluate.score.scoring import score_corpus
from longlist.evaluate.score.summary import summarise

INCIDENT = {
    **dict.fromkeys(("reference_number", "company_name", "coverage_type", "status", "policy_number"), "x"),
    **dict.fromkeys(("description", "insured", "division", "handler", "adjuster_notes"), "Two words."),
    **dict.fromkeys(("cause_code", "agency", "driver_name")),
    **dict.fromkeys(("policy_state", "loss_state"), "TX"),
    **dict.fromkeys(("date_of_loss", "date_reported"), "01/02/2024"),
    **{
        name: {"reserve": 0, "paid": 1.5, "recovered": 0, "total_incurred": 0}
        for name in ("bi", "pd", "lae", "ded")
    },
    "incident_number": "#12",
    "unit_number": "2022 VL 440019",
    "claimants": ["A", "B"],
}


def bench(gold, predicted):
    return score(document(gold, closed()), predicted, rules="longlistbench")


@pytest.mark.parametrize(
    ("run", "micro", "macro"),
    [
        ("claude_opus48_full_current_ocr_v2", 0.994157, 0.993497),
        ("bonsai_27b_together_page_pipeline_full", 0.406654, 0.392025),
        ("reducto_deep_extract_v3_strict_contract", 0.979906, 0.975690),
    ],
)
def test_published_results_are_reproduced(longlistbench, run, micro, macro):
    with (longlistbench / "results/expected.csv").open(newline="") as file:
        expected = {row.pop("id"): row for row in csv.DictReader(file) if row.pop("run") == run}
    scores = score_corpus(load(longlistbench), longlistbench / "results" / run)
    assert len(scores) == len(expected) == 32
    for result in scores:
        row = expected[result.id]
        assert result.f1 == pytest.approx(float(row.pop("f1")), abs=1e-12)
        assert {name: str(getattr(result, name)) for name in row} == row
    summary = summarise(scores)
    assert (summary["weighted_f1"], summary["avg_f1"]) == pytest.approx((micro, macro), abs=5e-7)
    roles = {name: role["ground_truth_count"] for name, role in summary["by_role"].items()}
    assert roles == {"scale_control": 21_185, "structural_challenge": 8_414}


@pytest.mark.parametrize(
    ("name", "gold", "equal", "different"),
    [
        ("v", -5, ["-$5.00", "($5.00)", "(-5)", -5.0000001], ["$-5.00", "-5.0000001"]),
        ("v", 7, ["007.0", "$007"], ["007", "+7", "7."]),
        ("v", 123, ["1,2,3"], ["1.23e2"]),
        ("v", "5%", ["5 %"], ["5.0%", 5]),
        ("v", "01/02/2068", ["1/2/68", "2068-1-2", "1-2-2068"], ["01-02-68", "Jan 2, 2068"]),
        ("v", True, [], ["true", 1]),
        ("v", None, [" "], [[], 0]),
        ("v", ["a", "b"], [["B", "a"]], [["a", "b", None]]),
        ("vehicle", "12", ["Unit  12"], ["Unit12"]),
        ("state", "NL", ["Newfoundland", "Anything (nl)"], []),
        ("state_licensed", "TX", [], ["Texas"]),
        ("fuel_type", "DI", ["Diesel", "Special (DI)"], []),
        ("lob", "WC", ["Workers' Compensation and Employers Liability"], []),
        ("schedule", "Quarterly Return 1", ["Quarter Return 1"], []),
        ("policy_period", "04/01/2026 - 04/01/2027", ["from 4/1/26 to 2027-04-01"], []),
        ("clause_scope", "Location 2", ["Applies within location 2; more"], []),
    ],
)
def test_record_values(name, gold, equal, different):
    assert [value for value in equal if not bench([{name: gold}], [{name: value}]).complete] == []
    assert [value for value in different if bench([{name: gold}], [{name: value}]).complete] == []


@pytest.mark.parametrize(("count", "f1"), [(250, 0.5), (251, 0)])
def test_the_cliff_is_kept_with_a_warning(count, f1):
    result = bench([{"a": "x", "b": n} for n in range(count)], [{"a": "x", "b": -1}] * count)
    assert (result.f1, bool(result.warnings)) == (f1, not f1)


def test_uncounted_fields_are_kept_with_a_warning():
    result = bench([{"policy_number": "A", "v": 1}], [{"policy_number": "B", "v": 1}])
    assert (result.f1, result.exact_record_matches) == (1, 0)
    assert "leaves out" in result.warnings[0]


def test_extra_keys_count_against_a_record():
    result = bench([{"v": 1}], [{"v": 1, "v_meta": "x"}])
    assert (result.precision, result.errors[0].differences[0].verdict) == (0.5, "invented_field")


def test_unmatched_records_are_named_and_counted_by_type():
    gold = {"record_type": "form", "form_number": "CG 1"}
    details = bench([gold], [{"form_number": None, "state": "Ohio"}]).details
    assert details["missing_ids"] == ["form | form_number=cg 1"]
    assert details["extra_ids"] == ["<missing_record_type> | state=oh"]
    assert details["by_record_type"]["form"]["missing"] == 1


@pytest.mark.parametrize(
    ("change", "exact", "found"),
    [
        ({"unit_number": "1999 XX 440019", "description": "two words", "loss_state": "Texas"}, 1, 24),
        ({"claimants": ["b", " ", "a"], "agency": "", "date_of_loss": "2024-01-02"}, 1, 24),
        ({"incident_number": "12"}, 0, 23),
        ({"incident_number": "#13"}, 0, 0),
        ({"adjuster_notes": "Two  words."}, 0, 23),
    ],
)
def test_incidents(change, exact, found):
    result = bench([INCIDENT], {"incidents": [INCIDENT | change]})
    assert (result.exact_record_matches, result.found, result.total_gold_field_pairs) == (exact, found, 24)


@pytest.mark.parametrize(
    "bad",
    [
        7,
        *(
            INCIDENT | change
            for change in ({"status": None}, {"unit_number": 4}, {"page": 1}, {"bi": {"paid": 1}})
        ),
    ],
)
def test_one_bad_incident_voids_the_document_but_not_under_our_rules(bad):
    result = bench([INCIDENT], [INCIDENT, bad])
    assert (result.status, result.predicted_count) == ("rejected", 0)
    assert score(document([INCIDENT], closed()), [INCIDENT, bad]).exact_record_matches == 1


def test_ground_truth_outside_the_incident_model_is_explained():
    with pytest.raises(Error, match="use --rules longlist"):
        bench([{"incident_number": "1"}], [])
