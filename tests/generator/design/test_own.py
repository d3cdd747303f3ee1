"""A user's own design: font files, a logo and a letterhead, from a design file or a template."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from helpers import building
from helpers.designed import TABLE, composed, pages, produced
from PIL import Image

import longlist
from longlist.generator.design.fonts import Type
from longlist.generator.design.request import design_request
from longlist.generator.family.stressors import SWITCHES
from longlist.generator.render.renderers import RENDERERS

EXAMPLE = Path(__file__).parents[3] / "examples" / "own-design"
REGULAR, BOLD = (f"fonts/AtkinsonHyperlegible-{face}.ttf" for face in ("Regular", "Bold"))


@pytest.fixture
def house(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "house")) / "house.toml"


def traits(file, text):
    file.write_text(text, encoding="utf-8")
    return design_request(str(file), {}, ["form"]).pinned


@pytest.mark.parametrize("renderer", RENDERERS)
def test_a_design_file_sets_the_paper_font_and_letterhead_of_every_page(tmp_path, house, renderer):
    document = produced(tmp_path, layout=house, records=60, renderer=renderer)
    font = tomllib.loads(document.design)["font"]
    assert document.pages == 2
    for number, page in enumerate(pages(document), 1):
        lines = page.extract_text().splitlines()
        assert (page.width, page.height) == (612, 936)
        assert (lines[0], lines[-1]) == ("Parts List Oak Supply", f"Oak Supply Sheet {number} of 2")
        assert any(shape["top"] < 60 and shape["x0"] > 480 for shape in page.curves)
        for text, bold in ((r"P-\d+", False), ("Price", True)):
            found = page.search(text)[0]
            assert found["x1"] - found["x0"] == pytest.approx(
                Type(font, 8, bold).width(found["text"]), abs=0.2
            )
    assert Type(font, 8, bold=True).width("Price") > Type(font, 8).width("Price")


def test_a_saved_design_needs_no_other_file(tmp_path, house):
    first = produced(tmp_path, layout=house)
    shutil.rmtree(house.parent)
    (tmp_path / "saved.toml").write_text(first.design, encoding="utf-8")
    assert produced(tmp_path, layout=tmp_path / "saved.toml").pdf == first.pdf


def test_a_changed_font_file_is_not_served_from_the_cache(tmp_path, house):
    first = produced(tmp_path, layout=house)
    shutil.copy(house.parent / BOLD, house.parent / REGULAR)
    assert produced(tmp_path, layout=house).pdf != first.pdf


def test_a_build_takes_files_from_beside_its_suite_and_keeps_no_path(house):
    Image.new("P", (30, 20)).save(house.parent / "logo.gif")
    suite = building.suite(house.parent, f'records = 5\ntraits = {{ font = "{REGULAR}", logo = "logo.gif" }}')
    out = house.parent / "out"
    building.longlist("release", suite, "--out", out, "--jobs", 2, *building.FAST)
    assert "data:" not in (out / "manifest.json").read_text()
    assert not any(str(house.parent).encode() in file.read_bytes() for file in out.rglob("*.*"))
    assert b"Atkinson" in next(out.rglob("*.pdf")).read_bytes()


def test_a_web_font_measures_like_the_file_that_it_was_made_from(house):
    font = TTFont(house.parent / REGULAR)
    font.flavor = "woff"
    font.save(house.parent / "web.WOFF")
    web, plain = (
        traits(house, f"font = '{name}'")["font"] for name in ("web.WOFF", REGULAR.replace("/", "\\"))
    )
    assert Type(web, 9).width("Total 1,204") == Type(plain, 9).width("Total 1,204")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('font = "gone.ttf"', '"font": there is no file .*gone.ttf; give its path from'),
        ('font = ["logo.svg"]', '"font": .*logo.svg is not a usable font .*; give a TTF or OTF file'),
        ("# To do", "it sets no trait"),
        ('base = "forms"', 'unknown base "forms"; did you mean "form"'),
        ("font = 9", '"font": it should be a font\'s name, a file, or a list'),
        ('font = "Arial"', '"font" .* use "Arimo", which has its widths'),
        ('logo = "rents.py"', '"logo": .*rents.py cannot be read as an image; save it as PNG'),
        ('logo = "star"', '"logo" .* should be a PNG, JPEG or SVG file, or one of none'),
        ('paper = "8.5x11"', '"paper" .* end the size with in, mm'),
        ('ink = "blackish"', '"ink" .* should be a colour, such as'),
        ('footer_text = "{pgae}"', '"footer_text" .* did you mean "page"'),
        ("[page]\nmargin = 20", r"\[page\] is not a trait; .* remove that line"),
    ],
)
def test_a_bad_design_gets_the_key_the_cause_and_the_fix(house, text, message):
    with pytest.raises(longlist.Error, match=rf"house\.toml: .*{message}"):
        traits(house, text)


@pytest.mark.usefixtures("no_workers")
def test_a_switch_that_had_no_effect_says_so(tmp_path, caplog):
    options = ("--records", 5, "--ocr", "none", "--jobs", 1, "--out", tmp_path / "out", *building.FAST)
    building.longlist(
        "generate", EXAMPLE / "rents.py", "--stressors", "long_range_evidence,watermark", *options
    )
    assert re.search("rents_001: no effect from long_range_evidence; that takes .* five pages", caplog.text)


def test_a_templates_own_letterhead_heads_every_page_under_the_switches():
    document = longlist.generate(EXAMPLE / "rents.py", records=40, stressors="all", renderer="plutoprint")
    sheets = document.html.split('<div class="page ')[1:]
    assert [sheet.count('<table class="top">') for sheet in sheets] == [1] * document.pages
    assert "running header" not in document.html
    assert set(SWITCHES) - set(document.stressors) <= {"long_range_evidence"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_takes_effect_on_the_example(switch):
    assert (
        switch in longlist.generate(EXAMPLE / "rents.py", stressors=[switch], renderer="plutoprint").stressors
    )


@pytest.mark.parametrize(("issuer", "emblems"), [("Oak Supply", ["OS"]), ("", [])])
def test_a_stand_in_letterhead_has_an_emblem_only_for_an_issuer(tmp_path, issuer, emblems):
    template = f'{{{{ setup(issuer="{issuer}") }}}}{TABLE}'
    last = composed(tmp_path, template, records=70, letterhead_on="all")[-1]
    assert re.findall(r'class="emblem"><div[^>]*>(\w*)', last) == emblems
