"""Who each hand-in is from, and which rows of an export are theirs."""

import csv
import os

import pytest

from banditbook.course.marks import grade
from banditbook.course.submissions.delivery import read_delivery
from support.course import PROOF, lay_out, notebook_of, proof, type_into, zipped

ASSIGNMENT = f'title = "Homework 1"\n[points]\n{PROOF} = 3\n'


def work(signed="", text="So.", **about):
    return notebook_of(("markdown", f"**Your name:** {signed}"), *proof(PROOF, text), **about)


def students(tmp_path, files, **options):
    files = files if isinstance(files, dict) else {name: work(text=name) for name in files}
    delivery = read_delivery(zipped(tmp_path / "in.zip", files), **options)
    return delivery.system, [(one.name, one.id) for one in delivery.students]


def entered(tmp_path, files, export, marks, **options):
    """The gradebook's rows, and what is said, once these marks have been typed."""
    lay_out(tmp_path, {"hw.toml": ASSIGNMENT, "export.csv": export})
    arguments = zipped(tmp_path / "in.zip", files), tmp_path / "hw.toml"
    out = grade(*arguments).out
    type_into(out, {k: one if isinstance(one, dict) else {PROOF: one} for k, one in marks.items()})
    said = str(grade(*arguments, gradebook=tmp_path / "export.csv", **options))
    return list(csv.reader((out / "gradebook.csv").read_text("utf-8").splitlines()))[1:], said


ENGLISH = "Submitted for grading", "Draft (not submitted)"
GERMAN, FRENCH = ("Zur Bewertung abgegeben", "Entwurf"), ("Remis", "Brouillon")
PEOPLE = "Ida Brook", "Omar Vale", "Pia Stone"


@pytest.mark.parametrize(
    "paths",
    [
        [f"{name}/cs_570_01_hw1-student.ipynb" for name in PEOPLE],
        [f"{name}/cs_570_1_hw1-student.ipynb" for name in PEOPLE],
        [f"hw_1_{4001230 + k}_{name.split()[1]}.ipynb" for k, name in enumerate(PEOPLE)],
        ["Ida Brook/2027_01_30_hw1.ipynb", "Omar Vale/2027_02_01_hw1.ipynb", "Pia/hw1.ipynb"],
        ["Ida Brook/2027_11_30_hw1.ipynb", "Omar Vale/2027_12_10_hw1.ipynb", "Pia/hw1.ipynb"],
    ],
)
def test_ordinary_names_are_not_taken_for_canvass(tmp_path, paths):
    system, found = students(tmp_path, dict(zip(paths, map(work, PEOPLE), strict=True)))
    assert (system, len(found)) == ("folder", 3)


def test_two_readings_are_both_named_and_an_option_chooses(tmp_path):
    unsigned = ["hw_1_40_Brook.ipynb", "hw_1_41_Vale.ipynb"]
    with pytest.raises(ValueError, match=r"Brook.*Vale.*--system canvas or --system folder"):
        students(tmp_path, unsigned)
    assert len(students(tmp_path, unsigned, system="folder")[1]) == 2
    assert students(tmp_path, unsigned, system="canvas")[1] == [("hw", "1")]
    mixed = ["Ida_5_assignsubmission_file/a.ipynb", "HW_bob_attempt_2027-01-20-10-00-00_a.ipynb"]
    with pytest.raises(ValueError, match=r"--system moodle or --system blackboard"):
        students(tmp_path, mixed)
    with pytest.raises(ValueError, match=r"no file .* as moodle names"):
        students(tmp_path, unsigned, system="moodle")


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ([". Wulandari_57_assignsubmission_file/a.ipynb"], [(". Wulandari", "57")]),
        ([". Wulandari/a.ipynb", ".git/HEAD", "._a.ipynb"], [(". Wulandari", "")]),
        (["kayai\u0307pek_LATE_101_9_a.ipynb"], [("kayai\u0307pek", "101")]),
        (
            ["शर्माअमित_103_9_a.ipynb", "3bandits_7_8_a.ipynb"],
            [("3bandits", "7"), ("शर्माअमित", "103")],
        ),
        (["101_555_9_a.ipynb", "owls_556_10_a.ipynb"], [("101", "555"), ("owls", "556")]),
        (["555_9_a.ipynb", "556_10_a.ipynb"], [("555", "555"), ("556", "556")]),
        (
            ["ann_1_9_a.ipynb", "bob_2_10_a.ipynb", "by mail.ipynb"],
            [("ann", "1"), ("bob", "2"), ("by mail", "")],
        ),
        (
            [
                "3101-777 - Ida Brook - Jan 30, 2027 926 PM/hw1.ipynb",
                "3101-777 - Ida Brook - 1 February 2027 10_15 AM - hw1.ipynb",
                "index.html",
            ],
            [("Ida Brook", "3101")],
        ),
        (
            [
                "HW/HW.xlsx",
                "HW/Abgaben/Brook_Ida_ib_1/a.ipynb",
                "HW/Abgaben/Vale_Omar_ov_2/a.ipynb",
            ],
            [("Brook_Ida_ib_1", ""), ("Vale_Omar_ov_2", "")],
        ),
        (
            ["hw1-student (1) - Ida Brook.ipynb", "hw1-student - Ida Brook.ipynb"],
            [("hw1-student - Ida Brook", "")],
        ),
    ],
)
def test_each_layout_gives_its_students(tmp_path, paths, expected):
    assert students(tmp_path, paths)[1] == expected


def listing(*people):
    return "...\n".join(
        f"submission_{k}:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n"
        f"    :email: {name[:3].lower()}@example.org\n  :output: |+\n    Received\n\n"
        for k, (name, sid) in enumerate(people)
    )


def test_gradescopes_listing_may_have_stray_ends(tmp_path):
    files = {f"submission_{k}/a.ipynb": work() for k in (0, 1)}
    files["submission_metadata.yml"] = listing(("Ida", 1), ("Omar", 2))
    assert students(tmp_path, files)[1] == [("Ida", "1"), ("Omar", "2")]


def test_another_persons_notebook_is_listed_and_not_merged(tmp_path):
    folder = "Ida Brook_5_assignsubmission_file"
    files = {f"{folder}/a.ipynb": work("I. Brook"), f"{folder}/bb.ipynb": work("Omar Vale", "His.")}
    _, said = entered(tmp_path, files, "Name,Homework 1\nIda Brook,\n", {})
    assert f"signed by someone other than the student:\n    {folder}/bb.ipynb" in said
    assert "His." not in (tmp_path / "in-marks" / "written.html").read_text("utf-8")


def test_an_id_matches_only_a_column_of_its_kind(tmp_path_factory):
    files = {
        "submission_metadata.yml": listing(("Ida Brook", 104233)),
        "submission_0/a.json": work(),
    }
    canvas = "Student,ID,SIS User ID,Homework 1 (12)\nIda,88001,104233,\nOmar,104233,104999,\n"
    rows, _ = entered(tmp_path_factory.mktemp("a"), files, canvas, {"Ida Brook": 2})
    assert [row[-1] for row in rows] == ["2", ""]
    grades = "First name,Last name,ID number,Assignment: Homework 1 (Real)\n"
    grades += "Ida,Brook,204817,-\nPia,Stone,204555,-\n"
    files = {"Ida Brook_204555_assignsubmission_file/a.ipynb": work()}
    rows, _ = entered(tmp_path_factory.mktemp("b"), files, grades, {"Ida Brook": 2})
    assert [row[-1] for row in rows] == ["2", "-"]


def test_an_id_and_a_name_that_disagree_are_both_named(tmp_path):
    export = 'Student,ID,Homework 1 (12)\n"Brook, Ida",1,\n"Vale, Omar",2,\n'
    rows, said = entered(tmp_path, {"brookida_2_9_a.ipynb": work()}, export, {"brookida": 2})
    assert [row[-1] for row in rows] == ["", ""]
    assert "brookida: it could be Brook, Ida (row 2) or Vale, Omar (row 3)" in said
    rows, _ = entered(
        tmp_path, {"brookida_2_9_a.ipynb": work()}, export, {"brookida": {"id": "1; 2"}}
    )
    assert [row[-1] for row in rows] == ["2", "2"]


@pytest.mark.parametrize(
    ("header", "word", "done", "draft"),
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum grade", "Participant ", *ENGLISH),
        ("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung", "Teilnehmer/in", *GERMAN),
        ("Identifiant,Nom complet,Statut,Groupe,Note,Note maximale", "Participant", *FRENCH),
    ],
    ids=["English", "German", "French"],
)
def test_a_worksheet_in_any_language_gives_a_groups_mark_to_its_members(
    tmp_path, header, word, done, draft
):
    members = [("Ida", done, "Foxes"), ("Omar", f"{done} - 2 h", "Owls"), ("Pia", done, "Foxes")]
    members += [("Al", draft, "Bats"), ("Bo", done, "Cats")]
    export = header + "".join(
        f'\n{word}{11 + k},{",".join(one)},,"3,00"' for k, one in enumerate(members)
    )
    folders = "Owls_11", "Foxes_12", "Bats_15"
    files = {f"{name}_assignsubmission_file/a.ipynb": work(text=name) for name in folders}
    rows, said = entered(tmp_path, files, export, {"Owls": "2.5", "Foxes": 1})
    assert [row[4:] for row in rows] == [[mark, "3,00"] for mark in ("1", "2,5", "1", "0", "")]
    assert f"usual status:\n    Al: {draft}" in said and "no mark was entered:\n    Bo" in said
    assert "Owls,,11,yes," in (tmp_path / "in-marks" / "marks.csv").read_text("utf-8")
    with pytest.raises(ValueError, match="out of 100"):
        entered(tmp_path, files, export.replace("3,00", "100,00"), {})


def test_brightspaces_own_column_is_filled(tmp_path):
    files = {"3101-777 - Ida Brook - Jan 30, 2027 926 PM/a.ipynb": work()}
    export = "OrgDefinedId,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:9>,"
    export += "Homework 1 Points Grade <Numeric MaxPoints:3>,End-of-Line Indicator\n"
    export += "#9001,Brook,Ida,7,,#\n#3101,Vale,Omar,8,,#\n"
    rows, _ = entered(tmp_path, files, export, {"Ida Brook": 2})
    assert [row[3:] for row in rows] == [["2", "#"], ["", "#"]]
    with pytest.raises(ValueError, match="no one column is called 'Other'"):
        entered(tmp_path, files, export, {}, column="Other")


def batches(tmp_path, *deliveries):
    """The sheet's names and each one's proof, after grading each (folder, files) in turn."""
    lay_out(tmp_path, {"hw.toml": ASSIGNMENT})
    for name, files in deliveries:
        done = grade(lay_out(tmp_path / name, files), tmp_path / "hw.toml", out=tmp_path / "out")
    return list(done.rows), (tmp_path / "out" / "written.html").read_text("utf-8")


def test_a_later_download_is_the_same_student_and_another_persons_file_is_not(tmp_path):
    first = {
        "hw1-work-Ann-Lee.ipynb": work("Ann Lee", "Old."),
        "hw1.ipynb": work("Bob Ray", "Bob's."),
    }
    late = {"hw1-work-Ann-Lee (1).ipynb": work("Ann Lee", "New."), "hw1.ipynb": work("Cy Day")}
    names, page = batches(tmp_path, ("first", first), ("late", late), ("first", first))
    assert names == ["hw1", "hw1 (Cy Day)", "hw1-work-Ann-Lee"]
    assert "New." in page and "Old." not in page and "Bob&#39;s." in page


def test_work_that_comes_by_mail_joins_the_students_row(tmp_path):
    first = {"Ann Lee_5_assignsubmission_file/a.ipynb": work("Ann Lee", "Old.")}
    mail = {"hw-student.ipynb": work("Ann B. Lee", "New.")}
    names, page = batches(tmp_path, ("in", first), ("mail", mail))
    assert names == ["Ann Lee"] and "New." in page
    assert "Ann Lee,Ann B. Lee,5," in (tmp_path / "out" / "marks.csv").read_text("utf-8")


def test_an_unsigned_file_with_the_handouts_name_is_nobodys_but_its_own(tmp_path):
    deliveries = [
        ("cy", {"hw-student.ipynb": work()}),
        ("di", {"hw-student.ipynb": work("Di Fox")}),
    ]
    assert batches(tmp_path, *deliveries, *deliveries)[0] == ["hw-student", "hw-student (Di Fox)"]


def test_a_namesakes_mail_does_not_get_the_other_ones_row(tmp_path):
    export = "Student,ID,SIS User ID,Homework 1 (2)\nWei Zhang,101,S101,\nWei Zhang,103,S103,\n"
    files = {"zhangwei_101_9_a.ipynb": work("Wei Zhang"), "ann_5_8_a.ipynb": work()}
    with_id = files | {"Wei Zhang S103.ipynb": work("Wei Zhang", "His.")}
    (first := tmp_path / "first").mkdir()
    rows, said = entered(first, with_id, export, {"zhangwei": 2, "Wei Zhang S103": {"id": "S103"}})
    assert [row[-1] for row in rows] == ["2", "0"]
    rows, said = entered(
        tmp_path, files | {"Wei Zhang.ipynb": work("Wei Zhang", "His.")}, export, {}
    )
    assert [row[-1] for row in rows] == ["", ""] and "zhangwei: it could be Wei Zhang" in said


def test_a_nickname_is_no_second_person(tmp_path):
    files = {"smith_1_8_a.ipynb": work("William Smith"), "smith_1_9_b.ipynb": work("Will Smith")}
    assert students(tmp_path, files)[1] == [("smith", "1")]
    assert not read_delivery(tmp_path / "in.zip").unused


def test_a_students_zip_inside_a_sections_is_opened(tmp_path):
    own = zipped(tmp_path / "own.zip", {"a.ipynb": work()}).read_bytes()
    section = zipped(tmp_path / "section.zip", {"ann.zip": own, "bob.ipynb": work()}).read_bytes()
    delivery = read_delivery(zipped(tmp_path / "in.zip", {"section 1.zip": section}))
    assert [(one.name, len(one.notebooks())) for one in delivery.students] == [
        ("ann", 1),
        ("bob", 1),
    ]


def test_a_mark_typed_for_one_member_counts_for_the_group(tmp_path):
    both = listing(("Ann", 1)).replace("  :output", "  - :name: Bob\n    :sid: '2'\n  :output")
    files = {"submission_metadata.yml": both, "submission_0/a.ipynb": work()}
    rows, _ = entered(tmp_path, files, "Name,SID,Homework 1\nAnn,1,\nBob,2,\n", {"Ann": 2})
    assert [row[-1] for row in rows] == ["2", "2"]


def test_the_later_download_counts_even_if_a_delivery_is_saved_over_another(tmp_path):
    path, time = "Ann_5_assignsubmission_file/a.ipynb", "2027-01-0{}T00:00:00Z".format
    new, old = (work(text=text, format=2, saved=time(k)) for text, k in [("New.", 2), ("Old.", 1)])
    assert "New." in batches(tmp_path, ("in", {path: new}), ("in", {path: old}))[1]


def test_an_older_hand_in_from_moodle_never_replaces_a_newer(tmp_path):
    path = "Ann_5_assignsubmission_file/a.ipynb"
    os.utime(lay_out(tmp_path / "first", {path: work(text="Old.")}) / path, (1e9, 1e9))
    _, page = batches(tmp_path, ("late", {path: work(text="New.")}), ("first", {}))
    assert "New." in page and "A later hand-in counts" in (
        tmp_path / "out" / "account.txt"
    ).read_text("utf-8")


@pytest.mark.parametrize(("zone", "late"), [("Asia/Tokyo", "no"), ("America/Chicago", "yes")])
def test_a_due_date_may_name_its_time_zone(tmp_path, zone, late):
    files = {"HW_bob_attempt_2027-02-01-23-30-00_a.ipynb": work()}  # by the system's own clock
    lay_out(tmp_path, {"hw.toml": f'due = "2027-02-02T00:00:00+09:00 {zone}"\n{ASSIGNMENT}'})
    assert grade(lay_out(tmp_path / "in", files), tmp_path / "hw.toml").rows["bob"]["late"] == late
    lay_out(tmp_path, {"hw.toml": f'due = "2027-02-01 Mars/Olympus"\n{ASSIGNMENT}'})
    with pytest.raises(ValueError, match="'Mars/Olympus' is no time zone"):
        grade(tmp_path / "in", tmp_path / "hw.toml")
