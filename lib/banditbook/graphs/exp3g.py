"""Exp3.G, for a fixed, known graph that may lack self-loops (Alon et al., 2015)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from ..core import Bools, Feedback, Floats, Game, Unplayable, against, softmax
from ..core.validate import between, rates, whole
from . import bounds
from .families import loopless_clique
from .independence import TUNING_BUDGET, independence_interval
from .observability import exploration_set, observability, unobservable_actions


@dataclass
class Exp3G:
    """Exp3-SET with explicit exploration, for a fixed, known graph that may lack self-loops.

    A share `mix` of its probability is spread evenly over the actions in `explore`. The defaults
    depend on the graph's `observability`. For T rounds and N actions, and up to logarithms, they
    give regret of order sqrt(α T) on a strongly observable graph, and T^(2/3) on a weakly
    observable one. The bounds need losses fixed in advance. It refuses a graph that varies, or that
    has an unobservable action.

    Parameters
    ----------
    eta : float, optional
        The learning rate. The default is mix / 2 on a strongly observable graph, and mix^2 / U on a
        weakly observable one, where U is the number of actions explored.
    mix : float, optional
        The share of exploration, from 0 to 1. The default is min(1 / sqrt(α T), 1/2) on a strongly
        observable graph, except that it is min(sqrt(2 ln N / T), 1) on the loopless clique. On a
        weakly observable graph it is min((U ln N / T)^(1/3), 1/2).
    explore : sequence of int, optional
        The actions to explore, numbered from 0. The default is every action on a strongly
        observable graph, and `exploration_set` on a weakly observable one.

    Notes
    -----
    For a strongly observable graph the paper prints eta = 2 mix, but its proof needs eta = mix / 2.

    References
    ----------
    Alon, Cesa-Bianchi, Dekel and Koren (2015), "Online learning with feedback graphs: Beyond
    bandits".

    Examples
    --------
    >>> losses = bb.vanilla.constant(rounds=200, n_actions=4)
    >>> result = bb.play(bb.graphs.Exp3G(), losses, graph=bb.graphs.loopless_clique(4))
    >>> round(result.bound), result.mean_regret < result.bound
    (83, True)
    """

    eta: float | None = None
    mix: float | None = None
    explore: Sequence[int] | None = None
    colour = "indigo"
    per_run = ("eta", "mix", "rate", "mu")

    def __post_init__(self) -> None:
        rates(eta=self.eta)
        if self.mix is not None:
            between("mix", self.mix, 0, 1)

    def start(self, game: Game) -> None:
        self.rate, self.mu, self.U = self.tuning(game)
        self.spread = game.zeros()
        self.spread[:, self.U] = 1 / len(self.U)
        self.L = game.zeros()

    def act(self) -> Floats:
        self.p = (1 - self.mu) * softmax(-self.rate * self.L) + self.mu * self.spread
        return self.p

    def update(self, feedback: Feedback) -> None:
        o = feedback.chance_seen(self.p)  # p @ graph
        self.L += feedback.seen_losses / np.where(feedback.seen, o, 1)  # 0 where hidden

    def tuning(self, game: Game) -> tuple[float, float, list[int]]:
        """Return the rate, the share of exploration and the actions to explore in `game`."""
        graph, T, N = _known_graph(game), game.rounds, game.n_actions
        weak = observability(graph) == "weakly observable"
        explore = exploration_set(graph) if weak else list(range(N))
        if self.explore is not None:
            explore = sorted({whole("an action to explore", i, least=0) for i in self.explore})
            if not explore or explore[-1] >= N:
                raise ValueError(f"explore must list some of the actions 0 to {N - 1}")
        if weak:
            mix = min((len(explore) * log(N) / T) ** (1 / 3), 0.5)
        elif np.array_equal(graph, loopless_clique(N)):
            mix = min(sqrt(2 * log(N) / T), 1)
        else:
            mix = min(1 / sqrt(independence_interval(graph, TUNING_BUDGET).high * T), 0.5)
        mix = mix if self.mix is None else self.mix
        eta = mix**2 / len(explore) if weak else mix / 2
        return eta if self.eta is None else self.eta, mix, explore

    @against("action")
    def bound(self, game: Game) -> float | None:
        """Return the least of the bounds whose conditions hold in `game`, or None if none do."""
        graph, T, N = _known_graph(game), game.rounds, game.n_actions
        eta, mix, explore = self.tuning(game)
        found = []
        if self == Exp3G() and np.array_equal(graph, loopless_clique(N)):
            found.append(bounds.exp3_g_loopless_clique(T, N))
        if 0 < mix <= 0.5 and (graph.diagonal() | graph[explore].any(axis=0)).all():
            found.append(bounds.exp3_g_covering(T, N, len(explore), eta, mix))
            if (
                observability(graph) == "strongly observable"
                and len(explore) == N
                and eta <= mix / 2
            ):
                alpha = independence_interval(graph, TUNING_BUDGET).high
                found.append(bounds.exp3_g_strong(T, N, alpha, eta, mix))
        return None if game.adaptive else min(found, default=None)


def _known_graph(game: Game) -> Bools:
    graph = game.graph
    if graph is None:
        raise Unplayable("it needs one fixed graph, and this game's graph varies")
    if hidden := unobservable_actions(graph):
        raise Unplayable(f"action {hidden[0]} is unobservable: no action reveals its loss")
    return graph
