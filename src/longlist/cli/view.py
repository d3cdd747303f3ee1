import sys
from pathlib import Path
from typing import Annotated

import typer

from longlist.support.display import counted


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A corpus or a release.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder to write. By default, release gets release-view."),
    ] = None,
) -> None:
    """Write a static site that shows each page, with the evidence for each record."""
    from longlist.cli._progress import progress
    from longlist.corpus.reader import load
    from longlist.viewer import site

    corpus = load(folder)
    out = out or site.beside(folder)
    with progress("Pages", sum(map(site.weight, corpus.instances))) as advance:
        shown = site.write(corpus, out, advance)
    for kind in ("PDF", "transcript"):
        if lacking := sum(kind in one.absent for one in shown):
            print(
                f"{folder}: no {kind} for {lacking:,} of {counted(len(shown), 'document')}", file=sys.stderr
            )
    print(out / "index.html")
