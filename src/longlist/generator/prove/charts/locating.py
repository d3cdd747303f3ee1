"""From the links at a chart's corners to where each of its points is on the page."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from longlist.corpus.document import CHART, Box, Point
from longlist.generator.markup.marks import Ledger
from longlist.generator.markup.plotted import LOCATORS, Plotted
from longlist.generator.prove.proof import Sighting


def located(ledger: Ledger, sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    """The sightings, with one for each point of a chart: its label if it has one, and else its bar, marker or slice."""
    plotted = ledger.usage.plotted
    found: defaultdict[tuple[int, int], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.mark in plotted:
            found[sighting.mark, sighting.page].append(sighting)
        else:
            yield sighting
    for (mark, _), own in found.items():
        corners = sorted((one for one in own if not one.text), key=lambda one: one.box[2] - one.box[0])
        if len(corners) < len(LOCATORS):  # Something is printed over them, and the proof will miss the value.
            continue
        point = plotted[mark]
        box, anchors = _placed(point, corners[0].box, corners[-1].box)
        drawn = point.drawn.model_dump_json(exclude_defaults=True)
        if point.tolerance:
            text = ledger.marks[mark].text
            own = [corners[0]._replace(box=box, text=text, carrier=CHART, tolerance=point.tolerance)]
        yield from (one._replace(drawn=drawn, anchors=anchors) for one in own if one.text)


def _placed(point: Plotted, first: Box, second: Box) -> tuple[Box, tuple[Point, ...]]:
    """The point's box and the chart's anchors, on a page that may lie on its side."""
    (x, y), (far_x, far_y) = (((box[0] + box[2]) / 2, (box[1] + box[3]) / 2) for box in (first, second))
    angle = round(math.atan2(far_y - y, far_x - x) / (math.pi / 2)) * math.pi / 2
    cos, sin = round(math.cos(angle)), round(math.sin(angle))

    def on_page(across: float, down: float) -> Point:
        across, down = across - LOCATORS[0] / 2, down - LOCATORS[0] / 2
        return round(x + across * cos - down * sin, 1), round(y + across * sin + down * cos, 1)

    width, height = point.drawn.frame.size
    xs, ys = zip(on_page(*point.drawn.box[:2]), on_page(*point.drawn.box[2:]), strict=True)
    anchors = tuple(on_page(width * column / 2, height * row / 2) for row in range(3) for column in range(3))
    return (min(xs), min(ys), max(xs), max(ys)), anchors
