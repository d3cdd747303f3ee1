"""Where each block of a page is printed, from the PDF's own characters."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from pypdfium2 import raw

from longlist.exports.parsebench.pages import Block
from longlist.exports.parsebench.reference import table
from longlist.exports.parsebench.rules import Rule

_CLASSES = {"header": "Page-header", "footer": "Page-footer", "table": "Table"}
_LINE_END_HYPHENS = (2, 0xFFFE)
_TAKEN = "\0"


def rules(blocks: Sequence[Block], page: Any) -> list[Rule]:
    """A box for each block of a PDFium page, or none unless the blocks account for every character on it."""
    width, height = page.get_size()
    with closing(page.get_textpage()) as layer:
        codes = [raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars())]
        characters = ["-" if code in _LINE_END_HYPHENS else chr(code) for code in codes]
        indexes = [index for index, character in enumerate(characters) if not character.isspace()]
        free = "".join(characters[index] for index in indexes)
        found = []
        for order, block in enumerate(blocks):
            wanted = "".join(block.printed.split())
            start = free.find(wanted)
            if start < 0:
                return []
            end = start + len(wanted)
            free = free[:start] + _TAKEN * len(wanted) + free[end:]
            lefts, bottoms, rights, tops = zip(
                *(layer.get_charbox(index, loose=True) for index in indexes[start:end]), strict=True
            )
            box = (min(lefts), height - max(tops), max(rights) - min(lefts), max(tops) - min(bottoms))
            shares = [round(length / side, 5) for length, side in zip(box, (width, height) * 2, strict=True)]
            found.append(_rule(block, shares, order))
    return [] if free.strip(_TAKEN) else found


def _rule(block: Block, box: list[float], order: int) -> Rule:
    name = _CLASSES.get(block.kind, "Text")
    if block.kind == "heading":
        name = "Title" if block.level == 1 else "Section-header"
    is_table = block.kind == "table"
    return {
        "type": "layout",
        "page": 1,
        "bbox": box,
        "canonical_class": name,
        "ro_index": order,
        "content": {"type": "table", "html": table(block)}
        if is_table
        else {"type": "text", "text": block.printed},
    }
