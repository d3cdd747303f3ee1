"""The `longlist` command. Each module here is one command, and imports its work only when run."""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from longlist.errors import Error


def main() -> None:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            app.command(module.name)(import_module(f"{__name__}.{module.name}").command)
    try:
        app()
    except Error as error:
        if os.environ.get("LONGLIST_TRACEBACK"):
            raise
        print(f"longlist: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
