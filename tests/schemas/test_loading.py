import json
import re

import pytest
from helpers.json_schemas import INTEGER, NUMBER, TEXT, listing, record
from jsonschema import Draft7Validator

from longlist import Error
from longlist.generator.family.contract import contract
from longlist.generator.family.schema import record_schema

PART = record(sku=TEXT, quantity=INTEGER)
WRAPPER = record(parts=listing(PART))
MARKED = {**listing(PART), "x-records": True}


@pytest.mark.parametrize(
    ("schema", "target"),
    [
        (PART, "records"),
        (listing(PART), "records"),
        (WRAPPER, "parts"),
        (record(order=TEXT, tags=listing(TEXT), parts=listing(PART)), "parts"),
        (record(data=WRAPPER), "parts"),
        (record(notes=listing(record(text=TEXT)), parts={**listing(PART), "x-records": True}), "parts"),
        ({"$ref": "#/definitions/Order", "definitions": {"Order": WRAPPER}}, "parts"),
        ({**record(parts=listing({"$ref": "#/$defs/a~1b%20c"})), "$defs": {"a/b c": PART}}, "parts"),
        ({"allOf": [record(sku=TEXT), record(quantity=INTEGER)]}, "records"),
        ({"type": "json_schema", "json_schema": {"name": "o", "strict": True, "schema": WRAPPER}}, "parts"),
        (
            {"model": "m", "text": {"format": {"type": "json_schema", "name": "o", "schema": WRAPPER}}},
            "parts",
        ),
        ([{"type": "function", "function": {"name": "save", "parameters": WRAPPER}}], "parts"),
        ({"name": "save", "input_schema": WRAPPER}, "parts"),
        ({"responseSchema": {"type": "ARRAY", "items": {**PART, "type": "OBJECT"}}}, "records"),
        (json.dumps(WRAPPER), "parts"),
        (json.dumps(WRAPPER, indent=2).replace("\n", "\r\n").encode("utf-16"), "parts"),
        (json.dumps(WRAPPER).encode("utf-8-sig"), "parts"),
    ],
)
def test_the_record_is_found_wherever_it_is_kept(family_of, schema, target):
    family = family_of(schema)
    assert (family.name, family.target, list(family.record["properties"])) == (
        "my",
        target,
        ["sku", "quantity"],
    )


def test_an_object_with_a_list_can_be_marked_as_the_record(family_of):
    family = family_of({**record(order=TEXT, parts=listing(PART)), "x-records": True})
    assert list(family.record["properties"]) == ["order", "parts"]


def test_the_published_schema_is_flat_closed_and_described(family_of):
    schema = record(
        unitPrice={"anyOf": [{"type": "number", "minimum": 0}, {"type": "null"}], "default": None},
        grade={"$ref": "#/$defs/Grade", "description": "As marked."},
        side={"oneOf": [{"const": "L"}, {"const": "R"}]},
        legacy={"type": "INTEGER", "nullable": True, "minimum": 0, "exclusiveMinimum": True},
        memo={"type": "string", "x-faker": "word"},
        optional=["memo"],
    )
    assert family_of({**schema, "$defs": {"Grade": {"title": "G", "enum": ["A", "B"]}}}).record == {
        "type": "object",
        "additionalProperties": False,
        "required": ["unitPrice", "grade", "side", "legacy"],
        "properties": {
            "unitPrice": {"type": ["number", "null"], "minimum": 0, "description": "Unit price."},
            "grade": {"type": "string", "enum": ["A", "B"], "description": "As marked."},
            "side": {"type": "string", "enum": ["L", "R"], "description": "Side."},
            "legacy": {"type": ["integer", "null"], "exclusiveMinimum": 0, "description": "Legacy."},
            "memo": {"type": ["string", "null"], "description": "Memo."},
        },
    }


def test_a_schema_as_zod_writes_it_gives_valid_records(records_of):
    email = (
        r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$"
    )
    schema = record(
        email={"type": "string", "format": "email", "pattern": email},
        count={"type": "integer", "minimum": -(2**53) + 1, "maximum": 2**53 - 1},
        home=record(city=TEXT),
        work={"$ref": "#/properties/home"},
        nickname={"anyOf": [{"not": {}}, TEXT]},
        point={"type": "array", "items": [NUMBER, NUMBER], "minItems": 2, "maxItems": 2},
        optional=["nickname"],
    )
    records = records_of(schema)
    Draft7Validator(listing(schema["properties"]["email"])).validate([one["email"] for one in records])
    for one in records:
        Draft7Validator(schema).validate(one)
    assert all(0 < one["count"] < 100 and "@example." in one["email"] for one in records)
    assert {"nickname" in one for one in records} == {True, False}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (record(a={"not": TEXT}), '"a": no value was found that fits its "not"'),
        ({**PART, "if": {}, "then": False}, 'meets the "if", "then" of "records"'),
        (record(a={**listing(TEXT), "contains": TEXT}), '"contains" at #/properties/a'),
        (record(a={"type": "object", "additionalProperties": TEXT}), '"a" has no "properties"'),
        (record(a={"type": "array", "prefixItems": [TEXT, NUMBER]}), '"prefixItems" of "a"'),
        (record(child={"$ref": "#"}), "recursive (#)"),
        (
            {"$ref": "#/$defs/N", "$defs": {"N": record(n=listing({"$ref": "#/$defs/N"}))}},
            "recursive (#/$defs/N)",
        ),
        (record(a={"$ref": "address.json#/street"}), "remote (address.json#/street)"),
        (record(a={"$ref": "#/$defs/Gone"}), "leads nowhere (#/$defs/Gone)"),
        (record(a={"type": "strng"}), 'did you mean "string"'),
        (record(a="string"), '#/properties/a is "string", not a schema'),
        (record(a={"type": "string", "minLength": "3"}), "#/properties/a/minLength is not valid"),
        (record(a={"type": "string", "pattern": r"\p{L}+"}), '"pattern" at #/properties/a'),
        (record(a={"type": "string", "format": "binary"}), '"a": the "format" binary'),
        (
            record(a={"type": "integer", "minimum": 5, "maximum": 4}),
            '"a": no value was found that fits its "min',
        ),
        (record(a={"type": "string", "x-faker": "compny"}), 'did you mean "company"'),
        (record(a={"type": "string", "x-faker": "date_this_year"}), "reads the clock"),
        (record(a={"enum": ["東京"]}), '"a": "enum": no bundled font has'),
        (record({"東京": TEXT}), 'the heading of "東京": no bundled font has'),
        (record(a=MARKED, b=MARKED), '"a" and "b" are each marked "x-records"'),
        (listing(TEXT), "plain values"),
        ([{"sku": "A"}, {"sku": "B"}], "records go with --data"),
        (b'{"type": "object",\n}', "line 2, column 1 is not JSON"),
        (b"", "empty"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(family_of, schema, message):
    with pytest.raises(Error, match=rf"my\.schema\.json: .*{re.escape(message)}"):
        family_of(schema)


def test_the_lists_own_limits_bound_the_count(family_of):
    family = family_of(listing(PART, minItems=2, maxItems=30))
    assert (family.sizes, family.size) == (range(2, 31), 30)


def test_a_tuple_is_published_as_one_and_its_order_is_asked_for(family_of):
    family = family_of(record(sku=TEXT, size={"type": "array", "prefixItems": [NUMBER, NUMBER]}))
    assert record_schema(family)["properties"]["size"]["prefixItems"] == [NUMBER, NUMBER]
    assert "list of number, in the order printed" in contract(family)
