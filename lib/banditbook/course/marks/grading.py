"""Grade a delivery into a folder of marks, which may hold an earlier grading of it."""

import os
import secrets
import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from ..book import Book, chapters_folder, read_book
from ..files import output_folder, write_all
from ..handouts.assignment import Assignment, read_assignment, whole_chapters
from ..handouts.to_markdown import exercise_text
from ..runner.check_runner import CheckRunner
from ..runner.worker import Limits
from ..submissions.lms import students_in
from ..submissions.students import Student
from ..submissions.uploads import uploads
from . import report
from .gradebook import Gradebook, Person
from .manual_edits import merge_manual_edits
from .marking import Marker, attempts
from .record import RECORD, GradingRecord, Marked, Part, read_record
from .report import Grading
from .results import rows, write_results

VERDICTS = RECORD.with_name("verdicts")


def grade(
    submissions: str | Path,
    assignment: str | Path | None = None,
    *,
    chapter: int | None = None,
    out: str | Path | None = None,
    gradebook: str | Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
    seed: int | None = None,
    time_limit: int = Limits.seconds,
    memory_limit: int = Limits.megabytes,
    unconfined: bool = False,
    force: bool = False,
    book: str | Path | None = None,
) -> Grading:
    """Check what students handed in, and write a sheet of marks and their feedback.

    Parameters
    ----------
    submissions : path
        A course system's zip, or a folder with a file or a folder for each student.
    assignment : path, optional
        The TOML file that sets the work. Without it or `chapter`, the work is every chapter that
        someone has handed in.
    chapter : int, optional
        Grade all of this chapter's exercises.
    out : path, optional
        The folder to write to, which may hold an earlier grading. By default, SUBMISSIONS-marks.
    gradebook : path, optional
        The course system's export, of which a copy is filled in.
    column : str, optional
        The gradebook's column. By default, the assignment's title.
    out_of : float, optional
        Scale the gradebook's marks to this maximum.
    seed : int, optional
        The seed of the fresh inputs. By default it is drawn once, and kept in `out`.
    time_limit, memory_limit : int
        Seconds of computing, and megabytes, for each answer.
    unconfined : bool
        Run students' code with your own access to files and the network.
    force : bool
        Run every answer again. Typed marks are still kept.
    book : path, optional
        The folder of chapters that defines the exercises. By default, this book's.

    Returns
    -------
    Grading
        The folder written, the seed, and the rows of `marks.csv`.

    Raises
    ------
    ValueError, OSError
        If an argument or a file cannot be used. The message names the cause.
    """
    if assignment is not None and chapter is not None:
        raise ValueError("give an assignment or a chapter, and not both")
    least = {"seed": (seed, 0), "time_limit": (time_limit, 1), "memory_limit": (memory_limit, 512)}
    for name, (value, low) in least.items():
        if value is not None and (not isinstance(value, int) or value < low):
            raise ValueError(f"{name} must be a whole number, at least {low}; got {value!r}")
    if out_of is not None and not 0 < out_of < float("inf"):
        raise ValueError(f"out_of must be a number above 0; got {out_of!r}")
    source = Path(submissions)
    folder = output_folder(source, Path(out) if out else None, "marks")
    students, record = students_in(uploads(source)), read_record(folder)
    if not students:
        raise ValueError(f"there are no submissions in {source}")
    chapters = Path(book or chapters_folder())
    contents = read_book(chapters)
    if assignment is not None:
        work = read_assignment(Path(assignment), contents)
    elif chapter is not None:
        work = whole_chapters(contents.chapter(chapter))
    else:
        work = _chapters_answered(students, contents, record)
    export = Gradebook(Path(gradebook), work, column, out_of) if gradebook else None
    for one in students:
        if export and one.late is None and one.submitted is None:
            one.late = export.late(Person(one.name, [one.id], [one.name]))

    limits = Limits(0, time_limit, memory_limit, not unconfined)
    private = [Path(one) for one in (source, folder, chapters, assignment, gradebook) if one]
    trial = CheckRunner(limits, private)
    for task in {task.page: task for task in work.tasks if task.exercise.answer}.values():
        trial.dry_run(task)
    parts = _parts(work, contents)
    limits = replace(limits, seed=_prepare(record, parts, folder, seed, force))
    before = rows(record)
    record = _mark_all(
        students, work, parts, CheckRunner(limits, private, folder / VERDICTS), folder
    )
    after = rows(record)
    summary = [
        *report.totals(record, after, folder, bool(work.due)),
        *report.changes(before, after),
    ]
    summary += _fill(export, record, folder) if export else []
    return Grading(folder, limits.seed, after, summary)


def _fill(gradebook: Gradebook, record: GradingRecord, out: Path) -> list[str]:
    """Write a filled copy of the gradebook, and say what was entered."""
    people = [
        Person(name, [row["id"], marked.email, name], [name, row["name"]], float(row["total"]))
        for name, row in rows(record).items()
        if (marked := record.entries[name].marked)
    ]
    content, missing = gradebook.filled(people)
    path = out / f"gradebook{gradebook.path.suffix}"
    write_all({path: content})
    said = [f"Wrote {path}, with {len(people) - len(missing)} marks in {gradebook.heading!r}"]
    if missing:
        said.append(
            f"No mark was entered for {', '.join(missing)}: no one row of it is theirs alone. "
            "Type their ids from it into marks.csv, and grade again."
        )
    return said


def _chapters_answered(students: list[Student], book: Book, record: GradingRecord) -> Assignment:
    """With no assignment, the work is every chapter that someone has handed in."""
    works = [work for student in students for _, work in student.notebooks()]
    labels = {part.label for part in record.parts}.union(*(work.labels for work in works))
    coded = [task for task in whole_chapters(book.pages).tasks if task.exercise.answer]
    bare = [work for work in works if not work.labels & book.homes.keys()]
    labels |= {task.label for task in coded if any(attempts(task, work) for work in bare)}
    numbers = {book.homes[label].name[:2] for label in labels & book.homes.keys()}
    return whole_chapters(one for one in book.pages if one.name[:2] in numbers)


def _parts(assignment: Assignment, book: Book) -> list[Part]:
    parts = []
    for task in assignment.tasks:
        about = task.label, book.heading(task.label), exercise_text(task.label, book, None).text
        if task.exercise.answer:
            parts.append(Part(task.label, *about, float(task.code), written=False))
        if task.exercise.written:
            column = f"{task.label} (written)" if task.exercise.answer else task.label
            parts.append(Part(column, *about, float(task.written), written=True))
    return parts


def _prepare(
    record: GradingRecord, parts: list[Part], out: Path, seed: int | None, force: bool
) -> int:
    """Make sure that grading into `out` loses nothing, and settle the seed, which is returned."""
    dropped = {part.column for part in record.parts} - {part.column for part in parts}
    if not force and (dropped or (record.entries and not (out / RECORD).exists())):
        holds = f"has marks for {min(dropped)}, which is not being graded" if dropped else "exists"
        raise FileExistsError(
            f"{out / 'marks.csv'} {holds}. Choose another --out, or pass --force to regrade it. "
            "What you have typed there is kept"
        )
    merge_manual_edits(record, out)
    if seed is not None or record.seed is None:
        record.seed = secrets.randbelow(10**9) + 1 if seed is None else seed
    if force:
        shutil.rmtree(out / VERDICTS, ignore_errors=True)
        for marked in filter(None, (entry.marked for entry in record.entries.values())):
            marked.order = 0
    write_all({out / RECORD: record.to_json()})
    return record.seed


def _mark_all(
    students: list[Student],
    assignment: Assignment,
    parts: list[Part],
    runner: CheckRunner,
    out: Path,
) -> GradingRecord:
    """Mark everyone, and write the results. If interrupted, write those that are finished."""
    done: dict[str, Marked] = {}
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    try:
        jobs = [pool.submit(Marker(one, runner).mark, assignment) for one in students]
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit=" students", disable=None):
            done[job.result().key] = job.result()
    except KeyboardInterrupt:
        raise KeyboardInterrupt(
            f"{len(done)} of {len(students)} students are in {out / 'marks.csv'}. "
            "Run the same command to go on."
        ) from None
    finally:
        runner.stop()
        pool.shutdown(cancel_futures=True)
        record = read_record(out)  # only now, for the lecturer may have been typing meanwhile
        present = {student.key for student in students}
        for name in merge_manual_edits(record, out):
            if (marked := record.entries[name].marked) is None or marked.key not in present:
                del record.entries[name]
        record.title, record.parts = assignment.title, parts
        _note_shared_names(done)
        for student in students:
            if student.key in done:
                record.add(student.name, done[student.key])
        write_results(record, out)
    return record


def _note_shared_names(done: dict[str, Marked]) -> None:
    by_name = defaultdict(list)
    for marked in done.values():
        by_name[marked.name.casefold()].append(marked)
    for name, sharing in by_name.items():
        if name and len(sharing) > 1:
            for marked in sharing:
                marked.private.append(f"{len(sharing)} hand-ins are signed {marked.name}")
