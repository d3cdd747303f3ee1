"""Schemas of whole documents: which list is the main one, and where everything is printed."""

import json
from random import Random

import pytest
from helpers.json_schemas import DATE, EXAMPLES, INTEGER, NUMBER, TEXT, listing, nullable, record
from jsonschema import Draft202012Validator

import longlist
from longlist.authoring.checks import Checks
from longlist.corpus.document import leaves
from longlist.generator import pipeline
from longlist.generator.family.definition import LAYOUTS
from longlist.release.contents import contradictions
from longlist.schemas import family_from_schema

PART = record(sku=TEXT, amount=NUMBER)
PARTS, MAP = listing(PART), {"type": "object", "additionalProperties": TEXT}
MARKED = {**PARTS, "x-records": True}


def proven(family, **options):
    document = pipeline.produce(family, pipeline.plan(family, renderer="plutoprint", **options))
    assert list(contradictions(document, family.target, None)) == []
    return document


def tops(document):
    """The page and the height at which each value outside the main list is first printed."""
    return {part.field: (part.page, round(part.box[1])) for part in reversed(document.other_evidence)}


@pytest.mark.parametrize(
    ("schema", "path"),
    [
        (record(orders=listing(record(parts=PARTS))), "orders"),
        (record(orders=listing(record(parts=MARKED))), "orders.parts"),
        (record(fees=MARKED, orders=listing(record(parts=MARKED))), "fees"),
        (record(fees=listing(record(a=NUMBER, b=NUMBER)), line_items=PARTS), "line_items"),
        (record(people=listing(record(a=TEXT, b=TEXT, c=TEXT)), stock=PARTS), "stock"),
        (record(items=listing(PART, maxItems=3), stock=PARTS), "stock"),
        (record(first=PARTS, second=PARTS), "first"),
    ],
)
def test_the_main_list_is_the_marked_one_or_follows_the_rule(family_of, schema, path):
    assert ".".join(family_of(schema).main_list) == path


@pytest.mark.parametrize(
    "schema",
    [
        {"name": "Parts", "anything": record(parts=PARTS)},
        {"parts": PARTS, "order": TEXT},
        {"properties": {"parts": {"type": "list", "required": True, "items": record(a={"type": "float"})}}},
    ],
)
def test_envelopes_and_loose_spellings_are_understood(family_of, schema):
    assert family_of(schema).main_list == ("parts",)


def test_what_has_no_fields_to_invent_is_left_out_or_empty_with_a_note(family_of, caplog):
    fields = {
        "tags": {**MAP, "propertyNames": TEXT},
        "children": listing({"$ref": "#"}),
        "scores": MAP,
        "extras": listing(MAP),
        "more": nullable(MAP),
        "memo": {"anyOf": [MAP, TEXT]},
    }
    schema = record(fields, parts=PARTS, optional=["tags", "children"])
    answer = proven(family_of(schema), records=3).answer
    Draft202012Validator(schema).validate(answer)
    assert {name: answer[name] for name in answer.keys() - {"parts", "memo"}} == {
        "scores": {},
        "extras": [],
        "more": None,
    }
    assert '"tags" is left out' in caplog.text
    assert '"children" is left out, as it contains itself' in caplog.text
    assert '"scores" is always empty' in caplog.text


def test_header_fields_stand_where_they_do_on_an_invoice(family_of):
    place = {"name": "Tern Foods", "street": "4 Mill Lane", "city": "Salem", "state": "OR", "zip": "97301"}
    answer = {
        "notes": "Leave at the gate.",
        "total_due": 33.0,
        "subtotal": 30.0,
        "terms": "Net 30",
        "bill_to": place,
        "ship_to_name": "Tern Depot",
        "invoice_number": "N-77",
        "vendor_name": "Oriel Supply",
        "lines": [{"sku": "A-1", "amount": 10.0}, {"sku": "B-2", "amount": 20.0}],
    }
    fields = {name: NUMBER if "total" in name else TEXT for name in answer}
    schema = record(fields, bill_to=record(dict.fromkeys(place, TEXT)), lines=PARTS)
    document = proven(family_of(schema, answer), layout="form", stressors="none")
    top = tops(document) | {"row": (1, round(document.evidence[0].box[1]))}
    order = [
        "vendor_name",
        "invoice_number",
        "bill_to.name",
        "bill_to.street",
        "bill_to.city",
        "terms",
        "row",
    ]
    order += ["subtotal", "notes"]
    assert sorted(order, key=top.get) == order
    assert top["ship_to_name"] == top["bill_to.name"]
    assert top["bill_to.zip"] == top["bill_to.city"]
    assert "The letterhead gives `vendor_name`" in document.contract
    assert document.decoys == ()  # The table has no total of its own beside the subtotal.


def test_an_absent_issuer_is_not_replaced_by_an_invented_one(family_of):
    answer = {"vendor": None, "lines": [{"sku": "A-1", "amount": 10.0}]}
    family = family_of(record(vendor=nullable(TEXT), lines=PARTS), answer)
    context = pipeline.truth(family, pipeline.plan(family)).context
    assert (context["issuer"], context["contact"]) == ("", [])


def test_three_levels_print_as_groups_with_subtotals():
    file = EXAMPLES / "portfolio.schema.json"
    document = proven(family_from_schema(file), records=16, layout="portal")
    Draft202012Validator(json.loads(file.read_text())).validate(document.answer)
    buildings = [one for region in document.answer["regions"] for one in region["buildings"]]
    assert len(document.records) == 16
    assert [decoy.values["monthly_rent"] for decoy in document.decoys if decoy.kind == "subtotal"] == [
        pytest.approx(sum(tenant["monthly_rent"] for tenant in one["tenants"])) for one in buildings
    ]
    assert longlist.score(document, document.answer).complete


def test_fields_may_have_the_names_that_nesting_uses(family_of):
    rows = [{"_parent": "a", "_number": 7}, {"_parent": "b", "_number": 9}]
    item = record(_parent=TEXT, _number=INTEGER)
    assert proven(family_of(listing(item), rows)).records == rows
    inner = record(_parent=record(name=TEXT), _parent_=TEXT, _number=INTEGER)
    own = [{"_parent": {"name": f"Own {n}"}, "_parent_": "c", "_number": 5} for n in (1, 2)]
    twins = [{"name": "x", "_number": 4, "rows": own}, {"name": "x", "_number": 4, "rows": own[:1]}]
    schema = listing(record(name=TEXT, _number=INTEGER, rows=listing(inner)))
    assert proven(family_of(schema, twins)).records == twins


LOT = record(lot=TEXT, weight=NUMBER, packed=nullable(DATE))
CRATE = record(
    name=nullable(TEXT), lots={**listing(LOT), "x-records": True}, seals=listing(record(seal=INTEGER))
)
CARGO = record(
    voyage=TEXT,
    holds=listing(record(name=TEXT, stowage=record(crates=listing(CRATE)))),
    fees=PARTS,
    refunds=PARTS,
)


def cargo(random):
    """Parents that are alike, nameless or childless, and sibling lists that share keys."""

    def some(make, least=0):
        return [make() for _ in range(random.randint(least, 3))]

    def lot():
        packed = random.choice([None, "2025-03-04"])
        return {"lot": random.choice("KLM"), "weight": random.randint(-9, 99) + 0.5, "packed": packed}

    def crate():
        name = random.choice([None, "Teak", "Teak", "Pine"])
        return {"name": name, "lots": some(lot, 0 if name else 1), "seals": some(lambda: {"seal": 7})}

    def parts():
        return [{"sku": sku, "amount": random.randint(1, 9) + 0.25} for sku in "PQR"[: random.randint(0, 3)]]

    holds = some(lambda: {"name": random.choice(["Fore", "Aft"]), "stowage": {"crates": some(crate)}}, 1)
    holds.append(
        {"name": "Aft", "stowage": {"crates": [{"name": "Oak", "lots": [lot(), lot()], "seals": []}]}}
    )
    return {"voyage": "V-19", "holds": holds, "fees": parts(), "refunds": parts()}


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(2, 24))]
)
def test_awkward_nesting_is_proven_under_every_switch(family_of, seed):
    answer = cargo(Random(seed))
    family = family_of(CARGO, answer)
    left_out = {"rotated_pages", "long_range_evidence", *(["vertical_merges"] if seed % 3 else [])}
    switches = [name for name in family.stressors if name not in left_out]
    document = proven(family, seed=seed, layout=LAYOUTS[seed % 4], stressors=switches)
    assert document.answer == answer
    printed = {(line.record, line.field) for line in document.evidence} | set(tops(document))
    assert len(printed) == len(list(leaves(answer)))


@pytest.mark.exhaustive
def test_the_example_passes_the_contract():
    checks = Checks(family_from_schema(EXAMPLES / "portfolio.schema.json"), renderer="plutoprint")
    assert {check: problems for check in checks.all if (problems := checks.run(check))} == {}


@pytest.mark.parametrize("layout", ["mainframe", "portal"])
def test_totals_end_at_the_right_margin_one_to_a_line(family_of, layout):
    rows = listing(record(description=TEXT, amount=NUMBER))
    given = {"items": [{"description": "Hinge", "amount": 1234.5}], "tax": 7.25, "total": 1241.75}
    family = family_of(record(items=rows, tax=NUMBER, total=NUMBER), given)
    spec = pipeline.plan(family, layout=layout, stressors="none", renderer="plutoprint")
    document = pipeline.produce(family, spec)
    tax, total = (
        next(one.box for one in document.other_evidence if one.field == name) for name in ("tax", "total")
    )
    assert tax[2] == pytest.approx(total[2], abs=1)
    assert total[2] > 540
    assert total[1] - tax[1] < 2.5 * (tax[3] - tax[1])
