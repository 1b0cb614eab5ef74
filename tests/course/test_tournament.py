import csv
import re

import pytest

import banditbook as bb
from banditbook.classroom import Failure
from banditbook.cli import main
from banditbook.course.tournament import leaderboard, scoring
from banditbook.course.tournament.entries import Entry
from support.course import lay_out, notebook_of

LEARNER = """
class Entry:
    def start(self, game):
        self.L = game.zeros()
    def act(self):
        self.p = bb.softmax(-RATE * self.L)
        return self.p
    def update(self, feedback):
        self.L += feedback.weighted_by(self.p)
"""
#: It looks for the table among its callers, and for the seed in its generator.
PEEKS = """
import sys
class Entry:
    found = []
    def bound(self, game):
        frame = sys._getframe()
        self.found.append(game.rng.bit_generator.seed_seq.entropy == 3)
        while frame := frame.f_back:
            self.found += [name for name in ("losses", "seed", "plan") if name in frame.f_locals]
    def start(self, game):
        self.bound(game)
        self.p = game.zeros() + 0.2
        if len(self.found) > 3:
            raise ValueError("found " + ("it" if any(self.found) else "nothing"))
    def act(self):
        return self.p
    def update(self, feedback):
        pass
"""
POOLS = "RATE = 0.2" + LEARNER.replace("weighted_by(self.p)", "weighted_by(self.p).mean(axis=0)")
MARK = "bb.arena.enter(Entry())"
NAME = "=<script>alert(1)</script>"


def spoiled(line):
    return notebook_of(
        "RATE = 0.03", LEARNER.replace("        return self.p", f"        {line}"), MARK
    )


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = {
        "ann.ipynb": notebook_of("RATE = 0.01", "while True: pass", LEARNER, MARK),
        "bo.ipynb": notebook_of(("markdown", f"**Your name:** {NAME}"), "RATE = 5", LEARNER, MARK),
        "cy.ipynb": notebook_of("bb.arena.enter(bb.Exp3(0))", "bb.arena.enter(bb.TsallisINF)"),
        "crash.ipynb": spoiled("import os; os._exit(3)"),
        "error.ipynb": spoiled("return 1 / 0"),
        "stray.ipynb": spoiled(f"open({str(folder / 'stray.txt')!r}, 'w')"),
        "hedge.ipynb": notebook_of("bb.arena.enter(bb.Hedge())"),
        "unmarked.ipynb": notebook_of(LEARNER),
        "typo.ipynb": notebook_of(f"class Entry\n{MARK}"),
        "peeks.ipynb": notebook_of(PEEKS, MARK),
        "corrupt.ipynb": "{",
    }
    lay_out(folder / "entries", files)
    main(["tournament", str(folder / "entries"), "--seed", "3"])
    return folder


def standings(out):
    with open(out / "leaderboard.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.mark.slow
def test_entries_are_ranked_by_their_worst_table_beside_the_controls(held):
    rows = standings(held / "entries-tournament")
    assert [(name, row["rank"]) for name, row in rows.items() if row["rank"]] == [
        ("cy", "1"),
        ("ann", "2"),
        (f"'{NAME}", "3"),
    ]
    assert rows["cy"]["score"] == rows["(control) Tsallis-INF"]["score"]
    assert "(control) Tsallis-INF" in rows["cy"]["tied with"] and not rows["ann"]["tied with"]
    assert "the last counts" in rows["cy"]["notes"]
    assert float(rows["ann"]["score"]) < float(rows["(control) uniform play"]["score"]) / 3
    [path] = held.glob("entries-tournament/tables/*-ann.csv")
    again = bb.play(bb.Exp3(0.01), bb.read_losses(path), runs=256, seed=3).mean_regret
    assert float(rows["ann"]["score"]) == pytest.approx(again, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("crash", "crashed"),
        ("error", "ZeroDivisionError"),
        ("stray", "PermissionError"),
        ("hedge", "full information"),
        ("unmarked", "bb.arena.enter"),
        ("typo", "SyntaxError"),
        ("corrupt", "corrupt"),
        ("peeks", "found nothing"),
    ],
)
def test_a_bad_entry_costs_only_itself(held, name, words):
    row = standings(held / "entries-tournament")[name]
    assert words in row["notes"] and row["rank"] == row["score"] == ""
    assert not (held / "stray.txt").exists()


@pytest.mark.slow
def test_the_page_shows_each_defeat_and_keeps_names_as_text(held):
    page = (held / "entries-tournament" / "leaderboard.html").read_text(encoding="utf-8")
    assert len(re.findall("<img ", page)) == 3 + 3 and "<script" not in page and "alert(1)" in page
    assert "<td>1=</td>" in page and "until one action loses 0" in page and "90 seconds" in page


def test_an_entry_whose_runs_share_their_losses_is_not_scored():
    exec(POOLS, names := {"bb": bb})
    with pytest.raises(Failure, match="learn from another's losses"):
        scoring.report(names["Entry"], seed=3)


def test_entries_that_cannot_be_told_apart_share_a_rank():
    scores = {"a": 94.9, "b": 101.2, "c": 130}
    entries = [Entry(name, regrets={"": score}, margin=14.6) for name, score in scores.items()]
    shown = [(row["rank"], row["tied with"]) for _, row in leaderboard.rows(entries, [])]
    assert shown == [("1", "b"), ("1", "a"), ("3", "")]


@pytest.mark.slow
def test_a_hanging_entry_is_stopped_and_the_seed_is_kept(tmp_path, capsys):
    lay_out(tmp_path / "in", {"loop.ipynb": spoiled("while True: pass")})
    command = ["tournament", str(tmp_path / "in"), "--time-limit", "1"]
    main(command)
    assert "more than 1 s" in (first := standings(tmp_path / "in-tournament"))["loop"]["notes"]
    main(command)
    assert standings(tmp_path / "in-tournament") == first
    with pytest.raises(SystemExit, match="something other than a tournament"):
        main([*command, "--out", str(tmp_path)])


def test_notes_on_the_delivery_are_in_the_sheet_and_not_on_the_page():
    failed = Entry("ann", notes=["It crashed."], private=["copy.ipynb is signed Bo"])
    ranked = leaderboard.rows([failed], [])
    assert ranked[0][1]["notes"] == "It crashed.; copy.ipynb is signed Bo"
    page = leaderboard.page(ranked, seed=0, seconds=1)
    assert "It crashed." in page and "signed Bo" not in page
