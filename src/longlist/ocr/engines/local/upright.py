"""Find which way up a page is, and cut it into glyphs that way."""

import numpy as np

from longlist.ocr.engines.local import ink
from longlist.ocr.engines.local.arrays import Image, runs
from longlist.ocr.engines.local.blots import find_blots
from longlist.ocr.engines.local.glyphs import HIGH, LOW, Bitmaps, Glyphs, cut, draw
from longlist.ocr.engines.local.network import recognise
from longlist.ocr.engines.local.phrases import is_sideways
from longlist.ocr.engines.local.sheet import flatten

SMALLEST_PAGE = 8  # pixels
LOW_PER_HIGH, SIDEWAYS_LEAD = 2, 8  # low marks to each high one when upright, and how many more once turned
LEGIBLE, TURNING_GAIN = 0.97, 0.05  # mean confidence
FAMILIAR = 0.8  # the share of a page's glyphs that earlier pages, set upright, have shown to the pixel
SPARE_BYTES = 31 << 20
SAMPLE_PHRASES, SAMPLE_GLYPHS = 4, 12


def cut_upright(page: Image, bitmaps: Bitmaps) -> Glyphs | None:
    """The glyphs of a page that may be skewed, sideways or upside down; None if it is blank."""
    if min(page.shape) < SMALLEST_PAGE:
        return None
    # glibc keeps in hand twice the largest block that was freed, under 32 MB. With less, every step below
    # would get its arrays afresh from the system, which costs a quarter of the time.
    np.empty(SPARE_BYTES, np.uint8)
    page = ink.trimmed(ink.level(flatten(page)))
    blots = find_blots(ink.separate(page))
    if sideways := is_sideways(blots.box):
        page = np.ascontiguousarray(np.rot90(page, -1))
        blots = find_blots(ink.separate(page))
    known = set(bitmaps)
    glyphs = cut(blots, bitmaps)
    if glyphs is None or sum(map(known.__contains__, glyphs.bitmap.tolist())) > FAMILIAR * len(glyphs):
        return glyphs
    # Points and commas far outnumber quotation marks, which usually settles it without the network.
    low, high = (int(np.count_nonzero(glyphs.place == place)) for place in (LOW, HIGH))
    if low > LOW_PER_HIGH * high + (SIDEWAYS_LEAD if sideways else 0):
        return glyphs
    legibility = _legibility(glyphs, bitmaps)
    if legibility > LEGIBLE and not sideways and high <= low:
        return glyphs
    turned = cut(find_blots(ink.separate(np.ascontiguousarray(page[::-1, ::-1]))), bitmaps)
    if turned is not None and _legibility(turned, bitmaps) > legibility + (0 if sideways else TURNING_GAIN):
        glyphs = turned
    for key in bitmaps.keys() - known - set(glyphs.bitmap.tolist()):  # Those of the wrong way up.
        del bitmaps[key]
    return glyphs


def _legibility(glyphs: Glyphs, bitmaps: Bitmaps) -> float:
    """How sure the network is of the start of a few phrases, chosen for their variety of glyphs."""
    starts = (span[:SAMPLE_GLYPHS] for span in runs(glyphs.phrase))
    varied = sorted(starts, key=lambda span: -len(set(glyphs.bitmap[span.start : span.stop].tolist())))
    spans = varied[:SAMPLE_PHRASES]
    beliefs = [
        [char.confidence for char in recognise(draw(glyphs, bitmaps, span)[0]) if char.text != " "]
        for span in spans
    ]
    expected = sum(max(len(span), len(found)) for span, found in zip(spans, beliefs, strict=True))
    return sum(map(sum, beliefs)) / expected
