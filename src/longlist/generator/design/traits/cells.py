"""How values are written."""

from typing import Literal

from longlist.generator.design.traits import Traits

LEGENDS = {
    "{}-": "A trailing minus sign marks a credit or negative figure.",
    "({})": "Figures in parentheses are credits or negative.",
    "[{}]": "Figures in square brackets are credits or negative.",
    "{} CR": "CR marks a credit, that is, a negative figure.",
}


class Cells(Traits):
    dates: str = "MM/DD/YYYY"
    """The pattern of a date, made of YYYY, YY, MMMM, MMM, MM, M, DD and D."""
    short_dates: str = "MM/DD"
    """The pattern of a date whose year the page gives elsewhere."""
    decimal: Literal[".", ","] = "."
    """The decimal mark."""
    grouped: bool = True
    """Whether thousands are set apart."""
    negative: Literal["{}-", "({})", "[{}]", "{} CR"] = "({})"
    """How a negative figure prints under the `negative_styles` switch."""
    superseded: Literal["struck", "struck_remark", "remark", "status", "footnote"] = "struck_remark"
    """What tells a row of the `superseded_rows` switch: a stroke, a remark beneath it, both, a word in it, or a
    sign with a footnote."""

    @property
    def legend(self) -> str:
        return LEGENDS[self.negative]
