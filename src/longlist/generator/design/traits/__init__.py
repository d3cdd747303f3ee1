"""The traits of a design, a module a group. A trait is a field: its type checks it, its docstring describes it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from longlist.generator.design.lengths import in_pixels

Colour = Annotated[str, Field(pattern=r"^#([0-9a-fA-F]{3}){1,2}$")]
InPixels = AfterValidator(in_pixels)


class Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)
