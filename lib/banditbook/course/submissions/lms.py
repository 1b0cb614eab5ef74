"""Tell the students apart in what Canvas, Moodle, Blackboard or Gradescope delivers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

import yaml

from .folders import in_folders
from .students import Student
from .uploads import Upload

CANVAS = re.compile(
    r"(?:(?P<name>[^\W\dA-Z][^\WA-Z]*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<file>\d+)_.+|text\.html|link\.html)"
)
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission(_.*)?")
BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>_.+|\.txt)")
RECEIPT = re.compile(r"^Name: *(?P<name>.*) \((?P<id>[^()]+)\)\s*$", re.M)
GRADESCOPE = "submission_metadata.yml"

#: Triples of a file, its owner, and its order among that student's hand-ins.
Claims = Iterator[tuple[Upload, Student | None, float]]


def _matches(pattern: re.Pattern[str], files: list[Upload]) -> list[tuple[Upload, re.Match[str]]]:
    """Pair each file with the first part of its path that matches, at whatever depth."""
    firsts = ((one, next(filter(None, map(pattern.fullmatch, one.parts)), None)) for one in files)
    return [(upload, found) for upload, found in firsts if found]


def _gradescope(files: list[Upload]) -> Claims:
    for listing in (one for one in files if one.name == GRADESCOPE):
        yield listing, None, 0
        top = listing.parts[:-1]
        try:
            submissions = [
                (str(folder), person, about.get(":created_at", ""))
                for folder, about in yaml.load(listing.read(), yaml.BaseLoader).items()
                for person in about[":submitters"]
            ]
        except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
            raise ValueError(f"{GRADESCOPE} is not as Gradescope writes it: {error!r}") from None
        for folder, person, created in submissions:
            name, sid, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
            student = Student(f"gradescope {email or sid or name}", name or email, sid, email)
            with suppress(ValueError):
                stamp = re.sub(r" +(?=Z|[-+]\d\d:?\d\d$)", "", created)
                student.submitted = datetime.fromisoformat(stamp).astimezone()
            for upload in files:
                if upload.parts[: len(top) + 1] == (*top, folder):
                    yield upload, student, student.submitted.timestamp() if student.submitted else 0


def _moodle(files: list[Upload]) -> Claims:
    for upload, found in _matches(MOODLE, files):
        yield upload, Student(f"moodle {found['id']}", found["name"], found["id"]), 0


def _blackboard(files: list[Upload]) -> Claims:
    matches = _matches(BLACKBOARD, files)
    receipts = {
        found["who"]: RECEIPT.search(upload.read().decode("utf-8-sig", "replace"))
        for upload, found in matches
        if found["rest"] == ".txt"
    }
    for upload, found in matches:
        receipt = receipts.get(found["who"])
        user = receipt["id"] if receipt else found["who"].rpartition("_")[2]
        when = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S").astimezone()
        student = Student(f"blackboard {found['who']}", receipt["name"] if receipt else user, user)
        student.submitted = when
        yield upload, student, when.timestamp()


def _canvas(files: list[Upload]) -> Claims:
    """Canvas never repeats a file's number, so it did not name `hw_1_2_ann` and `hw_1_2_bob`."""
    matches = _matches(CANVAS, files)
    uses = Counter((found["id"], found["file"]) for found in {f[0]: f for _, f in matches}.values())
    for upload, found in matches:
        if uses[found["id"], found["file"]] == 1 or not found["file"]:
            student = Student(f"canvas {found['id']}", found["name"] or found["id"], found["id"])
            student.late = bool(found["late"])
            yield upload, student, int(found["file"] or 0)


def students_in(files: list[Upload]) -> list[Student]:
    """Group the files by student. Those that no course system named are grouped by folder."""
    students: dict[str, Student] = {}
    for system in _gradescope, _moodle, _blackboard, _canvas:
        claims = sorted(system(files), key=lambda claim: -claim[2])  # the latest sets lateness
        for upload, student, order in claims:
            if student:
                known = students.setdefault(student.key, student)
                if not re.search(r"_attempt_[\d-]+\.txt$", upload.name):
                    known.files.append((order, upload))
        claimed = {upload for upload, _, _ in claims}
        files = [upload for upload in files if upload not in claimed]
    found = [*students.values(), *in_folders(files, alone=not students)]
    return sorted(found, key=lambda student: (student.name.casefold(), student.key))
