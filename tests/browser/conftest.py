import os
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from support import SITE
from support.site import CHROMIUM_FLAGS, NO_CHROMIUM, find_chromium, served

expect.set_options(timeout=60_000)


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
        path = find_chromium() or (own if os.path.exists(own) else unavailable(NO_CHROMIUM))
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def site():
    folder = SITE
    if not (folder / "index.html").exists():
        unavailable("The book is not built: run `make book`, or `jupyter-book build .`")
    with served(folder) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Opens a page. A script error, or a request that strays or fails, fails the test."""
    contexts, faults = [], []

    def guard(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_page(name, before=None, **options):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 1000}, **options})
        contexts.append(context)
        context.route(re.compile(f"^(?!{re.escape(site)}/)"), guard)
        context.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status} {r.url}"))
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        if before:
            before(page)
        path, _, rest = name.partition("#")
        page.goto(f"{site}/chapters/{path}.html" + (f"#{rest}" if rest else ""))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
