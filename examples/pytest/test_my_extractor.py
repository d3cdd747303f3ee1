"""Run with `pytest examples/pytest`. Add `--runxfail` to see how a failure reads."""

import pytest
from my_extractor import extract

import longlist

known_fault = pytest.mark.xfail(reason="struck-out rows are read as records", strict=True)


@pytest.mark.parametrize(
    "stressors",
    ["none", "carried_forward,orphan_last_row", pytest.param("superseded_rows", marks=known_fault)],
)
def test_every_record_comes_back(stressors):
    # Rendered once, then read from the cache.
    doc = longlist.generate("ifta_mileage_by_vehicle", seed=7, records=40, stressors=stressors)
    result = longlist.score(doc, extract(doc.pdf))
    assert result.complete, result
