"""Moving about by mouse, keyboard, link and Back."""

from dataclasses import replace

import pytest
from helpers.ledger import box
from helpers.viewer_pages import chosen, is_in_view, press, reading, rows
from helpers.viewing import corpus_of, paper

from longlist import Evidence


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


def test_a_link_opens_the_printing_that_was_shown(opened):
    page = opened("long", "#record=1&field=entry")
    assert chosen(page) == ("Record 1", "entry", 1)
    seen = {}
    for _ in range(2):
        press(page, "Enter")
        seen[page.url] = page.locator(".here").evaluate_all("boxes => boxes.map(box => box.style.top)")
    assert [url.rpartition("&")[2] for url in seen] == ["printing=2", "printing=3"]
    assert list(map(len, seen.values())) == [2, 1]  # The lines of a value that wraps are one printing.
    for url, tops in seen.items():
        page.goto("about:blank")
        page.goto(url)
        assert chosen(page) == ("Record 1", "entry", 15)
        assert page.locator(".here").evaluate_all("boxes => boxes.map(box => box.style.top)") == tops
        assert is_in_view(page, ".here")


def test_back_retraces_moves_within_the_document(opened):
    page = opened("long")
    page.click("#row-3")
    press(page, *"jjjjjjjj")
    page.fill("#page", "40")
    press(page, "Enter")
    assert page.url.endswith("#record=11&page=40")
    page.go_back()
    assert (chosen(page), is_in_view(page, ".chosen >> nth=1")) == (("Record 11", 2), True)
    page.go_back()
    assert chosen(page) == ("Record 3", 1)
    page.go_back()
    assert (page.locator(".chosen, [aria-selected=true], #detail h2").count(), reading(page)[0]) == (0, 1)
    assert page.evaluate("location.hash") == "#page=1"
    for _ in range(3):
        page.go_forward()
    assert (chosen(page), int(reading(page)[1])) == (("Record 11", 40), 40)


def test_returning_shows_the_page_that_the_box_says(opened):
    page = opened("long", "#page=14")
    page.fill("#search", "payee 77")
    page.click("#larger")
    page.locator("#pages").evaluate("view => view.scrollBy(0, view.firstChild.offsetHeight)")
    before, found = reading(page), rows(page)
    assert before[0] == int(before[1]) == 15
    with page.expect_navigation(url="**/site/index.html"):
        page.click("#up")
    page.go_back()
    assert (reading(page), rows(page)) == (pytest.approx(before, abs=0.01), found)
    assert page.locator("#pages").evaluate("view => view.scrollWidth > 1.4 * view.clientWidth")


def test_the_box_never_names_a_page_that_there_is_not(opened):
    page = opened("long", "#record=99999&printing=7&page=x")
    for typed, shown in (("999", 100), ("", 100), ("-4", 1)):
        page.fill("#page", typed)
        press(page, "Enter")
        assert [int(one) for one in reading(page)] == [shown, shown]
