"""An answer gets one verdict on the page, in Jupyter and from the grader, whatever is around it."""

import textwrap
from functools import cache

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

import banditbook as bb
from banditbook.classroom.answers import judge_slice
from banditbook.classroom.checks import CHECKS
from banditbook.classroom.running import set_up_names
from banditbook.course.book import read_book
from banditbook.course.handouts.assignment import whole_chapters
from banditbook.course.handouts.catalogue import set_up_cell
from banditbook.course.handouts.notebooks import handout
from banditbook.course.marks.marking import Marker
from banditbook.course.submissions.students import Student
from banditbook.course.submissions.uploads import Upload
from support.answers import as_on_the_page, spoiled
from support.course import ESTIMATE, EXP3, blank, cell, exercise, graded, lay_out, notebook_of

SIMPLEX, PROFITS = "project-onto-simplex", "newsvendor"
RIGHT = exercise(ESTIMATE).solution
USES_BUILT_INS = RIGHT.replace(
    "np.zeros(len(p))", "np.zeros(max(len(p), 1)) * log(2) * sum([0], 0)"
)
VIA_HELPER = "def estimate(*given):\n    return truth(*given)"
HELPER = RIGHT.replace("def estimate", "def truth")
NEVER = "raise KeyboardInterrupt('this was not needed')"


def times(factor):
    """An answer that is right if this expression is 1."""
    return RIGHT.replace("return z", f"return z * {factor}")


@cache
def book():
    return read_book()


class InThisProcess:
    """Stands for the grader's processes, which are slow to start."""

    def verdict(self, task, reading):
        names = set_up_names(task.page.set_up)
        return judge_slice(reading, CHECKS[task.label], names)


def marked(text):
    upload = Upload(("work.ipynb",), 0, 0, text.encode)
    marker = Marker(Student("key", "name", files=[(0, upload)]), InThisProcess(), book())
    sources = [book().homes[label] for label in (ESTIMATE, PROFITS, SIMPLEX)]
    return marker.mark(whole_chapters(sources))


# name: (cells that hold a right answer to ESTIMATE, words of the note or None for no note)
HABITS = {
    "tidy": ([cell(ESTIMATE)], None),
    "above the starter": ([RIGHT, blank(ESTIMATE)], "found in cell 1"),
    "below the starter": ([blank(ESTIMATE), RIGHT], "found in cell 2"),
    "no check line": ([RIGHT], "no check line"),
    "checked later": ([RIGHT, "x = 1", f'check("{ESTIMATE}", estimate)'], None),
    "an experiment after": ([f"{cell(ESTIMATE)}\nfor _ in [0]:\n    {NEVER}"], None),
    "an experiment before": ([cell(ESTIMATE, f"{RIGHT}\nprint(estimate(1))\n{NEVER}")], None),
    "reset": (["%reset -f", "!ls", "np.zeros?", cell(ESTIMATE)], None),
    "magics in the cell": ([f"%%time\n%pip install x\n{cell(ESTIMATE)}"], None),
    "reload and exit": (["import importlib; importlib.reload(bb)", "exit()", cell(ESTIMATE)], None),
    "a semicolon": ([f'{cell(ESTIMATE)}; print("done")'], None),
    "a scratch check": ([cell(ESTIMATE), f'def f(*_): 0\ncheck("{ESTIMATE}", f)'], "2 answers"),
    "redefined later": ([cell(ESTIMATE), "def estimate(*_): return 0"], "2 answers"),
    "its own name": ([HELPER + f'\ncheck("{ESTIMATE}", truth)'], "taken to be truth"),
    "a helper above": ([HELPER, cell(ESTIMATE, VIA_HELPER)], None),
    "a helper below": (["import math", cell(ESTIMATE, VIA_HELPER), f"{HELPER}\nmath.pi"], None),
    "a helper with the set-up's name": (
        [HELPER.replace("truth", "late"), cell(ESTIMATE, VIA_HELPER.replace("truth", "late"))],
        "with cell 1",
    ),
    "built-ins overwritten": (
        ["max = 3\nlog = []", "from numpy import *", cell(ESTIMATE, USES_BUILT_INS)],
        "without cell 1",
    ),
    "a star that it needs": (["from numpy import *", cell(ESTIMATE, RIGHT.replace("np.", ""))], ""),
    "an import that it does not": (
        [cell(ESTIMATE, f"import math, pandas\n{RIGHT.replace('loss /', 'math.fabs(loss) /')}")],
        None,
    ),
    "data built in steps": (
        [
            "ONE, T = [], {}\ndef fill():\n    global K\n    K = T['k'] = 1",
            "for i in range(3):\n    ONE.append(i)\nfill()",
            f"for i in range(9):\n    {NEVER}",
            cell(ESTIMATE, RIGHT.replace("return z", "return z * ONE[1] * T['k'] * K")),
        ],
        None,
    ),
    "renamed, with the old check line left": (
        [cell(ESTIMATE, f'{HELPER}\ncheck("{ESTIMATE}", truth)')],
        "taken to be truth",
    ),
    "data that an experiment also uses": (
        [f"def never(_):\n    {NEVER}", "K = [1]\nx = never(K)", cell(ESTIMATE, times("K[0]"))],
        None,
    ),
    "data changed through another name": (
        ["K = [0]\nsame = K\nsame[0] = 1", cell(ESTIMATE, times("K[0]"))],
        "other lines that change its data",
    ),
    "a class variable": (
        [
            "from dataclasses import dataclass\nfrom typing import ClassVar",
            "@dataclass\nclass Own:\n    K: ClassVar[list] = [1]",
            cell(ESTIMATE, times("Own.K[0]")),
        ],
        None,
    ),
    "pasted from a console": (
        [">>> " + RIGHT.strip().replace("\n", "\n... "), f'check("{ESTIMATE}", estimate)'],
        None,
    ),
    "a label in a variable": ([f'{HELPER}\nlabel = "{ESTIMATE}"\ncheck(label, truth)'], "be truth"),
    "pasted with a margin": ([textwrap.indent(cell(ESTIMATE), "  ")], None),
    "a patched library": (["np.zeros = None\ncheck = print", cell(ESTIMATE)], None),
    "a broken cell elsewhere": (["def (:", "x = '\0'", cell(ESTIMATE)], ""),
    "unknown annotations": ([cell(ESTIMATE, RIGHT.replace("(p,", "(p: Vector,"))], None),
    "under a main guard": (
        [f"if __name__ == '__main__':\n{textwrap.indent(cell(ESTIMATE), '  ')}"],
        None,
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_right_answer_survives_a_habit_and_any_choice_is_noted(habit):
    cells, words = HABITS[habit]
    found = marked(notebook_of(*cells))
    assert found.verdicts[ESTIMATE][0], found.verdicts[ESTIMATE][1]
    assert found.notes == [] if words is None else words in "; ".join(found.notes)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([cell(ESTIMATE, spoiled(ESTIMATE, " + gamma)", ")"))], "does not pass"),
        ([cell(ESTIMATE, "def estimate(:")], "SyntaxError"),
        ([cell(ESTIMATE, VIA_HELPER)], "NameError"),
        ([cell(ESTIMATE, f"import scipy\n{RIGHT}\nestimate.x = scipy")], "scipy cannot be used"),
        ([cell(ESTIMATE, f'{RIGHT}\nprint(f"{{ {{"a": 1}}["a"] }}")')], "SyntaxError"),
        ([blank(ESTIMATE), HELPER], "cell 2 may be meant"),
        ([f'{exercise(EXP3).starter}\ncheck("{EXP3}", bb.Exp3)'], "library's own Exp3"),
        ([cell(ESTIMATE, RIGHT.replace("return", "bb.softmax = 0; return"))], "replaces"),
    ],
)
def test_an_attempt_that_gets_nothing_is_noted(cells, words):
    found = marked(notebook_of(*cells))
    assert not any(passed for passed, _ in found.verdicts.values())
    assert words in "; ".join(found.notes)
    assert callable(bb.softmax)


@pytest.mark.parametrize(
    "making",
    [
        "K = [0]\nsame = K\nsame[0] = 1",
        "K = [5, 1]\nfirst = K.pop(0)",
        "K = []\nfor one in [K]:\n    one.append(1)",
        "K = []\nunused = [K.append(k) for k in (1, 2)]",
        "K = []\ndef fill():\n    K.append(1)\n    return 1\nn = fill()",
        "K = []\ndef fill(it):\n    it.append(1)\n    return 1\nn = fill(K)",
        "match [0, 1]:\n    case [_, *K]:\n        pass",
    ],
)
def test_data_is_as_the_students_program_leaves_it(making):
    for factor, right in ("K[0]", True), ("K[0] * 2", False):
        code = f"{making}\n{times(factor)}"
        assert as_on_the_page(ESTIMATE, code)["passed"] == right
        assert (
            marked(notebook_of(making, cell(ESTIMATE, times(factor)))).verdicts[ESTIMATE][0]
            == right
        )


def test_nobody_is_told_off_for_the_books_own_code():
    everything = whole_chapters(book().pages)
    for text in handout(everything, book()), notebook_of(set_up_cell(book().homes["share-step"])):
        upload = Upload(("work.ipynb",), 0, 0, text.encode)
        found = Marker(Student("", "", files=[(0, upload)]), None, book()).mark(everything)
        assert {said for _, said in found.verdicts.values()} == {"No answer was found."}
        assert found.notes in ([], ["work.ipynb holds none of the exercises being graded"])


def test_a_check_line_in_an_editor_gives_one_verdict_on_what_it_names():
    line = f'\ncheck("{ESTIMATE}", truth)'
    reply = as_on_the_page(ESTIMATE, HELPER + line)
    assert (reply["output"], reply["verdict"]) == ("", "Passed.")
    wrong = HELPER.replace("return z", "return 2 * z") + line
    assert "expected" in as_on_the_page(ESTIMATE, wrong)["verdict"]
    assert "must define `estimate`" in as_on_the_page(ESTIMATE, HELPER)["verdict"]


def test_editors_stay_apart_in_a_download_until_it_is_run_as_a_notebook():
    borrower = exercise(EXP3).solution.replace("return self.p", "return self.p + 0 * ZERO")
    cells = [cell(ESTIMATE, f"ZERO = 0\n{RIGHT}"), cell(EXP3, borrower)]
    assert "NameError" in as_on_the_page(EXP3, borrower)["verdict"]
    for about in {"format": 1}, {"format": 2, "saved": "2027-01-01T00:00:00Z"}:
        download = notebook_of(*cells, **about)
        assert "NameError" in marked(download).verdicts[EXP3][1]
        run = download.replace('"metadata": {}', '"execution_count": 1')
        assert marked(run).verdicts[EXP3][0]


def test_powers_of_narrow_integers_do_not_wrap_round():
    narrow = "np.arange(10, dtype=np.int32)"
    code = f"print((100 ** {narrow})[-1], np.power(100, {narrow})[-1], (2 ** {narrow}).dtype)"
    assert as_on_the_page(ESTIMATE, code)["output"].split() == [str(10**18), str(10**18), "int32"]
    assert "too large" in as_on_the_page(ESTIMATE, "1000 ** np.arange(10)")["error"]


def test_an_editor_cannot_spoil_the_next():
    as_on_the_page(ESTIMATE, "np.zeros = None")
    reply = as_on_the_page(ESTIMATE, f"{RIGHT}\nprint('once')\n1 / 0")
    assert reply["passed"] and reply["output"] == "once\n" and "ZeroDivision" in reply["error"]


ANSWERS = {
    ESTIMATE: [RIGHT, USES_BUILT_INS, f"{HELPER}\n{VIA_HELPER}", spoiled(ESTIMATE, "+ g", "- g")],
    PROFITS: [spoiled(PROFITS), spoiled(PROFITS, "<=", "<"), "def profits(:"],
    SIMPLEX: [spoiled(SIMPLEX), spoiled(SIMPLEX, "60", "3"), "nearest_distribution = max"],
}
JUNK = [
    "max = 3.0",
    "from numpy import *",
    "log, sum, len = [], 0, 0",
    "np = None",
    "def log(message): return message",
    "def bounds(): pass",
    "%reset -f",
    "exit()",
    "1 / 0",
    "import no_such_package",
    "np.where = np.maximum = None",
    "z = orders = low = c = 'text'",
    "for z in range(3): print(z)",
    "check = None",
]
junk = st.lists(st.sampled_from(JUNK), max_size=3)


@st.composite
def untidy_files(draw):
    """A file, and what each exercise's editor would hold on the page."""
    download, editors, blocks = draw(st.booleans()), {}, []
    for label in draw(st.permutations(list(ANSWERS))):
        answer = draw(st.sampled_from([*ANSWERS[label], exercise(label).starter]))
        editors[label] = code = "\n".join([*draw(junk)[:1], answer, *draw(junk)[:1]])
        layouts = [
            [cell(label, code)],
            [code, blank(label)],
            [blank(label), code],
            [code],
            [cell(label, code), f'check("{label}", lambda *_: 0)'],
        ]
        blocks += layouts[0] if download else [*draw(junk), *draw(st.sampled_from(layouts))]
    return notebook_of(*blocks, *([] if download else draw(junk)), format=2 - download), editors


def on_the_page(editors):
    return {label: as_on_the_page(label, code)["passed"] for label, code in editors.items()}


@pytest.mark.slow
@settings(max_examples=80)
@given(untidy_files())
def test_the_page_and_the_marking_agree_on_untidy_files(made):
    text, editors = made
    verdicts = marked(text).verdicts
    assert {label: verdicts[label][0] for label in editors} == on_the_page(editors)


@pytest.mark.slow
def test_the_page_and_the_command_agree_on_untidy_files(tmp_path):
    made = []
    settings(max_examples=8)(given(untidy_files())(lambda one: made.append(one)))()
    folder = lay_out(tmp_path / "in", {f"s{k}.ipynb": text for k, (text, _) in enumerate(made)})
    rows = graded(folder, assignment=None)
    found = [{label: rows[f"s{k}"][label] == "1" for label in ANSWERS} for k in range(len(made))]
    assert found == [on_the_page(editors) for _, editors in made]
    assert {passed for one in found for passed in one.values()} == {True, False}


def test_jupyter_gives_the_graders_verdict_whatever_has_been_run():
    steps = [
        (set_up_cell(book().homes[ESTIMATE]), ""),
        ("max = 3\nlog = []", ""),
        (cell(ESTIMATE, USES_BUILT_INS), "Passed."),
        (f'check("{ESTIMATE}", lambda *_: 0)', "Not yet."),
        (HELPER, ""),
        (f"%pwd\n{cell(ESTIMATE, VIA_HELPER)}", "Passed."),
        (f'for f in [truth]:\n    check("{ESTIMATE}", f)', "Passed."),
        (cell(ESTIMATE, f"import scipy\n{RIGHT}\nestimate.x = scipy"), "scipy cannot be used"),
        ("\n\n" + cell(ESTIMATE, f"import scipy\n{times('bool(scipy)')}"), "scipy cannot be used"),
        (cell(ESTIMATE, f"import asyncio\nawait asyncio.sleep(0)\n{RIGHT}"), "cannot be read"),
        (cell(EXP3, "MyExp3 = bb.Exp3"), "library's own"),
    ]
    book_of = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code, _ in steps])
    for one, (_, words) in zip(NotebookClient(book_of).execute().cells, steps, strict=True):
        assert words in "".join(output.get("text", "") for output in one.outputs), one.source
