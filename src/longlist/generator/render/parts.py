"""Printing a few pages. This is the costly step; it needs nothing but its argument, so it can run anywhere."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium

from longlist.corpus.document import Box, Inscription
from longlist.generator.design.slots import FormSlot
from longlist.generator.design.traits.file import File, file_traits
from longlist.generator.family.source import Source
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
    design: str = field(repr=False)
    seed: str
    slots: Mapping[int, FormSlot] = field(default_factory=dict, repr=False, kw_only=True)

    @property
    def traits(self) -> File:
        return file_traits(self.design)

    @property
    def turns(self) -> list[tuple[bool, bool]]:
        return [finishing.TURNS[(n - 1) % 4] if self.rotated else finishing.UPRIGHT for n in self.pages]


class Printed(NamedTuple):
    """A part's PDF, the address and box of each link on each page as displayed, and the pages that overflow.

    `inscriptions` holds what has since been put on each page, by its number.
    """

    pdf: bytes
    links: list[list[tuple[str, Box]]]
    overflowing: list[int]
    inscriptions: Mapping[int, Sequence[Inscription]] = {}


def print_part(part: Part) -> Printed:
    try:
        return _print(part)
    except Error as error:
        raise type(error)(f"{part.label}: {error}") from error


def as_released(part: Part, pdf: bytes) -> bytes:
    """The part's PDF with the text layer that it is to have, once the proof has read the true one."""
    turns = dict(zip(part.pages, part.turns, strict=True))
    return finishing.rewritten(pdf, turns, part.traits, Source(part.seed), broken=part.broken_text)


def _print(part: Part) -> Printed:
    rewritten = io.BytesIO()
    unfinished, found = renderers.render(part.renderer, part.html)
    with pdfium.PdfDocument(unfinished) as draft:
        if len(draft) != len(part.pages):
            raise CheckFailed(
                f"content after page {part.pages[0]} breaks pages itself; start pages with section()"
            )
        size = draft.get_page_size(0)
        # PDFium compresses the fonts, and leaves behind what no page uses.
        with pdfium.PdfDocument.new() as pages:
            pages.import_pages(draft)
            pages.save(rewritten)
    links, overflowing = [], []
    for number, turn, upright in zip(part.pages, part.turns, found, strict=True):
        links.append([(address, finishing.turned(box, size, turn)) for address, box in upright])
        if not any(address == END and box[3] <= part.floor for address, box in upright):
            overflowing.append(number)
    # A font that is to be garbled must stay embedded, and gets new codes in any case.
    traits = part.traits.model_copy(update={"font_encoding": "renderer"}) if part.broken_text else part.traits
    return Printed(finishing.finish(rewritten.getvalue(), part.turns, traits), links, overflowing)
