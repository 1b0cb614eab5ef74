import math
from dataclasses import fields

import numpy as np
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook.thompson import (
    AdaptiveCube,
    Cube,
    FourierThompson,
    UniformOnCube,
    bounds,
    multistart_lbfgs,
    zoom_search,
)
from support import SEEDS, slow_except

SECRET = np.array([0.13, 0.82, 0.4, 0.97, 0.26, 0.68])
QUICK = FourierThompson(features=8, pool=64, steps=4)


def hill(t, x):
    return 2 * np.exp(-3 * ((x - SECRET[: x.shape[1]]) ** 2).sum(axis=1)) - 1


def slope(t, x):
    return -6 * (hill(t, x) + 1)[:, None] * (x - SECRET[: x.shape[1]])


def total(t, x):
    return (t + 1) * hill(t, x)


class Still:
    """A learner for one run, which stays at one point and keeps its feedback."""

    def __init__(self, point):
        self.point = point

    def start(self, game):
        pass

    def act(self):
        return self.point

    def update(self, feedback):
        self.heard = feedback


@pytest.mark.parametrize("seed", slow_except(SEEDS, 0))
@pytest.mark.long
def test_in_six_dimensions_regret_falls_well_below_uniform_plays(seed):
    learners = {"Thompson": FourierThompson(), "uniform": UniformOnCube()}
    results = bb.compare(learners, Cube(hill, 60, 6), runs=2, seed=seed)
    true = {
        name: (1 - hill(0, one.points.reshape(-1, 6))).sum() / 4 for name, one in results.items()
    }
    assert true["Thompson"] < true["uniform"] / 2.5
    assert results["Thompson"].mean_regret == pytest.approx(true["Thompson"], abs=1e-3)
    assert "lower estimate" in repr(results["Thompson"]) and "lower estimate" in repr(results)


def test_a_gradient_a_total_and_the_best_point_change_nothing_but_the_cost_and_the_certainty():
    plain = bb.play(QUICK, Cube(hill, 12, 3), runs=2)
    for options in {"gradient": slope}, {"total": total}, {"best": SECRET[:3]}:
        other = bb.play(QUICK, Cube(hill, 12, 3, **options), runs=2)
        assert_allclose(other.regret, plain.regret, atol=0.02)
        assert other.exact == ("best" in options) == ("estimate" not in repr(other))


@pytest.mark.parametrize("optimiser", [zoom_search, multistart_lbfgs])
def test_another_optimiser_can_take_the_climbs_place(optimiser):
    result = bb.play(FourierThompson(optimiser=optimiser), Cube(hill, 6, 2, total=total), runs=2)
    assert np.linalg.norm(result.points[:, -1] - SECRET[:2], axis=1).max() < 0.5


def test_the_learner_is_given_functions_and_nothing_else():
    heard = bb.play(Still([0.5, 0.5]), Cube(hill, 3, 2, best=SECRET[:2]), runs=2).learner.heard
    assert [field.name for field in fields(heard)] == ["action", "paid", "reward", "total"]
    x = np.array([[0.1, 0.2], [1.0, 0.0]])
    assert_allclose([heard.reward(x), heard.total(x)], [hill(2, x), total(2, x)])


def test_rewards_that_can_be_summed_cost_linear_time_and_others_say_so_at_once():
    def calls(rounds, summed):
        made = []
        options = {"total": lambda t, x: made.append(t) or total(t, x)} if summed else {}
        bb.play(
            QUICK, Cube(lambda t, x: made.append(t) or hill(t, x), rounds, 1, **options), runs=1
        )
        return len(made)

    assert calls(80, True) < 4 * calls(20, True) and calls(80, False) > 5 * calls(20, False)
    with pytest.warns(UserWarning, match="square of the rounds.*total="):
        Cube(hill, 5000, 2)


def needle(t, x):
    return np.maximum(-1, 1 - 200 * np.linalg.norm(x - SECRET, axis=1))


def test_a_point_that_one_learner_finds_counts_against_all():
    cube = Cube(needle, 5, 6)
    assert bb.play(UniformOnCube(), cube, runs=2).mean_regret == 0  # the search sees nothing
    results = bb.compare({"lost": UniformOnCube(), "found": Still(SECRET)}, cube, runs=2)
    assert (results["lost"].mean_regret, results["found"].mean_regret) == (5, 0)
    with pytest.raises(ValueError, match="best misses the best point"):
        bb.play(Still(SECRET), Cube(needle, 5, 6, best=[0.5] * 6), runs=1)


def pit(t, past, draw):
    centre = draw()
    return lambda x: np.minimum(1, 40 * np.linalg.norm(x - centre, axis=1) - 1)


def test_an_adaptive_adversary_sees_the_distribution_and_its_own_past_but_not_the_move():
    assert bb.play(Still([0.5, 0.5]), AdaptiveCube(pit, 10, 2), runs=2).mean_regret == 10
    for learner in UniformOnCube(), QUICK:
        assert bb.play(learner, AdaptiveCube(pit, 10, 2), runs=2).mean_regret < 2

    class Follower:
        def __init__(self):
            self.rounds = 0

        def choose(self, t, past, draw):
            assert self.rounds == t == len(past) and not np.array_equal(draw(), draw())
            self.rounds += 1
            return lambda x: np.full(len(x), past[-1, 0] if t else 0.0) * x[:, 0]

    result = bb.play(UniformOnCube(), AdaptiveCube(Follower(), 6, 1), runs=3)
    x = result.points[..., 0]
    assert_allclose(2 * result.regret[:, -1], (x[:, :-1] * (1 - x[:, 1:])).sum(axis=1))


def test_an_adversarys_functions_are_summed_if_they_add():
    class Linear:
        calls = 0

        def __init__(self, slope):
            self.slope = slope

        def __add__(self, other):
            return Linear(self.slope + other.slope)

        def __call__(self, x):
            Linear.calls += 1
            return self.slope * x[:, 0]

    bb.play(QUICK, AdaptiveCube(lambda t, past, draw: Linear(0.5 - draw()[0]), 120, 1), runs=1)
    assert Linear.calls < 20 * 120


def test_untidy_functions_give_the_tidy_ones_regret():
    buffers = {}

    def tidy(t, x):
        return np.sin(3 * x[:, 0] + t)

    def reusing(t, x):
        return np.sin(3 * x[:, 0] + t, out=buffers.setdefault(len(x), np.empty(len(x))))

    def editing(t, x):
        x *= 3
        return np.sin(x[:, 0] + t)

    def regret(rewards, **options):
        return bb.play(QUICK, Cube(rewards, 4, 1, **options), runs=1).regret

    right = regret(tidy)
    column, squeezed = lambda t, x: np.sin(3 * x + t), lambda t, x: np.sin(3 * x.squeeze() + t)
    for rewards in reusing, editing, column, squeezed, lambda t, x: tidy(t, x).tolist():
        assert_allclose(regret(rewards), right, atol=1e-9)
    assert_allclose(
        regret(tidy, gradient=lambda t, x: 3 * np.cos(3 * x[:, 0] + t)), right, atol=0.01
    )
    assert Cube(hill, 4, 1, best=[SECRET[0], 0.9]).best.shape == (2, 1)
    Cube(lambda t, x: hill(t, x).astype(np.float32), 4, 6, slope)


def test_an_adversary_may_mix_functions_that_add_with_others():
    def mixing(t, past, draw):
        return np.polynomial.Polynomial([0, 0.5]) if t % 3 else np.sin

    result = bb.play(Still([0.0]), AdaptiveCube(mixing, 6, 1), runs=1)
    assert 2 * result.mean_regret == pytest.approx(4 * 0.5 + 2 * np.sin(1))


def test_the_curve_follows_leaders_that_are_best_only_for_a_while():
    sites = np.repeat([0.1, 0.3, 0.5, 0.9], [4, 6, 9, 11])
    cube = Cube(lambda t, x: np.maximum(0, 1 - 8 * abs(x[:, 0] - sites[t])), 30, 1, best=0.9)
    leads = (sites[:, None] == np.unique(sites)).cumsum(axis=0).max(axis=1)
    assert_allclose(2 * bb.play(Still([0.7]), cube, runs=1).regret[0], leads, rtol=0.02)


def test_the_best_point_makes_only_the_whole_games_regret_exact():
    cube = Cube(hill, 600, 1, best=SECRET[0], total=total)
    *early, last = (stage["one"] for stage in bb.unfold({"one": QUICK}, cube, runs=1))
    assert early and last.exact and not any(one.exact for one in early)


def test_slow_rewards_say_so_before_the_best_point_is_checked():
    with pytest.warns(UserWarning, match="square"), pytest.raises(ValueError, match="best must"):
        Cube(hill, 5000, 2, best=[0.5])
    with pytest.warns(UserWarning, match="add with"):
        next(bb.unfold({"one": Still([0.5])}, AdaptiveCube(lambda *_: np.sin, 101, 1), runs=1))


class Forgetful:
    def choose(self, t, past, draw):
        self.height = t / 10
        return lambda x: self.height * x[:, 0]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Cube(lambda t, x: x.sum() / 100, 4, 2), r"many points at once.*not \(\)"),
        (lambda: Cube(lambda t, x: x[0], 4, 2), r"must return shape \(8,\), not \(2,\)"),
        (lambda: Cube(lambda t, x: t * x[:, 0], 4, 2), r"rewards\(2, x\) is .* pass beta="),
        (lambda: Cube(lambda t, x: x[:, 0] * np.nan, 4, 2), r"rewards\(0, x\) is nan"),
        (lambda: Cube(lambda x: x[:, 0], 4, 2), r"function of \(t, x\)"),
        (lambda: Cube(lambda t, x: np.random.default_rng().random(len(x)), 4, 1), "same values"),
        (lambda: Cube(hill, 4, 2, lambda t, x: -slope(t, x)), "where the slope of rewards"),
        (lambda: Cube(hill, 4, 2, total=lambda t, x: t * hill(t, x)), "both included"),
        (lambda: Cube(hill, 4, 2, best=[0.5, 0.5]), "best misses the best point"),
        (lambda: Cube(hill, 4, 2, best=[0.5, 1.5]), "coordinate of best"),
        (lambda: Cube(hill, 4, 2, best=4.0), "best must be points of the cube"),
        (lambda: Cube(lambda t, x: math.sin(x[0]), 4, 2), "If f takes one point"),
        (lambda: Cube(lambda t, x: 1 if x[0] > 0.5 else 0, 4, 2), "If f takes one point"),
        (lambda: Cube(lambda t, x: x[:, 0] * np.exp(-(x**2).sum()), 4, 2), "other rows of x"),
        (lambda: Cube(lambda t, x: (1 + x[:, 0]) / (1 + x.max()), 4, 2), "other rows of x"),
        (lambda: AdaptiveCube(lambda *_: lambda x: x[:, 0] - x.mean(), 4, 2), "other rows of x"),
        (lambda: Cube(lambda t, x: (-1) ** t * hill(t, x), 4, 2, slope), r"gradient\(1, x\) is"),
        (lambda: Cube(hill, 4, 2, SECRET[:2]), "gradient must be a function"),
        (lambda: AdaptiveCube(Forgetful, 4, 2), "not its class"),
        (lambda: Cube(hill, 4, 0), "dimension"),
        (lambda: Cube(hill, 4, 10**6), "GiB"),
        (lambda: AdaptiveCube(hill, 4, 2), r"function of \(t, past, draw\)"),
        (lambda: AdaptiveCube(lambda t, past, draw: 0.5, 4, 2), "what the adversary chooses"),
        (lambda: AdaptiveCube(Forgetful(), 4, 2), "must not change once it is chosen"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        bb.play(QUICK, make(), runs=1)


def test_the_lower_bound_for_experts_is_below_what_its_blocks_force():
    for T in range(1, 60):
        for k in range(1, min(T, 6) + 1):
            walk = bounds.fair_signs_regret(T // k, 1, or_nothing=True) * 2
            assert k * walk >= bounds.experts_lower(T, 2**k) >= 0.47 * (T * np.log(2**k)) ** 0.5
    assert bounds.inexact(100, 2, 1.5, 0) == bounds.gaussian_prior(100, 2, 1.5)
