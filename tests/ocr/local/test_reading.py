import os
import pickle
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from helpers.sheets import LINE, font, sheet, words

from longlist.ocr.engines.local import Local, network
from longlist.support.errors import Unavailable

TABLE = [
    ("Driver", "State", "Paid"),
    ("José Muñoz", "WV", "$1,204.50"),
    ("Ian O'Neill", "Iowa", "(12.00)"),
    ("Ilse Lefèvre", "IL", "7,492.90-"),
    ("Al Smith-Ortiz", "Illinois", "[5]"),
    ("Olivia Indigo", "OHIO", "310.07 CR"),
]


@pytest.mark.parametrize("face", ["sans", "narrow", "serif", "mono"])
def test_accents_signs_and_lookalikes_are_read_exactly(face):
    assert words(Local().read(sheet(TABLE, face=face))) == words(TABLE)


def test_the_alphabets_of_every_locale_are_read():
    rows = [
        ("Zażółć gęślą jaźń", "Świętokrzyska"),
        ("Straße in Köln", "Überweisung"),
        ("Cœur à Besançon", "Échéance"),
        ("São João, Município", "Logroño"),
        ("Erdős és Győr", "Beşiktaş"),
    ]
    assert words(Local().read(sheet(rows))) == words(rows)


@pytest.mark.parametrize("face", ["narrow", "serif", "mono"])
def test_letters_and_digits_in_identifiers_are_told_apart_by_their_shapes(face):
    rows = [("OHIO POLICY", "2,010.10"), ("O3450116", "I1030571"), ("1FU0L10W0", "0103451")]
    assert words(Local().read(sheet(rows, face=face))) == words(rows)


def test_columns_stay_aligned_and_blank_cells_stay_blank():
    rows = [("Unit", "Plate", "Year"), ("5008", "", "2023"), ("", "R882029", "2011"), ("7", "-", "Y")]
    lines = Local().read(sheet(rows)).splitlines()
    assert words("\n".join(lines)) == words(rows)
    for line, row in zip(lines, rows, strict=True):
        for cell, heading in zip(row, rows[0], strict=True):
            assert line[lines[0].index(heading) :][:8].strip() == cell


def test_bands_shading_rules_and_watermarks_leave_only_the_text():
    def under(pen):
        pen.rectangle((40, 40, 930, 40 + LINE), fill=50)
        pen.rectangle((40, 40 + 2 * LINE, 930, 40 + 3 * LINE), fill=232)
        pen.text((200, 90), "DRAFT", 222, font("bold", 170))
        for row in range(len(TABLE) + 1):
            pen.line((40, 40 + LINE * row, 930, 40 + LINE * row), fill=60, width=2)
        for x in (40, 340, 640, 930):
            pen.line((x, 40, x, 40 + LINE * len(TABLE)), fill=60, width=2)

    assert words(Local().read(sheet(TABLE, under=under, colours={0: 255, 4: 115}))) == words(TABLE)


def test_struck_out_text_is_marked():
    page = sheet([("Paid 1,250.00",), ("Paid 1,520.00",)])
    page[59:61, 48:200] = 0
    struck, kept = Local().read(page).splitlines()
    assert struck.startswith("~~")
    assert struck.endswith("~~")
    assert kept == "Paid 1,520.00"


def test_rulers_of_a_mainframe_report_are_kept():
    rows = [("UNIT   MILES",), ("------ -------",), ("T-104  1,204.5",), ("==============",)]
    assert words(Local().read(sheet(rows, face="mono"))) == words(rows)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_page_reads_like_an_upright_one(quarters):
    assert words(Local().read(np.rot90(sheet(TABLE), quarters))) == words(TABLE)


def test_a_skewed_noisy_scan_is_read():
    rows = [(f"Unit {1000 + 37 * n}", f"{n * 1234.5 + 17:,.2f}", "Nevada") for n in range(8)]
    page = sheet(rows)
    turn = cv2.getRotationMatrix2D((490, 200), 1.2, 1)
    page = cv2.GaussianBlur(cv2.warpAffine(page, turn, page.shape[::-1], borderValue=255), (0, 0), 0.6)
    page = (page * 0.95 + np.random.default_rng(0).normal(0, 4, page.shape)).clip(0, 255).astype(np.uint8)
    assert words(Local().read(page)) == words(rows)


@pytest.mark.parametrize(
    "page",
    [
        np.full((400, 300), 255, np.uint8),
        np.zeros((400, 300), np.uint8),
        np.full((1, 1), 255, np.uint8),
        np.random.default_rng(0).normal(240, 6, (400, 300)).clip(0, 255).astype(np.uint8),
    ],
    ids=["white", "black", "tiny", "noisy"],
)
def test_a_page_without_text_is_empty(page):
    assert Local().read(page) == ""


def test_pages_keep_their_places_in_a_run():
    blank = np.full((200, 200), 255, np.uint8)
    pages = iter([blank, sheet([("First page.",)]), blank, sheet([("7",)])])
    assert Local().read_pages(pages) == ["", "First page.", "", "7"]
    assert Local().read_pages([]) == []


def test_the_network_reads_few_of_a_long_runs_words(monkeypatch):
    strips, frames = [], network._frames
    monkeypatch.setattr(network, "_frames", lambda *strip: strips.append(strip) or frames(*strip))
    amounts = np.random.default_rng(1).integers(10**7, size=(4, 25, 4)) / 100
    tables = [[[f"{amount:,.2f}" for amount in row] for row in page] for page in amounts]
    texts = Local().read_pages(map(sheet, tables))
    assert list(map(words, texts)) == list(map(words, tables))
    assert 0 < len(strips) < amounts.size / 20


def test_another_process_gives_the_same_text_without_the_downloader_or_telemetry():
    script = (
        "import os, pickle, sys; engine, page = pickle.load(sys.stdin.buffer);"
        "assert not {'cv2', 'onnxruntime'} & set(sys.modules); text = engine.read(page);"
        "assert not {'rapidocr', 'scipy'} & set(sys.modules) and os.environ['ORT_DISABLE_TELEMETRY'] == '1';"
        "pickle.dump((engine.identity, text), sys.stdout.buffer)"
    )
    engine, page = Local(), sheet(TABLE[:3])
    environment = os.environ | {"PYTHONHASHSEED": "7", "ORT_DISABLE_TELEMETRY": "0"}
    sent = pickle.dumps((engine, page))
    done = subprocess.run(
        [sys.executable, "-c", script], input=sent, env=environment, capture_output=True, check=True
    )
    assert pickle.loads(done.stdout) == (engine.identity, engine.read(page))


def test_a_missing_model_names_the_fix(monkeypatch):
    monkeypatch.setattr(network, "MODEL", "absent.onnx")
    with pytest.raises(Unavailable, match=r"absent\.onnx is missing; reinstall"):
        network._model.__wrapped__()


@pytest.mark.skipif("LONGLISTBENCH" not in os.environ, reason="set LONGLISTBENCH to its folder")
def test_another_producers_pdf_is_read_word_for_word():
    from longlist.ocr.engines import text_layer
    from longlist.support.pdf import opened

    with opened(Path(os.environ["LONGLISTBENCH"], "pdfs", "ifta_return_schedule_001.pdf")) as pdf:
        texts = Local().read_pages([pdf.pixels(3), pdf.pixels(4)])
        assert [sorted(text.split()) for text in texts] == [
            sorted(text_layer.read(pdf, n).split()) for n in (3, 4)
        ]
