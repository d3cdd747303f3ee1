"""Fresh, proven benchmarks for long-list extraction from PDFs. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from longlist.api import generate
    from longlist.corpus import load
    from longlist.document import Document, Evidence
    from longlist.errors import Error
    from longlist.evaluate.scoring import Score, score
    from longlist.generator.family import Family, Fixture
    from longlist.generator.source import Source
    from longlist.ocr.engine import OcrEngine
    from longlist.ocr.transcription import transcribe
else:
    # Imported on first use, so that `--help` is instant and scoring needs no PDF library.
    _HOMES = {
        "Document": "document",
        "Error": "errors",
        "Evidence": "document",
        "Family": "generator.family",
        "Fixture": "generator.family",
        "OcrEngine": "ocr.engine",
        "Score": "evaluate.scoring",
        "Source": "generator.source",
        "generate": "api",
        "load": "corpus",
        "score": "evaluate.scoring",
        "transcribe": "ocr.transcription",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'longlist' has no attribute {name!r}")
        return getattr(import_module(f"longlist.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(__all__)


__all__ = [
    "Document",
    "Error",
    "Evidence",
    "Family",
    "Fixture",
    "OcrEngine",
    "Score",
    "Source",
    "generate",
    "load",
    "score",
    "transcribe",
]
