import json
import re
import tomllib
from dataclasses import replace
from html import unescape

import pytest
from helpers.claims import causes, make, planned

import longlist
from longlist import families
from longlist.corpus.reports import report_on
from longlist.generator import pipeline
from longlist.generator.family.shares import divided
from longlist.generator.markup.marks import marks_in
from longlist.ocr.audit import audit
from longlist.release.answers import disagreements

HEAD = '{{ setup(title="Claims", issuer=context.firm) }}{{ letterhead(context.firm, title="Claims") }}'
TEMPLATE = HEAD + (
    '{{ table(records, ["number", column("day", "Date", "date"), "status", column("paid", "Paid", "money")],'
    ' group="office", key="number") }}'
)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    return make(tmp_path_factory.mktemp("stack"), TEMPLATE, issuers=4)


def ways(document):
    return [(one.conventions.day_first, one.conventions.decimal) for one in document.reports]


def first_line(document, report, field):
    lines = (one for one in document.evidence if one.field == field and not one.read_as)
    return next(one for one in lines if report_on(one.page, document.reports) is document.reports[report])


def test_the_answer_stays_and_each_report_has_its_own_ways(stack, tmp_path):
    assert stack.answer == pipeline.truth(*planned(tmp_path, TEMPLATE)).answer
    assert ways(stack) == [(False, "."), (True, "."), (False, ","), (True, ",")]
    assert len({one.design for one in stack.reports}) == 4
    assert list(disagreements(stack)) == []


def test_the_reports_that_divide_a_group_keep_one_firm(stack):
    firms = {
        (stack.records[one.record]["office"], report_on(one.page, stack.reports).issuer)
        for one in stack.evidence
    }
    assert len(firms) == len(dict(firms)) == len({firm for _, firm in firms}) == 3


def test_a_report_states_each_departure_once(stack):
    said = [sorted(one.field for one in report.statements) for report in stack.reports]
    assert said == [[], ["dates"], ["decimal"], ["dates", "decimal"]]
    assert "holds in that report" in stack.contract


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda report: replace(report, statements=()), "does not say so"),
        (
            lambda report: replace(report, conventions=replace(report.conventions, day_first=False)),
            "month first",
        ),
    ],
)
def test_verify_refuses_a_report_that_misstates_its_dates(stack, change, problem):
    first, second, *rest = stack.reports
    found = disagreements(replace(stack, reports=(first, change(second), *rest)))
    assert any(problem in text for _, text, _ in found)


def test_scoring_names_a_convention_that_was_ignored(stack):
    rows = [dict(one) for one in stack.records]
    dated, paid = first_line(stack, 1, "day"), first_line(stack, 2, "paid")
    year, month, day = rows[dated.record]["day"].split("-")
    rows[dated.record]["day"] = f"{year}-{day}-{month}"
    rows[paid.record]["paid"] = float(re.sub(r"[^\d.]", "", paid.text))
    assert causes(longlist.score(stack, rows)) == ["convention_ignored"] * 2


def test_a_transcript_without_the_statement_loses_the_dates_that_need_it(stack):
    pages = longlist.transcribe(stack.pdf, ocr="text_layer")
    whole = "".join(f"# Page {number}\n\n{text}\n\n" for number, text in enumerate(pages, 1))
    (statement,) = stack.reports[1].statements
    before, after = (
        audit(stack, text, "text_layer")["misses"] for text in (whole, whole.replace(statement.text, ""))
    )
    assert before == []
    assert first_line(stack, 1, "day").record in {miss["record"] for miss in after}
    assert {miss["field"] for miss in after} == {"day"}


def test_a_template_that_keeps_its_own_ways_gets_no_false_statement(tmp_path):
    own = HEAD + "{% for r in records %}<p>{{ r.office }} {{ r.number }} {{ r.day | date('MM/DD/YYYY') }} "
    document = make(tmp_path, own + "{{ r.status }} {{ r.paid }}</p>{% endfor %}", issuers=4)
    assert ways(document) == [(False, ".")] * 4
    assert not any(report.statements for report in document.reports)


def test_abroad_reports_depart_from_the_ways_of_the_locale(tmp_path):
    draft = make(tmp_path, TEMPLATE, issuers=3, locale="de_DE")
    assert ways(draft) == [(True, ","), (False, ","), (True, ".")]
    assert re.search("(Datumsformat:|in der Form) (<[^>]*>)*MM.TT.JJ", draft.html)
    assert "<title>Claims</title>" in draft.html


@pytest.mark.parametrize(("locale", "pattern"), [("fr_FR", "AA.MM.JJ"), ("pl_PL", "RR.MM.DD")])
def test_a_year_that_comes_first_is_stated_in_the_language_s_letters(tmp_path, locale, pattern):
    document = make(tmp_path, TEMPLATE, records=16, issuers=8, locale=locale)
    assert any(re.fullmatch(pattern, one.text) for report in document.reports for one in report.statements)
    assert not list(disagreements(document))


def test_a_switch_ends_a_page_early_only_in_every_third_report(tmp_path):
    document = make(tmp_path, TEMPLATE, records=16, issuers=4, stressors=["orphan_last_row"])
    assert [report.last_page - report.first_page for report in document.reports] == [1, 0, 0, 1]


def test_pinned_traits_hold_for_every_report(tmp_path):
    traits = {"dates": "MM/DD/YY", "decimal": "."}
    assert (
        ways(pipeline.compose(*planned(tmp_path, TEMPLATE, issuers=4, traits=traits))) == [(False, ".")] * 4
    )


@pytest.mark.parametrize("count", range(2, 13))
def test_shares_cover_the_list_and_cut_no_more_groups_than_they_must(tmp_path, count):
    family, spec = planned(tmp_path, "")
    truth = pipeline.truth(family, spec)
    shares = divided(family, truth, count, longlist.Source("shares"))
    assert [record for one in shares for record in one.records] == list(range(12))
    offices = [{truth.records[record]["office"] for record in one.records} for one in shares]
    assert all(offices)
    assert (len(shares), sum(map(len, offices))) == (count, max(3, count))
    assert [4 * place in one.records for one in shares for place in one.decoys["restatement"]] == [True] * 3


def test_a_whole_answer_prints_its_header_once_and_each_row_in_one_report(tmp_path):
    def listing(**fields):
        return {"type": "array", "items": {"type": "object", "properties": fields}}

    text, day = {"type": "string"}, {"type": "string", "format": "date"}
    tenants = listing(tenant_name=text, lease_start=day, rent={"type": "number"})
    fields = {"report_date": day, "buildings": listing(building_name=text, tenants=tenants)}
    (file := tmp_path / "rents.schema.json").write_text(json.dumps({"type": "object", "properties": fields}))
    document = longlist.generate(file, records=12, issuers=6, renderer="plutoprint")
    homes = {(one.record, report_on(one.page, document.reports).first_page) for one in document.evidence}
    assert (len(homes), len({page for _, page in homes})) == (12, 6)
    assert [one.page for one in document.other_evidence if one.field == "report_date"] == [1]
    assert list(disagreements(document)) == []


def composed(name, **options):
    family = families.resolve(name)
    return pipeline.compose(family, pipeline.plan(family, renderer="plutoprint", **options))


def markup(draft):
    """That of each report."""
    return [
        "".join(part.html for part in draft.parts if report_on(part.pages[0], draft.reports) is report)
        for report in draft.reports
    ]


def held(draft, *fields):
    """For each report, the values that its records have in the fields."""
    ledger = draft.ledger
    claims = ([one for mark in marks_in(html) for one in ledger.marks[mark].claims] for html in markup(draft))
    printed = ({row for _, rows in own for row in rows if row not in ledger.kinds} for own in claims)
    return [{tuple(ledger.records[row][name] for name in fields) for row in rows} for rows in printed]


def test_a_statement_of_conventions_is_not_left_alone_on_a_last_page(tmp_path):
    def last_pages(template):
        draft = pipeline.compose(*planned(tmp_path, template, issuers=12))
        return [html.rpartition("The end")[2] for html in markup(draft)], draft.statements.keys()

    ends, stated = last_pages(TEMPLATE + "<p>The end</p>")
    assert any(stated & set(marks_in(end)) for end in ends)
    ends, stated = last_pages(TEMPLATE + "{{ section() }}<p>The end</p>")
    assert stated
    assert not any(stated & set(marks_in(end)) for end in ends)


def test_a_family_says_where_its_list_may_be_divided(tmp_path):
    family, spec = planned(tmp_path, TEMPLATE, issuers=3)
    whole = replace(family, divide_by="office")
    assert held(pipeline.compose(whole, spec), "office") == [{("North",)}, {("South",)}, {("West",)}]
    with pytest.raises(
        longlist.Error, match=r"^\w+: each issuer needs .* one office, which allows 3 .* not 4"
    ):
        pipeline.compose(whole, replace(spec, issuers=4))
    with pytest.raises(longlist.Error, match="one status, which allows 1 "):  # They alternate.
        pipeline.compose(replace(family, divide_by="status"), spec)
    with pytest.raises(longlist.Error, match='`divide_by`: unknown field "ofice"; did you mean "office"'):
        pipeline.compose(replace(family, divide_by="ofice"), spec)


def test_a_template_may_bind_the_issuers_reports_itself(tmp_path):
    (tmp_path / "depot.html").write_text(
        '{{ table(rows, ["office", "number", column("day", "On", "date")]) }}'
    )
    own = """<h1>Enclosures</h1>
    {% for rows in among_issuers(records | by("office"), "a claim") or records | by("office") %}
      {{ report("depot.html", "Depot " ~ loop.index, rows=rows) }}
    {% endfor %}"""
    for issuers, reports, offices in ((None, 3, 3), (2, 2, 3), (5, 5, 5)):
        draft = pipeline.compose(*planned(tmp_path, own, issuers=issuers, layout="form"))
        assert (len(draft.reports), sum(map(len, held(draft, "office")))) == (reports, offices)
    assert len({one.conventions for one in draft.reports}) == 4
    with pytest.raises(longlist.Error, match="binds reports of its own, 1 and not 2"):
        make(tmp_path, '{{ report("depot.html", "Oak", rows=records) }}', issuers=2)


def test_a_suites_limits_hold_each_design_and_pin_none_on_the_others(tmp_path):
    family, spec = planned(tmp_path, TEMPLATE, issuers=6)

    def sizes(draft):
        return [tomllib.loads(one.design)["size"] for one in draft.reports]

    free = sizes(pipeline.compose(family, spec))
    least = free[0] + 0.25
    draft = pipeline.compose(family, replace(spec, limits={"size": {"least": least}, "decimal": "."}))
    assert sizes(draft) == [max(least, size) for size in free] != [least] * 6
    assert {one.conventions.decimal for one in draft.reports} == {"."}


@pytest.mark.parametrize(("name", "records"), [("financial_statements", 84), ("rate_filing", 60)])
def test_what_must_add_up_stays_whole(name, records):
    parts = held(composed(name, records=records, issuers=4), *families.resolve(name).divide_by)
    assert all(parts)
    assert sum(map(len, parts)) == len(set().union(*parts))


def test_exhibits_are_numbered_through_the_filing():
    numbers = re.findall(r"Exhibit (\d+)\. Coverage", composed("rate_filing", records=60, issuers=4).html)
    assert list(dict.fromkeys(map(int, numbers))) == list(range(1, len(set(numbers)) + 1))


def test_a_withdrawn_endorsement_is_printed_once_and_whole():
    draft = composed("redlined_endorsements", records=40, issuers=3, stressors="duplicates")
    assert ["Withdrawn draft" in html for html in markup(draft)].count(True) == 1


def test_a_policy_is_joined_across_the_reports_of_five_firms():
    document = longlist.generate("policy_multihop_wc", records=14, issuers=5, renderer="plutoprint")
    firms = {report_on(one.page, document.reports).issuer for one in document.evidence}
    assert len({one.issuer for one in document.reports}) == 5
    assert len(firms) == 4  # The bureau's forms hold no value.
    assert list(disagreements(document)) == []


@pytest.mark.parametrize("issuers", [2, 6])
def test_a_submission_has_as_many_reports_as_asked(issuers):
    plain, draft = (composed("loss_run_submission", records=12, issuers=one) for one in (None, issuers))
    assert 2 < len(plain.reports) < 6
    assert (len(draft.reports), draft.answer) == (issuers, plain.answer)
    assert set().union(*held(draft, "claim_number")) == set().union(*held(plain, "claim_number"))


@pytest.mark.parametrize("name", ["trip_sheets", "vehicle_inspection_forms", "bank_statement"])
def test_no_report_names_another_firm(name):
    draft = composed(name, records=4 if name == "vehicle_inspection_forms" else 30, issuers=2)
    named = [
        [one.issuer.upper() in unescape(html).upper() for one in draft.reports] for html in markup(draft)
    ]
    assert named == [[True, False], [False, True]]


@pytest.mark.exhaustive
@pytest.mark.parametrize("stressors", ["none", "all"])
@pytest.mark.parametrize("name", families.BUILT_IN)
def test_every_family_is_proven_in_several_reports(name, stressors):
    family = families.resolve(name)
    options = {"records": family.size if family.divide_by else min(30, family.size), "renderer": "plutoprint"}
    document = longlist.generate(name, issuers=4, stressors=stressors, **options)
    assert len({one.design for one in document.reports}) == 4
    assert document.answer == pipeline.truth(family, pipeline.plan(family, **options)).answer
    assert list(disagreements(document)) == []


@pytest.mark.exhaustive
def test_a_marked_and_scanned_stack_still_gives_its_answer(tmp_path):
    document = make(tmp_path, TEMPLATE, issuers=4, marks="all", scan="office", renderer="weasyprint")
    assert document.marks
    assert list(disagreements(document)) == []
