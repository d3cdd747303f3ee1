"""A family's JSON Schema: flat, closed and described, because extractors stumble on `$ref` and `anyOf`."""

from collections.abc import Mapping
from typing import Any

from pydantic import PydanticUserError, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from longlist.generator.family.definition import Family
from longlist.support.errors import Error

Schema = dict[str, Any]


class _DecimalsAsNumbers(GenerateJsonSchema):
    def decimal_schema(self, schema: Any) -> Schema:
        return {"type": "number"}

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value


def answer_schema(family: Family) -> Schema:
    """The schema of the whole answer: the family's own, or else an object that holds the list."""
    heading = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": family.name}
    if family.answer is not None:
        return heading | _schema_of(family, "answer")
    return {
        **heading,
        "type": "object",
        "properties": {
            family.target: {
                "type": "array",
                "description": "Every record in the document that counts.",
                "items": record_schema(family),
            }
        },
        "required": [family.target],
        "additionalProperties": False,
    }


def record_schema(family: Family) -> Schema:
    return _schema_of(family, "record")


def is_one_list(schema: Schema) -> bool:
    """Whether an answer's schema describes a list and nothing beside it."""
    return ["items" in field for field in schema.get("properties", {}).values()] == [True]


def _schema_of(family: Family, attribute: str) -> Schema:
    model = getattr(family, attribute)
    if isinstance(model, Mapping):
        return dict(model)
    try:
        schema = TypeAdapter(model).json_schema(mode="serialization", schema_generator=_DecimalsAsNumbers)
        return _flat(schema, schema.get("$defs", {}))
    except (PydanticUserError, RecursionError) as error:
        raise Error(
            f"{family.name}: `{attribute}` must be a pydantic model that does not contain itself"
        ) from error


def _flat(schema: Schema, definitions: Mapping[str, Schema]) -> Schema:
    if "$ref" in schema:
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        return _flat({**definitions[schema["$ref"].rpartition("/")[2]], **rest}, definitions)
    # A default would tempt an extractor to emit a value that the page does not print.
    flat = {
        key: value
        for key, value in schema.items()
        if key not in ("$defs", "title", "default", "discriminator")
    }
    if options := flat.pop("anyOf", None) or flat.pop("oneOf", None):
        branches = [_flat(option, definitions) for option in options]
        values = [branch for branch in branches if branch.get("type") != "null"]
        if len(values) > 1 or "type" not in values[0]:
            return {"anyOf": branches, **flat}
        flat = {**values[0], **flat, "type": [values[0]["type"], "null"]}
        if "const" in flat:
            flat["enum"] = [flat.pop("const")]
        if "enum" in flat:
            flat["enum"] = [*flat["enum"], None]
        return flat
    if "items" in flat:
        flat["items"] = _flat(flat["items"], definitions)
    if "properties" in flat:
        flat["properties"] = {name: _flat(item, definitions) for name, item in flat["properties"].items()}
        flat.update(required=list(flat["properties"]), additionalProperties=False)
    return flat
