"""Lets `assert result.complete, result` show the whole diff, which pytest would cut to 240 characters."""

import sys
import traceback
from collections.abc import Generator

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, object, object]:
    try:
        return (yield)
    except AssertionError as error:
        _restore_diff(error)
        raise


def _restore_diff(error: AssertionError) -> None:
    # This runs wherever longlist is installed, so it imports nothing in a project that never scores.
    results = sys.modules.get("longlist.evaluate.results")
    if results is None:
        return
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    message = str(error)
    for diff in {str(value): None for value in frame.f_locals.values() if type(value) is results.Score}:
        start = diff[:110]
        if message.replace("\n  ", "\n").startswith(start):
            error.args = (diff,)
        elif start.replace("\n", "\\n") in message:
            error.add_note(diff)
