"""Values that are read off a chart are right within their tolerance."""

import pytest

import longlist
from longlist import Document, Evidence
from longlist.corpus.document import Fragment

BOX = (0, 0, 9, 9)
POINT = {"type": "object", "properties": {"month": {"type": "string"}, "miles": {"type": "number"}}}
POINTS = {"type": "array", "items": POINT}


def document(records, allowed, properties=None, **more):
    """`allowed` holds a record, a field and a tolerance for each line of evidence."""
    evidence = tuple(
        Evidence(*place, 1, BOX, "", carrier="chart", tolerance=room) for *place, room in allowed
    )
    schema = {"type": "object", "properties": properties or {"records": POINTS}}
    return Document("d", "f", 1, (), b"", records, evidence, (), schema, "", "", **more)


def points(*pairs):
    return [{"month": month, "miles": miles} for month, miles in pairs]


THREE = document(points(("May", 6.3), ("June", 7), ("July", 9)), [(0, "miles", 0.1), (1, "miles", 0.1)])


@pytest.mark.parametrize(
    ("miles", "outcome"),
    [
        (6.4, "exact"),
        (6.2, "exact"),
        ("6.35", "exact"),
        (6.41, "wrong"),
        ("six", "wrong"),
        (10**400, "wrong"),
    ],
)
def test_a_value_is_right_up_to_its_tolerance(miles, outcome):
    score = longlist.score(THREE, points(("July", 9), ("June", 7), ("May", miles)))
    assert score.outcomes == (outcome, "exact", "exact")
    assert score.verdicts["misread"] == (outcome == "wrong")


def test_only_a_value_without_a_figure_has_a_tolerance():
    score = longlist.score(THREE, points(("May", 6.6), ("June", 7.05), ("July", 9.05)))
    assert [(error.record, error.cause) for error in score.errors] == [(0, "chart_misread"), (2, "unknown")]
    assert score.errors[0].predicted["miles"] == 6.6
    also_typed = document(points(("May", 6.3)), [(0, "miles", 0.1), (0, "miles", 0)])
    assert longlist.score(also_typed, points(("May", 6.35))).outcomes == ("wrong",)


def test_namesakes_are_paired_so_that_the_most_are_right():
    twins = document(points(("May", 10), ("May", 12)), [(0, "miles", 2), (1, "miles", 2)])
    assert longlist.score(twins, points(("May", 10), ("May", 8))).outcomes == ("exact", "exact")
    assert longlist.score(twins, points(("May", 9), ("May", 8))).outcomes.count("exact") == 1


def test_a_near_value_pairs_a_row_that_is_otherwise_wrong_and_earns_its_credit():
    score = longlist.score(THREE, points(("Jun", 7.1), ("Mai", 6.2), ("July", 9)))
    assert score.outcomes == ("wrong", "wrong", "exact")
    assert [[one.field for one in error.differences] for error in score.errors] == [["month"], ["month"]]
    assert score.fields["miles"] == (3, 3, 3)


def test_points_in_a_list_within_a_record_may_come_in_any_order():
    row = {"type": "object", "properties": {"points": POINTS}}
    allowed = [(0, "points.0.miles", 1), (0, "points.1.miles", 1)]
    nested = document(
        [{"points": points(("May", 5), ("June", 9))}], allowed, {"records": POINTS | {"items": row}}
    )
    assert longlist.score(nested, [{"points": points(("June", 8), ("May", 6))}]).outcomes == ("exact",)
    assert longlist.score(nested, [{"points": points(("June", 6), ("May", 8))}]).outcomes == ("wrong",)


@pytest.mark.parametrize(("off", "errors"), [(1, 0), (1.5, 3)])
def test_every_part_of_a_whole_answer_has_its_tolerances(off, errors):
    def answer(off):
        return {"records": points(("May", 5 + off)), "plan": points(("May", 50 + off)), "peak": 70 + off}

    others = tuple(
        Fragment(path, 1, BOX, "", carrier="chart", tolerance=1) for path in ("plan.0.miles", "peak")
    )
    properties = {"records": POINTS, "plan": POINTS, "peak": {"type": "number"}}
    whole = document(
        answer(0)["records"], [(0, "miles", 1)], properties, answer=answer(0), other_evidence=others
    )
    assert [error.cause for error in longlist.score(whole, answer(off)).errors] == ["chart_misread"] * errors
