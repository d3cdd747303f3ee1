"""The gate on whole answers."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers.estate import answer, estate

from longlist import score
from longlist.evaluate.compare import formats
from longlist.evaluate.compare.comparison import judge
from longlist.evaluate.run.store import Run

DOC = estate()


def judged(before, after, **options):
    """Each side lists what its repeats answered."""
    runs = (Run(Path("run"), "", "", "mine", "", None, len(side)) for side in (before, after))
    scores = ([[score(DOC, one) for one in side]] for side in (before, after))
    return judge(*runs, *scores, rules="longlist", **options)


@pytest.mark.parametrize("lacking", [DOC.records, answer() | {"owner": None, "total": None}])
def test_a_header_that_goes_missing_is_a_regression_whatever_the_noise_or_tolerance(lacking):
    result = judged([answer()] * 3, [answer(), lacking, answer()], tolerance=0.9)
    assert formats.headline(result).startswith("Regression: header went missing from 1 document")
    assert "header" in formats.as_json(result)["documents"][0]["lost_parts"]
    failures = ElementTree.fromstring(formats.as_junit(result)).iter("failure")
    assert any("went missing: header" in one.get("message") for one in failures)


def test_the_main_list_alone_is_complete_only_if_neither_run_gives_more():
    def complete(before, after):
        figures = formats.as_json(judged([before], [after]))["metrics"]["complete_documents"]
        return figures["baseline"], figures["run"]

    assert complete(answer(), DOC.records) == (1, 0)
    assert complete(DOC.records, answer()) == (0, 1)
    assert complete(DOC.records, DOC.records) == (1, 1)


def test_a_broken_field_of_the_header_and_a_row_of_another_list_are_named():
    given = answer() | {"total": 1}
    given["fees"][1]["amount"] = 2
    result = judged([answer()], [given])
    assert [metric.part for metric in result.metrics if metric.regressed] == ["header", "fees"]
    assert [(one.part, one.path) for one in result.documents[0].broken] == [
        ("fees", "fees.1"),
        ("header", "total"),
    ]
    assert "| exact F1 of `header` | 100.0% | 66.7% |" in formats.as_markdown(result)
    assert judged([given], [answer()]).count("fixed") == 2


def test_a_row_that_changes_parent_is_broken():
    given = answer()
    given["buildings"][1]["tenants"].append(given["buildings"][0]["tenants"].pop())
    result = judged([answer()], [given])
    assert (result.verdict, [one.cause for one in result.documents[0].broken]) == (
        "regression",
        ["wrong_parent"],
    )


def test_beginning_to_give_the_rest_is_no_regression_even_if_it_is_flawed():
    flawed = answer() | {"total": 1, "note": "made up"}
    assert judged([DOC.records] * 2, [flawed, answer()], strict=True).verdict == "pass"


def test_the_verdict_names_what_neither_run_gives():
    assert formats.headline(judged([DOC.records], [DOC.records])).endswith(
        "neither run gives header, buildings, fees"
    )
