"""A column whose printed value stands for a second field."""

import pytest
from helpers.toy import make
from pydantic import BaseModel, Field

from longlist import Fixture
from longlist.support.errors import CheckFailed, Error

BY_SIDE = """
{% set side = {"also": "amount", "unsigned": true, "places": 0, "total": true} %}
{{ table(records, ["code", column("spent", "Out", "number", **side), column("earned", "In", "number", **side)]) }}
"""


class Entry(BaseModel):
    code: str
    amount: int
    spent: int | None = Field(default=None, exclude=True)
    earned: int | None = Field(default=None, exclude=True)


def ledger(folder, template, *entries):
    return make(folder, template, records=len(entries), record=Entry, fixture=lambda *_: Fixture(entries))


def test_two_columns_give_an_amount_its_sign_and_have_their_own_totals(tmp_path):
    entries = [Entry(code="A", amount=-12, spent=-12), Entry(code="B", amount=70, earned=70)]
    doc = ledger(tmp_path, BY_SIDE, *entries, Entry(code="C", amount=-5, spent=-5))
    amounts = [item for item in doc.evidence if item.field == "amount"]
    assert [record["amount"] for record in doc.records] == [-12, 70, -5]
    assert [item.text for item in amounts] == ["12", "70", "5"]
    assert amounts[0].box[2] < amounts[1].box[0]
    (total,) = doc.decoys
    assert {part.field: part.text for part in total.fragments} == {"spent": "17", "earned": "70"}


def test_a_value_cannot_stand_for_one_that_differs(tmp_path):
    with pytest.raises(Error, match="differ, so one printed value cannot serve both"):
        ledger(tmp_path, BY_SIDE, Entry(code="A", amount=-12, spent=-13))


def test_an_empty_cell_stands_for_nothing(tmp_path):
    with pytest.raises(CheckFailed, match='never prints "amount"'):
        ledger(tmp_path, BY_SIDE, Entry(code="A", amount=-12))


def test_a_macro_is_refused_with_advice_that_works(tmp_path):
    template = '{% macro m(r) %}{% endmacro %}{{ table(records, ["code", column(SHOWN, also="amount")]) }}'
    entry = Entry(code="A", amount=70, earned=70)
    with pytest.raises(Error, match="name the field in place of the macro"):
        ledger(tmp_path, template.replace("SHOWN", "m"), entry)
    doc = ledger(tmp_path, template.replace("SHOWN", '"earned"'), entry)
    assert {item.field: item.text for item in doc.evidence} == {"code": "A", "amount": "70"}
