"""Questions and folds on a small book's page, on its slides and on paper."""

import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from banditbook.course.submissions.notebook import read_submission
from support.jupyterlab import jupyterlab, run_all
from support.lesson import lesson_book
from support.page import download, load, without_python
from support.site import served
from support.small_book import build

from .test_accessibility import AXE, PHONE_AT_NIGHT, SERIOUS

pytestmark = pytest.mark.slow  # they build a book
STEPS = "Define", "Bound", "Sum over", "Tune"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = lesson_book(tmp_path_factory.mktemp("lesson"))
    done = build(folder, frames="")
    assert done.returncode == 0, done.stdout
    return folder


@pytest.fixture(scope="module")
def site(book):
    with served(book / "_build" / "html") as address:
        yield address


@pytest.fixture
def read(visit):
    """Opens a page whose Python never arrives."""

    return lambda name="03-lesson", **view: visit(name, without_python, **view)


def asked(page, label):
    root = page.locator(f'[data-question="{label}"]')
    expect(root.get_by_role("status")).to_be_attached()
    return root


def says(root, state, words):
    expect(root).to_have_attribute("data-state", state)
    expect(root.get_by_role("status")).to_contain_text(words, use_inner_text=True)


def type_number(root, text):
    root.get_by_role("textbox").fill("")
    root.page.keyboard.type(f"{text}\n")


def choose(page, index):
    asked(page, "by-hand").locator(".bb-choices > button").nth(index).press("Enter")


def step(root, words):
    return root.get_by_role("listitem").filter(has_text=words)


def assert_accessible(page):
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS) == []


def test_each_kind_is_answered_by_keyboard_without_python_and_is_remembered(read):
    page = read()
    choice, number, order = (asked(page, one) for one in ("by-hand", "the-estimate", "the-steps"))
    assert not re.search("Right|Answer:|telescopes", page.locator("article").first.inner_text())
    choose(page, 1)
    says(choice, "wrong", "halves a weight. Try again.")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    says(choice, "right", "Right. The weights")
    for typed, state, words in [
        ("1,000", "open", "Type 1000 or 1.000"),
        ("\N{MINUS SIGN}0,9", "right", "The estimate is 1.9"),
        ("90%", "wrong", "Mind the sign"),
        ("7", "wrong", "Start from the estimate"),
    ]:
        type_number(number, typed)
        says(number, state, words)
    for words in reversed(STEPS):
        step(order, words).get_by_role("button", name="up").focus()
        for _ in STEPS:
            page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowDown")
    expect(order.locator("[aria-live]")).to_contain_text("is now number 2 of 4")
    order.get_by_role("button", name="Check").press("Enter")
    says(order, "wrong", "Not yet. Try again.")
    step(order, "Define").get_by_role("button", name="up").press("Enter")
    order.get_by_role("button", name="Check").press("Enter")
    says(order, "right", "telescopes")
    assert_accessible(page)
    page.reload()
    for root in choice, number, order:
        says(root, "right", "Right.")
    expect(order.get_by_role("listitem")).to_contain_text(STEPS)


def test_keys_links_and_anchors_open_folds(read):
    page = read("03-lesson#small-lemma")
    fine, optional = page.locator("details.bb-fine-print"), page.locator("details.bb-optional")
    expect(page.locator("#small-lemma")).to_be_in_viewport()
    expect(page.get_by_text("okapi")).to_be_hidden()
    fine.locator("summary").press("Enter")
    expect(page.get_by_text("pangolin")).to_be_hidden()
    page.locator("article a[href='#small-lemma']").first.press("Enter")
    expect(page.get_by_text("pangolin")).to_be_visible()
    assert_accessible(page)
    page.locator("article a[href='#the-detour']").first.press("Enter")
    picture = optional.locator("[data-figure] svg").first
    expect(picture).to_be_visible()
    assert picture.bounding_box()["width"] > 400


def test_a_shared_lab_a_search_the_printer_and_a_reload_reach_into_folds(read, site):
    page = read('03-lesson#share=1&lab=folded&values={"slope":3}')
    expect(page.locator('[data-lab="folded"]')).to_be_in_viewport()
    page.evaluate(
        "addEventListener('beforeprint', () => (window.printed = document.body.innerText))"
    )
    page.pdf()
    assert "pangolin" in page.evaluate("printed")
    expect(page.get_by_text("pangolin")).to_be_hidden()
    page.goto(f"{site}/search.html?q=okapi")
    page.locator("ul.search a").first.click()
    expect(page.get_by_text("okapi")).to_be_in_viewport()
    page.locator("details.bb-fine-print > summary").click()
    page.wait_for_function("history.state?.folds?.length === 2 && history.state.place")
    page.reload()
    expect(page.locator("details.bb-fold[open]").filter(has_text="pangolin")).to_be_visible()


def test_steps_are_dragged_by_mouse_and_by_finger(read):
    for touch in False, True:
        page = read(**PHONE_AT_NIGHT, has_touch=touch)
        order, session = asked(page, "the-steps"), page.context.new_cdp_session(page)
        order.evaluate("root => root.scrollIntoView({block: 'center', behavior: 'instant'})")
        for words in "Tune", "Bound", "Sum over", "Define":
            grip = step(order, words).locator(".bb-grip").bounding_box()
            x, start, end = grip["x"] + 9, grip["y"] + 9, order.locator("ol").bounding_box()["y"]
            if touch:
                for kind, heights in ("Start", [start]), ("Move", [end - 20]), ("End", []):
                    points = [{"x": x, "y": y} for y in heights]
                    event = {"type": f"touch{kind}", "touchPoints": points}
                    session.send("Input.dispatchTouchEvent", event)
                    page.wait_for_timeout(150)  # after a flick, Chromium swallows the next tap
            else:
                page.mouse.move(x, start)
                page.mouse.down()
                page.mouse.move(x, end, steps=4)
                page.mouse.up()
            expect(order.get_by_role("listitem").first).to_contain_text(words)
        order.get_by_role("button", name="Check").click()
        says(order, "wrong", "nothing to sum yet")
    order.get_by_role("button", name="Show the answer").tap()
    says(order, "wrong", "Answer:")
    assert_accessible(page)


def test_answers_follow_their_student_and_missed_ones_are_offered_again(read, site, tmp_path):
    page = read()
    page.on("dialog", lambda dialog: dialog.accept("Ada"))
    choose(page, 0)
    choose(page, 2)
    type_number(asked(page, "the-estimate"), "-.9")
    page.locator(".bb-hand-in").scroll_into_view_if_needed()
    download(page, file := tmp_path / "ada.ipynb")
    work = read_submission(file.read_bytes())
    assert work.labels == {"say-why"} and not any(one.text for one in work.writings.values())
    for name, state in ("Bo", "open"), ("Ada", "right"):
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Tab")
        expect(asked(page, "by-hand")).to_have_attribute("data-state", state)

    page = read("work")
    newer = json.loads(file.read_bytes())
    newer["metadata"]["banditbook"]["questions"]["format"] += 1
    (tmp_path / "newer.ipynb").write_text(json.dumps(newer))
    load(page, tmp_path / "newer.ipynb", "a newer edition")
    load(page, file, "your tries at 2 questions")
    expect(page.locator(".bb-tally")).to_contain_text("2 of 3 right, and 1 missed")
    assert_accessible(page)
    download(page, again := tmp_path / "all.ipynb")
    kept = [json.loads(one.read_bytes())["metadata"]["banditbook"] for one in (file, again)]
    assert kept[0]["questions"] == kept[1]["questions"]
    page.get_by_role("link", name="Try Question 3.1 again").press("Enter")
    expect(asked(page, "by-hand")).to_have_attribute("data-state", "open")
    choose(page, 2)
    page.goto(f"{site}/chapters/work.html")
    expect(page.locator(".bb-tally p")).to_have_text("2 of 3 right")


def test_one_key_reveals_a_slides_answer_and_folded_results_are_found(read):
    page = read("../slides/3-1")
    slide = page.locator(".slides > section.present")
    expect(page.locator(".reveal.ready")).to_be_visible()
    for number, answer in enumerate(["(C) 4/5", "\N{MINUS SIGN}0.9", "telescopes"], 1):
        page.keyboard.press("PageDown")
        expect(slide).to_contain_text(f"Question 3.{number}")
        expect(slide.get_by_text(answer).last).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(slide.get_by_text(answer).last).to_be_visible()
        assert "Not yet" not in slide.inner_text()
    for words in "Ties have", "Proof of", "By symmetry", "A slope rises":
        page.keyboard.press("PageDown")
        expect(slide).to_contain_text(words)


def test_a_notebook_folds_the_answers_and_asks_once_it_is_run(browser, book, tmp_path):
    shutil.copy(book / "_build" / "html" / "notebooks" / "03-lesson.ipynb", tmp_path)
    with jupyterlab(browser, tmp_path) as opened:
        page = opened("03-lesson.ipynb")
        expect(page.get_by_role("heading", name="The end")).to_be_attached()
        for words in "okapi", "pangolin", "Mind the sign":
            expect(page.locator(".jp-RenderedMarkdown p", has_text=words)).to_be_hidden()
        run_all(page).get_by_role("button", name="B", exact=True).press("Enter")
        expect(page.locator(".widget-htmlmath").first).to_contain_text("Not yet. That weighs")
        page.get_by_label("Your number").press_sequentially("-9/10\n")
        expect(page.locator(".widget-htmlmath").nth(1)).to_contain_text("Right.")


@pytest.mark.skipif(not shutil.which("latexmk"), reason="it needs TeX")
def test_paper_numbers_questions_and_answers_them_at_the_back(book):
    done = build(book, "--builder", "latex")
    assert done.returncode == 0, done.stdout
    folder = book / "_build" / "latex"
    subprocess.run(["latexmk", "-pdf", "-Werror", "-silent", "book.tex"], cwd=folder, check=True)
    text = subprocess.check_output(["pdftotext", "-layout", "book.pdf", "-"], cwd=folder, text=True)
    front, _, back = " ".join(text.split()).rpartition("Answers to the questions Chapter 3")
    for words in "Question 3.2. What", "on a slope?", "* Optional: a detour", "Lemma 3.1 (Small)":
        assert words in front
    assert "weights.1 See" in front and "1 Other names." in front
    assert "(C) 4/5. The weights" in back and "Mind the sign" in back and "Mind the" not in front
