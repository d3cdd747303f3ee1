import io
from dataclasses import replace

import numpy as np
import pytest
from helpers.printed import WIDTH, origin, printed
from pypdf import PdfReader, PdfWriter
from pypdf.generic import StreamObject

from longlist import Document, Error, Evidence, transcribe
from longlist.corpus.document import Decoy, Fragment
from longlist.generator.paper.devices.capture import NO_PAPER
from longlist.generator.paper.devices.pose import lay
from longlist.generator.paper.devices.profiles import PROFILES
from longlist.generator.paper.scan import scan
from longlist.support.errors import CheckFailed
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
        dark = pages.pixels(part.page)[max(0, top - 12) : bottom + 12, max(0, left - 12) : right + 12]
    dark = dark < 0.63 * np.median(dark)
    ys, xs = np.nonzero(dark)
    centre = xs.mean() + max(0, left - 12), ys.mean() + max(0, top - 12)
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
    sizes = np.array([page.mediabox[2:] for page in PdfReader(io.BytesIO(scanned.pdf)).pages], float)
    desk = sizes - [[500, 300], [200, 400]]
    assert ((desk > 10) & (desk < 90)).all() if profile == "photo" else not desk.any()
    assert scan(document, profile, "7").pdf == scanned.pdf != scan(document, profile, "8").pdf
    assert (scanned.records, scanned.transcripts) == (document.records, {})


@pytest.mark.parametrize("seed", "abcd")
def test_ink_at_the_edge_stays_on_the_sheet(document, seed):
    x, y = origin(0)
    size = (x + 60 * WIDTH, y + 1)
    evidence = Evidence(0, "name", 1, (x, y - 10, size[0] - 1, y), "M" * 60)
    tight = replace(document, pdf=printed("M" * 60, size=size), evidence=(evidence,), decoys=())
    left, top, right, bottom = scan(tight, "fax", seed).evidence[0].box
    assert 0 <= left < right <= size[0]
    assert 0 <= top < bottom <= size[1] + 0.5


def test_letters_keep_their_spacing_to_a_fraction_of_a_pixel(document):
    page = replace(document, pdf=printed("|" * 30), evidence=(), decoys=())
    with opened(scan(page, "clean", "7").pdf) as pages:
        weights = (200 - pages.pixels(1).astype(int)).clip(0).sum(axis=0)
    bars = np.split(inked := np.flatnonzero(weights), np.flatnonzero(np.diff(inked) > 1) + 1)
    steps = np.diff([np.average(bar, weights=weights[bar]) for bar in bars])
    assert len(steps) == 29
    assert steps.std() < 0.25


def test_an_unknown_profile_suggests_the_nearest(document):
    with pytest.raises(Error, match='did you mean "office"'):
        scan(document, "ofice", "7")


def painted(document, before, lines=1):
    """A page of figures after some drawing, with a value on each line and one outside the main list."""
    writer = PdfWriter(clone_from=io.BytesIO(printed("\n\n".join(["8305"] * lines), size=(160, 220))))
    content = StreamObject()
    content.set_data(before.encode() + b" " + writer.pages[0].get_contents().get_data())
    writer.pages[0].replace_contents(content)
    writer.write(pdf := io.BytesIO())
    boxes = [(x, y - 9.9, x + 4 * WIDTH, y + 2.7) for x, y in map(origin, range(0, 2 * lines, 2))]
    return replace(
        document,
        pdf=pdf.getvalue(),
        evidence=tuple(Evidence(n, "miles", 1, box, "8305") for n, box in enumerate(boxes)),
        other_evidence=(Fragment("total", 1, boxes[0], "8305"),),
        decoys=(),
    )


@pytest.mark.parametrize("seed", "abc")
def test_boxes_follow_a_photograph_over_its_fold(document, seed):
    flat = painted(document, "", lines=6)
    photo = scan(flat, "photo", seed)
    assert photo.other_evidence[0].box == photo.evidence[0].box
    for before, after in zip(flat.evidence, photo.evidence, strict=True):
        assert ink(photo.pdf, after) == pytest.approx(ink(flat.pdf, before), abs=0.8)


@pytest.mark.parametrize("seed", range(8))
def test_a_photographed_sheet_is_bent_and_whole_and_its_warp_can_be_undone(seed):
    pose, frame = lay((612, 792), np.random.default_rng(seed))
    points = np.mgrid[0:612:20j, 0:792:20j].reshape(2, -1).T
    seen = pose.in_picture(points)
    assert ((seen > 0) & (seen < frame)).all()
    assert abs(pose.on_sheet(seen) - points).max() < 0.05
    assert abs(pose.on_desk(seen) - points).max() > 2  # Perspective alone does not explain it.


def test_pages_are_photographed_on_one_desk_which_shows_through_a_hole(document):
    writer, hole = PdfWriter(), (30, 150, 50, 170)
    flat = painted(document, "q {:g} {:g} {:g} rg 30 50 20 20 re f Q".format(*np.divide(NO_PAPER, 255)))
    for _ in range(4):
        writer.append(io.BytesIO(flat.pdf))
    writer.write(pdf := io.BytesIO())
    holes = Decoy("holes", {}, tuple(Fragment("hole", page, hole, "") for page in range(1, 5)))
    photo = scan(replace(flat, pdf=pdf.getvalue(), decoys=(holes,)), "photo", "7")
    hues = []
    with opened(photo.pdf) as pages:
        for one in photo.decoys[0].fragments:
            pixels = pages.pixels(one.page, grey=False).astype(float)
            x, y = (np.reshape(one.box, (2, 2)).mean(axis=0) * 200 / 72).astype(int)
            hues += [
                patch[..., 0].mean() / patch[..., 2].mean()
                for patch in (pixels[:9, :9], pixels[y - 9 : y + 9, x - 9 : x + 9])
            ]
    assert hues == pytest.approx([hues[0]] * 8, rel=0.12)
    assert hues[0] > 1.3  # wood, and not the hole's own grey


def test_a_photograph_keeps_the_colours_of_pens_and_a_highlighter(document):
    strokes = (
        "0.1 0.2 0.7 rg 80 190 40 0.8 re f 0.75 0.1 0.1 rg 80 170 40 0.8 re f 1 0.95 0.3 rg 80 140 40 9 re f"
    )
    flat = painted(document, f"q {strokes} Q")
    marks = tuple(Fragment("mark", 1, (95, y - 1.5, 105, y + 1.5), "") for y in (29.6, 49.6, 75))
    photo = scan(replace(flat, decoys=(Decoy("marks", {}, marks),)), "photo", "7")
    with opened(photo.pdf) as pdf:
        pixels = pdf.pixels(1, grey=False).astype(int)
    colours = []
    for one in photo.decoys[0].fragments:
        left, top, right, bottom = (round(edge * 200 / 72) for edge in one.box)
        colours.append(min(pixels[top:bottom, left:right].reshape(-1, 3), key=sum))
    blue, red, yellow = colours
    assert blue[2] > blue[0] + 40
    assert red[0] > red[2] + 40
    assert min(yellow[:2]) > yellow[2] + 60


@pytest.mark.parametrize(
    ("profile", "drawing"),
    [
        ("fax", "0.5 g 0 0 160 220 re f 0 g"),  # The tint comes out black.
        ("fax", "0.5 g 34 0 20 220 re f 0 g"),  # It does so under half of the value.
        ("photocopy", "0.3 g 0 0 160 220 re f 0 g"),
    ],
)
def test_a_value_that_the_scan_destroys_is_refused(document, profile, drawing):
    page = painted(document, drawing)
    scan(page, "clean", "7")
    with pytest.raises(CheckFailed, match=f"""in the {profile} scan, record 0, "miles", page 1: '8305' is"""):
        scan(page, profile, "7")
    with pytest.raises(CheckFailed, match=r'"total", page 1.*choose another --scan'):
        scan(replace(page, evidence=()), profile, "7")


def test_type_too_small_for_the_scan_is_refused(document):
    page = painted(document, "0.32 0 0 0.32 0 149.6 cm")
    small = replace(page.evidence[0], box=tuple(0.32 * edge for edge in page.evidence[0].box))
    with pytest.raises(CheckFailed, match=r"too small, at 3\.\d points where 4 are needed; set it larger"):
        scan(replace(page, evidence=(small,), other_evidence=()), "photo", "7")
