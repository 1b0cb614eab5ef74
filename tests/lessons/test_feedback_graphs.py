"""Each lab's takeaway and caption, checked on the chart that the reader sees."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook.graphs import Exp3G, cliques, is_acyclic, is_independent, nearby, one_sided
from banditbook.graphs.worst import sweep_tables
from support import SEEDS, finals, live_names, slow_except
from support.controls import Beats, LosesTo, Ties, assert_against_controls, on_fresh_seeds
from support.projects import run_projects

book = SimpleNamespace(**live_names("02-feedback-graphs"))
seeded = pytest.mark.parametrize("seed", slow_except(SEEDS, 0))

NO_WINNER = {
    "the_winners": "It draws random orders of the vertices, and no learner plays.",
    "the_hard_table": "It is a picture of a table, and no learner plays.",
}
HUBS = np.eye(6, dtype=bool)
HUBS[:2] = HUBS[:, :2] = True


def bars(graph, seed, **settings):
    return book.draw_a_graph(arcs=graph.tolist(), seed=seed, **settings).panels[1]


def best_tsallis(losses, seed):
    """The regret of chapter 1's strongest bandit learner, at the best of three rates."""
    learners = (bb.TsallisINF(rate, True, True) for rate in (2, 4, 8))
    return min(bb.play(one, losses, runs=4, seed=seed).mean_regret for one in learners)


@seeded
def test_draw_a_graph(seed):
    all_but_one_pair = cliques(6, 1)
    all_but_one_pair[0, 5] = all_but_one_pair[5, 0] = False
    graphs = cliques(6, 1), all_but_one_pair, cliques(6, 2), HUBS, cliques(6, 6), one_sided(6)
    full, pair, triangles, hubs, none, one_way = (bars(A, seed)["learner"].y for A in graphs)
    assert 2 * full.max() < pair.max() < triangles.max() < hubs.max() < none.max() / 1.2
    assert hubs[:2].max() < hubs[2:].min() and pair.argmax() in (0, 5)
    assert one_way.max() > 3 * full.max()


def test_the_strangers_are_marked_only_on_request():
    assert "stranger" not in book.draw_a_graph().note
    chart = book.draw_a_graph(arcs=HUBS.tolist(), marked=True)
    assert len(chart.panels[0]["strangers"].x) == 4 and "18 arrows, and 4 strangers" in chart.note


@on_fresh_seeds
def test_draw_a_graph_against_its_controls(seed):
    for world, graph in ("turning", cliques(6, 2)), ("turning", HUBS), ("steady", HUBS):
        panel, totals = bars(graph, seed, world=world), book.six_tables(world).sum(axis=0)[0]
        greedy, uniform = panel["greedy"].y.max(), totals.mean() - totals.min()
        assert uniform == pytest.approx(150, abs=10)
        assert_against_controls(
            book.draw_a_graph,
            panel["learner"].y.max(),
            uniform=Beats(uniform, by=3),
            idea_off=Beats(panel["no arrows"].y, by=1.2),
            greedy=Beats(greedy) if world == "turning" else LosesTo(greedy, "and wins if one"),
        )
    for world in book.WORLDS:
        hubs, triangles = (bars(A, seed, world=world)["learner"].y for A in (HUBS, cliques(6, 2)))
        assert hubs.max() > triangles.max()
    assert bars(cliques(6, 2), seed, world="steady")["greedy"].y.max() > triangles.max()
    star = bars(book.star(6), seed, world="steady")
    assert star["greedy"].y.max() < star["learner"].y.max()


@pytest.mark.parametrize("graph", book.SMALL_GRAPHS)
def test_one_round(graph):
    chances, _, losses = book.one_round(graph=graph).panels
    assert (chances["of seeing, o"].y >= chances["of playing, p"].y).all()
    assert_allclose(losses["mean estimate"].y, losses["true loss"].y)
    assert np.allclose(losses["this estimate"].y, losses["true loss"].y) == ("full" in graph)


def test_three_to_count():
    assert [panel.title for panel in book.three_to_count().panels] == list(book.TO_COUNT)
    examples = [0, 2], [1, 2, 3, 4, 5], [0, 2, 4]
    for graph, chosen in zip(book.TO_COUNT.values(), examples, strict=True):
        assert is_independent(graph, chosen) and book.independence_number(graph) == len(chosen)


@seeded
@pytest.mark.parametrize("graph", book.WINNERS_GRAPHS)
def test_the_winners(graph, seed):
    _, line, shares = book.the_winners(graph=graph, seed=seed).panels
    arcs, order = line["between winners"], [int(name) - 1 for name in line.marks[-1].texts]
    won = [order[int(place)] for place in line.marks[-2].x]
    assert (arcs.x2 < arcs.x).all() and won[0] == order[0] and len(won) > 1
    assert is_acyclic(book.WINNERS_GRAPHS[graph], won)
    assert graph != "a path" or is_independent(book.WINNERS_GRAPHS[graph], won)
    variance = book.variance_term(np.arange(1, 7) / 21, book.WINNERS_GRAPHS[graph])
    assert shares["share of wins"].y.sum() == pytest.approx(variance, abs=0.1)
    assert_allclose(shares["share of wins"].y, shares["p/o"].y, atol=0.045)


def test_exp3_set_proof():
    assert not book.exp3_set_proof().failing
    assert list(book.exp3_set_proof(graph="one-way arcs").failing) == [5]
    assert list(book.exp3_set_proof(seeing=False).failing) == [1, 3, 4]


@seeded
def test_bandit_to_full(seed):
    chart = book.bandit_to_full(seed=seed)
    by_rate, tuned = chart.panels
    fixed = book.bandit_to_full(retune=False, seed=seed).panels[1]["Exp3-SET"].y
    measured = np.array(tuned["Exp3-SET"].y)
    assert (measured < np.interp(book.COUNTS, tuned["bound"].x, tuned["bound"].y)).all()
    assert measured[-1] > 5 * measured[0] and 1.2 < fixed[-1] / fixed[0] < 1.6
    assert by_rate["bandit"].y.min() > 4 * by_rate["full information"].y[5]
    assert book.share_left(chart) == "about 40%"


@on_fresh_seeds
def test_bandit_to_full_against_its_controls(seed):
    for world, count in ("turning", 4), ("turning", 1), ("steady", 1):
        by_rate, by_graph = book.bandit_to_full(count=count, world=world, seed=seed).panels
        own, greedy = (by_graph[k].y[book.COUNTS.index(count)] for k in ("Exp3-SET", "greedy"))
        uniform = book.uniform_regret(book.coins(1200, 32, world, seed))[-1]
        assert 400 < uniform < 550
        assert_against_controls(
            book.bandit_to_full,
            own,
            uniform=Beats(uniform, by=2),
            idea_off=Beats(min(by_rate["bandit"].y.min(), by_rate["this graph"].y[0]), by=1.3),
            greedy=Beats(greedy) if count > 1 else LosesTo(greedy, "it wins in both worlds"),
        )


def test_the_hard_table():
    panel = book.the_hard_table().panels[0]
    assert [len(panel[name].x) for name in ("fair coins", "mean ½ − Δ", "loss 1")] == [4, 1, 1]


@pytest.mark.parametrize("reserve", [0.0, 0.25, 0.5, 0.75])
def test_one_auction(reserve):
    true, rebuilt, _ = book.one_auction(reserve=reserve).panels[0].marks
    assert rebuilt.x[0] == reserve
    assert_allclose(rebuilt.y, true.y[true.x >= reserve])


@pytest.mark.parametrize("gamma", [1e-6, 0.01, 0.1])
@pytest.mark.parametrize("actions", [4, 16, 64])
def test_direction(actions, gamma):
    panel = book.direction(actions=actions, gamma=gamma).panels[0]
    plain, biased = panel["no bias"].y, panel["with bias γ"].y
    assert plain[-1] > 0.9 * actions and biased.max() < np.log(1 + 1 / gamma)
    assert np.allclose(plain, biased, rtol=0.01) == ((actions, gamma) == (4, 1e-6))


@pytest.mark.parametrize("graph", book.PEELED)
def test_the_peeling(graph):
    whole, taken, allowed = (m.y for m in book.the_peeling(step=6, graph=graph).panels[1].marks)
    alpha = book.independence_number(book.PEELED[graph])
    assert (whole <= taken).all() and (taken <= allowed).all()
    assert allowed.sum() < 2 * alpha * np.log(1 + len(whole) / alpha)


def test_the_worked_examples():
    p, path = np.array([0.5, 0.25, 0.25]), nearby(3)
    estimates = [[0.8, 0.2, 0], [0.8, 0.2, 0.8], [0, 0.2, 0.8]]
    assert_allclose(path * [0.6, 0.2, 0.4] / (p @ path), estimates)
    assert book.variance_term(p, path) == pytest.approx(17 / 12)
    assert book.PEELED["the example's copies"].sum(axis=0).tolist() == [3, 3, 4, 2]
    assert_allclose(book.Auction([0.6], [0.3], 4).revenues, [[0.3, 0.3, 0.5, 0]])


@seeded
def test_seller(seed):
    prices, money = book.seller(seed=seed).panels
    final = finals(money)
    assert 3 * final["Exp3-IX"] < final["no top bid"] < final["uniform play"] < final["greedy"]
    after_the_boom = (prices["top bid"].x > 800) & (prices["top bid"].x < 1800)
    assert (prices["greedy"].y > prices["top bid"].y)[after_the_boom].mean() > 0.9
    assert 0.35 < np.median(prices["Exp3-IX"].y[-20:]) < 0.55


@on_fresh_seeds
def test_seller_against_its_controls(seed):
    gains = {}
    for market in "turning", *book.MARKETS:
        final = finals(book.seller(market=market, seed=seed).panels[1])
        own, greedy = final["Exp3-IX"], final["greedy"]
        gains[market] = final["no top bid"] - own
        assert_against_controls(
            book.seller,
            own,
            uniform=Beats(final["uniform play"]),
            idea_off=Beats(final["no top bid"]),
            greedy=Beats(greedy, 3) if market == "turning" else LosesTo(greedy, "greedy rule wins"),
        )
    assert gains["two alike"] < gains["one keen bidder"] / 2
    own = finals(book.seller(seed=seed).panels[1])["Exp3-IX"]
    losses = 1 - book.auctions("turning", 128, seed).revenues
    assert bb.play(bb.Greedy(), losses, runs=4, seed=seed).mean_regret > 3 * own
    assert best_tsallis(losses, seed) > 1.5 * own


def best_exp3(market, prices, seed):
    losses = 1 - book.auctions(market, prices, seed, T=1800).revenues
    return book.sweep_rates(losses, runs=4, seed=seed).finals.min()


def test_finer_grids():
    panel = book.finer_grids().panels[0]
    told, untold = panel["Exp3-IX"].y, panel["no top bid"].y
    exp3 = [best_exp3("turning", prices, 0) for prices in (8, 32, 128)]
    assert min(untold[2] - untold[0], exp3[2] - exp3[0]) > 3 * (told[2] - told[0])
    assert exp3[0] < told[0] < untold[0]


@on_fresh_seeds
def test_finer_grids_against_its_controls(seed):
    for market in "turning", "one keen bidder":
        panel = book.finer_grids(market=market, seed=seed).panels[0]
        told, untold, final = panel["Exp3-IX"].y, panel["no top bid"].y, finals(panel)
        assert untold[2] - untold[0] > 2 * (told[2] - told[0])
        greedy = final["greedy"]
        assert_against_controls(
            book.finer_grids,
            told[2],
            uniform=Beats(final["uniform play"], by=2),
            idea_off=Beats(min(untold[2], best_exp3(market, 128, seed)), by=1.5),
            greedy=Beats(greedy, 3) if market == "turning" else LosesTo(greedy, "greedy rule wins"),
        )


@seeded
def test_changing_graphs(seed):
    charts = [book.changing_graphs(density=d, seed=seed) for d in (0.0, 0.3, 0.6)]
    none, some, dense = (finals(chart.panels[0]) for chart in charts)
    assert none["Exp3-IX"] > 1.5 * none["no graph"]
    assert none["Exp3-IX"] > some["Exp3-IX"] > dense["Exp3-IX"]
    assert 0.4 < some["Exp3-IX"] / some["no graph"] < 1.5
    rates = [float(chart.note.split()[-1].rstrip(".")) for chart in charts]
    assert rates == sorted(rates)


@on_fresh_seeds
def test_changing_graphs_against_its_controls(seed):
    for world in book.WORLDS:
        final = finals(book.changing_graphs(world=world, seed=seed).panels[0])
        losses, greedy = book.coins(1000, 16, world, seed), final["greedy"]
        same_learner = bb.play(bb.AdaptiveExp3IX(), losses, runs=8, seed=seed).mean_regret
        assert_against_controls(
            book.changing_graphs,
            final["Exp3-IX"],
            uniform=Beats(final["uniform play"], by=3),
            idea_off=Beats(min(final["no graph"], same_learner, best_tsallis(losses, seed))),
            greedy=Beats(greedy, 2) if world == "turning" else LosesTo(greedy, "greedy rule wins"),
        )


def test_hiding_the_good_action_traps_greedy_and_favours_the_bias():
    def regret(learner, graphs_of):
        games = ((book.coins(1000, 16, "turning", seed), seed) for seed in SEEDS[:3])
        return sum(
            bb.play(learner, losses, book.shifting_graphs(0.6, graphs_of, seed), 8).mean_regret
            for losses, seed in games
        )

    assert regret(bb.Greedy(), "turning") > 5 * regret(bb.Greedy(), "steady")
    assert regret(bb.AdaptiveExp3IX(), "turning") < regret(bb.AdaptiveExp3IX(), "steady")


def test_the_kiosk():
    meals, regret = book.the_kiosk().panels
    final, autumn = finals(regret), meals["demand"].x < 900
    assert meals["demand"].y[autumn].mean() < 0.75 * meals["demand"].y[~autumn].mean()
    assert meals["greedy"].y[~autumn].mean() < meals["Exp3-IX"].y[~autumn].mean() - 3
    assert 3 * final["Exp3-IX"] < final["greedy"]
    january, october = (book.kiosk_year(month)[1] for month in ("Jan", "Oct"))
    assert_allclose(january.sum(axis=0), october.sum(axis=0))


@on_fresh_seeds
def test_the_kiosk_against_its_controls(seed):
    for month in "Oct", "Feb", "Jul":
        final = finals(book.the_kiosk(opens=month, seed=seed).panels[1])
        own, greedy = final["Exp3-IX"], final["greedy"]
        assert_against_controls(
            book.the_kiosk,
            own,
            uniform=Beats(final["uniform play"], by=3),
            idea_off=Beats(final["no graph"], by=2),
            greedy=Beats(greedy, 3) if month == "Oct" else LosesTo(greedy, "greedy rule wins"),
        )
        assert 0.5 < best_tsallis(book.kiosk_year(month)[1], seed) / own < 2


def test_three_to_classify():
    assert [panel.title for panel in book.three_to_classify().panels] == ["A", "B", "C"]
    kinds = [book.observability(graph).split()[0] for graph in book.TO_CLASSIFY.values()]
    assert kinds == ["strongly", "weakly", "unobservable"]


@seeded
def test_forcing_pays(seed):
    chart = book.forcing_pays(seed=seed)
    forced, unforced = (chart.panels[1][name] for name in ("forced", "unforced"))
    assert book.least_regret(chart) == "forced" and forced.y[3:].max() < unforced.y.min()
    assert forced.y[2] > unforced.y[2] and 0 < unforced.y.argmin() < 6
    theorem = bb.play(Exp3G(), book.prices_of_looking("turning"), book.revealing_action(5), runs=1)
    assert theorem.learner.rate == pytest.approx(forced.x[2])
    assert round(theorem.learner.mu, 2) == 0.09


@on_fresh_seeds
def test_forcing_pays_against_its_controls(seed):
    turning, steady = (finals(book.forcing_pays(world=w, seed=seed).panels[0]) for w in book.WORLDS)
    assert_against_controls(
        book.forcing_pays,
        turning["forced"],
        uniform=Beats(turning["uniform play"], by=3),
        idea_off=Beats(turning["unforced"], by=1.3),
        greedy=Beats(turning["greedy"], by=1.5),
    )
    assert_against_controls(
        book.forcing_pays,
        steady["forced"],
        uniform=Beats(steady["uniform play"], by=3),
        idea_off=LosesTo(steady["unforced"], "the unforced learner also beats the forced one"),
        greedy=LosesTo(steady["greedy"], "the greedy rule wins"),
    )


def slope(regrets):
    return np.polyfit(np.log(book.HORIZONS), np.log(regrets), 1)[0]


def best_tunings(graph, seed):
    return book.three_classes(graph=graph, seed=seed).panels[1]["Exp3.G"].y


def test_three_classes():
    weak, strong = (best_tunings(g, 0) for g in ("one revealing action", "clique without loops"))
    assert 0.53 < slope(weak) < 0.8 and weak[-1] > 1.8 * strong[-1]


@pytest.mark.slow
def test_the_same_tunings_give_the_two_classes_different_slopes():
    weak, strong = (
        slope(np.mean([best_tunings(graph, seed) for seed in SEEDS], axis=0))
        for graph in ("one revealing action", "clique without loops")
    )
    assert weak == pytest.approx(2 / 3, abs=0.07) and strong == pytest.approx(1 / 2, abs=0.1)
    assert weak > strong + 0.03


@on_fresh_seeds
def test_three_classes_against_its_controls(seed):
    means, free = np.tile(book.GAPS, (4000, 1, 1)), {"rate": 2.0 ** np.arange(-7, 0), "mu": [0] * 7}
    for graph in "one revealing action", "clique without loops":
        panel, is_weak = book.three_classes(graph=graph, seed=seed).panels[1], "revealing" in graph
        *_, sweep = sweep_tables(Exp3G(), means, book.CLASSES[graph], free, 28, seed)
        unforced, own = sweep.worst.min(), panel["Exp3.G"].y
        assert not is_weak or slope(own) > 0.53
        assert_against_controls(
            book.three_classes,
            own[-1],
            uniform=Beats(4000 * (book.GAPS[0].mean() - book.GAPS[0].min()), by=3),
            idea_off=Beats(unforced, 1.3) if is_weak else Ties(unforced, "gains much less", 0.5),
            greedy=Beats(panel["greedy"].y[-1], by=2),
        )


def test_the_projects_start_in_the_arena():
    assert run_projects("02-feedback-graphs") == 3
