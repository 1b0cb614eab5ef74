"""The front page's game of pennies, before and after Python loads, and its map."""

import numpy as np
import pytest
from playwright.sync_api import expect

from banditbook.vanilla import mind_reader
from banditbook.vanilla.pennies_chart import OPENING, PenniesChart
from support.page import settle

from .test_accessibility import AXE, SERIOUS

CALLS = np.random.default_rng(7).integers(2, size=100).tolist()


def without_python(visit, **options):
    """The page, its game, and the request for Python, which is held until a test lets it go."""
    held = []
    page = visit(
        "index",
        lambda page: page.context.route("**/python/worker-*", lambda r: held.append(r)),
        **options,
    )
    root = page.locator('[data-lab="matching_pennies"]')
    root.get_by_role("button", name="Heads").wait_for()
    return page, root, held


def assert_scored(root, calls, seed=0):
    """The score, the end of the tape and the leading rule are the library's."""
    game = mind_reader(calls, seed=seed)
    expect(root.locator(".bb-score b")).to_have_text(
        [str((~game.hits).sum()), str(game.hits.sum())]
    )
    rounds = [
        f"{'HT'[call]} {'HT'[guess]}" for call, guess in zip(calls, game.guesses, strict=True)
    ]
    tape = root.locator("[data-result=hit], [data-result=miss]").all_text_contents()
    assert [one.replace("\n", " ") for one in tape] == rounds[-len(tape) :]
    return game


@pytest.mark.slow
def test_the_game_answers_before_python_and_loses_no_call(visit):
    page, root, held = without_python(visit)
    words = root.locator(".bb-commentary")
    page.keyboard.press(["ArrowLeft", "ArrowRight"][CALLS[0]])  # nothing has the focus yet
    assert_scored(root, CALLS[:1])
    for call in CALLS[1:4]:
        root.get_by_role("button", name=["Heads", "Tails"][call]).click()
    for call in CALLS[4 : OPENING - 1]:
        page.keyboard.press("ht"[call])
    game = assert_scored(root, CALLS[: OPENING - 1])
    expect(words).to_contain_text(game.names[game.weights.argmax()])
    for call in CALLS[OPENING - 1 : OPENING + 3]:
        page.keyboard.press("ht"[call])
    expect(words).to_contain_text("3 calls are waiting for Python")
    assert_scored(root, CALLS[:OPENING])
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS) == []

    [request] = held
    request.continue_()
    settle(root)
    assert_scored(root, CALLS[: OPENING + 3])
    for call in [*CALLS[OPENING + 3 :], 0, 1]:  # the last two come after the end
        page.keyboard.press("ht"[call])
    expect(words).to_contain_text(PenniesChart(assert_scored(root, CALLS), 100).ending)
    expect(root.get_by_role("button", name="Heads")).to_be_disabled()


@pytest.mark.slow
def test_a_phone_plays_by_touch_and_starts_again_without_python(visit):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}
    page, root, _ = without_python(visit, **phone)
    height = root.bounding_box()["height"]
    for seed in 0, 1:
        expect(root.locator(".bb-score b")).to_have_text(["0", "0"])
        for call in CALLS[:OPENING]:
            root.get_by_role("button", name=["Heads", "Tails"][call]).tap()
            assert root.bounding_box()["height"] == pytest.approx(height, abs=0.1)
        assert_scored(root, CALLS[:OPENING], seed)
        page.add_script_tag(path=AXE)
        assert page.evaluate(SERIOUS) == []
        root.get_by_role("button", name="New game").tap()
    # Only two games are stored. The coins refuse calls that the third would wipe out.
    expect(root.locator(".bb-commentary")).to_contain_text("The next game is waiting for Python")
    expect(root.get_by_role("button", name="Heads")).to_be_disabled()
    expect(root.locator(".bb-note")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_a_card_is_one_link_and_goes_with_its_chapter(visit):
    page, _, _ = without_python(visit)
    cards = page.locator(".bb-map tbody tr:visible")
    count = cards.count()
    assert count == page.locator(".bb-map a").count() > 0
    # An edition leaves the words of a link to a chapter that it lacks.
    cards.last.locator("a").evaluate("link => link.replaceWith(link.textContent)")
    expect(cards).to_have_count(count - 1)
    cards.first.click(position={"x": 20, "y": 20})
    page.wait_for_url("**/01-vanilla-bandit.html")
