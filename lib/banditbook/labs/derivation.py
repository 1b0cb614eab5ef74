"""A running proof: a chain of steps, each with its formula, its reason and its value."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from math import isfinite
from typing import Any

from ..charts import Axis, Bars, Chart, Panel
from . import derivation_forms

#: Two sides are equal if they differ by less than this share of the larger of their sizes and 1.
ROUNDING = 1e-9
RELATION = re.compile(r"\s*(=|\\(?:le|ge)(?=q?(?![a-zA-Z])))")
#: Each relation's symbol, and the symbol that replaces it when it fails.
SYMBOLS = {"=": "=≠", r"\le": "≤>", r"\ge": "≥<"}


@dataclass(frozen=True)
class Step:
    r"""One line of a `Derivation`.

    Parameters
    ----------
    formula : str
        The line in TeX, without dollar signs. Every line but the first starts with its relation to
        the line before: `=`, `\le` or `\ge`.
    value : float
        The value of the line's expression.
    reason : str
        Why the step holds, in a short sentence. It may hold formulas between dollar signs.
    needs : dict of str to bool, optional
        The hypotheses that the step uses, and whether each is met. A key is plain text that can
        follow "It assumes that", such as "no loss is negative".
    cases : dict of str to (float, float), optional
        For a step that averages a relation which it claims in every case: the left and right sides
        in each case. A key is plain text that can follow "Fails for", such as "the draws 1, 2". If
        any case fails then the step fails, and it shows the sides of the first such case.

    Raises
    ------
    ValueError
        If a value is infinite or NaN.
    """

    formula: str
    value: float
    reason: str
    needs: Mapping[str, bool] = field(default_factory=dict)
    cases: Mapping[str, tuple[float, float]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for number in self.value, *(side for sides in self.cases.values() for side in sides):
            if not isfinite(number):
                raise ValueError(
                    f"the step {self.reason!r} has the value {number}, so it cannot be checked. "
                    "A number may have overflowed, or been divided by zero"
                )

    @property
    def relation(self) -> str:
        r"""The relation with which the formula starts: "=", "\le", "\ge", or "" if it has none."""
        found = RELATION.match(self.formula)
        return found[1] if found else ""

    @property
    def unmet(self) -> list[str]:
        """The hypotheses in `needs` that are not met."""
        return [hypothesis for hypothesis, met in self.needs.items() if not met]


@dataclass(frozen=True)
class Comparison:
    """The claim that `left` stands in a relation to `right`, perhaps in one `case` of many."""

    left: float
    relation: str
    right: float
    case: str = ""

    @property
    def slack(self) -> float:
        """How much the claim gives away. It is negative if the claim is false."""
        gap = float(self.right - self.left)
        if abs(gap) <= ROUNDING * max(1, abs(self.left), abs(self.right)):
            return 0.0
        return {"=": -abs(gap), r"\le": gap, r"\ge": -gap}[self.relation]

    @property
    def holds(self) -> bool:
        return self.slack >= 0

    def __str__(self) -> str:
        """Write equal sides alike, and give those of a false claim enough digits to differ."""
        right, digits = self.right if self.slack else self.left, 3
        while not self.holds and _written(self.left, digits) == _written(right, digits):
            digits += 1
        symbol = SYMBOLS[self.relation][not self.holds]
        return f"{_written(self.left, digits)} {symbol} {_written(right, digits)}"


class Derivation(Chart):
    r"""A chain of equalities and inequalities, each checked on the numbers that it is given.

    A lab that returns one is a running proof. The chart's note says which steps fail and whether
    the conclusion survives, or else which step gives most away. Its one panel, which exports use,
    has a bar for each step's slack.

    Parameters
    ----------
    *steps : Step
        The expression from which the proof starts, and then steps 1, 2, and so on.

    Attributes
    ----------
    steps : tuple of Step
        The lines, as given.
    failing : list of int
        The numbers of the steps that fail, which are their indices in `steps`.
    conclusion : Comparison
        The first line against the last, with the attributes `holds` and `slack`.

    Raises
    ------
    ValueError
        If there is no step, a step has no relation, or the steps mix `\le` with `\ge`.

    Examples
    --------
    >>> from banditbook.labs import Derivation, Step
    >>> x = 3
    >>> proof = Derivation(
    ...     Step("x^2", x**2, "The square."),
    ...     Step(r"\le x", x, "A factor is dropped.", needs={"x is in [0, 1]": 0 <= x <= 1}),
    ... )
    >>> proof.failing, proof.conclusion.holds
    ([1], False)
    """

    view = "derivation"

    def __init__(self, *steps: Step) -> None:
        relation = _overall_relation(steps)
        self.steps = steps
        self.comparisons = [_compared(before, step) for before, step in pairwise(steps)]
        self.failing = [k for k, one in enumerate(self.comparisons, 1) if not one.holds]
        self.conclusion = Comparison(steps[0].value, relation, steps[-1].value)
        self.verdict = self._breakage() if self.failing else "Every step holds."
        outcome = self._survival() if self.failing else self._generosity() + self._luck()
        slacks, numbers = [one.slack for one in self.comparisons], range(1, len(steps))
        along = Axis("step", (0.4, len(steps) - 0.4), ticks={k: str(k) for k in numbers})
        bars = Bars(numbers, slacks, colour="lead", label="slack")
        super().__init__(Panel([bars], along, Axis("slack")), note=f"{self.verdict} {outcome}")

    def _breakage(self) -> str:
        unmet = [hypothesis for k in self.failing for hypothesis in self.steps[k].unmet]
        fail, they = ("fails", "It assumes") if len(self.failing) == 1 else ("fail", "They assume")
        said = f"{_numbered(self.failing).capitalize()} {fail}."
        return f"{said} {they} {_clauses(unmet)}." if unmet else said

    def _survival(self) -> str:
        if self.conclusion.holds:
            return f"The conclusion survives here, unproved: {self.conclusion}."
        return f"Here the conclusion fails too: {self.conclusion}."

    def _generosity(self) -> str:
        slacks = [one.slack for one in self.comparisons]
        if not any(slacks):
            return f"Nothing is given away: {self.conclusion}."
        side = "above" if self.conclusion.relation == r"\le" else "below"
        return (
            f"The bound is {_amount(sum(slacks))} {side} the truth, and step "
            f"{slacks.index(max(slacks)) + 1} gives most away: {_amount(max(slacks))}."
        )

    def _luck(self) -> str:
        lucky = [k for k, step in enumerate(self.steps) if step.unmet]
        if not lucky:
            return ""
        unmet = [hypothesis for k in lucky for hypothesis in self.steps[k].unmet]
        hold, they = ("holds", "it assumes") if len(lucky) == 1 else ("hold", "they assume")
        return f" But {_numbered(lucky)} {hold} only by luck: {they} {_clauses(unmet)}."

    def rows(self) -> list[dict[str, Any]]:
        """What each line shows in every host.

        Its "share" of the largest slack is from -1 to 1. Its "room" is the message that it would
        show if all its hypotheses were broken, for which the page leaves space.
        """
        first, *later = self.steps
        scale = max(abs(one.slack) for one in self.comparisons) or 1
        start = {"sides": _written(first.value), "holds": True, "share": 0}
        start |= dict.fromkeys(["assumes", "failure", "room", "slack"], "")
        return [{"formula": first.formula, "reason": first.reason, **start}] + [
            {
                "formula": step.formula,
                "reason": step.reason,
                "assumes": f"It assumes {_clauses(list(step.needs))}." if step.needs else "",
                "failure": "" if one.holds else _failure(one.case, step.unmet),
                "room": _failure(next(iter(step.cases), ""), list(step.needs))
                if step.needs
                else "",
                "sides": str(one),
                "holds": one.holds,
                "slack": _amount(one.slack),
                "share": round(one.slack / scale, 3),
            }
            for step, one in zip(later, self.comparisons, strict=True)
        ]

    def to_data(self, fit: bool = True) -> dict[str, Any]:
        """Return the chart's data, with its `view`, its `rows` and the note's opening `verdict`."""
        own = {"view": self.view, "rows": self.rows(), "verdict": self.verdict}
        return super().to_data(fit) | own

    def as_html(self, lab_values: Mapping[str, Any] | None = None) -> str:
        """Return the lines as an HTML table that needs no stylesheet. `lab_values` is unused."""
        return derivation_forms.as_html(self.rows())

    def as_latex(self) -> str:
        """Return the lines as LaTeX tables that are as wide as the text."""
        return derivation_forms.as_latex(self.rows())

    def _repr_html_(self) -> str:
        return f"{self.as_html()}<p>{escape(self.note)}</p>"


def _overall_relation(steps: tuple[Step, ...]) -> str:
    """The relation of the first line to the last, if the steps form a chain."""
    if len(steps) < 2 or not all(isinstance(step, Step) for step in steps):
        raise ValueError("a derivation takes two or more lines, each of them a Step")
    relations = [step.relation for step in steps[1:]]
    if steps[0].relation or steps[0].needs or steps[0].cases:
        raise ValueError("a derivation's first line claims nothing: give it no relation or needs")
    if "" in relations:
        raise ValueError(
            rf"the formula of step {relations.index('') + 1} must start with =, \le or \ge"
        )
    inequalities = set(relations) - {"="}
    if len(inequalities) > 1:
        raise ValueError(r"a derivation that has both \le and \ge proves nothing")
    return inequalities.pop() if inequalities else "="


def _compared(before: Step, step: Step) -> Comparison:
    """The step's claim, or the first of its cases that fails."""
    cases = (Comparison(a, step.relation, b, case) for case, (a, b) in step.cases.items())
    whole = Comparison(before.value, step.relation, step.value)
    return next((one for one in cases if not one.holds), whole)


def _failure(case: str, unmet: list[str]) -> str:
    said = f"Fails for {case}." if case else "Fails."
    if unmet:
        return f"{said} It assumes {_clauses(unmet)}."
    return f"{said} No hypothesis is broken, so the step or its code is wrong."


def _written(number: float, digits: int = 3) -> str:
    """A number with so many decimals, a true minus sign, and an exponent if it is large."""
    return f"{number:z.{digits}{'f' if abs(number) < 1e5 else 'e'}}".replace("-", "−")


def _amount(slack: float) -> str:
    """A slack, which is written as zero only if it is zero."""
    if 0 < abs(slack) < 5e-4:
        return f"{slack:.0e}".replace("-", "−")
    return _written(slack, 3 if abs(slack) < 100 else 1)


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _numbered(numbers: list[int]) -> str:
    return f"{'step' if len(numbers) == 1 else 'steps'} {_listed(list(map(str, numbers)))}"


def _clauses(hypotheses: list[str]) -> str:
    return _listed([f"that {one}" for one in dict.fromkeys(hypotheses)])
