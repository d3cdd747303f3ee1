"""Calling a function in a child process that can die, or be killed for taking too long, without harm.

Each thread of an executor has one child, kept between calls. The same code therefore serves a thread pool on
this machine and the threads of a Dask worker, which may not start a `multiprocessing` process of its own.
"""

import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing import spawn
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from longlist.support.errors import Error, Unavailable, describe

ATTEMPTS = 3
_IDLE_SECONDS = 60
_LONGEST_WAIT = 2_000_000  # poll(2) takes milliseconds in 32 bits.
# Work is already spread over the cores, one process each.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_START = "import sys; sys.path[:] = sys.argv[2:]; from longlist.support.workers import serve; serve()"
_RUNNING_SCRIPT = threading.Event()


@dataclass(frozen=True)
class Task:
    """A call that is safe to repeat. `name` reads like `mileage_001: printing part 3`.

    A task that runs `apart` shares its child only with others that do, and whose function is of the same module.
    One that `primes` gets a new child, which then waits for such a task.
    """

    name: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    apart: bool = False
    primes: bool = False


def after_script(task: Task) -> Task:
    """The task for a child that first runs the calling script, whose classes its arguments may need."""
    if _RUNNING_SCRIPT.is_set():
        raise Error(
            f'{sys.argv[0]}: every worker would start workers; put its work under `if __name__ == "__main__":`'
        )
    main = sys.modules["__main__"]
    script: dict[str, Any] = {"sys_argv": sys.argv}
    if spec := getattr(main, "__spec__", None):
        script["init_main_from_name"] = spec.name
    elif Path(file := getattr(main, "__file__", "")).is_file():
        script["init_main_from_path"] = file
    return replace(task, function=_run_after_script, arguments=(script, pickle.dumps(task)))


def _run_after_script(script: dict[str, Any], message: bytes) -> Any:
    _RUNNING_SCRIPT.set()
    try:
        spawn.prepare(script)  # As `multiprocessing` would, and only the first time.
    finally:
        _RUNNING_SCRIPT.clear()
    task = pickle.loads(message)
    return task.function(*task.arguments)


class Workers:
    """Children that are started on demand: one for each call in progress."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._primed: dict[str, _Child] = {}
        self._all: set[_Child] = set()
        self._closed = False

    def run(self, task: Task, build: str = "") -> Any:
        """A child serves one `build` only, since it keeps the modules of a user's family or engine."""
        message = pickle.dumps(task)
        for _ in range(ATTEMPTS):
            child = self._take(task, f"{build} {task.function.__module__}" if task.apart else build)
            try:
                child.pipe.send_bytes(message)
                if not child.pipe.poll(min(task.seconds, _LONGEST_WAIT)):
                    self._end(child)
                    raise Unavailable(
                        f"{task.name} had not finished after {task.seconds:g} seconds and was stopped; "
                        "look for an endless loop, or raise --timeout"
                    )
                reply = child.pipe.recv_bytes()
            except (EOFError, OSError):
                status = self._end(child)
                continue
            with self._lock:
                if task.primes:
                    self._primed[task.function.__module__] = child
                else:
                    self._idle.append(child)
            result, error = pickle.loads(reply)
            if error:
                raise error
            return result
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise Unavailable(
            f"{task.name} ended its worker {ATTEMPTS} times ({cause}); if memory ran out, lower --jobs"
        )

    def close(self) -> None:
        """End every child, busy or not."""
        with self._lock:
            self._closed = True
            children = list(self._all)
        for child in children:
            child.kill()

    def _take(self, task: Task, tenant: str) -> "_Child":
        while True:
            with self._lock:
                if self._closed:
                    raise Unavailable("the build has stopped")
                if task.apart and task.function.__module__ in self._primed:
                    child = self._primed.pop(task.function.__module__)
                    child.tenant = tenant
                elif self._idle and not task.primes:
                    child = self._idle.pop()
                else:
                    self._all.add(child := _Child(tenant))
                    return child
            if child.tenant == tenant and not child.pipe.poll():  # An idle child says nothing until it ends.
                return child
            self._end(child)

    def _end(self, child: "_Child") -> int:
        with self._lock:
            self._all.discard(child)
        status = child.kill()
        child.pipe.close()
        return status


class _Child:
    def __init__(self, tenant: str) -> None:
        self.tenant = tenant
        self.pipe, theirs = Pipe()
        self._lock = threading.Lock()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=2,  # What a user's family prints is not the command's result.
                pass_fds=[theirs.fileno()],
                env=_ONE_THREAD | dict(os.environ),
                start_new_session=True,  # Ctrl-C reaches only the parent, which ends the child.
            )

    def kill(self) -> int:
        with self._lock:
            if self._process.returncode is None:
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)  # With any program that it started.
            return self._process.wait()


def serve() -> None:
    """The life of a child: answer calls until the parent goes away, or has had no work for a while."""
    pipe = Connection(int(sys.argv[1]))
    os.set_inheritable(pipe.fileno(), False)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                inbox.put(pipe.recv_bytes())
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(queue.Empty, OSError):
        while True:
            pipe.send_bytes(_answer(pickle.loads(inbox.get(timeout=_IDLE_SECONDS))))
    os._exit(0)


def _answer(task: Task) -> bytes:
    # Ends an orphan that is stuck in native code, where the listening thread never gets a turn.
    faulthandler.dump_traceback_later(min(task.seconds, _LONGEST_WAIT) + 30, exit=True)
    try:
        return pickle.dumps((task.function(*task.arguments), None))
    except Exception as error:  # noqa: BLE001 - handed to the parent, which raises it
        return pickle.dumps((None, _portable(task, error)))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _portable(task: Task, error: Exception) -> Error:
    """An error that the parent can unpickle, with the child's traceback as a note."""
    if isinstance(error, Error):
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == Error.__module__)
        portable: Error = kind(str(error))
    else:
        portable = Unavailable(
            f"{task.name} failed ({describe(error)}); set LONGLIST_TRACEBACK=1 to see where"
        )
    portable.add_note("".join(traceback.format_exception(error)))
    return portable
