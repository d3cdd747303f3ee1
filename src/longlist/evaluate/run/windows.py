"""What a model has answered so far. It outlives an attempt that fails, so that the next pays only for the rest."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

VARIABLE = "LONGLIST_WINDOWS"
"""Names the file that holds the windows of earlier attempts, and to which an extractor adds its own."""


@dataclass(frozen=True)
class Window:
    """The reply about some `pages`, and the `seconds` that it took. `fault` says why it is not whole.

    It `is_final` if it is whole, or was cut off at a limit that another reply would meet too.
    """

    pages: str
    text: str
    seconds: float
    fault: str = ""
    is_final: bool = True

    def line(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"


def recall() -> dict[str, Window]:
    """Outside a run there are none."""
    path = os.environ.get(VARIABLE)
    return {one.pages: one for one in read_windows(Path(path))} if path else {}


def keep(window: Window) -> None:
    if path := os.environ.get(VARIABLE):
        with Path(path).open("ab") as file:
            file.write(window.line())


def read_windows(file: Path) -> list[Window]:
    """The latest of each. A line that a timeout cut short is left out, and so its pages are asked about again."""
    latest = {}
    for line in file.read_bytes().splitlines() if file.is_file() else ():
        with suppress(ValueError, TypeError, RecursionError):
            window = Window(**json.loads(line))
            latest[window.pages] = window
    return list(latest.values())


def loss(windows: Iterable[Window]) -> str:
    """Why they make no whole answer; empty if they do."""
    faults = [f"{one.pages}: {one.fault}" for one in windows if one.fault]
    return faults[0] + (f"; and {len(faults) - 1:,} more" if faults[1:] else "") if faults else ""
