"""Each lab's takeaway and its controls, checked on the chart that the reader sees."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook.classroom.editor import submit
from banditbook.contextual import EpsilonGreedy, Exp4, Labelled, Ridge, bounds, evaluate
from support import SEEDS, finals, live_names, notebook, slow_except
from support.controls import Beats, LosesTo, Ties, assert_against_controls, on_fresh_seeds

book = SimpleNamespace(**live_names("09-contextual-bandits"))
seeded = pytest.mark.parametrize("seed", slow_except(SEEDS, 0))

NO_WINNER = {
    "surprises_run_out": "It shows one regression, and plays no game.",
    "judging_a_policy": "It measures errors of estimation, and plays no game.",
    "does_95_mean_95": "It measures the coverage of intervals, and plays no game.",
}


def test_reading_digits():
    chart = book.reading_digits()
    end = finals(chart.panels[1])
    assert 6.3 < end["Exp3, blind"] / end["SquareCB"] < 8
    early = book.reading_digits(letter=17)
    ticks = [sum("✓" in m.texts[0] for m in c.panels[0].marks[1::2]) for c in (early, chart)]
    assert ticks[0] + 3 <= ticks[1] and early.panels[1]["greedy"].x[-1] == 17


@on_fresh_seeds
def test_reading_digits_against_its_controls(seed):
    end = finals(book.reading_digits(seed=seed).panels[1])
    assert_against_controls(
        book.reading_digits,
        end["SquareCB"],
        uniform=Beats(0.9 * 1797, by=6),
        idea_off=Beats(end["Exp3, blind"], by=6),
        greedy=Ties(end["greedy"], "ties with SquareCB"),
    )


class BestRecord(Exp4):
    """Follow the policy with the least average loss in the rounds when its advice was played."""

    def start(self, game):
        super().start(game)
        self.count = np.zeros_like(self.L)

    def act(self, x):
        self.advice = self.recommendations(x)
        return np.eye(self.N)[self.advice[(self.L / self.count.clip(1)).argmin(axis=1)]]

    def update(self, feedback):
        agreed = self.advice == feedback.action[:, None]
        self.L += agreed * feedback.paid[:, None]
        self.count += agreed
        self.t += 1


@seeded
def test_needle_among_policies(seed):
    end = finals(book.needle_among_policies(seed=seed).panels[1])
    assert 0 < end["Exp4"] - end["best policy"] < bounds.exp4(1797, 10, 256)
    for P in 16, 512:
        advice, _, digits = book.advice_of(P, False, seed)
        assert (advice != digits[:, None]).sum(axis=0).min() > 6 * end["best policy"]


@on_fresh_seeds
def test_needle_among_policies_against_its_controls(seed):
    end = finals(book.needle_among_policies(seed=seed).panels[1])
    advice, features, digits = book.advice_of(256, True, seed)
    greedy = bb.play(BestRecord(advice), Labelled(features, digits), runs=1).mean_regret
    assert_against_controls(
        book.needle_among_policies,
        end["Exp4"],
        uniform=Beats(0.9 * 1797, by=3),
        idea_off=Beats(end["Exp3"]),
        greedy=LosesTo(greedy, "greedily, does better still"),
    )
    few = finals(book.needle_among_policies(policies=16, seed=seed).panels[1])
    assert few["Exp3"] < few["Exp4"]


@seeded
def test_surprises_run_out(seed):
    bars = np.asarray(book.surprises_run_out(played=120, seed=seed).panels[1].marks[0].y)
    assert bars[60] > 5 * max(bars[50:60].max(), bars[80:].max())
    assert (bars.cumsum() <= [bounds.potential(t, 1, 2, 0.1) for t in range(1, 121)]).all()


@seeded
def test_when_greedy_fails(seed):
    alike, varied = (book.when_greedy_fails(visitors=one, seed=seed) for one in book.VISITORS)
    assert book.share_that_end_well(alike) == "few of them"
    assert finals(varied.panels[1])["greedy"] < 0.8 * finals(alike.panels[1])["greedy"]


@on_fresh_seeds
def test_when_greedy_fails_against_its_controls(seed):
    end = finals(book.when_greedy_fails(seed=seed).panels[1])
    greedy, uniform = Beats(end["greedy"], by=2.5), Beats(end["uniform play"], by=2)
    assert_against_controls(
        book.when_greedy_fails, end["ε-greedy"], uniform=uniform, idea_off=greedy, greedy=greedy
    )
    assert end["greedy"] > end["uniform play"]


class StartsAtZero(Ridge):
    """Forecasts that are pulled towards 0, so that an untried action looks best."""

    def predict(self, x):
        return super().predict(x) - 0.5

    def learn(self, x, action, paid):
        super().learn(x, action, paid + 0.5)


class RandomTies(Ridge):
    def start(self, game):
        super().start(game)
        self.nudge = 1e-9 * np.random.default_rng(0).random((game.runs, game.n_actions))

    def predict(self, x):
        return super().predict(x) + self.nudge


def greedy_in_the_shop(oracle, seed):
    setting = book.shop("all alike", seed)
    return bb.play(EpsilonGreedy(0, oracle), setting, runs=96, seed=seed).mean_regret


@on_fresh_seeds
def test_what_the_text_says_of_other_greedy_rules(seed):
    end = finals(book.when_greedy_fails(seed=seed).panels[1])
    untied = greedy_in_the_shop(RandomTies(), seed)
    assert 0.4 < untied / end["greedy"] < 0.7 and untied > 1.8 * end["ε-greedy"]
    assert greedy_in_the_shop(StartsAtZero(), seed) < end["ε-greedy"]


def test_gaps_to_chances():
    for eta, second in product([1, 30, 300], [0.2, 0.25, 0.9]):
        chances, costs = book.gaps_to_chances(eta=eta, second=second).panels
        assert_allclose(sum(chances["inverse gaps"].y), sum(chances["ε-greedy"].y))
        assert max(costs["inverse gaps"].y) < 1
        assert sum(costs["inverse gaps"].y) < sum(costs["ε-greedy"].y)
    assert max(book.gaps_to_chances().panels[1]["ε-greedy"].y) > 2


def test_inverse_gap_proof():
    for eta, third in product([1, 5, 20, 50], np.linspace(0, 1, 11)):
        assert not book.inverse_gap_proof(eta=eta, third=third).failing
    assert list(book.inverse_gap_proof(rule="uniform").failing) == [2]
    assert list(book.inverse_gap_proof(rule="nearly greedy").failing) == [4]


def sweeps(**settings):
    """Greedy's final regret, and each learner's at all of its tunings that explore."""
    panels = book.three_ways_to_explore(**settings).panels
    ends = {panel.title: np.asarray(panel.marks[1].y) for panel in panels}
    return ends["ε-greedy"][0], ends | {"ε-greedy": ends["ε-greedy"][1:]}


def test_three_ways_to_explore():
    greedy, ends = sweeps()
    assert all(2.5 * regrets.min() < greedy for regrets in ends.values())
    assert ends["SquareCB"][-1] > 1.3 * ends["SquareCB"].min()
    setting = book.shop("all alike", 0)
    beta, uniform = bounds.lin_ucb_radius(1500, 4, 4, 0.3 * 2**0.5), book.uniform_play(setting)
    assert round(beta, 1) == 3.3
    promised = bb.play(book.SquareCB(), setting, runs=1).bound
    assert min(promised, bounds.lin_ucb(1500, 4, 4, beta)) > uniform.y[-1]


@on_fresh_seeds
def test_three_ways_to_explore_against_its_controls(seed):
    lab, (greedy, ends) = book.three_ways_to_explore, sweeps(seed=seed)
    for regrets in ends.values():
        control = Beats(greedy, by=2.5)
        assert_against_controls(
            lab, regrets.min(), uniform=Beats(150, by=2), idea_off=control, greedy=control
        )
    bests = [regrets.min() for regrets in ends.values()]
    assert greedy_in_the_shop(StartsAtZero(), seed) == pytest.approx(np.mean(bests), rel=0.4)
    assert ends["SquareCB"][2] < ends["SquareCB"][4]  # four times the theorem's rate, and once
    greedy, ends = sweeps(world="digits", seed=seed)
    assert ends["SquareCB"][0] < ends["SquareCB"][2] < ends["SquareCB"][4]
    tie, best = Ties(greedy, "greedy ties"), min(map(min, ends.values()))
    assert_against_controls(lab, best, uniform=Beats(0.9 * 1797, by=6), idea_off=tie, greedy=tie)


@seeded
def test_a_wrong_model(seed):
    bent, straight = (finals(book.a_wrong_model(bend=b, seed=seed).panels[1]) for b in (0.35, 0))
    assert bent["Exp4"] == pytest.approx(straight["Exp4"], rel=0.3)
    for name in "SquareCB", "LinUCB":
        assert 1.5 * straight[name] < straight["Exp4"] and 1.4 * bent["Exp4"] < bent[name]


@on_fresh_seeds
def test_a_wrong_model_against_its_controls(seed):
    end = finals(book.a_wrong_model(seed=seed).panels[1])
    greedy = bb.play(EpsilonGreedy(0), book.weather(0.35, seed)[0], runs=24, seed=seed).mean_regret
    assert_against_controls(
        book.a_wrong_model,
        end["Exp4"],
        uniform=Beats(end["uniform play"], by=2),
        idea_off=Beats(min(end["SquareCB"], end["LinUCB"]), by=1.4),
        greedy=Beats(greedy, by=2),
    )
    assert greedy == pytest.approx(end["uniform play"], rel=0.2)
    helped = finals(book.a_wrong_model(bend=-0.35, seed=seed).panels[1])
    assert max(helped["SquareCB"], helped["LinUCB"]) < helped["Exp4"]


def errors(**settings):
    """Each estimate's error in each log, and the logs' mean weights."""
    estimates, weights = book.judging_a_policy(**settings).panels
    truth, *dots = estimates.marks
    return np.array([one.y for one in dots]) - truth.y, np.asarray(weights.marks[1].y)


@seeded
def test_judging_a_policy(seed):
    (ips, normalised, direct, robust), weights = errors(seed=seed)
    assert all(abs(one.mean()) < 0.025 for one in (ips, normalised, robust))
    assert direct.min() > 0.08 and direct.std() < ips.std() and abs(weights.mean() - 1) < 0.05


@pytest.mark.slow
def test_what_the_logger_does_to_the_estimates():
    assert errors(epsilon=0.03)[0][0].std() > 2 * errors(epsilon=1)[0][0].std()
    (ips, *_, robust), _ = errors(epsilon=1)
    assert robust.std() > ips.std()
    (*_, robust), weights = errors(epsilon=0)
    assert weights.max() < 0.8 and abs(robust).max() < 0.02
    pixels, X, digits = book.post(0)
    policy, sizes = book.nearest_mean(pixels, digits), []
    for epsilon in 0, 0.03, 1, 0.3:
        log, _ = next(book.digit_logs(epsilon, 0, logs=1))
        sizes.append(evaluate(log, policy).effective_size)
    assert sizes[0] == max(sizes)
    for epsilon, (least, most) in {0.3: (0.05, 0.1), 0.03: (0, 0.04)}.items():
        log, _ = next(book.digit_logs(epsilon, 0, logs=1))
        whole = evaluate(log, policy, predictions=fitted_to_all(log, X)).direct
        assert least < abs(whole - (policy != digits).mean()) < most
    assert errors(epsilon=0.03)[0][0].std() > 0.06


def fitted_to_all(log, X):
    rows = [log["action"] == i for i in range(10)]
    fits = [
        np.linalg.solve(np.eye(21) + X[r].T @ X[r], X[r].T @ (log["loss"][r] - 0.5)) for r in rows
    ]
    return (0.5 + X @ np.transpose(fits)).clip(0, 1)


@seeded
def test_does_95_mean_95(seed):
    def coverage(logger):
        panels = book.does_95_mean_95(logger=logger, seed=seed).panels
        return [int(panel.title.split()[1].rstrip("%")) for panel in panels]

    normal, betting = np.transpose([coverage(logger) for logger in book.LOGGERS])
    learning, uniform, rare, greedy = normal
    assert betting.min() >= 97 and max(learning, rare) < 86 and uniform > 90 and greedy < 20
    w, losses = book.coin_logs("uniform", seed)
    pair = book.normal_interval(w * losses), book.running_interval(w, losses)
    narrow, wide = ((high - low)[:, -1].mean() for low, high in pair)
    assert 1.7 < wide / narrow < 2.3


def test_the_example_log_gets_a_verdict():
    cells = notebook("09-contextual-bandits").cells
    source = next(c.source for c in cells if "playground:own-log" in c.metadata.get("tags", ()))
    reply = submit(source, vars(book))
    assert not reply["error"] and "would have done better" in reply["output"]
    assert "features=" in reply["output"]
    mended = submit(source.replace("features = None", 'features = ["warm"]'), vars(book))["output"]
    assert "would have done better" in mended and "Ignore" not in mended
