import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import ROOT, SITE, slow_except
from support.page import picture, settle

DECKS = sorted(path.stem for path in ROOT.glob("lectures/*.md"))
ROOM = {"width": 1280, "height": 720}

WALK = Path(__file__).with_name("walk_a_deck.js")


def without_python(page):
    page.context.route("**/python/**", lambda route: None)


def deck(visit, name, before=None):
    page = visit(f"../slides/{name}", before, viewport=ROOM)
    page.wait_for_selector(".reveal.ready")
    return page


def turn_to(page, selector):
    slides = page.locator(".slides > section")
    place = slides.evaluate_all("(all, css) => all.findIndex((one) => one.matches(css))", selector)
    page.evaluate(f"location.hash = '#/{place}'")
    page.wait_for_selector(f".slides > section:nth-child({place + 1}).present")
    return slides.nth(place)


@pytest.mark.parametrize("name", slow_except(DECKS, DECKS[0]))
def test_every_slide_can_be_read_and_keeps_its_answer_back(visit, name):
    page = deck(visit, name, without_python)
    errors = []
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    page.add_script_tag(path=WALK)
    assert page.evaluate("walk()") == []
    assert not errors and page.locator("mjx-merror").count() == 0


def test_a_lab_is_live_its_answer_waits_and_a_clicker_leaves_its_slider_alone(visit):
    page = deck(visit, DECKS[0])
    slide = turn_to(page, ":has([type=range])")
    root, slider = slide.locator(".bb-lab"), slide.locator("[type=range]").first
    settle(root)
    before = picture(root)
    slider.press("End" if slider.input_value() == "0" else "Home")
    settle(root)
    assert picture(root) != before
    value = slider.input_value()
    expect(slide.locator(".bb-answer")).to_be_hidden()
    slider.press("PageDown")
    expect(slide.locator(".bb-answer")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(slide).to_contain_class("past")
    assert slider.input_value() == value


@pytest.mark.slow
def test_at_other_settings_the_labs_note_replaces_the_lectures_answer(visit):
    page = deck(visit, "9-1-the-arena", without_python)
    slide = turn_to(page, ":has([data-lab=the_hunt])")
    answer, note = slide.locator(".bb-answer"), slide.locator(".bb-note")
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(note).to_be_hidden()
    slide.locator("select").select_option(label="Exp3")
    expect(note).to_be_visible()
    expect(answer).to_be_hidden()
    slide.get_by_role("button", name="Reset").click()
    expect(answer).to_be_visible()


@pytest.mark.slow
def test_a_proof_comes_a_step_at_a_time_and_the_speaker_has_notes(visit):
    page = deck(visit, "1-2-exp3", without_python)
    slide = turn_to(page, "[data-kind=proof]")
    steps = slide.locator(".bb-proof-step:visible")
    expect(steps).to_have_count(0)
    for count in 1, 2:
        page.keyboard.press("ArrowRight")
        expect(steps).to_have_count(count)
        expect(steps.last).to_have_attribute("aria-current", "step")
    expect(slide.locator(".bb-claimed .bb-links > li")).to_have_count(6)
    slide = turn_to(page, "[data-kind=statement]:not([data-given]):has(.notes math):has(.bb-ask)")
    expect(slide.locator(".notes")).to_be_hidden()
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    notes = speaker.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(slide.locator(".notes").text_content())
    expect(notes.locator("math").first).to_be_visible()
    expect(slide.locator(".bb-ask")).to_be_hidden()
    speaker.value.keyboard.press("PageDown")
    expect(slide.locator(".bb-ask")).to_be_visible()


@pytest.mark.slow
def test_reset_returns_to_the_lectures_settings_and_a_label_gives_the_keys_back(visit):
    page = deck(visit, "4b-2-chaining-at-work")
    slide = turn_to(page, "[data-values*=starred]")
    settle(slide.locator(".bb-lab"))
    slide.locator(".bb-toggle").click(position={"x": 100, "y": 10})
    expect(slide.locator("[name=starred]")).not_to_be_checked()
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".bb-answer")).to_be_visible()
    slide.get_by_role("button", name="Reset").click()
    expect(slide.locator("[name=starred]")).to_be_checked()


def test_the_plan_links_to_every_deck_and_the_offline_book_holds_them(visit):
    links = visit("lecturing").locator("p:has(strong) > a[href*=slides]")
    listed = links.evaluate_all("(all) => all.map((one) => one.pathname.split('/').pop())")
    assert sorted(listed) == [f"{name}.html" for name in DECKS]
    assert listed[-2:] == ["10-3-poker.html", "9-1-the-arena.html"], "they follow their chapters"
    stored = json.loads((SITE / "edition.json").read_bytes())["files"]
    assert {f"slides/{name}.html" for name in DECKS} | {"_static/book/deck.js"} <= stored.keys()


def test_an_example_waits_for_its_working_and_an_exercise_has_its_code(visit):
    page = deck(visit, "1-2-exp3", without_python)
    slide = turn_to(page, "[data-given]")
    expect(slide.locator(".bb-ask")).to_be_visible()
    expect(slide.get_by_text("The estimate is")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(slide.locator(".fragment:not(.visible)")).to_have_count(0)
    expect(slide.get_by_text("The estimate is")).to_be_visible()
    expect(turn_to(page, ":has(pre)").locator("pre").first).to_contain_text("class MyExp3")


def test_an_answer_moves_an_early_round_on_with_no_python(visit):
    page = deck(visit, "1-2-exp3", without_python)
    slide = turn_to(page, ":has([data-lab=watch_exp3])")
    root, shown = slide.locator(".bb-lab"), slide.locator("[name=t]")
    first = shown.input_value()
    expect(root).to_have_attribute("data-waits", "")
    page.keyboard.press("PageDown")
    expect(shown).not_to_have_value(first)
    expect(root).to_have_attribute("data-state", "preview")
    assert root.get_attribute("data-apart") is None and root.get_attribute("data-waits") is None
    page.keyboard.press("PageUp")
    expect(shown).to_have_value(first)


def test_a_labs_slide_shows_what_is_given_and_its_key_answers(visit):
    page = deck(visit, "1-2-exp3", without_python)

    def labels_at(name):
        slide = turn_to(page, f":has([data-lab={name}])")
        return slide, slide.locator(".bb-panel").get_by_text

    # `showing` leaves a panel in view.
    slide, _ = labels_at("watch_exp3")
    given, hidden = (slide.locator(".bb-panel").nth(k).locator("svg rect:visible") for k in (0, 1))
    expect(given).to_have_count(5)
    expect(hidden).to_have_count(0)

    # A prediction lists its options, and only the key marks the right one.
    slide, _ = labels_at("learning_rate")
    votes = slide.locator(".bb-votes > li")
    expect(votes).to_have_text(["much smaller", "about the same", "much larger"])
    expect(votes.last).to_have_css("text-decoration-line", "none")
    page.keyboard.press("PageDown")
    for vote, line in zip(votes.all(), ["none", "none", "underline"], strict=True):
        expect(vote).to_have_css("text-decoration-line", line)

    # `showing` can also name curves or bars.
    slide, labelled = labels_at("insurance")
    expect(labelled("Hedge")).to_be_visible()
    expect(labelled("follow-the-leader")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(labelled("follow-the-leader")).to_be_visible()

    # `then` hides nothing, and the key changes the settings and changes them back.
    page = deck(visit, "1-3-limits", without_python)
    slide, labelled = labels_at("two_coins")
    expect(labelled("fair")).to_be_visible()
    flips, last_tick = slide.locator(".bb-value"), labelled("100", exact=True)
    expect(flips).to_have_text("4")
    for key, count, is_drawn in ("PageDown", "100", True), ("PageUp", "4", False):
        page.keyboard.press(key)
        expect(flips).to_have_text(count)
        expect(last_tick).to_be_visible(visible=is_drawn)


@pytest.mark.slow
def test_the_walk_refuses_an_idle_then_and_a_showing_of_nothing(visit):
    page = deck(visit, "9-1-the-arena", without_python)
    slide = turn_to(page, ":has([data-lab=the_hunt])")
    slide.evaluate("""(one) => Object.assign(one.dataset, {then: "{}", showing: '[2, 3, "x"]'})""")
    page.add_script_tag(path=WALK)
    assert [re.search(", (.*?):", fault)[1] for fault in page.evaluate("walk()")] == [
        "no panel or curve 3 to show",
        "no panel or curve x to show",
        "the key changes no setting",
    ]


def test_a_slide_recalls_what_it_needs_and_parts_an_exercise(visit):
    page = deck(visit, "1-3-limits", without_python)
    slide = turn_to(page, "[data-kind=statement]:has(.bb-recalled)")
    expect(slide.locator(".bb-recalled:first-child + .bb-asked")).to_be_visible()
    expect(turn_to(page, "[data-kind=proof]").locator(".bb-claimed .bb-recalled")).to_be_visible()
    parts = turn_to(page, ":last-child").locator(".bb-body > p")
    expect(parts).to_have_text([re.compile(rf"^{one}") for one in ("A", ".a", ".b", ".c")])


def test_a_running_proof_gives_a_reason_at_a_time_and_then_the_failure(visit):
    page = deck(visit, "1-2-exp3", without_python)
    slide = turn_to(page, ":has([data-lab=exp3_proof])")
    page.keyboard.press("PageDown")
    expect(slide.locator(".bb-step:visible")).to_have_count(2)
    expect(slide.locator(".bb-why:visible")).to_contain_text("Only the action drawn")
    slide.locator("[name=divide]").click()
    expect(slide.locator(".bb-step:visible")).to_have_count(6)
    expect(slide.locator(".bb-why:visible")).to_contain_text("Fails", use_inner_text=True)


@pytest.mark.slow
def test_the_speaker_and_the_hall_move_one_lab(visit):
    page = deck(visit, "1-2-exp3", without_python)
    hall = turn_to(page, ":has([data-lab=watch_exp3])")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    own = speaker.value.frame_locator("#current-slide iframe").locator(".slides > .present")
    expect(own.locator("[name=divide]")).to_be_checked()
    for moved, follows, is_on in (own, hall, False), (hall, own, True):
        moved.locator("[name=divide]").press("Space")
        expect(follows.locator("[name=divide]")).to_be_checked(checked=is_on)
    titles = hall.locator(".bb-panel-head").all_inner_texts()
    own.get_by_role("button", name="Other panels").press("Enter")
    expect(hall.locator(".bb-panel-head")).not_to_have_text(titles, use_inner_text=True)
