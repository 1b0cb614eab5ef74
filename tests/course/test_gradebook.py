"""A course system's export comes back as it was, with one column filled and other work's gone."""

import re
from types import SimpleNamespace

import pytest

from banditbook.course.marks.gradebook import Gradebook, Mark
from banditbook.course.marks.roster import Person
from support.course import graded, lay_out
from support.deliveries import DELIVERIES

pytestmark = pytest.mark.usefixtures("answers_run_once")

# Braces mark the cells to fill: what is there, and what should be.
CANVAS = """\
Student,ID,SIS User ID,Section,{Quiz (11),|}Homework 1 (12){,Current Score|}\r
,,,,{,|}Manual Posting{,|}\r
    Points Possible,,,,{10.00,|}5.00{,(read only)|}\r
"Lee, Ann",102,007,"A, B",{9.50,|}{|3}{,95|}\r
"Lee, Ann",101,008,"A",{,|}{3.00|3}{,|}\r
"O'Brien, ""Zoë""\",103,=1+1,A,{EX,|}{|0}{,|}\r
"Absent, Al",104,101,A,{1,|}{,10|}"""
NEW_COLUMN = """\
Student;ID;Section;Average{|;Homework 1}
Points Possible;;;{|;5}
Lee, Ann;101;Ä;1,5{|;3}
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Feedback comments"
"Participant 55","Ann Lee","Submitted for grading - 2 hours late",{|3},5.00,"Two
lines"
"Participant 56","Zoë Ł","Submitted for grading",{|3},5.00,
"""
MOODLE_GRADES = """\
"First name","Last name","ID number","Assignment: Homework 1 (Real)"
Ann,Lee,1,{-|3}
Zoë,Ł,,{-|3}
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Homework 1 [Total Pts: 5 Score] |771"
"Lee"\t"Ann"\t"a_lee"\t"{Needs Grading|3}"
"B"\t"Robert"\t"bob"\t"{|3}"
"""
GRADESCOPE = """\
Name,SID,Email,Homework 1,Homework 1 - Max Points
Ann Lee,7,ann@example.org,{|3},5.0
C D,,cy@example.org,{|3},5.0
"""


def sides(template):
    return [re.sub(r"\{([^|{}]*)\|([^{}]*)\}", rf"\{k}", template) for k in (1, 2)]


def fill(tmp_path, system, export, *options):
    lay_out(tmp_path, {"export.csv": export})
    folder = lay_out(tmp_path / "in", DELIVERIES[system][0])
    rows = graded(folder, "--gradebook", tmp_path / "export.csv", *options)
    assert (tmp_path / "export.csv").read_bytes() == export
    return (tmp_path / "marks" / "gradebook.csv").read_bytes(), rows


@pytest.mark.parametrize(
    ("system", "template", "encoding"),
    [
        ("canvas", CANVAS, "utf-8"),
        ("canvas", NEW_COLUMN, "cp1252"),
        ("moodle", WORKSHEET, "utf-8"),
        ("moodle", MOODLE_GRADES, "utf-8"),
        ("blackboard", BLACKBOARD, "utf-16"),
        ("gradescope", GRADESCOPE, "utf-8"),
    ],
    ids=["canvas", "new column", "worksheet", "moodle", "blackboard", "gradescope"],
)
def test_one_column_is_filled(tmp_path, system, template, encoding):
    before, after = sides(template)
    filled, rows = fill(tmp_path, system, before.encode(encoding))
    assert filled == after.encode(encoding)
    if template is WORKSHEET:
        assert [row["late"] for row in rows.values()] == ["yes", "no"]


def test_what_is_ambiguous_is_asked_before_any_grading(tmp_path, capsys):
    other = sides(CANVAS)[0].replace("Homework 1 (12)", "HW one (12)").encode()
    with pytest.raises(SystemExit, match=r"--column: Quiz \(11\), HW one \(12\)"):
        fill(tmp_path, "canvas", other)
    with pytest.raises(SystemExit, match="out of 10, and the work is out of 5"):
        fill(tmp_path, "canvas", other, "--column", "Quiz")
    with pytest.raises(SystemExit, match="save the sheet as CSV"):
        fill(tmp_path, "canvas", b"PK\x03\x04")
    assert not (tmp_path / "marks").exists()
    filled, _ = fill(tmp_path, "canvas", other, "--column", "Quiz", "--out-of", "10", "--overwrite")
    assert b'"A, B",6\r' in filled
    assert "anon_x7Kq2: no row has" in capsys.readouterr().out


@pytest.mark.parametrize(
    "template",
    [
        'Student,ID,Section,{Quiz (1),|}Homework 1 (2)\nAnn,101,"1,2",{4.50,|}{|2.5}\n',
        'Student,ID,Section,Homework 1 (2)\nAnn,101,"1,2",{|2.5}\n',
        "Student;ID;{Quiz (1);|}Homework 1 (2)\nAnn;101;{4,50;|}{|2,5}\n",
        "Student , ID , Homework\xa01 (2)\nAnn,101.0,{|2.5}\n",
        "\ufeffStudent,ID,Homework 1 \uff082\uff09\nAnn,101,{|2.5}\n",
    ],
    ids=["sections", "no marks yet", "decimal comma", "padded", "wide brackets"],
)
def test_a_mark_is_written_as_the_export_writes_its_own(tmp_path, template):
    before, after = sides(template)
    path = lay_out(tmp_path, {"export.csv": before}) / "export.csv"
    gradebook = Gradebook(path, SimpleNamespace(title="Homework 1", points=5), None, None)
    filled = gradebook.filled({Person("ann", "canvas", "101", "ann"): Mark(2.5)})
    assert (filled.content, filled.remarks) == (after.encode(), {})


def test_blackboards_thousand_points_are_not_one(tmp_path):
    export = 'Username,"Homework 1 [Total Pts: 1,000 Score] |7"\nann,\n'
    path = lay_out(tmp_path, {"export.csv": export}) / "export.csv"
    with pytest.raises(ValueError, match="--out-of 1000 "):
        Gradebook(path, SimpleNamespace(title="Homework 1", points=5), None, None)
