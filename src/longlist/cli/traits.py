import json
from typing import Annotated

import typer


def command(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List every trait of a design, and its values."""
    from dataclasses import asdict
    from itertools import groupby

    from longlist.generator.design.catalogue import catalogue

    if as_json:
        print(json.dumps([asdict(trait) for trait in catalogue()], indent=2))
        return
    for group, traits in groupby(catalogue(), key=lambda trait: trait.group):
        print(group.capitalize())
        for trait in traits:
            print(f"  {trait.name:<18}{trait.description}\n{'':<20}{trait.takes}")
        print()
