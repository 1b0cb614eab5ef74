"""In any class and course system, a mark reaches its own student or is refused by name."""

import csv
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banditbook.course.marks import grade
from banditbook.course.marks.gradebook import UNMATCHED
from banditbook.course.marks.storage import read_record
from support.classes import SYSTEMS, classes
from support.course import PROOF, lay_out, type_into, zipped

ORDERS = [0, 1], [1, 0], [0, 1, 0]


def marks_in_the_gradebook(made, order, folder):
    """Grade the batches, mark each proof with what it says it is worth, and fill in the export."""
    export, column = made.export()
    lay_out(folder, {"hw.toml": f'title = "Homework"\n[points]\n{PROOF} = 100', "in.csv": export})
    options = {"assignment": folder / "hw.toml", "out": (out := folder / "marks")}
    for batch in (batch for batch in order if made.delivery(batch)):
        last = zipped(folder / f"{batch}.zip", files := made.delivery(batch))
        assert f"{len(files)} file" in str(grade(last, **options))
    proofs = {name: one.written[PROOF][0] for name, one in read_record(out).graded.items()}
    as_shown = {"'" * (name[0] == "=") + name: text for name, text in proofs.items()}
    type_into(out, {name: {PROOF: re.search(r"\d+", text)[0]} for name, text in as_shown.items()})
    said = str(grade(last, gradebook=folder / "in.csv", **options))
    with open(out / "gradebook.csv", encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.reader(file)][1:], said


@pytest.mark.slow
@pytest.mark.parametrize("examples", [50, pytest.param(600, marks=pytest.mark.slow)])
def test_every_mark_is_on_its_own_student_or_is_refused(examples, tmp_path_factory):
    entered = Counter()

    @settings(max_examples=examples)
    @given(classes().filter(lambda one: any(t.batches for t in one.teams)), st.sampled_from(ORDERS))
    def check(made, order):
        cells, said = marks_in_the_gradebook(made, order, tmp_path_factory.mktemp("class"))
        people = [(team, member) for team in made.teams for member in team.members]
        for (team, member), cell in zip(people, cells, strict=True):
            # Canvas itself passes a group's mark on from the member whom the file names.
            is_due = team.batches and (made.system != "canvas" or member is team.members[0])
            if is_due and not cell:
                # Only a namesake, whom nothing but a name identifies, may be left without a mark.
                assert [other.name for _, other in people].count(member.name) > 1, said
                assert made.system == "brightspace" and member.name in said.split(UNMATCHED)[1]
            else:
                assert cell == (str(team.mark(len(team.batches) - 1)) if is_due else ""), said
                assert cell or member.last in said
            entered[made.system] += bool(cell)

    check()
    assert all(entered[system] for system in SYSTEMS), entered
