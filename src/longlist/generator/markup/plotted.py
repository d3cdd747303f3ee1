"""What those who draw a chart and those who check it agree on. Lengths are points from the chart's top left."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from longlist.corpus.document import Box, Point

Kind = Literal["bar", "line", "pie"]

OF_INTERVAL = 0.2  # the tolerance of a bar or a point, as a share of the interval between gridlines
OF_TOTAL = 0.025  # the tolerance of a slice, as a share of its pie
STROKE = 0.75  # the width of outlines
PARTING = 3  # the white between neighbouring bars, or slices
SWATCH = 9  # the side of a legend's sample
HALO = 6.5  # the radius that is kept clear around a marker
LOCATORS = 1.5, 3  # the sides of the two links that find a chart on its page: at its top left, and top right

MARKERS: tuple[tuple[tuple[Point, ...], bool], ...] = (
    (tuple((3 * math.cos(n * math.pi / 12), 3 * math.sin(n * math.pi / 12)) for n in range(24)), True),
    (((-2.7, -2.7), (2.7, -2.7), (2.7, 2.7), (-2.7, 2.7)), False),
    (((0, -3.6), (3.6, 2.7), (-3.6, 2.7)), True),
    (((0, -3.8), (3.8, 0), (0, 3.8), (-3.8, 0)), False),
)
"""The outline of each line's marker, and whether it is solid."""

_Side = Annotated[float, Field(gt=0, le=2000)]


class Frame(BaseModel, frozen=True, allow_inf_nan=False, defer_build=True):
    """What the points of one chart are read against.

    `figures` are those of the axis, or a pie's total, each with the start of its baseline. `grid` has the place of
    each figure's gridline along the axis, and `bare` places across it where no bar hides them. `keys` are the
    middles of the legend's samples.
    """

    kind: Kind
    size: tuple[_Side, _Side]
    font: str
    type_size: Annotated[float, Field(ge=4, le=24)]
    decimal: Literal[".", ","]
    group: Annotated[str, Field(min_length=1, max_length=1)]
    figures: Annotated[tuple[tuple[str, float, float], ...], Field(min_length=1)]
    grid: tuple[float, ...] = ()
    bare: tuple[float, ...] = ()
    sideways: bool = False
    keys: tuple[Point, ...] = ()
    centre: Point = (0, 0)
    radius: float = 0


class Drawn(BaseModel, frozen=True, allow_inf_nan=False, defer_build=True):
    """A point as evidence stores it. `box` is where to look: its value is measured, and never taken from here.

    A slice has the `angle` of its middle, in turns clockwise from the top, and a `leader` to its name.
    """

    frame: Frame
    box: Box
    series: Annotated[int, Field(ge=0)] = 0
    angle: float = 0
    leader: tuple[Point, ...] = ()


class ChartTable(BaseModel, frozen=True, allow_inf_nan=False, defer_build=True):
    """All that a chart shows, which the stored HTML keeps for the exports.

    `values` has a row for each series, or one if there is no legend. `tolerance` is 0 if every point has a label.
    """

    kind: Kind
    title: str
    caption: str
    symbol: str
    categories: tuple[str, ...]
    series: tuple[str, ...]
    values: tuple[tuple[Decimal | None, ...], ...]
    tolerance: float


@dataclass(frozen=True)
class Plotted:
    """A marked value in a chart. It has a `tolerance` unless it has a label.

    `leads` are the marks that a reader meets on the way to it: the title's, its series' and its category's.
    """

    drawn: Drawn
    tolerance: float
    leads: tuple[int, ...]


def on_circle(centre: Point, radius: float, angle: float) -> Point:
    return centre[0] + radius * math.sin(angle * math.tau), centre[1] - radius * math.cos(angle * math.tau)
