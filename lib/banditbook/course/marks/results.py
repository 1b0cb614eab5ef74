"""From the record, write the sheet of marks, the feedback and the page of written answers."""

from hashlib import sha256
from pathlib import Path

from ..files import write_all
from . import sheet
from .record import RECORD, GradingRecord, Marked, Part, StudentRecord, feedback_file
from .written_page import written_page


def _typed_notes(entry: StudentRecord, marked: Marked, part: Part) -> list[str]:
    """Warnings about a typed mark: its answer has changed, or it differs from the check's."""
    if part.column not in entry.typed:
        entry.given_for.pop(part.column, None)
        return []
    mark, notes = sheet.canonical(entry.typed[part.column]), []
    answer = (marked.written if part.written else marked.verdicts).get(part.label) or ("", [])
    digest = f"{mark} {sha256(ascii(answer[0]).encode()).hexdigest()[:12]}"
    if not entry.given_for.get(part.column, "").startswith(f"{mark} "):
        entry.given_for[part.column] = digest
    if entry.given_for[part.column] != digest:
        notes.append(f"{part.column} has changed since its mark was typed")
    if not part.written and mark != entry.computed[part.column]:
        notes.append(
            f"{part.column} is as typed, and its check gives {entry.computed[part.column]}"
        )
    if (sheet.number(mark) or 0) > part.points:
        notes.append(f"{part.column} has more than its {part.points:g} points")
    return notes


def _row(name: str, entry: StudentRecord, parts: list[Part]) -> sheet.Row:
    """The student's cells. This also brings the entry up to date."""
    if (marked := entry.marked) is None:
        stray = "no hand-in matches this row"
        return {"student": name, **entry.computed, **entry.typed, "notes": stray}
    entry.computed = {"name": marked.name, "id": marked.id, "late": marked.late}
    for part in parts:
        if not part.written and part.label in marked.verdicts:
            entry.computed[part.column] = sheet.figure(part.points * marked.verdicts[part.label][0])
        else:
            entry.computed[part.column] = ""
    notes = [*marked.notes, *marked.private]
    notes += [note for part in parts for note in _typed_notes(entry, marked, part)]

    def added(columns: list[str]) -> float:
        cells = entry.computed | entry.typed
        return sum(sheet.number(cells.get(column, "")) or 0 for column in columns)

    marks = [part.column for part in parts]
    if (wanted := sheet.number(entry.typed.pop("total", ""))) is not None:
        difference = sheet.figure(wanted - added(marks))  # a typed total is kept as an adjustment
        entry.typed["adjustment"] = "" if difference == "0" else difference
    total = sheet.figure(added([*marks, "adjustment"]))
    said = " ".join("; ".join(notes).split())
    checked = sheet.figure(added([part.column for part in parts if not part.written]))
    sums = {"checked total": checked, "total": total, "notes": said}
    return {"student": name, **entry.computed, **entry.typed, **sums}


def _feedback(row: sheet.Row, marked: Marked, record: GradingRecord) -> str:
    whole = sum(part.points for part in record.parts)
    lines = [
        f"Feedback for {row['student']} (checked with seed {record.seed})",
        f"{record.title}: {row['total']} of {whole:g}",
    ]
    lines += (
        [f"This includes an adjustment of {row['adjustment']}."] if row.get("adjustment") else []
    )
    lines += [row.get("comments", ""), *(f"Note: {note}." for note in marked.notes)]
    for part in record.parts:
        mark = f"Mark: {row[part.column]} of {part.points:g}" if row[part.column] else ""
        if not part.written:
            said = marked.verdicts.get(part.label, (False, ""))[1]
        elif any(marked.written.get(part.label, ())):
            said = row.get(part.comment) or ("" if mark else "Not marked yet.")
        else:
            said = row.get(part.comment) or "No written answer was found."
        heading = f"{part.column}\n{'-' * len(part.column)}"
        lines.append("\n".join(filter(None, [heading, said, mark])))
    return "\n\n".join(filter(None, lines)).replace("\r", "") + "\n"


def rows(record: GradingRecord) -> dict[str, sheet.Row]:
    names = sorted(record.entries, key=str.casefold)
    return {name: _row(name, record.entries[name], record.parts) for name in names}


def write_results(record: GradingRecord, out: Path) -> dict[str, sheet.Row]:
    """Write all the files or none of them, and return the sheet's rows."""
    table = rows(record)
    columns = record.columns
    blank = dict.fromkeys(columns, "")
    lines = [record.entries[name].keyed(blank | row) for name, row in table.items()]
    files: dict[Path, str | bytes] = {out / "marks.csv": sheet.written(columns, lines)}
    for name, entry in record.entries.items():
        if entry.marked:
            told = _feedback(table[name], entry.marked, record).encode(errors="replace").decode()
            files[feedback_file(out, name)] = entry.told = told
    files[out / "written.html"] = written_page(record, table)
    write_all(files | {out / RECORD: record.to_json()})
    return table
