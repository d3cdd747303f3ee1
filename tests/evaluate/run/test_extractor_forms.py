import json
import sys
from pathlib import Path

import pytest
from helpers.runs import SCHEMA, records, write_corpus

from longlist.corpus.reader import load
from longlist.evaluate.run.calls import Limits
from longlist.evaluate.run.extractor import resolve
from longlist.evaluate.run.runner import run_corpus
from longlist.support.errors import Error

FUNCTIONS = """
import dataclasses, datetime, json, time
from pathlib import Path

def plain(data):
    print("chatter")
    return json.loads(data)

def by_path(file: Path):
    return file.read_text()

def by_name(pdf_path):
    return open(pdf_path).read()

async def later(pdf):
    return json.loads(pdf)

def everything(contract, *, schema, transcript, other=1):
    return [contract, schema, transcript]

@dataclasses.dataclass
class Row:
    day: datetime.date

def typed(pdf):
    yield Row(datetime.date(2025, 3, 4))

def slow(pdf):
    time.sleep(99)

def nothing(pdf):
    pass

def needy(pdf, model):
    pass
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    write_corpus(tmp_path / "my project" / "corpus", ["a"])
    monkeypatch.chdir(tmp_path / "my project")
    Path("mine.py").write_text(FUNCTIONS)


def slot(extractor, timeout=60):
    return run_corpus(load("corpus"), resolve(extractor, timeout=60), Path("run"), Limits(timeout)).slot("a")


@pytest.mark.parametrize(
    ("extractor", "expected"),
    [
        ("mine:plain", records("a")),
        ("./mine.py:by_path", records("a")),
        ("mine:by_name", records("a")),
        ("mine:later", records("a")),
        ("mine:everything", ["List every row.", SCHEMA, "# Page 1\n\nclean a"]),
        ("mine:typed", [{"day": "2025-03-04"}]),
    ],
)
def test_a_function_gets_what_its_parameters_ask_for(extractor, expected):
    assert json.loads(slot(extractor).prediction.read_bytes()) == expected


def test_a_function_obeys_the_timeout():
    assert slot("mine:slow", timeout=0.5).call().status == "timeout"


def test_a_function_that_returns_nothing_has_crashed():
    assert "returned None" in slot("mine:nothing").call().detail


@pytest.mark.parametrize(
    "extractor",
    [f"{sys.executable} 'my tools/show.py'", f"{sys.executable} -m show", "'./my tools/show.py'"],
)
def test_relative_paths_are_read_from_where_the_run_started(extractor):
    Path("my tools").mkdir()
    for script in (Path("my tools/show.py"), Path("show.py")):
        script.write_text(f"#!{sys.executable}\nimport sys\nprint(open(sys.argv[1].split('=')[1]).read())")
        script.chmod(0o755)
    Path("answer.json").write_text("[7]")
    assert slot(f"{extractor} --from=answer.json {{pdf}}").prediction.read_text() == "[7]\n"


@pytest.mark.parametrize(
    ("extractor", "message"),
    [
        ("", "is empty"),
        ("basline", 'did you mean "baseline"'),
        ("no-such-program {pdf}", "no such program"),
        ("cat {pfd}", 'did you mean "pdf"'),
        ("cat {pdf} > {output}", "no shell"),
        ("KEY=1 cat {pdf}", 'put "env" first'),
        ("cat 'open {pdf}", "cannot be split"),
        ("mine.py {pdf}", "interpreter first"),
        (f"{sys.executable} absent.py {{pdf}}", "absent.py: no such file"),
        ("absent:extract", "absent was not found"),
        ("mine:plane", 'did you mean "plain"'),
        ("mine:needy", 'nothing fills the parameter "model"'),
        ("baseline --window 2", "unrecognized arguments"),
        ("openai", "required: --model"),
        ("openai --model m --window 0", "not a whole number"),
        ("openai --model m --base-url localhost:1", "not an address"),
    ],
)
def test_an_extractor_that_cannot_work_is_refused_before_any_call(extractor, message):
    with pytest.raises(Error, match=message):
        slot(extractor)
    assert not Path("run").exists()
