"""Short ways to write JSON Schemas."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "schemas"

TEXT, NUMBER, INTEGER, BOOLEAN = ({"type": name} for name in ("string", "number", "integer", "boolean"))
DATE = {"type": "string", "format": "date"}


def record(fields=None, /, optional=(), **named):
    fields = {**(fields or {}), **named}
    return {
        "type": "object",
        "properties": fields,
        "required": [name for name in fields if name not in optional],
    }


def listing(item, **limits):
    return {"type": "array", "items": item, **limits}


def nullable(field):
    return {"anyOf": [field, {"type": "null"}]}
