"""A tournament's standings, as a sheet and as a page to project."""

from base64 import b64encode
from collections.abc import Sequence
from math import hypot, isnan

from ...arena import contest
from ...arena.picture import defeat_panel
from ...charts import Chart
from ..marks.sheet import Row
from ..rendering import TEMPLATES
from .entries import Entry

#: Two scores that differ by no more than this are tied, however small their margins.
LEAST_DIFFERENCE = 0.05


def _figure(value: float) -> str:
    return "" if isnan(value) else f"{value:.1f}"


def is_tied(one: Entry, other: Entry) -> bool:
    """Whether their scores differ by less than the 95% margin of that difference."""
    margins = (0 if isnan(each.margin) else each.margin for each in (one, other))
    return abs(one.score - other.score) <= max(hypot(*margins), LEAST_DIFFERENCE)


def rows(entries: Sequence[Entry], controls: Sequence[Entry]) -> list[tuple[Entry, Row]]:
    """The leaderboard's rows, the best first.

    An entry's rank is 1 plus the number of entries that are significantly better. Controls have no
    rank.
    """
    standings = sorted([*entries, *controls], key=lambda one: one.score)

    def row(one: Entry) -> Row:
        better = sum(other.score < one.score and not is_tied(one, other) for other in entries)
        tied = [other.name for other in standings if other is not one and is_tied(one, other)]
        return {
            "rank": str(1 + better) if one.regrets and one in entries else "",
            "student": one.name,
            "id": one.id,
            "score": _figure(one.score) if one.regrets else "",
            "± (95%)": _figure(one.margin),
            "beaten by": one.beaten_by,
            "tied with": "; ".join(tied),
            **{name: _figure(one.regrets.get(name, float("nan"))) for name in contest.TABLES},
            "notes": one.all_notes,
        }

    return [(one, row(one)) for one in standings]


def _picture(entry: Entry) -> str:
    """The table that beat the entry, as a PNG in base64."""
    from ...charts.mpl import png

    assert entry.losses is not None and entry.actions is not None
    return b64encode(png(Chart(defeat_panel(entry.losses, entry.actions)))).decode()


def page(standings: Sequence[tuple[Entry, Row]], seed: int, seconds: int) -> str:
    """The standings as one HTML file, which has no script."""
    template = TEMPLATES.get_template("leaderboard.html")
    return template.render(
        standings=standings, seed=seed, seconds=seconds, contest=contest, picture=_picture
    )
