"""The audit, held to a zoo of mistakes and to the book's own learners."""

import networkx as nx
import numpy as np
import pytest

import banditbook as bb
from banditbook import coop, graphs, leaders, linear, lipschitz, thompson, tracking
from banditbook.arena import causes
from banditbook.arena.cases import setting_for_tests
from banditbook.arena.growth import growth
from banditbook.arena.places import places
from banditbook.core import Basic, Instance, Setting
from banditbook.core.patterns import Pattern
from support import slow_except, zoo
from support.zoo import FAULTY, SOUND, Exploring

FOUR = np.zeros((9, 4))
TEAM, CONTEXTS = coop.Team(FOUR, coop.path(4), 1), lipschitz.Contextual(lipschitz.absolute(9))
#: Where a learner of the book plays, if that is not the basic game.
HOMES = {
    "UCB": bb.Stochastic([0.5] * 4, 9),  # against an adversary, these two are in the zoo
    "FollowTheLeader": bb.Stochastic([0.5] * 4, 9),
    "GridThompson": FOUR,
    "FourierThompson": thompson.Cones(9, 2),
    **dict.fromkeys(coop.__all__, TEAM),
    **dict.fromkeys(lipschitz.__all__, CONTEXTS),
}
NEEDS = {
    "GridThompson": [thompson.grid(4)],
    "PriorThompson": [thompson.fair_signs],
    "Balls": [bb.Exp3(anytime=True), 0.1, np.linspace(0, 1, 11)],
}
BOOK = {
    name: getattr(chapter, name)
    for chapter in (bb.vanilla, graphs, coop, lipschitz, thompson)
    for name in chapter.__all__
    if hasattr(getattr(chapter, name), "act") and "Uniform" not in name and "Greedy" not in name
}


@pytest.mark.parametrize("name", slow_except(BOOK, "Exp3"))
def test_every_learner_of_the_book_passes(name):
    report = bb.audit(BOOK[name](*NEEDS.get(name, ())), like=HOMES.get(name))
    steepest = max(0.9, getattr(HOMES.get(name), "steepest", 0))
    assert report.passed and report.exponent < steepest, report


@pytest.mark.slow
@pytest.mark.parametrize("name", SOUND)
def test_a_students_sound_learner_passes(name):
    assert bb.audit(SOUND[name]).passed


QUICK = "a rate of 1", "no normalising", "Hedge without require"


@pytest.mark.parametrize("name", slow_except(FAULTY, *QUICK, "runs that share their feedback"))
def test_a_mistake_is_found_and_its_cause_is_named(name):
    learner, first, words = FAULTY[name]
    report = bb.audit(learner)
    assert [finding.passed for finding in report.findings].index(False) == first, report
    assert words in report.findings[first].detail
    assert max(map(len, repr(report).splitlines())) <= 80


def test_a_learner_that_cannot_play_is_told_so_once():
    assert repr(bb.audit(FAULTY["no normalising"][0])).count("sum to 4") == 1


@pytest.mark.slow
def test_the_audit_asks_where_a_contextual_learner_plays():
    with pytest.raises(ValueError, match=r"HierHedge needs contexts.*like="):
        bb.audit(lipschitz.HierHedge())
    assert bb.audit(lipschitz.ContextualHedge(), CONTEXTS).passed


def table(N):
    return np.zeros((20, N))


def coins(N):
    return bb.Stochastic([0.5] * N, 20)


def with_features(N, d, stochastic=False):
    features = np.column_stack([np.ones(N), np.random.default_rng(0).random((N, d - 1))])
    means = features.mean(axis=1)
    return linear.Linear(features, bb.Stochastic(means, 20) if stochastic else [means] * 20)


def auction(n_prices):
    return graphs.Auction.simulated(20, n_prices=n_prices)


def in_balls(learner):
    return lipschitz.Balls(learner, 0.1, np.linspace(0, 1, 6))


def growth_of(learner, like, seed=0):
    with np.errstate(all="ignore"):
        return growth(learner, setting_for_tests(learner, like, None), seed)


def mistakes(like, sound, at_rate_one, biased=zoo.Biased):
    """Each classic mistake in one setting, with the cause that the audit may name for it."""
    return {
        "5% uniform": (like, Exploring(sound, 0.05), causes.EXPLORES),
        "no weight": (like, biased(zoo.no_weight), causes.BIASED),
        "a rate of 1": (like, at_rate_one, causes.FIXED_RATE),
        "greedy": (like, bb.Greedy(), (causes.GREEDY, causes.SETTLES)),
    }


LINE, MENU = with_features(4, 2), linear.MSets(table(4), 2)
SWITCHING, LATTICE = tracking.Switching(table(4), 2), linear.lattice(2)
DELAYED = tracking.Delayed(table(4), 20)
MirrorDescent, Pushing = linear.CappedMirrorDescent, linear.WeightPushing
BY_SETTING = {
    "stochastic": mistakes(coins(3), bb.Exp3(), bb.Exp3(1)),
    "corrupted": mistakes(leaders.Corrupted([0.5] * 3, 20, budget=5), bb.Exp3(), bb.Exp3(1)),
    "auction": mistakes(auction(4), graphs.Exp3SET(), graphs.Exp3SET(1)),
    "linear": mistakes(LINE, bb.Exp3(), bb.Exp3(1)),
    "m-sets": mistakes(MENU, MirrorDescent(), MirrorDescent(1)),
    "paths": mistakes(linear.Paths(LATTICE, table(len(LATTICE.edges))), Pushing(), Pushing(1)),
    "switching": mistakes(SWITCHING, tracking.FixedShare(), tracking.FixedShare(1)),
    "delayed": mistakes(
        DELAYED,
        tracking.DelayedExp3(),
        zoo.DelayedAtRateOne(),
        zoo.BiasedDelayed,
    ),
    "team": mistakes(TEAM, coop.Exp3Coop(), coop.Exp3Coop(1), zoo.BiasedTeam),
    "contexts": mistakes(
        CONTEXTS,
        lipschitz.ContextualHedge(),
        in_balls(bb.Exp3(1)),
        lambda divisor: in_balls(zoo.Biased(divisor)),
    ),
}
#: It does not climb, which makes it quick and costs it nothing on a slope with a flat top.
ON_A_POOL = thompson.FourierThompson(features=16, steps=0, pool=64)
PLANTED = {
    f"{where}: {what}": entry for where, all_ in BY_SETTING.items() for what, entry in all_.items()
} | {
    "linear: a fixed gamma": (LINE, zoo.Biased(zoo.fixed_gamma), causes.BIASED),
    "auction: a fixed gamma": (auction(32), zoo.Biased(zoo.fixed_gamma), causes.BIASED),
    "delayed: a fixed gamma": (DELAYED, zoo.BiasedDelayed(zoo.fixed_gamma), causes.BIASED),
    "table: a rate of 1/t": (table(4), zoo.RateOverT(1), causes.FORGETS),
    "table: a rate of 10/t": (table(4), zoo.RateOverT(10), causes.FORGETS),
    "linear: Exp2's mix": (with_features(32, 5), linear.Exp2(mix=0.1), causes.EXPLORES),
    "switching: a fixed alpha": (SWITCHING, tracking.FixedShare(alpha=0.05), causes.FORGETS),
    "contexts: a fixed mix": (CONTEXTS, lipschitz.HierExp4(mix=0.1), causes.EXPLORES),
    "cube: 5% uniform": (thompson.Cones(9, 2), Exploring(ON_A_POOL, 0.05), causes.EXPLORES),
    "stochastic team: 10% uniform": (
        TEAM.on(coins(4)),
        Exploring(coop.Exp3Coop(), 0.1),
        causes.EXPLORES,
    ),
    "stochastic m-sets: 10% uniform": (
        linear.MSets(coins(5), 3),
        Exploring(MirrorDescent(), 0.1),
        causes.EXPLORES,
    ),
}
#: Here the control games leave a doubt, so no cause need be named.
IN_DOUBT = {
    "stochastic: greedy",
    "corrupted: greedy",
    "auction: no weight",
    "auction: a fixed gamma",
    "delayed: no weight",
    "delayed: a fixed gamma",
    "contexts: no weight",
    "table: a rate of 10/t",
}


@pytest.mark.parametrize(
    "name",
    slow_except(PLANTED, "stochastic: 5% uniform"),
)
def test_a_mistake_is_found_in_every_setting_and_no_wrong_cause_is_named(name):
    like, learner, right = PLANTED[name]
    found = growth_of(learner, like)
    named = found.detail.partition("The likely cause: ")[2]
    assert not found.passed and "looks linear" in found.detail
    assert named in np.atleast_1d(right) or (not named and name in IN_DOUBT), found.detail


AT_OTHER_SIZES = {
    "UCB, 32 coins": (coins(32), bb.UCB()),
    "Thompson, linear coins": (with_features(5, 2, stochastic=True), leaders.BetaThompson()),
    "UCB, steady switching coins": (tracking.Switching(coins(2), 1), bb.UCB()),
    "anytime, 32 features": (with_features(32, 5), bb.Exp3(anytime=True)),
    "one run, auction": (auction(4), SOUND["the doubling trick"]),
    "Exp3, 32 prices": (auction(32), bb.Exp3()),
    "a delay of 100": (tracking.Delayed(table(32), 100), tracking.DelayedExp3()),
    "a team with a delay of 20": (coop.Team(table(5), coop.path(3), 20), coop.Exp3CoopDoubling()),
    "10 switches": (tracking.Switching(table(2), 10), tracking.FixedShare()),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AT_OTHER_SIZES)
def test_a_sound_learner_passes_at_other_sizes_and_with_another_seed(name):
    like, learner = AT_OTHER_SIZES[name]
    assert (found := growth_of(learner, like, seed=1)).passed, found.detail


def test_a_setting_that_has_only_instances_is_audited_on_them():
    class Own(Setting):
        rounds = 20

        def rules(self, learner, plan):
            return Basic(table(2)).rules(learner, plan)

        def instances(self, rounds, seed):
            yield Instance("my own case", Basic([[1, 0]] * rounds))

    assert bb.audit(bb.Exp3(), like=Own()).passed
    assert "With my own case" in bb.audit(bb.Uniform(), like=Own()).findings[3].detail


@pytest.mark.parametrize(
    "like",
    [
        Basic(coins(3)),
        TEAM.on(coins(3)),
        tracking.Delayed(coins(3), 2),
        tracking.Switching(coins(3), 2),
        with_features(3, 2, stochastic=True),
        linear.MSets(coins(3), 2),
        leaders.Corrupted([0.5] * 3, 20, budget=1),
    ],
    ids=lambda like: type(like).__name__,
)
def test_a_stochastic_setting_takes_only_steady_patterns(like):
    assert like.case_for(Pattern.of(2, 1, 1, [0, 1])) is None
    assert like.case_for(Pattern.of(2, 1, 1, 0)).rounds == 2


@pytest.mark.parametrize("n_prices", [2, 5, 32])
def test_prices_that_take_turns_to_win_are_tied_in_total(n_prices):
    earned = auction(n_prices).case_for(Pattern.of(2, [0, 1], 1, [1, 0])).revenues
    assert earned[0, 0] > earned[0, -1] and earned[:, 0].sum() == earned[:, -1].sum()


def test_a_guess_at_the_cause_is_added_to_the_learners_own_error_whatever_its_words():
    class Failing(bb.Exp3):
        def update(self, feedback):
            super().update(feedback)
            if self.t > 100:
                raise self.error("my counter is not zero")

    for error, guessed in (KeyError, False), (OverflowError, True):
        Failing.error = error
        detail = bb.audit(Failing()).findings[2].detail
        assert "my counter is not zero" in detail and ("likely cause" in detail) == guessed


class DividesByItsOwnProbability(bb.Exp3):
    """It overweights every side observation, and so shuns an action that others reveal."""

    def update(self, feedback):
        self.L += feedback.seen_losses / np.maximum(self.p, 1e-12)


@pytest.mark.parametrize("hub", slow_except(range(4), 0))
def test_a_fault_on_a_star_is_found_wherever_the_hub_is(hub):
    star = nx.Graph((hub, leaf) for leaf in range(4) if leaf != hub)
    found = growth_of(DividesByItsOwnProbability(), Basic(FOUR, star))
    assert not found.passed and f"favouring action {hub}" in found.detail


def test_the_probes_favour_the_same_actions_under_any_numbering():
    graph, rng = graphs.one_sided(6), np.random.default_rng(0)
    expected = places(Basic(table(6), "one-sided"))
    assert {best for _, best in expected} == {0, 5}
    for order in (rng.permutation(6) for _ in range(5)):
        found = places(tracking.Switching(table(6), 1, graph[np.ix_(order, order)]))
        assert [tuple(order[list(pair)]) for pair in found] == expected
    assert places(Basic(table(6), graphs.cliques(6, 2))) == [(0, 5)]


@pytest.mark.slow
@pytest.mark.parametrize("learner", [bb.Exp3SET(), bb.AdaptiveExp3IX(), graphs.Exp3G()], ids=repr)
@pytest.mark.parametrize("graph", [nx.star_graph(3), "one-sided"], ids=["star", "one-sided"])
def test_a_sound_learner_passes_wherever_the_best_action_is(learner, graph):
    assert (report := bb.audit(learner, graph)).passed, report
