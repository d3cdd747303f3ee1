"""Pictures of pages for the report. The only part of scoring that opens a PDF."""

import base64
import io
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from longlist.corpus.document import leaves
from longlist.evaluate.results import Place

_SCALE = 2.0
_MAX_SIDE = 2400
_DISTINCTIVE = 5


class Pages:
    """An open PDF. One that is absent or damaged has no pages, as a report is still useful without them."""

    def __init__(self, path: Path | None) -> None:
        self._pdf: Any = []
        if path and path.is_file():
            try:
                self._pdf = pdfium.PdfDocument(path.read_bytes())
            except (pdfium.PdfiumError, OSError):
                return

    def picture(self, number: int) -> dict[str, Any] | None:
        """A page's size in points and its image as a data URL."""
        if not 1 <= number <= len(self._pdf):
            return None
        page = self._pdf[number - 1]
        width, height = page.get_size()
        image = page.render(scale=min(_SCALE, _MAX_SIDE / max(width, height)), grayscale=True).to_pil()
        encoded = io.BytesIO()
        image.save(encoded, "WEBP", quality=40, method=1)
        source = "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()
        return {"width": width, "height": height, "source": source}

    def search(self, record: Any) -> Place | None:
        """For a corpus without evidence: where one of the record's values is, if it is printed only once."""
        for text in _spellings(record):
            start = self._text.find(text)
            if start < 0 or self._text.find(text, start + 1) >= 0:
                continue
            index = self._text.count("\f", 0, start)
            page = self._pdf[index]
            characters = page.get_textpage()
            if not page.get_rotation() and (match := characters.search(text, match_case=True).get_next()):
                boxes = [characters.get_charbox(match[0] + offset) for offset in range(match[1])]
                left, bottom, right, top = zip(*boxes, strict=True)
                height = page.get_height()
                return Place(index + 1, (min(left), height - max(top), max(right), height - min(bottom)))
        return None

    @cached_property
    def _text(self) -> str:
        return "\f".join(page.get_textpage().get_text_range().replace("\f", " ") for page in self._pdf)


def _spellings(record: Any) -> Iterator[str]:
    for _, value in leaves(record):
        forms = [f"{value:,}", str(value)] if isinstance(value, int | float) else [str(value)]
        yield from (form for form in forms if len(form) >= _DISTINCTIVE and form.isprintable())
