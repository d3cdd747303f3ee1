"""A table that a template writes by hand is rebuilt for a switch, and keeps its look."""

import dataclasses
import re
import shutil
from functools import cache
from pathlib import Path

import pytest
from helpers import building
from helpers.designed import pages
from pydantic import BaseModel

from longlist import Family, Fixture, families
from longlist.authoring.checks import misreadings
from longlist.authoring.effects import EFFECTS
from longlist.generator import pipeline
from longlist.generator.family.stressors import PAGE_SWITCHES, SWITCHES
from longlist.generator.markup.marks import unmarked
from longlist.generator.render.renderers import RENDERERS

FOLDER = Path(__file__).with_name("written")
EXAMPLE = Path(__file__).parents[3] / "examples" / "own-design"
TEMPLATES = ("headed", "bare", "banded", "merged", "paired")
NEAR = [name for name in SWITCHES if name not in ("long_range_evidence", *PAGE_SWITCHES)]
# The first two are so without the switch, and the last row of the third is a decoy.
UNMEASURED = {("merged", "vertical_merges"), ("bare", "tight_columns"), ("merged", "orphan_last_row")}


def loads(template="headed", **changes):
    family = families.resolve(FOLDER / "loads.py")
    return dataclasses.replace(family, template=FOLDER / f"{template}.html", **changes)


def proven(family, switches, renderer="plutoprint", **options):
    drafts = []
    spec = pipeline.plan(family, stressors=switches, renderer=renderer, **options)
    document = pipeline.produce(family, spec, watch=drafts.append)
    assert list(misreadings(family, drafts[0])) == []
    return document


def html(family, switches, **options):
    spec = pipeline.plan(family, stressors=switches, renderer="plutoprint", **options)
    return unmarked(pipeline.compose(family, spec).html)


def edited(folder, template, old, new):
    text = (FOLDER / f"{template}.html").read_text(encoding="utf-8")
    assert old in text
    (folder / "edited.html").write_text(text.replace(old, new), encoding="utf-8")
    return loads(folder / "edited")


@cache
def plain(template, renderer="plutoprint"):
    return proven(loads(template), "none", renderer)


def hexadecimal(colour):
    return bytes(round(255 * part) for part in colour).hex()


def exhaustive(*values):
    return pytest.param(*values, marks=pytest.mark.exhaustive)


@pytest.mark.parametrize(
    ("template", "renderer"),
    [
        pair if pair == ("headed", "plutoprint") else exhaustive(*pair)
        for pair in ((template, renderer) for template in TEMPLATES for renderer in RENDERERS)
    ],
)
def test_every_switch_acts_at_once(template, renderer):
    document = proven(loads(template), "every", renderer)
    assert set(SWITCHES) - set(document.stressors) <= {"long_range_evidence"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("switch", NEAR)
@pytest.mark.parametrize("template", TEMPLATES)
def test_each_switch_does_what_it_says(template, switch):
    document = proven(loads(template), switch)
    assert switch in document.stressors
    assert document.answer == plain(template).answer
    assert (template, switch) in UNMEASURED or EFFECTS[switch][0](document, plain(template))


@pytest.mark.exhaustive
def test_a_long_table_puts_its_second_part_far_away():
    assert "long_range_evidence" in proven(loads(), "long_range_evidence", records=260).stressors


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(10))
def test_it_is_proven_in_varied_designs_and_small_sizes(seed):
    family = loads(TEMPLATES[seed % len(TEMPLATES)])
    document = proven(family, "every", layout="varied", seed=seed, records=(1, 2, 5, 23)[seed % 4])
    assert set(PAGE_SWITCHES) <= set(document.stressors)


def test_the_look_and_the_words_are_the_templates():
    def printed(document):
        traits = ["fontname", "size", "non_stroking_color"]
        words = [word for page in pages(document) for word in page.extract_words(extra_attrs=traits)]
        looks = {(w["text"], w["fontname"][7:], round(w["size"], 1), w["non_stroking_color"]) for w in words}
        return looks, {hexadecimal(shape["non_stroking_color"]) for shape in pages(document)[0].rects}

    (words, fills), (own_words, _) = (
        printed(proven(loads("banded"), "duplicates")),
        printed(plain("banded")),
    )
    assert {word for word, *_ in own_words - words} == {"June", "and", "July"}  # The caption is a title now.
    assert {"ffdd88", "eeeeff", "223355"} <= fills


def test_all_is_what_the_family_lists_and_every_is_more():
    family = loads()
    assert pipeline.plan(family, stressors="all").stressors == PAGE_SWITCHES
    assert pipeline.plan(family, stressors="duplicates").stressors == ("duplicates",)
    assert pipeline.plan(family, stressors="every").stressors == tuple(SWITCHES)
    ours = families.resolve("trip_sheets")
    assert pipeline.plan(ours, stressors="every").stressors == ours.stressors


@pytest.mark.usefixtures("no_workers")
def test_all_on_a_family_that_lists_none_points_to_every(tmp_path, caplog):
    options = ("--records", 2, "--ocr", "none", "--jobs", 1, "--out", tmp_path, *building.FAST)
    building.longlist("generate", FOLDER / "loads.py", "--stressors", "all", *options)
    assert 'name other switches, or ask for "every"' in caplog.text


@pytest.mark.parametrize("switches", ["none", "all", "negative_styles"])
def test_a_table_stays_as_written_unless_a_switch_acts_on_tables(switches):
    assert '<tr class="more"><td colspan="5">' in html(loads(), switches)


def test_a_switch_that_the_template_honours_is_left_to_it(tmp_path):
    family = edited(tmp_path, "headed", "Northern district", '{{ "Copy" if stressor("duplicates") }}')
    assert html(family, "duplicates") == html(family, "none").replace("<p></p>", "<p>Copy</p>")


def test_words_in_a_cell_of_their_own_stay_with_their_row(tmp_path):
    labelled = edited(tmp_path, "headed", '<td colspan="5">Clerk\'s remark:', "<td>Noted</td><td>")
    assert re.search(r">Noted: Gate \d+", html(labelled, "duplicates", records=4))
    paired = edited(tmp_path, "paired", "{{ r.tonnes }}", '{{ r.tonnes if loop.first else "unweighed" }}')
    assert html(paired, "tight_columns", records=4).count("unweighed") == 3


def test_records_side_by_side_are_left_as_they_are(tmp_path, caplog):
    cells = "".join(f"<td>{{{{ r.{name} }}}}</td>" for name in loads().record.model_fields)
    rows = f"{{% for two in records | batch(2) %}}<tr>{{% for r in two %}}{cells}{{% endfor %}}</tr>{{% endfor %}}"
    (tmp_path / "two.html").write_text(f"<table>{rows}</table>", encoding="utf-8")
    assert html(loads(tmp_path / "two"), "multi_row", records=4) == html(
        loads(tmp_path / "two"), "none", records=4
    )
    assert "a row holds several records side by side" in caplog.text


def test_a_design_file_sets_the_page_the_columns_and_the_letterhead(tmp_path):
    shutil.copy(EXAMPLE / "fonts" / "AtkinsonHyperlegible-Regular.ttf", tmp_path / "House.ttf")
    (tmp_path / "house.toml").write_text(
        'paper = "a4"\nmargin = 54\nfont = "House.ttf"\nink = "#224"\nletterhead_on = "all"\nheader = "none"\n'
        "column_widths = { ticket = 150 }",
        encoding="utf-8",
    )
    document = proven(loads(), "none", layout=tmp_path / "house.toml", records=30)
    assert document.pages == 2
    for page in pages(document):
        ticket, haulier = (page.search(word)[0] for word in ("Ticket", "Haulier"))
        assert round(page.width) == 595
        assert page.extract_text().startswith(("Weighbridge Summary", "Northern district"))
        assert ticket["x0"] == pytest.approx(57, abs=2)
        assert haulier["x0"] - ticket["x0"] == pytest.approx(150, abs=0.5)
        first = page.search(r"W\d{5}")[0]["chars"][0]
        assert "Atkinson" in first["fontname"]
        assert hexadecimal(first["non_stroking_color"]) == "222244"


class Part(BaseModel):
    name: str
    cost: int


class Job(BaseModel):
    number: str
    fitter: str
    hours: int
    price: int
    parts: list[Part]


class Van(BaseModel):
    plate: str
    jobs: list[Job]


class Garage(BaseModel):
    vans: list[Van]
    takings: int


def garage(source, count):
    def job(number):
        parts = [Part(name=source.fake.word(), cost=source.randint(2, 90)) for _ in range(number % 3)]
        figures = {"hours": source.randint(1, 9), "price": source.randint(100, 900)}
        return Job(number=f"J{number}", fitter=source.fake.last_name(), parts=parts, **figures)

    jobs = list(map(job, source.sample(range(1000, 9999), count)))
    vans = [Van(plate=f"VAN {n}X", jobs=jobs[n::2]) for n in range(2)]
    return Fixture(answer=Garage(vans=vans, takings=sum(one.price for one in jobs)))


NESTED = """
<table style="width: 100%"><tr><th>Job</th><th>Fitter</th><th>Hours</th><th>Price</th></tr>
{% for van in answer.vans %}<tr><td colspan="4"><b>Van {{ van.plate }}</b></td></tr>
{% for r in van.jobs %}
<tr><td>{{ r.number }}</td><td>{{ r.fitter }}</td><td>{{ r.hours }}</td><td>{{ r.price | money }}</td></tr>
{% for part in r.parts %}
<tr><td></td><td colspan="3">Part: {{ part.name }}, {{ part.cost | money }}</td></tr>{% endfor %}
{% endfor %}{% endfor %}
<tr><td colspan="3">Takings</td><td>{{ answer.takings | money }}</td></tr></table>
"""


@pytest.mark.exhaustive
def test_a_whole_answer_keeps_its_parents_its_inner_lists_and_its_total(tmp_path):
    (tmp_path / "garage.html").write_text(NESTED, encoding="utf-8")
    family = Family(
        name="garage",
        answer=Garage,
        main_list="vans.jobs",
        record=Job,
        fixture=garage,
        rules="Every job.",
        template=tmp_path / "garage.html",
    )
    document = proven(family, "every", records=12)
    assert set(SWITCHES) - set(document.stressors) <= {"long_range_evidence", "negative_styles"}
    assert not re.search(r'class="own', html(family, "none", records=12))
