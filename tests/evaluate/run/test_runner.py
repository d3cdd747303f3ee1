import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers.runs import SCHEMA, cli, python, records, write_corpus

from longlist.corpus.reader import load
from longlist.evaluate.run import calls, process
from longlist.evaluate.run.calls import Limits
from longlist.evaluate.run.extractor import resolve
from longlist.evaluate.run.runner import run_corpus
from longlist.evaluate.run.store import read_run
from longlist.support import folders
from longlist.support.errors import Error

ECHO = python("print(Path(sys.argv[1]).read_text())", "{pdf}")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    folder = tmp_path / """it's a "folder" $HOME"""
    write_corpus(folder / "corpus")
    monkeypatch.chdir(folder)
    monkeypatch.setattr(calls, "_FIRST_PAUSE", 0)
    return folder


def run(extractor, *, corpus="corpus", timeout=60, retries=0, jobs=1, **options):
    limits = Limits(timeout, retries, jobs)
    return run_corpus(load(corpus), resolve(extractor, timeout=60), Path("run"), limits, **options)


def answer(result, name="a", repeat=1):
    return json.loads(result.slot(name, repeat).prediction.read_bytes())


def logging(code=""):
    """Appends each document's name to ./log before running `code`."""
    Path("log").touch()
    start = "name = Path(sys.argv[1]).stem; log = Path(sys.argv[2])\n"
    start += "print(name, file=log.open('a'), flush=True)\n"
    return python(f"{start}{code}\nprint('[]')", "{pdf}", "./log")


def logged():
    return Path("log").read_text().split()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_stdout_is_the_prediction_and_stderr_and_latency_are_kept():
    result = run(
        python("time.sleep(.1); print('hm', file=sys.stderr); print(open(sys.argv[1]).read())", "{pdf}")
    )
    assert answer(result, "b") == records("b")
    assert result.slot("b").stderr.read_text() == "hm\n"
    assert result.slot("b").call().seconds >= 0.1
    assert read_run(Path("run")) == result


def test_with_an_output_file_stdout_is_only_a_log():
    result = run(python("print('chat'); Path(sys.argv[1][2:]).write_text('[1]')", "o={output}"))
    assert (answer(result), result.slot("a").stderr.read_text()) == ([1], "chat\n")


@pytest.mark.parametrize(("placeholder", "name"), [("{pdf}", "a.pdf"), ("{transcript}", "a.md")])
def test_the_scratch_folder_holds_one_input_with_its_schema_and_contract(placeholder, name):
    files, folder = answer(run(python("print(json.dumps([sorted(os.listdir()), os.getcwd()]))", placeholder)))
    assert files == [name, "field_contract.md", "schema.json"]
    assert not Path(folder).exists()


def test_awkward_names_reach_the_extractor_as_single_words():
    name = """it's "x"; $(echo y) {schema}"""
    result = run(ECHO, corpus=write_corpus(Path("odd"), [name]))
    assert answer(result, name) == records(name)


def test_the_transcript_condition_can_be_chosen():
    assert run(python("print(open(sys.argv[1]).read())", "{transcript}"), condition="fax").condition == "fax"
    assert Path("run/predictions/1/a.json").read_text() == "# Page 1\n\nfax a\n"
    with pytest.raises(Error, match='did you mean "fax"'):
        run(python("", "{transcript}"), condition="fux")


def test_a_crash_is_a_status_and_what_it_printed_is_no_prediction():
    result = run(logging("if name == 'a': print('[]'); sys.exit('out of luck')"))
    assert (result.slot("a").call().status, result.slot("b").call().status) == ("crashed", "ok")
    assert result.slot("a").call().detail == "exit status 1: out of luck"
    assert not result.slot("a").prediction.exists()


@pytest.mark.parametrize(("child", "parent", "status"), [("os.setsid()", 99, "timeout"), ("pass", 0, "ok")])
def test_no_child_outlives_its_call(child, parent, status):
    code = f"if not (pid := os.fork()): {child}; time.sleep(99)\n"
    code += f"print(pid, file=sys.stderr, flush=True); time.sleep({parent})"
    result = run(python(code), corpus=write_corpus(Path("one"), ["a"]), timeout=3)
    assert result.slot("a").call().status == status
    wait_for(lambda: gone(result.slot("a").stderr.read_text()))


def test_endless_output_is_ended(monkeypatch):
    monkeypatch.setattr(process, "MOST_OUTPUT", 10_000)
    call = run(python("while True: print('x' * 999); time.sleep(.001)")).slot("a").call()
    assert (call.status, call.detail) == ("crashed", "wrote more than 10,000 bytes")


def test_a_failed_call_is_retried_and_each_attempts_stderr_is_kept():
    result = run(logging("if name == 'a' and log.read_text().count('a') < 3: sys.exit('busy')"), retries=5)
    assert logged() == ["a", "a", "a", "b"]
    assert (result.slot("a").call().status, result.slot("a").call().attempts) == ("ok", 3)
    assert result.slot("a").stderr.read_text().count("busy") == 2


def test_jobs_run_at_once():
    result = run(logging("while len(log.read_text().split()) < 2: time.sleep(.02)"), jobs=2, timeout=30)
    assert [result.slot(name).call().status for name in "ab"] == ["ok", "ok"]


def test_resuming_makes_only_failed_calls_and_further_repeats():
    extractor = logging("if log.read_text() == 'a\\nb\\n': sys.exit(1)")
    run(extractor)
    run(extractor)
    assert logged() == ["a", "b", "b"]
    run(extractor, repeats=2)
    assert run(extractor).repeats == 2
    assert logged() == ["a", "b", "b", "a", "b"]
    with pytest.raises(Error, match="already holds 2 repeats"):
        run(extractor, repeats=1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_ends_its_extractor_and_resumes(number):
    extractor = logging(
        "if log.read_text() == 'a\\nb\\n': print(os.getpid(), file=log.open('a'), flush=True); time.sleep(99)"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "longlist", "run", "corpus", "--extractor", extractor, "--out", "run"]
    ) as job:
        wait_for(lambda: len(logged()) == 3)
        job.send_signal(number)
    assert job.returncode == 128 + number
    assert gone(logged()[2])
    assert read_run(Path("run")).slot("b").call().status == "not_run"
    run(extractor)
    assert logged()[3:] == ["b"]


def test_an_edited_extractor_is_not_resumed_and_nothing_is_discarded_unasked():
    Path("mine.py").write_text("print([1])")
    run(f"{sys.executable} mine.py {{pdf}}")
    Path("mine.py").write_text("print([2])")
    with pytest.raises(Error, match=r"before it was edited.*--fresh"):
        run(f"{sys.executable} mine.py {{pdf}}")
    assert answer(read_run(Path("run"))) == [1]
    assert answer(run(f"{sys.executable} mine.py {{pdf}}", fresh=True)) == [2]


def test_a_run_with_no_result_is_replaced_without_asking():
    run(python("sys.exit(1)"))
    assert answer(run(ECHO)) == records("a")


def test_a_run_belongs_to_one_corpus():
    other = write_corpus(Path("other"), count=3)
    with pytest.raises(Error, match="made on another corpus"):
        run(ECHO).check(load(other))
    with pytest.raises(Error, match="holds a run of another corpus"):
        run(ECHO, corpus=other)


def test_a_folder_of_other_files_is_left_alone():
    Path("run/predictions").mkdir(parents=True)
    with pytest.raises(Error, match="holds files that this command did not write"):
        run(ECHO, fresh=True)
    assert [path.name for path in Path("run").iterdir()] == ["predictions"]


def test_two_runs_cannot_share_a_folder():
    with folders.claimed(Path("run"), "run.json"), pytest.raises(Error, match="another longlist is writing"):
        run(ECHO)


def test_a_corpus_without_answers_runs_under_its_sources_digest():
    source = load("corpus")
    shutil.copytree("corpus", "blind", ignore=shutil.ignore_patterns("ground_truth"))
    entries = [
        {
            "id": one.id,
            "files": {kind: one.entry.files.single()[kind] for kind in ("pdf", "schema", "contract")},
        }
        for one in source.instances
    ]
    manifest = {"format_version": 1, "source_digest": source.digest(), "instances": entries}
    Path("blind/manifest.json").write_text(json.dumps(manifest))
    result = run(python("print(open(sys.argv[1]).read())", "{schema}"), corpus="blind")
    assert answer(result) == SCHEMA
    result.check(source)


def test_a_document_whose_pdf_is_absent_is_a_status():
    Path("corpus/pdfs/a.pdf").unlink()
    assert [run(ECHO).slot(name).call().status for name in "ab"] == ["no_input", "ok"]
    Path("corpus/pdfs/b.pdf").unlink()
    with pytest.raises(Error, match="no document can be run"):
        run(ECHO)


def test_longlistbench_gets_a_schema_of_field_names(longlistbench):
    result = run(python("print(open(sys.argv[1]).read())", "{schema}", "{pdf}"), corpus=longlistbench)
    fields = answer(result, "driver_schedule_sparse_001")["properties"]["records"]["items"]["properties"]
    assert list(fields) == ["date_of_birth", "driver_license_number", "name", "state_licensed"]
    assert fields["name"] == {"type": "string"}
    assert list(answer(result, "multihop_012_001_crosspage")["properties"]) == ["incidents"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"format_version": 1}', "damaged"),
        ('{"format_version": 2}', "upgrade"),
    ],
)
def test_a_bad_run_file_is_named(text, message):
    Path("run.json").write_text(text)
    with pytest.raises(Error, match=rf"run\.json.*{message}"):
        read_run(Path())


def test_the_command_reports_failures_and_still_succeeds(monkeypatch, capsys):
    extractor = logging("if name == 'a': sys.exit('no key')")
    status, out, err = cli(monkeypatch, capsys, "run", "corpus", "--extractor", extractor, "--out", "run")
    assert status == 0
    assert out.startswith("run: 1 crashed, 1 ok")
    assert "a: crashed (exit status 1: no key); see run/stderr/1/a.txt" in err
