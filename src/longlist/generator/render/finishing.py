"""Turning a renderer's output into released pages: no marks, no dates, and the page-level stressors."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject, RectangleObject

from longlist.corpus.document import Box
from longlist.generator.design.fonts import is_bundled
from longlist.generator.design.traits.file import File
from longlist.generator.family.source import Source
from longlist.generator.render import acroform
from longlist.generator.render.file import building
from longlist.generator.render.file.geometry import IDENTITY, Matrix, written
from longlist.support.errors import Error

# Under `rotated_pages`, pages take these in turn: whether the content is drawn a quarter turn anticlockwise,
# and whether the /Rotate flag turns it a quarter clockwise. With both, the page is upright to the eye.
TURNS = ((False, True), (False, False), (True, False), (True, True))
UPRIGHT = (False, False)

_MARK_KEYS = ("/Annots", "/StructParents", "/TrimBox", "/BleedBox")


def finish(pdf: bytes, turns: Sequence[tuple[bool, bool]], traits: File) -> bytes:
    """Copy the pages, and so only what they use, into a new file: links, names and metadata stay behind."""
    writer = PdfWriter()
    for source in PdfReader(io.BytesIO(pdf)).pages:
        page = writer.add_page(source, excluded_keys=_MARK_KEYS)
        for font in _fonts(page):
            if not is_bundled(name := str(font.get("/BaseFont", "an unnamed font"))):
                raise Error(
                    f"a page uses {name.rpartition('+')[2]}, which is not bundled; set no font-family"
                )
    building.redraw(writer, traits)
    for page, (drawn, flagged) in zip(writer.pages, turns, strict=True):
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


def rewritten(
    pdf: bytes, turns: Mapping[int, tuple[bool, bool]], traits: File, source: Source, *, broken: bool
) -> bytes:
    """Proven pages, with their text layer as the traits and `broken_text_layer` ask. `turns` go by page number."""
    if not broken and not building.rewrites_text(traits):
        return pdf
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(pdf)))
    frames = {
        number: _sideways(float(page.mediabox.width)) if drawn else IDENTITY
        for page, (number, (drawn, _)) in zip(writer.pages, turns.items(), strict=True)
    }
    building.rewrite_text(writer, traits, frames, source, broken=broken)
    return _bytes(writer)


def join(parts: Iterable[bytes], producer: str = "") -> bytes:
    """Only what the pages use is copied, so the fonts and content that were replaced stay behind."""
    writer = PdfWriter()
    if producer:
        writer.add_metadata({"/Producer": producer})
    for part in parts:
        reader = PdfReader(io.BytesIO(part))
        for page in reader.pages:
            writer.add_page(page)
        writer.reset_translation(reader)
    acroform.gather(writer)
    return _bytes(writer)


def _sideways(height: float) -> Matrix:
    return 0, 1, -1, 0, height, 0


def _draw_sideways(page: PageObject) -> None:
    width, height = float(page.mediabox.width), float(page.mediabox.height)
    content: Any = page["/Contents"]
    wrapped = DecodedStreamObject()
    wrapped.set_data(b"q %s cm\n%s\nQ" % (written(_sideways(height)), content.get_data()))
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
