"""The `gemini` and `openai` extractors: one prompt, on a whole document or on each window of its pages."""

import io
import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from longlist.corpus import transcript as transcripts
from longlist.evaluate.read.answers import joined
from longlist.evaluate.read.outcomes import is_usable
from longlist.evaluate.read.predictions import read
from longlist.evaluate.run import windows
from longlist.evaluate.run.store import WARNING
from longlist.evaluate.run.windows import Window
from longlist.evaluate.shapes import Shape, answer_shape, shape_of
from longlist.support import gemini, openai
from longlist.support.asking import Attachment, Failed, Part
from longlist.support.errors import Unavailable
from longlist.support.pdf import opened

Ask = Callable[[Sequence[Part]], str]

_SECONDS_A_REQUEST = 1200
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
    pdf: bytes = b"",
    transcript: str = "",
    *,
    schema: dict[str, Any],
    contract: str,
    provider: str,
    model: str,
    base_url: str | None = None,
    send: str = "pdf",
    window: int | None = None,
    max_tokens: int | None = None,
) -> str | list[Any] | dict[str, Any]:
    """A whole document's reply is returned untouched, so that scoring sees how it was cut off or wrapped."""
    document, shape = pdf or transcript, _shape(schema)
    ask = _asker(provider, model, base_url, schema, max_tokens)
    what = "every field and every row of every list" if shape.whole else "every record"

    def prompt(scope: str) -> str:
        return _PROMPT.format(what=what, scope=scope, contract=contract.strip(), schema=json.dumps(schema))

    def ask_about(chosen: range) -> str:
        scope = _SCOPE.format(first=chosen.start + 1, last=chosen.stop, pages=pages)
        return ask([*_pages(document, chosen, send), prompt(scope + (_PARTS if shape.whole else ""))])

    pages, interview = _page_count(document), _Interview(shape)
    if not window or window >= pages:
        whole = [document] if isinstance(document, str) else _pages(document, range(pages), send)
        text = interview.reply("all pages", lambda: ask([*whole, prompt("")]), is_window=False)
        if interview.failure and not text.strip():
            raise interview.failure
        return text

    # Windows do not overlap and no rows are merged: two identical rows may both belong in the answer.
    spans = (range(start, min(start + window, pages)) for start in range(0, pages, window))
    texts = (interview.reply(f"pages {one.start + 1}-{one.stop}", partial(ask_about, one)) for one in spans)
    replies = [reply for text in texts if is_usable(reply := read(text, shape))]
    if not replies:
        raise interview.failure or Unavailable(
            "no reply held a list of records; try another model or a smaller --window"
        )
    found = joined(replies, shape.path)
    return found.answer or found.records


class _Interview:
    """The questions about one document. No failure discards a reply that has been paid for."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._earlier = shape, windows.recall()
        self.failure: Failed | None = None

    def reply(self, pages: str, ask: Callable[[], str], *, is_window: bool = True) -> str:
        """An earlier attempt's if that is final, or has more records than the new one that is not whole either."""
        earlier = self._earlier.get(pages)
        if earlier and earlier.is_final:
            return earlier.text
        window = self._asked(pages, ask, is_window)
        if earlier and window.fault and self._count(earlier) > self._count(window):
            window = replace(window, text=earlier.text)
        windows.keep(window)
        return window.text

    def _asked(self, pages: str, ask: Callable[[], str], is_window: bool) -> Window:
        if self.failure and not self.failure.is_local:
            return Window(pages, "", 0, "not sent, after an earlier failure", is_final=False)
        start, fault, is_cut_off = time.monotonic(), "", False
        try:
            text = ask()
        except Failed as failure:
            self.failure = failure
            text, fault, is_cut_off = failure.text, str(failure), failure.is_cut_off and bool(failure.text)
        seconds = time.monotonic() - start
        # Scoring reads a whole document's reply for itself, but cannot see what a window's lacked.
        if is_window and not fault and (reply := read(text, self._shape)).status != "ok":
            fault = f"{reply.status} reply ({reply.reason})"
        if fault:
            print(f"{pages}: {fault}", file=sys.stderr)
        return Window(pages, text, seconds, fault, is_final=is_cut_off or not fault)

    def _count(self, window: Window) -> int:
        return len(read(window.text, self._shape).records)


def _asker(
    provider: str, model: str, base_url: str | None, schema: dict[str, Any], max_tokens: int | None
) -> Ask:
    if provider == "openai":
        return partial(
            openai.Client(model, base_url, _warn).ask, max_tokens=max_tokens, timeout=_SECONDS_A_REQUEST
        )
    client = gemini.Client(model, _warn)
    return lambda parts: (
        client.ask(parts, schema=schema, max_tokens=max_tokens, timeout=_SECONDS_A_REQUEST).text
    )


def _warn(line: str) -> None:
    """An extractor is a program of its own, whose stderr the run keeps."""
    print(WARNING + line, file=sys.stderr, flush=True)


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
