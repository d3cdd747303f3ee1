"""Pictures of pages for the report. The only part of scoring that opens a PDF."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from longlist.corpus.document import leaves
from longlist.evaluate.mistakes import Place
from longlist.support.errors import Error
from longlist.support.pdf import opened

_DISTINCTIVE = 5  # Characters.


class Pages:
    """A PDF. One that is absent or damaged has no pages, as a report is still useful without them."""

    def __init__(self, path: Path | None) -> None:
        self._source = path or b""

    def picture(self, number: int) -> dict[str, Any] | None:
        """A page's size in points and its image as a data URL."""
        encoded = io.BytesIO()
        try:
            with opened(self._source) as pdf, pdf.page(number) as page:
                width, height = page.get_size()
                pdf.picture(number, grey=True).save(encoded, "WEBP", quality=40, method=1)
        except Error:
            return None
        source = "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()
        return {"width": width, "height": height, "source": source}

    def search(self, record: Any) -> Place | None:
        """For a corpus without evidence: where one of the record's values is, if it is printed only once."""
        for text in _spellings(record):
            start = self._text.find(text)
            if start < 0 or self._text.find(text, start + 1) >= 0:
                continue
            number = self._text.count("\f", 0, start) + 1
            with opened(self._source) as pdf, pdf.page(number) as page:
                characters = page.get_textpage()
                if not page.get_rotation() and (match := characters.search(text, match_case=True).get_next()):
                    boxes = [characters.get_charbox(match[0] + offset) for offset in range(match[1])]
                    left, bottom, right, top = zip(*boxes, strict=True)
                    height = page.get_height()
                    return Place(number, (min(left), height - max(top), max(right), height - min(bottom)))
        return None

    @cached_property
    def _text(self) -> str:
        texts = []
        with suppress(Error), opened(self._source) as pdf:
            for number in range(1, len(pdf) + 1):
                with pdf.page(number) as page:
                    texts.append(page.get_textpage().get_text_range().replace("\f", " "))
        return "\f".join(texts)


def _spellings(record: Any) -> Iterator[str]:
    for _, value in leaves(record):
        forms = [f"{value:,}", str(value)] if isinstance(value, int | float) else [str(value)]
        yield from (form for form in forms if len(form) >= _DISTINCTIVE and form.isprintable())
