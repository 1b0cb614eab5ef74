"""The one loop that plays every game in the book.

The learner states a distribution. The referee draws the action, keeps the losses, and hands back
only what the rules reveal.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import ceil, prod
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from .progress import progress
from .record import Record
from .setting import R, Rules

#: The work in one stage of `unfold`, counted in rounds of a very small game.
STAGE = 1100
#: How many numbers a block of rounds holds before it goes into the record. It fits in a cache.
BLOCK = 2**15


class Match(Generic[R]):
    """A game under way. `forced`, with an action for each round, replaces the one run's draws."""

    def __init__(self, rules: Rules[Any, Any, R], forced: NDArray[Any] | None = None) -> None:
        self.rules, self.forced, self.rounds = rules, forced, rules.game.rounds
        self.rng = rules.plan.generator("referee")
        self.record = Record(self.rounds, rules.plan.times(self.rounds))
        self.round_cost = rules.round_cost * rules.player.round_cost

    @property
    def left(self) -> int:
        return self.rounds - self.record.played

    def advance(self, rounds: int) -> None:
        """Play up to `rounds` more rounds. How a game is cut into calls does not change it."""
        shape = self.rules.game.axes
        block = ceil(BLOCK / max(prod(shape[:-1]), shape[-1]))
        stop = self.record.played + min(rounds, self.left)
        for start in range(self.record.played, stop, block):
            self._play(start, min(start + block, stop))

    def _play(self, start: int, stop: int) -> None:
        rules, forced, adaptive = self.rules, self.forced, self.rules.game.adaptive
        dealer, player, shape = rules.dealer, rules.player, rules.game.axes
        uniforms = self.rng.random((stop - start, *shape[:-1]))
        expected, paid = np.empty((2, *uniforms.shape))
        seen = {"actions": dealer.blank(stop - start)}
        if rules.plan.watch:
            seen["distributions"] = np.empty((stop - start, *shape[1:]))
        actions, watched = seen["actions"], seen.get("distributions")
        for k, t in enumerate(range(start, stop)):
            p = dealer.accept(rules.ask(t), t)
            shown = p
            if adaptive and player.declares("samples"):
                # A sampler's answer is its draw, so the adversary is shown one that is not played.
                shown, p = p.copy(), dealer.accept(rules.ask(t), t)
            losses = rules.losses(t, shown)
            action = dealer.draw(uniforms[k]) if forced is None else dealer.force(forced[t], p, t)
            expected[k], lost = dealer.charge(p, action, losses)
            actions[k], paid[k] = action, lost
            if watched is not None:
                watched[k] = p[0]
            player.update(rules.feedback(t, p, action, lost, losses))
        totals = {"regret": expected, "realised_regret": paid}
        self.record.add(totals, rules.best(start, stop), **seen)

    def result(self) -> R:
        """The score of the rounds played so far."""
        return self.rules.result(self.record)

    def finish(self) -> R:
        """Play the remaining rounds, behind a progress bar."""
        step = ceil(STAGE / 2 / self.round_cost)
        with progress(self.left, self.rules.player.name, " rounds") as report:
            while ahead := min(step, self.left):
                self.advance(ahead)
                report(ahead)
        return self.result()


def in_stages(matches: Mapping[str, Match[R]]) -> Iterator[dict[str, R]]:
    """Advance the matches side by side, yielding the results so far; the last are final.

    The first stage is short, so that a lab can answer at once, and later ones are longer.
    """
    step = ceil(STAGE / sum(match.round_cost for match in matches.values()))
    length = ceil(step / 2)
    while any(match.left for match in matches.values()):
        for match in matches.values():
            match.advance(length)
        yield {name: match.result() for name, match in matches.items()}
        length = 3 * step
