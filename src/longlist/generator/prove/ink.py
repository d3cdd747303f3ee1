"""Whether the ink on a page is that of its text.

The page is drawn as it is, and again with its text alone. Where nothing hides a glyph or crosses it, the first
drawing is the second in other colours: one straight line maps its grey levels to the other's. Pixels far from that
line are ink that is missing, or that belongs to something else. A value that nothing but text comes near would be
the same in both, so the second drawing leaves it out.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as c
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from longlist.corpus.document import Box
from longlist.generator.prove.faults import Fault
from longlist.generator.prove.glyphs import ASCENT, CONTRAST, DESCENT, Boxes, Lines, PageGlyphs, Run, upright
from longlist.support.pdf import draw

SCALE = 2  # pixels a point
BODY = 0.05, 0.68  # ems above the baseline between which ink is compared: clear of underlines and rules
STRAY = 0.25  # the share of a glyph's contrast by which a pixel may be off
SHADING = 36  # grey levels by which a pixel may be off in any case, as over a watermark
SPECK = 1  # stray pixels that a glyph may have
FADED = 0.25  # the share of its contrast under which a glyph is gone
STRONG = 2 * CONTRAST  # grey levels from white at which text shows plainly
SPREAD = 1.5  # points past its bounds within which an object may colour a pixel
_BAND = 128  # rows taken at once: for more, OpenCV starts threads that cost more than they save

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_Piece = tuple[Any, Box]
"""An object of a page, and its bounds in the page's own coordinates."""


class PageInk:
    """The drawings of one page. Making them alters the loaded page, though not its file."""

    def __init__(self, page: pdfium.PdfPage, glyphs: PageGlyphs) -> None:
        self._glyphs = glyphs
        self._drawn = draw(page, SCALE, grey=True, annotations=False)
        self._layers = _Layers(page, glyphs)
        self._edges = _edges(self._drawn)

    def is_in(self, boxes: Boxes) -> Mask:
        return _count(self._edges, boxes) > 0

    def faults(self, runs: Sequence[Run], lines: Lines) -> list[Fault | None]:
        """What is wrong with the ink of each run, all of whose glyphs should show."""
        inked = _inked(self._edges, self._glyphs.boxes).tolist()
        faults: list[Fault | None] = []
        for run, defaced in zip(runs, self.defaced(runs, lines), strict=True):
            if missing := [glyph for glyph in run if not inked[glyph]]:
                faults.append(self._why_missing(run, missing))
            else:
                faults.append(Fault.DEFACED if defaced else None)
        return faults

    def defaced(self, runs: Sequence[Run], lines: Lines) -> Mask:
        """Whether the page differs from its text alone, in the body of any glyph of each run."""
        bodies = _bodies(lines)
        touched = np.flatnonzero(self._layers.touch(bodies))
        if not len(touched):
            return np.zeros(len(runs), bool)
        text = self._layers.draw(alone=True, near=lines.boxes[touched])
        # Most of these stand on a tint, so that the two drawings agree as they are.
        areas = _windows(bodies[touched], text).tolist()
        unlike = [
            number
            for number, (left, top, right, bottom) in zip(touched.tolist(), areas, strict=True)
            if cv2.norm(self._drawn[top:bottom, left:right], text[top:bottom, left:right], cv2.NORM_INF)
            > SHADING
        ]
        owners = np.array([number for number in unlike for _ in runs[number]], int)
        own = self._glyphs.boxes[[glyph for number in unlike for glyph in runs[number]]]
        low, high = np.maximum(own[:, :2], bodies[owners, :2]), np.minimum(own[:, 2:], bodies[owners, 2:])
        windows = _windows(np.hstack([low, high]), self._drawn)
        differs = _differs(self._drawn, text, windows)
        # Reversed type hardly shows on white, so it gets a drawing of its own.
        light = [n for n in np.flatnonzero(differs) if 255 - _crop(text, own[n]).min() < STRONG]
        if light:
            differs[light] = _differs(self._drawn, self._blackened, windows[light])
        return np.bincount(owners[differs], minlength=len(runs)) > 0

    def is_text(self, box: Boxes) -> bool:
        """Whether any text leaves ink in a box, as the hidden text over a scan does not."""
        return bool(_crop(self._blackened, box).min(initial=255) < 255)

    def _why_missing(self, run: Run, missing: Run) -> Fault:
        boxes = self._glyphs.boxes
        whole = np.concatenate([boxes[run, :2].min(axis=0), boxes[run, 2:].max(axis=0)])
        faint = Fault.PALE if np.ptp(_crop(self._drawn, whole)) > CONTRAST / 2 else Fault.INVISIBLE
        if not self.is_text(whole):
            return Fault.UNDRAWN
        if 255 - _crop(self._blackened, whole).min() < STRONG:  # It is translucent.
            return faint
        if not _inked(self._text_edges, boxes[missing]).all():
            return Fault.CLIPPED
        return faint if _inked(self._exposed_edges, boxes[missing]).all() else Fault.COVERED

    @cached_property
    def _blackened(self) -> Pixels:
        return self._layers.draw(alone=True, grey=0)

    @cached_property
    def _text_edges(self) -> NDArray[Any]:
        return _edges(self._blackened)

    @cached_property
    def _exposed_edges(self) -> NDArray[Any]:
        """The edges of the text that nothing lies over, whatever its colour and its background's."""
        black, white = (self._layers.draw(alone=False, grey=grey) for grey in (0, 255))
        return _edges(np.asarray(cv2.absdiff(black, white), np.uint8))


class _Layers:
    """A page's objects, sorted into its text and the rest. Text cannot get its own colours back."""

    def __init__(self, page: pdfium.PdfPage, glyphs: PageGlyphs) -> None:
        self._page, self._glyphs, self._text, self._rest = page, glyphs, list[_Piece](), list[_Piece]()
        self._sort(page.raw, c.FPDFPage_CountObjects, c.FPDFPage_GetObject)

    def touch(self, boxes: Boxes) -> Mask:
        """Whether anything but text may leave ink in each box."""
        if self._glyphs.watermark:
            return np.ones(len(boxes), bool)
        return _meet(boxes, self._reach(self._rest))

    def draw(self, *, alone: bool, grey: int | None = None, near: Boxes | None = None) -> Pixels:
        """The page or its text alone, with the text in its own colours or in one grey.

        Text that is not `near` one of some boxes may be left out.
        """
        for piece, _ in self._rest:
            c.FPDFPageObj_SetIsActive(piece, not alone)
        shown = [True] * len(self._text) if near is None else _meet(self._reach(self._text), near).tolist()
        for (piece, _), is_shown in zip(self._text, shown, strict=True):
            c.FPDFPageObj_SetIsActive(piece, is_shown)
        for piece in self._glyphs.watermark:
            c.FPDFPageObj_SetIsActive(piece, False)
        if grey is not None:
            red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
            for piece, _ in self._text:
                c.FPDFPageObj_GetFillColor(piece, red, green, blue, alpha)
                c.FPDFPageObj_SetFillColor(piece, grey, grey, grey, alpha.value)
        return draw(self._page, SCALE, grey=True, annotations=False)

    def _reach(self, pieces: Sequence[_Piece]) -> Boxes:
        corners = np.array([bounds for _, bounds in pieces]).reshape(-1, 4)
        return np.asarray(self._glyphs.as_displayed(corners) + SPREAD * np.array([-1, -1, 1, 1]))

    def _sort(
        self, holder: Any, count: Callable[..., int], get: Callable[..., Any], within: Box | None = None
    ) -> None:
        """What a form holds is placed in the form's own frame, so it is taken to be anywhere `within` the form."""
        sides = [ctypes.c_float() for _ in range(4)]
        left, bottom, right, top = sides
        for index in range(count(holder)):
            piece = get(holder, index)
            kind = c.FPDFPageObj_GetType(piece)
            c.FPDFPageObj_GetBounds(piece, *sides)
            bounds = within or (left.value, bottom.value, right.value, top.value)
            if kind == c.FPDF_PAGEOBJ_FORM:
                self._sort(piece, c.FPDFFormObj_CountObjects, c.FPDFFormObj_GetObject, bounds)
            else:
                (self._text if kind == c.FPDF_PAGEOBJ_TEXT else self._rest).append((piece, bounds))


def _meet(boxes: Boxes, others: Boxes) -> Mask:
    """Whether each box meets any of the others."""
    left, top, right, bottom = boxes.T[:, :, None]
    across, down = (
        (left <= others[:, 2]) & (right >= others[:, 0]),
        (top <= others[:, 3]) & (bottom >= others[:, 1]),
    )
    return np.asarray((across & down).any(axis=1))


def _bodies(lines: Lines) -> Boxes:
    bodies = lines.boxes.copy()
    for turn in set(lines.turns.tolist()):
        chosen = lines.turns == turn
        boxes = upright(bodies[chosen], turn)
        em = np.minimum(lines.sizes[chosen], (boxes[:, 3] - boxes[:, 1]) / (ASCENT + DESCENT))
        boxes[:, 1] += (ASCENT - BODY[1]) * em
        boxes[:, 3] -= (DESCENT + BODY[0]) * em
        bodies[chosen] = upright(boxes, -turn)
    return bodies


def _windows(boxes: Boxes, pixels: Pixels) -> NDArray[np.int_]:
    height, width = pixels.shape
    return np.clip(np.rint(boxes * SCALE), 0, (width, height, width, height)).astype(int)


def _crop(pixels: Pixels, box: Boxes) -> Pixels:
    """At least one pixel, even of a box that is off the page."""
    left, top, right, bottom = _windows(box, pixels[1:, 1:])
    return pixels[top : bottom + 1, left : right + 1]


def _differs(drawn: Pixels, text: Pixels, windows: NDArray[np.int_]) -> Mask:
    """Whether each window of the page is anything but that of its text, recoloured. Like sizes go together."""
    differs = np.zeros(len(windows), bool)
    widths, heights = (windows[:, 2:] - windows[:, :2]).clip(0).T
    for width, height in set(zip(widths.tolist(), heights.tolist(), strict=True)):
        if not width * height:
            continue
        chosen = np.flatnonzero((widths == width) & (heights == height))
        left, top = windows[chosen, :2].T
        seen, meant = (
            sliding_window_view(pixels, (height, width))[top, left].reshape(len(chosen), -1)
            for pixels in (drawn, text)
        )
        differs[chosen] = _misfits(seen.astype(np.float32), meant.astype(np.float32))
    return differs


def _misfits(seen: NDArray[np.float32], meant: NDArray[np.float32]) -> Mask:
    """Fit each row of `seen` to that of `meant` by least squares, and say which fit badly."""
    depth = np.ptp(meant, axis=1)
    seen, meant = seen - seen.mean(axis=1, keepdims=True), meant - meant.mean(axis=1, keepdims=True)
    slope = (seen * meant).sum(axis=1) / np.maximum((meant * meant).sum(axis=1), 1)
    contrast = abs(slope) * depth
    stray = abs(seen - slope[:, None] * meant) > np.maximum(STRAY * contrast, SHADING)[:, None]
    is_gone = (depth > STRONG) & (abs(slope) < FADED) & (contrast < CONTRAST / 2)
    return np.asarray((stray.sum(axis=1) > SPECK) | is_gone)


def _edges(pixels: Pixels) -> NDArray[Any]:
    """A summed-area table of the pixels where ink meets paper, whichever of the two is darker."""
    edges, around = np.zeros(pixels.shape, np.uint8), np.ones((3, 3), np.uint8)
    for top in range(0, len(pixels), _BAND):
        above = min(top, 1)
        band = pixels[top - above : top + _BAND + 1]
        if band.min() < 255:
            gradient = cv2.morphologyEx(band, cv2.MORPH_GRADIENT, around)
            cv2.threshold(
                gradient[above : above + _BAND], CONTRAST, 1, cv2.THRESH_BINARY, edges[top : top + _BAND]
            )
    return cv2.integral(edges)


def _count(edges: NDArray[Any], boxes: Boxes) -> NDArray[Any]:
    height, width = edges.shape
    left, top = np.floor(boxes[:, 0] * SCALE), np.floor(boxes[:, 1] * SCALE)
    right, bottom = np.ceil(boxes[:, 2] * SCALE), np.ceil(boxes[:, 3] * SCALE)
    left, right = np.clip((left, right), 0, width - 1).astype(int)
    top, bottom = np.clip((top, bottom), 0, height - 1).astype(int)
    at, above, below = edges.ravel(), top * width, bottom * width
    return np.asarray(at[below + right] - at[above + right] - at[below + left] + at[above + left])


def _inked(edges: NDArray[Any], glyphs: Boxes) -> NDArray[np.bool_]:
    """Whether ink reaches all four sides of each glyph's box, as it does unless the glyph is cut."""
    inked, grown = np.ones(len(glyphs), bool), glyphs + np.array([-1, -1, 1, 1]) / SCALE
    for side, opposite, inwards in ((0, 2, 1), (2, 0, -1), (1, 3, 1), (3, 1, -1)):
        # Glyphs are snapped to pixels and thin tips fade, so look a pixel further out, and at least two in.
        strips = grown.copy()
        depth = np.maximum(abs(glyphs[:, opposite] - glyphs[:, side]) / 4, 2 / SCALE)
        strips[:, opposite] = glyphs[:, side] + inwards * depth
        inked &= _count(edges, strips) > 0
    return inked
