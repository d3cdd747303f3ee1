"""Every failure that a user can cause or meet. Each carries the command's exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class Error(Exception):
    """Bad input, and the base of every other error. The message names the thing, the problem and the fix."""

    exit_status = 2


class CheckFailed(Error):
    """The work ran and its result is not acceptable: a failed proof, verification or regression test."""

    exit_status = 1


class Unavailable(Error):
    """A dependency is missing or an engine failed."""

    exit_status = 3


def unknown(kind: str, name: str, known: Iterable[str]) -> Error:
    """The error for a name that is not among `known`, with the nearest one that is."""
    options = list(known)
    if nearest := get_close_matches(name, options, n=1, cutoff=0.5):
        return Error(f'unknown {kind} "{name}"; did you mean "{nearest[0]}"?')
    return Error(f'unknown {kind} "{name}"; choose from {", ".join(options) or "nothing"}')


def describe(error: BaseException) -> str:
    """Somebody else's exception, in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]
