"""Whatever happens between one grading and the next, nothing typed or finished is lost."""

import json
import resource
import signal
import subprocess
import sys
from functools import partial
from threading import Thread
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from banditbook.course.marks.mathml import typeset
from banditbook.course.marks.server import MarkingServer
from banditbook.course.runner.check_runner import CheckRunner
from support import until
from support.course import (
    ESTIMATE,
    HOMEWORK,
    PROOF,
    blank,
    cell,
    feedback,
    graded,
    lay_out,
    notebook_of,
    proof,
    sheet_in,
    type_into,
)

ANN = notebook_of(cell(ESTIMATE), *proof(PROOF, "By induction, $x < 1$. <script>alert(1)</script>"))


@pytest.fixture
def folder(tmp_path, answers_run_once):
    files = {"ann.ipynb": ANN, "007.ipynb": notebook_of(cell(ESTIMATE, "estimate = 0"))}
    graded(lay_out(tmp_path / "in", files))
    return tmp_path / "in"


def test_typed_marks_and_comments_survive_count_and_reach_the_feedback(folder):
    out = folder.with_name("marks")
    before, seed = sheet_in(out), feedback(folder, "ann").splitlines()[0]
    ann = {PROOF: "1,5", f"{PROOF} comment": "-ish; très bien", "tutor": "Mon"}
    other = {"student": "7", ESTIMATE: "1", "notes": before["007"]["notes"] + "; See me."}
    type_into(out, {"ann": ann, "007": other}, "cp1252", ";")
    with open(out / "feedback" / "ann.txt", "a") as page:
        page.write("Well done.\n")
    for options in [], ["--force"], []:
        rows = graded(folder, *options)
        assert [row["total"] for row in rows.values()] == ["1", "4.5"]
        assert (rows["ann"]["tutor"], rows["ann"]["checked total"]) == ("Mon", "3")
        assert "as typed, and its check gives 0" in rows["007"]["notes"]
        assert (rows["007"]["your notes"], rows["ann"]["comments"]) == ("See me.", "Well done.")
        told = feedback(folder, "ann")
        assert told.startswith(seed) and "4.5 of 5" in told and "\n-ish; très bien\n" in told

    type_into(out, {"007": {ESTIMATE: ""}, "ann": {"total": "4"}})
    rows = graded(folder)
    assert (rows["007"]["total"], rows["ann"]["total"], rows["ann"]["adjustment"]) == (
        "0",
        "4",
        "-0.5",
    )
    lay_out(folder, {"ann.ipynb": ANN.replace("By induction", "Clearly")})
    assert "has changed since its mark was typed" in graded(folder)["ann"]["notes"]


def test_a_sheet_left_open_does_not_put_back_old_totals(folder):
    out = folder.with_name("marks")
    type_into(out, {"ann": {PROOF: "1"}})
    still_open = (out / "marks.csv").read_bytes()
    graded(folder)
    (out / "marks.csv").write_bytes(still_open)
    type_into(out, {"ann": {PROOF: "2"}})
    row = graded(folder)["ann"]
    assert (row["total"], row["adjustment"], row["comments"]) == ("5", "", "")


def test_a_late_hand_in_adds_one_row_and_only_it_is_run(folder, monkeypatch):
    before, run, readings = sheet_in(folder.with_name("marks")), CheckRunner.run, []
    monkeypatch.setattr(
        CheckRunner, "run", lambda me, job: (readings.append(job.answer.program), run(me, job))[1]
    )
    late = {"bob.ipynb": notebook_of(cell(ESTIMATE, "estimate = 1"))}
    rows = graded(lay_out(folder, late))
    assert rows == before | {"bob": rows["bob"]} and len(list(filter(None, readings))) == 1
    alone = lay_out(folder.with_name("later"), {"cy.ipynb": notebook_of(blank(ESTIMATE))})
    assert list(graded(alone)) == ["007", "ann", "bob", "cy"]


def test_a_resubmission_outlasts_a_regrading_of_the_first_delivery(tmp_path, capsys):
    wrong = notebook_of(cell(ESTIMATE, "estimate = 0"))
    first = lay_out(tmp_path / "first", {"ann_101_900_hw.ipynb": wrong})
    second = lay_out(tmp_path / "second", {"ann_LATE_101_950_hw.ipynb": ANN})
    assert [graded(one)["ann"]["total"] for one in (first, second, first)] == ["0", "3", "3"]
    assert "later hand-in" in sheet_in(tmp_path / "marks")["ann"]["notes"]
    assert graded(first, "--force")["ann"]["total"] == "0"
    assert "ann had 3 for code, and now has 0." in capsys.readouterr().out


def test_what_would_lose_marks_is_refused_and_the_sheet_is_left_alone(folder):
    out = folder.with_name("marks")
    with pytest.raises(SystemExit, match=f"has marks for {PROOF}, which is not being graded"):
        graded(folder, assignment=HOMEWORK.replace(f"{PROOF} = 2", ""))
    type_into(out, {"ann": {PROOF: "1/2"}})
    with pytest.raises(SystemExit, match=f"ann has '1/2' under {PROOF}"):
        graded(folder, "--force")
    assert sheet_in(out)["ann"][PROOF] == "1/2"


def test_marks_of_the_first_release_open_with_what_was_typed_into_them(tmp_path):
    told = "Feedback for ann (checked with seed 77)\n\nNote: cell 3 raised.\n\n"
    told += f"{ESTIMATE}\n---\nNot yet. x\n"
    sheet = f"student,{ESTIMATE},{PROOF},checked total,notes\n"
    sheet += "ann,0,2,0,cell 3 raised; Neat\ngone,1,1,1,\n"
    lay_out(tmp_path / "marks", {"marks.csv": sheet, "feedback/ann.txt": told})
    folder = lay_out(tmp_path / "in", {"ann.ipynb": ANN})
    with pytest.raises(SystemExit, match=r"marks\.csv exists"):
        graded(folder)
    rows = graded(folder, "--force")
    assert (rows["ann"]["total"], rows["ann"]["your notes"], rows["gone"][PROOF]) == (
        "5",
        "Neat",
        "1",
    )
    assert "seed 77" in feedback(folder, "ann")


def command(folder, *options, **settings):
    words = ["grade", folder, "--out", "marks", "--assignment", "hw1.toml", *options]
    lay_out(folder.parent, {"hw1.toml": HOMEWORK})
    run = [sys.executable, "-B", "-m", "banditbook", *words]  # a full disk would truncate bytecode
    return subprocess.Popen(run, cwd=folder.parent, stderr=subprocess.PIPE, text=True, **settings)


def test_a_full_disk_leaves_the_old_sheet_whole(folder):
    sheet = folder.with_name("marks") / "marks.csv"
    before = sheet.read_bytes()
    small = (len(before) + 10,) * 2
    grader = command(folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, small))
    said = grader.communicate()[1]
    assert "cannot be written" in said and "Traceback" not in said and grader.returncode
    assert sheet.read_bytes() == before and not list(sheet.parent.rglob("*.draft"))


def test_a_hard_limit_below_the_graders_own_is_no_obstacle(folder):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500_000, 500_000))
    grader = command(folder, "--force", preexec_fn=limit)
    assert (
        not grader.communicate()[1] and sheet_in(folder.with_name("marks"))["ann"]["total"] == "3"
    )


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_grader_leaves_nothing_running_and_resumes(tmp_path, how, monkeypatch):
    stuck = "def estimate(*_):\n    open('reached', 'w').close()\n    sum(range(10**13))"
    folder = lay_out(
        tmp_path / "in", {"ann.ipynb": ANN, "zed.ipynb": notebook_of(cell(ESTIMATE, stuck))}
    )
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    grader = command(folder, "--time-limit", "600")
    until(
        lambda: (
            any(tmp_path.glob("*/reached")) and any(tmp_path.glob("marks/.grading/verdicts/[!.]*"))
        )
    )
    children = psutil.Process(grader.pid).children()
    grader.send_signal(how)
    said = grader.communicate()[1]
    until(lambda: not any(one.is_running() and one.status() != "zombie" for one in children))
    assert children and "Traceback" not in said
    if how == signal.SIGTERM:
        assert "1 of 2 students" in said and list(sheet_in(tmp_path / "marks")) == ["ann"]
    (folder / "zed.ipynb").unlink()
    run = CheckRunner.run
    monkeypatch.setattr(CheckRunner, "run", lambda me, job: job.answer.program or run(me, job))
    assert graded(folder, "--time-limit", "600")["ann"]["total"] == "3"


def test_the_desk_saves_a_mark_and_answers_only_at_its_own_address(folder):
    out, opener = folder.with_name("marks"), build_opener(ProxyHandler({}))
    with MarkingServer(out) as server:
        Thread(target=server.serve_forever, daemon=True).start()

        def post(value, address=server.address):
            typed = {"student": "ann", "column": PROOF, "value": value}
            return opener.open(address, json.dumps(typed).encode()).read().decode()

        assert "total is now 5" in post("2")
        for value, address, status in ("two", server.address, 400), ("0", server.address[:-1], 404):
            with pytest.raises(HTTPError, match=str(status)):
                post(value, address)
        server.shutdown()
    assert "5 of 5" in feedback(folder, "ann") and graded(folder)["ann"][PROOF] == "2"


def test_mathematics_is_typeset_and_nothing_else_becomes_markup():
    shown = typeset(
        r"<i>a</i> \$5, $\text{<b>} \href{x}{y} < \mathbb{E}$ "
        r"$$\begin{aligned}a&=b\end{aligned}$$ $\frac$"
    )
    assert (
        shown.startswith("&lt;i&gt;a&lt;/i&gt; $5, <math") and "<mtable" in shown and "𝔼" in shown
    )
    assert "<b>" not in shown and "href" not in shown and "&amp;" not in shown
