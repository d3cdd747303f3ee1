"""The pipe tables of a Markdown text."""

import html
import re

from longlist.values.tabular.grids import Cell, Grid

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:]*+-[\s|:-]*+")
_WHOLE_CELL = re.compile(r"(\*{1,3}|__|`)(?=[^\s*_`])((?:(?!\1).)++)\1")
_INLINE = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<entity>&#?\w{1,32};)|(?P<line>\s?<br\s*+/?>\s?)|</?(?:b|i|u|em|strong)>",
    re.IGNORECASE,
)


def tables(text: str) -> dict[int, Grid]:
    """Each table by its first line, with its cells as written. A row that the text ends inside is `[None]`."""
    lines = [line.strip() for line in text.split("\n")]
    found: dict[int, Grid] = {}
    rows: Grid = []
    for number, line in enumerate(lines):
        if "|" not in line or _RULE.fullmatch(line):
            continue
        cells: list[Cell] = [*_PIPE.split(line.removeprefix("|").removesuffix("|"))]
        after = lines[number + 1] if number + 1 < len(lines) else ""
        follows = number > 0 and "|" in lines[number - 1]
        # Within a table, a row of single dashes is a row of blanks and not a rule.
        if "|" in after and _RULE.fullmatch(after) and ("--" in after or not follows):
            rows = found[number + 1] = [cells]
        elif rows and (follows or len(cells) == len(rows[0])):
            is_cut = number == len(lines) - 1 and lines[number - 1].endswith("|") and not line.endswith("|")
            rows.append([None] if is_cut else cells)
    return found


def plain(cell: str) -> str:
    """A cell as it is shown. Emphasis counts only around a whole cell, so that `A_1_B` and `2*3*4` survive."""
    if whole := _WHOLE_CELL.fullmatch(cell.strip()):
        cell = whole[2]
    return _INLINE.sub(_shown, cell)


def grid(text: str) -> Grid:
    """The cells of all tables as they are shown, each row at the index of a line; empty if there is no table."""
    rows: Grid = []
    for line, table in tables(text).items():
        shown: Grid = [[plain(str(cell)) for cell in row if cell is not None] for row in table]
        rows += [[] for _ in range(len(rows), line - 1)]
        rows += [shown[0], [], *shown[1:]]
    return rows


def unfenced(text: str) -> str:
    """What the first code fence holds, or all of a text that has none."""
    fenced = re.search(r"^```\w*\n(.*?)(?:^```|\Z)", text, re.MULTILINE | re.DOTALL)
    return fenced[1] if fenced else text


def _shown(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match[0])
    return match["escaped"] or ("\n" if match["line"] else "")
