"""Printing a part, and filling its slots where the renderer put them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

import numpy as np

from longlist.corpus.derived import ARROWS, BLANK, EMPTY, SIGNATURES, TICKED
from longlist.corpus.document import BOX, FIELD, PEN, TYPE, Box, Inscription
from longlist.generator.design.slots import ANCHOR, SLOT, FormSlot
from longlist.generator.hand import strokes
from longlist.generator.hand.shapes import Shape, bounds, rounded
from longlist.generator.hand.signatures import signed
from longlist.generator.hand.writing import write
from longlist.generator.paper.forms.fitting import handwritten, keyed_in
from longlist.generator.paper.forms.widgets import Widget, with_widgets
from longlist.generator.paper.marks.desk import PenShape
from longlist.generator.paper.marks.overlay import overlaid
from longlist.generator.paper.marks.room import grown
from longlist.generator.prove.glue import Surroundings
from longlist.generator.prove.proof import Sighting
from longlist.generator.render import finishing
from longlist.generator.render.parts import Part, Printed, print_part
from longlist.support.errors import Error
from longlist.support.pdf import opened

TILE = 30  # points: a blank is checked in pieces this long, whose boxes a skewed scan hardly enlarges
_BLACK = (0.07, 0.07, 0.07)


@dataclass
class _Page:
    """`written` holds the box of the writing in each slot, and `found` what each mark's evidence is to say.

    `words` are those of the slot that is being filled.
    """

    inks: list[PenShape] = field(default_factory=list)
    widgets: list[Widget] = field(default_factory=list)
    written: dict[int, Box] = field(default_factory=dict)
    found: list[tuple[int, Box, str, str, str]] = field(default_factory=list)
    words: list[tuple[str, Box]] = field(default_factory=list)
    inscriptions: list[Inscription] = field(default_factory=list)

    def draw(self, slot: FormSlot, shape: Shape) -> None:
        self.inks.append(PenShape(shape, slot.writer.colour if slot.writer.filling == "pen" else _BLACK))

    def carry(self, slot: FormSlot, box: Box, text: str, carrier: str, drawn: str) -> None:
        if slot.mark is not None:
            self.found.append((slot.mark, box, text, carrier, drawn))

    def inscribe(self, slot: FormSlot, box: Box, position: int) -> None:
        """Finish with a slot, which has this position among the page's."""
        kind = FIELD if slot.writer.filling == "fillable" else PEN
        if slot.kind in (BOX, "signature"):
            kind = slot.kind
        elif slot.kind == "blank" and slot.text == SIGNATURES[1]:
            kind = "signature"
        words = tuple((text, rounded(place)) for text, place in self.words)
        self.inscriptions.append(Inscription(kind, rounded(box), words, position))
        self.words.clear()

    def add(self, widget: Widget) -> str:
        """What names the field in evidence."""
        self.widgets.append(widget)
        return f"#{widget.name}={widget.state}" if widget.state else f"#{widget.name}"


def print_filled(part: Part) -> tuple[Printed, list[Sighting]]:
    """The part's pages, and what a reader gets from each mark that a slot carries."""
    printed = print_part(part)
    with opened(printed.pdf) as pdf:
        shown = pdf.size(1)
    is_drawn, is_flagged = part.turns[0]
    size = shown if is_drawn == is_flagged else (shown[1], shown[0])
    pages, sightings = [], []
    order = {f"{SLOT}{key}": position for position, key in enumerate(ANCHOR.findall(part.html))}
    for number, turn, links in zip(part.pages, part.turns, printed.links, strict=True):
        page = _Page()
        first = min((order[address] for address, _ in links if address in order), default=0)
        for address, box in links:
            if address.startswith(SLOT):
                key, upright = int(address.removeprefix(SLOT)), finishing.turned(box, size[::-1], turn[::-1])
                try:
                    _fill(page, key, part.slots[key], upright, Random(f"{part.seed}/{address}"))
                except Error as error:
                    raise Error(
                        f'{part.label}: "{part.slots[key].label}" on page {number}: {error}'
                    ) from error
                page.inscribe(part.slots[key], upright, order[address] - first)
        for mark, box, text, carrier, drawn in page.found:
            left, top, right, bottom = (round(edge, 2) for edge in finishing.turned(box, size, turn))
            sightings.append(
                Sighting(mark, number, (left, top, right, bottom), text, None, Surroundings(), carrier, drawn)
            )
        pages.append(page)
    inked = overlaid(printed.pdf, [page.inks for page in pages], size)
    filled = printed._replace(
        pdf=with_widgets(inked, [page.widgets for page in pages], size),
        inscriptions={number: page.inscriptions for number, page in zip(part.pages, pages, strict=True)},
    )
    return filled, sightings


def _fill(page: _Page, key: int, slot: FormSlot, box: Box, random: Random) -> None:
    left, top, _, bottom = box
    is_fillable = slot.writer.filling == "fillable"
    if slot.caret:
        page.draw(
            slot, strokes.arrow([(left - 15, top + 1), (left - 9, top + 6), (left - 3, top + 6)], random)
        )
    match slot.kind:
        case "text" if is_fillable:
            lines = keyed_in(slot, box)
            name = page.add(Widget(f"Text{key}", box, slot, lines))
            for line in lines:
                page.carry(slot, line.writing.box, line.writing.text, TYPE, line.writing.drawn + name)
                page.words += line.writing.words
        case "text":
            for writing in handwritten(slot, box, random):
                page.draw(slot, writing.contours)
                page.carry(slot, writing.box, writing.text, PEN, writing.drawn)
                page.written[key] = writing.box
                page.words += writing.words
        case "blank":
            name = page.add(Widget(f"Text{key}", box, slot)) if is_fillable else ""
            for tile in _tiles(box, slot.cells):
                page.carry(slot, tile, slot.text or EMPTY, BOX, BLANK + name)
        case "box":
            name = f"Check{key}" if slot.group is None else f"Group{slot.group}"
            state = "Yes" if slot.group is None else f"Choice{key - slot.group + 1}"
            name = page.add(Widget(name, box, slot, state=state)) if is_fillable else ""
            if slot.text == TICKED and not is_fillable:
                page.draw(slot, _tick(slot, box, random))
            page.carry(slot, grown(box, 0.75), slot.text, BOX, BOX + name)
            page.words.append((slot.text, grown(box, 0.75)))
        case "signature":
            shape = signed(slot.text, slot.writer.hand, grown(box, -6, -2), random)
            page.draw(slot, shape)
            page.carry(slot, bounds(shape, 1), SIGNATURES[0], PEN, "signature")
            page.words.append((slot.text, bounds(shape, 1)))
        case "ditto":
            writing = write(slot.text, slot.writer.hand, random.randrange(10**6), 13)
            middle = _under(page.written[slot.source]) + random.uniform(-1.5, 1.5), (top + bottom) / 2 + 1
            writing = writing.moved(*(middle - np.reshape(writing.box, (2, 2)).mean(axis=0)))
            page.draw(slot, writing.contours)
            page.carry(slot, writing.box, slot.text, PEN, writing.drawn)
            page.words += writing.words
        case "arrow" | "arrowhead":
            _arrow(page, slot, box, random)


def _arrow(page: _Page, slot: FormSlot, box: Box, random: Random) -> None:
    """Each row has its piece of the shaft, and the row with the head draws it all."""
    source = page.written[slot.source]
    x, is_head = _under(source), slot.text == ARROWS[1]
    end = box[3] - (5 if is_head else 0)
    page.carry(slot, (x - 5, box[1], x + 5, end), slot.text, PEN, slot.kind)
    page.words.append((slot.text, (x - 5, box[1], x + 5, end)))
    if is_head:
        heights = np.linspace(source[3] + 2.5, end - 0.5, 4)
        page.draw(slot, strokes.arrow([(x + random.uniform(-1.3, 1.3), y) for y in heights], random, 1))


def _under(source: Box) -> float:
    return (source[0] + source[2]) / 2


def _tick(slot: FormSlot, box: Box, random: Random) -> Shape:
    if slot.writer.filling == "typed":
        return strokes.cross(grown(box, -1.2), Random(0), 1.1)
    if slot.writer.crosses:
        return strokes.cross(grown(box, random.uniform(-0.5, 1.2)), random, 1.1)
    left, top, right, bottom = box
    return strokes.tick((left + 0.5, top - random.uniform(1, 3), right + 2.5, bottom - 1.5), random, 1.2)


def _tiles(box: Box, cells: int) -> Iterator[Box]:
    """The inside of each cell of a comb, or else of the whole slot, in pieces."""
    left, top, right, bottom = grown(box, 0 if cells else -3.5, -min(5, 0.27 * (box[3] - box[1])))
    edges = np.linspace(left, right, (cells or math.ceil((right - left) / TILE)) + 1).tolist()
    return (grown((start, top, end, bottom), -3.5 if cells else 0, 0) for start, end in pairwise(edges))
