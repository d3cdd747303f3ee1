"""Tiny corpora and extractors for testing `run` and `compare`. A document's "PDF" is its answer as JSON."""

import hashlib
import json
import shlex
import sys

SCHEMA = {
    "type": "object",
    "properties": {
        "records": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"name": {"type": "string"}, "miles": {"type": "integer"}},
            },
        }
    },
}


def records(name, count=10):
    return [{"name": f"{name} row {number}", "miles": 100 + number} for number in range(count)]


def write_corpus(root, names=("a", "b"), count=10):
    files = {"schema.json": json.dumps(SCHEMA), "contract.md": "List every row."}
    instances = []
    for name in names:
        answer = json.dumps(records(name, count))
        transcripts = {condition: f"transcripts/{condition}/{name}.md" for condition in ("clean", "fax")}
        files |= {f"pdfs/{name}.pdf": answer, f"ground_truth/{name}.json": answer}
        files |= {path: f"# Page 1\n\n{condition} {name}" for condition, path in transcripts.items()}
        digest = hashlib.sha256(answer.encode()).hexdigest()
        instances.append(
            {
                "id": name,
                "template": "trips",
                "pdf_page_count": 1,
                "artifacts": {"pdf_sha256": digest, "ground_truth_sha256": digest},
                "files": {
                    "pdf": f"pdfs/{name}.pdf",
                    "ground_truth": f"ground_truth/{name}.json",
                    "schema": "schema.json",
                    "contract": "contract.md",
                    "ocr_md": transcripts["clean"],
                    "transcripts": transcripts,
                },
            }
        )
    files["manifest.json"] = json.dumps({"format_version": 1, "instances": instances})
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def python(code, *arguments):
    """An extractor that runs `code`, with json, os, sys, time and Path imported."""
    preamble = "import json, os, sys, time\nfrom pathlib import Path\n"
    return shlex.join([sys.executable, "-S", "-c", preamble + code, *map(str, arguments)])


def cli(monkeypatch, capsys, *arguments):
    """Run `longlist` in this process: its exit status, stdout and stderr."""
    from longlist.cli import _extracting, main

    monkeypatch.setattr(_extracting, "unwind_on_signals", lambda: None)
    monkeypatch.setattr(sys, "argv", ["longlist", *map(str, arguments)])
    status = 0
    try:
        main()
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()
