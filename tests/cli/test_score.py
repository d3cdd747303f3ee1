import json
import subprocess
import sys

import pytest
from helpers.ledger import claims, ledger, write_corpus

from longlist import load
from longlist.cli import main
from longlist.evaluate.run.store import Call, Run

DOC = ledger()


@pytest.fixture
def longlist(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["longlist", "score", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", DOC, ledger(id="ledger_2"), misses=[(4, "entry", "El148")])


@pytest.fixture
def answers(tmp_path):
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers/ledger.json").write_text(json.dumps(DOC.records[:30]))
    return tmp_path / "answers"


def test_json_keeps_a_document_without_a_file_in_every_denominator(longlist, corpus, answers):
    status, out, _ = longlist(corpus, answers, "--json")
    summary, documents = json.loads(out)["summary"], json.loads(out)["documents"]
    assert status == 0
    assert [(one["id"], one["status"], one["exact_record_matches"]) for one in documents] == [
        ("ledger", "ok", 30),
        ("ledger_2", "missing", 0),
    ]
    assert (summary["rules"], summary["exact_record_recall"], summary["ocr_ceiling"]) == (
        "longlist",
        0.375,
        0.975,
    )
    assert (summary["weighted_f1"], summary["avg_f1"]) == pytest.approx((6 / 11, 3 / 7))
    assert summary["causes"] == {"no_prediction": 40, "cut_short": 10}
    slices = {"config": "books", "family": "ledger", "role": "scale_control", "stressor": "page_breaks"}
    assert {summary[f"by_{name}"][label]["exact_record_recall"] for name, label in slices.items()} == {0.375}
    assert summary["by_field"]["amount"]["recall"] == 0.375
    assert [part["exact_record_recall"] for part in summary["by_position"].values()] == [0.5] * 7 + [
        0.25,
        0,
        0,
    ]


def test_text_leads_with_recall_and_complete_documents(longlist, corpus, answers):
    out = longlist(corpus, answers)[1]
    assert out.startswith(
        "Exact-record recall  37.5% (30 of 80 records; OCR ceiling 97.5%)\nComplete documents   0 of 2"
    )
    assert "the list stops after 30 of 40 records" in out
    assert "ledger_2: missing" in out


def test_one_wrong_amount_is_never_rounded_up_to_perfect(longlist, tmp_path):
    doc = ledger(2500)
    (tmp_path / "a.json").write_text(json.dumps([{**doc.records[0], "amount": 1}, *doc.records[1:]]))
    out = longlist(write_corpus(tmp_path / "corpus", doc), tmp_path / "a.json")[1]
    assert "recall  99.9%" in out
    assert "1 critical" in out


def test_files_are_matched_to_the_longest_id_and_two_for_one_are_ambiguous(longlist, corpus, answers):
    (answers / "ledger_2_ocr_model_predicted.json").write_text(json.dumps(DOC.records))
    (answers / "ledger.CSV").write_text("entry,amount\n")
    documents = json.loads(longlist(corpus, answers, "--json")[1])["documents"]
    assert [(one["status"], one["complete_document"]) for one in documents] == [
        ("ambiguous", False),
        ("ok", True),
    ]


def test_a_run_shows_its_failures_and_belongs_to_one_corpus(longlist, corpus, tmp_path):
    run = Run(tmp_path / "run", "../corpus", load(corpus).digest(), "mine", "", None, 2)
    run.save()
    for name, status in (("ledger", "crashed"), ("ledger_2", "timeout")):
        run.slot(name, 2).finish(Call(status, detail="why"))
    documents = json.loads(longlist(corpus, run.root, "--json", "--repeat", 2)[1])["documents"]
    assert [(one["status"], one["f1"]) for one in documents] == [("crashed", 0), ("timeout", 0)]
    assert "repeat 1 of 2" in longlist(corpus, run.root)[2]
    status, _, err = longlist(write_corpus(tmp_path / "other", claims()), run.root)
    assert status == 2
    assert "another corpus" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "no such file or folder"),
        (["answers/ledger.json"], "one file cannot answer 2 documents"),
        (["corpus"], "name each like ledger.json"),
        (["answers", "--rules", "longlst"], 'did you mean "longlist"'),
        (["answers", "--repeat", "2"], "has no repeats"),
        (["answers", "--html", "answers/ledger.json"], "ends in .html"),
        (["answers", "--html", "answers/ledger.json/report.html"], "cannot be written"),
    ],
)
def test_bad_input_is_named(longlist, corpus, answers, monkeypatch, arguments, words):
    monkeypatch.chdir(corpus.parent)
    status, _, err = longlist(corpus, *arguments)
    assert status == 2
    assert words in err


def test_scoring_imports_no_pdf_library(corpus, answers):
    command = [sys.executable, "-X", "importtime", "-m", "longlist", "score", corpus, answers]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "longlist.evaluate.score.scoring" in imports
    assert not [name for name in ("pypdf", "weasyprint", "pdfplumber") if name in imports]
