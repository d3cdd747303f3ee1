"""The lists, their search, and what is said of the chosen entry."""

import json
from dataclasses import replace

from helpers.estate import estate
from helpers.viewer_pages import MARKUP, MILEAGE, chosen, press, reading, rows
from helpers.viewing import corpus_of, paper

from longlist.corpus.document import Decoy, Fragment
from longlist.viewer.reasons import REASONS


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


def test_rows_begin_with_what_tells_them_apart(opened):
    assert rows(opened(MILEAGE))[0] == "AL · Fitness check · 110 · 100 · Birch Freight"
    assert rows(opened("scanned"))[1] == "E1037 · Payee 1 Freight · 113.25 · A-000"


def test_exact_matches_come_first(opened):
    page = opened(MILEAGE, "#record=0")
    page.fill("#search", "TN")
    assert [row[:2] for row in rows(page)] == ["TN", "TN", "GA", "GA", "FL", "FL", "AL", "KY", "AL", "KY"]
    press(page, "Enter")
    assert chosen(page)[0] == "Record 4"
    page.fill("#search", "200 tn")
    assert rows(page)[0] == "TN · None · 214 · 200 · Birch Freight"
    page.fill("#search", "platnosc lodzi")
    assert [row[:2] for row in rows(page)] == ["KY", "KY"]


def test_a_decoy_gives_its_reason_and_its_report(opened):
    page, notes = opened("scanned"), []
    for key in ("2j", "j", "j"):
        press(page, *key)
        notes.append(page.locator("#detail > p").all_inner_texts())
    assert [note[0] for note in notes[:2]] == [REASONS["earlier_valuation"], REASONS["pen_corrected"]]
    assert "its family leaves it out" in notes[2][0]
    assert notes[0][1] == page.inner_text("#sheet-2 .caption") == f"Report of {MARKUP}, page 2"
    press(page, "?")
    assert "DD/MM/YYYY" in page.inner_text("#reports")
    page.click("#reports a:has-text('Birch Mutual')")
    page.wait_for_selector("#about", state="hidden")
    assert reading(page)[0] == 1
