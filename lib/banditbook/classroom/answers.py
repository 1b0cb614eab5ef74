"""Find the answers to an exercise in a file, wherever they stand, and reach one verdict.

The page, Jupyter and the grader all come here. They differ only in where a reading is run.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from .checks import Check, judge, raised
from .needs import PREFERENCES, Given, Needs
from .patches import undoing_patches
from .running import BUILT_IN, namespace, repeatable, run
from .statements import Cell, Statement, read_by
from .syntax import parse_expression
from .verdict import Verdict, students_traceback


@dataclass(frozen=True)
class Reading:
    """A program that stands alone: these statements, and then the expression for the answer."""

    statements: list[Statement]
    expression: ast.expr
    #: Where the answer is named.
    cell: Cell
    #: Why there is no program, if its cell cannot be parsed.
    problem: str = ""

    @property
    def code(self) -> tuple[str, ...]:
        """What it does, wherever it stands."""
        return *(one.text for one in self.statements), ast.unparse(self.expression), self.problem


@dataclass(frozen=True)
class Attempt:
    """One try at an exercise. It has several readings if its names could mean several things."""

    readings: list[Reading]
    #: Whether a check line names it.
    checked: bool
    #: Readings that also run whatever might have changed its data, for when the others fail.
    reserves: list[Reading] = field(default_factory=list)

    @property
    def code(self) -> tuple[str, ...]:
        return self.readings[0].code

    @property
    def place(self) -> str:
        first = self.readings[0]
        own = [one for one in first.statements if one.sets & read_by(first.expression)]
        return f"cell {(own[-1].cell if own else first.cell).number}"


def unreadable(cell: Cell, error: Exception) -> Attempt:
    """The attempt in a cell that cannot be parsed."""
    return Attempt([Reading([], ast.Constant(None), cell, students_traceback(error))], True)


def check_calls(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The label and the answer of each call of `check` in the code."""
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == "check":
            given = dict(zip(("name", "answer"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            label = getattr(given.get("name"), "value", None)
            if isinstance(label, str) and "answer" in given:
                yield label, given["answer"]


@dataclass
class File:
    """A student's cells, and the names that the set-up gives them."""

    cells: Sequence[Cell]
    given: Given
    statements: list[Statement] = field(init=False)

    def __post_init__(self) -> None:
        self.statements = [one for cell in self.cells for one in cell.statements]

    def attempt(self, expression: ast.expr, after: Statement, checked: bool = True) -> Attempt:
        """The expression as an answer, taken just after one of the file's statements."""
        point, given = self.statements.index(after) + 1, {**dict.fromkeys(BUILT_IN), **self.given}
        names = read_by(expression, calling=True)
        attempt, seen = Attempt([], checked), set()
        for wary, prefer in product((False, True), PREFERENCES):
            needed = Needs(self.statements, point, given, prefer, wary).of(names)
            reading = Reading(needed, expression, after.cell)
            if reading.code not in seen:
                seen.add(reading.code)
                (attempt.reserves if wary else attempt.readings).append(reading)
        return attempt

    def attempts(self, label: str, name: str) -> list[Attempt]:
        """Whatever a check line names, or a cell calls `name`: the former first, latest first."""
        found = []
        by_name = parse_expression(name)
        mention = rf"""["']{re.escape(label)}["']|^\s*(def|class)\s+{re.escape(name)}\b"""
        for cell in self.cells:
            if cell.error and re.search(mention, cell.source, re.M):
                found.append(unreadable(cell, cell.error))
            for one in cell.statements:
                named = (answer for called, answer in check_calls(one.node) if called == label)
                found += [self.attempt(answer, one) for answer in named]
            if any(one.sets & read_by(by_name) for one in cell.statements):
                found.append(self.attempt(by_name, cell.statements[-1], checked=False))
        distinct: dict[tuple[str, ...], Attempt] = {}
        found.reverse()
        for attempt in sorted(found, key=lambda attempt: not attempt.checked):
            distinct.setdefault(attempt.code, attempt)
        if len(distinct) > 1:  # the starter's check line is no attempt once its answer is renamed
            distinct.pop(Reading([], by_name, self.cells[0]).code, None)
        return list(distinct.values())


def no_check(*_: Any, **__: Any) -> None:
    """Stands for `check` in code whose verdict is being reached already."""


def judge_reading(
    reading: Reading, test: Check, names: Mapping[str, Any], seed: int = 0
) -> Verdict:
    """Run the reading on a copy of the set-up's `names`, and check its answer."""
    if reading.problem:
        return Verdict(False, f"Your code cannot be read.\n{reading.problem}")
    own = namespace({**names, "check": no_check})
    with repeatable(), undoing_patches() as patched:
        try:
            with redirect_stdout(None):
                for one in reading.statements:
                    run(one.node, one.cell, own)
            if isinstance(name := reading.expression, ast.Name) and name.id not in own:
                return Verdict(False, f"Your code must define `{name.id}`: keep that name.")
            verdict = judge(test, run(reading.expression, reading.cell, own), seed)
        except (Exception, SystemExit) as error:
            verdict = raised(error)
    return Verdict(False, f"Your answer replaces {patched[0]}.") if patched else verdict


def decide(
    attempts: Sequence[Attempt], verdict_on: Callable[[Reading], Verdict]
) -> tuple[Verdict, Attempt, Reading]:
    """The first reading that passes, so that nothing else in a file can spoil a right answer.

    If none does, the verdict is the first reading's.
    """
    failures = []
    for attempt in attempts:
        for reading in attempt.readings + attempt.reserves:
            verdict = verdict_on(reading)
            if verdict.passed:
                return verdict, attempt, reading
            failures.append((verdict, attempt, reading))
    return failures[0]
