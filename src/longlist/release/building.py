"""From a suite to a corpus: assembled aside, verified, then renamed into place."""

import json
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from longlist.corpus import checksums, manifest, reader
from longlist.generator.family.stressors import TAGS
from longlist.release import card, job, verification
from longlist.release.order import Order
from longlist.release.suite import Suite
from longlist.support import cache, environment, folders, scheduling
from longlist.support.errors import CheckFailed, Error


def build(
    suite: Suite,
    orders: Sequence[Order],
    out: Path,
    pool: AbstractContextManager[scheduling.Pool],
    tally: job.Tally,
    *,
    release: bool,
    timeout: float,
) -> dict[str, Any]:
    """Write the corpus and return its manifest. Only a `release` has parquet and a card."""
    cache.limit()
    entries: dict[str, manifest.Entry] = {}

    def one(order: Order, folder: Path) -> scheduling.Job[None]:
        packaged = yield from job.make(order, timeout, tally)
        _check_floor(packaged.entry, packaged.files, order, suite.floor)
        _write(folder, packaged.files, order)
        entries[order.spec.id] = packaged.entry

    with folders.replacing(out, marker=reader.MANIFEST, check=_check_ours) as folder:
        with pool as workers:
            # The longest go first, so that the last ones leave no worker idle for long.
            longest_first = sorted(orders, key=lambda order: -order.spec.records)
            scheduling.run((one(order, folder) for order in longest_first), workers)
        listed = [entries[order.spec.id] for order in orders]
        written = _manifest(suite, orders[0], listed, _configs(folder, listed) if release else {})
        if release:
            (folder / manifest.CARD).write_bytes(card.card(written).encode())
        (folder / reader.MANIFEST).write_bytes(manifest.dumps(written))
        checksums.write(folder)
        # What is inside each document was checked by the worker that made it.
        if problems := verification.packaging_problems(folder):
            raise CheckFailed(f"{out}: left as it was, as the new corpus fails verification: {problems[0]}")
    return written


def _write(folder: Path, files: Mapping[str, bytes], order: Order) -> None:
    for name, data in files.items():
        path = folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif path.read_bytes() != data:
            raise Error(f'two different families are named "{order.labels["template"]}"; rename one')


def _check_floor(entry: manifest.Entry, files: Mapping[str, bytes], order: Order, floor: float) -> None:
    """A text layer is held to the floor only when there is no OCR, as a scan has none."""
    for condition in [one for one in order.conditions if one.is_ocr] or order.conditions:
        if (ceiling := entry["audits"][condition.name]["ceiling"]) < floor:
            miss = json.loads(files[entry["files"]["audits"][condition.name]])["misses"][0]
            raise CheckFailed(
                f"{entry['id']}: {condition.name} holds {card.percent(ceiling)} of its records intact, under "
                f"the suite's floor of {card.percent(floor)} (first miss: {miss['expected']!r} on page "
                f"{miss['page']}); use another engine or scan profile, or lower the floor"
            )


def _configs(folder: Path, entries: Sequence[manifest.Entry]) -> dict[str, Any]:
    from longlist.release import parquet

    configs = {}
    for name, members in manifest.by_config(entries).items():
        files = parquet.write(folder, name, [reader.Instance(folder, entry) for entry in members])
        configs[name] = {"files": files, "sha256": cache.key(*(checksums.sha256(folder / f) for f in files))}
    return configs


def _manifest(
    suite: Suite, order: Order, entries: Sequence[manifest.Entry], configs: Mapping[str, Any]
) -> dict[str, Any]:
    tags = sorted({tag for entry in entries for tag in entry["problems"]})
    return manifest.assemble(
        entries,
        seed=suite.seed,
        suite={"name": suite.name, "description": suite.description, "floor": suite.floor},
        libraries=environment.versions(order.spec.renderer),
        engines={one.name: {"identity": one.identity, "ocr": one.is_ocr} for one in order.conditions},
        complexity_stressors={tag: TAGS.get(tag, "Defined by its family.") for tag in tags},
        configs=configs,
    )


def _check_ours(out: Path) -> None:
    """Replace only what a build wrote: neither another tool's manifest nor a file saved beside ours."""
    try:
        old = json.loads((out / reader.MANIFEST).read_bytes())
        named = manifest.named_files(old) if old["generator"] == manifest.GENERATOR else None
    except (ValueError, LookupError, TypeError, AttributeError):
        named = None
    if named is None:
        raise Error(
            f"{out}: its {reader.MANIFEST} is not one that longlist wrote; name a new or empty folder"
        )
    if others := [name for name in checksums.present(out) if name not in named]:
        more = f" and {len(others) - 1} more" if others[1:] else ""
        raise Error(
            f"{out}: holds {others[0]}{more}, which a rebuild would delete; move that, or name a new folder"
        )
