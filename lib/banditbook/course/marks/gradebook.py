"""Fill in one column of a course system's gradebook export, and change nothing else in it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ...data.text import decode
from ..handouts.assignment import Assignment
from . import sheet

IDS = "id|identifier|username|sid|sis user id|sis login id|student id|id number|email(?: address)?"
NAMES = "student|name|full name|first name|last name|surname"
#: What the systems add to a title: Moodle's prefix and suffix, Canvas's id, Blackboard's points.
DECORATION = re.compile(r"^assignment: *| *\((real|\d+)\)$| *\[total pts.*$")
DECIMAL = re.compile(r"\d+([.,])\d+")


@dataclass(frozen=True)
class Person:
    """A student as the sheet of marks has them."""

    row: str
    ids: list[str]
    names: list[str]
    total: float = 0


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


def _id(cell: str) -> str:
    """Normalise an id: drop Moodle's prefix, and the zeros that a spreadsheet drops or adds."""
    return re.sub(r"^(?:\w+ )?(\d+)(?:[.,]0+)?$", r"\1", cell).casefold().lstrip("0")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _words(name: str) -> list[str]:
    return sorted(filter(None, map(_letters, re.split(r"[\s,_.-]+", name))))


class Gradebook:
    """An export, with each field kept as written. Opening one that cannot be filled in raises."""

    def __init__(
        self, path: Path, assignment: Assignment, column: str | None, out_of: float | None
    ) -> None:
        self.path, self.named, points = path, column is not None, assignment.points
        try:
            text, self.encoding = decode(path.read_bytes())
            self._split(text)
            self.column = self._find(column or assignment.title, out_of or points)
            most = self._maximum()
            if most is not None and abs(most - (out_of or points)) > 1e-6 and not out_of:
                raise ValueError(
                    f"its column is out of {most:g}, and the work is out of {points:g}. Pass "
                    f"--out-of {most:g} to scale the marks, or --out-of {points:g} to leave them"
                )
        except ValueError as error:
            raise ValueError(f"{path} cannot be filled in: {error}") from None
        self.heading = self._cell(self.top, self.column)
        self.scale = out_of / points if out_of and points else 1

    def _split(self, text: str) -> None:
        known = re.search(rf'(?:^|[,;\t])[ "]*(?:{IDS}|{NAMES})[ "]*([,;\t])', text, re.I | re.M)
        if known is None:
            raise ValueError("it has no column of students' names or ids")
        self.delimiter = known[1]
        field = rf'("(?:[^"]|"")*"|[^{self.delimiter}\r\n]*)({self.delimiter}|\r\n?|\n|\Z)'
        self.rows: list[list[str]] = [[]]
        self.ends: list[str] = []
        for found in re.finditer(field, text):
            self.rows[-1].append(found[1])
            if found.start() <= known.start(1) <= found.end(1):
                self.top = len(self.ends)
            if found[2] != self.delimiter:
                self.ends.append(found[2])
                self.rows.append([])
        self.header = [_plain(self._cell(self.top, k)) for k in range(len(self.rows[self.top]))]

    def _cell(self, row: int, column: int) -> str:
        raw = self.rows[row][column] if column < len(self.rows[row]) else ""
        return (raw[1:-1].replace('""', '"') if raw.startswith('"') else raw).strip()

    def _set(self, row: int, column: int, value: str) -> None:
        fields = self.rows[row]
        fields += [""] * (column + 1 - len(fields))
        quoted = fields[column].startswith('"') or re.search(f'["\r\n{self.delimiter}]', value)
        fields[column] = '"{}"'.format(value.replace('"', '""')) if quoted else value

    def _body(self) -> list[int]:
        return [k for k in range(self.top + 1, len(self.ends)) if any(self.rows[k])]

    def _find(self, title: str, points: float) -> int:
        wanted, header = _plain(title), self.header
        found = [k for k, name in enumerate(header) if wanted in (name, DECORATION.sub("", name))]
        if not found and {"identifier", "grade"} <= {*header}:  # Moodle's grading worksheet
            found = [header.index("grade")]
        if len(found) == 1:
            return found[0]
        # Submission that the system knows under another title must not get a second column unasked.
        marked = found or [k for k, name in enumerate(header) if DECORATION.search(name)]
        if found or (marked and not self.named):
            names = ", ".join(self._cell(self.top, k) for k in marked)
            raise ValueError(f"no one column is called {title!r}. Choose with --column: {names}")
        self._set(self.top, len(header), sheet.as_text(title))
        for row in self._body():
            self._set(row, len(header), sheet.figure(points) if self._is_maximum(row) else "")
        self.header = [*header, wanted]
        return len(header)

    def _is_maximum(self, row: int) -> bool:
        return self._cell(row, 0).casefold() == "points possible"

    def _maximum(self) -> float | None:
        name, body = self.header[self.column], self._body()
        cells = [self._cell(row, self.column) for row in body if self._is_maximum(row)]
        cells += re.findall(r"\[total pts: *([\d.,]+)", name)
        for k, heading in enumerate(self.header):
            if heading in ("maximum grade", f"{name} - max points"):
                cells += [self._cell(row, k) for row in body[:1]]
        return next((sheet.number(cell) for cell in cells), None)

    def _cells(self, row: int, headings: str) -> list[str]:
        wanted = (k for k, name in enumerate(self.header) if re.fullmatch(headings, name))
        return [cell for k in wanted if (cell := self._cell(row, k))]

    def _rows_of(self, person: Person) -> list[int]:
        """Find the person's rows by the system's id, then by any id, and only then by name."""
        ids = {one.casefold().lstrip("0") for one in person.ids if one}
        for headings in "id|identifier|username", IDS:
            found = [
                row
                for row in self._body()
                for cell in self._cells(row, headings)
                if _id(cell) in ids
            ]
            if found:
                return list(dict.fromkeys(found))
        if person.ids[0] and {"id", "identifier"} & {*self.header}:
            return []
        names = {row: " ".join(self._cells(row, NAMES)) for row in self._body()}
        for own in filter(_letters, person.names):
            same = [
                row
                for row, name in names.items()
                if _words(name) == _words(own) or _letters(name) == _letters(own)
            ]
            if same:
                return same
        return []

    def late(self, person: Person) -> bool | None:
        """Moodle's zip has no times, but its grading worksheet says who was late, in English."""
        status = [cell for row in self._rows_of(person) for cell in self._cells(row, "status")]
        if len(status) == 1 and status[0].startswith("Submitted for grading"):
            return re.search(r"\blate\b", status[0]) is not None
        return None

    def _decimal_mark(self) -> str:
        """The decimal mark that most marks use. A list of sections, such as 1,2, does not count."""
        about = re.compile(f"{IDS}|{NAMES}|sections?|groups?")
        columns = [k for k, name in enumerate(self.header) if not about.fullmatch(name)]
        cells = (self._cell(row, k) for row in self._body() for k in columns)
        uses = Counter(found[1] for cell in cells if (found := DECIMAL.fullmatch(cell)))
        return "," if uses[","] > uses["."] else "."

    def filled(self, people: Iterable[Person]) -> tuple[bytes, list[str]]:
        """The file with the marks in it, and the students for whom no one row could be found."""
        found = [(person, self._rows_of(person)) for person in people]
        claims = Counter(row for _, rows in found for row in rows if len(rows) == 1)
        point, missing = self._decimal_mark(), []
        for person, rows in found:
            if len(rows) == 1 and claims[rows[0]] == 1:
                mark = sheet.figure(round(person.total * self.scale, 2))
                self._set(rows[0], self.column, mark.replace(".", point))
            else:
                missing.append(person.row)
        lines = (
            self.delimiter.join(row) + end for row, end in zip(self.rows, self.ends, strict=False)
        )
        return "".join(lines).encode(self.encoding), missing
