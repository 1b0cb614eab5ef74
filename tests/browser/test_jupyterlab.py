"""Labs and the readers' notebooks, in a real JupyterLab."""

import re
import shutil
from base64 import b64decode
from hashlib import sha256

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from banditbook.charts.canvas import Canvas
from support import SITE, labs, notebook, until
from support.course import ESTIMATE, cell, graded
from support.jupyterlab import jupyterlab, run_all

EVERY_KIND = '''
from hashlib import sha256

from banditbook.charts import Bars
from banditbook.charts.canvas import Canvas
from banditbook.labs import Toggles

@lab(
    n=Slider(0, 9, default=2, label="linear"),
    eta=LogSlider(0.01, 1, label="log", tuned=lambda n: 1 / (n + 1)),
    t=Scrubber(1, 3),
    kind=Choice(["a", "b"]),
    on=Toggle(label="switch"),
    picks=Clicks(["left", "right"], limit=5),
    arcs=Toggles(np.eye(2)),
    seed=Seed(),
)
def every_kind(n, eta, t, kind, on, picks, arcs, seed):
    """One of each."""
    values = [1 / n, eta, t, kind == "b", on, sum(picks), np.sum(arcs), seed]
    note = f"n={n} eta={eta:.3f} t={t} {kind} {on} {picks} arcs={np.sum(arcs)} seed={seed}"
    panel = Panel([Bars(range(8), np.array(values, float))])
    drawn = sha256(Canvas().png(Chart(panel))).hexdigest()[:12]
    return Chart(panel, note=f"{note} picture {drawn}")

every_kind
'''


@pytest.mark.slow
def test_every_kind_of_control_moves_the_figure(browser, tmp_path):
    cells = notebook("01-vanilla-bandit").cells
    theorem = next(cell for cell in cells if "{prf:theorem}" in cell.source)
    number = [new_code_cell("answer = 6 * 7"), new_markdown_cell("It is {eval}`answer`.")]
    listed = [*cells[:3], theorem, *number, new_code_cell(EVERY_KIND)]
    made = nbformat.v4.new_notebook(cells=listed, metadata=notebook("01-vanilla-bandit").metadata)
    nbformat.write(made, tmp_path / "test.ipynb")
    with jupyterlab(browser, tmp_path, myst=True) as opened:
        use_every_control(run_all(opened("test.ipynb")))


def use_every_control(page):
    expect(page.get_by_text("It is 42.")).to_be_visible()
    expect(page.locator(".jp-MarkdownOutput", has_text=":::")).to_have_count(0)

    game = page.locator(".bb-lab-you_against_exp3")
    game.get_by_role("button", name="B", exact=True).click()
    expect(game).to_contain_text("Morning 1 cost you")

    game.locator(".widget-gridbox button").last.click()  # a ring in the picture
    expect(game).to_contain_text("Morning 2 cost you")

    root = page.locator(".bb-lab-every_kind")
    handles, button = root.locator(".noUi-handle"), root.get_by_role
    steps = [
        (lambda: handles.nth(0).press("ArrowRight"), "n=3 eta=0.333"),
        (lambda: handles.nth(1).press("End"), "eta=1.000"),
        (lambda: button("button", name="Theorem's tuning").click(), "eta=0.250"),
        (lambda: root.locator(".widget-play button").first.click(), "t=3"),
        (lambda: handles.nth(2).press("ArrowLeft"), "t=2"),
        (lambda: root.locator("select").select_option("b"), " b "),
        (lambda: root.get_by_label("switch").click(), "True"),
        (lambda: button("button", name="right").click(), "(1,)"),
        (lambda: root.locator(".widget-gridbox input:enabled").first.click(), "arcs=3"),
        (lambda: button("button", name="New seed").click(), "() arcs=3 seed=1"),
        (lambda: button("button", name="Reset").click(), "n=2 eta=0.333 t=1 a False () arcs=2"),
    ]
    for act, text in steps:
        act()
        expect(root).to_contain_text(text)
        drawn = b64decode(root.locator("img").get_attribute("src").partition(",")[2])
        expect(root).to_contain_text(f"picture {sha256(drawn).hexdigest()[:12]}")
        expect(root).not_to_contain_text("Computing")
    handles.nth(0).press("Home")
    expect(root).to_contain_text("division by zero")


WATCH_PICTURES = """root => {
  window.pictures = [];
  const note = () => {
    const picture = root.querySelector("img").src;
    if (picture !== pictures.at(-1)) pictures.push(picture);
  };
  new MutationObserver(note).observe(root, { childList: true, subtree: true });
}"""


def drag_to_the_end(page, handle):
    """Returns how many pictures had been shown when the handle was let go."""
    handle.hover()
    place = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(place["x"] + 400, place["y"], steps=40)
    page.mouse.up()
    return page.evaluate("pictures.length")


@pytest.mark.slow
def test_a_reader_runs_a_chapter_drags_answers_saves_and_hands_it_in(browser, tmp_path):
    path = tmp_path / "class" / "ada.ipynb"
    path.parent.mkdir()
    shutil.copy(SITE / "notebooks" / "01-vanilla-bandit.ipynb", path)
    with jupyterlab(browser, tmp_path) as opened:
        page = opened("class/ada.ipynb")
        pictures = [name for name in labs("01-vanilla-bandit") if not name.endswith("_proof")]
        expect(page.locator(".jp-RenderedImage img")).to_have_count(len(pictures))
        expect(page.locator('[data-jupyter-id="equation-ix-estimate"]')).to_have_count(1)
        run_all(page)
        assert not re.search(
            r"\{\w+\}`|:::|strain_error", page.locator(".jp-Notebook").inner_text()
        )
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

        lab = page.locator(".bb-lab-hedge_rate")
        expect(page.locator(".jp-Cell", has=lab).locator("img:visible")).to_have_count(1)
        lab.evaluate(WATCH_PICTURES)
        at_release = drag_to_the_end(page, lab.locator(".noUi-handle"))
        expect(page.locator(".jp-Cell", has=lab)).to_contain_text("Settings: rate η = 10.")
        assert page.evaluate("pictures.length") <= at_release + 2  # one stale, and then the latest

        answer = page.locator(".jp-CodeCell", has_text=f'check("{ESTIMATE}"')
        answer.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(cell(ESTIMATE))
        page.keyboard.press("Shift+Enter")
        expect(answer).to_contain_text("Passed.")
        page.keyboard.press("ControlOrMeta+s")
        until(lambda: "Passed." in path.read_text(encoding="utf-8"))

    outputs = [one for c in nbformat.read(path, 4).cells for one in c.get("outputs", ())]
    [saved] = [
        one.data for one in outputs if "rate η = 10" in one.get("data", {}).get("text/plain", "")
    ]
    assert b64decode(saved["image/png"]) == Canvas().png(
        labs("01-vanilla-bandit")["hedge_rate"](eta=10)
    )
    assert not [one for one in outputs if one.output_type == "error"]
    assert graded(path.parent, assignment=None)["ada"][ESTIMATE] == "1"
