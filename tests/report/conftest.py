import pytest
from playwright.sync_api import sync_playwright

from tests.scratch import need


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    program = need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, timeout=180_000)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a repository's report. The test fails if the page has an error, or asks for anything but itself."""
    faults, contexts, file = [], [], tmp_path / "report.html"

    def open_report(scratch, scheme="light", width=1280):
        result = scratch.knowlint("report", "--output", file, KNOWLINT_NOW="2026-06-29T09:00:00Z")
        assert result.code == 0, result.text
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 900}, color_scheme=scheme, offline=True)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert faults == []
