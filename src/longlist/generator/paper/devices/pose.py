"""How a sheet lies on a desk, and where a camera over it sees each of its points."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from longlist.generator.paper.devices.capture import Points

DISTANCE = 1.35  # of the camera, in lengths of the sheet
PITCH, YAW, ROLL = (4, 8), (1, 4), (0.5, 2.2)  # degrees by which the camera is off square
CURL = 0.02, 0.04  # how far a corner lifts, in lengths of the sheet
CURLED = 0.11  # the distance from that corner at which the lift has fallen to a third, in lengths
CREASE = 0.035, 0.06  # the slope of the paper on each side of the fold
FLAT = 0.2  # the distance from the fold at which that slope has fallen to a third, in lengths
DESK = 0.02, 0.045  # what shows on each side of the sheet, in lengths
_STEPS = 5  # each makes `on_sheet` about ten times as exact


@dataclass(frozen=True)
class Pose:
    """Lengths are in points. The sheet keeps its scale at its middle, so the picture is larger than the sheet.

    The fold runs across the axis `folded`, at `fold`. `view` takes the desk's plane to the picture.
    """

    sheet: Points
    corner: Points
    curl: float
    folded: int
    fold: float
    crease: float
    foot: Points
    view: Points

    def height(self, points: Points) -> Points:
        """Of the paper over the desk. The curl is a roll about a diagonal, and the fold a ridge or a furrow."""
        length = self.sheet.max()
        inwards = np.abs(points - self.corner).sum(axis=-1) / np.sqrt(2)
        aside = np.abs(points[..., self.folded] - self.fold)
        ridge = self.crease * FLAT * length * np.exp(-aside / (FLAT * length))
        return np.asarray(self.curl * np.exp(-inwards / (CURLED * length)) + ridge)

    def in_picture(self, points: Points) -> Points:
        return _projected(self.foot + (points - self.foot) / self._nearness(points), self.view)

    def on_desk(self, points: Points) -> Points:
        """The point of the desk that is seen at each point of the picture, or would be but for the sheet."""
        return _projected(points, np.linalg.inv(self.view))

    def on_sheet(self, points: Points) -> Points:
        """Undoes `in_picture`."""
        found = behind = self.on_desk(points)
        for _ in range(_STEPS):
            found = self.foot + (behind - self.foot) * self._nearness(found)
        return found

    def _nearness(self, points: Points) -> Points:
        return np.asarray(1 - self.height(points)[..., None] / (DISTANCE * self.sheet.max()))


def lay(size: tuple[float, float], random: Generator) -> tuple[Pose, Points]:
    """A pose, and the size of a picture that holds the whole sheet with some desk around it."""
    sheet, length = np.array(size), max(size)
    pitch, yaw, roll = (
        np.radians(random.uniform(*one)) * random.choice([-1, 1]) for one in (PITCH, YAW, ROLL)
    )
    lean = np.array([yaw, pitch])
    cos, sin = np.cos(roll), np.sin(roll)
    tilted = np.vstack([np.diag([*np.cos(lean), 0])[:2], [*(np.sin(lean) / (DISTANCE * length)), 1]])
    view = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ tilted @ _shift(-sheet / 2)
    folded = int(sheet.argmax())
    pose = Pose(
        sheet=sheet,
        corner=sheet * random.integers(2, size=2),
        curl=random.uniform(*CURL) * length,
        folded=folded,
        fold=length * (random.choice([1 / 3, 1 / 2, 1 / 2, 2 / 3]) + random.uniform(-0.015, 0.015)),
        crease=random.uniform(*CREASE) * random.choice([-1, 1]),
        foot=sheet / 2 - np.sin(lean) * DISTANCE * length,
        view=view,
    )
    seen = pose.in_picture(np.mgrid[0:1:13j, 0:1:13j].reshape(2, -1).T * sheet)
    before, after = random.uniform(*DESK, (2, 2)) * length
    origin = seen.min(axis=0) - before
    return replace(pose, view=_shift(-origin) @ view), seen.max(axis=0) + after - origin


def _shift(by: Points) -> Points:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _projected(points: Points, matrix: Any) -> Points:
    x, y = points[..., 0], points[..., 1]
    across, down, depth = (row[0] * x + row[1] * y + row[2] for row in matrix)
    return np.stack([across / depth, down / depth], axis=-1)
