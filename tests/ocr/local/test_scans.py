"""What a scanner or a fax does to a page, and the stages that undo it."""

import cv2
import numpy as np
import pytest
from helpers.sheets import LINE, sheet, words

from longlist.ocr.engines.local import Local, ballot, ink, network
from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.ballot import Ballot
from longlist.ocr.engines.local.blots import find_blots
from longlist.ocr.engines.local.decimals import settle_decimals
from longlist.ocr.engines.local.doubts import settle_doubts
from longlist.ocr.engines.local.glyphs import cut
from longlist.ocr.engines.local.lookalikes import mend_words, settle
from longlist.ocr.engines.local.phrases import mend_rows, rows
from longlist.ocr.engines.local.rereading import reread
from longlist.ocr.engines.local.shapes import sort_glyphs
from longlist.ocr.engines.local.stops import restore_signs, settle_stops


def scanned(page, *, seed=0, blur=0.7, is_fax=False):
    def turned(image, degrees):
        turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
        return cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_CUBIC, borderValue=255)

    grey = cv2.GaussianBlur(turned(page, 0.8), (0, 0), blur).astype(float)
    noise = np.random.default_rng(seed).normal(0, 12 if is_fax else 3, page.shape)
    grey = np.where(grey * 1.14 + noise > 200, 255, 0) if is_fax else grey * 0.95 + noise
    return turned(grey.clip(0, 255).astype(np.uint8), -0.8)


def glyphs_of(page):
    bitmaps = {}
    glyphs = cut(find_blots(ink.separate(page)), bitmaps)
    assert glyphs.scanned.all()
    return glyphs, bitmaps


def voted(page, text, confidences):
    """A ballot in which each glyph was read as its character of the text."""
    glyphs, bitmaps = glyphs_of(page)
    found = Ballot(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps), [range(len(glyphs))])
    votes = [Vote(char, confidences.get(at, 1), False) for at, char in enumerate(text)]
    for shape, vote in zip(found.shapes.of, votes, strict=True):
        found.votes[shape].append(vote)
    return votes, found


@pytest.mark.parametrize("grey", [80, 130])
def test_the_ragged_rules_of_a_fax_leave_nothing_and_take_no_letter(grey):
    def under(pen):
        for row in range(4):
            pen.line((40, 38 + LINE * row, 640, 38 + LINE * row), grey)
        for x in (40, 340, 640):
            pen.line((x, 38, x, 38 + LINE * 3), 80)

    table = [("S j o", "4 , 7"), ("B a g", "1 0 9"), ("H e n", "3 8 5")]
    glyphs, _ = glyphs_of(scanned(sheet(table, under=under), blur=0.6, is_fax=True))
    assert np.bincount(glyphs.phrase).tolist() == [3] * 6


def test_a_comma_just_over_a_rule_is_no_stub():
    page = np.full((80, 200), 255, np.uint8)
    page[20:38, 30:40] = page[20:38, 52:62] = page[35:43, 44:47] = page[45:47, 10:190] = 0
    assert len(cut(find_blots(ink.separate(page)), {})) == 3


def test_a_ditto_mark_that_blur_has_made_one_blot_stays_in_its_row():
    table = [("20/12", "Cheque"), ('"', "Transfer")]
    assert words(Local().read(scanned(sheet(table), blur=1))) == words(table)


def test_the_ends_of_a_bent_row_are_joined_and_lines_over_one_another_are_not():
    extent = np.array([(left, 0, left + 80, 0) for left in (0, 200, 400, 600, 600)])
    baseline, size = np.array([100.0, 104, 108, 112, 122]), np.full(5, 16.0)
    assert mend_rows(rows(baseline, size), extent, baseline, size).tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("face", ["sans", "serif", "mono"])
def test_commas_and_points_are_told_by_their_ink(face):
    glyphs, bitmaps = glyphs_of(scanned(sheet([("3,85.96",)], face=face)))
    texts = list("3.85,96")
    settle_stops(texts, glyphs, bitmaps)
    assert "".join(texts) == "3,85.96"


@pytest.mark.parametrize(
    ("column", "last"),
    [
        (["4.10", "7.25", "9.80", "3,45"], "3.45"),
        (["4,10", "7,25", "9,80", "3.45"], "3,45"),
        (["8,204.10", "6,317.25", "5,029.80", "1.357,44"], "1,357.44"),
        (["4.10", "7.25", "3,45"], "3,45"),  # too few
        (["4.10", "7,25", "9.80", "3,45"], "3,45"),  # They disagree.
        (["4,10", "7,25", "9,80", "3.456"], "3.456"),
        (["4,10", "7,25", "9,80", "3.04.25"], "3.04.25"),
        (["4,10", "7,25", "9,80", "3.45dues"], "3.45dues"),
    ],
)
def test_a_column_of_amounts_settles_its_decimal_mark(column, last):
    glyphs = cut(find_blots(ink.separate(sheet([(text,) for text in column], face="mono"))), {})
    texts = list("".join(column))
    settle_decimals(texts, np.diff(glyphs.phrase, prepend=-1) > 0, glyphs)
    assert "".join(texts) == "".join([*column[:-1], last])


def test_a_long_word_of_blurred_fine_print_is_no_rule():
    page = np.full((80, 200), 255, np.uint8)
    page[30:38, 40:130] = 205
    page[30:38, 40:130:3] = 60
    page[60:62, 40:130] = 205
    found = ink.separate(page)
    assert found.text[30:38, 40:130].min() == 50
    assert not found.text[50:].any()


def test_a_divider_beside_a_figure_is_no_digit_though_its_row_has_other_dirt():
    page = sheet([("1 5 4",)], column=600)
    page[43:77, 105:107] = page[47:77, 500:510] = 0
    glyphs, _ = glyphs_of(scanned(page, blur=0.4))
    assert np.bincount(glyphs.phrase).tolist() == [3, 1]


def test_a_doubtful_stroked_l_is_plain_in_a_language_without_accents():
    page = scanned(sheet([("p l u g",) * 5] * 14, column=100))
    assert "".join(settle_doubts(*voted(page, "pług" + "plug" * 69, {1: 0.7}))) == "plug" * 70


def test_a_minus_sign_that_runs_into_a_four_is_restored():
    page = sheet([("47", "47")], under=lambda pen: pen.line((44, 62, 53, 62), 0, 2))
    glyphs, bitmaps = glyphs_of(scanned(page, blur=0.4))
    texts = list("4747")
    restore_signs(texts, glyphs, bitmaps)
    assert texts == ["-4", "7", "4", "7"]


def test_a_doubtful_letter_is_what_its_likes_are_and_a_sure_one_stands():
    page = scanned(sheet([("h h h h h h h h h h",)]))
    assert "".join(settle_doubts(*voted(page, "hhhnhhhhhb", {3: 0.55}))) == "hhhhhhhhhb"


def test_a_stroked_l_is_told_from_t_by_its_crossing():
    page = scanned(sheet([("ł s t a ł e",)]))
    assert "".join(settle_doubts(*voted(page, "łstate", {}))) == "łstałe"


def test_a_doubtful_word_is_read_again():
    votes = reread(*voted(scanned(sheet([("BA9749",)])), "8A9749", {0: 0.6}))
    assert "".join(vote.text for vote in votes) == "BA9749"


def test_a_speck_is_no_accent():
    page = sheet([("i i é e",)])
    right = np.flatnonzero(page.min(axis=0) < 128)[-1]
    page[52:54, right - 5 : right - 3] = 0
    votes, found = voted(scanned(page, blur=0.4), "iiéé", {2: 0.95, 3: 0.95})
    assert "".join(settle_doubts(votes, found)) == "iiée"


def test_where_accents_are_usual_they_are_kept_and_completed():
    page = scanned(sheet([("ś ą ó a Ś r u b ą ó w",)]))
    assert "".join(settle_doubts(*voted(page, "śąóaŚrubaòw", {4: 0.7, 8: 0.7, 9: 0.7}))) == "śąóaŚrubąów"


def test_only_a_figure_loses_its_letters():
    texts = list("288Q3,29LS6236l4R7Q41")
    mend_words(texts, np.isin(np.arange(len(texts)), (0, 8, 16)))
    assert "".join(texts) == "28803,29LS623614R7Q41"


@pytest.mark.parametrize("is_fax", [False, True])
def test_spaces_stops_and_lookalikes_survive_a_scan(is_fax):
    table = [
        ("Zlecenie stałe sp. z o.o.", "17 173,62"),
        ("Wpłata; liability Outside", "1 233,51"),
        ("Ian T. Grant, Jan 15, 2023", "41 176,82"),
    ]
    assert words(Local().read(scanned(sheet(table, column=400), blur=0.6, is_fax=is_fax))) == words(table)


def test_a_long_scan_is_mostly_spelled_from_its_shapes(monkeypatch):
    strips = []
    monkeypatch.setattr(ballot, "recognise", lambda *strip: strips.append(strip) or network.recognise(*strip))
    table = [[f"{n}" for n in row] for row in np.random.default_rng(1).integers(10**4, 10**5, size=(30, 4))]
    assert words(Local().read(scanned(sheet(table, face="mono", column=150)))) == words(table)
    assert len(strips) < 40


def test_scans_and_clean_pages_keep_their_places_in_one_run():
    clean, other = sheet([("Paid 1,250.00",)] * 3), scanned(sheet([("Refund 42.10",)]))
    texts = Local().read_pages([clean, other, clean])
    assert [words(text)[0] for text in texts] == [
        ["Paid", "1,250.00"],
        ["Refund", "42.10"],
        ["Paid", "1,250.00"],
    ]


def test_a_pipe_beside_one_digit_is_no_second_digit():
    def under(pen):
        for top in (50, 90):
            pen.rectangle((68, top, 69, top + 22), 0)

    bitmaps = {}
    glyphs = cut(find_blots(ink.separate(sheet([("1",)] * 2, under=under))), bitmaps)
    settled = settle(list("1111"), np.array([True, False] * 2), glyphs, sort_glyphs(glyphs, bitmaps))
    assert settled == list("1|1|")
