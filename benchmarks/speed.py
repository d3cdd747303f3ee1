"""Generating and building, each beside its baseline: python benchmarks/speed.py [--only ROW]...

Every figure is that of a new process with an empty cache: start-up, workers and proof are included.
docs/performance.md explains the rows. `workers` compares wall time, so it needs two idle cores.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from _measuring import measure

RENDERERS = ("weasyprint", "plutoprint")
MILEAGE = {"family": "ifta_mileage_by_vehicle", "layout": "spreadsheet"}
LOSS_RUN = {"family": "loss_run_external", "layout": "mainframe"}
CLAIMS = {"family": "claim_crosspage_multihop", "layout": "portal"}
POLICY = {"family": "policy_multihop_bop", "layout": "form"}
# One of each layout, at sizes that the standard suite has; and the same at sizes that Tesseract reads in minutes.
FULL = [
    MILEAGE | {"records": 2143},
    LOSS_RUN | {"records": 300},
    CLAIMS | {"records": 12},
    POLICY | {"records": 344},
]
SMALL = [
    MILEAGE | {"records": 900},
    LOSS_RUN | {"records": 150},
    CLAIMS | {"records": 4},
    POLICY | {"records": 80},
]
LONG = [MILEAGE | {"records": 4000}]


def work(function, *arguments, **environment):
    return measure(sys.executable, Path(__file__).with_name("_work.py"), function, *arguments, **environment)


def build(folder, documents, *options, jobs=1, **environment):
    """`longlist release` into folder/out. A folder that was used before still has its cache."""
    folder.mkdir(exist_ok=True)
    lines = (
        line
        for document in documents
        for line in ("[[documents]]", *(f"{key} = {json.dumps(value)}" for key, value in document.items()))
    )
    (folder / "suite.toml").write_text("\n".join(lines))
    command = ("release", folder / "suite.toml", "--out", folder / "out", *options)
    command += ("--jobs", jobs) if jobs else ()
    settings = {"XDG_CACHE_HOME": folder / "cache", "LONGLIST_CACHE_LIMIT": "5GB"}
    return measure(sys.executable, "-m", "longlist", *command, **settings, **environment)


def pages_of(folder):
    return json.loads((folder / "out/manifest.json").read_bytes())["total_pages"]


def megabytes_in(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def check_pages(name, pdfs, pages):
    if (found := int(work("count_pages", *pdfs).output)) != pages:
        sys.exit(f"{name} made {found} pages, not {pages}, so it is no baseline")


def stock(files, pages):
    work("add_fonts", *files)
    cost = work("weasyprint", *files)
    check_pages("stock WeasyPrint", [file.with_suffix(".pdf") for file in files], pages)
    return cost


def chromium(program, html, pages):
    pdf = html.with_name("chromium.pdf")
    options = ["--headless", "--disable-gpu", "--no-pdf-header-footer", "--disable-pdf-tagging"]
    options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += ["--no-sandbox"] if os.geteuid() == 0 else []  # It refuses to run as root otherwise.
    profile = f"--user-data-dir={html.with_name('profile')}"
    cost = measure(program, *options, profile, f"--print-to-pdf={pdf}", html.as_uri())
    check_pages("Chromium", [pdf], pages)
    return cost


def show(name, cost, note=""):
    print(f"  {name:<32}{cost}  {note}".rstrip())
    return cost


def judge(name, value, *, least=0, most=float("inf")):
    target = f"at least {least}" if least else f"at most {most}"
    print(f"  {name}: {value:.3g} ({target}: {'met' if least <= value <= most else 'MISSED'})")


def generating(folder):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    totals = dict.fromkeys((*RENDERERS, "stock", "chromium"), 0)
    for document in FULL:
        html = folder / f"{document['family']}.html"
        print(" {family}, {layout}, {records:,} records".format(**document))
        for renderer in reversed(RENDERERS):  # WeasyPrint's HTML is the one to keep.
            cost = work("generate", json.dumps(document), renderer, html, XDG_CACHE_HOME=folder / "cache")
            pages = int(cost.output.split()[-1])
            totals[renderer] += show(f"generate, {renderer}", cost, f"{pages} pages").cpu
        totals["stock"] += show("stock WeasyPrint", stock([html], pages)).cpu
        if browser:
            totals["chromium"] += show("headless Chromium", chromium(browser, html, pages)).cpu
    print(" all")
    judge("with WeasyPrint, times the cost of stock", totals["weasyprint"] / totals["stock"], most=1.2)
    judge("with PlutoPrint, times as fast as stock", totals["stock"] / totals["plutoprint"], least=5)
    if browser:
        print(
            f"  with PlutoPrint, times the cost of Chromium: {totals['plutoprint'] / totals['chromium']:.3g}"
        )
    else:
        print("  Chromium is not on the PATH, and was not measured")


def release(folder):
    costs = {}
    for renderer in RENDERERS:
        cost = build(folder / renderer, SMALL, "--renderer", renderer)
        sizes = (megabytes_in(folder / renderer / name) for name in ("out", "cache"))
        note = "{} pages, {:.1f} MB written, {:.1f} MB cached".format(pages_of(folder / renderer), *sizes)
        costs[renderer] = show(f"release, {renderer}", cost, note).cpu
    files = sorted((folder / "weasyprint/out/html").iterdir())
    baseline = show("stock WeasyPrint", stock(files, pages_of(folder / "weasyprint"))).cpu
    baseline += show("Tesseract", work("tesseract", *(file.with_suffix(".pdf") for file in files))).cpu
    judge("with WeasyPrint, times as fast", baseline / costs["weasyprint"], least=5)
    judge("with PlutoPrint, times as fast", baseline / costs["plutoprint"], least=8)


def long_document(folder, renderer="plutoprint"):
    costs = []
    for records in (2_500, 25_000):
        here = folder / str(records)
        cost = build(here, [MILEAGE | {"records": records}], "--ocr", "none", "--renderer", renderer)
        note = f"{pages_of(here)} pages, largest process {cost.largest:.0f} MB"
        costs.append(show(f"{records:,} records", cost, note))
    judge("times the CPU", costs[1].cpu / costs[0].cpu, most=12)
    judge("times the memory", costs[1].megabytes / costs[0].megabytes, most=2)


def many_documents(folder):
    costs = []
    for count in (5, 50):
        here, documents = folder / str(count), [MILEAGE | {"records": 200, "repeat": count}]
        cost = build(here, documents, "--ocr", "text_layer", "--renderer", "plutoprint")
        note = f"{pages_of(here)} pages, {megabytes_in(here / 'out'):.0f} MB written"
        costs.append(show(f"{count} documents", cost, note))
    judge("times the memory", costs[1].megabytes / costs[0].megabytes, most=1.2)


def again(folder, renderer="plutoprint"):
    # A copy of the package, so that a built-in family can be edited.
    package = shutil.copytree(Path(find_spec("longlist").origin).parent, folder / "src/longlist")

    def run(name):
        cost = build(folder, SMALL, "--renderer", renderer, PYTHONPATH=package.parent)
        reused = re.search(r"(\d+) of .* came from the cache", cost.output)
        rebuilt = len(SMALL) - (int(reused[1]) if reused else 0)
        return show(name, cost, f"{rebuilt} of {len(SMALL)} documents built").cpu, rebuilt

    (cold, _), (warm, _) = run("cold"), run("unchanged")
    with (package / "fixtures" / f"{LOSS_RUN['family']}.py").open("a") as file:
        file.write("# Edited.\n")
    _, rebuilt = run("one family edited")
    judge("unchanged, per cent of cold", 100 * warm / cold, most=5)
    print(f"  the edit rebuilt only that family: {'met' if rebuilt == 1 else 'MISSED'}")


def workers(folder, renderer="weasyprint"):
    for name, documents in (("a suite", SMALL), ("one document", LONG)):
        walls, checksums = [], set()
        for jobs in (1, 2):
            here = folder / f"{name} {jobs}"
            cost = build(here, documents, "--ocr", "none", "--renderer", renderer, jobs=jobs)
            note = f"{cost.wall:.1f} s of wall time, {cost.cpu / cost.wall:.2f} cores busy"
            walls.append(show(f"{name}, --jobs {jobs}", cost, note).wall)
            checksums.add((here / "out/DATA_CHECKSUMS.sha256").read_bytes())
        if len(checksums) > 1:
            sys.exit(f"{name}: two workers wrote other bytes than one")
        judge(f"{name}, times the throughput", walls[0] / walls[1], least=1.8)


ROWS = {
    "generating": generating,
    "release": release,
    "workers": workers,
    "long": long_document,
    "many": many_documents,
    "again": again,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", choices=ROWS, help="a row to measure; all by default")
    parser.add_argument("--renderer", choices=RENDERERS, help="another one for workers, long and again")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for name in options.only or ROWS:
        print(name)
        with tempfile.TemporaryDirectory(prefix="longlist-bench-") as folder:
            chosen = [options.renderer] if options.renderer and name in ("workers", "long", "again") else []
            ROWS[name](Path(folder), *chosen)


if __name__ == "__main__":
    main()
