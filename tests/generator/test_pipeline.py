"""The key of a document covers all that it depends on, and one list of stages serves every caller."""

import inspect
import json
import os
import shutil
import subprocess
import sys
from dataclasses import fields
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from helpers import building, toy

import longlist
from longlist import families
from longlist.cli import generate
from longlist.generator import pipeline
from longlist.generator.spec import Spec, plan
from longlist.release import suite
from longlist.support import cache, environment

PACKAGE = Path(longlist.__file__).parent
TABLE = '{{ table(records, ["bin", "code", "name", "price"]) }}'

PRINT_KEY = """
from longlist import families
from longlist.generator import pipeline
from longlist.support import cache
family = families.resolve("fleet_review_charts")
print(cache.digest(pipeline.compose(family, pipeline.plan(family, records=24))))
"""

RECORD_USE = """
import json, sys
from longlist import families
from longlist.generator import pipeline

def after_composing(draft):
    document = pipeline.assemble(draft, map(pipeline.print_part, draft.parts))
    pipeline.on_paper(document, draft.spec)

family = families.resolve("ifta_mileage_by_vehicle")
switches = "rotated_pages,broken_text_layer,watermark"
spec = pipeline.plan(family, records=3, stressors=switches, scan="fax", renderer=sys.argv[1])
draft = pipeline.compose(family, spec)
modules, files = set(), set()
sys.addaudithook(lambda event, arguments: event == "open" and files.add(str(arguments[0])))
after_composing(draft)  # Once untraced, so that importing a module does not count as using it.
sys.settrace(lambda frame, *_: modules.add(frame.f_globals.get("__name__", "")))
after_composing(draft)
sys.settrace(None)
print(json.dumps([list(modules), list(files)]))
"""
NEUTRAL = {"cffi", "pycparser", "webencodings"}  # They carry calls and decode text, and draw nothing.


@pytest.fixture
def printed(tmp_path, monkeypatch):
    """The parts that are printed, from an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    parts, print_part = [], pipeline.print_part
    monkeypatch.setattr(pipeline, "print_part", lambda part: parts.append(part) or print_part(part))
    return parts


def small(family="ifta_mileage_by_vehicle", **options):
    return longlist.generate(family, **{"records": 3, "renderer": "plutoprint", **options})


@pytest.mark.parametrize("renderer", ["weasyprint", "plutoprint"])
def test_the_key_covers_every_module_file_and_library_used_after_composing(renderer):
    modules, files = json.loads(subprocess.check_output([sys.executable, "-c", RECORD_USE, renderer]))
    ours = {name.split(".")[1] for name in modules if name.startswith("longlist.")}
    ours |= {Path(file).relative_to(PACKAGE).parts[0] for file in files if Path(file).is_relative_to(PACKAGE)}
    assert "generator" in ours
    assert ours <= set(pipeline.CODE)
    owners = packages_distributions()
    tops = {name.partition(".")[0] for name in modules}
    libraries = {library.lower() for name in tops for library in owners.get(name, ())}
    assert "pypdfium2" in libraries
    assert libraries - NEUTRAL <= set(environment.versions(renderer))


def test_an_edit_to_code_that_only_a_template_calls_is_seen(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "longlist", ignore=shutil.ignore_patterns("__pycache__"))
    schema = {"type": "object", "properties": {"part": {"type": "string"}, "price": {"type": "number"}}}
    (tmp_path / "stock.json").write_text(json.dumps(schema))
    script = "import longlist; print(longlist.generate('stock.json', records=2, renderer='plutoprint').html)"

    def html():
        variables = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=variables, text=True)

    assert "Ed$" not in html()
    with (tmp_path / "longlist/schemas/fields.py").open("a") as module:
        # The fixture's result is as it was. Only the template calls this.
        module.write("Field.options = property(lambda it: {'symbol': 'Ed$'} if it.format else {})\n")
    assert "Ed$" in html()


def test_a_file_that_a_template_reads_through_its_context_counts(tmp_path, printed):
    def fixture(source, count):
        return longlist.Fixture(toy.parts(source, count).records, context=tmp_path / "note")

    family = toy.family(tmp_path, "<p>{{ context.read_text() }}</p>" + TABLE, fixture=fixture)
    for note in ("Counted in May", "Counted in May", "Counted in June"):
        (tmp_path / "note").write_text(note)
        assert note in small(family).html
    assert len(printed) == 2


@pytest.mark.parametrize("changed", ["versions", "source"])
def test_a_new_pango_or_an_edit_to_the_generator_prints_again(printed, monkeypatch, changed):
    assert "pango" in environment.versions("weasyprint")
    assert small() == small()
    once, real = len(printed), getattr(environment, changed)
    monkeypatch.setattr(environment, changed, lambda *arguments: (real(*arguments), "changed"))
    small()
    assert len(printed) == 2 * once > 0


def test_a_built_in_family_is_not_composed_twice(printed, monkeypatch):
    first = small()
    monkeypatch.delattr(pipeline, "compose")
    assert small() == first


def test_a_scan_is_another_document_from_the_same_printed_parts(printed):
    plain = small()
    printed.clear()
    assert small(scan="fax").pdf != plain.pdf
    assert not printed


def test_what_workers_made_serves_this_process(tmp_path, printed):
    file = building.suite(tmp_path / "suite", "records = 3", top='ocr = "none"')
    building.release(file, tmp_path / "out")
    assert small(tmp_path / "suite/parcels.py").pdf == (tmp_path / "out/pdfs/parcels_001.pdf").read_bytes()
    assert not printed


def test_two_workers_get_as_many_parts_of_a_long_document(monkeypatch):
    family = families.resolve("ifta_mileage_by_vehicle")
    spec = plan(family, records=180, layout="spreadsheet", stressors="none", renderer="plutoprint")
    monkeypatch.setattr("longlist.generator.paginate.pages.PART_PAGES", 1)
    assert [len(part.pages) for part in pipeline.compose(family, spec).parts] == [2, 1, 1, 1]


def test_equal_data_has_one_digest_whichever_objects_it_shares():
    row = ["a", 1]
    assert cache.digest([row, row]) == cache.digest([row, list(row)]) != cache.digest([row, ["a", 2]])


def test_a_sets_order_does_not_change_its_digest():
    one, other = {0, 8}, {8, 0}
    assert list(one) != list(other)
    assert cache.digest([one, frozenset(one)]) == cache.digest([other, frozenset(other)])
    assert len({cache.digest(value) for value in (one, {0, 9}, [0, 8], {(0, 8)}, {"0", 8})}) == 5


def test_a_draft_has_one_key_whatever_the_hash_seed():
    command = [sys.executable, "-c", PRINT_KEY]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12")
    assert first == second


def test_every_option_is_offered_everywhere():
    options = {field.name for field in fields(Spec)} - {"limits"}  # Only a suite has those.
    assert set(inspect.signature(plan).parameters) - {"family"} == options
    assert set(inspect.signature(longlist.generate).parameters) >= options
    assert set(inspect.signature(generate.command).parameters) >= options - {"id"}
    assert set(suite.OPTIONS) == options - {"seed", "renderer"}  # These two are for a whole suite.
