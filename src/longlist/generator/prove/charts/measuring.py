"""Measuring gridlines, bars, markers and slices in a flattened chart."""

import math
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from longlist.corpus.document import Box
from longlist.generator.markup.plotted import MARKERS, PARTING, STROKE, SWATCH, Drawn, Frame, on_circle
from longlist.generator.prove.charts.picture import (
    INKED,
    ZOOM,
    Ink,
    Unread,
    around,
    crop,
    likeness,
    run,
    softened,
)

_SLIP = 1.3  # points by which a line may be off its place
_GRID_SLIP = 2  # points
_WHOLE = 0.8  # the share of a line that must have ink
_BLOT = 0.35  # the share of the room beyond a bar that may have ink
_SAMPLE = 6  # points: a shorter bar shows too little of its fill, and is known by its place in the group
_MARKER = 4.67  # points from the middle of a marker's picture to its edge
_LIKE = 0.7  # the least likeness of a marker
_HIDDEN = "hidden, or not drawn"


def gridlines(ink: Ink, frame: Frame) -> list[float]:
    """Where each figure's gridline is, along the axis."""
    upright = ink.T if frame.sideways else ink
    strips = [crop(upright, (x - 1, 0, x + 1, len(upright))).mean(axis=1) for x in frame.bare]
    profile, found = np.percentile(strips, 40, axis=0), []
    for place, (text, _, _) in zip(frame.grid, frame.figures, strict=True):
        first = max(0, round((place - _GRID_SLIP) * ZOOM))
        near = profile[first : first + 2 * _GRID_SLIP * ZOOM]
        if near.max(initial=0) < 0.6 * INKED:
            raise Unread(f"in a chart that has no gridline at {text!r}")
        found.append((first + int(near.argmax()) + 0.5) / ZOOM)
    return found


def bar_end(
    ink: Ink, drawn: Drawn, zero: float, direction: int, grid: list[float], is_labelled: bool
) -> float:
    """How far along the axis the bar's outline runs from zero. It must be closed there, with nothing upon it."""
    upright, (left, _, right, _) = _upright(ink, drawn)
    start = round(zero * ZOOM - 0.5)

    def outwards(first: float, last: float) -> Ink:
        return crop(upright, (first, 0, last, len(upright)))[start::direction]

    sides = [run(outwards(x - _SLIP, x + _SLIP).max(axis=1) > INKED) for x in (left, right)]
    length, inside = min(sides), outwards(left + 1, right - 1) > INKED
    cap = inside[max(0, length - 2 * ZOOM) : length + 1].any(axis=0)
    if max(sides) - length > 2 * ZOOM or cap.mean() < _WHOLE:
        raise Unread(f"a bar whose end is {_HIDDEN}")
    beyond = [
        inside[step].mean()
        for step in range(length + ZOOM, min(length + 5 * ZOOM, len(inside)))
        if all(abs(zero + direction * step / ZOOM - line) > _SLIP for line in grid)
    ]
    flanks = [
        (outwards(x - 0.4, x + 0.4)[max(0, length - 6 * ZOOM) : length].min(axis=1) > INKED).mean()
        for x in (left - PARTING / 2, right + PARTING / 2)
        if length > _SAMPLE * ZOOM
    ]
    if (not is_labelled and beyond and np.mean(beyond) > _BLOT) or (flanks and min(flanks) > _WHOLE):
        raise Unread("a bar whose end is covered")
    return zero + direction * max(0, (length - 0.5) / ZOOM - STROKE / 2)


def require_fill(ink: Ink, drawn: Drawn) -> None:
    """Of the legend's samples, a bar must be most like its own, and unlike the others."""
    left, top, right, bottom = drawn.box
    if not drawn.frame.keys or min(right - left, bottom - top) < _SAMPLE - 0.2:
        return
    if any(around(ink, key, SWATCH / 2 + 1).max() < INKED for key in drawn.frame.keys):
        raise Unread(f"in a chart whose legend is {_HIDDEN}")
    own = _texture(crop(ink, (left + 1.5, top + 1.5, right - 1.5, bottom - 1.5)))
    gaps = [math.dist(own, _texture(around(ink, key, SWATCH / 2 - 1.5))) for key in drawn.frame.keys]
    if any(gap < 1.5 * gaps[drawn.series] + 0.02 for n, gap in enumerate(gaps) if n != drawn.series):
        raise Unread("a bar that the legend does not tell from another series")


def marker_height(ink: Ink, drawn: Drawn, grid: list[float]) -> float:
    """Where the series' marker stands in its column. The legend must show the same one."""
    if (
        drawn.frame.keys
        and _marker_in(around(ink, drawn.frame.keys[drawn.series], _MARKER + _SLIP)) != drawn.series
    ):
        raise Unread("on a line whose marker the legend does not show")
    x, top = (drawn.box[0] + drawn.box[2]) / 2, round(max(0, min(grid) - _MARKER - _SLIP) * ZOOM) / ZOOM
    column = crop(ink, (x - _MARKER - _SLIP, top, x + _MARKER + _SLIP, max(grid) + _MARKER + _SLIP))
    y = top + int(likeness(column, _marker(drawn.series)).max(axis=1).argmax()) / ZOOM + _MARKER
    if _marker_in(around(ink, (x, y), _MARKER + _SLIP)) != drawn.series:
        raise Unread(f"a point whose marker is {_HIDDEN}")
    return y


def slice_share(ink: Ink, drawn: Drawn) -> float:
    """The share of the rim that runs unbroken either way from the slice's leader."""
    centre, radius = drawn.frame.centre, drawn.frame.radius
    for one, other in pairwise(drawn.leader):
        if _inked(ink, np.linspace(one, other, 20), _SLIP).mean() < _WHOLE:
            raise Unread(f"a slice whose line to its name is {_HIDDEN}")
    steps = round(math.tau * radius * ZOOM)
    turns = drawn.angle + np.arange(steps) / steps
    rings = [
        np.array([on_circle(centre, radius + out, turn) for turn in turns]) for out in (-1, -0.5, 0, 0.5, 1)
    ]
    rim = np.any([_inked(ink, ring, 0) for ring in rings], axis=0)
    onwards, back = run(rim), run(rim[::-1])
    if onwards + back <= 2 * ZOOM:  # A sliver is only a wider parting.
        return 0
    for edge in (onwards - 1, -back):
        # A slice's side is parallel to the middle of the parting, which leads to the centre.
        parting = drawn.angle + (edge + math.copysign(PARTING / 2 * ZOOM, edge)) / steps
        white = np.array([on_circle(centre, radius * share, parting) for share in np.linspace(0.6, 0.95, 20)])
        if (
            _inked(ink, white, PARTING / 2 + _SLIP).mean() < _WHOLE
            or _inked(ink, white, 0).mean() > 1 - _BLOT
        ):
            raise Unread(f"a slice whose edge is {_HIDDEN}")
    return (onwards + back + PARTING * ZOOM) / steps


def _upright(ink: Ink, drawn: Drawn) -> tuple[Ink, Box]:
    left, top, right, bottom = drawn.box
    return (ink.T, (top, left, bottom, right)) if drawn.frame.sideways else (ink, drawn.box)


def _inked(ink: Ink, places: NDArray[np.float64], reach: float) -> NDArray[np.bool_]:
    """Whether there is ink within reach of each place."""
    if reach:
        return np.array([around(ink, (x, y), reach).max() > INKED for x, y in places])
    xs, ys = (places * ZOOM).astype(int).clip(0, np.subtract(ink.shape[::-1], 1)).T
    return np.asarray(ink[ys, xs] > INKED)


def _texture(fill: Ink) -> tuple[float, float]:
    """How dark a fill is, and how strongly it slants to one side or the other."""
    rising, falling = abs(fill[2:, :-2] - fill[:-2, 2:]).mean(), abs(fill[2:, 2:] - fill[:-2, :-2]).mean()
    return float(fill.mean()), 1.5 * float(falling - rising)


def _marker_in(seen: Ink) -> int | None:
    fits = [float(likeness(seen, _marker(series)).max()) for series in range(len(MARKERS))]
    return fits.index(max(fits)) if max(fits) >= _LIKE and seen.max() > INKED else None


@cache
def _marker(series: int) -> Ink:
    fine, side = 8 * ZOOM, round(2 * _MARKER * ZOOM)
    outline, is_solid = MARKERS[series]
    corners = [np.rint((np.array(outline) + _MARKER) * fine).astype(np.int32)]
    picture = np.zeros((8 * side, 8 * side), np.uint8)
    cv2.polylines(picture, corners, True, (255,), round(1.1 * fine))
    if is_solid:
        cv2.fillPoly(picture, corners, (255,))
    return softened(cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA) / 255)
