"""Running many jobs, each a sequence of steps, through one executor while holding only a few in memory."""

import gc
import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from longlist.support import cache
from longlist.support.workers import Task, Workers

T = TypeVar("T")
Step = Iterable[tuple[Task, Callable[[Any], None]]]
"""Tasks that may run side by side, each with the function that takes its result."""
Job = Generator[Step, None, T]
"""Resumed when every task of the step that it yielded has finished."""


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the cycle collector, which would search a stage's many live objects over and over to free none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Sealed(Generic[T]):
    """A value on its way from one task to another, as bytes that the driver holds cheaply and never parses."""

    def __init__(self, value: T) -> None:
        self._pickled = pickle.dumps(value)

    def open(self) -> T:
        with uncollected():
            value: T = pickle.loads(self._pickled)
        return value


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Task], Future[Any]]
    size: Callable[[], int]
    shares_disk: bool = True


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Pool]:
    size = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    workers = Workers()
    with ThreadPoolExecutor(size) as threads:
        try:
            yield Pool(lambda task: threads.submit(workers.run, task), lambda: size)
        finally:
            workers.close()


def call(task: Task) -> Job[Any]:
    """A step of one task, for `result = yield from call(task)`."""
    results: list[Any] = []
    yield [(task, results.append)]
    return results.pop()


def once(
    area: str, key: str, task: Task, take: Callable[[Any], None], kept: Callable[[Any], Any] = lambda x: x
) -> Step:
    """The task, unless the cache has its result. `kept` gives the part of a result that is worth keeping."""

    def keep(result: Any) -> None:
        cache.store(area, key, kept(result))
        take(result)

    if stored := cache.load(area, key):
        take(stored)
    else:
        yield task, keep


def run_here(job: Job[T]) -> T:
    """Finish one job in this process, a task at a time and with no limit on its time."""
    while True:
        try:
            step = next(job)
        except StopIteration as end:
            result: T = end.value
            return result
        for task, take in step:
            take(task.function(*task.arguments))


@dataclass(eq=False)
class _Running:
    job: Job[None]
    waiting: Iterator[tuple[Task, Callable[[Any], None]]] = field(default_factory=lambda: iter(()))
    busy: int = 0


def run(jobs: Iterable[Job[None]], pool: Pool) -> None:
    """Finish every job, or raise the first failure.

    A free worker goes to the oldest job that has a task ready, and a new job starts only when none has. No
    more jobs are ever open than there are workers, however many wait.
    """
    unstarted = iter(jobs)
    started: list[_Running] = []
    futures: dict[Future[Any], tuple[_Running, Callable[[Any], None]]] = {}

    def submit_one() -> bool:
        position = 0
        while True:
            if position == len(started):
                if (job := next(unstarted, None)) is None:
                    return False
                started.append(_Running(job))
            running = started[position]
            if ready := next(running.waiting, None):
                futures[pool.submit(ready[0])] = running, ready[1]
                running.busy += 1
                return True
            if running.busy:
                position += 1
            elif (step := next(running.job, None)) is None:
                started.remove(running)
            else:
                running.waiting = iter(step)

    while True:
        while len(futures) < pool.size() and submit_one():
            pass
        if not futures:
            return
        for future in wait(futures, return_when=FIRST_COMPLETED).done:
            running, take = futures.pop(future)
            running.busy -= 1
            take(future.result())
