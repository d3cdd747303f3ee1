from typing import Annotated

import typer

from longlist.cli import _extracting as shared
from longlist.cli import _probing as probing
from longlist.cli._designing import Traits

_RECORDS = 200


def command(
    family: probing.Family,
    extractor: shared.Extractor,
    out: probing.Out,
    records: Annotated[
        int | None, typer.Option(metavar="N", help="Records in each document.", show_default="up to 200")
    ] = None,
    only: Annotated[
        str,
        typer.Option(
            metavar="a,b",
            help="Try just these switches, layouts, scans and traits; `traits` is all those.",
        ),
    ] = "",
    layout: probing.Layout = None,
    traits: Traits = None,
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
    """Print the same records plain, then with each switch, layout, scan or trait alone, and rank what hurts."""
    from longlist.probe import ablation
    from longlist.probe.lab import nearest_size

    lab = probing.lab(family, extractor, out, jobs, timeout, max_calls, renderer, ocr)
    count = nearest_size(lab.family, min(lab.family.size, _RECORDS)) if records is None else records
    base = probing.case(lab, seed, count, layout or lab.family.layouts[0], "none", None, traits)
    with lab.opened(fresh=fresh):
        result = ablation.ablate(lab, base, range(seed, seed + seeds), only.replace(",", " ").split())
        text, data, chart = ablation.as_text(result), ablation.as_json(result), ablation.as_chart(result)
        probing.report(lab, "ablate", text, data, chart, as_json=as_json)
    if not only:
        lab.say("To try the design's traits singly, name some in --only, or give --only traits.")
