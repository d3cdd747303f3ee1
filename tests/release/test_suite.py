import json
import tomllib

import pytest
from helpers import building

import longlist
from longlist.release import order, suite
from longlist.support.errors import Error

TEXT = """seed = 7
ocr = ["local", "text_layer"]

[[documents]]
family = "mine/rows.py"
id = "café"
stressors = "duplicates, multi_row"
data = "rows.csv"
repeat = 2
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_suite_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "mine.toml").write_text(TEXT, encoding=encoding, newline=newline)
    found = suite.read(str(tmp_path / "mine.toml"))
    assert (found.name, found.seed, found.ocr) == ("mine", 7, ("local", "text_layer"))
    assert [request.options["id"] for request in found.documents] == ["café_001", "café_002"]
    first = found.documents[0]
    assert (first.family, first.data.path) == (str(tmp_path / "mine/rows.py"), tmp_path / "rows.csv")
    assert first.options["stressors"] == "duplicates, multi_row"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no documents"),
        ("seed = ", "not valid TOML"),
        ("sead = 1", 'unknown key "sead"; did you mean "seed"'),
        ("format_version = 2\nnovelty = 1", "format 2 is not one"),
        ('[documents]\nfamily = "a"', "with two brackets"),
        ("[[documents]]\nrecords = 3", 'document 1: has no "family"'),
        ('[[documents]]\nfamily = "a"\nrecords = "3"', '"records" must be a whole number'),
        ('[[documents]]\nfamily = "a"\nrecords = true', '"records" must be a whole number'),
        ('[[documents]]\nfamily = "a"\nstressors = [1]', "a list of names"),
        ('[[documents]]\nfamily = "a"\nseed = 1', "move it above"),
        ('[[documents]]\nfamily = "a"\nrepeat = 100_001', "1 to 100,000 documents"),
        ('floor = 98\n[[documents]]\nfamily = "a"', "from 0 to 1"),
        ('[limits]\nsiez = 8\n[[documents]]\nfamily = "a"', r'\[limits\]: unknown trait "siez"'),
        ('[limits]\nrules = ["grid", "dots"]\n[[documents]]\nfamily = "a"', "\"rules\" is 'dots'"),
        ('[limits]\nrules = []\n[[documents]]\nfamily = "a"', "allows no value"),
        ('[limits]\nrules = { least = "grid" }\n[[documents]]\nfamily = "a"', "for a number a range"),
        ('[limits]\nsize = { min = 8 }\n[[documents]]\nfamily = "a"', "for a number a range"),
        ('[limits]\nsize = { least = 9, most = 8 }\n[[documents]]\nfamily = "a"', "least above its most"),
        ('floor = nan\n[[documents]]\nfamily = "a"', "from 0 to 1"),
    ],
)
def test_a_bad_suite_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(Error, match=rf"bad\.toml.*{message}"):
        suite.read(str(tmp_path / "bad.toml"))


VEHICLES = "vehicle_schedule_spreadsheet_export"
LIMITED = """ocr = "none"

[limits]
size = { least = 8, most = 9 }
rules = ["frame", "grid"]
leaders = false

[[documents]]
family = "vehicle_schedule_spreadsheet_export"
records = 2
"""


def planned(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    return [one.spec for one in order.orders(suite.read(str(tmp_path / "mine.toml")), "plutoprint")]


def test_limits_move_only_the_traits_that_were_drawn_outside_them(tmp_path):
    def design(spec, traits):
        options = {"id": spec.id, "records": 2, "layout": "varied", "renderer": "plutoprint"}
        return tomllib.loads(longlist.generate(VEHICLES, traits=traits, **options).design)

    specs = planned(tmp_path, LIMITED + 'layout = "varied"\nrepeat = 4')
    for spec in specs:
        free, held = design(spec, {}), design(spec, spec.traits)
        assert held["size"] == sorted((8, free["size"], 9))[1]
        assert held["rules"] == ("grid" if free["rules"] == "grid" else "frame")
        assert not held["leaders"]
        assert {name for name in free if free[name] != held[name]} - {"type_scale"} == set(spec.traits)
    assert {"size", "rules"} <= {name for spec in specs for name in spec.traits}


def test_limits_hold_in_every_report_that_a_document_binds(tmp_path):
    (tmp_path / "mine.toml").write_text(LIMITED.replace("records = 2", "records = 6\nissuers = 6"))
    building.release(tmp_path / "mine.toml", tmp_path / "out")
    corpus = longlist.load(tmp_path / "out")
    designs = [tomllib.loads(report.design) for report in corpus[0].reports]
    assert len(designs) == 6
    assert all(8 <= one["size"] <= 9 and one["rules"] in ("frame", "grid") for one in designs)
    assert corpus.instances[0].entry.generation.limits["size"] == {"least": 8, "most": 9}


def test_what_limits_move_in_the_first_report_is_not_pinned_on_all(tmp_path):
    alone, bound = (
        planned(tmp_path, f'{LIMITED}layout = "varied"\n{more}')[0] for more in ("", "issuers = 2")
    )
    assert alone.traits
    assert bound.traits == {}


def test_limits_leave_presets_and_a_documents_own_traits_alone(tmp_path):
    assert planned(tmp_path, LIMITED + 'layout = "portal"')[0].traits == {}
    assert planned(tmp_path, LIMITED + 'layout = "varied"\ntraits = { size = 6 }')[0].traits["size"] == 6


def test_standard_has_the_documents_of_longlistbench(longlistbench):
    theirs = json.loads((longlistbench / "manifest.json").read_text())["instances"]
    ours = suite.read("standard").documents
    assert sorted((one.options["id"], one.family, one.options["records"]) for one in ours) == sorted(
        (one["id"], one["template"], one["num_target_records"]) for one in theirs
    )
