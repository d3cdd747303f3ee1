import hashlib
import json

import pytest
from helpers import building

import longlist
from longlist.corpus import checksums, keys, manifest, writer
from longlist.corpus.entry import Entry, artifact
from longlist.release import contents, verification

TRUTH, EVIDENCE, PDF = "ground_truth/plain.json", "evidence/plain.jsonl", "pdfs/plain.pdf"
SCHEMA, AUDIT = "schemas/parcels.schema.json", "audits/text_layer/plain.json"
TRANSCRIPT, SHARD = "transcripts/text_layer/plain.md", "data/custom/test-00000-of-00001.parquet"


def problems(root):
    """As the command finds them, in the first document, without starting workers."""
    found = verification.packaging_problems(root)
    if corpus := verification.open_corpus(root):
        found += contents.problems(corpus.instances[0], reaudit=True)
    return "\n".join(map(str, found))


def edit(path, change):
    if path.suffix == ".json":
        value = json.loads(path.read_bytes())
        change(value)
        path.write_bytes(writer.dumps(value))
    elif path.suffix == ".jsonl":
        lines = [json.loads(line) for line in path.read_bytes().splitlines()]
        change(lines)
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    else:
        path.write_bytes(change(path.read_bytes()))


def cover_up(root):
    """Bring every checksum of a file into line with it."""

    def update(found):
        for entry in found["instances"]:
            for kind, name in keys.parse(Entry, entry).files.single().items():
                entry["artifacts"][artifact(kind)] = hashlib.sha256((root / name).read_bytes()).hexdigest()
        found.update(manifest.totals(keys.parse(manifest.Manifest, found).instances))

    edit(root / "manifest.json", update)
    checksums.write(root)


def test_the_command_passes_a_sound_release_and_names_a_damaged_file(release):
    (release / ".git").mkdir()
    (release / ".git/HEAD").touch()
    (release / "pdfs/.DS_Store").touch()
    done = building.longlist("verify", release, "--jobs", 1)
    assert done.returncode == 0, done.stdout
    assert "verified 3 documents" in done.stdout
    edit(release / "pdfs/scanned.pdf", lambda data: data[:1000])
    done = building.longlist("verify", release, "--jobs", 1)
    assert done.returncode == 1
    assert {line.split(":")[0] for line in done.stdout.splitlines()} == {"pdfs/scanned.pdf"}
    assert "pdfs/scanned.pdf" in done.stderr


@pytest.mark.parametrize(
    "name",
    [TRUTH, EVIDENCE, PDF, SCHEMA, AUDIT, TRANSCRIPT, SHARD, "README.md", "manifest.json", checksums.FILE],
)
@pytest.mark.parametrize("damage", ["cut", "garbled", "removed"])
def test_any_damaged_file_is_named_first(release, name, damage):
    data = (release / name).read_bytes()
    (release / name).unlink()
    if damage != "removed":
        (release / name).write_bytes(data[:40] if damage == "cut" else b"\xff" + data[::-1])
    assert problems(release).startswith(f"{name}: ")


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        (TRUTH, list.pop, f"{TRUTH}: has 6 records; manifest.json says 7"),
        (TRUTH, list.reverse, f'{TRUTH}: "code" of record 0 is'),
        (
            TRUTH,
            lambda rows: rows[2].update(grams=7),
            f'{TRUTH}: "grams" of record 2 is 7, but is printed as',
        ),
        (
            TRUTH,
            lambda rows: rows[2].update(grams=7),
            f'{SHARD}: "ground_truth" of plain differs from {TRUTH}',
        ),
        (TRUTH, lambda rows: rows[2].update(grams="7"), f"{TRUTH}: $.records[2].grams: '7' is not of type"),
        (
            SCHEMA,
            lambda schema: schema.update(type="thing"),
            f"{SCHEMA}: is not a self-contained JSON Schema",
        ),
        (SCHEMA, lambda schema: schema.update({"$ref": "other.json"}), f"{SCHEMA}: is not a self-contained"),
        (SCHEMA, dict.clear, f'{SCHEMA}: does not describe a list of "records"'),
        (EVIDENCE, list.pop, f'{EVIDENCE}: has no line for "'),
        (EVIDENCE, lambda lines: lines[0].update(page=2), f"{EVIDENCE}: record 0"),
        (EVIDENCE, lambda lines: lines[0].update(box=[1, 1, 9, 9]), f"{EVIDENCE}: record 0"),
        (EVIDENCE, lambda lines: lines[0].update(page="1"), f"{EVIDENCE}: line 1 is not a place"),
        (EVIDENCE, lambda lines: lines.append(lines[0] | {"record": 99}), "record 99 has no"),
        (AUDIT, lambda audit: audit.update(records_intact=1), f"{AUDIT}: its totals differ"),
        (TRANSCRIPT, lambda text: text.replace(b"# Page 2", b""), f"{TRANSCRIPT}: does not hold pages 1 to"),
        (TRANSCRIPT, lambda text: text.replace(b"9", b"8"), f"{TRANSCRIPT}: does not give the audit"),
        (SHARD, lambda data: data[:-9], f"{SHARD}: not readable as parquet"),
        ("README.md", lambda text: text.replace(b"sha256", b""), "README.md: does not hold the configs"),
        (
            "manifest.json",
            lambda m: m["instances"][0].update(pdf_page_count=9),
            f"{PDF}: has 3 pages, not the 9",
        ),
        ("manifest.json", lambda m: m["instances"].pop(1), f"{SHARD}: has more rows than"),
        ("manifest.json", lambda m: m["instances"][0].pop("problems"), "manifest.json: instances.0.problems"),
    ],
)
def test_an_edit_is_caught_even_with_its_checksums(release, name, change, expected):
    edit(release / name, change)
    cover_up(release)
    assert expected in problems(release)


def test_totals_must_follow_from_the_instances(release):
    edit(release / "manifest.json", lambda found: found.update(total_target_records=1))
    checksums.write(release)
    assert problems(release) == 'manifest.json: "total_target_records" does not follow from its instances'


def test_a_file_that_nothing_lists_is_named(release):
    (release / "data/custom/test-extra.parquet").touch()
    assert problems(release) == f"data/custom/test-extra.parquet: is not listed in {checksums.FILE}"
    checksums.write(release)
    assert problems(release) == "data/custom/test-extra.parquet: is not listed in manifest.json"


def test_paths_and_links_cannot_leave_the_folder(release, tmp_path):
    (release / PDF).rename(tmp_path / "outside.pdf")
    (release / PDF).symlink_to(tmp_path / "outside.pdf")
    assert problems(release).startswith(f"{PDF}: cannot be read, or is a link that leaves")
    (release / PDF).unlink()
    edit(release / "manifest.json", lambda found: found["instances"][0]["files"].update(pdf="../outside.pdf"))
    checksums.write(release)
    assert problems(release).startswith("manifest.json: the path '../outside.pdf' leaves the corpus folder")


def test_what_is_no_corpus_of_ours_is_bad_input(release, tmp_path):
    assert building.longlist("verify", tmp_path).returncode == 2
    edit(release / "manifest.json", lambda found: found.update(format_version=2))
    with pytest.raises(longlist.Error, match="upgrade longlist"):
        problems(release)
