import numpy as np
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook import thompson as ts
from support import reference

PRIORS = [ts.Matern(1.5, 0.4), ts.SquaredExponential(1.5, 0.4)]


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_both_samplers_have_the_kernels_covariance(prior, d):
    rng, points = np.random.default_rng(0), ts.grid(3, d)
    r = np.linalg.norm(points[:, None] - points, axis=-1) / 0.4
    wanted = 2.25 * np.exp(-r if type(prior) is ts.Matern else -r * r / 2)
    assert_allclose(np.cov(prior.on_points(points)(rng, 40_000).T), wanted, atol=0.06)
    assert_allclose(
        np.cov([prior.by_features(rng, d, 8)(points) for _ in range(8000)], rowvar=False),
        wanted,
        atol=0.12,
    )


@pytest.mark.parametrize(
    "make", [ts.Zigzag, ts.FixedPeak, ts.HoppingCone, ts.Cones, ts.RankedCones]
)
def test_adversaries_are_bounded_and_lipschitz_and_know_their_peaks(make):
    adversary, points = make(7, 2, beta=0.5, lam=3.3), ts.grid(23, 2)
    distance = np.linalg.norm(points[:, None] - points, axis=-1)
    for y in ts.to_rewards(
        np.vstack([adversary.losses(points), ts.notch(2, points, 0.5, 3.3)]), 0.5
    ):
        assert (abs(y[:, None] - y) <= 3.3 * distance + 1e-12).all()
    for totals in np.cumsum(list(adversary.coefficients()), axis=0):
        assert (
            adversary.value(totals, adversary.peaks(totals)).max()
            >= adversary.value(totals, points).max() - 1e-12
        )


def test_reference_regret_against_cones():
    for case in reference("golden3")["cone_adversary_regret"]["cases"]:
        cones = ts.Cones(case["T"], case["d"], lam=2 * (case["per_axis"] - 1))
        assert cones.expected_regret == pytest.approx(case["value"], abs=1e-9)


@pytest.mark.parametrize(("d", "per_axis", "zigzag", "peak"), [(1, 129, 12, 18), (2, 33, 17, 27)])
@pytest.mark.long
def test_the_grid_learner_matches_reference_measurements(d, per_axis, zigzag, peak):
    points = ts.grid(per_axis, d)
    for make, expected in (ts.Zigzag, zigzag), (ts.FixedPeak, peak):
        result = bb.play(ts.GridThompson(points), make(100, d).losses(points), "full", runs=64)
        assert ts.reward_regret(result.mean_regret) == pytest.approx(expected, abs=4)
    assert 2 * bb.play(bb.FollowTheLeader("first"), ts.notch(100, points), "full").mean_regret > 150


@pytest.mark.parametrize("optimiser", [ts.zoom_search, ts.multistart_lbfgs, ts.gradient_ascent])
def test_an_optimiser_finds_a_smooth_peak_on_the_boundary(optimiser):
    peak = np.array([0.3, 1.2, 0.6])
    found = optimiser(
        lambda x: -((x - peak) ** 2).sum(axis=1), np.random.default_rng(0), np.zeros((1, 3))
    )
    assert_allclose(found, [0.3, 1, 0.6], atol=0.01)


def test_the_fourier_learner_plays_in_eight_dimensions_and_settles():
    peak = ts.FixedPeak(60, 8, lam=2.5, seed=3)
    result = ts.play_on_cube(ts.FourierThompson(features=32), peak)
    assert result.points.shape == (1, 60, 8) and result.bound is None and result.exact
    distance = np.linalg.norm(result.points[0] - peak.sites, axis=1)
    assert distance[-5:].max() < 0.05
    earned = np.maximum(1 - 2.5 * distance, -1)
    assert ts.reward_regret(result.mean_regret) == pytest.approx(60 - earned.sum())
    for adversary in ts.RankedCones(3, 8), ts.Zigzag(3, 2):
        assert np.isfinite(ts.play_on_cube(ts.FourierThompson(features=8), adversary).regret).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ts.Matern(scale=0), "length scale must be positive"),
        (lambda: ts.SquaredExponential(sigma=-1), "sigma must be positive"),
        (lambda: ts.grid(100, 8), "GiB"),
        (lambda: ts.Matern().on_points(ts.grid(100, 2)), "too large to sample exactly"),
        (lambda: ts.play_on_cube(ts.FourierThompson(), ts.Cones(5, 16)), "cones would need"),
        (lambda: ts.Cones(5, lam=1), "lam >= 2 beta"),
        (lambda: bb.play(ts.GridThompson(ts.grid(3)), [[0, 1]], "full"), "a row for each"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_peaks_that_miss_the_best_point_are_refused():
    class Misplaced(ts.FixedPeak):
        def peaks(self, coefficients):
            return np.full((1, self.dimension), 0.45)

    with pytest.raises(ValueError, match=r"Misplaced.peaks\(\) misses the best point"):
        ts.play_on_cube(ts.FourierThompson(features=4), Misplaced(5, 2))


def test_the_controls_are_the_librarys_learners():
    cone, points = ts.HoppingCone(60, 2, seed=1), ts.grid(30, 2)
    losses = cone.losses(points)
    controls = ts.control_regrets(ts.to_rewards(losses))

    def regret(learner, runs=1):
        return 2 * bb.play(learner, losses, "full", runs).mean_regret

    assert controls["leader"][-1] == pytest.approx(regret(bb.FollowTheLeader("first")))
    assert controls["uniform"][-1] == pytest.approx(regret(bb.Hedge(1e-12)))
    hedges = [regret(bb.Hedge(2 * 2.0**k / 60**0.5)) for k in range(-1, 7)]
    assert controls["best Hedge"][-1] == pytest.approx(min(hedges))
    independent = regret(bb.ThompsonSampling(1), 64)
    assert controls["independent noise"][-1] == pytest.approx(independent, abs=4)
    off_grid = 0 - ts.to_rewards(losses).sum(axis=0).max()  # the cube's best total is 0
    for name, curve in cone.controls(points).items():
        assert curve[-1] == pytest.approx(
            controls[name][-1] + off_grid, abs={"leader": 2, "independent noise": 4}.get(name, 0.1)
        )


def test_self_play_on_the_cube_finds_a_saddle():
    def payoff(x, z):
        return ((z - 0.7) ** 2 - (x - 0.2) ** 2).sum(axis=-1) / 2

    learner = ts.FourierThompson(ts.SquaredExponential(0.01, 0.5), 8, pool=16)
    *_, last = ts.self_play_on_cube(payoff, learner, 40, dimension=2)
    assert_allclose(last, [[0.2, 0.2], [0.7, 0.7]], atol=0.01)
