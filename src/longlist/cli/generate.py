from pathlib import Path
from typing import Annotated

import typer

from longlist.cli._building import TIMEOUT, Jobs, Ocr, Out, Renderer, Seed, Timeout, build
from longlist.cli._designing import Issuers, Locale, Traits, pinned


def command(
    family: Annotated[str, typer.Argument(help="A family's name, a .py file or a JSON Schema file.")],
    *,
    out: Out,
    seed: Seed = None,
    records: Annotated[int | None, typer.Option(metavar="N", help="Exactly this many records.")] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|varied|FILE", help="A preset, a design drawn from the seed, or a design file."
        ),
    ] = None,
    traits: Traits = None,
    stressors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="a,b|none|all|every",
            help="Switches to turn on, in place of the family's usual ones. `all` is those that it lists, and "
            "`every` adds those that a family of your own does not.",
        ),
    ] = None,
    marks: Annotated[
        list[str] | None,
        typer.Option(
            metavar="a,b|none|all", help="Pen marks: corrections by hand, ticks, stamps and the like."
        ),
    ] = None,
    scan: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="clean, office, fax, photocopy or photo.")
    ] = None,
    locale: Locale = None,
    issuers: Issuers = None,
    ocr: Ocr = None,
    renderer: Renderer = "weasyprint",
    name: Annotated[str | None, typer.Option("--id", metavar="ID", help="The document's id.")] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own records, for a JSON Schema family.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The worksheet of --data that holds the records.")
    ] = None,
    dates: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="How --data writes dates, such as DD/MM/YY.")
    ] = None,
    jobs: Jobs = None,
    timeout: Timeout = TIMEOUT,
) -> None:
    """Make one document, with its answer, evidence and transcript."""
    from longlist.release.suite import Request, Suite
    from longlist.values.tabular.files import data_file

    options = {
        "id": name,
        "records": records,
        "layout": layout,
        "traits": pinned(traits),
        "stressors": stressors,
        "marks": marks,
        "scan": scan,
        "locale": locale,
        "issuers": issuers,
    }
    suite = Suite("generate", (Request(family, options, data_file(data, sheet, dates)),))
    build(suite, out, seed=seed, ocr=ocr, renderer=renderer, jobs=jobs, timeout=timeout, release=False)
