"""Extraction through any server that speaks OpenAI's chat completions protocol."""

from functools import partial
from typing import Any

from longlist.evaluate.run.extractors import llm
from longlist.support.openai import Client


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
) -> llm.Reply:
    ask = partial(Client(model, base_url, llm.log).ask, max_tokens=max_tokens, timeout=llm.SECONDS_A_REQUEST)
    return llm.extract(ask, pdf or transcript, schema, contract, send, window)
