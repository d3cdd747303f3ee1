"""What the local OCR engine loses, and what it costs: python benchmarks/ocr.py [SUBJECT]...

A SUBJECT is one of these. Without any, it is every locale and profile, and one document. If LONGLISTBENCH names
that corpus, one of its PDFs is added. If REAL_PDFS names a folder, so is the first page of each PDF there: as
published, and through the profiles that have targets.
  a locale or a scan profile   documents are generated so, and audited as a release's are
  a PDF with a text layer      it is read by this engine and by Tesseract, and held to that layer
  an id of the standard suite  the same, once it is generated
Both engines read the same pixels on one thread and use no cache. Times are CPU seconds and include
rasterising and loading the model.
"""

import argparse
import io
import math
import os
import re
import sys
import unicodedata
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from _measuring import cpu
from pypdf import PdfWriter

import longlist
from longlist.corpus.transcript import join
from longlist.generator.paper.devices.images import store
from longlist.generator.paper.devices.profiles import PROFILES
from longlist.generator.paper.scan import _add_page, _capture
from longlist.ocr.audit import audit
from longlist.ocr.engines import text_layer
from longlist.ocr.engines.local import Local, network
from longlist.ocr.engines.tesseract import Tesseract
from longlist.ocr.transcription import RUN
from longlist.release import order, suite
from longlist.support.pdf import opened

KINDS = ("numeric", "identifier", "word")
CPU_TARGET = 0.08  # of Tesseract's
LOSS_TARGETS = {"office": 0.0005, "fax": 0.01}  # of values
INTACT_TARGET = 0.99  # of a locale's records
FEWEST_RECORDS = 10
LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "pt_BR", "pl_PL")
# Families, with their layouts and records.
TRANSLATED = (("bank_statement", "varied", 60), ("invoice_line_items", "varied", 60))
SCANNED = (
    ("invoice_line_items", "varied", 40),
    ("driver_schedule_spreadsheet_export", "spreadsheet", 80),
    ("loss_run_external", "form", 20),
)
# A small share takes many values to measure. With these, `office` has about 7,000 and `fax` 2,000.
FURTHER = {
    "office": (
        ("vehicle_schedule_spreadsheet_export", "varied", 350),
        ("ifta_return_schedule_details", "portal", 260),
        ("bank_statement", "varied", 150),
    ),
    "fax": (("vehicle_schedule_spreadsheet_export", "varied", 80), ("bank_statement", "varied", 80)),
}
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
    """Case, signs, commas and brackets count. Leaders, trailing punctuation and the style of quotes do not."""
    plain = re.sub(r"\.{3,}", " ", unicodedata.normalize("NFKC", text)).replace("~~", "").translate(QUOTES)
    words = (word.rstrip(".,;:") for word in plain.split())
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
    options = {name: value for name, value in asdict(spec).items() if name != "limits"}
    return [longlist.generate(family, **options | {"scan": scan}).pdf for scan in (spec.scan, None)]


def scanned(source, profile, seed):
    """Anybody's PDF, through one of our scan profiles."""
    writer, output, device = PdfWriter(), io.BytesIO(), PROFILES[profile]
    with opened(source) as pdf:
        for number in range(1, len(pdf) + 1):
            capture = _capture(pdf, number, device, np.random.default_rng([seed, number]), str(seed))
            _add_page(writer, store(capture.image, device.quality)[0], capture.size, b"")
    writer.write(output)
    return output.getvalue()


def excerpt(source, pages):
    with opened(source) as pdf:
        return pdf.excerpt(range(1, pages + 1)) if pages and pages < len(pdf) else source


def audited(subject, options):
    """The figures of each of a locale's or a scan profile's documents."""
    is_locale = subject in LOCALES
    settings = {"locale": subject} if is_locale else {"scan": subject}
    for family, layout, records in TRANSLATED if is_locale else (*SCANNED, *FURTHER.get(subject, ())):
        records = max(round(records * options.scale), FEWEST_RECORDS)
        # The id gives each locale designs of its own, and every profile the same pages.
        name = f"{family}_{subject.lower()}" if is_locale else family
        document = longlist.generate(
            family, id=name, seed=options.seed, records=records, layout=layout, **settings
        )
        start = cpu()
        with opened(document.pdf) as pdf:
            texts = read_local(pdf)
        figures = Counter(pages=len(texts), seconds=cpu() - start)
        found = audit(document, join(dict(enumerate(texts, 1))), "ocr_local")
        figures.update({key: found[key] for key in ("values", "values_lost", "records", "records_intact")})
        for miss in found["misses"] if options.misses else ():
            print(f"{subject} {family}: {miss['field']}: {miss['explanation']}", file=sys.stderr)
        yield figures


def audit_table(subjects, options):
    """Print a row for each locale or profile, and yield whether it meets its target, if it has one."""
    print("| Documents | Pages | CPU s/page | Values lost | In each document | Records intact |")
    print("|---|--:|--:|--:|---|--:|")
    for subject in subjects:
        documents = list(audited(subject, options))
        sums = sum(documents, Counter())
        lost, intact = sums["values_lost"] / sums["values"], sums["records_intact"] / sums["records"]
        print(
            f"| `{subject}` | {sums['pages']} | {sums['seconds'] / sums['pages']:.1f} "
            f"| {sums['values_lost']:,} of {sums['values']:,} ({lost:.2%}) "
            f"| {', '.join(str(figures['values_lost']) for figures in documents)} "
            f"| {sums['records_intact']} of {sums['records']} ({intact:.1%}) |",
            flush=True,
        )
        if subject in LOCALES:
            yield f"{subject}: {INTACT_TARGET:.0%} of records intact", intact >= INTACT_TARGET
        elif subject in LOSS_TARGETS:
            yield f"{subject}: under {LOSS_TARGETS[subject]:.2%} of values lost", lost < LOSS_TARGETS[subject]


def token_table(names, options):
    """Print a row for each document and engine, and yield whether the targets against Tesseract are met."""
    through = f" through `{options.scan}`" if options.scan else ""
    engines = {"local": read_local} | ({} if options.no_tesseract else {"tesseract": read_tesseract})
    totals = {engine: Result() for engine in engines}
    print("| Document | Engine | Pages | CPU s/page | Numeric missed | Identifiers missed | Words missed |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in names:
        source, reference = (excerpt(pdf, options.pages) for pdf in load(name, options.seed))
        if options.scan:
            source = scanned(reference, options.scan, options.seed)
        with opened(reference) as pdf:
            truth = [tokens(text_layer.read(pdf, number)) for number in range(1, len(pdf) + 1)]
        misses = {}
        for engine, read in engines.items():
            result = measure(read, source, truth, options.misses and engine == "local")
            totals[engine] += result
            misses[engine] = result.misses.total()
            print(f"| {Path(name).stem}{through} | {engine} | {result} |", flush=True)
        if "tesseract" in misses:
            is_met = misses["local"] <= misses["tesseract"]
            yield f"{Path(name).stem}{through}: no more misses than Tesseract", is_met
    for engine, total in totals.items():
        print(f"| all{through} | {engine} | {total} |")
    if "tesseract" in totals and not options.scan and not options.pages:  # an excerpt says little of speed
        share = totals["local"].seconds / totals["tesseract"].seconds
        yield f"{share:.2f} of Tesseract's CPU, against {CPU_TARGET}", share <= CPU_TARGET
        yield "no number lost", not totals["local"].misses["numeric"]


def foreign_pdfs():
    corpus = os.environ.get("LONGLISTBENCH")
    return [f"{corpus}/pdfs/vehicle_schedule_sparse_001.pdf"] if corpus else []


def real_pdfs():
    if "REAL_PDFS" not in os.environ:
        return []
    found = sorted(Path(os.environ["REAL_PDFS"]).glob("*.pdf"))
    return found or sys.exit(f"REAL_PDFS: {os.environ['REAL_PDFS']} holds no PDF")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT")
    parser.add_argument("--seed", type=int, default=104, help="of the generated documents and the scans")
    parser.add_argument("--scale", type=float, default=1, help="times the records of each locale and profile")
    parser.add_argument("--scan", choices=PROFILES, help="scan each PDF before it is read")
    parser.add_argument("--pages", type=int, help="read only so many pages of each PDF")
    parser.add_argument("--no-tesseract", action="store_true", help="measure only the local engine's misses")
    parser.add_argument("--misses", action="store_true", help="list the local engine's misses on stderr")
    options = parser.parse_args()
    subjects = options.subjects or [*LOCALES, *PROFILES, "ifta_tax_inquiry_001", *foreign_pdfs()]
    generated = [subject for subject in subjects if subject in (*LOCALES, *PROFILES)]
    documents = [subject for subject in subjects if subject not in generated]
    tables = [(audit_table, generated, options), (token_table, documents, options)]
    if not options.subjects:
        for scan in (None, *LOSS_TARGETS):
            excerpts = argparse.Namespace(**vars(options) | {"scan": scan, "pages": options.pages or 1})
            tables.append((token_table, real_pdfs(), excerpts))
    verdicts = []
    for table, rows, settings in tables:
        if rows:
            verdicts += table(rows, settings)
            print()
    for target, is_met in verdicts:
        print(f"{target}: {'met' if is_met else 'MISSED'}")
    return int(not all(is_met for _, is_met in verdicts))


if __name__ == "__main__":
    sys.exit(main())
