"""`longlist transcribe`: any PDF to text."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from longlist.support.errors import Error

_PAGES_NAMED = 20
_ENGINES = "local, tesseract, gemini, gemini:MODEL, text_layer (not OCR), or your own as module:name."


def command(
    pdf: Annotated[Path, typer.Argument(metavar="PDF", help="Any PDF, scanned or not.")],
    ocr: Annotated[str, typer.Option(metavar="ENGINE", help=_ENGINES)] = "local",
    pages: Annotated[
        str | None, typer.Option(metavar="A-B", help="Only these pages, counted from 1.")
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, help="How many processes read pages.")] = 1,
) -> None:
    """Read a PDF with OCR and print its transcript."""
    numbers = None if pages is None else _range(pages)

    from longlist.cli._progress import progress
    from longlist.corpus.transcript import join
    from longlist.ocr.engine import resolve
    from longlist.ocr.transcription import batches, combine, perform

    # A pipe can be read only once.
    source = pdf.read_bytes() if pdf.is_fifo() else pdf
    results = []
    with _stdout_to_stderr():
        condition = resolve(ocr)
        work = batches(source, condition, pages=numbers)
        try:
            with progress("Reading pages", sum(len(batch.pages) for batch in work)) as advance:
                for result in perform(work, jobs):
                    results.append(result)
                    advance(len(result.pages))
        finally:
            whole = combine(results)
            if whole.usage:
                print(whole.usage, file=sys.stderr)
    if whole.cached:
        print(f"{whole.cached} of {len(whole.pages)} pages came from the cache", file=sys.stderr)
    if not condition.is_ocr and not any(whole.pages.values()):
        print(f"{pdf} has no text layer; read it with --ocr local", file=sys.stderr)
    elif blank := [number for number, text in whole.pages.items() if not text.strip()]:
        advice = "if not blank, try " + ("another engine" if condition.is_ocr else "--ocr local")
        print(f"Warning: {condition.name} found no text on {_listed(blank)}; {advice}", file=sys.stderr)
    sys.stdout.buffer.write(join(whole.pages).encode())
    sys.stdout.flush()


def _listed(pages: list[int]) -> str:
    more = f" and {len(pages) - _PAGES_NAMED:,} more" if len(pages) > _PAGES_NAMED else ""
    return f"page{'s' if pages[1:] else ''} {', '.join(map(str, pages[:_PAGES_NAMED]))}{more}"


def _range(pages: str) -> range:
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\u2013]\s*(\d{1,9})\s*)?", pages):
        first, last = int(match[1]), int(match[2] or match[1])
        if 1 <= first <= last:
            return range(first, last + 1)
    raise Error(f'--pages "{pages}" is not a range of pages; write one like 3-7, or 3, counting from 1')


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Keep out of the transcript whatever an engine prints, also from C code or another process."""
    sys.stdout.flush()
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
