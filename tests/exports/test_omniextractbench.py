import copy
import json

import pyarrow.parquet as pq
import pytest
from helpers import estate, ledger
from helpers.building import FAST, longlist
from helpers.exporting import exported, lines, read, save, tool
from jsonschema import Draft202012Validator

from longlist import load
from longlist.corpus.document import leaves
from longlist.exports.omniextractbench import closed, write

VERDICTS = ("matched", "misread", "unfound", "fabricated", "invented_item", "invented_field")


@pytest.fixture
def folder(corpus):
    return exported(corpus, "omniextractbench")


def documents(folder):
    for row in pq.read_table(folder / "manifest.parquet").to_pylist():
        yield row, json.loads(row["schema"]), read(folder / row["gt_path"])


def damaged(gold):
    """Gold with a row dropped, a value changed and a field made up, and the verdicts that this should earn."""
    ((key, records),) = copy.deepcopy(gold).items()
    dropped = len(list(leaves(records.pop())))
    changed = next(
        name for name, value in records[0].items() if isinstance(value, str) and name != "record_type"
    )
    records[0] |= {changed: "something else", "made_up": "here"}
    matched = len(list(leaves(gold))) - dropped - 1
    return {key: records}, dict(zip(VERDICTS, (matched, 1, dropped, 0, 0, 1), strict=True))


def test_gold_is_the_truth_and_fits_a_closed_schema_without_unions(corpus, folder):
    assert len(list(documents(folder))) == 5
    for row, schema, gold in documents(folder):
        assert gold == {"records": read(corpus / "ground_truth" / f"{row['doc_id']}.json")}
        assert (folder / row["doc_path"]).read_bytes() == (corpus / row["doc_path"]).read_bytes()
        assert "anyOf" not in row["schema"]
        assert "Which rows count" in schema["description"]
        Draft202012Validator(schema).validate(gold)
        assert not Draft202012Validator(schema).is_valid(damaged(gold)[0])


def test_gold_is_the_whole_answer_even_where_the_main_list_is_empty(tmp_path):
    vacant = estate.answer() | {"buildings": []}
    root = ledger.write_corpus(tmp_path / "corpus", estate.estate(), estate.estate(vacant, id="vacant"))
    write(load(root), tmp_path / "out")
    assert [gold for _, _, gold in documents(tmp_path / "out")] == [estate.ANSWER, vacant]


def test_kinds_of_record_merge_into_one_whose_other_fields_may_be_null():
    def kind(name, **fields):
        fields = {"record_type": {"type": "string", "const": name}, **fields}
        return {"type": "object", "properties": fields, "required": list(fields)}

    day = {"type": "string", "format": "date"}
    union = {"anyOf": [kind("a", n={"type": "integer"}, day=day), kind("b", n={"type": "string"})]}
    assert closed(union) == {
        "type": "object",
        "properties": {
            "record_type": {"type": "string", "enum": ["a", "b"]},
            "n": {"type": ["integer", "string"]},
            "day": {"type": ["string", "null"], "format": "date"},
        },
        "required": ["record_type", "n"],
        "additionalProperties": False,
    }


def test_an_empty_list_is_not_exported_since_oeb_scores_it_zero(tmp_path):
    options = ("--records", 0, "--ocr", "none", "--jobs", 1, *FAST)
    assert longlist("generate", "ifta_mileage_by_vehicle", "--out", tmp_path / "c", *options).returncode == 0
    done = longlist("export", tmp_path / "c", "--format", "omniextractbench", "--out", tmp_path / "out")
    assert (done.returncode, "has no records" in done.stderr) == (2, True)


def grade_1_0(folder, predictions, work):
    tool("oeb-1.0", "oeb", "check", "--dataset", folder, folder=work)
    for name, prediction in predictions.items():
        save(work / "mine" / "predictions" / f"{name}.json", prediction)
    tool("oeb-1.0", "oeb", "grade", "mine", "--dataset", folder, folder=work)
    return [one | {"doc_id": one["id"]} for one in lines(work / "mine" / "field_matching" / "scores.jsonl")]


def grade_0_1(folder, predictions, work):
    # --score-only calls no vendor. The first run only names the folder where predictions go.
    options = json.dumps({"datalab": {"base_url": "http://127.0.0.1:9"}})
    command = ("benchmark", "--providers", "datalab", "--options", options, "--score-only", "--rescore", "-y")
    command += ("--manifest", folder / "manifest.parquet", "--out", "runs", "--score-workers", 1)
    tool("oeb-0.1", "oeb", *command, folder=work)
    (run,) = (work / "runs").glob("datalab*")
    for name, prediction in predictions.items():
        save(run / "predictions" / f"{name}.json", prediction)
    tool("oeb-0.1", "oeb", *command, folder=work)
    return lines(run / "scores.jsonl")


@pytest.mark.interop
@pytest.mark.parametrize("grade", [grade_0_1, grade_1_0])
def test_oeb_scores_gold_perfect_with_nothing_skipped(folder, grade, tmp_path):
    golds = {row["doc_id"]: gold for row, _, gold in documents(folder)}
    scores = {one["doc_id"]: one for one in grade(folder, golds, tmp_path)}
    assert {
        name: (one["accuracy"], one["matched"], one["skipped_open_maps"]) for name, one in scores.items()
    } == {name: (1.0, len(list(leaves(gold))), []) for name, gold in golds.items()}


@pytest.mark.interop
@pytest.mark.parametrize("grade", [grade_0_1, grade_1_0])
def test_oeb_gives_damaged_gold_the_expected_verdicts(folder, grade, tmp_path):
    cases = {row["doc_id"]: damaged(gold) for row, _, gold in documents(folder)}
    scores = grade(folder, {name: prediction for name, (prediction, _) in cases.items()}, tmp_path)
    assert all(one["accuracy"] < 1 for one in scores)
    assert {one["doc_id"]: {key: one[key] for key in VERDICTS} for one in scores} == {
        name: verdicts for name, (_, verdicts) in cases.items()
    }
