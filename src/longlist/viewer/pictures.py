"""Page images."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from longlist.support.pdf import Pdf, opened

_SCALE = 2.0
_LONGEST_SIDE = 2400
_THUMBNAIL = (240, 240)
_MOST_THREADS = 8  # PDFium draws one page at a time, so only the compressing is shared out.


def picture(pdf: Pdf, number: int, scale: float = _SCALE) -> Image.Image:
    """A page as displayed, in colour, at `scale` pixels a point."""
    scale = min(scale, _LONGEST_SIDE / max(pdf.size(number)))
    with pdf.page(number) as page:
        bitmap = page.render(scale=scale)
        image: Image.Image = bitmap.to_pil().copy()
        bitmap.close()  # Here, under PDFium's lock, and not whenever it is collected.
    return image


def write_pages(source: Path, folder: Path, advance: Callable[[float], None]) -> list[tuple[float, float]]:
    """Write 1.webp, 2.webp and so on, and thumbnail.webp. Return each page's size in points."""

    def write(number: int) -> None:
        image = picture(pdf, number)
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
