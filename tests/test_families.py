"""Finding a family from its reference."""

import shutil

import pytest

import longlist
from longlist import families
from longlist.authoring.scaffold import write_scaffold


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"family": "ifta_milage_by_vehicle"}, 'did you mean "ifta_mileage_by_vehicle"'),
        ({"family": "absent.py"}, "absent.py: no such file"),
        ({"stressors": ["watermrk"]}, 'did you mean "watermark"'),
        ({"stressors": "negative_styles"}, 'has no switch "negative_styles"'),
        ({"layout": "portel"}, 'did you mean "portal"'),
        ({"records": 100_001}, "makes 0 to 100,000 records"),
        ({"renderer": "weasy"}, 'did you mean "weasyprint"'),
        ({"scan": "ofice"}, 'did you mean "office"'),
        ({"id": "../up"}, "the id"),
    ],
)
def test_a_bad_request_names_the_nearest_valid_one(options, problem):
    with pytest.raises(longlist.Error, match=problem):
        longlist.generate(**{"family": "ifta_mileage_by_vehicle", **options})


def test_a_family_loads_from_an_entry_point(tmp_path, monkeypatch):
    write_scaffold(str(tmp_path / "plugged_in"))
    info = tmp_path / "plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[longlist.families]\nplugged_in = plugged_in:family\nbad = absent:family\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert "plugged_in" in families.names()
    assert len(longlist.generate("plugged_in", records=2, renderer="plutoprint").records) == 2
    with pytest.raises(longlist.Error, match=r'"bad" \(absent:family\) cannot be loaded'):
        families.resolve("bad")


def test_the_cache_follows_edits_to_a_family(tmp_path):
    module, template = write_scaffold(str(tmp_path / "edited"))

    def generate():
        return longlist.generate(module, records=2, renderer="plutoprint")

    first = generate()
    assert generate() == first
    template.write_text(template.read_text().replace("Shipment Register", "Freight Ledger"))
    assert "Freight Ledger" in generate().html
    module.write_text(module.read_text().replace("WB-", "BL-"))
    assert generate().records[0]["waybill"].startswith("BL-")


def test_a_packed_family_works_without_its_folder(tmp_path):
    module, template = write_scaffold(str(tmp_path / "own" / "packed"))
    (module.parent / "packed_words.py").write_text('PREFIX = "ZZ"\n')
    (module.parent / "footer.html").write_text("<p>Included</p>")
    module.write_text("from packed_words import PREFIX\n" + module.read_text().replace("WB-", "{PREFIX}-"))
    template.write_text(template.read_text() + '{% include "footer.html" %}')
    packed = families.pack(module)
    assert len(packed.files) == 4
    shutil.rmtree(module.parent)
    assert "Included" in longlist.generate(families.unpack(packed), records=1, renderer="plutoprint").html
