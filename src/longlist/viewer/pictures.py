"""Page images."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from longlist.support.pdf import opened

_THUMBNAIL = (240, 240)
_MOST_THREADS = 8  # PDFium draws one page at a time, so only the compressing is shared out.


def write_pages(source: Path, folder: Path, advance: Callable[[float], None]) -> list[tuple[float, float]]:
    """Write 1.webp, 2.webp and so on, and thumbnail.webp. Return each page's size in points."""

    def write(number: int) -> None:
        image = pdf.picture(number)
        image.save(folder / f"{number}.webp", quality=40, method=0)
        if number == 1:
            image.thumbnail(_THUMBNAIL)
            image.save(folder / "thumbnail.webp")

    with opened(source) as pdf, ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        numbers = range(1, len(pdf) + 1)
        try:
            for _ in pool.map(write, numbers):
                advance(1 / len(numbers))
        finally:
            pool.shutdown(cancel_futures=True)
        return [pdf.size(number) for number in numbers]
