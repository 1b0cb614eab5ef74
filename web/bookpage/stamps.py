"""For each step of the build, a digest of the input that it last succeeded with."""

import json
import logging
from functools import lru_cache
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.logging import WarningStreamHandler

from banditbook.course.files import write_all


class Stamps:
    """A step is "read NAME" or "write NAME", for the page with that name.

    A page with a warning does not count as done, or the next build would skip it and succeed.
    """

    def __init__(self, app: Sphinx) -> None:
        self.env, self.file = app.env, (file := Path(app.doctreedir, "stamps.json"))
        self.done: dict[str, str] = json.loads(file.read_bytes()) if file.exists() else {}
        self.begun: dict[str, str] = {}
        self.warned: set[str] = set()
        for handler in logging.getLogger("sphinx").handlers:
            if isinstance(handler, WarningStreamHandler):
                handler.addFilter(self._note_warning)

    def _note_warning(self, record: logging.LogRecord) -> bool:
        """Note the page of a warning that Sphinx shows. One with no page counts against all."""
        place, pages = str(getattr(record, "location", "")), self.env.found_docs
        self.warned |= {name for name in pages if self.env.doc2path(name) in place} or pages
        return True

    def begin(self, step: str, key: str) -> None:
        """Forget the step's last success, so that it is done again unless this build finishes."""
        self.done[step], self.begun[step] = "", key
        write_all({self.file: json.dumps(self.done)})

    def finish(self) -> None:
        clean = {k: v for k, v in self.begun.items() if k.partition(" ")[2] not in self.warned}
        write_all({self.file: json.dumps(self.done | clean)})


stamps_of = lru_cache(maxsize=1)(Stamps)
