from typing import Annotated

import typer

from longlist.cli import _extracting as shared
from longlist.cli import _probing as probing
from longlist.cli._designing import Issuers, Locale, Traits
from longlist.support.errors import Error

_LENGTHS = (10, 25, 50, 100, 200, 400, 800)


def command(
    family: probing.Family,
    extractor: shared.Extractor,
    out: probing.Out,
    records: Annotated[
        str | None, typer.Option(metavar="N,N...", help="The lengths to try.", show_default="10 to 800")
    ] = None,
    stressors: Annotated[str, typer.Option(metavar="a,b|none|all", help="Switches to turn on.")] = "none",
    layout: probing.Layout = None,
    traits: Traits = None,
    locale: Locale = None,
    issuers: Issuers = None,
    marks: probing.Marks = None,
    scan: probing.Scan = None,
    seed: probing.Seed = 0,
    seeds: probing.Seeds = 3,
    max_calls: probing.MaxCalls = probing.MAX_CALLS,
    jobs: shared.Jobs = 1,
    timeout: shared.Timeout = shared.TIMEOUT,
    renderer: probing.Renderer = "weasyprint",
    ocr: probing.Ocr = "local",
    fresh: shared.Fresh = False,
    as_json: shared.Json = False,
) -> None:
    """Measure recall, completeness and latency against list length, and find the effective length."""
    from longlist.probe import sweeping
    from longlist.probe.lab import Case, nearest_size

    lab = probing.lab(family, extractor, out, jobs, timeout, max_calls, renderer, ocr)

    def case(length: int) -> Case:
        chosen = layout or lab.family.layouts[0]
        return probing.case(lab, seed, length, chosen, stressors, scan, traits, marks, locale, issuers)

    tried = range(seed, seed + seeds)
    if records is None:
        lengths = [nearest_size(lab.family, n) for n in _LENGTHS]
        lengths = sweeping.long_enough(lab, case(lengths[-1]), tried, lengths)
    else:
        lengths = _lengths(records)
    base, *_ = map(case, lengths)
    with lab.opened(fresh=fresh):
        result = sweeping.sweep(lab, base, tried, lengths)
        text, data, chart = sweeping.as_text(result), sweeping.as_json(result), sweeping.as_chart(result)
        probing.report(lab, "sweep", text, data, chart, as_json=as_json)


def _lengths(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    # "1,000" would otherwise be the lengths 1 and 0.
    if not words or not all(word.isdecimal() and str(int(word)) == word for word in words):
        raise Error(f'--records is "{text}"; give whole numbers between commas, such as 50,200,1000')
    return [int(word) for word in words]
