"""A template's output as a tree, each element with the part of its CSS that a rebuilt table keeps."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cssselect2
import tinycss2
import tinycss2.color4
import tinyhtml5

from longlist.generator.design.lengths import PIXEL

SIDES = ("top", "right", "bottom", "left")
_POINTS = {"pt": 1, "px": PIXEL, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "rem": 12}
_NAMED = {"thin": "1px", "medium": "3px", "thick": "5px"}
_SIZES = {"xx-small": "9px", "x-small": "10px", "small": "13px", "smaller": "83%", "larger": "120%"}
_STROKES = {"none", "hidden", "solid", "dashed", "dotted", "double", "groove", "ridge", "inset", "outset"}
_INHERITED = ("color", "font-style", "font-weight", "text-align", "text-transform", "line-height")
_SEEN_THROUGH = ("background", "text-decoration", "border-collapse", "vertical-align")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_BROWSER = """
th, b, strong, h1, h2, h3, h4, h5, h6 { font-weight: bold } i, em { font-style: italic }
u { text-decoration: underline } s, del, strike { text-decoration: line-through } small { font-size: smaller }
th { text-align: center } td, th { padding: 1px } table { vertical-align: middle }
div, p, li, dt, dd, h1, h2, h3, h4, h5, h6 { display: block }
[align=left] { text-align: left } [align=center]:not(table) { text-align: center } [align=right] { text-align: right }
table[border]:not([border="0"]) td, table[border]:not([border="0"]) th { border: 1px solid gray }
"""

_Declaration = tuple[str, str, bool]
"""A property, its value, and whether it is important."""


class Border(NamedTuple):
    width: float
    stroke: str
    colour: str


@dataclass(frozen=True, eq=False)
class Style:
    """`size` is in points, and `values` holds each other property as CSS has it, without shorthands."""

    size: float
    values: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def length(self, name: str, whole: float = 0) -> float:
        """In points; zero if it is not set. A percentage is of `whole`."""
        return _length(self[name], self.size, whole) or 0

    def border(self, side: str) -> Border | None:
        width, stroke, colour = (self[f"border-{side}-{part}"] for part in ("width", "style", "color"))
        points = _length(width or "medium", self.size, 0)
        if not points or stroke not in _STROKES - {"none", "hidden"}:
            return None
        return Border(points, stroke, _colour(colour) or "currentcolor")

    @property
    def is_bold(self) -> bool:
        return self["font-weight"] in ("bold", "bolder", "600", "700", "800", "900")


@dataclass(eq=False, slots=True)
class Node:
    tag: str
    attributes: Mapping[str, str]
    style: Style
    children: "list[Node | str]" = field(default_factory=list)

    def within(self, *tags: str) -> "list[Node]":
        return [one for one in self.children if isinstance(one, Node) and one.tag in tags]

    def descendants(self) -> "Iterator[Node]":
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.descendants()


def styled_tree(html: str, css: str) -> Node:
    """`html` is a whole document."""
    root = tinyhtml5.parse(html, namespace_html_elements=False)
    return _Cascade(css).node(cssselect2.ElementWrapper.from_html_root(root), Style(12, {}))


class _Cascade:
    def __init__(self, css: str) -> None:
        self._sheets = [_matcher(_BROWSER), _matcher(css)]
        self._styles: dict[object, Style] = {}  # Most rows of a table are styled alike.

    def node(self, element: Any, parent: Style) -> Node:
        source = element.etree_element
        rules = [found[3] for sheet in self._sheets for found in sheet.match(element) if not found[2]]
        key = (parent, source.get("style", ""), *map(id, rules))
        if key not in self._styles:
            declared = [one for rule in (*rules, _declarations(source.get("style", ""))) for one in rule]
            self._styles[key] = _computed(parent, sorted(declared, key=lambda one: one[2]))
        node, elements = Node(element.local_name, source.attrib, self._styles[key]), element.iter_children()
        node.children.append(source.text or "")
        for child in source:
            if isinstance(child.tag, str):  # and so no comment
                node.children.append(self.node(next(elements), node.style))
            node.children.append(child.tail or "")
        return node


def _matcher(css: str) -> Any:
    matcher = cssselect2.Matcher()
    for rule in _rules(tinycss2.parse_stylesheet(css)):
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            continue  # The renderer has the same sheet, and judges it.
        declared = _declarations(rule.content)
        for selector in selectors:
            matcher.add_selector(selector, declared)
    return matcher


def _rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif (
            rule.type == "at-rule"
            and rule.lower_at_keyword == "media"
            and re.search(r"\b(print|all)\b", tinycss2.serialize(rule.prelude))
        ):
            yield from _rules(tinycss2.parse_rule_list(rule.content or ""))


def _declarations(content: Any) -> list[_Declaration]:
    return [
        (one.lower_name, tinycss2.serialize(one.value).strip().lower(), one.important)
        for one in tinycss2.parse_blocks_contents(content)
        if one.type == "declaration"
    ]


def _computed(parent: Style, declared: Sequence[_Declaration]) -> Style:
    kept = (*_INHERITED, *_SEEN_THROUGH)
    values = {name: value for name, value in parent.values.items() if name in kept or name.startswith("--")}
    values |= {name: value for name, value, _ in declared if name.startswith("--")}
    for name, given, _ in declared:
        value = _VARIABLE.sub(lambda found: values.get(found[1], found[2] or ""), given).strip()
        if value == "inherit":
            values[name] = parent[name]
        else:
            values.update(_longhands(name, value))
    values["background"] = _colour(values.get("background", "")) or parent["background"]
    values["color"] = _colour(values.get("color", "")) or parent["color"]
    size = values.get("font-size", "")
    return Style(_length(_SIZES.get(size, size), parent.size, parent.size) or parent.size, values)


def _longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    words = [
        one.serialize() for one in tinycss2.parse_component_value_list(value) if one.type != "whitespace"
    ]
    start, _, rest = name.partition("-")
    if not words:
        return
    if name in ("padding", "margin", "border-width", "border-style", "border-color"):
        around = [*words, words[1]] if len(words) == 3 else words * 4
        for side, word in zip(SIDES, around, strict=False):
            yield "-".join(filter(None, (start, side, rest))), word
    elif start == "border" and rest in ("", *SIDES):
        parts = {"width": "medium", "style": "none", "color": ""}
        for word in words:
            is_width = _length(word, 1, 0) is not None
            parts["style" if word in _STROKES else "width" if is_width else "color"] = word
        for side in [rest] if rest else SIDES:
            yield from ((f"border-{side}-{part}", word) for part, word in parts.items())
    else:
        yield (
            {"background-color": "background", "text-decoration-line": "text-decoration"}.get(name, name),
            value,
        )


def _length(value: str, em: float, whole: float) -> float | None:
    units = {**_POINTS, "em": em, "ex": em / 2, "ch": em / 2, "%": whole / 100, "": 0}
    found = re.fullmatch(r"(\d*\.?\d+)([a-z%]*)", _NAMED.get(value, value))
    return float(found[1]) * units[found[2]] if found and found[2] in units else None


def _colour(value: str) -> str:
    """The first colour that shows in a value, such as a gradient's."""
    for token in tinycss2.parse_component_value_list(value):
        if colour := tinycss2.color4.parse_color(token):
            return str(token.serialize()) if isinstance(colour, str) or colour.alpha else ""
        if token.type == "function" and (within := _colour(tinycss2.serialize(token.arguments))):
            return within
    return ""
