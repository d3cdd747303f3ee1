"""What the clients of language models share: the parts of a question, and asking again after a setback."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_result

from longlist.support.errors import Unavailable

T = TypeVar("T")
LONGEST_WAIT = 300
"""Seconds. A server that asks for a longer pause is not asked again."""
CUT_OFF = "try another model, or give the extractor a higher --max-tokens or a smaller --window"
_TRANSIENT = frozenset({408, 409, 429, 500, 502, 503, 504, 529})  # 409 is OpenAI's for a lock that timed out.


@dataclass(frozen=True)
class Attachment:
    data: bytes = field(repr=False)
    mime_type: str


Part = str | Attachment


@dataclass(frozen=True)
class Setback:
    """Why an attempt gave no answer. Returned, not raised, so that no traceback can quote the request.

    `wait` is the seconds that the server asked for, and `text` is what it gave of an answer.
    `is_local` says that the cause may lie in this question alone, so that others are worth asking.
    """

    reason: str
    detail: str = ""
    transient: bool = True
    wait: float = 0
    text: str = ""
    fix: str = "run again later, or try another model"
    is_local: bool = False
    attempts: int = 1

    def cause(self, *secrets: str) -> str:
        """One short line that holds none of the secrets."""
        line = f"{self.reason} {self.detail}"
        for secret in filter(None, secrets):
            line = line.replace(secret, "[key]")
        return " ".join(line.split())[:300]


class Failed(Unavailable):
    """No attempt gave a whole answer. `text` is the most that any did give, perhaps `is_cut_off` by a limit."""

    def __init__(self, who: str, setback: Setback, *secrets: str) -> None:
        attempts = f" in {setback.attempts} attempts" if setback.attempts > 1 else ""
        super().__init__(f"{who} gave no whole answer{attempts} ({setback.cause(*secrets)}); {setback.fix}")
        self.text, self.is_local, self.is_cut_off = setback.text, setback.is_local, setback.fix == CUT_OFF


def refusal(status: int, detail: str, wait: float = 0) -> Setback:
    """What an HTTP status means for asking again."""
    reason = f"HTTP {status}"
    if status in _TRANSIENT:
        asked = f"asks for a wait of {wait:.0f} s: " if wait > LONGEST_WAIT else ""
        return Setback(reason, asked + detail, wait=wait)
    if status in (400, 413, 422):
        fix = "check the key, and that the model takes input of this kind and size"
        return Setback(reason, detail, transient=False, fix=fix, is_local=True)
    return Setback(reason, detail, transient=False, fix="check the key, the address and the model's name")


def persist(
    attempt: Callable[[], T | Setback], most: int, *, give_up: Callable[[], bool] = lambda: False
) -> T | Setback:
    """The first answer in `most` attempts, or the last setback with the longest text of any.

    Pauses double from one second.
    """
    longest = ""

    def last(state: RetryCallState) -> Setback:
        nonlocal longest
        assert state.outcome is not None
        setback: Setback = state.outcome.result()
        longest = max(longest, setback.text, key=len)
        return replace(setback, text=longest, attempts=state.attempt_number)

    return Retrying(
        retry=retry_if_result(lambda result: isinstance(result, Setback)),
        stop=lambda state: (
            state.attempt_number == most
            or not last(state).transient
            or last(state).wait > LONGEST_WAIT
            or give_up()
        ),
        wait=lambda state: max(last(state).wait, 2 ** (state.attempt_number - 1)) + random.random(),
        sleep=sleep,
        retry_error_callback=last,
    )(attempt)


def retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    with suppress(ValueError, TypeError):
        if header.replace(".", "").isdecimal():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    return 0
