"""The `letterhead` function: the design's letterhead or a template's own, with its logo."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from longlist.generator.design import logos
from longlist.generator.design.lengths import GAP
from longlist.generator.family.files import inline_assets
from longlist.generator.markup.composition import Composition, Sender
from longlist.generator.markup.marks import SCHEME
from longlist.generator.markup.printing import shown
from longlist.generator.markup.views import raw
from longlist.support.errors import Error

REPEATED = re.compile(r"<!--letterhead (\d+)-->")
"""Stands for one of a composition's `letterheads`, where they go on every page."""
BELOW_LETTERHEAD = "<!--below letterhead-->"
"""Where a report may state its conventions."""
_OPENING = re.compile(r"\s*<(div|header|section|table)\b")
_LONGEST = 300  # characters: a block with more is taken for a cover, and no letterhead


def letterhead(
    composition: Composition,
    macro: Callable[..., str],
    name: Any = None,
    lines: Sequence[Any] = (),
    title: Any = None,
    details: Sequence[Any] = (),
    *,
    caller: Callable[[], str] | None = None,
) -> Markup:
    """`lines` go under the name, `details` under the title. In a call block, the block's HTML is the letterhead."""
    if caller:
        html = str(caller())
    else:
        name, lines = _sender(composition, name, lines)
        plain = name.striptags() if isinstance(name, Markup) else raw(name)
        html = str(macro(name, lines, title, details, _logo(composition, plain)))
    after = BELOW_LETTERHEAD if composition.binder else ""
    if composition.design.letterhead_on == "first":
        return Markup(html + after)
    if "<style" in html or not all(isinstance(item, str) for item in composition.unpack(html)):
        raise Error(
            "a letterhead on every page holds only HTML; move <style>, table(), fields() and prose() out of it"
        )
    composition.letterheads.append(inline_assets(html, composition.folder))
    return Markup(f"<!--letterhead {len(composition.letterheads) - 1}-->{after}")


def with_opening_as_letterhead(composition: Composition, html: str) -> str:
    """A template's output. If it calls for no letterhead, a short first block with a logo or a title is one."""
    opening = _OPENING.match(html)
    if composition.design.letterhead_on != "all" or composition.letterheads or not opening:
        return html
    depth = 0
    for tag in re.compile(rf"<(/?){opening[1]}\b[^>]*>").finditer(html):
        if not (depth := depth + (-1 if tag[1] else 1)):
            block = html[: tag.end()].strip()
            is_short = len(Markup(block).striptags()) <= _LONGEST and "<!--" not in block
            if is_short and SCHEME not in block and re.search(r"<(img|svg|h1)\b", block):
                composition.letterheads.append(f'{block}<div style="height:{GAP}pt"></div>')
                return f"<!--letterhead 0-->{html[tag.end() :]}"
            break
    return html


def _sender(composition: Composition, name: Any, lines: Sequence[Any]) -> tuple[Any, Sequence[Any]]:
    """The name and lines to print. A report may have another firm in place of the template's issuer."""
    is_plain = type(name) is str and all(type(line) is str for line in lines)
    issuer = composition.running["issuer"]
    if not is_plain or composition.is_value(name) or issuer not in ("", shown(name)):
        return name, lines
    composition.senders.append(own := Sender(name, lines))
    return (own == composition.senders[0] and composition.other_sender) or own


def _logo(composition: Composition, name: Any) -> str | None:
    """The address of the image. Each firm in a document has a drawing of its own."""
    design = composition.design
    if design.logo in logos.MARKS:
        return logos.drawn(design.logo, design.accent, composition.source.stream(f"logo/{name}"))
    return None if design.logo in ("none", "initials") else design.logo
