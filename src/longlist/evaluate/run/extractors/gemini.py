"""Extraction by a Gemini model."""

from collections.abc import Sequence
from typing import Any

from longlist.evaluate.run.extractors import llm
from longlist.support.asking import Part
from longlist.support.gemini import Client, Failed


def extract(
    pdf: bytes = b"",
    transcript: str = "",
    *,
    schema: dict[str, Any],
    contract: str,
    model: str = "",
    send: str = "pdf",
    window: int | None = None,
    max_tokens: int | None = None,
) -> llm.Reply:
    client = Client(model)

    def ask(parts: Sequence[Part]) -> str:
        try:
            reply = client.ask(parts, schema=schema, max_tokens=max_tokens, timeout=llm.SECONDS_A_REQUEST)
        except Failed as failure:
            llm.log(str(failure.usage))
            if not failure.text:
                raise
            # A list that stops early is a result to measure, and its whole records count.
            llm.log(str(failure))
            return failure.text
        llm.log(str(reply.usage))
        return reply.text

    return llm.extract(ask, pdf or transcript, schema, contract, send, window)
