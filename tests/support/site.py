"""Serve the built site on loopback, and find a browser to read it with."""

import os
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

SUB_PATH = "/courses/bandits"
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-quic"]
NO_CHROMIUM = (
    "Chromium was not found. Install it (Debian: apt-get install chromium; macOS: brew install "
    "--cask google-chrome), or set CHROMIUM to the path of Chromium or Chrome."
)
#: A script that hides the stored frames from the page, so that Python computes every one.
WITHOUT_STORED = """{
  const { parse } = JSON;
  JSON.parse = (text) => { const data = parse(text); delete data?.stored; return data; };
}"""


def find_chromium():
    names = [
        os.environ.get("CHROMIUM", "chromium-headless-shell"),  # the same engine, with no toolbars
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ]
    return next(filter(None, map(shutil.which, names)), None)


class UnderSubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(f"{SUB_PATH}/")
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/outside")

    def log_message(self, *_):
        pass


@contextmanager
def served(folder, handler=UnderSubPath):
    """Yields the address of `folder`, which is not the server's root."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.socket.listen(64)  # a browser opens more connections at once than the default five
        server.handle_error = lambda *_: None  # a closed page drops its downloads
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
