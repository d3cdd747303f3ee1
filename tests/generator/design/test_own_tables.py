"""The switches that act on a hand-written table that cannot be rebuilt, here because of the rules in its cells."""

import pytest
from helpers.designed import produced

from longlist.authoring.effects import EFFECTS

SWITCHES = ("headerless_continuation", "orphan_last_row", "row_split_across_pages", "tight_columns")
OWN = """
<style>table { width: 100% } td { padding: 3pt 9pt } hr { margin: 0 }</style>
<table><tr><td>Oak Supply</td></tr></table>
{% for bin in records | by("bin") %}
<table class="own"><thead><tr><th>Code</th><th>Price</th></tr></thead>
  {% for r in bin %}
  <tr><td>{{ r.code }}</td><td>{{ r.price | money }}</td></tr>
  <tr><td>{{ r.name }}<hr></td><td>{{ r.bin }}</td></tr>
  {% endfor %}
</table>
{% endfor %}
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return produced(tmp_path_factory.mktemp("plain"), OWN, records=9)


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_switch_does_what_it_says(tmp_path, plain, switch):
    document = produced(tmp_path, OWN, records=9, switches=switch)
    holds, _ = EFFECTS[switch]
    assert switch in document.stressors
    assert holds(document, plain)
    assert not holds(plain, plain)
    assert "<table><tr><td>Oak Supply" in document.html


def test_a_long_table_takes_them_all_at_once(tmp_path):
    document = produced(tmp_path, OWN, records=60, switches=SWITCHES)
    assert set(SWITCHES) <= set(document.stressors)
    assert document.html.count("<thead>") == 3
    assert {item.record for item in document.evidence if item.page == document.pages} == {59}


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        (OWN, "its cells hold more than text"),
        (f"<table><tr><td>{OWN.replace('<hr>', '')}</td></tr></table>", "it stands inside a <td>"),
    ],
)
def test_a_table_that_cannot_be_rebuilt_says_why(tmp_path, caplog, template, reason):
    assert produced(tmp_path, template, records=6, switches="superseded_rows").stressors == ()
    assert f"takes few switches and no column traits, as {reason}" in caplog.text
