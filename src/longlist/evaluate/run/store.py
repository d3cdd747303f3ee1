"""The run folder.

run.json                        the corpus, the extractor and the number of repeats
predictions/{repeat}/{id}.json  what the extractor returned, byte for byte
stderr/{repeat}/{id}.txt        what it wrote beside that
usage/{repeat}/{id}.jsonl       the usage that it reported in all its attempts, if any
windows/{repeat}/{id}.jsonl     a model's replies so far, until the call is `ok`
calls/{repeat}/{id}.json        status and latency, written last: a call without one was never finished
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from longlist.corpus.reader import Corpus
from longlist.evaluate.read.outcomes import Unfinished
from longlist.evaluate.results import Prediction, Status
from longlist.evaluate.run.windows import Window, read_windows
from longlist.support.errors import Error
from longlist.support.folders import write_whole
from longlist.support.ownership import not_ours
from longlist.support.usage import Usage, read_reports

FORMAT_VERSION = 1
RUN_FILE = "run.json"
STATUSES = ("ok", "truncated", "crashed", "timeout", "no_input", "not_run")
WARNING = "longlist warning: "
"""Starts a line of an extractor's log that the user should be shown."""
_FAILURES: dict[str, Status] = {"crashed": "crashed", "timeout": "timeout"}


@dataclass(frozen=True)
class Call:
    """How one call ended. `seconds` is the wall time of the last attempt, and of earlier replies that it used."""

    status: str
    seconds: float = 0.0
    attempts: int = 0
    detail: str = ""

    @property
    def has_returned(self) -> bool:
        """Whether it left an answer to score, whole or not."""
        return self.status in ("ok", "truncated")


@dataclass(frozen=True)
class CallFiles:
    """Where one call's files are kept. Repeats count from 1."""

    root: Path
    name: str
    repeat: int = 1

    @property
    def prediction(self) -> Path:
        return self.root / "predictions" / str(self.repeat) / f"{self.name}.json"

    @property
    def stderr(self) -> Path:
        return self.root / "stderr" / str(self.repeat) / f"{self.name}.txt"

    @property
    def ledger(self) -> Path:
        return self.root / "usage" / str(self.repeat) / f"{self.name}.jsonl"

    @property
    def windows(self) -> Path:
        return self.root / "windows" / str(self.repeat) / f"{self.name}.jsonl"

    @property
    def record(self) -> Path:
        return self.root / "calls" / str(self.repeat) / f"{self.name}.json"

    def call(self) -> Call:
        if not self.record.exists():
            return Call("not_run", detail="the run stopped before this call")
        try:
            call = _checked(Call(**_read(self.record)))
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise Error(f"{self.record}: damaged ({error}); delete it and run again") from error
        return call

    def usage(self) -> list[Usage]:
        """Every report of every attempt, failed and interrupted ones included. Empty if there were none."""
        usages = []
        try:
            for report in read_reports(self.ledger.read_bytes() if self.ledger.exists() else b""):
                if isinstance(report, Error):
                    raise report
                usages.append(report)
        except (OSError, Error) as error:
            raise Error(f"{self.ledger}: damaged ({error}); restore it, or delete it") from error
        return usages

    def add_usage(self, usages: Sequence[Usage]) -> None:
        if usages:
            write_whole(self.ledger, *(usage.line() for usage in [*self.usage(), *usages]))

    def keep_windows(self, windows: Sequence[Window]) -> None:
        """In place of those that it has."""
        if windows:
            write_whole(self.windows, *(one.line() for one in windows))
        elif read_windows(self.windows):
            _remove(self.windows)

    def warnings(self) -> list[str]:
        """Those of the last attempt, once each."""
        log = self.stderr.read_bytes().decode(errors="replace") if self.stderr.exists() else ""
        lines = log.rpartition("\n--- attempt ")[2].splitlines()
        return list(dict.fromkeys(line.removeprefix(WARNING) for line in lines if line.startswith(WARNING)))

    def answer(self) -> Path | Unfinished | Prediction:
        """What to score: the file that the extractor gave, or why there is none."""
        call = self.call()
        if call.has_returned and self.prediction.exists():
            return self.prediction if call.status == "ok" else Unfinished(self.prediction, call.detail)
        status = _FAILURES.get(call.status, "missing")
        return Prediction(status=status, reason=call.detail or "the extractor wrote no output file")

    def finish(self, call: Call) -> None:
        write_json(self.record, asdict(call))


@dataclass(frozen=True)
class Run:
    """`corpus` is the relative path of its corpus; `fingerprint` identifies the extractor."""

    root: Path
    corpus: str
    corpus_digest: str
    extractor: str
    fingerprint: str
    condition: str | None
    repeats: int

    def slot(self, document: str, repeat: int = 1) -> CallFiles:
        return CallFiles(self.root, document, repeat)

    def check(self, corpus: Corpus) -> None:
        """Refuse any corpus but the one that was run."""
        if corpus_digest(corpus) != self.corpus_digest:
            raise Error(
                f"{self.root}: made on another corpus (digest {self.corpus_digest[:12]}) than {corpus.root} "
                f"({corpus_digest(corpus)[:12]}); name the corpus that was run, or run on this one"
            )

    def answers(self, corpus: Corpus, repeat: int = 1) -> dict[str, Path | Unfinished | Prediction]:
        """What to score for each document of the corpus that was run."""
        self.check(corpus)
        if not 1 <= repeat <= self.repeats:
            raise Error(f"{self.root}: has no repeat {repeat}; choose from 1 to {self.repeats}")
        return {one.id: self.slot(one.id, repeat).answer() for one in corpus.instances}

    def save(self) -> None:
        fields = {name: value for name, value in asdict(self).items() if name != "root"}
        write_json(self.root / RUN_FILE, {"format_version": FORMAT_VERSION, **fields})


def corpus_digest(corpus: Corpus) -> str:
    """A blind export has no answers to digest, so its manifest states the digest of its source."""
    return corpus.manifest.source_digest or corpus.digest()


def is_run(path: Path) -> bool:
    return (path / RUN_FILE).is_file()


def check_ours(root: Path) -> None:
    """Other tools write a run.json too."""
    with suppress(ValueError, RecursionError):
        if {"format_version", "corpus_digest", "fingerprint"} <= _read(root / RUN_FILE).keys():
            return
    raise not_ours(root / RUN_FILE)


def discard_calls(root: Path) -> None:
    """Delete each call's files, and nothing that was saved beside them."""
    # An interrupted call has usage and windows, but no record.
    for pattern, is_ours in (("usage/*/*.jsonl", _is_ledger), ("windows/*/*.jsonl", read_windows)):
        for file in sorted(root.glob(pattern)):
            if file.parent.name.isdecimal() and file.is_file() and is_ours(file):
                _remove(file)
    for record in sorted(root.glob("calls/*/*.json")):
        if not record.parent.name.isdecimal():
            continue
        slot = CallFiles(root, record.stem, int(record.parent.name))
        if slot.stderr.exists() or _is_call(record):
            for file in (slot.record, slot.prediction, slot.stderr):
                file.unlink(missing_ok=True)
                with suppress(OSError):
                    file.parent.rmdir()


def _remove(file: Path) -> None:
    """With its two folders, once they are empty."""
    file.unlink()
    with suppress(OSError):
        file.parent.rmdir()
        file.parent.parent.rmdir()


def _is_ledger(file: Path) -> bool:
    data = file.read_bytes()
    first = next(read_reports(data), None)
    return isinstance(first, Usage) and data.startswith(first.line())


def _is_call(record: Path) -> bool:
    try:
        return _read(record).keys() == asdict(Call("ok")).keys()
    except (OSError, ValueError, RecursionError):
        return False


def read_run(root: Path) -> Run:
    file = root / RUN_FILE
    if not is_run(root):
        raise Error(f"{root}: not a run, as it holds no {RUN_FILE}; make one with `longlist run`")
    try:
        fields = _read(file)
        if (version := fields.pop("format_version", None)) != FORMAT_VERSION:
            raise Error(f"{file}: format {version!r} is not one that this longlist reads; upgrade longlist")
        run = Run(root, **fields)
        if not all(isinstance(text, str) for text in (run.corpus, run.corpus_digest, run.extractor)):
            raise ValueError("the corpus, its digest and the extractor must be text")
        if type(run.repeats) is not int or run.repeats < 1:
            raise ValueError("repeats must be a whole number from 1")
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise Error(f"{file}: damaged ({error}); restore it, or run again into a new folder") from error
    return run


def write_json(path: Path, value: Any) -> None:
    write_whole(path, json.dumps(value, indent=2).encode(), b"\n")


def _read(path: Path) -> dict[str, Any]:
    value = json.loads(path.read_bytes())
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def _checked(call: Call) -> Call:
    if call.status not in STATUSES:
        raise ValueError(f"unknown status {call.status!r}")
    return Call(call.status, float(call.seconds), int(call.attempts), str(call.detail))
