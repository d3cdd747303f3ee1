"""Hold the network to the dots of clean print: the one over an "i", and the upper half of a semicolon."""

import re

import cv2
import numpy as np

from longlist.ocr.engines.local.accents import INKED
from longlist.ocr.engines.local.arrays import Image
from longlist.ocr.engines.local.shapes import Shapes

# Their arms reach an "i", and the network reads the pair as the host alone.
HOST = re.compile("[a-hk-z]*[frt]")
STEMLESS = re.compile("[svwxyz]")
# Shares of the glyph's height.
LOWEST_DOT, WIDEST_DOT, SHORTEST_STEM = 0.3, 0.3, 0.55
TALLEST_COMMA = 0.56  # the stem of an "i" is taller
ALIKE = 0.6  # the share of their ink that two halves have in common


def settle_dots(texts: list[str], shapes: Shapes) -> list[str]:
    """The texts, with each "i" that is a semicolon put right, and each that a letter hid put back."""
    keys = list(zip(shapes.of.tolist(), texts, strict=True))
    names = {(shape, text): _named(text, shapes.bitmaps[shape]) for shape, text in set(keys)}
    return [names[key] for key in keys]


def _named(text: str, bitmap: Image) -> str:
    if text != "i" and not HOST.fullmatch(text):
        return text
    inked = (bitmap > INKED * bitmap.max()).view(np.uint8)
    left, top, width, height = cv2.boundingRect(inked)
    inked = inked[top : top + height, left : left + width]
    if text == "i":
        return ";" if _is_semicolon(inked) else text
    return _with_hidden_i(text, inked)


def _is_semicolon(inked: Image) -> bool:
    """A dot over a comma, which is longer than the dot and shorter than a stem."""
    rows = np.flatnonzero(inked.any(axis=1))
    parts = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return len(parts) == 2 and len(parts[0]) < len(parts[1]) <= TALLEST_COMMA * len(inked)


def _with_hidden_i(text: str, inked: Image) -> str:
    """A dot that floats over a stem of its own, beside the host's, is an "i"."""
    height = len(inked)
    is_stem = np.asarray(inked[-round(SHORTEST_STEM * height) : -1].all(axis=0))
    stems = np.flatnonzero(is_stem)
    if np.count_nonzero(np.diff(is_stem, prepend=False) & is_stem) <= len(STEMLESS.sub("", text)):
        return text
    for left, top, width, tall, _ in cv2.connectedComponentsWithStats(inked)[2][1:].tolist():
        is_dot = top + tall <= LOWEST_DOT * height + 1 and width <= WIDEST_DOT * height
        if is_dot and is_stem[left : left + width].any():
            return "i" + text if 2 * left + width - 1 < stems[0] + stems[-1] else text + "i"
    return "ff" if text == "f" and _is_doubled(inked) else text


def _is_doubled(inked: Image) -> bool:
    """Whether its halves are alike. The network reads two letters that are so close as one."""
    half = inked.shape[1] // 2
    left, right = inked[:, :half], inked[:, -half:]
    return bool((left & right).sum() > ALIKE * (left | right).sum())
