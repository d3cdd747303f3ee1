"""An OCR engine of your own. This one enlarges each page and hands it to the tesseract program.

longlist transcribe document.pdf --ocr examples/ocr_engine.py:Enlarged
"""

import io
import os
import subprocess

from PIL import Image


class Enlarged:
    # Pages are cached under the identity, so change it with the model or its settings.
    identity = "tesseract at 300 DPI, one column"
    # Optional: says that a table's rows stay on their lines.
    keeps_layout = True

    def read(self, page):
        """`page` is a 2-D NumPy array of 8-bit grey at 200 DPI. Raise if it cannot be read."""
        height, width = page.shape
        image = io.BytesIO()
        Image.fromarray(page).resize((width * 3 // 2, height * 3 // 2)).save(image, "PPM")
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--psm", "4", "-c", "preserve_interword_spaces=1"],
            input=image.getvalue(),
            capture_output=True,
            check=True,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
        return done.stdout.decode()
