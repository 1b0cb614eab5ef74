"""The files in a folder or a zip, and in any zip that a student has put among them."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from ..shared import SHARED
from .notebook import Submission, read_submission

LARGEST_MB = SHARED["largestNotebookMB"]
NOTEBOOK_NAME = re.compile(r"\.(ipynb(\.json|\.txt)?|json)$", re.I)  # as browsers save them
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
#: A delivery may hold a section's zip, which holds a student's.
DEEPEST_ZIP = 2
UTF_8_FLAG = 0x800


@dataclass(eq=False)
class Upload:
    #: Its path, from the top of the delivery.
    parts: tuple[str, ...]
    size: int
    #: When the file was last changed. Copying may reset this, so it never decides lateness.
    changed: float
    content: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        return NOTEBOOK_NAME.search(self.name) is not None

    def read(self) -> bytes:
        if self.size > LARGEST_MB * 10**6:
            raise ValueError(f"it is larger than {LARGEST_MB} MB")
        try:
            return self.content()
        except (OSError, *BROKEN_ZIP) as error:
            raise ValueError(f"it cannot be read ({error})") from None

    @cached_property
    def work(self) -> Submission | str:
        """The parsed notebook, or the reason why it cannot be read."""
        try:
            return read_submission(self.read())
        except ValueError as error:
            return str(error)


def uploads(source: Path) -> list[Upload]:
    """List the files, without unpacking them. An empty folder counts as an empty file."""
    if source.is_dir():
        found = list(_in_folder(source))
    elif not source.exists():
        raise ValueError(f"{source} is not a folder or a zip: there is nothing by that name")
    else:
        try:
            found = list(_in_zip(zipfile.ZipFile(source), ()))
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder or a whole zip") from None
    return [inner for upload in found for inner in _opened(upload)]


def _parts(path: str) -> tuple[str, ...]:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path))
    return tuple(part for part in parts if part not in ("", "."))


def _in_folder(folder: Path) -> Iterator[Upload]:
    for path in sorted(folder.rglob("*")):
        parts = _parts(path.relative_to(folder).as_posix())
        if path.is_file():
            yield Upload(parts, path.stat().st_size, path.stat().st_mtime, path.read_bytes)
        elif path.is_dir() and not any(path.iterdir()):
            yield Upload((*parts, "an empty folder"), 0, 0, bytes)


def _in_zip(archive: zipfile.ZipFile, within: tuple[str, ...]) -> Iterator[Upload]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name, changed = member.filename, 0.0
        if not member.flag_bits & UTF_8_FLAG:  # many programs write UTF-8, and do not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        with suppress(ValueError):
            changed = datetime(*member.date_time).timestamp()
        if not member.is_dir() and _parts(name):
            content = partial(archive.read, member)
            yield Upload((*within, *_parts(name)), member.file_size, changed, content)


def _opened(upload: Upload, depth: int = DEEPEST_ZIP) -> list[Upload]:
    """The files inside a zip. Any other file, or a zip that will not open, is returned as is."""
    if depth and upload.name.lower().endswith(".zip"):
        with suppress(ValueError, *BROKEN_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(upload.read()))
            inside = _in_zip(archive, upload.parts)
            return [file for one in inside for file in _opened(one, depth - 1)] or [upload]
    return [upload]
