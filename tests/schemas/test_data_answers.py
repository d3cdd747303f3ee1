"""Whole answers, from JSON and from tables."""

import json
import re

import pytest
from helpers.json_schemas import DATE, INTEGER, NUMBER, TEXT, listing, record
from helpers.workbooks import workbook

import longlist
from longlist import Error
from longlist.schemas import data, loading
from longlist.values.tabular.files import DataFile

BOXES = {**listing(record(name=TEXT, kilos=NUMBER)), "x-records": True}
SCHEMA = record(
    voyage=TEXT,
    ship=record(name=TEXT, sailed=DATE),
    holds=listing(record(name=TEXT, deck=INTEGER, pallets=listing(record(tag=TEXT, boxes=BOXES)))),
    crew=listing(record(name=TEXT, rank=TEXT)),
)
TEA, RICE, SALT = ({"name": name, "kilos": kilos} for name, kilos in (("Tea", 2), ("Rice", 5), ("Salt", 1)))
ANSWER = {
    "voyage": "V-9",
    "ship": {"name": "Tern", "sailed": "2024-05-20"},
    "holds": [
        {"name": "Fore", "deck": 1, "pallets": [{"tag": "P1", "boxes": [TEA, SALT]}]},
        {"name": "Aft", "deck": 2, "pallets": [{"tag": "P1", "boxes": [RICE]}, {"tag": "P2", "boxes": []}]},
    ],
    "crew": [{"name": "Ada", "rank": "Mate"}],
}
BOX_ROWS = [["Fore", "P1", "Tea", 2], ["Aft", "P1", "Rice", 5], ["Fore", "P1", "Salt", 1]]
SHEETS = {
    "Cargo": [["Hold", "Pallet tag", "Name", "Kilos"], *BOX_ROWS, ["Total", None, None, 8]],
    "Crew": [["name", "rank"], ["Ada", "Mate"]],
    "Pallets": [["holds.name", "tag"], ["Fore", "P1"], ["Aft", "P1"], ["Aft", "P2"]],
    "Sheet4": [["name", "deck"], ["Fore", 1], ["Aft", 2]],
    "Trip": [["Field", "Value"], ["Voyage:", "V-9"], ["Ship name", "Tern"], ["Sailed", "20 May 2024"]],
}


@pytest.fixture
def given(tmp_path):
    def read(content, schema=SCHEMA):
        (tmp_path / "s.json").write_text(json.dumps(schema))
        text = json.dumps(content) if isinstance(content, dict | list) else content
        (tmp_path / "data").write_bytes(text.encode() if isinstance(text, str) else text)
        return data.read(DataFile(tmp_path / "data"), loading.load(tmp_path / "s.json"))

    return read


@pytest.mark.parametrize(
    "content",
    [
        ANSWER,
        workbook(SHEETS),
        workbook({**SHEETS, "Trip": [["voyage", "ship.name", "ship.sailed"], ["V-9", "Tern", "2024-05-20"]]}),
    ],
    ids=["json", "header down", "header across"],
)
def test_a_whole_answer_is_read(given, content):
    found = given(content)
    assert found.answer == ANSWER
    assert found.records == [TEA, SALT, RICE]


def test_one_table_may_repeat_its_parents_on_each_row(given, caplog):
    rows = "Fore,1,P1,Tea,2\nAft,2,P1,Rice,5\nAft,2,P2,,\nFore,1,P1,Salt,1\n"
    found = given("Hold name,Deck,Tag,Name,Kilos\n" + rows)
    assert found.answer == {"holds": ANSWER["holds"]}
    assert list(found.asked.root["properties"]) == ["holds"]
    assert 'does not give "voyage", "ship", "crew"' in caplog.text


def test_a_list_without_a_sheet_is_not_taken_for_an_empty_one(given):
    found = given(workbook({name: rows for name, rows in SHEETS.items() if name != "Crew"}))
    assert list(found.answer) == list(found.asked.root["properties"]) == ["voyage", "ship", "holds"]
    assert given(workbook({**SHEETS, "Crew": [["name", "rank"]]})).answer["crew"] == []


def test_a_field_that_both_lists_have_may_be_the_link(given):
    schema = record(
        orders=listing(record(order_id=INTEGER, lines=listing(record(order_id=INTEGER, sku=TEXT))))
    )
    book = workbook({"orders": [["order_id"], [1], [2]], "lines": [["order_id", "sku"], ["2", "B"]]})
    assert given(book, schema).answer["orders"] == [
        {"order_id": 1, "lines": []},
        {"order_id": 2, "lines": [{"order_id": 2, "sku": "B"}]},
    ]


def test_lists_of_one_shape_are_told_apart_by_their_sheets_names(given):
    schema = record(**dict.fromkeys(("debits", "credits"), listing(record(memo=TEXT, amount=NUMBER))))
    book = {name: [["memo", "amount"], [name, 1]] for name in ("Credits", "Debits")}
    assert given(workbook(book), schema).answer["credits"] == [{"memo": "Credits", "amount": 1}]
    with pytest.raises(Error, match='"Out" could hold "debits" or "credits"'):
        given(workbook({"Out": book["Debits"]}), schema)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (
            {"Pallets": [["Hold", "tag"], ["Mid", "P1"]]},
            'sheet "Pallets", row 2: none of "holds" has "name" "Mid"',
        ),
        ({"Pallets": [["Hold", "tag"], ["Aft", "P1"], [None, "P2"]]}, 'row 3: "holds" is empty'),
        ({"Cargo": [["tag", "name", "kilos"], ["P1", "Tea", 2]]}, '2 of "holds.pallets" have "tag" "P1"'),
        ({"Cargo": [["name", "kilos"], ["Tea", 2]]}, 'add one, such as "holds.pallets.tag"'),
        ({"Crew": [["name", "rank"], ["Ada", None]]}, 'sheet "Crew", row 2: "rank" is empty, but required'),
        ({"Trip": [["Voyage", "V-9"], ["Sailed", "soon"]]}, 'sheet "Trip": "ship.sailed" is "soon"'),
    ],
)
def test_a_fault_is_refused_with_its_sheet_and_row(given, changed, message):
    with pytest.raises(Error, match=re.escape(message)):
        given(workbook(SHEETS | changed))


def test_every_part_of_a_json_answer_is_checked(given):
    with pytest.raises(Error, match=r'"crew\.0\.rank" is 3, against "type"'):
        given({**ANSWER, "crew": [{"name": "Ada", "rank": 3}]})
    with pytest.raises(Error, match='no field "voyages"; '):
        given({**ANSWER, "voyages": "V-9"})


def test_a_repeat_in_a_unique_list_names_both_rows(given):
    with pytest.raises(Error, match="row 4: the record repeats row 2"):
        given("tag\nA\nB\nA\n", {**listing(record(tag=TEXT)), "uniqueItems": True})


def test_a_workbook_s_answer_is_the_document_s(family_of):
    assert longlist.generate(family_of(SCHEMA, workbook(SHEETS)), renderer="plutoprint").answer == ANSWER
