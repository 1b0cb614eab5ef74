"""The preview's server. It needs only Python, so it answers while the rest is being installed.

Usage: python serve.py PORT FOLDER COMMAND... It serves FOLDER, and runs COMMAND, which must install
and start `bookpage.preview`. It asks that for a build whenever a source changes, and restarts it
whenever code changes. Every page gets a script that reloads it when it has been rebuilt.
"""

import json
import os
import signal
import subprocess
import sys
import time
import zlib
from collections import deque
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

STATUS = "preview-status: "
POLL = "/preview-status"
#: Changes in these folders cannot affect the book.
IGNORED = {"_build", "node_modules", "__pycache__", "tests", "docs", "benchmarks", "dist"}
#: A change to any of these restarts the builder, which has imported or installed them.
CODE = ("lib", "web", "pyproject.toml", "constraints.txt", "package-lock.json")
SCRIPT = Path(__file__).with_name("preview.js").read_text(encoding="utf-8")
WAITING = b"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Not built yet</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<body style="max-width: 36rem; margin: 20vh auto; padding: 0 1rem; font: 1.1rem/1.6 system-ui">
<main><h1>This page is not built yet</h1><p>It will appear here when it is ready.</p></main>"""


def snapshot(root: Path) -> dict[Path, tuple[int, int]]:
    """The time and size of every file that the book may be built from."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in IGNORED and name[0] != "."]
        for path in (Path(folder, name) for name in files if name[0] != "." and name[-1] != "~"):
            with suppress(OSError):
                found[path.relative_to(root)] = (stat := path.stat()).st_mtime_ns, stat.st_size
    return found


class Builder:
    """The process that builds the preview, and the last that was heard of it."""

    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.status = {"state": "building", "message": ""}
        #: When a browser last asked about each page, by the page's name.
        self.opened: dict[str, float] = {}
        self.start()

    def start(self) -> None:
        pipe, merged = subprocess.PIPE, subprocess.STDOUT
        self.process = subprocess.Popen(
            self.command, stdin=pipe, stdout=pipe, stderr=merged, start_new_session=True
        )
        Thread(target=self._listen, args=[self.process], daemon=True).start()
        self.build()

    def stop(self) -> None:
        process, self.process.stdin = self.process, None
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def build(self) -> None:
        """Ask for a build, starting with the pages that are open."""
        recent = [name for name, when in list(self.opened.items()) if when > time.time() - 3]
        if self.process.stdin and self.process.poll() is None:
            self.status = {"state": "building", "message": ""}
            with suppress(OSError):
                os.write(self.process.stdin.fileno(), json.dumps(recent).encode() + b"\n")

    def note_open(self, name: str) -> None:
        """A page that is opened during a build goes to the front of the queue."""
        is_new = self.opened.get(name, 0) < time.time() - 3
        self.opened[name] = time.time()
        if is_new and self.status["state"] == "building":
            self.build()

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        last: deque[str] = deque(maxlen=12)
        for line in (one.decode(errors="replace") for one in process.stdout or ()):
            if STATUS in line:
                self.status = json.loads(line.partition(STATUS)[2])
                words = {"building": "Building…", "ready": "The preview is up to date."}
                line = f"{self.status['message'] or words.get(self.status['state'])}\n"
            if not last or line != last[-1]:
                last.append(line)
                print(line, end="", flush=True)
        if process.wait() != -signal.SIGKILL:
            self.status = {"state": "failed", "message": "".join(last)}


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, builder: Builder, *arguments: Any, directory: str) -> None:
        self.builder = builder
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        polling = address.path == POLL
        path = address.query if polling else address.path
        file = Path(self.translate_path(f"{path}index.html" if path.endswith("/") else path))
        if file.suffix != ".html":
            return super().do_GET()
        self.builder.note_open(file.relative_to(self.directory).with_suffix("").as_posix())
        page = file.read_bytes() if file.is_file() else b""
        exercises = Path(self.directory, "_static/book/exercises.json")
        fetched = exercises.read_bytes() if b'"bb-work"' in page and exercises.exists() else b""
        state = {**self.builder.status, "version": zlib.crc32(page + fetched)}
        script = f'<script type="module">const VERSION = {state["version"]};\n{SCRIPT}</script>'
        if polling:
            self._reply(HTTPStatus.OK, "application/json", json.dumps(state).encode())
        elif page:
            self._reply(HTTPStatus.OK, "text/html", page + script.encode())
        elif state["state"] == "ready":
            self.send_error(HTTPStatus.NOT_FOUND, "The book has no such page")
        else:
            self._reply(HTTPStatus.SERVICE_UNAVAILABLE, "text/html", WAITING + script.encode())

    def _reply(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        """Log no requests."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # a browser opens more connections at once than the default five

    def handle_error(self, *arguments: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reload drops its downloads
            super().handle_error(*arguments)


def main(port: str, folder: str, *command: str) -> None:
    try:
        server = Server(("127.0.0.1", int(port)), SimpleHTTPRequestHandler)
    except (OSError, ValueError, OverflowError) as error:
        sys.exit(f"Port {port} cannot be used ({error}). Choose another: make serve PORT=8001")
    print(f"The book is at http://127.0.0.1:{server.server_port}/", flush=True)
    root = Path.cwd()
    files, builder = snapshot(root), Builder(list(command))
    server.RequestHandlerClass = partial(Handler, builder, directory=str(root / folder))
    Thread(target=server.serve_forever, daemon=True).start()
    for kind in signal.SIGTERM, signal.SIGHUP:
        signal.signal(kind, signal.default_int_handler)
    try:
        while True:
            time.sleep(0.2)
            before, files = files, snapshot(root)
            changed = {path for path, _ in files.items() ^ before.items()}
            ended = builder.process.poll() is not None
            if any(path.parts[0] in CODE or ended for path in changed):
                builder.stop()
                builder.start()
            elif changed:
                builder.build()
    except KeyboardInterrupt:
        pass
    finally:
        builder.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
