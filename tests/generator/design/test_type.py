"""Faces, sizes and line spacing, on the finished page."""

import io
from typing import get_args

import pdfplumber
import pypdfium2 as pdfium
import pytest
from helpers.designed import SETUP, TABLE, pages, produced

from longlist.generator.design import fonts
from longlist.generator.design.definition import Design
from longlist.generator.render.renderers import RENDERERS, render


@pytest.mark.parametrize("renderer", RENDERERS)
def test_every_face_prints_as_wide_as_we_measure_it(renderer):
    text = "AVAToffice1,170.50W"
    types = [fonts.Type(font, 12, bold) for font in fonts.FONTS for bold in (False, True)]
    lines = "".join(
        f"<div style='font-family:{fonts.stack(one.font)};font-weight:{700 if one.bold else 400}'>{text}</div>"
        for one in types
    )
    plain = 'font-kerning:none;font-variant-ligatures:none;font-feature-settings:"kern" 0,"liga" 0,"calt" 0'
    css = f"{fonts.font_faces(fonts.FONTS)}body{{font-size:12pt;line-height:20pt;{plain}}}"
    with pdfplumber.open(io.BytesIO(render(renderer, f"<style>{css}</style>{lines}").pdf)) as pdf:
        words = pdf.pages[0].extract_words(extra_attrs=["fontname"])
    assert [word["x1"] - word["x0"] for word in words] == pytest.approx(
        [one.width(text) for one in types], abs=0.3
    )
    assert all(fonts.is_bundled(word["fontname"]) for word in words)
    assert len({word["fontname"] for word in words}) == len(types)


def test_the_look_alikes_have_the_widths_of_helvetica_times_and_courier():
    widths = [round(fonts.Type(font, 1000).width("W")) for font in ("Arimo", "Tinos", "Cousine")]
    assert widths == [944, 944, 600]
    assert [round(fonts.Type(font, 1000).width("a")) for font in ("Arimo", "Tinos")] == [556, 444]


PROSE = "{% call prose(size=12) %}<p>Wording<br>Beneath</p>{% endcall %}"
SIZED = PROSE + TABLE.replace("key=", "size=10, key=")


def size(page, text):
    return round(page.search(text)[0]["chars"][0]["size"], 2)


@pytest.mark.parametrize(
    ("setup", "traits", "sizes"),
    [
        (SETUP, {}, (12, 10)),
        (SETUP, {"size": 6}, (8, 6.75)),
        (SETUP, {"size": 11}, (14.75, 12.25)),
        ("{{ setup(size=6) }}", {"layout": "varied"}, (12, 10)),
    ],
)
def test_a_pinned_size_scales_those_that_a_template_gives(tmp_path, setup, traits, sizes):
    page = pages(produced(tmp_path, setup + SIZED, records=1, **traits))[0]
    assert (size(page, "Wording"), size(page, "P-")) == pytest.approx(sizes, abs=0.02)


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(("line_height", "points"), [(1.05, 12.75), (2, 24)])
def test_lines_stand_as_far_apart_as_the_design_says(tmp_path, renderer, line_height, points):
    page = pages(produced(tmp_path, PROSE + TABLE, renderer=renderer, line_height=line_height, spacing=0))[0]
    assert page.search("Beneath")[0]["top"] - page.search("Wording")[0]["top"] == pytest.approx(
        points, abs=0.1
    )


@pytest.mark.parametrize("trait", ["titles", "notes"])
def test_each_kind_of_title_and_note_looks_different(tmp_path, trait):
    kinds = get_args(Design.model_fields[trait].annotation)
    template = '<h1>Stock</h1><p class="note">Counted twice.</p>' + TABLE
    documents = [produced(tmp_path, template, records=1, **{trait: kind}) for kind in kinds]
    assert len({bytes(pdfium.PdfDocument(one.pdf)[0].render(0.5).buffer) for one in documents}) == len(kinds)
