"""What extractors put around and beside an answer: citations, confidences and other metadata."""

import re
from typing import Any

from longlist.evaluate.shapes import Shape

UNWRAPPED = 'took each "value" out from among its citations or confidences'

_ABOUT_A_VALUE = re.compile(
    "meta|cita|confiden|score|ground|box|polygon|page|source|referen|reason|eviden|span|provenance|quote",
    re.IGNORECASE,
)
_ABOUT_AN_ANSWER = re.compile(
    "meta(data)?$|citations?$|confidences?|grounding|provenance|evidence|schema$|^usage$|^request$|^debug$",
    re.IGNORECASE,
)


def is_metadata(key: str) -> bool:
    """Whether a key names something about the answer. That often has the very shape of the answer."""
    return bool(_ABOUT_AN_ANSWER.search(key))


def bare(value: Any, shape: Shape) -> Any:
    """`value` with each cell such as `{"value": 5, "citations": []}` opened, or itself if it has none."""
    if isinstance(value, list) and shape.item:
        items = [bare(item, shape.item) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if not isinstance(value, dict):
        return value
    if "value" in value and _is_cell(value, shape):
        return bare(value["value"], shape)
    opened = {
        name: inner
        for name, item in value.items()
        if isinstance(item, (dict, list))
        and name in shape.fields
        and (inner := bare(item, shape.fields[name])) is not item
    }
    return value | opened if opened else value


def _is_cell(value: dict[str, Any], shape: Shape) -> bool:
    """Not where the schema itself asks for these keys, nor where the others may bear on the value, as a unit does."""
    if not shape.fields.keys().isdisjoint(value):
        return False
    return len(value) == 1 or any(_ABOUT_A_VALUE.search(key) for key in value)
