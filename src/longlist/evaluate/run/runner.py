"""Running an extractor over a corpus, into a run folder that a second start resumes."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from longlist.corpus.reader import Corpus
from longlist.evaluate.read import outcomes, predictions
from longlist.evaluate.run import inputs
from longlist.evaluate.run.calls import CallRequest, Limits, call_all
from longlist.evaluate.run.extractor import Extractor
from longlist.evaluate.run.store import (
    RUN_FILE,
    Call,
    CallFiles,
    Run,
    check_ours,
    corpus_digest,
    discard_calls,
    is_run,
    read_run,
)
from longlist.evaluate.shapes import shape_of
from longlist.support.errors import Error
from longlist.support.folders import claimed

Progress = Callable[[str, int], AbstractContextManager[Callable[[], object]]]
"""Given what is being done and how many steps it has, yields a function to call after each."""


def silent(description: str, total: int) -> AbstractContextManager[Callable[[], object]]:
    return nullcontext(lambda: None)


def run_corpus(
    corpus: Corpus,
    extractor: Extractor,
    out: Path,
    limits: Limits,
    *,
    repeats: int | None = None,
    condition: str | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Run:
    """Make every call that `out` does not already hold with the status `ok`."""
    condition = inputs.chosen_condition(corpus, extractor.inputs, condition)
    absent = {one.id: inputs.missing(one, extractor.inputs, condition) for one in corpus.instances}
    if all(absent.values()):
        reason = next((f"for {name}, {why}" for name, why in absent.items()), "it lists none")
        raise Error(f"{corpus.root}: no document can be run ({reason}); restore the corpus")
    with claimed(out, RUN_FILE, check_ours):
        place = Path(os.path.relpath(corpus.root.resolve(), out.resolve())).as_posix()
        run = Run(out, place, corpus_digest(corpus), extractor.text, extractor.fingerprint, condition, 1)
        kept = 0 if fresh or not is_run(out) else _resumable_repeats(read_run(out), run)
        if repeats and repeats < kept:
            raise Error(
                f"{out}: already holds {kept} repeats; ask for at least that, or start over with --fresh"
            )
        if not kept:
            discard_calls(out)
        run = replace(run, repeats=repeats or kept or 1)
        run.save()
        tasks = []
        for repeat in range(1, run.repeats + 1):
            for instance in corpus.instances:
                slot = run.slot(instance.id, repeat)
                if slot.call().status == "ok":
                    continue
                if why := absent[instance.id]:
                    slot.finish(Call("no_input", detail=why))
                else:
                    read = partial(inputs.read, instance, extractor.inputs, condition)
                    tasks.append(CallRequest(instance.id, read, slot))
        with progress("Extracting", len(tasks)) as advance:
            call_all(extractor, tasks, limits, advance)
    return run


def unanswered(run: Run, corpus: Corpus) -> dict[CallFiles, str]:
    """The calls that failed, in whole or in part, and why. One that ended well may have printed only an API's error."""
    found = {}
    for one in corpus.instances:
        shape = shape_of(one.schema(), one.records() if one.holds("ground_truth") else [], one.main_list)
        for slot in (run.slot(one.id, repeat) for repeat in range(1, run.repeats + 1)):
            if (call := slot.call()).status != "ok":
                found[slot] = f"{call.status} ({call.detail})"
            elif not outcomes.is_usable(answer := predictions.read(slot.answer(), shape)):
                found[slot] = f"{answer.status} ({answer.reason})"
    return found


def _resumable_repeats(old: Run, new: Run) -> int:
    """Results of another extractor or corpus are never mixed in, and never discarded unasked."""
    changes = {
        "another corpus": old.corpus_digest != new.corpus_digest,
        "another extractor, or of this one before it was edited": old.fingerprint != new.fingerprint,
        "another transcript condition": old.condition != new.condition,
    }
    if not any(changes.values()):
        return old.repeats
    if any(old.root.glob("predictions/*/*.json")) or any(old.root.glob("windows/*/*.jsonl")):
        what = next(name for name, changed in changes.items() if changed)
        raise Error(f"{old.root}: holds a run of {what}; name another folder, or discard it with --fresh")
    return 0
