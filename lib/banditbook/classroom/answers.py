"""Find the answers to an exercise in a file, wherever they stand, and reach one verdict.

The page, Jupyter and the grader all come here. They differ only in where a slice is run.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from .checks import Check, judge, raised
from .patches import undoing_patches
from .running import BUILT_IN, namespace, repeatable, run
from .slicing import PREFERENCES, Given, Slicer
from .statements import Cell, Statement, read_by
from .syntax import parse_expression
from .verdict import Verdict, students_traceback


@dataclass(frozen=True)
class Slice:
    """A program that stands alone: these statements, and then the expression for the answer."""

    statements: list[Statement]
    expression: ast.expr
    #: Where the answer is named.
    cell: Cell
    #: Why there is no program, if its cell cannot be parsed.
    problem: str = ""

    @property
    def code(self) -> tuple[str, ...]:
        """Its code without layout or cell numbers, by which two slices are compared."""
        return *(one.text for one in self.statements), ast.unparse(self.expression), self.problem


@dataclass(frozen=True)
class Attempt:
    """One try at an exercise. It has several slices if its names could mean several things."""

    slices: list[Slice]
    #: Whether a check line names it.
    checked: bool
    #: Slices that also run whatever might have changed its data. They are tried if the others fail.
    fallbacks: list[Slice] = field(default_factory=list)

    @property
    def code(self) -> tuple[str, ...]:
        return self.slices[0].code

    @property
    def place(self) -> str:
        first = self.slices[0]
        own = [one for one in first.statements if one.sets & read_by(first.expression)]
        return f"cell {(own[-1].cell if own else first.cell).number}"


def unreadable(cell: Cell, error: Exception) -> Attempt:
    """The attempt in a cell that cannot be parsed."""
    return Attempt([Slice([], ast.Constant(None), cell, students_traceback(error))], True)


def check_calls(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The label and the answer of each call of `check` in the code."""
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == "check":
            given = dict(zip(("name", "answer"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            label = getattr(given.get("name"), "value", None)
            if isinstance(label, str) and "answer" in given:
                yield label, given["answer"]


def check_lines(cell: Cell) -> list[tuple[str, str, range]]:
    """The label, the answer and the line numbers of each unindented `check(...)` in the cell.

    Starter code may be unfinished, so a cell that cannot be parsed is searched line by line.
    """
    parts = {0: cell}
    if cell.error:
        lines = enumerate(cell.source.split("\n"))
        parts = {k: Cell(line) for k, line in lines if line.startswith("check")}
    return [
        (label, ast.unparse(answer), range(k + node.lineno, k + (node.end_lineno or 0) + 1))
        for k, part in parts.items()
        for node in (one.node for one in part.statements)
        if isinstance(node, ast.Expr) and ast.unparse(node).startswith("check(")
        for label, answer in check_calls(node)
    ]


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
        for assume_mutation, prefer in product((False, True), PREFERENCES):
            needed = Slicer(self.statements, point, given, prefer, assume_mutation).of(names)
            program = Slice(needed, expression, after.cell)
            if program.code not in seen:
                seen.add(program.code)
                (attempt.fallbacks if assume_mutation else attempt.slices).append(program)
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
            distinct.pop(Slice([], by_name, self.cells[0]).code, None)
        return list(distinct.values())


def no_check(*_: Any, **__: Any) -> None:
    """Stands for `check` in code whose verdict is being reached already."""


def judge_slice(program: Slice, test: Check, names: Mapping[str, Any], seed: int = 0) -> Verdict:
    """Run the slice on a copy of the set-up's `names`, and check its answer."""
    if program.problem:
        return Verdict(False, f"Your code cannot be read.\n{program.problem}")
    own = namespace({**names, "check": no_check})
    with repeatable(), undoing_patches() as patched:
        try:
            with redirect_stdout(None):
                for one in program.statements:
                    run(one.node, one.cell, own)
            if isinstance(name := program.expression, ast.Name) and name.id not in own:
                return Verdict(False, f"Your code must define `{name.id}`: keep that name.")
            verdict = judge(test, run(program.expression, program.cell, own), seed)
        except (Exception, SystemExit) as error:
            verdict = raised(error)
    return Verdict(False, f"Your answer replaces {patched[0]}.") if patched else verdict


def decide(
    attempts: Sequence[Attempt], verdict_on: Callable[[Slice], Verdict]
) -> tuple[Verdict, Attempt, Slice]:
    """The first slice that passes, so that nothing else in a file can spoil a right answer.

    If none does, the verdict is the first slice's.
    """
    failures = []
    for attempt in attempts:
        for program in attempt.slices + attempt.fallbacks:
            verdict = verdict_on(program)
            if verdict.passed:
                return verdict, attempt, program
            failures.append((verdict, attempt, program))
    return failures[0]
