"""Labelled values: `cards`, one box for each row, and `fields`, a single box."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from longlist.generator.design.look import GAP, RULE, Look
from longlist.generator.markup.columns import as_columns
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.printing import shown
from longlist.generator.paginate.flow import Block, Flow, Piece, Stack, column_width, side_by_side
from longlist.generator.paginate.grid import Cell, Grid, Strip, padding
from longlist.generator.paginate.text import Line, extent, widest_word


class _Card(NamedTuple):
    title: str
    pairs: list[tuple[str, str]]
    wide: list[tuple[str, str]]


def cards(
    page: Composition,
    rows: Any,
    columns: Any,
    *,
    title: Callable[[Any], Any] | None = None,
    note: Callable[[Any], Any] | None = None,
    across: int = 1,
    pairs: int | None = None,
) -> Markup:
    """`across` cards stand side by side, each with up to `pairs` labelled values to a line."""
    rows = list(rows)
    own = as_columns(page, columns, rows)
    made = []
    for row in rows:
        heading = shown(title(row)) if title else ""
        cells = [(one.heading, one.cell(page, row)) for one in own if not one.below]
        wide = [(one.heading, cell) for one in own if one.below and (cell := one.cell(page, row))]
        text = shown(note(row)) if note else ""
        made.append(_Card(heading, cells, [*wide, ("", text)] if text else wide))
    return page.place(Block(lambda width: _flow(page.look, made, width, across, pairs)))


def fields(
    page: Composition, items: Sequence[tuple[Any, Any]], *, title: Any = None, pairs: int | None = None
) -> Markup:
    card = _Card(shown(title), [(shown(label), shown(value)) for label, value in items], [])
    return page.place(Block(lambda width: _flow(page.look, [card], width, 1, pairs), keep=True))


def _flow(look: Look, made: list[_Card], width: float, across: int, pairs: int | None) -> Flow:
    if not made:
        return Stack([])
    width = column_width(width, across)
    stacked = look.layout == "form"  # a form puts each label above its value, the others beside it
    grid = _grid(look, made, width, pairs, stacked)
    pieces = []
    for first in range(0, len(made), across):
        strips = [_strips(grid, card, stacked) for card in made[first : first + across]]
        html = [grid.draw(one) for one in strips]
        height = max(sum(map(grid.height, one)) for one in strips) + RULE + GAP
        pieces.append(Piece(side_by_side(html, width) if across > 1 else html[0], height))
    return Stack(pieces)


def _grid(look: Look, made: list[_Card], width: float, pairs: int | None, stacked: bool) -> Grid:
    type = look.type
    step = type.width("0") if look.is_typed else 0.75
    pad = padding(look, type, "card")
    every = [pair for card in made for pair in card.pairs]
    label = max((extent(text, type) for text, _ in every), default=0) + pad + 2 * step
    word = max((widest_word(html, type) for _, html in every), default=0) + pad + step
    count = min(pairs or int(width // (125 if stacked else 175)) or 1, max(1, len(made[0].pairs)))
    while count > 1 and width / count < (word if stacked else max(word, 70) + min(label, 90)):
        count -= 1
    share = (width - RULE) / count // step * step
    if stacked:
        return Grid(look, type, [share] * count, "card")
    label = max(min(label, share - word, share * 0.55), share * 0.25) // step * step
    return Grid(look, type, [label, share - label] * count, "card")


def _strips(grid: Grid, card: _Card, stacked: bool) -> list[Strip]:
    count, typed = len(grid.widths), grid.look.is_typed
    strips = [Strip([grid.cell(card.title, 0, count, bold=True)], "title")] if card.title else []

    def pair(label: str, html: str, first: int, span: int) -> list[Cell]:
        if not label:
            return [grid.cell(html, first, span)]
        if stacked:
            names = [
                Line(f'<span class="label">{line.html}</span>', 0)
                for line in grid.cell(label, first, span).lines
            ]
            value = grid.cell(html or "&#160;", first, span)
            return [value._replace(lines=[*names, *value.lines])]
        name = grid.cell(label + (":" if typed else ""), first)._replace(style="label")
        return [name, grid.cell(html, first + 1, span - 1)]

    size = 1 if stacked else 2
    for start in range(0, len(card.pairs), count // size):
        line = card.pairs[start : start + count // size]
        spans = [size] * (len(line) - 1) + [count - size * (len(line) - 1)]
        cells = [
            cell for n, (label, html) in enumerate(line) for cell in pair(label, html, n * size, spans[n])
        ]
        strips.append(Strip(cells, "data"))
    strips += [Strip(pair(label, html, 0, count), "data") for label, html in card.wide]
    return [*strips[:-1], replace(strips[-1], style=strips[-1].style + " last")] if strips else []
