"""The chart of a game of Kuhn poker, which every host shows as a table with cards on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...charts import Axis, Chart, Line, Panel, counted
from .cards import NAMES, Tree, as_html, card, card_in_latex, node
from .hands import Hand, Session

#: A move that gives away less than this many chips is not called a mistake.
SLIGHT = 0.02
FELT = "background:#17543f;color:#fff;border-radius:12px;padding:0.7em 0.5em;flex:1 1 0;min-width:0"
LEAD, RIVAL = "var(--bb-lead,#2f7fd0)", "var(--bb-rival,#c8680a)"
#: The name of a decision's two moves, if no bet has been made, and if one has.
MOVES = ("Check", "Bet"), ("Fold", "Call")


def signed(number: float, decimals: int = 0) -> str:
    """A number with its sign, unless it rounds to 0."""
    text = f"{number:+.{decimals}f}"
    return text.replace("-", "−") if float(text) else text[1:]


def told(history: str, seat: int) -> str:
    """The moves in words, for a reader in `seat`."""
    said = []
    for k, move in enumerate(history):
        verb = MOVES["b" in history[:k]][move == "b"].lower()
        said.append(f"you {verb}" if k % 2 == seat else f"it {verb}s")
    return f"{', '.join(said)}.".capitalize() if said else "You are first."


def comment(hand: Hand) -> str:
    """What a finished hand showed, and what the reader's moves cost."""
    opened = hand.history.find("b")
    bluffed = opened >= 0 and opened % 2 != hand.seat and hand.other == "J"
    shown = "It was bluffing with the jack." if bluffed else f"It had the {NAMES[hand.other]}."
    if hand.cost < SLIGHT:
        return f"{shown} Your play gave nothing away."
    return (
        f"{shown} On average, playing your {NAMES[hand.card]} that way costs {hand.cost:.2f} chips."
    )


def _verdict(chips: int, expected: float) -> str:
    score = (
        "You finish level"
        if not chips
        else f"You {'win' if chips > 0 else 'lose'} by {counted(abs(chips), 'chip')}"
    )
    if expected > -0.1:
        return f"{score}. Your moves gave nothing away, and the rest was luck."
    return f"{score}. Your moves were worth {signed(expected, 1)}, and the rest was luck."


def _box(*children: Tree, style: str = "", **attributes: object) -> Tree:
    return node("div", *children, style=style, **attributes)


def _felt(name: str, title: str, mine: str | None, theirs: str | None, *lines: str) -> Tree:
    """One hand: its title, the two cards, and two lines of words."""
    cards = (
        _box(card(rank, owner), _box(who), style="flex:0 1 var(--bb-poker-card,5.6em)")
        for rank, owner, who in ((mine, "Your card", "you"), (theirs, "Its card", "program"))
    )
    return _box(
        _box(title, style="font-weight:600;margin-bottom:0.4em"),
        _box(*cards, style="display:flex;justify-content:center;gap:0.6em"),
        _box(
            _box(lines[0]),
            _box(lines[1], style="font-weight:700"),
            style="min-height:var(--bb-poker-story,4.2em)",
        ),
        style=f"{FELT};text-align:center" + (";background:#39424e" if name == "last" else ""),
        data_hand=name,
    )


class PokerChart(Chart):
    """A `session` of a game that lasts `hands` hands: the cards, the score, and the expected score.

    `styles` gives the exact mean chips in a hand of some simple ways to play, by name. `moves` is
    the number of moves that the session was given, by which the page knows that it is up to date.
    """

    view = "poker"

    def __init__(
        self, session: Session, hands: int, styles: Mapping[str, float], moves: int
    ) -> None:
        self.session, self.hands, self.styles, self.moves = session, hands, styles, moves
        self.done = session.hands[:hands]
        self.over = len(self.done) == hands
        self.won = np.r_[0, session.chips[:hands].cumsum()]
        self.expected = np.r_[0, session.expected[:hands].cumsum()]
        self.reach = max(10.0, np.abs([self.won, self.expected]).max())
        t = np.arange(len(self.won))
        marks = [
            Line(t, self.won, colour="rival", label="chips won"),
            Line(t, self.expected, colour="lead", label="expected"),
        ]
        axes = Axis("hand", (0, hands)), Axis("chips", (-self.reach, self.reach))
        super().__init__(Panel(marks, *axes), note=" ".join(filter(None, self._sentences())))

    def _sentences(self) -> tuple[str, str]:
        """What the last hand showed, and what the reader is to do now."""
        last = comment(self.done[-1]) if self.done else ""
        if self.over:
            return last, _verdict(int(self.won[-1]), self.expected[-1])
        passive, active = MOVES["b" in self.session.history]
        return last, f"You hold the {NAMES[self.session.card]}. {passive} or {active.lower()}?"

    def _hands(self) -> dict[str, tuple[str, str | None, str | None, str, str]]:
        """The title, the cards and the words of the last hand, and of the present one."""
        n, history = len(self.done), self.session.history
        shown: dict[str, tuple[str, str | None, str | None, str, str]] = {
            "last": ("No hand yet", None, None, "Both cards will be shown here.", ""),
            "now": ("The game is over", None, None, "", ""),
        }
        if self.done:
            hand = self.done[-1]
            result = (
                f"You {'win' if hand.chips > 0 else 'lose'} {counted(abs(hand.chips), 'chip')}."
            )
            story = told(hand.history, hand.seat)
            shown["last"] = f"Hand {n}, finished", hand.card, hand.other, story, result
        if not self.over:
            pot = f"Pot: {2 + history.count('b')} chips"
            title = f"Hand {n + 1} of {self.hands}"
            shown["now"] = title, self.session.card, None, told(history, n % 2), pot
        return shown

    def _table(self) -> Tree:
        felts = (_felt(name, *parts) for name, parts in self._hands().items())
        return _box(*felts, style="display:flex;gap:0.6em;line-height:1.35")

    def _scores(self) -> Tree:
        """The two scores, their curves, and the means of the simple styles."""

        def curve(values: Sequence[float] | Any, colour: str, width: float) -> Tree:
            path = "M" + "L".join(f"{t} {-value:.2f}" for t, value in enumerate(values))
            style = (
                f"fill:none;stroke:{colour};stroke-width:{width};vector-effect:non-scaling-stroke"
            )
            return node("path", d=path, style=style)

        def score(name: str, value: str, words: str, colour: str) -> Tree:
            number = node("b", value, style=f"font-size:1.6em;color:{colour}", data_score=name)
            return node("span", number, f" {words}")

        race = node(
            "svg",
            curve([0] * (self.hands + 1), "#8888", 1),
            curve(self.won, RIVAL, 2),
            curve(self.expected, LEAD, 3),
            viewBox=f"0 {-1.1 * self.reach:.1f} {self.hands} {2.2 * self.reach:.1f}",
            preserveAspectRatio="none",
            aria_hidden="true",
            style="display:block;width:100%;height:5.5em",
        )
        between = "display:flex;justify-content:space-between;gap:1em"
        scores = (
            score("won", signed(self.won[-1]), "chips won", RIVAL),
            score("expected", signed(self.expected[-1], 2), "expected", LEAD),
        )
        means = (
            _box(node("span", name), node("span", signed(mean, 3)), style=between)
            for name, mean in self.styles.items()
        )
        heading = _box("Exact chips a hand, if you…", style="font-weight:600;margin:0.5em 0 0.3em")
        return _box(
            _box(_box(*scores, style=between), race, style="flex:1 1 16em"),
            _box(heading, *means, style="flex:1 1 14em;font-variant-numeric:tabular-nums"),
            style="display:flex;flex-wrap:wrap;gap:0 2.5em;margin:0.5em 0;line-height:1.45",
        )

    def to_data(self, fit: bool = True) -> dict[str, Any]:
        """Return the data of `Chart.to_data(fit)`, with the view's under the key "poker"."""
        poker = {
            "table": self._table(),
            "scores": self._scores(),
            "buttons": MOVES["b" in self.session.history],
            "words": self._sentences(),
            "moves": self.moves,
            "over": self.over,
        }
        return {**super().to_data(fit), "view": self.view, "poker": poker}

    def as_html(self, values: Mapping[str, Any]) -> str:
        """The cards and the scores, with their styles inline. The controls' `values` are unused."""
        return as_html(_box(self._table(), self._scores(), style="max-width:44em"))

    def as_latex(self) -> str:
        """The cards and the scores, for paper."""
        from ...labs.derivation_forms import in_latex

        titles, mine, theirs, stories, results = zip(*self._hands().values(), strict=True)
        pairs = [
            r"\quad".join(
                rf"\shortstack{{{card_in_latex(rank)}\\\footnotesize\strut {who}}}"
                for rank, who in zip(ranks, ("you", "program"), strict=True)
            )
            for ranks in zip(mine, theirs, strict=True)
        ]
        scores = [
            ("Chips won", signed(self.won[-1])),
            ("Expected from these moves", signed(self.expected[-1], 2)),
            *((f"Exact chips a hand, if you {k}", signed(v, 3)) for k, v in self.styles.items()),
        ]
        table = [[rf"\textbf{{{title}}}" for title in titles], pairs, stories, results]
        return "\n".join(
            [
                r"\makebox[\linewidth]{\begin{tabular}{@{}c@{}}",
                r"\begin{tabular}{c@{\hspace{3em}}c}",
                *(" & ".join(row) + r" \\[0.3ex]" for row in table),
                r"\end{tabular} \\ \noalign{\medskip} \begin{tabular}{lr}",
                *(" & ".join(map(in_latex, row)) + r" \\" for row in scores),
                r"\end{tabular}\end{tabular}}",
            ]
        )
