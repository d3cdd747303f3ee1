"""The blocks other than tables: labelled values, running text, and blocks side by side."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from longlist.generator.markup.columns import as_columns
from longlist.generator.markup.composition import Block, Composition
from longlist.generator.markup.printing import shown, tidy
from longlist.support.errors import Error

_ELEMENT = re.compile(r'<(p|h3)(?: class="(indent)")?>(.*?)</\1>', re.DOTALL)


class Card(NamedTuple):
    title: str
    pairs: list[tuple[str, str]]
    wide: list[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Cards(Block):
    """`keep` ties them to the next block."""

    cards: list[Card]
    across: int
    pairs: int | None
    keep: bool = False


@dataclass(frozen=True, eq=False)
class Prose(Block):
    """Each paragraph is a tag, a CSS class and inline markup."""

    paragraphs: list[tuple[str, str, str]]
    columns: int
    size: float | None


@dataclass(frozen=True, eq=False)
class Beside(Block):
    blocks: list[Block]


def cards(
    composition: Composition,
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
    own = as_columns(composition, columns, rows)
    made = []
    for row in rows:
        heading = shown(title(row)) if title else ""
        cells = [(one.heading, one.cell(composition, row)) for one in own if not one.below]
        wide = [(one.heading, cell) for one in own if one.below and (cell := one.cell(composition, row))]
        text = shown(note(row)) if note else ""
        made.append(Card(heading, cells, [*wide, ("", text)] if text else wide))
    return composition.place(Cards(made, across, pairs))


def fields(
    composition: Composition, items: Sequence[tuple[Any, Any]], *, title: Any = None, pairs: int | None = None
) -> Markup:
    card = Card(shown(title), [(shown(label), shown(value)) for label, value in items], [])
    return composition.place(Cards([card], 1, pairs, keep=True))


def prose(
    composition: Composition, *, columns: int = 1, size: float | None = None, caller: Callable[[], str]
) -> Markup:
    html = str(caller())
    if stray := _ELEMENT.sub("", html).strip():
        raise Error(f'prose() holds only <h3>, <p> and <p class="indent">, not {tidy(stray)[:50]!r}')
    paragraphs = [(tag, style, tidy(text)) for tag, style, text in _ELEMENT.findall(html)]
    return composition.place(Prose(paragraphs, columns, size))


def beside(composition: Composition, *parts: Markup) -> Markup:
    """Tables, cards, charts or prose side by side."""
    items = [item for part in parts for item in composition.unpack(part)]
    blocks = [item for item in items if isinstance(item, Block)]
    if not len(blocks) == len(items) == len(parts):
        raise Error("each argument of beside() must be one table(), cards(), fields(), chart() or prose()")
    composition.abreast.update(blocks)
    return composition.place(Beside(blocks))
