"""What an OCR engine is, and how a reference such as `gemini` or `my_module:Engine` finds one."""

import hashlib
import inspect
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from longlist.support import plugins
from longlist.support.errors import Error, Unavailable, describe, unknown
from longlist.support.pdf import Page

ENTRY_POINTS = "longlist.ocr"
TEXT_LAYER = "text_layer"
BUILT_IN = {"local": "local:Local", "tesseract": "tesseract:Tesseract", "gemini": "gemini:Gemini"}


@runtime_checkable
class OcrEngine(Protocol):
    """Reads a page from its pixels alone. The caller handles files, caching and concurrency."""

    @property
    def identity(self) -> str:
        """Names the engine, its version and its settings. Pages are cached under it."""

    def read(self, page: Page) -> str:
        """The text of a page: a 2-D array of 8-bit grey at 200 DPI, 255 being white. Raises if it cannot."""


@dataclass(frozen=True)
class Condition:
    """One way of transcribing a corpus. `name` is its folder under transcripts/.

    `source` is a digest of a user's engine's file, so that editing it is not hidden by the cache.
    """

    name: str
    reference: str | OcrEngine
    identity: str
    is_ocr: bool = True
    keeps_layout: bool = True
    source: str = ""

    @property
    def tags(self) -> tuple[str, ...]:
        """The stressor tags that a transcript of this condition makes true of a document."""
        if not self.is_ocr:
            return ()
        return ("ocr_condition", "ocr_layout_condition") if self.keeps_layout else ("ocr_condition",)

    def engine(self) -> OcrEngine:
        return _load(self.reference) if isinstance(self.reference, str) else self.reference


def resolve(reference: str | OcrEngine) -> Condition:
    """The condition that a reference names. A missing program, library or key is reported at once."""
    if reference == TEXT_LAYER:
        identity = f"text layer 1, pypdfium2 {metadata.version('pypdfium2')}"
        return Condition(TEXT_LAYER, TEXT_LAYER, identity, is_ocr=False)
    if isinstance(reference, str):
        _load.cache_clear()  # Keys, PATH and the working directory may have changed since the last run.
        engine, name = _load(reference), reference.partition(":")[0]
        if name in BUILT_IN:
            return Condition(f"ocr_{name}", reference, engine.identity)
        name = _slug(reference.rpartition(":")[2])
    else:
        engine = reference = _checked(reference, type(reference).__name__)
        name = _slug(type(engine).__name__)
    if name in BUILT_IN and not type(engine).__module__.startswith("longlist."):
        name = f"custom_{name}"
    keeps_layout = bool(getattr(engine, "keeps_layout", False))
    return Condition(f"ocr_{name}", reference, engine.identity, True, keeps_layout, _source(engine))


def resolve_all(references: Iterable[str | OcrEngine]) -> tuple[Condition, ...]:
    """The conditions of one corpus, without repeats. Two that would share a folder are told apart."""
    found: dict[str, Condition] = {}
    for condition in map(resolve, references):
        if found.setdefault(condition.name, condition).identity != condition.identity:
            name = f"ocr_{_slug(condition.identity)}"
            if found.setdefault(name, replace(condition, name=name)).identity != condition.identity:
                raise Error(f"two OCR engines would share the folder {name}; rename one")
    return tuple(found.values())


@lru_cache(maxsize=8)
def _load(reference: str) -> OcrEngine:
    """The engine behind a reference, made once in each process."""
    name, _, option = reference.partition(":")
    try:
        if name in BUILT_IN:
            if option and name != "gemini":
                raise Error(f'OCR engine "{reference}": {name} takes no option; write "{name}"')
            module, _, factory = BUILT_IN[name].partition(":")
            kind = getattr(import_module(f"longlist.ocr.engines.{module}"), factory)
            found = kind(option) if option else kind()
        elif ":" in reference:
            found, _ = plugins.load(reference, Path())
        else:
            registered = metadata.entry_points(group=ENTRY_POINTS)
            if name not in registered.names:
                raise unknown("OCR engine", name, [*BUILT_IN, TEXT_LAYER, *sorted(registered.names)])
            found = registered[name].load()
        return _checked(found, reference)
    except Error:
        raise
    except (Exception, SystemExit) as error:
        raise Unavailable(
            f'OCR engine "{reference}" did not start ({describe(error)}); repair it or choose another'
        ) from error


def _checked(found: Any, label: str) -> OcrEngine:
    """An engine, given one or a class or function that makes one."""
    if (inspect.isclass(found) or inspect.isfunction(found)) and _needs_no_arguments(found):
        found = found()
    identity = getattr(found, "identity", None)
    if inspect.isclass(found) or not (
        callable(getattr(found, "read", None)) and isinstance(identity, str) and identity
    ):
        raise Error(
            f'"{label}" is not an OCR engine; give an object with an `identity` string and a `read(page)` '
            "method, or a class that makes one without arguments"
        )
    engine: OcrEngine = found
    return engine


def _needs_no_arguments(factory: Any) -> bool:
    try:
        inspect.signature(factory).bind()
    except (TypeError, ValueError):
        return False
    return True


def _source(engine: OcrEngine) -> str:
    try:
        return hashlib.sha256(Path(inspect.getfile(type(engine))).read_bytes()).hexdigest()
    except (OSError, TypeError):
        return ""


def _slug(name: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:60] or "engine"
