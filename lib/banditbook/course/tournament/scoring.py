"""The part of a tournament that runs in an entry's confined process."""

import json
import zlib
from base64 import b64encode
from typing import Any

from ...arena import contest
from ...arena.search import typical_run
from ...classroom.checks import CHECKS
from ...core.intervals import margin

LABEL = "tournament"


def report(learner: Any, seed: int) -> str:
    """Play a learner, or an instance of a class, on every table. Returns the results as JSON."""
    played = list(contest.play_tables(learner() if isinstance(learner, type) else learner, seed))
    worst = max(played, key=lambda one: one.result.mean_regret)
    return json.dumps(
        [
            [one.result.mean_regret for one in played],
            margin(worst.result.regret[:, -1]),
            worst.description,
            b64encode(zlib.compress(worst.losses.tobytes())).decode(),
            typical_run(worst.result).tolist(),
        ]
    )


def register(seed: int) -> None:
    """Register the tournament as if it were an exercise's check."""
    CHECKS[LABEL] = lambda learner, rng: report(learner, seed)
