"""One entry to a tournament: find it in a notebook, play it confined, and read its score."""

import ast
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from ...classroom.answers import Attempt, File, Slice, decide, unreadable
from ...classroom.verdict import Verdict
from ...core import Floats, Ints
from ..runner.check_runner import CheckRunner
from ..runner.jobs import AnswerJob, Job
from ..submissions.students import Student
from .scoring import LABEL

SET_UP = "import numpy as np\nimport banditbook as bb\nfrom banditbook.arena import enter"
REFEREE = "from banditbook.course.tournament.scoring import register\nregister({seed})"


@dataclass(eq=False)
class Entrant:
    """Whose entry it is, and the notes on it."""

    name: str
    id: str = ""
    notes: list[str] = field(default_factory=list)
    #: Notes on how the delivery was read. They may name other students, so no page shows them.
    private: list[str] = field(default_factory=list)

    @property
    def all_notes(self) -> str:
        """The notes for the lecturer's sheet."""
        return "; ".join([*self.notes, *self.private])

    def note_failure(self, message: str) -> None:
        self.notes.append(" ".join(message.split())[:400])


@dataclass(eq=False)
class Entry(Entrant):
    """An entry's results. One that did not finish has no regrets, and a note that says why."""

    #: The mean regret on each table.
    regrets: dict[str, float] = field(default_factory=dict)
    #: For the worst table: the regret's 95% margin, a description, the losses, one run's actions.
    margin: float = float("nan")
    beaten_by: str = ""
    losses: Floats | None = None
    actions: Ints | None = None

    @property
    def score(self) -> float:
        return max(self.regrets.values(), default=float("inf"))

    def take(self, report: str) -> None:
        """Load the referee's `report`."""
        found = json.loads(report)
        self.regrets, self.margin = found["regrets"], found["margin"]
        self.beaten_by = found["beaten_by"]
        self.losses, self.actions = np.array(found["losses"]), np.array(found["actions"])


def _marked(file: File) -> list[Attempt]:
    """The attempt passed to each call of `enter`, the latest first."""
    return [
        file.attempt([*call.args, *(keyword.value for keyword in call.keywords)][0], statement)
        for statement in reversed(file.statements)
        for call in ast.walk(statement.node)
        if isinstance(call, ast.Call)
        and ast.unparse(call.func).split(".")[-1] == "enter"
        and (call.args or call.keywords)
    ]


def _find(student: Student, entry: Entrant) -> Attempt | None:
    notebooks = student.notebooks()
    entry.notes += [
        f"{one.name} was not read: {one.work}"
        for _, one in student.files
        if one.is_notebook and isinstance(one.work, str)
    ]
    for upload, work in notebooks:
        broken = [cell for cell in work.cells if cell.error and "enter(" in cell.source]
        marked = _marked(File(work.cells, dict.fromkeys(["np", "bb", "enter"])))
        if marked or broken:
            entry.name = work.student if work.student and not student.id else entry.name
            if len(notebooks) > 1:
                entry.notes.append(f"{upload.name} is the latest notebook with an entry")
            if len({attempt.code for attempt in marked}) > 1:
                entry.notes.append(f"{len(marked)} entries are marked, and the last counts")
            return (
                marked[0] if marked else unreadable(broken[-1], cast(Exception, broken[-1].error))
            )
    entry.notes.append("no notebook has a line such as bb.arena.enter(Entry())")
    if others := [one.name for one in student.uploads if not one.is_notebook]:
        entry.notes.append(f"only notebooks (.ipynb) are read, and not {', '.join(others):.200}")
    return None


def tried(
    student: Student, entry: Entrant, verdict_on: Callable[[Slice], Verdict]
) -> tuple[Verdict, Slice] | None:
    """The verdict on the student's program, and the program, if it passes. If not, notes why."""
    if attempt := _find(student, entry):
        first = replace(attempt, slices=attempt.slices[:1], fallbacks=attempt.fallbacks[:1])
        verdict, _, program = decide([first], verdict_on)
        if verdict.passed:
            return verdict, program
        entry.note_failure(verdict.message)
    return None


def played(student: Student, seed: int, runner: CheckRunner) -> Entry:
    """The student's entry, with its regrets if it finished."""
    entry = Entry(student.name, student.id, private=student.notes)
    if passed := tried(student, entry, lambda program: runner.run(job(seed, runner, program))):
        entry.take(passed[0].message)
    return entry


def job(seed: int, runner: CheckRunner, program: Slice | None = None) -> Job:
    """The job that plays an entry. With no `program` it is a dry run."""
    answer = AnswerJob([SET_UP], program, runner.limits, runner.private)
    return Job(answer, LABEL, hidden=[REFEREE.format(seed=seed)], seed=0)
