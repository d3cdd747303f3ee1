"""Faces, sizes and line spacing, on the finished page."""

import io

import pdfplumber
import pytest

from longlist.generator.design import fonts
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
