import shlex
from pathlib import Path
from typing import Annotated

import typer


def command(
    name: Annotated[str, typer.Argument(help="The family's name, such as parts_orders.")],
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="SAMPLE.pdf",
            help="Write NAME.schema.json and NAME.design.toml instead, to print this PDF's table with invented values.",
        ),
    ] = None,
) -> None:
    """Write a small working family, NAME.py and NAME.html, to start from; or the twin of a sample PDF."""
    if like is not None:
        _twin(name, like)
        return

    from longlist.authoring.scaffold import write_scaffold

    files = write_scaffold(name)
    for file in files:
        typer.echo(file)
    typer.echo(f"Next: longlist check {files[0]}", err=True)


def _twin(name: str, sample: Path) -> None:
    from longlist.authoring.like.twin import write_twin

    twin = write_twin(name, sample)
    for file in (twin.schema, twin.design, twin.picture):
        typer.echo(file)
    command = ["longlist", "generate", str(twin.schema), "--layout", str(twin.design), "--out", "corpus"]
    lines = [
        f"Read {twin.rows} rows of {twin.columns} columns on page {twin.page} of {sample}.",
        *(["Not worked out:"] if twin.doubts else []),
        *(f"  - {doubt}" for doubt in twin.doubts),
        f"The title and headings are copied, and no cell. {twin.picture} shows the sample, so it is as private.",
        f"Next: {shlex.join(command)}",
    ]
    typer.echo("\n".join(lines), err=True)
