"""A model call that loses part of its answer fails, and is finished without paying twice."""

import json
import threading
import time
from types import SimpleNamespace

import pytest
from helpers.gemini_server import Response
from helpers.openai_server import completion, serve
from helpers.runs import SCHEMA, cli, records, write_corpus

from longlist.evaluate.run import process, windows
from longlist.evaluate.run.extractors import llm
from longlist.evaluate.run.store import CallFiles, discard_calls
from longlist.evaluate.run.windows import Window

ROWS = records("a", 3)
TRANSCRIPT = "# Page 1\n\none\n\n# Page 2\n\ntwo\n\n# Page 3\n\nthree\n"
ONE, TWO, THREE = (completion(json.dumps([row])) for row in ROWS)
HALF = json.dumps(ROWS[:2])[:-9]


def asked(server):
    """The last word of what each request showed the model."""
    return [one.body["messages"][0]["content"][0]["text"].split()[-1] for one in server.requests]


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", ["a"], 3)
    (corpus / "transcripts/clean/a.md").write_text(TRANSCRIPT)
    extractor = "openai --model m --input transcript --window 1"
    arguments = {"run": ("--extractor", extractor, "--strict", "--out"), "score": ("--json",)}
    return lambda name: cli(monkeypatch, capsys, name, corpus, *arguments[name], tmp_path / "run")


@pytest.fixture
def extract(monkeypatch, tmp_path):
    """Gives the answer of one more attempt, and what it lacks."""
    monkeypatch.setenv(windows.VARIABLE, str(file := tmp_path / "windows.jsonl"))

    def attempt(**options):
        answer = llm.extract(
            transcript=TRANSCRIPT, schema=SCHEMA, contract="", provider="openai", model="m", **options
        )
        return answer, windows.loss(windows.read_windows(file))

    return attempt


def test_a_lost_window_fails_the_call_and_is_all_that_is_asked_again(monkeypatch, tmp_path, command):
    with serve(monkeypatch, [ONE, Response({}, 400), THREE, TWO]) as server:
        status, out, err = command("run")
        assert (status, "1 of 1 call gave no whole answer" in out) == (3, True)
        assert "a: truncated (pages 2-2: " in err
        [scored] = json.loads(command("score")[1])["documents"]
        assert (scored["status"], scored["exact_record_matches"]) == ("truncated", 2)
        assert command("run")[0] == 0
    assert asked(server) == ["one", "two", "three", "two"]
    assert json.loads(CallFiles(tmp_path / "run", "a").prediction.read_text()) == ROWS
    assert not (tmp_path / "run/windows").exists()


def test_a_timeout_keeps_the_finished_windows_and_their_time(monkeypatch, tmp_path, command):
    late, ended, replies = threading.Event(), threading.Event(), iter([ONE, None, TWO, THREE])
    monkeypatch.setattr(
        process, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 1e6 * late.is_set())
    )

    def answer(request):
        if not (reply := next(replies)):
            late.set()
            ended.wait()
        return reply or Response(None)

    slot = CallFiles(tmp_path / "run", "a")
    with serve(monkeypatch, answer) as server:
        command("run")
        ended.set()
        assert slot.call().status == "timeout"
        [kept] = windows.read_windows(slot.windows)
        slot.keep_windows([Window(kept.pages, kept.text, seconds=500)])
        command("run")
    assert asked(server) == ["one", "two", "two", "three"]
    assert (slot.call().status, slot.call().seconds > 500) == ("ok", True)


@pytest.mark.parametrize(("window", "requests"), [(None, 1), (2, 2)])
def test_a_reply_that_met_the_token_limit_is_not_bought_again(monkeypatch, extract, window, requests):
    with serve(monkeypatch, [completion(HALF, "length"), THREE]) as server:
        first = extract(window=window)
        assert "cut off at the token limit" in first[1]
        assert extract(window=window) == first
    assert len(server.requests) == requests


def test_a_worse_attempt_discards_nothing(monkeypatch, extract):
    with serve(monkeypatch, [completion(HALF), completion("Sorry."), THREE, Response({}, 401)]) as server:
        assert extract(window=1)[0] == [ROWS[0], ROWS[2]]
        answer, loss = extract(window=1)
    assert (answer, "HTTP 401" in loss, loss.endswith("and 1 more")) == ([ROWS[0], ROWS[2]], True, True)
    assert asked(server) == ["one", "two", "three", "one"]


def test_a_line_that_was_cut_short_is_left_out(tmp_path):
    whole = Window("pages 1-1", "[]", 1)
    (tmp_path / "file").write_bytes(whole.line() + Window("pages 2-2", "[]", 1).line()[:-5])
    assert windows.read_windows(tmp_path / "file") == [whole]


def test_starting_afresh_discards_the_windows_and_nothing_beside_them(tmp_path):
    slot = CallFiles(tmp_path, "a")
    slot.keep_windows([Window("pages 1-1", "[]", 1)])
    (mine := slot.windows.with_name("mine.jsonl")).write_text('{"note": 1}\n')
    discard_calls(tmp_path)
    assert list(slot.windows.parent.iterdir()) == [mine]
