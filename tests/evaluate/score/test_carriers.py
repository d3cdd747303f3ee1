"""Audits and scores of pages that a pen has been over, against extractors with planted faults."""

from dataclasses import replace

import pytest
from helpers.estate import answer, estate
from helpers.ledger import ledger, write_corpus

import longlist
from longlist.corpus.transcript import join
from longlist.evaluate.report import html, text
from longlist.evaluate.score.scoring import score_corpus
from longlist.evaluate.score.summary import summarise
from longlist.ocr.audit import audit

MARKS = "struck_rows", "added_rows", "stet", "rewritten_values"


@pytest.fixture(scope="module")
def marked():
    options = {"records": 16, "seed": 2, "stressors": "none", "layout": "portal", "renderer": "plutoprint"}
    document = longlist.generate("ifta_mileage_by_vehicle", marks=MARKS, **options)
    assert document.marks == MARKS
    return document


def decoys(document, kind):
    return [dict(one.values) for one in document.decoys if one.kind == kind]


def penned(document):
    """The fields that the pen wrote in each record."""
    fields = {}
    for line in document.evidence:
        if line.carrier == "pen":
            fields.setdefault(line.record, set()).add(line.field)
    return fields


def added(document):
    return [record for record, fields in penned(document).items() if len(fields) > 1]


def swapped_for(records, versions):
    """The records, with each version in the place of the one that differs from it in a single value."""

    def version(record):
        return next((one for one in versions if sum(one[key] != record[key] for key in record) == 1), record)

    return [version(record) for record in records]


def type_alone(document):
    kept = [one for index, one in enumerate(document.records) if index not in added(document)]
    return swapped_for(kept, decoys(document, "pen_corrected")) + decoys(document, "pen_struck")


def causes(document, prediction):
    return sorted(error.cause for error in longlist.score(document, prediction).errors)


def carried_by(document, carrier, field):
    lines = (replace(one, carrier=carrier) if one.field == field else one for one in document.evidence)
    return replace(document, evidence=tuple(lines))


def test_an_extractor_that_reads_only_the_type_has_each_loss_named(marked):
    assert causes(marked, type_alone(marked)) == [
        *["added_row_missed"] * len(added(marked)),
        *["correction_missed"] * len(decoys(marked, "pen_corrected")),
        *["struck_row_kept"] * len(decoys(marked, "pen_struck")),
    ]
    slices = summarise([longlist.score(marked, type_alone(marked))])["by_carrier"]
    assert slices["pen"] == {"values": sum(map(len, penned(marked).values())), "found": 0, "recall": 0}
    assert slices["type"]["values"] - slices["type"]["found"] <= len(added(marked))  # Their trucks are typed.


def test_a_correction_that_stet_takes_back_is_named(marked):
    assert set(causes(marked, swapped_for(marked.records, decoys(marked, "pen_withdrawn")))) == {
        "stet_ignored"
    }


def test_a_record_given_both_as_typed_and_as_corrected_missed_the_correction(marked):
    assert causes(marked, marked.records + decoys(marked, "pen_corrected")[:1]) == ["correction_missed"]


def test_other_errors_in_a_corrected_record_are_not_put_down_to_the_correction(marked):
    index, (field,) = next(one for one in penned(marked).items() if len(one[1]) == 1)
    other = next(name for name in ("total_miles", "identified_miles") if name != field)
    records = [dict(one) for one in marked.records]
    records[index] |= {field: 987654, other: -records[index][other]}
    (error,) = longlist.score(marked, records).errors
    assert {one.field: one.cause for one in error.differences} == {field: "handwriting", other: "wrong_sign"}


@pytest.mark.parametrize(
    ("carrier", "cause"), [("pen", "handwriting"), ("box", "box_misread"), ("chart", "chart_unread")]
)
def test_a_carrier_that_is_not_read_is_named(carrier, cause):
    field = ledger(20).evidence[0].field
    document = carried_by(ledger(20), carrier, field)
    assert causes(document, [{**one, field: None} for one in document.records]) == [cause] * 20
    assert causes(document, []) == [cause] * 20
    assert set(causes(document, document.records[:5])) == {"cut_short"}
    assert longlist.score(document, document.records[:5]).carriers[carrier] == (20, 5)


def test_values_outside_the_main_list_count_under_their_carrier():
    document = estate()
    lines = tuple(replace(one, carrier="pen") for one in document.other_evidence)
    count = len({one.field for one in lines})
    assert longlist.score(replace(document, other_evidence=lines), answer()).carriers["pen"] == (count, count)


def test_every_report_of_a_stored_corpus_has_the_slice_unless_all_is_type(marked, tmp_path):
    for name, document in {"marked": marked, "typed": ledger(20)}.items():
        corpus = longlist.load(write_corpus(tmp_path / name, document))
        scores = score_corpus(corpus, {document.id: document.records[1:]})
        shown = [
            "by_carrier" in summarise(scores),
            "by_carrier" in scores[0].as_json(),
            "by carrier" in str(scores[0]),
            "Carrier " in text.render(scores),
            "Values by carrier" in html.render(corpus, scores, "title"),
        ]
        assert shown == [name == "marked"] * 5


def test_the_ceiling_of_a_text_layer_is_what_a_reader_of_type_scores(marked):
    transcript = join(dict(enumerate(longlist.transcribe(marked.pdf, ocr="text_layer"), 1)))
    result = audit(marked, transcript, "text_layer")
    assert result["ceiling"] == longlist.score(marked, type_alone(marked)).exact_record_recall < 1
    assert {miss["reason"] for miss in result["misses"]} == {"corrected", "handwritten"}
    assert result["by_carrier"]["type"]["values_lost"] == 0
    assert len(result["struck_rows"]) == len(decoys(marked, "pen_struck"))


def faithful(document):
    """A transcript with every value and decoy in its place, as an engine that reads handwriting might give."""
    pages = {}
    for one in [*document.evidence, *(part for decoy in document.decoys for part in decoy.fragments)]:
        line = pages.setdefault(one.page, {}).setdefault(round((one.box[1] + one.box[3]) / 8), {})
        line[round(one.box[0] / 3)] = one.text

    def written(cells):
        line = ""
        for column, value in sorted(cells.items()):
            line = f"{line}  ".ljust(column) + value
        return line

    return join({n: "\n".join(written(lines[y]) for y in sorted(lines)) for n, lines in pages.items()})


@pytest.mark.parametrize(("carrier", "lost"), [("pen", set()), ("box", {"box"}), ("chart", {"chart"})])
def test_an_engine_may_read_handwriting_but_not_a_box_or_a_chart(carrier, lost):
    document = carried_by(ledger(20), carrier, ledger(20).evidence[0].field)
    assert {miss["reason"] for miss in audit(document, faithful(document), "ocr")["misses"]} == lost


def test_no_transcript_shows_what_the_pen_cancels(marked):
    reasons = [miss["reason"] for miss in audit(marked, faithful(marked), "ocr")["misses"]]
    assert reasons.count("corrected") == len(decoys(marked, "pen_corrected"))
    struck = [one for one in marked.decoys if one.kind == "pen_struck"]
    document = replace(ledger(20), decoys=(replace(struck[0], fragments=struck[0].fragments[:1]),))
    result = audit(document, faithful(ledger(20)), "ocr")
    assert (result["ceiling"], result["complete"]) == (1, False)


def test_a_blank_box_is_no_value_to_find_or_to_lose():
    plain = ledger(20)
    blank = replace(plain.evidence[0], field="remark", box=(1, 1, 9, 9), text="(blank)", carrier="box")
    document = replace(plain, evidence=(*plain.evidence, blank))
    assert longlist.score(document, document.records).carriers == {}
    assert audit(document, faithful(plain), "ocr")["complete"]
