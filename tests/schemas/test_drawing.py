import json
import os
import re
import subprocess
import sys

import pytest
from helpers.json_schemas import BOOLEAN, DATE, INTEGER, NUMBER, TEXT, listing, nullable, record
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, FormatChecker

from longlist import Error
from longlist.generator import pipeline

NAMES = st.sampled_from(
    [
        "id",
        "orderNo",
        "name",
        "email",
        "city",
        "state",
        "amount",
        "quantity",
        "unit_price",
        "year",
        "notes",
        "type",
        "due_date",
        "x",
        "a.b",
        "items",
    ]
)
PATTERNS = [
    r"^[A-Z]{2}-\d{4}$",
    r"^\d{5}(-\d{4})?$",
    r"^[^\s,]+$",
    r"(ab|cd)+",
    r"^\$\d+\.\d\d$",
    r"^\w+ .+$",
]


@st.composite
def bounded_numbers(draw):
    step = draw(st.sampled_from([None, 1, 5, 0.25, 0.01]))
    low, span = draw(st.integers(-(10**6), 10**6) | st.integers(-3, 3)), draw(st.integers(12, 10**5))
    limits = {
        draw(st.sampled_from(["minimum", "exclusiveMinimum", None])): low,
        draw(st.sampled_from(["maximum", "exclusiveMaximum", None])): low + span,
        step and "multipleOf": step,
    }
    limits.pop(None, None)
    return {"type": draw(st.sampled_from(["number", "integer"])), **limits}


@st.composite
def objects(draw, inner):
    fields = draw(st.dictionaries(NAMES, inner, min_size=1, max_size=5))
    return record(fields, optional=draw(st.lists(NAMES, max_size=6)))


SCALARS = st.one_of(
    bounded_numbers(),
    st.sampled_from([TEXT, NUMBER, INTEGER, BOOLEAN, DATE, {}, {"const": "K"}, {"enum": ["a", 2, None]}]),
    st.builds(
        lambda low, span: {**TEXT, "minLength": low, "maxLength": low + span}, *[st.integers(1, 70)] * 2
    ),
    st.sampled_from(PATTERNS).map(lambda pattern: {**TEXT, "pattern": pattern}),
    st.sampled_from(["email", "uuid", "date-time", "ipv4", "ipv6"]).map(
        lambda name: {**TEXT, "format": name}
    ),
    st.just({"type": ["string", "number", "null"]}),
)
FIELDS = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        inner.map(nullable),
        objects(inner),
        st.builds(lambda item, least: listing(item, minItems=least, maxItems=3), inner, st.integers(0, 2)),
    ),
    max_leaves=4,
)
QUICK = {
    "derandomize": True,
    "deadline": None,
    "database": None,
    "suppress_health_check": list(HealthCheck),
    "phases": [Phase.generate],
}


def sweep(few, many):
    return pytest.mark.parametrize("examples", [few, pytest.param(many, marks=pytest.mark.exhaustive)])


@sweep(10, 40)
def test_records_are_valid_against_any_schema_and_its_published_form(family_of, examples):
    @settings(max_examples=examples, **QUICK)
    @given(objects(FIELDS), st.integers(0, 99))
    def check(schema, seed):
        family = family_of(listing(schema, maxItems=15))
        records = pipeline.truth(family, pipeline.plan(family, records=15, seed=seed)).records
        for one in (schema, family.record):
            Draft202012Validator(listing(one), format_checker=FormatChecker()).validate(records)

    check()


@sweep(3, 8)
def test_any_schema_prints_and_is_proven_under_all_its_switches(family_of, examples):
    @settings(max_examples=examples, **QUICK)
    @given(objects(FIELDS), st.integers(0, 99))
    def check(schema, seed):
        family = family_of(listing(schema))
        spec = pipeline.plan(family, records=6, seed=seed, stressors="all", renderer="plutoprint")
        assert {item.record for item in pipeline.produce(family, spec).evidence} == set(range(6))

    check()


@pytest.mark.parametrize(
    ("name", "field", "form"),
    [
        ("contactEmail", TEXT, r"[a-z.]+@example\.(com|net|org)"),
        ("phone_number", TEXT, r"\(\d{3}\) 555-01\d\d"),
        ("phone", {**TEXT, "pattern": r"^\+\d+$"}, r"\+1\d{3}55501\d\d"),
        ("f1", {**TEXT, "description": "Postal code of the site"}, r"\d{5}"),
        ("f2", {**TEXT, "description": "When it shipped, as DD.MM.YYYY"}, r"[0-3]\d\.[01]\d\.202\d"),
        ("date", {**TEXT, "pattern": r"^\d{2}/\d{2}/\d{4}$"}, r"(0\d|1[0-2])/[0-3]\d/202\d"),
        ("invoice_number", TEXT, r"INV-\d{6}"),
        ("lot", {**TEXT, "examples": ["L/2041-7"]}, r"L/\d{4}-\d"),
        ("p", {**TEXT, "pattern": r"^(?=.*\d)[A-Z0-9]{8}$"}, r"(?=.*\d)[A-Z0-9]{8}"),
        ("c", {**TEXT, "pattern": r"^X\d{30,}$"}, r"X\d{30,}"),
        ("state", {**TEXT, "minLength": 3}, r"[A-Z][A-Za-z ]{3,}"),
        ("model_year", INTEGER, r"20[012]\d"),
        ("longitude", NUMBER, r"-(7|8|9|1[012])\d\.\d{1,4}"),
        ("price", NUMBER, r"\d{1,3}\.\d\d?"),
        ("email", {**TEXT, "x-faker": {"bothify": {"text": "Q-##"}}}, r"Q-\d\d"),
        ("a", {**TEXT, "x-faker": "location.countryCode"}, r"[A-Z]{2}"),
    ],
)
def test_values_suit_the_format_name_and_description(records_of, name, field, form):
    values = {str(one[name]) for one in records_of(record({name: field}))}
    assert len(values) > 5
    assert [value for value in values if not re.fullmatch(form, value)] == []


def test_the_fields_of_a_record_agree(records_of):
    schema = record(
        last_name=TEXT, email=TEXT, start_date=DATE, end_date=DATE, qty=INTEGER, price=NUMBER, total=NUMBER
    )
    for one in records_of(schema):
        assert one["total"] == pytest.approx(one["qty"] * one["price"])
        assert one["start_date"] < one["end_date"]
        assert (
            not one["last_name"].isascii() or re.sub("[^a-z]", "", one["last_name"].lower()) in one["email"]
        )


def test_a_mixed_list_has_records_of_each_kind(records_of):
    kinds = [record(kind={"const": "fee"}, amount=NUMBER), record(kind={"const": "note"}, text=TEXT)]
    records = records_of(listing({"oneOf": kinds}))
    assert {(one["kind"], *one) for one in records} == {("fee", "kind", "amount"), ("note", "kind", "text")}


def test_unique_items_are_unique_or_too_few(records_of):
    schema = listing(record(n={"type": "integer", "minimum": 1, "maximum": 20}), uniqueItems=True)
    assert len({one["n"] for one in records_of(schema, count=15)}) == 15
    with pytest.raises(Error, match="too few different values"):
        records_of(schema, count=21)


def test_text_from_a_pattern_does_not_depend_on_the_hash_seed(tmp_path):
    file = tmp_path / "codes.json"
    file.write_text(json.dumps(record(a={**TEXT, "pattern": r"^#[^a-f]{5}\W$"})))
    command = [sys.executable, "-m", "longlist.authoring.determinism", str(file), "5"]
    first, second = (subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": n}) for n in "12")
    assert first == second
