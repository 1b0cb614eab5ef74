"""The printed book, which `make test-slow` builds first."""

import json
import re
import subprocess

import pytest
from bs4 import BeautifulSoup
from docutils import nodes

from banditbook.charts import Chart, Panel, Points
from banditbook.course.book import read_book
from banditbook.labs import Clicks, Seed, Toggle, Toggles, lab
from banditbook.labs.page import output
from bookpage.paper.cells import prediction, source_of_data, without_gestures
from bookpage.paper.references import in_brackets
from bookpage.paper.tables import GAP, WIDTH, shared_out
from bookpage.paper.typography import typeset
from support import CHAPTERS, ROOT, labs

LATEX = ROOT / "_build" / "latex"


def test_a_chart_comes_back_from_its_data():
    chart = labs("01-vanilla-bandit")["watch_exp3"]()
    assert Chart.from_data(chart.to_data(fit=False)).to_data() == chart.to_data()


def test_a_figure_has_no_raw_setting_and_no_gesture():
    @lab(
        moves=Clicks(["up", "down"], limit=3),
        arcs=Toggles([[1, 0], [0, 1]]),
        paired=Toggle(True, "drag in pairs"),
        seed=Seed(),
    )
    def drawn(moves, arcs, paired, seed):
        """Two panels."""
        dot, handle = Points([0], [0]), Points([1], [1], control="moves", picks=[0])
        return Chart(Panel([dot, handle], title="Drag to draw"), Panel([dot], title="Pressure"))

    page = BeautifulSoup(output(drawn)[0]["text/html"], "html.parser")
    printed = without_gestures(json.loads(page.select_one("script.bb-print").string))
    assert printed["settings"] == "seed 0"
    panels = Chart.from_data(printed["chart"]).panels
    assert [(panel.title, len(panel.marks)) for panel in panels] == [("", 1), ("Pressure", 1)]


def test_a_prediction_gives_its_figures_number_before_the_question():
    asked = prediction({"name": "race", "question": "Who wins? (you / greedy)"}).astext()
    assert (
        " ".join(asked.split())
        == r"Predict first \bbseefigure{race}. Who wins? (A) you; (B) greedy."
    )


@pytest.mark.parametrize(("before", "inside"), [("a (see ", True), ("a (b) in ", False)])
def test_a_reference_knows_whether_it_is_in_brackets(before, inside):
    link = nodes.reference("", "Lemma 1.1")
    nodes.paragraph("", "", nodes.Text(before), link, nodes.Text(") ("))
    assert in_brackets(link) == inside


def test_a_caption_says_data_once():
    assert source_of_data("simulated") == "Data: simulated."
    assert source_of_data("real data: FiveThirtyEight") == "Real data: FiveThirtyEight."


def test_a_hyphen_becomes_a_minus_only_before_a_number_of_its_own():
    assert typeset("-2, (-3) and 2019-11-26") == "−2, (−3) and 2019-11-26"
    assert typeset("Exp3's d = 2") == "Exp3\u2019s d\xa0=\xa02"


def test_no_column_wraps_while_another_has_room_to_spare():
    widths = shared_out([[[4], [4]], [[5] * 11, [5]]])
    assert widths[1] >= GAP + 66
    assert sum(widths) == pytest.approx(WIDTH, abs=0.5)


@pytest.fixture(scope="module")
def text():
    pdf = ROOT / "_build" / "html" / "book.pdf"
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())


@pytest.mark.slow
def test_no_reference_is_undefined_and_nothing_runs_far_into_the_margin():
    log = (LATEX / "book.log").read_text(encoding="latin-1")
    assert not re.search("undefined|multiply.defined|Missing character|Float too large", log)
    assert r"Overfull \vbox" not in log
    assert all(float(wide) < 12 for wide in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))


@pytest.mark.slow
def test_it_has_every_statement_under_the_sites_number_and_every_figure(text):
    numbered = [one for page in read_book().pages for one in page.numbered.values()]
    assert not [str(one) for one in numbered if str(one) not in text]
    labelled = re.findall(r"\\newlabel\{lab:(\w+)\}", (LATEX / "book.aux").read_text("latin-1"))
    assert set(labelled) == {lab for name in [*CHAPTERS, "index"] for lab in labs(name)}
    assert "Answers to the questions" in text
    assert all(part in text for part in ("Contents", "Solutions", "Bibliography", "Index"))


@pytest.mark.slow
def test_the_words_that_lead_up_to_a_figure_give_its_number(text):
    assert re.search(r"\w \(Lab 1\.\d+\)\.", text)
    assert not re.search(r"[a-z]{3}[.?!:]\s+\((Lab|Figure) ", text)
    assert re.search(r"Predict first \(Lab 1\.\d+\)\.", text)


@pytest.mark.slow
def test_a_predicted_figure_follows_its_question_before_any_other_lab(text):
    asked = list(re.finditer(r"Predict first \(Lab (\w+\.\d+)", text))
    assert len(asked) > 20
    for question in asked:
        assert re.search(r"Lab (\w+\.\d+):", text[question.end() :])[1] == question[1]


@pytest.mark.slow
def test_no_figure_comes_before_its_lead_in(text):
    source, aux = ((LATEX / f"book.{kind}").read_text("latin-1") for kind in ("tex", "aux"))
    number = dict(re.findall(r"\\newlabel\{lab:(\w+)\}\{\{([^}]+)", aux))
    led = re.findall(r"\\bbseefigure\{(\w+)\}.*\s+\\sphinxAtStartPar\n.*\\bbfigure\{\1\}", source)
    assert len(led) > 50
    for name in led:
        before = text[: text.index(f"Lab {number[name]}:")]
        assert re.search(rf"\(Lab {number[name]}[),]", before), name


@pytest.mark.slow
def test_a_statements_label_has_the_page_on_which_it_starts():
    command = "pdftotext", "-raw", LATEX / "book.pdf", "-"  # in the order in which TeX wrote it
    pages = subprocess.check_output(command, text=True).split("\f")
    front = next(k for k, page in enumerate(pages) if page.startswith("Introduction\n"))
    source, aux = ((LATEX / f"book.{kind}").read_text("latin-1") for kind in ("tex", "aux"))
    page_of = dict(re.findall(r"\\newlabel\{([^}]+)\}\{\{[^}]*\}\{(\d+)\}", aux))
    heads = re.findall(r"\\begin\{bb\w+\}\{(\w+)[~ ]([\w.]+)\}.*?\\label\{([^}]+)\}", source)
    assert len(heads) > 300
    for kind, number, label in heads:
        page = pages[front + int(page_of[label]) - 1]
        assert re.search(rf"{kind}\s*{number}\b", page), label


@pytest.mark.slow
def test_the_index_spells_each_entry_in_one_way():
    entries = re.findall(
        r"\\item (.+?), \\hyperpage", (LATEX / "book.ind").read_text(encoding="utf-8")
    )
    assert len({entry.lower() for entry in entries}) == len(set(entries))


@pytest.mark.slow
def test_no_tick_is_in_a_programs_notation(text):
    assert not re.findall(r"\de−\d\d", text)


@pytest.mark.slow
def test_it_asks_nobody_to_press_or_drag(text):
    verbs = r"\b(?:[Pp]ress(?!, \d{4})|[Dd]rag|[Cc]lick|[Hh]over|[Uu]ntick)\b"  # not a publisher
    assert not re.findall(f".{{30}}{verbs}.{{30}}", text)


@pytest.mark.slow
def test_an_exercise_ends_with_its_starter_code_and_then_its_solutions_page(text):
    assert re.search(r"# replace this line Solution on p\. \d+", text)


@pytest.mark.slow
def test_the_index_has_algorithms_and_borrowed_results_under_their_own_names():
    index = (LATEX / "book.ind").read_text(encoding="utf-8")
    assert all(rf"\item {name}" in index for name in ("Hedge,", "UCB,", "Jensen", "Hoeffding"))


@pytest.mark.slow
def test_the_site_offers_it():
    html = (ROOT / "_build" / "html" / "chapters" / "notation.html").read_text(encoding="utf-8")
    assert 'href="../book.pdf"' in html
