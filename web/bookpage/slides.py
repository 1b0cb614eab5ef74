"""A deck for each lecture: its own words, around parts cut from the built pages."""

import json
import re
from copy import copy
from functools import cache
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from banditbook.classroom.chapter import without_hidden_checks
from banditbook.labs.notebook import live_sources
from banditbook.labs.page import json_script

from .contents import Page
from .lectures import PROVED, Lecture, Slide, lectures
from .mathematics import typeset
from .tools import WEB, digest
from .words import PARSER

#: Parts the decks while they are typeset as one text.
BETWEEN = "<!-- next deck -->"
HEADING = re.compile("^h[1-3]$")


class Cutter:
    """Cuts parts out of the built site."""

    def __init__(self, app: Sphinx) -> None:
        self.app, self.soup = app, cache(self._parse)

    def address(self, page: Page) -> str:
        return page.path.relative_to(self.app.srcdir).with_suffix(".html").as_posix()

    def file(self, page: Page) -> Path:
        return Path(self.app.outdir, self.address(page))

    def _parse(self, page: Page) -> BeautifulSoup:
        html = self.file(page).read_text(encoding="utf-8")
        # Formulas are most of a page. As comments they pass through the parser whole, and quickly.
        hidden = re.sub(
            r"<mjx-container.*?</mjx-container>", lambda m: f"<!--math{m[0]}-->", html, flags=re.S
        )
        return BeautifulSoup(hidden, "html.parser")

    def part(self, slide: Slide) -> Tag:
        assert slide.page is not None
        ids = (
            [f"lab-{slide.label}"]
            if slide.kind == "lab"
            else [slide.label, f"equation-{slide.label}"]
        )
        found = self.soup(slide.page).find(id=ids)
        assert isinstance(found, Tag), slide.label
        return found

    def proof(self, slide: Slide) -> Tag:
        """The proof that follows the statement, before any other result."""
        for later in self.part(slide).find_all_next("div", class_="proof"):
            if later.get("id") == "proof":
                return later
            if PROVED & set(later["class"]):
                break
        raise ExtensionError(f"a lecture asks for the proof of {slide.label}, and none follows it")

    def html(self, part: Tag, page: Page, inner: bool = False) -> str:
        """It keeps no id, and its links lead back to the book."""
        part = copy(part)
        for spare in part.select(".headerlink, .dropdown, .bb-image"):
            spare.decompose()
        for section in part.find_all("section"):
            section.unwrap()  # to reveal.js, a section is a slide
        for tag in [part, *part.select("[id]")]:
            del tag["id"]
        for link in part.select("a[href]"):
            link["href"], link["target"] = (
                urljoin(f"/{self.address(page)}", str(link["href"])),
                "_blank",
            )
            link["href"] = re.sub("^/", "../", str(link["href"]))
        return re.sub(
            r"<!--math(.*?)-->", r"\1", part.decode_contents() if inner else str(part), flags=re.S
        )


def _section(slide: Slide, cutter: Cutter) -> str:
    heading, body, own = slide.heading, "", slide.text
    if slide.page and slide.kind == "lab":
        body = cutter.html(cutter.part(slide), slide.page)
    elif slide.page:
        part = cutter.part(slide)
        title = part.select_one(":scope > .admonition-title")
        # An equation has no title, and borrows its section's.
        heading = cutter.html(title or part.find_all_previous(HEADING)[0], slide.page, inner=True)
        if slide.kind == "proof":
            heading, part = f"Proof of {heading}", cutter.proof(slide)
        body = cutter.html(part, slide.page, inner=bool(title))
        body = re.sub(r'\A\s*<p class="admonition-title">.*?</p>', "", body, flags=re.S)
        body = body.replace("<p>Proof. ", "<p>", 1)
    data = {"kind": slide.kind or "own", "page": slide.page.name if slide.page else ""}
    data |= {"values": json.dumps(slide.values)} if slide.values else {}
    attributes = " ".join(f'data-{key}="{escape(value)}"' for key, value in data.items())
    private = slide.is_exercise and cutter.app.config.hide_solutions  # its notes may answer it
    notes = f'<aside class="notes">{"" if private else slide.notes}</aside>'
    if slide.kind == "lab":
        return f'<section {attributes}><div class="bb-ask">{own}</div>{body}{notes}</section>'
    own = f'<div class="bb-ask">{own}</div>' if own and slide.kind else own
    body = f'<h2>{heading}</h2><div class="bb-body">{body}{own}</div>'
    return f"<section {attributes}>{body}{notes}</section>"


def _with_plain_notes(deck: str) -> str:
    """The speaker's window has none of our fonts, so its formulas are the browser's own MathML."""
    formula = re.compile(r"<mjx-container.*?(<math.*?</math>).*?</mjx-container>", re.S)
    return re.sub(
        r"<aside.*?</aside>", lambda notes: formula.sub(r"\1", notes[0]), deck, flags=re.S
    )


def _pages(lecture: Lecture) -> list[Page]:
    return list(dict.fromkeys(one.page for one in lecture.slides if one.page and one.page.kept))


def _body(lecture: Lecture, number: int, cutter: Cutter) -> str:
    book, title = escape(cutter.app.config.html_title), PARSER.renderInline(lecture.title)
    opening = (
        f'<section data-kind="title"><p>{book} · Lecture {number}</p><h1>{title}</h1></section>'
    )
    shown = (one for one in lecture.slides if one.page is None or one.page.kept)
    return "".join([opening, *(_section(one, cutter) for one in shown)])


def _from_pages(lecture: Lecture, cutter: Cutter) -> str:
    """The styles of the formulas that it has taken, and the code of the labs."""
    pages = _pages(lecture)
    styles = (str(style) for page in pages for style in cutter.soup(page).select("article > style"))
    cells = {page.name: live_sources(without_hidden_checks(page.notebook)) for page in pages}
    return "".join([*styles, json_script(cells, "bb-live")])


def publish(app: Sphinx) -> None:
    """Write the decks whose lectures, pages or scripts have changed, and a list of them all."""
    folder, cutter = Path(app.outdir, "slides"), Cutter(app)
    folder.mkdir(exist_ok=True)
    assets = Path(app.outdir, "_static", "book")
    tools = [
        Path(__file__),
        WEB / "slides" / "deck.html",
        *map(assets.joinpath, ("deck.js", "deck.css", "book.css")),
    ]
    version = digest(map(Path.read_bytes, tools))
    template = Template(tools[1].read_text(encoding="utf-8"))
    files, stale = {folder / "index.html"}, []
    for number, lecture in enumerate(lectures(app), 1):
        sources = map(Path.read_bytes, [lecture.path, *map(cutter.file, _pages(lecture))])
        words = [(one.text, one.notes) for one in lecture.slides]  # with pictures and references
        key = digest([f"{version} {number} {words}".encode(), *sources])
        files.add(file := folder / f"{lecture.path.stem}.html")
        if not (file.exists() and key in file.read_text(encoding="utf-8")):
            stale.append((lecture, number, file, key))
    for old in set(folder.iterdir()) - files:
        old.unlink()
    if stale:
        bodies = BETWEEN.join(_body(lecture, number, cutter) for lecture, number, *_ in stale)
        style, _, bodies = typeset(bodies, "../_static/book/fonts", "lectures/").partition(
            "</style>"
        )
        for (lecture, _, file, key), body in zip(
            stale, _with_plain_notes(bodies).split(BETWEEN), strict=True
        ):
            head = f"{style}</style>{_from_pages(lecture, cutter)}"
            parts = {"title": escape(lecture.title), "head": head, "slides": body, "key": key}
            file.write_text(template.substitute(parts, version=version), encoding="utf-8")
    links = (
        f'<li><a href="{quote(one.path.stem)}.html">{escape(one.title)}</a></li>'
        for one in lectures(app)
    )
    index = Template((WEB / "slides" / "index.html").read_text(encoding="utf-8"))
    listing = index.substitute(title=escape(app.config.html_title), links="".join(links))
    (folder / "index.html").write_text(listing, encoding="utf-8")
