"""Where the pages break. To accept a change, run `python -m generator.test_page_breaks` in tests/."""

import json
import tempfile
import zlib
from pathlib import Path

import pytest
from helpers import toy

from longlist import families
from longlist.generator import pipeline
from longlist.generator.family.definition import LAYOUTS
from longlist.generator.markup.marks import marks_in

GOLDEN = Path(__file__).parents[1] / "golden_page_breaks.json"

TABLE = """
{{ table(records, ["code", "name", column("price", "Price", "money", total=true)], group="bin", key="code") }}
"""
CARDS_AND_PROSE = """
{{ cards(records[:50], ["bin", "code", "name", "price"], across=2) }}
{% call prose(columns=2) %}{% for r in records[50:] %}
<p>{{ r.code }} is a {{ r.name }}. {{ "It is counted every spring. " * 6 }}{{ r.bin }} has it at {{ r.price }}.</p>
{% endfor %}{% endcall %}
"""
CASES = {  # a template or a built-in family, and its switches
    "plain table": (TABLE, "none"),
    "stressed table": (TABLE, "all"),
    "cards and prose": (CARDS_AND_PROSE, "none"),
    "letterhead and free markup": ("bank_statement", "none"),
}


def pages(case, layout, folder):
    """For each page: its first and last record, and a checksum of which values it prints."""
    subject, switches = CASES[case]
    family = families.resolve(subject) if subject in families.BUILT_IN else toy.family(folder, subject)
    spec = pipeline.plan(
        family, seed=7, records=120, layout=layout, stressors=switches, renderer="plutoprint"
    )
    draft = pipeline.compose(family, spec)
    found = []
    for sheet in (sheet for part in draft.parts for sheet in part.html.split('<div class="page ')[1:]):
        claims = (claim for number in marks_in(sheet) for claim in draft.ledger.marks[number].claims)
        values = [(row, field) for field, rows in claims for row in rows if row < spec.records]
        checksum = zlib.crc32(repr(sorted(values)).encode())
        found.append(f"{values[0][0]} to {values[-1][0]}, {checksum:08x}" if values else "no record")
    return found


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("case", CASES)
def test_every_value_stays_on_its_page(case, layout, tmp_path):
    pinned = json.loads(GOLDEN.read_text())[f"{case}, {layout}"]
    assert len(pinned) > 1
    assert pages(case, layout, tmp_path) == pinned


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        pins = {
            f"{case}, {layout}": pages(case, layout, Path(folder)) for case in CASES for layout in LAYOUTS
        }
    GOLDEN.write_text(json.dumps(pins, indent=2) + "\n")
