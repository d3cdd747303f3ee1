"""Array types, and the few operations on groups of array rows that every stage needs."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # 2-D uint8; OpenCV's annotations do not keep the element type
Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
_EXACT_TREE, _EVERY_LEAF = 4, -1  # FLANN's names for a search with no randomness or approximation


def linked(count: int, first: Ints, second: Ints) -> Ints:
    """A group number for each of `count` items, where `first[k]` and `second[k]` belong together."""
    # Each item points to the lowest of its group that is known so far.
    lowest = np.arange(count)
    while (apart := first != second).any():
        first, second = first[apart], second[apart]
        np.minimum.at(lowest, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(lowest, lower := lowest[lowest]):
            lowest = lower
        first, second = lowest[first], lowest[second]
    return np.asarray((np.cumsum(lowest == np.arange(count)) - 1)[lowest], np.int64)


def nearest(points: Floats, places: Floats, count: int) -> Ints:
    """For each place, the numbers of the `count` points nearest to it, nearest first."""
    tree = cv2.flann.Index(points.astype(np.float32), {"algorithm": _EXACT_TREE})
    found = tree.knnSearch(places.astype(np.float32), count, params={"checks": _EVERY_LEAF})[0]
    return np.asarray(found, np.int64)


def bounds(boxes: Ints, group: Ints) -> Ints:
    """The box (left, top, right, bottom) around each group of boxes."""
    edges = np.empty((4, int(group.max()) + 1), np.int64)
    for edge, values, outer in zip(
        edges, boxes.T, (np.minimum, np.minimum, np.maximum, np.maximum), strict=True
    ):
        edge[group] = values
        outer.at(edge, group, values)
    return np.ascontiguousarray(edges.T)


def quantiles(values: NDArray[Any], group: Ints, share: float, count: int) -> Floats:
    """The given quantile of each of `count` groups; NaN for a group without values."""
    sizes = np.bincount(group, minlength=count)
    order = np.argsort(values)
    order = order[np.sort(group[order] * len(order) + np.arange(len(order))) % len(order)]  # then by group
    ranked = np.append(values[order].astype(float), np.nan)
    picks = np.cumsum(sizes) - sizes + np.rint((sizes - 1) * share).astype(int)
    return ranked[np.where(sizes > 0, picks, -1)]


def runs(group: Ints) -> list[range]:
    """The stretches over which `group` keeps one value."""
    edges = [*np.flatnonzero(np.diff(group, prepend=-1)).tolist(), len(group)]
    return [range(start, stop) for start, stop in pairwise(edges)]
