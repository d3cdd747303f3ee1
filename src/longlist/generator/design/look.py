"""A document's look: its layout's conventions, varied by the seed. Lengths are in points."""

from dataclasses import dataclass

from longlist.generator.design.fonts import Type
from longlist.generator.family.source import Source

PAPERS = {"letter": (612, 792), "a4": (595, 842)}
MARGIN = 39
TOP = 54
BOTTOM = 57
GUTTER = 18
GAP = 9  # beneath a table, a card or a run of prose
RULE = 0.75  # one CSS pixel, which no renderer rounds

MONO = "IBM Plex Mono"
_SANS = ("PT Sans", "Lato", "IBM Plex Sans Condensed")
_SERIF = ("PT Serif", "IBM Plex Serif")
_COLOURS = (
    ("#1f3a5f", "#e6ecf4"),
    ("#23503f", "#e6efea"),
    ("#6a1f2b", "#f4eaea"),
    ("#2f3a45", "#ebedf0"),
    ("#14505c", "#e4eff1"),
    ("#3d3470", "#ecebf5"),
)
_DATES = {
    "form": ("MM/DD/YYYY", "MM/DD/YYYY", "MMM D, YYYY"),
    "portal": ("MM/DD/YYYY", "MMM D, YYYY", "YYYY-MM-DD"),
    "spreadsheet": ("M/D/YYYY", "YYYY-MM-DD", "DD-MMM-YYYY"),
    "mainframe": ("MM/DD/YYYY", "YYYY-MM-DD", "MM-DD-YYYY"),
}
_ODD_NEGATIVES = {
    "{}-": "A trailing minus sign marks a credit or negative figure.",
    "({})": "Figures in parentheses are credits or negative.",
    "[{}]": "Figures in square brackets are credits or negative.",
    "{} CR": "CR marks a credit, that is, a negative figure.",
}


@dataclass(frozen=True)
class Look:
    layout: str
    font: str
    prose_font: str
    size: float
    spacing: float
    accent: str
    tint: str
    striped: bool
    dates: str
    grouped: bool
    negative: str
    legend: str
    watermark: str
    decimal: str = "."
    paper: str = "letter"
    landscape: bool = False
    capitals: bool = False

    @property
    def is_typed(self) -> bool:
        """Whether tables are lines of monospaced text, with no cells."""
        return self.layout == "mainframe"

    @property
    def type(self) -> Type:
        return Type(self.font, self.size)

    def page(self, landscape: bool) -> tuple[int, int]:
        short, long = PAPERS[self.paper]
        return (long, short) if landscape else (short, long)

    def body(self, landscape: bool) -> tuple[int, int]:
        width, height = self.page(landscape)
        return width - 2 * MARGIN, height - TOP - BOTTOM


def choose_look(source: Source, layout: str, *, odd_negatives: bool) -> Look:
    typed = layout == "mainframe"
    sans, serif = source.choice(_SANS), source.choice(_SERIF)
    accent, tint = source.choice(_COLOURS)
    negative, legend = source.choice(list(_ODD_NEGATIVES.items()))
    return Look(
        layout=layout,
        font=MONO if typed else sans,
        prose_font=MONO if typed else serif if layout == "form" else sans,
        size=8 if typed else 8.5 if sans == "Lato" else 9,
        spacing={"form": 2.25, "portal": 3, "spreadsheet": 1.5, "mainframe": 1.5}[layout],
        accent="#000" if typed else "#222" if layout == "spreadsheet" else accent,
        tint=tint,
        striped=source.random() < 0.5 and layout in ("form", "portal"),
        dates=source.choice(_DATES[layout]),
        grouped=source.random() < 0.6 or layout in ("form", "portal"),
        negative=negative if odd_negatives else "-{}",
        legend=legend,
        watermark=source.choice(("FILE COPY", "DUPLICATE", "CONFIDENTIAL", "AGENT COPY")),
    )
