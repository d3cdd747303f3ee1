"""How values are written, on the finished page, and the evidence of those that a reader works out."""

import io
import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pdfplumber
import pytest
from helpers import toy
from pydantic import BaseModel, Field

import longlist
from longlist import Fixture
from longlist.corpus.derived import rule_of, with_parts
from longlist.corpus.transcript import join
from longlist.generator import pipeline
from longlist.generator.prove.recheck import recheck
from longlist.ocr.audit import audit
from longlist.ocr.transcription import transcribe
from longlist.release.answers import disagreements
from longlist.support.errors import CheckFailed

TABLE = """{{ table(records, ["code", "town", column("built", "Built", "date"), "agent", "insured",
  column("worth", "Worth", "money", total=true), column("rent", "Rent", "money", total=true)],
  key="code", group="zone", without=["multi_row"]) }}"""
DERIVED = {"dittos": "quotes", "scaled_figures": True, "booleans": "ticks"}


class Site(BaseModel):
    zone: str = Field(description="Its zone.")
    code: str = Field(description="Its number.")
    town: str = Field(description="Its town.")
    built: date = Field(description="When it was built.")
    agent: str | None = Field(description="Who lets it.")
    insured: bool = Field(description="Whether it is insured.")
    worth: int = Field(description="Its value.")
    rent: Decimal = Field(description="Its rent.")


def sites(source, count):
    return Fixture(
        [
            Site(
                zone="North" if n < count / 2 else "South",
                code=f"S-{n + 100}",
                town=("Ashby", "Brill", "Corfe")[n // 5 % 3],
                built=date(1940, 3, 4) + timedelta(days=n // 2 * 731),
                agent=None if n % 3 else f"Agent {n}",
                insured=n % 2 == 0,
                worth=source.randint(200, 30000) * 100,
                rent=Decimal(source.randint(100001, 900000)) / 100,
            )
            for n in range(count)
        ]
    )


def planned(folder, traits, *, records=12, fixture=sites, **options):
    family = toy.family(folder, TABLE, record=Site, fixture=fixture)
    options = {"layout": "form", "stressors": "none", "renderer": "plutoprint", **options}
    return family, pipeline.plan(family, records=records, traits=traits, **options)


def make(folder, traits, **options):
    document = pipeline.produce(*planned(folder, traits, **options))
    assert not list(disagreements(document))
    return document


def characters(document):
    with pdfplumber.open(io.BytesIO(document.pdf)) as pdf:
        return pdf.pages[0].chars


def lines_of(document, record, field):
    return [
        (one.text, one.read_as) for one in document.evidence if (one.record, one.field) == (record, field)
    ]


@pytest.fixture(scope="module")
def derived(tmp_path_factory):
    return make(tmp_path_factory.mktemp("derived"), DERIVED)


def test_a_derived_value_has_its_own_line_and_then_its_parts(derived):
    assert lines_of(derived, 2, "town") == [('"', "ditto"), ("Ashby", "part")]
    assert lines_of(derived, 1, "insured") == [("\u00d7", "tick")]
    figure, unit = lines_of(derived, 0, "worth")
    assert figure == (f"${derived.records[0]['worth'] / 1000:,.1f}", "scaled")
    assert unit in [("thousands", "part"), ("000s", "part")]
    assert [read_as for _, read_as in lines_of(derived, 0, "rent")] == [""]  # It would not be exact.
    assert all(word in derived.contract for word in ("repeats the value above", "in full", "is true and"))
    assert not list(recheck(derived.pdf, derived.evidence, text_layer=True, records=derived.records))


@pytest.mark.parametrize(("field", "wrong"), [("town", '"'), ("insured", False), ("worth", 12.5)])
def test_verify_works_a_value_out_again(derived, field, wrong):
    records = [one | {field: wrong} if n == 2 else one for n, one in enumerate(derived.records)]
    ((_, problem, _),) = disagreements(replace(derived, records=records))
    assert f'"{field}" of record 2' in problem


def test_verify_refuses_a_ditto_whose_part_is_not_the_value_above_it(derived):
    ashby = next(one for one in derived.evidence if one.text == "Ashby")
    evidence = [
        replace(ashby, record=8, read_as="part") if (one.record, one.text) == (8, "Brill") else one
        for one in derived.evidence
    ]
    records = [one | {"town": "Ashby"} if n == 8 else one for n, one in enumerate(derived.records)]
    ((_, problem, _),) = disagreements(replace(derived, records=records, evidence=tuple(evidence)))
    assert "does not stand under 'Ashby'" in problem


def test_the_proof_refuses_a_scale_that_the_page_does_not_give(tmp_path):
    draft = pipeline.compose(*planned(tmp_path, {"scaled_figures": True}))
    part = replace(draft.parts[0], html=re.sub(r"<a [^>]*>(thousands|000s)</a>", "", draft.parts[0].html))
    with pytest.raises(CheckFailed, match=r"cannot be read without '(thousands|000s)'"):
        pipeline.assemble(draft, [pipeline.print_part(part)])


def test_a_scale_in_the_label_of_a_struck_row_is_no_fault(tmp_path):
    template = """{{ table(records, ["code", "zone", "town", column("built", "Built", "date"), "agent", "insured",
      column("rent", "Rent", "money"), column("worth", "Worth", "money")], key="code") }}"""
    family = toy.family(tmp_path, template, record=Site, fixture=sites)
    traits = {"scaled_figures": True, "superseded": "struck"}
    document = longlist.generate(family, records=12, traits=traits, stressors="multi_row,superseded_rows")
    assert re.search('class="[^"]*struck.*(thousands|000s)', document.html)


def test_the_audit_loses_a_derived_value_with_any_of_its_parts(derived):
    transcript = join(dict(enumerate(transcribe(derived.pdf, ocr="text_layer"), 1)))

    def lost(text):
        return [(miss["record"], miss["field"]) for miss in audit(derived, text, "any")["misses"]]

    assert lost(transcript) == []
    assert lost(transcript.replace("Ashby", "Ashbv")) == [(n, "town") for n in range(5)]
    assert lost(re.sub("thousands|000s", "", transcript)) == [(n, "worth") for n in range(12)]


@pytest.mark.parametrize(("marks", "lost"), [("letters", 0), ("digits", 1)])
def test_the_audit_loses_a_figure_only_to_a_footnote_mark_that_is_a_digit(tmp_path, marks, lost):
    document = make(tmp_path, {"footnotes": marks}, records=3)
    transcript = join(dict(enumerate(transcribe(document.pdf, ocr="text_layer"), 1)))
    assert audit(document, transcript, "any")["values_lost"] == lost


def test_an_empty_box_survives_without_its_space(tmp_path):
    document = make(tmp_path, {"booleans": "boxes"}, records=3)
    transcript = join(dict(enumerate(transcribe(document.pdf, ocr="text_layer"), 1)))
    closed, count = re.subn(r"\[\s\]", "[]", transcript)
    assert (count, audit(document, closed, "any")["values_lost"]) == (1, 0)


def test_the_scorer_says_what_was_not_worked_out(derived):
    rows = [dict(one) for one in derived.records]
    rows[1]["town"], rows[4]["worth"], rows[7]["insured"] = '"', rows[4]["worth"] / 1000, None
    causes = sorted(error.cause for error in longlist.score(derived, rows).errors)
    assert causes == ["not_worked_out", "not_worked_out", "scale_ignored"]


@pytest.mark.parametrize("layout", ["form", "mainframe"])
def test_a_ditto_stands_only_under_a_true_value_of_its_own_group_and_page(tmp_path, layout):
    switches = "superseded_rows,late_corrections,headerless_continuation,rotated_pages"
    document = make(tmp_path, {"dittos": "do"}, records=60, stressors=switches, layout=layout)
    dittos = [group for group in with_parts(document.evidence) if rule_of(group[0])]
    assert len({ditto.page for ditto, _ in dittos}) > 1
    assert all(ditto.page == source.page and ditto.record != 30 for ditto, source in dittos)
    rows = re.findall(r'<(?:tr|div) class="(data|void|head)(.*?)</(?:tr|div)>', document.html, re.S)
    assert "void" in dict(rows)
    assert not any(above != "data" and "do." in row for (above, _), (_, row) in pairwise(rows))


def test_a_sign_for_nothing_is_explained_and_never_also_a_value(tmp_path):
    draft = pipeline.compose(*planned(tmp_path, {"nothing": "N/A"}))
    assert draft.html.count(">N/A<") == 8
    assert "holds only `N/A`" in draft.contract

    def with_one(source, count):
        return Fixture([one.model_copy(update={"town": "n/a"}) for one in sites(source, count).records])

    draft = pipeline.compose(*planned(tmp_path, {"nothing": "N/A"}, fixture=with_one))
    assert "N/A" not in draft.html + draft.contract
    assert (
        pipeline.compose(*planned(tmp_path, {"nothing": "-"}, stressors="tight_columns")).html.count(">n/a<")
        == 8
    )


@pytest.mark.parametrize("renderer", ["plutoprint", "weasyprint"])
def test_a_footnote_mark_is_raised_and_a_currency_sign_keeps_to_the_left(tmp_path, renderer):
    document = make(tmp_path, {"footnotes": "digits", "currency": "apart", "size": 9}, renderer=renderer)
    chars = characters(document)
    on_figure, on_note = (n for n, one in enumerate(chars) if one["size"] < 7 and one["text"] == "1")
    assert chars[on_figure - 1]["text"].isdigit()
    assert chars[on_figure]["matrix"][5] > chars[on_figure - 1]["matrix"][5] + 2
    assert chars[on_note]["top"] > chars[on_figure]["top"]
    lefts = [one["x0"] for one in chars if one["text"] == "$"]
    assert len(lefts) == 2 * 15
    assert all(min(left - min(lefts), max(lefts) - left) < 2.5 for left in lefts)
    assert not any("$" in one.text for one in document.evidence)


def test_currency_signs_may_go_on_first_rows_and_totals_alone(tmp_path):
    document = make(tmp_path, {"currency": "first"})
    assert {one.record for one in document.evidence if "$" in one.text} == {0, 6}
    assert all("$" in part.text for decoy in document.decoys for part in decoy.fragments)


@pytest.mark.parametrize(
    ("thousands", "shape"), [("space", r"\$\d\s\d{3}\.\d\d"), ("apostrophe", r"\$\d'\d{3}\.\d\d")]
)
def test_thousands_and_short_years(tmp_path, thousands, shape):
    document = make(tmp_path, {"thousands": thousands, "dates": "MM/DD/YY"})
    assert re.fullmatch(shape, lines_of(document, 0, "rent")[0][0])
    assert [lines_of(document, n, "built")[0][0] for n in (0, 10)] == ["03/04/1940", "03/07/50"]
    assert f"{thousands} " in document.contract
    assert "1946 and 2045" in document.contract


def test_figures_that_take_turns_leave_their_cells_blank(tmp_path):
    class Entry(BaseModel):
        code: str = Field(description="Its number.")
        debit: int | None = Field(description="What went out.")
        credit: int | None = Field(description="What came in.")

    def signs(*pairs):
        entries = [
            Entry(code=f"E-{n}", debit=debit, credit=credit) for n, (debit, credit) in enumerate(pairs)
        ]
        template = '{{ table(records, ["code", "debit", "credit"]) }}'
        family = toy.family(tmp_path, template, record=Entry, fixture=lambda source, count: Fixture(entries))
        spec = pipeline.plan(
            family, records=len(pairs), layout="form", traits={"nothing": "N/A"}, stressors="none"
        )
        return pipeline.compose(family, spec).html.count(">N/A<")

    assert signs((10, None), (None, 20), (30, None)) == 0
    assert signs((10, None), (None, 20), (30, 40)) == 2
