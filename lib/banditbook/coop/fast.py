"""The fast engine, which computes each agent's feedback from distances and sends no messages."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

from ..core import Bools, Floats, Ints, one_hot
from ..core.validate import fits
from .estimator import chance_seen
from .team import Report, TeamFeedback, TeamGame, nothing_due


class _Round(NamedTuple):
    report: Report
    losses: Floats


def _index(agents: list[int]) -> slice | Ints:
    """These increasing numbers as an index. A slice is much quicker, where one will do."""
    first, last = agents[0], agents[-1]
    return slice(first, last + 1) if last - first < len(agents) else np.array(agents)


class _Group:
    """The agents that have the same wait. Its methods return arrays of (runs, members, N).

    Members with the same sources form a circle, whose feedback is computed only once.
    """

    def __init__(self, members: list[int], sources: list[list[int]], game: TeamGame) -> None:
        circles: dict[tuple[int, ...], int] = {}
        own = [circles.setdefault(tuple(sources[v]), len(circles)) for v in members]
        self.circle_of = np.array(own) if len(circles) < len(members) else None
        self.senders = np.concatenate(list(circles))
        #: `columns` has each sender's place among the agents that any member hears.
        heard, self.columns = np.unique(self.senders, return_inverse=True)
        self.members, self.heard = _index(members), _index(heard.tolist())
        self.shape = game.runs, len(circles), game.n_actions
        self.ones = np.ones(game.n_actions)
        counts = list(map(len, circles))
        self.starts, rows = np.cumsum([0, *counts[:-1]]), np.repeat(range(len(circles)), counts)
        #: For each sender and run, its circle's place in a flat array with runs contiguous. It is
        #: None if there are so many senders that counting the plays of each action is quicker.
        self.listeners = None
        if len(self.senders) <= 2 * len(circles) * game.n_actions:
            self.listeners = rows[:, None] * game.runs + np.arange(game.runs)
        self.alone = all(sources[v] == [v] for v in members)
        self.matrix = None
        if not self.alone and len(circles) * len(heard) <= 32 * len(self.senders):  # it is dense
            self.matrix = np.zeros((len(circles), len(heard)))
            self.matrix[rows, self.columns] = 1

    def _total(self, values: Floats) -> Floats:
        """Sum an array of the agents that are heard over each circle's sources."""
        if self.alone:  # each sum has one term
            return values
        if self.matrix is not None:
            return (self.matrix @ values.T).T
        return np.add.reduceat(values.T.take(self.columns, axis=1), self.starts, axis=1).T

    def _by_member(self, by_circle: Floats) -> Floats:
        return by_circle if self.circle_of is None else by_circle.T.take(self.circle_of, axis=1).T

    def chance(self, p: Floats) -> Floats:
        """The probability that one of a member's sources plays each action."""
        heard = p[:, self.heard]
        if self.alone:
            return heard.copy(order="F")
        return self._by_member(chance_seen(heard, self._total))

    def played(self, action: Ints) -> Bools:
        """Whether one of a member's sources played each action."""
        return self.seen(action, self.ones) > 0.0

    def seen(self, action: Ints, losses: Floats) -> Floats:
        """The loss of each action that one of a member's sources played, and 0 for the others."""
        runs, circles, N = self.shape
        if losses.ndim == 1 and self.listeners is not None:
            out, heard = np.zeros(self.shape, order="F"), action.T.take(self.senders, axis=0)
            out.ravel("F")[heard * (runs * circles) + self.listeners] = losses[heard]
            return self._by_member(out)
        played = one_hot(action[:, self.heard], N)
        count = self._total(played)
        if losses.ndim == 1:
            return self._by_member(np.minimum(count, 1) * losses)
        # Sources may disagree about a loss, so take their mean.
        own = np.broadcast_to(losses, (*action.shape, N))[:, self.heard]
        return self._by_member(self._total(played * own) / np.maximum(count, 1))


class FastEngine:
    """Stores the last few rounds, and builds each agent's feedback from the round that is due.

    Agent v receives a round's feedback `waits[v]` rounds after that round.
    """

    def __init__(self, game: TeamGame, waits: list[int]) -> None:
        self.game, self.waits, self.rounds = game, waits, 0
        self.wait_array = np.array(waits)
        #: Whether all agents wait equally long, so that one group's arrays are the whole team's.
        self.together = len(set(waits)) == 1
        sources, size = game.sharing.sources, game.runs * game.n_actions
        self.groups = {
            wait: _Group([v for v, own in enumerate(waits) if own == wait], sources, game)
            for wait in set(waits)
            if wait < game.rounds
        }
        kept = 1 + max(self.groups, default=0)
        gathered = max(
            (len(g.senders) for g in self.groups.values() if g.matrix is None), default=0
        )
        fits(
            f"the last {kept:,} rounds of {len(waits):,} agents",
            size * (kept * len(waits) + gathered),
        )
        self.past: deque[_Round] = deque(maxlen=kept)

    @property
    def messages(self) -> int:
        return self.game.sharing.messages(self.rounds)

    def _learnt(self, due: dict[int, Report]) -> list[Floats]:
        """Every agent's `seen_losses`, `chance_seen` and `own_p`, from the rounds that are due."""
        whole = [] if self.together and due else [self.game.zeros() for _ in range(3)]
        for wait, old in due.items():
            group = self.groups[wait]
            seen_losses = group.seen(old.action, self.past[wait].losses)
            parts = [seen_losses, group.chance(old.p), old.p[:, group.members].copy(order="F")]
            if self.together:
                return parts
            for array, part in zip(whole, parts, strict=True):
                array[:, group.members] = part
        return whole

    def step(self, p: Floats, action: Ints, paid: Floats, losses: Floats) -> TeamFeedback:
        self.rounds += 1
        self.past.appendleft(_Round(Report(action, paid, p.copy(order="F")), losses))
        due = {wait: self.past[wait].report for wait in self.groups if wait < len(self.past)}
        seen_losses, chance, own_p = self._learnt(due)
        # The closures below must not refer to `self`, which holds losses that are still hidden.
        game, waits, sources = self.game, self.waits, self.game.sharing.sources
        groups, together = self.groups, self.together

        def reports(v: int) -> dict[int, Report]:
            if waits[v] not in due:
                return {}
            drawn, lost, stated = due[waits[v]]
            return {
                u: Report(drawn[:, u].copy(), lost[:, u].copy(), stated[:, u].copy())
                for u in sources[v]
            }

        def details() -> tuple[Ints, Floats, Bools]:
            if together and due:
                old = due[waits[0]]
                return old.action.copy(), old.paid.copy(), groups[waits[0]].played(old.action)
            own_action, own_paid, seen = nothing_due(game)
            for wait, old in due.items():
                who = groups[wait].members
                own_action[:, who], own_paid[:, who] = old.action[:, who], old.paid[:, who]
                seen[:, who] = groups[wait].played(old.action)
            return own_action, own_paid, seen

        is_due = self.wait_array < self.rounds
        return TeamFeedback(is_due, seen_losses, chance, own_p, reports, details)
