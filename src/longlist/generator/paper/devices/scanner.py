"""A sheet-fed scanner: skew, blur, dust, noise and an uneven lamp."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from longlist.generator.paper.devices.capture import Capture, Pixels, Points, Warp, grain
from longlist.generator.paper.devices.profiles import Scanner
from longlist.support.pdf import DPI


def feed(page: Pixels, size: tuple[float, float], scanner: Scanner, random: Generator) -> Capture:
    fed, warp = misfeed(page, size, scanner, random)
    return Capture(degrade(fed.copy(), scanner, random), fed, size, warp)


def misfeed(
    page: Pixels, size: tuple[float, float], scanner: Scanner, random: Generator
) -> tuple[Pixels, Warp]:
    """The page turned and shifted a little, and the same move in points. No ink leaves the sheet."""
    height, width = page.shape
    centre = np.array([width - 1, height - 1]) / 2
    angle = random.uniform(*scanner.skew) * random.choice([-1, 1])
    shift = random.uniform(-1, 1, 2) * scanner.shift * DPI / 72
    matrix = cv2.getRotationMatrix2D(tuple(centre), angle, 1)
    x, y, across, down = cv2.boundingRect((page < 200).astype(np.uint8))
    corners = np.array([[x + dx, y + dy, 1] for dx in (0, across) for dy in (0, down)])
    reach = np.abs(corners @ matrix.T + shift - centre).max(axis=0)
    scale = min(1, *((centre / np.maximum(reach, 1)).tolist())) if across else 1
    matrix = cv2.getRotationMatrix2D(tuple(centre), angle, scale)
    matrix[:, 2] += shift * scale
    fed: Any = cv2.warpAffine(page, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(255,))
    # OpenCV counts from the middle of the first pixel, and boxes from its corner.
    sx, sy = width / size[0], height / size[1]
    to_pixels = np.array([[sx, 0, -0.5], [0, sy, -0.5], [0, 0, 1]])
    a, b, c, d, e, f = (
        (np.linalg.inv(to_pixels) @ np.vstack([matrix, [0, 0, 1]]) @ to_pixels).ravel().tolist()[:6]
    )

    def warp(points: Points) -> Points:
        x, y = points[..., 0], points[..., 1]
        return np.stack([a * x + b * y + c, d * x + e * y + f], axis=-1)

    return fed, warp


def degrade(page: Pixels, scanner: Scanner, random: Generator) -> Pixels:
    """The dust is drawn on `page` itself."""
    height, width = page.shape
    for _ in range(scanner.specks):
        x, y, radius = random.integers([width, height, 2]).tolist()
        cv2.circle(page, (x, y), radius, (int(random.integers(120)),), -1)
    grey = cv2.GaussianBlur(page, (0, 0), scanner.blur).astype(np.float32)
    lamp = np.interp(np.arange(width), np.linspace(0, width, 5), random.uniform(0, scanner.shading, 5))
    # A scanner's white point lies below blank paper, which keeps a clean page's background free of noise.
    paper = scanner.paper + (3 * scanner.noise if scanner.paper == 255 else 0)
    grey *= ((paper - lamp - scanner.ink) / 255).astype(np.float32)
    grey += grain(page.shape, scanner.noise, random) + (scanner.ink + 0.5)
    result: Pixels = grey.clip(0, 255).astype(np.uint8)
    return result
