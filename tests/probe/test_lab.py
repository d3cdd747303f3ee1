"""The cap on calls, resuming, and what the probes accept."""

import json
from pathlib import Path

import pytest
from helpers.runs import cli, python

FAMILY = "ifta_mileage_by_vehicle"
COUNTING = python("print(1, file=open(sys.argv[1], 'a')); print('[]')", "./log", "{pdf}")


@pytest.fixture
def probe(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("log").touch()

    def run(command, *options, extractor=COUNTING, family=FAMILY):
        shared = "--extractor", extractor, "--out", "out", "--renderer", "plutoprint", "--layout", "form"
        return cli(monkeypatch, capsys, command, family, *shared, *options)

    return run


def calls():
    return len(Path("log").read_text().split())


def test_the_calls_are_stated_first_and_none_is_made_twice(probe):
    assert "Making 3 extractor calls (cap 200)" in probe("sweep", "--records", 2)[2]
    assert (
        "Making 3 extractor calls (cap 3), reusing 3"
        in probe("sweep", "--records", "2,12", "--max-calls", 3)[2]
    )
    assert probe("sweep", "--records", "2,12", "--max-calls", 0)[0] == 0
    assert calls() == 6
    probe("sweep", "--records", 2, "--fresh")
    assert calls() == 9


def test_work_over_the_cap_is_refused_before_any_call(probe):
    status, _, err = probe("ablate", "--only", "watermark,fax", "--max-calls", 8)
    assert (status, calls()) == (2, 0)
    assert "9 extractor calls, over the cap of 8" in err


def test_calls_on_other_documents_do_not_raise_the_cap(probe):
    probe("sweep", "--records", 2)
    assert probe("sweep", "--records", 12, "--max-calls", 2)[0] == 2
    assert calls() == 3


def test_shrink_stops_at_the_cap_with_its_best_and_goes_on_later(probe):
    options = "--records", 12, "--stressors", "none", "--json", "--max-calls"
    capped = json.loads(probe("shrink", *options, 3)[1])
    assert (capped["records"], capped["finished"], calls()) == (12, False, 3)
    resumed = json.loads(probe("shrink", *options, 50)[1])
    assert (resumed["records"], resumed["finished"], resumed["calls"]) == (1, True, calls() - 3)


def test_a_switch_that_changes_nothing_costs_no_call(probe):
    result = json.loads(
        probe("ablate", "--records", 1, "--only", "orphan_last_row", "--seeds", 1, "--json")[1]
    )
    assert (list(result["untried"]), result["effects"], calls()) == (["orphan_last_row"], [], 1)


def test_an_extractor_that_never_works_gets_no_verdict(probe):
    status, out, err = probe("sweep", "--records", 2, extractor=python("sys.exit('no key')"))
    assert (status, out) == (3, "")
    assert "every call failed (exit status 1: no key)" in err


def test_a_function_of_the_transcript_is_given_one(probe):
    Path("mine.py").write_text("def extract(transcript):\n    print(transcript)\n    return []")
    assert (
        probe("sweep", "--records", 2, "--seeds", 1, "--ocr", "text_layer", extractor="mine:extract")[0] == 0
    )
    (log,) = Path("out/stderr/1").iterdir()
    assert log.read_text().startswith("# Page 1\n")


def test_a_json_schema_serves_as_the_family(probe):
    fields = {"name": {"type": "string"}, "quantity": {"type": "integer"}, "price": {"type": "number"}}
    Path("part.schema.json").write_text(
        json.dumps({"type": "object", "properties": fields, "required": [*fields]})
    )
    _, out, err = probe(
        "sweep", "--records", 5, "--seeds", 1, family="part.schema.json", extractor="baseline"
    )
    assert out.startswith("Effective length: 5 records"), err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("sweep", "--records", "1,000"), "whole numbers between commas"),
        (("sweep", "--records", "5,9999999"), "not 9999999"),
        (("ablate", "--only", "watermak"), 'did you mean "watermark"'),
        (("shrink", "--scan", "fux"), 'did you mean "fax"'),
    ],
)
def test_bad_options_cost_no_call(probe, arguments, message):
    status, _, err = probe(*arguments)
    assert (status, calls()) == (2, 0)
    assert message in err


def test_an_extractor_whose_every_answer_is_unreadable_gets_no_verdict(probe):
    status, out, err = probe("sweep", "--records", 2, "--seeds", 1, extractor=python("print('No key.')"))
    assert (status, out) == (3, "")
    assert "every call failed" in err


def test_marks_are_tried_singly_and_one_without_a_place_costs_no_call(probe):
    options = "--only", "boxes", "--marks", "rewritten_values,ticks", "--records", 4, "--seeds", 1, "--json"
    result = json.loads(probe("ablate", *options, extractor="baseline")[1])
    causes = {one["name"]: (one["kind"], one["cause"]) for one in result["effects"]}
    assert causes == {"rewritten_values": ("mark", "pen correction missed"), "ticks": ("mark", "")}
    assert (list(result["untried"]), result["calls"]) == (["boxes"], 3)
    swept = probe("sweep", "--marks", "rewritten_values", "--records", 4, "--seeds", 1, extractor="baseline")[
        1
    ]
    assert "pen correction missed" in swept
    assert "no switches, rewritten_values." in swept


def test_a_sweep_leaves_out_the_usual_lengths_that_are_too_short_for_its_issuers(probe):
    _, _, err = probe("sweep", "--issuers", 3, "--seeds", 1, "--max-calls", 0, family="financial_statements")
    assert "Leaving out 10, 25 records, too few for 3 issuers" in err
    assert "5 extractor calls" in err


@pytest.mark.exhaustive
def test_shrink_passes_over_lists_that_are_too_short_for_the_issuers(probe):
    code = "assert 'prepared for' not in Path(sys.argv[1]).read_text().lower(); print('[]')"
    crashing = python(code, "{transcript}")
    options = "--records", 40, "--issuers", 3, "--stressors", "none", "--repeats", 1, "--json"
    _, out, err = probe("shrink", *options, "--ocr", "text_layer", extractor=crashing, family="rate_filing")
    assert "each issuer needs" in err
    assert json.loads(out)["issuers"] == 2
    assert json.loads(out)["records"] < 15
