"""What every setting promises, with every verb and each of its learners."""

import pickle
import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import banditbook as bb
from banditbook import contextual, coop, graphs, leaders, linear, lipschitz, thompson, tracking
from banditbook.core import Basic, Setting, referee
from banditbook.vanilla import HitTheFavourite
from support import ROOT

T, N = 40, 5
TABLE = np.random.default_rng(0).random((T, N))
GRAPH, GRAPHS = graphs.random_graph(N, 0.3), graphs.random_graphs(T, N, 0.3)
PROBLEM = lipschitz.absolute(T, lattice=lipschitz.Lattice(8, 2))
AUCTION = graphs.Auction.simulated(T, n_prices=N)
NETWORK = coop.path(4)
DELAYS = np.resize([0, 3, 1, 7, 0], T)
FEATURES = np.column_stack([1 - np.linspace(0, 1, N), np.linspace(0, 1, N)])
ROADS = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]
CONTEXTS = contextual.prepare(TABLE, 2)
LINEAR = 0.5 + CONTEXTS @ np.linspace(-0.25, 0.25, 3 * N).reshape(3, N)


def documented_setting():
    """The worked example of the docs, which is also the proof that `core` needs no edit."""
    text = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"## A setting\n.*?```python\n(.*?)```", text, re.S)[1], names)
    return names["Rounded"]


def rewritten_table(make, graph_of):
    def rewrite(result):
        seen = np.array([graph_of(t)[action] for t, action in enumerate(result.actions[0])])
        return make(np.where(seen, TABLE, 1 - TABLE))

    return rewrite


def rewritten_team(links):
    def rewrite(result):
        heard = (result.actions[0][..., None] == np.arange(N)).any(axis=1)
        heard[-2:] = False  # this news comes too late
        return coop.Team(np.where(heard, TABLE, 1 - TABLE), NETWORK, 2, links=links)

    return rewrite


def rewritten_arrivals(result):
    arrives = np.arange(T) + DELAYS < T - 1
    seen = (result.actions[0][:, None] == np.arange(N)) & arrives[:, None]
    return tracking.Delayed(np.where(seen, TABLE, 1 - TABLE), DELAYS)


def rewritten_features(result):
    seen = result.actions[0][:, None] == np.arange(N)
    return contextual.Table(CONTEXTS, np.where(seen, LINEAR, 1 - LINEAR))


def rewritten_bids(result):
    """A second bid below the reserve is never learned."""
    reserve = AUCTION.prices[result.actions[0]]
    return graphs.Auction(AUCTION.top, AUCTION.second * (AUCTION.second > reserve), N)


def rewritten_problem(feedback, visible):
    def rewrite(result):
        played = result.grid[result.actions[0]]

        def loss(t, y):
            return np.where(visible(y, played[t]), PROBLEM.loss(t, y), 1)

        return lipschitz.Contextual(lipschitz.Problem(PROBLEM.contexts, loss), feedback)

    return rewrite


def on_sets(make, learner):
    def rewrite(result):
        return make(np.where(result.actions[0], TABLE, 1 - TABLE))

    return Case(make(TABLE), [learner, linear.Listed(bb.Exp3())], [linear.UniformSet()], rewrite)


@dataclass
class Case:
    setting: Setting
    #: Learners with a theorem here, and learners without one.
    covered: list
    others: list = field(default_factory=list)
    #: From a result, the setting with everything changed that its first run did not see.
    rewrite: object = None


def on_graph(graph, graph_of, covered, others=()):
    make = lambda table: Basic(table, graph)  # noqa: E731
    return Case(make(TABLE), covered, list(others), rewritten_table(make, graph_of))


BANDITS = [bb.Exp3(), bb.Exp3(anytime=True), bb.Exp3IX(), bb.TsallisINF()]
OBSERVERS = [bb.Exp3SET(), bb.AdaptiveExp3IX(), bb.AdaptiveExp3IX(blind=True)]
EXPERTS = [bb.Hedge(), bb.ThompsonSampling(), thompson.FTPL(), thompson.MirrorDescent("quadratic")]
TEAMS = [coop.Exp3Coop(), coop.Exp3CoopDoubling(), coop.Exp3Coop2()]


def ripple(t, x):
    return np.sin(t + 3 * x[:, 0])


CASES = {
    "table": on_graph(None, lambda t: np.eye(N), BANDITS, [bb.UCB(), bb.Uniform()]),
    "full": Case(Basic(TABLE, "full"), EXPERTS, [bb.FollowTheLeader()]),
    "one-sided": on_graph("one-sided", lambda t: graphs.one_sided(N), OBSERVERS),
    "graph": on_graph(GRAPH, lambda t: GRAPH, [*OBSERVERS, graphs.Exp3G()]),
    "graphs": on_graph(GRAPHS, GRAPHS.__getitem__, OBSERVERS),
    "loopless": on_graph(1 - np.eye(N), lambda t: 1 - np.eye(N), [graphs.Exp3G()]),
    "adaptive": Case(Basic(HitTheFavourite(T, N)), [bb.Exp3IX()], [bb.Exp3()]),
    "stochastic": Case(Basic(bb.Stochastic(TABLE[0], T)), [bb.Exp3()], [bb.UCB()]),
    "auction": Case(AUCTION, OBSERVERS, rewrite=rewritten_bids),
    "team": Case(
        coop.Team(TABLE, NETWORK, 2), TEAMS, [coop.Exp3Coop2(local=True)], rewritten_team(None)
    ),
    "post": Case(
        coop.Team(TABLE, NETWORK, 2, links=coop.Links()), TEAMS, [], rewritten_team(coop.Links())
    ),
    "stochastic team": Case(
        coop.Team(bb.Stochastic(TABLE), NETWORK, 1), TEAMS, [coop.CentreBased()]
    ),
    "contexts": Case(
        lipschitz.Contextual(PROBLEM),
        [lipschitz.ContextualExp3(), lipschitz.ContextualKernel(), lipschitz.Exp4(2)],
        [lipschitz.Balls(bb.Exp3(), 0.3, [0.2, 0.5, 0.8])],
        rewritten_problem("bandit", np.equal),
    ),
    "one-sided contexts": Case(
        lipschitz.Contextual(PROBLEM, "one-sided"),
        [
            lipschitz.ContextualRTB(),
            lipschitz.HierExp4(),
            lipschitz.HierExp4Star(),
            lipschitz.ExplicitHierExp4(),
        ],
        rewrite=rewritten_problem("one-sided", np.greater_equal),
    ),
    "full contexts": Case(
        lipschitz.Contextual(PROBLEM, "full"), [lipschitz.ContextualHedge(), lipschitz.HierHedge()]
    ),
    "cube": Case(thompson.Cones(6, 2), [], [thompson.FourierThompson(features=4)]),
    "own cube": Case(
        thompson.Cube(ripple, 6, 2),
        [],
        [thompson.FourierThompson(features=4), thompson.UniformOnCube()],
    ),
    "switching": Case(
        tracking.Switching(TABLE, 2),
        [tracking.FixedShare(), tracking.FixedShare(0.5, 0.1)],
        [bb.Exp3(), tracking.Discounted(5, 0.5)],
        rewritten_table(lambda table: tracking.Switching(table, 2), lambda t: np.eye(N)),
    ),
    "full switching": Case(
        tracking.Switching(TABLE, 2, "full"), [tracking.FixedShare()], [bb.Hedge()]
    ),
    "stochastic switching": Case(
        tracking.Switching(bb.Stochastic(TABLE), 1), [tracking.FixedShare()]
    ),
    "delayed": Case(
        tracking.Delayed(TABLE, DELAYS),
        [tracking.DelayedExp3()],
        [tracking.DelayedExp3(caution=0)],
        rewritten_arrivals,
    ),
    "leaders": Case(
        Basic(bb.Stochastic(TABLE[0], T)),
        [leaders.RegularisedLeader(leaders.Entropy()), leaders.RegularisedLeader(anytime=True)],
        [
            leaders.BetaThompson(),
            leaders.ScaledUCB(c=1),
            leaders.ExploreThenCommit(),
            leaders.SuccessiveElimination(c=0.1),
        ],
    ),
    "corrupted": Case(
        leaders.Corrupted(TABLE[0], T, budget=5),
        [],
        [leaders.RegularisedLeader(anytime=True), leaders.BetaThompson(), bb.Exp3IX()],
    ),
    "linear": Case(
        linear.Linear(FEATURES, TABLE[:, :2] @ FEATURES.T), [linear.Exp2(), bb.Exp3()], [bb.UCB()]
    ),
    "m-sets": on_sets(lambda table: linear.MSets(table, 2), linear.CappedMirrorDescent()),
    "paths": on_sets(lambda table: linear.Paths(ROADS, table), linear.WeightPushing()),
    "features": Case(
        contextual.Table(CONTEXTS, LINEAR),
        [contextual.SquareCB(), contextual.Exp4(np.arange(3 * T).reshape(T, 3) % N)],
        [contextual.EpsilonGreedy(), bb.Exp3()],
        rewritten_features,
    ),
    "labelled": Case(
        contextual.Labelled(CONTEXTS, np.array(list("abcde"))[TABLE.argmin(axis=1)]),
        [],
        [contextual.SquareCB(), contextual.SquareCB(oracle=contextual.Ridge(0.1))],
    ),
    "documented": Case(documented_setting()(TABLE), [], [bb.Exp3()]),
}
LEARNABLE = [name for name in CASES if name not in ("documented", "labelled")]  # as "features"
PAIRS = [(name, one) for name, case in CASES.items() for one in case.covered + case.others]
every_case = pytest.mark.parametrize("name", CASES)
every_pair = pytest.mark.parametrize(
    ("name", "learner"), PAIRS, ids=lambda x: x if isinstance(x, str) else type(x).__name__
)


def first_learner(name):
    return (CASES[name].covered + CASES[name].others)[0]


def assert_same(one, other):
    for part in "actions", "regret", "realised_regret", "times":
        assert_array_equal(getattr(one, part), getattr(other, part))
    assert one.bound == other.bound


@every_pair
def test_a_seed_repeats_and_every_verb_plays_the_same_game(name, learner, monkeypatch):
    setting, before = CASES[name].setting, dict(vars(learner))
    alone = bb.play(learner, setting, runs=3, seed=1)
    assert vars(learner) == before
    assert not np.array_equal(bb.play(learner, setting, runs=3, seed=2).actions, alone.actions)
    assert not alone.all_one_run

    monkeypatch.setattr(referee, "STAGE", 4)
    stages = list(bb.unfold({"it": learner}, setting, runs=3, seed=1))
    times = [stage["it"].times[-1] for stage in stages]
    assert len(times) > 1 and times == sorted(set(times)) and times[-1] == setting.rounds
    assert_array_equal(stages[0]["it"].actions, alone.actions[:, : times[0]])
    assert_same(stages[-1]["it"], alone)
    assert_same(bb.compare({"it": learner}, setting, runs=3, seed=1)["it"], alone)
    assert_same(bb.race(setting, {"it": learner}, rivals={}, runs=3, seed=1)["it"], alone)


@every_pair
def test_a_replay_states_what_was_stated_whatever_the_hidden_losses(name, learner):
    case = CASES[name]
    result = bb.play(learner, case.setting, runs=1, watch=True)
    for setting in [case.setting, *([case.rewrite(result)] if case.rewrite else [])]:
        assert_array_equal(bb.replay(learner, setting, result.actions[0]), result.distributions)


@every_pair
def test_a_bound_belongs_to_the_algorithm_that_was_proved(name, learner):
    class Dressed(type(learner)):
        colour = "grey"

    class Changed(type(learner)):
        def update(self, feedback):
            pass

    def as_a(cls):
        vars(copy := object.__new__(cls)).update(vars(learner))
        return bb.play(copy, CASES[name].setting, runs=8)

    result = as_a(type(learner))
    if any(learner is one for one in CASES[name].covered):
        largest_loss = result.game.family.size if hasattr(result.game, "family") else 1
        assert result.mean_regret < result.bound <= largest_loss * T
    else:
        assert result.bound is None
    assert as_a(Dressed).bound == result.bound
    assert as_a(Changed).bound is None


@every_case
@pytest.mark.parametrize("runs", [1, 3, 120])
def test_checkpoints_change_nothing_but_what_is_kept(name, runs, monkeypatch):
    setting, learner = CASES[name].setting, first_learner(name)
    runs = min(runs, 3) if "cube" in name else runs
    full = bb.play(learner, setting, runs=runs, watch=True)
    monkeypatch.setattr(referee, "STAGE", 20)
    stages = list(bb.unfold({"": learner}, setting, runs=runs, watch=True, checkpoints=2))
    for few in stages[-1][""], bb.play(learner, setting, runs=runs, watch=True, checkpoints=2):
        assert few.times.tolist() == [setting.rounds // 2, setting.rounds]
        assert_array_equal(few.actions, full.actions[:, few.times - 1])
        assert_array_equal(few.distributions, full.distributions[few.times - 1])
        for part in "regret", "realised_regret":
            assert_array_equal(
                getattr(few, part), getattr(full, part)[:, np.isin(full.times, few.times)]
            )
    first = stages[0][""]
    assert_array_equal(first.actions[:, -1], full.actions[:, first.times[-1] - 1])


class Plain:
    """Written for one run, with a generator of its own. It keeps what it was told."""

    def __init__(self, keep):
        self.rng, self.keep = np.random.default_rng(0), keep

    def grid(self, rounds, dimension):
        return [0.1, 0.4, 0.9]

    def start(self, game):
        self.heard = []
        self.size, self.family = game.axes[-self.keep :], getattr(game, "family", None)

    def act(self, context=None):
        weights = self.rng.random(self.size)
        if self.family:
            return np.apply_along_axis(self.family.cheapest, -1, weights)
        return weights / weights.sum(axis=-1, keepdims=True)

    def update(self, feedback):
        self.heard.append((feedback.action, feedback.paid))
        self.arrived = getattr(feedback, "arrived", None)


@every_case
@pytest.mark.parametrize("keep", [1, 2], ids=["one player", "one team"])
def test_a_learner_written_for_one_run_gets_its_own_runs_and_its_own_news(name, keep):
    setting = CASES[name].setting
    result = bb.play(Plain(keep), setting, runs=4)
    assert len({run.tobytes() for run in result.actions}) == 4
    assert_same(bb.play(Plain(keep), setting, runs=4), result)
    played = result.actions[0]
    if isinstance(setting, coop.Team):
        played = played[: -setting.sharing.delay[0], 0 if keep == 1 else slice(None)]
    elif keep == 2:  # that is every run at once
        played = result.actions.swapaxes(0, 1)
    heard = result.learner.heard[-len(played) :]
    assert_array_equal([action for action, _ in heard], played)
    if name in ("table", "team", "post"):
        rows = np.arange(len(played)).reshape(-1, *[1] * (played.ndim - 1))
        assert_allclose([paid for _, paid in heard], TABLE[rows, played])


@every_case
def test_the_books_learners_race(name):
    table = bb.race(CASES[name].setting, {"mine": first_learner(name)}, runs=2).table()
    assert len(table) > 1 and all(np.isfinite(row["mean regret"]) for row in table)


@every_case
def test_the_baselines_play_and_the_greedy_rule_is_in_the_race(name):
    setting = CASES[name].setting
    greedy, uniform = (bb.play(one, setting, runs=2) for one in (bb.Greedy(), bb.Uniform()))
    assert greedy.bound is uniform.bound is None
    assert not np.array_equal(greedy.actions, uniform.actions)
    raced = bb.race(setting, runs=2)
    assert_allclose(
        raced.get("greedy", raced.get("follow-the-leader")).total_loss, greedy.total_loss
    )


@pytest.mark.parametrize(
    "name",
    ["table", "adaptive", "auction", "contexts", "cube", "own cube", "switching", "paths", "team"],
)
def test_the_total_loss_is_the_sum_of_what_was_paid(name):
    class Drawing(Plain):
        """It makes its own draw, so its mean loss is the loss that it pays."""

        def act(self, context=None):
            p = super().act()
            return p if self.family or "cube" in name else np.eye(len(p))[p.argmax()]

    result = bb.play(Drawing(1), CASES[name].setting, runs=1)
    paid = [paid for _, paid in result.learner.heard]
    if name == "team":
        paid = TABLE[range(T), result.actions[0].T].mean(axis=0)
    assert_allclose(result.total_loss[0], np.cumsum(paid)[result.times - 1])
    assert result.mean_total_loss == pytest.approx(np.sum(paid))


class Stuck(Plain):
    """It never learns, and stays on the first action."""

    def start(self, game):
        super().start(game)
        first = np.eye(self.size[0])[0]
        self.first = self.family.cheapest(-first) if self.family else first

    def act(self, context=None):
        return self.first


@every_case
@pytest.mark.long
def test_the_search_finds_a_case_that_can_be_played_again(name):
    setting = CASES[name].setting
    found = bb.worst_case(Stuck(1), 12, like=setting, effort=0.01)
    assert (
        found.regret > 0.2 * 12
        and found.result.game.feedback == bb.play(Stuck(1), setting, runs=1).game.feedback
    )
    assert bb.play(Stuck(1), found.setting, runs=1).mean_regret == pytest.approx(found.regret)
    assert found.chart().to_data()["panels"]


@pytest.mark.slow
@pytest.mark.parametrize("name", LEARNABLE)
def test_the_audit_passes_a_sound_learner_and_not_a_stuck_one(name):
    setting = CASES[name].setting
    learner = thompson.FourierThompson(features=16) if "cube" in name else first_learner(name)
    report = bb.audit(learner, like=setting)
    assert report.passed, report
    assert [finding.passed for finding in bb.audit(Stuck(1), like=setting).findings][-1] is False


@pytest.mark.slow
def test_the_audit_finds_that_rounded_losses_cannot_be_learned():
    setting = CASES["documented"].setting
    assert bb.play(bb.Exp3(), setting.on([[0.4, 0]] * 2000)).mean_regret == pytest.approx(400)
    findings = bb.audit(bb.Exp3(), like=setting).findings
    assert [finding.passed for finding in findings] == [True, True, True, False]


@pytest.mark.parametrize("home", ["table", "team", "contexts", "cube", "paths"])
@pytest.mark.parametrize("away", ["full", "team", "full contexts", "cube", "paths"])
def test_a_learner_in_another_setting_is_refused_by_name(home, away):
    learner, setting = first_learner(home), CASES[away].setting
    if isinstance(setting, type(CASES[home].setting)):
        assert bb.play(learner, setting, runs=2).regret.size
        return
    for verb in lambda: bb.play(learner, setting), lambda: bb.audit(learner, like=setting):
        with pytest.raises(ValueError, match=type(learner).__name__):
            verb()


def test_a_setting_with_no_hard_cases_is_refused_by_the_audit_and_the_search():
    class Bare(Setting):
        rounds = T

        def rules(self, learner, plan):
            return Basic(TABLE).rules(learner, plan)

    assert_same(bb.play(bb.Exp3(), Bare()), bb.play(bb.Exp3(), TABLE))
    for verb in bb.audit, bb.worst_case:
        with pytest.raises(ValueError, match="Bare offers no hard cases"):
            verb(bb.Exp3(), like=Bare())


def test_in_a_new_setting_too_an_adversary_does_not_see_a_samplers_draw():
    rounded = documented_setting()(HitTheFavourite(400, 2))

    class Sampler(Plain):
        samples = True

        def act(self):
            return np.eye(2)[self.rng.integers(2)]

    assert bb.play(Sampler(1), rounded).mean_regret < 25


@every_case
def test_a_result_can_come_back_from_another_process(name):
    result = bb.play(first_learner(name), CASES[name].setting, runs=2)
    assert_same(pickle.loads(pickle.dumps(result)), result)
