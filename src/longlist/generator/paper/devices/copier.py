"""A photocopier: toner that spreads and starves, greys turned to grit, drum streaks and the shadow of the lid."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from longlist.generator.paper.devices.capture import Capture, Pixels, grain
from longlist.generator.paper.devices.profiles import Copier
from longlist.generator.paper.devices.scanner import degrade, misfeed

LENS = 0.6  # pixels of blur before the drum
EDGE = 0.7  # a drum draws extra toner to thin lines: this share of their depth under what is around them
GRIT = 15  # grey levels by which the drum's charge varies from grain to grain
PATCHES = 9  # and from one part of the page to another
TONES = (0, 85, 150, 205, 236, 255), (0, 8, 85, 200, 255, 255)  # the grey that is seen, and that is printed
STARVED = 0.22  # the share of toner that is missing in the worst band
STREAK = 18, 42  # grey levels
SPECKS, CLEAR = 260, 12  # specks that are tried, and the pixels that each keeps from ink
SHADOW = 5, 16  # pixels that the dark edge is wide, at most


def photocopy(page: Pixels, size: tuple[float, float], copier: Copier, random: Generator) -> Capture:
    fed, warp = misfeed(page, size, copier, random)
    height, width = fed.shape
    seen = cv2.GaussianBlur(fed, (0, 0), LENS).astype(np.float32)
    seen -= EDGE * (cv2.blur(seen, (7, 7)) - seen).clip(0)
    clumps = cv2.resize(grain((height * 2 // 3, width * 2 // 3), GRIT, random), (width, height))
    patches = random.uniform(-PATCHES, PATCHES, (7, 5)).astype(np.float32)
    seen += clumps + cv2.resize(patches, (width, height), interpolation=cv2.INTER_CUBIC)
    toner = 255 - np.interp(np.arange(256), *TONES).astype(np.float32)
    laid: NDArray[Any] = cv2.LUT(seen.clip(0, 255).astype(np.uint8), toner)
    laid *= _supply(width, random)
    for _ in range(random.integers(1, 4)):
        _streak(laid, random)
    _dust(laid, fed, random)
    _lid_shadow(laid, fed, random)
    return Capture(degrade(255 - laid.clip(0, 255).astype(np.uint8), copier, random), fed, size, warp)


def _supply(width: int, random: Generator) -> NDArray[Any]:
    """The share of its toner that each column gets. A cartridge runs out in bands."""
    bands = random.uniform(0, 1, 24) ** 3 * STARVED
    return (1 - np.interp(np.arange(width), np.linspace(0, width, len(bands)), bands)).astype(np.float32)


def _streak(laid: NDArray[Any], random: Generator) -> None:
    """A scratch on the drum draws a line down the page, too faint to pass for a stroke."""
    height, width = laid.shape
    x = random.integers(width - 3)
    strength = np.interp(np.arange(height), np.linspace(0, height, 30), random.uniform(0.2, 1, 30))
    laid[:, x : x + random.integers(1, 4)] += random.uniform(*STREAK) * strength[:, None]


def _dust(laid: NDArray[Any], page: Pixels, random: Generator) -> None:
    """None falls beside a figure, where it would pass for a decimal point."""
    for x, y, radius, toner in random.integers(
        [0, 0, 0, 110], [*page.shape[::-1], 3, 255], (SPECKS, 4)
    ).tolist():
        if page[max(0, y - CLEAR) : y + CLEAR, max(0, x - 2 * CLEAR) : x + 2 * CLEAR].min() > 200:
            cv2.circle(laid, (x, y), radius, (toner,), -1)


def _lid_shadow(laid: NDArray[Any], page: Pixels, random: Generator) -> None:
    """A dark wedge along one side and one end, where the original fell short of the glass. It stops short of ink."""
    for turns in (random.choice([0, 2]), random.choice([1, 3])):
        edge, original = np.rot90(laid, turns)[:, : 2 * SHADOW[1]], np.rot90(page, turns)[:, : 2 * SHADOW[1]]
        ends = random.permutation([random.uniform(*SHADOW), random.uniform(-SHADOW[0], SHADOW[0])])
        reach = np.linspace(ends[0], ends[1], len(edge)) + random.normal(0, 0.35, len(edge))
        if original.min() > 200:
            edge += 235 * np.clip((reach[:, None] - np.arange(edge.shape[1])) / 3, 0, 1)
