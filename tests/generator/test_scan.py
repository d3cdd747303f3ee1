import io
from dataclasses import replace

import numpy as np
import pytest
from helpers.printed import WIDTH, origin, printed
from pypdf import PdfReader, PdfWriter

from longlist import Document, Error, Evidence, transcribe
from longlist.corpus.document import Decoy, Fragment
from longlist.generator.paper.scan import PROFILES, scan
from longlist.support.pdf import opened


@pytest.fixture(scope="module")
def document():
    """One word far from the middle of an upright page, and of a turned page of another size."""
    writer = PdfWriter()
    for options in ({"size": (500, 300)}, {"size": (400, 200), "rotate": 90}):
        writer.append(PdfReader(io.BytesIO(printed("MMMM", **options))))
    writer.write(pdf := io.BytesIO())
    x, y = origin(0)
    evidence = Evidence(0, "name", 1, (x, y - 7, x + 4 * WIDTH, y), "MMMM")
    decoy = Decoy("total", {}, (Fragment("name", 2, (200 - y, x, 207 - y, x + 4 * WIDTH), "MMMM"),))
    return Document("d", "f", 2, (), pdf.getvalue(), [{}], (evidence,), (decoy,), {}, "", "", {"stale": ""})


def ink(pdf, part):
    """The centre of the ink around a box, relative to the box's own, in points."""
    left, top, right, bottom = (round(edge * 200 / 72) for edge in part.box)
    with opened(pdf) as pages:
        dark = pages.pixels(part.page)[max(0, top - 12) : bottom + 12, max(0, left - 12) : right + 12] < 160
    ys, xs = np.nonzero(dark)
    centre = np.median(xs) + max(0, left - 12), ys.mean() + max(0, top - 12)
    return np.subtract(centre, ((left + right) / 2, (top + bottom) / 2)) * 72 / 200


@pytest.mark.parametrize("profile", PROFILES)
def test_boxes_move_with_the_ink(document, profile):
    scanned = scan(document, profile, "7")
    pairs = zip(*((one.evidence[0], one.decoys[0].fragments[0]) for one in (document, scanned)), strict=True)
    for before, after in pairs:
        assert before.box != after.box
        assert ink(scanned.pdf, after) == pytest.approx(ink(document.pdf, before), abs=0.7)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_scan_is_image_only_and_its_seed_fixes_its_bytes(document, profile):
    scanned = scan(document, profile, "7")
    assert transcribe(scanned.pdf, ocr="text_layer") == ["", ""]
    assert [page.mediabox[2:] for page in PdfReader(io.BytesIO(scanned.pdf)).pages] == [
        [500, 300],
        [200, 400],
    ]
    assert scan(document, profile, "7").pdf == scanned.pdf != scan(document, profile, "8").pdf
    assert (scanned.records, scanned.transcripts) == (document.records, {})


@pytest.mark.parametrize("seed", "abcd")
def test_ink_at_the_edge_stays_on_the_sheet(document, seed):
    x, y = origin(0)
    size = (x + 60 * WIDTH, y + 1)
    evidence = Evidence(0, "name", 1, (x, y - 6, size[0] - 1, y), "M" * 60)
    tight = replace(document, pdf=printed("M" * 60, size=size), evidence=(evidence,), decoys=())
    left, top, right, bottom = scan(tight, "fax", seed).evidence[0].box
    assert 0 <= left < right <= size[0]
    assert 0 <= top < bottom <= size[1] + 0.5


def test_an_unknown_profile_suggests_the_nearest(document):
    with pytest.raises(Error, match='did you mean "office"'):
        scan(document, "ofice", "7")
