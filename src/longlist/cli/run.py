import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from longlist.cli import _extracting as shared
from longlist.support.display import counted, printable
from longlist.support.errors import Unavailable

_FAILURES_SHOWN = 10


def command(
    corpus: Annotated[Path, typer.Argument(help="A corpus folder.", show_default=False)],
    extractor: shared.Extractor,
    out: Annotated[
        Path, typer.Option(help="The run folder; an unfinished one is resumed.", show_default=False)
    ],
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Calls on each document.", show_default="1")
    ] = None,
    jobs: shared.Jobs = 1,
    timeout: shared.Timeout = shared.TIMEOUT,
    retries: Annotated[
        int, typer.Option(min=0, help="Further attempts after a crash, a timeout or a lost window.")
    ] = 0,
    condition: Annotated[
        str | None, typer.Option(help="The transcript to hand over.", show_default="the corpus's first")
    ] = None,
    fresh: shared.Fresh = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 3 unless every call gives an answer.")
    ] = False,
) -> None:
    """Run an extractor on each document of a corpus.

    Each call gets a scratch folder with one document, its schema and its contract. That is not a sandbox.
    """
    import shlex
    from statistics import median

    from longlist.cli._progress import progress
    from longlist.corpus.reader import load
    from longlist.evaluate.run.calls import Limits
    from longlist.evaluate.run.extractor import resolve
    from longlist.evaluate.run.runner import run_corpus, unanswered
    from longlist.support.usage import by_model

    shared.unwind_on_signals()
    documents, limits = load(corpus), Limits(timeout, retries, jobs)
    run = run_corpus(
        documents,
        resolve(extractor, timeout=timeout),
        out,
        limits,
        repeats=repeats,
        condition=condition,
        fresh=fresh,
        progress=progress,
    )
    slots = [run.slot(one.id, n) for one in documents.instances for n in range(1, run.repeats + 1)]
    calls = [slot.call() for slot in slots]
    failures = unanswered(run, documents)
    for slot, why in list(failures.items())[:_FAILURES_SHOWN]:
        log = f"; see {slot.stderr}" if slot.stderr.exists() else ""
        print(f"{slot.name}: {why}{log}", file=sys.stderr)
    if len(failures) > _FAILURES_SHOWN:
        print(f"and {len(failures) - _FAILURES_SHOWN} more", file=sys.stderr)
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(c.status for c in calls).most_common())
    seconds = [call.seconds for call in calls if call.has_returned]
    is_partial = any(call.status == "truncated" for call in calls)
    lost = f"{len(failures):,} of {counted(len(calls), 'call')} gave no {'whole answer' if is_partial else 'answer'}"
    timing = f"; median {median(seconds):.1f} s a call" if seconds else ""
    print(f"{out}: {statuses}{timing}" + (f"; {lost}" if failures else ""))
    for usage in by_model(one for slot in slots for one in slot.usage()).values():
        print(usage)
    warnings = [f"{slot.name}: {warning}" for slot in slots for warning in slot.warnings()]
    for warning in warnings[:_FAILURES_SHOWN]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    if len(warnings) > _FAILURES_SHOWN:
        print(f"and {len(warnings) - _FAILURES_SHOWN} more, in {out / 'stderr'}", file=sys.stderr)
    if strict and failures:
        raise Unavailable(f"{out}: {lost}; mend the extractor, then run again")
    if len(failures) == len(calls) and not is_partial:
        print(
            "Failed: no call gave an answer, so this run cannot serve as a baseline. "
            "With --strict, the exit status would be 3.",
            file=sys.stderr,
        )
    else:
        print(f"Next: {shlex.join(['longlist', 'score', str(corpus), str(out)])}", file=sys.stderr)
