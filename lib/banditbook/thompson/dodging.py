"""A cone that dodges the learner: an adaptive adversary whose best point is known exactly."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..core import Floats, Plan
from .controls import RATES
from .cube_adversaries import HoppingCone
from .cube_game import CubeLearner, CubeRules
from .surfaces import Surface


class DodgingCone(HoppingCone):
    """A cone that stands at whichever of two sites the learner seems about to avoid.

    Before each round the adversary asks the learner for an extra point, which is not played, and
    puts the cone at the site farther from that point. So it knows the learner's distribution, and
    not its draw. A deterministic learner is always at the wrong site. The sites and the cone are
    those of `HoppingCone`, and the regret is exact.

    Parameters
    ----------
    rounds : int
        The number of rounds.
    dimension : int, default 1
        The dimension d of the cube.
    beta : float, default 1.0
        Every reward lies within ±beta. Results count losses: see `reward_regret`.
    lam : float, default 8.0
        The largest slope, in reward per unit of distance. It must be at least 2 beta.
    seed : int, default 0
        Draws the sites.

    See Also
    --------
    AdaptiveCube : Plays an adaptive adversary of your own.

    Examples
    --------
    The greedy rule loses 1 in every round, and one of the sites loses in at most half of them.

    >>> cone = bb.thompson.DodgingCone(20, dimension=2)
    >>> bb.play(bb.thompson.GreedyOnCube(), cone, runs=1).mean_regret > 9.9
    True
    """

    adaptive = True

    def coefficients(self) -> Iterator[Floats]:
        raise ValueError("a dodging cone has no fixed rewards: they depend on the learner")

    def rules(self, learner: CubeLearner, plan: Plan) -> DodgingRules:
        """Return a game for `learner`, with the runs and the seed of `plan`."""
        return DodgingRules(learner, self, plan)

    def best_hedge(self, points: Floats, seed: int = 0) -> Floats:
        """Return the regret of Hedge on the (N, d) `points`, at the best of eight rates.

        The curve is in units of reward, and is measured against the best point of the whole cube.
        It is a mean of 16 games, in which `seed` seeds the adversary's draws.
        """
        distances = self.distances(points)
        on_cones = self._at_distance(distances)
        heights, copies, home = self._grouped(on_cones, distances.argmin(axis=1))
        rates = RATES[:, None, None] / (self.beta * sqrt(self.rounds))
        rng = np.random.default_rng(seed)
        member = home[:, None] == np.arange(2)
        cones = member * heights[:, None]
        tops = cones.max(axis=0)
        # A point's weight depends only on the rate and on the visits to its cone. So tabulate each
        # cone's total weight, and its weighted total of heights, relative to its highest point.
        counts = np.arange(self.rounds)[:, None]
        weights = copies * np.exp(rates * counts * (heights - tops[home]))
        masses, rewards = weights @ member.astype(float), weights @ cones
        visits, earned = np.zeros((len(RATES), 16, 2), np.intp), np.zeros((len(RATES), 16))
        regrets, each_rate = np.empty((self.rounds, len(RATES))), np.arange(len(RATES))
        for regret in regrets:
            entry, totals = (each_rate[:, None, None], visits, np.arange(2)), visits * tops
            scale = np.exp(rates * (totals - totals.max(axis=-1, keepdims=True)))
            mass = masses[entry]
            scale /= np.vecdot(scale, mass)[..., None]
            at_first = rng.random(earned.shape) < scale[..., 0] * mass[..., 0]
            now = at_first[..., None] == np.arange(2)  # the cone goes to the other site
            earned += np.vecdot(scale * rewards[entry], now)
            visits += now
            regret[:] = (2 * self.beta * visits.max(axis=-1) - earned).mean(axis=1)
        return regrets[:, regrets[-1].argmin()]


class _Weighted:
    """Each run's own combination of the two cones, on a floor that is `floor` times -beta."""

    def __init__(self, cube: DodgingCone, weights: Floats, floor: int) -> None:
        self.cube, self.weights, self.floor = cube, weights, floor
        self.slopes = cube.lam * weights[..., None, :]

    def __call__(self, x: ArrayLike) -> Floats:
        return self._value(self.cube._at_distance(self.cube.distances(np.asarray(x, dtype=float))))

    def _value(self, heights: Floats) -> Floats:
        return (heights @ self.weights[..., None])[..., 0] - self.cube.beta * self.floor

    def with_slope(self, x: Floats) -> tuple[Floats, Floats]:
        cube, distances = self.cube, self.cube.distances(x)
        heights = cube._at_distance(distances)
        pull = np.sign(heights) * self.slopes / (distances + 1e-12)  # 0 off the cone
        return self._value(heights), pull @ cube.sites - (pull[..., :1] + pull[..., 1:]) * x

    def of_run(self, run: int) -> Surface:
        return _Weighted(self.cube, self.weights[run], self.floor)


class DodgingRules(CubeRules):
    """The rules of a `DodgingCone`, in which each run has its own rewards."""

    cube: DodgingCone

    def __init__(self, learner: CubeLearner, cube: DodgingCone, plan: Plan) -> None:
        super().__init__(learner, cube, plan)
        self.visits = np.zeros((plan.runs, 2))  # how often the cone has stood at each site
        self.leaders: list[Floats] = []

    def ask(self, t: int) -> ArrayLike:
        """Place round `t`'s cone by one answer of the learner, and then ask for the one to play."""
        rehearsed = self.dealer.accept(self.player.act(), t)
        self.now = np.eye(2)[self.cube.distances(rehearsed).argmax(axis=-1)]
        return super().ask(t)

    def functions(self, t: int) -> tuple[Surface, Surface]:
        self.visits = self.visits + self.now
        return _Weighted(self.cube, self.now, 1), _Weighted(self.cube, self.visits, t + 1)

    def played_at(self, t: int, action: Floats) -> None:
        best = self.total(self.cube.sites).max(axis=-1)
        self.leaders.append((t + 1 - best / self.cube.beta) / 2)

    def best(self, start: int, stop: int) -> Floats:
        block, self.leaders = self.leaders, []
        return np.array(block)
