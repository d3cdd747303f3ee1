"""Finding the links in a PDF, for a renderer that does not say where it put them."""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as c

from longlist.corpus.document import Box


def links(page: pdfium.PdfPage) -> list[tuple[str, Box]]:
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
