"""Each way in which an answer can be missing from the page, shown with a deliberately broken template."""

import io
import re
from dataclasses import replace

import pytest
from helpers.toy import make
from pypdf import PdfReader

from longlist.corpus.document import leaves
from longlist.generator.prove.recheck import recheck
from longlist.support.errors import CheckFailed, Error

RENDERERS = pytest.mark.parametrize("renderer", ["weasyprint", "plutoprint"])


def rows(code):
    cells = (
        f"<td>{{{{ r.bin }}}}</td><td>{code}</td><td>{{{{ r.name }}}}</td><td>{{{{ r.price | money }}}}</td>"
    )
    return f"<table>{{% for r in records %}}\n<tr>{cells}</tr>{{% endfor %}}</table>"


def styled(css):
    return rows(f'<div style="{css}">{{{{ r.code }}}}</div>')


def over(css, text):
    return rows(
        f'<div style="position:relative">{{{{ r.code }}}}<div style="position:absolute;top:0;{css}">{text}</div></div>'
    )


@RENDERERS
def test_every_value_has_evidence_that_the_pdf_bears_out(tmp_path, renderer):
    doc = make(tmp_path, rows("{{ r.code }}"), renderer=renderer)
    wanted = {(index, field) for index, record in enumerate(doc.records) for field, _ in leaves(record)}
    assert {(item.record, item.field) for item in doc.evidence} == wanted
    assert [item.text for item in doc.evidence if item.field == "code"] == [r["code"] for r in doc.records]
    assert list(recheck(doc.pdf, doc.evidence, text_layer=True)) == []


@RENDERERS
def test_released_files_keep_no_trace_of_the_marks(tmp_path, renderer):
    doc = make(tmp_path, '<p id="top">Parts</p>' + rows("{{ r.code }}"), renderer=renderer)
    assert not re.search("<a |mark:|probe", doc.html)
    reader = PdfReader(io.BytesIO(doc.pdf))
    assert set(reader.root_object) == {"/Type", "/Pages"}
    for number in reader.xref[0]:
        found = reader.get_object(number)
        data = found.get_data() if hasattr(found, "get_data") else b""
        assert not re.search(rb"mark:|/Annot|/Link|/URI|CreationDate", repr(found).encode() + data)


@RENDERERS
@pytest.mark.parametrize(
    ("template", "problem"),
    [
        (rows(""), r'record 0 never prints "code" \(toy.py:\d+\); add it to toy.html'),
        (styled("display:none"), 'record 0 never prints "code"'),
        (styled("visibility:hidden"), 'record 0 never prints "code"'),
        (styled("color:white"), '"code" of record 0 is invisible on page 1; .* in toy.html:2'),
        (styled("color:#f4f4f4"), "is invisible"),
        (styled("color:#123;background:#123"), "is invisible"),
        (styled("opacity:0"), 'is invisible|never prints "code"'),
        (styled("font-size:1.5pt"), "is in type under 4.5 points"),
        (over("width:100%;height:14pt;background:white", ""), "is covered on page 1; move what lies over it"),
        (
            styled("width:24pt;margin-right:60pt;overflow:hidden;white-space:nowrap"),
            '"code" of record 0 is clipped',
        ),
        (styled("height:5pt;overflow:hidden"), "is clipped"),
        (styled("position:relative;left:520pt"), '"code" of record 0 is off the page'),
        (over("left:8pt", "XXXX"), '"code" of record 0 is overprinted'),
        (styled("width:10pt;white-space:nowrap"), "is overprinted"),
        (styled("letter-spacing:-4.5pt"), "is overprinted"),
        (rows('{{ r.code | e | replace("P-", "") }}'), '"code" of record 0 .* does not read back'),
        (
            rows("{{ r.code }} {{ r.price | number(0) }}"),
            'toy.html:2: "price" of record 0 .* does not read back',
        ),
    ],
    ids=lambda value: re.sub(r".*style=\"|\W", "", value)[:24],
)
def test_a_value_that_cannot_be_read_fails(tmp_path, renderer, template, problem):
    with pytest.raises(CheckFailed, match=problem):
        make(tmp_path, template, renderer=renderer)


@pytest.mark.parametrize(
    "expression", ['r.code ~ "!"', "r.code | string", "r.code | truncate(5)", '"%s" % r.code']
)
def test_a_value_cannot_become_bare_text(tmp_path, expression):
    with pytest.raises(Error, match=r'toy.html:2: "code" of record 0 is turned into bare text'):
        make(tmp_path, rows(f"{{{{ {expression} }}}}"))


@pytest.mark.parametrize(("second", "joins"), [("code", True), ("bin", False), (None, False)])
def test_blocks_join_only_on_a_key_that_identifies_the_record(tmp_path, second, joins):
    columns = [second, "price"] if second else ["price"]
    template = f'{{{{ table(records, ["bin", "code", "name"]) }}}}{{{{ table(records, {columns}) }}}}'
    if joins:
        assert len(make(tmp_path, template, records=9).records) == 9
    else:
        with pytest.raises(CheckFailed, match=r'record 0 prints "price" apart .* no key'):
            make(tmp_path, template, records=9)


def test_a_heading_is_evidence_for_every_row_beneath_it(tmp_path):
    template = """{% for g in records | by("bin") %}<h2>{{ g.bin }}</h2>
        {{ table(g, ["code", "name", "price"]) }}{% endfor %}"""
    doc = make(tmp_path, template, records=9)
    boxes = [item.box for item in doc.evidence if item.field == "bin"]
    assert (len(boxes), len(set(boxes))) == (9, 3)


def test_a_shared_value_needs_agreement(tmp_path):
    with pytest.raises(Error, match='records 0 and 1 disagree on "code"'):
        make(tmp_path, "{{ records.code }}")


def test_a_page_that_overflows_fails(tmp_path):
    template = (
        '<style>td { padding: 9pt !important }</style>{{ table(records, ["bin", "code", "name", "price"]) }}'
    )
    with pytest.raises(CheckFailed, match="page 1 overflows"):
        make(tmp_path, template, records=60)


def test_recheck_notices_moved_and_altered_evidence(tmp_path):
    doc = make(tmp_path, rows("{{ r.code }}"))
    first = doc.evidence[0]
    for wrong, text_layer, problem in [
        (replace(first, text="Bin Z"), True, "the page says 'Bin A'"),
        (replace(first, page=2), True, "has 1 pages"),
        (replace(first, box=(300, 400, 340, 410)), False, "invisible"),
    ]:
        assert problem in next(recheck(doc.pdf, [wrong], text_layer=text_layer))
