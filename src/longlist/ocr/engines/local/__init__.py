"""The default OCR engine: a dictionary of a document's glyph shapes, named by a bundled recogniser.

ink -> blots -> glyphs (in phrases, upright) -> shapes -> votes -> proofreading -> spaces -> lookalikes -> typesetting
On a scan, lines -> rereading -> doubts -> stops take the place of votes and proofreading.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from longlist.ocr.engines.local.arrays import Image


class Local:
    """Reads pages, given as 2-D arrays of 8-bit grey at 200 DPI, into plain text with aligned columns."""

    @property
    def identity(self) -> str:
        """Changes with the engine's code and with the libraries that shape its output."""
        return _identity()

    def read(self, page: Image) -> str:
        return self.read_pages([page])[0]

    def read_pages(self, pages: Iterable[Image]) -> list[str]:
        """Pages of one document, read with one dictionary: faster and more exact than one by one."""
        from longlist.ocr.engines.local.spelling import read_run

        return read_run(pages)


@cache
def _identity() -> str:
    digest = sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_text(encoding="utf-8").encode())
    for library in ("rapidocr", "onnxruntime", "opencv-python-headless", "numpy"):
        try:
            digest.update(version(library).encode())
        except PackageNotFoundError:  # OpenCV goes by several names
            continue
    return f"local/{digest.hexdigest()[:12]}"
