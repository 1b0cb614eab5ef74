"""The routes through the book, and the appendices of a short edition."""

import re
import shutil

import pytest

from banditbook.course.book.myst import parse, walk
from bookpage.edition import Edition
from bookpage.routes import publish, read_routes
from bookpage.tools import BuildError
from support import ROOT

CHAPTERS = sorted(path.name for path in ROOT.glob("chapters/[0-9]*.ipynb"))
APPENDICES = ["results.md", "differences.md", "notation.md", "glossary.md", "lecturing.md"]


def edition_with(chapters):
    names = ["index.ipynb", *chapters, "arena.ipynb", "mathematics.md", *APPENDICES]
    return Edition(ROOT, {name: ROOT / "chapters" / name for name in names})


@pytest.fixture(scope="module")
def whole():
    return edition_with(CHAPTERS)


@pytest.fixture(scope="module")
def short():
    return edition_with(CHAPTERS[:2])


def text_of(edition, name):
    page = edition.pages[name]
    return "".join(edition.trimmed(page, text.source) for text in page.texts)


def test_homework_is_set_only_from_chapters_that_the_class_has_met(whole, tmp_path):
    assert len(whole.routes) == len(list(ROOT.glob("routes/*"))) > 0
    for route in whole.routes:
        met = set()
        for week in route.weeks:
            met |= {lecture.chapter for lecture in week.lectures}
            assert not week.homework or {task.page for task in week.homework.tasks} <= met
    publish(whole.routes, tmp_path)
    published = {path.relative_to(tmp_path) for path in tmp_path.rglob("*.toml")}
    assert published == {path.relative_to(ROOT) for path in ROOT.glob("routes/*/*-[0-9].toml")}


def test_a_route_goes_with_any_of_its_chapters(short):
    assert short.routes == []
    assert [route.folder.name for route in edition_with(CHAPTERS[:6]).routes] == ["seminar"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("route", "1-2-exp3", "1-2-exp", "no lecture called '1-2-exp'"),
        ("route", "summary =", "about =", "'summary' is missing"),
        ("route", "[[weeks]]", "[[weeks]", "line 4"),
        ("route", "seminar-1", "seminar-0", "seminar-0.toml"),
        ("seminar-1", "write-exp3", "write-exp", "Did you mean 'write-exp3'"),
    ],
)
def test_a_mistake_in_a_route_is_named(whole, tmp_path, file, old, new, cause):
    for name in "lectures", "routes":
        shutil.copytree(ROOT / name, tmp_path / name)
    path = tmp_path / "routes" / "seminar" / f"{file}.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BuildError, match=f"route.toml: .*{re.escape(cause)}"):
        read_routes(tmp_path, whole.lectures, whole.book)


def test_a_short_editions_appendices_describe_only_its_chapters(whole, short):
    for name, kept, cut in [
        ("results.md", "Exp3-SET", ["Exp3-Coop", "A continuum", "Switches", "Exp2", "Lipschitz"]),
        ("differences.md", "Exp3.G", ["Exp3-Coop", "Not known", "chaining bound", "Korda"]),
        ("notation.md", "independence number", ["ttl", "Chapter 4", "imagined"]),
        ("glossary.md", "\nfeedback graph\n", ["\nadaptive regret\n", "### Chapter 3"]),
    ]:
        full, text = text_of(whole, name), text_of(short, name)
        assert full == "".join(one.source for one in whole.pages[name].texts)
        assert kept in text and [one for one in cut if one in text or one not in full] == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_alone_keeps_its_results_and_every_term_that_it_links_to(whole, chapter):
    alone = edition_with([chapter])
    page, glossary = alone.pages[chapter], text_of(alone, "glossary.md").lower()
    linked = {node.target for text in page.texts for node in text.nodes if node.name == "term"}
    assert [term for term in linked if f"\n{term.lower()}\n" not in glossary] == []

    def cited(edition):
        return {node.target for node in walk(parse(text_of(edition, "results.md")))} & {*page.names}

    assert cited(alone) == cited(whole) != set()


def test_an_assignments_title_stays_text_in_the_routes_table(whole, tmp_path):
    for name in "lectures", "routes":
        shutil.copytree(ROOT / name, tmp_path / name)
    path = tmp_path / "routes" / "seminar" / "seminar-1.toml"
    path.write_text(re.sub('title = ".*"', 'title = "a<b | *c*"', path.read_text(), count=1))
    table = read_routes(tmp_path, whole.lectures, whole.book)[-1].as_myst(whole.lectures)
    assert "a&#60;b &#124; &#42;c&#42;</a>" in table
