"""How each series looks. Hue is never all that tells two apart, as a scan loses it and a fax loses greys too."""

import colorsys
from collections.abc import Sequence

from PIL import ImageColor

from longlist.corpus.document import Point
from longlist.generator.design.definition import Design
from longlist.generator.markup.plotted import MARKERS, STROKE
from longlist.support import svg

RULE = "#707070"  # the palest line that a fax keeps
DASHES = ("none", "5 2.5", "1.5 2", "7 2 1.5 2")
_DARKEST = 105  # the grey level that no strong colour exceeds
_HUES = (0, 0.47, 0.1, 0.72)  # turns of the colour wheel from the design's accent
_GREY = 0.15  # the saturation under which a design is black and white
_SLANTS = (0, 1, 0, -1)  # of each series' hatching
_PITCH = 4.5  # points between hatches


def strong(design: Design, series: int) -> str:
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in ImageColor.getrgb(design.accent)))
    if saturation < _GREY:
        return "#4d4d4d" if series == 0 else "#222222"
    if series:
        hue, light, saturation = hue + _HUES[series], 0.4, min(saturation, 0.7)
    red, green, blue = (255 * part for part in colorsys.hls_to_rgb(hue % 1, light, saturation))
    dimmed = min(1, _DARKEST / max(1, 0.3 * red + 0.59 * green + 0.11 * blue))
    return _hex(red * dimmed, green * dimmed, blue * dimmed)


def paler(colour: str, share: float) -> str:
    """The colour with this share of white mixed in."""
    return _hex(*(part + (255 - part) * share for part in ImageColor.getrgb(colour)))


def polygon(points: Sequence[Point], fill: str, stroke: str = "none", width: float = STROKE) -> str:
    corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
    return svg.element(
        "polygon", points=corners, fill=fill, stroke=stroke, stroke_width=width, stroke_linejoin="round"
    )


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def bar(design: Design, series: int, left: float, top: float, right: float, bottom: float) -> str:
    """In turn solid, hatched, plain, and hatched the other way."""
    colour, corners = strong(design, series), rectangle(left, top, right, bottom)
    parts = [polygon(corners, paler(colour, 0.86) if series else colour)]
    if slant := _SLANTS[series]:
        width, height = right - left, bottom - top
        for step in range(1, int((width + height) / _PITCH) + 1):
            reach = step * _PITCH
            ends = [(x, reach - x) for x in (max(0, reach - height), min(width, reach))]
            line = [(left + x if slant > 0 else right - x, top + y) for x, y in ends]
            parts.append(svg.line(line, colour, stroke_width=0.8))
    return "".join([*parts, polygon(corners, "none", design.ink)])


def stroke(design: Design, series: int, points: Sequence[Point]) -> str:
    return svg.line(points, strong(design, series), stroke_width=1.3, stroke_dasharray=DASHES[series])


def marker(design: Design, series: int, x: float, y: float) -> str:
    (outline, is_solid), colour = MARKERS[series], strong(design, series)
    return polygon([(x + dx, y + dy) for dx, dy in outline], colour if is_solid else "#fff", colour, 1.1)


def _hex(*parts: float) -> str:
    return "#" + "".join(f"{round(part):02x}" for part in parts)
