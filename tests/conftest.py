import gc
import math
import os
import pickle
import signal
import threading
from pathlib import Path

import pytest
from helpers.browsing import chromium

from longlist.cli import _progress
from longlist.support import scheduling

pytest_plugins = ["helpers.skipping"]


def pytest_collection_finish():
    """What has been imported lives to the end, so the cycle collector need not search it again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _no_progress_lines():
    """Whether a command lasts long enough to print one depends on the machine, and its stderr must not."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_progress, "_SECONDS_BETWEEN_LINES", math.inf)
        yield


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


@pytest.fixture
def no_workers(monkeypatch):
    """Builds in this process run their tasks in it too, which spares a worker's imports. Both ways still pickle."""

    class Here:
        turn = threading.Lock()

        def run(self, task):
            with self.turn:
                task = pickle.loads(pickle.dumps(task))
                return pickle.loads(pickle.dumps(task.function(*task.arguments)))

        def close(self):
            pass

    monkeypatch.setattr(scheduling, "Workers", Here)


@pytest.fixture(scope="session")
def longlistbench():
    folder = os.environ.get("LONGLISTBENCH")
    if not folder or not Path(folder, "manifest.json").is_file():
        pytest.skip("set LONGLISTBENCH to a LongListBench data folder")
    return Path(folder)


@pytest.fixture(scope="module")
def browser():
    with chromium() as one:
        yield one
