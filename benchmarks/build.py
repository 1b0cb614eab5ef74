"""Time the preview, the build and the tests in fresh clones, against an earlier commit.

Usage: build.py [BASELINE]. It measures what is committed. Each clone starts with empty package
caches, and nothing else should be running. It takes about half an hour.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from playwright.sync_api import Page, expect, sync_playwright

from support.site import CHROMIUM_FLAGS, find_chromium
from timing import report

ROOT = Path(__file__).resolve().parents[1]
CHAPTER = "chapters/01-vanilla-bandit"
#: The last commit at which `make serve` built the whole book before it answered.
BASELINE = "a554b9d"
LONGEST_SECONDS = 1800


class Clone:
    def __init__(self, folder: Path, commit: str) -> None:
        self.folder = folder / "clone"
        subprocess.run(["git", "clone", "--quiet", ROOT, self.folder], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=self.folder, check=True)
        caches = "PIP_CACHE_DIR", "UV_CACHE_DIR", "npm_config_cache"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "PYTHONPATH"))}
        # With CI set, a browser test that cannot run fails, and is not skipped.
        self.environment = kept | {name: str(folder / name) for name in caches} | {"CI": "true"}
        # The baseline has a test that can truncate bytecode. pip compiles its packages anyway.
        self.environment["PYTHONDONTWRITEBYTECODE"] = "1"

    def make(self, target: str) -> float:
        """The seconds that the target takes."""
        began = time.monotonic()
        command = ["make", target]
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=self.folder, env=self.environment, **streams)
        if done.returncode:
            print(f"make {target} FAILED, so its time may mislead:\n{done.stdout.decode()[-3000:]}")
        return time.monotonic() - began

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Start `make serve`, and yield its address at once."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command, quiet = ["make", "serve", f"PORT={port}"], subprocess.DEVNULL
        server = subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=quiet,
            stderr=quiet,
            process_group=0,
        )
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()


@contextmanager
def fresh(commit: str = "HEAD") -> Iterator[Clone]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Clone(Path(folder), commit)


def wait_for(address: str, ready: Callable[[bytes], bool] = bool) -> None:
    deadline = time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), urlopen(address) as reply:
            if ready(reply.read()):
                return
        time.sleep(0.2)
    sys.exit(f"{address} never answered")


def baseline_times(commit: str) -> tuple[float, float]:
    """The seconds until its `make serve` answers, and those that its `make test` takes."""
    with fresh(commit) as clone:
        began = time.monotonic()
        with clone.serving() as site:
            wait_for(f"{site}/{CHAPTER}.html")
            serve = time.monotonic() - began
    with fresh(commit) as clone:
        return serve, clone.make("test")


def _move_a_slider(page: Page) -> None:
    """Return once Python has redrawn a figure."""
    lab = page.locator('[data-lab="hedge_rate"]')
    expect(lab).to_have_attribute("data-state", "live")
    before = lab.locator(".bb-note").inner_text()
    lab.get_by_role("slider").first.press("Home")
    expect(lab.locator(".bb-note")).not_to_have_text(before)


def preview_times(clone: Clone) -> tuple[float, float, float]:
    """The seconds to a live chapter 1, to the whole preview, and for the slowest of three edits."""
    expect.set_options(timeout=1000 * LONGEST_SECONDS)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=find_chromium(), args=CHROMIUM_FLAGS
        ).new_page()
        began = time.monotonic()
        with clone.serving() as site:
            wait_for(f"{site}/preview-status?/")
            page.goto(f"{site}/{CHAPTER}.html")
            _move_a_slider(page)
            live = time.monotonic() - began
            wait_for(f"{site}/preview-status?/", lambda reply: b'"ready"' in reply)
            whole, edits = time.monotonic() - began, []
            for lecture in clone.folder.glob("lectures/*.md"):
                urlopen(f"{site}/slides/{lecture.stem}.html").close()
            source = clone.folder / f"{CHAPTER}.ipynb"
            text = source.read_text(encoding="utf-8")
            for k in range(3):
                began = time.monotonic()
                edited = text.replace("Every morning", f"Edit {k} has $x^{k}$. Every morning", 1)
                source.write_text(edited, encoding="utf-8")
                expect(page.locator("article")).to_contain_text(f"Edit {k} has")
                edits.append(time.monotonic() - began)
    return live, whole, max(edits)


def main(baseline: str = BASELINE) -> None:
    with fresh() as clone:
        live, whole, edit = preview_times(clone)
        book, again = clone.make("book"), clone.make("book")
    print(
        f"Preview: {live:.0f} s, {whole:.0f} s, {edit:.1f} s; then make book: {book:.0f} s.",
        flush=True,
    )
    checks = {}
    for target in "check", "test":
        with fresh() as clone:
            checks[target] = clone.make(target)
        print(f"make {target}: {checks[target]:.0f} s.", flush=True)
    serve, test = baseline_times(baseline)
    print(f"At {baseline}, make serve answers in {serve:.0f} s, and make test takes {test:.0f} s.")
    for what, seconds, whole_time, percent in [
        ("fresh clone to a live chapter 1", live, serve, 20),
        ("fresh clone to every page and deck", whole, serve, 60),
        ("an edit to prose, until it shows", edit, serve, 2.5),
        ("make book when nothing has changed", again, serve, 4),
        ("make test in a fresh clone", checks["test"], test, 75),
        ("make check in a fresh clone", checks["check"], test, 7),
    ]:
        report(f"{what} ({seconds:.1f} s), in %", 100 * seconds / whole_time, percent)


if __name__ == "__main__":
    main(*sys.argv[1:])
