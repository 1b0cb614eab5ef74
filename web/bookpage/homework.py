"""What the site publishes for homework: exercises as data, handouts, and the students' wheel."""

import json
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from banditbook.classroom.chapter import exercises
from banditbook.course.assignment import site_address, whole_chapters
from banditbook.course.book import Book
from banditbook.course.catalogue import entry
from banditbook.course.handout import handout
from banditbook.course.wheel import student_wheel, wheel_name

from .contents import Page, contents, reading_order

WORK = "chapters/work"


def is_own(path: Path) -> bool:
    """Whether a page is a lecturer's own file of exercises."""
    return path.suffix == ".md" and bool(exercises(Page(path, kept=True).notebook))


@lru_cache(maxsize=1)
def _book(app: Sphinx) -> Book:
    """This edition's pages that have exercises."""
    pages = [page for page in contents(app).pages if page.kept and exercises(page.notebook)]
    pages.sort(key=lambda page: reading_order(app).index(page.name))
    book = Book({page.name: page.notebook for page in pages if not is_own(page.path)})
    for page in filter(lambda page: is_own(page.path), pages):
        book.add_own(page.path)
    return book


def about(app: Sphinx, docname: str) -> dict[str, Any]:
    """What a page's script must know of the page's own exercises."""
    book = _book(app)
    file = Path(app.env.doc2path(docname))
    if (source := book.sources.get(file.stem) or book.sources.get(file.name)) is None:
        return {"wheel": wheel_name()}
    return {"wheel": wheel_name(), "source": entry(source, book, source.exercises, texts=False)}


def publish(app: Sphinx) -> None:
    book, folder = _book(app), Path(app.outdir, "handouts")
    site = site_address(app.config.html_baseurl) if app.config.html_baseurl else None
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / wheel_name()).write_bytes(student_wheel())
    for name, source in book.sources.items():
        notebook = handout(whole_chapters([source], site), book)
        nbformat.write(notebook, folder / f"{Path(name).stem}-student.ipynb")
    sources = [entry(source, book, source.exercises) for source in book.sources.values()]
    catalogue = json.dumps({"wheel": wheel_name(), "sources": sources})
    Path(app.outdir, "_static", "book", "exercises.json").write_text(catalogue, encoding="utf-8")


def label_downloads(context: dict[str, Any], pages: set[str]) -> None:
    """Students take the header's download for their own work. Say what it is, and offer that."""
    for group in context.get("header_buttons", ()):
        if group.get("label") == "download-buttons":
            for button in group["buttons"]:
                if button["type"] == "link":
                    button["text"] = f"This page's source ({button['text']})"
                    button["tooltip"] = "The book's own text, with none of your work"
            url = context["pathto"](WORK)
            own = {"type": "link", "url": url, "text": "Your work", "icon": "fas fa-pen"}
            if WORK in pages:
                group["buttons"].insert(
                    0, own | {"tooltip": "Download or load it", "label": "work"}
                )
