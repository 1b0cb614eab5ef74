"""The greedy rule: the baseline that every method should be held against."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import Floats, Game, least


@dataclass
class Greedy:
    """Play the action whose average seen loss is least, after seeing each action once.

    It has no rate and does not explore, and a tie is broken at random. It uses every loss that the
    feedback reveals, so with full information it is `FollowTheLeader`. It has no bound: it often
    wins on steady losses, and its regret is linear when they turn.

    It plays in every setting. In a team, each agent averages what it and its sources saw. With
    delays, it averages the losses that have arrived. On sets and paths it is
    `bb.linear.GreedySet`, with contexts `bb.lipschitz.ContextualGreedy`, and on the cube
    `bb.thompson.GreedyOnCube`. In a `Linear` game it ignores the features.

    Examples
    --------
    >>> steady = bb.vanilla.constant(1000, 2)
    >>> bb.play(bb.Greedy(), steady).mean_regret < 2
    True
    >>> turning = [[0.0, 0.6]] * 400 + [[1.0, 0.0]] * 600
    >>> bb.play(bb.Greedy(), turning).mean_regret > 350
    True
    """

    colour = "ink"
    baseline = "greedy"

    def start(self, game: Game) -> None:
        self.total, self.count = game.zeros(), game.zeros()
        # Without a self-loop, the way to see an action is to play one that points to it.
        self.graph = game.fixed_graph if game.missing_loop else None

    def act(self) -> Floats:
        counts = self.count.ravel("F")
        if counts.item(counts.argmin()) >= 1:  # all have been seen; `min` is a slower call
            return least(self.total / self.count)
        unseen = self.count == 0
        reveals_more = unseen if self.graph is None else unseen @ self.graph.T
        return least(self.total / np.maximum(self.count, 1) - 2 * reveals_more)

    def update(self, feedback: Any) -> None:
        self.total += feedback.seen_losses
        self.count += feedback.seen
