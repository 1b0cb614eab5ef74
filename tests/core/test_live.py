import pickle
import re

import numpy as np
import pytest

import banditbook as bb
from banditbook.vanilla import bernoulli
from support import ROOT
from support.zoo import BetaThompson, Sound

LOSSES = bernoulli(60, 3, 0.3)


def run(live, rows):
    actions = []
    for row in rows:
        actions.append(live.choose())
        live = pickle.loads(pickle.dumps(live))
        assert live.choose() == actions[-1]
        live.learn(row[actions[-1]])
    return actions


@pytest.mark.parametrize(
    ("learner", "rounds"),
    [
        (bb.Exp3(), 60),
        (Sound(), 60),
        (BetaThompson(), 60),
        (bb.Exp3(0.1), None),
        (bb.Exp3(anytime=True), None),
        (bb.TsallisINF(anytime=True), None),
        (bb.AdaptiveExp3IX(), None),
        (bb.UCB(), None),
    ],
)
def test_it_chooses_as_play_does_though_pickled_in_every_round(learner, rounds):
    played = bb.play(learner, LOSSES, runs=1, seed=5).actions[0].tolist()
    assert run(bb.Live(learner, 3, rounds, seed=5), LOSSES) == played


@pytest.mark.parametrize("bad", [np.nan, -0.1, 2, "0.5", None, [0.1, 0.2], np.ones(2), 1j])
def test_a_bad_loss_is_refused_and_changes_nothing(bad):
    live = bb.Live(bb.Exp3(0.1), 3)
    live.choose()
    before = pickle.dumps(live)
    with pytest.raises(ValueError, match="a number from 0 to 1"):
        live.learn(bad)
    assert pickle.dumps(live) == before


def test_refusals():
    for learner in bb.Exp3(), Sound():
        with pytest.raises(ValueError, match=r"uses game.rounds.*Pass rounds="):
            bb.Live(learner, 3)
    with pytest.raises(ValueError, match=r"Hedge needs full information.*Use a bandit learner"):
        bb.Live(bb.Hedge(0.1), 3)
    live = bb.Live(bb.Exp3(), 3, rounds=1)
    with pytest.raises(ValueError, match=r"choose\(\) first"):
        live.learn(0)
    live.choose()
    live.learn(True)
    with pytest.raises(ValueError, match="all 1 rounds have been played"):
        live.choose()


def test_the_first_saved_format_opens_and_goes_on():
    live = pickle.loads((ROOT / "tests" / "reference" / "live-format-1.pickle").read_bytes())
    whole = run(bb.Live(bb.Exp3(anytime=True), 3), LOSSES)
    assert live.played == 20 and run(live, LOSSES[20:]) == whole[20:]


@pytest.mark.long
def test_the_manuals_recipe_races_a_policy_from_river():
    manual, names = (ROOT / "chapters" / "library.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(from river .*?)```", manual, re.S)[1], names)
    result, uniform = names["results"]["river's Exp3"], bb.play(bb.Exp3(0), names["losses"])
    assert len({run.tobytes() for run in result.actions}) == len(result.actions)
    assert result.mean_regret < uniform.mean_regret - 5 * result.standard_error
