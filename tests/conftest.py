import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def longlistbench():
    folder = os.environ.get("LONGLISTBENCH")
    if not folder or not Path(folder, "manifest.json").is_file():
        pytest.skip("set LONGLISTBENCH to a LongListBench data folder")
    return Path(folder)
