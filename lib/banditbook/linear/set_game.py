"""The game in which an action is a set of items: what a learner is told, and how it is scored."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NoReturn, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..core import Bools, Dealer, Floats, Game, Learner, Plan, Record, Result, Rules, Unplayable
from ..core.dealer import NOT_ITS_LOG, TOLERANCE, NoDistribution
from ..core.guards import PartlyBlank
from ..core.names import Labels
from ..core.sources import Fixed
from ..core.validate import ROUNDING, first_true, numeric
from .family import Family

#: The kinds of feedback reveal, in order, the set's total loss, its items' losses, and every loss.
SetShown = Literal["bandit", "semi-bandit", "full"]
SET_SHOWN: tuple[SetShown, ...] = get_args(SetShown)


@dataclass(frozen=True)
class SetGame:
    """What a learner is told at the start of an `MSets` or a `Paths` game.

    The learner's `act` must return each item's probability of being played, in the shape `axes`.

    Attributes
    ----------
    rounds : int
        The horizon T.
    family : Subsets or Dag
        The sets that may be played.
    runs : int
        How many independent runs the learner plays at once.
    rng : numpy Generator
        The learner's own source of randomness, which the seed of the game determines.
    feedback : {"bandit", "semi-bandit", "full"}
        Whether a round reveals only the set's total loss, the loss of each item in the set, or the
        loss of every item.
    split : int
        1 for a learner that is copied for each run, and otherwise 0.
    names : sequence or None
        The items' names, if they have any. A path's items are named by their edges.
    adaptive : bool
        Always false, because the losses are fixed in advance.
    comparator : str
        Always "set": regret is measured against the best single set.
    """

    rounds: int
    family: Family
    runs: int
    rng: np.random.Generator
    feedback: SetShown = "semi-bandit"
    split: int = 0
    names: Labels | None = None
    adaptive: bool = field(default=False, init=False)
    comparator: str = field(default="set", init=False)

    @property
    def largest_loss(self) -> float:
        """The most that one round can cost, which is the size of the largest set."""
        return self.family.size

    @property
    def axes(self) -> tuple[int, ...]:
        """The shape of what `act` returns: (runs, items), or (items,) for a learner of one run."""
        return (self.runs, self.family.n_items)[self.split :]

    @property
    def axis_names(self) -> tuple[Labels | None, ...]:
        """The labels along each of the axes that follow the runs."""
        return (self.names,)

    def zeros(self) -> Floats:
        """Return a new array of zeros, in the shape `axes`."""
        return np.zeros(self.axes, order="F")

    def require(self, feedback: SetShown) -> None:
        """Raise `Unplayable` unless every round reveals at least as much as `feedback` does."""
        if feedback not in SET_SHOWN[: SET_SHOWN.index(self.feedback) + 1]:
            advice = f' (pass graph="{feedback}" to bb.play)' if feedback in SET_SHOWN else ""
            raise Unplayable(
                f"it needs {feedback} feedback, and this game gives {self.feedback}{advice}"
            )


@dataclass(frozen=True)
class SetFeedback(PartlyBlank):
    """What a learner's `update` receives after a round of an `MSets` or a `Paths` game.

    A learner written for one run gets the same attributes without the axis of runs.

    Attributes
    ----------
    kind : {"bandit", "semi-bandit", "full"}
        The kind of feedback, as in `SetGame.feedback`.
    action : (runs, items) array of bool
        True at the items played.
    paid : (runs,) array
        The sum of those items' losses.
    seen : (runs, items) array of bool
        True at the items whose losses were revealed. With bandit feedback there are none.
    seen_losses : (runs, items) array
        The items' losses, with 0 where they are hidden.

    Notes
    -----
    With bandit feedback, `seen_losses` and `revealed` are blank. A learner whose `update` then
    reads either of them and does not read `paid` is refused with `WrongSetting`. Such a learner
    needs the items' losses, and would otherwise be scored as if it had learnt from them.
    """

    kind: SetShown
    action: Bools
    paid: Floats
    seen: Bools
    seen_losses: Floats

    informative = "paid"
    explanation = (
        "and bandit feedback reveals no item's loss, only their sum, which is feedback.paid. If it "
        'needs the items\' losses, call game.require("semi-bandit") in start'
    )

    def blank(self) -> set[str]:
        """Return the names of the attributes that carry no information in this round."""
        return {"seen_losses", "revealed"} if self.kind == "bandit" else set()

    @cached_property
    def revealed(self) -> Floats:
        """The losses, with NaN where they are hidden."""
        return np.where(self.seen, self.seen_losses, np.nan)

    def weighted_by(self, q: Floats, gamma: float = 0.0) -> Floats:
        """Return importance-weighted estimates of the items' losses, given the marginals `q`.

        Each loss that was seen is divided by `gamma` plus the probability of seeing it. That
        probability is `q` with semi-bandit feedback, and 1 with full information. A hidden loss is
        estimated as 0. With bandit feedback this raises `Unplayable`.
        """
        if self.kind == "bandit":
            raise Unplayable('no item\'s loss is seen: call game.require("semi-bandit") in start')
        return self.seen_losses / (np.where(self.seen & (self.kind != "full"), q, 1) + gamma)

    def share(self, place: tuple[int, ...]) -> SetFeedback:
        """Return the feedback of the single run whose index is `place`, a tuple such as (0,)."""
        parts = "action", "paid", "seen", "seen_losses"
        return replace(self, **{name: getattr(self, name)[place] for name in parts})


SetLearner = Learner[SetGame, SetFeedback]


class SetDealer(Dealer):
    """Check a learner's marginals, and draw a set that has them.

    It has a generator of its own, because the referee's one uniform number for each run is not
    enough to draw a long path.
    """

    def __init__(self, game: SetGame, who: str, rng: np.random.Generator) -> None:
        super().__init__(game.axes, who)
        self.family, self.rng = game.family, rng

    @classmethod
    def for_game(cls, game: SetGame, plan: Plan, who: str) -> Self:
        return cls(game, who, plan.generator("referee").spawn(1)[0])

    @staticmethod
    def action_bytes(shape: tuple[int, ...]) -> int:
        return shape[-1]

    def accept(self, stated: ArrayLike, t: int) -> Floats:
        try:
            q = np.asarray(stated, dtype=float)
        except (TypeError, ValueError):
            q = np.empty(0)
        if q.shape != self.shape:
            got = f"shape {q.shape}" if q.ndim and q.size else f"{stated!r:.60}"
            self._refuse(
                t, f"expected shape {self.shape}, or {self.shape[1:]} for one run; got {got}"
            )
        flat = q.ravel("K")  # as in `DiscreteDealer`, `argmin` is quicker than `min`
        if not -ROUNDING <= flat.item(flat.argmin()) <= flat.item(flat.argmax()) <= 1 + TOLERANCE:
            run, j = np.argwhere(~((q >= -ROUNDING) & (q <= 1 + TOLERANCE)))[0]
            self._refuse(t, f"that of item {j} is {'NaN' if np.isnan(q[run, j]) else q[run, j]}")
        if fault := self.family.fault(q):
            self._refuse(t, fault)
        self.marginals = q
        return q

    def draw(self, u: Floats) -> Bools:
        return self.family.draw(self.marginals, self.rng)

    def charge(self, p: Floats, action: Bools, losses: Floats) -> tuple[Floats, Floats]:
        return p @ losses, action @ losses

    def blank(self, rounds: int) -> Bools:
        return np.empty((rounds, *self.shape), dtype=bool)

    def script(self, actions: ArrayLike, rounds: int) -> Bools:
        sets, shape = numeric("actions", actions), (rounds, self.shape[-1])
        if sets.shape != shape or not np.isin(sets, (0, 1)).all():
            raise ValueError(f"actions must be 0 or 1 for each round and item, of shape {shape}")
        for t, one in enumerate(sets):
            if fault := self.family.fault(one[None]):
                raise ValueError(f"the items of round {t} cannot be played together: {fault}")
        return sets.astype(bool)

    def force(self, action: Bools, p: Floats, t: int) -> Bools:
        if place := first_true(action & (p[0] <= 0)):
            raise ValueError(
                f"item {place[0]} cannot be forced in round {t}: its probability is 0. "
                + NOT_ITS_LOG
            )
        return super().force(action, p, t)

    def _refuse(self, t: int, problem: str) -> NoReturn:
        raise NoDistribution(
            f"{self.who}.act() must return each item's probability of being played, "
            f"but in round {t}: {problem}"
        )


class SetRules(Rules[SetGame, SetFeedback, Result[SetGame]]):
    dealer_type = SetDealer

    def __init__(self, learner: SetLearner, game: SetGame, source: Fixed, plan: Plan) -> None:
        super().__init__(learner, game, plan)
        self.family, T, d = game.family, game.rounds, game.family.n_items
        self.source = source.begin(Game(T, d, plan.runs, plan.generator("adversary")))
        self.round_cost, self.totals = self.family.round_cost, np.zeros(d)

    def losses(self, t: int, p: Floats) -> Floats:
        return self.source.losses(t, p)

    def feedback(
        self, t: int, p: Floats, action: Bools, paid: Floats, losses: Floats
    ) -> SetFeedback:
        _, happened = self.source.happened(np.zeros(len(action), np.intp), paid, losses)
        kind = self.game.feedback
        own = action * happened
        if kind == "semi-bandit":
            seen, shown = action.copy("K"), own
        else:
            seen, shown = np.full(own.shape, kind == "full", order="F"), self.game.zeros()
        if kind == "full":
            shown[:] = happened
        return SetFeedback(kind, action, np.add.reduce(own, axis=-1), seen, shown)

    def best(self, start: int, stop: int) -> Floats:
        totals = np.array(self.source.table[start:stop])
        totals[0] += self.totals
        self.totals = np.add.accumulate(totals, out=totals)[-1]
        return self.family.least(totals)

    @cached_property
    def bound(self) -> float | None:
        return self.player.bound(self.game)

    def result(self, record: Record) -> Result[SetGame]:
        return Result(**self.scored(record))
