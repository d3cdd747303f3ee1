"""The manifest of a corpus, and the shape that `verify` holds it to."""

import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from longlist.corpus.reader import FORMAT_VERSION, MANIFEST
from longlist.support.cache import key

GENERATOR = "longlist"
CARD = "README.md"
ARTIFACTS = {
    "pdf": "pdf_sha256",
    "html": "html_sha256",
    "ground_truth": "ground_truth_sha256",
    "evidence": "evidence_sha256",
    "decoys": "decoys_sha256",
    "schema": "schema_sha256",
    "contract": "contract_sha256",
    "ocr_md": "ocr_sha256",
}
AUDIT_TOTALS = ("values", "values_lost", "records", "records_intact", "ceiling", "complete")

Entry = Mapping[str, Any]


def dumps(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def assemble(entries: Sequence[Entry], **header: Any) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "generator": GENERATOR,
        **header,
        **totals(entries),
        "instances": list(entries),
    }


def totals(entries: Sequence[Entry]) -> dict[str, Any]:
    """The part of a manifest that follows from its instances."""
    conditions = list(dict.fromkeys(name for entry in entries for name in entry["audits"]))
    # From the answers alone, so that every rendering and transcript of them shares one canary.
    answers = key(*sorted(entry["artifacts"]["ground_truth_sha256"] for entry in entries))
    return {
        "canary": f"longlist canary GUID {uuid.UUID(answers[:32], version=4)}",
        "total_instances": len(entries),
        "total_target_records": sum(entry["num_target_records"] for entry in entries),
        "total_pages": sum(entry["pdf_page_count"] for entry in entries),
        "template_families": sorted({entry["template"] for entry in entries}),
        "transcript_conditions": conditions,
        "audits": {
            name: _audit_total([entry["audits"][name] for entry in entries if name in entry["audits"]])
            for name in conditions
        },
    }


def by_config(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    configs: dict[str, list[Entry]] = {}
    for entry in entries:
        configs.setdefault(entry["hf_config"], []).append(entry)
    return configs


def named_files(manifest: Mapping[str, Any]) -> set[str]:
    """Every file that belongs to the corpus, the checksum list aside."""
    named = {MANIFEST}
    for entry in manifest["instances"]:
        for value in entry["files"].values():
            named.update(value.values() if isinstance(value, dict) else [value])
    for config in manifest["configs"].values():
        named.update([CARD, *config["files"]])
    return named


def malformations(manifest: Mapping[str, Any]) -> Iterator[str]:
    try:
        _Manifest.model_validate(manifest)
    except ValidationError as error:
        for detail in error.errors():
            yield f"{'.'.join(map(str, detail['loc']))}: {detail['msg'].lower()}"


def _audit_total(audits: list[Mapping[str, Any]]) -> dict[str, Any]:
    sums = {name: sum(audit[name] for audit in audits) for name in AUDIT_TOTALS[:4]}
    return {
        "documents": len(audits),
        "documents_complete": sum(audit["complete"] for audit in audits),
        **sums,
        "ceiling": sums["records_intact"] / sums["records"] if sums["records"] else 1.0,
    }


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class _Audit(_Strict):
    values: int
    values_lost: int
    records: int
    records_intact: int
    ceiling: float
    complete: bool


class _Generation(_Strict):
    seed: int
    records: int
    stressors: list[str]
    scan: str | None


class _Files(_Strict):
    model_config = ConfigDict(extra="forbid")

    pdf: str
    html: str
    ground_truth: str
    evidence: str
    decoys: str
    schema_: str = Field(alias="schema")
    contract: str
    ocr_md: str = ""
    transcripts: dict[str, str]
    audits: dict[str, str]


class _Entry(_Strict):
    id: str
    template: str
    complexity_regime: str
    hf_config: str
    evaluation_role: str
    target_field: str
    target_record_type: str
    num_target_records: int
    pdf_page_count: int
    problems: list[str]
    files: _Files
    artifacts: dict[str, str]
    audits: dict[str, _Audit]
    generation: _Generation


class _Config(_Strict):
    files: list[str] = Field(min_length=1)
    sha256: str


class _Manifest(_Strict):
    format_version: int
    seed: int
    libraries: dict[str, str]
    configs: dict[str, _Config]
    instances: list[_Entry] = Field(min_length=1)
