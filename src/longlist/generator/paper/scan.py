"""Scanning a document: a PDF of images with seeded skew, blur, noise and compression."""

import hashlib
import io
import zlib
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from longlist.corpus.document import Box, Document, Evidence, Fragment
from longlist.generator.design.traits.file import file_traits
from longlist.support.errors import unknown
from longlist.support.pdf import DPI, Page

if TYPE_CHECKING:
    from numpy.random import Generator

_Printed = TypeVar("_Printed", Evidence, Fragment)
_Matrix = tuple[float, float, float, float, float, float]


@dataclass(frozen=True)
class Profile:
    """A kind of scanner. Skew is in degrees, shift in points, blur in pixels, and the rest in grey levels.

    `quality` is the JPEG's; without one the page is black and white, as a fax machine sends it.
    """

    skew: tuple[float, float]
    shift: float
    blur: float
    noise: float
    ink: int = 0
    paper: int = 255
    shading: float = 0
    specks: int = 0
    quality: int | None = None
    mistakes: float = 0.004
    """The share of words that its OCR layer misreads."""


PROFILES = {
    "clean": Profile(skew=(0.1, 0.35), shift=2, blur=0.4, noise=1.5, quality=70),
    "office": Profile(
        (0.3, 1.0), 5, blur=0.7, noise=5, ink=20, paper=248, shading=10, specks=25, quality=50, mistakes=0.02
    ),
    "fax": Profile((0.5, 1.5), 6, blur=0.6, noise=12, specks=250, mistakes=0.06),
}
_FAX_THRESHOLD = 200
"""Light enough that decimal points and grey type survive."""


def scan(document: Document, profile: str, seed: str) -> Document:
    """The document as a scanner would return it. Evidence and decoys move with their pages."""
    import numpy as np
    from pypdf import PdfWriter

    from longlist.generator.paper.ocr_layer import ocr_layer
    from longlist.support.pdf import opened

    if profile not in PROFILES:
        raise unknown("scan profile", profile, PROFILES)
    scanner, writer = PROFILES[profile], PdfWriter()
    traits = file_traits(document.design)
    if traits.producer:
        writer.add_metadata({"/Producer": traits.producer})
    moves: dict[int, _Matrix] = {}
    with opened(document.pdf) as pdf:
        for number in range(1, len(pdf) + 1):
            name = hashlib.sha256(f"{seed}/scan/{profile}/{number}".encode()).digest()
            random = np.random.default_rng(list(name))
            size, pixels = pdf.size(number), pdf.pixels(number)
            page, moves[number] = _misfeed(pixels, size, scanner, random)
            text = b""
            if traits.ocr_layer:
                a, b, c, d, e, f = moves[number]
                text = ocr_layer(pdf, number, pixels, (a, d, b, e, c, f), scanner.mistakes, Random(name))
            _add_page(writer, _degrade(page, scanner, random), size, scanner, text)
    output = io.BytesIO()
    writer.write(output)

    def moved(part: _Printed) -> _Printed:
        anchors = tuple(_move((x, y, x, y), moves[part.page])[:2] for x, y in part.anchors)
        return replace(part, box=_move(part.box, moves[part.page]), anchors=anchors)

    return replace(
        document,
        pdf=output.getvalue(),
        evidence=tuple(map(moved, document.evidence)),
        other_evidence=tuple(map(moved, document.other_evidence)),
        decoys=tuple(replace(one, fragments=tuple(map(moved, one.fragments))) for one in document.decoys),
        transcripts={},
    )


def _misfeed(
    page: Page, size: tuple[float, float], scanner: Profile, random: "Generator"
) -> tuple[Page, _Matrix]:
    """The page turned and shifted a little, and the same move in points. No ink leaves the sheet."""
    import cv2
    import numpy as np

    height, width = page.shape
    centre = np.array([width - 1, height - 1]) / 2
    angle = random.uniform(*scanner.skew) * random.choice([-1, 1])
    shift = random.uniform(-1, 1, 2) * scanner.shift * DPI / 72
    matrix = cv2.getRotationMatrix2D(tuple(centre), angle, 1)
    x, y, across, down = cv2.boundingRect((page < 200).astype(np.uint8))
    corners = np.array([[x + dx, y + dy, 1] for dx in (0, across) for dy in (0, down)])
    reach = np.abs(corners @ matrix.T + shift - centre).max(axis=0)
    scale = min(1, *((centre / np.maximum(reach, 1)).tolist())) if across else 1
    matrix = cv2.getRotationMatrix2D(tuple(centre), angle, scale)
    matrix[:, 2] += shift * scale
    fed: Any = cv2.warpAffine(page, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(255,))
    # OpenCV counts from the middle of the first pixel, and boxes from its corner.
    sx, sy = width / size[0], height / size[1]
    to_pixels = np.array([[sx, 0, -0.5], [0, sy, -0.5], [0, 0, 1]])
    a, b, c, d, e, f = (
        (np.linalg.inv(to_pixels) @ np.vstack([matrix, [0, 0, 1]]) @ to_pixels).ravel().tolist()[:6]
    )
    return fed, (a, b, c, d, e, f)


def _move(box: Box, matrix: _Matrix) -> Box:
    a, b, c, d, e, f = matrix
    xs = [a * x + b * y + c for x in box[::2] for y in box[1::2]]
    ys = [d * x + e * y + f for x in box[::2] for y in box[1::2]]
    return round(min(xs), 2), round(min(ys), 2), round(max(xs), 2), round(max(ys), 2)


def _degrade(page: Page, scanner: Profile, random: "Generator") -> Page:
    import cv2
    import numpy as np

    height, width = page.shape
    for _ in range(scanner.specks):
        x, y, radius = random.integers([width, height, 2]).tolist()
        cv2.circle(page, (x, y), radius, (int(random.integers(120)),), -1)
    grey = cv2.GaussianBlur(page, (0, 0), scanner.blur).astype(np.float32)
    lamp = np.interp(np.arange(width), np.linspace(0, width, 5), random.uniform(0, scanner.shading, 5))
    # A scanner's white point lies below blank paper, which keeps a clean page's background free of noise.
    paper = scanner.paper + (3 * scanner.noise if scanner.paper == 255 else 0)
    grey *= ((paper - lamp - scanner.ink) / 255).astype(np.float32)
    # Triangular noise from two bytes is several times cheaper than normal noise, and looks the same.
    first, second = np.frombuffer(random.bytes(2 * page.size), np.uint8).reshape(2, height, width)
    grey += (first.astype(np.float32) - second) * (scanner.noise / 104.5) + (scanner.ink + 0.5)
    result: Page = grey.clip(0, 255).astype(np.uint8)
    return result


def _add_page(writer: Any, page: Page, size: tuple[float, float], scanner: Profile, text: bytes) -> None:
    import numpy as np
    from PIL import Image
    from pypdf.generic import StreamObject

    from longlist.generator.paper.ocr_layer import FONT
    from longlist.generator.render.file.objects import dictionary, stream

    image = StreamObject()
    if scanner.quality is None:
        image.set_data(zlib.compress(np.packbits(page > _FAX_THRESHOLD, axis=1).tobytes()))
    else:
        jpeg = io.BytesIO()
        Image.fromarray(page).save(jpeg, "JPEG", quality=scanner.quality, optimize=True)
        image.set_data(jpeg.getvalue())
    image.update(
        dictionary(
            Type="XObject",
            Subtype="Image",
            Width=page.shape[1],
            Height=page.shape[0],
            ColorSpace="DeviceGray",
            BitsPerComponent=1 if scanner.quality is None else 8,
            Filter="FlateDecode" if scanner.quality is None else "DCTDecode",
        )
    )
    content = stream(writer, b"q %.4f 0 0 %.4f 0 0 cm /Scan Do Q\n%s" % (*size, text))
    sheet = writer.add_blank_page(*size)
    resources = dictionary(XObject=dictionary(Scan=writer._add_object(image)))
    if text:
        courier = dictionary(Type="Font", Subtype="Type1", BaseFont="Courier", Encoding="WinAnsiEncoding")
        resources.update(dictionary(Font=dictionary(**{FONT: courier})))
    sheet.update(dictionary(Resources=resources, Contents=content))
