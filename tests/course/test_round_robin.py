import csv
import re

import numpy as np
import pytest

import banditbook as bb
from banditbook.classroom.verdict import Verdict
from banditbook.cli import main
from banditbook.course.round_robin import games, matches
from banditbook.course.round_robin.matches import Lost, Player, Referee, Side
from banditbook.course.round_robin.standings import Standings
from banditbook.course.runner.check_runner import CheckRunner
from banditbook.course.runner.jobs import Limits
from banditbook.course.submissions.delivery import read_delivery
from banditbook.course.tournament.entries import tried
from support import ROOT
from support.course import lay_out, notebook_of

ROUNDS = 40
#: It keeps to the action that it knows as 0, and runs a line of its own in each round.
STUBBORN = """
import os, sys, time
class Entry:
    def start(self, game):
        self.game, self.t, self.paid = game, 0, []
    def act(self):
        {}
        return np.eye(self.game.n_actions)[[0] * self.game.runs]
    def update(self, feedback):
        self.t += 1
        self.paid += list(feedback.paid)
bb.arena.enter(Entry())
"""
#: It is written for one run, and draws from numpy's global generator.
DRAWS = """
class Entry:
    def start(self, game):
        self.n = game.n_actions
    def act(self):
        return np.eye(self.n)[np.random.randint(self.n)]
    def update(self, feedback):
        pass
bb.arena.enter(Entry())
"""
#: It sends these bytes to the referee, past the checks in its own process.
FORGES = "sys._getframe(2).f_locals['outgoing'].write({})"
NAME = "=<script>alert(1)</script>"
#: The row player has two actions, the column player has three, and the first is best for each.
GAME = ",<i>a</i>,b,c\nup,0,0,0\ndown,1,1,1\n\n0,1,1\n0,1,1\n"
GOOD = {
    "ann.ipynb": notebook_of("bb.arena.enter(bb.Exp3(2))"),
    "bo.ipynb": notebook_of(("markdown", f"**Your name:** {NAME}"), DRAWS),
}


def stubborn(line="pass"):
    return notebook_of(STUBBORN.format(line))


@pytest.fixture(scope="module", autouse=True)
def short_games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matches, "ROUNDS", ROUNDS)
        yield


def hold(folder, files, *options):
    lay_out(folder, {"game.csv": GAME} | {f"in/{name}": text for name, text in files.items()})
    main(["tournament", str(folder / "in"), "--game", str(folder / "game.csv"), *options])
    return folder / "in-round-robin"


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    bad = {
        "crash.ipynb": stubborn("os._exit(3)"),
        "error.ipynb": stubborn("raise ValueError('<b>mine</b>')"),
        "nan.ipynb": stubborn("return self.game.zeros() + np.nan"),
        "reads.ipynb": stubborn(f"open({str(folder / 'game.csv')!r})"),
        "hedge.ipynb": notebook_of("bb.arena.enter(bb.Hedge())"),
        "unmarked.ipynb": notebook_of("x = 1"),
        "script.py": "bb.arena.enter(bb.Exp3())",
    }
    return hold(folder, GOOD | bad, "--seed", "3")


def test_the_standings_say_who_exploited_whom(held):
    rows = {row["student"]: row for row in rows_of(held / "standings.csv")}
    ranks = [(name, row["rank"]) for name, row in rows.items() if row["rank"]]
    assert ranks == [("ann", "1"), (f"'{NAME}", "2")]
    uniform = rows["(control) uniform play"]
    assert float(uniform["score"]) == pytest.approx(ROUNDS * (1 / 2 + 2 / 3) / 2, abs=0.05)
    assert uniform["regret"] == uniform["score"] and "ann" in uniform["exploited by"]
    assert NAME in rows["ann"]["exploited"]
    sides = {(row["student"], row["opponent"]): row for row in rows_of(held / "matches.csv")}
    assert len(sides) == 6 * 5
    for (one, other), row in sides.items():
        lead = float(sides[other, one]["loss"]) - float(row["loss"])
        assert float(row["lead"]) == pytest.approx(lead, abs=0.16)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("crash", "crashed"),
        ("error", "ValueError: <b>mine</b>"),
        ("nan", "is NaN"),
        ("reads", "PermissionError"),
        ("hedge", "full information"),
        ("unmarked", "bb.arena.enter"),
        ("script", "are read, and not script.py"),
    ],
)
def test_a_bad_entry_gets_a_reason_and_no_rank(held, name, words):
    [row] = (row for row in rows_of(held / "standings.csv") if row["student"] == name)
    assert words in row["notes"] and row["rank"] == row["score"] == ""


@pytest.mark.slow
def test_a_seed_gives_the_same_standings_whoever_else_fails(held, tmp_path, monkeypatch):
    """This other entry gets past the controls and bo, and fails only in its match with ann."""
    match = Referee.match

    def failing(self, one, other):
        return (
            Lost(other, "Oh.")
            if (one.name, other.name) == ("ann", "cy")
            else match(self, one, other)
        )

    monkeypatch.setattr(Referee, "match", failing)
    again = hold(tmp_path, GOOD | {"cy.ipynb": stubborn()}, "--seed", "3")
    assert rows_of(again / "matches.csv") == rows_of(held / "matches.csv")
    *finished, cy = rows_of(again / "standings.csv")
    assert finished == rows_of(held / "standings.csv")[:6] and cy["notes"] == "Against ann: Oh."


def test_the_page_keeps_everyones_text_as_text(held):
    page = (held / "round-robin.html").read_text(encoding="utf-8")
    for text in NAME, "<b>mine</b>", "<i>a</i>":
        assert text not in page and text.replace("<", "&lt;").replace(">", "&gt;") in page
    assert page.count('<td class="ahead"') == page.count('<td class="behind"') > 0
    assert page.count("<details>") == 6 and "10 seconds" in page


def test_notes_on_the_delivery_are_in_the_sheet_and_not_on_the_page(tmp_path):
    files = {"section/ann.ipynb": GOOD["ann.ipynb"], "section/cy.ipynb": notebook_of("x = 1")}
    out, note = hold(tmp_path, files, "--seed", "3"), "taken for several students"
    assert sum(note in row["notes"] for row in rows_of(out / "standings.csv")) == 2
    page = (out / "round-robin.html").read_text(encoding="utf-8")
    assert note not in page and "no notebook has a line" in page


def test_the_page_has_the_books_tokens(held):
    token = re.compile(r"--bb-[\w-]+: [^;]+;")
    own = set(token.findall((held / "round-robin.html").read_text(encoding="utf-8")))
    assert own and own <= set(token.findall((ROOT / "web/src/_tokens.css").read_text("utf-8")))


def meet(folder, one, other, game="pennies", seconds=10):
    """The outcome of a match between two notebooks, whose players are called a and b."""
    players = []
    for student in read_delivery(
        lay_out(folder, {"a.ipynb": one, "b.ipynb": other}), None
    ).students:
        players.append(player := Player(student.name, key=student.key))
        _, player.plays = tried(student, player, lambda _: Verdict(True, ""))
    runner = CheckRunner(Limits(seconds), [folder])
    return Referee(games.choose(game).matrix, 3, runner).match(*players)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("while self.t == 5: pass", "more than 2 s"),
        pytest.param("time.sleep(0.2)", "more than 2 s", marks=pytest.mark.slow),
        (FORGES.format(r"b'p\xff\xff\xff\xff'"), "something other than"),
        (FORGES.format(r"b'p\x80\0\0\0' + np.full(16, 9.0).tobytes()"), "something other than"),
        ("bb.softmax = None", "replaces banditbook.softmax"),
    ],
)
def test_a_fault_is_never_laid_on_the_opponent(tmp_path, line, words):
    lost = meet(tmp_path, stubborn(), stubborn(line), seconds=2)
    assert lost.player.name == "b" and words in lost.why


def test_an_entry_holds_nothing_of_its_opponent_or_the_seed(tmp_path):
    looks = (
        "import gc; kinds = {type(one).__name__ for one in gc.get_objects()}; "
        "raise ValueError([kinds & {'Rival', 'Matrix', 'Plan', 'Entry'}, os.listdir(), "
        "self.game.names, self.game.rng.bit_generator.seed_seq.spawn_key])"
    )
    lost = meet(tmp_path, stubborn().replace("Entry", "Rival"), stubborn(looks))
    assert lost.why.endswith("[{'Entry'}, [], None, ()]")


def test_entries_do_not_share_the_global_generators_draws(tmp_path):
    draws = "print(draw := np.random.random()); raise ValueError(draw)"
    first = meet(tmp_path / "1", stubborn(draws), stubborn())
    second = meet(tmp_path / "2", stubborn(), stubborn(draws))
    assert "ValueError: 0." in first.why and first.why != second.why


def control(name, learner):
    return Player(name, key=name, plays=learner, is_control=True)


class Pools:
    def start(self, game):
        self.L = game.zeros()

    def act(self):
        self.p = bb.softmax(-self.L)
        return self.p

    def update(self, feedback):
        self.L += feedback.weighted_by(self.p).mean(axis=0)


def test_runs_that_pool_their_losses_learn_less():
    referee = Referee(bb.games.Matrix([[0] * 4] + [[1] * 4] * 3, [[0, 1, 1, 1]] * 4), 3, None)
    pools, alone = control("pools", Pools()), control("alone", bb.Exp3(1))
    sides = referee.match(pools, alone)
    assert sides[pools].losses.mean() > 2 * sides[alone].losses.mean()


def test_entries_that_cannot_be_told_apart_share_a_rank():
    noise = np.random.default_rng(0).normal(size=(3, 8))
    players = [Player(name, key=name) for name in "abc"]
    for one, level, own in zip(players, [100, 100.1, 130], noise, strict=True):
        losses = level + own - own.mean()
        one.sides = {other: Side(losses, losses) for other in players if other is not one}
    shown = [
        (row["rank"], row["tied with"], row["exploited"])
        for row in Standings(players).rows.values()
    ]
    assert shown == [("1", "b", "c"), ("1", "a", "c"), ("3", "", "")]


def test_a_noisy_entry_does_not_outrank_a_better_one():
    players = [Player(name, key=name) for name in "abc"]
    runs = np.array([[100] * 8, [110] * 8, [11, 211] * 4])
    for one, losses in zip(players, runs, strict=True):
        one.sides = {other: Side(losses, losses) for other in players if other is not one}
    assert list(Standings(players).ranks.values()) == [1, 2, 2]


@pytest.mark.parametrize(
    ("name", "p"),
    [
        ("double-rock", [0.25, 0.5, 0.25]),
        ("rock-paper-scissors", [1 / 3] * 3),
        ("pennies", [0.5, 0.5]),
        ("shapley", [1 / 3] * 3),
        ("chicken", [1 / 3, 2 / 3]),
        ("prisoners-dilemma", [0, 1]),
    ],
)
def test_each_named_game_has_its_known_equilibrium(name, p):
    assert games.choose(name).matrix.gap(p, p) == pytest.approx(0, abs=1e-12)


def read(folder, text):
    return games.choose(str(lay_out(folder, {"game.csv": text}) / "game.csv"))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("0,0.25,1\n1,0.5,0", "12", "123"),
        ("0  1/4  1\n1  1/2  0\n\n\n", "12", "123"),
        ("\ufeffWeek 3;;;\r\n;;;\r\n;a;b;c\r\nx;0;0,25;1\r\ny;1;50%;0\r\n", "xy", "abc"),
        ("My game\na,b,c\n0,.25,1\n1,.5,0", "12", "abc"),
        (",0,1,2\n0,0,0.25,1\n1,1,0.5,0", "01", "012"),
        ("\t\ta\tb\tc\n\tx\t0\t0.25\t1\n\ty\t1\t0.5\t0".encode("utf-16"), "xy", "abc"),
    ],
)
def test_a_game_is_read_as_people_save_it(tmp_path, text, rows, columns):
    game = read(tmp_path, text)
    assert game.matrix.losses_a.tolist() == [[0, 0.25, 1], [1, 0.5, 0]] and game.matrix.zero_sum
    assert (game.rows, game.columns) == (list(rows), list(columns))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "0 tables"),
        ("0,1\n1,0\n\n" * 3, "3 tables"),
        ("0,1\n-1,0", "row 2, column 1 holds -1, and a loss must lie between 0 and 1"),
        ("a,b\n0,1\n1,NaN", "row 3, column 2 holds 'NaN'"),
        ("NA,NA\n0,1\n1,0", "row 1, column 1 holds 'NA'"),
        ("0,1,1\n1,0", "row 2, column 3 is empty"),
        (",1,0\n0,1,1\n1,0,1", "row 1, column 1 is empty"),
        (",a,b,c\nx,0,1,\ny,1,0,", "row 2, column 4 is empty"),
        ("0,1", "is 1 by 2"),
        ("0,1\n" * 21, "from 2 to 20 actions"),
        ("0,1\n1,0\n\n0,1,1\n1,0,1", "2 by 2, and its second 2 by 3"),
        ("x,0,1\ny,1,0\n\ny,0,1\nx,1,0", "the same rows, in the same order"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(tmp_path, text, words):
    with pytest.raises(ValueError, match=f"game.csv cannot be read as a game: .*{words}"):
        read(tmp_path, text)


def test_an_unknown_game_is_refused_with_the_names(tmp_path):
    with pytest.raises(SystemExit, match=r"'penies' is neither .* pennies"):
        main(["tournament", str(tmp_path), "--game", "penies"])
