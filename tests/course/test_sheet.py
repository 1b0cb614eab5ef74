"""What comes back from a spreadsheet changes the marks only where the lecturer changed them."""

import codecs

import pytest

from banditbook.course.marks.manual_edits import merge_manual_edits
from banditbook.course.marks.marked import Marked
from banditbook.course.marks.record import GradingRecord, Part
from banditbook.course.marks.results import write_results
from banditbook.course.marks.server import MarkingServer
from banditbook.course.marks.storage import read_record
from support.course import sheet_in, type_into

NAMES = "ann", "王 伟", "李 娜", "202712345678", "202712345679"
SECRET = "hidden check: f(η=0.123456) expected 7 got 8"


@pytest.fixture
def out(tmp_path):
    parts = [Part("code", "code", "", "", 3, False), Part("my-proof", "my-proof", "", "", 2, True)]
    record = GradingRecord(1, "Homework", parts)
    for name in NAMES:
        verdicts = {"code": (True, "")}
        record.add_all(
            [Marked(f"file/{name}", name, "", "", "", verdicts, private=[SECRET], called=name)]
        )
    write_results(record, tmp_path)
    return tmp_path


def regraded(out):
    record = read_record(out)
    assert not merge_manual_edits(record, out)
    write_results(record, out)
    return sheet_in(out)


def enter(out, *typed):
    with MarkingServer(out) as server:
        return server.enter(*typed)


def test_a_sheet_left_open_keeps_marks_typed_at_the_desk(out):
    opened = sheet_in(out)
    enter(out, "ann", "my-proof", "1,5")
    type_into(out, {"ann": {"adjustment": "-1"}}, opened=opened)
    assert [regraded(out)["ann"][column] for column in ("my-proof", "total")] == ["1.5", "3.5"]
    type_into(out, {}, opened=opened)  # the adjustment is undone, in the same window
    assert regraded(out)["ann"]["total"] == "4.5"


def test_a_sheet_left_open_does_not_overrule_a_newer_check(out):
    opened, record = sheet_in(out), read_record(out)
    record.entries["ann"].marked.verdicts["code"] = False, ""
    write_results(record, out)
    type_into(out, {}, opened=opened)
    assert regraded(out)["ann"]["total"] == "0"


def test_a_typed_total_counts_even_if_the_row_once_had_it(out):
    enter(out, "ann", "my-proof", "2")
    type_into(out, {"ann": {"total": "3"}})
    assert [regraded(out)["ann"][column] for column in ("adjustment", "total")] == ["-2", "3"]
    type_into(out, {"ann": {"total": "A-"}})
    with pytest.raises(ValueError, match="'A-' under total"):
        regraded(out)


def test_names_and_comments_that_a_spreadsheet_spoils_are_put_back(out):
    enter(out, "ann", "my-proof comment", "Take η = ½ 🙂")
    before = sheet_in(out)
    rounded = {name: dict.fromkeys(["student", "name"], "2.02712E+11") for name in NAMES[3:]}
    type_into(out, {"王 伟": {"my-proof": "1"}, **rounded}, "cp1252")
    rows = regraded(out)
    assert rows.keys() == {*NAMES} and rows.pop("王 伟")["total"] == "4"
    assert rows.items() <= before.items()


def test_nothing_in_the_notes_reaches_the_student(out):
    type_into(out, {"ann": {"notes": SECRET.replace("got 8", "copied?")}})
    assert "copied?" in regraded(out)["ann"]["your notes"]
    told = (out / "feedback" / "ann.txt").read_text(encoding="utf-8")
    assert "0.123456" not in told and "copied" not in told


@pytest.mark.parametrize(
    "text",
    [
        "Student , My Proof \nann,1\n",
        "Marks of all,,\nmy-proof;student;code\n1;ann;3\n",
        "my-proof\tstudent\r1\tann\r",
    ],
)
def test_columns_may_be_respelt_moved_or_deleted(out, text):
    enter(out, "ann", "comments", "Good.")
    (out / "marks.csv").write_text(text, newline="")
    record = read_record(out)
    merge_manual_edits(record, out)
    assert record.entries["ann"].typed == {"comments": "Good.", "my-proof": "1"}


def test_a_renamed_column_of_marks_is_refused(out):
    path = out / "marks.csv"
    assert path.read_bytes().startswith(codecs.BOM_UTF8 + b"student,")
    path.write_bytes(path.read_bytes().replace(b",my-proof,", b",Q2,"))
    with pytest.raises(ValueError, match="lost the column 'my-proof', and gained 'Q2'"):
        regraded(out)


def test_the_desk_points_out_a_mark_above_the_points(out):
    assert enter(out, "ann", "my-proof", "20").startswith("Saved, though it is more than 2.")
