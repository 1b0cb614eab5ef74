"""Hold a round robin: try each entry against the controls, play every pair, and write the page."""

from itertools import combinations
from pathlib import Path

from ...classroom.answers import Slice
from ...classroom.verdict import Verdict
from ...core import BasicLearner
from ...vanilla import Greedy
from ..files import output_folder
from ..marks import sheet
from ..runner.jobs import Limits
from ..submissions.students import Student
from ..tournament import playing as contest
from ..tournament.entries import tried
from ..tournament.holding import Event
from . import games
from .matches import Lost, Match, Player, Referee
from .page import page
from .standings import Standings

CONTROLS: dict[str, BasicLearner] = {**contest.CONTROLS, "the greedy rule": Greedy()}


def _entered(
    student: Student, controls: list[Player], referee: Referee
) -> tuple[Player, list[Match]]:
    """The student's entry, and its matches with the controls. Most faulty entries stop here."""
    entry = Player(student.name, student.id, private=student.notes, key=f"entry {student.key}")
    matches: list[Match] = []

    def verdict_on(program: Slice) -> Verdict:
        entry.plays = program
        matches.clear()
        for control in controls:
            if isinstance(outcome := referee.match(entry, control), Lost):
                return Verdict(False, outcome.why)
            matches.append(outcome)
        return Verdict(True, "")

    if not tried(student, entry, verdict_on):
        entry.plays = None
    return entry, matches


def _play_all(event: Event, referee: Referee) -> list[Player]:
    """The entries and the controls. No match counts if either of its players has failed in any."""
    controls = [
        Player(f"(control) {name}", key=f"control {name}", plays=learner, is_control=True)
        for name, learner in CONTROLS.items()
    ]
    entered = event.each(lambda one: _entered(one, controls, referee), event.students, "entries")
    entries = [entry for entry, _ in entered]
    matches = [match for _, some in entered for match in some]
    pairs = [*combinations([one for one in entries if one.plays], 2), *combinations(controls, 2)]
    outcomes = event.each(lambda pair: referee.match(*pair), pairs, "matches")
    for pair, outcome in zip(pairs, outcomes, strict=True):
        if not isinstance(outcome, Lost):
            matches.append(outcome)
        elif outcome.player.plays:
            [opponent] = set(pair) - {outcome.player}
            outcome.player.note_failure(f"Against {opponent.name}: {outcome.why}")
            outcome.player.plays = None
    for match in matches:
        one, other = match
        if one.plays and other.plays:
            one.sides[other], other.sides[one] = match[one], match[other]
    return [*entries, *controls]


def round_robin(
    folder: Path,
    game: str,
    out: Path | None,
    seed: int | None,
    limits: Limits,
    system: str | None = None,
) -> str:
    """Play the entries in a folder or a zip at `game`, a name or a file. Returns a summary."""
    chosen, out = games.choose(game), output_folder(folder, out, "round-robin")
    event = Event(folder, out, seed, limits, system, [chosen.file] if chosen.file else [])
    standings = Standings(_play_all(event, Referee(chosen.matrix, event.seed, event.runner)))
    rows, matches = list(standings.rows.values()), standings.matches()
    files: dict[str, str | bytes] = {
        "round-robin.html": page(standings, chosen, event.seed, limits.seconds),
        "standings.csv": sheet.written(list(rows[0]), rows),
        "matches.csv": sheet.written(list(matches[0]), matches),
    }
    event.write({out / name: content for name, content in files.items()})
    finished = sum(not one.is_control for one in standings.finished)
    return f"{chosen.title}: a {chosen.kind}.\n{event.summary(finished, *files)}"
