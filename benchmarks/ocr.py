"""The local OCR engine beside Tesseract, on whole documents: python benchmarks/ocr.py [DOCUMENT]...

A DOCUMENT is a PDF with a text layer, or the id of a document in the standard suite, which is generated.
Both engines read the same pixels on one thread and use no cache. Times are CPU seconds and include
rasterising and loading the model. The truth is the text layer, which neither engine sees.
"""

import argparse
import math
import os
import re
import sys
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from _measuring import cpu

import longlist
from longlist.ocr.engines import text_layer
from longlist.ocr.engines.local import Local, network
from longlist.ocr.engines.tesseract import Tesseract
from longlist.ocr.transcription import RUN
from longlist.release import order, suite
from longlist.support.pdf import opened

KINDS = ("numeric", "identifier", "word")
TARGETS = {"cpu": 0.25, "numeric": 0.0003, "identifier": 0.003}
QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass
class Result:
    pages: int = 0
    seconds: float = 0.0
    tokens: Counter = field(default_factory=Counter)
    misses: Counter = field(default_factory=Counter)

    def __add__(self, other):
        return Result(
            *(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def rate(self, kind):
        return self.misses[kind] / max(self.tokens[kind], 1)

    def __str__(self):
        counts = (f"{self.misses[kind]:,} / {self.tokens[kind]:,} ({self.rate(kind):.3%})" for kind in KINDS)
        return f"{self.pages} | {self.seconds / self.pages:.2f} | {' | '.join(counts)}"


def tokens(text):
    """Case, signs, commas and brackets count. Trailing punctuation and the style of quotes do not."""
    words = (word.rstrip(".,;:") for word in text.replace("~~", "").translate(QUOTES).split())
    return Counter(word for word in words if re.search(r"[^\W_]", word))


def kind_of(token):
    """Amounts, dates and counts are numeric; an identifier has both letters and digits."""
    if not re.search(r"\d", token):
        return "word"
    return "identifier" if re.search(r"[^\W\d_]", token) else "numeric"


def read_local(pdf):
    network._model.cache_clear()  # every document pays for loading it
    runs = np.array_split(np.arange(1, len(pdf) + 1), math.ceil(len(pdf) / RUN))
    return [text for run in runs for text in Local().read_pages(map(pdf.pixels, run.tolist()))]


def read_tesseract(pdf):
    engine = Tesseract()
    return [engine.read(pdf.pixels(number)) for number in range(1, len(pdf) + 1)]


def measure(read, source, truth, show_misses):
    start = cpu()
    with opened(source) as pdf:
        texts = read(pdf)
    result = Result(len(texts), cpu() - start)
    for number, (expected, text) in enumerate(zip(truth, texts, strict=True), 1):
        missed = expected - tokens(text)
        result.tokens.update(map(kind_of, expected.elements()))
        result.misses.update(map(kind_of, missed.elements()))
        if missed and show_misses:
            print(f"page {number}: {list(missed)} as {list(tokens(text) - expected)}", file=sys.stderr)
    return result


def load(name, seed):
    """The PDF to read, and one with the same pages and a text layer."""
    if Path(name).is_file():
        return name, name
    standard = replace(suite.read("standard"), seed=seed, ocr=("none",))
    orders = {one.spec.id: one for one in order.orders(standard, "weasyprint")}
    if name not in orders:
        sys.exit(f"{name}: neither a file nor one of {', '.join(orders)}")
    family, spec = orders[name].family.reference, orders[name].spec
    return [longlist.generate(family, **asdict(spec) | {"scan": scan}).pdf for scan in (spec.scan, None)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", nargs="*", default=["ifta_tax_inquiry_001"], metavar="DOCUMENT")
    parser.add_argument("--seed", type=int, default=0, help="of the generated documents")
    parser.add_argument("--no-tesseract", action="store_true", help="measure only the local engine's misses")
    parser.add_argument("--misses", action="store_true", help="list the local engine's misses on stderr")
    options = parser.parse_args()
    engines = {"local": read_local} | ({} if options.no_tesseract else {"tesseract": read_tesseract})
    totals = {engine: Result() for engine in engines}

    print("| Document | Engine | Pages | CPU s/page | Numeric missed | Identifiers missed | Words missed |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in options.documents:
        source, reference = load(name, options.seed)
        with opened(reference) as pdf:
            truth = [tokens(text_layer.read(pdf, number)) for number in range(1, len(pdf) + 1)]
        for engine, read in engines.items():
            result = measure(read, source, truth, options.misses and engine == "local")
            totals[engine] += result
            print(f"| {Path(name).stem} | {engine} | {result} |", flush=True)
    for engine, total in totals.items():
        print(f"| all | {engine} | {total} |")

    reached = {kind: totals["local"].rate(kind) for kind in ("numeric", "identifier")}
    if "tesseract" in totals:
        reached["cpu"] = totals["local"].seconds / totals["tesseract"].seconds
    print()
    for target, value in reached.items():
        verdict = "met" if value < TARGETS[target] else "MISSED"
        print(f"{target}: {value:.3%} against a target of {TARGETS[target]:.2%}: {verdict}")
    return int(any(value >= TARGETS[target] for target, value in reached.items()))


if __name__ == "__main__":
    sys.exit(main())
