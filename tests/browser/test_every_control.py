import pytest
from playwright.sync_api import expect

from banditbook.labs import Choice, Clicks, Seed, Steps
from support import NOTEBOOKS, labs, slow_except
from support.page import live_lab, move, picture, settle, unveiled_lab, without_python
from support.site import WITHOUT_STORED


@pytest.mark.parametrize("chapter", slow_except(NOTEBOOKS, "index"))
def test_every_control_of_every_lab_changes_its_figure(visit, chapter):
    asked = []
    page = visit(chapter, lambda page: page.context.on("request", lambda r: asked.append(r.url)))
    defined = {name: lab for name, lab in labs(chapter).items() if lab.controls}
    assert page.locator("[data-lab]").count() == len(defined)
    for lab in defined.values():
        root = live_lab(page, lab.name)
        height = root.bounding_box()["height"]
        reset = root.get_by_role("button", name="Reset", exact=True)
        games = {name: one for name, one in lab.controls.items() if isinstance(one, Clicks)}
        for name, control in lab.controls.items():
            reset.click()
            if isinstance(control, Seed) and games:  # a new game shows only once one has begun
                move(root, *next(iter(games.items())))
            settle(root)
            before = picture(root)
            move(root, name, control)
            settle(root)
            assert picture(root) != before, f"{lab.name}: {name} changed nothing"
            assert root.bounding_box()["height"] == pytest.approx(height, abs=0.1), lab.name
    assert page.locator("mjx-container").count() > 0
    assert page.locator("mjx-merror").count() == 0
    archives = {url.split("/")[-1].split("-")[0] for url in asked if url.endswith(".bin")}
    assert archives == {"stdlib", "numpy", "lib"}, "no lab needs the optional packages"
    assert any("/lib-linear-" in url for url in asked) == (chapter == "08-linear-bandits")


def corners(lab):
    """Every menu choice, and each end of every slider."""
    movable = {name: c for name, c in lab.controls.items() if isinstance(c, Steps | Choice)}
    return [(name, end) for name, control in movable.items() for end in control.ends()]


#: The marks that are drawn beyond their panel's axes, by more than a dot's radius.
OUTSIDE = """(root) => [...root.querySelectorAll(".bb-panel > svg")].flatMap((svg) => {
  const [[left, right], [bottom, top]] = ["x", "y"].map((name) => svg.scale(name).range);
  const kinds = "line area rect dot arrow rule".split(" ").map((kind) => `[aria-label=${kind}]`);
  return [...svg.querySelectorAll(kinds.join())].filter((mark) => {
    const { x, y, width, height } = mark.getBBox();
    const beyond = Math.max(left - x, x + width - right, top - y, y + height - bottom);
    return width + height > 0 && beyond > 15;
  }).map((mark) => mark.ariaLabel);
})"""


@pytest.mark.parametrize("chapter", slow_except(NOTEBOOKS, "index"))
def test_with_no_python_every_choice_and_slider_end_answers_inside_its_axes(visit, chapter):
    page = visit(chapter, without_python)
    for lab in (lab for lab in labs(chapter).values() if lab.controls):
        root = unveiled_lab(page, lab.name)
        for name, end in corners(lab):
            root.get_by_role("button", name="Reset", exact=True).click()
            if isinstance(end, str):
                root.locator(f'[name="{name}"]').select_option(end)
            else:
                root.locator(f'[name="{name}"]').press(
                    "Home" if end == lab.controls[name].stops[0] else "End"
                )
            expect(root).to_have_attribute("data-state", "preview")
            assert root.get_attribute("data-apart") is None, (lab.name, name, end)
            assert root.evaluate(OUTSIDE) == [], (lab.name, name, end)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", NOTEBOOKS)
def test_python_takes_over_with_no_jump_in_the_numbers(visit, chapter):
    stored, computed = (
        visit(chapter),
        visit(chapter, lambda page: page.add_init_script(WITHOUT_STORED)),
    )
    # One mechanism stores every lab's frames, so a page's first and last labs stand for the rest.
    first, *others = (lab for lab in labs(chapter).values() if lab.controls)
    for lab in first, *others[-1:]:
        roots = [live_lab(page, lab.name) for page in (stored, computed)]
        for root in roots:
            move(root, *next(iter(lab.controls.items())))
            settle(root)
        assert picture(roots[0]) == picture(roots[1]), lab.name
