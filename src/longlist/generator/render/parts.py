"""Printing a few pages. This is the costly step; it needs nothing but its argument, so it can run anywhere."""

import io
from dataclasses import dataclass, field

import pypdfium2 as pdfium

from longlist.generator.markup import marks
from longlist.generator.prove.proof import Sighting
from longlist.generator.prove.reading import read_boxes
from longlist.generator.render import finishing, renderers
from longlist.support.errors import CheckFailed, Error

END = "end:"
"""The address of a link that closes each page's body, and so shows where the body ended."""


@dataclass(frozen=True)
class Part:
    """Consecutive pages of one size, as a complete HTML document with marks."""

    label: str
    html: str = field(repr=False)
    pages: range
    floor: float
    renderer: str
    rotated: bool
    broken_text: bool


@dataclass(frozen=True)
class Printed:
    pdf: bytes = field(repr=False)
    sightings: tuple[Sighting, ...] = field(repr=False)
    overflowing: tuple[int, ...]


def print_part(part: Part) -> Printed:
    try:
        return _print(part)
    except Error as error:
        raise type(error)(f"{part.label}: {error}") from error


def _print(part: Part) -> Printed:
    turns = [finishing.TURNS[(n - 1) % 4] if part.rotated else finishing.UPRIGHT for n in part.pages]
    rewritten = io.BytesIO()
    unfinished, found = renderers.render(part.renderer, part.html)
    with pdfium.PdfDocument(unfinished) as draft:
        if len(draft) != len(part.pages):
            raise CheckFailed(
                f"content after page {part.pages[0]} breaks pages itself; start pages with section()"
            )
        size = draft[0].get_size()
        # PDFium unpacks object streams far faster than pypdf, which can then skip the thousands of links.
        with pdfium.PdfDocument.new() as pages:
            pages.import_pages(draft)
            pages.save(rewritten)
    pdf = finishing.finish(rewritten.getvalue(), turns)

    sightings, overflowing = [], []
    with pdfium.PdfDocument(pdf) as finished:
        for number, page, turn, addresses in zip(part.pages, finished, turns, found, strict=True):
            if not any(address == END and box[3] <= part.floor for address, box in addresses):
                overflowing.append(number)
            ids, boxes = [], []
            for address, box in addresses:
                if address.startswith(marks.SCHEME):
                    ids.append(int(address.removeprefix(marks.SCHEME)))
                    boxes.append(finishing.turned(box, size, turn))
            for mark, (text, fault, box) in zip(ids, read_boxes(page, boxes), strict=True):
                sightings.append(Sighting(mark, number, box, text, fault))
            page.close()
    return Printed(
        finishing.break_text_layer(pdf) if part.broken_text else pdf, tuple(sightings), tuple(overflowing)
    )
