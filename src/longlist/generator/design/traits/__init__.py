"""The traits of a design, a module a group. A trait is a field: its type checks it, its docstring describes it."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from longlist.generator.design.lengths import in_pixels

DARK = 0.55  # the brightness under which black type no longer stands out
_PALE = 0.75  # the brightness above which type no longer stands out from paper


def brightness(colour: str) -> float:
    """From 0 for black to 1 for white."""
    digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
    red, green, blue = bytes.fromhex(digits)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def _colour(text: str) -> str:
    if digits := re.fullmatch(r"#?((?:[0-9a-fA-F]{3}){1,2})", text.strip()):
        return f"#{digits[1]}"
    from PIL import ImageColor

    try:
        return "#{:02x}{:02x}{:02x}".format(*(min(part, 255) for part in ImageColor.getrgb(text.strip())))
    except ValueError:
        raise ValueError('it should be a colour, such as "#1f3a5f" or "navy"') from None


def _light(colour: str) -> str:
    if brightness(colour) < DARK:
        raise ValueError("it is too dark to print on; choose a lighter colour")
    return colour


def _legible(colour: str) -> str:
    if brightness(colour) > _PALE:
        raise ValueError("it is too pale to read on white paper; choose a darker colour")
    return colour


Colour = Annotated[str, AfterValidator(_colour)]
LightColour = Annotated[Colour, AfterValidator(_light)]
InkColour = Annotated[Colour, AfterValidator(_legible)]
InPixels = AfterValidator(in_pixels)


class Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
