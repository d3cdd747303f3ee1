"""Running text in one or two columns, broken at any line."""

from collections import deque
from typing import NamedTuple

from longlist.generator.design.definition import Design
from longlist.generator.design.fonts import Type
from longlist.generator.markup.blocks import Prose
from longlist.generator.paginate.flow import Columns, Flow, Piece, column_width
from longlist.generator.paginate.text import wrap

_INDENT = 18
_SMALLEST = 6.5  # points: a small design shrinks a template's prose no further
_AFTER = 6  # points beneath a paragraph; base.css agrees


class _Paragraph(NamedTuple):
    tag: str
    style: str
    lines: list[str]


def prose_flow(block: Prose, design: Design, width: float) -> Flow:
    size = design.scaled(block.size, _SMALLEST) if block.size else design.size + (0 if design.typed else 0.5)
    type = Type(design.prose_font, size, line_height=design.line_height)
    width = column_width(width, block.columns)
    paragraphs = []
    for tag, style, text in block.paragraphs:
        # The renderer breaks these lines again, to justify them; a point to spare keeps it from needing more.
        room = width - 1 - (_INDENT if style else 0)
        lines = wrap(text, type.emboldened() if tag == "h3" else type, room)
        ends = "<br>" if "<br" in text else " "
        paragraphs.append(_Paragraph(tag, style, [line.html + ends for line in lines]))
    flow = _ProseFlow([one for one in paragraphs if one.lines != [" "]], type, justified=block.columns > 1)
    return Columns([flow] * block.columns, width) if block.columns > 1 else flow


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
