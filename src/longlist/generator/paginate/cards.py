"""Setting labelled values in boxes."""

from longlist.generator.design.definition import Design
from longlist.generator.design.lengths import GAP
from longlist.generator.markup.blocks import Card, Cards
from longlist.generator.paginate.flow import Flow, Piece, Stack, column_width, side_by_side
from longlist.generator.paginate.grid import Grid, padding
from longlist.generator.paginate.strips import Cell, Strip
from longlist.generator.paginate.text import Line, extent, widest_word


def card_flow(block: Cards, design: Design, width: float) -> Flow:
    made, across = block.cards, block.across
    if not made:
        return Stack([])
    width = column_width(width, across)
    grid = _grid(design, made, width, block.pairs)
    pieces = []
    for first in range(0, len(made), across):
        strips = [_strips(grid, card) for card in made[first : first + across]]
        html = [grid.draw(one) for one in strips]
        height = max(sum(map(grid.height, one)) for one in strips) + design.rule_room + GAP
        pieces.append(Piece(side_by_side(html, width) if across > 1 else html[0], height))
    return Stack(pieces)


def _grid(design: Design, made: list[Card], width: float, pairs: int | None) -> Grid:
    type, stacked = design.type, design.labels == "above"
    step = type.width("0") if design.typed else 0.75
    pad = padding(design, type, "card")
    every = [pair for card in made for pair in card.pairs]
    label = max((extent(_label(design, text), type) for text, _ in every), default=0) + pad + 2 * step
    word = max((widest_word(html, type) for _, html in every), default=0) + pad + step
    count = min(pairs or int(width // (125 if stacked else 175)) or 1, max(1, len(made[0].pairs)))
    while count > 1 and width / count < (word if stacked else max(word, 70) + min(label, 90)):
        count -= 1
    share = (width - design.rule_room) / count // step * step
    if design.labels != "beside":
        return Grid(design, type, [share] * count, "card")
    label = max(min(label, share - word, share * 0.55), share * 0.25) // step * step
    return Grid(design, type, [label, share - label] * count, "card")


def _label(design: Design, text: str) -> str:
    """Where no rule or place sets a label off from its value, a colon does."""
    is_unruled = design.labels == "beside" and design.boxes in ("plain", "framed", "underlined")
    if design.labels == "inline" or (is_unruled and not design.typed):
        text = text if text.endswith((":", "?")) else f"{text}:"
    return f"<b>{text}</b>" if design.label_bold else text


def _strips(grid: Grid, card: Card) -> list[Strip]:
    count, design = len(grid.widths), grid.design
    strips = [Strip([grid.cell(card.title, 0, count, bold=True)], "title")] if card.title else []

    def pair(label: str, html: str, first: int, span: int) -> list[Cell]:
        if not label:
            return [grid.cell(html, first, span)]
        label = _label(design, label)
        if design.labels == "inline":
            return [grid.cell(f'<span class="label">{label}</span> {html}', first, span)]
        if design.labels == "above":
            names = [
                Line(f'<span class="label">{line.html}</span>', 0)
                for line in grid.cell(label, first, span).lines
            ]
            value = grid.cell(html or "&#160;", first, span)
            return [value._replace(lines=[*names, *value.lines])]
        name = grid.cell(label + (":" if design.typed else ""), first)._replace(style="label")
        return [name, grid.cell(html, first + 1, span - 1)]

    size = 2 if design.labels == "beside" else 1
    for start in range(0, len(card.pairs), count // size):
        line = card.pairs[start : start + count // size]
        spans = [size] * (len(line) - 1) + [count - size * (len(line) - 1)]
        cells = [
            cell for n, (label, html) in enumerate(line) for cell in pair(label, html, n * size, spans[n])
        ]
        strips.append(Strip(cells, "data"))
    strips += [Strip(pair(label, html, 0, count), "data") for label, html in card.wide]
    return [*strips[:-1], strips[-1].styled("last")] if strips else []
