"""The sheet, and what frames its body."""

import re
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from longlist.generator.design.traits import Colour, Traits

PAPERS = {
    "letter": (612, 792),
    "a4": (595, 842),
    "legal": (612, 1008),
    "tabloid": (792, 1224),
    "a3": (842, 1191),
    "a5": (420, 595),
}
_INCH = 72
_UNITS = {"pt": 1, "in": _INCH, "mm": _INCH / 25.4, "cm": _INCH / 2.54}
_SIZE = re.compile(r"(\d+\.?\d*) *[x\u00d7] *(\d+\.?\d*) *(pt|in|mm|cm)?")
_SIDES = range(4 * _INCH, 24 * _INCH + 1)


@cache
def _sides(paper: str) -> tuple[int, int]:
    """The short and the long side, in points."""
    if paper in PAPERS:
        return PAPERS[paper]
    if not (size := _SIZE.fullmatch(paper)):
        raise ValueError(f'it should be {", ".join(PAPERS)}, or a size such as "8.5x13in" or "210x280mm"')
    short, long = sorted(round(float(side) * _UNITS[size[3] or "pt"]) for side in size.groups()[:2])
    if short not in _SIDES or long not in _SIDES:
        raise ValueError("each side should be 4 to 24 inches; end the size with in, mm, cm or pt")
    return short, long


def _paper(text: str) -> str:
    paper = text.strip().lower()
    _sides(paper)
    return paper


class Page(Traits):
    paper: Annotated[str, AfterValidator(_paper), Field(json_schema_extra={"enum": list(PAPERS)})] = "letter"
    """The sheet: one of these, or a size such as 8.5x13in, 210x280mm or 500x700pt."""
    landscape: bool = False
    """Whether the sheet lies on its long side."""
    margin: Annotated[int, Field(ge=12, le=108)] = 39
    """The left and right margins, in points."""
    margin_top: Annotated[int, Field(ge=42, le=144)] = 54
    """The points above the body, which hold the running header."""
    margin_bottom: Annotated[int, Field(ge=51, le=144)] = 57
    """The points beneath the body, which hold the footer."""
    letterhead: Literal["emblem", "masthead", "plain", "banner"] = "emblem"
    """How the issuer's name and the title open the document."""
    running: Literal["ruled", "browser", "workbook", "printer"] = "ruled"
    """What the running header and footer say, as each kind of system prints them."""
    accent: Colour = "#000"
    """The colour of titles and solid bars."""
    tint: Colour = "#eee"
    """The pale colour behind bands and notes."""
    watermark: str = "FILE COPY"
    """The words under the `watermark` switch."""

    def sheet(self, landscape: bool) -> tuple[int, int]:
        short, long = _sides(self.paper)
        return (long, short) if landscape else (short, long)

    def body(self, landscape: bool) -> tuple[int, int]:
        width, height = self.sheet(landscape)
        return width - 2 * self.margin, height - self.margin_top - self.margin_bottom
