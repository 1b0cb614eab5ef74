import pytest
from playwright.sync_api import expect

from support import PAGES, ROOT, slow_except
from support.page import live_lab, picture, settle, without_python

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => [id, nodes.length, nodes[0].html, nodes[0].failureSummary]);
}"""
#: Formulas are most of a page's elements, and all alike. Each keeps its size and its spoken text.
HOLLOW_FORMULAS = """() => {
    const drawn = [...document.querySelectorAll("mjx-math")].slice(20);
    const sizes = drawn.map((one) => [one.offsetWidth, one.offsetHeight]);
    for (const [k, one] of drawn.entries()) {
        one.replaceChildren();
        one.style.cssText += `width: ${sizes[k][0]}px; height: ${sizes[k][1]}px`;
        const spoken = one.parentElement.querySelector("math");
        spoken.replaceChildren(spoken.textContent);
    }
}"""
HAS_FOCUS = "(root) => root.contains(document.activeElement)"
FOCUSED_WORDS = "document.activeElement.textContent"
PHONE_AT_NIGHT = {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}}


@pytest.mark.parametrize("name", slow_except(PAGES, "index", "work"))
def test_each_page_is_accessible(visit, name):
    assert_accessible(visit, name)


@pytest.mark.parametrize("name", slow_except(["04a-lipschitz-balls", "results"], "results"))
def test_a_phone_at_night_is_accessible(visit, name):
    assert_accessible(visit, name, **PHONE_AT_NIGHT)


def assert_accessible(visit, name, **view):
    """Axe finds no serious violation, and every figure is described."""
    # Python is kept waiting: it changes no markup, and axe wants the processor.
    page = visit(name, without_python, **view)
    expect(page.locator(".bb-lab:not(.bb-drawn), .bb-work > noscript")).to_have_count(0)
    # Editors load when the reader nears one. Until the labs are drawn, it may still move away.
    page.locator(".bb-exercise:visible").evaluate_all(
        "([first]) => first?.scrollIntoView({ behavior: 'instant' })"
    )
    expect(page.locator(".bb-exercise:not(:has(.cm-editor))")).to_have_count(0)
    page.evaluate(HOLLOW_FORMULAS)
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS) == []
    named_briefly = ".math, [aria-label*='card:']"  # a formula in a choice, and a playing card
    figures = page.locator(f"article :is(img, [role=img]:not({named_briefly}))")
    for words in figures.evaluate_all("(all) => all.map((one) => one.alt || one.ariaLabel)"):
        assert len(words.split()) > 10


@pytest.mark.slow
def test_tab_alone_reaches_and_works_a_lab(visit):
    page = visit("index")
    root = live_lab(page, "what_structure_buys")
    before, reached = picture(root), []
    root.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    settle(root)
    assert picture(root) != before
    menu = root.get_by_label("Tools and code")
    while root.evaluate(HAS_FOCUS):
        reached.append(page.evaluate(FOCUSED_WORDS))
        page.keyboard.press("Tab")
    menu.press("Enter")
    for _ in range(6):
        page.keyboard.press("Tab")
        reached.append(page.evaluate(FOCUSED_WORDS))
    assert {"New seed", "Reset", "Copy a link to these settings", "Full screen"} <= set(reached)
