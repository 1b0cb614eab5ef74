"""One row for each student, from whatever a course system or a lecturer's own folder holds."""

import os

import pytest

from banditbook.course.submissions.delivery import read_delivery
from support.course import ESTIMATE, ROOTS, blank, cell, graded, lay_out, notebook_of, zipped
from support.deliveries import DELIVERIES, RIGHT

pytestmark = pytest.mark.usefixtures("answers_run_once")


@pytest.mark.parametrize("system", DELIVERIES)
def test_a_course_systems_zip_gives_a_row_a_student_and_so_does_its_folder(system, tmp_path):
    files, expected = DELIVERIES[system]
    rows = graded(zipped(tmp_path / "submissions.zip", files))
    assert {name: (row["id"], row["late"], row["total"]) for name, row in rows.items()} == expected
    assert len(list(tmp_path.glob("marks/feedback/*.txt"))) == len(expected)
    lay_out(tmp_path / "unzipped" / "inner", files)
    assert graded(tmp_path / "unzipped") == rows


def signed(name):
    return notebook_of(("markdown", f"**Your name:** {name}"), cell(ESTIMATE))


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["all/ann.ipynb", "all/bob.ipynb"], ["ann", "bob"]),
        (["x/y/ann/work.ipynb", "x/y/bob/work.ipynb"], ["ann", "bob"]),
        (["all/student1.ipynb", "all/student2.ipynb"], ["student1", "student2"]),
        (["submissions/ann.ipynb", "submissions/bob.ipynb", "cy.ipynb"], ["ann", "bob", "cy"]),
        (["Section A/ann.ipynb", "Section B/bob.ipynb"], ["ann", "bob"]),
        (
            ["mon/ann.ipynb", "mon/bob.ipynb", "mon/cy.ipynb", "di.ipynb"],
            ["ann", "bob", "cy", "di"],
        ),
        (["ann/work.ipynb"], ["ann"]),
        (["ann/v1.ipynb", "ann/ann_final.ipynb", "ann/hw1 (2).ipynb"], ["ann"]),
        (["ann/01-vanilla-bandit-work.ipynb", "ann/02-feedback-graphs-student.ipynb"], ["ann"]),
        (["ann/mine.ipynb", "ann/better.ipynb", "bob.ipynb"], ["ann", "bob"]),
        (["ann.ipynb", "ann (1).ipynb", "bob.ipynb"], ["ann", "bob"]),
        (["hw1-work.ipynb", "hw1-work (1).ipynb"], ["hw1-work", "hw1-work (1)"]),
        (["hw_1_2_ann.ipynb", "hw_1_2_bob.ipynb"], ["hw_1_2_ann", "hw_1_2_bob"]),
        (
            {"d/a.ipynb": signed("Ann"), "d/b.ipynb": signed("Bob"), "e.ipynb": RIGHT},
            ["a", "b", "e"],
        ),
        ({"d/a.ipynb": signed("Ann"), "d/b.ipynb": signed("Ann Lee")}, ["d"]),
    ],
)
def test_folders_are_told_from_students(files, names, tmp_path):
    lay_out(tmp_path, files if isinstance(files, dict) else dict.fromkeys(files, RIGHT))
    assert [student.name for student in read_delivery(tmp_path).students] == names


def test_the_later_version_counts_whole_and_is_noted(tmp_path):
    earlier, later = (
        notebook_of(cell(ESTIMATE), blank(ROOTS)),
        notebook_of(blank(ESTIMATE), cell(ROOTS)),
    )
    folder = lay_out(tmp_path / "in", {"ann/b.ipynb": earlier, "ann/a.ipynb": later})
    os.utime(folder / "ann/b.ipynb", (1e9, 1e9))
    zipped(folder / "bob.zip", {"stuff/hw.ipynb": later, "stuff/proof.pdf": "%PDF"})
    rows = graded(folder, assignment=None)
    assert [(row[ESTIMATE], row[ROOTS]) for row in rows.values()] == [("0", "1")] * 2
    assert rows["ann"]["notes"] == "a.ipynb is the later version, and counts over b.ipynb"
    assert "not proof.pdf" in rows["bob"]["notes"]
