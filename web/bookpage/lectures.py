"""Read the lectures, each a short text file, and write the lecturers' plan from them."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.logging import getLogger

from banditbook.course.markup import in_prose, without_comments

from .contents import LAB_ADDRESS, Contents, Page, contents, reading_order
from .words import as_html

#: The line of a page that the plan takes the place of.
PLAN = "% the plan of lectures"
#: A slide starts at a heading of its own, or at something that it takes from the book.
START = re.compile(r"^(?:##(?!#)|@)")
NOTES = re.compile(r"^[ \t]*(?P<stress>[*_]*)[Nn]otes(?::(?P=stress)|(?P=stress):)")
TAKEN = re.compile(r"@ *(?:(?P<kind>lab|proof) +)?(?P<label>[\w-]+) *(?P<values>\{.*\})?\s*")
PROVED = {"theorem", "lemma", "proposition", "corollary"}
LOG = getLogger(__name__)


@dataclass(frozen=True)
class Slide:
    #: The lecturer's own words, as HTML.
    heading: str
    text: str
    notes: str
    #: "lab", "proof" or "statement", if it shows something of the book's; and that thing's place.
    kind: str = ""
    label: str = ""
    page: Page | None = None
    values: dict[str, Any] = field(default_factory=dict)

    @property
    def is_exercise(self) -> bool:
        numbered = self.page.numbered.get(self.label) if self.page else None
        return numbered is not None and numbered.kind == "Exercise"


@dataclass(frozen=True)
class Lecture:
    path: Path
    title: str
    #: Its paragraph in the plan, in MyST.
    summary: str
    slides: list[Slide]

    @property
    def chapter(self) -> Page | None:
        """The page that it takes most from."""
        pages = [slide.page for slide in self.slides if slide.page]
        return max(pages, key=pages.count, default=None)


def _split(text: str, start: re.Pattern[str]) -> list[str]:
    """The text, cut before each line that starts so, unless that line is in a block of code."""
    cuts = [0, *(found.start() for found in in_prose(text, start)), len(text)]
    return [text[a:b] for a, b in pairwise(cuts)]


def _home(kind: str, label: str, book: Contents) -> Page:
    homes = [page for page in book.pages if label in (page.labs if kind == "lab" else page.names)]
    if not homes:
        raise ValueError(f"the book has no {'lab' if kind == 'lab' else 'label'} called {label!r}")
    numbered = homes[0].numbered.get(label)
    if kind != "lab" and not numbered:
        raise ValueError(f"{label} cannot go on a slide: it labels a whole section")
    if kind == "proof" and numbered and numbered.kind.lower() not in PROVED:
        raise ValueError(f"{label} has no proof: it is {numbered.kind.lower()} {numbered.number}")
    return homes[0]


def _slide(source: str, book: Contents, folder: Path) -> Slide:
    first, _, rest = source.partition("\n")
    parts = (NOTES.sub("", part, count=1) for part in _split(rest, NOTES))
    text, *notes = (as_html(part, book, folder) for part in parts)
    if first.startswith("##"):
        return Slide(as_html(first[2:], book, folder, inline=True), text, "".join(notes))
    if not (found := TAKEN.fullmatch(first)):
        raise ValueError(f"{first!r} should be @ LABEL, @ proof LABEL or @ lab NAME")
    kind, label = found["kind"] or "statement", found["label"]
    page = _home(kind, label, book)
    try:
        values = json.loads(found["values"] or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(f"the settings of {label} are not JSON: {error}") from None
    if values and kind != "lab":
        raise ValueError(f"only a lab takes settings: write @ lab {label}, if it is one")
    if values:
        page.defined[label].values(values)
    return Slide("", text, "".join(notes), kind, label, page, values)


def read_lecture(path: Path, book: Contents) -> Lecture:
    try:
        source = without_comments(path.read_text(encoding="utf-8-sig"))
        for link in in_prose(source, LAB_ADDRESS):
            book.check_links(link[0], path)
        opening, *parts = _split(source, START)
        if not (head := re.fullmatch(r"\s*# +([^\n]+)(.*)", opening, re.S)):
            raise ValueError("the first line should be the lecture's title, after a #")
        slides = [_slide(part, book, path.parent) for part in parts]
    except UnicodeDecodeError:
        raise ExtensionError(f"{path} is not in UTF-8: save it again in that encoding") from None
    except ValueError as error:
        raise ExtensionError(f"in {path}, {error}") from None
    return Lecture(path, head[1].strip(), head[2].strip(), slides)


@lru_cache(maxsize=1)
def lectures(app: Sphinx) -> list[Lecture]:
    """Those whose chapters this edition has, in its order, and then that of their files' names.

    One that takes nothing from the book follows the file before it.
    """
    order, place, kept = reading_order(app), 0, []
    for path in sorted(Path(app.srcdir).glob("lectures/*.md")):
        one = read_lecture(path, contents(app))
        lost = {slide.page.name for slide in one.slides if slide.page and not slide.page.kept}
        if one.chapter is None or one.chapter.kept:
            place = order.index(one.chapter.name) if one.chapter else place
            kept.append((place, one))
            if lost:
                LOG.info("%s loses its slides from %s", path.name, ", ".join(sorted(lost)))
        else:
            LOG.info("%s is left out with %s", path.name, one.chapter.name)
    return [one for _, one in sorted(kept, key=itemgetter(0))]


def _plan(app: Sphinx) -> str:
    lines = []
    for chapter, group in groupby(enumerate(lectures(app), 1), lambda pair: pair[1].chapter):
        lines.append(f"### {chapter.title if chapter else 'Further lectures'}")
        for number, one in group:
            deck = f'<a href="../slides/{quote(one.path.stem)}.html">slides</a>'
            lines.append(f"**Lecture {number}: {one.title}** ({deck}).\n{one.summary}")
    return "\n\n".join(lines)


def with_plan(text: str, app: Sphinx) -> str:
    return text.replace(PLAN, _plan(app)) if PLAN in text else text
