"""Read the policy that a log is to judge, in any of the forms that `evaluate` takes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import Floats, Ints
from ..core.dealer import pick
from ..core.names import Labels, column_names, is_keyed, key_of, matching
from ..core.validate import by_label, first_true, fits
from ..tables.records import in_order_of
from .actions import factorised, in_sorted_order, positions
from .logs import Log

#: How far from 1 a row of probabilities may sum. It admits a spreadsheet's rounding.
TOLERANCE = 0.0101


@dataclass(frozen=True, eq=False)
class Target:
    """A policy on a log's rows: an action in each row, (n,), or a distribution, (n, N)."""

    names: Labels
    play: Any
    #: Whether the order of `names` is the caller's, so that a plain array's columns follow it.
    ordered: bool = True

    def mean_of(self, values: Floats, rows: slice) -> Floats:
        """In each of `rows`, the policy's mean of `values`, which has a column for each action."""
        play = self.play[rows]
        return pick(values, play) if play.ndim == 1 else np.vecdot(play, values)

    def chance_of(self, action: Ints) -> Floats:
        """In each row, the policy's probability of that row's `action`."""
        return (
            (self.play == action).astype(float) if self.play.ndim == 1 else pick(self.play, action)
        )

    def shares(self) -> Floats:
        """The share of the policy's play that each action gets."""
        if self.play.ndim == 1:
            return np.bincount(self.play, minlength=len(self.names)) / len(self.play)
        return self.play.mean(axis=0)


def _choices(log: Log, actions: Any) -> Target:
    row = log.records.row
    labels, codes = factorised(actions, "the policy", row)
    strange = [isinstance(label, float) and label not in log.played for label in labels]
    if place := first_true(np.array(strange)[codes]):
        raise ValueError(
            f"the policy has {labels[codes[place]]!r} in {row(place[0])}, which is no action. "
            "A policy that draws needs a row of probabilities for each row of the log"
        )
    names = log.actions or in_sorted_order(list({*log.played, *labels}))
    return Target(names, positions(labels, codes, names, "the policy", row), bool(log.actions))


def _distributions(log: Log, policy: Any) -> Target:
    table = by_label("the policy", policy, log.records.index, "the rows of the log")
    own = column_names(policy)
    names = log.actions or own or range(table.shape[1])
    if (order := matching(own, names, "the policy", "the actions", partial=True)) is not None:
        table = np.where(np.less(order, 0), 0, table[:, order])
    if table.shape[1] != len(names):
        raise ValueError(f"the policy has {table.shape[1]} columns, for {len(names)} actions")
    if isinstance(names, range) and any(isinstance(label, str) for label in log.played):
        raise ValueError(
            "the log names its actions, and nothing says which column of the policy is which. "
            "Give the policy as a DataFrame or a dictionary, or pass actions= to read_log"
        )
    if own is not None and not log.actions:
        keys = set(map(key_of, own))
        if place := first_true(np.array([x not in keys for x in log.played])[log.codes]):
            raise ValueError(
                f"the log has the action {log.played[log.codes[place]]!r} in "
                f"{log.records.row(place[0])}, and the policy has probabilities only for "
                f"{list(own)!r:.200}. If that action is right, give it a probability of 0, or "
                "list all the actions with actions= in read_log or --actions in the command"
            )
    totals = table.sum(axis=1)
    if place := first_true(~((table.min(axis=1) >= 0) & (abs(totals - 1) <= TOLERANCE))):
        raise ValueError(
            f"the policy's probabilities in {log.records.row(place[0])} are no distribution: "
            f"{table[place].tolist()!r:.200}"
        )
    is_exact = abs(totals - 1).max() < 1e-12  # a large table is then not copied
    return Target(names, table if is_exact else table / totals[:, None])


def _is_one_column(policy: Any) -> bool:
    if is_keyed(policy):
        first: Hashable = next(iter(policy.keys()), None)
        return getattr(policy, "ndim", 2) == 1 or not np.iterable(policy[first])
    return not (is_keyed(policy[0]) or np.ndim(policy[0]))


def target_of(log: Log, policy: Any, features: Floats | None) -> Target:
    """The `policy` argument of `evaluate`, checked against the log."""
    if isinstance(policy, str):
        advice = (
            "Name the policy's column, with --policy in the command. To judge one action, repeat "
            "it for every row, or use --always in the command"
        )
        policy = log.records.labels(policy, advice)
    elif all(hasattr(policy, name) for name in ("start", "act", "update")):
        raise ValueError("this is a learner, and not a fixed policy: use evaluate_learner")
    elif callable(policy):
        if features is None:
            raise ValueError("a policy that is a function needs features=, to be called with")
        policy = [policy(x.copy()) for x in features]
    if not hasattr(policy, "__len__") or not len(policy):
        raise ValueError(f"the policy must say what it plays in each row; got {policy!r:.60}")
    if _is_one_column(policy):
        target = _choices(log, in_order_of(log.records.index, policy, "the policy"))
    else:
        target = _distributions(log, policy)
    if len(target.play) != len(log):
        raise ValueError(f"the log has {len(log):,} rows, and the policy {len(target.play):,}")
    size = f"{len(log):,} rows with {len(target.names):,} distinct actions"
    fits(size, 3 * len(log) * len(target.names))
    return target


def table_for(log: Log, target: Target, values: Any, whose: str) -> Floats:
    """`values`, which has a row for each of the log's and a column for each action, checked."""
    table = by_label(whose, values, log.records.index, "the rows of the log")
    own = column_names(values)
    if table.ndim != 2 or len(table) != len(log):
        raise ValueError(f"{whose} need {len(log):,} rows, and a column for each action")
    if own is not None or not target.ordered:
        place = {key_of(name): k for k, name in enumerate(own or range(table.shape[1]))}
        if missing := [name for name in target.names if key_of(name) not in place]:
            raise ValueError(f"{whose} have no column named for the action {missing[0]!r}")
        table = table[:, [place[key_of(name)] for name in target.names]]
    if table.shape[1] != len(target.names):
        raise ValueError(f"{whose} have {table.shape[1]} columns, for {len(target.names)} actions")
    if found := first_true(~np.isfinite(table)):
        raise ValueError(f"{whose} have a NaN or an infinity in {log.records.row(found[0])}")
    return table
