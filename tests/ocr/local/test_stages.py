import numpy as np
from helpers.sheets import sheet

from longlist.ocr.engines.local import ink
from longlist.ocr.engines.local.accents import restore_accents
from longlist.ocr.engines.local.align import align
from longlist.ocr.engines.local.blots import find_blots
from longlist.ocr.engines.local.glyphs import cut
from longlist.ocr.engines.local.network import Character
from longlist.ocr.engines.local.shapes import sort_glyphs
from longlist.ocr.engines.local.touching import part_letters
from longlist.ocr.engines.local.typesetting import Phrase, typeset


def glyphs_of(page):
    bitmaps = {}
    return cut(find_blots(ink.separate(page)), bitmaps), bitmaps


def shared_out(characters, edges):
    boxes = np.array([(left, 0, right, 16) for left, right in edges])
    return align([Character(text, x, 1.0) for text, x in characters], boxes, 16)


def test_a_shape_is_the_same_on_shaded_paper_and_differs_between_characters():
    page = sheet([("3 8 , . 0 O",)] * 2, under=lambda pen: pen.rectangle((0, 80, 400, 125), fill=225))
    shapes = sort_glyphs(*glyphs_of(page))
    assert shapes.of[:6].tolist() == shapes.of[6:].tolist()
    assert len(shapes) == 6


def test_the_parts_of_a_letter_are_one_glyph():
    glyphs, _ = glyphs_of(sheet([("mañana: Zoë is",)]))
    assert len(glyphs) == len("mañana:Zoëis")


def test_an_accent_that_the_network_left_out_is_restored_from_its_outline():
    glyphs, bitmaps = glyphs_of(sheet([("ś s ż ź z à ü",)] * 2))
    restored = restore_accents(list("sszzzau" * 2), glyphs, sort_glyphs(glyphs, bitmaps))
    assert restored == list("śsżźzàü" * 2)


def test_touching_letters_are_parted_into_the_bitmaps_seen_elsewhere():
    page = sheet([("O 8 O 8",), ("O",)])
    eight = glyphs_of(page)[0].box[1]
    (left, top, right, bottom), after = eight, glyphs_of(page)[0].box[0, 2]
    under = page[top + 38 : bottom + 42, after - 2 : after + right - left + 2]
    under[:] = under * (page[top - 2 : bottom + 2, left - 2 : right + 2] / 255)
    glyphs, bitmaps = glyphs_of(page)
    assert len(glyphs) == 5
    assert part_letters(glyphs, bitmaps).bitmap.tolist() == glyphs.bitmap[:2].tolist() * 3


def test_touching_letters_share_a_glyph_and_spaces_fall_between_glyphs():
    read = shared_out([("a", 5), ("v", 16), (" ", 25), ("e", 36)], [(0, 21), (30, 40)])
    assert [(vote.text, vote.after_space) for vote in read] == [("av", False), ("e", True)]


def test_a_broken_letter_goes_to_its_largest_piece():
    read = shared_out([("w", 3), ("a", 22)], [(0, 4), (4, 15), (18, 28)])
    assert [vote.text for vote in read] == ["", "w", "a"]


def test_a_column_moves_as_one_when_a_cell_before_it_needs_room():
    cells = [("i" * 20, 0, 0, 80), ("A", 0, 120, 130), ("WWWW", 1, 0, 90), ("B", 1, 120, 130)]
    first, second = typeset([Phrase(*cell, baseline=30 * cell[1], size=16) for cell in cells]).splitlines()
    assert first.index("A") == second.index("B") == 22


def test_a_bold_stem_is_not_parted_into_two_thin_ones():
    page = np.full((100, 200), 255, np.uint8)
    for left, width in ((20, 2), (30, 2), (40, 2), (50, 4), (62, 3), (74, 5)):
        page[40:57, left : left + width] = 0
    glyphs, bitmaps = glyphs_of(page)
    assert len(part_letters(glyphs, bitmaps)) == len(glyphs) == 6


def test_an_h_is_not_parted_into_two_stems_and_a_hyphen():
    page = np.full((100, 200), 255, np.uint8)
    for left in (20, 45, 70, 81):
        page[40:57, left : left + 3] = 0
    for left in (30, 55, 73):
        page[47:50, left : left + 8] = 0
    glyphs, bitmaps = glyphs_of(page)
    assert len(part_letters(glyphs, bitmaps)) == len(glyphs) == 5
