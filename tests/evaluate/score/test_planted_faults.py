"""The table of causes in docs/scoring.md, and one seed of the benchmark that gives its figures."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from longlist.evaluate.mistakes import CAUSES

ROOT = Path(__file__).parents[3]
BENCHMARK = ROOT / "benchmarks" / "causes.py"


def test_the_manual_lists_exactly_the_causes_that_there_are():
    table = (
        (ROOT / "docs" / "scoring.md")
        .read_text("utf-8")
        .partition("| Cause | Sign |")[2]
        .partition("\n\n")[0]
    )
    assert [*re.findall(r"(?m)^\| `(\w+)` \|", table), "unknown"] == list(CAUSES)


@pytest.mark.exhaustive
def test_every_cause_is_found_when_planted_and_most_are_right():
    run = subprocess.run(
        [sys.executable, BENCHMARK, "--seeds", "0"], capture_output=True, text=True, check=True
    )
    rows = re.findall(r"\| (.+) \| (\d+) of (\d+) \| (\d+) of (\d+) \|", run.stdout.replace(",", ""))
    counts = {name.strip("`"): tuple(map(int, figures)) for name, *figures in rows}
    for name in CAUSES:
        *_, found, planted = counts[name]
        assert found > planted / 2, name
    right, named, *_ = counts["All but `unknown"]
    assert right >= 0.9 * named
    assert "in mid page: called page_break" not in run.stdout
