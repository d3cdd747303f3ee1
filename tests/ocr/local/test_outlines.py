"""What the network misreads in clean print, and the outline of the glyph puts right."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.sheets import font, sheet

from longlist.ocr.engines.local import ink, lookalikes
from longlist.ocr.engines.local.accents import restore_accents
from longlist.ocr.engines.local.align import Vote
from longlist.ocr.engines.local.ballot import Ballot, split_words
from longlist.ocr.engines.local.blots import find_blots
from longlist.ocr.engines.local.case import settle_small_rings
from longlist.ocr.engines.local.dots import settle_dots
from longlist.ocr.engines.local.doubts import restore_strokes
from longlist.ocr.engines.local.glyphs import cut, fuse
from longlist.ocr.engines.local.marks import name_marks
from longlist.ocr.engines.local.phrases import dittos
from longlist.ocr.engines.local.shapes import sort_glyphs
from longlist.ocr.engines.local.superscripts import raise_digits

FACES = ["sans", "narrow", "serif", "mono"]


def cut_up(text, face="sans"):
    bitmaps = {}
    return cut(find_blots(ink.separate(sheet([(text,)] * 2, face=face, column=800))), bitmaps), bitmaps


def test_a_double_f_that_is_one_glyph_is_two_letters():
    assert settle_dots(list("ffff"), sort_glyphs(*cut_up("ff f"))) == ["ff", "f"] * 2


def test_an_i_that_touches_two_letters_is_not_lost():
    glyphs, bitmaps = cut_up("xti x")
    joined = fuse(glyphs, bitmaps, np.array([0, 0, 0, 1, 2, 2, 2, 3]))
    assert settle_dots(["xt", "x"] * 2, sort_glyphs(joined, bitmaps)) == ["xti", "x"] * 2


@pytest.mark.parametrize("face", FACES)
def test_a_semicolon_is_told_from_an_i(face):
    shapes = sort_glyphs(*cut_up("d; i d", face))
    assert settle_dots(list("diid" * 2), shapes) == list("d;id" * 2)


@pytest.mark.parametrize("pair", ["if", "it", "ri"])
def test_an_i_that_touches_its_neighbour_is_not_lost(pair):
    glyphs, bitmaps = cut_up(f"{pair} f t r")
    joined = fuse(glyphs, bitmaps, np.array([0, 0, 1, 2, 3, 4, 4, 5, 6, 7]))
    read = [pair.replace("i", ""), *"ftr"] * 2
    assert settle_dots(read, sort_glyphs(joined, bitmaps)) == [pair, *"ftr"] * 2


@pytest.mark.parametrize("face", FACES)
def test_an_accent_that_touches_its_capital_is_restored(face):
    glyphs, bitmaps = cut_up("Ś S É E È", face)
    for key, bitmap in bitmaps.items():
        rows = np.flatnonzero(bitmap.max(axis=1) > 110)
        bitmaps[key] = np.pad(bitmap[rows], ((2, 2), (0, 0)))  # without the gap under the accent
    assert restore_accents(list("SSEEE" * 2), glyphs, sort_glyphs(glyphs, bitmaps)) == list("ŚSÉEÈ" * 2)


@pytest.mark.parametrize("face", FACES)
def test_a_small_o_with_no_letter_beside_it_is_no_zero(face):
    glyphs, bitmaps = cut_up("H o d o . 0 . 1 0", face)
    settled = settle_small_rings(list("Hod0.0.10" * 2), glyphs, sort_glyphs(glyphs, bitmaps))
    assert settled == list("Hodo.0.10" * 2)


@pytest.mark.parametrize("face", FACES)
def test_a_t_that_is_crossed_low_is_a_stroked_l_once_one_has_been_read(face):
    glyphs, bitmaps = cut_up("k ł a t", face)
    ballot = Ballot(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps), list(split_words(glyphs)))
    read = list("ktat" * 2)
    assert restore_strokes(read, ballot) == read
    ballot.votes[ballot.shapes.of[1]].append(Vote("ł", 0.6, after_space=False))
    assert restore_strokes(read, ballot) == list("kłat" * 2)


def test_a_shape_that_is_both_l_and_one_is_a_one_throughout_a_figure():
    text = "2l3 4l5 6l7 8l9 old held mile film ll.0l. l65,85 l"
    glyphs, bitmaps = cut_up(text, "mono")
    read = list(text.replace(" ", "") * 2)
    starts = np.array([at == 0 for word in text.split() * 2 for at in range(len(word))])
    settled = lookalikes.settle(read, starts, glyphs, sort_glyphs(glyphs, bitmaps))
    assert "".join(settled) == "213415617819oldheldmilefilm11.01.165,85l" * 2


@pytest.mark.parametrize(("read", "named"), [("Ö", "Ö"), ("", "☐")])
def test_a_square_letter_with_an_accent_is_no_checkbox(read, named):
    bitmaps = {}
    page = sheet([("     lf",)] * 2, under=lambda pen: pen.rectangle((50, 50, 67, 67), outline=0, width=2))
    glyphs = cut(find_blots(ink.separate(page)), bitmaps)
    ballot = Ballot(glyphs, bitmaps, sort_glyphs(glyphs, bitmaps), list(split_words(glyphs)))
    assert name_marks([read, *"lflf"], ballot)[0] == named


@pytest.mark.parametrize(("size", "is_ditto"), [(10, True), (18, False)])
def test_a_ditto_is_shorter_in_fine_print(size, is_ditto):
    boxes = np.array([(0, 0, 2, 4), (3, 0, 5, 4), (90, 0, 97, size)])
    assert dittos(boxes, np.array([0, 0, 1])).tolist() == [is_ditto, False]


def test_an_l_before_an_apostrophe_is_no_pipe():
    page = sheet([("l  huile",)])
    page[51:58, 57:59] = 0
    bitmaps = {}
    glyphs = cut(find_blots(ink.separate(np.vstack([page] * 2))), bitmaps)
    texts = list("l'huile" * 2)
    assert lookalikes.settle(texts, np.arange(14) % 7 == 0, glyphs, sort_glyphs(glyphs, bitmaps)) == texts


def test_a_footnote_number_is_raised_though_small_print_has_its_shape():
    def under(pen):
        pen.text((78, 59), "2", 0, font(size=16), anchor="ls")
        pen.text((50, 108), "2 2", 0, font(size=16), anchor="ls")

    bitmaps, texts = {}, list("43222")
    glyphs = cut(find_blots(ink.separate(sheet([("43",), ("",)], under=under))), bitmaps)
    shapes = replace(sort_glyphs(glyphs, bitmaps), of=np.array([0, 1, 2, 2, 2]))
    raise_digits(texts, np.zeros(5, bool), glyphs, shapes)
    assert "".join(texts) == "43²22"
