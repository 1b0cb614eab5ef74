"""The book's exercises, and answers to them."""

import re
import runpy
from functools import cache

from banditbook.classroom.editor import submit

from . import NOTEBOOKS, ROOT, live_names, notebook, parsed

#: A solution as the chapters write it. This shares nothing with the parser, which it is to test.
SOLUTION = re.compile(r"^(:{3,})\{solution\} (?P<name>\S+)(?P<body>.*?)^\1$", re.M | re.S)


@cache
def all_exercises():
    """{label: (chapter, exercise)}"""
    return {
        name: (chapter, one)
        for chapter in NOTEBOOKS
        for name, one in parsed(chapter).exercises.items()
    }


def checked(chapter=None):
    return [
        one for where, one in all_exercises().values() if one.answer and chapter in (None, where)
    ]


def spoiled(name, *edits):
    """The worked solution with some text replaced: old, new, old, new, ..."""
    code = all_exercises()[name][1].solution
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code, f"{old!r} is not in the solution of {name}"
        code = code.replace(old, new)
    return code


@cache
def answer_files():
    """The names that each file in tests/classroom/wrong defines: its WRONG and RIGHT answers."""
    paths = sorted((ROOT / "tests" / "classroom" / "wrong").glob("*.py"))
    return [runpy.run_path(str(path)) for path in paths]


def source_of(name, *code):
    """A whole answer, or the worked solution with these edits."""
    return code[0] if len(code) == 1 else spoiled(name, *code)


def written_answers():
    """The label and the code of every answer in those files."""
    for file in answer_files():
        yield from ((name, source_of(name, *code)) for name, *code in file["RIGHT"])
        yield from ((name, source_of(name, *code)) for name, _, *code in file["WRONG"])


def as_on_the_page(name, source):
    chapter, one = all_exercises()[name]
    return submit(source, live_names(chapter), name, one.answer)


@cache
def _telltales():
    """For each exercise, phrases and lines of code that stand only in its solution."""
    cells = [cell.source for chapter in NOTEBOOKS for cell in notebook(chapter).cells]
    public = SOLUTION.sub("", "\n".join(cells))
    found = {}
    for solution in SOLUTION.finditer("\n".join(cells)):
        phrases = re.findall(r"[a-z]+(?: [a-z]+){4,}", solution["body"])
        code = [line.strip() for line in all_exercises()[solution["name"]][1].solution.splitlines()]
        found[solution["name"]] = [x for x in phrases + code if len(x) > 25 and x not in public]
    return found


def leaks(text):
    """The exercises of whose solutions `text` holds a piece."""
    return {name for name, pieces in _telltales().items() if any(x in text for x in pieces)}
