"""The traits of a design, a module a group. A trait is a field: its type checks it, its docstring describes it."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from longlist.generator.design.lengths import in_pixels


def _colour(text: str) -> str:
    if digits := re.fullmatch(r"#?((?:[0-9a-fA-F]{3}){1,2})", text.strip()):
        return f"#{digits[1]}"
    from PIL import ImageColor

    try:
        return "#{:02x}{:02x}{:02x}".format(*(min(part, 255) for part in ImageColor.getrgb(text.strip())))
    except ValueError:
        raise ValueError('it should be a colour, such as "#1f3a5f" or "navy"') from None


Colour = Annotated[str, AfterValidator(_colour)]
InPixels = AfterValidator(in_pixels)


class Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)
