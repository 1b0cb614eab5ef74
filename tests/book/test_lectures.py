"""Lectures and references, read from sources without a build."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from banditbook.course.book import SourceError, lectures
from banditbook.course.book.myst import rewrite
from bookpage.edition import Edition
from bookpage.slides import own_words
from bookpage.wholeness import check_whole
from support import CHAPTERS as NUMBERED
from support import ROOT

CHAPTERS = ROOT / "chapters"


def edition(*dropped):
    paths = [*CHAPTERS.glob("*.ipynb"), *CHAPTERS.glob("**/*.md")]
    return Edition(ROOT, {str(path): path for path in paths if path.stem not in dropped})


WHOLE = edition()


def read_lecture(path, whole):
    """The lecture, checked as the build checks it, with each slide's own words as HTML."""
    lecture, slides = lectures.read_lecture(path, whole.book), []
    for slide in lecture.slides:
        lectures.check_settings(slide)
        slides.append(SimpleNamespace(**vars(slide) | own_words(slide, whole, path.parent)))
    return SimpleNamespace(**vars(lecture) | {"slides": slides}, chapter=lecture.chapter)


def test_every_chapter_has_its_lectures_and_each_has_a_lab_a_result_and_notes():
    lectures = [read_lecture(path, WHOLE) for path in ROOT.glob("lectures/*.md")]
    assert len(lectures) >= 18
    assert {one.chapter.name for one in lectures} >= set(NUMBERED)
    for one in lectures:
        assert {"lab", "statement", ""} <= {slide.kind for slide in one.slides}, one.path
        assert any(slide.notes for slide in one.slides) and one.summary, one.path


@pytest.mark.parametrize("typed", ["  Notes:", "notes:", "**Notes:**", "*Notes*:"])
def test_notes_stay_off_the_slide_however_they_are_typed(tmp_path, typed):
    (tmp_path / "mine.md").write_text(f"# T\n## S\n- a\n{typed} Slowly.\n")
    (own,) = read_lecture(tmp_path / "mine.md", WHOLE).slides
    assert own.notes == "<p>Slowly.</p>\n" and "Slowly" not in own.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_lecture_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = '# Mine\nA plan.\n\n## Points\n- a $x$\nNotes: Café.\n@ lab tail {"seed": 2}\nWhy?\n'
    (tmp_path / "mine.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    own, lab = read_lecture(tmp_path / "mine.md", WHOLE).slides
    assert (own.heading, own.notes) == ("Points", "<p>Café.</p>\n") and r"\(x\)" in own.text
    assert (lab.page.name, lab.values) == ("01-vanilla-bandit", {"seed": 2}) and "Why?" in lab.text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("```python\n## a remark\n@dataclass\nNotes: 1\n```", "## a remark\n@dataclass\nNotes: 1"),
        ("a<!-- private\n## draft\n-->b", "<p>ab</p>"),
        ("```html\n<!-- shown -->\n```", "&lt;!-- shown --&gt;"),
        ("a\n\n    <!-- private -->\nb", "<p>a</p>\n<p>b</p>"),
        ("`<!--` opens one<!-- private -->.", "<code>&lt;!--</code> opens one."),
        ("```\n<!--\n```\na<!-- private -->b", "<p>ab</p>"),
        ("a<!--\n```\nprivate\n```\n\n    -->b", "<p>ab</p>"),
        ("- a\n\n    b<!-- private -->c", "<p>bc</p>"),
        ("~~~\n{ref}`nothing` [a](lab:no#ne)\n~~~", "{ref}`nothing` [a](lab:no#ne)"),
        ("`` {ref}`nothing` ``", "<code>{ref}`nothing`</code>"),
        ("`a` and {prf:ref}`deterministic-fails`, `b`", ">Theorem 1.1</a>, <code>"),
        ("It is\n$$\nx\n$$\nso.", 'is\n<span class="math display">\\[x\\]</span>\nso.</p>'),
        ("\\begin{align}x\\end{align}", r"\[\begin{align}x\end{align}\]"),
        ("| a | b |\n|-|-|\n| $|A| \\|x\\|$ | c |", r"\vert{}A\vert{} \Vert{}x\Vert{}\)"),
        ("| a | b |\n|-|-|\n|$5|$10|", "<td>$5</td>\n<td>$10</td>"),
        ("- ```python\n  x\n  ```\n\na<!-- private -->b", "<p>ab</p>"),
        ("1. ~~~\n   x\n   ~~~\n\na<!-- private -->b", "<p>ab</p>"),
        ("Note: it is tight.", "Note: it is tight."),
        ("$5 and then $10", "$5 and then $10"),
        ("{eq}`importance-weighting`", '01-vanilla-bandit.html#equation-importance-weighting"'),
        ("[it](lab:01-vanilla-bandit#tail)", 'href="../chapters/01-vanilla-bandit.html#lab-tail"'),
        ("![a dot](<a dot.png>)", 'src="data:image/png;base64,ZG90"'),
    ],
)
def test_ordinary_markdown_stays_on_its_slide(tmp_path, typed, shown):
    (tmp_path / "a dot.png").write_bytes(b"dot")
    (tmp_path / "mine.md").write_text(f"# T\n##Mine\n{typed}\n@ exp3-theorem\t\n")
    own, _ = read_lecture(tmp_path / "mine.md", WHOLE).slides
    assert shown in own.text and own.heading == "Mine" and not own.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("No title\n", "first line should be the lecture's title"),
        ("# T\n@ lab tale\n", "no lab called 'tale'"),
        ("# T\n@ proof exp4-theorem-b\n", "no label called 'exp4-theorem-b'"),
        ("# T\n@ show me tail\n", "should be @ LABEL"),
        ("# T\n@ lab tail {seed: 2}\n", "settings of tail are not JSON"),
        ("# T\n[a](lab:01-vanilla-bandit#tale)\n", "no such lab"),
        ("# T\n## S\n[a](lab:01-vanilla-bandit#tale)\n", "no such lab"),
        ("# T\n## S\n{ref}`nothing`\n", "cites no label"),
        ("# T\n## S\n![](lost.png)\n", "picture lost.png is not a file"),
        ("# T\n## S\n![](mine.md)\n", "cannot show mine.md as a picture"),
        ("# T\n## S\n[a](../homework.md)\n", "link to ../homework.md would be dead"),
        ("# T\n@ proof importance-weighting\n", "has no proof: it is equation"),
        ('# T\n@ lab watch_exp3 {"divde": false}\n', "no control called 'divde'; it has t, divide"),
        ('# T\n@ lab watch_exp3 {"divide": "no"}\n', "divide takes values such as false, true"),
        ('# T\n@ lab watch_exp3 {"t": 99999}\n', "t takes 1, .*…, 1000"),
        ('# T\n@ lab watch_exp3 {"t": 4} then {"t": 99999}\n', "t takes 1, .*…, 1000"),
        ("# T\n@ lab watch_exp3 showing all\n", "should be @ LABEL.*showing 1, 2"),
        ("# T\n@ exp3-theorem showing 1\n", "only a lab takes settings"),
        ("# T\n## S\n```python\nx\n", "never closed"),
        ('# T\n@ exp3-by-hand {"given": 0}\n', "takes only a count of sentences"),
        ('# T\n@ exp3-by-hand {"seed": 1}\n', "takes only a count of sentences"),
    ],
)
def test_a_faulty_lecture_is_named(tmp_path, text, cause):
    (tmp_path / "mine.md").write_text(text, encoding="cp1252")
    with pytest.raises(SourceError, match=rf"mine.md, line \d+: .*{cause}"):
        read_lecture(tmp_path / "mine.md", WHOLE)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("{prf:ref}`the bound <exp3-theorem>`", "the bound"),
        ("{ref}`write-the-estimate`", "Exercise 1.1 of the full book"),
        ("{doc}`01-vanilla-bandit`", "1. The vanilla bandit"),
        ("[the tail](lab:01-vanilla-bandit#tail)", "the tail"),
    ],
)
def test_a_reference_to_a_dropped_chapter_becomes_words(text, plain):
    shorter = edition("01-vanilla-bandit")
    assert rewrite(text, lambda node: WHOLE.adapted(node, CHAPTERS)) == text
    assert rewrite(text, lambda node: shorter.adapted(node, CHAPTERS)) == plain


def test_a_mistake_is_reported_at_its_line_however_many_comments_precede_it(tmp_path):
    (tmp_path / "mine.md").write_text("# T\n<!-- a\nb -->\n## S\n% c\nText.\n\n![](lost.png)\n")
    with pytest.raises(SourceError, match=r"mine.md, line 8: the picture lost.png"):
        read_lecture(tmp_path / "mine.md", WHOLE)


def test_an_answer_is_for_the_hall_unless_it_is_among_the_notes(tmp_path):
    text = "# T\n## S\nWhy?\n**Answer:** So.\nNotes: Wait.\nAnswer: Mine.\n"
    (tmp_path / "mine.md").write_text(text)
    (own,) = read_lecture(tmp_path / "mine.md", WHOLE).slides
    assert (own.text, own.answer) == ("<p>Why?</p>\n", "<p>So.</p>\n") and "Mine" in own.notes


def test_a_labs_slide_says_what_is_given_and_what_its_answer_changes(tmp_path):
    text = '# T\n@ lab watch_exp3 {"t": 4, "divide": false} then {"t": 9}\n'
    text += '@ lab tail showing 1, "Exp3, twice"\n'
    (tmp_path / "mine.md").write_text(text)
    moving, shown = lectures.read_lecture(tmp_path / "mine.md", WHOLE.book).slides
    assert moving.settings == [{"t": 4, "divide": False}, {"t": 9, "divide": False}]
    assert (shown.showing, shown.settings) == ([1, "Exp3, twice"], [])


def test_only_text_with_no_answer_under_a_proof_or_a_question_is_recalled(tmp_path):
    slides = ["proof exp3-theorem", "gap-that-hides", "exp3-theorem", "lab tail"]
    text = "".join(f"@ {one}\nSo.\n@ {one}\nWhy?\nAnswer: So.\n" for one in slides)
    (tmp_path / "mine.md").write_text(f"# T\n{text}")
    read = lectures.read_lecture(tmp_path / "mine.md", WHOLE.book).slides
    assert [k for k, one in enumerate(read) if one.recalls] == [0, 2]


LINK = '<a class="reference internal" href="../chapters/01-vanilla-bandit.html#{}"{}>it</a>'


@pytest.mark.parametrize(
    ("typed", "html", "lacking"),
    [
        ("## S\nBy Theorem 1.1.", "", "deterministic-fails"),
        ("## S\nWhy?\nAnswer: See Theorem 1.1.", "", "deterministic-fails"),
        ("## S\n@ deterministic-fails", LINK.format("deterministic-fails", ""), "deterministic"),
        ("## S", LINK.format("equation-importance-weighting", ""), "importance-weighting"),
        ("@ deterministic-fails\n## S\nBy Theorem 1.1.", "", None),
        ("@ deterministic-fails\n## S", LINK.format("deterministic-fails", ""), None),
        ("## S", LINK.format("deterministic-fails", ' data-peek="theorem"'), None),
        ("## S\nTheorem 1.1 of Lattimore, $f(1.1)$, `f(1.1)` and (0.5).", "", None),
    ],
)
def test_a_deck_cites_only_what_it_has_shown_or_can_preview(tmp_path, typed, html, lacking):
    (tmp_path / "mine.md").write_text(f"# T\n{typed}\n")
    slides = [(one, html) for one in lectures.read_lecture(tmp_path / "mine.md", WHOLE.book).slides]
    line = 2 + typed[: max(typed.find("Theorem"), 0)].count("\n")
    refusal = pytest.raises(SourceError, match=f"mine.md, line {line}: .*not shown.*@ {lacking}")
    with refusal if lacking else nullcontext():
        check_whole(slides, WHOLE.book)
