"""`longlist new` and `longlist check`, with the mistakes that authors make."""

import re
import subprocess
import sys

import pytest
from helpers import toy

from longlist import families
from longlist.authoring import shortcuts
from longlist.authoring.checks import Checks
from longlist.authoring.effects import EFFECTS
from longlist.authoring.scaffold import write_scaffold
from longlist.generator.family.stressors import SWITCHES
from longlist.support.errors import Error


@pytest.fixture
def files(tmp_path):
    return write_scaffold(str(tmp_path / "shipments"))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def line_of(file, text):
    return next(n for n, line in enumerate(file.read_text().splitlines(), 1) if text in line)


def run(files, check):
    return "\n".join(
        Checks(families.resolve(files[0]), renderer="plutoprint", reference=str(files[0])).run(check)
    )


def test_the_scaffold_is_short_and_never_overwrites(files):
    assert sum(len(file.read_text().splitlines()) for file in files) < 80
    with pytest.raises(Error, match="already exists"):
        write_scaffold(str(files[0]))


@pytest.mark.parametrize("name", ["my-family", "2nd", "json", "class", "ifta_mileage_by_vehicle"])
def test_an_unusable_name_is_refused(tmp_path, name):
    with pytest.raises(Error, match=name):
        write_scaffold(str(tmp_path / name))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("new", "problem"),
    [
        ("date.today()", "the clock"),
        ('source.fake.date_between("-1y")', "the clock"),
        (
            'date(2024, 1, 1) + timedelta(__import__("random").randrange(10**5))',
            "randomness that has no seed",
        ),
        ("date(2024, 13, 1)", "the fixture failed: ValueError"),
    ],
)
def test_a_fixture_mistake_is_reported_at_its_line(files, new, problem):
    edit(files[0], "date(source.randint(2023, 2026), source.randint(1, 12), 1)", new)
    assert re.search(f"shipments.py:{line_of(files[0], new)}: .*{problem}", run(files, "determinism"))


def test_set_order_is_found(files):
    edit(files[0], "source.choice(warehouses)", 'source.choice(list({*warehouses, *"abcdefgh"}))')
    assert "sort each set" in run(files, "hash order")


def test_a_missing_description_is_reported_at_its_line(files):
    edit(files[0], ' = Field(description="The business that received it.")', "")
    assert f'shipments.py:{line_of(files[0], "customer: str")}: "customer"' in run(
        files, "schema and descriptions"
    )


def test_values_that_follow_the_row_number_are_a_shortcut(files):
    edit(files[0], "source.sample(range(1_000_000, 10_000_000), count)", "range(1000, 1000 + 17 * count, 17)")
    edit(files[0], "    records.sort(key=lambda record: (record.warehouse, record.shipped))\n", "")
    assert '"waybill" steps by 17' in run(files, "shortcuts")


def test_a_switch_that_the_template_cannot_honour_fails(files):
    edit(files[1], ', key="waybill"', "")
    assert "has no effect" in run(files, "late_corrections")


def test_sections_in_the_same_order_are_a_shortcut(tmp_path):
    template = (
        '{{ table(records, ["code", "bin", "name"]) }}{{ section() }}{{ table(ROWS, ["code", "price"]) }}'
    )
    zipped = toy.make(tmp_path, template.replace("ROWS", "records"), records=12)
    shuffled = toy.make(tmp_path, template.replace("ROWS", 'records | shuffled("prices")'), records=12)
    assert "in the same order" in next(shortcuts.zipped_sections(zipped))
    assert list(shortcuts.zipped_sections(shuffled)) == []


def test_repeated_sentences_and_printed_labels_are_found(tmp_path):
    prose = "<p>This long sentence about merged_cells is printed again and again.</p>" * 5
    doc = toy.make(tmp_path, prose + '{{ table(records, ["code", "bin", "name", "price"]) }}')
    assert next(shortcuts.repeated_prose(doc)).startswith("80% of long sentences repeat")
    assert "merged_cells" in next(shortcuts.printed_labels(doc))


def test_no_effect_is_measured_on_a_plain_document(tmp_path):
    template = '{{ table(records, ["code", "name", column("price", total=true)], group="bin", key="code") }}'
    plain = toy.make(tmp_path, template, records=60)
    assert set(EFFECTS) == set(SWITCHES)
    assert [name for name, (holds, _) in EFFECTS.items() if holds(plain, plain)] == []


def test_check_exits_1_with_the_fix_and_no_traceback(files):
    edit(files[1], '  column("shipped", "Shipped", "date"),\n', "")
    command = [sys.executable, "-m", "longlist", "check", "shipments.py", "--renderer", "plutoprint"]
    result = subprocess.run(command, cwd=files[0].parent, capture_output=True, text=True)
    place = f"shipments.py:{line_of(files[0], 'shipped: date')}"
    assert result.returncode == 1
    assert result.stderr.startswith(
        f'longlist: shipments: record 0 never prints "shipped" ({place}); add it to'
    )
