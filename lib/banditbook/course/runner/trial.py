"""Try a lecturer's own exercise on its solution and its starter code, before it is handed out."""

from ...classroom.answers import File, decide
from ...classroom.editor import with_check_line
from ...classroom.statements import Cell
from ...classroom.verdict import Verdict
from ..handouts.assignment import Task
from .check_runner import CheckRunner
from .jobs import Limits


def try_out(task: Task) -> None:
    """Raise ValueError unless the solution passes both of its checks, and the starter does not."""
    runner, one = CheckRunner(Limits(confined=False), [], seed=1), task.exercise

    def verdict(code: str) -> Verdict:
        file = File([Cell(with_check_line(code, one.name, one.answer or ""))], task.page.given)
        tries = file.attempts(one.name, one.answer or "")
        public, _, program = decide(tries, lambda program: runner.verdict(task, program))
        hidden = public.passed and task.page.hidden
        return runner.verdict(task, program, hidden=True) if hidden else public

    if verdict(one.starter).passed:
        raise ValueError(f"the starter code of {one.name} already passes its checks")
    if one.solution and not (found := verdict(one.solution)).passed:
        raise ValueError(
            f"the solution of {one.name} fails its own check: {found.message}\nIf it passes in "
            "Jupyter, see “What crosses to the answer” in docs/adding-an-exercise.md"
        )
