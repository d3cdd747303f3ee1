"""Faces and sizes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from longlist.generator.design.fonts import FONTS, Type
from longlist.generator.design.traits import InPixels, Traits
from longlist.support.errors import unknown


def _bundled(font: str) -> str:
    if font not in FONTS:
        raise ValueError(unknown("font", font, FONTS))
    return font


Font = Annotated[str, AfterValidator(_bundled), Field(json_schema_extra={"enum": list(FONTS)})]


class Typography(Traits):
    font: Font = "Lato"
    """The face of tables and labelled values."""
    prose_font: Font = "Lato"
    """The face of titles and running text."""
    size: Annotated[float, Field(gt=0, le=72)] = 9
    """The size of tables' type, in points."""
    line_height: Annotated[float, Field(ge=1.05, le=2)] = 1.24
    """The distance between lines of text, as a multiple of their size."""
    spacing: Annotated[float, Field(ge=0, le=72), InPixels] = 2.25
    """The points above and beneath the text of a row."""
    titles: Literal["large", "modest", "typed"] = "large"
    """How far titles stand out from the text."""
    capitals: bool = False
    """Whether typed tables are all in capitals."""

    @property
    def type(self) -> Type:
        return Type(self.font, self.size, line_height=self.line_height)
