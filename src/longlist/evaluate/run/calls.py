"""Calling an extractor on many documents at once, each call in a scratch folder of its own."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from longlist.evaluate.run.extractor import Extractor, last_line
from longlist.evaluate.run.process import Ending, Stopped, execute
from longlist.evaluate.run.store import Call, Slot
from longlist.support.errors import Error
from longlist.support.folders import LITTER

_FILE_NAMES = {
    "pdf": "{id}.pdf",
    "transcript": "{id}.md",
    "schema": "schema.json",
    "contract": "field_contract.md",
    "output": "prediction.json",
}
_KEPT_STDERR = 10**6
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0
_LOCK = ".lock"


@dataclass(frozen=True)
class Limits:
    """`timeout` is in seconds and applies to each attempt; `jobs` is the number of calls at once."""

    timeout: float = 1800.0
    retries: int = 0
    jobs: int = 1

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise Error(f"--timeout is {self.timeout:g}; give a number of seconds above 0")


@dataclass(frozen=True)
class Task:
    """One call to make. `inputs` reads the files that the extractor may see, when its turn comes."""

    document: str
    inputs: Callable[[], Mapping[str, bytes]]
    slot: Slot


def call_all(
    extractor: Extractor, tasks: Sequence[Task], limits: Limits, done: Callable[[], object] = lambda: None
) -> None:
    """Fill each task's slot. An interruption ends the running calls and keeps the finished ones."""
    stop = threading.Event()
    with ThreadPoolExecutor(limits.jobs) as pool:
        try:
            for future in as_completed([pool.submit(_call, extractor, task, limits, stop) for task in tasks]):
                future.result()
                done()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


@contextmanager
def claimed(out: Path, marker: str) -> Iterator[None]:
    """Hold a folder that is new, empty or, by its `marker` file, written by the same command before."""
    try:
        if out.exists() and not out.is_dir():
            raise Error(f"{out}: is a file; name a new or empty folder")
        out.mkdir(parents=True, exist_ok=True)
        if not (out / marker).is_file() and {path.name for path in out.iterdir()} - LITTER - {_LOCK}:
            raise Error(f"{out}: holds files that this command did not write; name a new or empty folder")
        lock = FileLock(out / _LOCK, blocking=False).acquire()
    except Timeout:
        raise Error(f"{out}: another longlist is writing it; wait for that, or name another folder") from None
    except OSError as error:
        raise Error(
            f"{out}: cannot be written ({error.strerror}); name a folder that you can write"
        ) from error
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):
                (out / _LOCK).unlink()


def _call(extractor: Extractor, task: Task, limits: Limits, stop: threading.Event) -> None:
    slot, inputs = task.slot, task.inputs()
    earlier = slot.call().attempts
    try:
        slot.record.unlink(missing_ok=True)
        for attempt in range(limits.retries + 1):
            if stop.wait(min(_FIRST_PAUSE * 2 ** min(attempt - 1, 10), _LONGEST_PAUSE) if attempt else 0):
                raise Stopped
            ending = _attempt(extractor, task, inputs, limits.timeout, stop, earlier + attempt + 1)
            if ending.status == "ok":
                break
        slot.finish(Call(ending.status, round(ending.seconds, 3), earlier + attempt + 1, ending.detail))
    except OSError as error:
        where = error.filename or slot.root
        raise Error(
            f"{where}: cannot be written ({error.strerror}); fix that and run again to resume"
        ) from error


def _attempt(
    extractor: Extractor,
    task: Task,
    inputs: Mapping[str, bytes],
    timeout: float,
    stop: threading.Event,
    number: int,
) -> Ending:
    with tempfile.TemporaryDirectory(prefix="longlist-", ignore_cleanup_errors=True) as temporary:
        folder, stdout, stderr = (Path(temporary, name) for name in ("scratch", "stdout", "stderr"))
        folder.mkdir()
        files = {kind: folder / name.format(id=task.document) for kind, name in _FILE_NAMES.items()}
        for kind, data in inputs.items():
            files[kind].write_bytes(data)
        ending = execute(
            extractor.argv(files),
            folder=folder,
            environment=extractor.environment,
            stdout=stdout,
            stderr=stderr,
            timeout=timeout,
            stop=stop,
        )
        _keep_log(task.slot.stderr, [stdout, stderr] if extractor.writes_file else [stderr], number)
        answer = files["output"] if extractor.writes_file else stdout
        task.slot.prediction.parent.mkdir(parents=True, exist_ok=True)
        task.slot.prediction.unlink(missing_ok=True)
        if ending.status == "ok" and answer.is_file():
            shutil.copyfile(answer, task.slot.prediction)
        if ending.status == "crashed" and (reason := last_line(stderr)):
            return Ending(ending.status, ending.seconds, f"{ending.detail}: {reason}")
        return ending


def _keep_log(log: Path, streams: Sequence[Path], attempt: int) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab" if attempt > 1 else "wb") as kept:
        if attempt > 1:
            kept.write(b"\n--- attempt %d ---\n" % attempt)
        for stream in streams:
            with stream.open("rb") as file:
                if (skipped := os.fstat(file.fileno()).st_size - _KEPT_STDERR) > 0:
                    kept.write(b"--- %d bytes left out ---\n" % file.seek(skipped))
                shutil.copyfileobj(file, kept)
