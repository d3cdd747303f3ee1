"""The marks that charts are made of, as SVG text. Lengths are in pixels, from the top left."""

from collections.abc import Iterable
from html import escape


def element(tag: str, *children: str, **attributes: object) -> str:
    """`children` are markup. `stroke_width=2` is written `stroke-width="2"`."""
    written = "".join(f' {name.replace("_", "-")}="{_value(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def picture(name: str, size: tuple[int, int], parts: Iterable[str], **attributes: object) -> str:
    """A whole chart. `name` is what a screen reader calls it."""
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {size[0]} {size[1]}", "role": "img"}
    font = {"font_family": "system-ui, sans-serif", "font_size": 12}
    return element("svg", "\n".join(parts), **frame, aria_label=name, **font, **attributes)


def title(words: str) -> str:
    """What appears on hover over the element that holds it."""
    return element("title", escape(words))


def text(x: float, y: float, words: str, anchor: str = "middle", **style: object) -> str:
    return element("text", escape(words), x=x, y=y, text_anchor=anchor, **style)


def line(points: Iterable[tuple[float, float]], colour: str = "currentColor", **style: object) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return element("polyline", points=path, fill="none", stroke=colour, **style)


def dot(x: float, y: float, colour: str) -> str:
    return element("circle", cx=x, cy=y, r=3.5, fill=colour)


def _value(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))
