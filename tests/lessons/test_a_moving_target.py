"""Each lab's caption and its controls, on the chart that the reader sees, under five seeds."""

from dataclasses import replace
from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support import SEEDS, finals, live_names, slow_except
from support.controls import Beats, LosesTo, Ties, assert_against_controls, on_fresh_seeds

book = SimpleNamespace(**live_names("07-a-moving-target"))
seeded = pytest.mark.parametrize("seed", slow_except(SEEDS, 0))
bb = book.bb

NO_WINNER = {
    "changing_roads": "It compares two comparators, which both have hindsight.",
    "the_recursion": "It fills in a table by dynamic programming, and no learner plays.",
    "what_a_switch_buys": "It shows the comparator's loss, and no learner plays.",
    "the_floor": "It follows one probability, and scores no regret.",
    "how_much_to_share": "It varies one learner's share. `forgetting` races that learner.",
    "between_the_bounds": "Every learner has the same mean regret on fair coins.",
    "the_missing_losses": "It counts delays, and no learner plays.",
}


@seeded
def test_changing_roads(seed):
    none, one, four = (
        finals(book.changing_roads(switches=S, seed=seed).panels[1]) for S in (0, 1, 4)
    )
    assert none["best sequence"] == pytest.approx(none["best road"])
    assert 0.4 < one["best sequence"] / one["best road"] < 0.8
    assert four["best sequence"] == one["best sequence"] and one["Exp3"] > one["best road"] + 2


def test_the_roads_are_those_of_chapter_1_at_every_seed():
    commute = live_names("01-vanilla-bandit")["commute"]
    for seed in range(6):
        assert_array_equal(book.mornings(seed)[0], commute(seed)[0])


def test_the_recursion():
    paths = []
    for t in range(1, 7):
        table, values = book.the_recursion(t=t).panels
        arrows, _, text = values.marks
        V = dict(zip(zip(text.x, text.y, strict=True), map(float, text.texts), strict=True))
        for x, y, x2, y2 in zip(arrows.x, arrows.y, arrows.x2, arrows.y2, strict=True):
            assert V[round(x2), y2] == pytest.approx(
                V[round(x), y] + book.SMALL[t - 1, int(y2) % 4]
            )
        paths.append(table.marks[0].y.tolist())
        best = book.best_sequence(book.SMALL[:t], min(2, t - 1))
        assert book.SMALL[range(t), paths[-1]].sum() == pytest.approx(best.total_loss)
    assert [V[3, y] for y in (0, 1, 2, 4, 5, 6, 8, 9, 10)] == [
        *(1.2, 1.6, 1.7),
        *(1.2, 0.9, 1.4),
        *(0.6, 0.9, 1.1),
    ]
    assert paths[3][:3] != paths[2] == [0, 1, 0]


@seeded
def test_what_a_switch_buys(seed):
    panel = book.what_a_switch_buys(seed=seed).panels[1]
    real, fair = (-np.diff(panel[name].y) for name in ("four real changes", "fair coins"))
    assert 70 < real[:4].min() < real[:4].max() < 150 and real[4:].max() < 10
    assert 0 < fair.min() <= fair.max() < 45


def test_the_floor():
    climbs = []
    for alpha in 0.0001, 0.01, 0.3:
        panel = book.the_floor(t=40, alpha=alpha).panels[0]
        assert panel["Fixed Share"].y.min() >= alpha / 2 and panel["Hedge"].y[1:].max() < 0.5
        climbs.append((panel["Fixed Share"].y[20:] > 0.5).argmax())
    assert climbs == [13, 7, 2]
    assert book.the_floor().panels[0]["Hedge"].y[-1] < 1e-5
    assert_allclose(panel["Fixed Share"].y[[1, 20, 21, 22]], [0.383, 0.25, 0.43, 0.57], atol=2e-3)
    steps = book.the_floor(t=21, alpha=0.3).panels[1]
    assert_allclose([mark.y[1] for mark in steps.marks], [0.25, 0.4, 0.43], atol=1e-3)


@pytest.mark.parametrize("alpha", [0.0001, 0.001, 0.01, 0.1])
def test_the_depth(alpha):
    depths, regrets = book.the_depth(alpha=alpha).panels
    depth, paid = depths["Fixed Share"].y, np.diff(regrets["Fixed Share"].y, prepend=0)
    assert depth.max() <= log(3 / alpha) and (np.flatnonzero(np.diff(depth) > 1) == [19, 39]).all()
    assert_allclose(paid, 1 - np.exp(-depth))
    assert depths["Hedge"].y.max() > depth.max()


def test_fixed_share_proof():
    proof = book.fixed_share_proof
    assert not proof().failing and list(proof(share=False).failing) == [4]
    assert not proof(share=False).conclusion.holds
    assert list(proof(losses=proof.controls["losses"].suggested[0]).failing) == [1]
    table = proof.defaults["losses"]
    played = bb.play(book.FixedShare(2, 0.2), book.Switching(table, 1, "full"), runs=1)
    assert proof().steps[0].value == pytest.approx(played.mean_regret)
    assert proof().steps[-1].value == pytest.approx(played.bound)


@seeded
def test_forgetting(seed):
    _, regret, _, shared = book.forgetting(world="steady", seed=seed).panels
    score, bound = finals(regret), book.bounds.fixed_share(2000, 8, 4, full=True)
    assert 0.25 < score["discounted"] / score["Fixed Share"] < 0.7
    assert score["Fixed Share"] < bound < score["Hedge"] < score["uniform"]
    columns = np.arange(50)
    assert (shared.marks[0].values[columns // 10, columns] > 0.5)[10:].mean() > 0.75
    score = finals(book.forgetting(seed=seed).panels[1])
    assert score["Fixed Share"] < bound < 0.65 * score["uniform"] < score["discounted"]


def test_on_the_turning_table_a_short_memory_is_trapped():
    losses = book.blocks("turning", 4, 0)
    run = bb.play(book.Discounted(16), losses, "full", runs=1)
    assert losses[range(2000), run.actions[0]].mean() > 0.8
    assert_array_equal(book.close_up(losses)["chosen"].y, run.actions[0, 100:116] + 1)


def best_window(losses):
    """The least regret of the greedy rule on a sliding window, over every length up to 512."""
    totals, t = np.vstack([np.zeros(8), losses.cumsum(axis=0)]), np.arange(len(losses))
    plays = (book.least(totals[t] - totals[np.maximum(t - n, 0)]) for n in range(1, 513))
    return min((p * losses).sum() for p in plays) - book.best_sequence(losses, 4).total_loss


@on_fresh_seeds
def test_a_sliding_window_fares_as_discounting_does_unless_the_turns_never_pause(seed):
    steady, turning = (book.blocks(world, 4, seed) for world in ("steady", "turning"))
    shared = [
        bb.play(book.FixedShare(), book.Switching(one, 4, "full"), runs=1).mean_regret
        for one in (steady, turning)
    ]
    assert best_window(steady) < shared[0] and best_window(turning) > 2 * shared[1]
    unpaused = turning[(turning != 0.5).all(axis=1)]
    assert best_window(unpaused) < shared[1] / 2


@on_fresh_seeds
def test_forgetting_against_its_controls(seed):
    for world in "turning", "steady":
        score = finals(book.forgetting(world=world, seed=seed).panels[1])
        rule = score["discounted"]
        assert_against_controls(
            book.forgetting,
            score["Fixed Share"],
            uniform=Beats(score["uniform"], by=2),
            idea_off=Beats(score["Hedge"], by=2),
            greedy=Beats(rule, 2) if world == "turning" else LosesTo(rule, "discounted rule wins"),
        )


@seeded
def test_how_much_to_share(seed):
    small, tuned, large = (
        finals(book.how_much_to_share(alpha=c * 4 / 1999, seed=seed).panels[0])
        for c in (0.01, 1, 100)
    )
    assert small["Fixed Share"] < 1.5 * tuned["Fixed Share"] < tuned["no share"] / 3
    assert 0.9 < large["Fixed Share"] / tuned["no share"] < 1.15
    panel = book.how_much_to_share(seed=seed).panels[1]
    moving, still = (np.array(panel[name].y) for name in ("four switches", "nothing moves"))
    assert tuned["Fixed Share"] < 1.05 * moving.min() and (moving < panel["bound"].y).all()
    assert (np.diff(still) > 0).all()


@seeded
def test_bandit_tracking(seed):
    chart = book.bandit_tracking(seed=seed)
    score, rates = finals(chart.panels[0]), chart.panels[1]
    assert book.optimist_beside_exp3s(chart) == "about half as much"
    assert rates["Exp3"].x[0] == pytest.approx(bb.vanilla.bounds.exp3_rate(9600, 4))
    assert 0.85 * score["uniform"] < rates["Exp3"].y[0] < score["uniform"]
    assert score["Exp3.S"] < score["uniform"] / 4 and score["best Exp3"] < score["uniform"] / 3
    assert 0.3 < score["discounted UCB"] / score["Exp3.S"] < 0.65
    brisk = finals(book.bandit_tracking(multiple=4, seed=seed).panels[0])["Exp3.S"]
    assert 1.25 * brisk < min(score["best Exp3"], score["Exp3.S"])
    hot, shared = (np.median(band.high - band.low) for band in rates.marks[:3:2])
    assert hot > 4 * shared


@on_fresh_seeds
def test_bandit_tracking_against_its_controls(seed):
    for losses in book.BANDIT_GAMES:
        score = finals(book.bandit_tracking(losses=losses, seed=seed).panels[0])
        rule, admitted = score["discounted UCB"], "discounted UCB does better"
        assert_against_controls(
            book.bandit_tracking,
            score["Exp3.S"],
            uniform=Beats(score["uniform"], by=3),
            idea_off=Ties(score["best Exp3"], "Exp3 is about level", within=0.35),
            greedy=Beats(rule, by=4) if losses == "rehearsed" else LosesTo(rule, admitted),
        )


@pytest.mark.slow
@pytest.mark.parametrize("losses", book.BANDIT_GAMES)
def test_discounted_ucb_is_well_tuned(losses):
    game = book.bandit_game(losses, 0)
    grid = {"memory": [10, 30, 100, 300, 1000], "optimism": [0.1, 0.25, 0.5, 1], "ties": ["first"]}
    best = bb.tune(book.Discounted, game, grid, runs=1).finals.min()
    ratio = bb.play(book.OPTIMIST, game, runs=1).mean_regret / best
    assert ratio < 1.1 if losses == "rehearsed" else 1 < ratio < 2.5


def test_the_rehearsal_needs_to_know_how_ties_are_broken():
    game = book.bandit_game("rehearsed", 0)
    assert_array_equal(bb.play(book.OPTIMIST, game, runs=1).actions[0], np.arange(6000) % 4)
    assert bb.play(replace(book.OPTIMIST, ties="random"), game, runs=24).mean_regret < 1500


def test_between_the_bounds():
    panel = book.between_the_bounds().panels[0]
    upper, measured, lower = (np.array(mark.y) for mark in panel.marks)
    assert (lower < measured).all() and (measured < upper).all() and (upper < 2.2 * measured).all()


@pytest.mark.parametrize("delays", book.TIMELINES)
def test_the_missing_losses(delays):
    timeline, counts = book.the_missing_losses(t=12, delays=delays).panels
    dots, d = timeline["missing"], np.minimum(book.TIMELINES[delays], 11 - np.arange(12))
    assert_array_equal(np.bincount(dots.y - 1, minlength=12), d)
    assert_array_equal(np.bincount(dots.x - 1, minlength=12), counts.marks[0].y)


def delayed_scores(seed, delays="always 200"):
    """The final regrets where the lead swings, and on the steady table."""
    return [finals(panel) for panel in book.the_price_of_caution(delays=delays, seed=seed).panels]


@seeded
def test_the_price_of_caution(seed):
    for delays in list(book.DELAYS)[1:]:
        swing, steady = delayed_scores(seed, delays)
        assert 2 * steady["ignoring delay"] < steady["cautious"] < steady["uniform"]
        worst = {name: max(swing[name], steady[name]) for name in swing}
        assert (worst["cautious"] < worst["ignoring delay"]) == (delays == "always 200")
    assert swing["uniform"] < swing["cautious"] < swing["greedy"] < swing["ignoring delay"]
    assert steady["greedy"] < steady["ignoring delay"] and worst["greedy"] < worst["cautious"]
    games = (book.Delayed(bb.Stochastic(means), 200) for means in book.MEANS.values())
    between = (bb.play(book.DelayedExp3(0.2), game, runs=16, seed=seed) for game in games)
    assert max(one.mean_regret for one in between) < 0.8 * worst["cautious"]


@on_fresh_seeds
def test_the_price_of_caution_against_its_controls(seed):
    swing, steady = delayed_scores(seed)
    assert_against_controls(
        book.the_price_of_caution,
        swing["cautious"],
        uniform=LosesTo(swing["uniform"], "uniform play beats all three"),
        idea_off=Beats(swing["ignoring delay"], by=3),
        greedy=Ties(swing["greedy"], "greedy is about level", within=0.5),
    )
    assert_against_controls(
        book.the_price_of_caution,
        steady["cautious"],
        uniform=Beats(steady["uniform"]),
        idea_off=LosesTo(steady["ignoring delay"], "ignoring delay comes second"),
        greedy=LosesTo(steady["greedy"], "greedy wins"),
    )


@seeded
def test_when_the_polls_turn(seed):
    bars = book.when_the_polls_turn(seed=seed).panels[0].marks[:4]
    crude, shared, hedge, uniform = (np.array(one.y) for one in bars)
    assert crude[0] < 0 and crude[2] > 5 * max(shared[2], uniform[2])
    assert shared[2] == pytest.approx(uniform[2], rel=0.05)
    assert shared.max() < 1.5 * shared.min() and (hedge[1:] < shared[1:]).all()


def test_a_memory_of_one_day_is_the_best_until_the_polls_turn():
    losses = book.polls.losses
    game = book.Switching(losses, 20, "full")
    memories = bb.tune(book.Discounted, game, {"memory": 2 ** np.arange(11)}, runs=1)
    assert memories.best["memory"] == 1
    turned = book.turned(losses)
    assert_array_equal(np.sort(turned), np.sort(losses))
    assert_array_equal(turned[range(1, 1001), turned[:-1].argmin(axis=1)], turned[1:].max(axis=1))
    long = [bb.play(book.Discounted(1024), one, runs=1) for one in (game, game.on(turned))]
    assert long[0].mean_regret > book.poll_regrets("real", 0)[1]
    assert long[1].mean_regret < book.poll_regrets("turned", 0)[1]
    assert bb.play(book.FixedShare(64), game.on(turned), runs=1).mean_regret > 250


@on_fresh_seeds
def test_when_the_polls_turn_against_its_controls(seed):
    lab, hedge_wins = book.when_the_polls_turn, "Hedge beats it"
    real, shuffled, turned = np.transpose([one.y for one in lab(seed=seed).panels[0].marks[:4]])
    crude, shared, hedge, uniform = real
    assert_against_controls(
        lab,
        shared,
        uniform=Beats(uniform, by=2),
        idea_off=Ties(hedge, "only just ahead of Hedge"),
        greedy=LosesTo(crude, "Yesterday's winner wins"),
    )
    crude, shared, hedge, uniform = shuffled
    assert_against_controls(
        lab,
        shared,
        uniform=Beats(uniform),
        idea_off=LosesTo(hedge, hedge_wins),
        greedy=Beats(crude),
    )
    crude, shared, hedge, uniform = turned
    assert_against_controls(
        lab,
        shared,
        uniform=Ties(uniform, "level with uniform play"),
        idea_off=LosesTo(hedge, hedge_wins),
        greedy=Beats(crude, by=5),
    )


@on_fresh_seeds
def test_tracking_the_pollsters_against_its_controls(seed):
    lab = book.tracking_the_pollsters
    for shuffle in 0, seed:
        score = {mark.label: min(mark.y) for mark in lab(seed=shuffle).panels[1].marks}
        hedge, crude = score["Hedge"], score["yesterday's winner"]
        assert_against_controls(
            lab,
            score["Fixed Share"],
            uniform=Beats(score["uniform"], by=2),
            idea_off=LosesTo(hedge, "Hedge wins") if shuffle else Beats(hedge),
            greedy=Beats(crude) if shuffle else LosesTo(crude, "winner is better still"),
        )


@seeded
def test_tracking_the_pollsters(seed):
    def least(shuffled, **more):
        panel = book.tracking_the_pollsters(seed=(seed + 1) * shuffled, **more).panels[1]
        return {mark.label: min(mark.y) for mark in panel.marks}

    real, mixed = least(False), least(True)
    assert 0.8 * real["Hedge"] < real["theorem's rate"] < real["Hedge"] < real["uniform"]
    assert real["yesterday's winner"] < real["Fixed Share"] < 0
    assert 1.3 * mixed["Hedge"] < mixed["Fixed Share"]
    assert 2 * mixed["Hedge"] < mixed["yesterday's winner"] < mixed["uniform"]
    for few in least(False, switches=1), least(False, switches=5):
        assert few["Hedge"] < few["theorem's rate"]


def test_the_numbers_in_the_solutions():
    lossy = book.Delayed(np.zeros((3000, 4)), book.DELAYS["one in 30 never arrives"](None))
    assert lossy.total_delay == 151_400
    assert round(book.bounds.delayed_exp3(3000, 4, lossy.total_delay)) == 1321
    assert round(100 + 2 * sqrt(12_000 * log(4))) == 358
    A = [book.bounds.complexity(10**7 + 1, 2, 10, c * 1e-6) for c in (0.01, 1, 100)]
    assert (round((A[0] - A[1]) / 10, 1), round((A[2] - A[1]) / 10)) == (3.6, 94)


@pytest.mark.parametrize("S", [0, 3, 20])
def test_gradient_descent_tracks_two_actions_without_the_logarithm(S):
    T = 2000
    eta = sqrt((S + 1) / T)
    for losses in (
        book.rotating_means(T, 2, S, 0, 1),
        book.rotating_means(T, 2, T - 1, 0, 1),
        book.rotating(T, 2, 0, 0.5, 0.5),
    ):
        x, paid = 0.0, 0.0
        for first, second in losses:
            paid += x * first + (1 - x) * second
            x = min(1, max(0, x - eta * (first - second)))
        assert paid - book.best_sequence(losses, S).total_loss <= sqrt((S + 1) * T)
    assert sqrt((S + 1) * T / 32) <= book.bounds.lower(T, 2, S, full=True)


def test_the_share_one_over_t_has_the_complexity_that_the_solutions_use():
    for T, N, S in (3, 2, 0), (3, 2, 2), (2000, 8, 4), (2000, 8, 1999):
        A = book.bounds.complexity(T, N, S, 1 / T)
        assert A <= (S + 1) * log(N) + S * log(T) + 1 <= (S + 1) * log(N * T)
