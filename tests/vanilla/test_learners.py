from itertools import product
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import banditbook as bb
from banditbook.vanilla import (
    Ambush,
    HitTheFavourite,
    Needles,
    alternating,
    bernoulli,
    bounds,
    constant,
    late,
    needle,
    punishing,
    tsallis_weights,
)
from support import golden_case, reference

RANDOMISED = [
    bb.Hedge(),
    bb.Exp3(),
    bb.Exp3(anytime=True),
    bb.Exp3IX(),
    bb.TsallisINF(),
    bb.TsallisINF(anytime=True),
    bb.TsallisINF(anytime=True, reduced_variance=True),
]
EVERY = [*RANDOMISED, bb.FollowTheLeader(), bb.UCB()]
WITH_RATE = [bb.Hedge, bb.Exp3, bb.Exp3IX, bb.TsallisINF]


def feedback_for(learner):
    return "full" if isinstance(learner, bb.Hedge | bb.FollowTheLeader) else "bandit"


def play(learner, losses, **options):
    return bb.play(learner, losses, feedback_for(learner), **options)


@pytest.mark.parametrize(
    ("name", "learner"),
    [
        ("exp3", bb.Exp3(0.3)),
        ("exp3_ix_bandit", bb.Exp3IX(0.3, 0.15)),
        ("exp3_ix_bandit", bb.Exp3IX(0.3)),
        ("tsallis_fixed", bb.TsallisINF(0.5)),
        ("tsallis_anytime", bb.TsallisINF(anytime=True)),
        ("tsallis_reduced_variance", bb.TsallisINF(0.45, reduced_variance=True)),
    ],
)
def test_reference_distributions(name, learner):
    golden = reference("golden1")
    p = bb.replay(learner, [*golden["losses"], [0] * 4], [*golden["actions"], 0])
    assert_allclose(p, golden_case(name)["expected"]["p"], atol=1e-10, rtol=0)


def test_hedge_anytime_exp3_and_ucb_by_hand():
    losses = [[1, 0], [0, 0.5], [0, 0], [0, 0]]
    eta = sqrt(8 * log(2) / 4)
    assert bb.replay(bb.Hedge(), losses, [0] * 4, "full")[2, 0] == pytest.approx(
        1 / (1 + np.exp(eta / 2))
    )
    p = bb.replay(bb.Exp3(anytime=True), losses, [0] * 4)[:, 0]  # the rate scales the whole sum
    assert_allclose(p[1:], 1 / (1 + np.exp(2 * np.sqrt(log(2) / (2 * np.arange(2, 5))))))
    # Action 0 is retried once 1 - sqrt(2 ln t) < -sqrt(2 ln t / (t - 2)), which is at t = 7.
    assert bb.play(bb.UCB(ties="first"), [[1, 0]] * 7, runs=1).actions.tolist() == [
        [0, 1, 1, 1, 1, 1, 0]
    ]


@pytest.mark.parametrize("learner", RANDOMISED, ids=repr)
def test_round_one_is_exactly_uniform(learner):
    assert_array_equal(play(learner, np.ones((1, 4)), watch=True).distributions, [[0.25] * 4])


@pytest.mark.parametrize("learner", RANDOMISED, ids=repr)
def test_mean_regret_respects_the_bound(learner):
    for losses in bernoulli(1000, 5, 0.2), constant(1000, 5, 0.75), late(1000, 5, 300):
        result = play(learner, losses, runs=64)
        assert 0 < result.mean_regret < result.bound < 1000


@pytest.mark.parametrize(("make", "eta"), list(product(WITH_RATE, [0.3, 1, 3])))
def test_the_bound_holds_for_the_exact_mean_over_every_sequence_of_draws(make, eta):
    losses = np.array([[1, 0.6], [1, 0.2], [0.1, 1], [1, 0], [1, 0], [1, 0]])
    graph, mean = feedback_for(make()), -losses.sum(axis=0).min()
    for actions in product(range(2), repeat=6):
        try:
            p = bb.replay(make(eta), losses, actions, graph)
        except ValueError:  # a draw of probability 0
            continue
        mean += p[range(6), actions].prod() * losses[range(6), actions].sum()
    assert 0 < mean <= bb.play(make(eta), losses, graph).bound


@given(st.integers(0, 10**6), st.floats(0.01, 5))
def test_the_second_moment_inequalities_hold_in_every_run(seed, eta):
    losses = np.random.default_rng(seed).random((30, 3))
    for learner, start, power in (bb.Exp3(eta), log(3), 1), (bb.TsallisINF(eta), 4 * 0.7321, 1.5):
        result = bb.play(learner, losses, runs=1, seed=seed, watch=True)
        p = result.distributions
        z = np.divide(losses, p, np.zeros_like(p), where=np.arange(3) == result.actions.T)
        regret = (p * z).sum() - z.sum(axis=0).min()
        assert regret <= start / eta + eta / 2 * (p**power * z**2).sum()


@pytest.mark.long
def test_bounds_at_the_reference_size():
    T, N = 10_000, 10
    got = [round(play(learner, constant(T, N), runs=1).bound) for learner in RANDOMISED]
    assert got == [107, 679, 960, 1018, 753, 1266, 1938]  # the last has 14 N ln T
    assert round(bounds.exp3_ix_high_probability(T, N, 0.05)) == 1905
    assert round(bounds.exp3_ix_high_probability(T, N, 0.01)) == 2143
    assert bounds.lower(T, N) == pytest.approx(15.8, abs=0.05)
    assert bounds.lower_at_gap(T, N, bounds.hardest_gap(T, N)) == pytest.approx(51.4, abs=0.05)


def test_no_bound_where_no_theorem_covers_the_game():
    uncovered = [
        bb.UCB(),
        bb.FollowTheLeader(),
        bb.TsallisINF(1, True),
        bb.TsallisINF(1, False, True),
    ]
    assert [play(learner, constant(9, 2)).bound for learner in uncovered] == [None] * 4
    for learner in bb.Exp3(), bb.TsallisINF(), bb.Exp3IX(gamma=0):
        assert bb.play(learner, HitTheFavourite(9, 2)).bound is None
    assert bb.play(bb.Exp3(0), constant(9, 2)).bound == 9


def test_an_ambush_beats_exp3s_formula_but_not_exp3_ixs_bound():
    ambush = Ambush(1000, 5, 400)
    assert bb.play(bb.Exp3(), ambush, runs=300).mean_regret > bounds.exp3(1000, 5)
    result = bb.play(bb.Exp3IX(), ambush, runs=300)
    assert result.realised_regret[:, -1].max() < bounds.exp3_ix_high_probability(1000, 5, 0.01)
    assert result.mean_regret < result.bound


@pytest.mark.parametrize(
    ("totals", "eta", "expected"),
    [([0, 2], 2, [0.89308, 0.10692]), ([0, 10], 1, [0.97235248, 0.02764752])],
)
def test_tsallis_weights_find_the_right_root(totals, eta, expected):
    assert_allclose(tsallis_weights(np.array(totals, float), eta), expected, atol=5e-6)


@given(st.lists(st.floats(-1e3, 1e6), min_size=1, max_size=50), st.floats(1e-3, 10))
def test_tsallis_weights_share_one_normaliser(totals, eta):
    x = totals - 2 / (eta * np.sqrt(tsallis_weights(np.array(totals), eta)))
    assert_allclose(x, x[0], atol=1e-5)


@pytest.mark.parametrize("make", [bb.FollowTheLeader, bb.UCB])
def test_the_punishing_table_defeats_a_deterministic_learner_and_not_exp3(make):
    losses = punishing(make("first"), 1000, 10)
    assert play(make("first"), losses).mean_regret == bounds.deterministic_lower(1000, 10) == 900
    assert bb.play(bb.Exp3(), losses).mean_regret < 10
    assert play(make(), punishing(make(), 1000, 10)).regret[:, -1].min() > 900 - 10


@pytest.mark.parametrize("learner", [bb.FollowTheLeader(), bb.UCB()], ids=repr)
def test_the_order_of_the_columns_does_not_matter(learner):
    losses = bernoulli(300, 4, 0.1)
    one, other = (play(learner, table, runs=400) for table in (losses, losses[:, ::-1]))
    noise = np.hypot(one.standard_error, other.standard_error)
    assert one.mean_regret == pytest.approx(other.mean_regret, abs=4 * noise + 1e-9)
    assert not one.all_one_run


def test_punishing_refuses_a_learner_that_randomises():
    with pytest.raises(ValueError, match="Exp3 is not deterministic"):
        punishing(bb.Exp3(), 10, 2)


def test_alternating_losses_defeat_only_the_leader():
    assert play(bb.FollowTheLeader(), alternating(1000)).mean_regret == pytest.approx(500, abs=1)
    assert play(bb.UCB(), alternating(1000)).mean_regret < 100


def test_the_needle_is_hidden_anywhere_and_forces_its_floor():
    assert {needle(200, 4, 0.5, seed).sum(axis=0).argmin() for seed in range(30)} == {0, 1, 2, 3}
    gap = bounds.hardest_gap(500, 4)
    for learner in bb.Exp3(), bb.UCB(), bb.TsallisINF():
        regret = bb.play(learner, Needles(500, 4, gap), runs=200).mean_regret
        assert regret > bounds.lower_at_gap(500, 4, gap) > bounds.lower(500, 4)


@pytest.mark.parametrize("learner", EVERY, ids=repr)
def test_one_action_and_one_round(learner):
    alone = play(learner, np.full((5, 1), 0.3))
    assert_allclose(alone.regret, 0, atol=1e-15)
    assert alone.bound in (0, None)
    once = play(learner, [[1, 0]])
    assert once.mean_regret == 0.5
    assert once.bound is None or 0.5 <= once.bound <= 1


@pytest.mark.parametrize("make", WITH_RATE)
def test_a_huge_rate_stays_finite(make):
    result = play(make(1e6), bernoulli(300, 3), watch=True)
    assert np.isfinite(result.regret).all()
    assert_allclose(result.distributions.sum(axis=1), 1)
    assert result.bound == 300


@pytest.mark.parametrize("loss", [0, 1])
@pytest.mark.long
def test_weights_survive_a_long_game(loss):
    result = bb.play(bb.Exp3(0.5), np.full((100_000, 2), loss), runs=1)
    assert_allclose(result.regret, 0, atol=1e-6)
