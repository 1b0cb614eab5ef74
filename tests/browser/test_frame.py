"""A lab's frame, its prediction and its held moves, on a small book of their own."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support.lab_book import PAGE, SKETCHED, lab_book
from support.page import live_lab, settle, unveiled_lab, use_tool, without_python
from support.site import served

from .test_accessibility import AXE, SERIOUS

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(lab_book(tmp_path_factory.mktemp("book"))) as address:
        yield address


def link(lab, **values):
    return urlencode({"share": 1, "lab": lab, "values": json.dumps(values)})


def drawn(page, name):
    root = page.locator(f"#lab-{name}")
    expect(root).to_contain_class("bb-drawn")
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return root


def axes(root):
    """Each panel's place in the lab, and the ranges of its scales."""
    return root.evaluate("""(root) => [...root.querySelectorAll(".bb-panel > svg")].map((svg) => [
        Math.round(svg.getBoundingClientRect().y - root.getBoundingClientRect().y),
        ...["x", "y"].map((name) => svg.scale(name).range),
    ])""")


@pytest.mark.parametrize("view", [{}, PHONE], ids=["desk", "phone"])
def test_a_lab_has_its_height_before_its_script_runs(visit, view):
    def heights(page):
        page.evaluate("document.fonts.ready")
        return [lab.bounding_box()["height"] for lab in page.locator(".bb-lab:visible").all()]

    bare = visit(
        PAGE,
        lambda page: page.route(
            "**/main.js*", lambda r: r.fulfill(body="", content_type="text/javascript")
        ),
        **view,
    )
    expect(bare.locator("#lab-guessed .bb-eyebrow")).to_contain_text("Lab 3.2")
    page = visit(PAGE, without_python, **view)
    drawn(page, "played")
    assert heights(page) == pytest.approx(heights(bare), abs=1.5)


def test_a_sketch_stays_beside_the_truth_and_is_remembered(visit):
    page = visit(PAGE, without_python)
    root = drawn(page, "sketched")
    told = root.inner_text() + root.locator("[data-figure]").inner_html() + root.aria_snapshot()
    assert not [word for word in ("tortoise", "steady", "ends at") if word in told]
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS) == []
    before, pad = axes(root), root.locator(".bb-pad").bounding_box()
    page.mouse.move(pad["x"] + 2, pad["y"] + pad["height"] - 2)
    page.mouse.down()
    page.mouse.move(pad["x"] + pad["width"] + 9, pad["y"] + pad["height"] / 2, steps=8)
    page.mouse.up()
    guess = root.get_by_label("type where it ends").input_value()
    assert float(guess) == pytest.approx(250, abs=3)
    root.get_by_role("button", name="Show what happens").click()
    for _ in range(2):
        expect(root.locator(".bb-outcome")).to_have_text(f"You drew {guess}; tortoise ends at 100.")
        expect(root.locator(".bb-takeaway")).to_have_text("The tortoise plods.")
        expect(root.locator("[data-figure]")).to_contain_text("you")
        assert axes(drawn(page, "sketched")) == before
        page.reload()
    root.get_by_role("slider").press("End")
    expect(root.locator("[data-figure]")).not_to_contain_text("you")
    use_tool(root, "Predict again")
    expect(root).to_have_attribute("data-veiled", "")
    root.get_by_role("button", name="Skip").click()
    expect(root.locator(".bb-note")).to_have_text("It ends at 37.")


def test_keys_alone_answer_and_one_switch_turns_predictions_off_and_on(visit):
    page = visit(PAGE, without_python, **PHONE)
    sketched, guessed = drawn(page, "sketched"), drawn(page, "guessed")
    sketched.get_by_role("button", name="Turn predictions off").press("Enter")
    page.reload()
    drawn(page, "folded")
    expect(page.locator("[data-veiled]")).to_have_count(0)
    guessed.get_by_label("Tools and code").press("Enter")
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS) == []
    guessed.get_by_role("button", name="Turn predictions on").press("Enter")
    expect(page.locator("[data-veiled]")).to_have_count(2)
    field = sketched.get_by_label("type where it ends")
    for text in "", "9000", "ten":
        field.fill(text)
        field.press("Enter")
        expect(sketched).to_have_attribute("data-veiled", "")
    field.fill("240,0/2")
    field.press("Enter")
    expect(sketched.locator(".bb-outcome")).to_have_text("You said 120; tortoise ends at 100.")
    expect(sketched.locator(".bb-outcome")).to_be_focused()
    guessed.get_by_role("button", name="tortoise").press("Space")
    expect(guessed.locator(".bb-outcome")).to_contain_text("the answer is “hare”")


def test_a_move_with_no_stored_frame_waits_and_no_later_one_is_spent(visit):
    waiting = []
    page = visit(PAGE, lambda page: page.context.route("**/numpy-*", lambda r: waiting.append(r)))
    root = drawn(page, "played")
    for name in "ABAB":
        root.get_by_role("button", name=name, exact=True).press("Enter")
    root.get_by_role("combobox").select_option("right")  # this has a stored frame
    expect(root.locator(".bb-note")).to_have_text("Played [0, 1] on the right.")
    expect(root.get_by_role("status")).to_contain_text("Your last move waits")
    expect(root.get_by_role("button", name="B", exact=True)).to_be_disabled()
    while not waiting:
        page.wait_for_timeout(50)
    waiting[0].continue_()
    settle(root)
    expect(root.locator(".bb-note")).to_have_text("Played [0, 1, 0] on the right.")


def test_links_open_their_lab_and_back_returns_to_the_one_before(visit):
    page = visit(f"{PAGE}#{link('sketched', slope=1.37, seed=0)}", without_python)
    note = drawn(page, "sketched").locator(".bb-note")
    expect(note).to_have_text("It ends at 137.")
    page.mouse.wheel(0, 40)
    page.wait_for_function("history.state?.place")
    page.evaluate("(hash) => { location.hash = hash; }", link("sketched", slope=3.37, seed=0))
    expect(note).to_have_text("It ends at 337.")
    page.go_back()
    expect(note).to_have_text("It ends at 137.")
    page.evaluate("(hash) => { location.hash = hash; }", link("folded", slope=2))
    expect(page.locator("#lab-folded .bb-panel > svg")).to_be_visible()


def test_a_folded_lab_is_drawn_at_its_width_when_it_opens(visit):
    root = unveiled_lab(visit(PAGE, without_python), "folded")
    expect(root.locator(".bb-panel > svg")).to_be_visible()
    assert root.locator(".bb-panel > svg").bounding_box()["width"] > 800


def test_the_browser_prints_the_question_and_the_authors_settings(visit):
    page = visit(PAGE, without_python)
    root = drawn(page, "sketched")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    printed = root.inner_text()
    assert printed.index("How far") < printed.index("plods") < printed.index("It ends at 237.")
    assert "slope = 2.37" in printed and "Press New seed" not in printed
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert "tortoise" not in root.inner_text()


def test_tab_passes_an_editor_and_a_link_comes_before_a_saved_edit(visit):
    page = visit(PAGE)
    root, code = live_lab(page, "sketched"), page.locator('[data-source="sketched"]')
    use_tool(root, "Edit the code")
    code.get_by_role("textbox").wait_for()
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(code.get_by_role("button", name="Run")).to_be_focused()
    code.get_by_role("textbox").fill(f"    {SKETCHED}")
    page.keyboard.press("Shift+Enter")
    expect(code.locator(".bb-error")).to_contain_text("Line 1:")

    root.get_by_role("slider").press("End")
    code.get_by_role("textbox").fill(SKETCHED.replace("0.37, 3.37", "0.37, 2.37"))
    page.keyboard.press("Shift+Enter")
    expect(code).to_contain_text("no longer has the setting “slope = 3.37”")
    other = page.context.new_page()
    other.goto(f"{page.url}#{link('sketched', slope=3.37, seed=0)}")
    expect(other.locator('[data-source="sketched"]')).to_contain_text("as the link asks")
    expect(other.locator("#lab-sketched .bb-note")).to_have_text("It ends at 337.")


def test_on_a_slide_one_key_reveals_the_result_and_its_takeaway(visit):
    page = visit("../slides/3-1#/1", without_python, viewport={"width": 1280, "height": 720})
    slide = page.locator(".reveal.ready section.present")
    expect(slide.locator(".bb-ask")).to_have_text("How far does it get?")
    assert "tortoise" not in slide.inner_text()
    page.keyboard.press("PageDown")
    expect(slide.locator("[data-figure]")).to_contain_text("tortoise")
    expect(slide.get_by_text("The tortoise plods.").last).to_be_visible()

    twin = page.context.new_page()
    twin.goto(page.url)
    twin.locator(".reveal.ready section.present").get_by_role("slider").press("End")
    expect(slide.locator(".bb-value")).to_have_text("3.37")
