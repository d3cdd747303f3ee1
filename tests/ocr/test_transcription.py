import io
import os
import pickle
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from helpers.printed import printed
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, read_object

from longlist import Error, OcrEngine, transcribe
from longlist.corpus.transcript import join, split, tidy
from longlist.ocr import engine, transcription
from longlist.ocr.engine import resolve, resolve_all
from longlist.ocr.transcription import batches, combine
from longlist.support.errors import Unavailable

TABLE = "State      Paid     Refund\nIowa     120.50       7.25\nOhio                 18.00"
ENGINES = """
import os

class Ink:
    identity = "ink"
    def read(self, page):
        print("chatter")
        os.write(1, b"chatter from C")
        return f"{(page < 128).sum()} \\u20ac"

class Dies:
    identity = "dies"
    def read(self, page):
        os._exit(9)

class Needy:
    def __init__(self):
        import a_library_that_is_absent

def function(page):
    return ""

local = Ink()
"""
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


@pytest.fixture(autouse=True)
def _fresh(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    Path("mine.py").write_text(ENGINES)


def numbered(count):
    return printed(*("#" * n for n in range(1, count + 1)), size=(144, 40))


def longlist(*arguments):
    command = [sys.executable, "-m", "longlist", "transcribe", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


class Scripted:
    def __init__(self, *replies, identity="scripted"):
        self.identity, self.replies, self.seen = identity, list(replies), []

    def read(self, page):
        self.seen.append(page)
        if isinstance(reply := self.replies.pop(0), BaseException):
            raise reply
        return reply


class Runs(Scripted):
    def read_pages(self, pages):
        self.seen.append([int(page.min()) for page in pages])
        return [f"one of {len(pages)}"] * len(pages)


def test_an_engine_sees_upright_grey_pixels_at_200_dpi():
    reader = Scripted("a\r\nb  \n\f")
    assert isinstance(reader, OcrEngine)
    assert transcribe(printed("x", size=(612, 792), rotate=90), ocr=reader) == ["a\nb"]
    (page,) = reader.seen
    assert (page.shape, page.dtype, page[0, 0]) == ((1700, 2200), np.uint8, 255)
    assert page[:100, -100:].min() < 100


def test_a_page_is_paid_for_once_in_whatever_pdf_and_after_an_interruption():
    with pytest.raises(Unavailable, match="page 2"):
        transcribe(printed("a", "b"), ocr=Scripted("A", OSError()))
    assert transcribe(printed("b", "a", "b"), ocr=Scripted("B")) == ["B", "A", "B"]
    assert transcribe(printed("a"), ocr=Scripted("other", identity="another")) == ["other"]


def test_editing_an_engine_is_not_hidden_by_the_cache():
    assert transcribe(printed("a"), ocr="mine:Ink")[0].endswith("\u20ac")
    Path("mine.py").write_text(ENGINES.replace("\\u20ac", "dots"))
    del sys.modules["mine"]
    assert transcribe(printed("a"), ocr="mine:Ink")[0].endswith("dots")


@pytest.mark.parametrize(("count", "lengths"), [(1, [1]), (64, [64]), (65, [32, 33]), (130, [43, 43, 44])])
def test_runs_are_even_and_depend_on_the_page_count_alone(count, lengths):
    assert [len(batch.pages) for batch in batches(numbered(count), resolve(Runs()))] == lengths


def test_a_run_is_cached_whole_and_need_not_fit_in_memory(monkeypatch):
    monkeypatch.setattr(transcription, "_HELD_BYTES", 0)
    reader = Runs()
    assert transcribe(numbered(3), ocr=reader, pages=[2]) == ["one of 1"]
    assert transcribe(numbered(3), ocr=reader) == transcribe(numbered(3), ocr=reader) == ["one of 3"] * 3
    assert [len(run) for run in reader.seen] == [1, 3]


def test_batches_survive_pickling_and_combine_in_any_order():
    work = pickle.loads(pickle.dumps(batches(numbered(9), resolve("mine:Ink"))))
    reading = combine(batch() for batch in reversed(work))
    assert len(work) > 1
    assert list(reading.pages) == list(range(1, 10))
    assert combine(batch() for batch in work).cached == 9


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (ValueError("out of\nink"), "ValueError: out of ink"),
        (SystemExit(0), "SystemExit"),
        (None, "returned NoneType"),
        (b"text", "returned bytes"),
        ("\udcff", "binary data"),
    ],
)
def test_a_misbehaving_engine_is_a_failure_and_is_not_cached(reply, said):
    with pytest.raises(Unavailable, match=f"ocr_scripted failed on page 1.*{said}"):
        transcribe(printed("a"), ocr=Scripted(reply))
    assert transcribe(printed("a"), ocr=Scripted("well")) == ["well"]


def test_an_engine_that_kills_its_process_is_a_failure():
    with pytest.raises(Unavailable, match="ocr_dies ended its worker"):
        transcribe(numbered(5), ocr="mine:Dies", jobs=2)


SCRIPT = """
import sys, threading, longlist
LOCK = threading.Lock()  # So the class cannot be sent by value.

class Own:
    identity = "own"
    def read(self, page):
        with LOCK:
            return sys.argv[1]

if {guard}:
    print(*longlist.transcribe("in.pdf", ocr=Own(), jobs=2))
"""


def run_script(guard, *how):
    Path("in.pdf").write_bytes(numbered(5))
    Path("script.py").write_text(SCRIPT.format(guard=guard))
    return subprocess.run([sys.executable, *how, "x"], capture_output=True, text=True)


@pytest.mark.parametrize("how", [["script.py"], ["-m", "script"]])
def test_an_engine_defined_in_the_calling_script_works_with_two_jobs(how):
    assert run_script("__name__ == '__main__'", *how).stdout == "x x x x x\n"


def test_a_script_that_would_start_itself_for_ever_is_told_how_to_stop():
    assert 'put its work under `if __name__ == "__main__":`' in run_script("True", "script.py").stderr


def test_an_engines_file_may_be_named_like_a_library():
    Path("json.py").write_text(ENGINES)
    before = resolve("json.py:Ink")
    Path("json.py").write_text(f"{ENGINES}# edited")
    assert before.identity == "ink"
    assert resolve("json.py:Ink").source != before.source


def test_an_engine_that_cannot_be_pickled_needs_one_job():
    with pytest.raises(Error, match="use one job"):
        transcribe(numbered(5), ocr=Scripted(lambda: None), jobs=2)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["# Page 3", "\\", "\n", "\r", "\f", " ", "a"])).map("".join)))
def test_a_page_cannot_forge_a_page_heading(texts):
    pages = dict(enumerate(map(tidy, texts), 1))
    assert split(join(pages)) == split("\ufeff" + join(pages).replace("\n", "\r\n")) == pages
    assert sum(line.startswith("# Page") for line in join(pages).splitlines()) == len(pages)


@pytest.mark.parametrize(
    ("reference", "name", "tags"),
    [
        ("text_layer", "text_layer", ()),
        ("local", "ocr_local", ("ocr_condition", "ocr_layout_condition")),
        ("mine:Ink", "ocr_ink", ("ocr_condition",)),
        ("mine.py:Ink", "ocr_ink", ("ocr_condition",)),
        ("mine:local", "ocr_custom_local", ("ocr_condition",)),
    ],
)
def test_a_reference_names_its_condition(reference, name, tags):
    assert (resolve(reference).name, resolve(reference).tags) == (name, tags)


def test_an_engine_may_import_its_neighbours_late():
    Path("a_library_that_is_absent.py").write_text("import mine\nmine.Needy.identity = 'met'")
    Path("mine.py").write_text(f"{ENGINES}\nNeedy.read = Ink.read")
    try:
        assert resolve("mine:Needy").identity == "met"
    finally:
        sys.modules.pop("a_library_that_is_absent", None)


def test_what_was_typed_into_a_form_is_in_the_pixels():
    writer = PdfWriter(clone_from=io.BytesIO(printed("")))
    field = b"<< /Subtype /Widget /FT /Tx /T (n) /V (1234) /Rect [20 90 200 120] /DA (/Helv 12 Tf 0 g) >>"
    added = writer.add_annotation(0, read_object(io.BytesIO(field), None))
    fields = {NameObject("/Fields"): ArrayObject([added.indirect_reference])}
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject(fields)
    writer.write("form.pdf")
    transcribe("form.pdf", ocr=(reader := Scripted("")))
    assert reader.seen[0].min() < 100


def test_an_entry_point_registers_an_engine(monkeypatch, tmp_path):
    point = metadata.EntryPoint("acme", "mine:Ink", engine.ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(metadata, "entry_points", metadata.EntryPoints([point]).select)
    assert (resolve("acme").name, resolve("acme").identity) == ("ocr_acme", "ink")


def test_conditions_of_one_corpus_have_folders_of_their_own():
    conditions = resolve_all([Scripted(), "text_layer", Scripted(identity="v2"), "text_layer"])
    assert [condition.name for condition in conditions] == ["ocr_scripted", "text_layer", "ocr_v2"]


@pytest.mark.parametrize(
    ("reference", "status", "said"),
    [
        ("locl", 2, 'did you mean "local"'),
        ("local:fast", 2, "takes no option"),
        ("absent:Ink", 2, "absent was not found"),
        ("mine:Inc", 2, 'did you mean "Ink"'),
        ("mine:function", 2, "is not an OCR engine"),
        (object(), 2, "is not an OCR engine"),
        ("mine:Needy", 3, "a_library_that_is_absent"),
        ("tesseract", 3, "apt install"),
    ],
)
def test_a_bad_engine_is_reported_before_any_work(reference, status, said, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(Error, match=said) as raised:
        transcribe("never-opened.pdf", ocr=reference)
    assert raised.value.exit_status == status


@pytest.mark.parametrize(
    ("content", "said"),
    [
        pytest.param(b"", "not a PDF", id="empty"),
        pytest.param(b"<html>", "not a PDF", id="html"),
        pytest.param(printed("a")[:300], "damaged", id="cut short"),
        pytest.param(printed(), "without pages", id="no pages"),
        pytest.param(printed("a", password="secret"), "encrypted", id="encrypted"),
        pytest.param(printed("a", size=(14400, 14400)), "200 by 200 inches.*40,000,000 pixels", id="huge"),
    ],
)
def test_an_unreadable_pdf_is_refused_before_any_page_is_read(content, said):
    Path("in.pdf").write_bytes(content)
    with pytest.raises(Error, match=f"in.pdf: .*{said}") as raised:
        transcribe("in.pdf", ocr=Scripted())
    assert raised.value.exit_status == 2


def test_a_pdf_that_opens_without_a_password_is_read():
    assert transcribe(printed("open", password=""), ocr="text_layer") == ["open"]


@pytest.mark.parametrize("pages", [[0], [3], [], "1-2", range(1, 10**12)])
def test_pages_must_be_in_the_document(pages):
    with pytest.raises(Error, match="choose from 1 to 2"):
        transcribe(numbered(2), ocr="text_layer", pages=pages)


@pytest.mark.parametrize(
    ("ocr", "rotate"),
    [("text_layer", 0), ("text_layer", 270), pytest.param("tesseract", 0, marks=needs_tesseract)],
)
def test_rows_stay_on_lines_and_blank_cells_stay_visible(ocr, rotate):
    text, blank = transcribe(printed(TABLE, "", rotate=rotate), ocr=ocr)
    lines = [line for line in text.splitlines() if line]
    assert [line.split() for line in lines] == [line.split() for line in TABLE.splitlines()]
    assert abs(lines[2].index("18.00") - lines[0].index("Refund")) <= 2
    assert blank == ""


@needs_tesseract
def test_the_example_engine_reads_a_page():
    example = Path(__file__).parents[2] / "examples" / "ocr_engine.py"
    assert "120.50" in transcribe(printed(TABLE), ocr=f"{example}:Enlarged")[0]


def test_the_command_prints_only_the_transcript_whatever_the_jobs():
    Path("in.pdf").write_bytes(numbered(7))
    done = longlist("in.pdf", "--ocr", "mine:Ink", "--pages", "2-7", "--jobs", "2")
    shutil.rmtree("cache")
    alone = transcribe("in.pdf", ocr="mine:Ink", pages=range(2, 8))
    assert (done.returncode, done.stdout) == (0, join(dict(enumerate(alone, 2))))
    assert done.stdout.startswith("# Page 2\n\n")


def test_the_command_refuses_a_backward_range():
    done = longlist("in.pdf", "--pages", "5-2")
    assert (done.returncode, done.stdout) == (2, "")
    assert "not a range of pages" in done.stderr


def test_the_command_warns_of_each_page_on_which_it_found_nothing():
    Path("in.pdf").write_bytes(numbered(3))
    Path("blind.py").write_text(
        "class Engine:\n    identity = 'blind 1'\n    def read(self, page): raise NotImplementedError\n"
        "    def read_pages(self, pages): return ['', 'text', ' ']"
    )
    done = longlist("in.pdf", "--ocr", "blind:Engine")
    assert done.returncode == 0, done.stderr
    assert "found no text on pages 1, 3;" in done.stderr
