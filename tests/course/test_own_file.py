"""A slip in a lecturer's own files neither shows students a secret nor drops a check."""

import pytest
from banditbook.classroom.chapter import exercises, prose
from banditbook.course.own import read_own

from banditbook.course.book import Book
from banditbook.course.handouts.assignment import read_assignment
from support.course import documented_cells, lay_out, own_file

HIDDEN = documented_cells()[-1][1]


def read(tmp_path, text):
    book = Book({})
    book.add_own(lay_out(tmp_path, {"mine.md": text}) / "mine.md")
    source = book.sources["mine.md"]
    return source.set_up, source.hidden, source.exercises


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r"), ("```python", "``` Python "), ("```python", "```py")]
)
def test_other_spellings_read_the_same(tmp_path, old, new):
    assert read(tmp_path, own_file().replace(old, new)) == read(tmp_path, own_file())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (":::\n::::\n", ":::\n", "would see the solution"),
        ("hidden=True", "hidden=1", "would see the hidden check"),
        ("hidden=True", "[], True", "would see the hidden check"),
        ("    return 0\n", f"    return 0\n{HIDDEN}", "would see the hidden check"),
        ("Sum first.", f"```python\n{HIDDEN}```", "stands in text"),
        (f"python\n{HIDDEN}", f"{{code-cell}}\n{HIDDEN}", "stands in text"),
        ('"best-total", hidden', '"best_total", hidden', "'best_total' would never run"),
        ('check("best-total", best_total)', "", "'best-total' would never run"),
    ],
)
def test_a_leak_or_a_lost_check_is_refused(tmp_path, old, new, words):
    assert old in own_file()
    with pytest.raises(ValueError, match=words):
        read(tmp_path, own_file().replace(old, new))


def test_a_character_that_only_looks_right_is_shown(tmp_path):
    lay_out(tmp_path, {"hw.toml": '\ntitle =\xa0"One"\n'})
    with pytest.raises(ValueError, match=r"not valid TOML.*line 2.*title =\\xa0"):
        read_assignment(tmp_path / "hw.toml", Book({}))


def test_comments_stay_private_and_code_keeps_its_own(tmp_path):
    (tmp_path / "mine.md").write_text(
        "# Mine\n<!-- secret -->\nRead this.\n% secret\n\n"
        "```{exercise} One\n:label: one\nProve `<!-- it -->`.<!-- secret\n\nsecret -->\n```\n"
        "    <!-- secret -->\n\n"
        "::::{exercise} Two\n:label: two\n```\n%time 1 <!-- kept -->\n```\n::::\n"
        "<!--\n::::{exercise} Next year's secret\n:label: three\n::::\n-->\n"
    )
    notebook = read_own(tmp_path / "mine.md")
    text = prose(notebook)
    assert "secret" not in text and list(exercises(notebook)) == ["one", "two"]
    assert all(kept in text for kept in ("Read this.", "`<!-- it -->`", "%time 1 <!-- kept -->"))
