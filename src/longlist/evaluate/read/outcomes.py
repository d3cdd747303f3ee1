"""How reading ends, when it does not end in a clean list."""

from dataclasses import dataclass, replace
from pathlib import Path

from longlist.evaluate.results import USABLE, Prediction, Status
from longlist.support.display import printable

CUT_OFF = "the output stops in the middle of the list; its whole records were kept"
ELIDED = "the output leaves part of the list out, with dots or a remark in its place"


@dataclass(frozen=True)
class Unfinished:
    """A file that is known to lack part of the answer, however whole it looks."""

    file: Path
    reason: str


class Unusable(Exception):
    """No list can be read."""

    def __init__(self, status: Status, reason: str) -> None:
        self.prediction = failed(status, reason)


def failed(status: Status, reason: str) -> Prediction:
    return Prediction(status=status, reason=printable(reason))


def is_usable(found: Prediction) -> bool:
    return found.status in USABLE


def repaired(found: Prediction, *repairs: str) -> Prediction:
    """`found` with these repairs named before its own, each once."""
    if not is_usable(found):
        return found
    return replace(found, repairs=tuple(dict.fromkeys((*repairs, *found.repairs))))


def truncated(found: Prediction, reason: str) -> Prediction:
    return replace(found, status="truncated", reason=printable(reason)) if is_usable(found) else found
