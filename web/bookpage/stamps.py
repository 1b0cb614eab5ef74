"""For each step of the build, a digest of the input that it last succeeded with."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path

from sphinx.util.logging import SphinxWarningLogRecord

from banditbook.course.files import write_all


class Stamps(logging.Handler):
    """A step is "read NAME" or "write NAME", for the page with that name.

    A page with a warning does not count as done, or the next build would skip it and succeed.
    """

    def __init__(self, file: Path, sources: Mapping[str, Path]) -> None:
        super().__init__(logging.WARNING)
        self.file, self.sources = file, sources
        self.done: dict[str, str] = json.loads(file.read_bytes()) if file.exists() else {}
        self.begun: dict[str, str] = {}
        self.warned: set[str] = set()
        logging.getLogger("sphinx").addHandler(self)  # each new build removes the old handlers

    def emit(self, record: logging.LogRecord) -> None:
        """Note the page of a warning that Sphinx has shown. One with no page counts against all."""
        if isinstance(record, SphinxWarningLogRecord):
            place = str(record.location)
            named = {name for name, path in self.sources.items() if str(path) in place}
            self.warned |= named or self.sources.keys()

    def begin(self, step: str, key: str) -> None:
        """Forget the step's last success, so that it is done again unless this build finishes."""
        self.done[step], self.begun[step] = "", key
        write_all({self.file: json.dumps(self.done)})

    def finish(self) -> None:
        clean = {k: v for k, v in self.begun.items() if k.partition(" ")[2] not in self.warned}
        write_all({self.file: json.dumps(self.done | clean)})
