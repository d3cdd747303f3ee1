"""Pages and their boxes, at any length, zoom and window size."""

import io
from dataclasses import replace

import numpy as np
import pytest
from helpers.ledger import box, ledger
from helpers.viewer_pages import DESKTOP, PHONE, chosen, is_in_view, press, reading
from helpers.viewing import corpus_of, pdf_of
from PIL import Image, ImageDraw

from longlist import Evidence
from longlist.generator.paper.scan import scan
from longlist.generator.render.finishing import turned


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
    ys, xs = np.nonzero(ink)
    found = [xs.min(), ys.min(), xs.max(), ys.max()]
    assert found == pytest.approx([9, 9, 9 + drawn["width"], 9 + drawn["height"]], abs=3)
    assert (drawn["height"] > drawn["width"]) == (kind in ("flagged", "turned by the reader"))


def test_a_long_document_holds_only_what_is_in_view(opened):
    page = opened("long")
    press(page, "End")
    page.wait_for_selector("#sheet-1 img", state="detached")
    assert chosen(page) == ("Record 999", 100)
    assert page.locator("img").count() <= 4
    assert page.locator("[role=option]").count() < 30
    assert "Payee 999" in page.inner_text("[aria-selected=true]")


def test_resizing_and_zooming_keep_the_place(opened):
    page = opened("long", "#page=80")
    page.locator("#pages").evaluate("view => view.scrollBy(0, 300)")
    before = reading(page)
    for size in ({"width": 800, "height": 500}, PHONE, DESKTOP):
        page.set_viewport_size(size)
        assert reading(page) == pytest.approx(before, abs=0.01), size
    for key in "++s----":
        press(page, key)
        assert reading(page) == pytest.approx(before, abs=0.01), key


def test_a_chosen_box_of_a_scan_stays_in_view(opened):
    page = opened("scanned", "#record=19&field=amount")
    press(page, *"++++")
    assert is_in_view(page, ".here")
    press(page, "r")
    assert is_in_view(page, ".here")
    page.set_viewport_size(PHONE)
    assert (is_in_view(page, ".here"), chosen(page)) == (True, ("Record 19", "amount", 2))


def test_the_index_a_document_and_about_fit_a_phone(tab, shared, opened):
    spilling = (
        """all => all.filter(one => one.getBoundingClientRect().right > innerWidth).map(one => one.tagName)"""
    )
    tab.set_viewport_size(PHONE)
    tab.goto(f"{shared}/index.html")
    assert tab.locator("body *").evaluate_all(spilling) == []
    assert tab.locator(".about").first.bounding_box()["width"] > 300
    opened("long", "#record=5")
    assert tab.locator("header *, nav *, #detail *").evaluate_all(spilling) == []
    assert (tab.locator("#pages").bounding_box()["height"] > 220, is_in_view(tab, ".chosen >> nth=1")) == (
        True,
        True,
    )
    tab.click("#help")
    assert tab.locator("#about, #about *").evaluate_all(spilling) == []
    assert tab.locator("#about > dl dd, #contract td:last-child").evaluate_all(
        "all => all.length && all.every(one => one.offsetWidth > 280)"
    )
