"""The exercises that can be set: the book's, under its numbers, and the lecturer's own."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from ..classroom.chapter import Exercise, exercises, is_hidden, prose, set_up
from ..classroom.myst import EQUATION, directives
from ..classroom.statements import Cell
from .own import private_code, read_own

#: What a lecturer's file can use without importing it.
PRELUDE = """\
import numpy as np

import banditbook as bb
from banditbook.classroom import Failure, call, check, exercise, expect_call, expect_play"""


@dataclass(frozen=True, eq=False)
class Source:
    """A chapter, or a lecturer's own file."""

    name: str
    title: str
    notebook: Any
    #: Students run this, and it registers the public checks.
    set_up: list[str]
    #: Only the grader runs this, and it registers the hidden ones.
    hidden: list[str]
    own: bool
    exercises: dict[str, Exercise] = field(repr=False)

    @cached_property
    def given(self) -> dict[str, str]:
        """The names that the set-up defines, each with its statement."""
        cells = map(Cell, self.set_up)
        return {name: one.text for cell in cells for one in cell.statements for name in one.sets}


@dataclass(frozen=True)
class Numbered:
    """A theorem, an equation, an exercise or the like."""

    kind: str
    #: Such as "4a.2": its page, and its place among those of its kind there.
    number: str
    title: str
    body: str

    def __str__(self) -> str:
        return f"({self.number})" if self.kind == "Equation" else f"{self.kind} {self.number}"


def prefix_of(page: str) -> str:
    """What a page's numbers start with: its chapter, or else its name's initial and any number.

    >>> prefix_of("04a-lipschitz-balls"), prefix_of("mathematics"), prefix_of("week-03")
    ('4a', 'M', 'W3')
    """
    found = re.match(r"0*(\d+[a-z]?)-", page)
    return found[1] if found else page[0].upper() + "".join(re.findall(r"0*(\d+)", page[1:])[:1])


def numbered_in(page: str, text: str) -> dict[str, Numbered]:
    """A page's theorems, equations, exercises and the like, by label."""
    found = [
        ("Equation", one["label"], "", one[0]) for one in EQUATION.finditer(text) if one["label"]
    ]
    found += [
        (one.name.removeprefix("prf:").title(), one.options.get("label", ""), one.title, one.body)
        for one in directives(text)
        if re.fullmatch("exercise|prf:(?!proof).*", one.name)
    ]
    counts: Counter[str] = Counter()
    numbered = {}
    for kind, label, title, body in found:
        counts[kind] += 1
        numbered[label] = Numbered(kind, f"{prefix_of(page)}.{counts[kind]}", title, body)
    return numbered


class Book:
    """Chapters by name."""

    def __init__(self, chapters: Mapping[str, Any]) -> None:
        self.sources: dict[str, Source] = {}
        #: The source of each exercise, by label.
        self.homes: dict[str, Source] = {}
        self.numbered: dict[str, Numbered] = {}
        for name, notebook in chapters.items():
            self.numbered |= numbered_in(name, prose(notebook))
            hidden = [cell.source for cell in notebook.cells if is_hidden(cell)]
            self._add(name, notebook, set_up(notebook), hidden, own=False)

    def add_own(self, path: Path) -> None:
        """Add a lecturer's notebook or Markdown file. Code that is not public stays private."""
        try:
            notebook = read_own(path)
            public = set_up(notebook)
            private = [cell.source for cell in private_code(notebook)]
            hidden = private if any(map(is_hidden, notebook.cells)) else []
            self._add(path.name, notebook, [PRELUDE, *public], hidden, own=True)
        except (ValueError, nbformat.ValidationError) as error:
            raise ValueError(f"in {path}, {error}") from None

    def _add(
        self, name: str, notebook: Any, public: list[str], hidden: list[str], own: bool
    ) -> None:
        heading = re.match(r"\s*# +(.*\S)", prose(notebook))
        title = heading[1] if heading else "Further exercises" if own else name
        source = Source(name, title, notebook, public, hidden, own, exercises(notebook))
        for label in source.exercises:
            if label in self.homes:
                raise ValueError(f"the label {label!r} is already used in {self.homes[label].name}")
            self.homes[label] = source
        self.sources[name] = source

    def heading(self, label: str) -> str:
        """Such as "Exercise 1.4 (★★ Write Exp3)". A lecturer's own exercise has no number."""
        source = self.homes[label]
        number = "" if source.own else f" {self.numbered[label].number}"
        return f"Exercise{number} ({source.exercises[label].title or label})"
