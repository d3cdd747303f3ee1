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

T = TypeVar("T")
LONGEST_WAIT = 300
"""Seconds. A server that asks for a longer pause is not asked again."""
TRANSIENT = frozenset({408, 429, 500, 502, 503, 504, 529})


@dataclass(frozen=True)
class Attachment:
    data: bytes = field(repr=False)
    mime_type: str


Part = str | Attachment


@dataclass(frozen=True)
class Setback:
    """Why an attempt gave no answer. Returned, not raised, so that no traceback can quote the request.

    `wait` is the seconds that the server asked for, and `text` is what it gave of an answer.
    """

    reason: str
    detail: str = ""
    transient: bool = True
    wait: float = 0
    text: str = ""
    attempts: int = 1

    def cause(self, *secrets: str) -> str:
        """One short line that holds none of the secrets."""
        line = f"{self.reason} {self.detail}"
        for secret in filter(None, secrets):
            line = line.replace(secret, "[key]")
        return " ".join(line.split())[:300]


def persist(
    attempt: Callable[[], T | Setback],
    most: int,
    *,
    give_up: Callable[[], bool] = lambda: False,
    waiting: Callable[[Setback, float], None] = lambda setback, seconds: None,
) -> T | Setback:
    """The first answer in `most` attempts, or the last setback. Pauses double from one second."""

    def last(state: RetryCallState) -> Setback:
        assert state.outcome is not None
        setback: Setback = state.outcome.result()
        return replace(setback, attempts=state.attempt_number)

    return Retrying(
        retry=retry_if_result(lambda result: isinstance(result, Setback)),
        stop=lambda state: (
            state.attempt_number == most
            or not last(state).transient
            or last(state).wait > LONGEST_WAIT
            or give_up()
        ),
        wait=lambda state: max(last(state).wait, 2 ** (state.attempt_number - 1)) + random.random(),
        before_sleep=lambda state: waiting(last(state), state.upcoming_sleep),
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
