"""What speed.py runs in processes of their own: python _work.py FUNCTION ARGUMENT..."""

import json
import re
import sys
from pathlib import Path


def generate(request, renderer, html):
    import longlist

    document = longlist.generate(**json.loads(request), renderer=renderer)
    Path(html).write_text(document.html, encoding="utf-8")
    print(document.pages)


def add_fonts(*files):
    """Give released HTML a stylesheet of the bundled fonts that it uses, and of no others."""
    from longlist.generator.design import fonts

    for file in map(Path, files):
        html = file.read_text(encoding="utf-8")
        faces = fonts.font_faces(fonts.needed([font for font in fonts.FONTS if f'"{font}"' in html], html))
        faces = re.sub(f'{fonts.SCHEME}[^"]+', lambda url: fonts.file_at(url[0]).as_uri(), faces)
        file.write_text(html.replace("<style>", f"<style>{faces}", 1), encoding="utf-8")


def count_pages(*files):
    from pypdfium2 import PdfDocument

    print(sum(len(PdfDocument(file)) for file in files))


def weasyprint(*files):
    from weasyprint import HTML

    for html in map(Path, files):
        HTML(html).write_pdf(html.with_suffix(".pdf"))


def tesseract(*files):
    from longlist.ocr.engines.tesseract import Tesseract
    from longlist.support.pdf import opened

    engine = Tesseract()
    for file in files:
        with opened(file) as pdf:
            for number in range(1, len(pdf) + 1):
                engine.read(pdf.pixels(number))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
