"""A hand-written cell's text and CSS, in a form whose size we can reckon.

Colours, rules, weights and padding are kept. They are pinned in classes of our own, as a rule that the template
meant for something else could otherwise change a height or a width behind our back.
"""

import math
import re
from collections.abc import Iterator, Sequence
from html import escape

from longlist.generator.design.definition import Design
from longlist.generator.design.lengths import GAP, PIXEL, in_pixels
from longlist.generator.markup.marks import SCHEME
from longlist.generator.markup.own.cascade import SIDES, Border, Node, Style
from longlist.generator.markup.printing import tidy
from longlist.generator.markup.tables.own import CAPITALS, CellLook, in_capitals

_THICKEST = 1.5  # points: of a rule beside a cell, or around a table
_SMALLEST = 5  # points
_TIGHTEST = 1.1  # ems from line to line
_PLAIN = {
    "typed": False, "rules": "rows", "rule_weight": _THICKEST, "striped": False, "heading_capitals": False,
    "heading_align": "values", "headings": "wrapped", "abbreviated": False, "column_order": "given",
    "grouping": "columns", "leaders": False, "fitting": "wrap", "nothing": "blank", "footnotes": "none",
    "dittos": "none", "currency": "attached", "overflow": False,
}  # fmt: skip
_OURS = {"right", "center", "struck", "merged", "label", "tight", "turned", "typed", "card", "joined", "own"}
"""Classes that mean something on our tables, so that a template's of the same name are left off."""
_TABLE = "table.grid.own.own"
_RESET = f"""
{_TABLE} {{ display: table; border-collapse: separate; border-spacing: 0; table-layout: fixed; float: none;
  max-width: none; box-sizing: content-box; letter-spacing: normal; word-spacing: normal; text-indent: 0; padding: 0;
  background: none }}
{_TABLE} * {{ font-size: inherit; line-height: inherit; letter-spacing: inherit; word-spacing: inherit;
  padding: 0; border: none; float: none; position: static; text-transform: none; text-indent: 0; min-width: 0 }}
{_TABLE} tr {{ display: table-row; background: none }}
{_TABLE} td, {_TABLE} th {{ display: table-cell; white-space: pre; width: auto; height: auto; text-align: left }}
{_TABLE} .right {{ text-align: right }}
{_TABLE} .center {{ text-align: center }}
{_TABLE} span, {_TABLE} b, {_TABLE} a {{ display: inline; color: inherit; background: none }}
"""
_LAST = f"""
{_TABLE}.own.joined tr.open > * {{ border-bottom-color: transparent }}
{_TABLE}.own tr td.merged {{ vertical-align: top }}
{_TABLE}.own.tight {{ border-color: transparent; border-left: none; border-right: none }}
{_TABLE}.own.tight tr > td, {_TABLE}.own.tight tr > th {{ padding-left: 0; padding-right: 3pt;
  border-color: transparent; border-left: none; border-right: none }}
{_TABLE}.own.tight tr td {{ vertical-align: top }}
"""


class Classes:
    """The classes that a document's rebuilt tables use."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], str] = {}

    def named(self, selector: str, declarations: str) -> str:
        """`selector` has braces in the place of the class."""
        return self._names.setdefault((selector, declarations), f"own-{len(self._names)}")

    @property
    def css(self) -> str:
        own = (f"{selector.format(name)} {{ {rule} }}" for (selector, rule), name in self._names.items())
        css = _RESET + "\n".join(own) + _LAST
        # The last rule gives way to attributes, which hold a row's height and a line's indent.
        return re.sub(r"(;| })", r" !important\1", css) + f"{_TABLE} * {{ height: auto; margin: 0 }}\n"


def own_design(design: Design, cells: Sequence[Style]) -> Design:
    """The document's design, with the geometry of a table whose records have these cells."""
    largest = max(cells, key=lambda one: one.size)
    given = largest["line-height"]
    ems = (
        float(given)
        if re.fullmatch(r"[\d.]+", given)
        else largest.length("line-height", largest.size) / largest.size
    )
    sides = sorted(one.length("padding-left") + one.length("padding-right") for one in cells)
    geometry = {
        "size": round(largest.size, 2),
        # A shade less, or the error of a division could round the leading up by a whole pixel.
        "line_height": max(_TIGHTEST, ems or design.line_height) - 0.001,
        "padding": max(_THICKEST, in_pixels(sides[len(sides) // 2] / 2 - PIXEL)),
        "smallest": min(largest.size, design.smallest),
    }
    return design.model_copy(update=_PLAIN | geometry)


class Looks:
    """Those of one table, under its `own_design`."""

    def __init__(self, classes: Classes, design: Design, table: Node) -> None:
        self._classes, self._design, self._table = classes, design, table
        self._known: dict[object, CellLook] = {}

    def of_table(self) -> str:
        borders = [_thinned(self._table.style.border(side)) for side in SIDES]
        rules = (f"border-{side}: {_drawn(one)}" for side, one in zip(SIDES, borders, strict=True))
        pinned = "; ".join([*rules, f"margin: 0 0 {GAP - _room(borders[2]):g}pt"])
        return _with_own(self._table, "own " + self._classes.named(_TABLE + ".{}", pinned))

    def of_cell(
        self, cell: Node, row: Node, *, is_head: bool = False, is_bold: bool = False, aligns: bool = False
    ) -> CellLook:
        """A body cell's weight is in its markup, where it is measured. Unless it `aligns`, its column does."""
        is_bold |= is_head and cell.style.is_bold
        key = (cell.style, cell.attributes.get("class"), row.style, is_head, is_bold, aligns)
        if key not in self._known:
            weight = "bold" if is_bold and self._design.emphasis else "normal"
            text = [f"font-weight: {weight}", *([f"text-align: {alignment(cell.style)}"] if aligns else [])]
            self._known[key] = self._look(cell, row, text, is_head=is_head)
        return self._known[key]

    def markup(self, cell: Node, *, around: Style | None = None, is_heading: bool = False) -> str:
        """What a cell holds, as inline markup that stands in a cell of the style `around`, by default its own."""
        around = around or cell.style
        html = tidy("".join(self._pieces(cell, around, is_heading and around.is_bold)))
        return re.sub(r"^(?:<br>)+|(?:<br>)+$", "", re.sub(r" ?(?:<br> ?)+", "<br>", html))

    def _pieces(self, node: Node, around: Style, is_bold: bool) -> Iterator[str]:
        for child in node.children:
            if isinstance(child, str):
                yield self._run(escape(child, quote=False), node.style, around, is_bold)
            elif child.attributes.get("href", "").startswith(SCHEME):
                text = escape("".join(one for one in child.children if isinstance(one, str)), quote=False)
                yield self._run(
                    f'<a href="{child.attributes["href"]}">{text}</a>', node.style, around, is_bold
                )
            else:
                gap = "<br>" if child.tag == "br" else _gap(child.style, node.style)
                yield from (gap, *self._pieces(child, around, is_bold), gap)

    def _run(self, html: str, style: Style, around: Style, is_bold: bool) -> str:
        if not html.strip():
            return html
        if style["text-transform"] == "uppercase":
            html = f"{CAPITALS}{in_capitals(html)}</span>"
        if style.is_bold and not is_bold:
            html = f"<b>{html}</b>"
        if style is around:
            return html
        paint = self._paint(style, around.size)
        if paint == self._paint(around, around.size):
            return html
        name = self._classes.named(_TABLE + " .{}", f"{paint}; line-height: 1")
        return f'<span class="{name}">{html}</span>'

    def _look(self, cell: Node, row: Node, text: Sequence[str], *, is_head: bool) -> CellLook:
        design, style = self._design, cell.style
        is_collapsed = style["border-collapse"] == "collapse"
        top, right, bottom, left = (style.border(side) for side in SIDES)
        if is_collapsed:  # The row's rules show, and two cells share the rule between them.
            top, bottom = top or row.style.border("top"), bottom or row.style.border("bottom")
            top = None if top == bottom and not is_head else top
        right, left = _thinned(right), _thinned(left)
        above, beneath = style.length("padding-top"), style.length("padding-bottom")
        height = max(style.length("height"), row.style.length("height"))
        spare = max(0, height - design.type.leading - above - beneath) / 2
        above, beneath = in_pixels(above + spare), in_pixels(beneath + spare)
        before, after = design.padding - _room(left), design.padding + design.rule_room - _room(right)
        upright = style["vertical-align"] if style["vertical-align"] in ("middle", "bottom") else "top"
        pinned = [
            self._paint(style, design.size),
            f"padding: {above:g}pt {after:g}pt {beneath:g}pt {before:g}pt",
            *(
                f"border-{side}: {_drawn(one)}"
                for side, one in zip(SIDES, (top, right, bottom, left), strict=True)
            ),
            f"vertical-align: {upright}",
            *text,
        ]
        names = self._classes.named(_TABLE + " tr > .{}", "; ".join(pinned))
        if is_collapsed and left and right:
            shared = f"border-left: none; padding-left: {design.padding:g}pt"
            names += " " + self._classes.named(_TABLE + " tr > * + .{}", shared)
        return CellLook(_with_own(cell, names), above + beneath + _room(top) + _room(bottom))

    def _paint(self, style: Style, size: float) -> str:
        """Type may be smaller than the table's, which is what we measure, but no larger."""
        design = self._design
        ems = min(1, max(style.size / size, _SMALLEST * design.size / design.smallest / size))
        is_italic = design.emphasis and style["font-style"] in ("italic", "oblique")
        lines = [word for word in ("underline", "line-through") if word in style["text-decoration"]]
        paint = [
            f"color: {style['color'] or design.ink}",
            f"background: {style['background'] or 'none'}",
            f"font-size: {ems:.3g}em",
            f"font-style: {'italic' if is_italic else 'normal'}",
        ]
        return "; ".join([*paint, f"text-decoration: {' '.join(lines)}"] if lines else paint)


def alignment(style: Style) -> str:
    return {"right": "right", "end": "right", "center": "center"}.get(style["text-align"], "left")


def _gap(style: Style, parent: Style) -> str:
    """What sets an element apart from its neighbours, once it is plain text."""
    if style["display"] in ("block", "list-item", "flex") and parent["display"] != "flex":
        return "<br>"
    is_spaced = any(
        style.length(f"{kind}-{side}") for kind in ("margin", "padding") for side in ("left", "right")
    )
    return " " if is_spaced or style["display"] or style["float"] or parent["display"] == "flex" else ""


def _with_own(node: Node, classes: str) -> str:
    own = escape(node.attributes.get("class", "")).split()
    return " ".join([*(one for one in own if one not in _OURS), classes])


def _thinned(border: Border | None) -> Border | None:
    return border and border._replace(width=min(border.width, _THICKEST))


def _room(border: Border | None) -> float:
    return math.ceil(border.width / PIXEL) * PIXEL if border else 0


def _drawn(border: Border | None) -> str:
    return f"{border.width:g}pt {border.stroke} {border.colour}" if border else "none"
