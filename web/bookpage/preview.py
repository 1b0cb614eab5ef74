"""Build the preview, again and again. `web/serve.py` starts this, and tells it when to build.

Each line of standard input asks for a build, and lists the pages that a browser has open. Those are
built first, and then the rest. The state of the build is printed as a line that starts with STATUS.
"""

import gc
import json
import os
import sys
from pathlib import Path
from threading import Thread

from jupyter_book.sphinx import build_sphinx

from . import jobs
from .site import SiteBuilder

STATUS = "preview-status: "


def _say(state: str, message: str = "") -> None:
    print(STATUS + json.dumps({"state": state, "message": message}), flush=True)


def _build(root: Path, out: Path, only: list[str] | None) -> int | BaseException:
    SiteBuilder.only = only
    settings = {"external_toc_path": (root / "_toc.yml").as_posix(), "latex_individualpages": False}
    options = {"noconfig": True, "quiet": True, "warningiserror": True, "keep_going": True}
    config = root / "_config.yml"
    return build_sphinx(root, out, path_config=config, confoverrides=settings, **options)


def _listen() -> None:
    for line in sys.stdin:
        jobs.REQUESTS.put(json.loads(line))
    jobs.stop_all()
    os._exit(0)  # the server has gone


def main(root: Path, out: Path) -> None:
    Thread(target=_listen, daemon=True).start()
    SiteBuilder.with_frames = False
    while True:
        opened = jobs.REQUESTS.get()
        if not jobs.REQUESTS.empty():
            continue
        _say("building")
        try:
            outcome = _build(root, out, opened)
            if jobs.REQUESTS.empty() and isinstance(outcome, int):
                outcome = _build(root, out, None)
        except jobs.Interrupted:
            continue
        except (SystemExit, Exception) as error:
            outcome = error
        if isinstance(outcome, BaseException):
            _say("failed", str(outcome))
        elif jobs.REQUESTS.empty():
            _say("ready", "The build gave warnings, which are in the terminal." if outcome else "")
            gc.collect()  # now, and not in the middle of the next build


if __name__ == "__main__":
    main(Path.cwd(), Path(sys.argv[1]).resolve())
