"""What the language-model extractors share: the prompt, and reading a document whole or in windows."""

import io
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from longlist.corpus import transcript as transcripts
from longlist.evaluate.read.answers import joined
from longlist.evaluate.read.predictions import read
from longlist.evaluate.shapes import Shape, answer_shape, shape_of
from longlist.support.asking import Attachment, Part
from longlist.support.errors import Unavailable
from longlist.support.pdf import opened

Ask = Callable[[Sequence[Part]], str]
Reply = str | list[Any] | dict[str, Any]

SECONDS_A_REQUEST = 1200
_DPI = 150
_PROMPT = """\
Extract {what} from the document above. Do not summarise, sample or stop early.{scope}

{contract}

Answer with JSON alone, valid against this schema:

{schema}"""
_SCOPE = (
    " You were given pages {first} to {last} of {pages}. List the records printed on them, with null for a"
    " value that they do not show; if there are none, give an empty list."
)
_PARTS = (
    " Do the same for the other lists and fields of the answer. Keep its shape: where a group goes on from an"
    " earlier page, give its rows in a group whose values are null unless these pages show them."
)


def extract(
    ask: Ask, document: bytes | str, schema: dict[str, Any], contract: str, send: str, window: int | None
) -> Reply:
    """A whole document's reply is returned untouched, so that scoring sees how it was cut off or wrapped."""

    shape = _shape(schema)
    what = "every field and every row of every list" if shape.whole else "every record"

    def prompt(scope: str) -> str:
        return _PROMPT.format(what=what, scope=scope, contract=contract.strip(), schema=json.dumps(schema))

    pages = _page_count(document)
    if not window or window >= pages:
        whole = [document] if isinstance(document, str) else _pages(document, range(pages), send)
        return ask([*whole, prompt("")])
    # Windows do not overlap and no rows are merged: two identical rows may both belong in the answer.
    replies = []
    for start in range(0, pages, window):
        chosen = range(start, min(start + window, pages))
        scope = _SCOPE.format(first=start + 1, last=chosen.stop, pages=pages)
        reply = read(
            ask([*_pages(document, chosen, send), prompt(scope + (_PARTS if shape.whole else ""))]), shape
        )
        if reply.status != "ok":
            log(f"pages {start + 1}-{chosen.stop}: {reply.status} reply ({reply.reason})")
        if reply.status in ("ok", "truncated"):
            replies.append(reply)
    if not replies:
        raise Unavailable("no reply held a list of records; try another model or a smaller --window")
    found = joined(replies, shape.path)
    return found.answer or found.records


def log(line: str) -> None:
    """An extractor is a program of its own, whose stderr the run keeps."""
    print(line, file=sys.stderr, flush=True)


def _shape(schema: dict[str, Any]) -> Shape:
    """An extractor is not told which list is the main one. Along the deepest, parents are joined across windows."""
    return shape_of(schema, main_list=max(answer_shape(schema).tables(), key=len, default=()))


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
