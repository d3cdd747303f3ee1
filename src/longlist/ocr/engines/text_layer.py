"""The `text_layer` condition: the characters that a PDF holds, set out as on the page. This is not OCR."""

import math
from collections import defaultdict
from contextlib import closing

from longlist.ocr.engines.words import Word, typeset
from longlist.support.pdf import Pdf
from longlist.support.pdf_words import words


def read(pdf: Pdf, number: int) -> str:
    """A page's text. Words that run another way than most, such as a watermark's, come after the rest."""
    by_angle: defaultdict[int, list[Word]] = defaultdict(list)
    with pdf.page(number) as page, closing(page.get_textpage()) as layer:
        for text, box, degrees in words(layer.raw):
            by_angle[degrees].append(Word.at(text, box, math.radians(degrees)))
    return "\n\n".join(typeset(alike) for alike in sorted(by_angle.values(), key=len, reverse=True))
