"""Estimate from a log what a policy that never ran would have lost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan
from textwrap import fill
from typing import Any

import numpy as np

from ..core import Floats, Ints, one_hot
from ..core.contexts import FeatureGame
from ..core.dealer import pick
from ..core.progress import progress
from .actions import in_sorted_order
from .blocks import blocks
from .interval import chance_of_failure, last_interval
from .logs import log_of
from .oracles import Ridge
from .overlap import doubts, is_inconsistent
from .targets import table_for, target_of

NO_FEATURES = (
    "It was given no features, so it cannot tell which action suits which row. To improve it, name "
    "the columns that the policy looks at, with features= or --features."
)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What a log says of a policy. Printing it gives the estimates and a verdict.

    Every value is a mean for each row, in the log's own units: losses, or rewards.

    Attributes
    ----------
    ips : float
        The mean of weight times outcome, where a weight is the policy's probability of the logged
        action divided by the logger's. It is unbiased if the logger could play all that the policy
        does.
    self_normalised : float
        The same sum divided by that of the weights. It is NaN if every weight is 0.
    direct : float
        The mean forecast under the policy. It is as biased as the forecasts are.
    doubly_robust : float
        `direct`, corrected by the weighted errors of the forecasts. It is unbiased when `ips` is.
    effective_size : float
        How many equal weights would average noise as well. It can look large where overlap fails.
    mean_weight : float
        It should be near 1.
    interval : pair of float
        It holds what the policy would have averaged on these rows, except with probability `delta`,
        even if the logger was learning or never played some of what the policy plays. It is the
        whole scale if the weights show that the logged probabilities cannot be true.
    delta : float
        The probability that the interval fails.
    logged : float
        The mean outcome that the logger got.
    rows : int
        The length of the log.
    rewards : bool
        Whether larger values are better.
    doubts : tuple of str
        Why the four estimates cannot be trusted. They are not printed if there is any such reason.
    featureless : bool
        Whether neither features nor predictions were given. An action's forecast is then about its
        mean outcome in the earlier rows.
    """

    ips: float
    self_normalised: float
    direct: float
    doubly_robust: float
    effective_size: float
    mean_weight: float
    interval: tuple[float, float]
    delta: float
    logged: float
    rows: int
    rewards: bool
    doubts: tuple[str, ...]
    featureless: bool

    @property
    def verdict(self) -> str:
        """A sentence on whether the policy would have done better than the logger did."""
        low, high = self.interval
        if low <= self.logged <= high:
            return "This log cannot tell whether the policy is better or worse than the logger."
        word = "better" if (low > self.logged) == self.rewards else "worse"
        return (
            f"With {100 * (1 - self.delta):g}% confidence, the policy would have done {word} on "
            "these rows than the logger did."
        )

    def __repr__(self) -> str:
        what, (low, high) = "reward" if self.rewards else "loss", self.interval
        estimates = {
            "IPS": self.ips,
            "self-normalised": self.self_normalised,
            "direct": self.direct,
            "doubly robust": self.doubly_robust,
        }
        rows = "1 row" if self.rows == 1 else f"{self.rows:,} rows"
        lines = [f"The logger's mean {what} over {rows} was {self.logged:.4g}."]
        if self.doubts:
            lines += [*map(fill, self.doubts), "So there is no estimate, and only an interval."]
        else:
            lines.append(f"Estimates of the policy's mean {what}:")
            lines += [f"  {name:16} {value:.4g}" for name, value in estimates.items()]
            lines.append(
                f"The effective size is {self.effective_size:,.0f} rows, "
                f"and the mean weight {self.mean_weight:.2f}."
            )
        lines.append(f"The {100 * (1 - self.delta):g}% interval is {low:.4g} to {high:.4g}.")
        if not self.doubts and not low <= self.direct <= high:
            why = NO_FEATURES if self.featureless else "Its forecasts are probably poor."
            lines.append(fill(f"Ignore the direct estimate, which is outside the interval. {why}"))
        return "\n".join([*lines, fill(self.verdict)])


def earlier_forecasts(
    action: Ints, outcomes: Floats, N: int, features: Floats | None
) -> Iterator[Floats]:
    """For each of the log's `blocks`, the forecasts of `Ridge()` from the earlier rows alone.

    They are clipped to [0, 1].
    """
    if features is None:  # with the constant feature 1, they follow Laplace's rule of succession
        before = np.array([1.0, 2.0])[:, None, None]
        for rows in blocks(len(action), N):
            played = one_hot(action[rows], N)
            added = np.array([played * outcomes[rows, None], played])
            after = before + added.cumsum(axis=1)
            totals, counts = after - added
            yield totals / counts
            before = after[:, -1:]
        return
    oracle = Ridge()
    oracle.start(FeatureGame(len(action), N, dimension=features.shape[1]))
    with progress(len(action), "Forecasts", " rows") as report:
        for rows in blocks(len(action), N):
            forecasts = []
            for x, a, y in zip(
                features[rows], action[rows, None], outcomes[rows, None], strict=True
            ):
                forecasts.append(oracle.predict(x)[0])
                oracle.learn(x, a, y)
                report(1)
            yield np.clip(forecasts, 0, 1)


def evaluate(
    log: Any, policy: Any, features: Any = None, predictions: Any = None, delta: float = 0.05
) -> Evaluation:
    """Estimate from a log what a fixed policy would have lost, with an interval and a verdict.

    The policy must not have been chosen by looking at these rows. To pick the best of K policies
    that were listed beforehand, divide `delta` by K.

    Parameters
    ----------
    log : path, DataFrame, dict, Live or Log
        The columns `action`, `probability`, and `loss` or `reward`, in order of time. For other
        names or another scale, pass the result of `read_log`.
    policy : str, (n,) array, (n, N) table or function
        What the policy plays in each row: the name of a column of actions, those actions, or their
        probabilities. A DataFrame's or a dictionary's columns are matched to the actions by name.
        A function takes a row's `features` as an array, and returns an action or the probabilities.
    features : (n, d) table, or list of str, optional
        The features, or their columns in the log. The default is the contexts in a `Live`'s log.
        Only a function and the default `predictions` use them. Those add a constant feature to the
        log's columns. They use a table as it is given, so pass it through `prepare`.
    predictions : (n, N) table, optional
        A forecast of each action's outcome, in the log's units, made without seeing that row. By
        default each row has the forecasts of `Ridge()` from the earlier rows.
    delta : float, default 0.05
        The probability that the interval fails.

    Returns
    -------
    Evaluation

    See Also
    --------
    evaluate_learner : The same question, for a learner.

    Examples
    --------
    >>> log = {"action": ["A", "B"] * 500, "reward": [0, 1] * 500, "probability": [0.5] * 1000}
    >>> found = bb.contextual.evaluate(log, ["B"] * 1000)
    >>> found.logged, found.ips, round(found.interval[0], 2)
    (0.5, 1.0, 0.89)
    """
    delta, log = chance_of_failure(delta), log_of(log)
    contexts = log.features(features)
    target = target_of(log, policy, contexts)
    action, y, N = log.among(target.names), log.outcomes, len(target.names)
    if predictions is None:
        if contexts is not None and log.columns_in(features):
            contexts = np.column_stack([np.ones(len(log)), contexts])
        forecasts = earlier_forecasts(action, y, N, contexts)
    else:
        table, (least, most) = table_for(log, target, predictions, "the predictions"), log.scale
        forecasts = ((table[rows] - least) / (most - least) for rows in blocks(len(log), N))
    w = target.chance_of(action) / log.probabilities
    direct, correction, total = 0.0, 0.0, w.sum()
    for rows, f in zip(blocks(len(log), N), forecasts, strict=True):
        direct += target.mean_of(f, rows).sum() / len(log)
        correction += (w[rows] * (y[rows] - pick(f, action[rows]))).sum() / len(log)
    means = [
        (w * y).mean(),
        (w * y).sum() / total if total else nan,
        direct,
        direct + correction,
    ]
    is_broken = is_inconsistent(w)
    low, high = (0, 1) if is_broken else last_interval(w, y, delta)
    unplayed = target.shares() * (np.bincount(action, minlength=N) == 0)
    reasons = doubts(w, "the policy")
    if unplayed.any() and not is_broken:
        names = [name for name, share in zip(target.names, unplayed, strict=True) if share]
        reasons = [
            f"The logger never played {', '.join(map(repr, names)):.200}, which makes up "
            f"{100 * unplayed.sum():.3g}% of what the policy plays. It played "
            f"{', '.join(map(repr, in_sorted_order(log.played))):.200}."
        ]
    ips, self_normalised, direct, doubly_robust = (float(log.on_scale(one)) for one in means)
    return Evaluation(
        ips,
        self_normalised,
        direct,
        doubly_robust,
        effective_size=float(total**2 / (w * w).sum()) if total else 0.0,
        mean_weight=float(w.mean()),
        interval=(float(log.on_scale(min(low, high))), float(log.on_scale(max(low, high)))),
        delta=delta,
        logged=float(log.on_scale(y.mean())),
        rows=len(log),
        rewards=log.rewards,
        doubts=tuple(reasons),
        featureless=contexts is None and predictions is None,
    )
