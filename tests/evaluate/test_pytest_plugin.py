import os
import subprocess
import sys
from pathlib import Path

TESTS = """
from helpers.ledger import ledger
from longlist import score

def test_with_message():
    doc = ledger()
    result = score(doc, doc.records[:30])
    assert result.complete, result

def test_without_message():
    doc = ledger()
    assert score(doc, doc.records[:20]).complete

def test_unrelated():
    result = score(ledger(), [])
    assert 1 == 2
"""


def test_a_failed_assertion_shows_the_whole_diff(tmp_path):
    (tmp_path / "test_it.py").write_text(TESTS)
    output = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "longlist.evaluate.pytest_plugin", "--tb=short", "-rN"],
        cwd=tmp_path,
        env={
            **os.environ,
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        },
        capture_output=True,
        text=True,
    ).stdout
    assert "3 failed" in output
    assert "E   AssertionError: ledger: incomplete, 30 of 40" in output
    assert "E   - missing record 35, page 4 [critical] the list stops after 30" in output
    assert "E   - missing record 25, page 3 [critical] the list stops after 20" in output
    assert "stops after 0" not in output
