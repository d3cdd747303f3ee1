"""Finding what makes a fixture give other records for the same seed."""

import hashlib
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from types import FrameType
from typing import Any

import time_machine

from longlist import families
from longlist.generator import pipeline
from longlist.generator.family.definition import Family, fixture_file

_CLOCKS = {
    "datetime.now",
    "datetime.utcnow",
    "datetime.today",
    "date.today",
    "time",
    "time_ns",
    "localtime",
    "gmtime",
}


def digest(family: Family, records: int) -> str:
    """A hash of all that the fixture returns for seed 0."""
    truth = pipeline.truth(family, pipeline.plan(family, records=records))
    return hashlib.sha256(repr(truth).encode(errors="backslashreplace")).hexdigest()


def unseeded(family: Family, records: int) -> Iterator[str]:
    """Uses of the clock and of global randomness, each at the author's line that led to it."""
    digests = set()
    for year in (2001, 2037):
        with time_machine.travel(datetime(year, year % 12 + 1, year % 27, tzinfo=UTC), tick=False):
            digests.add(digest(family, records))
    if len(digests) > 1:
        suspects = _suspects(family, records)
        yield from (f"{place}: the fixture reads {what}" for place, what in suspects.items())
        if not suspects:
            yield f"{fixture_file(family)}: two runs of the fixture differ; draw everything from its source"


def hash_dependent(reference: str, family: Family, records: int) -> Iterator[str]:
    """Runs the fixture in new interpreters, where sets of text come out in another order."""
    for seed in ("1", "2"):
        command = [sys.executable, "-m", __name__, reference, str(records)]
        other = subprocess.run(
            command, env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True, text=True
        )
        if other.stdout.split()[-1:] != [digest(family, records)]:
            yield (
                f"{fixture_file(family)}: the fixture gives other results in another process; sort each set "
                "before using it, avoid hash() and id(), and keep only plain data and dataclasses in the context"
            )
            return


def _suspects(family: Family, records: int) -> dict[str, str]:
    home = fixture_file(family).parent
    shared = random.random.__self__  # type: ignore[attr-defined]
    found: dict[str, str] = {}

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call":
            return
        if called.__qualname__ in _CLOCKS:
            what = "the clock; start from a fixed date, and give Faker absolute dates"
        elif getattr(called, "__self__", None) is shared or called.__qualname__ == "urandom":
            what = "randomness that has no seed; draw from the source instead"
        else:
            return
        caller: FrameType | None = frame
        while caller and Path(caller.f_code.co_filename).parent != home:
            caller = caller.f_back
        if caller:
            found.setdefault(f"{caller.f_code.co_filename}:{caller.f_lineno}", what)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        digest(family, records)
    finally:
        sys.setprofile(previous)
    return found


if __name__ == "__main__":
    print(digest(families.resolve(sys.argv[1]), int(sys.argv[2])))
