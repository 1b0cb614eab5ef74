"""Simulated rewards on the cube, each a setting. They lie within ±beta and are lam-Lipschitz."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..core import Floats, Instance, Ints, Plan
from ..core.patterns import Pattern
from ..core.units import InRewards
from ..core.validate import fits, table_shape, whole
from . import bounds
from .controls import control_regrets, grouped
from .cube import cube_baselines, cube_rivals
from .cube_game import CubeLearner, CubeRules, CubeSetting
from .cube_search import refute, search
from .processes import SquaredExponential
from .rewards import positive, to_losses
from .surfaces import Plain, Surface


@dataclass(frozen=True)
class CubeAdversary(CubeSetting):
    """A setting whose rewards are linear combinations of a fixed set of shapes.

    The total of many rounds is another such combination, and costs no more to evaluate than one
    round.
    """

    rounds: int
    dimension: int = 1
    beta: float = 1.0
    lam: float = 8.0

    def __post_init__(self) -> None:
        whole("the number of rounds", self.rounds)
        whole("dimension", self.dimension)
        if positive("lam", self.lam) < 2 * positive("beta", self.beta):
            raise ValueError(
                "these adversaries need lam >= 2 beta, so that a reward can change sign"
            )

    @abstractmethod
    def coefficients(self) -> Iterator[Floats]:
        """Yield each round's weights on the shapes."""

    @abstractmethod
    def value(self, coefficients: Floats, x: Floats) -> Floats:
        """Return the rewards at the (m, d) points `x` when the shapes have these `coefficients`."""

    @abstractmethod
    def peaks(self, coefficients: Floats) -> Floats:
        """Return a few points that include a maximiser for these `coefficients`.

        The referee measures regret against them. The learner never sees them.
        """

    def function(self, coefficients: Floats) -> Surface:
        """Return the reward function that has these `coefficients`."""
        return Plain(partial(self.value, coefficients))

    def rules(self, learner: CubeLearner, plan: Plan) -> CubeRules:
        """Return a game for `learner`, with the runs and the seed of `plan`."""
        return ShapeRules(learner, self, plan)

    def rivals(self) -> dict[str, CubeLearner]:
        """Return Thompson sampling, with a prior tuned to `beta` and `lam`, and uniform play."""
        return cube_rivals(SquaredExponential(self.beta, self.beta / self.lam))

    def baselines(self) -> dict[str, CubeLearner]:
        """Return `GreedyOnCube` and `UniformOnCube`, by name."""
        return cube_baselines()

    def instances(self, rounds: int, seed: int) -> Iterator[Instance]:
        """Yield the book's hard cases in this dimension, with these `rounds` and this `seed`."""
        size = rounds, self.dimension, self.beta, self.lam
        yield Instance("a fixed peak", FixedPeak(*size, seed))
        yield Instance("a cone that hops between two places", HoppingCone(*size, seed))
        yield Instance("a slope that tips to and fro", Zigzag(*size))
        if (cones := Cones(*size, seed)).per_axis ** self.dimension <= 10**4:
            yield Instance("cones, up or down by a coin", cones)

    def case_for(self, pattern: Pattern) -> CubeAdversary | None:
        """Return a steady `pattern` with a perfect contender as a slope across the cube.

        Rounds on the cube are expensive, so other patterns get no case. `instances` has rewards
        that change, and with full information the level of the losses hardly matters.
        """
        first, last = pattern.first[0], pattern.last[0]
        if not pattern.steady or min(first, last) > 0:
            return None
        return _FixedSlope(pattern.rounds, self.dimension, self.beta, self.lam, first - last)

    def losses(self, points: Floats) -> Floats:
        """Return the game on the (N, d) `points` alone, as a (T, N) table of losses."""
        table_shape(self.rounds, len(points))
        if np.ndim(points) != 2 or points.shape[1] != self.dimension:
            raise ValueError(f"points must have {self.dimension} coordinates in each row")
        return to_losses(
            [self.value(weights, points) for weights in self.coefficients()], self.beta
        )


class ShapeRules(CubeRules):
    """The rules of a `CubeAdversary`, whose best point is known in every round."""

    cube: CubeAdversary

    def __init__(self, learner: CubeLearner, cube: CubeAdversary, plan: Plan) -> None:
        super().__init__(learner, cube, plan)
        self.upcoming, self.totals = cube.coefficients(), np.zeros(1)
        self.leaders: list[float] = []

    def functions(self, t: int) -> tuple[Surface, Surface]:
        now = next(self.upcoming)
        self.totals = self.totals + now
        return self.cube.function(now), self.cube.function(self.totals)

    def played_at(self, t: int, action: Floats) -> None:
        cube, peaks = self.cube, self.cube.peaks(self.totals)
        self.leaders.append((t + 1 - self.total(peaks).max() / cube.beta) / 2)
        if t + 1 == cube.rounds:
            claim, found = f"{type(cube).__name__}.peaks()", search(self.total, action)[None]
            refute(claim, self.total, peaks, found, cube.beta * cube.rounds)

    def best(self, start: int, stop: int) -> Floats:
        block, self.leaders = self.leaders, []
        return np.array(block)


class Zigzag(CubeAdversary):
    """A slope that tips the other way in every round, so that the leader always loses.

    The reward is lam (x[0] - 1/2), clipped to ±beta, times 1/2, -1, 1, -1, ... in successive
    rounds.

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

    Examples
    --------
    >>> bb.thompson.Zigzag(3).losses(np.array([[0.0], [1.0]]))
    array([[0.75, 0.25],
           [0.  , 1.  ],
           [1.  , 0.  ]])
    """

    def coefficients(self) -> Iterator[Floats]:
        return (np.array([(-1.0) ** t if t else 0.5]) for t in range(self.rounds))

    def value(self, coefficients: Floats, x: Floats) -> Floats:
        return coefficients[0] * np.clip(self.lam * (x[:, 0] - 0.5), -self.beta, self.beta)

    def peaks(self, coefficients: Floats) -> Floats:
        return np.array([[0.0], [1.0]]).repeat(self.dimension, axis=1)


@dataclass(frozen=True)
class _FixedSlope(Zigzag):
    """The slope of `Zigzag`, times the same `tilt` in every round."""

    tilt: float = 1.0

    def coefficients(self) -> Iterator[Floats]:
        return (np.array([self.tilt]) for _ in range(self.rounds))


class Hills(CubeAdversary):
    """Rewards made of a floor at -beta and cones of slope lam that rise from it to beta.

    There is a coefficient for each cone, and a last one for the floor.
    """

    @cached_property
    @abstractmethod
    def sites(self) -> Floats:
        """The cones' centres, one in each row."""

    def distances(self, x: Floats) -> Floats:
        """Return the distance from the (..., d) points `x` to each site, along a last axis."""
        offset = x[..., None, :] - self.sites
        return np.sqrt(np.vecdot(offset, offset))

    def _heights(self, x: Floats) -> Floats:
        """Return each cone's height above the floor at the points `x`, as an (m, cones) array."""
        return self._at_distance(self.distances(x))

    def _at_distance(self, distances: Floats) -> Floats:
        """Return a cone's height above the floor at these distances from its site."""
        return np.maximum(2 * self.beta - self.lam * distances, 0)

    def _grouped(self, heights: Floats, home: Ints) -> tuple[Floats, Floats, Ints]:
        """Group points of one `home` cone and similar `heights`: the heights, sizes and cones."""
        if ((heights > 1e-9).sum(axis=1) > 1).any():
            raise ValueError("points can be grouped only if the cones are apart: raise lam")
        groups = {k: grouped(heights[home == k, k]) for k in np.unique(home)}
        means, sizes = map(np.concatenate, zip(*groups.values(), strict=True))
        return means, sizes, np.repeat(list(groups), [len(one) for one, _ in groups.values()])

    def value(self, coefficients: Floats, x: Floats) -> Floats:
        return self._heights(x) @ coefficients[:-1] - self.beta * coefficients[-1]

    def peaks(self, coefficients: Floats) -> Floats:
        return self.sites

    def controls(self, points: Floats, seed: int = 0) -> dict[str, Floats]:
        """Return `control_regrets` for learners confined to the (N, d) `points`.

        Each curve is in units of reward, and is measured against the best point of the whole cube.
        To save time, points of similar height on one cone are grouped. `seed` seeds the controls'
        noise.
        """
        weights = np.array(list(self.coefficients()))
        on_cones = self._heights(points)
        heights, copies, home = self._grouped(on_cones, on_cones.argmax(axis=1))
        table = weights[:, home] * heights
        best = 2 * weights[:, :-1].cumsum(axis=0).max(axis=1) - weights[:, -1].cumsum()
        regrets = control_regrets(table / self.beta - 1, best, copies, seed)
        return {name: self.beta * regret for name, regret in regrets.items()}

    def best_hedge(self, points: Floats, seed: int = 0) -> Floats:
        """Return the curve "best Hedge" of `controls(points, seed)`."""
        return self.controls(points, seed)["best Hedge"]


@dataclass(frozen=True)
class FixedPeak(Hills):
    """The same reward in every round: one cone that rises from a floor at -beta to beta.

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
    seed : int, optional
        Draws a random position for the peak. By default the peak is in the middle of the cube.

    Examples
    --------
    >>> bb.thompson.FixedPeak(1).losses(np.array([[0.5], [0.625], [1.0]]))
    array([[0. , 0.5, 1. ]])
    """

    seed: int | None = None

    @cached_property
    def sites(self) -> Floats:
        middle = np.full((1, self.dimension), 0.5)
        return (
            middle if self.seed is None else np.random.default_rng(self.seed).random(middle.shape)
        )

    def coefficients(self) -> Iterator[Floats]:
        return (np.ones(2) for _ in range(self.rounds))


@dataclass(frozen=True)
class HoppingCone(Hills):
    """A cone that hops between two random sites, half the cube apart along every axis.

    The cone rises from a floor at -beta to beta. In the first round it is only half as high, so the
    leader is always at the wrong site. The two cones do not overlap if lam >= 8 beta / sqrt(d).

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

    Examples
    --------
    >>> cone = bb.thompson.HoppingCone(3, dimension=2)
    >>> cone.losses(cone.sites)
    array([[0.5, 1. ],
           [1. , 0. ],
           [0. , 1. ]])
    """

    seed: int = 0

    @cached_property
    def sites(self) -> Floats:
        return (
            np.random.default_rng(self.seed).random(self.dimension) + np.array([[0], [0.5]])
        ) % 1

    def coefficients(self) -> Iterator[Floats]:
        return (np.array([1 - t % 2 if t else 0.5, t % 2, 1]) for t in range(self.rounds))


@dataclass(frozen=True)
class Cones(CubeAdversary):
    """Separate cones on a square grid, each pointing up or down by a fair coin in every round.

    The tips are 2 beta / lam apart and have rewards of ±beta. Between the cones the reward is 0.
    The adversary is equalizing: averaged over the coins, every learner has the same regret.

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
        Draws the coins, which are the same for all runs.

    Examples
    --------
    >>> cones = bb.thompson.Cones(100, dimension=2)
    >>> cones.count, round(cones.expected_regret, 1)
    (25, 19.6)
    """

    seed: int = 0

    @property
    def per_axis(self) -> int:
        """The number of cones along each axis."""
        return 1 + int(self.lam / (2 * self.beta) + 1e-9)

    @property
    def count(self) -> int:
        """The number of cones."""
        fits(f"{self.per_axis}^{self.dimension} cones", 8 * self.per_axis**self.dimension)
        return self.per_axis**self.dimension

    @property
    def centres(self) -> Floats:
        """The tip of each cone, one in each row."""
        return self._tips(np.arange(self.count))

    def _tips(self, cones: Ints) -> Floats:
        places = np.unravel_index(cones, (self.per_axis,) * self.dimension)
        return np.array(places, dtype=float).T * (2 * self.beta / self.lam)

    @property
    def expected_regret(self) -> float:
        """The exact regret of every learner, averaged over the coins, in units of reward."""
        cones = self.per_axis**self.dimension
        return InRewards(self.beta * bounds.fair_signs_regret(self.rounds, cones, True))

    def coefficients(self) -> Iterator[Floats]:
        rng, count = np.random.default_rng(self.seed), self.count
        return (2.0 * rng.integers(2, size=count) - 1 for _ in range(self.rounds))

    def value(self, coefficients: Floats, x: Floats) -> Floats:
        spacing = 2 * self.beta / self.lam
        nearest = np.rint(x / spacing).clip(0.0, self.per_axis - 1.0)
        # numpy multiplies by a vector much faster than it sums along short rows.
        squared_distance = np.square(x - nearest * spacing) @ np.ones(self.dimension)
        height = self.beta - self.lam * np.sqrt(squared_distance)
        cone = nearest @ float(self.per_axis) ** np.arange(self.dimension)[::-1]  # as in `centres`
        return coefficients[cone.astype(np.intp)] * np.maximum(height, 0)

    def peaks(self, coefficients: Floats) -> Floats:
        """Return the tips with the 64 largest `coefficients`, and a point between the cones.

        A random search would miss the tips. The last point is best if every cone points down.
        """
        best = np.argpartition(-coefficients, min(64, len(coefficients) - 1))[:64]
        return np.vstack([self._tips(best), np.full(self.dimension, self.beta / self.lam)])


class RankedCones(Cones):
    """The cones of `Cones`, with signs that punish the leader.

    In each round the cones are ranked by total reward, best first, and get the signs -, +, -, +,
    ... This adversary is not equalizing, so it has no `expected_regret`.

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
        It has no effect, since the signs are not random.

    Examples
    --------
    >>> cones = bb.thompson.RankedCones(2, lam=4)
    >>> cones.losses(cones.centres)
    array([[1., 0., 1.],
           [0., 1., 1.]])
    """

    def coefficients(self) -> Iterator[Floats]:
        totals = np.zeros(self.count)
        for _ in range(self.rounds):
            signs = np.empty_like(totals)
            signs[np.argsort(-totals, kind="stable")] = np.resize([-1.0, 1.0], len(totals))
            totals += signs
            yield signs

    @property
    def expected_regret(self) -> float:
        raise AttributeError("ranked cones are not equalizing: the regret depends on the learner")


def notch(rounds: int, points: Floats, beta: float = 1.0, lam: float = 8.0) -> Floats:
    """Make a table of losses in which a pit is dug at the leader in every round.

    The reward is -beta at the point with the highest total so far, and rises from there with slope
    lam until it reaches beta. Ties go to the first point.

    Parameters
    ----------
    rounds : int
        The number of rounds.
    points : (N, d) array
        The point of each action.
    beta : float, default 1.0
        The largest size of a reward.
    lam : float, default 8.0
        The slope of the pit, in reward per unit of distance.

    Returns
    -------
    (rounds, N) array
        Losses in [0, 1], for `bb.play`.

    Examples
    --------
    >>> bb.thompson.notch(2, bb.thompson.grid(3))
    array([[1., 0., 0.],
           [0., 1., 0.]])
    """
    rewards, totals = np.empty(table_shape(rounds, len(points))), np.zeros(len(points))
    for row in rewards:
        distance = np.linalg.norm(points - points[totals.argmax()], axis=1)
        row[:] = np.minimum(beta, positive("lam", lam) * distance - beta)
        totals += row
    return to_losses(rewards, beta)
