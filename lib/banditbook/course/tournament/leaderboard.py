"""A tournament's standings, as a sheet and as a page to project."""

from base64 import b64encode
from collections.abc import Sequence
from math import isnan

from ...arena import contest
from ...arena.picture import defeat_panel
from ...charts import Chart
from ..marks.sheet import Row
from ..rendering import TEMPLATES
from .entries import Entry


def _figure(value: float) -> str:
    return "" if isnan(value) else f"{value:.1f}"


def rows(entries: Sequence[Entry], controls: Sequence[Entry]) -> list[tuple[Entry, Row]]:
    """The best first. Controls stand among the students, with no rank; equal scores share one."""
    scores = [round(one.score, 1) for one in entries]

    def row(one: Entry) -> Row:
        ranked = one.regrets and any(one is other for other in entries)
        return {
            "rank": str(1 + sum(score < round(one.score, 1) for score in scores)) if ranked else "",
            "student": one.name,
            "id": one.id,
            "score": _figure(one.score) if one.regrets else "",
            "± (95%)": _figure(one.margin),
            "beaten by": one.beaten_by,
            **{
                name: _figure(one.regrets.get(name, float("nan")))
                for name in [*contest.tables(0), contest.SEARCH]
            },
            "notes": "; ".join(one.notes),
        }

    return [(one, row(one)) for one in sorted([*entries, *controls], key=lambda one: one.score)]


def _picture(entry: Entry) -> str:
    """The table that beat the entry, as a PNG in base64."""
    from ...charts.mpl import png

    assert entry.losses is not None and entry.actions is not None
    return b64encode(png(Chart(defeat_panel(entry.losses, entry.actions)))).decode()


def page(standings: Sequence[tuple[Entry, Row]], seed: int) -> str:
    """The standings as one HTML file, which has no script."""
    template = TEMPLATES.get_template("leaderboard.html")
    return template.render(standings=standings, seed=seed, contest=contest, picture=_picture)
