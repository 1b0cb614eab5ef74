"""Tell the students apart by the names of files and folders.

A student is a file or a folder. But a folder may also be a section, or an unzipped archive, and
nothing marks which. The rule here is a heuristic, so its choice is always noted.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import PurePath

from .notebook import Submission
from .students import Student
from .uploads import NOTEBOOK_NAME, Upload

COLLECTIVE = re.compile(r"\b(submissions|hand ?ins|handed in|section|class|tutorial|late)\b", re.I)
COPY = re.compile(r" ?\(\d+\)$")
#: Parts of a file's name that say which work or which version it is, and not whose.
IMPERSONAL = re.compile(
    r"^\d\d[a-z]? .*? (work|student|solutions)\b|\(\d+\)|\b\d{4} \d\d \d\d\b|\b[a-z]\b"
    r"|\b(v|version|ch|chapter|hw|homework|assignment|ex|exercises?|part|week|try|attempt|copy"
    r"|draft|final|first|second|third|old|older|new|newer|early|earlier|later|latest|fixed|revised"
    r"|resubmission|submission|work|answers?|notebook|untitled|of|my) ?\d*[ab]?\b"
)


def _stem(name: str, is_file: bool) -> str:
    if NOTEBOOK_NAME.search(name):
        return NOTEBOOK_NAME.sub("", name)
    return PurePath(name).stem if is_file or name.lower().endswith(".zip") else name


def _words(name: str) -> str:
    return re.sub(r"[-_.\s]+", " ", name.casefold())


def _personal(name: str) -> frozenset[str]:
    return frozenset(IMPERSONAL.sub(" ", _words(name)).split())


def _works(files: list[Upload]) -> list[Submission]:
    return [one.work for one in files if one.is_notebook and isinstance(one.work, Submission)]


def _signed_differently(files: list[Upload]) -> bool:
    names = [set(_words(work.student).split()) for work in _works(files)]
    return any(not (a <= b or b <= a) for a, b in combinations(names, 2))


def _entries(files: list[Upload], depth: int) -> dict[str, list[Upload]]:
    """The files under each name at this depth. `ann (1)` is a later copy of `ann`."""
    entries: dict[str, list[Upload]] = defaultdict(list)
    for upload in files:
        entries[_stem(upload.parts[depth], len(upload.parts) == depth + 1)].append(upload)
    for name in list(entries):
        first = COPY.sub("", name)
        is_copy = first != name and first in entries and _personal(first)
        if is_copy and not _signed_differently(entries[first] + entries[name]):
            entries[first] += entries.pop(name)
    return entries


def _holds_several(name: str, files: list[Upload], depth: int, alone: bool) -> bool:
    """Whether the folder at this depth is a group of students."""
    if any(len(upload.parts) == depth + 1 for upload in files):
        return False
    inside = {key: own for key, own in _entries(files, depth + 1).items() if _works(own)}
    if len(inside) == 1 and any(_holds_several(*item, depth + 1, alone) for item in inside.items()):
        return True
    owners = {_personal(key) - _personal(name) for key in inside} - {frozenset()}
    held = [{label for work in _works(own) for label in work.labels} for own in inside.values()]
    overlap = any(a & b for a, b in combinations(held, 2))
    least = 1 if COLLECTIVE.search(_words(name)) else 2 if alone else 3 if overlap else None
    return _signed_differently(files) or (least is not None and len(owners) >= least)


def in_folders(files: list[Upload], alone: bool, within: tuple[str, ...] = ()) -> Iterator[Student]:
    """Yield the students in these files. `alone` means that the delivery has no other files."""
    entries = _entries(files, len(within))
    for name, own in entries.items():
        only = alone and len(entries) == 1
        if _holds_several(name, own, len(within), only):
            yield from in_folders(own, only, (*within, name))
        else:
            key = "/".join(["file", *within, name])
            student = Student(key, name, files=[(0, upload) for upload in own])
            if within:
                student.notes.append(
                    f"the folder {'/'.join(within)} was taken for several students"
                )
            yield student
