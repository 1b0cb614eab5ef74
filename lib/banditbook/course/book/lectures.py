"""Read a lecture: a short Markdown file, whose slides are its own text or parts of the book."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from .contents import Book
from .page import Page
from .publishing import public
from .reading import read_page
from .text import SourceError, TextCell

#: A slide starts at a `##` heading, or at an `@` line that names a part of the book.
SLIDE = re.compile(r"^(?:##(?!#)|@)", re.M)
#: Within a slide, the speaker's notes start at "Notes:", and what a key reveals at "Answer:".
PART = re.compile(
    r"^[ \t]*(?P<stress>[*_]*)(?:[Nn]otes|[Aa]nswer)(?::(?P=stress)|(?P=stress):)", re.M
)
#: What a lab's question can leave in view: a panel by its number, or a curve by its label.
SHOWN = r'(?:[1-4]|"[^"\\\t]+")'
TAKEN = re.compile(
    r" *(?:(?P<kind>lab|proof) +)?(?P<label>[\w-]+) *(?P<values>\{.*?\})?"
    r"(?: *\bthen *(?P<then>\{.*\})"
    rf"| *\bshowing +(?P<showing>{SHOWN}(?:, *{SHOWN})*))?\s*"
)
FORMS = (
    "@ LABEL, @ proof LABEL or @ lab NAME {settings}, "
    'with `then {settings}` or `showing 1, 2, "a label"`'
)
PROVED = {"theorem", "lemma", "proposition", "corollary"}


@dataclass(frozen=True)
class Slide:
    #: The slide's first line, after its marker. This is the heading if the slide has no `kind`.
    opening: TextCell
    text: TextCell
    answers: list[TextCell]
    notes: list[TextCell]
    #: If the slide shows a part of the book, `kind` is "lab", "proof" or "statement", and `label`
    #: and `page` locate that part.
    kind: str = ""
    label: str = ""
    page: Page | None = None
    values: dict[str, Any] = field(default_factory=dict)
    #: For an example, how many of its sentences the class sees before it works the rest out.
    given: int = 0
    #: For a lab, the settings that its answer changes. Its question then hides nothing.
    then: dict[str, Any] = field(default_factory=dict)
    #: For a lab, what its question does not hide: panels, counted from 1, and curves, by label.
    showing: list[int | str] = field(default_factory=list)

    @property
    def settings(self) -> list[dict[str, Any]]:
        """The settings at which it shows its lab, other than the book's own."""
        return [one for one in (self.values, self.then and self.values | self.then) if one]

    @property
    def recalls(self) -> bool:
        """Whether its text gives what a proof or one of the book's questions needs."""
        numbered = self.page.numbered.get(self.label) if self.page else None
        is_question = self.kind == "statement" and numbered and numbered.kind == "Question"
        return bool(self.kind == "proof" or is_question) and not self.answers


@dataclass(frozen=True)
class Lecture:
    path: Path
    title: str
    #: The lecture's summary for the lecturers' plan, in MyST.
    summary: str
    slides: list[Slide]

    @property
    def chapter(self) -> Page | None:
        """The page of the book that supplies most of the slides."""
        pages = [slide.page for slide in self.slides if slide.page]
        return max(pages, key=pages.count, default=None)


def _split(text: TextCell, marker: re.Pattern[str]) -> list[tuple[str, TextCell]]:
    """Each marker outside code, with the text that follows it. The first part has no marker."""
    cuts = [(0, 0), *(found.span() for found in text.outside_code(marker)), (len(text.source), 0)]
    return [(text.source[a:b], text.part(b, end)) for (a, b), (end, _) in pairwise(cuts)]


def _settings(typed: str | None, label: str) -> dict[str, Any]:
    try:
        return json.loads(typed or "{}")
    except json.JSONDecodeError as error:
        like = '{"seed": 2, "world": "steady", "divide": false}'
        raise ValueError(
            f"the settings of {label} are not JSON, like {like}: {error.msg}"
        ) from None


def _taken(slide: Slide, book: Book) -> Slide:
    """Find the part of the book that the slide's first line names. Raises ValueError."""
    if not (found := TAKEN.fullmatch(slide.opening.source)):
        raise ValueError(f"this line should be {FORMS}")
    kind, label = found["kind"] or "statement", found["label"]
    if not (page := book.page_of_lab(label) if kind == "lab" else book.page_of_label(label)):
        raise ValueError(f"the book has no {'lab' if kind == 'lab' else 'label'} called {label!r}")
    numbered = page.numbered.get(label)
    if kind != "lab" and not numbered:
        raise ValueError(f"{label} cannot go on a slide: it labels a whole section")
    if kind == "proof" and numbered and numbered.kind.lower() not in PROVED:
        raise ValueError(f"{label} has no proof: it is {numbered.kind.lower()} {numbered.number}")
    values, then = (_settings(found[part], label) for part in ("values", "then"))
    showing, given = json.loads(f"[{found['showing'] or ''}]"), 0
    if kind == "statement" and numbered and numbered.kind == "Example":
        given = values.pop("given", 1)
        if values or type(given) is not int or given < 1:
            raise ValueError('an example takes only a count of sentences, such as {"given": 2}')
    if (values or then or showing) and kind != "lab":
        raise ValueError(f"only a lab takes settings: write @ lab {label}, if it is one")
    slide = replace(slide, kind=kind, label=label, page=page)
    return replace(slide, values=values, given=given, then=then, showing=showing)


def _slide(marker: str, source: TextCell, book: Book, solutions: bool) -> Slide:
    end = len(source.source.partition("\n")[0])
    (_, text), *parts = _split(source.part(end, len(source.source)), PART)
    # An "Answer:" among the notes is the speaker's own.
    answers = [part for _, part in takewhile(lambda pair: "nswer" in pair[0], parts)]
    notes = [part for _, part in parts[len(answers) :]]
    slide = Slide(source.part(0, end), text, answers, notes)
    try:
        slide = _taken(slide, book) if marker == "@" else slide
    except ValueError as error:
        raise source.error(0, str(error)) from None
    may_answer = slide.page and slide.label in slide.page.exercises
    return replace(slide, answers=[], notes=[]) if may_answer and not solutions else slide


def check_settings(slide: Slide) -> None:
    """Check a lab's settings against its controls. This runs the live cells of the lab's page."""
    if slide.page:
        try:
            for values in slide.settings:
                slide.page.namespace[slide.label].values(values)
        except ValueError as error:
            raise slide.opening.error(0, str(error)) from None


def read_lecture(path: Path, book: Book, solutions: bool = True) -> Lecture:
    """Read a lecture. Without `solutions`, omit the answers to exercises, and their notes."""
    page = public(read_page(path), solutions)
    book.check_lab_links(page)
    if page.custom:
        raise SourceError(f"{path}, line 1: a lecture takes an exercise from a page, with @ LABEL")
    parts = [part for text in page.texts for part in _split(text, SLIDE)]
    if not (head := parts and re.fullmatch(r"\s*# +([^\n]+)(.*)", parts[0][1].source, re.S)):
        raise SourceError(
            f"{path}, line 1: the first line should be the lecture's title, after a #"
        )
    slides = [_slide(marker, source, book, solutions) for marker, source in parts[1:]]
    return Lecture(path, head[1].strip(), head[2].strip(), slides)
