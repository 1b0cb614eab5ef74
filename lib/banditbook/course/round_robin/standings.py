"""Who stands where in a round robin, and who exploited whom."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...charts.intervals import margins
from ...core import Floats
from ..marks.sheet import Row
from ..tournament.leaderboard import LEAST_DIFFERENCE
from .matches import Player


@dataclass(frozen=True)
class Estimate:
    """A mean over independent runs, and its 95% margin."""

    mean: float
    margin: float

    @classmethod
    def of(cls, runs: Floats) -> "Estimate":
        return cls(float(runs.mean()), float(margins(runs)))

    @property
    def sign(self) -> int:
        """1 or -1 if the mean is surely above or below 0, and otherwise 0."""
        return int(np.sign(self.mean)) if abs(self.mean) > max(self.margin, LEAST_DIFFERENCE) else 0


def _figure(value: float) -> str:
    return f"{round(value, 1) + 0:.1f}"  # adding 0 turns -0.0 into 0.0


def _names(players: Sequence[Player]) -> str:
    return "; ".join(one.name for one in players)


class Standings:
    """The results of players whose matches are over."""

    def __init__(self, players: Sequence[Player]) -> None:
        #: Each player's loss in each run, averaged over its opponents.
        self.losses = {
            one: np.mean([side.losses for side in one.sides.values()], axis=0)
            for one in players
            if one.sides
        }
        self.finished = sorted(self.losses, key=lambda one: self.losses[one].mean())
        self.failed = [one for one in players if not one.sides]
        #: How much less each player lost than each opponent did in their match, the most first.
        self.leads = {one: self._leads(one) for one in self.finished}
        #: For each player and each other: 1 if its score is surely worse, -1 if better, or 0.
        self.behind = {one: self._behind(one) for one in self.finished}
        self.ranks = self._ranks()
        self.rows = {one: self._row(one) for one in [*self.finished, *self.failed]}

    @staticmethod
    def _leads(one: Player) -> dict[Player, Estimate]:
        leads = {
            other: Estimate.of(other.sides[one].losses - side.losses)
            for other, side in one.sides.items()
        }
        return dict(sorted(leads.items(), key=lambda pair: -pair[1].mean))

    def _behind(self, one: Player) -> dict[Player, int]:
        others = (other for other in self.finished if other is not one)
        return {other: Estimate.of(self.losses[one] - self.losses[other]).sign for other in others}

    def _ranks(self) -> dict[Player, int]:
        """1 plus the number of entries that are surely better than it, or than one above it.

        Without the last clause, a noisy entry could outrank a steady one with a better score.
        """
        entries = [one for one in self.finished if not one.is_control]
        better: set[Player] = set()
        ranks = {}
        for one in entries:
            better |= {other for other in entries if self.behind[one].get(other) == 1}
            ranks[one] = 1 + len(better)
        return ranks

    def led(self, one: Player, sign: int) -> list[Player]:
        """Those whom it exploited, for 1, or who exploited it, for -1. The worst case is first."""
        return [other for other, lead in self.leads[one].items() if lead.sign == sign][::sign]

    def _row(self, one: Player) -> Row:
        row = {"rank": str(self.ranks.get(one, "")), "student": one.name, "id": one.id}
        columns = "score", "± (95%)", "regret", "tied with", "exploited", "exploited by"
        cells = [""] * len(columns)
        if one.sides:
            score = Estimate.of(self.losses[one])
            regret = float(np.mean([side.regrets for side in one.sides.values()]))
            tied = [other for other, sign in self.behind[one].items() if not sign]
            cells = [
                *map(_figure, [score.mean, score.margin, regret]),
                *map(_names, [tied, self.led(one, 1), self.led(one, -1)]),
            ]
        return row | dict(zip(columns, cells, strict=True)) | {"notes": one.all_notes}

    def matches(self) -> list[Row]:
        """A row for each side of each match."""
        return [
            {
                "student": one.name,
                "id": one.id,
                "opponent": other.name,
                "opponent's id": other.id,
                "loss": _figure(one.sides[other].losses.mean()),
                "regret": _figure(one.sides[other].regrets.mean()),
                "lead": _figure(lead.mean),
                "± (95%)": _figure(lead.margin),
            }
            for one in self.finished
            for other, lead in self.leads[one].items()
        ]
