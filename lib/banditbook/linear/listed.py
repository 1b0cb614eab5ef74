"""An adapter that lets any learner of N actions play sets, by treating each set as an action."""

from __future__ import annotations

from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from ..core import Floats, Learner, Unplayable, against
from ..core.arrays import read_only
from ..core.dealer import DiscreteDealer
from ..core.feedback import NAMED
from ..core.game import Shown, require_methods
from ..core.player import adapter_for
from ..core.validate import whole
from .exp2 import LinearGame
from .set_game import SetFeedback, SetGame


@dataclass
class Listed:
    """List every set of an `MSets` or `Paths` game, and let a learner of N actions choose one.

    The inner learner plays a `Linear` game, whose features say which items each set holds. It sees
    a set's loss divided by m, the size of the largest set, so that losses lie in [0, 1]. Unless
    information is full, it sees only the total of the set that it played. The bound is m times the
    inner learner's bound.

    Parameters
    ----------
    learner : learner
        Any learner of the basic game or of `Linear`, such as `bb.Exp3()` or `Exp2()`.
    limit : int, default 2000
        The most sets to list. A game with more sets is refused with `Unplayable`.

    Examples
    --------
    Exp3 chooses among the six pairs of four items:

    >>> menu = bb.linear.MSets([[0.1, 0.9, 0.2, 0.8]] * 100, m=2, feedback="bandit")
    >>> result = bb.play(bb.linear.Listed(bb.Exp3()), menu, runs=4)
    >>> round(result.bound), round(2 * bb.vanilla.bounds.exp3(100, 6))
    (93, 93)
    """

    learner: Learner[Any, Any]
    limit: int = 2000
    samples = True

    def __post_init__(self) -> None:
        require_methods(self.learner, "a learner", ("start", "act", "update"))
        whole("limit", self.limit)

    @property
    def colour(self) -> str | None:
        return getattr(self.learner, "colour", None)

    def start(self, game: SetGame) -> None:
        family = game.family
        if family.log_count > log(self.limit + 0.5):
            raise Unplayable(
                f"it lists at most {self.limit:,} sets, and there are about "
                f"10^{family.log_count / log(10):.1f}"
            )
        self.sets, self.m, self.rng = family.listing().astype(float), family.size, game.rng
        read_only(self.sets)
        kind: Shown = "full" if game.feedback == "full" else "bandit"
        size = game.rounds, len(self.sets), game.runs
        inner = LinearGame(*size, game.rng.spawn(1)[0], kind, features=self.sets)
        self.player = adapter_for(self.learner, inner)
        self.dealer, self.t = DiscreteDealer(inner.axes, self.player.name), 0

    def act(self) -> Floats:
        p = self.dealer.accept(self.player.act(), self.t)
        self.drawn = self.dealer.draw(self.rng.random(len(p)))
        return np.asfortranarray(self.sets.take(self.drawn, 0))

    def update(self, feedback: SetFeedback) -> None:
        kind = self.player.game.feedback
        totals = feedback.seen_losses @ self.sets.T if kind == "full" else np.zeros(len(self.sets))
        self.player.update(NAMED[kind](self.drawn, feedback.paid / self.m, totals / self.m))
        self.t += 1

    @against("set")
    def bound(self, game: SetGame) -> float | None:
        own = self.player.bound(self.player.game)
        return None if own is None else self.m * own

    def __getstate__(self) -> dict[str, Any]:
        """Pickle without the dealer, whose buffers belong to one game and cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "dealer"}
