"""The tutorial's files and commands, run as they stand."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import longlist

TUTORIAL = Path(__file__).parents[2] / "docs" / "writing-a-family.md"


def test_the_tutorial_ends_in_a_verified_release(tmp_path):
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        if language != "sh":
            (tmp_path / re.search(r"\w+\.\w+", text)[0]).write_text(text)
            continue
        for line in text.splitlines():
            command = [sys.executable, "-m", *shlex.split(line)]
            result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr

    assert (tmp_path / "first" / "pdfs" / "shipments_001.pdf").is_file()
    assert (tmp_path / "pages" / "mainframe-all-1.png").is_file()
    assert list((tmp_path / "payroll" / "data" / "payroll").glob("test-*.parquet"))
    (document,) = longlist.load(tmp_path / "payroll")
    assert len(document.records) == 40
    assert {"prior_period", "corrected", "carried_forward"} <= {decoy.kind for decoy in document.decoys}
    (run,) = longlist.load(tmp_path / "run")
    assert {"employer", "crews.2.site", "total"} <= {part.field for part in run.other_evidence}
