"""The `openai` extractor against llama.cpp's server, on the loopback interface.

The model is too small to extract well, so these test the protocol and not the score.
"""

import os
import re
import socket
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from helpers.exporting import TOOLS
from helpers.runs import cli, write_corpus
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from longlist.evaluate.run.store import CallFiles
from longlist.support.asking import Attachment, Failed
from longlist.support.openai import Client

pytestmark = pytest.mark.interop

KEY, MODEL, CONTEXT = "dummy-key", "small-model", 1024


def get(url):
    request = Request(url, headers={"Authorization": f"Bearer {KEY}"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read().decode()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program, model = TOOLS / "llama.cpp" / "bin" / "llama-server", TOOLS / "model.gguf"
    if not (program.exists() and model.exists()):
        pytest.fail(f"{program} or {model} is missing; run these tests with `make test-interop`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    options = f"--host {host} --port {port} --api-key {KEY} --alias {MODEL} --ctx-size {CONTEXT}"
    command = [program, "--model", model, *f"{options} --parallel 1 --threads 1 --temp 0 --metrics".split()]
    folder, url = tmp_path_factory.mktemp("llama"), f"http://{host}:{port}"

    @retry(retry=retry_if_exception_type(OSError), stop=stop_after_delay(120), wait=wait_fixed(0.2))
    def wait_until_ready():
        assert process.poll() is None, (folder / "log").read_text()[-2000:]
        get(f"{url}/health")

    with (folder / "log").open("wb") as log:
        settings = {"PATH": os.defpath, "HOME": str(folder), "OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(command, env=settings, stdout=log, stderr=log)
        try:
            wait_until_ready()
            yield url
        finally:
            process.kill()
            process.wait()


@pytest.fixture(autouse=True)
def _settings(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server}/v1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """`longlist run` on one document: its exit status, its stderr and the call's files."""

    def run(options, text="Name | Miles\nAda | 12\nBo | 30"):
        corpus, out = write_corpus(tmp_path / "corpus", ["a"]), tmp_path / "run"
        (corpus / "transcripts" / "clean" / "a.md").write_text(f"# Page 1\n\n{text}")
        arguments = ("--extractor", f"openai --model any {options}", "--retries", 0, "--strict", "--out", out)
        status, _, stderr = cli(monkeypatch, capsys, "run", corpus, *arguments)
        return status, stderr, CallFiles(out, "a", 1)

    return run


def generated(server):
    """The server's own count of the tokens that it has written."""
    return int(
        re.search(r"^llamacpp:tokens_predicted_total (\d+)", get(f"{server}/metrics"), re.MULTILINE)[1]
    )


def test_a_whole_answer_comes_back_and_an_input_read_whole_is_not_warned_of():
    warnings = []
    question = "What is the capital of France? Answer in one word."
    assert "Paris" in Client("any", warn=warnings.append).ask([question], max_tokens=50)
    assert not warnings


def test_a_run_keeps_a_reply_that_is_cut_off_with_the_servers_own_counts(server, run):
    before = generated(server)
    status, stderr, slot = run("--input transcript --max-tokens 8")
    (usage,) = slot.usage()
    assert (status, usage.model, usage.output_tokens, generated(server) - before) == (3, MODEL, 8, 8)
    assert 100 < usage.input_tokens < CONTEXT
    assert slot.prediction.read_text().strip()
    assert "cut off at the token limit" in stderr
    assert "cut the input" not in stderr


def test_an_input_longer_than_the_context_fails_and_says_so(run):
    status, stderr, _ = run("--input transcript", "Ada | 12\n" * CONTEXT)
    assert status == 3
    assert "context size" in stderr


def test_each_window_is_a_request_and_one_too_long_loses_no_other(run):
    pages = "Ada | 12\n" * CONTEXT + "\n# Page 2\n\nBo | 30"
    _, _, slot = run("--input transcript --window 1 --max-tokens 8", pages)
    assert [usage.output_tokens for usage in slot.usage()] == [8]
    assert "context size" in slot.stderr.read_text()


def test_a_pdf_which_the_server_does_not_take_fails_and_says_so():
    with pytest.raises(Failed, match=r"HTTP 400.*takes input of this kind"):
        Client("any").ask([Attachment(b"%PDF-1.7", "application/pdf"), "List every row."])


def test_a_wrong_key_is_refused(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    with pytest.raises(Failed, match=r"HTTP 401.*check the key"):
        Client("any").ask(["Hello."])
