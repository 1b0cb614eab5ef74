"""Merge the lecturer's edits to the sheet and the feedback files into the record.

A spreadsheet left open may save a row long after the grader has written a newer one. So each row
carries the key of its version, and only the cells that differ from that version count as typed.
"""

from collections import Counter
from pathlib import Path

from ..files import read_text
from . import sheet
from .record import VERSION, GradingRecord, StudentRecord, feedback_file

#: Where words added to `notes` go. Those may quote a hidden check, so no student sees this column.
OWN_NOTES = "your notes"
DERIVED = ("student", "checked total", "notes", VERSION)


def merge_manual_edits(record: GradingRecord, out: Path) -> set[str]:
    """Update `record` from the files in `out`. Returns the names of the rows that were deleted."""
    path = out / "marks.csv"
    if not path.exists():
        return set()
    rows = sheet.read(path, record.columns)
    seen = _owners(record, rows)
    for name, count in Counter(seen).items():
        if count > 1:
            raise ValueError(f"{path} has {count} rows for {name!r}; keep one")
    marks = {"adjustment", "total", *(part.column for part in record.parts)}
    for name, row in zip(seen, rows, strict=True):
        entry = record.entries.setdefault(name, StudentRecord())
        was = entry.versions.get(row.get(VERSION, "")) or entry.latest
        if (lost := marks & was.keys() - row.keys()) and (new := row.keys() - record.columns):
            raise ValueError(
                f"{path} has lost the column {min(lost)!r}, and gained {min(new)!r}. Put the "
                "heading back"
            )
        _take_row(entry, row, was)
        for column in was.keys() - row.keys() - {*record.grader_columns}:
            del was[column]  # a column of the lecturer's own, now deleted
            entry.typed.pop(column, None)
        for column in marks & entry.typed.keys():
            if entry.marked and sheet.number(entry.typed[column]) is None:
                raise ValueError(
                    f"in {path}, {name} has {entry.typed[column]!r} under {column}. A mark must "
                    "be a number: put words under comments"
                )
        if (page := feedback_file(out, name)).is_file() and entry.told:
            _append(entry, "comments", _added(read_text(page).split("\n"), entry.told.split("\n")))
    return record.entries.keys() - seen


def _owners(record: GradingRecord, rows: list[sheet.Row]) -> list[str]:
    """The student of each row: by its name, or by its key if a spreadsheet spoilt the name."""
    keys = {key: name for name, entry in record.entries.items() for key in entry.versions}
    names = {sheet.canonical(name): name for name in record.entries}
    named = [names.get(sheet.canonical(row["student"])) for row in rows]
    keys = {key: name for key, name in keys.items() if name not in named}  # not a copied row
    return [
        name or keys.get(row.get(VERSION, ""), row["student"])
        for name, row in zip(named, rows, strict=True)
    ]


def _take_row(entry: StudentRecord, row: sheet.Row, was: sheet.Row) -> None:
    """Record the cells that differ from the version `was`, and update that, so each counts once."""
    for column, cell in row.items():
        before = was.get(column, "")
        if sheet.unchanged(cell, before):
            continue
        was[column] = cell
        if column == "notes":
            _append(entry, OWN_NOTES, _added(cell.split("; "), before.split("; ")))
        elif not cell or sheet.unchanged(cell, entry.computed.get(column, "")):
            entry.typed.pop(column, None)
        elif column not in DERIVED:
            entry.typed[column] = cell


def _added(pieces: list[str], ours: list[str]) -> list[str]:
    """What the lecturer has added to the grader's lines or notes, which are `ours`."""
    ours = sorted(filter(None, map(str.strip, ours)), key=len, reverse=True)
    return [
        piece.removeprefix(next(filter(piece.startswith, ours), "")).strip(" ;")
        for piece in map(str.strip, pieces)
        if not any(sheet.unchanged(piece, one) for one in ours)
    ]


def _append(entry: StudentRecord, column: str, additions: list[str]) -> None:
    for text in additions:
        if text not in entry.typed.get(column, ""):
            entry.typed[column] = f"{entry.typed.get(column, '')}\n{text}".strip()
