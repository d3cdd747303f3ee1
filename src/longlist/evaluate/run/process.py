"""Running one program to its end, or to a deadline, and leaving none of its children behind."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from longlist.support.errors import Error

MOST_OUTPUT = 10**9
"""Bytes. A program that writes more is taken to be looping, and is ended before it fills the disk."""

_POLL_SECONDS = 0.05


class Stopped(Exception):
    """The whole run is ending, so this call has no result."""


@dataclass(frozen=True)
class Ending:
    """`status` is `ok`, `crashed` or `timeout`. A call may then find that an `ok` answer is `truncated`."""

    status: str
    seconds: float
    detail: str = ""


def execute(
    argv: Sequence[str],
    *,
    folder: Path,
    environment: Mapping[str, str],
    stdout: Path,
    stderr: Path,
    timeout: float,
    stop: threading.Event | None = None,
) -> Ending:
    # Files, not pipes: a child that inherits a pipe would keep us waiting after its parent has gone.
    with stdout.open("wb") as out, stderr.open("wb") as err:
        start = time.monotonic()
        try:
            process = subprocess.Popen(
                argv,
                cwd=folder,
                env={**os.environ, "PWD": str(folder), **environment},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            raise Error(
                f"{argv[0]}: cannot be started ({error.strerror}); put its interpreter first, as in "
                '"python extract.py {pdf}"'
            ) from error
        try:
            while not _ended(process):
                seconds = time.monotonic() - start
                if stop and stop.is_set():
                    raise Stopped
                if seconds > timeout:
                    return Ending("timeout", seconds, f"no answer in {timeout:g} s")
                if _size(stdout, stderr, *folder.glob("prediction.*")) > MOST_OUTPUT:
                    return Ending("crashed", seconds, f"wrote more than {MOST_OUTPUT:,} bytes")
            seconds = time.monotonic() - start
        finally:
            _end_tree(process)
    if code := process.returncode:
        return Ending("crashed", seconds, f"exit status {code}" if code > 0 else f"ended by signal {-code}")
    return Ending("ok", seconds)


def _ended(process: "subprocess.Popen[bytes]") -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_POLL_SECONDS)
    return process.returncode is not None


def _size(*paths: Path) -> int:
    total = 0
    for path in paths:
        with suppress(OSError):
            total += path.stat().st_size
    return total


def _end_tree(process: "subprocess.Popen[bytes]") -> None:
    """The group holds orphans; the family tree holds children that started a group of their own."""
    children = []
    if process.returncode is None:
        with suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.kill()
    process.wait()
