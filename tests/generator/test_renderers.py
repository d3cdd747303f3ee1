import logging
import pickle
import subprocess
import sys
from functools import partial

import pytest
from helpers import toy

from longlist import families
from longlist.generator import pipeline
from longlist.generator.design import fonts
from longlist.generator.render import boxes, renderers
from longlist.generator.render.renderers import render
from longlist.support.errors import Error

TABLE = '{{ table(records, ["bin", "code", "name", "price"]) }}'
PRINT_IN_TURN = """
import pickle, sys
from longlist.generator.pipeline import print_part
pickle.dump([print_part(part) for part in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""


def printed_by_a_new_process(parts):
    return pickle.loads(
        subprocess.check_output([sys.executable, "-c", PRINT_IN_TURN], input=pickle.dumps(parts))
    )


def test_plutoprint_gives_the_same_bytes_whatever_its_process_printed_before():
    # It keeps fonts between documents, and a worker gets parts in no set order.
    family = families.resolve("ifta_mileage_by_vehicle")
    specs = [
        pipeline.plan(family, seed=seed, records=5, layout=layout, renderer="plutoprint")
        for seed, layout in enumerate(("mainframe", "form", "portal", "mainframe"))
    ]
    parts = [pipeline.compose(family, spec).parts[0] for spec in specs]
    forwards = printed_by_a_new_process(parts)
    assert len({one.pdf for one in forwards}) == len(parts)
    assert printed_by_a_new_process(parts[::-1]) == forwards[::-1]


def test_weasyprint_locates_the_cells_of_a_table_that_css_has_moved(tmp_path):
    still, moved = (
        toy.make(tmp_path, style + TABLE, renderer="weasyprint").evidence
        for style in ("", "<style>.grid { transform: translateY(60pt) }</style>")
    )
    assert [line.box[1] for line in moved] == pytest.approx([line.box[1] + 60 for line in still], abs=0.11)


@pytest.mark.parametrize("silence", ["level", "disabled", "propagate", "filter", "logging.disable"])
@pytest.mark.parametrize(
    ("html", "problem"), [('<img src="file:///logo.png">', "logo.png"), ('<p style="colour:red">', "colour")]
)
def test_weasyprint_s_warnings_are_errors_however_logging_is_set_up(
    monkeypatch, request, caplog, silence, html, problem
):
    logger = logging.getLogger("weasyprint")
    if silence == "level":
        request.addfinalizer(partial(logger.setLevel, logger.level))
        logger.setLevel(logging.CRITICAL)
    elif silence == "logging.disable":
        request.addfinalizer(partial(logging.disable, logging.NOTSET))
        logging.disable()
    elif silence == "filter":
        monkeypatch.setattr(logger, "filters", [lambda record: False])
    else:
        monkeypatch.setattr(logger, silence, silence == "disabled")
    with pytest.raises(Error, match=f"cannot render the page as written: .*{problem}"):
        render("weasyprint", html)
    logger.warning("still silent")
    assert caplog.messages == []


@pytest.mark.parametrize(
    "css",
    ["", ".data::before { content: '> ' }", ".data { text-transform: uppercase }", "b { font-size: 150% }"],
)
def test_weasyprint_finds_a_mark_without_its_link_where_the_link_would_be(monkeypatch, css):
    def mark(number, text):
        return f'<a href="mark:{number}">{text}</a>'

    rows = (
        f"{mark(0, 'A &amp; B')}   <b>No. {mark(1, 'Núñez')}</b>\n \n  {mark(0, 'Ltd')}{mark(2, '7')}",
        f"{mark(3, 'Straße')}  {mark(0, 'again')}",
    )
    html = (
        f"<style>{fonts.font_faces(['Cousine'])} body {{ font: 9pt/12pt {fonts.stack('Cousine')} }}"
        f".data, td {{ white-space: pre }} table {{ transform: rotate(-90deg) }} {css}</style>"
        + '<div class="typed grid" data-pitch="5.4">{}</div>'.format(
            "".join(f'<div class="data">{row}</div>\n' for row in rows)
        )
        + f"<table><tr><td>{mark(4, 'two')}\n{mark(4, 'lines')}</td><td>of {mark(5, 'many')}</td></tr></table>"
    )
    assert boxes.with_fewer_links(html).count("<a ") == 3
    (without,) = render("weasyprint", html).links
    monkeypatch.setattr(boxes, "with_fewer_links", lambda html: html)
    (linked,) = render("weasyprint", html).links
    assert len(linked) == 9
    assert without == [(address, pytest.approx(box, abs=0.05)) for address, box in linked]


def test_weasyprint_sets_the_same_type_with_features_turned_off_in_the_faces(tmp_path, monkeypatch):
    def printed():
        return render("weasyprint", html).pdf

    template = '{{ setup(font="Lato") }}<p>AVAIL To offline <b>fifty</b> <i>Way</i></p>' + TABLE
    family = toy.family(tmp_path, template)
    html = pipeline.compose(family, pipeline.plan(family, records=1)).parts[0].html
    assert "font-kerning" not in renderers._features_on_faces(html)
    moved = printed()
    monkeypatch.setattr(renderers, "_UNKERNED_FACE", "")
    assert printed() != moved
    monkeypatch.setattr(renderers, "_features_on_faces", lambda html: html)
    assert printed() == moved
