"""A download of all work holds all of it, and only its own student's."""

import json

import pytest
from playwright.sync_api import expect

from support.course import ESTIMATE, PROOF, graded, lay_out, notebook_of, proof
from support.page import bench, box, download, editor_text, load, saved_work, submit, type_code

LINK = f"work#assignment=1&name=a&title=A&due=&points=[[%22{PROOF}%22,2]]"
ENTRY = "bb.arena.enter(bb.Exp3())"
ELSEWHERE = {
    "newsvendor": "def profits(): 'é'",
    "entry": ENTRY,
    "lab/hedge_rate": f"def estimate(): 0\ncheck('{ESTIMATE}', estimate)",
    "written/an-exercise-that-has-gone": "It's *true*.",
}


def having(work):
    def script(page):
        for name, source in work.items():
            entry = json.dumps(json.dumps({"version": 1, "source": source, "passed": False}))
            page.add_init_script(f"localStorage['banditbook:/courses/bandits/:{name}'] = {entry}")

    return script


def own(page):
    return {k: v for k, v in saved_work(page).items() if not k.startswith("student/")}


def test_download_all_holds_every_editor_and_loads_back(visit, tmp_path):
    page = visit(LINK, having(ELSEWHERE))
    page.get_by_label("Your name").fill("Jo")
    box(page, PROOF).fill("Mine.")
    (tmp_path / "in").mkdir()
    download(page, file := tmp_path / "in" / "jo.ipynb", "Download all")
    load(other := visit("work"), file, "Loaded 2 answers and the code of 3 editors")
    assert own(other) == ELSEWHERE | {f"written/{PROOF}": "Mine."}
    assert graded(file.parent)["jo"]["notes"] == ""  # the lab's code is no try at an exercise

    lay_out(tmp_path, {"entry.ipynb": notebook_of(f"rate = 1\n{ENTRY}", format=2)})
    other.on("dialog", lambda dialog: dialog.accept())
    load(other, tmp_path / "entry.ipynb", "Loaded the code of 1 editor")
    assert own(other)["entry"] == f"rate = 1\n{ENTRY}"


def test_two_students_at_one_browser_keep_their_work_apart(visit, tmp_path):
    page = visit(LINK)
    page.get_by_label("Your name").fill("Ann Lee")
    box(page, PROOF).fill("Ann's proof.")
    bobs = notebook_of(("markdown", "**Your name:** Bob"), ENTRY, format=2)
    load(page, lay_out(tmp_path, {"bob.ipynb": bobs}) / "bob.ipynb", "Ann Lee's work, which has")
    expect(box(page, PROOF)).to_have_value("")
    assert (
        download(page, file := tmp_path / "all.ipynb", "Download all") == "bandits-work-Bob.ipynb"
    )
    assert "Ann" not in file.read_text("utf-8") and ENTRY in file.read_text("utf-8")

    page.get_by_role("button", name="Go back to Ann Lee's work").click()
    expect(box(page, PROOF)).to_have_value("Ann's proof.")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Your name").press("ControlOrMeta+a")
    page.keyboard.type("Cy")
    page.keyboard.press("Tab")
    expect(box(page, PROOF)).to_have_value("")
    box(page, PROOF).fill("Cy's proof.")
    page.get_by_role("button", name="Clear my work").click()
    expect(page.get_by_label("Your name")).to_have_value("")
    assert "Cy" not in str(saved_work(page))
    page.get_by_label("Your name").press_sequentially("ann lee")
    expect(box(page, PROOF)).to_have_value("")
    page.keyboard.press("Enter")
    expect(box(page, PROOF)).to_have_value("Ann's proof.")


def test_work_changes_its_owner_only_when_someone_says_so(visit, tmp_path):
    page = visit(LINK)
    box(page, PROOF).fill("A stranger's.")
    bobs = notebook_of(("markdown", "**Your name:** Bob"), *proof(PROOF, "Bob's."), format=2)
    page.once("dialog", lambda dialog: dialog.accept())
    load(page, lay_out(tmp_path, {"bob.ipynb": bobs}) / "bob.ipynb", "no name, which has been put")
    assert "A stranger's." in saved_work(page)["student/shelved"]
    for name in "", "Bob Ray":  # each question is cancelled
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Tab")
        expect(page.get_by_label("Your name")).to_have_value("Bob")
    page.get_by_label("Your name").fill("Cy")
    page.reload()
    expect(page.get_by_role("button", name="Not Bob?")).to_be_visible()
    unsigned = lay_out(tmp_path, {"x.ipynb": notebook_of(ENTRY, format=2)}) / "x.ipynb"
    load(page, unsigned, "Bob's work, which has been put aside")
    assert own(page) == {"entry": ENTRY}


@pytest.mark.slow
def test_an_editor_follows_its_student_and_a_check_that_is_overtaken_says_so(visit):
    page = visit(LINK.replace(PROOF, ESTIMATE))
    root = bench(page, ESTIMATE)
    starter = editor_text(root)
    assert "Not yet" in submit(root, "def estimate(*_): return 1")
    type_code(root, "import time; time.sleep(3)")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type(" ")
    expect(root.get_by_role("status")).to_contain_text("Check it again")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my work").click()
    expect(root.get_by_role("status")).to_have_text("")
    root.get_by_role("textbox").press("ControlOrMeta+z")
    assert editor_text(root) == starter and not own(page)
