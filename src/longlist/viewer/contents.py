"""What the site says about one document, as the plain data that its script reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from longlist.corpus import transcript
from longlist.corpus.document import Box, Evidence, Fragment
from longlist.corpus.errors import BadFile
from longlist.corpus.reader import Instance
from longlist.support.errors import Error


def contents(instance: Instance) -> dict[str, Any]:
    """An entry is a record or a decoy. Each of its fields is a name, a value and indexes into `places`.

    A place is a page, a box and its text. It is stored once, however many records it serves.
    """
    places: dict[tuple[int, Box, str], int] = {}

    def fields(values: Mapping[str, Any], printed: Iterable[Evidence | Fragment]) -> list[Any]:
        shown = dict(_flat(values))
        where: defaultdict[str, list[int]] = defaultdict(list)
        for part in printed:
            where[part.field].append(places.setdefault((part.page, part.box, part.text), len(places)))
            shown.setdefault(part.field, part.text)
        return [[name, value, where[name]] for name, value in shown.items()]

    try:
        evidence: defaultdict[int, list[Evidence]] = defaultdict(list)
        for item in instance.evidence():
            evidence[item.record].append(item)
        records = [{"fields": fields(one, evidence[index])} for index, one in enumerate(instance.records())]
        decoys = [
            {"kind": one.kind, "fields": fields(one.values, one.fragments)} for one in instance.decoys()
        ]
        rounded = [[page, *(round(edge, 1) for edge in box), text] for page, box, text in places]
    except (TypeError, AttributeError) as error:
        raise Error(f"{instance.id}: damaged evidence or decoys ({error}); run `longlist verify`") from error
    return {
        "records": records,
        "decoys": decoys,
        "places": rounded,
        "misses": list(_misses(instance, len(records))),
    }


def transcripts(instance: Instance) -> dict[str, dict[int, str]]:
    """Each condition's text by page."""
    return {name: transcript.split(text) or {1: text} for name, text in instance.transcripts().items()}


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, str | None]]:
    """Like `leaves`, with nulls and empty lists too. Numbers become text, as JavaScript would round some."""
    if isinstance(value, Mapping | list) and (value or not path):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _flat(item, f"{path}.{key}" if path else str(key))
    else:
        yield path, value if value is None or isinstance(value, str) else json.dumps(value)


def _misses(instance: Instance, records: int) -> Iterator[dict[str, Any]]:
    for condition, path in instance.entry.files.audits.items():
        for miss in instance.audit(condition)["misses"]:
            if miss["record"] not in range(records):
                problem = f"damaged audit (there is no record {miss['record']})"
                raise BadFile(instance.root / path, problem, "run `longlist verify`")
            yield {**miss, "condition": condition}
