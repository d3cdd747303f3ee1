"""The report, opened in a real browser."""

import io
from dataclasses import replace

import pytest
from helpers.estate import answer, estate
from helpers.ledger import box, ledger, write_corpus
from PIL import Image, ImageDraw

from longlist import load
from longlist.corpus.keys import changed
from longlist.evaluate.report import html
from longlist.evaluate.score.scoring import score_corpus

HOSTILE = "</script><img src=x onerror=document.title='run'><!-- {{ 1 + 1 }} &amp;"
PIXELS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const found = { red: [], black: [] };
  for (let i = 0; i < data.length; i += 4) {
    const colour = data[i + 1] > 60 ? null : data[i] > 200 ? "red" : data[i] < 60 ? "black" : null;
    found[colour]?.push([(i / 4) % canvas.width, Math.floor(i / 4 / canvas.width)]);
  }
  const edges = (all) => [Math.min, Math.max].flatMap((f) => [0, 1].map((k) => f(...all.map((p) => p[k]))));
  return [edges(found.red), edges(found.black)];
}"""


@pytest.fixture
def report(browser, tmp_path):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda sent: sent.url.endswith("report.html") or problems.append(sent.url))

    def open_report(doc, prediction):
        corpus = load(write_corpus(tmp_path, doc))
        text = html.render(corpus, score_corpus(corpus, {doc.id: prediction}), HOSTILE)
        (tmp_path / "report.html").write_text(text, "utf-8")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def blotted():
    """A ledger whose second page is blank but for a black block where the amount of record 14 is."""
    pages = [Image.new("L", (612, 792), 255) for _ in range(2)]
    ImageDraw.Draw(pages[1]).rectangle(box(4, 3), fill=0)
    pdf = io.BytesIO()
    pages[0].save(pdf, "PDF", save_all=True, append_images=pages[1:], resolution=72)
    doc = ledger(20, pdf=pdf.getvalue())
    return doc, [{**row, "amount": 1} if index == 14 else row for index, row in enumerate(doc.records)]


def test_the_box_is_drawn_around_the_wrong_value(report):
    page = report(*blotted())
    assert page.inner_text("#recall").strip() == "95.0%"
    assert page.locator("svg[role=img]").count() == 2
    assert page.locator(".error td").all_inner_texts() == ["amount", "282.25", "1"]
    canvas = page.wait_for_selector("canvas[data-drawn]")
    red, black = canvas.evaluate(PIXELS)
    assert red == pytest.approx(black, abs=7)
    assert canvas.evaluate("canvas => canvas.height") < 200
    canvas.click()
    assert canvas.evaluate("canvas => canvas.height") == 2 * 792


def test_text_from_a_prediction_stays_text(report):
    doc = replace(ledger(3), stressors=(HOSTILE,))
    page = report(doc, [{**doc.records[0], "payee": HOSTILE, HOSTILE: 1}, {"payee": "\ud800\u202e"}, HOSTILE])
    assert page.locator("img").count() == 0
    assert page.title().startswith(HOSTILE)
    assert page.locator(".predicted").all_inner_texts() == ["\\ud800\\u202e", HOSTILE, HOSTILE]
    assert "the PDF is not available" in page.inner_text("#list")


def test_thousands_of_errors_are_paged_and_filtered(report):
    doc = ledger(3000)
    page = report(doc, [{**row, "amount": -row["amount"]} for row in doc.records[:2000]])
    assert (page.locator(".error").count(), page.inner_text("#shown")) == (50, "1\u201350 of 3,000")
    page.click("#next")
    assert page.inner_text("#shown") == "51\u2013100 of 3,000"
    page.click("a[data-value=cut_short]")
    assert page.inner_text("#shown") == "1\u201350 of 1,000"
    page.fill("[name=text]", "payee 2999 ")
    assert page.locator(".error h3").all_text_contents() == ["criticalmissing record 2999, page 300"]


def test_what_is_left_out_is_said(report, monkeypatch):
    monkeypatch.setattr(html, "MAX_ERRORS", 2)
    monkeypatch.setattr(html, "MAX_PICTURE_BYTES", 0)
    text = report(blotted()[0], []).inner_text("#errors")
    assert "2 of 20 errors are listed" in text
    assert "left out to keep this file small" in text


def test_a_whole_answer_shows_its_parts_and_crops_a_wrong_header_field(report):
    given = answer() | {"total": 1}
    given["buildings"][1]["tenants"].append(given["buildings"][0]["tenants"].pop())
    page = report(estate(pdf=blotted()[0].pdf), given)
    assert "header 0 of 1 2 of 3 fields" in " ".join(page.inner_text("#parts").split())
    assert "belongs under buildings.0" in page.inner_text("#list")
    page.click("#parts a >> text=header")
    assert page.locator(".error h3").all_text_contents() == ["criticalwrong header field total, page 2"]
    page.wait_for_selector(".error canvas[data-drawn]")
    assert page.inner_text(".error figcaption") == "Page 2"


def test_a_perfect_score_lists_no_errors(report):
    assert report(ledger(1), ledger(1).records).inner_text("#shown") == "No errors"


def test_without_evidence_a_record_is_found_by_searching_the_pdf(longlistbench):
    corpus = load(longlistbench)
    [instance] = [one for one in corpus.instances if one.id == "driver_schedule_sparse_001"]
    corpus = replace(corpus, manifest=changed(corpus.manifest, instances=[instance.entry]))
    records = instance.records()
    scores = score_corpus(corpus, {instance.id: records[:225] + records[226:]}, rules="longlist")
    assert '"page":9,' in html.render(corpus, scores, "")
