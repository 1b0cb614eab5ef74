"""The sweep over tables, the running proof's quantities, and the market that turns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook.graphs import Auction, Exp3G, cliques, nearby, revealing_action
from banditbook.graphs.proofs import exp3_set_quantities
from banditbook.graphs.worst import sweep_tables
from banditbook.vanilla.proofs import exp3_quantities, hedge_quantities

TABLE = np.array([[1, 0.5, 0.2], [0, 1, 0.5], [0.7, 0.5, 1]])


def test_a_sweep_gives_each_tuning_and_table_the_regret_of_its_own_game():
    means, rates = np.random.default_rng(0).integers(2, size=(30, 3, 4)), [0.1, 2.0]
    *_, sweep = sweep_tables(bb.Exp3SET(), means, "full", {"rate": rates}, runs=2)
    alone = [
        [bb.play(bb.Hedge(rate), means[:, k], "full", runs=1).mean_regret for k in range(3)]
        for rate in rates
    ]
    assert_allclose(sweep.regret[..., -1], alone)
    assert sweep.best == np.max(alone, axis=1).argmin()


@pytest.mark.parametrize(
    ("means", "tunings", "complaint"),
    [
        (np.zeros((5, 2)), None, "rounds by tables by actions"),
        (np.full((5, 2, 2), 1.5), None, "within"),
        (np.zeros((5, 2, 2)), {"rate": [1, 2], "mu": [0]}, "same number"),
        (np.zeros((5, 2, 2)), {"rat": [1, 2]}, "has no attribute 'rat'"),
    ],
)
def test_a_sweep_refuses_bad_input(means, tunings, complaint):
    with pytest.raises(ValueError, match=complaint):
        next(sweep_tables(Exp3G(), means, "full", tunings))


def test_tunings_of_exp3_g_that_share_a_game_keep_their_own_shares():
    losses = np.tile([1, 0.5, 0.5], (40, 1))
    tunings = bb.tune(Exp3G, losses, {"eta": [0], "mix": [0, 0.5, 1]}, revealing_action(3), runs=2)
    assert_allclose(tunings.finals, [20 / 3, 40 / 3, 20])


def test_the_proofs_quantities_are_those_of_exp3_and_hedge_at_the_extremes():
    for count, plain in (3, exp3_quantities(TABLE, 0.8)), (1, hedge_quantities(TABLE, 0.8)):
        q = exp3_set_quantities(TABLE, cliques(3, count), 0.8)
        for name in "paid", "fed", "best_fed", "best", "penalty", "stability":
            assert getattr(q, name) == pytest.approx(getattr(plain, name))
        assert q.variance == pytest.approx(3 * count)
    with pytest.raises(ValueError, match="a column for each vertex"):
        exp3_set_quantities(TABLE, nearby(4), 1)


def test_a_market_in_phases_keeps_its_bids_in_their_ranges():
    auction = Auction.in_phases([20, 30], [(0, 0.1), (0.9, 1)], n_prices=8)
    assert auction.top[:20].max() <= 0.1 and auction.top[20:].min() >= 0.9
    assert auction.revenues.shape == (50, 8) and (auction.second <= 0.4 * auction.top).all()
    with pytest.raises(ValueError, match="for each of the phases"):
        Auction.in_phases([20, 30], [(0, 1)])


def test_every_tuning_meets_the_same_flips():
    means = np.random.default_rng(0).random((40, 2, 3))
    *_, sweep = sweep_tables(bb.Exp3SET(), means, "full", {"rate": [0.5, 2, 0.5]}, runs=3)
    *_, alone = sweep_tables(bb.Exp3SET(2), means, "full", runs=3)
    assert np.allclose(sweep.regret[0], sweep.regret[2])
    assert np.allclose(sweep.regret[1], alone.regret[0])
    assert not np.allclose(sweep.regret[0], sweep.regret[1])
