"""The `tesseract` engine: the system's program, with its words put back in their places."""

import math
import os
import shutil
import subprocess
from collections import defaultdict
from statistics import median

from longlist.corpus.document import Box
from longlist.ocr.engines.words import Word, typeset
from longlist.support.errors import Unavailable
from longlist.support.pdf import DPI, Page

_INSTALL = "install it with `apt install tesseract-ocr` or `brew install tesseract`, or use --ocr local"
_SECONDS = 600
_WORD_LEVEL = "5"  # In its TSV, below page, block, paragraph and line.


class Tesseract:
    """Page segmentation mode 3, in English, on one thread."""

    keeps_layout = True

    def __init__(self) -> None:
        if not shutil.which("tesseract"):
            raise Unavailable(f"the tesseract program is not on the PATH; {_INSTALL}")
        if "eng" not in _run("--list-langs").split():
            raise Unavailable(f"tesseract has no English data; {_INSTALL}")
        self.identity = f"{' '.join(_run('--version').split()[:2])}, psm 3, layout 1"

    def read(self, page: Page) -> str:
        rows, columns = page.shape
        image = b"P5 %d %d 255\n" % (columns, rows) + page.tobytes()  # A PGM file.
        options = ("--psm", "3", "--dpi", str(DPI), "-l", "eng", "-c", "tessedit_create_tsv=1")
        # Its plain text gives a table column by column, which tears every record apart.
        lines: defaultdict[tuple[str, ...], list[tuple[str, Box]]] = defaultdict(list)
        for row in _run("stdin", "stdout", *options, image=image).splitlines():
            cells = row.split("\t")
            if cells[0] == _WORD_LEVEL and cells[-1].strip():
                left, top, width, height = map(int, cells[6:10])
                lines[tuple(cells[2:5])].append((cells[-1].strip(), (left, top, left + width, top + height)))
        angle = _angle([(line[0][1], line[-1][1]) for line in lines.values() if len(line) > 1])
        return typeset([Word.at(text, box, angle) for line in lines.values() for text, box in line])


def _angle(ends: list[tuple[Box, Box]]) -> float:
    """The way the lines run, from the first and last words of the longer ones."""
    spans = [complex(b[0] + b[2] - a[0] - a[2], b[1] + b[3] - a[1] - a[3]) for a, b in ends]
    longest = max(map(abs, spans), default=0)
    return median([math.atan2(span.imag, span.real) for span in spans if abs(span) > longest / 2] or [0])


def _run(*arguments: str, image: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            timeout=_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"tesseract did not finish in {_SECONDS} s; try --ocr local") from error
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise Unavailable(f"tesseract ended with status {done.returncode} ({said}); try --ocr local")
    return done.stdout.decode(errors="replace")
