"""Every step of every running proof holds when its hypotheses do, and needs each of them."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banditbook.labs import Derivation, Slider, Step, Steps, Table, lab
from support import NOTEBOOKS, labs


def is_a_proof(one):
    """Labs are slow, so only those that name `Derivation` or have a `Table` are run to find out."""
    has_table = any(isinstance(control, Table) for control in one.controls.values())
    named = "Derivation" in one.function.__code__.co_names
    return (has_table or named) and isinstance(one(), Derivation)


PROOFS = {name: one for page in NOTEBOOKS for name, one in labs(page).items() if is_a_proof(one)}


def values_of(control, default, lawless):
    """Any value of a control. A table stays inside `within`, unless it is to be `lawless`."""
    if isinstance(control, Table):
        cell = st.sampled_from(control.within) | st.floats(*control.within)
        if lawless:
            cell |= st.floats(-control.LIMIT, control.LIMIT)
        return st.tuples(*[st.tuples(*[cell] * control.shape[1])] * control.shape[0])
    if isinstance(control, Steps):
        stops = st.sampled_from(control.stops)
        return stops if control.whole else stops | st.floats(*control.ends())
    return st.sampled_from([*control.ends(), *control.samples(default)])


def assert_sound(proof, lawless):
    controls = {k: values_of(c, proof.defaults[k], lawless) for k, c in proof.controls.items()}
    tested = set()

    @settings(max_examples=150)
    @given(st.fixed_dictionaries(controls))
    def check(values):
        chart = proof(**values)
        json.dumps(chart.to_data(), allow_nan=False)
        bound = {k for k, step in enumerate(chart.steps) if not step.unmet}
        assert not bound & set(chart.failing), chart.note
        assert chart.failing or chart.conclusion.holds
        tested.update(bound)

    check()
    assert len(tested) == len(proof().steps), "some step's hypotheses were never met"


def idle_hypotheses(proof):
    """Each hypothesis that fails its step at none of the controls' ends and stored values."""
    axes = [
        [proof.defaults[name], *control.ends(), *control.samples(proof.defaults[name])]
        for name, control in proof.controls.items()
    ]
    idle = {(k, need) for k, step in enumerate(proof().steps) for need in step.needs}
    for values in product(*map(dict.fromkeys, axes)):
        chart = proof(**dict(zip(proof.controls, values, strict=True)))
        idle -= {(k, *chart.steps[k].unmet) for k in chart.failing}  # if it is the only one unmet
        if not idle:
            break
    return idle


def test_the_proofs_are_found():
    assert {"hedge_proof", "exp3_proof"} <= PROOFS.keys()


@pytest.mark.slow
@pytest.mark.parametrize("lawless", [False, True], ids=["within", "any table"])
@pytest.mark.parametrize("name", PROOFS)
def test_a_step_holds_whenever_its_hypotheses_do(name, lawless):
    assert_sound(PROOFS[name], lawless)


@pytest.mark.parametrize("name", PROOFS)
def test_each_hypothesis_can_fail_its_step(name):
    assert idle_hypotheses(PROOFS[name]) == set()


@pytest.mark.parametrize("name", PROOFS)
def test_a_proof_opens_sound_and_each_suggested_edit_breaks_it(name):
    proof = PROOFS[name]
    assert not any(step.unmet for step in proof().steps)
    for key, control in proof.controls.items():
        if isinstance(control, Table):
            assert all(proof(**{key: table}).failing for table in control.suggested)


def test_these_tests_notice_a_false_step_and_an_idle_hypothesis():
    @lab(x=Table([[0.0, 0.0]]), c=Slider(1, 2))
    def flawed(x, c):
        """Squaring enlarges no number in [0, 1], but doubling does."""
        top = np.max(x)
        return Derivation(
            Step("cx^2", c * top**2, ""),
            Step(r"\le x", top, "", needs={"x is at most 1": top <= 1}),
            Step(r"\le x + 1", top + 1, "", needs={"x is not negative": np.min(x) >= 0}),
        )

    assert is_a_proof(flawed)
    assert idle_hypotheses(flawed) == {(2, "x is not negative")}
    with pytest.raises(AssertionError, match="Step 1 fails"):
        assert_sound(flawed, lawless=False)
