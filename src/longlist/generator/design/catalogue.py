"""Every trait, described for people and for the probes."""

import ast
import inspect
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from longlist.generator.design.definition import GROUPS
from longlist.generator.design.varied import MAKERS, choices


@dataclass(frozen=True)
class Trait:
    """`values` holds all of them where they can be listed, and otherwise those that `varied` draws."""

    name: str
    group: str
    description: str
    takes: str
    values: list[Any]

    @property
    def is_choice(self) -> bool:
        """Whether `values` are all that it takes."""
        return self.takes == _listed(self.values)


@cache
def catalogue() -> list[Trait]:
    traits = []
    for group in GROUPS:
        described = _docstrings(group)
        for name, schema in group.model_json_schema()["properties"].items():
            traits.append(_trait(name, group.__name__.lower(), described[name], schema))
    return traits


def _docstrings(group: type) -> dict[str, str]:
    """That of each field. Pydantic could read them, but would do so whenever a process starts."""
    (definition,) = ast.parse(inspect.getsource(group)).body
    return {
        ast.unparse(field.target): ast.literal_eval(following.value)
        for field, following in pairwise(ast.iter_child_nodes(definition))
        if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr)
    }


def _trait(name: str, group: str, description: str, schema: dict[str, Any]) -> Trait:
    schema = next((schema | one for one in schema.get("anyOf", ()) if "enum" in one), schema)  # may be unset
    values = schema.get("enum") or _drawn(name) or [schema["default"]]
    if schema.get("type") == "boolean":
        values, takes = [False, True], "false, true"
    elif "enum" in schema:
        takes = _listed(values)
    elif "maximum" in schema:
        takes = f"{schema.get('minimum', 0):g} to {schema['maximum']:g}"
    else:
        takes = "such as " + _listed(schema.get("examples") or values[:3])
    return Trait(name, group, " ".join(description.split()), takes, values)


def _listed(values: Iterable[Any]) -> str:
    """A value is quoted if it could not be seen, or told from the next, without."""
    texts = map(str, values)
    return ", ".join(text if text and "," not in text else json.dumps(text) for text in texts)


def _drawn(name: str) -> list[Any]:
    values = []
    for maker in MAKERS:
        for key, options in choices(maker).items():
            for option in options:
                traits = option if isinstance(option, dict) else {key: option}
                if name in traits and traits[name] not in values:
                    values.append(traits[name])
    return values
