"""A template's own HTML. Only the renderer knows how tall it is, so we ask it."""

import math
from collections.abc import Callable, Sequence
from html.parser import HTMLParser
from typing import NamedTuple

from longlist.generator.markup.marks import unmarked
from longlist.generator.paginate.flow import Piece
from longlist.generator.render.renderers import Rendered

Render = Callable[[str, float, float], Rendered]
"""Renders a body on pages of the given width and height, without margins."""

_TALL = 3000
_CONTAINERS = {"div", "section", "article", "main", "table", "tbody", "ul", "ol"}
_LEAVES = {"tr", "li", "p", "h1", "h2", "h3", "h4", "div", "section", "pre"}
_VOID = {"br", "hr", "img", "col", "input", "meta", "link", "wbr"}


def heights(blocks: Sequence[str], width: float, render: Render) -> dict[str, float]:
    """The height of each block, from one rendering of them all."""
    distinct = list(dict.fromkeys(map(unmarked, blocks)))
    if not distinct:
        return {}
    body = "".join(
        f'<div class="free" style="break-inside:avoid">{_probe(2 * n)}{html}{_probe(2 * n + 1)}</div>'
        for n, html in enumerate(distinct)
    )
    found = _probes(render(body, width, _TALL))
    measured = {}
    for n, html in enumerate(distinct):
        top, bottom = found.get(2 * n), found.get(2 * n + 1)
        if top and bottom and top[0] == bottom[0]:  # else it is taller than any page
            measured[html] = round(bottom[1] - top[1], 1) + 1.5
    return {html: measured.get(unmarked(html), math.inf) for html in blocks}


class FreeFlow:
    """A block that is kept whole if it is short, and otherwise broken where the renderer would break it."""

    def __init__(self, html: str, height: float, page: tuple[float, float], render: Render) -> None:
        self._html, self._height, self._page, self._render = html, height, page, render
        self._pieces: list[Piece] | None = None

    @property
    def left(self) -> float:
        return min(self._height, _TALL) if self._pieces is None else len(self._pieces)

    @property
    def least(self) -> float:
        if self._pieces is not None:
            return self._page[1] if self._pieces else 0
        return self._height if self._height <= self._page[1] else self._page[1] / 3

    def take(self, room: float, page: int) -> Piece:
        if self._pieces is None:
            self._pieces = [Piece(self._html, self._height)] if self._height <= room else self._broken(room)
        piece = self._pieces.pop(0)
        return piece._replace(html=f'<div class="free">{piece.html}</div>')

    def _broken(self, room: float) -> list[Piece]:
        html, (width, height) = self._html, self._page
        cuts = _Cuts(html).cuts
        ends = [0, *(cut.inside for cut in cuts)]
        probed = (
            "".join(html[ends[n] : cut.inside] + _probe(n) for n, cut in enumerate(cuts)) + html[ends[-1] :]
        )
        spacer = f'<div style="height:{height - room:g}pt"></div>'
        body = f'{spacer}<div class="free breaking">{unmarked(probed)}{_probe(len(cuts))}</div>'
        found = _probes(self._render(body, width, height - 6))
        pieces, start, opening, page = [], 0, "", 0
        for n, cut in enumerate(cuts):
            if n in found and found[n][0] > page:
                pieces.append(Piece(opening + html[start : cut.start] + cut.closing, height))
                start, opening, page = cut.start, cut.opening, found[n][0]
        return [*pieces, Piece(opening + html[start:], found.get(len(cuts), (0, height))[1] + 12)]


class _Cut(NamedTuple):
    """A place where markup can be cut: the tags that close what is open there, and those that open it again."""

    start: int
    inside: int
    closing: str
    opening: str


class _Cuts(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.cuts: list[_Cut] = []
        self._html = html
        self._lines = [0, *(index + 1 for index, character in enumerate(html) if character == "\n")]
        self._open: list[list[str]] = []  # each element's name, and the markup that opens it again
        self._starts: list[int] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        text, start = self.get_starttag_text() or "", self._offset()
        if tag in ("td", "th") and self.cuts and self.cuts[-1].start == self._starts[-1]:
            before = self._html[self._starts[-1] : start]
            if before.startswith("<tr") and "<t" not in before[1:]:  # a row's probe goes in its first cell
                self.cuts[-1] = self.cuts[-1]._replace(inside=start + len(text))
        elif tag in _LEAVES and all(name in _CONTAINERS for name, _ in self._open):
            closing = "".join(f"</{name}>" for name, _ in reversed(self._open))
            opening = "".join(markup for _, markup in self._open)
            self.cuts.append(_Cut(start, start + len(text), closing, opening))
        if tag not in _VOID:
            self._open.append([tag, text])
            self._starts.append(start)

    def handle_endtag(self, tag: str) -> None:
        while any(name == tag for name, _ in self._open):
            (name, _), start = self._open.pop(), self._starts.pop()
            if name in ("thead", "colgroup") and self._open:  # repeated on every page
                self._open[-1][1] += self._html[start : self._offset()] + f"</{name}>"
            if name == tag:
                break

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column


def _probe(number: int) -> str:
    return f'<a class="probe" href="probe:{number}"></a>'


def _probes(rendered: Rendered) -> dict[int, tuple[int, float]]:
    """The page and the height at which each probe landed."""
    return {
        int(address.removeprefix("probe:")): (number, box[1])
        for number, links in enumerate(rendered.links)
        for address, box in links
        if address.startswith("probe:")
    }
