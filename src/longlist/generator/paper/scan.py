"""Scanning a document: a PDF of images with seeded damage, in which every value is still legible."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

import cv2
import numpy as np
from pypdf import PdfWriter

from longlist.corpus.document import PEN, TYPE, Box, Document, Evidence, Fragment, Point, Trail
from longlist.corpus.reports import statements
from longlist.generator.design.traits.file import file_traits
from longlist.generator.paper.devices.camera import photograph
from longlist.generator.paper.devices.capture import Capture, Pixels, Warp, warped
from longlist.generator.paper.devices.copier import photocopy
from longlist.generator.paper.devices.images import store
from longlist.generator.paper.devices.profiles import PROFILES, Camera, Copier, Profile, Scanner
from longlist.generator.paper.devices.scanner import feed
from longlist.generator.paper.legibility import ImagePair, too_small
from longlist.generator.paper.ocr_layer import FONT, ocr_layer
from longlist.generator.prove.carriers import place
from longlist.generator.render.file.objects import dictionary, stream
from longlist.support.errors import CheckFailed, unknown
from longlist.support.pdf import Pdf, opened

_Printed = TypeVar("_Printed", Evidence, Fragment)
_CURVED = 33  # points along each side of the grid that records a camera's warp; a scanner's is straight, and takes two


def scan(document: Document, profile: str, seed: str) -> Document:
    """The document as a scanner, a copier or a phone would return it. Evidence and decoys move with their pages.

    It is refused if a value of the answer can no longer be read.
    """
    if profile not in PROFILES:
        raise unknown("scan profile", profile, PROFILES)
    device, writer = PROFILES[profile], PdfWriter()
    traits = file_traits(document.design)
    if traits.producer:
        writer.add_metadata({"/Producer": traits.producer})
    values = _by_page([*document.evidence, *document.other_evidence, *statements(document.reports)])
    baits = _by_page([part for decoy in document.decoys for part in decoy.fragments])
    moves: dict[int, dict[Box, Box]] = {}
    warps: dict[int, Warp] = {}
    written, trails = {trail.page: trail.inscriptions for trail in document.trails}, []
    with opened(document.pdf) as pdf:
        for number in range(1, len(pdf) + 1):
            name = _digest(f"{seed}/scan/{profile}/{number}")
            capture = _capture(pdf, number, device, np.random.default_rng(list(name)), seed)
            boxes = [*values[number], *baits[number]]
            warps[number] = capture.warp
            grid = _grid(pdf.size(number), capture.warp, _CURVED if isinstance(device, Camera) else 2)
            trails.append(Trail(number, written.get(number, ()), grid))
            moves[number] = dict(zip(boxes, warped(boxes, capture.warp), strict=True))
            image, grey = store(capture.image, device.quality)
            if problem := next(_illegible(values[number], moves[number], capture, grey, device), None):
                raise CheckFailed(
                    f"{document.family}: in the {profile} scan, {problem}, or choose another --scan"
                )
            text = ocr_layer(pdf, number, capture, device.mistakes, Random(name)) if traits.ocr_layer else b""
            _add_page(writer, image, capture.size, text)
    output = io.BytesIO()
    writer.write(output)

    def moved(part: _Printed) -> _Printed:
        points = warped([(x, y, x, y) for x, y in part.anchors], warps[part.page]) if part.anchors else ()
        return replace(part, box=moves[part.page][part.box], anchors=tuple(one[:2] for one in points))

    return replace(
        document,
        pdf=output.getvalue(),
        evidence=tuple(map(moved, document.evidence)),
        other_evidence=tuple(map(moved, document.other_evidence)),
        decoys=tuple(replace(one, fragments=tuple(map(moved, one.fragments))) for one in document.decoys),
        reports=tuple(replace(one, statements=tuple(map(moved, one.statements))) for one in document.reports),
        transcripts={},
        original=document.original or document.pdf,
        trails=tuple(trails),
    )


def _grid(size: tuple[float, float], warp: Warp, count: int) -> tuple[Point, ...]:
    points = np.stack(np.meshgrid(*(np.linspace(0, side, count) for side in size)), axis=-1)
    return tuple((x, y) for x, y in warp(points).reshape(-1, 2).round(2).tolist())


def _by_page(lines: Sequence[Evidence | Fragment]) -> defaultdict[int, dict[Box, Evidence | Fragment]]:
    """The first line in each box."""
    pages: defaultdict[int, dict[Box, Evidence | Fragment]] = defaultdict(dict)
    for line in lines:
        pages[line.page].setdefault(line.box, line)
    return pages


def _capture(pdf: Pdf, number: int, device: Profile, random: np.random.Generator, seed: str) -> Capture:
    # In grey, PDFium makes translucent ink too pale and moves letters to whole pixels, where small ones collide.
    size, colour = pdf.size(number), pdf.pixels(number, grey=False)
    if not isinstance(device, Scanner):
        room = np.random.default_rng(list(_digest(f"{seed}/scan/room")))
        return photograph(colour, size, random, room)
    grey: Any = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    if isinstance(device, Copier):
        return photocopy(grey, size, device, random)
    return feed(grey, size, device, random)


def _digest(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()


def _illegible(
    lines: Mapping[Box, Evidence | Fragment],
    moves: Mapping[Box, Box],
    capture: Capture,
    grey: Pixels,
    device: Profile,
) -> Iterator[str]:
    comparison = ImagePair(grey, capture.faithful)
    for box, line in lines.items():
        if line.carrier not in (TYPE, PEN):
            continue  # It has no characters, and its carrier's own check measures it in the scan.
        if fault := too_small(line, capture.warp, device.smallest):
            yield f"{place(line)}: {line.text!r} is {fault}; set it larger, as with --trait size=9"
        elif fault := comparison.fault(moves[box], len(line.text)):
            yield f"{place(line)}: {line.text!r} is {fault}; print it darker on a paler ground"


def _add_page(writer: Any, image: Any, size: tuple[float, float], text: bytes) -> None:
    content = stream(writer, b"q %.4f 0 0 %.4f 0 0 cm /Scan Do Q\n%s" % (*size, text))
    sheet = writer.add_blank_page(*size)
    resources = dictionary(XObject=dictionary(Scan=writer._add_object(image)))
    if text:
        courier = dictionary(Type="Font", Subtype="Type1", BaseFont="Courier", Encoding="WinAnsiEncoding")
        resources.update(dictionary(Font=dictionary(**{FONT: courier})))
    sheet.update(dictionary(Resources=resources, Contents=content))
