"""Find the shapes that are most like each shape. On a scan, they are mostly the same letter in the same font."""

from dataclasses import dataclass

import cv2
import numpy as np

from longlist.ocr.engines.local.arrays import Floats, Image, Ints

NEAREST = 9  # shapes
MOST_COMPARED = 2000  # shapes, with each
# In pixels.
CANVAS, MARGIN = 40, 1  # a larger glyph is compared by its middle
SLACK = 2  # of width or height
BLUR = 0.8


@dataclass(frozen=True)
class Likeness:
    """One array row a shape, nearest first. Where there are too few, the distance is infinite."""

    nearest: Ints
    distance: Floats  # the squared difference, as a share of the squared ink of both


def compare(bitmaps: list[Image], place: Ints) -> Likeness:
    """Each shape's nearest among those of about its size, in the same place in their lines."""
    images = np.array([_centred(bitmap) for bitmap in bitmaps])
    sizes = np.column_stack([np.minimum([bitmap.shape for bitmap in bitmaps], CANVAS), place])
    nearest, distance = np.zeros((len(images), NEAREST), np.int64), np.full((len(images), NEAREST), np.inf)
    kinds, kind = np.unique(sizes, axis=0, return_inverse=True)
    for number, size in enumerate(kinds):
        own = np.flatnonzero(kind == number)
        others = np.flatnonzero((np.abs(kinds - size) <= (SLACK, SLACK, 0)).all(axis=1)[kind])
        others = others[:: len(others) // MOST_COMPARED + 1]
        top, left = np.maximum((CANVAS - size[:2]) // 2 - MARGIN, 0)
        window = images[:, top : CANVAS - top, left : CANVAS - left]
        one, other = (window[at].reshape(len(at), -1).astype(np.float32) for at in (own, others))
        both = np.square(one).sum(axis=1)[:, None] + np.square(other).sum(axis=1) + 1
        apart = np.where(own[:, None] == others, np.inf, 1 - 2 * (one @ other.T) / both)
        count = min(NEAREST, len(others))
        best = np.argpartition(apart, count - 1, axis=1)[:, :count]
        best = np.take_along_axis(best, np.take_along_axis(apart, best, 1).argsort(axis=1), 1)
        nearest[own, :count], distance[own, :count] = others[best], np.take_along_axis(apart, best, 1)
    return Likeness(nearest, distance)


def _centred(bitmap: Image) -> Image:
    """The bitmap blurred, around its centre of mass."""
    moments = cv2.moments(bitmap)
    x, y = ((CANVAS - 1) / 2 - moments[axis] / moments["m00"] for axis in ("m10", "m01"))
    moved = cv2.warpAffine(bitmap, np.array([[1, 0, x], [0, 1, y]]), (CANVAS, CANVAS))
    return cv2.GaussianBlur(moved, (0, 0), BLUR)
