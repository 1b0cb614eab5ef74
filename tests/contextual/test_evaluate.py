"""Judging a policy, or a learner, from a log."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import banditbook as bb
from banditbook.cli import main
from banditbook.contextual import (
    Labelled,
    LinUCB,
    SquareCB,
    Table,
    evaluate,
    evaluate_learner,
    read_log,
    running_interval,
)
from banditbook.contextual.estimates import earlier_forecasts
from support import reference

RNG = np.random.default_rng(0)
HOUR = RNG.random(2000).round(2)
SHOWN = RNG.choice(["red", "blue"], 2000, p=[0.75, 0.25])
GOOD = np.where(HOUR < 0.5, "red", "blue")
LOG = pd.DataFrame(
    {
        "hour": HOUR,
        "action": SHOWN,
        "loss": 1 * (RNG.random(2000) < np.where(SHOWN == GOOD, 0.2, 0.8)),
        "probability": np.where(SHOWN == "red", 0.75, 0.25),
        "policy": GOOD,
    }
)
EXPECTED = evaluate(LOG, "policy")


@pytest.mark.parametrize("case", reference("contextual")["evaluate"])
def test_the_reference_values(case):
    times = case["all rows repeated"]
    log = {name: column * times for name, column in case["log"].items()}
    found = evaluate(log, case["policy"] * times, case["features"] * times)
    for name, value in case["gives"].items():
        assert getattr(found, name) == pytest.approx(value, abs=1e-8), name


def test_given_predictions_and_a_policy_that_shares_no_row():
    log = {"action": [0, 1, 0, 1], "loss": [1, 0, 0.5, 1], "probability": [0.5, 0.5, 0.25, 0.5]}
    found = evaluate(log, [0] * 4, predictions=np.full((4, 2), 0.5))
    estimates = found.ips, found.self_normalised, found.direct, found.doubly_robust
    assert (*estimates, found.effective_size) == pytest.approx((1, 2 / 3, 0.5, 0.75, 1.8))
    found = evaluate(log, [1, 0, 1, 0])
    assert np.isnan(found.self_normalised) and found.effective_size == 0 and found.doubts


def test_the_forecasts_without_features_are_those_for_the_constant_feature():
    action, y = RNG.integers(3, size=50), RNG.random(50)
    plain, ridge = ([*earlier_forecasts(action, y, 3, x)] for x in (None, np.ones((50, 1))))
    assert_allclose(plain, ridge)


@pytest.mark.parametrize("options", [{}, {"features": "hour"}, {"predictions": np.c_[HOUR, HOUR]}])
def test_blocks_change_nothing_and_the_interval_is_the_last_running_one(options, monkeypatch):
    log, policy = read_log(LOG, actions=["red", "blue"]), np.c_[1 - HOUR, HOUR]
    whole = evaluate(log, policy, **options)
    monkeypatch.setattr("banditbook.contextual.blocks.NUMBERS", 150)
    cut = evaluate(log, policy, **options)
    assert_allclose([cut.direct, cut.doubly_robust], [whole.direct, whole.doubly_robust])
    w = np.where(SHOWN == "red", 1 - HOUR, HOUR) / LOG.probability
    assert_allclose(cut.interval, np.array(running_interval(w, LOG.loss))[:, -1])


def test_every_form_of_a_policy_gives_one_answer():
    chances = pd.DataFrame({"red": GOOD == "red", "blue": GOOD == "blue"}, dtype=float)
    assert EXPECTED.interval[0] < 0.2 < EXPECTED.interval[1] and "done better" in EXPECTED.verdict
    for log, policy in (
        (LOG, list(GOOD)),
        (LOG, LOG.policy[::-1]),
        (LOG, chances[::-1]),
        (LOG.to_dict("list"), chances.to_dict("list")),
        (LOG.to_dict("records"), chances.to_dict("records")),
        (read_log(LOG, actions=["red", "blue"]), chances.to_numpy()),
        (read_log(LOG, actions=["blue", "red"]), chances),
        (LOG.assign(action=1 * (SHOWN == "blue")), chances.to_numpy()),
        (LOG.assign(action=1.0 + (SHOWN == "blue")), [str(1 + (x == "blue")) for x in GOOD]),
    ):
        assert evaluate(log, policy) == EXPECTED
    assert evaluate(LOG, lambda x: "red" if x[0] < 0.5 else "blue", ["hour"]).ips == EXPECTED.ips


def test_predictions_are_matched_by_name():
    means = pd.DataFrame({name: np.where(name == GOOD, 0.2, 0.8) for name in ("red", "blue")})
    assert evaluate(LOG, "policy", predictions=means).direct == pytest.approx(0.2)
    with pytest.raises(ValueError, match="no column named for the action 'blue'"):
        evaluate(LOG, "policy", predictions=means.to_numpy())


def test_rewards_on_any_scale_mirror_losses():
    stars = LOG.drop(columns="loss").assign(stars=5 - 4 * LOG.loss)
    found = evaluate(read_log(stars, reward="stars", scale=(1, 5)), "policy")
    assert found.interval == pytest.approx(5 - 4 * np.array(EXPECTED.interval[::-1]))
    assert found.doubly_robust == pytest.approx(5 - 4 * EXPECTED.doubly_robust)
    assert found.verdict == EXPECTED.verdict and "mean reward" in str(found)
    assert "done worse" in evaluate(LOG, np.where(GOOD == "red", "blue", "red")).verdict
    assert "cannot tell" in evaluate(LOG, ["red"] * 2000).verdict


def changed(column, value):
    return LOG.assign(**{column: [*LOG[column][:7], value, *LOG[column][8:]]})


@pytest.mark.parametrize(
    ("log", "policy", "cause"),
    [
        (changed("probability", 0), "policy", r"probability in row 7 .* outside \(0, 1\]"),
        (changed("probability", 25), "policy", "probability in row 7 .* is 25"),
        (changed("probability", np.nan), "policy", "'probability' needs a number.* row 7 "),
        (changed("loss", 1.5), "policy", "loss in row 7 .* is 1.5"),
        (changed("loss", None), "policy", "'loss' needs a number.* row 7 "),
        (changed("action", None), "policy", "the log has no action in row 7 "),
        (changed("policy", ""), "policy", "the policy has no action in row 7 "),
        (changed("action", "Red"), {"red": [1] * 2000, "blue": [0] * 2000}, "'Red' in row 7 "),
        (changed("hour", np.nan), "policy", "'hour' needs a number.* row 7 "),
        (LOG.assign(action=[0, 7] * 1000), np.full((2000, 2), 0.5), "unknown action 7 in row 1 "),
        (LOG, np.full((2000, 2), 0.5), "which column of the policy is which"),
        (LOG, {"red": HOUR, "blue": HOUR}, "row 0 .* are no distribution"),
        (LOG, "hour", "which is no action"),
        (LOG, ["red"], "2,000 rows, and the policy 1"),
        (LOG, "red", "no column 'red'.*--always"),
        (changed("loss", pd.NA), "policy", "'loss' needs a number.* row 7 .*<NA>"),
        (changed("probability", 0)[5:], "policy", r"row 2 \(counting from 0; its label is 7\)"),
        (LOG, {"red": [1] * 2000}, "'blue' in row .* probability of 0"),
        (LOG.rename(columns={"action": "arm"}), "policy", "'arm'.*--action"),
        (LOG.rename(columns={"loss": "click"}), "policy", "'click'.*--reward"),
        (LOG, LinUCB(), "use evaluate_learner"),
        (LOG.assign(reward=0), "policy", "one column of outcomes"),
        (LOG[:0], "policy", "no rows"),
    ],
)
def test_bad_input_is_refused_by_row(log, policy, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(log, policy, ["hour"])


def test_features_are_never_made_up_or_taken_from_the_decision():
    with pytest.raises(ValueError, match="function needs features="):
        evaluate(LOG, lambda x: "red" if x[0] < 0.5 else "blue")
    with pytest.raises(ValueError, match="LinUCB chooses by features"):
        evaluate_learner(LOG, LinUCB())
    for column in "Loss", "probability":
        with pytest.raises(ValueError, match=f"'{column}' cannot be a feature"):
            evaluate(LOG, "policy", ["hour", column])


def test_raw_columns_give_good_forecasts_and_poor_ones_are_pointed_out():
    age = 20 + 60 * HOUR
    log = LOG.assign(age=age, loss=np.where(SHOWN == "red", HOUR, 1 - HOUR))
    for names in "age", ["age"], log.columns[-1:]:
        by_name = evaluate(log, "policy", names)
        assert by_name.direct == pytest.approx(0.25, abs=0.03) and "poor" not in str(by_name)
    assert "forecasts are probably poor" in " ".join(str(evaluate(log, "policy", age)).split())


def test_a_direct_estimate_that_lacks_features_asks_for_them():
    log = LOG.assign(loss=np.where(SHOWN == "red", HOUR, 1 - HOUR))
    blind = str(evaluate(log, "policy"))
    assert "--features" in blind and "poor" not in blind
    assert "Ignore" not in str(evaluate(log, "policy", "hour"))
    wrong = {name: np.ones(len(log)) for name in set(SHOWN)}
    said = str(evaluate(log, "policy", predictions=wrong))
    assert "poor" in said and "--features" not in said


def test_a_missing_policy_column_names_the_option_that_chooses_another():
    with pytest.raises(ValueError, match="--policy"):
        evaluate(LOG.drop(columns="policy"), "policy")


def test_an_action_that_was_never_played_is_shown_beside_those_that_were():
    (doubt,) = evaluate(changed("policy", "Red"), "policy").doubts
    assert "'Red', which makes up 0.05% " in doubt and "It played 'blue', 'red'." in doubt
    with pytest.raises(ValueError, match=r"The actions are \['red', 'green'\]"):
        read_log(LOG, actions=np.array(["red", "green"]))


def test_there_is_no_estimate_where_the_logger_never_played_what_the_policy_does():
    never = evaluate(LOG, np.where(HOUR < 0.1, "green", GOOD))
    assert "never played 'green'" in str(never) and "IPS" not in str(never)
    by_the_hour = LOG.assign(action=np.where(HOUR < 0.8, "red", "blue"), probability=1)
    partly = evaluate(by_the_hour, "policy")
    assert "hardly ever" in partly.doubts[0] and "IPS" not in str(partly)
    assert np.ptp(partly.interval) > 0.3 and "IPS" in str(EXPECTED)


def test_probabilities_that_cannot_be_true_give_no_verdict():
    for found in evaluate(LOG, "action"), evaluate(LOG.assign(probability=0.1), "policy"):
        assert "too small" in found.doubts[0] and found.interval == (0, 1)


@pytest.mark.parametrize(("eta", "drift"), [(0, 0), (30, 0), (300, 0), (300, 0.5)])
def test_the_interval_covers_at_every_length_under_a_learning_logger(eta, drift):
    """The normal interval, on the same logs, shows that this test can fail."""

    class Logging(SquareCB):
        def act(self, x):
            self.p = super().act(x)
            return self.p

        def update(self, feedback):
            rows.append([(feedback.action == 1) / self.p[:, 1], feedback.paid])
            super().update(feedback)

    rows, n = [], np.arange(1, 501)
    means = [0.1, 0.3] + drift * n[:, None] / 500
    bb.play(Logging(eta), Table(np.ones(500), bb.Stochastic(means)), runs=400, seed=1)
    w, losses = np.transpose(rows, (1, 2, 0))
    low, high = running_interval(w, losses)
    truth = means[:, 1].cumsum() / n
    assert ((low <= truth) & (truth <= high)).all(axis=1).mean() >= 0.95
    assert np.median(high[:, -1] - low[:, -1]) < (0.6 if eta < 100 else 0.95)
    z = w * losses
    normal = abs(z.mean(axis=1) - truth[-1]) <= 1.96 * z.std(axis=1) / 500**0.5
    assert (normal.mean() < 0.9) == (eta == 300) or drift


def saved(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return path


CSV = LOG.to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CSV, "utf-8-sig"),
        (CSV.replace("\n", "\r\n") + "\r\n,,,,\r\n", "cp1252"),
        (LOG.to_csv(sep=";", decimal=",", index=False), "utf-8"),
        (LOG.to_csv(sep="\t"), "utf-16"),
        ("Banner test, März\n\n" + CSV.replace(",", ", ").replace("action", "Action "), "cp1252"),
        (
            CSV.replace("0.75,", "75%,").replace("0.25,", "25%,").replace("%,red", '%,"red"'),
            "utf-8",
        ),
    ],
    ids=range(6),
)
def test_a_file_as_people_save_it_gives_the_same_answer(tmp_path, text, encoding):
    assert evaluate(saved(tmp_path, text, encoding), "policy") == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV + "Total,,1000,,\n", "no action in row 2002"),
        (CSV + "0.5,red,1,0,75,red\n", "row 2002 has more cells"),
        (CSV + "0.5,red,n/a,0.75,red\n", "row 2002 has 'n/a'"),
        (CSV + '0.5,red,1,"0,75",red\n', "one decimal mark"),
        (CSV.replace("hour", "loss"), "two columns are called 'loss'"),
        (CSV.replace("probability", "propensity"), "no column 'probability'.*'propensity'"),
        ("", "empty"),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_refused_with_its_row(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(saved(tmp_path, text), "policy")


def test_the_command(tmp_path, capsys):
    def printed(table, *options):
        main(["evaluate", str(saved(tmp_path, table.to_csv(index=False))), *options])
        return capsys.readouterr().out.strip()

    chances = LOG.assign(red=GOOD == "red", blue=GOOD == "blue")
    assert printed(LOG) == printed(chances, "--policy", "blue", "red") == str(EXPECTED)
    assert printed(LOG, "--always", "red") == str(evaluate(LOG, ["red"] * 2000))
    clicks = LOG.rename(columns={"action": "banner"}).assign(click=1 - LOG.loss)
    assert "done better" in printed(
        clicks, "--action", "banner", "--reward", "click", "--features", "hour"
    )
    with pytest.raises(SystemExit, match="unknown action 'blue' in row"):
        printed(LOG, "--actions", "red", "green")


def test_the_reader_of_losses_points_a_log_to_the_command(tmp_path):
    for columns in ["action", "loss", "probability"], list(LOG):
        with pytest.raises(ValueError, match="banditbook evaluate"):
            bb.read_losses(saved(tmp_path, LOG[columns].to_csv(index=False)))


def test_accepted_rows_are_distributed_as_a_real_game():
    """The logger prefers one action, and does so more for one kind of context."""

    def sample(rng, n):
        kind = rng.integers(2, size=n)
        return np.eye(2)[kind], np.array([[0.2, 0.6], [0.9, 0.5]])[kind], np.where(kind, 0.5, 0.25)

    replayed, real = [], []
    for seed in range(30):
        x, means, chance = sample(rng := np.random.default_rng(seed), 400)
        action = 1 * (rng.random(400) < chance)
        p = np.where(action, chance, 1 - chance)
        log = {"action": action, "loss": means[range(400), action], "probability": p}
        replayed.append(evaluate_learner(log, SquareCB(20), x, seed=seed).outcomes.mean())
        real.append(
            bb.play(SquareCB(20), Table(x[:100], means[:100]), runs=1).mean_total_loss / 100
        )
    assert np.mean(replayed) == pytest.approx(np.mean(real), abs=0.012)


def test_a_learner_is_judged_on_named_actions_and_rewards():
    log = LOG.drop(columns="loss").assign(reward=1 - LOG.loss)
    x = bb.contextual.prepare(HOUR)
    sighted, blind = evaluate_learner(log, LinUCB(), x), evaluate_learner(log, bb.Exp3(), x)
    assert sighted.mean > 0.7 > 0.6 > blind.mean and 400 < len(blind.rows) <= 500
    assert "mean reward" in str(sighted)


def test_a_learner_is_not_judged_on_a_log_that_did_not_explore():
    with pytest.raises(ValueError, match="randomised"):
        evaluate_learner(LOG.assign(probability=1), bb.Exp3())
    with pytest.raises(ValueError, match="only about 0 rounds"):
        evaluate_learner(changed("probability", 1e-5), bb.Exp3())
    late = HOUR > 0.5
    partly = LOG.assign(
        action=np.where(late, "red", SHOWN), probability=np.where(late, 1, LOG.probability)
    )
    trial = evaluate_learner(partly, bb.Uniform())
    assert np.isnan(trial.mean) and "no estimate" in str(trial)


def test_a_results_log_knows_the_order_of_its_actions():
    log = bb.play(bb.Uniform(), Labelled(HOUR, GOOD), watch=True).log()
    assert evaluate(log, np.c_[GOOD == "blue", GOOD == "red"]).ips == 0


def test_acceptances_are_independent_of_the_draws_that_made_the_log_under_the_same_seed():
    log = bb.play(bb.Uniform(), Labelled(HOUR, GOOD), watch=True).log()
    played = log["action"][evaluate_learner(log, bb.Uniform()).rows]
    assert 0.4 < (played == "red").mean() < 0.6
