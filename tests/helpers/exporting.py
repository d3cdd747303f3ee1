"""One corpus for every test of the exports, and the outside tools that `make test-interop` installs."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from helpers.building import longlist, release

TOOLS = Path(__file__).parents[2] / "build" / "interop"
SEED = 7_306_415_228_901_337
SUITE = """
ocr = "text_layer"
documents = [
  { family = "driver_mvr_request_and_roster", records = 30, layout = "portal" },
  { family = "loss_run_external", records = 12, layout = "spreadsheet" },
  { family = "policy_multihop_wc", records = 40, layout = "form" },
  { id = "typed", family = "ifta_mileage_by_vehicle", records = 41, layout = "mainframe", traits = { superseded = "struck_remark" }, stressors = ["superseded_rows"] },
  { id = "miles_083_001", family = "ifta_mileage_by_vehicle", records = 83, layout = "form", traits = { superseded = "struck" }, stressors = ["superseded_rows", "vertical_merges", "merged_cells", "carried_forward"] },
]
"""  # noqa: E501


def build(folder):
    (folder / "suite.toml").write_text(SUITE, encoding="utf-8")
    release(folder / "suite.toml", folder / "corpus", "--seed", SEED)
    return folder / "corpus"


def export(corpus, format, out):
    done = longlist("export", corpus, "--format", format, "--out", out)
    assert done.returncode == 0, done.stderr
    return done


@cache
def exported(corpus, format):
    """Shared between tests, so not to be changed."""
    out = corpus.with_name(f"{corpus.name}-{format}")
    export(corpus, format, out)
    return out


def read(path):
    return json.loads(path.read_bytes())


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


def copy(corpus, to, keep=lambda entry: True):
    """A copy to change, with only some of the documents."""
    shutil.copytree(corpus, to)
    manifest = read(to / "manifest.json")
    save(to / "manifest.json", manifest | {"instances": list(filter(keep, manifest["instances"]))})
    return to


def lose(corpus, name, values):
    """Have a document's audit say that these records' fields did not survive."""
    path = corpus / "audits" / "text_layer" / f"{name}.json"
    misses = [{"record": record, "field": field, "found": ""} for record, field in values]
    save(path, read(path) | {"misses": misses})


def padded(corpus, to, words):
    """A copy in which each transcript ends with this many more words, which is cheaper than a long document."""
    for path in (copy(corpus, to) / "transcripts" / "text_layer").iterdir():
        path.write_bytes(path.read_bytes() + b"a " * words)
    return to


def tool(environment, program, *arguments, folder):
    """Run an outside tool in `folder`, with none of the user's keys or settings."""
    path = TOOLS / environment / "bin" / program
    if not path.exists():
        pytest.fail(f"{path} is missing; run these tests with `make test-interop`")
    settings = {"PATH": os.defpath, "HOME": str(folder), "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    command = [path, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done
