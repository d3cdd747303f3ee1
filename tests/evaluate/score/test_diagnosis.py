from dataclasses import replace

import pytest
from helpers.ledger import box, closed, document, ledger, write_corpus

from longlist import Evidence, load, score
from longlist.corpus.document import Decoy, Fragment
from longlist.corpus.transcript import join
from longlist.evaluate.score.scoring import score_instance

DOC = ledger()
ROWS = DOC.records


def without(*indices):
    return [row for index, row in enumerate(ROWS) if index not in indices]


def changed(index, **values):
    return [{**row, **values} if number == index else row for number, row in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("prediction", "kind", "cause", "words"),
    [
        (without(9), "missing", "page_break", "pages 1 and 2"),
        (without(19, 20), "missing", "page_break", "pages 2 and 3"),
        (without(14), "missing", "unknown", ""),
        (without(*range(1, 39, 2)), "missing", "unknown", ""),
        ([], "missing", "empty_list", ""),
        (without(0), "missing", "unknown", ""),
        (ROWS[:25], "missing", "cut_short", "after 25 of 40"),
        (without(*range(10, 20)), "missing", "page_skipped", "page 2"),
        (None, "missing", "no_prediction", "missing"),
        (
            [*ROWS, {"account": "A-000", "entry": "Total", "amount": "1,587.50"}],
            "extra",
            "decoy",
            "subtotal decoy on page 1",
        ),
        ([*ROWS, ROWS[3]], "extra", "repeated", "record 3"),
        ([*ROWS, "end"], "extra", "not_a_record", ""),
        ([*ROWS, {"payee": ROWS[9]["payee"]}], "extra", "repeated", "part of record 9"),
        ([*ROWS, {**ROWS[3], "amount": 1}], "extra", "repeated", "an inexact copy of record 3"),
        ([*ROWS, {"account": "A-000", "amount": 5}], "extra", "unknown", ""),
        (changed(4, amount=-ROWS[4]["amount"]), "wrong", "wrong_sign", ""),
        (changed(4, amount=ROWS[5]["amount"]), "wrong", "other_row", "record 5"),
        (changed(15, account="A-000"), "wrong", "other_row", "record 14"),
        (changed(4, payee=ROWS[4]["entry"]), "wrong", "other_field", "entry"),
        (changed(4, account=None), "wrong", "not_inherited", "several records"),
        (changed(12, account=None), "wrong", "not_inherited", "on the page before"),
        (changed(12, account="A-777"), "wrong", "unknown", ""),
        ([{**row, "payee": None} for row in ROWS], "wrong", "field_skipped", "no item has payee"),
        (changed(4, account="Account A-000"), "wrong", "extra_text", ""),
        (changed(4, payee="Payee 4"), "wrong", "partial", ""),
        (changed(24, amount=1587.5), "wrong", "decoy", "subtotal"),
        (changed(4, amount=1), "wrong", "unknown", ""),
    ],
)
def test_the_cause_is_named(prediction, kind, cause, words):
    errors = score(DOC, prediction).errors
    assert {(error.kind, error.cause) for error in errors} == {(kind, cause)}
    assert words in errors[0].explanation


def test_a_decoy_is_not_mistaken_for_a_missing_record_that_shares_its_heading():
    result = score(DOC, [*without(4), {"account": "A-000", "amount": 1587.5}])
    assert [(error.kind, error.page) for error in result.errors] == [("missing", 1), ("extra", 1)]
    assert (result.outcomes[4], result.missing, result.extra) == ("missing", 1, 1)


def test_a_value_that_was_later_corrected_is_a_decoy():
    decoy = Decoy("corrected", {**ROWS[4], "amount": 9.5}, (Fragment("amount", 1, box(4, 3), "9.50"),))
    doc = replace(DOC, decoys=(decoy,))
    assert score(doc, changed(4, amount=9.5)).errors[0].explanation == "the corrected decoy on page 1"
    assert score(doc, changed(4, amount=8)).errors[0].cause == "unknown"


def test_a_wrapped_value_that_loses_its_tail_overleaf_is_a_page_break():
    doc = replace(DOC, evidence=(*DOC.evidence, Evidence(9, "payee", 2, box(-1, 2), "Freight")))
    assert score(doc, changed(9, payee="Payee 9")).errors[0].cause == "page_break"


def causes(doc, prediction):
    return [error.cause for error in score(doc, prediction).errors]


def test_only_the_row_that_touches_a_break_is_lost_at_it():
    assert causes(DOC, without(8, 9, 19, 29)) == ["unknown", *["page_break"] * 3]


def test_a_record_in_two_tables_on_facing_pages_is_not_at_a_break():
    moved = [replace(one, page=2) if one.field == "amount" else one for one in ledger(10).evidence]
    doc = replace(ledger(10), evidence=moved)
    for index in (0, 4, 9):
        assert causes(doc, [row for row in doc.records if row != ROWS[index]]) != ["page_break"]
    assert causes(doc, changed(4, amount=None)[:10]) == ["not_joined"]


def test_the_last_row_of_a_table_that_ends_in_mid_page_is_not_at_a_break():
    def raised(line):
        left, top, right, bottom = line.box
        return replace(line, box=(left, 80 + top / 5, right, 80 + bottom / 5))

    doc = replace(DOC, evidence=[raised(one) if one.page == 1 else one for one in DOC.evidence])
    assert (causes(doc, without(9)), causes(doc, without(19))) == (["unknown"], ["page_break"])


def test_a_record_with_a_page_to_itself_is_not_at_a_break():
    doc = replace(DOC, evidence=[replace(one, page=one.record + 1) for one in DOC.evidence])
    assert causes(doc, without(9)) == ["unknown"]


def test_the_points_of_a_chart_are_not_at_a_break():
    charted = [replace(one, anchors=((0, 0),) * 9) if one.field == "amount" else one for one in DOC.evidence]
    assert causes(replace(DOC, evidence=charted), without(9, 10)) == ["unknown", "unknown"]


@pytest.mark.parametrize("way", [1, -1])
def test_a_sideways_page_breaks_where_its_list_does(way):
    def turned(line):
        left, top, right, bottom = line.box
        near, far = sorted((400 + way * top, 400 + way * bottom))
        return replace(line, box=(near, left, far, right))

    doc = replace(DOC, evidence=[turned(one) for one in DOC.evidence])
    assert [causes(doc, without(index)) for index in (9, 14)] == [["page_break"], ["unknown"]]


def test_all_the_records_of_one_kind_are_missed_together():
    rows = [{**row, "payee": None} if index % 7 == 2 else row for index, row in enumerate(ROWS)]
    errors = score(replace(DOC, records=rows), [row for row in rows if row["payee"]]).errors
    assert {(error.cause, error.explanation) for error in errors} == {
        ("kind_skipped", "all 6 records without payee are missing")
    }


@pytest.mark.parametrize("evidence", [DOC.evidence, ()])
def test_halves_are_recognised_and_each_is_located(evidence):
    left, right = (
        {name: ROWS[14][name] for name in names} for names in (list(ROWS[0])[:3], ["entry", "amount"])
    )
    wrong, extra = score(replace(DOC, evidence=evidence), [*ROWS[:14], left, *ROWS[15:], right]).errors
    assert {(one.cause, one.explanation) for one in (wrong, extra)} == {
        ("unjoined", "record 14 came back as items 14 and 40")
    }
    assert [one.explanation for one in wrong.differences] == ["item 40 has it"]
    assert extra.places == (((2, box(4, 1)), (2, box(4, 3))) if evidence else ())


def test_two_readings_of_one_row_are_not_halves():
    given = [*changed(4, amount=1), {**ROWS[4], "payee": "Payee"}]
    assert "unjoined" not in causes(DOC, given)


def transcribed():
    pages = {
        page + 1: "\n".join(
            [
                "Ledger",
                *("  ".join(map(str, row.values())) for row in ROWS[10 * page : 10 * page + 10]),
                *(["Postage due   1,204.50", "Thank you"] if page == 1 else []),
                f"Harbor Books   Page {page + 1} of 4",
            ]
        )
        for page in range(4)
    }
    return replace(DOC, transcripts={"ocr": join(pages)})


@pytest.mark.parametrize(
    ("item", "cause", "page"),
    [
        ({"account": "A-001", "payee": "Postage due", "amount": 1204.5}, "stray_text", 2),
        ({"entry": "Harbor Books", "payee": "Page 3 of 4"}, "page_margin", 3),
        ({"account": "A-001", "payee": "Nobody Haulage", "amount": 77.31}, "invented", None),
        ({"payee": ROWS[22]["entry"], "entry": ROWS[22]["payee"], "account": 386.25}, "unknown", None),
    ],
)
def test_an_item_from_no_record_is_looked_up_in_the_transcript(item, cause, page):
    [error] = score(transcribed(), [*ROWS, item]).errors
    assert (error.cause, error.page) == (cause, page)
    assert causes(DOC, [*ROWS, item]) == ["unknown"]


def test_a_value_from_a_distant_table_is_a_missed_join():
    moved = [replace(one, page=9) if one.field == "account" else one for one in DOC.evidence]
    assert score(replace(DOC, evidence=moved), changed(4, account=None)).errors[0].cause == "not_joined"


def test_a_misplaced_value_points_to_where_it_came_from():
    [difference] = score(DOC, changed(4, amount=ROWS[5]["amount"])).errors[0].differences
    assert (difference.places, difference.source) == (((1, box(4, 3)),), ((1, box(5, 3)),))


def test_a_notice_that_names_a_record_does_not_move_it():
    notice = [Evidence(4, name, 9, box(0, column), "") for column, name in enumerate(ROWS[4])]
    assert score(replace(DOC, evidence=(*DOC.evidence, *notice)), without(4)).errors[0].page == 1


@pytest.mark.parametrize("label", [{}, {next(iter(ROWS[0])): "Brought forward"}])
def test_decoys_with_the_same_values_are_named_in_turn(label):
    lines = [
        Decoy("carried_forward", {"amount": 9.5}, (Fragment("amount", n, box(0, 3), ""),)) for n in (1, 2)
    ]
    result = score(replace(DOC, decoys=lines), [*ROWS, {"amount": 9.5}, {"amount": 9.5, **label}])
    assert [error.page for error in result.errors] == [1, 2]


def test_a_true_duplicate_must_be_given_twice():
    doc = replace(DOC, records=[*ROWS[:5], ROWS[4], *ROWS[6:]])
    [error] = score(doc, without(5)).errors
    assert (error.record, error.cause) == (5, "deduplicated")


def test_the_audit_gives_the_ceiling_and_blames_the_transcript(tmp_path):
    [instance] = load(write_corpus(tmp_path, DOC, misses=[(4, "entry", "El148")])).instances
    result = score_instance(instance, changed(4, entry="El148"))
    assert (result.ocr_ceiling, result.errors[0].explanation) == (39 / 40, 'the transcript has "El148"')
    assert score_instance(instance, ROWS, condition="unaudited").ocr_ceiling is None


def test_without_an_audit_a_misreading_is_looked_up_in_the_transcript():
    doc = replace(DOC, transcripts={"ocr": "A-000 El148 Payee 4 Freight"})
    assert score(doc, changed(4, entry="El148")).errors[0].cause == "transcript"
    assert score(doc, changed(4, entry="EI148")).errors[0].cause == "unknown"


@pytest.mark.parametrize(
    ("kind", "gold", "predicted", "severity"),
    [
        ("number", 10.5, 10.6, "critical"),
        ("number", 10.5, None, "critical"),
        ({"type": "string", "pattern": r"^\$"}, "$500", "$50", "critical"),
        ("number", 0, None, "major"),
        ("string", "E1001", "E1007", "major"),
        ("string", "Rate 1.5", "Rate 15", "major"),
        ({"type": "string", "format": "date"}, "2025-01-02", "2025-02-01", "major"),
        ("string", "Birch, Inc.", "Birch Inc", "minor"),
        (
            "string",
            "Mirror damage found after the delivery",
            "Miror damage found after the delivery",
            "minor",
        ),
    ],
)
def test_severity(kind, gold, predicted, severity):
    doc = document([{"id": "a", "v": gold}], closed(id="string", v=kind))
    assert score(doc, [{"id": "a", "v": predicted}]).errors[0].severity == severity


def test_a_failed_assertion_reads_as_a_diff():
    result = score(DOC, [*changed(4, amount=-152.25)[:-1], {"entry": "\x1b[2J"}])
    assert str(result) == (
        "ledger: incomplete, 38 of 40 records exact, 40 predicted, field F1 97.8%\n"
        "3 errors (3 critical):\n"
        "~ wrong record 4, page 1 [critical]\n"
        "    amount: expected 152.25, got -152.25  (wrong sign)\n"
        "- missing record 39, page 4 [critical] the list stops after 39 of 40 records\n"
        '    {"account": "A-002", "entry": "E2443", "payee": "Payee 39 Freight", "amount": 607.25}\n'
        "+ extra item 39 [critical]\n"
        '    {"entry": "\\u001b[2J"}'
    )
    assert str(score(DOC, [])).endswith("and 20 more in `errors`")
