"""Guards against mistakes in a learner that would give a plausible score in place of an error.

Where a guard only guesses at the cause of an error, it adds a note and leaves the error as it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy, deepcopy
from typing import Any, ClassVar

import numpy as np

from .game import Learner, WrongSetting

MIXED_RUNS = (
    "A possible cause: its act returns a row for each run, so feedback.action and feedback.paid "
    "have an entry for each run. To play one run at a time, keep state in "
    "np.zeros(game.n_actions), not game.zeros()."
)


def suggest_mixed_runs(error: Exception) -> None:
    """Add `MIXED_RUNS` to an error in a batched learner's first updates, if it is about shapes."""
    if re.search("broadcast|out of bounds|scalar|more than one element", str(error)):
        error.add_note(MIXED_RUNS)


class PartlyBlank:
    """Feedback in which some attributes can carry no information. It records which were read.

    A learner that reads a blank attribute, and never the `informative` one, was written for other
    feedback. It would be scored as if it had learnt, so `deliver` refuses it.
    """

    informative: ClassVar[str]
    #: The rest of the sentence "It reads feedback.NAME, ...".
    explanation: ClassVar[str]

    def blank(self) -> set[str]:
        """The attributes that carry no information in this round."""
        raise NotImplementedError

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "__dict__").setdefault("_read", set()).add(name)
        return object.__getattribute__(self, name)


def deliver(learner: Learner[Any, Any], feedback: Any) -> None:
    """Update the learner, and refuse it if it has read only blank parts of the feedback."""
    if not isinstance(feedback, PartlyBlank) or not (blank := feedback.blank()):
        learner.update(feedback)
        return
    read = vars(feedback)["_read"] = set[str]()
    learner.update(feedback)
    if (misread := blank & read) and feedback.informative not in read:
        raise WrongSetting(
            f"{type(learner).__name__} cannot play this game: it reads feedback.{min(misread)}, "
            f"{feedback.explanation}"
        )


class HiddenLoss(ValueError):
    """A learner has added the NaN of a hidden loss to its totals."""


def _with_nan(learner: object, shapes: set[tuple[int, ...]], depth: int = 2) -> Iterator[str]:
    """The attributes, its inner learners' too, that have a number for each action and hold NaN."""
    for name, value in getattr(learner, "__dict__", {}).items():
        if depth and hasattr(value, "act"):
            yield from (f"{name}.{inner}" for inner in _with_nan(value, shapes, depth - 1))
        elif isinstance(value, np.ndarray | list):
            with suppress(TypeError, ValueError):
                if np.shape(value) in shapes and np.isnan(value).any():
                    yield name


def deliver_watching_for_nan(
    playing: Learner[Any, Any], learner: Any, feedback: Any, place: tuple[int, ...]
) -> None:
    """Update `playing`, and refuse it if a hidden loss has put NaN into `learner`'s totals.

    `learner` is `playing` itself, or its copy for the run at `place`. To keep the last round's NaN
    is harmless, so a spare copy is shown a round with none, and only a NaN that survives counts.
    """
    shapes = {feedback.seen.shape[k:] for k in range(feedback.seen.ndim)}
    before = set(_with_nan(learner, shapes))
    deliver(playing, feedback)
    spoiled = set(_with_nan(learner, shapes)) - before
    if not spoiled:
        return
    try:
        spare, shown = deepcopy(learner), copy(feedback)
        vars(shown)["revealed"] = feedback.seen_losses
        spare.update(shown.share(place) if place else shown)
    except Exception:
        return
    if lasting := spoiled.intersection(_with_nan(spare, shapes)):
        raise HiddenLoss(
            f"after an update, {type(learner).__name__}'s {min(lasting)} holds NaN, which is how "
            "feedback.revealed marks a hidden loss. If it needs every loss, call "
            'game.require("full") in start; if it needs the loss that it pays, call '
            'game.require("bandit"), and use feedback.paid or feedback.weighted_by(p)'
        )
