"""The sheet, and what frames its body."""

from typing import Annotated, Literal

from pydantic import Field

from longlist.generator.design.traits import Colour, Traits

PAPERS = {"letter": (612, 792), "a4": (595, 842)}


class Page(Traits):
    paper: Literal["letter", "a4"] = "letter"
    """The size of the sheet."""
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
        short, long = PAPERS[self.paper]
        return (long, short) if landscape else (short, long)

    def body(self, landscape: bool) -> tuple[int, int]:
        width, height = self.sheet(landscape)
        return width - 2 * self.margin, height - self.margin_top - self.margin_bottom
