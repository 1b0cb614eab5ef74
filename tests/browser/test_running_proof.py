"""A running proof on the page, worked with real keys."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support import notebook
from support.page import live_lab, settle, use_tool, without_python

from .test_accessibility import AXE, PHONE_AT_NIGHT, SERIOUS

CHAPTER = "01-vanilla-bandit"


def drawn(page, name):
    root = page.locator(f'[data-lab="{name}"]')
    root.scroll_into_view_if_needed()
    root.locator(".bb-steps").wait_for()
    return root


def cell(root, t, i):
    return root.get_by_role("textbox", name=f"Action {i} in round {t}")


def enter(box, text):
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    box.press("Enter")


def expect_failing(root, *numbers):
    shown = root.locator("[data-step][data-holds=false] .bb-step-number")
    expect(shown).to_have_text([f"Step {k}" for k in numbers])


@pytest.mark.slow
@pytest.mark.parametrize("view", [{}, PHONE_AT_NIGHT])
def test_a_suggested_edit_breaks_its_step_before_python_loads(visit, view):
    page = visit(CHAPTER, without_python, **view)
    root = drawn(page, "hedge_proof")
    expect(root.locator(".bb-note")).to_contain_text("Every step holds.")
    height = root.locator("[data-figure]").bounding_box()["height"]
    cell(root, 2, 2).focus()
    for key in "ArrowUp", "Tab":
        page.keyboard.press(key)
    page.keyboard.type("-6/2")
    expect_failing(root, 1)
    expect(root.locator("[data-holds=false]")).to_contain_text("assumes that no loss is negative")
    expect(root.locator(".bb-note")).to_contain_text("the conclusion fails too")
    expect(root.locator("[data-outside]")).to_have_value("-6/2")
    assert root.locator("[data-figure]").bounding_box()["height"] == pytest.approx(height, abs=0.1)

    enter(cell(root, 1, 1), "1..5")
    expect(root.locator(".bb-cells-message")).to_contain_text("Action 1 in round 1 is unchanged")
    expect(root.locator("[aria-invalid=true]")).to_have_value("1..5")
    expect_failing(root, 1)
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS.replace("axe.run(", "axe.run('[data-view=derivation]', ")) == []
    page.keyboard.press("Escape")
    expect(cell(root, 1, 1)).to_have_value("1")

    enter(cell(root, 1, 1), "101")
    if view:
        use_tool(root, "Reset the controls")
    else:
        root.get_by_role("button", name="Reset", exact=True).press("Enter")
    expect_failing(root)
    expect(root.locator("[aria-invalid=true], [data-outside]")).to_have_count(0)
    assert page.evaluate("window.MathJax") is None, "the book's own formulas are built in"
    for name in "hedge_proof", "exp3_proof":
        claims = drawn(page, name).locator(".bb-claim")
        assert claims.locator("mjx-container").count() == claims.count()
        assert claims.evaluate_all(
            "all => all.every(one => one.scrollWidth <= one.clientWidth + 1)"
        )


@pytest.mark.slow
def test_any_table_is_computed_and_a_link_is_checked(visit):
    def link(losses):
        values = json.dumps({"losses": losses})
        return f"{CHAPTER}#" + urlencode({"share": 1, "lab": "exp3_proof", "values": values})

    page = visit(link([[0.25, 0], [0, 0], [0, 0]]))
    root = live_lab(page, "exp3_proof")
    expect(cell(root, 1, 1)).to_have_value("0.25")
    enter(cell(root, 1, 1), "0,5")
    expect(root.locator("[data-step='0']")).to_contain_text("0.250")
    root.get_by_role("checkbox").press("Space")
    expect_failing(root, 1, 4)  # the best action loses nothing, so its estimates have no bias
    root.get_by_role("checkbox").press("Space")
    root.get_by_role("button", name="Random table").press("Enter")
    settle(root)
    expect_failing(root)
    assert cell(root, 1, 1).input_value() != "0,5"

    root = visit(link([[1, 0], [0, "x"], [0, 0]])).locator('[data-lab="exp3_proof"]')
    expect(root.locator(".bb-status")).to_contain_text("3 rows of 2 numbers")
    expect(cell(root, 2, 2)).to_have_value("1")


@pytest.mark.slow
def test_a_readers_own_formulas_are_typeset(visit):
    code = next(one.source for one in notebook(CHAPTER).cells if "def hedge_proof" in one.source)
    page = visit(CHAPTER)
    root = live_lab(page, "hedge_proof")
    use_tool(root, "Edit the code")
    page.locator('[data-source="hedge_proof"]').get_by_role("textbox").press("ControlOrMeta+a")
    added = r'Step(r"= \Xi", 7, r"<i>Mine</i>, by $\aleph$."))'
    page.keyboard.insert_text(f"{code[: code.rindex(')')]}{added}")
    page.keyboard.press("Shift+Enter")
    mine = root.locator("[data-step='5']")
    expect(mine.locator("mjx-container")).to_have_count(2)
    expect(mine).to_contain_text("<i>Mine</i>")
    expect_failing(root, 5)
