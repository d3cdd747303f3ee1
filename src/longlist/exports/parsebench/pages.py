"""Reading a document's HTML back into pages of blocks, with the text as it is printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import groupby
from typing import Literal

Kind = Literal["heading", "text", "header", "footer", "watermark", "table", "field", "typed"]

_VOID = frozenset({"br", "col", "hr", "img", "input", "link", "meta"})
_INLINE = frozenset(
    {"a", "b", "br", "code", "em", "i", "img", "s", "small", "span", "strong", "sub", "sup", "u"}
)
# These follow templates/base/base.css.
_BOLD = frozenset({"b", "strong", ".band", ".total", ".sum", ".title", ".caption"})
_STRUCK = frozenset({"s", ".struck"})
_TITLES = frozenset({"h1", "h2", "h3", "h4"})
_LEVELS = {"h1": 1, "h2": 2, "h3": 3, "h4": 3, ".masthead": 1}


@dataclass(frozen=True)
class Run:
    """Text in one style. A line break that is printed is a newline."""

    text: str
    bold: bool = False
    struck: bool = False


Text = Sequence[Run]


@dataclass(frozen=True)
class Cell:
    text: Text
    is_heading: bool
    colspan: int
    rowspan: int


@dataclass(frozen=True)
class Block:
    """A heading has a `level`, a table `rows`, and a field a `label`. `typed` is a mainframe's table."""

    kind: Kind
    text: Text
    level: int = 0
    rows: Sequence[Sequence[Cell]] = ()
    label: str = ""

    @property
    def printed(self) -> str:
        return f"{self.label} {plain(self.text)}".strip()


@dataclass
class _Element:
    """`names` are its tag and dotted classes; `scope` adds those of its ancestors."""

    names: frozenset[str]
    scope: frozenset[str]
    attributes: dict[str, str | None] = field(default_factory=dict)
    children: "list[_Element | str]" = field(default_factory=list)

    def find(self, *names: str) -> "Iterator[_Element]":
        for child in self.children:
            if isinstance(child, _Element):
                yield from [child] if child.names.intersection(names) else child.find(*names)


class _Tree(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element(frozenset(), frozenset())]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, parent = dict(attrs), self.open[-1]
        names = frozenset([tag, *(f".{name}" for name in (attributes.get("class") or "").split())])
        element = _Element(names, parent.scope | names, attributes)
        parent.children.append(element)
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        while any(tag in element.names for element in self.open) and tag not in self.open.pop().names:
            pass

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def read(html: str) -> Iterator[list[Block]]:
    """The blocks of each page, in reading order."""
    head, *pages = re.split(r'(?=<div class="page )', html)
    body = re.search("<body[^>]*>", head)
    for page in pages:
        tree = _Tree()
        tree.feed(f"{body[0] if body else ''}{page}")
        yield [block for block in _blocks(tree.open[0]) if block.printed]


def plain(text: Text) -> str:
    return " ".join("".join(run.text for run in text).split())


def _blocks(element: _Element) -> Iterator[Block]:
    if "style" in element.names:
        return
    if ".typed" in element.names:
        yield Block("typed", _text(element))
    elif ".card" in element.names:
        yield from _fields(element)
    elif "table" in element.names and (".grid" in element.names or any(element.find("th"))):
        rows = [[_cell(cell) for cell in row.find("td", "th")] for row in element.find("tr")]
        yield Block(
            "table", [run for row in rows for cell in row for run in (*cell.text, Run("\n"))], rows=rows
        )
    else:
        groups = groupby(
            element.children, lambda child: isinstance(child, str) or bool(child.names & _INLINE)
        )
        parts = [(is_inline, list(children)) for is_inline, children in groups]
        # What floats to the right comes first in the markup, and is read last.
        for is_inline, children in parts[::-1] if element.names & {".running", ".masthead"} else parts:
            if is_inline:
                yield _paragraph(replace(element, children=children))
            else:
                yield from (block for one in children if isinstance(one, _Element) for block in _blocks(one))


def _paragraph(element: _Element) -> Block:
    text = _text(element)
    kinds: dict[str, Kind] = {
        ".watermark": "watermark",
        ".header": "header",
        ".running": "footer",
        ".foot": "footer",
    }
    if kind := next((kind for name, kind in kinds.items() if name in element.scope), None):
        return Block(kind, text)
    levels = _LEVELS | {".title": 1, ".name": 2} if element.scope & {".letterhead", ".cells"} else _LEVELS
    if level := max((levels.get(name, 0) for name in element.names), default=0):
        return Block("heading", text, level)
    return Block("text", text)


def _fields(card: _Element) -> Iterator[Block]:
    """A label is a cell before its value's, or the first lines of the same cell."""
    label = ""
    for cell in card.find("td"):
        if ".label" in cell.names:
            label = plain(_text(cell))
            continue
        above = [one for one in cell.children if isinstance(one, _Element) and ".label" in one.names]
        label = label or " ".join(plain(_text(one)) for one in above)
        value = _text(replace(cell, children=[child for child in cell.children if child not in above]))
        yield Block("field", value, label=label) if label else Block("text", value)
        label = ""


def _cell(cell: _Element) -> Cell:
    across, down = (int(cell.attributes.get(name) or 1) for name in ("colspan", "rowspan"))
    return Cell(_text(cell), "th" in cell.names, across, down)


def _text(element: _Element) -> Text:
    styles = groupby(_runs(element), lambda run: (run.bold, run.struck))
    return [Run("".join(run.text for run in runs), *style) for style, runs in styles]


def _runs(element: _Element) -> Iterator[Run]:
    scope = element.scope
    is_typed = ".typed" in scope
    capitals = ".capitals" in scope or (is_typed and scope & {".label", ".capitals-typed"})
    if any(name.startswith(".titles-") for name in scope):
        capitals = capitals or (".titles-typed" in scope and scope & _TITLES)
    else:  # The pages of older corpora say only which preset they have.
        capitals = capitals or (".mainframe" in scope and scope & {*_TITLES, ".running", ".banner"})
    if "br" in element.names:
        yield Run("\n")
    for child in element.children:
        if isinstance(child, _Element):
            yield from _runs(child)
        else:
            text = child if is_typed else re.sub(r"\s+", " ", child)
            bold = bool(scope & _BOLD) and ".unemphatic" not in scope
            yield Run(text.upper() if capitals else text, bold, bool(scope & _STRUCK))
