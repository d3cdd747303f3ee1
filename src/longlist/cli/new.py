from typing import Annotated

import typer


def command(name: Annotated[str, typer.Argument(help="The family's name, such as parts_orders.")]) -> None:
    """Write a small working family, NAME.py and NAME.html, to start from."""
    from longlist.authoring.scaffold import write_scaffold

    files = write_scaffold(name)
    for file in files:
        typer.echo(file)
    typer.echo(f"Next: longlist check {files[0]}", err=True)
