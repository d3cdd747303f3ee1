import json
import re
import shlex
import shutil

import pytest
from helpers.building import FAST, longlist, tree
from helpers.exporting import SEED, copy, export, exported, read, save
from pypdf import PdfReader

from longlist import load


@pytest.fixture
def blind(corpus):
    return exported(corpus, "blind")


def answers_by_blind_id(corpus, blind):
    """What a perfect vendor returns: it knows each PDF by its bytes."""
    known = {one.path("pdf").read_bytes(): one.records() for one in load(corpus).instances}
    return {one.id: known[one.path("pdf").read_bytes()] for one in load(blind).instances}


def complete(corpus, predictions):
    done = longlist("score", corpus, predictions, "--json")
    assert done.returncode == 0, done.stderr
    return [bool(one["complete_document"]) for one in json.loads(done.stdout)["documents"]]


def test_holds_inputs_schemas_and_contracts_alone(blind):
    assert {path.name for path in blind.iterdir()} == {
        *("pdfs", "transcripts", "schemas", "contracts"),
        *("manifest.json", "export.json", "README.md", "DATA_CHECKSUMS.sha256"),
    }
    manifest = read(blind / "manifest.json")
    assert set(manifest) == {"format_version", "source_digest", "instances"}
    assert {key for entry in manifest["instances"] for key in entry} == {"id", "template", "files"}


def test_holds_neither_the_seed_nor_any_hash_of_the_answers(corpus, blind):
    source = load(corpus)
    secrets = [str(SEED), source.digest(), source.manifest.canary.split()[-1]]
    for one in source.instances:
        secrets += [one.entry.sha256(kind) for kind in ("ground_truth", "answer", "evidence", "decoys")]
    everything = b"".join(name.encode() + data for name, data in tree(blind).items())
    assert [secret for secret in secrets if secret[:12].encode() in everything] == []


def test_pdfs_hold_pages_and_nothing_else(blind):
    for path in (blind / "pdfs").iterdir():
        pdf = PdfReader(path)
        assert set(pdf.metadata or ()) <= {"/Producer"}
        assert set(pdf.root_object) == {"/Type", "/Pages"}
        assert not any("/Annots" in page for page in pdf.pages)


def test_no_byte_of_it_depends_on_the_answers(corpus, blind, tmp_path):
    """So nothing in it can confirm a guess at them."""
    other = copy(corpus, tmp_path / "other")
    manifest = read(other / "manifest.json")
    first, second = manifest["instances"][:2]
    for kind in ("ground_truth", "answer", "evidence", "other_evidence", "decoys"):
        shutil.copy(other / second["files"][kind], other / first["files"][kind])
        first["artifacts"][f"{kind}_sha256"] = second["artifacts"][f"{kind}_sha256"]
    first |= {
        "num_target_records": 12,
        "problems": [],
        "generation": first["generation"] | {"seed": SEED + 1},
    }
    save(other / "manifest.json", manifest | {"seed": SEED + 1, "canary": "another"})
    export(other, "blind", tmp_path / "out")
    assert tree(tmp_path / "out") == tree(blind)


def test_only_an_id_that_tells_the_count_is_changed(corpus, blind):
    own, handed = ([one.id for one in load(folder).instances] for folder in (corpus, blind))
    assert handed[:-1] == own[:-1]
    assert re.fullmatch("miles_x[0-9a-f]{8}_001", handed[-1])
    assert not any(b"miles_083" in name.encode() + data for name, data in tree(blind).items())


def test_a_seed_that_could_be_guessed_is_warned_of(corpus, tmp_path):
    assert "guessed" not in export(corpus, "blind", tmp_path / "out").stderr
    small = ("--records", 7, "--seed", 7, "--ocr", "none", "--jobs", 1, *FAST)
    assert longlist("generate", "ifta_mileage_by_vehicle", "--out", tmp_path / "c", *small).returncode == 0
    assert "--seed random" in export(tmp_path / "c", "blind", tmp_path / "out").stderr


def test_a_vendors_files_score_against_the_source(corpus, blind, tmp_path):
    for number, (name, records) in enumerate(answers_by_blind_id(corpus, blind).items()):
        save(tmp_path / f"{name}.json", {"records": records[1:] if number == 0 else records})
    assert complete(corpus, tmp_path) == [False, True, True, True, True]


def test_a_run_on_it_scores_against_the_source_and_no_other_corpus(corpus, blind, tmp_path):
    for name, records in answers_by_blind_id(corpus, blind).items():
        save(tmp_path / "known" / f"{name}.pdf.json", records)
    script = tmp_path / "vendor.sh"
    script.write_text(
        f'for own in {shlex.quote(str(blind))}/pdfs/*; do cmp -s "$own" "$1" && '
        f'cat {shlex.quote(str(tmp_path))}/known/"${{own##*/}}".json; done; true'
    )
    done = longlist(
        "run", blind, "--extractor", f"sh {shlex.quote(str(script))} {{pdf}}", "--out", tmp_path / "run"
    )
    assert done.returncode == 0, done.stderr
    assert complete(corpus, tmp_path / "run") == [True] * 5
    assert longlist("compare", tmp_path / "run", tmp_path / "run", "--corpus", corpus).returncode == 0
    other = copy(corpus, tmp_path / "other", lambda entry: entry["id"] != "typed")
    assert "made on another corpus" in longlist("score", other, tmp_path / "run").stderr
