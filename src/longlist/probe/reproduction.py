"""Writing a shrunken failure down: the PDF, its truth, the diff, and a test that fails until it is fixed."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from longlist.corpus.entry import Generation
from longlist.corpus.manifest import FORMAT_VERSION, MANIFEST, Manifest
from longlist.corpus.writer import dumps, package
from longlist.probe.folder import CASE_PATHS, DIFF, TEST
from longlist.probe.lab import Lab
from longlist.probe.shrinking import Shrunk
from longlist.support.display import counted

_TEST = '''\
"""Written by `longlist shrink`. The extractor fails on case.pdf.

{case}
"""

import subprocess
import sys
from pathlib import Path

import longlist

HERE = Path(__file__).resolve().parent
EXTRACTOR = {extractor}
WORKING_FOLDER = HERE / {folder}  # Paths in EXTRACTOR are relative to this.
REPEATS = {repeats}


def test_every_record_comes_back(tmp_path):
    run = [sys.executable, "-m", "longlist", "run", HERE, "--extractor", EXTRACTOR, "--out", tmp_path]
    options = ["--repeats", str(REPEATS), "--timeout", "{timeout:g}"]
    subprocess.run([*run, *options], cwd=WORKING_FOLDER, check=True)
    document = longlist.load(HERE)[0]
    for repeat in range(1, REPEATS + 1):
        prediction = tmp_path / "predictions" / str(repeat) / f"{{document.id}}.json"
        assert prediction.exists(), "the extractor gave no answer; its error is in the captured stderr"
        result = longlist.score(document, prediction)
        assert result.complete, str(result)
'''


def write(lab: Lab, result: Shrunk, repeats: int) -> dict[str, str]:
    """Returns the files worth opening. A manifest makes the folder a corpus of one, for the test to run."""
    if not (failure := result.failure):
        return {}
    document = failure.document
    generation = Generation(family=document.family, **asdict(failure.case), renderer=lab.renderer)
    packaged = package(
        document, generation=generation, ocr=next(iter(document.transcripts), None), paths=CASE_PATHS
    )
    manifest = dumps(Manifest(format_version=FORMAT_VERSION, instances=[packaged.entry]))
    test = _TEST.format(
        case=f"{lab.family.name}: {failure.case}",
        extractor=repr(lab.extractor.text),
        folder=repr(Path(os.path.relpath(Path.cwd(), lab.out.resolve())).as_posix()),
        repeats=repeats if result.flaky else 1,
        timeout=lab.limits.timeout,
    )
    lab.write({**packaged.files, MANIFEST: manifest, DIFF: f"{failure.score}\n", TEST: test})
    kinds = ("pdf", "ground_truth", "answer") if failure.score.parts else ("pdf", "ground_truth")
    names = {kind: CASE_PATHS[kind] for kind in kinds} | {"diff": DIFF, "test": TEST}
    return {kind: str(lab.out / name) for kind, name in names.items()}


def as_text(result: Shrunk, files: dict[str, str]) -> str:
    if not (failure := result.failure):
        if result.flaky:
            return (
                f"Nothing fails reliably on {result.start}: some calls failed, but most came back complete.\n"
                "To chase a rare failure, try --repeats 1."
            )
        return f"Nothing fails: {result.start} came back complete. Try more --records or --stressors."
    lines = [f"Smallest failure: {failure.case}, on {counted(failure.document.pages, 'page')}"]
    lines.append(f"Shrunk from: {result.start}")
    if not result.finished:
        lines.append("The cap on calls ended the search, so a smaller case may exist; run again to go on.")
    if not result.ever_answered:
        lines.append("No call gave an answer, so the fault may not lie in any document: check the extractor.")
    if result.flaky:
        lines.append("The extractor is flaky: calls on one document disagreed.")
    return "\n".join(
        [*lines, "", str(failure.score), "", *(f"{kind}: {path}" for kind, path in files.items())]
    )


def as_json(result: Shrunk, files: dict[str, str]) -> dict[str, Any]:
    """When nothing fails, the keys of the case are all null."""
    failure = result.failure
    return {
        "failed": failure is not None,
        **(asdict(failure.case) if failure else dict.fromkeys(asdict(result.start))),
        "start": asdict(result.start),
        "finished": result.finished,
        "flaky": result.flaky,
        "ever_answered": result.ever_answered,
        "files": files,
        "score": failure.score.as_json() if failure else None,
    }
