"""Telling the user of something that is no failure, such as a row that was left out.

Notes are warnings of the `longlist` logger. Python writes them to stderr unless a program has set up logging.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MUTED = ContextVar("muted", default=False)


def note(text: str) -> None:
    if not _MUTED.get():
        logging.getLogger("longlist").warning("note: %s", text)


@contextmanager
def muted() -> Iterator[None]:
    """For work that is done again, whose notes the user has already had."""
    token = _MUTED.set(True)
    try:
        yield
    finally:
        _MUTED.reset(token)
