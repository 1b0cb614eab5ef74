"""A reader changes a figure's code."""

import pytest
from playwright.sync_api import expect

import banditbook as bb
from support import labs, notebook
from support.page import live_lab, settle, type_code, unveiled_lab, use_tool

CHAPTER = "01-vanilla-bandit"
LABS = labs(CHAPTER)
CODE = next(cell.source for cell in notebook(CHAPTER).cells if "def hedge_rate" in cell.source)


def on_the_trap(rounds):
    result = bb.play(bb.Hedge(10), bb.vanilla.alternating(rounds), "full", runs=1)
    return f"{result.mean_regret:.1f} on the second"


def opened(page, name):
    use_tool(unveiled_lab(page, name), "Edit the code")
    return page.locator(f'[data-source="{name}"]')


def run(details, source, state="ran"):
    details.get_by_role("textbox").press("ControlOrMeta+a")
    details.page.keyboard.insert_text(source)
    details.page.keyboard.press("Shift+Enter")
    expect(details).to_have_attribute("data-state", state)
    return details.locator(".bb-output").inner_text()


@pytest.mark.slow
def test_an_edit_redraws_the_lab_is_saved_and_can_be_reset(visit):
    page = visit(CHAPTER)
    root, details = live_lab(page, "hedge_rate"), opened(page, "hedge_rate")
    note, book = root.locator(".bb-note"), LABS["hedge_rate"](eta=10).note
    root.get_by_role("slider").press("End")
    longer = CODE.replace("alternating(400)", "alternating(T)").replace("(eta):", "(eta, T):")
    longer = longer.replace("@lab(", "print('secret')\n@lab(T=Steps([100, 800], default=800), ")
    assert "secret" in run(details, longer)
    expect(note).to_contain_text(on_the_trap(800))
    root.locator('[name="T"]').press("Home")
    expect(note).to_contain_text(on_the_trap(100))
    use_tool(root, "Copy a link")
    assert "secret" not in page.url and "%22T%22" not in page.url and "eta" in page.url

    page.reload()
    expect(details).to_have_attribute("data-state", "ran")
    expect(root.locator('[name="T"]')).to_be_visible()
    expect(note).to_contain_text(on_the_trap(800))
    page.once("dialog", lambda dialog: dialog.accept())
    details.get_by_role("button", name="Reset the code").click()
    expect(note).to_have_text(book)
    expect(root.locator('[name="T"]')).to_have_count(0)
    page.reload()
    live_lab(page, "hedge_rate")
    expect(details).not_to_have_attribute("open", "")


@pytest.mark.slow
def test_mistakes_loops_and_patches_stay_with_their_own_figure(visit):
    page = visit(CHAPTER)
    root, details = live_lab(page, "hedge_rate"), opened(page, "hedge_rate")
    type_code(details, "x = 1\ny = x / 0")
    page.keyboard.press("Shift+Enter")
    expect(details.locator(".bb-error")).to_contain_text("Line 2:")
    assert "defines no figure" in run(details, "x = 1", "failed")
    assert "from banditbook.labs import Toggles" in run(details, "Toggles([[1]])", "failed")
    assert "NameError" in run(details, CODE.replace("max(20,", "mox(20,"), "failed")
    expect(root.get_by_role("status")).to_contain_text("The figure still shows")

    lazy = "import networkx\nbb.Hedge.update = bb.Exp3.update = lambda *_: None\n"
    run(details, lazy + CODE)
    expect(root.locator(".bb-note")).to_contain_text("Regret 100.0 on the first")
    other = live_lab(page, "learning_rate")
    other.locator('[name="eta"]').press("ArrowRight")
    expect(other.locator(".bb-note")).to_have_text(LABS["learning_rate"](eta=0.02).note)
    run(details, f"{CODE}\n")
    expect(root.locator(".bb-note")).to_have_text(LABS["hedge_rate"]().note)

    run(details, CODE.replace("    trap =", "    while True: pass\n    trap ="), "busy")
    expect(root).to_have_attribute("data-state", "busy")
    expect(root.get_by_role("status")).to_contain_text("stuck in a loop")
    root.get_by_role("button", name="Stop").click()
    settle(root)
    expect(details).to_contain_text("while True")


@pytest.mark.slow
def test_a_still_figure_can_be_given_a_control(visit):
    page = visit(CHAPTER)
    run(
        opened(page, "the_logarithm"),
        '@lab(n=Slider(1, 3))\ndef f(n):\n    "Mine."\n    return Chart(Panel([]), note=f"n={n}")',
    )
    still = page.locator("#lab-the_logarithm")
    still.get_by_role("slider").press("End")
    expect(still.locator(".bb-note")).to_have_text("n=3")
    expect(still.locator(".bb-caption")).to_have_text("Mine.")


@pytest.mark.slow
def test_a_crash_needs_no_reload_and_no_tab_runs_code_that_another_has_reset(visit):
    page = visit("index")
    root, details = page.locator("#lab-what_structure_buys"), opened(page, "what_structure_buys")
    endless = (
        'from banditbook.charts import Panel\n@lab(n=Slider(1, 3))\ndef f(n):\n    "Mine."\n'
        '    return f(n=n) if n == 1 else Chart(Panel([]), note=f"n={n}")'
    )
    assert "has been restarted" in run(details, endless, "failed")
    root.get_by_role("slider").press("End")
    expect(root.locator(".bb-note")).to_have_text("n=3")

    other = page.context.new_page()
    other.goto(page.url)
    other.once("dialog", lambda dialog: dialog.accept())
    other.get_by_role("button", name="Reset the code").click()
    expect(details).to_contain_text("changed in another tab")
    expect(root.locator(".bb-note")).to_have_text(labs("index")["what_structure_buys"]().note)
