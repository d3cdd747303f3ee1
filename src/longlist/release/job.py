"""The steps that make one document, and which of their results are kept so that a build can resume."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from longlist.corpus.transcript import join
from longlist.release import stages
from longlist.release.order import Order
from longlist.support import cache, environment
from longlist.support.scheduling import Job, Step, call
from longlist.support.workers import Task

if TYPE_CHECKING:
    from longlist.ocr.transcription import Transcribed
    from longlist.support.gemini import Usage

_PRINTING_SHARE = 0.65
# Past this, a step that holds the whole document gets its own process, so that peaks of memory do not add up.
_MANY_RECORDS = 8000


@dataclass
class Tally:
    """What a build did, for the person waiting. None of it reaches the corpus."""

    advance: Callable[[float], None]
    reused: int = 0
    paid: list["Usage"] = field(default_factory=list)


def make(order: Order, timeout: float, tally: Tally) -> Job[stages.Packaged]:
    """The document's files. They are cached last, under a hash of all their inputs."""

    size = 1 + order.spec.records // 500

    def whole(doing: str, function: Callable[..., Any], *arguments: Any) -> Task:
        apart = order.spec.records > _MANY_RECORDS
        return Task(f"{order.spec.id}: {doing}", function, (order, *arguments), timeout * size, apart)

    inputs = yield from _inputs(order, whole("making its records", stages.fingerprint))
    engines = [(one.name, one.identity, one.source, one.tags) for one in order.conditions]
    key = cache.key(
        inputs,
        repr((order.scan, engines, order.labels, order.data_sha256)),
        environment.source("ocr", "release"),
    )
    if stored := cache.get("documents", key):
        tally.reused += 1
        tally.advance(1)
        packaged: stages.Packaged = pickle.loads(stored)
        return packaged

    share = _PRINTING_SHARE if order.conditions else 1
    draft, parts = yield from call(whole("composing", stages.compose))
    size += len(parts) // 2
    printed = [b""] * len(parts)
    yield _printing(order, inputs, parts, printed, timeout, partial(tally.advance, share / len(parts)))
    assembled = yield from call(whole("assembling", stages.assemble, draft, printed))
    del draft, parts, printed

    pages: dict[str, dict[int, str]] = {condition.name: {} for condition in order.conditions}

    def take(name: str, reading: "Transcribed") -> None:
        pages[name] |= reading.pages
        tally.paid += [reading.usage] if reading.usage else []
        tally.advance((1 - share) * len(reading.pages) / assembled.pages / len(pages))

    yield _reading(order, assembled.pdf, timeout, take)
    transcripts = {name: join(dict(sorted(texts.items()))) for name, texts in pages.items()}
    made: list[stages.Packaged] = []
    yield [
        (whole("checking", stages.check, assembled.document, assembled.to_check), lambda _: None),
        (whole("packaging", stages.package, assembled.document, transcripts), made.append),
    ]
    cache.put("documents", key, pickle.dumps(made[0]))
    return made[0]


def _inputs(order: Order, fingerprinting: Task) -> Job[str]:
    """A hash of all that decides the printed pages.

    Finding it means running the fixture. A built-in family draws on nothing outside longlist, so its hash is
    remembered for as long as no file of longlist changes.
    """
    libraries = repr(environment.versions(order.spec.renderer))
    memo = cache.key(environment.source(""), libraries, repr((order.labels, order.spec)))
    if order.is_built_in and (stored := cache.get("fingerprints", memo)):
        return stored.decode()
    inputs = cache.key((yield from call(fingerprinting)), libraries)
    if order.is_built_in:
        cache.put("fingerprints", memo, inputs.encode())
    return inputs


def _printing(
    order: Order,
    inputs: str,
    parts: list[bytes],
    printed: list[bytes],
    timeout: float,
    advance: Callable[[], None],
) -> Step:
    def take(index: int, result: bytes) -> None:
        printed[index] = result
        advance()

    for index in range(len(parts)):
        name = f"{order.spec.id}: printing part {index + 1} of {len(parts)}"
        task = Task(name, stages.print_part, (parts[index],), timeout)
        parts[index] = b""
        yield from _once("parts", cache.key(inputs, str(index)), task, partial(take, index))


def _reading(order: Order, pdf: bytes, timeout: float, take: Callable[[str, "Transcribed"], None]) -> Step:
    """Engines cache pages where they run. Keeping them here too lets a build resume on other workers."""
    for condition in order.conditions:
        from longlist.ocr.transcription import Transcribed, batches

        inputs = cache.key(pdf, condition.identity, condition.source, environment.source("ocr"))
        for run in batches(pdf, condition):
            name = f"{order.spec.id}: reading pages {run.pages[0]}-{run.pages[-1]}"
            task = Task(name, stages.read, (order.spec.id, run), timeout * (1 + len(run.pages) // 4))
            key = cache.key(inputs, repr(run.pages))
            yield from _once(
                "readings", key, task, partial(take, condition.name), lambda r: Transcribed(r.pages)
            )


def _once(
    area: str, key: str, task: Task, take: Callable[[Any], None], kept: Callable[[Any], Any] = lambda x: x
) -> Iterator[tuple[Task, Callable[[Any], None]]]:
    """The task, unless an earlier build has its result."""

    def keep(result: Any) -> None:
        cache.put(area, key, pickle.dumps(kept(result)))
        take(result)

    if stored := cache.get(area, key):
        take(pickle.loads(stored))
    else:
        yield task, keep
