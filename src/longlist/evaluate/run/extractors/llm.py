"""What the language-model extractors share: the prompt, and reading a document whole or in windows."""

import io
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from longlist.corpus import transcript as transcripts
from longlist.evaluate.read.predictions import read
from longlist.evaluate.shapes import shape_of
from longlist.support.asking import Attachment, Part
from longlist.support.errors import Unavailable
from longlist.support.pdf import opened

Ask = Callable[[Sequence[Part]], str]

SECONDS_A_REQUEST = 1200
_DPI = 150
_PROMPT = """\
Extract every record from the document above. Do not summarise, sample or stop early.{scope}

{contract}

Answer with JSON alone, valid against this schema:

{schema}"""
_SCOPE = (
    " You were given pages {first} to {last} of {pages}. List the records printed on them, with null for a"
    " value that they do not show; if there are none, give an empty list."
)


def extract(
    ask: Ask, document: bytes | str, schema: dict[str, Any], contract: str, send: str, window: int | None
) -> str | list[Any]:
    """A whole document's reply is returned untouched, so that scoring sees how it was cut off or wrapped."""

    def prompt(scope: str) -> str:
        return _PROMPT.format(scope=scope, contract=contract.strip(), schema=json.dumps(schema))

    pages = _page_count(document)
    if not window or window >= pages:
        whole = [document] if isinstance(document, str) else _pages(document, range(pages), send)
        return ask([*whole, prompt("")])
    # Windows do not overlap and nothing is merged: two identical rows may both belong in the answer.
    records, usable = [], False
    for start in range(0, pages, window):
        chosen = range(start, min(start + window, pages))
        scope = _SCOPE.format(first=start + 1, last=chosen.stop, pages=pages)
        answer = read(ask([*_pages(document, chosen, send), prompt(scope)]), shape_of(schema))
        records += answer.records
        usable |= answer.status in ("ok", "truncated")
        if answer.status != "ok":
            log(f"pages {start + 1}-{chosen.stop}: {answer.status} reply ({answer.reason})")
    if not usable:
        raise Unavailable("no reply held a list of records; try another model or a smaller --window")
    return records


def log(line: str) -> None:
    """An extractor is a program of its own, whose stderr the run keeps."""
    print(line, file=sys.stderr, flush=True)


def _page_count(document: bytes | str) -> int:
    if isinstance(document, str):
        return len(transcripts.split(document))
    with opened(document) as pdf:
        return len(pdf)


def _pages(document: bytes | str, chosen: range, send: str) -> Iterator[Part]:
    if isinstance(document, str):
        yield transcripts.join(dict(list(transcripts.split(document).items())[chosen.start : chosen.stop]))
        return
    with opened(document) as pdf:
        if send == "images":
            for index in chosen:
                image = io.BytesIO()
                pdf.picture(index + 1, _DPI / 72, longest=math.inf).save(image, "PNG")
                yield Attachment(image.getvalue(), "image/png")
        else:
            whole = len(chosen) == len(pdf)
            yield Attachment(
                document if whole else pdf.excerpt(index + 1 for index in chosen), "application/pdf"
            )
