"""From a suite to a corpus: assembled aside, verified, then renamed into place."""

import json
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path

from longlist.corpus import manifest, writer
from longlist.corpus.entry import Entry
from longlist.corpus.manifest import Config, EngineSummary, Manifest, SuiteSummary
from longlist.generator.family.stressors import TAGS, need_of
from longlist.release import card, job, shards, verification
from longlist.release.order import Order
from longlist.release.suite import Suite
from longlist.support import cache, environment, folders, scheduling
from longlist.support.errors import CheckFailed
from longlist.support.notes import note


def build(
    suite: Suite,
    orders: Sequence[Order],
    out: Path,
    pool: AbstractContextManager[scheduling.Pool],
    tally: job.BuildTally,
    *,
    release: bool,
    timeout: float,
) -> Manifest:
    """Write the corpus and return its manifest. Only a `release` has parquet and a card."""
    cache.limit()
    entries: dict[str, Entry] = {}

    def one(order: Order, folder: Path) -> scheduling.Job[None]:
        packaged = yield from job.make(order, timeout, tally)
        _check_floor(packaged, order, suite.floor)
        writer.put_files(folder, packaged)
        entries[order.spec.id] = packaged.entry

    with folders.replacing(out, marker=manifest.MANIFEST, check=writer.check_replaceable) as folder:
        with pool as workers:
            # The longest go first, so that the last ones leave no worker idle for long.
            longest_first = sorted(orders, key=lambda order: -order.spec.records)
            jobs = (one(order, folder) for order in longest_first)
            scheduling.run(chain(jobs, [shards.ready(workers, timeout)] if release else []), workers)
            listed = writer.share_contracts(folder, (entries[order.spec.id] for order in orders))
            configs = shards.write(folder, listed, workers, timeout) if release else {}
        for order, entry in zip(orders, listed, strict=True):
            _note_idle_switches(order, entry)
        written = _manifest(suite, orders[0], listed, configs)
        if release:
            writer.put(folder / manifest.CARD, card.card(written))
        writer.put_manifest(folder, written)
        # What is inside each document and each shard was checked by the worker that made it.
        if problems := verification.packaging_problems(folder, rows=False):
            raise CheckFailed(f"{out}: left as it was, as the new corpus fails verification: {problems[0]}")
    return written


def _note_idle_switches(order: Order, entry: Entry) -> None:
    if idle := [name for name in order.spec.stressors if name not in entry.problems]:
        for need in dict.fromkeys(map(need_of, idle)):
            alike = [name for name in idle if need_of(name) == need]
            note(f"{entry.id}: no effect from {', '.join(alike)}; that takes {need} (docs/templates.md)")
    if idle := [name for name in order.spec.marks if name not in entry.marks]:
        note(f"{entry.id}: no effect from {', '.join(idle)}; docs/paper.md says what each mark needs")


def _check_floor(packaged: writer.Packaged, order: Order, floor: float) -> None:
    """A text layer is held to the floor only when there is no OCR, as a scan has none."""
    entry = packaged.entry
    for condition in [one for one in order.conditions if one.is_ocr] or order.conditions:
        if (ceiling := entry.audits[condition.name].ceiling) < floor:
            miss = json.loads(packaged.files[entry.files.audits[condition.name]])["misses"][0]
            raise CheckFailed(
                f"{entry.id}: {condition.name} holds {card.percent(ceiling)} of its records intact, under "
                f"the suite's floor of {card.percent(floor)} (first miss: {miss['expected']!r} on page "
                f"{miss['page']}); use another engine or scan profile, or lower the floor"
            )


def _manifest(
    suite: Suite, order: Order, entries: Sequence[Entry], configs: Mapping[str, Config]
) -> Manifest:
    tags = sorted({tag for entry in entries for tag in entry.problems})
    return writer.assemble(
        entries,
        seed=suite.seed,
        suite=SuiteSummary(name=suite.name, description=suite.description, floor=suite.floor),
        libraries=environment.versions(order.spec.renderer),
        engines={one.name: EngineSummary(identity=one.identity, ocr=one.is_ocr) for one in order.conditions},
        complexity_stressors={tag: TAGS.get(tag, "Defined by its family.") for tag in tags},
        configs=configs,
    )
