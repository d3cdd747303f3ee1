"""A release's parquet as tasks: each shard is written, and then read back and checked, by one worker."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from longlist.corpus import checksums, keys, manifest, writer
from longlist.corpus.entry import Entry
from longlist.corpus.manifest import Config
from longlist.corpus.reader import Instance
from longlist.release import verification
from longlist.support import cache, scheduling
from longlist.support.errors import CheckFailed
from longlist.support.workers import Task

ROW_GROUP_BYTES = 8 * 2**20
SHARD_BYTES = 256 * 2**20
_SIZED = ("pdf", "ground_truth", "ocr_md")
_IN_TRANSIT = 4  # shards on their way to a cluster, each of which this process and the scheduler hold whole
_LEAST_BYTES_A_SECOND = 100_000

Groups = Sequence[Sequence[Entry]]
"""The documents of a shard, by row group."""


def ready(pool: scheduling.Pool, timeout: float) -> scheduling.Job[None]:
    """A job for a core that has fallen idle: start the process that will write the first shard."""
    if pool.shares_disk and pool.size() > 1:
        yield from scheduling.call(Task("loading Arrow", _load, (), timeout, primes=True))


def write(root: Path, entries: Sequence[Entry], pool: scheduling.Pool, timeout: float) -> dict[str, Config]:
    """Write every config's shards. A checksum is that of the bytes that the worker checked."""
    planned: dict[str, dict[str, Groups]] = {}
    for config, members in manifest.by_config(entries).items():
        shards = [list(_runs(root, shard, ROW_GROUP_BYTES)) for shard in _runs(root, members, SHARD_BYTES)]
        name = f"data/{config}/test-{{:05}}-of-{len(shards):05}.parquet"
        planned[config] = {name.format(number): groups for number, groups in enumerate(shards)}
    sums: dict[str, str] = {}

    def one(name: str, groups: Groups) -> scheduling.Job[None]:
        members = [entry for group in groups for entry in group]
        seconds = timeout + sum(map(partial(_size, root), members)) / _LEAST_BYTES_A_SECOND
        # Apart, so that Arrow's memory does not add to what a worker holds from printing and reading.
        task = partial(Task, f"{name}: writing", seconds=seconds, apart=True)
        if pool.shares_disk:
            written = yield from scheduling.call(task(_write_in_place, (root.absolute(), name, groups)))
            if isinstance(written, OSError):
                raise written
            sums[name] = written
        else:
            shard, sums[name] = yield from scheduling.call(
                task(_write_elsewhere, (_sources(root, members), name, groups))
            )
            writer.put(root / name, shard)

    few = pool if pool.shares_disk else replace(pool, size=lambda: min(pool.size(), _IN_TRANSIT))
    scheduling.run((one(*shard) for files in planned.values() for shard in files.items()), few)
    return {
        config: Config(files=list(files), sha256=cache.key(*(sums[name] for name in files)))
        for config, files in planned.items()
    }


def _load() -> None:
    from longlist.release import parquet

    parquet.SCHEMA.empty_table()  # Arrow imports more on first use.


def _write(root: Path, name: str, groups: Groups) -> str:
    """Write a shard, hold it to the entries as a manifest will store them, and return its checksum."""
    from longlist.release import parquet

    parquet.write(root / name, ([Instance(root, entry) for entry in group] for group in groups))
    stored = [keys.parse(Entry, json.loads(writer.dumps(entry))) for group in groups for entry in group]
    for _, problem in verification.row_problems(root, [name], stored):
        raise CheckFailed(f"{name}: fails verification, so no corpus was written: {problem}")
    return checksums.sha256(root / name)


def _write_in_place(root: Path, name: str, groups: Groups) -> str | OSError:
    """A full disk is the corpus folder's fault and not the worker's, so its owner is left to report it."""
    try:
        return _write(root, name, groups)
    except OSError as error:
        return error


def _write_elsewhere(sources: Mapping[str, bytes], name: str, groups: Groups) -> tuple[bytes, str]:
    with tempfile.TemporaryDirectory(prefix="longlist-") as folder:
        root = Path(folder)
        for path, data in sources.items():
            writer.put(root / path, data)
        checksum = _write(root, name, groups)
        return (root / name).read_bytes(), checksum


def _sources(root: Path, entries: Iterable[Entry]) -> dict[str, bytes]:
    """The files that these documents' rows are made of."""
    return {
        path: (root / path).read_bytes() for entry in entries for path in _paths(entry, *_SIZED, "answer")
    }


def _runs(root: Path, entries: Iterable[Entry], limit: int) -> Iterator[list[Entry]]:
    """Consecutive documents of at most `limit` bytes together. A larger one stands alone."""
    run: list[Entry] = []
    held = 0
    for entry in entries:
        size = _size(root, entry)
        if run and held + size > limit:
            yield run
            run, held = [], 0
        run.append(entry)
        held += size
    yield run


def _size(root: Path, entry: Entry) -> int:
    return sum((root / path).stat().st_size for path in _paths(entry, *_SIZED))


def _paths(entry: Entry, *kinds: str) -> list[str]:
    return [path for kind, path in entry.files.single().items() if kind in kinds]
