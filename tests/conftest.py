import os
import shutil
import signal
from pathlib import Path

import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _interruptible():
    """A script's background job ignores Ctrl-C, and so would every command that a test starts."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture(scope="session")
def longlistbench():
    folder = os.environ.get("LONGLISTBENCH")
    if not folder or not Path(folder, "manifest.json").is_file():
        pytest.skip("set LONGLISTBENCH to a LongListBench data folder")
    return Path(folder)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    executable = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not executable:
        pytest.skip("install chromium to test pages in a browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable)
