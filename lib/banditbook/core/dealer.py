"""Check what a learner has stated, turn it into an action, and say what that costs.

This runs once a round, where the cost of calling numpy outweighs the arithmetic. Hence the reused
buffers, and `argmin` where `min` would do: it is the quicker call, and it too picks out a NaN.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, Ints, running_sums
from .plan import Plan
from .validate import ROUNDING

#: How far from 1 a distribution may sum. It admits single-precision rounding.
TOLERANCE = 1e-6
NOT_ITS_LOG = (
    "replay retraces a learner's own play, and these actions seem to have been logged by another "
    "policy. The learner would weight each loss by its own probability, and not the logger's, so "
    "its estimates would be wrong. A learner that samples can be retraced only from the seed 0"
)


class NoDistribution(ValueError):
    """What `act` returned is not a distribution."""


class Dealer(ABC):
    """Checks one learner's answers, draws its actions, and computes what they cost.

    A setting whose actions are not one of N subclasses this, and names the subclass as
    `Rules.dealer_type`. `thompson/cube_game.py` and `linear/set_game.py` have examples.

    Attributes
    ----------
    shape : tuple of int
        The shape of what `act` returns.
    who : str
        The learner's name, for errors.
    """

    def __init__(self, shape: tuple[int, ...], who: str) -> None:
        self.shape, self.who = shape, who

    @classmethod
    def for_game(cls, game: Any, plan: Plan, who: str) -> Self:
        """Make the dealer for a game. Override it if the dealer needs more than the shape."""
        return cls(game.axes, who)

    @staticmethod
    def action_bytes(shape: tuple[int, ...]) -> int:
        """The memory to allow for recording one player's action. By default it is one number."""
        return 8

    @abstractmethod
    def accept(self, stated: ArrayLike, t: int) -> Floats:
        """What `act` returned in round `t`, checked, as an array. The next `draw` is from it."""

    @abstractmethod
    def draw(self, u: Floats) -> NDArray[Any]:
        """Turn uniforms in [0, 1), one for each player, into actions."""

    @abstractmethod
    def charge(self, p: Floats, action: NDArray[Any], losses: Floats) -> tuple[Floats, Floats]:
        """Each player's loss: on average over the draw, and as drawn."""

    @abstractmethod
    def blank(self, rounds: int) -> NDArray[Any]:
        """An array for the actions of so many rounds."""

    @abstractmethod
    def script(self, actions: ArrayLike, rounds: int) -> NDArray[Any]:
        """The `actions` argument of a `replay`, checked."""

    def force(self, action: NDArray[Any], p: Floats, t: int) -> NDArray[Any]:
        """The single run's action in round `t` of a replay, in place of a draw from `p`."""
        return np.array(action)[None]


class DiscreteDealer(Dealer):
    """Draws one of N actions from a distribution."""

    def __init__(self, shape: tuple[int, ...], who: str) -> None:
        super().__init__(shape, who)
        self.sums = np.empty(shape, order="F")  # running sums over actions
        self.partial, self.total = self.sums.T[:-1], self.sums.T[-1]  # actions first
        self.counter = np.min_scalar_type(shape[-1])
        self.below = np.empty(self.partial.shape, bool)
        self.below_as_bytes = self.below.view(np.uint8)
        self.totals = self.total.ravel()
        self.accumulate = running_sums(self.sums.T)

    def accept(self, stated: ArrayLike, t: int) -> Floats:
        try:
            p = np.asarray(stated, float)
        except (TypeError, ValueError):
            p = np.empty(0)
        if p.shape != self.shape:
            got = f"shape {p.shape}" if p.ndim and p.size else f"{stated!r:.60}"
            expected = f"shape {self.shape}, or {self.shape[1:]} for one run"
            self._refuse(t, f"expected probabilities of {expected}; got {got}")
        flat = p.ravel("K")  # in the order in which it is stored, which needs no copy
        if not flat.item(flat.argmin()) >= 0:
            flat = p.ravel("F")
            lowest = flat.argmin()
            if flat[lowest] >= -ROUNDING:
                return self.accept(np.maximum(p, 0), t)
            value = "NaN" if np.isnan(flat[lowest]) else flat[lowest]
            self._refuse(t, f"the probability of action {lowest // len(self.totals)} is {value}")
        self.accumulate(p.T)
        totals = self.totals
        least, most = totals.item(totals.argmin()), totals.item(totals.argmax())
        if not 1 - TOLERANCE <= least <= most <= 1 + TOLERANCE:
            self._refuse(
                t,
                f"the probabilities sum to {most if least >= 1 - TOLERANCE else least:.9g}, not 1",
            )
        return p

    def draw(self, u: Floats) -> Ints:
        """Counts the running sums at or below u times the total.

        That skips every action of probability zero, and tolerates a total slightly off 1.
        """
        np.less_equal(self.partial, u.T * self.total, self.below)
        return np.add.reduce(self.below_as_bytes, 0, self.counter).astype(np.intp).T

    def charge(self, p: Floats, action: Ints, losses: Floats) -> tuple[Floats, Floats]:
        if losses.ndim == 1:
            return p.dot(losses), losses[action]
        return (p * losses).sum(axis=-1), pick(losses, action)

    def blank(self, rounds: int) -> NDArray[np.int32]:
        return np.empty((rounds, *self.shape[:-1]), dtype=np.int32)

    def script(self, actions: ArrayLike, rounds: int) -> Ints:
        array, shape, N = np.asarray(actions), (rounds, *self.shape[1:-1]), self.shape[-1]
        if array.shape != shape:
            raise ValueError(
                f"actions must have shape {shape}, one for each draw; got {array.shape}"
            )
        if array.dtype.kind not in "biuf" or (array % 1 != 0).any():
            raise ValueError(f"actions must be whole numbers; got {actions!r:.60}")
        outside = (array < 0) | (array >= N)
        if outside.any():
            raise ValueError(
                f"the action of round {np.argwhere(outside)[0][0]} is {array[outside][0]}; "
                f"actions run from 0 to {N - 1}"
            )
        return array.astype(np.intp)

    def force(self, action: Ints, p: Floats, t: int) -> Ints:
        action = super().force(action, p, t)
        impossible = pick(p, action) == 0
        if impossible.any():
            raise ValueError(
                f"action {action[impossible][0]} cannot be forced in round {t}: "
                f"its probability is 0. {NOT_ITS_LOG}"
            )
        return action

    def _refuse(self, t: int, problem: str) -> NoReturn:
        raise NoDistribution(f"{self.who}.act() returned no distribution in round {t}: {problem}")


def pick(values: Floats, action: Ints) -> Floats:
    """Each player's entry for its own action."""
    return values[*_players(values.shape[:-1]), action]


@lru_cache(maxsize=4)
def _players(shape: tuple[int, ...]) -> tuple[Ints, ...]:
    """Every player's index along each axis. `np.take_along_axis` would rebuild it in each round."""
    return np.indices(shape, sparse=True)
