from copy import deepcopy
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import banditbook as bb
from banditbook import lipschitz as lip
from banditbook.core.feedback import BanditFeedback, OneSidedFeedback
from banditbook.lipschitz import Lattice, Problem, bounds, play, replay
from banditbook.lipschitz.inner import Exp3RTB, KernelBandit, kernel_variance, smoothed
from banditbook.lipschitz.zigzags import tree

FIVE = np.array([0.75, 0.5, 0.25, 0, 0.25])
EVERY = [
    (lip.ContextualExp3(), "bandit"),
    (lip.ContextualKernel(), "bandit"),
    (lip.ContextualRTB(), "one-sided"),
    (lip.ContextualHedge(), "full"),
    (lip.HierExp4(), "one-sided"),
    (lip.HierExp4Star(), "one-sided"),
    (lip.HierHedge(), "full"),
    (lip.Exp4(2), "bandit"),
    (lip.ExplicitHierExp4(), "one-sided"),
]
every_learner = pytest.mark.parametrize(("learner", "shown"), EVERY, ids=lambda x: type(x).__name__)


def tabled(contexts, rows):
    rows = np.asarray(rows, dtype=float)
    return Problem(contexts, lambda t, y: np.interp(y, np.linspace(0, 1, rows.shape[1]), rows[t]))


class GivenRates(lip.HierExp4Star):
    def level_rates(self, rounds, dimension, capped=True):
        return [0.5, 1]


@pytest.mark.parametrize(
    ("learner", "shown", "expected"),
    [
        (lip.HierHedge(depth=2), "full", [0.125442, 0.248948, 0.112837, 0.351704, 0.161070]),
        (
            lip.HierExp4(depth=2, mix=0.25),
            "one-sided",
            [0.372281, 0.196443, 0.083663, 0.224314, 0.123299],
        ),
        (
            GivenRates(depth=2, mix=0.25),
            "one-sided",
            [0.492444, 0.135338, 0.058499, 0.219050, 0.094669],
        ),
    ],
)
def test_reference_values_after_one_round(learner, shown, expected):
    assert_allclose(
        replay(learner, tabled([0.3] * 2, [FIVE] * 2), [1, 1], shown)[1], expected, atol=1e-6
    )


@pytest.mark.parametrize(
    ("learner", "shown", "expected"),
    [
        (lip.HierHedge(depth=2), "full", [0.196164, 0.271086, 0.074922, 0.457826, 0.000001]),
        (
            lip.HierExp4(depth=2, mix=0.25),
            "one-sided",
            [0.250001, 0.408731, 0.140557, 0.198003, 0.002708],
        ),
    ],
)
def test_reference_values_after_300_rounds(learner, shown, expected):
    rows = ([[1, 0.75, 0.5, 0.25, 0.25], [0, 0.25, 0.5, 0.75, 1]] * 151)[:301]
    problem = tabled(([0.3, 0.1, 0.9] * 101)[:301], rows)
    assert_allclose(replay(learner, problem, np.arange(301) % 2, shown)[-1], expected, atol=1e-6)


def test_reference_values_of_the_kernel_and_of_the_starred_tuning():
    p, centre = smoothed(np.array([0.1, 0.1, 0.2, 0.2, 0.4]))
    assert_allclose(p, [0.025, 0.058333, 0.158333, 0.558333, 0.2], atol=1e-6)
    third = bb.replay(KernelBandit(), [FIVE] * 3, [1, 4, 0])[2]
    assert centre == 3
    assert_allclose(third, [0.057279, 0.127285, 0.572360, 0.186246, 0.056831], atol=1e-6)
    star = lip.HierExp4Star()
    rates = star.level_rates(10_000, 2)
    got = [*star.tuning(10_000, 2), rates[0], bounds.bonuses(rates)[1], star.theorem(10_000, 2)]
    assert_allclose(got, [0.0316228, 5, 0.00550374, 0.111455, 15670.85], rtol=1e-5)
    assert len(lip.ContextualRTB().grid(2401, 0)) == 49


def mean_change(learner, p, read, feedback):
    """The exact mean, over every draw, of what one update adds to `read(learner)`."""
    total = 0
    for action in range(p.shape[1]):
        copy = deepcopy(learner)
        copy.update(feedback(np.array([action])))
        total += p[0, action] * (read(copy) - read(learner))
    return total


@given(st.integers(2, 9), st.integers(0, 999))
def test_the_kernels_mean_and_both_its_inequalities(N, seed):
    rng, y = np.random.default_rng(seed), np.linspace(0, 1, N)
    losses = np.maximum(rng.random() * abs(y - rng.random()), rng.random() / 2)  # convex
    learner = bb.play(KernelBandit(3), rng.random((6, N)), runs=1, seed=seed).learner
    p, c = learner.act(), int(learner.pivot[0, 0])
    w = bb.softmax(-learner.rate / np.sqrt(learner.n) * learner.L[0])
    mean = mean_change(learner, p, lambda x: x.L[0], lambda a: BanditFeedback(a, losses[a], N))
    assert_allclose(mean, [losses[min(k, c) : max(k, c) + 1].mean() for k in range(N)], atol=1e-12)
    assert (p[0] @ losses - losses <= 2 * (w @ mean - mean) + y[1] / 4 + 1e-12).all()
    assert (1 / (abs(np.arange(N) - c) + 1)).sum() <= kernel_variance(N)


def warmed_up(learner, x=0.3):
    learner = play(learner, lip.absolute(40, seed=1), "one-sided", runs=1).learner
    return learner, learner.act(np.array([x]))


def test_one_sided_estimates_have_the_right_means():
    def feedback(action):
        return OneSidedFeedback(action, FIVE)

    rtb = bb.play(Exp3RTB(0.2), [FIVE[::-1]] * 9, "one-sided", runs=1).learner
    assert_allclose(mean_change(rtb, rtb.act(), lambda x: x.L[0], feedback), FIVE)

    exp4, p = warmed_up(lip.Exp4(2))
    assert_allclose(mean_change(exp4, p, lambda x: x.L[0], feedback), FIVE[exp4.advice])

    explicit, p = warmed_up(lip.ExplicitHierExp4(depth=2))
    mean = mean_change(explicit, p, lambda x: x.L[1][:, 0], feedback)
    parent = explicit.levels[1].parent
    top = np.array([explicit.advice[parent == v].max() for v in parent])
    assert_allclose(mean, FIVE[explicit.advice] - FIVE[top], atol=1e-12)

    for make in lip.HierExp4, lip.HierExp4Star:
        chain, p = warmed_up(make(depth=2, mix=0.25))
        mean = sum(p[0, a] * chain.estimates(feedback(np.array([a]))) for a in range(5))[:, 0, 0]
        q, rarity = chain.w[:, 1:, 0], 1 / p[0].cumsum()
        children = [[0, 0, 1], [1, 2, 3], [3, 4, 4]]
        true, rare = (
            np.array([q[:, k] @ v[children[k]] for k in range(3)]) for v in (FIVE, rarity)
        )
        extra = 0 if make is lip.HierExp4 else 1 + chain.bonus[0, 0] * (4 - rare)
        assert_allclose(mean, true - FIVE[4] + extra)


def test_the_tree_of_zigzags():
    assert [lip.count_zigzags(m) for m in range(1, 6)] == [2, 18, 650, 371_034, 53_178_791_162]
    levels = tree(3)
    assert [np.bincount(level.parent).max() for level in levels] == [2, 9, 58]
    for above, level in pairwise(levels):
        assert_array_equal(above.paths[level.parent], lip.nearest_zigzag(level.paths[:, ::2] / 2))


@given(st.integers(0, 999), st.integers(1, 5))
def test_both_covers_come_within_their_radius_of_any_policy(seed, m):
    rng, x = np.random.default_rng(seed), np.linspace(0, 1, 257)
    slopes = rng.choice([-1, 0.3, 1], 16).repeat(16)
    f = np.clip(rng.random() + np.cumsum([0, *slopes]) / 256, 0, 1)
    zigzag = lip.nearest_zigzag(f[:: 256 >> m] * 2**m) / 2**m
    assert abs(np.interp(x, x[:: 256 >> m], zigzag) - f).max() <= 2.0**-m + 1e-12
    levels = lip.dyadic_coefficients(lambda at: np.interp(at, x, f), m)
    steps = 0.5 + sum(c.repeat(256 // len(c)) / len(c) for c in levels)
    assert abs(steps - f[:-1]).max() <= 2.0**-m + 1e-12 and 0 <= steps.min() <= steps.max() <= 1


@every_learner
def test_every_dimension_plays_within_its_bound_and_less_feedback_is_refused(learner, shown):
    for d in [1] if isinstance(learner, lip.Exp4 | lip.ExplicitHierExp4) else range(4):
        result = play(learner, lip.absolute(120, d, lattice=Lattice(4, 4)), shown, runs=2)
        assert result.mean_regret + result.best.gap < result.bound <= 120
        assert result.actions.shape == (2, 120) and result.checkpoints[-1] == 120
    if shown != "bandit":
        with pytest.raises(ValueError, match=f"needs {shown} .*, and this game gives bandit"):
            play(learner, lip.absolute(9))


@pytest.mark.long
def test_bounds_that_bite_hold():
    for learner, shown in EVERY[:4] + EVERY[6:7]:
        result = play(learner, lip.absolute(4000, 0), shown, runs=2)
        assert result.mean_regret < result.bound < 3000


def test_no_bound_outside_a_theorem():
    assert play(lip.ContextualKernel(), lip.bump(20)).bound is None
    assert play(lip.HierExp4(), lip.auction(20), "one-sided").bound is None
    assert play(lip.ContextualRTB(), lip.auction(20), "one-sided").bound == 20
    assert play(lip.ContextualExp3(mult=2), lip.absolute(20)).bound is None
    assert play(lip.ContextualExp3(), tabled([0.5], [FIVE])).bound is None


@pytest.mark.parametrize(("learner", "shown"), EVERY[:2] + EVERY[3:5] + EVERY[6:7])
@pytest.mark.long
def test_a_learner_settles(learner, shown):
    result = play(
        learner, Problem([0.5] * 5000, lambda t, y: abs(y - 0.3), vectorised=True), shown, runs=1
    )
    assert abs(np.median(result.grid[result.actions[0, -500:]]) - 0.3) < 0.09


def test_balls_take_any_inner_learner_and_keep_it_apart():
    class OneRun:
        def start(self, game):
            self.L = np.zeros(game.n_actions)

        def act(self):
            self.p = bb.softmax(-self.L)
            return self.p

        def update(self, feedback):
            self.L += feedback.weighted_by(self.p)

    problem, actions = tabled([0, 1, 0.1, 0.9] * 3, [FIVE] * 12), np.arange(12) % 5
    alone = bb.replay(bb.Exp3(1), [FIVE] * 6, actions[::2])
    for inner in OneRun(), bb.Exp3(1):
        assert_allclose(
            replay(lip.Balls(inner, 0.2, np.linspace(0, 1, 5)), problem, actions)[::2], alone
        )


def test_exp4_follows_its_own_policies():
    result = play(lip.Exp4(policies=[lambda x: 0.0, lambda x: x[0]]), lip.absolute(400), runs=1)
    assert result.learner.L.argmin() == 1 and result.bound is None


def test_the_lower_bound_instances():
    for seed in range(3):
        problem = lip.needle(1000, seed)
        assert abs(np.diff(problem.table(np.linspace(0, 1, 501)))).max() <= 1 / 500 + 1e-12
        assert (
            play(lip.ContextualExp3(), problem).mean_regret > bounds.needle_lower(1000) > 100 / 20
        )
    assert 1000 / 2 - lip.coin_flips(1000).best_policy().total_loss > 0.2 * 1000**0.5


def test_exponents_including_one_dimension():
    assert [str(x) for x in bounds.exponents(1).values()] == [
        "3/4",
        "2/3",
        "2/3",
        "2/3",
        "2/3",
        "1/2",
        "1/2",
    ]
    assert bounds.exponents(2)["HierExp4Star"] == Fraction(5, 8)
    assert bounds.exponents(3)["HierHedge"] == Fraction(2, 3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda: play(lip.ExplicitHierExp4(depth=5), lip.absolute(9), "one-sided"),
            "depth 5 would not fit",
        ),
        (lambda: lip.HierHedge(depth=40), "depth 40 would need"),
        (lambda: play(lip.HierHedge(depth=14), lip.absolute(1000, 2), "full", runs=64), "GiB"),
        (lambda: play(lip.HierHedge(), lip.absolute(9), "one-sided"), "needs full"),
        (lambda: play(lip.HierExp4(), lip.absolute(2), "one-sided"), "at least 3 rounds"),
        (lambda: play(lip.Exp4(), lip.absolute(9, 2)), "one context"),
        (lambda: play(lip.HierHedge(), lip.absolute(9), "all"), "feedback must be"),
        (lambda: lip.HierExp4(mix=1), "strictly between"),
        (lambda: lip.ContextualExp3(mult=0), "positive"),
        (lambda: lip.ContextualExp3(radius=-1), "radius"),
        (lambda: lip.absolute(9, 4), "dimension"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
