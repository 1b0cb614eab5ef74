"""`make serve`'s preview, as an author uses it."""

import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from support import until
from support.page import live_lab
from support.small_book import environment, replace_in, small_book

pytestmark = pytest.mark.slow

#: Stands for the installation: the builder starts only once the file `go` exists.
BUILDER = """\
import os, runpy, time
while not os.path.exists("_build/go"):
    time.sleep(0.05)
runpy.run_module("bookpage.preview", run_name="__main__")"""


def kernels(book):
    running = psutil.process_iter(["cwd"])
    return [one for one in running if one.info["cwd"] == str(book / "chapters")]


@pytest.fixture
def preview(tmp_path):
    book, out = small_book(tmp_path), "_build/preview/html"
    command = [sys.executable, "web/serve.py", "0", out, sys.executable, "-c", BUILDER, out]
    options = {"cwd": book, "env": environment(book), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as server:
        try:
            yield book, server.stdout.readline().split()[-1]
        finally:
            children = psutil.Process(server.pid).children(recursive=True)
            server.terminate()
    _, alive = psutil.wait_procs(children, timeout=30)
    assert not [one for one in alive if one.status() != psutil.STATUS_ZOMBIE]


def test_a_page_appears_is_live_and_follows_each_edit(browser, preview):
    book, address = preview
    chapter, library = (
        book / "chapters/01-ramps.ipynb",
        book / "lib/banditbook/tracking/adversaries.py",
    )
    with browser.new_context() as context:
        page = context.new_page()
        notice, article = page.locator("[data-preview]"), page.locator("article")
        assert page.goto(f"{address}chapters/01-ramps.html").status == 503
        expect(page.get_by_role("heading")).to_have_text("This page is not built yet")
        (book / "_build/go").touch()
        expect(article).to_contain_text("The table holds 0.75")
        lab = live_lab(page, "ramp")
        lab.locator('[name="slope"]').press("End")
        expect(lab.locator(".bb-note")).to_have_text("The total is 2.25.")
        assert not list(book.glob("_build/**/frames/*"))

        replace_in(chapter, "aardvark", "badger")
        expect(article).to_contain_text("badger agrees")

        replace_in(chapter, "badger", "<!-- badger")
        expect(notice).to_contain_text("cell 5, line 1: this comment is never closed")
        replace_in(chapter, "<!-- badger", "cat")
        expect(article).to_contain_text("cat agrees")

        replace_in(chapter, "held = f", "while True: pass\\nheld = f")
        expect(notice).to_have_text("Building…")
        until(lambda: kernels(book))
        replace_in(chapter, "while True: pass\\n", "")
        until(lambda: not kernels(book))

        replace_in(chapter, "cat agrees", "cat {ref}`agrees`")
        expect(notice).to_contain_text("undefined label: 'agrees'")
        replace_in(chapter, "{ref}`agrees`", "agrees")
        replace_in(library, "HEIGHT = 1", "HEIGHT = (")
        expect(notice).to_contain_text("SyntaxError")
        replace_in(library, "HEIGHT = (", "HEIGHT = 100")
        expect(article).to_contain_text("The table holds 75.00")
        expect(notice).to_have_count(0)

        page.goto(f"{address}slides/1-1.html#/1")
        expect(page.locator(".bb-note")).to_have_text("The total is 150.0.")
        page.goto(f"{address}chapters/no-such-page.html")  # it may be told to wait for the build
        expect(page.locator("body")).to_contain_text("The book has no such page")
