"""The report, opened in a real browser. Most tests share one report, of one corpus."""

import io
import json
from dataclasses import replace

import pytest
from helpers.browsing import watched
from helpers.building import longlist as cli
from helpers.estate import answer, estate
from helpers.ledger import box, ledger, write_corpus
from PIL import Image, ImageChops, ImageDraw

from longlist import generate, load
from longlist.corpus.keys import changed
from longlist.corpus.transcript import join
from longlist.evaluate.report import html
from longlist.evaluate.score.scoring import score_corpus

HOSTILE = "</script><img src=x onerror=document.title='run'><!-- {{ 1 + 1 }} &amp;"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
FRAMES = """card => [...card.querySelectorAll("g.expected")].map((group) => {
  const frame = group.querySelector(".frame").getBoundingClientRect();
  const crop = group.closest("svg").getBoundingClientRect();
  const isAcross = frame.left >= crop.left && frame.right <= crop.right;
  const isWhole = isAcross && frame.top >= crop.top && frame.bottom <= crop.bottom;
  return { label: group.textContent, isWhole: isWhole && crop.right <= innerWidth, scale: group.getScreenCTM().a };
})"""


def blotted(id="ledger"):
    """Five blank pages, but for a black block where the amount of record 14 is."""
    pages = [Image.new("1", (612, 792), 1) for _ in range(5)]
    ImageDraw.Draw(pages[1]).rectangle(box(4, 3), fill=0)
    pdf = io.BytesIO()
    pages[0].save(pdf, "PDF", save_all=True, append_images=pages[1:], resolution=72)
    return ledger(20, pdf=pdf.getvalue(), id=id)


def giving(doc, index, **values):
    return [{**row, **values} if number == index else row for number, row in enumerate(doc.records)]


def write(folder, documents, predictions, title="run"):
    corpus = load(write_corpus(folder, *documents))
    (folder / "report.html").write_text(
        html.render(corpus, score_corpus(corpus, predictions), title), "utf-8"
    )
    return folder / "report.html"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A slip, a record printed on five pages, a long list, a perfect answer and one that is missing."""
    slip, long, perfect = blotted("slip"), ledger(3000, id="long_list"), ledger(5, id="perfect")
    spread = blotted("spread")
    moved = {"entry": 3, "payee": 4, "amount": 5}
    lines = [
        replace(one, page=moved.get(one.field, 1)) if one.record == 3 else one for one in spread.evidence
    ]
    lines = [
        replace(one, text="SEVEN-01") if (one.record, one.field) == (7, "entry") else one for one in lines
    ]
    spread = replace(spread, evidence=lines)
    wrong = giving(spread, 3, account=None, payee="x", amount=1)
    wrong[7] = {**wrong[7], "account": "y", "amount": 2}
    predictions = {
        "slip": giving(slip, 14, amount=1),
        "spread": wrong,
        "long_list": [{**row, "amount": -row["amount"]} for row in long.records[:2000]],
        "perfect": perfect.records,
    }
    documents = [slip, spread, long, perfect, ledger(4, id="unanswered")]
    return write(tmp_path_factory.mktemp("mixed"), documents, predictions)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab):
    """Opens a report, which must raise no error and load nothing else."""

    def open_report(path, address="", size=DESKTOP):
        tab.goto("about:blank")
        tab.set_viewport_size(size)
        tab.goto(path.as_uri() + address)
        return tab

    with watched(tab, lambda url: url.startswith("blob:") or "report.html" in url):
        yield open_report


@pytest.fixture
def report(visit, tmp_path):
    return lambda doc, prediction: visit(write(tmp_path, [doc], {doc.id: prediction}, HOSTILE))


def titles(page):
    return [text.removeprefix("critical") for text in page.locator(".error h3").all_text_contents()]


def column(page, table, number=1):
    return [text.split()[0] for text in page.locator(f"{table} td:nth-child({number})").all_inner_texts()]


def ink_and_frame(page, crop):
    """Where the black is on the screen, and where the frame of the expected value is."""
    crop.scroll_into_view_if_needed()
    crop.locator("image").evaluate("one => Object.assign(new Image(), { src: one.href.baseVal }).decode()")
    shot = Image.open(io.BytesIO(crop.screenshot())).convert("RGB")
    red, green, blue = shot.split()
    ink = ImageChops.lighter(red, ImageChops.lighter(green, blue)).point(lambda level: 255 * (level < 60))
    outer, frame = crop.bounding_box(), crop.locator(".expected .frame").bounding_box()
    left, top = frame["x"] - outer["x"], frame["y"] - outer["y"]
    return ink.getbbox(), (left, top, left + frame["width"], top + frame["height"])


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_first_screen_names_the_worst_documents_and_causes(visit, mixed, size):
    page = visit(mixed, size=size)
    assert column(page, "#worst section:first-child") == ["long_list", "unanswered", "spread", "slip"]
    assert page.locator("#worst section:last-child td a").all_inner_texts()[:2] == [
        "Wrong sign",
        "List cut short",
    ]
    assert page.locator("#worst").evaluate("one => one.getBoundingClientRect().bottom") < size["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert page.locator("svg[role=img]").count() == 2


def test_tables_sort_by_value_either_way(visit, mixed):
    page = visit(mixed)
    page.click("#documents th >> text=Errors")
    assert column(page, "#documents") == ["perfect", "slip", "spread", "unanswered", "long_list"]
    page.keyboard.press("Enter")
    assert column(page, "#documents")[0] == "long_list"
    assert page.inner_text("#documents [aria-sort=descending]") == "Errors"
    page.click("#documents th >> text='Exact'")
    assert column(page, "#documents")[2:] == ["spread", "slip", "perfect"]


def test_the_address_keeps_the_filters_and_back_undoes_each(visit, mixed):
    page = visit(mixed)

    def state():
        return page.input_value("[name=cause]"), page.input_value("[name=text]"), page.inner_text("#shown")

    states = [state()]
    for step in (
        lambda: page.click("#worst >> text=List cut short"),
        lambda: page.click("#next"),
        lambda: page.locator("[name=text]").press_sequentially("e 2999"),
    ):
        step()
        states.append(state())
    assert states == [
        ("", "", "1\u201350 of 3,004"),
        ("cut_short", "", "1\u201350 of 1,000"),
        ("cut_short", "", "51\u2013100 of 1,000"),
        ("cut_short", "e 2999", "1\u20131 of 1"),
    ]
    page.reload()
    assert titles(page) == ["missing record 2999, page 300"]
    for earlier in reversed(states[:-1]):
        page.go_back()
        assert state() == earlier


def test_an_address_that_names_what_is_not_there_says_so(visit, mixed):
    page = visit(mixed, "#document=gone&page=x")
    assert (page.input_value("[name=document]"), page.inner_text("#shown")) == ("gone", "No errors match")


def test_search_finds_causes_documents_and_values_as_printed(visit, mixed):
    page = visit(mixed)
    for words, count in {
        "Wrong sign": "2,000",
        "long list": "3,000",
        "unanswered": "1",
        "$13,100.25": "1",
        "(13.100,25)": "1",
        "seven-01": "1",
        "slip E1518": "1",
    }.items():
        page.fill("[name=text]", words)
        assert (words, page.inner_text("#shown").split()[-1]) == (words, count)


def test_a_missing_prediction_has_one_card(visit, mixed):
    page = visit(mixed, "#document=unanswered")
    assert titles(page) == ["all 4 records missing"]
    assert "no usable prediction: missing" in page.inner_text(".error")


def test_the_box_is_drawn_around_the_wrong_value(visit, mixed):
    page = visit(mixed, "#document=slip")
    assert page.locator(".error td").all_inner_texts() == ["amount", "282.25", "1"]
    ink, frame = ink_and_frame(page, page.locator(".crop"))
    assert ink == pytest.approx(frame, abs=6)


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_every_wrong_value_is_whole_labelled_and_legible(visit, mixed, size):
    page = visit(mixed, "#document=spread", size)
    for card, count in zip(page.locator(".error").all(), (3, 2), strict=True):
        frames = card.evaluate(FRAMES)
        assert {one["label"] for one in frames} == {str(number + 1) for number in range(count)}
        assert all(one["isWhole"] and one["scale"] > 1 for one in frames)
        labels = card.locator("figcaption .expected").all_inner_texts()
        assert set(labels) == set(card.locator("td:first-child").all_inner_texts())


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_keyboard_zooms_into_a_crop_and_moves_on(visit, mixed, size):
    page = visit(mixed, "#document=spread", size)
    first, second = page.locator(".crop").all()[:2]
    first.press("Enter")
    widths = []
    for key in ("Shift", "+", "0"):
        page.keyboard.press(key)
        widths.append(page.locator("#sheet svg").bounding_box()["width"])
        frame = page.locator("#sheet .expected .frame").first.bounding_box()
        assert 0 < frame["x"] + frame["width"] / 2 < size["width"]
        assert 0 < frame["y"] < size["height"]
    assert widths[1] > widths[0] > first.bounding_box()["width"]
    assert widths[2] <= size["width"]
    for key, focused in (("Escape", first), ("Tab", second), ("Shift+Tab", first)):
        page.keyboard.press(key)
        assert focused.evaluate("one => one === document.activeElement")


def test_text_from_a_prediction_stays_text(report):
    doc = replace(ledger(3), stressors=(HOSTILE,))
    page = report(doc, [{**doc.records[0], "payee": HOSTILE, HOSTILE: 1}, {"payee": "\ud800\u202e"}, HOSTILE])
    assert page.locator("img").count() == 0
    assert page.title().startswith(HOSTILE)
    assert page.locator(".predicted").all_inner_texts() == ["\\ud800\\u202e", HOSTILE, HOSTILE]
    assert "the PDF is not available" in page.inner_text("#list")


def test_what_is_left_out_is_said(report, monkeypatch):
    monkeypatch.setattr(html, "MAX_ERRORS", 2)
    monkeypatch.setattr(html, "MAX_PICTURE_BYTES", 0)
    text = report(blotted(), []).inner_text("#errors")
    assert "2 of 20 errors are listed" in text
    assert "left out to keep this file small" in text


def test_a_whole_answer_shows_its_parts_and_crops_a_wrong_header_field(report):
    given = answer() | {"total": 1}
    given["buildings"][1]["tenants"].append(given["buildings"][0]["tenants"].pop())
    page = report(estate(pdf=blotted().pdf), given)
    assert "header 0 of 1 2 of 3 fields" in " ".join(page.inner_text("#parts").split())
    assert "belongs under buildings.0" in page.inner_text("#list")
    page.click("#parts a >> text=header")
    assert titles(page) == ["wrong header field total, page 2"]
    assert page.locator(".error figcaption span").all_inner_texts() == ["Page 2", "total"]


def test_a_perfect_score_lists_no_errors(report):
    page = report(ledger(1), ledger(1).records)
    assert (page.inner_text("#recall").strip(), page.inner_text("#shown")) == ("100.0%", "No errors")
    assert page.locator("#worst").count() == 0


def mileage(**options):
    return generate("ifta_mileage_by_vehicle", records=6, layout="portal", renderer="plutoprint", **options)


def test_a_scan_has_its_value_boxed(report):
    doc = mileage(stressors="none", scan="clean")
    page = report(doc, giving(doc, 2, total_miles=1))
    crop = page.locator(".crop").first
    _, frame = ink_and_frame(page, crop)
    inside = Image.open(io.BytesIO(crop.screenshot())).convert("RGB").crop(frame).getchannel("R")
    assert inside.getextrema()[0] < 130


@pytest.mark.parametrize("stressors", ["none", "rotated_pages"])
def test_an_imported_corpus_is_searched_for_what_evidence_would_give(visit, tmp_path, stressors):
    doc, mine, out = mileage(stressors=stressors), tmp_path / "mine", tmp_path / "corpus"
    mine.mkdir()
    (mine / "miles.pdf").write_bytes(doc.pdf)
    (mine / "miles.json").write_text(json.dumps(doc.records))
    (tmp_path / "schema.json").write_text(json.dumps(doc.schema))
    cli("import", mine, "--schema", tmp_path / "schema.json", "--out", out)
    corpus = load(out)
    scores = score_corpus(corpus, {"miles": giving(doc, 4, state="Nowhere")})
    (tmp_path / "report.html").write_text(html.render(corpus, scores, "run"), "utf-8")
    page = visit(tmp_path / "report.html")
    [line] = [one for one in doc.evidence if (one.record, one.field) == (4, "state")]
    assert page.inner_text("figcaption").startswith(f"Page {line.page}, found by searching")
    frame = page.locator(".expected .frame").evaluate(
        "one => (({x, y, width, height}) => [x, y, x + width, y + height])(one.getBBox())"
    )
    assert frame == pytest.approx(line.box, abs=5)


def test_a_scan_without_evidence_shows_the_page_that_its_transcript_points_to(visit, tmp_path):
    doc = replace(blotted(), evidence=())
    corpus = load(write_corpus(tmp_path, doc, misses=[]))
    transcript = corpus.instances[0].path("ocr_md")
    transcript.parent.mkdir(parents=True)
    transcript.write_text(join({1: "Ledger", 2: "E1518  Payee 14 Freight  282.25", 3: "Postage due  9.50"}))
    given = [*giving(doc, 14, amount=1), {"payee": "Postage due", "amount": 9.5}]
    (tmp_path / "report.html").write_text(
        html.render(corpus, score_corpus(corpus, {doc.id: given}), ""), "utf-8"
    )
    captions = visit(tmp_path / "report.html").locator("figcaption").all_inner_texts()
    assert captions == ["Page 2, found in the transcript", "Page 3, found in the transcript"]


def test_without_evidence_a_record_is_found_by_searching_the_pdf(longlistbench):
    corpus = load(longlistbench)
    [instance] = [one for one in corpus.instances if one.id == "driver_schedule_sparse_001"]
    corpus = replace(corpus, manifest=changed(corpus.manifest, instances=[instance.entry]))
    records = instance.records()
    scores = score_corpus(corpus, {instance.id: records[:225] + records[226:]}, rules="longlist")
    assert '"page":9,' in html.render(corpus, scores, "")
