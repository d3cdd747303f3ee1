"""Pages on which an engine is tempted to write what is not printed, or to lose what is."""

import re

import cv2
import numpy as np
import pytest
from helpers.sheets import LINE, font, sheet, words
from PIL import Image, ImageDraw

from longlist.generator.paper.devices.profiles import PROFILES
from longlist.generator.paper.devices.scanner import degrade
from longlist.ocr.engines.local import Local, ink
from longlist.ocr.engines.local.blots import find_blots
from longlist.ocr.engines.local.glyphs import cut
from longlist.ocr.engines.local.sheet import flatten
from longlist.support.pdf import opened


def typed(*lines, face="Times-Roman", size=6):
    """A PDF's pixels, from lines that are each a left, a baseline and a text."""
    text = " ".join(f"BT /F {size} Tf {x} {y} Td ({line}) Tj ET" for x, y, line in lines)
    pdf = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj "
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R"
        f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/{face}>>>>>>>>endobj "
        f"4 0 obj<</Length {len(text)}>>stream\n{text}\nendstream endobj trailer<</Root 1 0 R>>"
    )
    with opened(pdf.encode()) as document:
        return document.pixels(1)


def phrase_lengths(page):
    return np.bincount(cut(find_blots(ink.separate(page)), {}).phrase).tolist()


def test_digits_that_break_in_small_type_are_not_doubled():
    lines = ["Storage of 300.50 is charged on the goods each month", "A second copy costs 10.00 or more"]
    assert words(Local().read(typed((20, 70, lines[0]), (20, 56, lines[1])))) == words("\n".join(lines))


def test_letters_that_break_in_uneven_ink_are_not_doubled():
    rows = [("the other shipment had been held",), ("behind the northern harbour",)]
    page = sheet(rows, face="serif", column=450)
    blotches = cv2.resize(np.random.default_rng(3).uniform(0.45, 1, (40, 130)), page.shape[::-1])
    page = (235 - cv2.GaussianBlur(255 - page, (0, 0), 0.9) * blotches * 0.9).astype(np.uint8)
    assert words(Local().read(page)) == words(rows)


def test_a_leader_takes_no_space_and_no_full_stop_from_its_line():
    page = typed(
        (20, 70, "Travel meals " + ". " * 20), (200, 70, "959.5"),
        (20, 56, "Elm Road Inc. " + "." * 40), (200, 56, "1.250,5"),
        face="Helvetica",
    )  # fmt: skip
    first, second = filter(None, Local().read(page).splitlines())
    assert re.fullmatch(r"Travel meals( \.){10,20} +959\.5", first)
    assert re.fullmatch(r"Elm Road Inc\. \.{20,40} +1\.250,5", second)


def test_a_close_leader_does_not_push_its_row_out_of_its_columns():
    page = typed(
        (20, 70, "WASHERS " + "." * 85), (200, 70, "KG"), (20, 62, "BOLTS"), (208, 62, "BOX"),
        face="Helvetica",
    )  # fmt: skip
    first, second = Local().read(page).splitlines()
    assert 0 < second.index("BOX") - first.index("KG") <= 4


def test_a_row_of_accents_is_not_a_leader():
    glyphs = cut(find_blots(ink.separate(sheet([("ééééé", "e")]))), {})
    *accented, bare = glyphs.box[:, 3] - glyphs.box[:, 1]
    assert len(accented) == 5
    assert min(accented) > bare + 2


def test_the_dot_of_a_semicolon_is_not_dust():
    page = sheet([("grip; size", "grip, size")], face="serif")
    page = degrade(page, PROFILES["clean"], np.random.default_rng(0))
    assert words(Local().read(page)) == [["grip;", "size", "grip,", "size"]]


def test_a_short_rule_neither_joins_lines_of_small_print_nor_is_read():
    lines = ["Refers to frames and other parts", "Counts are not sales"]
    page = typed((20, 70, lines[0]), (20, 63.5, lines[1])).copy()
    page[71:103, 47:49] = 0
    assert words(Local().read(page)) == words("\n".join(lines))


def test_lines_stay_apart_where_their_letters_touch():
    page = np.full((100, 200), 255, np.uint8)
    for top in (30, 48):
        for left in range(20, 140, 12):
            page[top : top + 14, left : left + 8] = 0
            page[top + 2 : top + 12, left + 2 : left + 6] = 255
    page[44:48, 70] = 0
    assert phrase_lengths(page) == [10, 10]


def test_the_teeth_of_a_comb_and_a_rule_that_ends_in_the_air_are_not_glyphs():
    page = sheet([("4 0 7 1",), ("Paid",)])
    page[77:79, 40:300] = 0
    for left in range(44, 130, 17):
        page[67:77, left : left + 2] = 0
    page[79:112, 110:112] = 0
    assert phrase_lengths(page) == [4, 4]


def test_signs_and_marks_are_not_taken_for_letters_or_digits():
    def under(pen):
        pen.text((423, 100), "2", 0, font(size=14), anchor="ls")
        pen.rectangle((350, 128, 374, 152), outline=0, width=2)
        pen.line((355, 133, 369, 147), 0, 2)
        pen.line((355, 147, 369, 133), 0, 2)

    page = sheet([("Fee", ""), ("Tax", "115.43"), ("Paid", "")], under=under)
    rupee = sheet([("", "₹ 4,250")], face="mono")
    page[:80, 300:] = rupee[:80, 300:]
    assert words(Local().read(page)) == [["Fee", "₹", "4,250"], ["Tax", "115.43", "²"], ["Paid", "☒"]]


def test_a_ditto_mark_stays_in_its_row():
    rows = [("20/12", "Cheque"), ('"', "Transfer")]
    assert words(Local().read(sheet(rows))) == words(rows)


@pytest.mark.parametrize(
    ("size", "height", "shades"), [(5.5, 3, (90, 170, 40)), (8, 6, (140, 0, 190, 160, 0, 170))]
)
def test_a_ditto_mark_is_read_though_its_strokes_touch(size, height, shades):
    page = typed(
        (20, 70, "12/23"), (60, 70, "Check"), (60, 60, "Deposit"), face="Helvetica", size=size
    ).copy()
    top = 111 - round(2 * size)
    page[top : top + height, 60 : 60 + len(shades)] = shades
    assert words(Local().read(np.vstack([page] * 2))) == [["12/23", "Check"], ['"', "Deposit"]] * 2


def test_specks_on_a_fax_are_not_signs_or_stops():
    rows = [("Unit", f"{1917.25 + 811.5 * n:,.2f}") for n in range(5)] + [("Refund", "-42.10")]
    page = sheet(rows)
    for row in range(5):
        for x, rise in ((344, 7), (343, 1), (200, 5), (600, 9))[row % 2 :: 2]:
            cv2.circle(page, (x, 68 + LINE * row - rise), 1, 0, -1)
    device = PROFILES["fax"]
    page = degrade(page, type(device)(**vars(device) | {"specks": 0}), np.random.default_rng(0))
    assert words(Local().read(np.where(page > 150, 255, 0).astype(np.uint8))) == words(rows)


@pytest.mark.parametrize("desk", [60, 150])
def test_a_photographed_sheet_is_laid_flat(desk):
    paper = Image.new("L", (800, 600), 230)
    ImageDraw.Draw(paper).line((60, 150, 740, 150), 0, 3)
    ImageDraw.Draw(paper).line((60, 480, 740, 480), 0, 3)
    corners = np.float32([(0, 0), (800, 0), (800, 600), (0, 600)])
    view = cv2.getPerspectiveTransform(corners, np.float32([(90, 70), (880, 40), (930, 740), (50, 660)]))
    flat = flatten(cv2.warpPerspective(np.array(paper), view, (1000, 800), borderValue=desk))
    for half in np.array_split(flat, 2):
        assert np.ptp(half[:, 100:-100].argmin(axis=0)) <= 4


@pytest.mark.parametrize("size", [9.5, 10.5])
def test_a_round_capital_is_no_checkbox(size):
    lines = ["Quarry Bend Haulage, Ogden", "Open since October"]
    page = typed((20, 70, lines[0]), (20, 50, lines[1]), face="Helvetica-Bold", size=size)
    assert words(Local().read(page)) == words("\n".join(lines))


def test_a_tight_cell_under_a_dark_heading_is_not_part_of_it():
    def under(pen):
        pen.rectangle((44, 40, 500, 86), 70)
        pen.rectangle((44, 86, 143, 114), outline=0, width=2)

    rows = [("Total",), ("2279.25",)]
    assert words(Local().read(sheet(rows, column=500, under=under, colours={0: 255}))) == words(rows)


def test_a_typewriters_comma_has_no_space_after_it():
    amounts = ["636,61", "76,00", "7746,62", "12678,08", "73868,69", "77614,51"]
    page = np.full((330, 300), 255, np.uint8)
    for row, amount in enumerate(amounts):
        line = sheet([(amount,)], face="mono")[40:80, :300]
        comma = 50 + 14 * amount.index(",")
        line[:, comma : comma + 14] = np.roll(line[:, comma : comma + 14], -2, axis=1)
        page[40 + LINE * row : 80 + LINE * row] = line
    assert Local().read(page).split() == amounts


def test_lines_that_a_blot_ties_together_are_parted():
    page = np.full((120, 300), 255, np.uint8)
    for top in (30, 46, 62):
        for left in range(20, 260, 12):
            page[top : top + 12, left : left + 8] = 0
            page[top + 2 : top + 10, left + 2 : left + 6] = 255
    page[34:54, 260:266] = page[50:70, 10:16] = page[30:58, 268:276] = 0
    glyphs = cut(find_blots(ink.separate(page)), {})
    assert np.unique(glyphs.baseline).tolist() == [42, 58, 74]
    assert np.unique(glyphs.size).tolist() == [12]
