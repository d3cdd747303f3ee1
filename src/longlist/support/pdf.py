"""Opening anybody's PDF, refusing the ones that cannot be read, and turning its pages into pixels."""

import io
import math
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from longlist.support.errors import Error

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

Page: TypeAlias = "NDArray[np.uint8]"
"""A page as a scanner or an OCR engine sees it: rows of 8-bit grey at `DPI`, 255 being white."""

DPI = 200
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

    def pixels(self, number: int, *, grey: bool = True) -> Page:
        """A page at `DPI`, in grey or else in RGB."""
        width, height = map(_pixels, self.size(number))
        with self.page(number) as page:
            return _draw(page, width, height, grey=grey, annotations=True)

    def picture(self, number: int, scale: float = 2, *, longest: float = 2400, grey: bool = False) -> "Image":
        """A page to look at: `scale` pixels a point, or fewer if a side would pass `longest` pixels."""
        from PIL import Image

        with self.page(number) as page:
            return Image.fromarray(draw(page, min(scale, longest / max(page.get_size())), grey=grey))

    def excerpt(self, numbers: Iterable[int]) -> bytes:
        """A PDF of some of the pages."""
        import pypdfium2 as pdfium

        data = io.BytesIO()
        with LOCK, pdfium.PdfDocument.new() as part:
            part.import_pages(self.handle, [number - 1 for number in numbers])
            if self.handle.formenv:  # The form is not copied, and its fields would not be drawn without it.
                for page in part:
                    pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
            part.save(data)
        return data.getvalue()

    @contextmanager
    def _reading(self, number: int) -> Iterator[None]:
        import pypdfium2 as pdfium

        with LOCK:
            try:
                yield
            except pdfium.PdfiumError as error:
                raise Error(f"{self.name}: page {number} is damaged; export the PDF again") from error


@contextmanager
def opened(source: PdfSource) -> Iterator[Pdf]:
    """Open a PDF given as bytes or by path."""
    import pypdfium2 as pdfium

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
            pdfium.raw.FPDF_RemoveFormFieldHighlight(handle.formenv)  # A viewer's tint is not.
    try:
        yield Pdf(name, handle)
    finally:
        with LOCK:
            handle.close()


def draw(page: Any, scale: float, *, grey: bool = False, annotations: bool = True) -> "NDArray[np.uint8]":
    """The RGB or grey pixels of a PDFium page, at `scale` a point. Form fields count as annotations."""
    with LOCK:
        width, height = (math.ceil(side * scale) for side in page.get_size())
        return _draw(page, width, height, grey=grey, annotations=annotations)


def _draw(page: Any, width: int, height: int, *, grey: bool, annotations: bool) -> "NDArray[np.uint8]":
    from pypdfium2 import PdfBitmap, raw

    kind = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
    flags = raw.FPDF_GRAYSCALE if grey else raw.FPDF_REVERSE_BYTE_ORDER
    if annotations:
        flags |= raw.FPDF_ANNOT
    with closing(PdfBitmap.new_native(width, height, kind)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        place = (bitmap, page, 0, 0, width, height, 0, flags)
        raw.FPDF_RenderPageBitmap(*place)
        if annotations and page.formenv:
            raw.FPDF_FFLDraw(page.formenv, *place)
        pixels: NDArray[np.uint8] = bitmap.to_numpy()  # The buffer is Python's, and outlives the bitmap.
    return pixels.reshape(height, width) if grey else pixels


def _pixels(points: float) -> int:
    # Rounding 2200.0000000000005 up would resample every scanned letter page.
    return max(1, math.ceil(points * DPI / 72 - 0.01))


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(1024)
    except OSError as error:
        raise Error(f"{path}: cannot be read ({error.strerror}); give the path of a PDF file") from error
