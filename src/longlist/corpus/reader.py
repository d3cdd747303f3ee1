"""Reading a corpus folder: one of ours, or LongListBench's."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from longlist.corpus.document import Decoy, Document, Evidence, Fragment, Record
from longlist.support.errors import Error, unknown

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def inside(root: Path, relative: object) -> Path:
    """The file that a manifest names. A path that leaves the corpus, also through a link, is refused."""
    if isinstance(relative, str) and "\0" not in relative and not Path(relative).is_absolute():
        path = root / relative
        if path.resolve().is_relative_to(root.resolve()):
            return path
    raise Error(f"{root / MANIFEST}: the path {relative!r} leaves the corpus folder")


@dataclass(frozen=True)
class Instance:
    """One entry of a manifest. Its files are read when asked for, so any that a task ignores may be absent."""

    root: Path
    entry: Mapping[str, Any] = field(repr=False)

    @property
    def id(self) -> str:
        return str(self.entry["id"])

    @property
    def family(self) -> str:
        return str(self.entry.get("template", ""))

    @property
    def stressors(self) -> tuple[str, ...]:
        return tuple(self.entry.get("problems", ()))

    def has(self, kind: str) -> bool:
        """Whether the entry lists a file of this kind: `pdf`, `evidence`, `ocr_md` and so on."""
        return bool(self.entry["files"].get(kind))

    def path(self, kind: str) -> Path:
        if not self.has(kind):
            raise Error(f"{self.root / MANIFEST}: {self.id} lists no {kind} file")
        return inside(self.root, self.entry["files"][kind])

    def records(self) -> list[Record]:
        records = _json(self.path("ground_truth"))
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise Error(f"{self.path('ground_truth')}: ground truth must be a list of records")
        return records

    def schema(self) -> dict[str, Any]:
        """The schema of the whole answer; empty in LongListBench, whose entries name none."""
        return dict(_json(self.path("schema"))) if self.has("schema") else {}

    def contract(self) -> str:
        return _text(self.path("contract")) if self.has("contract") else ""

    def evidence(self) -> tuple[Evidence, ...]:
        return self._lines("evidence", lambda line: Evidence(**_boxed(line)))

    def decoys(self) -> tuple[Decoy, ...]:
        return self._lines(
            "decoys",
            lambda line: Decoy(
                line["kind"], line["values"], tuple(Fragment(**_boxed(part)) for part in line["fragments"])
            ),
        )

    def transcripts(self) -> dict[str, str]:
        """Each condition's transcript. The first is the one that `files.ocr_md` names."""
        paths = list(self.entry["files"].get("transcripts", {}).values())
        if self.has("ocr_md"):
            paths.insert(0, self.entry["files"]["ocr_md"])
        files = [inside(self.root, path) for path in dict.fromkeys(paths)]
        return {file.parent.name: _text(file) for file in files}

    def document(self) -> Document:
        return Document(
            id=self.id,
            family=self.family,
            pages=self.entry["pdf_page_count"],
            stressors=self.stressors,
            pdf=_bytes(self.path("pdf")),
            records=self.records(),
            evidence=self.evidence(),
            decoys=self.decoys(),
            schema=self.schema(),
            contract=self.contract(),
            html=_text(self.path("html")) if self.has("html") and self.path("html").exists() else "",
            transcripts=self.transcripts(),
        )

    def _lines(self, kind: str, read: Any) -> tuple[Any, ...]:
        if not self.has(kind):
            return ()
        path = self.path(kind)
        try:
            return tuple(read(json.loads(line)) for line in _text(path).split("\n") if line.strip())
        except (ValueError, TypeError, KeyError) as error:
            raise Error(f"{path}: damaged {kind} ({error}); run `longlist verify`") from error


@dataclass(frozen=True)
class Corpus:
    """A corpus folder. Iterating yields its documents one at a time; indexing takes an id or a position."""

    root: Path
    manifest: Mapping[str, Any] = field(repr=False)
    instances: tuple[Instance, ...] = field(repr=False)

    @property
    def is_ours(self) -> bool:
        return "format_version" in self.manifest

    def digest(self) -> str:
        """Identifies the documents and their answers, wherever the folder is and whatever its transcripts."""
        kinds = ("pdf_sha256", "ground_truth_sha256")
        hashes = [[one.id, *(one.entry.get("artifacts", {}).get(k) for k in kinds)] for one in self.instances]
        return hashlib.sha256(json.dumps(sorted(hashes)).encode()).hexdigest()

    def __len__(self) -> int:
        return len(self.instances)

    def __iter__(self) -> Iterator[Document]:
        return (instance.document() for instance in self.instances)

    def __getitem__(self, key: str | int) -> Document:
        if isinstance(key, int):
            return self.instances[key].document()
        for instance in self.instances:
            if instance.id == key:
                return instance.document()
        raise unknown("document", key, (instance.id for instance in self.instances))


def load(path: str | os.PathLike[str]) -> Corpus:
    """Open the corpus in a folder: iterate over the result for its documents, or index it by id."""
    root = Path(path)
    file = root / MANIFEST
    if not file.is_file():
        raise Error(f"{root}: not a corpus, as it holds no {MANIFEST}; make one with `longlist generate`")
    manifest = _json(file)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("instances"), list):
        raise Error(f'{file}: not a corpus manifest, as it has no list of "instances"')
    version = manifest.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise Error(f"{file}: format {version!r} is not one that this longlist reads; upgrade longlist")
    seen: set[str] = set()
    for number, entry in enumerate(manifest["instances"], 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("files"), dict):
            raise Error(f'{file}: instance {number} has no "files"')
        name = entry.get("id")
        # Ids become file names in runs, sites and exports.
        if not isinstance(name, str) or name in ("", ".", "..") or set(name) & set("/\\\0") or name in seen:
            raise Error(f"{file}: instance {number} has the id {name!r}; ids must be unique file names")
        seen.add(name)
    return Corpus(root, manifest, tuple(Instance(root, entry) for entry in manifest["instances"]))


def _boxed(line: dict[str, Any]) -> dict[str, Any]:
    left, top, right, bottom = line["box"]
    return {**line, "box": (left, top, right, bottom)}


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Error(f"{path}: cannot be read ({error.strerror}); restore the corpus") from error


def _text(path: Path) -> str:
    try:
        return _bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Error(f"{path}: not UTF-8 text; restore the corpus") from error


def _json(path: Path) -> Any:
    try:
        return json.loads(_text(path))
    except (ValueError, RecursionError) as error:
        raise Error(f"{path}: not valid JSON ({error}); restore the corpus") from error
