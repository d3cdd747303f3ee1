"""Turning a renderer's output into released pages: no marks, no dates, and the page-level stressors."""

import io
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject, RectangleObject

from longlist.corpus.document import Box
from longlist.generator.design.fonts import is_bundled
from longlist.support.errors import Error

# Under `rotated_pages`, pages take these in turn: whether the content is drawn a quarter turn anticlockwise,
# and whether the /Rotate flag turns it a quarter clockwise. With both, the page is upright to the eye.
TURNS = ((False, True), (False, False), (True, False), (True, True))
UPRIGHT = (False, False)

_MARK_KEYS = ("/Annots", "/StructParents", "/TrimBox", "/BleedBox")
_GARBLED = {
    ord(character): ord(alphabet[(index + 7) % len(alphabet)])
    for alphabet in (string.digits, string.ascii_lowercase, string.ascii_uppercase)
    for index, character in enumerate(alphabet)
}


def finish(pdf: bytes, turns: Sequence[tuple[bool, bool]]) -> bytes:
    """Copy the pages, and so only what they use, into a new file: links, names and metadata stay behind."""
    writer = PdfWriter()
    for source, (drawn, flagged) in zip(PdfReader(io.BytesIO(pdf)).pages, turns, strict=True):
        page = writer.add_page(source, excluded_keys=_MARK_KEYS)
        for font in _fonts(page):
            if not is_bundled(name := str(font.get("/BaseFont", "an unnamed font"))):
                raise Error(
                    f"a page uses {name.rpartition('+')[2]}, which is not bundled; set no font-family"
                )
        if drawn:
            _draw_sideways(page)
        if flagged:
            page.rotate(90)
    return _bytes(writer)


def turned(box: Box, size: tuple[float, float], turn: tuple[bool, bool]) -> Box:
    """Where a box on the upright page of this size is displayed."""
    left, top, right, bottom = box
    width, height = size
    if turn == (False, True):
        return height - bottom, left, height - top, right
    if turn == (True, False):
        return top, width - right, bottom, width - left
    return box


def break_text_layer(pdf: bytes) -> bytes:
    """Map every letter and digit to another one, as a bad font subset does. The glyphs stay as they are."""

    def garble(pair: re.Match[bytes]) -> bytes:
        code = int(pair[2], 16)
        return b"%s<%04x>" % (pair[1], _GARBLED.get(code, code))

    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(pdf)))
    maps = {
        id(found): found for page in writer.pages for font in _fonts(page) if (found := font["/ToUnicode"])
    }
    for stream in maps.values():
        head, keyword, pairs = stream.get_data().partition(b"beginbfchar")
        stream.set_data(head + keyword + re.sub(rb"(<[0-9A-Fa-f]+> *)<([0-9A-Fa-f]{4})>", garble, pairs))
    return _bytes(writer)


def join(parts: Iterable[bytes]) -> bytes:
    writer = PdfWriter()
    for part in parts:
        reader = PdfReader(io.BytesIO(part))
        for page in reader.pages:
            writer.add_page(page)
        writer.reset_translation(reader)
    return _bytes(writer)


def _draw_sideways(page: PageObject) -> None:
    width, height = float(page.mediabox.width), float(page.mediabox.height)
    content: Any = page["/Contents"]
    wrapped = DecodedStreamObject()
    wrapped.set_data(b"q 0 1 -1 0 %g 0 cm\n%s\nQ" % (height, content.get_data()))
    page.replace_contents(wrapped.flate_encode())
    page[NameObject("/MediaBox")] = RectangleObject((0, 0, height, width))


def _fonts(page: PageObject) -> Iterator[Any]:
    resources: Any = page["/Resources"]
    for font in resources.get("/Font", {}).values():
        yield font.get_object()


def _bytes(writer: PdfWriter) -> bytes:
    stream = io.BytesIO()
    writer.write(stream)
    return stream.getvalue()
