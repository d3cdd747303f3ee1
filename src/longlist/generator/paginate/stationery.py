"""What stands on every page of a section beside its matter: a repeated letterhead, and small print."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import escape

from longlist.generator.markup.composition import Block, Composition
from longlist.generator.markup.letterheads import REPEATED
from longlist.generator.markup.marks import marks_in
from longlist.support.errors import Error


class Stationery(NamedTuple):
    """Each is HTML, or empty. Unless `heads_first`, the first page opens in the template's own way."""

    letterhead: str
    small_print: str
    heads_first: bool

    @property
    def blocks(self) -> list[str]:
        return [html for html in (self.letterhead, self.small_print) if html]

    def room(self, height: float, heights: Mapping[str, float]) -> float:
        """What is left of a body of this height."""
        taken = sum(heights[html] for html in self.blocks)
        if taken > height / 2:
            raise Error(
                "the letterhead and small print take over half of every page; "
                'shorten them, use larger paper, or set letterhead_on to "first"'
            )
        return height - taken

    def headed(self, bodies: Sequence[str]) -> list[str]:
        head = self.letterhead and f'<div class="free">{self.letterhead}</div>'
        return [head + body if number or self.heads_first else body for number, body in enumerate(bodies)]


def stationery(
    composition: Composition, items: Sequence[Block | str], *, opens_document: bool
) -> tuple[Stationery, list[Block | str]]:
    """A section's stationery, and its items without the letterhead that opens them.

    A section repeats its own letterhead, or else the document's first one that holds no value of the answer.
    """
    heads, text = composition.letterheads, composition.design.small_print
    small_print = text and f'<div class="small-print">{escape(text)}</div>'
    if not heads:
        return Stationery("", small_print, False), list(items)
    own = [heads[int(n)] for item in items if isinstance(item, str) for n in REPEATED.findall(item)]
    rest, opening = list(items), None
    if items and isinstance(items[0], str) and (opening := REPEATED.match(first := items[0].lstrip())):
        after = first[opening.end() :]
        rest[:1] = [after] if after.strip() else []
    rest = [
        REPEATED.sub(lambda n: heads[int(n[1])], item) if isinstance(item, str) else item for item in rest
    ]
    # Of several in one section, none speaks for all of its pages.
    head = own[0] if len(own) == 1 else next(head for head in heads if not marks_in(head))
    if opening and head != own[0]:
        rest, opening = [own[0], *rest], None
    return Stationery(head, small_print, bool(opening) or not (own or opens_document)), rest
