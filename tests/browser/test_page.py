import json

import pytest
from playwright.sync_api import expect

from support import NOTEBOOKS, PAGES, SITE, labs, slow_except
from support.page import live_lab, picture, settle, unveiled_lab, use_tool, without_python
from support.site import WITHOUT_STORED

CHAPTER = "01-vanilla-bandit"
LABS = labs(CHAPTER)


def note(root):
    return root.locator(".bb-note")


def test_the_latest_value_wins_and_the_browser_agrees_with_native_python(visit):
    root = live_lab(visit(CHAPTER), "learning_rate")
    root.locator('[name="actions"]').evaluate("""async (slider) => {
        for (let k = 18; k >= 0; k--) {
            slider.value = k;
            slider.dispatchEvent(new Event("input"));
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
    }""")
    settle(root)
    expect(note(root)).to_have_text(LABS["learning_rate"](actions=2).note)
    assert root.locator("[data-figure] .bb-panel").count() == 2
    assert root.locator("style").count() == 0, "a stylesheet in each frame makes Firefox crawl"

    root.get_by_role("button", name="Theorem's tuning").click()
    settle(root)
    tuned = LABS["learning_rate"].tuning({"actions": 2})
    expect(note(root)).to_have_text(LABS["learning_rate"](actions=2, **tuned).note)
    expect(root.locator(".bb-value").first).to_have_text(f"{tuned['eta']:.3g}")
    root.get_by_role("button", name="Reset").click()
    expect(note(root)).to_have_text(LABS["learning_rate"]().note)


@pytest.mark.slow
def test_play_pause_and_clicks_on_the_figure(visit):
    page = visit(CHAPTER)
    root = live_lab(page, "watch_exp3")
    root.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "[4, 5, 6, 7, 8, 9].includes(+document.querySelector('#watch_exp3-t').value)"
    )
    root.get_by_role("button", name="Pause").click()
    settle(root)
    paused = picture(root)
    page.wait_for_timeout(400)
    assert picture(root) == paused
    expect(note(root)).to_contain_text(f"Round {root.locator('.bb-value').inner_text()}:")

    game = live_lab(page, "you_against_exp3")
    game.locator(".bb-pickable circle").nth(2).click()
    expect(note(game)).to_have_text(LABS["you_against_exp3"](taken=[2]).note)
    game.get_by_role("button", name="New game").click()
    expect(note(game)).to_have_text(LABS["you_against_exp3"](seed=1).note)


@pytest.mark.slow
def test_an_error_shows_in_words_and_the_lab_recovers(visit):
    def break_one_end(page):
        def edit(route):
            html = route.fetch().text().replace("max(20,", "max(20, 1 / (eta - 10),")
            route.fulfill(body=html, content_type="text/html")

        page.add_init_script(WITHOUT_STORED)
        page.route(f"**/{CHAPTER}.html", edit)

    root = live_lab(visit(CHAPTER, break_one_end), "hedge_rate")
    root.get_by_role("slider").press("End")
    expect(root).to_have_attribute("data-state", "error")
    expect(root.get_by_role("status")).to_contain_text("division by zero")
    expect(root.get_by_role("status")).to_contain_text("The figure still shows: rate η = 0.118.")
    root.get_by_role("slider").press("Home")
    settle(root)


def test_a_prediction_veils_its_lab_until_it_is_answered_with_no_python(visit):
    page = visit(CHAPTER, without_python)
    root = page.locator("#lab-duel[data-veiled].bb-drawn")
    expect(root.locator(".bb-end", has_text="Exp3").first).to_be_visible()
    expect(root.locator(".bb-end", has_text="greedy")).to_have_count(0)
    root.get_by_label("type where it ends").press_sequentially("100\n")
    root = page.locator("#lab-duel:not([data-veiled])")
    expect(root.locator(".bb-outcome")).to_contain_text("You said 100; greedy ends at")
    expect(root.locator(".bb-takeaway")).to_have_text(LABS["duel"].takeaway)


def test_without_scripts_each_lab_is_an_image(visit):
    page = visit(CHAPTER, java_script_enabled=False)
    pictured = page.locator(".bb-lab:not([data-view=derivation]) [data-figure] img")
    expect(pictured).to_have_count(len(LABS) - page.locator("[data-view=derivation]").count())
    expect(pictured.first).to_be_visible()
    veiled = page.locator("#lab-duel")
    veiled.locator("noscript summary").click()
    assert LABS["duel"].takeaway in veiled.inner_text()
    expect(page.locator(".bb-controls:visible")).to_have_count(0)


@pytest.mark.slow
def test_print_shows_the_readers_settings_and_names_them(visit):
    page = visit(CHAPTER, viewport={"width": 390, "height": 800})
    root = live_lab(page, "hedge_rate")
    root.get_by_role("slider").press("End")
    expect(note(root)).to_have_text(LABS["hedge_rate"](eta=10).note)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(root.get_by_text("Settings: rate η = 10.")).to_be_visible()
    expect(note(root)).to_be_visible()
    first, second = (panel.bounding_box() for panel in root.locator(".bb-panel > svg").all())
    assert first["y"] == second["y"], "even a phone prints its panels side by side"
    expect(page.locator(":is(.bb-controls, .bb-image, #pst-back-to-top):visible")).to_have_count(0)
    masks = "boxes => boxes.map((box) => getComputedStyle(box).maskImage)"
    assert set(page.locator("div.math > mjx-container").evaluate_all(masks)) == {"none"}


@pytest.mark.slow
def test_a_new_frame_restyles_only_its_own_lab(browser, visit):
    """A `:has()` on a section makes Chromium restyle thousands of elements for each frame."""
    page = visit(CHAPTER)
    root = live_lab(page, "the_bias")
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    root.locator("[data-reset]").dispatch_event("click")
    settle(root)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [one.get("args", {}).get("elementCount", 0) for one in events]
    assert 0 < max(restyled) < 1500


def top_of(page, target):
    return page.evaluate(f"document.getElementById('{target}').getBoundingClientRect().y")


@pytest.mark.slow
def test_reload_and_back_keep_the_readers_place(visit):
    page = visit(CHAPTER)
    use_tool(live_lab(page, "hedge_rate"), "Copy a link")
    page.wait_for_selector(".cm-editor", state="attached")
    page.evaluate("document.getElementById('doubling-trick').scrollIntoView(); scrollBy(0, -200)")
    page.wait_for_function("history.state?.place[0] > 60")
    before = top_of(page, "doubling-trick")
    for leave in (
        page.reload,
        lambda: (page.goto(page.url.replace(CHAPTER, "notation")), page.go_back()),
    ):
        leave()
        page.wait_for_selector(".cm-editor", state="attached")
        live_lab(page, "hedge_rate")
        assert top_of(page, "doubling-trick") == pytest.approx(before, abs=3)


@pytest.mark.slow
def test_full_screen_holds_back_the_caption_and_returns_to_its_place(visit):
    page = visit(CHAPTER)
    live_lab(page, "five_pollsters")
    still = unveiled_lab(page, "the_logarithm")
    still.get_by_label("Tools and code").scroll_into_view_if_needed()
    before = top_of(page, "lab-the_logarithm")
    use_tool(still, "Full screen")
    expect(still.locator(".bb-caption")).to_be_hidden()
    expect(still.locator(".bb-panel-head").first).to_have_css("font-size", "19.5px")
    still.get_by_role("button", name="Show the caption").click()
    expect(still.locator(".bb-caption")).to_be_visible()
    use_tool(still, "Leave full screen")
    place = "document.getElementById('lab-the_logarithm').getBoundingClientRect().y"
    page.wait_for_function(f"!document.fullscreenElement && Math.abs({place} - {before}) < 3")


@pytest.mark.slow
def test_search_puts_theorems_first_and_keeps_their_square_roots(visit, site):
    page = visit("notation")
    page.goto(f"{site}/search.html?q=Tsallis")
    expect(page.locator(".search-summary")).to_contain_text("finished")
    links = [link.get_attribute("href") for link in page.locator("ul.search > li > a").all()]
    in_reference = ["/reference/" in link for link in links]
    assert in_reference == sorted(in_reference) and in_reference[-1]
    assert any("#tsallis" in link and "01-" in link for link in links[:3])
    snippets = page.locator("ul.search > li:has(a[href*='01-']) .context")
    expect(snippets.filter(has_text="√(").first).to_be_visible()
    assert not any("import " in text for text in snippets.all_inner_texts())
    assert not any("solution" in link for link in links)

    page.goto(f"{site}/search.html?q=Exp3-IX")
    expect(page.locator("ul.search")).to_contain_text("(2/δ)")
    expect(page.locator("ul.search")).to_contain_text("L\u0303_0")
    icon, field = (page.locator(f"main .bd-search > {x}").bounding_box() for x in ("i", "input"))
    assert icon["x"] + icon["width"] <= field["x"]


@pytest.mark.parametrize(
    "target", slow_except(["lab-tail", "ix-theorem", "doubling-trick"], "ix-theorem")
)
@pytest.mark.slow
def test_a_link_stays_on_its_target_while_the_figures_above_it_grow(visit, target):
    page = visit(f"{CHAPTER}#{target}")
    page.wait_for_selector(".cm-editor", state="attached")
    place = f"document.getElementById('{target}').getBoundingClientRect().y"
    page.wait_for_function(f"0 < {place} && {place} < 150")


def test_a_handout_is_black_on_white_and_gives_away_no_solution(visit):
    page = visit("04a-lipschitz-balls", color_scheme="dark")
    expect(page.locator(".solution.toggle-hidden").first).to_be_visible()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    words = ".bb-fold > summary, .bb-choices > button"  # a fold's title, and a question's options
    unwanted = page.locator(f"article :is(.solution, summary, button):not({words}):visible")
    expect(unwanted).to_have_count(0)
    expect(page.locator(".exercise").first).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


#: Whatever is cut off at the right with nothing to show that it scrolls.
CUT_OFF = """[...document.querySelectorAll("article :is(mjx-math, table)")].filter((part) => {
  const { right, width } = part.getBoundingClientRect();
  const edge = part.closest("div, p, li, dd, span.math").getBoundingClientRect().right;
  const box = part.closest(".bb-more");
  const arrow = box && getComputedStyle(box).backgroundImage !== "none";
  const cued = arrow || part.closest(".toggle-hidden, details:not([open])");
  return width && right > Math.min(edge, innerWidth) + 3 && !cued;
}).map((part) => part.parentElement.textContent.slice(0, 60))"""
SIDES = "(all) => all.map((one) => one.getBoundingClientRect()).map((box) => [box.left, box.right])"


@pytest.mark.parametrize(
    "chapter", slow_except(PAGES, "index", "03-cooperating-agents", "reference/core")
)
def test_on_a_phone_everything_is_whole_or_plainly_scrolls(visit, chapter):
    page = visit(chapter, without_python, viewport={"width": 375, "height": 700})
    expect(page.locator(".bb-lab:not(.bb-drawn)")).to_have_count(0)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(CUT_OFF) == []
    widths = page.locator("span.bb-more:visible").evaluate_all("x => x.map((y) => y.clientWidth)")
    assert all(width > 100 for width in widths), "an arrow would hide a short formula"
    parts = page.locator(":is(.bb-panel > svg, .bb-field):visible").evaluate_all(SIDES)
    assert all(left >= 0 and right <= 375 for left, right in parts)
    sliders = page.locator("[type=range]:visible").evaluate_all(SIDES)
    assert all(right - left > 90 for left, right in sliders)


@pytest.mark.slow
def test_a_phones_controls_carry_their_warning_and_nothing_covers_them(visit):
    page = visit(
        CHAPTER,
        without_python,
        viewport={"width": 375, "height": 600},
    )
    root = unveiled_lab(page, "learning_rate")
    for slider in root.get_by_role("slider").all():
        slider.press("Home")
    expect(root).to_have_attribute("data-apart", "")
    root.evaluate("(root) => root.scrollIntoView()")
    controls = root.locator(".bb-controls")
    expect(controls).to_be_in_viewport()
    assert "other settings" in controls.evaluate("(x) => getComputedStyle(x, '::before').content")
    expect(page.locator("#pst-back-to-top")).to_be_hidden()
    assert page.evaluate(CUT_OFF) == []
    page.set_viewport_size({"width": 568, "height": 320})
    expect(root.locator(".bb-strip")).to_have_css("position", "static")


def test_a_phones_contents_close_when_a_section_is_chosen(visit):
    page = visit("04a-lipschitz-balls", viewport={"width": 375, "height": 700})
    page.locator("button.primary-toggle:visible").click()
    page.locator("dialog[open] .bb-sections a").nth(2).click()
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_page_with_no_lab_loads_no_python(visit):
    asked = []
    page = visit("notation", lambda page: page.on("request", lambda r: asked.append(r.url)))
    page.wait_for_selector("mjx-container")
    assert not [url for url in asked if "/python/" in url or "main.js" in url]


@pytest.mark.parametrize("chapter", NOTEBOOKS)
def test_no_progress_bar_or_warning_is_published(chapter):
    html = (SITE / "chapters" / f"{chapter}.html").read_text(encoding="utf-8")
    assert "output stderr" not in html
