"""The command on a folder, with no assignment: a class that does everything that students do."""

import re
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from banditbook.cli import main
from banditbook.course.marks import grade
from support import ROOT
from support.answers import checked, spoiled
from support.course import (
    ESTIMATE,
    EXP3,
    HOMEWORK,
    PROOF,
    ROOTS,
    cell,
    documented_cells,
    exercise,
    feedback,
    graded,
    lay_out,
    notebook_of,
    sheet_in,
)

CHAPTER = "01-vanilla-bandit"
CODED = {one.name for one in checked(CHAPTER)}

# Right on the inputs that the check draws from its default seed, and on no others.
MEMORISED = f"""
{exercise(ESTIMATE).solution.replace("def estimate", "def truth")}
from banditbook.classroom.checks import CHECKS, judge
seen = {{}}
def estimate(*given):
    if not seen:
        judge(CHECKS["{ESTIMATE}"], lambda *given: seen.setdefault(str(given), truth(*given)))
    return seen.get(str(given), 0)
"""


def right(*labels):
    return notebook_of(*map(cell, labels)), set(labels), None


def doing(body, note):
    """One answer that does this when it is called, beside a right one."""
    return notebook_of(cell(ESTIMATE, f"def estimate(*_):\n    {body}"), cell(ROOTS)), {ROOTS}, note


def stored(name):
    return (ROOT / "tests" / "reference" / name).read_text("utf-8")


# file: (contents, the exercises that earn a mark, words of the note or None for no note)
CLASS = {
    "Zoë Łukasiewicz.ipynb": right(ESTIMATE, ROOTS),
    "=1+1.ipynb": right(ROOTS),
    "@sum, a.b.ipynb": right(ESTIMATE),
    "in a folder/work.ipynb": right(ESTIMATE),
    "renamed.ipynb.json": right(ESTIMATE),
    "windows.ipynb": ("\ufeff" + right(ROOTS)[0].replace("\\n", "\\r\\n"), {ROOTS}, None),
    "sign.ipynb": (
        notebook_of(cell(EXP3, spoiled(EXP3, "-self.eta", "self.eta"))),
        set(),
        "not pass",
    ),
    "memorised.ipynb": (notebook_of(cell(ESTIMATE, MEMORISED)), set(), "fails on fresh ones"),
    "long experiment.ipynb": (notebook_of(f"{cell(ROOTS)}\nwhile True: pass"), {ROOTS}, None),
    "asks.ipynb": doing("input()", "does not work here"),
    "hangs.ipynb": doing("while True: print('spam')", "more than 3 s"),
    "exits.ipynb": doing("import os; os._exit(0)", "crashed"),
    "greedy.ipynb": doing("return bytearray(3 * 2**30)", "MemoryError" * (sys.platform == "linux")),
    "first download.ipynb": (stored("download-format-1.ipynb"), {ESTIMATE}, None),
    "first handout.ipynb": (stored("handout-format-1.ipynb"), {ESTIMATE}, None),
    "future.ipynb": (notebook_of(cell(ROOTS), format=9), set(), "format 9"),
    "cut short.ipynb": (right(ROOTS)[0][:200], set(), "corrupt"),
    "empty.ipynb": ("", set(), "corrupt"),
    "odd.ipynb": ('{"cells": [1], "metadata": {}}', set(), "corrupt"),
    "other course.ipynb": (notebook_of("print(1)"), set(), "none of the exercises"),
    "essay.pdf": ("%PDF", set(), "no notebook"),
    "two/a.ipynb": (right(ESTIMATE)[0], {ESTIMATE, ROOTS}, None),
    "two/b.ipynb": (right(ROOTS)[0], {ESTIMATE, ROOTS}, None),
}


def test_a_mixed_class_grades_in_one_command(tmp_path):
    files = {name: text for name, (text, _, _) in CLASS.items()}
    folder = lay_out(tmp_path / "class", files | {".ipynb_checkpoints/x.ipynb": right(ROOTS)[0]})
    main(["handout", "1", "--out", str(tmp_path)])
    (tmp_path / f"{CHAPTER}-student.ipynb").rename(folder / "untouched.ipynb")
    rows = graded(folder, "--time-limit", "3", assignment=None)

    assert len(rows) == len(CLASS)  # two files are one student's, and one file was added
    for file, (_, passed, note) in {**CLASS, "untouched.ipynb": ("", set(), None)}.items():
        row = rows["'" * (file[0] in "=@") + re.sub(r"/.*|\.ipynb.*|\.pdf", "", file)]
        assert {label for label in CODED if row[label] == "1"} == passed, row
        assert row["checked total"] == row["total"] == str(len(passed)) and row[PROOF] == ""
        assert row["notes"] == "" if note is None else note in row["notes"], row
    assert "A sign is wrong" in feedback(folder, "sign")
    page = (tmp_path / "marks" / "written.html").read_text("utf-8")
    assert "The cheat never regrets" in page and "Sum the epochs" in page
    assert "weighted majority" not in page


def test_two_chapters_in_one_notebook_are_both_marked_unless_one_is_asked_for(tmp_path):
    folder = lay_out(tmp_path / "in", {"ann.ipynb": right(ESTIMATE, "newsvendor")[0]})
    assert graded(folder, "--chapter", "2", assignment=None)["ann"]["total"] == "1"
    assert graded(folder, assignment=None)["ann"]["total"] == "2"


def test_a_missing_empty_or_broken_source_is_named(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    for name, words in (
        ("nowhere", "not a folder"),
        ("empty", "no submissions"),
        ("cut.zip", "whole"),
    ):
        with pytest.raises(SystemExit, match=words):
            main(["grade", str(tmp_path / name)])


def test_the_docs_own_exercise_can_be_added_to_a_chapter_handed_out_and_graded(tmp_path):
    make = {"python": new_code_cell, "markdown": new_markdown_cell}
    cells = [make[kind](source) for kind, source in documented_cells()]
    cells[0].metadata.tags = ["live"]
    nbformat.write(new_notebook(cells=cells), tmp_path / "07-mine.ipynb")
    main(["handout", "7", "--book", str(tmp_path), "--out", str(tmp_path / "in")])
    next((tmp_path / "in").glob("*.whl")).unlink()
    main(["grade", str(tmp_path / "in"), "--book", str(tmp_path)])
    rows = sheet_in(tmp_path / "in-marks")
    assert {name: (row["best-total"], row["notes"]) for name, row in rows.items()} == {
        "07-mine-solutions": ("1", ""),
        "07-mine-student": ("0", ""),
    }


def test_grading_is_a_function_of_plain_arguments(tmp_path, capsys):
    lay_out(tmp_path, {"in/ann.ipynb": notebook_of(cell(ESTIMATE)), "hw1.toml": HOMEWORK})
    done = grade(str(tmp_path / "in"), str(tmp_path / "hw1.toml"), seed=7)
    assert (done.out, done.seed, done.rows["ann"]["total"]) == (tmp_path / "in-marks", 7, "3")
    assert str(done).startswith("Graded 1 student with seed 7") and not capsys.readouterr().out
    for wrong in {"seed": -1}, {"time_limit": 0.5}, {"out_of": 0}, {"chapter": 1}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            grade(tmp_path / "in", tmp_path / "hw1.toml", **wrong)
