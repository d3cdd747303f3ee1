"""Signatures: large initials, each trailing off into a scrawl."""

from random import Random

import numpy as np

from longlist.corpus.document import Box
from longlist.generator.hand.hands import can_write
from longlist.generator.hand.shapes import Contour, bounds
from longlist.generator.hand.strokes import stroke
from longlist.generator.hand.writing import write

_CAPITAL = 15  # points


def signed(name: str, hand: str, box: Box, random: Random) -> list[Contour]:
    """It starts at the left of the box, and is made to fit it."""
    shape: list[Contour] = []
    x = 0.0
    for word in name.split()[:3]:
        if can_write(word[0].upper()):
            shape += write(word[0].upper(), hand, random.randrange(10**6), _CAPITAL).moved(x, 0).contours
            x = bounds(shape)[2] - 2
        points = [(x, -1.0)]
        for letter in word[1:8] or "e":
            height = 12 if letter in "bdfhklt" else -6 if letter in "gjpqyz" else random.uniform(2.5, 5.5)
            back = 2.2 if abs(height) > 5.5 or letter in "aeo" else -0.4  # A loop turns back on itself.
            points += [
                (x + 3.6, -0.6 * height),
                (x + 3.6 - back / 2, -height),
                (x + 3.2 - back, -0.4 * height),
            ]
            x += random.uniform(4, 6)
            points.append((x, random.uniform(-0.8, 0.8)))
        shape.append(stroke([*points, (x + 7, -3)], random, 0.9, 0.2))
        x += 9
    if random.random() < 0.6:
        shape.append(stroke([(x - 2, -3), (x / 2, 3), (4, 5.5)], random))
    shape = [one @ np.array([[1, -0.04], [-0.3, 1]]) for one in shape]
    left, top, right, bottom = bounds(shape)
    scale = np.minimum((1.25, 1), ((box[2] - box[0]) / (right - left), (box[3] - box[1]) / (bottom - top)))
    return [(one - (left, bottom)) * scale + (box[0], box[3]) for one in shape]
