"""`x-column` decides how a field is printed."""

import json

import pytest

import longlist
from longlist.support.errors import Error


def generate(tmp_path, **fields):
    record = {"type": "object", "properties": fields, "required": list(fields)}
    (file := tmp_path / "rows.json").write_text(json.dumps({"type": "array", "items": record}))
    return longlist.generate(file, records=8, layout="form", renderer="plutoprint")


def test_a_field_is_printed_as_its_schema_says(tmp_path):
    document = generate(
        tmp_path,
        note={"type": "string", "x-column": {"beneath": True}},
        day={"type": "string", "format": "date", "x-column": {"dates": "YYYY.MM.DD"}},
        amount={"type": "integer", "minimum": 1, "maximum": 9, "x-column": {"symbol": "€", "places": 3}},
        memo={"type": ["string", "null"], "x-column": {"absent": 1}},
    )
    first = document.records[0]
    assert f"€{first['amount']}.000" in document.html
    assert first["day"].replace("-", ".") in document.html
    assert "Note:" in document.html
    assert '<tr class="total' not in document.html
    assert {record["memo"] for record in document.records} == {None}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("wide", "should be an object"),
        ({"place": 2}, 'did you mean "places"'),
        ({"absent": 7}, 'has "absent" wrong'),
        ({"dates": "MM/YYYY"}, "do not give a whole date"),
    ],
)
def test_a_bad_one_is_refused_by_name(tmp_path, given, cause):
    with pytest.raises(Error, match=f'"x-column" of "day".*{cause}'):
        generate(tmp_path, day={"type": "string", "x-column": given})
