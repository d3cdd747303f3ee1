"""Extraction through any server that speaks OpenAI's chat completions protocol."""

import base64
import json
import os
import random
from collections.abc import Sequence
from http.client import HTTPException
from time import sleep
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from longlist.evaluate.run.extractors import llm
from longlist.support.errors import Unavailable

_ATTEMPTS = 5
_LONGEST_WAIT = 300
_SECONDS_A_REQUEST = 1200
_TRANSIENT = {408, 409, 429, 500, 502, 503, 504, 529}


def extract(
    pdf: bytes = b"",
    transcript: str = "",
    *,
    schema: dict[str, Any],
    contract: str,
    model: str = "",
    base_url: str = "",
    send: str = "pdf",
    window: int | None = None,
    max_tokens: int | None = None,
) -> str | list[Any]:
    url = f"{base_url.rstrip('/')}/chat/completions"
    # OpenAI's own reasoning models refuse the older name, which is the one that other servers know.
    limit = "max_completion_tokens" if urlsplit(url).hostname == "api.openai.com" else "max_tokens"

    def ask(parts: Sequence[llm.Part]) -> str:
        message = {"role": "user", "content": [_encoded(part) for part in parts]}
        reply = _post(
            url, {"model": model, "messages": [message]} | ({limit: max_tokens} if max_tokens else {})
        )
        return _text(reply, model)

    return llm.extract(ask, pdf or transcript, schema, contract, send, window)


def _encoded(part: llm.Part) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = f"data:{part.mime_type};base64,{base64.b64encode(part.data).decode()}"
    if part.mime_type == "application/pdf":
        return {"type": "file", "file": {"filename": "document.pdf", "file_data": data}}
    return {"type": "image_url", "image_url": {"url": data}}


def _post(url: str, body: dict[str, Any]) -> Any:
    headers = {"Content-Type": "application/json", "User-Agent": "longlist"}
    request = Request(url, json.dumps(body).encode(), headers)
    if key := os.environ.get("OPENAI_API_KEY", "").strip():
        if not (key.isascii() and key.isprintable()):
            raise Unavailable("OPENAI_API_KEY holds characters that no key has; copy it again")
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    for attempt in range(1, _ATTEMPTS + 1):
        wait, transient = 2.0 ** (attempt - 1), True
        try:
            with urlopen(request, timeout=_SECONDS_A_REQUEST) as response:
                return json.load(response)
        except HTTPError as error:
            with error:
                problem = f"HTTP {error.code} {error.read(4000).decode(errors='replace')}"
            transient = error.code in _TRANSIENT
            if (asked := error.headers.get("Retry-After", "")).isdecimal():
                wait = max(wait, int(asked))
        except (OSError, HTTPException, ValueError) as error:
            problem = f"{type(error).__name__} {error}"
        problem = " ".join((problem.replace(key, "[key]") if key else problem).split())[:200]
        if not transient or wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
            break
        llm.log(f"{problem}; trying again in {wait:.0f} s")
        sleep(wait + random.random())
    fix = (
        "check that the server is up, or run again later"
        if transient
        else "check the key, --model and --input"
    )
    raise Unavailable(f"{urlsplit(url).hostname}: {problem}; {fix}")


def _text(reply: Any, model: str) -> str:
    try:
        choice = reply["choices"][0]
        content, finish = choice["message"].get("content") or "", choice.get("finish_reason")
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
    except (LookupError, TypeError, AttributeError) as error:
        raise Unavailable(f"{model}: the reply is not a chat completion; check --base-url") from error
    llm.log(f"{model}: finish reason {finish}, usage {json.dumps(reply.get('usage'))}")
    if not content:
        raise Unavailable(f"{model}: the reply is empty (finish reason {finish}); try a higher --max-tokens")
    return str(content)
