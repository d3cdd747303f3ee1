"""Faults that strike from inside a build's own processes, as the variable TRAP asks.

`print N ACTION` acts in a worker that is about to print its Nth part, once for each TRAP_SPRUNG file.
`write N` kills the driver at its Nth change to the disk.
"""

import itertools
import os
import signal
import sys
import time
from functools import cache
from pathlib import Path

from longlist.generator import pipeline


@cache
def arm():
    place, number, action = [*os.environ.get("TRAP", "").split(), "", "", ""][:3]
    is_worker = sys.argv[0] == "-c"
    if place == "print" and is_worker:
        _before_printing(int(number), action, Path(os.environ["TRAP_SPRUNG"]))
    if place == "write" and not is_worker:
        _before_writing(int(number))


def _before_printing(number, action, sprung):
    print_part, calls = pipeline.print_part, itertools.count(1)

    def trapped(part):
        if next(calls) == number and not sprung.exists():
            sprung.with_suffix(".new").write_text(str(os.getpid()))
            sprung.with_suffix(".new").rename(sprung)
            if action == "die":
                signal.raise_signal(signal.SIGKILL)
            while sprung.exists():
                time.sleep(0.05)
        with sprung.with_name("printed").open("a") as log:
            print(part.pages[0], file=log)
        return print_part(part)

    pipeline.print_part = trapped


def _before_writing(number):
    changes = itertools.count(1)

    def hook(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        changing = writes or event in ("os.rename", "os.rmdir", "os.remove", "os.chmod")
        if changing and next(changes) == number:
            signal.raise_signal(signal.SIGKILL)

    sys.addaudithook(hook)
