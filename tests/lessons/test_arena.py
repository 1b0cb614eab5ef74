"""Each lab's caption, checked on the chart that the reader sees, under five seeds."""

from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from banditbook.classroom.editor import submit
from support import SEEDS, live_names, notebook

book = SimpleNamespace(**live_names("arena"))


def test_signal_and_noise():
    for seed in SEEDS:
        note = book.signal_and_noise(seed=seed).note
        assert "worse. Tsallis-INF" in note and note.endswith("best.")
    assert sum("within noise" in book.signal_and_noise(runs=2, seed=s).note for s in SEEDS) >= 4


@pytest.mark.parametrize("seed", SEEDS)
def test_the_hunt(seed):
    regret = book.the_hunt(seed=seed).panels[1]
    assert 0.65 < regret["Exp3"].y[-1] / regret["bound"].y < 0.85
    picture, regret = book.the_hunt(learner="UCB", seed=seed).panels
    table, choices = picture.marks
    assert regret["UCB"].y[-1] >= 395
    assert (table.values.round(5) == (np.arange(1, 6)[:, None] == choices.y)).all()


def playground(name):
    cells = notebook("arena").cells
    return next(c.source for c in cells if f"playground:{name}" in c.metadata.get("tags", ()))


def test_what_the_prose_says_of_the_playgrounds():
    def printed(name):
        return submit(playground(name), vars(book))["output"].splitlines()

    assert printed("own-learner")[1].endswith(" best")
    assert [line[:2] for line in printed("audit") if line.endswith("?")] == ["ye", "ye", "NO", "NO"]
    assert "Exp3-Coop" in (settings := "\n".join(printed("settings"))) and "HierExp4" in settings


def test_the_starting_entry_is_far_behind_a_tuned_exp3():
    def score(source):
        return float(submit(source, vars(book))["charts"][0]["note"].split()[3].rstrip(","))

    assert score(playground("entry")) > 1.5 * score("bb.arena.enter(bb.Exp3())")


def test_the_audit_fails_the_greedy_learner_that_the_page_praises():
    names = dict(vars(book))
    exec(playground("own-learner"), names)
    assert "explores" in names["bb"].audit(names["Greedy"]()).findings[3].detail


@pytest.mark.slow
def test_the_search_takes_the_greedy_learner_past_exp3s_bound():
    names = dict(vars(book))
    exec(playground("worst-case").replace("bb.worst_case", "found = bb.worst_case"), names)
    bound = sqrt(2 * 3000 * 2 * log(2))
    assert names["found"].panels[1]["Greedy"].y[-1] > 1.2 * bound
    assert any(f"approx {bound:.0f}$" in cell.source for cell in notebook("arena").cells)
