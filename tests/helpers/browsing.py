"""A real browser, for the pages that longlist writes."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    """Playwright holds this thread's event loop meanwhile, so no fixture may keep it for the whole session."""
    playwright = pytest.importorskip("playwright.sync_api")
    executable = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not executable:
        pytest.skip("install chromium to test pages in a browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable)


@contextmanager
def watched(tab, may_load):
    """The tab may raise no error, log nothing, and ask only for the addresses that `may_load` allows."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda sent: may_load(sent.url) or problems.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == [], problems
