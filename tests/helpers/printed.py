"""Small PDFs written directly, for tests that need pages but no renderer."""

import io

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

SIZE = 11
WIDTH = 0.6 * SIZE
"""Of one character."""


def origin(line, column=0):
    """Where a character starts: points from the left, and from the top down to its baseline."""
    return 20 + WIDTH * column, 30 + 16 * line


def printed(*pages, size=(288, 144), rotate=0, password=None):
    """A PDF with each text on a page of its own, in Courier."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Courier"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    for text in pages:
        content = StreamObject()
        shown = [
            f"BT /F {SIZE} Tf {origin(n)[0]} {size[1] - origin(n)[1]} Td <{line.encode().hex()}> Tj ET"
            for n, line in enumerate(text.splitlines())
        ]
        content.set_data("\n".join(shown).encode())
        page = writer.add_blank_page(*size)
        page[NameObject("/Resources")] = fonts
        page.replace_contents(content)
        page.rotate(rotate)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()
