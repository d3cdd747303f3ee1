"""Scoring against a document that was really rendered."""

import pytest

import longlist

pytest.importorskip("plutoprint")


@pytest.fixture(scope="module")
def doc():
    stressors = ["carried_forward", "superseded_rows", "late_corrections"]
    return longlist.generate(
        "ifta_mileage_by_vehicle", records=70, stressors=stressors, renderer="plutoprint"
    )


@pytest.mark.parametrize("rules", ["longlist", "longlistbench"])
def test_the_truth_is_complete(doc, rules):
    assert longlist.score(doc, doc.records, rules=rules).complete


@pytest.mark.parametrize("kind", ["carried_forward", "superseded", "corrected"])
def test_an_emitted_decoy_is_named_and_located(doc, kind):
    decoy = next(one for one in doc.decoys if one.kind == kind)
    [error] = longlist.score(doc, [*doc.records, decoy.values]).errors
    assert (error.cause, error.page) == ("decoy", decoy.fragments[0].page)
    assert kind.replace("_", " ") in error.explanation


def test_the_first_row_of_a_later_page_is_lost_at_a_page_break(doc):
    row = min(one.record for one in doc.evidence if one.field == "state" and one.page == 2)
    [error] = longlist.score(doc, doc.records[:row] + doc.records[row + 1 :]).errors
    assert (error.record, error.cause, error.page) == (row, "page_break", 2)
