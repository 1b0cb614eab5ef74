"""The pages and lectures that `_toc.yml` keeps, and their text as this edition shows it."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from banditbook.course.book import Book, Page, PublicPage, public, read_page
from banditbook.course.book.contents import lab_link
from banditbook.course.book.lectures import Lecture, read_lecture
from banditbook.course.book.myst import Node, rewrite

from .routes import Route, deck_link, read_routes
from .tools import BuildError, digest
from .trimming import Trimmer

LOG = getLogger(__name__)


class Edition:
    """`files` are the sources of its pages in reading order, by Sphinx's names for them."""

    def __init__(self, root: Path, files: dict[str, Path], solutions: bool = True) -> None:
        self.root, self.solutions = root, solutions
        sources = {name: read_page(path) for name, path in files.items()}
        self.book = Book(sources.values(), next(iter(files.values())).parent, is_edition=True)
        #: What is published of each page.
        self.pages: dict[str, PublicPage] = {k: public(v, solutions) for k, v in sources.items()}
        for page in self.pages.values():  # always, since the lab may be what has changed
            self.book.check_lab_links(page)

    def keeps(self, page: Page | None) -> bool:
        return page in self.book.pages

    def address(self, page: Page) -> str:
        """Where the page is in the site."""
        return page.path.relative_to(self.root).with_suffix(".html").as_posix()

    @cached_property
    def has_glossary(self) -> bool:
        return any(any(page.directives("glossary")) for page in self.pages.values())

    @cached_property
    def lectures(self) -> list[Lecture]:
        """Those whose chapters it keeps, in its order, and then in that of their files' names.

        One that takes nothing from the book follows the file before it.
        """
        place, kept = 0, []
        for path in sorted(self.root.glob("lectures/[!.]*.md")):
            one = read_lecture(path, self.book, self.solutions)
            if one.chapter and not self.keeps(one.chapter):
                LOG.info("%s is left out with %s", path.name, one.chapter.name)
                continue
            place = self.book.pages.index(one.chapter) if one.chapter else place
            kept.append((place, one))
            if lost := {s.page.name for s in one.slides if s.page and not self.keeps(s.page)}:
                LOG.info("%s loses its slides from %s", path.name, ", ".join(sorted(lost)))
        return [one for _, one in sorted(kept, key=itemgetter(0))]

    @cached_property
    def outline(self) -> str:
        """A digest of each page's title, numbered results and citations, which other pages show."""
        parts: list[object] = [*sorted(self.root.glob("*/*.bib"))]
        for name, page in self.pages.items():
            nodes = [node for text in page.texts for node in text.nodes]
            parts += [name, page.title, page.names, [one.title for one in page.numbered.values()]]
            parts.append([node.body for node in nodes if node.name.startswith("cite")])
        return digest(parts)

    @cached_property
    def routes(self) -> list[Route]:
        return read_routes(self.root, self.lectures, self.book)

    @cached_property
    def left_out(self) -> list[Page]:
        return [page for page in self.book.others if page.is_chapter]

    def trimmed(self, page: Page, text: str) -> str:
        """A text of `page`, less what is about chapters left out, if the page asks for that."""
        if self.left_out and any(page.directives("only-this-edition")):
            return Trimmer(self.book, page.path.parent).trimmed(text)
        return text

    def _notice(self) -> str:
        titles = "; ".join(f"*{page.title}*" for page in self.left_out)
        return titles and f"This page describes the full book. This edition leaves out {titles}."

    def _routes(self) -> str:
        none = "Each route needs a chapter that this edition leaves out."
        return "\n\n".join(route.as_myst(self.lectures) for route in self.routes) or none

    def _plan(self) -> str:
        lines = []
        for chapter, group in groupby(enumerate(self.lectures, 1), lambda pair: pair[1].chapter):
            lines.append(f"### {chapter.title if chapter else 'Further lectures'}")
            for number, one in group:
                deck = deck_link(one, "slides")
                lines.append(f"**Lecture {number}: {one.title}** ({deck}).\n{one.summary}")
        return "\n\n".join(lines)

    def adapted(self, node: Node, folder: Path) -> str | None:
        """The MyST that replaces a node of a page in `folder`, or None if the node stays.

        A reference to a page that is left out becomes plain words. The directives
        below become the text that they stand for.
        """
        written: dict[str, Callable[[], str]] = {
            "chapters-left-out": self._notice,
            "only-this-edition": lambda: "",
            "lecture-plan": self._plan,
            "routes": self._routes,
        }
        if node.kind == "directive" and node.name in written:
            return rewrite(written[node.name](), lambda inner: self.adapted(inner, folder))
        if (node.kind, node.name) == ("role", "term") and not self.has_glossary:
            return node.title or node.target
        if link := lab_link(node):
            return None if self.keeps(self.book.page_of_lab(link[1])) else node.title
        if (cited := self.book.cited(node, folder)) and not self.keeps(cited[0]):
            return node.title or (
                cited[1] if node.name == "doc" else f"{cited[1]} of the full book"
            )
        return None


@lru_cache(maxsize=1)
def edition_of(app: Sphinx) -> Edition:
    listed = (app.env.path2doc(name) or name for name in app.config.external_site_map)
    names = [app.config.root_doc, *listed, *sorted(app.env.found_docs)]
    if missing := [name for name in names if name not in app.env.found_docs]:
        raise BuildError(f"_toc.yml lists {missing[0]}, and there is no such page")
    files = {name: Path(app.env.doc2path(name)) for name in names}
    return Edition(Path(app.srcdir), files, not app.config.hide_solutions)
