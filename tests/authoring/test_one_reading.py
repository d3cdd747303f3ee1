"""Pages on which every value is legible, and a careful reader still gets another answer."""

import pytest
from helpers import dues, toy
from helpers.dues import own_table

from longlist.authoring.checks import Checks, misreadings

COLUMNS = '["member", "billed", "fee", "change", "sponsor"]'
HEADINGS = ["Member", "Billed", "Fee", "Change", "Sponsor"]
CELLS = [f"{{{{ r.{name.lower()} }}}}" for name in HEADINGS]
MIXED = '((records | list) + (decoys.%s | list)) | shuffled("all")'


def table(rows="records", columns=COLUMNS, more=""):
    return f"{{{{ table({rows}, {columns}{more}) }}}}"


@pytest.fixture(params=["form", "mainframe"])
def problems(request, tmp_path):
    def of(template):
        club = dues.family(tmp_path, template)
        return "\n".join(misreadings(club, dues.draft(club, request.param)))

    return of


@pytest.mark.parametrize(
    ("template", "is_fair"),
    [
        (table() * 2, False),
        (own_table(HEADINGS, CELLS) * 2, False),
        (table() + own_table(HEADINGS, CELLS), False),
        ("{% for r in records %}<p>{{ r.member }} {{ r.fee }}</p>{% endfor %}" * 2, False),
        (table() + table(more=', title="Repeated for your files"'), True),
        (table() + "<h2>Office copy</h2>" + own_table(HEADINGS, CELLS), True),
        (table(columns='["member", "fee"]') + table(columns='["member", "change"]'), True),
    ],
)
def test_a_second_printing_must_say_what_it_is(problems, template, is_fair):
    found = problems(template)
    assert found == "" if is_fair else "record 0 is printed twice" in found


@pytest.mark.parametrize(
    ("template", "is_fair"),
    [
        (table(MIXED % "lapsed"), False),
        (own_table(HEADINGS, CELLS, MIXED % "lapsed"), False),
        (table() + table("decoys.lapsed"), False),
        (table(more=', title="Dues"') + table("decoys.lapsed", more=', title="Dues"'), False),
        (table() + table("decoys.lapsed", more=', title="Lapsed"'), True),
        (table() + own_table(HEADINGS, [*CELLS, "lapsed"], "decoys.lapsed"), True),
        (table() + own_table(HEADINGS, [f"<s>{cell}</s>" for cell in CELLS], "decoys.lapsed"), True),
        (table(MIXED % "guest"), True),
        (table(MIXED % "earlier"), True),
    ],
)
def test_a_decoy_needs_a_title_a_label_or_a_value_that_sets_it_apart(problems, template, is_fair):
    found = problems(template)
    assert found == "" if is_fair else 'the "lapsed" decoy' in found


@pytest.mark.parametrize(
    "template",
    [
        "{% macro s(r) %}CELL{% endmacro %}" + table(columns='["member", column(s, "Proposed by"), "fee"]'),
        '{% macro s(r) %}CELL{% endmacro %}{{ cards(records, ["member", column(s, "Proposed by")]) }}',
        own_table(["Member", "Proposed by"], ["{{ r.member }}", "CELL"]),
        "{% for r in records %}<p>{{ r.member }}, proposed by CELL, pays {{ r.fee }}</p>{% endfor %}",
    ],
)
def test_a_null_may_print_as_nothing_but_not_as_a_value(problems, template):
    def with_null_as(text):
        return problems(template.replace("CELL", f'{{{{ r.sponsor or "{text}" }}}}'))

    assert "\"sponsor\" of record 0 is null, but prints as 'Okafor'" in with_null_as("Okafor")
    assert [with_null_as(text) for text in ("—", "N/A", "None", "Founder")] == [""] * 4


@pytest.mark.parametrize(
    ("fee", "change", "problem"),
    [
        ("Dollars", "Dollars", '"fee" and "change" are both headed "Dollars"'),
        ("", "", '"fee" and "change" both stand under no heading'),
        ("Change", "Fee", '"fee" stands under "Change", which names "change"'),
        ("Net change", "Annual fees", '"change" stands under "Annual fees", which names "fee"'),
        ("Adjustment", "Charges", '"fee" stands under "Adjustment"'),
        ("Annual fees", "Adjustment", ""),
    ],
)
def test_each_column_needs_its_own_heading(problems, fee, change, problem):
    for template in (
        table(columns=f'["member", column("fee", "{fee}"), column("change", "{change}")]'),
        own_table(["Member", fee, change], ["{{ r.member }}", "{{ r.fee }}", "{{ r.change }}"]),
    ):
        found = problems(template)
        assert problem.lower() in found.lower() if problem else found == ""


def test_a_heading_above_tells_columns_apart_only_where_it_is_printed(tmp_path):
    columns = '["member", column("fee", "Dollars", over="Fee"), column("change", "Dollars", over="Change")]'
    club = dues.family(tmp_path, table(columns=columns))
    assert list(misreadings(club, dues.draft(club, switches="merged_cells"))) == []
    assert "both headed" in next(misreadings(club, dues.draft(club)))


def test_check_names_the_template_and_the_layout(tmp_path):
    template = '{{ table(records, ["bin", "code", "name", "price"]) }}' * 2
    parts = toy.family(tmp_path, template, stressors=[], layouts=["portal"], size=3)
    [problem] = Checks(parts, renderer="plutoprint").run("one reading")
    assert "toy.html (portal layout, switches: none): record 0 is printed twice" in problem
