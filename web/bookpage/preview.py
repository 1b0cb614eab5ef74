"""Build the preview, again and again. `web/serve.py` starts this, and tells it when to build.

Each line of standard input asks for a build, and lists the pages that a browser has open. Those are
built first, and then the rest. The state of the build is printed as a line that starts with STATUS.
"""

import gc
import io
import json
import os
import sys
from contextlib import redirect_stderr
from pathlib import Path
from threading import Thread

from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import strip_colors

from . import jobs
from .site import SiteBuilder

STATUS = "preview-status: "


def _say(state: str, message: str = "") -> None:
    print(STATUS + json.dumps({"state": state, "message": message}), flush=True)


def _build(root: Path, out: Path, only: list[str] | None) -> str:
    """Build these pages, or all. Returns the warnings, and raises whatever stops the build."""
    SiteBuilder.only = only
    settings = {"external_toc_path": (root / "_toc.yml").as_posix(), "latex_individualpages": False}
    options = {"noconfig": True, "quiet": True, "path_config": root / "_config.yml"}
    with redirect_stderr(io.StringIO()) as warnings:
        outcome = build_sphinx(root, out, confoverrides=settings, **options)
    if isinstance(outcome, BaseException):
        raise getattr(outcome, "orig_exc", None) or outcome
    return strip_colors(warnings.getvalue()).strip()


def _in_words(error: BaseException) -> str:
    """Name the file, where a library's own message does not."""
    files = {"yaml": "_config.yml", "sphinx_external_toc": "_toc.yml", "pybtex": "references.bib"}
    file = files.get(type(error).__module__.partition(".")[0])
    return f"{file}: {error}" if file else str(error).replace("[etoc]", "_toc.yml:")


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
            _build(root, out, opened)
            jobs.raise_if_superseded()
            warnings = _build(root, out, None)
            jobs.raise_if_superseded()
        except jobs.Interrupted:
            continue
        except (SystemExit, Exception) as error:
            _say("failed", _in_words(error))
        else:
            gc.collect()  # as part of this build, so that the next edit does not wait for it
            _say("ready", warnings)
        jobs.stop_all()


if __name__ == "__main__":
    main(Path.cwd(), Path(sys.argv[1]).resolve())
