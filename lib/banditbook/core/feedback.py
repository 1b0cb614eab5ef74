"""What one round reveals. A hidden loss is not stored here at all, even behind a view."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np

from .arrays import Bools, Floats, Ints, importance_weighted, is_played
from .game import named_graph


class AnyFeedback(Protocol):
    """What the feedback of every setting has.

    Where the actions are finite it also has `seen`, `seen_losses`, `revealed` and `weighted_by`.
    """

    @property
    def action(self) -> object:
        """What each player played."""

    @property
    def paid(self) -> object:
        """What that cost."""

    def share(self, place: tuple[int, ...]) -> object | None:
        """The part for the run (and agent) at `place`; None if that player is told nothing yet."""


class Feedback(ABC):
    """What a learner's `update` receives: one round's feedback, for every run.

    A learner written for one run gets the same attributes without the axis of runs, so `action` is
    an int and `paid` a float. The subclasses differ only in how they store the losses.

    Attributes
    ----------
    action : (runs,) array of int
        The action drawn in each run.
    """

    action: Ints

    @property
    def paid(self) -> Floats:
        """The loss of the action drawn, (runs,); NaN where the graph hides even that."""
        return self.revealed[np.arange(len(self.action)), self.action]

    @property
    @abstractmethod
    def graph(self) -> Bools:
        """This round's graph, (N, N): entry [i, j] is true when playing i reveals j."""

    @property
    @abstractmethod
    def revealed(self) -> Floats:
        """The losses, (runs, N), with NaN where they are hidden."""

    @property
    def seen(self) -> Bools:
        """Which losses were revealed, (runs, N)."""
        return ~np.isnan(self.revealed)

    @property
    def seen_losses(self) -> Floats:
        """The losses, (runs, N), with 0 where they are hidden."""
        return np.fmax(self.revealed, 0)

    @abstractmethod
    def chance_seen(self, p: Floats) -> Floats:
        """For each action, the probability that a draw from `p` reveals its loss."""

    def weighted_by(self, p: Floats, gamma: float = 0.0) -> Floats:
        """The importance-weighted estimate: revealed / (chance_seen(p) + gamma), 0 where hidden."""
        chance = self.chance_seen(p) + gamma
        chance += ~self.seen  # a hidden loss may have chance 0: make that 0/1, not 0/0
        return self.seen_losses / chance

    def share(self, place: tuple[int, ...]) -> OneRunFeedback:
        return OneRunFeedback(self, *place)


class BanditFeedback(Feedback):
    """Feedback that reveals only the loss of the action drawn.

    Parameters
    ----------
    action : (runs,) array of int
        The action drawn in each run.
    paid : (runs,) array
        Its loss.
    n_actions : int
        The number of actions.
    """

    def __init__(self, action: Ints, paid: Floats, n_actions: int) -> None:
        self.action, self._paid, self._n_actions = action, paid, n_actions

    @property
    def paid(self) -> Floats:
        return self._paid

    @property
    def graph(self) -> Bools:
        return named_graph("bandit", self._n_actions)

    @property
    def seen(self) -> Bools:
        return is_played(np.asarray(self.action), self._n_actions)

    @property
    def seen_losses(self) -> Floats:
        losses = np.zeros((len(self.action), self._n_actions), order="F")
        losses[np.arange(len(losses)), self.action] = self._paid
        return losses

    @cached_property
    def revealed(self) -> Floats:
        return np.where(self.seen, self._paid[:, None], np.nan)

    def chance_seen(self, p: Floats) -> Floats:
        return np.array(p, dtype=float)

    def weighted_by(self, p: Floats, gamma: float = 0.0) -> Floats:
        return importance_weighted(p, self.action, self._paid, gamma)


class FullFeedback(Feedback):
    """Feedback that reveals every loss.

    Parameters
    ----------
    action : (runs,) array of int
        The action drawn in each run.
    losses : (N,) or (runs, N) array
        The round's losses, which are copied.
    """

    def __init__(self, action: Ints, losses: Floats) -> None:
        self.action = action
        self._losses = np.empty((len(action), losses.shape[-1]), order="F")
        self._losses[:] = losses

    @property
    def graph(self) -> Bools:
        return named_graph("full", self._losses.shape[-1])

    @property
    def revealed(self) -> Floats:
        return self._losses

    def chance_seen(self, p: Floats) -> Floats:
        return np.ones_like(p, dtype=float)

    def weighted_by(self, p: Floats, gamma: float = 0.0) -> Floats:
        return self._losses / (1 + gamma)


class _Masked(Feedback):
    """Feedback that keeps the losses only where `seen` is true."""

    def __init__(self, action: Ints, losses: Floats, seen: Bools) -> None:
        self.action, self._seen = action, seen
        self._seen_losses = np.multiply(seen, losses, order="F")  # 0 where hidden

    @property
    def seen(self) -> Bools:
        return self._seen

    @property
    def seen_losses(self) -> Floats:
        return self._seen_losses

    @cached_property
    def revealed(self) -> Floats:
        return np.where(self._seen, self._seen_losses, np.nan)


class GraphFeedback(_Masked):
    """Feedback that reveals the losses of the actions to which the one drawn points.

    Parameters
    ----------
    action : (runs,) array of int
        The action drawn in each run.
    losses : (N,) or (runs, N) array
        The round's losses. Only those revealed are kept.
    graph : (N, N) array of bool
        Entry [i, j] is true when playing i reveals j.
    numbers : (N, N) array, optional
        The same graph as floats, which saves converting it in every round.
    """

    def __init__(
        self, action: Ints, losses: Floats, graph: Bools, numbers: Floats | None = None
    ) -> None:
        super().__init__(action, losses, np.asfortranarray(graph[action]))
        self._graph, self._numbers = graph, numbers

    @property
    def graph(self) -> Bools:
        return self._graph

    def chance_seen(self, p: Floats) -> Floats:
        numbers = self._graph.astype(float) if self._numbers is None else self._numbers
        return (numbers.T @ p.T).T  # p @ graph, with runs kept contiguous


class OneSidedFeedback(_Masked):
    """Feedback that reveals the losses of the action drawn and of every higher one.

    Parameters
    ----------
    action : (runs,) array of int
        The action drawn in each run.
    losses : (N,) or (runs, N) array
        The round's losses. Only those revealed are kept.
    """

    def __init__(self, action: Ints, losses: Floats) -> None:
        super().__init__(action, losses, (np.arange(losses.shape[-1])[:, None] >= action).T)

    @cached_property
    def graph(self) -> Bools:
        return named_graph("one-sided", self._seen.shape[-1])

    def chance_seen(self, p: Floats) -> Floats:
        return p.cumsum(axis=-1)


#: Each kind of feedback that has a name, made from the actions, what they cost and all the losses.
NAMED: dict[str, Callable[[Ints, Floats, Floats], Feedback]] = {
    "bandit": lambda action, paid, losses: BanditFeedback(action, paid, losses.shape[-1]),
    "one-sided": lambda action, paid, losses: OneSidedFeedback(action, losses),
    "full": lambda action, paid, losses: FullFeedback(action, losses),
}


class OneRunFeedback:
    """One run's share of a round's feedback: `action` is an int, `paid` a float, arrays are 1-D."""

    def __init__(self, batch: Feedback, run: int) -> None:
        self._batch, self._run = batch, run
        self.action = int(batch.action[run])

    @property
    def paid(self) -> float:
        return float(self._batch.paid[self._run])

    @property
    def seen(self) -> Bools:
        return self._batch.seen[self._run].copy()

    @property
    def revealed(self) -> Floats:
        return self._batch.revealed[self._run].copy()

    @property
    def seen_losses(self) -> Floats:
        return np.fmax(self.revealed, 0)

    @property
    def graph(self) -> Bools:
        return self._batch.graph

    def chance_seen(self, p: Floats) -> Floats:
        return self._batch.chance_seen(np.asarray(p, dtype=float)[None])[0]

    def weighted_by(self, p: Floats, gamma: float = 0.0) -> Floats:
        chance = self.chance_seen(p) + gamma
        return np.divide(self.revealed, chance, out=np.zeros_like(chance), where=self.seen)
