import base64
import io
import json
from functools import partial
from pathlib import Path

import pytest
from helpers import estate, gemini_server
from helpers.gemini_server import Response
from helpers.openai_server import KEY, completion, serve
from helpers.runs import SCHEMA, records, write_corpus
from PIL import Image
from pypdf import PdfReader, PdfWriter

from longlist.corpus.reader import load
from longlist.evaluate.run.calls import Limits
from longlist.evaluate.run.extractor import resolve
from longlist.evaluate.run.extractors import configure, llm
from longlist.evaluate.run.runner import run_corpus
from longlist.support.errors import Unavailable

TASK = {"schema": SCHEMA, "contract": "List every row.", "model": "m"}
ROWS = records("a", 3)
TRANSCRIPT = "# Page 1\n\none\n\n# Page 2\n\ntwo\n\n# Page 3\n\nthree\n"
openai, gemini = (partial(llm.extract, **TASK, provider=name) for name in ("openai", "gemini"))


@pytest.fixture(scope="module")
def pdf():
    """Three pages, told apart by their widths."""
    writer = PdfWriter()
    for width in (72, 144, 216):
        writer.add_blank_page(width, 72)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def widths(pdf):
    return [page.mediabox.width for page in PdfReader(io.BytesIO(pdf)).pages]


def parts(request):
    return request.body["messages"][0]["content"]


def decoded(url):
    return base64.b64decode(url.partition(",")[2])


def test_openai_gets_the_whole_pdf_and_its_reply_is_untouched(monkeypatch, pdf):
    with serve(monkeypatch, [completion('[{"name": "cut o', "length")]) as server:
        assert openai(pdf, max_tokens=9) == '[{"name": "cut o'
    (request,) = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (request.body["model"], request.body["max_tokens"]) == ("m", 9)
    document, prompt = parts(request)
    assert decoded(document["file"]["file_data"]) == pdf
    assert TASK["contract"] in prompt["text"]
    assert json.dumps(SCHEMA) in prompt["text"]


def test_windows_cover_each_page_once_and_keep_identical_rows(monkeypatch, pdf):
    replies = completion(f"```json\n{json.dumps(ROWS)}\n```"), completion(json.dumps({"records": ROWS[-1:]}))
    with serve(monkeypatch, replies) as server:
        assert openai(pdf, send="images", window=2) == ROWS + ROWS[-1:]
    images = [[decoded(part["image_url"]["url"]) for part in parts(one)[:-1]] for one in server.requests]
    inches = [[round(Image.open(io.BytesIO(image)).width / 150) for image in sent] for sent in images]
    assert inches == [[1, 2], [3]]
    assert "pages 3 to 3 of 3" in parts(server.requests[1])[-1]["text"]


def test_windows_of_a_whole_answer_are_put_together(monkeypatch):
    whole = estate.answer()
    alder, birch, cedar = whole["buildings"]
    blank = {"owner": None, "total": None, "note": None, "buildings": [], "fees": []}
    pages = [
        {"owner": whole["owner"], "buildings": [alder, birch | {"tenants": birch["tenants"][:1]}]},
        {"buildings": [{"name": None, "floors": None, "tenants": birch["tenants"][1:]}, cedar]},
        {"total": whole["total"], "fees": whole["fees"]},
    ]
    with serve(monkeypatch, [completion(json.dumps(blank | page)) for page in pages]):
        assert openai(transcript=TRANSCRIPT, schema=estate.SCHEMA, window=1) == whole


def test_one_unreadable_window_loses_only_its_own_records(monkeypatch, capsys):
    with serve(monkeypatch, [completion("Sorry."), completion(json.dumps(ROWS))]) as server:
        assert openai(transcript=TRANSCRIPT, window=2) == ROWS
    assert parts(server.requests[1])[0]["text"] == "# Page 3\n\nthree\n"
    assert "pages 1-2: unreadable" in capsys.readouterr().err


@pytest.mark.parametrize("bad", [completion(""), completion(None, refusal="No."), Response({}, 400)])
def test_a_window_without_an_answer_discards_no_other(monkeypatch, capsys, bad):
    with serve(monkeypatch, [completion(json.dumps(ROWS[:1])), bad, completion(json.dumps(ROWS[2:]))]):
        assert openai(transcript=TRANSCRIPT, window=1) == [ROWS[0], ROWS[2]]
    assert "pages 2-2: m at 127.0.0.1 gave no whole answer" in capsys.readouterr().err


def test_a_failure_that_every_window_would_meet_ends_the_asking_and_keeps_what_came(monkeypatch):
    with serve(monkeypatch, [completion(json.dumps(ROWS)), Response({}, 401)]) as server:
        assert openai(transcript=TRANSCRIPT, window=1) == ROWS
    assert len(server.requests) == 2


@pytest.mark.parametrize(("reply", "message"), [("Sorry.", "no reply held a list"), ("", "empty")])
def test_a_call_fails_if_no_window_has_an_answer(monkeypatch, pdf, reply, message):
    with serve(monkeypatch, [completion(reply)]), pytest.raises(Unavailable, match=message):
        openai(pdf, window=1)


def test_gemini_reads_windows_of_the_pdf_under_the_schema(monkeypatch, pdf):
    replies = [gemini_server.error(429), *(gemini_server.text(json.dumps([row])) for row in ROWS)]
    with gemini_server.serve(monkeypatch, replies) as server:
        assert gemini(pdf, window=2) == ROWS[:2]
    assert [widths(request.attachments[0]) for request in server.requests[1:]] == [[72, 144], [216]]
    assert server.requests[0].body["generationConfig"]["responseJsonSchema"] == SCHEMA


def test_a_gemini_reply_that_is_cut_off_is_kept_and_a_blocked_one_fails(monkeypatch, pdf):
    with gemini_server.serve(monkeypatch, [gemini_server.text('[{"name": "cut o', "MAX_TOKENS")]):
        assert gemini(pdf) == '[{"name": "cut o'
    with gemini_server.serve(monkeypatch, [gemini_server.text(None, "SAFETY")]), pytest.raises(Unavailable):
        gemini(pdf)


def test_a_missing_key_is_reported_before_any_call(monkeypatch):
    with gemini_server.serve(monkeypatch, []):
        monkeypatch.delenv("GEMINI_API_KEY")
        with pytest.raises(Unavailable, match="GEMINI_API_KEY"):
            configure("gemini", [])


def test_both_run_by_name(monkeypatch, tmp_path):
    corpus, answer = load(write_corpus(tmp_path / "corpus", ["a"])), json.dumps(ROWS)
    with (
        serve(monkeypatch, [completion(answer)]) as server,
        gemini_server.serve(monkeypatch, [gemini_server.text(answer)]) as google,
    ):
        for name in ("gemini", f"openai --model m --base-url {server.url}"):
            extractor = resolve(f"{name} --input transcript", timeout=60)
            run = run_corpus(corpus, extractor, Path(tmp_path, "run"), Limits(), fresh=True)
            assert run.slot("a").prediction.read_text() == answer
            (usage,) = run.slot("a").usage()
            assert (usage.model, usage.input_tokens, usage.output_tokens) == ("mock-001", 1000, 230)
    assert "clean a" in google.requests[0].prompt
    assert "clean a" in parts(server.requests[0])[0]["text"]
