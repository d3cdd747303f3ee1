"""Reading a PDF as the proof needs it: what text and ink stand in a box."""

import ctypes
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c
from numpy.typing import NDArray

from longlist.corpus.document import Box
from longlist.generator.markup.marks import SCHEME
from longlist.generator.prove.proof import Sighting
from longlist.support.pdf import draw

SCALE = 2  # pixels a point
CONTRAST = 56  # grey levels, of 255, between ink and its surroundings
SMALLEST = 2.2  # points: the largest letter of a legible value
BLEED = 0.5  # points by which a box may pass the edge of the page
WATERMARK_HEIGHT = 20  # points: no shorter glyph is taken for a watermark's
DIAGONAL = 0.3  # the sine of twice a glyph's angle, past which it is neither level nor upright
PILED = 0.5  # the share of the larger of two neighbouring glyphs that they may have in common
ASCENT, DESCENT = 0.9, 0.25  # ems above and below the baseline that a value's box takes in

Boxes = NDArray[np.float64]


class Content(NamedTuple):
    """The text in a box, what keeps it from being read there if anything, and the box of just that text."""

    text: str
    fault: str | None
    box: Box


def sight(pdf: bytes, numbers: range, links: Sequence[Sequence[tuple[str, Box]]]) -> list[Sighting]:
    """What stands at each mark among the links of each page. `numbers` are the pages' own in the document."""
    sightings = []
    with pdfium.PdfDocument(pdf) as document:
        for number, page, found in zip(numbers, document, links, strict=True):
            marks = [(address, box) for address, box in found if address.startswith(SCHEME)]
            contents = read_boxes(page, [box for _, box in marks])
            for (address, _), (text, fault, box) in zip(marks, contents, strict=True):
                sightings.append(Sighting(int(address.removeprefix(SCHEME)), number, box, text, fault))
            page.close()
    return sightings


def read_boxes(page: pdfium.PdfPage, boxes: Sequence[Box], *, text_layer: bool = True) -> list[Content]:
    """What each box holds. Without a text layer, only that the box is on the page and has ink can be checked."""
    if not boxes:
        return []
    areas = np.array(boxes)
    width, height = page.get_size()
    outside = np.asarray(
        ((areas[:, :2] < -BLEED) | (areas[:, 2:] > (width + BLEED, height + BLEED))).any(axis=1)
    )
    edges = _edges(page)
    if not text_layer:
        faults = np.where(outside, "off the page", np.where(_count(edges, areas) > 0, "", "invisible"))
        return [Content("", str(fault) or None, box) for fault, box in zip(faults, boxes, strict=True)]

    textpage = page.get_textpage()
    text, indices, corners = _glyphs(textpage)
    glyphs = _as_displayed(page, corners)
    inked = _inked(edges, glyphs).tolist()
    x, y = (glyphs[:, 0] + glyphs[:, 2]) / 2, (glyphs[:, 1] + glyphs[:, 3]) / 2
    within = (x > areas[:, :1]) & (x < areas[:, 2:3]) & (y > areas[:, 1:2]) & (y < areas[:, 3:])
    members: list[list[int]] = [[] for _ in boxes]
    for area, glyph in zip(*(axis.tolist() for axis in np.nonzero(within)), strict=True):
        members[area].append(glyph)
    crossed = _crossed(glyphs, within, members).tolist()
    sizes = (glyphs[:, 2:] - glyphs[:, :2]).max(axis=1, initial=0).tolist()

    filled = [own for own in members if own]
    lines = iter(_as_displayed(page, _lines(textpage, indices, corners, filled)).round(1).tolist())
    textpage.close()

    contents = []
    for number, own in enumerate(members):
        found = "".join([text[indices[glyph]] for glyph in own])
        visible = sum([inked[glyph] for glyph in own])
        fault = None
        if outside[number]:
            fault = "off the page"
        elif not own:
            pass
        elif crossed[number] or own[-1] - own[0] >= len(own):
            fault = "overprinted"
        elif not visible or (
            max([sizes[glyph] for glyph in own]) < SMALLEST and any(map(str.isalnum, found))
        ):
            fault = "invisible"
        elif visible < len(own):
            fault = "clipped"
        else:  # with its spaces
            found = " ".join(text[indices[own[0]] : indices[own[-1]] + 1].replace("\0", "").split())
        contents.append(Content(found, fault, tuple(next(lines)) if own else boxes[number]))
    return contents


def _glyphs(textpage: pdfium.PdfTextPage) -> tuple[str, list[int], Boxes]:
    """The page's text, and the index and tight box of each character in it that should leave ink."""
    handle, get_box, count = textpage.raw, c.FPDFText_GetCharBox, textpage.count_chars()
    text = textpage.get_text_range()
    if len(text) != count:
        text = "".join(chr(c.FPDFText_GetUnicode(handle, index)) for index in range(count))
    characters = list(re.sub("[\x02\ufffe]", "-", text))  # how PDFium reports a hyphen at the end of a line
    left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
    pointers = [ctypes.pointer(side) for side in sides]
    indices, corners = list[int](), list[float]()
    for index, character in enumerate(characters):
        if character.isspace():
            continue
        get_box(handle, index, *pointers)
        if top.value - bottom.value > WATERMARK_HEIGHT and _is_watermark(handle, index):
            characters[index] = "\0"
            continue
        indices.append(index)
        corners += left.value, bottom.value, right.value, top.value
    return "".join(characters), indices, np.array(corners).reshape(-1, 4)


def _lines(
    textpage: pdfium.PdfTextPage, indices: list[int], corners: Boxes, members: list[list[int]]
) -> Boxes:
    """A box for each run of glyphs: as long as its ink, and as tall as a line of its type, whichever way it runs."""
    if not members:
        return corners[:0]
    handle, x, y, matrix = textpage.raw, ctypes.c_double(), ctypes.c_double(), c.FS_MATRIX()
    starts = []
    for own in members:
        index = indices[own[0]]
        c.FPDFText_GetCharOrigin(handle, index, x, y)
        c.FPDFText_GetMatrix(handle, index, matrix)
        size = c.FPDFText_GetFontSize(handle, index)
        starts.append((x.value, y.value, matrix.c * size, matrix.d * size))
    origin, upwards = np.hsplit(np.array(starts), 2)
    ends = origin + ASCENT * upwards, origin - DESCENT * upwards
    low, high = _bounds(corners, members)
    return np.hstack([np.minimum.reduce([low, *ends]), np.maximum.reduce([high, *ends])])


def _bounds(glyphs: Boxes, members: list[list[int]]) -> tuple[Boxes, Boxes]:
    own = glyphs[[glyph for run in members for glyph in run]]
    starts = np.cumsum([0, *map(len, members[:-1])])
    return np.minimum.reduceat(own[:, :2], starts), np.maximum.reduceat(own[:, 2:], starts)


def _is_watermark(textpage: Any, index: int) -> bool:
    """Whether a character is diagonal and too pale to hide what lies over it."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    c.FPDFText_GetFillColor(textpage, index, red, green, blue, alpha)
    is_pale = (255 - min(red.value, green.value, blue.value)) * alpha.value / 255 < CONTRAST
    return is_pale and abs(math.sin(2 * c.FPDFText_GetCharAngle(textpage, index))) > DIAGONAL


def _as_displayed(page: pdfium.PdfPage, corners: Boxes) -> Boxes:
    _, _, width, height = page.get_mediabox()
    left, bottom, right, top = corners.T
    turned = {
        0: (left, height - top, right, height - bottom),
        90: (bottom, left, top, right),
        180: (width - right, bottom, width - left, top),
        270: (height - top, width - right, height - bottom, width - left),
    }
    return np.stack(turned[page.get_rotation()], axis=1)


def _edges(page: pdfium.PdfPage) -> NDArray[Any]:
    """A summed-area table of the pixels where ink meets paper, whichever of the two is darker."""
    pixels = draw(page, SCALE, grey=True, annotations=False)
    gradient = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cv2.integral(cv2.threshold(gradient, CONTRAST, 1, cv2.THRESH_BINARY)[1])


def _count(edges: NDArray[Any], boxes: Boxes) -> NDArray[Any]:
    limits = np.array(edges.shape[::-1]) - 1
    left, top = np.clip(np.floor(boxes[:, :2] * SCALE), 0, limits).astype(int).T
    right, bottom = np.clip(np.ceil(boxes[:, 2:] * SCALE), 0, limits).astype(int).T
    return edges[bottom, right] - edges[top, right] - edges[bottom, left] + edges[top, left]  # type: ignore[no-any-return]


def _inked(edges: NDArray[Any], glyphs: Boxes) -> NDArray[np.bool_]:
    """Whether ink reaches all four sides of each glyph's box, as it does unless the glyph is cut."""
    inked = np.ones(len(glyphs), bool)
    for side, opposite, inwards in ((0, 2, 1), (2, 0, -1), (1, 3, 1), (3, 1, -1)):
        # Glyphs are snapped to pixels and thin tips fade, so look a pixel further out, and at least two in.
        strips = glyphs + np.array([-1, -1, 1, 1]) / SCALE
        depth = np.maximum(abs(glyphs[:, opposite] - glyphs[:, side]) / 4, 2 / SCALE)
        strips[:, opposite] = glyphs[:, side] + inwards * depth
        inked &= _count(edges, strips) > 0
    return inked


def _crossed(glyphs: Boxes, within: NDArray[np.bool_], members: list[list[int]]) -> NDArray[np.bool_]:
    """Whether other text reaches into each value's ink, or the value's own glyphs lie on one another."""
    crossed = np.zeros(len(members), bool)
    filled = [number for number, own in enumerate(members) if own]
    if not filled:
        return crossed
    runs = [members[number] for number in filled]
    low, high = _bounds(glyphs, runs)
    margin = np.minimum(1, (high - low) / 3)  # neighbouring glyphs may overhang a little
    low, high = low + margin, high - margin
    meets = (glyphs[:, 2] > low[:, :1]) & (glyphs[:, 0] < high[:, :1])
    meets &= (glyphs[:, 3] > low[:, 1:]) & (glyphs[:, 1] < high[:, 1:])
    crossed[filled] = (meets & ~within[filled]).any(axis=1)

    own, starts = glyphs[[glyph for run in runs for glyph in run]], np.cumsum([0, *map(len, runs[:-1])])
    common = np.minimum(own[1:, 2:], own[:-1, 2:]) - np.maximum(own[1:, :2], own[:-1, :2])
    sizes = (own[:, 2:] - own[:, :2]).prod(axis=1)
    piled = np.append(False, common.clip(0).prod(axis=1) > PILED * np.maximum(sizes[1:], sizes[:-1]))
    piled[starts] = False
    crossed[filled] |= np.logical_or.reduceat(piled, starts)
    return crossed
