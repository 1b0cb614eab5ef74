import json
import re
import zipfile
from urllib.parse import parse_qs

import nbformat
import pytest
from nbclient import NotebookClient

from banditbook.cli import main
from support import NOTEBOOKS, parsed
from support.answers import leaks
from support.course import (
    ESTIMATE,
    HOMEWORK,
    feedback,
    graded,
    lay_out,
    notebook_of,
    own_file,
)

CHAPTERS = [name for name in NOTEBOOKS if name[0].isdigit()]
WITH_OWN = f'exercises = ["mine.md"]\n{HOMEWORK}best-total = 4\n'
SECRET = "0.123"


def handed_out(folder, assignment, **files):
    lay_out(folder, {"hw1.toml": assignment, "mine.md": own_file(), **files})
    main(["handout", str(folder / "hw1.toml"), "--out", str(folder / "out")])
    return [nbformat.read(folder / f"out/hw1-{kind}.ipynb", 4) for kind in ("student", "solutions")]


def text_of(handout, kind=None):
    return "\n".join(cell.source for cell in handout.cells if kind in (None, cell.cell_type))


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapters_handout_is_short_plain_and_has_no_solution(name, tmp_path):
    main(["handout", str(int(name[:2])), "--out", str(tmp_path)])
    student, solutions = (
        nbformat.read(tmp_path / f"{name}-{kind}.ipynb", 4) for kind in ("student", "solutions")
    )
    nbformat.validate(student)
    book = parsed(name).exercises
    assert not leaks(text_of(student)) and leaks(text_of(solutions)) >= set(book)
    assert all(one.starter in text_of(student, "code") for one in book.values())
    assert text_of(student).count("*Your answer:*") == sum(one.written for one in book.values())
    for copy in student, solutions:
        assert not re.search(
            r":::|</?span|hart2000|cover1965|\{[a-z:]+\}`|\(lab:|^\$\$ \(",
            text_of(copy, "markdown"),
            re.M,
        )
    hints = sum(one.statement.count(":class: dropdown") for one in book.values())
    assert text_of(student).count("<details><summary>Hint") >= hints  # a cited exercise has its own
    assert "**Hint" not in text_of(student)
    assert f'wheel = "{next(tmp_path.glob("*.whl")).name}"' in student.cells[0].source
    student.cells = [cell for cell in student.cells if "jupyter" not in cell.metadata]  # unfolded
    assert text_of(student).partition("### Exercise")[0].count("\n") < 30


@pytest.mark.slow
def test_a_solved_assignment_runs_with_its_labs_and_gets_full_marks(tmp_path):
    points = "predict-best-delay = 0\nnewsvendor = {code = 1, written = 2}\n"
    student, solutions = handed_out(tmp_path, WITH_OWN + points)
    assert "**Equation" not in text_of(student) and re.search(
        r"\\tag\{[1-3]\.\d+\}", text_of(student)
    )
    del solutions.cells[0]  # the library is installed
    outputs = [
        out for cell in NotebookClient(solutions).execute().cells for out in cell.get("outputs", ())
    ]
    assert "".join(out.get("text", "") for out in outputs).count("Passed.") == 3
    widget = "application/vnd.jupyter.widget-view+json"
    labs = [out.data for out in outputs if widget in out.get("data", ())]
    assert ["need a running notebook" in lab["text/plain"] for lab in labs] == [True, True]
    folder = lay_out(tmp_path / "in", {"ann.ipynb": nbformat.writes(solutions)})
    row = graded(folder, assignment=WITH_OWN + points)["ann"]
    assert (row["total"], row["notes"], row["newsvendor (written)"]) == ("8", "", "")


def test_a_hidden_check_counts_and_never_reaches_a_student(tmp_path, capsys):
    handed_out(tmp_path, WITH_OWN)
    link = parse_qs(re.search("#(.*)", capsys.readouterr().out)[1])
    assert json.loads(link["points"][0])[-1] == ["best-total", 4] and len(link) == 5
    with zipfile.ZipFile(next(tmp_path.glob("out/*.whl"))) as wheel:
        library = b"".join(map(wheel.read, wheel.namelist())).decode()
    assert not leaks(library) and "best-total" not in library
    for path in tmp_path.glob("out/*.ipynb"):
        assert SECRET not in path.read_text("utf-8") and "hidden=" not in path.read_text("utf-8")

    fitted = "def best_total(x):\n    assert len(x) > 1, x\n    return x.sum(0).min()"
    folder = lay_out(
        tmp_path / "in", {"ann.ipynb": notebook_of(f'{fitted}\ncheck("best-total", best_total)')}
    )
    row = graded(folder, assignment=WITH_OWN)["ann"]
    assert row["best-total"] == "0" and SECRET in row["notes"]
    assert "hidden" in feedback(folder, "ann") and SECRET not in feedback(folder, "ann")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "```\n\n::::{exercise}",
            '@exercise("x", hidden=True)\ndef _(a, r): pass\n```\n::::{exercise}',
            "its own cell",
        ),
        ("return losses.sum(axis=0).min()", "return 1", "solution of best-total fails"),
        ("best-total", ESTIMATE, "already used in 01"),
        ('@exercise("best-total")', '@exercise("best-totl")', "nothing registers a check"),
    ],
)
def test_a_fault_in_ones_own_file_is_named(tmp_path, old, new, words):
    with pytest.raises(SystemExit, match=words):
        handed_out(tmp_path, WITH_OWN, **{"mine.md": own_file().replace(old, new)})
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[points]\nwrite-exp = 1", "Did you mean 'write-exp3'"),
        ("[points]\nwrite-exp3 = '3'", "must be a number"),
        ("[points]\nwrite-exp3 = -1", "0 or more"),
        ("[points]\nwrite-exp3 = {written = 1}", "no part 'written'"),
        ("[points]\nwrite-exp3 = 1\ndue = 2027-02-01", "must stand above"),
        ("due = 'Monday'\n[points]\nwrite-exp3 = 1", "due must be written"),
        ("dew = 2027-02-01\n[points]\nwrite-exp3 = 1", "'dew' is not a setting"),
        ("title = Homework", "line 1"),
        ("title = 'Homework'", r"table \[points\]"),
    ],
)
def test_a_fault_in_the_assignment_is_named(tmp_path, text, words):
    with pytest.raises(SystemExit, match=rf"hw1\.toml: .*{words}"):
        handed_out(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_assignment_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = 'title = "Übung 1"\r\ndue = 2027-02-01\r\nsite = "https://example.org/b"\r\n'
    text += f"[points]\r\n{ESTIMATE} = 1"
    student, _ = handed_out(tmp_path, text.encode(encoding))
    assert "# Übung 1\n\nDue Monday 01 February 2027, 23:59" in text_of(student)
    assert '"https://example.org/b/handouts/wheels.html"' in student.cells[0].source


def test_a_handout_never_overwrites_unless_told_to(tmp_path):
    work = tmp_path / "01-vanilla-bandit-student.ipynb"
    work.write_text("mine")
    with pytest.raises(SystemExit, match="--force"):
        main(["handout", "1", "--out", str(tmp_path)])
    assert list(tmp_path.iterdir()) == [work] and work.read_text() == "mine"
    main(["handout", "1", "--out", str(tmp_path), "--force"])
    assert work.read_text(encoding="utf-8") != "mine"


def test_an_unknown_chapter_is_named():
    with pytest.raises(SystemExit, match="no chapter 42; the chapters are 1"):
        main(["handout", "42"])
