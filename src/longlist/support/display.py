"""Showing values that came from a prediction, which may hold anything."""

import json
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any


def show(value: Any, width: int = 80) -> str:
    """A value as one line of JSON, cut to `width`."""
    return printable(json.dumps(value, ensure_ascii=False, default=str), width)


def printable(text: str, width: int = 300) -> str:
    """Text cut to `width`, with the characters that could steer a terminal or break an encoder escaped."""
    if len(text) > width:
        text = text[: width - 3] + "..."
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def plain(value: Any) -> Any:
    """A value that strict JSON can hold."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def picked(source: object, *names: str) -> dict[str, Any]:
    """These attributes of an object, for JSON."""
    return {name: plain(getattr(source, name)) for name in names}


def percent(share: float | None) -> str:
    """A share to one decimal. Only a perfect score shows as 100%, and only nothing as 0%."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def figure(amount: float) -> str:
    """An amount to three digits or to its units, however small or large, and never with an exponent."""
    return f"{Decimal(f'{amount:.3g}'):f}" if amount < 100 else f"{amount:,.0f}"


def aligned(rows: Sequence[Sequence[str]], *, ends_in_words: bool = True) -> str:
    """A plain table. Words sit left, in the first column and perhaps the last; figures sit right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<", *">" * (len(widths) - 2), "<" if ends_in_words else ">"]
    lines = ("  ".join(map("{:{}{}}".format, row, sides, widths)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
