"""A small document with known evidence, for testing scoring without rendering anything."""

import json
from dataclasses import asdict

from longlist.corpus.document import Decoy, Document, Evidence, Fragment

ROWS_PER_PAGE = 10


def closed(**fields):
    properties = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in fields.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def array(items):
    return {"type": "array", "items": items}


def document(records, row, *, evidence=(), decoys=(), id="ledger", pdf=b""):
    schema = closed(records=array(row))
    pages = max((one.page for one in evidence), default=1)
    return Document(id, "ledger", pages, ("page_breaks",), pdf, records, evidence, decoys, schema, "", "")


def box(line, column):
    return (50.0 + 120 * column, 100.0 + 20 * line, 150.0 + 120 * column, 112.0 + 20 * line)


def ledger(count=40, **options):
    """Ten rows a page. An account serves 15 rows from one heading, and page 1 ends in a subtotal."""
    records, evidence = [], []
    for index in range(count):
        record = {
            "account": f"A-{index // 15:03}",
            "entry": f"E{1000 + 37 * index}",
            "payee": f"Payee {index} Freight",
            "amount": 100.25 + 13 * index,
        }
        records.append(record)
        for column, (name, value) in enumerate(record.items()):
            page, line = divmod(index // 15 * 15 if name == "account" else index, ROWS_PER_PAGE)
            evidence.append(Evidence(index, name, page + 1, box(line, column), str(value)))
    subtotal = Decoy(
        "subtotal", {"account": "A-000", "amount": 1587.5}, (Fragment("amount", 1, box(10, 3), "1587.5"),)
    )
    row = closed(account="string", entry="string", payee="string", amount="number")
    return document(records, row, evidence=tuple(evidence), decoys=(subtotal,), **options)


def claims():
    """Two records with every kind of value."""
    row = closed(
        number="string",
        name="string",
        day={"type": "string", "format": "date"},
        open="boolean",
        note={"type": ["string", "null"]},
        bi=closed(paid="number", count="integer"),
        people=array({"type": "string"}),
    )
    records = [
        {
            "number": "007",
            "name": "Café “Zoë”",
            "day": "2025-03-24",
            "open": True,
            "note": "use ```x```, [1,]",
        }
        | {"bi": {"paid": 1234.5, "count": 2}, "people": ["Doe, Jo", "Ray, Al"]},
        {"number": "120", "name": "Birch", "day": "2025-01-02", "open": False, "note": None}
        | {"bi": {"paid": -20.25, "count": 0}, "people": []},
    ]
    return document(records, row, id="claims")


def write_corpus(root, *documents, misses=None):
    """`misses`, as (record, field, found), become an audit of each document's transcript."""
    instances = []
    for one in documents:
        contents = {
            "ground_truth": json.dumps(one.records).encode(),
            "schema": json.dumps(one.schema).encode(),
            "evidence": "\n".join(json.dumps(asdict(line)) for line in one.evidence).encode(),
            "decoys": "\n".join(json.dumps(asdict(line)) for line in one.decoys).encode(),
            "pdf": one.pdf,
        }
        if one.other_evidence:
            contents["answer"] = json.dumps(one.answer).encode()
            contents["other_evidence"] = "\n".join(
                json.dumps(asdict(line)) for line in one.other_evidence
            ).encode()
        if misses is not None:
            ceiling = 1 - len({miss[0] for miss in misses}) / len(one.records)
            lost = [dict(zip(("record", "field", "found"), miss, strict=True)) for miss in misses]
            audit = {"format_version": 1, "ceiling": ceiling}
            for miss in lost:
                audit.setdefault("other_misses" if miss["record"] is None else "misses", []).append(miss)
            contents["audit"] = json.dumps({"misses": [], **audit}).encode()
        files = {kind: f"{kind}/{one.id}" for kind in contents}
        for kind, data in contents.items():
            (root / kind).mkdir(parents=True, exist_ok=True)
            (root / files[kind]).write_bytes(data)
        if misses is not None:
            files |= {"audits": {"ocr": files.pop("audit")}, "ocr_md": f"transcripts/ocr/{one.id}.md"}
        labels = {"hf_config": "books", "evaluation_role": "scale_control", "problems": list(one.stressors)}
        labels |= {"main_list": list(one.main_list)}
        instances.append({"id": one.id, "template": one.family, "files": files, **labels})
    (root / "manifest.json").write_text(json.dumps({"format_version": 1, "instances": instances}))
    return root
