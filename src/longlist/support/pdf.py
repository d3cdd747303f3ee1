"""Opening anybody's PDF, refusing the ones that cannot be read, and turning its pages into pixels."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from longlist.ocr.engine import DPI, Page
from longlist.support.errors import Error

PIXEL_LIMIT = 40_000_000
"""The most pixels in a page at 200 DPI: enough for A1 and ARCH D sheets."""

LOCK = threading.RLock()
"""PDFium is not thread-safe, even across documents."""

PdfSource = bytes | str | os.PathLike[str]


@dataclass(frozen=True)
class Pdf:
    """An open PDF. Pages count from 1, and sizes are of the page as displayed."""

    name: str
    handle: Any

    def __len__(self) -> int:
        with LOCK:
            return len(self.handle)

    def size(self, number: int) -> tuple[float, float]:
        """Width and height in points, without parsing the page. A page past the pixel limit is refused."""
        with self._reading(number):
            width, height = self.handle.get_page_size(number - 1)
        if max(_pixels(width), 200) * max(_pixels(height), 200) > PIXEL_LIMIT:
            raise Error(
                f"{self.name}: page {number} is {width / 72:.0f} by {height / 72:.0f} inches, past the "
                f"limit of {PIXEL_LIMIT:,} pixels at {DPI} DPI; scale it down or leave it out"
            )
        return width, height

    @contextmanager
    def page(self, number: int) -> Iterator[Any]:
        with self._reading(number), closing(self.handle[number - 1]) as page:
            yield page

    def pixels(self, number: int) -> Page:
        width, height = map(_pixels, self.size(number))
        # Not `page.render`, which rounds 2200.0000000000005 up and so resamples every scanned letter page.
        with self.page(number) as page:
            raw = pdfium.raw
            with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_Gray)) as bitmap:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
                place = (bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT | raw.FPDF_GRAYSCALE)
                raw.FPDF_RenderPageBitmap(*place)
                if self.handle.formenv:
                    raw.FPDF_FFLDraw(self.handle.formenv, *place)
                return np.array(bitmap.to_numpy(), dtype=np.uint8).reshape(height, width)

    @contextmanager
    def _reading(self, number: int) -> Iterator[None]:
        with LOCK:
            try:
                yield
            except pdfium.PdfiumError as error:
                raise Error(f"{self.name}: page {number} is damaged; export the PDF again") from error


@contextmanager
def opened(source: PdfSource) -> Iterator[Pdf]:
    """Open a PDF given as bytes or by path."""
    name = "the PDF" if isinstance(source, bytes) else os.fspath(source)
    if b"%PDF-" not in (source[:1024] if isinstance(source, bytes) else _head(Path(source))):
        subject = "the bytes given" if isinstance(source, bytes) else name
        raise Error(f"{subject}: not a PDF, as it has no %PDF header; convert it to PDF first")
    with LOCK:
        try:
            handle = pdfium.PdfDocument(source if isinstance(source, bytes) else Path(source).absolute())
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise Error(f"{name}: encrypted; save a copy that needs no password") from error
            raise Error(f"{name}: damaged, cut short or without pages; export the PDF again") from error
        if handle.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
            handle.init_forms()  # What was typed into a form is part of the page.
    try:
        yield Pdf(name, handle)
    finally:
        with LOCK:
            handle.close()


def _pixels(points: float) -> int:
    return max(1, math.ceil(points * DPI / 72 - 0.01))


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(1024)
    except OSError as error:
        raise Error(f"{path}: cannot be read ({error.strerror}); give the path of a PDF file") from error
