"""OmniExtractBench's local corpus: a parquet manifest, PDFs, gold, and a schema for each document."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from longlist.corpus.document import leaves
from longlist.corpus.reader import Corpus
from longlist.corpus.writer import put, put_json
from longlist.exports import Written
from longlist.support.display import counted
from longlist.support.errors import Error

Schema = dict[str, Any]


def write(corpus: Corpus, folder: Path) -> Written:
    rows: dict[str, dict[str, str]] = {}
    warnings = []
    for instance in corpus.instances:
        name, answer = instance.id, instance.answer()
        if not any(leaves(answer)):
            warnings.append(f"{name} is left out: it has no records, and oeb scores an empty answer 0")
            continue
        if other := rows.get(name.casefold()):
            raise Error(f"{name} and {other['doc_id']} are one id to oeb, which ignores case; rename one")
        # A vendor is sent the schema and nothing else, so it has to carry the rules of which rows count.
        schema = closed(instance.schema()) | {"description": instance.contract()}
        rows[name.casefold()] = row = {
            "doc_id": name,
            "suite": instance.entry.hf_config,
            "doc_path": f"pdfs/{name}.pdf",
            "gt_path": f"gold/{name}.json",
            "schema": json.dumps(schema, ensure_ascii=False),
        }
        put(folder / row["doc_path"], instance.path("pdf").read_bytes())
        put_json(folder / row["gt_path"], answer)
    if not rows:
        raise Error(f"{corpus.root}: has no records for oeb to score; generate it with --records 1 or more")
    pq.write_table(pa.Table.from_pylist(list(rows.values())), folder / "manifest.parquet")
    return Written(counted(len(rows), "document"), tuple(warnings))


def closed(schema: Mapping[str, Any]) -> Schema:
    """The schema without open objects, which oeb does not score, or unions, of which it reads one branch."""
    result = dict(schema)
    for union in ("anyOf", "oneOf"):
        if branches := result.pop(union, None):
            result = _merged([closed(branch) for branch in branches]) | result
    if isinstance(result.get("items"), dict):
        result["items"] = closed(result["items"])
    if "properties" in result:
        result["properties"] = {name: closed(part) for name, part in result["properties"].items()}
        result["additionalProperties"] = False
    return result


def _merged(schemas: Sequence[Schema]) -> Schema:
    """One schema that allows whatever any of these allows."""
    merged = {key: value for key, value in schemas[0].items() if all(s.get(key) == value for s in schemas)}
    if all("type" in schema for schema in schemas):
        types = _distinct([[s["type"]] if isinstance(s["type"], str) else s["type"] for s in schemas])
        merged["type"] = types[0] if len(types) == 1 else types
    if "const" not in merged and all("const" in schema or "enum" in schema for schema in schemas):
        merged["enum"] = _distinct([schema.get("enum") or [schema["const"]] for schema in schemas])
    if descriptions := _distinct([[schema["description"]] for schema in schemas if "description" in schema]):
        merged["description"] = " Or: ".join(descriptions)
    if lists := [schema["items"] for schema in schemas if "items" in schema]:
        merged["items"] = _merged(lists)
    if objects := [schema for schema in schemas if "properties" in schema]:
        names = _distinct([list(one["properties"]) for one in objects])
        merged["properties"] = {name: _field(name, objects) for name in names}
        merged["required"] = [n for n in names if all(n in one.get("required", ()) for one in objects)]
    return merged


def _field(name: str, objects: Sequence[Schema]) -> Schema:
    """A field that only some kinds of record have may be null, as strict decoders must give every field."""
    own = [one["properties"][name] for one in objects if name in one["properties"]]
    if len(own) == len(objects):
        return _merged(own)
    constraints = {key: own[0][key] for key in ("format", "pattern") if key in own[0]}
    return _merged([*own, {"type": "null", "enum": [None], **constraints}])


def _distinct(lists: Sequence[Sequence[Any]]) -> list[Any]:
    return list({json.dumps(item): item for items in lists for item in items}.values())
