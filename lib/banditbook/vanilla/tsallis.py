"""Tsallis-INF, whose weights are a power of the estimated losses and not an exponential."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt

import numpy as np

from ..core import Feedback, Floats, Game, against
from ..core.validate import rates
from . import bounds


def tsallis_weights(L: Floats, eta: float) -> Floats:
    """Return the distribution that Tsallis-INF plays, given its estimated losses.

    The distribution is p(i) = 4 / (eta (L(i) - x))^2, for the one x < min L that makes it sum to 1.

    Parameters
    ----------
    L : (N,) or (runs, N) array
        Each action's total estimated loss.
    eta : float
        The learning rate. At 0 the distribution is uniform.

    Returns
    -------
    array in the shape of `L`
        The probability of each action.

    Raises
    ------
    ArithmeticError
        If the search for x does not converge, as when `L` holds a NaN.

    Notes
    -----
    Write p = 1 / (a + z)^2 with a = eta (L - min L) / 2, and let s(z) be the sum of p. Then
    s(z) = 1 for some z in [1, sqrt(N)]. Since s^(-1/2) is concave and increasing, Newton's steps on
    it rise from z = 1 to that root, and never cross a pole.

    References
    ----------
    Zimmert and Seldin (2021), "Tsallis-INF: An optimal algorithm for stochastic and adversarial
    bandits".

    Examples
    --------
    >>> bb.vanilla.tsallis_weights(np.array([0.0, 2.0]), eta=2).round(5)
    array([0.89308, 0.10692])
    """
    a = eta / 2 * (L - np.minimum.reduce(L, axis=-1, keepdims=True))
    a_plus_z = a.T + 1  # start at z = 1, with the actions first
    for _ in range(100):
        u = np.reciprocal(a_plus_z)
        p = u * u
        s = np.add.reduce(p)  # the sum over the actions
        if s.item(s.argmax()) < 1 + 1e-12:  # `max` is a slower call
            return (p / s).T
        a_plus_z += s * (np.sqrt(s) - 1) / np.add.reduce(p * u)
    raise ArithmeticError("Tsallis-INF's weights did not converge: the estimates are not finite")


@dataclass
class TsallisINF:
    """A bandit learner whose regret has the optimal order sqrt(N T), with no factor of ln N.

    It estimates losses by importance weighting, as Exp3 does, and plays `tsallis_weights` of their
    totals. On a feedback graph it uses only the loss that it pays. With losses fixed in advance,
    the default rate gives a mean regret of at most sqrt(8 N T), for T rounds and N actions.

    Parameters
    ----------
    eta : float, optional
        The learning rate. The default is sqrt(8 / T); or 2 with `anytime`; or 4 with
        `reduced_variance`. A decreasing rate has a bound only at its default.
    anytime : bool, default False
        If true, the rate of round t is eta / sqrt(t). The learner then needs no horizon, and the
        bound is 4 sqrt(N T) + 1.
    reduced_variance : bool, default False
        If true, it estimates each loss's difference from 1/2, for the actions whose probability is
        at least the square of the rate. The theorem covers only the rates 4 / sqrt(t), so those are
        the default whether or not `anytime` is set.

    References
    ----------
    Audibert and Bubeck (2009), "Minimax policies for adversarial and stochastic bandits".

    Zimmert and Seldin (2021), "Tsallis-INF: An optimal algorithm for stochastic and adversarial
    bandits".
    This is the form given there.

    Examples
    --------
    >>> losses = bb.vanilla.bernoulli(rounds=200, n_actions=4, gap=0.3)
    >>> result = bb.play(bb.TsallisINF(), losses)
    >>> round(result.bound), result.mean_regret < result.bound
    (60, True)
    """

    eta: float | None = None
    anytime: bool = False
    reduced_variance: bool = False
    colour = "green"
    per_run = ("eta", "rate")

    def __post_init__(self) -> None:
        rates(eta=self.eta)

    def start(self, game: Game) -> None:
        game.require("bandit")
        self.rate, self.decays = self.schedule(game)
        self.L = game.zeros()
        self.t = 1

    def act(self) -> Floats:
        self.eta_t = self.rate / sqrt(self.t) if self.decays else self.rate
        self.p = tsallis_weights(self.L, self.eta_t)
        return self.p

    def update(self, feedback: Feedback) -> None:
        loss, played = feedback.paid, (np.arange(len(self.p)), feedback.action)
        if self.reduced_variance:  # estimate only the difference from a fixed centre
            centre = 0.5 * (self.p >= self.eta_t**2)
            loss = loss - centre[played]
            self.L += centre
        self.L[played] += loss / self.p[played]
        self.t += 1

    def schedule(self, game: Game) -> tuple[float, bool]:
        """Return the rate of round 1 in `game`, and whether it then falls as 1 / sqrt(t)."""
        if self.eta is not None:
            return self.eta, self.anytime
        if self.reduced_variance:
            return 4.0, True
        return (2.0, True) if self.anytime else (sqrt(8 / game.rounds), False)

    @against("action")
    def bound(self, game: Game) -> float | None:
        T, N = game.rounds, game.n_actions
        rate, decays = self.schedule(game)
        if game.adaptive:
            return None
        if self.reduced_variance:
            return bounds.tsallis_reduced_variance(T, N) if decays and rate == 4 else None
        if decays:
            return bounds.tsallis_anytime(T, N) if rate == 2 else None
        return bounds.tsallis(T, N, rate)
