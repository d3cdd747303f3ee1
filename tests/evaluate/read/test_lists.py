import json
from datetime import date
from decimal import Decimal

import pytest
from helpers.ledger import claims, closed, document
from helpers.parcels import DOC, NOTHING, PARCELS, named, read_manifest, read_rounds

from longlist import score

ONE, TWO, THREE = PARCELS
LIST = json.dumps(PARCELS)
INVENTED = json.dumps({**ONE, "id": "P_9"})


def cited(value):
    if isinstance(value, list):
        return list(map(cited, value))
    if isinstance(value, dict):
        return {name: cited(item) for name, item in value.items()}
    return {"value": value, "citations": [{"page": 1}]}


WRAPPED = {
    "in a list": ([{"records": PARCELS}], "out of a list"),
    "in a list under a key": ({"job": 7, "result": [{"records": PARCELS}]}, "out of a list"),
    "a list a page": ([[ONE], [], [TWO, THREE]], "joined 3"),
    "a result a page": ({"pages": [{"id": n, "rows": [one]} for n, one in enumerate(PARCELS)]}, "joined 3"),
    "a page with nothing": (
        [{"page": 1, "records": None}, {"page": 2, "records": PARCELS}],
        "ignored 1 item",
    ),
    "a key a page": ({"page_1": [ONE], "page_2": [TWO, THREE]}, "joined 2"),
    "a line a page": (
        f"{json.dumps({'records': [ONE]})}\n{json.dumps({'records': [TWO, THREE]})}",
        "joined 2",
    ),
    "a label a page": (f"Page 1:\n{json.dumps([ONE])}\nPage 2:\n{json.dumps([TWO, THREE])}", "joined 2"),
    "cited cells": (cited(PARCELS), '"value"'),
    "cited records": ([{"value": one, "confidence": 0.9} for one in PARCELS], '"value"'),
    "a cited list": ({"records": {"value": cited(PARCELS), "confidence": 0.9}}, '"value"'),
    "metadata of the same shape": (
        {"extraction_metadata": {"records": [dict.fromkeys(ONE, 0.9)]}, "extraction": {"records": PARCELS}},
        "extraction_metadata",
    ),
    "metadata as a line": ("\n".join(map(json.dumps, [{"metadata": {"model": "m"}}, *PARCELS])), "metadata"),
    "an error beside it": ({"records": PARCELS, "errors": ["logo unread"]}, "logo unread"),
    "python": (repr({"records": PARCELS, "done": True, "next": None}), "Python"),
    "python, fenced": (f"```python\nrows = {PARCELS!r}\n```", "Python"),
    "comments": (LIST.replace("[", "[ // page 1\n").replace("}, ", "}, /* checked */ "), "comments"),
}


@pytest.mark.parametrize("form", WRAPPED)
def test_a_wrapped_answer_is_read_and_its_repair_named(form):
    source, repair = WRAPPED[form]
    result = score(DOC, source)
    assert result.complete, result
    assert named(result, repair), result.repairs


def test_a_list_that_shares_one_field_with_the_records_is_no_rival():
    assert score(DOC, {"files": [{"id": "f1", "size": 3}], "rows": PARCELS}).complete


def test_python_values_keep_their_meaning():
    doc = claims()
    doc.records[1]["name"] = "It's\xa0\\ True # not // a remark..."
    first = {**doc.records[0], "day": date(2025, 3, 24), "bi": {"paid": Decimal("1234.50"), "count": 2}}
    assert score(doc, repr([first, doc.records[1]])).complete
    assert score(doc, "[{'name': __import__('os').getcwd()}]").status == "unreadable"


def test_a_value_that_the_schema_asks_for_or_that_has_a_unit_stays_whole():
    records = [{"load": {"value": 3, "confidence": 0.5}, "size": 2}]
    doc = document(records, closed(load=closed(value="number", confidence="number"), size="number"))
    assert score(doc, records).complete
    assert score(doc, cited(records)).complete
    assert not score(doc, [{**records[0], "size": {"value": 2, "unit": "thousands"}}]).complete


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"[{json.dumps(ONE)},\n {gap}\n {json.dumps(THREE)}]"
            for gap in ("...", "...,", "… (1 more)", '"...",', "{...},", '{"id": "..."},', "# rest of them")
        ),
        f"[{json.dumps(ONE)}, {json.dumps(THREE)}, /* remaining rows omitted */]",
        f"{json.dumps(ONE)}\n{json.dumps(THREE)}\n...",
        repr([ONE, THREE, TWO])[:-9],
    ],
    ids=range(10),
)
def test_an_elided_list_is_truncated(text):
    result = score(DOC, text)
    assert (result.status, result.exact_record_matches, result.predicted_count) == ("truncated", 2, 2)


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        *((gap.join([LIST] * 3), 6) for gap in ("", "\n", ",\n", "\nAgain:\n")),
        (f"```json\n{LIST}\n```\n" * 3, 6),
        ("\n".join([json.dumps({"records": PARCELS}, indent=1)] * 3), 6),
        *((LIST + gap + INVENTED, 1) for gap in ("", "\n", ", ", "\nI nearly forgot: ")),
        (f"```json\n{LIST}\n```\n{INVENTED}", 1),
        (f"{INVENTED}\n{LIST}", 1),
        (f"{LIST}\n{json.dumps(ONE)}", 1),
        (f"{LIST}{json.dumps(ONE)}", 1),
        (f"{LIST}\n[{INVENTED}]", 1),
    ],
    ids=range(15),
)
def test_what_is_printed_beyond_the_list_counts_against_it(text, extra):
    result = score(DOC, text)
    assert (result.exact_record_matches, result.extra, result.complete) == (3, extra, False)


@pytest.mark.parametrize(
    "source",
    [
        [{"colour": "red"}],
        {"records": [{"colour": "red"}]},
        [1, 2],
        {"warnings": []},
        {"job": "j1", "tags": []},
        {"schema_name": "DoclingDocument", "texts": [{"id": 1}], "tables": []},
    ],
    ids=range(6),
)
def test_a_file_with_no_field_of_the_schema_is_unreadable(source):
    assert [score(doc, source).status for doc in (DOC, NOTHING)] == ["unreadable"] * 2


def test_the_reason_names_the_keys_that_were_found():
    assert "colour" in score(DOC, {"records": [{"colour": "red"}]}).reason


@pytest.mark.parametrize(
    "source", [[], {"records": []}, {"loads": []}, {"count": 0, "rows": []}, "```\n[]\n```"]
)
def test_an_empty_list_answers_a_document_without_records(source):
    assert score(NOTHING, source).complete


def test_the_whole_answer_is_kept_beside_its_main_list():
    answer = {"carrier": "Kite", "depots": [{"name": "Leith"}], "parcels": PARCELS}
    for source in (answer, {"result": [cited(answer)]}, f"```json\n{json.dumps(answer)}\n```"):
        found = read_manifest(source)
        assert (found.answer, found.records) == (answer, PARCELS)
    assert read_manifest({"carrier": "Kite", "rows": PARCELS}).answer["parcels"] == PARCELS
    assert read_manifest({"carrier": "Kite"}).answer["carrier"] == "Kite"


@pytest.mark.parametrize(
    "source", [PARCELS, {"parcels": PARCELS, "job": 1}, "id,town\nP_1,Ayr\n"], ids=range(3)
)
def test_the_main_list_alone_is_no_whole_answer(source):
    found = read_manifest(source)
    assert (found.answer, found.records[0]["id"]) == (None, "P_1")


def test_pages_merge_into_one_answer():
    depots = [{"name": "Leith"}]
    found = read_manifest(
        [
            {"carrier": "Kite", "total": None, "depots": depots, "parcels": [ONE]},
            {"parcels": [ONE]},
            {"carrier": "Kyte", "total": 5, "depots": depots, "parcels": [TWO]},
        ]
    )
    assert found.answer == {"carrier": "Kite", "total": 5, "depots": depots, "parcels": [ONE, ONE, TWO]}
    assert named(found, 'disagree: ["carrier"]')


def test_a_main_list_inside_parents_is_found_and_a_parent_goes_on_overleaf():
    vans = [{"plate": "A", "driver": "Mo", "parcels": [ONE, TWO]}, {"plate": "B", "parcels": [THREE]}]
    pages = [
        {"vans": [{"plate": "A", "driver": "Mo", "parcels": [ONE]}]},
        {"vans": [{"plate": "A", "driver": None, "parcels": [TWO]}]},
        {"vans": vans[1:]},
    ]
    for source in ({"vans": vans}, vans, pages):
        found = read_rounds(source)
        assert (found.answer, found.records) == ({"vans": vans}, PARCELS)
    assert read_rounds({"parcels": PARCELS}).records == PARCELS


def test_records_outside_their_parents_enter_the_answer_under_none():
    van = {"plate": "A", "parcels": [ONE]}
    found = read_rounds(json.dumps({"vans": [{**van, "parcels": [ONE, "..."]}]}) + json.dumps(TWO))
    assert (found.answer, found.status) == ({"vans": [van, {"parcels": [TWO]}]}, "truncated")
    found = read_rounds({"carrier": "Kite", "parcels": PARCELS})
    assert found.answer["vans"] == [{"parcels": PARCELS}]


def test_output_cut_off_inside_a_parent_keeps_its_whole_records():
    text = json.dumps([{"vans": [{"plate": "A", "parcels": PARCELS}]}]).partition("Fort")[0]
    found = read_rounds(text)
    assert (found.answer, found.status) == ({"vans": [{"plate": "A", "parcels": [ONE, TWO]}]}, "truncated")
