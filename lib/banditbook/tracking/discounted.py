"""The greedy rule with a fading memory, which is the usual rival of Fixed Share."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Literal

import numpy as np

from ..core import Feedback, Floats, Game, least
from ..core.validate import between


@dataclass
class Discounted:
    """Play the action whose discounted average loss is least, with an optional bonus for optimism.

    A loss that was seen `a` rounds ago has the weight (1 - 1 / memory)^a. An action's score is the
    weighted average of its losses, less `optimism` / sqrt(n), where n is the sum of their weights.
    The learner sees each action once, and then plays one with the least score. It has no bound
    against an adversary.

    Parameters
    ----------
    memory : float, default 100
        Roughly how many rounds the learner remembers. It must be at least 1. With full
        information, a memory of 1 follows the last round's winner.
    optimism : float, default 0
        The size of the bonus, which must not be negative. With bandit feedback it brings the
        learner back to neglected actions. With full information it changes nothing.
    ties : {"random", "first"}, default "random"
        Whether a tie is broken uniformly at random, or goes to the lowest-numbered action. With
        "first" the learner is deterministic.

    Notes
    -----
    With a positive `optimism` this is discounted UCB, with the logarithm in its bonus replaced by a
    constant. That logarithm is of the total weight, which tends to `memory`.

    References
    ----------
    Garivier and Moulines (2011), "On upper-confidence bound policies for switching bandit
    problems".

    Examples
    --------
    It follows a change quickly, and is always wrong when two actions take turns:

    >>> from banditbook.tracking import Discounted, Switching
    >>> change = Switching([[0, 1]] * 100 + [[1, 0]] * 100, switches=1, graph="full")
    >>> bb.play(Discounted(memory=10), change).mean_regret
    7.5
    >>> bb.play(Discounted(memory=10), [[0, 1], [1, 0]] * 100, "full").mean_regret
    99.5
    """

    memory: float = 100.0
    optimism: float = 0.0
    ties: Literal["random", "first"] = "random"
    colour = "orange"
    per_run = ("memory", "optimism", "discount")

    def __post_init__(self) -> None:
        between("memory", self.memory, 1, inf)
        between("optimism", self.optimism, 0, inf)
        if self.ties not in ("random", "first"):
            raise ValueError(f'ties must be "random" or "first"; got {self.ties!r}')

    def start(self, game: Game) -> None:
        game.require("bandit")
        self.discount = 1 - 1 / self.memory
        self.weight = game.zeros()
        self.average = game.zeros() - 1  # below any loss, so that each action is tried

    def act(self) -> Floats:
        return least(self.average - self.optimism / np.sqrt(self.weight + 1e-12), self.ties)

    def update(self, feedback: Feedback) -> None:
        seen = feedback.seen.astype(float)
        self.weight = self.discount * self.weight + seen
        surprise = feedback.seen_losses - seen * self.average
        self.average += surprise / np.maximum(self.weight, 1.0)
