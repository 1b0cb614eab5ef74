"""The ball algorithm: cover the contexts as they come, and keep a separate learner in each ball."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import ceil, log, sqrt
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..core import BasicLearner, Feedback, Floats, against
from ..core.game import Shown
from ..core.player import batched, started
from ..core.validate import fits
from ..vanilla import Exp3
from . import bounds
from .game import ContextualGame, check_options, checked_size, share
from .inner import AnytimeHedge, Exp3RTB, KernelBandit
from .problem import Shape


class Cover:
    """A cover of the contexts seen so far by balls in the sup norm, built greedily.

    Every context so far is within `radius` of a centre, and centres are more than `radius` apart.

    Parameters
    ----------
    radius : float
        The radius of every ball.
    dimension : int
        The number of coordinates of a context.

    Attributes
    ----------
    centres : array of shape (balls, dimension)
        The centres, from oldest to newest.

    Examples
    --------
    >>> cover = bb.lipschitz.Cover(radius=0.25, dimension=1)
    >>> [cover.ball_of(np.array([x])) for x in (0.1, 0.3, 0.9, 0.7)]
    [0, 0, 1, 1]
    """

    def __init__(self, radius: float, dimension: int) -> None:
        self.radius, self.centres = radius, np.empty((0, dimension))

    def ball_of(self, x: Floats) -> int:
        """Return the index of the centre nearest to the context `x` (the oldest, in a tie).

        If no centre is within `radius`, then `x` becomes a new centre.
        """
        distance = np.maximum.reduce(np.abs(self.centres - x).T, initial=0.0)
        if len(distance) and distance[nearest := distance.argmin()] <= self.radius:
            return int(nearest)
        self.centres = np.vstack([self.centres, x])
        return len(distance)


class BallLearner(ABC):
    """The base class of the ball algorithms. A subclass supplies `design`."""

    needs: ClassVar[Shown] = "bandit"

    @abstractmethod
    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        """Return the radius, the actions, and the learner of which each ball gets a copy.

        They are chosen for a game of `rounds` rounds, with contexts of this `dimension`.
        """

    def grid(self, rounds: int, dimension: int) -> Floats:
        """Return the actions on which it plays, in a game of these `rounds` and `dimension`."""
        return self.design(rounds, dimension)[1]

    def start(self, game: ContextualGame) -> None:
        game.require(self.needs)
        radius, _, inner = self.design(game.rounds, game.dimension)
        room_for_balls(game, radius)
        self.inner: BasicLearner = batched(inner, game)
        self.game, self.cover = game, Cover(radius, game.dimension)
        self.learners: list[BasicLearner] = []

    def act(self, x: Floats) -> ArrayLike:
        ball = self.cover.ball_of(x)
        if ball == len(self.learners):
            self.learners.append(started(self.inner, self.game))
        self.active = self.learners[ball]
        return self.active.act()

    def update(self, feedback: Feedback) -> None:
        self.active.update(feedback)


def room_for_balls(game: ContextualGame, radius: float) -> None:
    """Refuse a game in which the learners of all the balls might not fit in memory."""
    balls = bounds.most_balls(game.rounds, game.dimension, radius)
    fits(f"{balls:,} balls of radius {radius:g}", 3 * balls * game.runs * game.n_actions)


class Balls(BallLearner):
    """The ball algorithm, around any learner for the basic game.

    Contexts are covered by balls as they arrive, and each ball runs its own copy of `learner`. It
    needs whatever feedback `learner` needs, and it states no bound.

    Parameters
    ----------
    learner : learner
        A learner for the basic game. A ball's share of the rounds is not known in advance, so one
        that needs no horizon suits best.
    radius : float
        The radius of the balls in the sup norm, from 1e-6 to 1.
    actions : array of shape (N,)
        The increasing actions in [0, 1] among which `learner` chooses.

    References
    ----------
    Hazan and Megiddo (2007), "Online learning with prior knowledge".

    Cesa-Bianchi, Gaillard, Gentile and Gerchinovitz (2017), "Algorithmic chaining and the role of
    partial feedback in online nonparametric learning".

    Examples
    --------
    >>> learner = bb.lipschitz.Balls(bb.Exp3(anytime=True), radius=0.25, actions=[0.2, 0.5, 0.8])
    >>> result = bb.lipschitz.play(learner, bb.lipschitz.absolute(50), runs=2, checkpoints=1)
    >>> result.grid.tolist(), result.bound
    ([0.2, 0.5, 0.8], None)
    """

    def __init__(self, learner: BasicLearner, radius: float, actions: ArrayLike) -> None:
        check_options(radius=radius)
        self.chosen = radius, np.asarray(actions, dtype=float), learner

    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        return self.chosen


@dataclass
class _Tuned(BallLearner):
    """A ball algorithm whose default radius and rate are those of its theorem."""

    mult: float = 1.0
    radius: float | None = None
    assumes: ClassVar[Shape]
    theorem: ClassVar[staticmethod[[int, int, float, int], float]]

    def __post_init__(self) -> None:
        check_options(self.mult, radius=self.radius)

    def scale(self, rounds: int, root: int) -> tuple[float, int]:
        """Return the radius, T^(-1 / `root`) by default, and how many steps of it span [0, 1]."""
        radius = rounds ** (-1 / root) if self.radius is None else self.radius
        return radius, ceil(1 / radius - 1e-9)

    @abstractmethod
    def tuning(self, rounds: int, dimension: int) -> tuple[float, int]:
        """Return the radius and the number of actions, for this many `rounds` and `dimension`."""

    def guarantee(self, rounds: int, dimension: int) -> float:
        """Return the regret bound for `mult` = 1, `rounds` and `dimension`. It may exceed T."""
        size = checked_size(rounds, dimension)
        return self.theorem(*size, *self.tuning(*size))

    @against("policy")
    def bound(self, game: ContextualGame) -> float | None:
        covered = self.mult == 1 and game.losses_are(self.assumes)
        return self.guarantee(game.rounds, game.dimension) if covered else None


class ContextualExp3(_Tuned):
    """The ball algorithm with Exp3 in each ball, for bandit feedback.

    Each ball runs anytime Exp3 on N = max(2, ceil(1 / radius)) evenly spaced actions. For
    Lipschitz losses, T rounds and contexts of dimension d, the regret is of order T^((d+2)/(d+3)),
    apart from logarithms. The exact bound is `bounds.contextual_exp3`.

    Parameters
    ----------
    mult : float, default 1.0
        A positive factor on the theorem's learning rate. With any value but 1 there is no bound.
    radius : float, optional
        The radius of the balls in the sup norm, from 1e-6 to 1. The default is T^(-1/(d+3)).

    References
    ----------
    Cesa-Bianchi, Gaillard, Gentile and Gerchinovitz (2017), "Algorithmic chaining and the role of
    partial feedback in online nonparametric learning".
    This is its Algorithm 1.

    Examples
    --------
    >>> learner = bb.lipschitz.ContextualExp3(radius=0.25)
    >>> result = bb.lipschitz.play(learner, bb.lipschitz.absolute(50), runs=2, checkpoints=1)
    >>> result.grid.tolist()
    [0.125, 0.375, 0.625, 0.875]
    """

    colour, assumes, theorem = "blue", "lipschitz", staticmethod(bounds.contextual_exp3)
    bound = _Tuned.bound

    def tuning(self, rounds: int, dimension: int) -> tuple[float, int]:
        radius, steps = self.scale(rounds, dimension + 3)
        return radius, max(2, steps)

    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        radius, N = self.tuning(rounds, dimension)
        return radius, (np.arange(N) + 0.5) / N, Exp3(self.mult * sqrt(log(N) / N), anytime=True)


class ContextualKernel(_Tuned):
    """The ball algorithm with a kernel bandit in each ball, for bandit feedback and convex losses.

    Each ball plays on ceil(1 / radius) + 1 evenly spaced actions, and uses convexity to learn
    about other actions from the one played. For convex Lipschitz losses, T rounds and contexts of
    dimension d, the regret is of order T^((d+1)/(d+2)), apart from logarithms. The exact bound is
    `bounds.contextual_kernel`.

    Parameters
    ----------
    mult : float, default 1.0
        A positive factor on the theorem's learning rate. With any value but 1 there is no bound.
    radius : float, optional
        The radius of the balls in the sup norm, from 1e-6 to 1. The default is T^(-1/(d+2)).

    References
    ----------
    Cesa-Bianchi, Gaillard, Gentile and Gerchinovitz (2017), "Algorithmic chaining and the role of
    partial feedback in online nonparametric learning".

    Bubeck, Lee and Eldan (2017), "Kernel-based methods for bandit convex optimization".
    The learner in each ball is a simplified form of its method, for a grid on a line.

    Examples
    --------
    >>> learner = bb.lipschitz.ContextualKernel()
    >>> result = bb.lipschitz.play(learner, bb.lipschitz.absolute(64), runs=2, checkpoints=1)
    >>> result.grid.tolist()
    [0.0, 0.25, 0.5, 0.75, 1.0]
    """

    colour, assumes, theorem = "purple", "convex", staticmethod(bounds.contextual_kernel)
    bound = _Tuned.bound

    def tuning(self, rounds: int, dimension: int) -> tuple[float, int]:
        radius, steps = self.scale(rounds, dimension + 2)
        return radius, steps + 1

    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        radius, N = self.tuning(rounds, dimension)
        return radius, np.arange(N) / (N - 1), KernelBandit(self.mult)


class ContextualRTB(_Tuned):
    """The ball algorithm with Exp3-RTB in each ball, for one-sided feedback.

    It needs to see the loss of the action played and of every higher one, as a seller does who
    sets a reserve price in real-time bidding (RTB). For semi-Lipschitz losses, T rounds and
    contexts of dimension d, the regret is of order T^((d+1)/(d+2)), apart from logarithms. The
    exact bound is `bounds.contextual_rtb`. The game must have at least 3 rounds.

    Parameters
    ----------
    mult : float, default 1.0
        A positive factor on the theorem's learning rate. With any value but 1 there is no bound.
    radius : float, optional
        The radius of the balls in the sup norm, at least 1e-6 and below 1. It is also the spacing
        of the actions, and the probability set aside for the lowest action, which reveals every
        loss. The default is T^(-1/(d+2)).

    References
    ----------
    Cesa-Bianchi, Gaillard, Gentile and Gerchinovitz (2017), "Algorithmic chaining and the role of
    partial feedback in online nonparametric learning".
    The rate of regret is that of its Theorem 3.

    Examples
    --------
    >>> learner, problem = bb.lipschitz.ContextualRTB(radius=0.25), bb.lipschitz.auction(50)
    >>> bb.lipschitz.play(learner, problem, "one-sided", runs=2, checkpoints=1).grid.tolist()
    [0.0, 0.25, 0.5, 0.75]
    """

    colour, assumes, theorem = "orange", "semi-lipschitz", staticmethod(bounds.contextual_rtb)
    bound = _Tuned.bound
    needs = "one-sided"

    def tuning(self, rounds: int, dimension: int) -> tuple[float, int]:
        radius, steps = self.scale(rounds, dimension + 2)
        check_options(mix=share(rounds, radius))
        return radius, steps

    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        radius, N = self.tuning(rounds, dimension)
        return radius, radius * np.arange(N, dtype=float), Exp3RTB(mix=radius, mult=self.mult)


class ContextualHedge(_Tuned):
    """The ball algorithm with Hedge in each ball, for full information.

    Each ball runs anytime Hedge on ceil(1 / radius) + 1 evenly spaced actions. For Lipschitz
    losses, T rounds and contexts of dimension d, the regret is of order T^((d+1)/(d+2)), apart
    from logarithms. The exact bound is `bounds.contextual_hedge`.

    Parameters
    ----------
    mult : float, default 1.0
        A positive factor on the theorem's learning rate. With any value but 1 there is no bound.
    radius : float, optional
        The radius of the balls in the sup norm, from 1e-6 to 1. The default is T^(-1/(d+2)).

    See Also
    --------
    HierHedge : Has a better exponent for d > 0, with the same feedback.

    References
    ----------
    Hazan and Megiddo (2007), "Online learning with prior knowledge".

    Examples
    --------
    >>> learner, problem = bb.lipschitz.ContextualHedge(), bb.lipschitz.absolute(100)
    >>> result = bb.lipschitz.play(learner, problem, "full", runs=1, checkpoints=1)
    >>> round(result.bound), result.mean_regret < result.bound
    (63, True)
    """

    colour, assumes, theorem = "sky", "lipschitz", staticmethod(bounds.contextual_hedge)
    bound = _Tuned.bound
    needs = "full"

    def tuning(self, rounds: int, dimension: int) -> tuple[float, int]:
        radius, steps = self.scale(rounds, dimension + 2)
        return radius, steps + 1

    def design(self, rounds: int, dimension: int) -> tuple[float, Floats, BasicLearner]:
        radius, N = self.tuning(rounds, dimension)
        return radius, np.arange(N) / (N - 1), AnytimeHedge(self.mult)
