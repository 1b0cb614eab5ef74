"""Two learners for the stochastic bandit that test the actions in turn, and then discard some.

They have no `bound` method, because their theorems depend on the mean losses, which a learner is
not told. The formulas are in `bounds`.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import log

import numpy as np

from ..core import Feedback, Floats, Game, least, one_hot
from ..core.validate import LARGEST_RATE, between, whole
from . import bounds


@dataclass
class ExploreThenCommit:
    """Try every action equally often, and then keep to the one that lost least.

    It plays the actions in order during the test, and gives a tie to the lowest-numbered action. It
    assumes independent losses with fixed means, as in `bb.Stochastic`. It states no bound: see
    `bounds.explore_then_commit`.

    Parameters
    ----------
    trials : int, optional
        How often each action is tried, at least once. The default is `bounds.trials_for(T)`, which
        makes the pseudo-regret grow no faster than T^(2/3), whatever the gaps.

    References
    ----------
    Lattimore and Szepesvári (2020), "Bandit Algorithms".

    Examples
    --------
    >>> learner = bb.leaders.ExploreThenCommit(trials=2)
    >>> bb.play(learner, [[0.6, 0.2]] * 7, runs=1).actions[0].tolist()
    [0, 1, 0, 1, 1, 1, 1]
    """

    trials: int | None = None
    colour = "olive"

    def __post_init__(self) -> None:
        if self.trials is not None:
            whole("trials", self.trials, least=1)

    def start(self, game: Game) -> None:
        game.require("bandit")
        self.N, m = game.n_actions, self.trials or bounds.trials_for(game.rounds)
        self.left = int(m) * self.N  # the rounds of the test that are still to come
        self.total, self.plays = game.zeros(), game.zeros()

    def act(self) -> Floats:
        return least(self.plays if self.left else self.total, "first")

    def update(self, feedback: Feedback) -> None:
        if self.left:  # after the test, its opinion is fixed
            played = one_hot(feedback.action, self.N)
            self.total += played * feedback.paid[:, None]
            self.plays += played
            self.left -= 1


@dataclass
class SuccessiveElimination:
    """Play the surviving actions in turn, and drop each one as soon as it is clearly behind.

    After n sweeps through the survivors, it drops every action whose average loss exceeds the least
    survivor's by more than the margin sqrt(c ln T / n). It assumes independent losses with fixed
    means, as in `bb.Stochastic`. It states no bound: see `bounds.elimination`.

    Parameters
    ----------
    c : float, default 2
        The constant in the margin, at least 0. A smaller value drops actions sooner, and is more
        likely to drop the best one. `bounds.elimination` applies at 2.

    References
    ----------
    Even-Dar, Mannor and Mansour (2006), "Action elimination and stopping conditions for the
    multi-armed bandit and reinforcement learning problems".

    Examples
    --------
    The margin sqrt(2 ln 100 / n) first falls below the gap of 1 after ten sweeps:

    >>> result = bb.play(bb.leaders.SuccessiveElimination(), [[1.0, 0.0]] * 100)
    >>> round(result.mean_regret)
    10
    """

    c: float = 2.0
    colour, round_cost = "sky", 2

    def __post_init__(self) -> None:
        between("c", self.c, 0, LARGEST_RATE)

    def start(self, game: Game) -> None:
        game.require("bandit")
        self.N, self.evidence = game.n_actions, self.c * log(game.rounds)
        self.total, self.plays = game.zeros(), game.zeros()
        self.dropped = game.zeros()  # infinite for an action that has been dropped

    def act(self) -> Floats:
        return least(self.plays + self.dropped, "first")

    def update(self, feedback: Feedback) -> None:
        played = one_hot(feedback.action, self.N)
        self.total += played * feedback.paid[:, None]
        self.plays += played
        n = self.plays.max(axis=-1, keepdims=True)
        swept = (self.plays + self.dropped >= n).all(axis=-1, keepdims=True)
        average = self.total / n + self.dropped
        behind = average - average.min(axis=-1, keepdims=True)
        self.dropped[swept & (behind > np.sqrt(self.evidence / n))] = np.inf
