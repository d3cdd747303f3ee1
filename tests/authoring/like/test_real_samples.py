"""Other people's PDFs. What is expected of each was read from its page by a model."""

import os
from pathlib import Path

import pytest

from longlist.authoring.like.design import design_of
from longlist.authoring.like.sample import read_sample
from longlist.authoring.like.schema import contents_of
from longlist.authoring.like.twin import write_twin

REAL = {
    "12s0324": (10, "Male Under 18 years", {"leaders": True, "paper": "420x660pt", "font": "Arimo"}),
    "background-checks": (25, "Pre-Pawn Handgun", {"paper": "legal", "landscape": True, "rules": "columns"}),
    "budget": (9, "Plan Revenue", {"paper": "a4", "nothing": "...", "grouped": False}),
    "ca-warn-report": (7, "Notice Date", {"rules": "grid", "striped": True, "dates": "MM/DD/YYYY"}),
    "good_energy": (9, "Gas Unit Rate p/kWh", {"rules": "rows", "landscape": False}),
    "offense": (10, "Felony or Misd.", {"rules": "grid", "font": "Tinos", "heading_align": "center"}),
    "pr-138-example": (12, "Interest Only Reference Rate", {"paper": "a4", "landscape": True}),
}
QUICK = "budget", "offense", "pr-138-example"


@pytest.fixture
def real_pdfs():
    folder = os.environ.get("REAL_PDFS")
    if not folder or not all(Path(folder, f"{name}.pdf").is_file() for name in REAL):
        pytest.skip(f"set REAL_PDFS to a folder with {', '.join(REAL)} as PDFs")
    return Path(folder)


def check(file, count, heading, wanted):
    sample = read_sample(file)
    contents = contents_of(sample)
    traits, _ = design_of(sample, contents)
    assert len(contents.columns) == count
    assert heading in [one.title for one in contents.columns]
    assert {name: traits.get(name) for name in wanted} == wanted


@pytest.mark.parametrize(
    "name", [one if one in QUICK else pytest.param(one, marks=pytest.mark.exhaustive) for one in REAL]
)
def test_a_real_table_is_read(real_pdfs, name):
    check(real_pdfs / f"{name}.pdf", *REAL[name])


@pytest.mark.parametrize(
    ("name", "count", "heading", "rules"),
    [("ifta_mileage_by_vehicle", 5, "Total miles", "grid"), ("loss_run_external", 13, "Paid", "rows")],
)
def test_a_table_of_longlistbench_is_read(longlistbench, name, count, heading, rules):
    check(longlistbench / "pdfs" / f"{name}_001.pdf", count, heading, {"rules": rules})


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", REAL)
def test_a_real_tables_twin_is_proven_and_has_none_of_its_cells(real_pdfs, tmp_path, name):
    twin = write_twin(str(tmp_path / "twin"), real_pdfs / f"{name}.pdf")
    written = twin.schema.read_text() + twin.design.read_text() + " ".join(twin.doubts)
    sample = read_sample(real_pdfs / f"{name}.pdf")
    cells = {text for column in range(twin.columns) for text in sample.table.texts(column) if len(text) > 5}
    headings = " ".join(column.title for column in contents_of(sample).columns)  # such as "Felony or Misd."
    assert [text for text in cells if text in written and text not in headings] == []
