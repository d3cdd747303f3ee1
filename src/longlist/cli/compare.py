from pathlib import Path
from typing import Annotated

import typer

from longlist.cli import _extracting as shared
from longlist.support.errors import Error


def command(
    baseline_run: Annotated[Path, typer.Argument(help="The run to hold the other to.", show_default=False)],
    run: Annotated[Path, typer.Argument(help="A run on the same corpus.", show_default=False)],
    tolerance: Annotated[
        float, typer.Option(help="The drop to accept beyond noise, as a share: 0.005 is half a point.")
    ] = 0.0,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail on any newly broken record or new extra row.")
    ] = False,
    corpus: Annotated[
        Path | None, typer.Option(help="The corpus that was run.", show_default="where the runs found it")
    ] = None,
    as_json: shared.Json = False,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write Markdown.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
) -> None:
    """List the records newly broken and newly fixed between two runs; exit 1 on a regression."""
    import json

    from longlist.evaluate.compare import formats
    from longlist.evaluate.compare.comparison import compare

    comparison = compare(baseline_run, run, corpus=corpus, tolerance=tolerance, strict=strict)
    print(json.dumps(formats.as_json(comparison), indent=2) if as_json else formats.as_text(comparison))
    for path, render in ((markdown, formats.as_markdown), (junit, formats.as_junit)):
        if path:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(render(comparison), encoding="utf-8")
            except OSError as error:
                raise Error(f"{path}: cannot be written ({error.strerror}); name another file") from error
    if comparison.regression:
        raise typer.Exit(1)
