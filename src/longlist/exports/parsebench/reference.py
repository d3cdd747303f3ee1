"""A page as Markdown: what a perfect parser would return."""

import re
from collections.abc import Sequence
from html import escape

from longlist.exports.parsebench.pages import Block, Cell, Run, Text, plain

# A line of the page that Markdown would take for a heading, a quotation or a rule.
_MARKUP = re.compile(r"[\\`*<]|~(?=~)|^(?=#+ |>)")


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def table(block: Block) -> str:
    """In HTML, since a table of pipes cannot hold spans."""
    rows = (f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in block.rows)
    return f"<table>\n{''.join(rows)}</table>"


def lines(text: Text) -> list[Text]:
    """The printed lines that hold a letter or a digit, which a mainframe's rulers do not."""
    found: list[list[Run]] = [[]]
    for run in text:
        first, *rest = (Run(part, run.bold, run.struck) for part in run.text.split("\n"))
        found[-1].append(first)
        found += ([part] for part in rest)
    return [line for line in found if any(map(str.isalnum, plain(line)))]


def _block(block: Block) -> str:
    match block.kind:
        case "watermark":
            return ""
        case "table":
            return table(block)
        case "heading":
            return f"{'#' * block.level} {_escaped(block.printed)}"
        case "field":
            return f"**{_escaped(block.label.rstrip(':'))}:** {_escaped(plain(block.text))}".rstrip()
        case "header" | "footer":
            return f"<page_{block.kind}>\n{_escaped(block.printed)}\n</page_{block.kind}>"
    return "  \n".join(_styled(line, in_html=False) for line in lines(block.text))


def _cell(cell: Cell) -> str:
    tag = "th" if cell.is_heading else "td"
    spans = (("colspan", cell.colspan), ("rowspan", cell.rowspan))
    attributes = "".join(f' {name}="{span}"' for name, span in spans if span > 1)
    return f"<{tag}{attributes}>{_styled(cell.text, in_html=True)}</{tag}>"


def _styled(text: Text, *, in_html: bool) -> str:
    parts = []
    for run in text:
        marked = words = run.text.strip()
        if words:
            marked = escape(words, quote=False) if in_html else _escaped(words)
            for is_on, tag, mark in ((run.struck, "s", "~~"), (run.bold, "b", "**")):
                if is_on:
                    marked = f"<{tag}>{marked}</{tag}>" if in_html else f"{mark}{marked}{mark}"
        parts.append(run.text.replace(words, marked, 1))
    return " ".join("".join(parts).split())


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
