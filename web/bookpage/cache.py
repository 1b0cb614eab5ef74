"""Results of running a chapter's code, kept while the text that they came from is the same.

An entry is named by a digest of that code. It also lists each file that the run loaded, with a
digest of its text, and it is used only while all of those match. Nothing is inferred from the code.
"""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from banditbook.course.files import write_all
from banditbook.course.handouts.wheel import PACKAGE

from .tools import CACHE, digest


class CacheEntry:
    """One cached value. Files outside the library are named from `folder`, so a copy is safe."""

    def __init__(self, kind: str, key: Iterable[object], folder: Path) -> None:
        self.file = CACHE / kind / f"{digest(key)}.json"
        self.roots = {"library": PACKAGE, "local": folder.resolve()}

    def load(self) -> Any:
        """The value, or None if there is none or a file that it came from has changed."""
        try:
            kept = json.loads(self.file.read_bytes())
            same = all(digest([self.roots[r] / name]) == was for r, name, was in kept["files"])
        except OSError:
            return None
        return kept["value"] if same else None

    def store(self, value: Any, files: Iterable[Path], began: float) -> bool:
        """Keep the value, unless one of its `files` has changed since its run `began`."""
        listed = []
        for path in sorted({path.resolve() for path in files}):
            root = "library" if path.is_relative_to(PACKAGE) else "local"
            listed.append([root, os.path.relpath(path, self.roots[root]), digest([path])])
            if began < path.stat().st_mtime <= time.time():
                return False
        write_all({self.file: json.dumps({"files": listed, "value": value})})
        return True
