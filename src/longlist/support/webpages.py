"""The Jinja settings that the report, the ranking and the viewer share."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from longlist.support.display import counted, percent, printable


def page_templates(package: str) -> Environment:
    """The templates beside a package's code. They escape all text, and a misspelt name is an error."""
    environment = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=percent, counted=counted, printable=printable, thousands="{:,}".format, embedded=_embedded
    )
    return environment


def _embedded(data: Any) -> Markup:
    """JSON for a script element. With no "<" left in it, no value can close that."""
    return Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
