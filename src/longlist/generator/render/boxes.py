"""Locating marks in WeasyPrint's tree of boxes.

WeasyPrint pays for every box, and a link adds one and parts the text around it. So a mark's link is taken out wherever
the boxes of the text tell as much: when it is all that an element holds, and in a row of fixed-pitch type. A mark that
is missed or misplaced here fails the proof.
"""

import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from typing import Any

from longlist.corpus.document import Box
from longlist.generator.design import fonts

_WHOLE = "mark"
"""The address of the mark that all of an element's text belongs to."""
_PIECES = "marks"
"""Of each mark in a row: its address, and its first and last glyph. Spaces are not counted."""

_LINK = re.compile(r'<a href="(mark:\d+)">([^<]+)</a>')
_WRAPPED = re.compile(r'(<a href="mark:\d+">)[^<]+</a>(?: \1[^<]+</a>)+')
_FILLED = re.compile(
    r'<(td|th|div|p|b|i|span)((?: [^<>]*)?)>(<a href="(mark:\d+)">[^<]+</a>(?:\n<a href="\4">[^<]+</a>)*)</\1>'
)
_TYPED = re.compile(r'<div class="typed [^>]* data-pitch=[^>]*>(?:<div .*?</div>\n)+', re.DOTALL)
_ROW = re.compile(r'<div ([^>]*)>((?:[^<]++|<a href="mark:\d+">[^<]+</a>|</?(?:b|i|span)\b[^>]*>)*+)</div>\n')
_TAG = re.compile("<[^>]*>")
# Characters that take one column each, in capitals too. The fallback font, if one is needed, has another pitch.
_ASCII, _LATIN = re.compile("[\n -~]*"), re.compile("[\n -~£€À-Þà-ÿ]*")


def with_fewer_links(html: str) -> str:
    """A document that looks the same, and in which `links_on` finds the same marks."""
    row = partial(_typed_row, even=_ASCII if fonts.font_faces([fonts.FALLBACK]) in html else _LATIN)
    html = _TYPED.sub(lambda table: _ROW.sub(row, table[0]), html)
    html = _WRAPPED.sub(lambda lines: f"{lines[1]}{_TAG.sub('', lines[0])}</a>", html)  # of a paragraph
    return _FILLED.sub(_filled, html)


def links_on(page: Any) -> list[tuple[str, Box]]:
    """The address and box, in CSS pixels, of each line of each link or mark, in the order of the markup."""
    links = {id(box): (address, place) for _, address, place, box in page.links}
    found: list[tuple[str, Box]] = []

    def visit(box: Any, matrices: tuple[Any, ...]) -> None:
        if box.transformation_matrix:
            matrices = (box.transformation_matrix, *matrices)
        if id(box) in links:
            found.append(links[id(box)])
        attributes = {} if box.element is None or _is_generated(box) else box.element.attrib
        if _WHOLE in attributes:
            found.extend((attributes[_WHOLE], _placed(text, 0, 1, matrices)) for text in _texts(box))
        elif _PIECES in attributes:
            found.extend(_pieces(box, attributes[_PIECES], matrices))
        else:
            for child in box.all_children():
                visit(child, matrices)

    visit(page._page_box, ())
    return found


def _filled(element: re.Match[str]) -> str:
    tag, attributes, links, address = element.groups()
    return f'<{tag}{attributes} {_WHOLE}="{address}">{_TAG.sub("", links)}</{tag}>'


def _typed_row(row: re.Match[str], even: re.Pattern[str]) -> str:
    attributes, content = row.groups()
    if not even.fullmatch(unescape(content)):
        return row[0]
    pieces, count, start = [], 0, 0
    for link in _LINK.finditer(content):
        first = count + _glyphs(content[start : link.start()])
        count, start = first + _glyphs(link[2]), link.end()
        if count > first:
            pieces.append(f"{link[1]},{first},{count - 1}")
    text = _LINK.sub(r"\2", content)
    return f'<div {attributes} {_PIECES}="{" ".join(pieces)}">{text}</div>\n'


def _glyphs(html: str) -> int:
    return len("".join(unescape(_TAG.sub("", html)).split()))


def _pieces(row: Any, pieces: str, matrices: tuple[Any, ...]) -> Iterator[tuple[str, Box]]:
    glyphs = [(text, n) for text in _texts(row) for n, letter in enumerate(text.text) if not letter.isspace()]
    for piece in pieces.split():
        address, first, last = piece.split(",")
        if int(last) < len(glyphs):
            (text, start), (_, end) = glyphs[int(first)], glyphs[int(last)]
            yield address, _placed(text, start / len(text.text), (end + 1) / len(text.text), matrices)


def _texts(box: Any) -> Iterator[Any]:
    for child in box.all_children():
        if not _is_generated(child):
            yield from [child] if hasattr(child, "text") else _texts(child)


def _is_generated(box: Any) -> bool:
    """Whether a style sheet put it there, as `::before` does."""
    return (box.element_tag or "").endswith(("::before", "::after", "::marker"))


def _placed(text: Any, start: float, end: float, matrices: tuple[Any, ...]) -> Box:
    """The box of a text, between two shares of its width, and as tall as its line."""
    sides = (text.position_x + start * text.width, text.position_x + end * text.width)
    corners = [(x, y) for x in sides for y in (text.position_y, text.position_y + text.margin_height())]
    for matrix in matrices:
        corners = [matrix.transform_point(*corner) for corner in corners]
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
