"""Measure how hard a graph is, without letting a choice of tuning or of table decide the answer.

A learner whose rate is set from α has a regret that follows α, whatever the graph does. So
`sweep_tables` plays every tuning on every table of a family, and its result judges each tuning by
its worst table.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core import Basic, BasicLearner, Floats, Game, Ints, Plan
from ..core.referee import in_stages
from ..core.sources import Source
from ..core.tunings import match_by_run
from ..core.validate import count, numeric

__all__ = ["TableSweep", "sweep_tables"]


@dataclass(frozen=True)
class TableSweep:
    """A learner's mean regret for each tuning, on each of several tables of coins.

    Attributes
    ----------
    times : array of int
        The rounds at which the regret was recorded.
    regret : (tunings, tables, len(times)) array
        The mean regret after each of those rounds.
    """

    times: Ints
    regret: Floats

    @property
    def worst(self) -> Floats:
        """Each tuning's regret on its worst table, as a (tunings, len(times)) array."""
        return np.asarray(self.regret.max(axis=1))

    @property
    def best(self) -> int:
        """The tuning whose worst table is mildest at the last time. It is chosen in hindsight."""
        return int(self.worst[:, -1].argmin())


class _Coins(Source):
    """Coins whose (T, tables, N) means give run r the table r modulo `tables`.

    Each tuning has a block of `runs` runs on every table, and all the blocks see the same flips.
    """

    def __init__(self, means: Floats, runs: int) -> None:
        self.means, self.runs = means, runs
        self.rounds, self.tables, self.n_actions = means.shape

    def begin(self, game: Game) -> Self:
        mine = super().begin(game)
        mine.totals, mine.leaders = np.zeros((self.n_actions, self.runs * self.tables)), []
        return mine

    leaders: list[Floats]

    def _for_each_tuning(self, block: Floats) -> Floats:
        return np.concatenate([block] * (self.game.runs // block.shape[1]), axis=1)

    def losses(self, t: int, p: Floats) -> Floats:
        flips = self.game.rng.random((self.runs, self.tables, self.n_actions)) < self.means[t]
        coins = flips.reshape(-1, self.n_actions).T.astype(float, order="C")  # runs are contiguous
        self.totals += coins
        self.leaders.append(self.totals.min(axis=0))
        return self._for_each_tuning(coins).T

    def best(self, start: int, stop: int) -> Floats:
        block, self.leaders = self.leaders, []
        return self._for_each_tuning(np.array(block))


def sweep_tables(
    learner: BasicLearner,
    means: ArrayLike,
    graph: Any,
    tunings: Mapping[str, ArrayLike] | None = None,
    runs: int = 16,
    seed: int = 0,
    checkpoints: Any = 1,
) -> Iterator[TableSweep]:
    """Play each of K tunings of a learner on each of several tables of coins, all in one game.

    Parameters
    ----------
    learner : learner
        It must play many runs at once, as the library's learners do.
    means : (T, tables, N) array in [0, 1]
        The mean of each coin, by round, table and action. Every run flips its own coins, and every
        tuning meets the same flips.
    graph : str or graph
        The feedback, as in `bb.play`.
    tunings : dict of str to (K,) array, optional
        The values of the attributes that the learner's `act` reads: "rate" for `Exp3SET`, and
        "rate" and "mu" for `Exp3G`. By default the learner is played as it is.
    runs : int, default 16
        The number of runs for each tuning on each table.
    seed : int, default 0
        The seed of the game.
    checkpoints : int or list of int, default 1
        As in `bb.play`.

    Yields
    ------
    TableSweep
        The regrets so far, in stages. The last is that of the whole game.

    Examples
    --------
    >>> from banditbook.graphs.worst import sweep_tables
    >>> means = np.tile(1 - np.eye(2), (50, 1, 1))  # either action may be the best
    >>> *_, sweep = sweep_tables(bb.Exp3SET(), means, "full", {"rate": [0, 50]})
    >>> sweep.worst.round(1).tolist(), sweep.best
    ([[25.0], [0.5]], 1)
    """
    table = numeric("means", means)
    if table.ndim != 3 or not table.size or not 0 <= table.min() <= table.max() <= 1:
        raise ValueError("means must be an array of rounds by tables by actions, within [0, 1]")
    columns = {name: np.ravel(values) for name, values in (tunings or {}).items()}
    lengths = {len(column) for column in columns.values()} or {1}
    if len(lengths) > 1:
        raise ValueError("every attribute in tunings needs the same number of values")
    shape = lengths.pop(), count("runs", runs), table.shape[1]
    values = {name: column.repeat(shape[1] * shape[2]) for name, column in columns.items()}
    plan = Plan(int(np.prod(shape)), seed, checkpoints=checkpoints)
    setting = Basic(_Coins(table, shape[1]), graph)
    started = setting.rules_for(learner, Plan(1, checkpoints=1)).player.learner
    if unknown := [name for name in values if not hasattr(started, name)]:
        raise ValueError(f"{type(learner).__name__} has no attribute {unknown[0]!r} to tune")
    game = match_by_run(learner, setting, plan, values)
    for stage in in_stages({"": game}):
        result = stage[""]
        yield TableSweep(result.times, result.regret.reshape(*shape, -1).mean(axis=1))
