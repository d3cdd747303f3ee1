import pytest
from helpers.json_schemas import NUMBER, TEXT, listing, nullable, record
from jsonschema import Draft7Validator, Draft202012Validator

from longlist import Error

OPTIONAL = ("check_number", "bank", "card_number")
PAYMENT = record(
    method={"enum": ["check", "card"]}, fee=NUMBER, **dict.fromkeys(OPTIONAL, TEXT), optional=OPTIONAL
)
BY_METHOD = {
    "if": {"properties": {"method": {"const": "check"}}},
    "then": {"required": ["check_number"], "properties": {"card_number": False}},
    "else": {"required": ["card_number"], "not": {"required": ["check_number"]}},
}


@pytest.mark.parametrize(
    ("condition", "draft"),
    [
        (BY_METHOD, Draft202012Validator),
        ({"allOf": [BY_METHOD, {"if": {}, "then": {"required": ["bank"]}}]}, Draft202012Validator),
        ({"dependentRequired": {"check_number": ["bank"]}}, Draft202012Validator),
        (
            {"dependencies": {"check_number": ["bank"], "bank": {"required": ["card_number"]}}},
            Draft7Validator,
        ),
    ],
)
def test_rows_meet_their_conditions_on_either_side(records_of, condition, draft):
    schema = listing({**PAYMENT, **condition})
    records = records_of(schema, count=80)
    draft(schema).validate(records)
    assert {one["method"] for one in records} == {"check", "card"}


def test_a_header_leaves_out_one_of_two_fields_that_exclude_each_other(invented):
    schema = record(
        iban=TEXT, card_number=TEXT, rows=listing(record(fee=NUMBER)), optional=["iban", "card_number"]
    )
    answer = invented({**schema, "not": {"required": ["iban", "card_number"]}})
    assert len(answer.keys() & {"iban", "card_number"}) == 1


def test_not_rules_out_values_and_leaves_null_alone(invented):
    rows = invented(
        record(
            side={"enum": ["a", "b", "c"], "not": {"const": "b"}},
            color=nullable({**TEXT, "not": {"pattern": "^B"}}),
        ),
        count=60,
    )
    assert {one["side"] for one in rows} == {"a", "c"}
    assert {one["color"] for one in rows} == {None, "White", "Silver", "Gray", "Red", "Green"}


def test_given_records_are_held_to_the_conditions(family_of):
    with pytest.raises(Error, match='"check_number" is empty, but required'):
        family_of(listing({**PAYMENT, **BY_METHOD}), [{"method": "check", "fee": 2}])
