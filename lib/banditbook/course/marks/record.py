"""What the grader remembers between runs, in the folder that it writes to."""

import json
import re
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from ..files import read_text
from . import sheet

#: The version of the record.
FORMAT = 1
RECORD = Path(".grading", "record.json")
#: The column that says which version of which row a line of the sheet is.
VERSION = "row key"
SUPERSEDED = "these marks are for a later hand-in, from another delivery, and were not regraded"


@dataclass
class Marked:
    """All that grading finds out about a student, as JSON data."""

    key: str
    name: str
    id: str
    email: str
    #: "yes", "no", or "" if nothing tells.
    late: str = ""
    #: By label: whether it passed, and what to tell the student.
    verdicts: dict[str, tuple[bool, str]] = field(default_factory=dict)
    #: By label: the text, and the pictures.
    written: dict[str, tuple[str, list[tuple[str, str]]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Notes that must not reach the student.
    private: list[str] = field(default_factory=list)
    #: Larger for a later hand-in, or 0 if the course system does not say.
    order: float = 0


@dataclass(frozen=True)
class Part:
    """A column of marks: an exercise's check, or its written answer."""

    column: str
    label: str
    heading: str
    statement: str
    points: float
    written: bool

    @property
    def comment(self) -> str:
        """The column for the lecturer's comment on a written answer."""
        return f"{self.label} comment"


@dataclass
class StudentRecord:
    """A row of the sheet."""

    #: None for a row that no hand-in matches.
    marked: Marked | None = None
    #: The cells that the lecturer has filled in.
    typed: sheet.Row = field(default_factory=dict)
    #: The grader's own latest value for each cell.
    computed: sheet.Row = field(default_factory=dict)
    #: Every version of the row that has been written, by its key, with the latest last.
    versions: dict[str, sheet.Row] = field(default_factory=dict)
    #: The feedback as last written.
    told: str = ""
    #: For each typed mark, a digest of the answer that it was given for.
    given_for: dict[str, str] = field(default_factory=dict)

    @property
    def latest(self) -> sheet.Row:
        return next(reversed(self.versions.values()), {})

    def keyed(self, row: sheet.Row) -> sheet.Row:
        """Record this version of the row, and return the row with that version's key."""
        fresh = "v" + sha256(ascii((row["student"], len(self.versions))).encode()).hexdigest()[:8]
        key = next(
            (key for key, one in self.versions.items() if one == row | {VERSION: key}), fresh
        )
        self.versions.pop(key, None)
        self.versions[key] = row | {VERSION: key}
        return row | {VERSION: key}


@dataclass
class GradingRecord:
    seed: int | None = None
    title: str = ""
    parts: list[Part] = field(default_factory=list)
    #: By the name in the sheet's first column.
    entries: dict[str, StudentRecord] = field(default_factory=dict)

    @property
    def grader_columns(self) -> list[str]:
        ours = ["student", "name", "id", "late", *(part.column for part in self.parts)]
        ours += ["checked total", "adjustment", "total", "notes", "comments"]
        return [*ours, *(part.comment for part in self.parts if part.written), VERSION]

    @property
    def columns(self) -> list[str]:
        """The grader's columns, and then any that the lecturer has added."""
        added = (column for entry in self.entries.values() for column in entry.typed)
        return list(dict.fromkeys([*self.grader_columns, *added]))

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})

    def add(self, name: str, marked: Marked) -> None:
        """Store a student's marks in their existing row, unless that holds a later hand-in."""
        for entry in self.entries.values():
            if entry.marked and entry.marked.key == marked.key:
                if not 0 < marked.order < entry.marked.order:
                    entry.marked = marked
                elif SUPERSEDED not in entry.marked.private:
                    entry.marked.private.append(SUPERSEDED)
                return
        taken = {sheet.canonical(key).casefold() for key, one in self.entries.items() if one.marked}
        names = name, f"{name} ({marked.id or marked.key.removeprefix('file/')})", marked.key
        free = next(one for one in names if sheet.canonical(one).casefold() not in taken)
        self.entries.setdefault(free.strip(), StudentRecord()).marked = marked


def feedback_file(out: Path, name: str) -> Path:
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', lambda found: f"%{ord(found[0]):02X}", name)
    return out / "feedback" / f"{safe.encode(errors='replace')[:200].decode(errors='ignore')}.txt"


def read_record(out: Path) -> GradingRecord:
    if not (out / RECORD).exists():
        return _from_first_release(out) if (out / "marks.csv").exists() else GradingRecord()
    try:
        data = json.loads((out / RECORD).read_bytes())
        if data["format"] != FORMAT:
            raise ValueError("it was written by a newer banditbook")
        entries = {
            name: StudentRecord(**one | {"marked": one["marked"] and Marked(**one["marked"])})
            for name, one in data["entries"].items()
        }
        return GradingRecord(
            data["seed"], data["title"], [Part(**one) for one in data["parts"]], entries
        )
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"{out / RECORD} cannot be read: {error}") from None


def _from_first_release(out: Path) -> GradingRecord:
    """Rebuild the record for a folder graded by version 0.1.0, which wrote no `record.json`.

    The feedback files show which marks the grader computed. Any other value in `marks.csv` is taken
    as typed by the lecturer.
    """
    record = GradingRecord()
    for row in sheet.read(out / "marks.csv"):
        page = out / "feedback" / f"{row['student']}.txt"
        told = read_text(page) if page.is_file() else ""
        if seed := re.search(r"\(checked with seed (\d+)\)", told):
            record.seed = int(seed[1])
        verdicts = dict(re.findall(r"^(\S+)\n-+\n(Passed|Not yet)", told, re.M))
        computed = {column: "0" for column, cell in row.items() if cell == "0" and told}
        computed |= {label: str(int(word == "Passed")) for label, word in verdicts.items()}
        notes = "; ".join(re.findall(r"^Note: (.*)\.$", told, re.M))
        was = computed | {"notes": notes}
        record.entries[row["student"]] = StudentRecord(
            computed=computed, versions={"": was}, told=told
        )
    return record
