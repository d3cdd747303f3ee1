"""Printing a few pages. This is the costly step; it needs nothing but its argument, so it can run anywhere."""

import io
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium

from longlist.corpus.document import Box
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


class Printed(NamedTuple):
    """A part's PDF, the address and box of each link on each page as displayed, and the pages that overflow."""

    pdf: bytes
    links: list[list[tuple[str, Box]]]
    overflowing: list[int]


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
    links, overflowing = [], []
    for number, turn, upright in zip(part.pages, turns, found, strict=True):
        links.append([(address, finishing.turned(box, size, turn)) for address, box in upright])
        if not any(address == END and box[3] <= part.floor for address, box in upright):
            overflowing.append(number)
    return Printed(finishing.finish(rewritten.getvalue(), turns), links, overflowing)
