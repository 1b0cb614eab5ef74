"""Every cell that the lecturer types is taken or refused, and nothing is overwritten unseen."""

import csv
import os
import shutil

import pytest
from openpyxl import Workbook

from banditbook.course.marks import grade
from banditbook.course.marks.server import MarkingServer
from banditbook.course.marks.storage import only_grader, read_record
from support import ROOT
from support.course import PROOF, lay_out, notebook_of, proof, sheet_in, type_into

EXPORT = "Student,ID,Quiz (1),Homework 1 (2)\nAnn,1,9,{}\nBob,2,9,{}\nPat,3,9,\n"


class Course:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "marks"
        lay_out(folder, {"hw.toml": f'title = "Homework 1"\n[points]\n{PROOF} = 3\n'})
        self.hand_in("in", ann_1_10="Ann's proof.", bob_2_11="Bob's proof.")

    def hand_in(self, batch, **proofs):
        files = {
            f"{name}_a.ipynb": notebook_of(*proof(PROOF, text)) for name, text in proofs.items()
        }
        self.source = lay_out(self.folder / batch, files)
        return self.grade()

    def grade(self, **options):
        return grade(self.source, self.folder / "hw.toml", out=self.out, **options)

    def fill(self, *cells, **options):
        """The gradebook's marks, and what is said, if the export has these for Ann and Bob."""
        lay_out(self.folder, {"export.csv": EXPORT.format(*cells or ("", ""))})
        said = str(self.grade(gradebook=self.folder / "export.csv", **options))
        header, *rows = csv.reader((self.out / "gradebook.csv").read_text("utf-8").splitlines())
        assert header == ["Student", "ID", "Homework 1 (2)"]  # an upload leaves the quiz alone
        return [row[-1] for row in rows], said

    def append(self, text):
        with open(self.out / "marks.csv", "a", encoding="utf-8") as file:
            file.write(text)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_the_account_ends_the_output_and_lists_each_unused_file(course):
    lay_out(course.source, {"notes.txt": "", **{f".git/{k}": "" for k in range(30)}})
    _, said = course.fill()
    assert "33 files (Canvas): 2 went to 2 students, and 31 unused." in said
    assert "nobody's hand-in:\n    notes.txt" in said and "and 10 more, in" in said
    assert "no hand-in and no mark:\n    Pat" in said and "new export" in said.splitlines()[-1]
    assert (course.out / "account.txt").read_text("utf-8").count(".git/") == 30


def test_a_row_for_work_on_paper_reaches_the_gradebook_and_lines_of_sums_do_not(course):
    course.append("pat,,3,,2.5\n,,,,1.25\n,,,,mean\n")
    marks, said = course.fill()
    assert marks == ["0", "0", "2.5"] and sheet_in(course.out)["pat"]["total"] == "2.5"
    assert "unnamed row 1: no row has that name" in said and "typed:\n    unnamed row 2" in said


def test_a_row_for_work_on_paper_is_refused_if_one_of_its_marks_is_no_number(course):
    course.append("Pat,,,,5/6,,1\n")
    with pytest.raises(ValueError, match="Pat has '5/6'"):
        course.grade()


def test_of_two_rows_for_one_student_the_one_with_a_typed_id_counts(course):
    course.append("Ann,,,,2\n")
    marks, said = course.fill()
    assert marks[0] == "" and "ann and Ann: Ann" in said
    type_into(course.out, {"Ann": {"id": "1"}})
    assert course.fill()[0][0] == "2"


def test_a_late_supplement_leaves_the_earlier_answers_in_place(course):
    type_into(course.out, {"ann": {PROOF: "2"}})
    first, course.source = course.source, course.folder / "late"
    lay_out(course.source, {"ann_LATE_1_20_scan.pdf": "%PDF"})
    assert (course.grade().rows["ann"]["total"], course.grade().rows["ann"]["late"]) == ("2", "yes")
    course.source = first
    assert "taken from an earlier hand-in" in course.grade().rows["ann"]["notes"]


def test_an_excusal_or_a_mark_given_by_hand_stays_unless_told_otherwise(course):
    type_into(course.out, {"ann": {PROOF: "1"}})
    marks, said = course.fill("2.00", "EX")
    assert marks[:2] == ["2.00", "EX"] and "Ann: 2.00 there, 1 here\n    Bob: EX there" in said
    assert course.fill("2.00", "EX", overwrite=True)[0][:2] == ["1", "0"]


def test_a_mark_that_an_earlier_upload_entered_is_replaced(course):
    course.fill()
    type_into(course.out, {"ann": {PROOF: "1"}, "bob": {PROOF: "1"}})
    marks, said = course.fill("0.00", "0.50")
    assert marks[:2] == ["1", "0.50"] and "replaced:\n    Ann: 0.00 there, 1 here" in said


def test_a_typed_checked_total_counts_and_an_odd_mark_is_named(course):
    type_into(course.out, {"ann": {"checked total": "2", PROOF: "15"}, "bob": {PROOF: "-1"}})
    marks, said = course.fill()
    assert marks[:2] == ["17", "-1"]
    assert f"ann: {PROOF} is 15, of 3" in said and "bob: total is -1, of 3" in said
    type_into(course.out, {"ann": {"checked total": ""}})
    assert course.fill()[0][0] == "15"
    with MarkingServer(course.out) as server, pytest.raises(ValueError, match="0 or more"):
        server.enter("ann", PROOF, "-1")


def test_a_sheet_saved_as_a_workbook_is_read_and_in_another_form_is_refused(course):
    book, rows = Workbook(), sheet_in(course.out)
    for row in rows["ann"].keys(), rows["ann"].values(), (rows["bob"] | {PROOF: 1.5}).values():
        book.active.append(list(row))
    book.save(course.out / "marks.xlsx")
    type_into(course.out, {"ann": {PROOF: "2"}})
    assert course.fill()[0][:2] == ["2", "1.5"]
    type_into(course.out, {"bob": {PROOF: "1"}})  # the workbook, now out of date, undoes nothing
    assert course.fill()[0][:2] == ["2", "1"]
    os.utime(lay_out(course.out, {"marks.ods": ""}) / "marks.ods", (4e9, 4e9))
    with pytest.raises(ValueError, match=r"marks\.ods is newer"):
        course.grade()


def test_a_proofs_mark_waits_to_be_confirmed_once_the_proof_changes(course):
    typed = {PROOF: "2", f"{PROOF} comment": "Neat."}
    type_into(course.out, {"ann": typed, "bob": typed})
    done = course.hand_in("late", bob_LATE_2_20="Another proof.")
    assert [row["total"] for row in done.rows.values()] == ["2", "0"]
    assert f"type it again:\n    bob: {PROOF}, 2" in str(done)
    assert "Neat" not in (course.out / "feedback" / "bob.txt").read_text("utf-8")
    page = (course.out / "written.html").read_text("utf-8")
    assert page.index("bob <mark>late") < page.index("Your mark was 2") < page.index("Ann&#39;s")
    type_into(course.out, {"bob": {PROOF: "2"}})
    row = course.grade().rows["bob"]
    assert (row["total"], row[f"{PROOF} comment"], row["notes"]) == ("2", "Neat.", "")


def test_a_mark_typed_in_a_window_that_shows_the_old_proof_waits_too(course):
    opened, record = sheet_in(course.out), read_record(course.out)
    shown = record.entries["bob"].answer(record.parts[0])
    course.hand_in("late", bob_2_20="Another proof.")
    with MarkingServer(course.out) as server, pytest.raises(ValueError, match="Reload"):
        server.enter("bob", PROOF, "3", shown)
    type_into(course.out, {"bob": {PROOF: "3"}}, opened=opened)
    assert course.grade().rows["bob"]["total"] == "0"


def test_two_gradings_of_one_folder_cannot_run_at_once(course):
    with only_grader(course.out), pytest.raises(ValueError, match="being graded already"):
        course.grade()
    assert len(course.grade().rows) == 2


def test_a_class_graded_with_the_first_record_regrades_with_what_was_typed(tmp_path):
    """Version 0.2.0 wrote the folder. Bob's mark was typed after its last run, and Cy's before."""
    folder = shutil.copytree(ROOT / "tests" / "reference" / "graded-format-1", tmp_path / "class")
    before = sheet_in(folder / "marks")
    options = {"out": folder / "marks", "gradebook": folder / "export.csv"}
    done = grade(folder / "in", folder / "hw1.toml", **options)
    assert {name: row["total"] for name, row in done.rows.items()} == {
        "leeann": "4.5",
        "raybob": "2",
        "daycy": "2.5",
    }
    for name, row in before.items():
        typed = PROOF, f"{PROOF} comment", "adjustment", "comments", "tutor"
        assert [done.rows[name].get(column, "") for column in typed] == [row[k] for k in typed]
    assert "Ray, Bob: 1.00 there, 2 here" in str(done) and "was kept" not in str(done)
