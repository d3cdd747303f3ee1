"""The ink in a value's box is that of its own text, and large and dark enough to read."""

import base64
import io
import re
from dataclasses import replace

import pytest
from helpers.toy import Part, make, parts
from PIL import Image, ImageDraw
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject

from longlist import Fixture
from longlist.generator.prove.recheck import recheck
from longlist.support.errors import CheckFailed
from longlist.support.pdf import opened

RENDERERS = pytest.mark.parametrize("renderer", ["weasyprint", "plutoprint"])
OTHERS = "{{ r.bin }} {{ r.code }} {{ r.name }}"


def line(css="", over=""):
    price = f'<div style="{css}">{{{{ r.price | money }}}}</div>'
    return f'<div>{OTHERS}</div><div style="position:relative;width:90pt">{price}{over}</div>'


def page(*lines):
    return "".join(f"{{% set r = records[{index}] %}}{one}" for index, one in enumerate(lines))


def shape(css):
    return f'<div style="position:absolute;left:0;top:0;width:60pt;height:12pt;{css}"></div>'


def png(text):
    image, data = Image.new("L", (60, 12), 255), io.BytesIO()
    ImageDraw.Draw(image).text((0, 0), text, fill=0)
    image.save(data, "PNG")
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"


def picture(text):
    return f'<img src="{png(text)}" style="position:absolute;left:0;top:0;width:60pt;height:12pt">'


UNREADABLE = {
    "picture of other digits": (line(over=picture("8080808080")), "covered"),
    "picture under clear text": (line("color:transparent", picture("8080808080")), "covered|never prints"),
    "black box": (line(over=shape("background:#111")), "covered on page 1; move what lies over it"),
    "bars": (line(over=shape("width:0;left:8pt;border-left:1pt solid")), "covered"),
    "pattern": (line(over=shape(f"background:url({png('/')});background-size:9pt 3pt")), "covered"),
    "struck": (
        line("text-decoration:line-through"),
        "struck through on page 1; move the image, shape or line",
    ),
    "struck in red": (line(over=shape("top:6pt;height:.75pt;background:red")), "struck through"),
    "struck in white": (line(over=shape("top:5pt;height:1.5pt;background:white")), "covered"),
    "struck by a translucent group": (
        line(over=shape("top:6pt;height:1.5pt;background:#000;border-left:9pt solid red;opacity:.9")),
        "struck through",
    ),
    "struck, small": (line("font-size:5pt;text-decoration:line-through"), "struck through"),
    "struck, reversed": (line("color:#fff;background:#123;text-decoration:line-through"), "struck through"),
    "small": (line("font-size:4pt"), "in type under 4.5 points on page 1; set it larger"),
    "scaled down": (line("font-size:8pt;transform:scale(.5)"), "in type under 4.5"),
    "flattened": (line("font-size:8pt;transform:scale(1,.5)"), "in type under 4.5"),
    "pale": (line("color:#c8c8c8"), "too pale on page 1; give it a colour"),
    "dark on dark": (line("color:#333;background:#000"), "give it a colour"),
    "translucent": (line("color:rgba(0,0,0,.2)"), "give it a colour"),
}
READABLE = [
    line("text-decoration:underline"),
    line("text-decoration:underline;font-size:5pt"),
    line("font-size:4.5pt"),
    line("font-size:3pt;line-height:4pt;margin:4pt;transform:scale(2);transform-origin:0 50%"),
    line("color:#fff;background:#246"),
    line("color:#c00;background:#fe9;font-style:italic"),
    line("color:#777"),
    line("color:rgba(0,0,0,.7);background:#ddd"),
    line("line-height:1;border:.75pt solid"),
    line("background:linear-gradient(90deg,#bbb,#fff)"),
    line(over=shape("width:14pt;background:rgba(255,230,0,.3)")),
    line("transform:rotate(180deg);text-decoration:underline"),
]


@RENDERERS
@pytest.mark.parametrize("case", UNREADABLE)
def test_unreadable_ink_is_refused_with_advice_that_fits(tmp_path, renderer, case):
    markup, problem = UNREADABLE[case]
    with pytest.raises(CheckFailed, match=problem):
        make(tmp_path, page(markup), records=1, renderer=renderer)


@pytest.mark.parametrize("before", range(4))
def test_a_struck_value_is_refused_however_its_page_is_turned(tmp_path, before):
    pages = "<p>Counted in May</p>{{ section() }}" * before + page(UNREADABLE["struck"][0])
    with pytest.raises(CheckFailed, match=f"struck through on page {before + 1}"):
        make(tmp_path, pages, records=1, renderer="plutoprint", switches="rotated_pages")


@RENDERERS
@pytest.mark.parametrize(("layout", "switches"), [("form", "watermark,rotated_pages"), ("mainframe", "none")])
def test_decorated_values_pass(tmp_path, renderer, layout, switches):
    options = {"renderer": renderer, "layout": layout, "switches": switches}
    doc = make(tmp_path, page(*READABLE), records=len(READABLE), **options)
    for text_layer in (True, False):
        assert list(recheck(doc.pdf, doc.evidence, text_layer=text_layer, records=doc.records)) == []


def test_a_decoy_may_be_struck_out(tmp_path):
    struck = '<p class="struck">{{ decoy("void", code="P-404").code }}</p>'
    assert [decoy.kind for decoy in make(tmp_path, page(line()) + struck, records=1).decoys] == ["void"]


def redrawn(pdf, change):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(pdf)))
    stream, data = DecodedStreamObject(), io.BytesIO()
    stream.set_data(change(b"q\n%s\nQ\n" % writer.pages[0].get_contents().get_data()))
    writer.pages[0].replace_contents(stream)
    writer.write(data)
    return data.getvalue()


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return make(tmp_path_factory.mktemp("plain"), page(line(), line()), records=2)


def struck_out(doc, pdf):
    left, top, right, bottom = doc.evidence[-1].box
    y = float(PdfReader(io.BytesIO(pdf)).pages[0].mediabox.height) - (top + bottom) / 2
    return redrawn(pdf, lambda content: content + b"0 G .6 w %f %f m %f %f l S" % (left, y, right, y))


def test_recheck_lets_an_italic_letter_lean_over_a_full_stop(tmp_path):
    def bays(source, count):
        return Fixture([Part(**vars(one) | {"name": "BAY"}) for one in parts(source, count).records])

    template = """{{ setup(prose_font="Crimson Text") }}{% for r in records %}
    <p>{{ r.code }} in {{ r.bin }}, at {{ r.price }}, is <i>{{ r.name }}.</i></p>{% endfor %}"""
    doc = make(tmp_path, template, fixture=bays)
    assert list(recheck(doc.pdf, doc.evidence, text_layer=True, records=doc.records)) == []


def test_recheck_notices_a_line_drawn_later(plain):
    (problem,) = recheck(struck_out(plain, plain.pdf), plain.evidence, text_layer=True)
    assert problem.startswith('record 1, "price", page 1')
    assert problem.endswith("is covered or struck through")


@pytest.mark.parametrize(("true", "shown"), [("3", "8"), ("8", "3"), ("6", "5"), ("0", "8"), ("-", " ")])
def test_a_picture_that_changes_one_character_is_noticed(tmp_path, true, shown):
    def printed(character):
        part = Part(bin="Top", code=f"14{character}27", name="Hinge", price=1)
        return make(tmp_path, page(line()), records=1, layout="mainframe", fixture=lambda *_: Fixture([part]))

    def pasted(doc):
        image = io.BytesIO()
        with opened(doc.pdf) as pdf:
            pdf.picture(1, grey=True).save(image, "PDF", resolution=144, quality=100)
        writer, result = PdfWriter(clone_from=PdfReader(io.BytesIO(honest.pdf))), io.BytesIO()
        writer.pages[0].merge_page(PdfReader(image).pages[0])
        writer.write(result)
        return list(recheck(result.getvalue(), honest.evidence, text_layer=True))

    honest = printed(true)
    assert pasted(honest) == []
    (problem,) = pasted(printed(shown))
    assert re.search('"code".* is covered', problem)


@pytest.mark.parametrize(
    "alter",
    [
        lambda content: content + b"q 1 0 0 1 .3 0 cm %s Q" % content,
        lambda content: b"q 3 Tr 1 0 0 1 2 3 cm %s Q\n" % content + content,
    ],
    ids=["twice for bold", "hidden text, drawn first"],
)
def test_an_untrusted_text_layer_leaves_the_ink_to_be_checked(plain, alter):
    pdf = redrawn(plain.pdf, alter)
    misread = [replace(item, text="?") for item in plain.evidence]
    assert list(recheck(pdf, misread, text_layer=False)) == []
    (problem,) = recheck(struck_out(plain, pdf), misread, text_layer=False)
    assert "struck through" in problem
