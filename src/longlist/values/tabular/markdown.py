"""The tables of a Markdown text."""

import re

from longlist.values.tabular.grids import Grid

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:]*+-[\s|:-]*+")


def grid(text: str) -> Grid:
    """The cells of the pipe tables in Markdown; empty if it has none."""
    lines = [line.strip() for line in text.split("\n")]
    if not any("|" in line and _RULE.fullmatch(line) for line in lines):
        return []
    return [
        [cell.replace(r"\|", "|") for cell in _PIPE.split(line.removeprefix("|").removesuffix("|"))]
        if "|" in line and not _RULE.fullmatch(line)
        else []
        for line in lines
    ]
