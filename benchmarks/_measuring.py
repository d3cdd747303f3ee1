"""CPU time and memory, of this process or of a command with all that it starts."""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    largest: float
    output: str

    def __str__(self):
        return f"{self.cpu:7.1f} CPU s {self.megabytes:6.0f} MB"


def cpu():
    """The seconds used so far by this process and the children that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def peak_megabytes(usage):
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(*command, **environment):
    """Run a command. `megabytes` is the peak of all its processes together, and `largest` that of any one."""
    command = list(map(str, command))
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    variables = os.environ | threads | {name: str(value) for name, value in environment.items()}
    seconds, totals, done = {}, [0], threading.Event()

    def watch(root):
        while not done.wait(SAMPLE_SECONDS):
            total = 0
            with suppress(psutil.Error):
                for member in (root, *root.children(recursive=True)):
                    with suppress(psutil.Error):
                        seconds[member.pid] = sum(member.cpu_times()[:2])
                        total += member.memory_info().rss
            totals.append(total / 2**20)

    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
        watcher = threading.Thread(target=watch, args=(psutil.Process(process.pid),), daemon=True)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        done.set()
        watcher.join()
        log.seek(0)
        output = log.read()
    if process.returncode:
        sys.exit(f"{shlex.join(command)} ended with status {process.returncode}:\n{output}")
    # The kernel counts only children that were waited for, and Chromium abandons some of its own.
    used = max(usage.ru_utime + usage.ru_stime, sum(seconds.values()))
    largest = peak_megabytes(usage)
    return Cost(used, wall, max(largest, *totals), largest, output)
