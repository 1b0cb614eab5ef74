from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook import thompson as ts
from banditbook.core.feedback import FullFeedback
from banditbook.vanilla import HitTheFavourite, alternating, bernoulli, constant
from support import reference

GOLDEN = reference("golden3")
LEARNERS = [
    ts.FTRL(),
    ts.FTRL("quadratic"),
    ts.MirrorDescent("quadratic"),
    ts.FTPL(),
    ts.FTPL("gumbel"),
    bb.ThompsonSampling(),
    bb.ThompsonSampling(exact=True),
]


def same(got, expected):
    assert_allclose(got, expected, atol=1e-9, rtol=0)


def test_reference_probabilities_and_maxima():
    for case in GOLDEN["gaussian_ts"]["cases"]:
        for totals in case["totals"], [case["totals"]]:
            p, potential = ts.perturbed_leader(totals, case["sigma"] * sqrt(case["rounds_left"]))
            same(np.squeeze(p), case["p"])
            same(potential, case["potential"])
    for n, value in GOLDEN["expected_max_of_standard_normals"]["values"].items():
        same(ts.expected_max(int(n)), value)


def test_reference_decomposition_and_the_learner_that_it_describes():
    rewards = GOLDEN["decomposition"]["rewards"]
    for case in GOLDEN["decomposition"]["cases"]:
        got = ts.decompose(rewards, case["sigma"])
        same([got.regret, got.prior], [case["regret"], case["prior_regret"]])
        same([got.excess, got.bregman], [case["excess_per_round"], case["bregman_per_round"]])
        result = bb.play(
            bb.ThompsonSampling(case["sigma"], exact=True), ts.to_losses(rewards), "full"
        )
        same(ts.reward_regret(result.mean_regret), case["regret"])


def test_three_independent_estimates_add_up_and_match():
    rewards = np.resize([[1, -1, 0.5], [-1, 1, 0]], (30, 3))
    exact, rough = ts.decompose(rewards), ts.estimate_decomposition(rewards, draws=20_000)
    assert rough.regret == pytest.approx(rough.prior + rough.excess.sum(), abs=0.25)
    assert_allclose([rough.regret, rough.prior], [exact.regret, exact.prior], atol=0.2)
    assert_allclose([rough.excess, rough.bregman], [exact.excess, exact.bregman], atol=0.02)


@given(st.integers(0, 999), st.integers(1, 5), st.floats(0.3, 3))
def test_the_bregman_bound_and_the_theorem_round_by_round(seed, N, sigma):
    parts = ts.decompose(np.random.default_rng(seed).choice([-1, 0.3, 1], (8, N)), sigma)
    assert (parts.excess <= parts.bregman + 1e-12).all()
    assert (
        parts.bregman <= ts.expected_max(N) / (sigma * np.sqrt(np.arange(8, 0, -1))) + 1e-12
    ).all()
    assert parts.regret <= ts.bounds.experts(8, N, sigma) + 1e-12


@pytest.mark.long
def test_reference_minimax_values_and_best_responses():
    for case in GOLDEN["minimax_regret"]["cases"]:
        same(ts.minimax_regret(case["N"], case["T"]), case["value"])
    for case in GOLDEN["gaussian_ts_worst_case"]["cases"]:
        value, table = ts.best_response(ts.gaussian_strategy(case["sigma"]), case["N"], case["T"])
        same([value, ts.decompose(table, case["sigma"]).regret], [case["value"]] * 2)


@pytest.mark.parametrize(
    ("prior", "N", "T", "regret"),
    [
        ("optimal", 2, 20, 3.7001),
        ("signs", 2, 20, 4.4092),
        ("optimal", 3, 10, 3.6841),
        ("coin", 3, 20, 5.1728),
        ("signs", 3, 10, 3.9054),
        ("optimal", 4, 10, 4.3264),
    ],
)
def test_worst_cases_of_discrete_priors(prior, N, T, regret):
    value, table = ts.best_response(ts.prior_strategy(prior, N, T), N, T)
    played = bb.play(ts.DiscreteThompson(prior), ts.to_losses(table), "full", runs=1)
    assert [value, 2 * played.mean_regret] == pytest.approx([regret] * 2, abs=1e-4)


def test_imagining_only_the_later_rounds_is_minimax_for_two_experts():
    same(
        ts.best_response(ts.prior_strategy("coin", 2, 20, False), 2, 20)[0],
        ts.minimax_regret(2, 20),
    )


def test_the_geometric_equilibrium_is_thompson_sampling():
    for case in GOLDEN["geometric_horizon"]["cases"]:
        value, p = ts.geometric_equilibrium(case["gaps"], case["delta"])
        same([value, *p], [case["value"], *case["p"]])
        if case["delta"] >= 0.5:
            same(ts.geometric_thompson(case["gaps"], case["delta"], 40)[-1], p)


@pytest.mark.parametrize(
    ("sampler", "exact"),
    [
        (bb.ThompsonSampling(), bb.ThompsonSampling(exact=True)),
        (ts.FTPL("gumbel", scale=2), ts.FTRL(eta=0.5)),
        (ts.PriorThompson(ts.fair_signs), ts.DiscreteThompson("signs")),
    ],
)
def test_a_sampler_has_its_twins_law_in_every_round(sampler, exact):
    losses = bernoulli(6, 3, 0.3)
    actions = bb.play(sampler, losses, "full", runs=20_000).actions
    shares = (actions[..., None] == np.arange(3)).mean(axis=0)
    assert_allclose(shares, bb.play(exact, losses, "full", watch=True).distributions, atol=0.015)


def test_entropy_is_hedge_and_quadratic_descent_forgets():
    losses = np.array([[0, 1]] * 4 + [[1, 0]] * 2)

    def p(learner):
        return bb.play(learner, losses, "full", runs=1, watch=True).distributions[:, 0]

    assert_allclose([p(ts.FTRL()), p(ts.MirrorDescent())], [p(bb.Hedge())] * 2)
    assert_allclose(p(ts.FTRL("quadratic", 0.25)), [0.5, 0.75, 1, 1, 1, 1])
    assert_allclose(p(ts.MirrorDescent("quadratic", 0.25)), [0.5, 0.75, 1, 1, 1, 0.75])


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_bounds_hold_even_against_an_adaptive_adversary_and_partial_feedback_is_refused(learner):
    for losses in alternating(300), constant(300, 4), HitTheFavourite(300, 3):
        result = bb.play(learner, losses, "full", runs=16)
        assert result.mean_regret < result.bound < 60
    assert bb.play(learner, [[0.5]], "full").bound == 0
    with pytest.raises(ValueError, match="needs full information"):
        bb.play(learner, constant(3, 2))


def test_every_learner_ties_against_fair_signs():
    class Signs(HitTheFavourite):
        def start(self, game):
            self.rng = game.rng

        def choose(self, p):
            return self.rng.integers(2, size=p.shape)

    for learner in bb.FollowTheLeader(), bb.ThompsonSampling():
        regret = ts.reward_regret(bb.play(learner, Signs(25, 4), "full", runs=8000).mean_regret)
        assert regret == pytest.approx(ts.bounds.fair_signs_regret(25, 4), abs=0.15)


def test_self_play_finds_the_equilibrium_on_average():
    game = ts.self_play([[1, -1], [-0.5, 0.5]], bb.Hedge(), 2000)
    row, column = game.averages
    assert_allclose([row[-1], column[-1]], [[1 / 3, 2 / 3], [0.5, 0.5]], atol=0.03)
    assert game.exploitability(row[-1], column[-1]) < 2 * sqrt(2 * log(2) / 2000)


def test_play_past_the_horizon_is_refused():
    learner = bb.play(bb.ThompsonSampling(), constant(3, 2), "full", runs=1).learner
    for step in learner.act, lambda: learner.update(FullFeedback(np.zeros(1, int), np.zeros(2))):
        with pytest.raises(ValueError, match="past its horizon"):
            step()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bb.ThompsonSampling(0), "sigma must be positive"),
        (lambda: bb.ThompsonSampling(np.nan), "sigma must be a number"),
        (lambda: ts.to_losses([[0, 3]], beta=2), "±beta = 2.*action 1 in round 0 is 3"),
        (lambda: ts.decompose([[0, np.nan]]), "round 0 is nan"),
        (lambda: ts.minimax_regret(4, 1000), "too large"),
        (lambda: ts.minimax_regret(5, 3), "from 2 to 4"),
        (lambda: ts.geometric_equilibrium([0, 2, 1], 0.1), "increasing"),
        (lambda: ts.FTRL("cubic"), "regulariser"),
        (lambda: bb.play(ts.DiscreteThompson(), [[0.3, 0]] * 2, "full"), "losses of 0 or 1"),
        (lambda: bb.play(ts.PriorThompson(lambda *_: 0), [[0, 1]], "full"), "the prior must"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_strategy_must_give_distributions():
    with pytest.raises(ValueError, match=r"no distribution at the gaps \[0, 0\]"):
        bb.thompson.best_response(lambda gaps, left: np.exp(-0.5 * gaps), 2, 1)


def test_self_play_takes_a_learner_written_for_one_run():
    class OneRunHedge:
        def start(self, game):
            self.L = np.zeros(game.n_actions)

        def act(self):
            return bb.softmax(-0.3 * self.L)

        def update(self, feedback):
            self.L += feedback.revealed

    payoffs = [[0, -0.5, 1], [0.5, 0, -0.5]]
    plain, batched = (bb.thompson.self_play(payoffs, x, 30) for x in (OneRunHedge(), bb.Hedge(0.3)))
    assert_allclose(plain.column, batched.column)
