import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("no chromium on PATH, so the report is not tested in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS.split())


@pytest.fixture
def open_page(browser):
    """Opens a report. The test fails if the page has an error, raises a dialog or asks for another file."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))

    def open_(path):
        page.on("request", lambda request: request.url.startswith((path.as_uri(), "blob:")) or faults.append(request))
        page.goto(path.as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield open_
    page.close()
    assert faults == []
