"""Making documents to order, calling the extractor on them within a budget, and remembering every answer."""

import json
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from longlist.api import generate
from longlist.corpus.document import Document
from longlist.corpus.transcript import join
from longlist.evaluate.compare.failures import usable
from longlist.evaluate.mistakes import CAUSES
from longlist.evaluate.results import USABLE, Score
from longlist.evaluate.run.calls import CallRequest, Limits, call_all
from longlist.evaluate.run.extractor import Extractor
from longlist.evaluate.run.runner import Progress, silent
from longlist.evaluate.run.store import CallFiles, discard_calls
from longlist.evaluate.score.scoring import score
from longlist.generator import pipeline
from longlist.generator.family.shares import TooManyIssuers
from longlist.ocr.engine import resolve
from longlist.ocr.transcription import transcribe
from longlist.probe import folder
from longlist.support import cache
from longlist.support.display import counted, printable
from longlist.support.errors import CheckFailed, Error, Unavailable
from longlist.values.locales import HOME

if TYPE_CHECKING:
    from longlist.generator.family.definition import Family

_NAMED_TRAITS = 6


class OverBudget(Error):
    """The next calls would pass the cap. None of them was made."""


@dataclass(frozen=True)
class Case:
    """One document, as keywords of `generate`. Its records depend on `seed`, `records` and `locale` alone."""

    seed: int
    records: int
    layout: str
    stressors: tuple[str, ...] = ()
    scan: str | None = None
    traits: Mapping[str, Any] = field(default_factory=dict, hash=False)
    marks: tuple[str, ...] = ()
    locale: str = HOME
    issuers: int = 1

    @property
    def pinned(self) -> list[str]:
        """Its traits in words, or their number if they are many."""
        if len(self.traits) > _NAMED_TRAITS:
            return [counted(len(self.traits), "pinned trait")]
        return [trait_name(name, value) for name, value in self.traits.items()]

    def __str__(self) -> str:
        parts = [counted(self.records, "record"), *self.stressors, *self.marks, *self.pinned]
        if self.scan:
            parts.append(f"{self.scan} scan")
        if self.locale != HOME:
            parts.append(self.locale)
        if self.issuers > 1:
            parts.append(f"{self.issuers} issuers")
        return f"{', '.join(parts)} ({self.layout} layout, seed {self.seed})"


@dataclass(frozen=True)
class Trial:
    score: Score
    seconds: float


@dataclass
class Lab:
    """Calls are kept in `out` under a hash of the extractor and its inputs, so none is paid for twice.

    `calls` counts those made since the lab was opened. `say` is told what is about to be spent.
    """

    family: "Family"
    extractor: Extractor
    out: Path
    limits: Limits = field(default_factory=Limits)
    max_calls: int = 200
    renderer: str = "weasyprint"
    ocr: str = "local"
    say: Callable[[str], object] = lambda line: None
    progress: Progress = silent
    calls: int = field(default=0, init=False)
    unprintable: dict[Case, str] = field(default_factory=dict, init=False)
    _made: set[CallFiles] = field(default_factory=set, init=False)

    @contextmanager
    def opened(self, *, fresh: bool = False) -> Iterator["Lab"]:
        with folder.opened(self.out, fresh=fresh):
            if fresh:
                discard_calls(self.out)
            yield self

    def document(self, case: Case) -> Document:
        document = generate(self.family, renderer=self.renderer, **asdict(case))
        if "transcript" not in self.extractor.inputs:
            return document
        pages = transcribe(document.pdf, ocr=self.ocr)
        return replace(document, transcripts={resolve(self.ocr).name: join(dict(enumerate(pages, 1)))})

    def document_if_possible(self, case: Case) -> Document | None:
        """One page that fails its proof should not end a search of many."""
        try:
            return self.document(case)
        except Error as error:
            # A design may be unable to take one trait, or to do without one.
            is_of_design = case.traits and not isinstance(error, Unavailable)
            if not (is_of_design or isinstance(error, CheckFailed | TooManyIssuers)):
                raise
            self.unprintable[case] = str(error)
            self.say(f"Leaving out {case}: {error}")
            return None

    def is_divisible(self, case: Case) -> bool:
        """Whether the list is long enough for its issuers."""
        try:
            pipeline.compose(self.family, pipeline.plan(self.family, renderer=self.renderer, **asdict(case)))
        except TooManyIssuers:
            return False
        return True

    def itemised(self, case: Case) -> Case:
        """The same design, as a preset with just the traits in which it differs from that."""

        def traits(one: Case) -> dict[str, Any]:
            spec = pipeline.plan(self.family, renderer=self.renderer, **asdict(one))
            return tomllib.loads(pipeline.compose(self.family, spec).design)

        own = traits(case)
        plain = replace(case, layout=own["base"], traits={})
        usual = traits(plain)
        return replace(plain, traits={name: value for name, value in own.items() if value != usual.get(name)})

    def survey(self, cases: Sequence[Case], optional: Sequence[Case] = ()) -> dict[Case, Trial]:
        """Try each case once. An `optional` one is left out if it is unprintable or its change did nothing."""
        wanted = dict.fromkeys(cases, True) | dict.fromkeys(optional, False)
        kept = sum(1 for _ in self.out.glob("calls/1/*.json"))
        # Refuse now if we can, not after minutes of rendering. Many traits do nothing, which only rendering shows.
        doubtful = {case for case in optional if case.traits != cases[0].traits}
        if len(wanted) - len(doubtful) - kept > self.max_calls - self.calls:
            self._afford(len(wanted) - kept, "up to ")
        documents: dict[Case, Document] = {}
        plain: set[bytes] = set()
        needed: set[CallFiles] = set()
        with self.progress("Generating", len(wanted)) as advance:
            for made, (case, required) in enumerate(wanted.items(), 1):
                document = self.document(case) if required else self.document_if_possible(case)
                advance()
                if not document or (case in doubtful and document.pdf in plain):
                    continue
                if required:
                    plain.add(document.pdf)
                if required or {*case.stressors, *case.marks} <= {*document.stressors, *document.marks}:
                    documents[case] = document
                    needed.update(task.slot for task in self._pending([document], 1))
                if doubtful and self.calls + len(needed) > self.max_calls:
                    self._afford(len(needed) + len(wanted) - made, "up to ")
        tasks = self._pending(documents.values(), 1)
        self._afford(len(tasks))
        reused = f", reusing {len(documents) - len(tasks):,}" if len(tasks) < len(documents) else ""
        self.say(f"Making {counted(len(tasks), 'extractor call')} (cap {self.max_calls:,}){reused}")
        with self.progress("Extracting", len(tasks)) as advance:
            self._call(tasks, advance)
        trials = {case: self._trial(document, 1) for case, document in documents.items()}
        if not any(usable(trial.score) for trial in trials.values()):
            first = next(iter(trials))
            reason, log = printable(trials[first].score.reason), self._slot(documents[first], 1).stderr
            raise Unavailable(f"every call failed ({reason}); see {log}")
        return trials

    def attempt(self, document: Document, repeat: int) -> Trial:
        tasks = self._pending([document], repeat)
        self._afford(len(tasks))
        self._call(tasks, lambda: None)
        return self._trial(document, repeat)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        folder.write(self.out, files)

    def header(self) -> dict[str, Any]:
        """How every probe's JSON begins."""
        return {
            "format_version": folder.FORMAT_VERSION,
            "family": self.family.name,
            "extractor": self.extractor.text,
            "renderer": self.renderer,
            "calls": self.calls,
        }

    def _afford(self, count: int, bound: str = "") -> None:
        if self.calls + count > self.max_calls:
            raise OverBudget(
                f"this needs {bound}{counted(self.calls + count, 'extractor call')}, over the cap of "
                f"{self.max_calls:,}; raise --max-calls, or ask for less"
            )

    def _pending(self, documents: Iterable[Document], repeat: int) -> list[CallRequest]:
        """A failed call is made again by the next command, as its cause may not be the document."""
        slots = {self._slot(document, repeat): document for document in documents}
        return [
            CallRequest(document.id, partial(self._inputs, document), slot)
            for slot, document in slots.items()
            if slot not in self._made and slot.call().status != "ok"
        ]

    def _call(self, tasks: Sequence[CallRequest], advance: Callable[[], object]) -> None:
        self.calls += len(tasks)
        self._made.update(task.slot for task in tasks)
        call_all(self.extractor, tasks, self.limits, advance)

    def _inputs(self, document: Document) -> dict[str, bytes]:
        given = {"pdf": document.pdf} if "pdf" in self.extractor.inputs else {}
        for text in document.transcripts.values():
            given["transcript"] = text.encode()
        schema = json.dumps(document.schema, indent=2)
        return given | {"schema": schema.encode(), "contract": document.contract.encode()}

    def _slot(self, document: Document, repeat: int) -> CallFiles:
        return CallFiles(
            self.out, cache.key(self.extractor.fingerprint, *self._inputs(document).values())[:20], repeat
        )

    def _trial(self, document: Document, repeat: int) -> Trial:
        slot = self._slot(document, repeat)
        return Trial(score(document, slot.answer()), slot.call().seconds)


def trait_name(name: str, value: Any) -> str:
    """As `--trait` takes it, but cut short."""
    return f"{name}={printable(value if isinstance(value, str) else json.dumps(value), 40)}"


def commonest_cause(scores: Iterable[Score]) -> str:
    """What most often went wrong, in words; nothing if nothing did."""
    causes: Counter[str] = Counter()
    for one in scores:
        if one.status not in USABLE:
            causes[f"{one.status}: {printable(one.reason, 60)}"] += max(one.ground_truth_count, 1)
            continue
        if one.ground_truth_count and not one.predicted_count:
            causes["no records returned"] += one.ground_truth_count
            continue
        for error in one.errors:
            unexplained = f"wrong {error.differences[0].field}" if error.differences else f"{error.kind} rows"
            where = f" in {printable(error.part, 60)}" if error.part else ""
            causes[(unexplained if error.cause == "unknown" else CAUSES[error.cause]) + where] += 1
    return next((cause for cause, _ in causes.most_common(1)), "")


def unscored_parts(scores: Iterable[Score]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for score in scores for name in score.unscored))


def not_scored(parts: Sequence[str]) -> list[str]:
    """A line of warning, if some answers were scored on their main list alone."""
    return [printable(f"Not scored where only the main list came back: {', '.join(parts)}")] if parts else []


def nearest_size(family: "Family", count: int) -> int:
    """The most records up to `count` that the family can make, or failing that its fewest."""
    return max((size for size in family.sizes[: count + 1] if size <= count), default=family.sizes[0])
