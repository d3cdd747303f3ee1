import json
from dataclasses import asdict, replace

import pytest
from helpers.browsing import chromium, watched
from helpers.ledger import box, closed, document, ledger
from helpers.viewer_pages import DESKTOP, MARKUP, MILEAGE
from helpers.viewing import add_file, corpus_of, paper, pdf_of
from PIL import Image

from longlist import Evidence, load
from longlist.corpus.document import Decoy, Fragment, Report
from longlist.generator.paper.scan import scan
from longlist.values.conventions import US
from longlist.viewer import site

CONTRACT = f"""# long

## Fields

| Field | Type | Meaning |
|---|--:|---|
| `a_very_long_name.of_a_field.that_goes_on_and_on_and_on` | text | Ends in **bold** |

- {MARKUP}
- ![picture](x.png) [link](javascript:void(0)) \\*starred\\*
"""


def long_document():
    """100 small pages. Record 1's entry wraps where it is printed again, on page 15, and has a third printing."""
    doc = ledger(1000, id="long", pdf=pdf_of(*[Image.new("L", (60, 80), 255)] * 100))
    again = [(15, box(20, 1), "E10"), (15, box(20.6, 1), "37"), (15, box(28, 1), "E1037")]
    evidence = (*doc.evidence, *(Evidence(1, "entry", *one) for one in again))
    small = tuple(replace(one, box=tuple(edge / 10 for edge in one.box)) for one in evidence)
    return replace(doc, evidence=small, decoys=())


def mileage():
    states = ("AL", "FL", "GA", "KY", "TN")
    remarks = ("Fitness check", "TNT load", "Via TN route 9", "Płatność w Łodzi", "None")
    records = [
        {
            "carrier": "Birch Freight",
            "unit": unit,
            "miles": 10 + unit + place,
            "state": state,
            "remark": remark,
        }
        for unit in (100, 200)
        for place, (state, remark) in enumerate(zip(states, remarks, strict=True))
    ]
    row = closed(carrier="string", unit="integer", miles="number", state="string", remark="string")
    return document(records, row, id=MILEAGE, pdf=paper().pdf)


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    """The address of a site of three documents: a long one, a scan of two bound reports, and one without evidence."""
    folder = tmp_path_factory.mktemp("viewer")
    decoys = [
        Decoy(kind, {"amount": 1.5}, (Fragment("amount", 2, box(12 + line, 3), "1.5"),))
        for line, kind in enumerate(("earlier_valuation", "pen_corrected", "my_own"))
    ]
    scanned = replace(scan(paper(id="scanned"), "office", "1"), decoys=tuple(decoys))
    root = corpus_of(folder, long_document(), scanned, mileage())
    statement = Fragment("dates", 2, box(0, 0), "DD/MM/YYYY")
    reports = (Report("Birch Mutual", 1, 1, US, ""), Report(MARKUP, 2, 2, US, "", (statement,)))
    add_file(root, "long", "contract", CONTRACT)
    add_file(root, "scanned", "reports", "\n".join(json.dumps(asdict(one)) for one in reports))
    site.write(load(root), folder / "site")
    return (folder / "site").as_uri()


@pytest.fixture(scope="package")
def one_tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def tab(one_tab):
    one_tab.goto("about:blank")
    one_tab.set_viewport_size(DESKTOP)
    with watched(one_tab, lambda url: url.startswith("file:")):
        yield one_tab


@pytest.fixture
def visit(tab, tmp_path):
    def open_site(root, address="documents/ledger/index.html"):
        site.write(load(root), tmp_path / "site")
        tab.goto(f"{(tmp_path / 'site').as_uri()}/{address}")
        return tab

    return open_site


@pytest.fixture
def opened(tab, shared):
    def open_document(name, address=""):
        tab.goto(f"{shared}/documents/{name}/index.html{address}")
        return tab

    return open_document
