"""Array types, and the few formulas that every chapter's learners share.

Runs are the first axis and actions the last.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]


def softmax(x: Floats) -> Floats:
    """The distribution proportional to exp(x), along the last axis.

    It subtracts the maximum first, so the largest weight is 1 and nothing overflows.

    Parameters
    ----------
    x : array
        The logarithms of the weights, with actions along the last axis.

    Returns
    -------
    array
        Probabilities, in the shape of `x`.

    Examples
    --------
    >>> bb.softmax([-1000.0, -1000.0])
    array([0.5, 0.5])
    """
    x = np.asarray(x, dtype=float).T  # with actions first, numpy need not keep an axis
    weights = x - np.maximum.reduce(x)
    np.exp(weights, weights)
    weights /= np.add.reduce(weights)
    return weights.T


def one_hot(action: Ints, n_actions: int) -> Floats:
    """The distributions that put all their probability on the given actions.

    Parameters
    ----------
    action : array of int
        An action for each run.
    n_actions : int
        The number of actions, N.

    Returns
    -------
    array
        The shape of `action`, with a last axis of length N.

    Examples
    --------
    >>> bb.core.one_hot([2, 0], n_actions=3)
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    return is_played(np.asarray(action), n_actions).astype(float)


def is_played(action: Ints, n_actions: int) -> Bools:
    """As `one_hot`, with true and false for 1 and 0."""
    return (_action_numbers(n_actions, action.ndim) == action.T).T


@lru_cache(maxsize=4)
def _action_numbers(n_actions: int, axes: int) -> Ints:
    """The numbers of the actions along a first axis, followed by so many axes of length 1."""
    return np.arange(n_actions).reshape(n_actions, *(1,) * axes)


def least(values: Floats, ties: str = "random") -> Floats:
    """The distribution that plays the least entry of each row.

    Parameters
    ----------
    values : array
        A score for each action, along the last axis.
    ties : {"random", "first"}, default "random"
        Whether tied actions share the probability evenly, or the first gets it all.

    Returns
    -------
    array
        Probabilities, in the shape of `values`.

    Examples
    --------
    >>> bb.core.least(np.array([[2.0, 1.0, 1.0]]))
    array([[0. , 0.5, 0.5]])
    """
    if ties == "first":
        return one_hot(values.argmin(axis=-1), values.shape[-1])
    lowest = np.minimum.reduce(values, axis=-1, keepdims=True)
    tied = (values <= lowest + 1e-12 * abs(lowest)).astype(float)  # equal sums may round apart
    return tied / np.add.reduce(tied, axis=-1, keepdims=True)


def importance_weighted(p: Floats, action: Ints, loss: Floats, gamma: float = 0.0) -> Floats:
    """The bandit estimate: loss / (p + gamma) at the action played, and 0 elsewhere.

    Parameters
    ----------
    p : (runs, N) array
        The distributions from which the actions were drawn.
    action : (runs,) array of int
        The actions drawn.
    loss : (runs,) array
        Their losses.
    gamma : float, default 0
        Added to the probability, as in Exp3-IX.

    Returns
    -------
    (runs, N) array
        An estimate of every action's loss. It is unbiased if `gamma` is 0.

    Examples
    --------
    >>> bb.core.importance_weighted(np.array([[0.8, 0.2]]), np.array([1]), np.array([0.9]))
    array([[0. , 4.5]])
    """
    runs, first = _run_numbers(len(action))
    played = action * runs  # each run's place in the flat array, in which runs are contiguous
    played += first
    chance = p.ravel("F")[played]
    if isinstance(gamma, np.ndarray) or gamma:  # `tune` gives each run its own
        chance = chance + np.ravel(gamma)
    estimate = np.zeros(p.shape, order="F")
    estimate.ravel("F")[played] = loss / chance
    return estimate


@lru_cache(maxsize=1)
def _run_numbers(runs: int) -> tuple[Ints, Ints]:
    return np.full(runs, runs), np.arange(runs)


def read_only(array: NDArray[np.generic]) -> None:
    """Make an array read-only, so that a learner cannot alter data that others use."""
    array.flags.writeable = False


def running_sums(out: Floats) -> Callable[[Floats], object]:
    """A function that writes into `out` the cumulative sums, along axis 0, of its argument.

    numpy's own is slow on long rows, since it goes down one column at a time.
    """
    if out[0].size < 100:
        return partial(np.add.accumulate, out=out)
    steps = list(pairwise(out))

    def row_by_row(values: Floats) -> None:
        out[:] = values
        for previous, row in steps:
            row += previous

    return row_by_row
