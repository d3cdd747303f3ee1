"""chart(): what it draws is proven against the axis on the page, and what is drawn wrongly is refused."""

from dataclasses import replace
from decimal import Decimal

import pytest
from helpers import toy
from pydantic import BaseModel, Field

import longlist
from longlist import Fixture
from longlist.generator import pipeline
from longlist.generator.paginate.charts import axes, pies, styles
from longlist.generator.paginate.charts.canvas import Canvas
from longlist.generator.prove.carriers import unproven
from longlist.release.contents import contradictions
from longlist.support.errors import CheckFailed, Error

RAIN = {"Oslo": (310, 520, 180), "Bergen": (640, 505, 770)}


class Rain(BaseModel):
    town: str = Field(description="Where it fell.")
    month: str = Field(description="When it fell.")
    depth: Decimal | None = Field(description="How much fell.")


def make(folder, template, rain=RAIN, *, scan=None, **options):
    records = [
        Rain(town=town, month=month, depth=depth)
        for town, depths in rain.items()
        for month, depth in zip(("May", "June", "July"), depths, strict=True)
    ]
    family = toy.family(folder, template, record=Rain, fixture=lambda source, count: Fixture(records))
    options = {"renderer": "plutoprint", "layout": "form", "stressors": "none", **options}
    return pipeline.produce(family, pipeline.plan(family, records=len(records), scan=scan, **options))


def chart(kind, more=""):
    if kind == "pie":
        call = f'chart(g, "pie", "month", "depth", title=g.town, {more})'
        return '{% for g in records | by("town") %}{{ ' + call + " }}{% endfor %}"
    return "{{ " + f'chart(records, "{kind}", "month", "depth", series="town", title="Rain", {more})' + " }}"


def depths(document):
    return [line for line in document.evidence if line.field == "depth"]


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    """Some tests change how a chart is drawn, which the cache must not remember."""
    monkeypatch.setattr("longlist.support.cache.store", lambda *arguments: None)


@pytest.mark.parametrize(
    ("kind", "more", "tolerances", "options"),
    [
        ("bar", "", {40}, {"renderer": "weasyprint"}),
        ("bar", "sideways=true", {40}, {"scan": "fax", "layout": "mainframe"}),
        ("line", "", {20}, {"stressors": "rotated_pages,broken_text_layer,watermark"}),
        ("pie", "", {25.25, 47.875}, {"scan": "office"}),
    ],
)
def test_a_point_without_a_label_is_carried_by_the_chart(tmp_path, kind, more, tolerances, options):
    document = make(tmp_path, chart(kind, more), **options)
    assert [line.carrier for line in depths(document)] == ["chart"] * 6
    assert {line.tolerance for line in depths(document)} == tolerances
    assert "770" not in document.html.partition("<body")[2].rpartition("<img")[2].partition('">')[2]
    assert "a fifth of the interval between two gridlines" in document.contract
    assert list(contradictions(document, "records", options.get("scan"))) == []
    near = [record | {"depth": record["depth"] + min(tolerances)} for record in document.records]
    assert longlist.score(document, near).outcomes == ("exact",) * 6


@pytest.mark.parametrize("kind", ["bar", "line", "pie"])
def test_a_data_label_is_type_and_exact(tmp_path, kind):
    document = make(tmp_path, chart(kind, "labels=true"))
    assert {(line.carrier, line.tolerance) for line in depths(document)} == {("type", 0)}
    assert [line.text for line in depths(document)] == ["310", "520", "180", "640", "505", "770"]


def test_the_pen_keeps_off_a_chart(tmp_path):
    template = chart("bar", "labels=true")
    plain, marked = make(tmp_path, template), make(tmp_path, template, marks="all")
    assert marked.marks
    assert marked.evidence == plain.evidence


def test_a_null_has_no_bar_and_a_stub_has_a_label(tmp_path):
    document = make(tmp_path, chart("bar"), {"Oslo": (0, None, -180), "Bergen": (640, 4, 770)})
    assert {line.text for line in depths(document) if line.carrier == "type"} == {"0", "4"}
    assert {line.text for line in depths(document) if line.carrier == "chart"} == {"-180", "640", "770"}


def test_a_list_of_values_makes_a_series_of_each(tmp_path):
    class Month(BaseModel):
        month: str
        rain: int
        snow: int

    months = [Month(month="May", rain=30, snow=12), Month(month="June", rain=55, snow=8)]
    template = '{{ chart(records, "bar", "month", ["rain", column("snow", "Melted snow")]) }}'
    document = toy.make(tmp_path, template, records=2, record=Month, fixture=lambda *_: Fixture(months))
    charted = [(line.field, line.text) for line in document.evidence if line.carrier == "chart"]
    assert sorted(charted) == [("rain", "30"), ("rain", "55"), ("snow", "12"), ("snow", "8")]
    assert "Melted snow" in document.html


@pytest.mark.parametrize(("kind", "more"), [("bar", ""), ("bar", "labels=true"), ("line", "")])
def test_a_point_of_the_wrong_height_is_refused(tmp_path, monkeypatch, kind, more):
    along = axes.Axes.along
    monkeypatch.setattr(axes.Axes, "along", lambda self, value: along(self, 350 if value == 310 else value))
    with pytest.raises(
        CheckFailed, match=r"record 0, \"depth\", page 1: '310' is drawn as about 3[45]\d,[^(]*$"
    ):
        make(tmp_path, chart(kind, more))


def test_a_slice_of_the_wrong_angle_is_refused(tmp_path, monkeypatch):
    wedge = pies._wedge
    monkeypatch.setattr(pies, "_wedge", lambda *place: wedge(*place[:3], place[3] - 0.03))
    with pytest.raises(CheckFailed, match=r"'310' is drawn as about 2[78]\d, by its chart's total"):
        make(tmp_path, chart("pie"))


@pytest.mark.parametrize("scan", [None, "fax"])
def test_an_axis_whose_figures_are_shifted_is_refused(tmp_path, monkeypatch, scan):
    printed = Canvas.printed
    monkeypatch.setattr(Canvas, "printed", lambda self, number, places: printed(self, number + 100, places))
    with pytest.raises(CheckFailed, match=r"'310' is drawn as about 4[01]\d, by its chart's axis"):
        make(tmp_path, chart("line"), scan=scan)


def test_the_figures_of_an_axis_are_read_from_the_page(tmp_path, monkeypatch):
    write = Canvas.write
    monkeypatch.setattr(
        Canvas, "write", lambda self, html, *place: write(self, html.replace("600", "800"), *place)
    )
    with pytest.raises(CheckFailed, match="does not show the figure '600'"):
        make(tmp_path, chart("bar"))


def test_gridlines_that_are_off_their_figures_are_refused(tmp_path):
    with pytest.raises(CheckFailed, match="has no gridline at '0'"):
        make(tmp_path, "<style>.chart img { margin-top: -6pt }</style>" + chart("bar"))


def test_a_legend_that_does_not_tell_series_apart_is_refused(tmp_path, monkeypatch):
    bar = styles.bar
    monkeypatch.setattr(styles, "bar", lambda design, series, *box: bar(design, 0, *box))
    with pytest.raises(CheckFailed, match="the legend does not tell from another series"):
        make(tmp_path, chart("bar"))


@pytest.mark.parametrize("kind", ["bar", "line", "pie"])
@pytest.mark.parametrize("colour", ["#fff", "#000"])
def test_a_covered_point_is_refused(tmp_path, monkeypatch, kind, colour):
    plot, piece, patches = Canvas.plot, Canvas.piece, []

    def note(self, datum, tolerance, box, **more):
        if datum.value == 310:
            patches.append(styles.rectangle(box[0] - 4, box[1] - 2, box[2] + 4, box[1] + 12))
        plot(self, datum, tolerance, box, **more)

    def cover(self):
        self.shapes += [styles.polygon(patches.pop(), colour)] if patches else []
        return piece(self)

    monkeypatch.setattr(Canvas, "plot", note)
    monkeypatch.setattr(Canvas, "piece", cover)
    with pytest.raises(CheckFailed, match=r"record 0, \"depth\", page 1: '310' is"):
        make(tmp_path, chart(kind))


def test_stored_evidence_that_the_page_does_not_bear_out_is_found(tmp_path):
    document = make(tmp_path, chart("bar"))
    line = depths(document)[0]
    for change, problem in [
        ({"text": "350"}, "drawn as about 31"),
        ({"tolerance": 400}, "not the one that the contract states"),
        ({"box": (0, 0, 9, 9)}, "not where its box is"),
        ({"drawn": "{}"}, "not described"),
        ({"anchors": ()}, "not described"),
    ]:
        [found] = unproven(document.pdf, [replace(line, **change)])
        assert problem in found


def test_a_value_is_joined_only_to_what_the_chart_names(tmp_path):
    template = """{% for g in records | by("town") %}{{ chart(g, "bar", "month", "depth") }}{% endfor %}
        {{ table(records, ["town", "month"]) }}"""
    with pytest.raises(CheckFailed, match="in a block with no key"):
        make(tmp_path, template)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('"donut", "month", "depth"', 'kind of chart "donut"'),
        ('"bar", "month", "depth"', 'two rows of a chart have the same "month"'),
        ('"pie", "month", "depth", series="town"', "a pie has one series"),
        ('"line", "month", "depth", sideways=true', "only a chart of bars"),
        ('"bar", "month", "depth", height=40', "give 120 to 400 points"),
        ('"bar", "month", "depth", series="depth"', "only 4 can be told apart"),
        ('"bar", "month", "dept"', 'field "dept"'),
        ('"bar", "month", "town", series="town"', "'Oslo'"),
    ],
)
def test_a_chart_that_cannot_be_drawn_is_an_error_that_names_its_line(tmp_path, arguments, message):
    with pytest.raises(Error, match=f"toy.html:1: .*{message}"):
        make(tmp_path, "{{ chart(records, " + arguments + ") }}")


@pytest.mark.parametrize(
    "values", [(0, 0), (1, 2), (-5, -5), (-3, 900), (6.02, 6.03), (99_999, 100_001), (0.001, 71)]
)
@pytest.mark.parametrize("from_zero", [True, False])
def test_an_axis_spans_its_values_in_a_few_round_steps(values, from_zero):
    found = axes.ticks([Decimal(str(value)) for value in values], from_zero=from_zero)
    assert float(found[0]) <= min(values) <= max(values) <= float(found[-1])
    assert 2 <= len(found) <= 8
    assert (found[1] - found[0]).normalize().as_tuple().digits in ((1,), (2,), (5,))
    assert 0 in found or not from_zero
