"""The results file of a batch API, whose lines may answer many documents and come in any order."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from longlist.evaluate.read import json_text
from longlist.evaluate.read.predictions import MAX_BYTES
from longlist.support.errors import Error
from longlist.values.tabular.text import decode

_LAST_PART = re.compile(r"[\W_]*[^\W_]*\Z")
_NAME_LENGTH = 255


def by_document(path: Path, ids: Collection[str]) -> dict[str, bytes]:
    """Each document's lines, in the order of their names; empty if the file is no batch of these documents.

    A line is named by its `custom_id` or, from Gemini, its `key`: a document's id, alone or as in `{id}-page-2`.
    """
    try:
        text = decode(path.read_bytes()) if path.stat().st_size <= MAX_BYTES else ""
    except (OSError, Error):
        return {}  # Reading it as a prediction will say why.
    lines = [line for line in text.split("\n") if line.strip()]
    if not lines or not _name(lines[0]):
        return {}
    found = defaultdict(list)
    for name, line in sorted(((_name(line), line) for line in lines), key=lambda pair: _natural(pair[0])):
        while name and name not in ids:
            name = _LAST_PART.sub("", name, count=1)
        if name:
            found[name].append(line)
    return {name: "\n".join(some).encode(errors="replace") for name, some in found.items()}


def _name(line: str) -> str:
    if '"custom_id"' not in line and '"key"' not in line:
        return ""
    try:
        value = json_text.loads(line)
    except (ValueError, json_text.TooDeep):
        return ""
    if not isinstance(value, dict) or value.keys().isdisjoint(("response", "result", "error", "status")):
        return ""
    return str(value.get("custom_id") or value.get("key") or "")[:_NAME_LENGTH]


def _natural(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
