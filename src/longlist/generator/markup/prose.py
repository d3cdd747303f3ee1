"""Running text in one or two columns, broken at any line."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from longlist.generator.markup.composition import Composition
from longlist.generator.paginate.flow import Block, Columns, Flow, Piece, column_width
from longlist.generator.paginate.text import Type, tidy, wrap
from longlist.support.errors import Error

_ELEMENT = re.compile(r'<(p|h3)(?: class="(indent)")?>(.*?)</\1>', re.DOTALL)
_INDENT = 18
_AFTER = 6  # points beneath a paragraph; base.css agrees


class _Paragraph(NamedTuple):
    tag: str
    style: str
    lines: list[str]


def prose(
    page: Composition, *, columns: int = 1, size: float | None = None, caller: Callable[[], str]
) -> Markup:
    html = str(caller())
    if stray := _ELEMENT.sub("", html).strip():
        raise Error(f'prose() holds only <h3>, <p> and <p class="indent">, not {tidy(stray)[:50]!r}')
    type = Type(page.look.prose_font, size or page.look.size + 0.5 * (not page.look.is_typed))

    def start(width: float) -> Flow:
        width = column_width(width, columns)
        paragraphs = []
        for tag, style, text in _ELEMENT.findall(html):
            # The renderer breaks these lines again, to justify them; a point to spare keeps it from needing more.
            lines = wrap(
                tidy(text), type.emboldened() if tag == "h3" else type, width - 1 - _INDENT * bool(style)
            )
            ends = "<br>" if "<br" in text else " "
            paragraphs.append(_Paragraph(tag, style, [line.html + ends for line in lines]))
        flow = _ProseFlow([one for one in paragraphs if one.lines != [" "]], type, justified=columns > 1)
        return Columns([flow] * columns, width) if columns > 1 else flow

    return page.place(Block(start))


class _ProseFlow:
    def __init__(self, paragraphs: list[_Paragraph], type: Type, *, justified: bool) -> None:
        self._waiting, self._type = deque(paragraphs), type
        self._style = "prose justified" if justified else "prose"

    @property
    def left(self) -> float:
        return sum(len(one.lines) * self._type.leading + _AFTER for one in self._waiting)

    @property
    def least(self) -> float:
        """Headings stay with the text beneath, and a paragraph leaves no single line on either side of a break."""
        height = 0.0
        for one in self._waiting:
            lines = len(one.lines) if one.tag == "h3" or len(one.lines) < 4 else 2
            height += lines * self._type.leading + _AFTER
            if one.tag == "p":
                break
        return height

    def take(self, room: float, page: int) -> Piece:
        html, height = [], 0.0
        while self._waiting and height + self.least <= room + 0.01:
            tag, style, lines = self._waiting.popleft()
            fitting = int((room + 0.01 - height - _AFTER) // self._type.leading)
            if fitting < len(lines):
                fitting = min(fitting, len(lines) - 2)
                self._waiting.appendleft(_Paragraph(tag, style, lines[fitting:]))
                lines, room = lines[:fitting], 0
            text = "".join(lines).removesuffix("<br>").rstrip()
            html.append(f'<{tag} class="{style}">{text}</{tag}>\n' if style else f"<{tag}>{text}</{tag}>\n")
            height += len(lines) * self._type.leading + _AFTER
        return Piece(f'<div class="{self._style}" style="{self._type.css}">{"".join(html)}</div>', height)
