"""The site, written by the command and opened from disk in a real browser."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from helpers.estate import estate
from helpers.ledger import box, claims, ledger, write_corpus
from PIL import Image, ImageDraw
from pypdf import PdfWriter
from typer.testing import CliRunner

from longlist import Error, Evidence, load
from longlist.cli import application
from longlist.corpus.document import Decoy, Fragment
from longlist.generator.paper.scan import scan
from longlist.generator.render.finishing import turned
from longlist.viewer import site

MARKUP = "</script><img src=x onerror=document.title='run'><!-- {{ 1 + 1 }} &amp;"


def pdf_of(*images, rotate=0):
    drawn, stream = io.BytesIO(), io.BytesIO()
    images[0].save(drawn, "PDF", save_all=True, append_images=images[1:], resolution=72)
    writer = PdfWriter(clone_from=drawn)
    for page in writer.pages:
        page.rotate(rotate)
    writer.write(stream)
    return stream.getvalue()


def paper(count=20, **options):
    return ledger(count, pdf=pdf_of(*[Image.new("L", (612, 792), 255)] * (count // 10)), **options)


def corpus_of(folder, *documents, misses=None, transcript=""):
    root = write_corpus(folder / "corpus", *documents, misses=misses)
    if transcript:
        (root / "transcripts/ocr").mkdir(parents=True)
        (root / "transcripts/ocr/ledger.md").write_text(transcript, "utf-8")
    return root


def view(*arguments):
    return CliRunner().invoke(application(), ["view", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1100, "height": 700})


@pytest.fixture
def visit(tab, tmp_path):
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda sent: sent.url.startswith(tmp_path.as_uri()) or problems.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_site(root, address="documents/ledger/index.html"):
        site.write(load(root), tmp_path / "site")
        tab.goto(f"{(tmp_path / 'site').as_uri()}/{address}")
        return tab

    yield open_site
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def chosen(page):
    """The entry's title, its chosen field and the page in view."""
    fields = page.locator(".field[aria-pressed=true] > :first-child").all_inner_texts()
    return page.inner_text("#detail h2"), *fields, int(page.input_value("#page"))


@pytest.mark.parametrize("kind", ["upright", "flagged", "scanned", "turned by the reader"])
def test_a_box_lies_on_its_ink(visit, tmp_path, kind):
    image, place = Image.new("L", (612, 792), 255), box(4, 3)
    ImageDraw.Draw(image).rectangle(place, fill=0)
    flagged = kind == "flagged"
    evidence = (Evidence(0, "amount", 1, turned(place, image.size, (False, flagged)), "100.25"),)
    doc = replace(ledger(1), evidence=evidence, decoys=(), pdf=pdf_of(image, rotate=90 * flagged))
    page = visit(corpus_of(tmp_path, scan(doc, "office", "1") if kind == "scanned" else doc))
    press(page, "b", *"r" * (kind == "turned by the reader"))
    page.locator(".face img").evaluate("image => image.decode()")
    page.locator(".box").scroll_into_view_if_needed()
    drawn = page.locator(".box").bounding_box()
    around = {
        "x": drawn["x"] - 9,
        "y": drawn["y"] - 9,
        "width": drawn["width"] + 18,
        "height": drawn["height"] + 18,
    }
    ink = np.array(Image.open(io.BytesIO(page.screenshot(clip=around))).convert("L")) < 80
    rows, columns = np.nonzero(ink)
    found = [columns.min(), rows.min(), columns.max(), rows.max()]
    assert found == pytest.approx([9, 9, 9 + drawn["width"], 9 + drawn["height"]], abs=3)
    assert (drawn["height"] > drawn["width"]) == (kind in ("flagged", "turned by the reader"))


def test_records_and_fields_lead_to_boxes_and_boxes_lead_back(visit, tmp_path):
    page = visit(corpus_of(tmp_path, paper()))
    page.click("#search")
    page.keyboard.type("payee 12")
    page.click("[role=option]:has-text('Payee 12')")
    assert chosen(page) == ("Record 12", 2)
    assert page.locator("#sheet-2 .chosen").count() == 3
    page.click(".field:has-text('account')")
    assert chosen(page) == ("Record 12", "account", 1)
    page.click("#sheet-1 .focus")
    assert chosen(page) == ("Record 13", "account", 1)
    page.click("[title='Record 3: amount']")
    assert chosen(page) == ("Record 3", "amount", 1)
    assert page.locator(".chosen").count() == 4
    assert "Payee 3 " in page.inner_text("[aria-selected=true]")
    page.click(".box.decoy")
    assert chosen(page) == ("Decoy 0 (subtotal)", "amount", 1)
    page.reload()
    assert chosen(page) == ("Decoy 0 (subtotal)", "amount", 1)


def test_the_keyboard_is_enough(visit, tmp_path):
    doc = paper()
    again = Evidence(1, "entry", 2, box(20, 1), "E1037")
    page = visit(
        corpus_of(tmp_path, paper(id="other"), replace(doc, evidence=(*doc.evidence, again))), "index.html"
    )
    press(page, "/", *"page_", "Space", *"zz")
    assert page.locator(".name:visible").count() == 0
    press(page, "Backspace", "Backspace", "ArrowDown", "j")
    with page.expect_navigation():
        press(page, "Enter")
    assert page.inner_text("h1") == "ledger"
    press(page, "j", "ArrowDown", "l", "ArrowRight")
    assert chosen(page) == ("Record 1", "entry", 1)
    press(page, "Enter")
    assert chosen(page) == ("Record 1", "entry", 2)
    press(page, "p", "/", *"1587", "Enter")
    assert (page.inner_text("#found"), page.input_value("#page")) == ("0 found", "1")
    press(page, "2", "j")
    assert chosen(page) == ("Decoy 0 (subtotal)", 1)


def test_a_miss_shows_its_box_and_its_line_of_the_transcript(visit, tmp_path):
    text = "# Page 1\n\nfirst\n\n# Page 2\n\nE1481 Payee 13 Freight\nE1518 Payee 14 Freight 282.26\n"
    page = visit(corpus_of(tmp_path, paper(), misses=[(14, "amount", "282.26")], transcript=text))
    assert page.locator("nav b").all_inner_texts() == ["20", "1", "1"]
    press(page, "3", "j")
    assert chosen(page) == ("Record 14", "amount", 2)
    assert page.inner_text("#detail .lost") == "ocr read 282.26"
    assert page.get_attribute(".missed.focus", "title") == "Record 14: amount"
    assert page.inner_text("mark") == "E1518 Payee 14 Freight 282.26"
    press(page, "p")
    assert page.inner_text("#text").strip() == "first"


def test_a_long_document_holds_only_what_is_in_view(visit, tmp_path):
    doc = ledger(2500, pdf=pdf_of(*[Image.new("L", (60, 80), 255)] * 250))
    small = tuple(replace(one, box=tuple(edge / 10 for edge in one.box)) for one in doc.evidence)
    page = visit(corpus_of(tmp_path, replace(doc, evidence=small, decoys=())))
    press(page, "End")
    page.wait_for_selector("#sheet-1 img", state="detached")
    assert chosen(page) == ("Record 2499", 250)
    assert page.locator("img").count() <= 4
    assert page.locator("[role=option]").count() < 30
    assert "Payee 2499" in page.inner_text("[aria-selected=true]")


def test_data_stays_text(visit, tmp_path):
    name = "a #1 ?é%20 <b>'\""
    record = {MARKUP: MARKUP, "big": 2**63 + 1, "none": None, "list": [], "broken": "\ud800"}
    decoy = Decoy(MARKUP, {}, (Fragment(MARKUP, 1, box(1, 1), MARKUP),))
    doc = replace(paper(10, id=name), records=[record], evidence=(), decoys=(decoy,), stressors=(MARKUP,))
    page = visit(corpus_of(tmp_path, doc), "index.html")
    assert page.inner_text(".tag") == MARKUP
    assert page.locator("img").evaluate("image => image.decode().then(() => image.alt)") == "First page"
    with page.expect_navigation():
        page.click(".name")
    press(page, "j")
    assert page.inner_text("h1") == name
    assert page.locator(".value").all_inner_texts()[:4] == [MARKUP, "9223372036854775809", "null", "[]"]
    page.click(".box")
    assert chosen(page) == (f"Decoy 0 ({MARKUP})", MARKUP, 1)
    assert page.locator("img:not(.face img)").count() == 0


def test_longlistbench_opens_without_evidence_or_a_pdf(visit, tmp_path, longlistbench):
    name, root = "ifta_mileage_by_vehicle_001", tmp_path / "bench"
    entry = next(one.entry for one in load(longlistbench).instances if one.id == name)
    for path in (entry.files.ground_truth, entry.files.ocr_md):
        (root / path).parent.mkdir(parents=True)
        (root / path).write_bytes((longlistbench / path).read_bytes())
    (root / "manifest.json").write_text(json.dumps({"instances": [entry]}, default=vars))
    page = visit(root, f"documents/{name}/index.html")
    press(page, "End")
    assert chosen(page) == ("Record 1158", 37)  # Three pages of other tables follow.
    assert "3,503.8" in page.inner_text("mark")
    assert "no PDF" in page.inner_text("header")
    assert page.locator("nav b").all_inner_texts() == ["1,159", "n/a", "n/a"]


def test_the_site_goes_beside_the_corpus_and_can_be_written_again(tmp_path, monkeypatch):
    root = corpus_of(tmp_path, paper(10))
    before = sorted(root.rglob("*"))
    assert view(root).stdout == f"{tmp_path}/corpus-view/index.html\n"
    monkeypatch.chdir(root)
    assert view(".").stdout == f"{tmp_path}/corpus-view/index.html\n"
    assert sorted(root.rglob("*")) == before
    (tmp_path / "corpus-view/notes.txt").write_text("mine")
    with pytest.raises(Error, match=r"holds notes\.txt"):
        view(root)


@pytest.mark.parametrize(
    ("out", "problem"),
    [("corpus", "inside"), ("corpus/site", "inside"), ("link/site", "inside"), (".", "holds the corpus")],
)
def test_the_site_never_overlaps_the_corpus(tmp_path, out, problem):
    root = corpus_of(tmp_path, paper(10))
    (tmp_path / "link").symlink_to(root)
    with pytest.raises(Error, match=problem):
        view(root, "--out", tmp_path / out)


def test_absent_files_are_reported(tmp_path):
    root = corpus_of(tmp_path, paper(10), claims(), misses=[], transcript="# Page 1\n\ntext")
    (root / "pdf/claims").unlink()
    assert view(root).stderr.splitlines() == [
        f"{root}: no PDF for 1 of 2 documents",
        f"{root}: no transcript for 1 of 2 documents",
    ]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("pdf/ledger", b"%PDF-1.7 cut short"),
        ("evidence/ledger", b"{"),
        ("evidence/ledger", b'{"record": 0, "field": "a", "page": 1, "box": ["1", 2, 3, 4], "text": ""}'),
        ("audit/ledger", b"[]"),
        ("audit/ledger", b'{"format_version": 2}'),
        ("audit/ledger", b'{"format_version": 1, "misses": [{"record": 10}]}'),
        ("transcripts/ocr/ledger.md", b"\xff"),
    ],
)
def test_a_damaged_file_is_named_and_the_earlier_site_stays(tmp_path, path, content):
    root = corpus_of(tmp_path, paper(10), misses=[], transcript="text")
    view(root)
    (root / path).write_bytes(content)
    with pytest.raises(Error, match="ledger"):
        view(root)
    assert (tmp_path / "corpus-view/documents/ledger/1.webp").is_file()


def test_the_header_and_each_list_of_a_whole_answer_can_be_chosen(visit, tmp_path):
    page = visit(
        corpus_of(tmp_path, estate(id="ledger", pdf=paper().pdf), misses=[(None, "fees.1.amount", "4S.75")])
    )
    assert page.locator("[data-list^=part]").all_text_contents() == ["header", "buildings 3", "fees 2"]
    press(page, "4", "j", "l")
    assert chosen(page) == ("Header", "owner.name", 2)
    press(page, "1", *"jjjj")
    page.click(".field.parent")
    assert (chosen(page)[0], "Birch Court" in page.inner_text("#detail")) == ("buildings.1", True)
    page.reload()
    assert chosen(page)[0] == "buildings.1"
    press(page, "3", "j")
    assert chosen(page) == ("fees.1", "amount", 2)


def test_a_values_carrier_and_the_marks_are_shown(tmp_path, visit):
    document = paper()
    first = replace(document.evidence[0], carrier="pen")
    struck = Decoy(
        "pen_struck", {first.field: "x"}, (Fragment(first.field, 2, (9, 9, 40, 20), "x", drawn="crossed"),)
    )
    marked = replace(
        document, evidence=(first, *document.evidence[1:]), decoys=(struck,), marks=("struck_rows",)
    )
    root = corpus_of(tmp_path, marked)
    manifest = json.loads((root / "manifest.json").read_text())
    manifest["instances"][0]["marks"] = marked.marks
    (root / "manifest.json").write_text(json.dumps(manifest))
    tab = visit(root, "documents/ledger/index.html#record=0")
    assert tab.locator("#detail .field:has(.ink) > :first-child").all_inner_texts() == [first.field]
    assert tab.locator(".box.record.inked").get_attribute("title") == f"Record 0: {first.field} (pen)"
    tab.fill("#search", "pen")
    assert tab.locator("#rows .ink").all_inner_texts() == ["pen"]
    tab.click("[data-list=decoy]")
    tab.click("#row-0")
    assert "struck out" in tab.inner_text("#detail")
    assert tab.inner_text("#detail .ink") == "crossed"
    assert tab.text_content("#marks").split() == ["struck_rows"]
