"""Progress on stderr: a bar in a terminal, an occasional plain line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

_SECONDS_BETWEEN_LINES = 10


class Advance(Protocol):
    def __call__(self, n: float = 1, /) -> None: ...


@contextmanager
def progress(description: str, total: float) -> Iterator[Advance]:
    """Yield a function to call as work is done. Steps may be fractions."""
    with (_bar if sys.stderr.isatty() else _lines)(description, total) as advance:
        yield advance


@contextmanager
def _bar(description: str, total: float) -> Iterator[Advance]:
    from rich import progress as rich
    from rich.console import Console

    with rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
        rich.TimeRemainingColumn(),
        rich.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        speed_estimate_period=300,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda n=1: bar.advance(task, n)


@contextmanager
def _lines(description: str, total: float) -> Iterator[Advance]:
    start = last = time.monotonic()
    done = 0.0

    def advance(n: float = 1, /) -> None:
        nonlocal done, last
        done += n
        now = time.monotonic()
        if done > 0 and total > 0 and now - last >= _SECONDS_BETWEEN_LINES:
            last = now
            left = timedelta(seconds=round((now - start) * max(total - done, 0) / done))
            count = f"{int(done + 1e-6)}/{total:.0f}"
            print(f"{description}: {count} ({done / total:.0%}), {left} left", file=sys.stderr, flush=True)

    yield advance
