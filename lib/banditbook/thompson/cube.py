"""Thompson sampling on [0, 1]^d: exactly on a grid, or approximately on the whole cube."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..core import Floats, Game, one_hot, play
from ..core.game import WrongSetting
from ..core.plan import Seed
from ..core.validate import fits, numeric, whole
from .cube_game import CubeDealer, CubeFeedback, CubeGame, CubeLearner, CubeResult, CubeSetting
from .optimisers import SCREENED, Optimiser, climb, highest
from .processes import Matern, SquaredExponential
from .rewards import positive
from .sampling import ThompsonBase, rounds_left
from .surfaces import NOTHING, Sum, Surface, Waves, fourier_features


@dataclass
class GridThompson(ThompsonBase):
    """Thompson sampling with a Gaussian process as its prior, on a finite set of points.

    It plays a table of losses with `graph="full"`, in which action i is the point `points[i]`. Its
    samples are exact. It states no bound, since that depends on how smooth the rewards are: see
    `bounds.gaussian_prior`.

    Parameters
    ----------
    points : (N, d) array
        The point of each action. There may be at most 4,225, unless the prior is a `Matern` and the
        points are increasing and in one dimension.
    prior : Matern or SquaredExponential, default Matern()
        The law of one round's imagined rewards.
    beta : float, default 1.0
        The largest size of a reward. The learner reads each loss as the reward beta (1 - 2 loss).

    See Also
    --------
    FourierThompson : Plays on the whole cube.

    References
    ----------
    Terenin and Negrea (2025), "Bayesian algorithms for adversarial online learning: from finite to
    infinite action spaces".

    Examples
    --------
    >>> points = bb.thompson.grid(33)
    >>> losses = bb.thompson.Zigzag(100).losses(points)
    >>> result = bb.play(bb.thompson.GridThompson(points), losses, "full")
    >>> result.mean_regret < 15 < bb.play(bb.FollowTheLeader(), losses, "full").mean_regret
    True
    """

    points: Floats
    prior: Matern = field(default_factory=Matern)
    beta: float = 1.0
    colour, samples = "indigo", True

    def start(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise WrongSetting(
                "its actions are a grid's points: use bb.play on adversary.losses(points)"
            )
        super().start(game)
        if np.ndim(self.points) != 2 or len(self.points) != game.n_actions:
            raise ValueError(f"points must have a row for each of the {game.n_actions} actions")
        positive("beta", self.beta)
        self.sampler, self.stock = self.prior.on_points(np.asarray(self.points)), list[Floats]()
        self.round_cost = 2 + game.n_actions / 25

    def act(self) -> Floats:
        if not self.stock:  # samples do not depend on the game, so draw many at a time
            rounds = min(self.n, 1 + 50_000 // self.Y.size)
            self.stock = np.split(self.sampler(self.rng, rounds * len(self.Y)), rounds)
        imagined = self.beta * self.Y + sqrt(self.n) * self.stock.pop()
        return one_hot(imagined.argmax(axis=-1), len(self.points))


def _require_cube(game: object) -> None:
    if not isinstance(game, CubeGame):
        raise WrongSetting(
            "its actions are points of the cube: use a setting such as thompson.Cube"
        )


@dataclass
class FourierThompson:
    """Thompson sampling on the whole cube, with a prior made of random waves.

    In each round it draws a random function for the rewards still to come, adds the total reward
    so far, and plays the highest point that it finds. It keeps the totals at a pool of points, and
    climbs from the best of those and from the last point that it played. The sample and the search
    are both approximate, so it states no bound.

    Parameters
    ----------
    prior : Matern or SquaredExponential, optional
        The law of one round's imagined rewards. The default is
        `SquaredExponential(beta, sqrt(d) / 8)`, where beta is the game's largest size of a reward.
    features : int, default 64
        The number of waves. Their frequencies are drawn once, and their amplitudes in every round.
    optimiser : function, optional
        A search that takes the place of the climb, such as `multistart_lbfgs`. It is called for
        each run as `optimiser(f, rng, starts)`, where `f` maps (m, d) points to their imagined
        total rewards and `starts` is (n, d). It returns one point.
    pool : int or (n, d) array, default 1024
        The points at which the learner keeps its total rewards: a number of random points for
        each run, or the points themselves.
    starts : int, default 8
        The climb starts from this many of the pool's best points, and from the last point played.
    steps : int, default 20
        The number of steps in each climb. With 0 it plays the best point of the pool and calls no
        optimiser, and its time is linear in the rounds whatever the rewards.

    See Also
    --------
    Cube : The game that it plays.
    GreedyOnCube : The same search with no prior.
    GridThompson : Samples exactly, on a finite set of points.

    References
    ----------
    Terenin and Negrea (2025), "Bayesian algorithms for adversarial online learning: from finite to
    infinite action spaces".

    Rahimi and Recht (2007), "Random features for large-scale kernel machines".

    Examples
    --------
    >>> peak = bb.thompson.FixedPeak(rounds=30, dimension=2)
    >>> result = bb.play(bb.thompson.FourierThompson(), peak, runs=2)
    >>> result.points[:, -1].round(1)
    array([[0.5, 0.5],
           [0.5, 0.5]])
    """

    prior: Matern | None = None
    features: int = 64
    optimiser: Optimiser | None = None
    pool: int | ArrayLike = SCREENED
    starts: int = 8
    steps: int = 20
    colour = "indigo"

    def __post_init__(self) -> None:
        whole("features", self.features)
        self._check_search()

    def _check_search(self) -> None:
        whole("starts", self.starts)
        self.round_cost = 0.1 + whole("steps", self.steps, least=0) / 20

    def start(self, game: CubeGame) -> None:
        """Draw each run's pool and frequencies for `game`."""
        self.belief, self.points = self._prepared(game)
        self.rng, self.left = game.rng, game.rounds
        self.total: Surface = NOTHING
        draw = partial(self.belief.frequencies, self.rng, self.features, game.dimension)
        self.omega = np.array([draw() for _ in range(game.runs)])
        # Every round reads the waves' values on the whole pool. When those values only choose the
        # starts of a climb, single precision is enough, and halves the memory to be read.
        precision = np.float32 if self.steps else np.float64
        self.waves = np.empty((*self.points.shape[:2], 2 * self.features), precision)
        for run in range(game.runs):
            self.waves[run] = fourier_features(self.points[run], self.omega[run])
        self.Y, self.last = np.zeros(self.points.shape[:2]), self.points[:, :1]

    def act(self) -> Floats:
        """Return a point for each run, as a (runs, d) array."""
        size = self.belief.sigma * sqrt(rounds_left(self.left) / self.features)
        normals = self.rng.normal(size=(len(self.Y), 2 * self.features))
        on_pool = self.Y + size * self._sample_on_pool(normals)
        if not self.steps:
            return highest(self.points, on_pool, 1)[:, 0]
        amplitudes = size * normals
        future = Waves(self.omega, amplitudes[:, : self.features], amplitudes[:, self.features :])
        starts = np.concatenate([highest(self.points, on_pool, self.starts), self.last], axis=1)
        return self.maximiser(Sum(self.total, future), starts)

    def update(self, feedback: CubeFeedback) -> None:
        """Add the reward in `feedback` to the pool's totals, and keep its total for the climb."""
        self.Y += feedback.reward(self.points)
        self.total, self.last, self.left = feedback.total, feedback.action[:, None], self.left - 1

    def maximiser(self, imagined: Surface, starts: Floats) -> Floats:
        """Return each run's highest point of `imagined` that the search finds from `starts`.

        `imagined` gives total rewards, `starts` is (runs, n, d), and the answer is (runs, d).
        """
        if self.optimiser is None:
            return climb(imagined, starts, self.steps)
        found = (self.optimiser(imagined.of_run(k), self.rng, x) for k, x in enumerate(starts))
        return np.array(list(found))

    def _sample_on_pool(self, amplitudes: Floats) -> Floats:
        """Return each run's sum of waves with these amplitudes, at every point of its pool."""
        column = amplitudes.astype(self.waves.dtype)[..., None]
        return (self.waves @ column)[..., 0].astype(float)

    def _prepared(self, game: CubeGame) -> tuple[Matern, Floats]:
        """Return the prior and each run's pool. A random pool is drawn from a separate stream."""
        _require_cube(game)
        d, counted = game.dimension, np.ndim(self.pool) == 0
        size = whole("pool", self.pool) if counted else len(numeric("pool", self.pool))
        fits(
            f"{game.runs:,} runs of a pool of {size:,} points",
            game.runs * size * (d + 5 * self.features),
        )
        if counted:
            pool = game.rng.spawn(1)[0].random((game.runs, size, d))
        else:
            pool = np.tile(CubeDealer.points_of("pool", self.pool, (size, d)), (game.runs, 1, 1))
        return self.prior or SquaredExponential(game.beta, sqrt(d) / 8), pool


@dataclass
class GreedyOnCube(FourierThompson):
    """Follow the leader on the whole cube: `FourierThompson` with its prior switched off.

    It plays the highest point that the pool and the climb find for the total reward so far. Ties
    within the pool go to its earliest point. It is a baseline with no bound: it soon finds a peak
    that stays in place, but `Zigzag` makes its regret linear.

    Parameters
    ----------
    optimiser : function, optional
        A search that takes the place of the climb, as for `FourierThompson`.
    pool : int or (n, d) array, default 1024
        The points at which the learner keeps its total rewards: a number of random points for
        each run, or the points themselves.
    starts : int, default 8
        The climb starts from this many of the pool's best points, and from the last point played.
    steps : int, default 20
        The number of steps in each climb. With 0 it plays the best point of the pool.

    See Also
    --------
    FourierThompson : Adds an imagined future to the total before it searches.

    Examples
    --------
    >>> result = bb.play(bb.thompson.GreedyOnCube(), bb.thompson.FixedPeak(10, 2), runs=1)
    >>> result.points[0, -1].round(2)
    array([0.5, 0.5])
    """

    prior: None = field(default=None, init=False, repr=False)
    features: int = field(default=0, init=False, repr=False)
    colour = "olive"

    def __post_init__(self) -> None:
        self._check_search()

    def start(self, game: CubeGame) -> None:
        """Draw each run's pool for `game`."""
        super().start(game)
        self.searched_at: int | None = None

    def act(self) -> Floats:
        """Return the leader that the search finds in each run, as a (runs, d) array."""
        # An adaptive adversary asks twice in a round, and the climb would end in the same place.
        if self.searched_at != self.left or self.optimiser is not None:
            self.leader, self.searched_at = self._search(), self.left
        return self.leader.copy()

    def _search(self) -> Floats:
        # Ties are common without a prior, and `highest` breaks them differently on each processor.
        order = np.argsort(-self.Y, axis=1, kind="stable")[:, : self.starts, None]
        leaders = np.take_along_axis(self.points, order, axis=1)
        if not self.steps:
            return leaders[:, 0]
        return self.maximiser(self.total, np.concatenate([leaders, self.last], axis=1))


class UniformOnCube:
    """Play a uniformly random point of the cube in every round.

    It is a baseline, which ignores its feedback.

    Examples
    --------
    >>> result = bb.play(bb.thompson.UniformOnCube(), bb.thompson.FixedPeak(20, 2), runs=4)
    >>> result.points.shape, result.mean_regret > 15
    ((4, 20, 2), True)
    """

    colour, round_cost = "grey", 0.1

    def start(self, game: CubeGame) -> None:
        _require_cube(game)
        self.game = game

    def act(self) -> Floats:
        return self.game.rng.random(self.game.axes)

    def update(self, feedback: CubeFeedback) -> None:
        """Ignore `feedback`."""


def cube_rivals(prior: Matern | None = None) -> dict[str, CubeLearner]:
    return {"Thompson sampling": FourierThompson(prior), "uniform play": UniformOnCube()}


def cube_baselines() -> dict[str, CubeLearner]:
    return {"greedy": GreedyOnCube(), "uniform play": UniformOnCube()}


def play_on_cube(
    learner: CubeLearner, adversary: CubeSetting, runs: int = 1, seed: Seed = 0
) -> CubeResult:
    """Play a learner on the whole cube: `bb.play`, with one run by default.

    Parameters
    ----------
    learner : learner on the cube
        For example `FourierThompson()`.
    adversary : setting on the cube
        For example a `Cube`, an `AdaptiveCube` or `Cones`.
    runs : int, default 1
        The number of independent runs.
    seed : int, numpy.random.Generator or None, default 0
        As for `bb.play`.

    Returns
    -------
    CubeResult
        A `Result`, whose regret is in units of loss: `reward_regret` converts it. It adds `points`,
        of shape (runs, T, d), and `exact`, which is false if the regret is only a lower estimate.

    Examples
    --------
    >>> result = bb.thompson.play_on_cube(bb.thompson.FourierThompson(), bb.thompson.Cones(10, 3))
    >>> result.points.shape, result.exact
    ((1, 10, 3), True)
    """
    return play(learner, adversary, None, runs, seed)
