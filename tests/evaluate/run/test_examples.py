import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "examples" / "pytest"


def test_the_pytest_example_runs_as_it_is():
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "2 passed, 1 xfailed" in result.stdout, result.stdout
