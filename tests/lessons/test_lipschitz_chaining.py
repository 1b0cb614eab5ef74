"""Each lab's caption and its controls, checked on the chart that the reader sees."""

from types import SimpleNamespace

import numpy as np
import pytest

import banditbook as bb
from banditbook import lipschitz as lip
from banditbook.lipschitz.rivals import mean_total_loss
from support import SEEDS, finals, live_names, notebook, slow_except
from support.controls import Beats, LosesTo, Ties, assert_against_controls, on_fresh_seeds

book = SimpleNamespace(**live_names("04b-lipschitz-chaining"))
seeded = pytest.mark.parametrize("seed", slow_except(SEEDS, 0))
NO_WINNER = {"sketching": "It approximates a random policy, and plays no game."}
WHISPER, TRAP, DIP, CONVEX = book.PROBLEMS


@seeded
@pytest.mark.parametrize("style", ["zigzags", "steps"])
def test_sketching(style, seed):
    for m in range(1, 7):
        sketch, change = book.sketching(m=m, style=style, seed=seed).panels
        assert abs(sketch["sketch"].y - sketch["policy"].y).max() <= 2.0**-m + 1e-12
        row, correction, decisions = change.marks[-3:]
        assert abs(correction.y - row.y[0]).max() <= 3 * 2.0**-m
        assert len(change.marks) == 3 * m and len(decisions.x) == 2**m
        assert f"has {2**m} pieces" in book.sketching(m=m, style=style, seed=seed).note


def test_experts_who_agree():
    charges = np.array(
        [[p.marks[0].y for p in book.experts_who_agree(expert=k).panels] for k in range(1, 13)]
    )
    assert charges.mean(axis=0) == pytest.approx(0.5), "both are unbiased"
    assert (charges**2).mean(axis=(0, 2)) == pytest.approx([12 * 0.25, 3 * 0.25])
    assert ((charges[:, 1] > 0) == np.equal.outer(book.ADVICE, book.ADVICE)).all()


def test_shake_it_off():
    drawn = np.random.default_rng(0).integers(3, size=(40, 16)).tolist()
    for moves in [[], [0] * 16, [2] * 16, [0, 0, 2, 2] * 4, *drawn]:
        panel = book.shake_it_off(moves=moves).panels[0]
        policy, zigzag = panel["policy"], panel["zigzag"]
        assert abs(np.interp(policy.x, zigzag.x, zigzag.y) - policy.y).max() <= 1 / 8
        assert (lip.all_zigzags(3) == 8 * zigzag.y).all(axis=1).any()


def test_chaining_proof():
    table = np.array(book.chaining_proof.defaults["losses"], dtype=float)
    assert not book.chaining_proof().failing
    for action, loss, step in (0, 1, 3), (2, 9, 2):
        edited = table.copy()
        edited[0, action] = loss
        assert list(book.chaining_proof(losses=edited.tolist()).failing) == [step]


def test_down_and_up():
    def numbers(step):
        marks = book.down_and_up(step=step).panels[0].marks
        return [float(mark.texts[0]) for mark in marks if hasattr(mark, "texts")]

    means = np.array([5 / 8, 1 / 4, 1 / 8])
    assert numbers(4) == [0.75, 0.5, 0.5, 0.25, 0, 0, 0.25]
    assert numbers(5)[:3] == pytest.approx(means, abs=0.0051)
    weights = [*bb.softmax(-means / 2), *bb.softmax(-book.LOSSES[:2])]
    assert numbers(6)[:5] == pytest.approx(weights, abs=0.0051)
    moves = book.down_and_up(step=6).panels[1].marks[2].y[::2]
    assert moves[1] > moves[0] > 0 == moves[2] == moves[3]


def test_dudleys_area():
    def areas(d, M):
        return book.dudleys_area(d=d, M=M).panels[1].marks[0].y

    assert book.costliest(book.dudleys_area()) == "the coarsest"
    assert areas(1, 8).sum() < 1 / (2**0.5 - 1) and np.allclose(areas(2, 8), 1)
    assert 2 * areas(1, 5).sum() < book.dudleys_area().panels[0]["flat cover"].high[0]
    assert [areas(d, 8).sum() / areas(d, 4).sum() for d in (1, 2, 3)] == pytest.approx([1.25, 2, 5])


def regret(learner, problem, shown="full", runs=1):
    return lip.play(learner, problem, shown, runs, checkpoints=[problem.rounds]).mean_regret


def test_the_chain():
    leaves = set()
    for leaf in range(1, 19):
        policies = book.the_chain(leaf=leaf).panels[1]
        own, parent = policies["leaf"], policies["parent"]
        assert abs(own.y - np.interp(own.x, parent.x, parent.y)).max() <= 0.5
        assert sum(not mark.label for mark in policies.marks) == 9
        leaves.add(tuple(own.y))
    assert len(leaves) == 18


def test_through_the_tree():
    def numbers(step, drawn=0.25):
        marks = book.through_the_tree(step=step, drawn=drawn).panels[0].marks
        return [float(mark.texts[0]) for mark in marks if hasattr(mark, "texts")]

    def moves(step):
        return book.through_the_tree(step=step).panels[2].marks[2].y[::2]

    assert numbers(1) == [] and numbers(3) == [0.33] * 3 + [0.17] * 2 + [0.11] * 3 + [0.17] * 2
    by_hand = [3 / 14, 1 / 21, -1 / 7, 0, 0, 6 / 7, 3 / 8, 0, -2 / 7, 0]
    assert numbers(6) == pytest.approx(by_hand, abs=0.0051) and numbers(5) == numbers(6)[3:]
    assert not any(numbers(6, drawn=1)), "one loss alone gives no difference"
    assert not moves(6).any() and moves(7)[1] > moves(7)[0] > 0 == moves(7)[2] == moves(7)[3]
    tree = book.through_the_tree(step=3).panels[1]["probability"].y
    assert tree == pytest.approx([1 / 6, 5 / 18, 1 / 9, 5 / 18, 1 / 6])


def test_the_bonus():
    charts = [book.the_bonus(bonus=bonus) for bonus in (0, 0.375, 1)]
    assert [chart.panels[1].marks[0].y.argmin() for chart in charts] == [2, 1, 0]
    assert charts[0].panels[0]["mean loss"].y == pytest.approx([5 / 8, 1 / 4, 1 / 8])
    assert charts[0].panels[0]["variance term Q"].y == pytest.approx([2.19, 1.45, 1.07], abs=0.005)


def best_balls(problem, radii, N=33, mults=(0.5, 1, 2, 4, 16, 64), period=2):
    """The least regrets of Hedge, greedy and lazy balls over all these tunings, in closed form."""
    table, totals = problem.table(np.linspace(0, 1, N)), np.zeros((len(radii), len(mults) + 2))
    for total, radius in zip(totals, radii, strict=True):
        cover = lip.Cover(radius, 1)
        balls = np.array([cover.ball_of(x) for x in problem.contexts])
        for ball in np.unique(balls):
            own = table[balls == ball]
            before, n = own.cumsum(axis=0) - own, np.arange(len(own))
            behind = before - before.min(axis=1, keepdims=True)
            rate, leaders = np.sqrt(8 * np.log(N) / (n[:, None] + 1)), behind < 1e-9
            lazy = leaders[n // period * period]
            weights = [*(np.exp(-m * rate * behind) for m in mults), leaders, lazy]
            total += [((w * own).sum(axis=1) / w.sum(axis=1)).sum() for w in weights]
    regrets = totals - problem.best_policy().total_loss
    return regrets[:, :-2].min(), regrets[:, -2].min(), regrets[:, -1].min()


RADII = (0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.15, 0.25, 0.5, 1)


def uniform(problem):
    return lip.baseline_regrets(problem, [problem.rounds])["uniform play"][0]


@seeded
def test_balls_against_chaining(seed):
    chart, problem = book.balls_against_chaining(seed=seed), book.PROBLEMS[WHISPER](seed)
    chaining, *balls = finals(chart.panels[0]).values()
    assert book.margin(chart) == "two or three times as much" and min(balls) > 1.6 * chaining
    assert best_balls(problem, [0.05], mults=[16])[:2] == pytest.approx(balls[:2])
    assert best_balls(problem, [0.06])[2] == pytest.approx(balls[2])
    assert regret(lip.HierHedge(), problem) == pytest.approx(min(balls), rel=0.35)
    assert regret(lip.HierHedge(1e6), problem) == pytest.approx(chaining, rel=0.25), "greedy nodes"


def test_at_round_400_some_balls_have_the_whisper_wrong_and_chaining_has_not():
    def lowest_favourite(name):
        cells = book.balls_against_chaining(t=400, pictured=name).panels[1].marks[0].values
        return np.nan_to_num(cells).argmax(axis=0)[cells.shape[1] * 9 // 16 :].min() / 32

    assert lowest_favourite("Hedge balls") < 0.5 < lowest_favourite("chaining")


@on_fresh_seeds
@pytest.mark.parametrize("losses", book.PROBLEMS)
def test_balls_against_chaining_against_its_controls(losses, seed):
    lab, problem = book.balls_against_chaining, book.PROBLEMS[losses](seed)
    chaining, *drawn = finals(lab(losses=losses, seed=seed).panels[0]).values()
    hedge, greedy, lazy = best_balls(problem, RADII)
    assert all(a < 2 * b for a, b in zip(drawn, (hedge, greedy, lazy), strict=True))
    if losses == WHISPER:
        controls = {"idea_off": Beats(hedge, 1.4), "greedy": Beats(greedy, 1.4)}
        assert lazy > 1.4 * chaining
    elif losses == TRAP:
        controls = {"idea_off": Beats(hedge, 1.2), "greedy": Beats(greedy, 1.2)}
        assert lazy < 0.7 * chaining and "lazy balls win" in lab.fine_print
        assert regret(lip.HierHedge(16), problem) > 3 * chaining
        assert best_balls(problem, RADII, mults=[1], period=3)[2] > chaining
    else:
        level = "about level with the best balls"
        controls = {"idea_off": Ties(hedge, level, 0.35), "greedy": Ties(greedy, level, 0.35)}
    assert_against_controls(lab, chaining, uniform=Beats(uniform(problem), 3), **controls)


@on_fresh_seeds
@pytest.mark.parametrize("cut", [26 / 64, 38 / 64])
def test_the_whisper_need_not_start_where_the_tree_cuts(cut, seed):
    rng = np.random.default_rng(seed)
    x, coins = rng.integers(65, size=1600) / 64, rng.random(1600) < 0.6
    problem = lip.Regression(x, np.where(x < cut, x + 1 - cut, coins), book.COARSE)
    assert min(best_balls(problem, RADII)) > 1.4 * regret(lip.HierHedge(16), problem)


def best_window(problem):
    """The least regret of following the leader among the past rounds with nearby contexts."""
    x, table, totals = problem.contexts[:, 0], problem.table(np.linspace(0, 1, 33)), []
    for radius in RADII[3:9]:
        before = np.tril(abs(x[:, None] - x) <= radius, -1) @ table
        leaders = before - before.min(axis=1, keepdims=True) < 1e-9
        totals.append(((leaders * table).sum(axis=1) / leaders.sum(axis=1)).sum())
    return min(totals) - problem.best_policy().total_loss


@on_fresh_seeds
def test_a_sliding_window_closes_most_of_the_gap_but_falls_into_the_trap(seed):
    whisper, trap = (book.PROBLEMS[name](seed) for name in (WHISPER, TRAP))
    chaining, balls = regret(lip.HierHedge(16), whisper), min(best_balls(whisper, RADII))
    assert best_window(whisper) < (chaining + balls) / 2
    assert best_window(trap) > 3 * regret(lip.HierHedge(), trap)


@pytest.mark.slow
def test_both_exponents():
    chaining, *balls = (book.both_exponents().panels[0][name].y for name in book.ROLES)
    best = np.min(balls, axis=0)
    assert book.slope(chaining) < 0.5 < book.slope(best) < 0.72
    assert (np.diff(best - chaining) > 0).all() and best[-1] > 2 * chaining[-1]


@on_fresh_seeds
def test_both_exponents_against_its_controls(seed):
    short, long = book.fading(1000, seed), book.fading(16_000, seed)
    early, late = (regret(lip.HierHedge(16), problem) for problem in (short, long))
    hedge, greedy, lazy = best_balls(long, (0.01, 0.02, 0.03, 0.05, 0.08), 65, (1, 4, 16))
    assert min(hedge, greedy, lazy) / late > 1.15 * min(best_balls(short, RADII)) / early
    controls = {"idea_off": Beats(hedge, 1.5), "greedy": Beats(min(greedy, lazy), 1.5)}
    assert_against_controls(book.both_exponents, late, uniform=Beats(uniform(long), 5), **controls)
    assert 2 * regret(lip.HierHedge(), long) < regret(lip.ContextualHedge(), long)


def explored(**settings):
    return finals(book.how_much_to_explore(**settings).panels[0])


@seeded
def test_how_much_to_explore(seed):
    def tree(world):
        return [explored(mu=mu, world=world, seed=seed)["HierExp4"] for mu in (0.001, 0.03, 0.3)]

    (little, some, much), (tiny, steady, wasteful) = tree("turning"), tree("steady")
    assert 1.3 * some < min(little, much, explored(seed=seed)["greedy"])
    assert tiny < 1.25 * steady < wasteful / 2
    assert round(lip.HierExp4().tuning(1200, 1)[0], 1) == 0.1


@on_fresh_seeds
@pytest.mark.parametrize("world", ["turning", "steady"])
def test_how_much_to_explore_against_its_controls(world, seed):
    final, problem = explored(world=world, seed=seed), book.dip(world, seed)
    balls = (lip.Balls(bb.Greedy(), r, np.arange(33) / 32) for r in (0.01, 0.02, 0.04, 0.1))
    greedy = min(final["greedy"], *(regret(one, problem, "one-sided", 4) for one in balls))
    if world == "turning":
        level = Ties(final["differences"], "are close to it here", 0.35)
        greedy_tree = regret(lip.HierExp4(1e12, 5, 1e-6), problem, "one-sided", 4)
        assert greedy_tree > 2 * final["HierExp4"]
        controls = {"idea_off": level, "greedy": Beats(greedy, 1.4)}
    else:
        level = Ties(greedy, "greedy is level with it")
        controls = {"idea_off": Beats(final["differences"], 1.3), "greedy": level}
    lab, tree = book.how_much_to_explore, final["HierExp4"]
    assert_against_controls(lab, tree, uniform=Beats(uniform(problem), 3), **controls)
    assert final["Exp3-RTB"] > 1.25 * max(tree, final["differences"])


def test_one_sided_race():
    first, raised, bold = (finals(book.one_sided_race(mult=m).panels[0]) for m in (1, 4, 32))
    assert raised["HierExp4*"] < first["HierExp4*"] < 0.9 * first["best constant"]
    assert first["HierExp4*"] == pytest.approx(first["no bonus"], rel=0.1)
    assert bold["HierExp4*"] > 1.2 * raised["HierExp4*"] and bold["no bonus"] < raised["no bonus"]


@on_fresh_seeds
@pytest.mark.parametrize("world", ["turning", "steady"])
def test_one_sided_race_against_its_controls(world, seed):
    lab, problem = book.one_sided_race, book.noisy_diagonal(world, seed)
    final = finals(lab(world=world, seed=seed).panels[0])
    star, greedy = final["HierExp4*"], final["greedy"]
    assert_against_controls(
        lab,
        star,
        uniform=Beats(uniform(problem), 1.4),
        idea_off=Ties(final["no bonus"], "level with its twin that has no bonus", 0.1),
        greedy=Beats(greedy, 1.2) if world == "turning" else LosesTo(greedy, "greedy wins"),
    )
    plain, corollary = (
        regret(x(), problem, "one-sided", 2) for x in (lip.HierExp4, lip.HierExp4Star)
    )
    assert 1.5 * plain < star < final["best constant"] < corollary


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_bounds_by_horizon(dimension):
    chart = book.bounds_by_horizon(dimension=dimension)
    chaining, balls = (chart.panels[0][name].y for name in ("HierHedge", "ContextualHedge"))
    assert chaining[0] > balls[0] and chaining[-1] < balls[-1] / 4


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_when_partial_feedback_starts_to_pay(seed):
    def excess(T, learner, shown, other=None, d=1):
        lattice = book.COARSE if d == 1 else lip.Lattice(16, 2)
        problem, runs = lip.absolute(T, d, seed, lattice), 16 if T < 1000 else 2
        constant = lip.baseline_regrets(problem, [T])["best constant"][0]
        theirs = regret(other, problem, "bandit", runs) if other else constant
        return regret(learner, problem, shown, runs) - theirs

    exp3 = lip.ContextualExp3()
    assert excess(250, exp3, "bandit") > 0 > excess(4000, exp3, "bandit")
    assert excess(4000, exp3, "bandit", d=2) > 0 > excess(32_000, exp3, "bandit", d=2)
    assert excess(250, lip.ContextualKernel(), "bandit", exp3) < 0
    assert excess(16_000, lip.ContextualRTB(), "one-sided", exp3) > 0
    tree = lip.HierExp4(), "one-sided", exp3
    assert excess(250, *tree) > 0 > excess(4000, *tree)
    tuned = lip.HierExp4Star.with_least_bound(16_000, 1)
    assert excess(16_000, lip.HierExp4Star(), "one-sided") > 0 > excess(16_000, tuned, "one-sided")


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_when_full_information_chaining_starts_to_pay(seed):
    def excess(T, d):
        problem = lip.absolute(T, d, seed, book.COARSE)
        kinds = lip.HierHedge, lip.ContextualHedge
        return np.subtract(*(mean_total_loss(kind(), problem) for kind in kinds))

    assert excess(50, 1) > 0 > excess(1000, 1) and excess(2000, 2) > 0 > excess(8000, 2)
    assert excess(16_000, 3) > 0
    if seed == 0:
        assert excess(100_000, 3) < 0


def test_jfk():
    assert book.jfk().note.startswith(f"By day {book.jfk.defaults['day']} ")
    for day in 182, 363:
        panel = book.jfk(day=day).panels[0]
        guesses, best = panel["guesses"], panel["best policy"]
        assert abs(guesses.y - np.interp(guesses.x, best.x, best.y)).mean() < 2.5
    assert round(1 / lip.HierExp4().tuning(lip.weather(every=4).rounds, 1)[0]) == 13


@on_fresh_seeds
def test_jfk_against_its_controls(seed):
    problem = lip.weather(every=4)
    chaining, balls, bold_balls, bold, greedy, one_sided, tuned, kernel = (
        lip.play(learner, problem, shown, 4, seed, checkpoints=1).mean_regret
        for learner, shown in book.FORECASTERS.values()
    )
    assert_against_controls(
        book.jfk,
        chaining,
        uniform=Beats(uniform(problem), 5),
        idea_off=LosesTo(bold_balls, "Hedge in balls, at a bold rate, is ahead"),
        greedy=LosesTo(greedy, "greedy balls beat HierHedge"),
    )
    constant = lip.baseline_regrets(problem, [problem.rounds])["best constant"][0]
    assert bold < 1.1 * min(greedy, bold_balls) and chaining < balls < constant / 3
    assert [one_sided, kernel] == pytest.approx([constant] * 2, rel=0.35)
    assert tuned < min(one_sided, kernel) / 2


@pytest.mark.slow
def test_when_the_hours_turn():
    bars = {mark.label: mark.y for mark in book.when_the_hours_turn().panels[0].marks[:4]}
    repeat, dew_point, both, greedy = bars.values()
    assert repeat[0] < both[0] < greedy[0] < dew_point[0] and repeat[1] > 2.5 * both[1]
    assert both[1] < 1.2 * dew_point[1]


@on_fresh_seeds
def test_when_the_hours_turn_against_its_controls(seed):
    """The scores are mean errors. All have one comparator, so they rank as the regrets do."""
    hours, lab, grid = np.arange(8706), book.when_the_hours_turn, np.arange(65) / 64
    for order in hours, np.random.default_rng(seed).permutation(hours):
        problem = book.questions(order)
        errors = book.errors_of(problem)
        hedge = book.in_degrees(lip.Balls(book.AnytimeHedge(16), 0.05, grid), problem)
        both, greedy = errors["chaining, both"], errors["greedy balls, both"]
        if order is hours:
            controls = {"idea_off": Beats(hedge), "greedy": Beats(greedy)}
            assert errors["repeat the last"] < both
        else:
            level = "the balls are level with it"
            controls = {"idea_off": Ties(hedge, level, 0.1), "greedy": Ties(greedy, level, 0.1)}
            assert errors["repeat the last"] > 2.5 * both
        at_random = Beats(64 * problem.table(grid).mean(), 3)
        assert_against_controls(lab, both, uniform=at_random, **controls)


def test_the_exponents():
    chart = book.the_exponents(starred=True)
    curves = np.array([mark.y for mark in chart.panels[0].marks if mark.label])
    assert len(curves) == 5 and (np.diff(curves, axis=0) <= 0).all()
    assert (np.diff(curves, axis=1) >= 0).all() and (curves[:, -1] >= 7 / 8).all()
    assert "need 32 times" in chart.note and "HierHedge 4 times" in chart.note


def test_the_projects_learner_adapts_its_rates_and_has_no_bound():
    cells, names = notebook("04b-lipschitz-chaining").cells, dict(vars(book))
    (source,) = (c.source for c in cells if "playground:adaptive-bonus" in str(c.metadata))
    exec(source, names)
    result = names["bb"].play(names["learners"]["mine"], names["setting"], runs=1)
    assert result.bound is None and result.learner.bonus.any()
    assert (result.learner.rates(np.array(1e9)) < result.learner.rates(np.array(0.0))).all()
