"""Taking the links out of a PDF, for a renderer that does not say where it put them."""

import ctypes
import io

import pypdfium2 as pdfium
import pypdfium2.raw as c

from longlist.corpus.document import Box


def unlinked(pdf: bytes) -> tuple[bytes, list[list[tuple[str, Box]]]]:
    """The PDF without its links, which would be slow to copy, and those that each page had."""
    found, stream = [], io.BytesIO()
    with pdfium.PdfDocument(pdf) as document, pdfium.PdfDocument.new() as bare:
        for page in document:
            found.append(_links(page))
            for index in reversed(range(c.FPDFPage_GetAnnotCount(page))):
                c.FPDFPage_RemoveAnnot(page.raw, index)
            page.close()
        bare.import_pages(document)
        bare.save(stream)
    return stream.getvalue(), found


def _links(page: pdfium.PdfPage) -> list[tuple[str, Box]]:
    """Each link's address and box, in the order drawn. A link that wraps has a box for each line."""
    found, height = [], page.get_height()
    position, link, rect, quad = ctypes.c_int(0), c.FPDF_LINK(), c.FS_RECTF(), c.FS_QUADPOINTSF()
    buffer, handle, document = ctypes.create_string_buffer(32), page.raw, page.pdf.raw
    while c.FPDFLink_Enumerate(handle, position, link):
        if not 0 < c.FPDFAction_GetURIPath(document, c.FPDFLink_GetAction(link), buffer, 32) <= 32:
            continue
        if c.FPDFLink_GetQuadPoints(link, 0, quad):  # exact, where the rectangle is rounded outwards
            xs, ys = (quad.x1, quad.x3), (quad.y1, quad.y3)
        else:
            c.FPDFLink_GetAnnotRect(link, rect)
            xs, ys = (rect.left, rect.right), (rect.top, rect.bottom)
        found.append(
            (buffer.value.decode(errors="replace"), (min(xs), height - max(ys), max(xs), height - min(ys)))
        )
    return found
