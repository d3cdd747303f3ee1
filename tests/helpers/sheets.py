"""Pages drawn straight to pixels, for testing OCR without a PDF."""

from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = {
    "sans": ("fontpkg_lato", "Lato-Regular.ttf"),
    "bold": ("fontpkg_lato", "Lato-Bold.ttf"),
    "narrow": ("fontpkg_pt_sans", "PT_Sans-Web-Regular.ttf"),
    "serif": ("fontpkg_pt_serif", "PT_Serif-Web-Regular.ttf"),
    "mono": ("fontpkg_ibm_plex_mono", "IBMPlexMono-Regular.ttf"),
}
LINE = 40


def font(name="sans", size=23):
    package, file = FONTS[name]
    return ImageFont.truetype(
        str(files(package) / "files" / file), size, layout_engine=ImageFont.Layout.BASIC
    )


def sheet(rows, *, face="sans", column=300, under=None, colours=None):
    """A table of `rows`, LINE pixels apart. `under` draws first, and `colours` gives some rows' ink."""
    image = Image.new("L", (80 + column * max(map(len, rows)), 80 + LINE * len(rows)), 255)
    pen = ImageDraw.Draw(image)
    if under:
        under(pen)
    for number, row in enumerate(rows):
        for place, text in enumerate(row):
            at = (50 + column * place, 68 + LINE * number)
            pen.text(at, text, (colours or {}).get(number, 0), font(face), anchor="ls")
    return np.array(image)


def words(rows):
    """The words of each line of a text, or of each row of a table."""
    lines = rows.splitlines() if isinstance(rows, str) else map(" ".join, rows)
    return [line.split() for line in lines if line.strip()]
