"""A page of the book, or a lecturer's own file: its cells, exercises, labs and numbered results.

An exercise is an `exercise` directive with a label. It is checked if a code cell ends with
`check("LABEL", NAME)`; the rest of that cell is the starter code. It wants a written answer if it
has no check, or has the class `written`. Its worked solution is a `solution` directive, whose
Python blocks make a right answer.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...classroom.statements import Cell
from .code import CodeCell
from .myst import Node, parse, walk
from .questions import Question, read_question
from .text import TextCell

#: What a lecturer's own file can use without importing it.
PRELUDE = """\
import numpy as np

import banditbook as bb
from banditbook.classroom import Failure, call, check, exercise, expect_call, expect_play"""


def is_python(node: Node) -> bool:
    return node.kind == "code" and node.name in ("python", "python3", "py")


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    #: The statement and its hints, in MyST.
    statement: str
    #: The answer's name in the starter code; None for an exercise with no code.
    answer: str | None
    starter: str
    #: Whether it asks for a proof or an explanation.
    written: bool
    #: The worked solution, in MyST.
    worked: str

    @property
    def solution(self) -> str:
        """The worked solution's code."""
        blocks = filter(is_python, walk(parse(self.worked, False)))
        return "\n\n".join(block.body for block in blocks).strip()


@dataclass(frozen=True)
class Numbered:
    """A theorem, an equation, an exercise or the like."""

    kind: str
    #: A number such as "4a.2": the page's prefix, and the position among items of this kind.
    number: str
    title: str
    body: str

    def __str__(self) -> str:
        return f"({self.number})" if self.kind == "Equation" else f"{self.kind} {self.number}"


def prefix_of(page: str) -> str:
    """The prefix of a page's numbers: its chapter, or else its initial and any number in its name.

    >>> prefix_of("04a-lipschitz-balls"), prefix_of("mathematics"), prefix_of("week-03")
    ('4a', 'M', 'W3')
    """
    found = re.match(r"0*(\d+[a-z]?)-", page)
    return found[1] if found else page[0].upper() + "".join(re.findall(r"0*(\d+)", page[1:])[:1])


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    cells: tuple[TextCell | CodeCell, ...] = field(repr=False)
    #: Whether it is a lecturer's own file of exercises, whose code is private by default.
    custom: bool = False

    @property
    def name(self) -> str:
        return self.path.name if self.custom else self.path.stem

    @cached_property
    def texts(self) -> list[TextCell]:
        return [cell for cell in self.cells if isinstance(cell, TextCell)]

    @cached_property
    def code(self) -> list[CodeCell]:
        return [cell for cell in self.cells if isinstance(cell, CodeCell)]

    def directives(self, *names: str) -> Iterator[tuple[TextCell, Node]]:
        for text in self.texts:
            yield from ((text, n) for n in text.blocks if n.kind == "directive" and n.name in names)

    @cached_property
    def title(self) -> str:
        """The heading that opens its text."""
        first = next(
            (node for text in self.texts for node in text.blocks if node.kind != "target"), None
        )
        if first and (first.kind, first.name) == ("heading", "h1"):
            return first.title
        return "Further exercises" if self.custom else self.name

    @property
    def is_chapter(self) -> bool:
        return self.title[0].isdigit()

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """The page's exercises by label, in order."""
        worked = {node.title: node.body for _, node in self.directives("solution")}
        starters = {label: cell for cell in self.code for label in cell.answers}
        found = {}
        for _, node in self.directives("exercise"):
            if label := node.target:
                cell = starters.get(label)
                answer, starter = (cell.answers[label], cell.starter) if cell else (None, "")
                written, solution = not cell or node.has_class("written"), worked.get(label, "")
                parts = node.title, node.body, answer, starter, written, solution
                found[label] = Exercise(label, *parts)
        return found

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions in its text by label, in order."""
        return {
            node.target: read_question(text, node) for text, node in self.directives("question")
        }

    @cached_property
    def preface(self) -> str:
        """The text between the first exercise and the heading above it."""
        pieces: list[str] = []
        for text in self.texts:
            start = 0
            for node in parse(text.source, False):
                if any(one.kind == "directive" and one.name == "exercise" for one in walk([node])):
                    return "\n\n".join([*pieces, text.source[start : node.start]]).strip()
                if node.kind == "heading":
                    pieces, start = [], node.end
            pieces.append(text.source[start:])
        return ""

    @cached_property
    def numbered(self) -> dict[str, Numbered]:
        """Its theorems, equations, exercises and the like, by label."""
        counts: Counter[str] = Counter()
        found = {}
        for node in (node for text in self.texts for node in text.blocks):
            is_result = re.fullmatch("exercise|question|prf:(?!proof).*", node.name)
            if node.target and (node.kind == "equation" or node.name == "math"):
                kind, body = "Equation", f"$$\n{node.body.strip()}\n$$ ({node.target})"
            elif node.kind == "directive" and is_result and "nonumber" not in node.options:
                kind, body = node.name.removeprefix("prf:").title(), node.body
            else:
                continue
            counts[kind] += 1
            number = f"{prefix_of(self.path.stem)}.{counts[kind]}"
            title = "" if kind == "Question" else node.title
            found[node.target] = Numbered(kind, number, title, body)
        found.pop("", None)
        return found

    @cached_property
    def names(self) -> dict[str, str]:
        """Maps each of the page's labels to the text that a cross-reference shows."""
        sections = {
            label.target: f"“{heading.title}”"
            for text in self.texts
            for label, heading in zip(text.blocks, text.blocks[1:], strict=False)
            if (label.kind, heading.kind) == ("target", "heading")
        }
        return sections | {label: str(one) for label, one in self.numbered.items()}

    @cached_property
    def labs(self) -> dict[str, CodeCell]:
        return {cell.lab: cell for cell in self.code if cell.lab and not cell.is_hidden}

    @cached_property
    def live(self) -> list[str]:
        """The code that the published page runs, in order."""
        return [cell.python for cell in self.code if cell.is_live and not cell.is_hidden]

    @cached_property
    def set_up(self) -> list[str]:
        """The code whose names an answer may use: live cells, up to the last import or check."""
        shown = (cell for cell in self.code if not cell.is_hidden)
        cells = [cell for cell in shown if "live" in cell.tags or cell.registrations]
        while cells and not (cells[-1].has_import or cells[-1].registrations):
            cells.pop()
        return [*([PRELUDE] if self.custom else []), *(cell.python for cell in cells)]

    @cached_property
    def given(self) -> dict[str, str]:
        """The names that the set-up defines, each with its statement."""
        cells = map(Cell, self.set_up)
        return {name: one.text for cell in cells for one in cell.statements for name in one.sets}

    @cached_property
    def private_code(self) -> list[CodeCell]:
        """The hidden checks and, in a lecturer's own file, all code that students do not need."""

        def is_needed(cell: CodeCell) -> bool:
            return bool(cell.is_live or cell.registrations or cell.answers or cell.playground)

        return [one for one in self.code if one.is_hidden or (self.custom and not is_needed(one))]

    @property
    def hidden(self) -> list[str]:
        """The code that registers the hidden checks, if there are any. Only the grader runs it."""
        cells = self.private_code
        return [cell.python for cell in cells] if any(cell.is_hidden for cell in cells) else []

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """What its live cells define, including its labs. This runs the page's code."""
        names: dict[str, Any] = {"__name__": "__main__"}
        for source in [PRELUDE, *self.live] if self.custom else self.live:
            exec(source, names)
        return names
