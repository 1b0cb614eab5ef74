from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import banditbook as bb
from banditbook import thompson
from banditbook.charts.intervals import margin
from banditbook.core import Basic, Setting
from banditbook.vanilla import bernoulli, constant
from support import SEEDS
from support.zoo import Greedy


class Stubborn:
    """A reader's deterministic learner: it moves on whenever it loses."""

    def start(self, game):
        self.N, self.action = game.n_actions, 0

    def act(self):
        return [float(i == self.action) for i in range(self.N)]

    def update(self, feedback):
        self.action = (self.action + 2 * (feedback.paid > 0.5)) % self.N


@pytest.mark.parametrize(
    "learner",
    [Stubborn(), bb.UCB("first"), bb.FollowTheLeader("first")],
    ids=lambda x: type(x).__name__,
)
def test_the_search_finds_linear_regret_for_a_deterministic_learner(learner):
    assert bb.worst_case(learner, 600, 5).regret >= 600 * (1 - 1 / 5)


@pytest.mark.slow
def test_the_search_strains_exp3_and_reports_an_honest_regret():
    found = bb.worst_case(bb.Exp3(), 10_000, 10)
    again = bb.play(bb.Exp3(), found.losses, runs=200, seed=123)
    assert min(found.regret, again.mean_regret) >= 500
    assert found.regret == pytest.approx(again.mean_regret, abs=5 * again.standard_error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("N", "T", "sigma", "exact"),
    [
        (2, 20, 0.5, True),
        (2, 20, 2**0.5, True),
        (3, 7, 1, True),
        (4, 4, 1, True),
        (3, 10, 2**0.5, False),
        (2, 10, 1, False),
    ],
)
def test_the_search_comes_near_the_exact_best_response(N, T, sigma, exact):
    found = bb.worst_case(bb.ThompsonSampling(sigma, exact), T, N)
    true = thompson.decompose(thompson.to_rewards(found.losses), sigma).regret
    assert true >= 0.9 * thompson.best_response(thompson.gaussian_strategy(sigma), N, T)[0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_reports_no_less_than_one_of_its_own_candidates(seed):
    greedy = Greedy(lambda own: 0.1)
    plain = bb.play(greedy, constant(3000, 2), runs=2).mean_regret
    assert bb.worst_case(greedy, 3000, 2, seed=seed, effort=0.1).regret >= plain - 1 > 149


@pytest.mark.slow
def test_the_search_needs_of_a_setting_only_that_it_takes_a_table():
    class Taxed(Setting):
        rounds, n_actions = 50, 3

        def rules(self, learner, plan):
            return self.on(np.zeros((50, 3))).rules(learner, plan)

        def on(self, losses):
            return Basic(np.asarray(losses, dtype=float) / 2 + [0, 0.1, 0.2])

    assert bb.worst_case(bb.Exp3(0), Taxed(), effort=0.01).regret > 10


@pytest.mark.parametrize("runs", [2, 5, 6, 30])
def test_the_margin_is_students(runs):
    samples = np.random.default_rng(0).normal(size=runs)
    assert margin(samples) == pytest.approx(
        stats.t.ppf(0.975, runs - 1) * stats.sem(samples), rel=0.005
    )


def test_a_race_is_sorted_and_ranks_only_those_with_the_same_feedback():
    mine = {"idle": bb.Exp3(0), "twin": bb.Exp3(0.0501)}
    rivals = {"Hedge": bb.Hedge(), "Exp3": bb.Exp3(0.05), "leader": bb.FollowTheLeader()}
    results = bb.race(bernoulli(500, 4, 0.3), mine, rivals=rivals)
    rows = results.table()
    assert list(results)[2:] == [row["learner"] for row in rows[2:]] == ["idle", "leader", "Hedge"]
    verdicts = ["best", "within noise of the best", "worse", "best", "worse"]
    assert [row["verdict"] for row in rows] == verdicts
    behind = results[rows[1]["learner"]].regret[:, -1] - results[rows[0]["learner"]].regret[:, -1]
    assert (rows[1]["behind"], rows[1]["± (paired)"]) == (behind.mean(), margin(behind))


def test_one_bad_entry_fails_alone_under_its_own_name():
    class Late(bb.Exp3):
        def update(self, feedback):
            self.t += 1 / (self.t < 9) > 0

    mine = {"late": Late(), "<b>class": bb.Exp3, "team": bb.coop.Exp3Coop()}
    results = bb.race(constant(20, 3), mine, rivals={"Exp3": bb.Exp3()})
    assert list(results) == ["Exp3"] and results.failures.keys() == mine.keys()
    assert "late failed:\nZeroDivisionError" in repr(results) and "<b>" not in results._repr_html_()
    assert [row["verdict"] for row in results.table()[1:]] == ["failed"] * 3
    with pytest.raises(KeyError, match="late failed"):
        results["late"]


def test_a_race_says_who_had_which_feedback():
    feedback = {
        row["learner"]: row["feedback"]
        for row in bb.race(constant(9, 4), graph=bb.graphs.cliques(4, 2)).table()
    }
    assert (feedback["Exp3"], feedback["Hedge"]) == ("graph", "full")


def test_a_sweep_on_a_process_pool_equals_the_serial_one():
    grid = {
        "learner": [bb.Exp3(), bb.TsallisINF()],
        "losses": [bernoulli(100, 3)],
        "seed": range(3),
    }
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for serial, pooled in zip(
            bb.sweep(bb.play, grid), bb.sweep(bb.play, grid, pool), strict=True
        ):
            assert (serial["learner"], serial["seed"]) == (pooled["learner"], pooled["seed"])
            assert_array_equal(serial["result"].regret, pooled["result"].regret)
        with pytest.raises(ValueError, match=r"(?s)seed must be.*In the sweep"):
            bb.sweep(bb.play, grid | {"seed": [-1]}, pool)
    with pytest.raises(ValueError, match="list of values for 'seed'"):
        bb.sweep(bb.play, grid | {"seed": 3})


@pytest.mark.parametrize("trouble", [ZeroDivisionError, KeyboardInterrupt])
def test_a_sweep_that_stops_keeps_its_finished_rows(trouble):
    def experiment(k):
        if k == 2:
            raise trouble
        return -k

    with ThreadPoolExecutor(1) as pool:
        for executor in None, pool:
            with pytest.raises(trouble) as stopped:
                bb.sweep(experiment, {"k": range(3)}, executor)
            assert stopped.value.rows == [{"k": 0, "result": 0}, {"k": 1, "result": -1}]


def test_a_race_on_a_graph_that_the_rivals_refuse():
    results = bb.race(constant(9, 4), {"G": bb.graphs.Exp3G()}, bb.graphs.loopless_clique(4))
    assert [results[name].game.feedback for name in ("G", "Exp3")] == ["graph", "bandit"]


@pytest.mark.parametrize("graph", ["one-sided", bb.graphs.cliques(4, 2)])
def test_exp3_set_joins_a_race_on_a_graph_and_moves_no_other_learner(graph):
    losses = bernoulli(20, 4, 0.3)
    results = bb.race(losses, {"Exp3-SET": bb.Exp3SET(1)}, graph, runs=3)
    entrants = {"Exp3-SET": bb.Exp3SET(1), "the book's Exp3-SET": bb.Exp3SET(), "Exp3": bb.Exp3()}
    for name, learner in entrants.items():
        assert_array_equal(results[name].regret, bb.play(learner, losses, graph, runs=3).regret)


@pytest.mark.parametrize("graph", [None, "full", bb.graphs.loopless_clique(4)])
def test_exp3_set_stays_out_of_a_race_in_which_it_would_repeat_another(graph):
    results = bb.race(constant(9, 4), graph=graph, runs=2)
    assert "Exp3-SET" not in results and not results.failures
