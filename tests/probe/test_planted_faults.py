"""Each probe must find the one fault of an extractor that really reads the PDF, and blame nothing else."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import planted
from helpers.runs import cli

import longlist

FAMILY = "ifta_mileage_by_vehicle"
# Changes that the reader copes with when it has no fault, so that any blame is the fault's.
CHANGES = "carried_forward,orphan_last_row,headerless_continuation,multiple_tables,mainframe"
SWITCHES = "carried_forward,orphan_last_row,headerless_continuation,watermark"


@pytest.fixture
def probe(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(planted.__file__, "planted.py")

    def run(command, fault, *options, family=FAMILY):
        extractor = f"{shlex.quote(sys.executable)} planted.py {fault} {{pdf}}"
        shared = "--extractor", extractor, "--out", "out", "--renderer", "plutoprint", "--layout", "form"
        status, out, err = cli(monkeypatch, capsys, command, family, *shared, "--json", *options)
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.mark.parametrize(
    ("fault", "switch", "metric", "cause"),
    [
        ("emits_carried_forward", "carried_forward", "exact_record_precision", "decoy emitted"),
        ("drops_lone_last_row", "orphan_last_row", "exact_record_recall", "lost at a page break"),
    ],
)
def test_ablate_blames_the_one_switch(probe, fault, switch, metric, cause):
    result = probe("ablate", fault, "--records", 12, "--only", CHANGES)
    first, *rest = result["effects"]
    assert (result["blamed"], first["name"], first["cause"]) == ([switch], switch, cause)
    assert first["changes"][metric]["high"] < 0
    assert [effect["verdict"] for effect in rest] == ["none"] * 4
    assert switch in "".join(ElementTree.parse("out/ablate.svg").getroot().itertext())


def test_ablate_blames_no_switch_for_a_list_that_is_too_long(probe):
    result = probe("ablate", "stops_after_150", "--records", 200, "--seeds", 2, "--only", "carried_forward")
    assert [effect["verdict"] for effect in result["effects"]] == ["none"]
    assert (result["plain"]["exact_record_recall"], result["plain"]["cause"]) == (0.75, "list cut short")
    assert "Plain documents already fail (list cut short)" in Path("out/ablate.txt").read_text()


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("fault", "blamed"),
    [
        ("stops_after_150", []),
        ("emits_carried_forward", ["carried_forward"]),
        ("drops_lone_last_row", ["orphan_last_row"]),
    ],
)
def test_over_every_change_a_fault_adds_only_its_own_blame(probe, fault, blamed):
    # Short enough that no plain document strands its last row by chance.
    sound, faulty = (probe("ablate", name, "--records", 12)["blamed"] for name in ("none", fault))
    assert sorted(set(faulty) - set(sound)) == blamed


def test_sweep_finds_where_the_list_stops(probe):
    result = probe("sweep", "stops_after_150", "--records", "200,12,150", "--seeds", 2)
    assert result["effective_length"] == 150
    found = [
        (one["exact_record_recall"], one["complete_documents"], one["cause"]) for one in result["lengths"]
    ]
    assert found == [(1, 2, ""), (1, 2, ""), (0.75, 0, "list cut short")]
    assert all(one["seconds"] > 0 for one in result["lengths"])
    assert len(ElementTree.parse("out/sweep.svg").findall("{*}polyline[@stroke-width='2']")) == 3


@pytest.mark.parametrize(
    ("fault", "switch", "cause"),
    [
        ("emits_carried_forward", "carried_forward", "decoy emitted"),
        ("drops_lone_last_row", "orphan_last_row", "lost at a page break"),
    ],
)
def test_sweep_does_not_blame_length_for_a_fault_of_the_page(probe, fault, switch, cause):
    assert probe("sweep", fault, "--records", "12,200", "--seeds", 1)["effective_length"] == 200
    result = probe("sweep", fault, "--records", 12, "--stressors", switch)
    assert (result["effective_length"], result["lengths"][0]["cause"]) == (None, cause)


@pytest.mark.parametrize(
    ("fault", "start", "records", "stressors"),
    [
        ("stops_after_150", 160, 151, []),
        ("emits_carried_forward", 12, 2, ["carried_forward"]),
        ("drops_lone_last_row", 12, 2, ["orphan_last_row"]),
    ],
)
def test_shrink_keeps_only_what_the_fault_needs(probe, fault, start, records, stressors):
    result = probe("shrink", fault, "--records", start, "--stressors", SWITCHES, "--repeats", 1)
    assert (result["records"], result["stressors"], result["finished"]) == (records, stressors, True)
    truth = json.loads(Path(result["files"]["ground_truth"]).read_text())
    assert len(planted.extract(result["files"]["pdf"])) == len(truth) == records
    assert "incomplete" in Path(result["files"]["diff"]).read_text()


def test_the_written_test_fails_until_the_fault_is_fixed(probe):
    probe("shrink", "drops_lone_last_row", "--records", 2, "--stressors", "orphan_last_row")

    def pytest_run():
        command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "test_case.py"]
        return subprocess.run(command, cwd="out", capture_output=True, text=True)

    failed = pytest_run()
    assert failed.returncode == 1
    assert "missing record 1, page 2" in failed.stdout
    Path("planted.py").write_text(Path("planted.py").read_text().replace("pages.pop()", "pass"))
    assert pytest_run().returncode == 0


def test_shrink_says_when_nothing_fails(probe):
    result = probe("shrink", "none", "--records", 12, "--stressors", SWITCHES)
    assert (result["failed"], result["records"], result["calls"]) == (False, None, 2)
    assert Path("out/shrink.txt").read_text().startswith("Nothing fails")
    assert not Path("out/case.pdf").exists()


def test_the_reader_is_sound_without_a_fault():
    doc = longlist.generate(FAMILY, records=12, layout="form", stressors=SWITCHES, renderer="plutoprint")
    assert longlist.score(doc, planted.extract(doc.pdf)).complete
