"""Text that looks like markup, and corpora without evidence."""

import json
from dataclasses import replace

from helpers.ledger import box, closed, document
from helpers.viewer_pages import MARKUP, chosen, press
from helpers.viewing import add_file, corpus_of, paper

from longlist import load
from longlist.corpus.document import Decoy, Fragment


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


def test_the_contract_is_rendered_and_what_it_quotes_stays_text(opened):
    page = opened("long")
    press(page, "?")
    assert page.locator("#contract :is(h3, h4, th, strong)").all_inner_texts() == [
        *("long", "Fields", "Field", "Type", "Meaning", "bold")
    ]
    assert page.locator("#contract li").all_inner_texts() == [
        MARKUP.replace("&amp;", "&"),
        "![picture](x.png) [link](javascript:void(0)) *starred*",
    ]
    assert page.locator("#contract :is(a, img, script)").count() == 0


def test_an_imported_record_is_found_by_its_rare_words_and_shows_its_doubts(visit, tmp_path):
    """Every line has the long account number, a payee wraps, and amounts have a decimal comma."""
    account = "PL69 9990 4876 0000"
    records = [{"account": account, "payee": name, "amount": -1204.5} for name in ("Jan Kos", "Ewa Lis")]
    records.append({"account": account, "payee": "Ewa Lis", "amount": 7310.25})
    lines = (f"{account} 1 204,50 Jan\nKos", f"{account} 1 204,50 Ewa\nLis", f"{account} 7 310,25 Ewa\nLis")
    text = "\n\n".join(f"# Page {number}\n\n{line}" for number, line in enumerate(lines, 1))
    doc = document(records, closed(account="string", payee="string", amount="number"), pdf=paper(30).pdf)
    root = corpus_of(tmp_path, doc, misses=[], transcript=text)
    doubt = {"path": "records.1.payee", "finding": "elsewhere", "page": 2}
    add_file(root, "ledger", "label_check", json.dumps({"doubts": [doubt]}))
    page = visit(root)
    for number in (1, 2, 3):
        press(page, "j")
        assert chosen(page) == (f"Record {number - 1}", number)
    press(page, "3", "j")
    assert chosen(page) == ("Record 1", "payee", 2)
    assert page.inner_text("#detail .lost") == "in the PDF, but not on its row's line"
