"""Every exercise of the book: solutions pass, starters fail, and wrong answers are diagnosed."""

from collections import Counter
from zlib import crc32

import pytest

from banditbook.classroom.checks import CHECKS, judge
from banditbook.classroom.running import namespace, run
from banditbook.classroom.statements import Cell
from banditbook.classroom.verdict import brief
from support import NOTEBOOKS, live_names, notebook, parsed
from support.answers import (
    SOLUTION,
    all_exercises,
    answer_files,
    as_on_the_page,
    checked,
    source_of,
    spoiled,
)

FILES = answer_files()
WRONG = [case for file in FILES for case in file["WRONG"]]
RIGHT = [(one.name,) for one in checked()] + [case for file in FILES for case in file["RIGHT"]]
#: What these starters are told. The others make no classic mistake, and are told nothing.
STARTERS = {
    "normalise-tsallis": "within 1e-6",
    "strain-exp3": "too easily",
    "find-alpha": "not maximum",
    "newsvendor": "smaller order",
    "worst-distribution": "far less likely",
    "one-sided-estimate": "weight is missing",
    "extend-a-policy": "too steep",
    "dyadic-digits": "as in the proof",
    "hindsight": "best constant policy",
    "imagine-the-future": "one round's noise",
    "write-best-sequence": "never switches",
}
WRONG += [(one.name, STARTERS.get(one.name, ""), one.starter) for one in checked()]

each_checked = pytest.mark.parametrize("one", checked(), ids=lambda one: one.name)


def at_seeds(many):
    """One seed, and then a slow sweep."""
    sweep = pytest.param(many, marks=pytest.mark.slow, id="sweep")
    return pytest.mark.parametrize("count", [pytest.param(1, id="quick"), sweep])


def own_seeds(case, count):
    """Each answer has its own, so that between them a check meets many."""
    first = crc32(repr(case).encode())
    return range(first, first + count)


def answer_to(name, *code):
    """The function or class that a whole answer defines, or that edits to the solution do."""
    chapter, one = all_exercises()[name]
    cell = Cell(source_of(name, *code))
    names = namespace(live_names(chapter))
    for statement in cell.statements:
        run(statement.node, cell, names)
    return names[one.answer]


@at_seeds(30)
@pytest.mark.parametrize("case", RIGHT, ids=lambda case: case[0])
def test_a_right_answer_passes_however_it_is_written(case, count):
    answer = answer_to(*case)
    for seed in own_seeds(case, count):
        verdict = judge(CHECKS[case[0]], answer, seed)
        assert verdict.passed, f"seed {seed}: {verdict}"


@at_seeds(10)
@pytest.mark.parametrize("case", WRONG, ids=lambda case: f"{case[0]}: {case[1]}")
def test_a_wrong_answer_gets_the_same_true_words_at_every_seed(case, count):
    name, words, *code = case
    answer = answer_to(name, *code)
    (verdict,) = {judge(CHECKS[name], answer, seed) for seed in own_seeds(case, count)}
    assert not verdict.passed and words in verdict.message, verdict
    assert words or verdict.message.splitlines()[-1].startswith("  got "), verdict
    assert "…" not in verdict.message


@pytest.mark.parametrize(
    "name",
    [
        one.name
        for one in checked()
        if not one.solution.startswith("class") and one.name != "strain-exp3"
    ],
)
def test_a_memorised_answer_fails_at_another_seed(name):
    right, memory = answer_to(name), {}

    def learning(*arguments):
        return memory.setdefault(brief(arguments), right(*arguments))

    def reciting(*arguments):
        return memory[brief(arguments)]

    assert judge(CHECKS[name], learning, 0).passed and judge(CHECKS[name], reciting, 0).passed
    assert not judge(CHECKS[name], reciting, 1).passed


@each_checked
def test_the_starter_runs_and_fails(one):
    reply = as_on_the_page(one.name, one.starter)
    assert reply["verdict"].startswith("Not yet") and not reply["error"]
    assert "raised an error" not in reply["verdict"]


def test_every_checked_exercise_has_several_wrong_and_right_answers():
    wrong, right = (Counter(case[0] for case in cases) for cases in (WRONG, RIGHT))
    assert [one.name for one in checked() if wrong[one.name] < 5 or right[one.name] < 2] == []


@pytest.mark.parametrize("number", sorted({name[:2] for name in NOTEBOOKS if name[0].isdigit()}))
def test_a_chapter_has_enough_exercises_all_solved(number):
    books = [notebook(name) for name in NOTEBOOKS if name.startswith(number)]
    found = [
        one
        for name in NOTEBOOKS
        if name.startswith(number)
        for one in parsed(name).exercises.values()
    ]
    prose = "\n".join(cell.source for book in books for cell in book.cells)
    assert len(found) >= 8 and sum(bool(one.answer) for one in found) >= 4
    assert [solution["name"] for solution in SOLUTION.finditer(prose)] == [
        one.name for one in found
    ]
    assert prose.count("★ Homework: ") >= 2


def test_a_failing_policy_is_shown_as_code():
    verdict = as_on_the_page("dyadic-digits", "coefficients = lambda f, x, M: [0] * M")["verdict"]
    assert "f=lambda x: np.interp(x, np.linspace(0, 1, 2), [0.103, 0.903]), x=0.1, M=2" in verdict


def test_a_failure_shows_the_smallest_input_with_what_was_expected_and_what_came():
    verdict = as_on_the_page(
        "write-the-estimate", spoiled("write-the-estimate", " / (p[action] + gamma)", "")
    )
    assert verdict["verdict"].splitlines()[:3] == [
        "Not yet. estimate(p=[0.8, 0.2], action=1, loss=0.9, gamma=0)",
        "  expected  [0, 4.5]",
        "  got       [0, 0.9]",
    ]


@pytest.mark.parametrize(
    ("source", "part", "words"),
    [
        ("x = 1\ndef estimate(:", "error", "Line 2:\n    def estimate(:\nSyntaxError"),
        ("print('a')\nbb.play(bb.Exp3(), [[2]])", "error", "Line 2:\n    bb.play("),
        ("raise SystemExit", "error", "SystemExit"),
        ("def f(): f()\nf()", "error", "RecursionError"),
        ("input()", "error", "does not work here"),
        ("def other(): pass", "verdict", "must define `estimate`"),
        ("for _ in range(10**5): print('spam')", "output", "only the first and last 10,000"),
        ("for _ in range(10**5): print('spam')\nprint('the table')", "output", "the table"),
        ("6 * 7", "output", "42"),
    ],
)
def test_whatever_a_student_runs_comes_back_as_words(source, part, words):
    reply = as_on_the_page("write-the-estimate", source)
    assert words in reply[part] and len(reply[part]) < 21_000 and not reply["passed"]


def test_after_a_long_input_the_reason_would_be_missed_so_it_comes_first():
    code = "def barrier(Z, eta):\n    return right(Z, eta) * (1 + (len(Z) > 99))"
    one = all_exercises()["log-barrier"][1]
    source = f"{one.solution.replace(one.answer, 'right')}\n{code.replace('barrier', one.answer)}"
    assert as_on_the_page(one.name, source)["verdict"].startswith("Not yet. They must be positive")
