import shutil

import pytest
from helpers import building


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A suite, with its release in `release` beside it. Not to be changed."""
    folder = tmp_path_factory.mktemp("built")
    suite = building.suite(
        folder,
        'id = "plain"\nrecords = 7\nlayout = "portal"',
        'id = "scanned"\nrecords = 2\nscan = "clean"',
        'family = "ifta_mileage_by_vehicle"\nrecords = 12\nstressors = "duplicates, broken_text_layer"',
        top=f'description = "<b>*Ours*</b>"\nseed = 3\nocr = ["text_layer", "{building.BLIND}"]',
    )
    building.release(suite, folder / "release")
    return suite


@pytest.fixture
def release(built, tmp_path):
    return shutil.copytree(built.with_name("release"), tmp_path / "release")


@pytest.fixture
def cold_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cold")))
