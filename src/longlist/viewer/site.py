"""Writing the site. Browsers let a page opened from disk fetch nothing, so each page carries its own data."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment

from longlist.corpus import checksums
from longlist.corpus.reader import Corpus, Instance
from longlist.support.errors import Error
from longlist.support.folders import replacing
from longlist.support.ownership import check_folder
from longlist.support.webpages import page_templates
from longlist.viewer import contents, contract, pictures

_MARKER = ".longlist-view"
_ASSETS = ("site.css", "index.js", "entries.js", "search.js", "history.js", "pages.js", "document.js")
_WRITTEN_EARLIER = {_MARKER, "index.html", "site.css", "index.js", "pages.js", "document.js"}
_OF_A_DOCUMENT = re.compile(r"documents/[^/]+/(index\.html|(\d+|thumbnail)\.webp)")
_LETTER = (612, 792)


@dataclass(frozen=True)
class Shown:
    """A document's line in the index. `absent` names what the manifest lists and the folder lacks."""

    instance: Instance
    pages: int
    records: int
    decoys: int
    doubts: int
    absent: tuple[str, ...]


def beside(corpus: Path) -> Path:
    """Where a corpus's site goes by default: `release` gets `release-view`."""
    named = corpus.resolve() if corpus.name in ("", "..") else corpus
    return named.parent / f"{named.name}-view"


def weight(instance: Instance) -> int:
    """A document's share of the work, in pages."""
    return instance.entry.pdf_page_count if instance.holds("pdf") else 0


def write(corpus: Corpus, out: Path, advance: Callable[[float], None] = lambda pages: None) -> list[Shown]:
    """Write the site to `out`: a new folder, an empty one or an earlier site."""
    _check_apart(corpus.root, out)
    environment = page_templates(__package__)
    environment.globals.update(
        corpus=corpus.root.resolve().name, definitions=corpus.manifest.complexity_stressors
    )
    with replacing(out, marker=_MARKER, check=_check_untouched) as site:
        shown = [
            _document(one, site / "documents" / one.id, environment, advance) for one in corpus.instances
        ]
        _save(site / "index.html", environment.get_template("index.html").render(documents=shown))
        for name in _ASSETS:
            (site / name).write_bytes(files(__package__).joinpath(name).read_bytes())
        _save(site / _MARKER, "Written by `longlist view`, which may replace this folder.\n")
        checksums.write(site)
    return shown


def _document(
    instance: Instance, folder: Path, environment: Environment, advance: Callable[[float], None]
) -> Shown:
    folder.mkdir(parents=True)
    data: dict[str, Any] = {**contents.contents(instance), "pictures": instance.holds("pdf")}
    absent = [] if data["pictures"] else ["PDF"]
    try:
        data["transcripts"] = contents.transcripts(instance)
    except Error as error:
        if not isinstance(error.__cause__, FileNotFoundError):
            raise
        data["transcripts"] = {}
        absent.append("transcript")
    if data["pictures"]:
        pages = weight(instance)
        data["sizes"] = pictures.write_pages(instance.path("pdf"), folder, lambda part: advance(part * pages))
    else:
        known = [place[0] for place in data["places"]] + [len(one) for one in data["transcripts"].values()]
        data["sizes"] = [_LETTER] * max(known, default=0)
    count = instance.entry.pdf_page_count or len(data["sizes"])
    shown = Shown(
        instance, count, len(data["records"]), len(data["decoys"]), len(data["doubts"]), tuple(absent)
    )
    page = environment.get_template("document.html").render(
        one=shown,
        conditions=list(data["transcripts"]),
        others=Counter(one["part"] for one in data["others"]),
        misses=len(data["misses"]),
        reports=data["reports"],
        contract=contract.as_html(instance.contract()),
        data=data,
    )
    _save(folder / "index.html", page)
    return shown


def _save(path: Path, text: str) -> None:
    path.write_text(text, "utf-8", errors="backslashreplace")


def _check_apart(corpus: Path, out: Path) -> None:
    root, target = (Path(os.path.realpath(path)) for path in (corpus, out))
    if target.is_relative_to(root):
        raise Error(
            f"{out}: is inside the corpus, which would then fail `longlist verify`; "
            f"name a folder outside it, such as {beside(corpus)}"
        )
    if root.is_relative_to(target):
        raise Error(f"{out}: holds the corpus; name a new or empty folder, such as {beside(corpus)}")


def _check_untouched(out: Path) -> None:
    if (out / checksums.FILE).exists():
        checksums.check_untouched(out)
    else:  # An earlier release wrote no checksums, so its files are known by name alone.
        check_folder(out, lambda name: name in _WRITTEN_EARLIER or _OF_A_DOCUMENT.fullmatch(name))
