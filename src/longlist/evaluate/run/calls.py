"""Calling an extractor on many documents at once, each call in a scratch folder of its own."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

from tenacity import Retrying, retry_if_result, sleep_using_event, stop_after_attempt, wait_exponential

from longlist.evaluate.run import windows
from longlist.evaluate.run.extractor import Extractor, last_line
from longlist.evaluate.run.process import Ending, Stopped, execute
from longlist.evaluate.run.store import WARNING, Call, CallFiles
from longlist.support import usage
from longlist.support.errors import Error

_FILE_NAMES = {
    "pdf": "{id}.pdf",
    "transcript": "{id}.md",
    "schema": "schema.json",
    "contract": "field_contract.md",
    "output": "prediction.json",
}
_KEPT_STDERR = 10**6
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0  # Seconds.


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
class CallRequest:
    """One call to make. `inputs` reads the files that the extractor may see, when its turn comes."""

    document: str
    inputs: Callable[[], Mapping[str, bytes]]
    slot: CallFiles


def call_all(
    extractor: Extractor,
    requests: Sequence[CallRequest],
    limits: Limits,
    done: Callable[[], object] = lambda: None,
) -> None:
    """Fill each request's slot. An interruption ends the running calls and keeps the finished ones."""
    stop = threading.Event()
    with ThreadPoolExecutor(limits.jobs) as pool:
        try:
            for future in as_completed(
                [pool.submit(_call, extractor, request, limits, stop) for request in requests]
            ):
                future.result()
                done()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _call(extractor: Extractor, request: CallRequest, limits: Limits, stop: threading.Event) -> None:
    slot, inputs = request.slot, request.inputs()
    made = slot.call().attempts

    def attempt() -> Ending:
        nonlocal made
        if stop.is_set():
            raise Stopped
        made += 1
        return _attempt(extractor, request, inputs, limits.timeout, stop, made)

    retrying = Retrying(
        retry=retry_if_result(lambda ending: ending.status != "ok"),
        stop=stop_after_attempt(limits.retries + 1),
        wait=wait_exponential(_FIRST_PAUSE, max=_LONGEST_PAUSE),
        sleep=sleep_using_event(stop),
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )
    try:
        slot.record.unlink(missing_ok=True)
        ending = retrying(attempt)
        slot.finish(Call(ending.status, round(ending.seconds, 3), made, ending.detail))
        if ending.status == "ok":
            slot.keep_windows([])
    except OSError as error:
        where = error.filename or slot.root
        raise Error(
            f"{where}: cannot be written ({error.strerror}); fix that and run again to resume"
        ) from error


def _attempt(
    extractor: Extractor,
    request: CallRequest,
    inputs: Mapping[str, bytes],
    timeout: float,
    stop: threading.Event,
    number: int,
) -> Ending:
    with tempfile.TemporaryDirectory(prefix="longlist-", ignore_cleanup_errors=True) as temporary:
        names = ("scratch", "stdout", "stderr", "usage.jsonl", "windows.jsonl")
        folder, stdout, stderr, reports, replies = (Path(temporary, name) for name in names)
        folder.mkdir()
        files = {kind: folder / name.format(id=request.document) for kind, name in _FILE_NAMES.items()}
        for kind, data in inputs.items():
            files[kind].write_bytes(data)
        earlier = windows.read_windows(request.slot.windows)
        replies.write_bytes(b"".join(one.line() for one in earlier))
        try:
            ending = execute(
                extractor.argv(files),
                folder=folder,
                environment={
                    **extractor.environment,
                    usage.VARIABLE: str(reports),
                    windows.VARIABLE: str(replies),
                },
                stdout=stdout,
                stderr=stderr,
                timeout=timeout,
                stop=stop,
            )
        finally:  # What an interrupted call used was paid for too.
            faults = _keep_usage(request.slot, reports)
            answered = windows.read_windows(replies)
            request.slot.keep_windows([one for one in answered if one.text])
        streams = [stdout, stderr] if extractor.writes_file else [stderr]
        _keep_log(request.slot.stderr, streams, number, faults)
        answer = files["output"] if extractor.writes_file else stdout
        request.slot.prediction.parent.mkdir(parents=True, exist_ok=True)
        request.slot.prediction.unlink(missing_ok=True)
        if ending.status == "ok" and answer.is_file():
            shutil.copyfile(answer, request.slot.prediction)
        if ending.status == "crashed" and (reason := last_line(stderr)):
            ending = replace(ending, detail=f"{ending.detail}: {reason}")
        elif ending.status == "ok" and (loss := windows.loss(answered)):
            ending = replace(ending, status="truncated", detail=loss)
        return replace(ending, seconds=ending.seconds + sum(one.seconds for one in earlier if one.is_final))


def _keep_usage(slot: CallFiles, file: Path) -> list[str]:
    """Add the reports that can be understood to the slot, and say what is wrong with the others."""
    reports = list(usage.read_reports(file.read_bytes())) if file.is_file() else []
    slot.add_usage([one for one in reports if isinstance(one, usage.Usage)])
    return [f"a report of usage was left out: {one}" for one in reports if isinstance(one, Error)]


def _keep_log(log: Path, streams: Sequence[Path], attempt: int, warnings: Sequence[str]) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab" if attempt > 1 else "wb") as kept:
        if attempt > 1:
            kept.write(b"\n--- attempt %d ---\n" % attempt)
        for stream in streams:
            with stream.open("rb") as file:
                if (skipped := os.fstat(file.fileno()).st_size - _KEPT_STDERR) > 0:
                    kept.write(b"--- %d bytes left out ---\n" % file.seek(skipped))
                shutil.copyfileobj(file, kept)
        for warning in dict.fromkeys(warnings):
            kept.write(f"\n{WARNING}{warning}\n".encode(errors="replace"))
