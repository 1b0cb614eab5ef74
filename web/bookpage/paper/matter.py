"""The book as a whole: chapters' numbers, paragraphs and tables, and the matter at the back."""

import re
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes

from banditbook.course.book import prefix_of

from .latex import ForPaper, indexed, tex
from .tables import lay_out

#: A result that is known by someone's name.
NAMED = re.compile(r"[A-Z]\w+\N{RIGHT SINGLE QUOTATION MARK}s (?:inequality|lemma|theorem)")
#: A listing of up to this many lines is kept on one page. A longer one starts with half as many.
SHORT = 14


def _page_called(name: str, pages: dict[str, Any]) -> Any:
    return next((page for path, page in pages.items() if path.endswith(f"/{name}")), None)


class Matter(ForPaper):
    default_priority = 30

    def run(self, **_: Any) -> None:
        pages = {page["docname"]: page for page in self.document.findall(addnodes.start_of_file)}
        chapters = {name: page for name, page in pages.items() if self._number(name)}
        for section in self.document.next_node(nodes.section).children[:]:
            if isinstance(section, nodes.section):  # the front page's would count as chapters
                heading = nodes.paragraph("", "", tex(r"\section*{"), *section[0], tex("}"))
                section.parent.replace(section, [heading, *section[1:]])
        for name, page in pages.items():
            self._open(page, self._number(name))
        self._back(pages)
        glossary = _page_called("glossary", pages)
        entries = list(glossary.findall(nodes.term)) if glossary else []
        for entry in entries:  # Sphinx would index each entry again, under a key of its own
            entry[:] = [part for part in entry if not isinstance(part, addnodes.index)]
        terms = [term for entry in entries for term in entry.astext().split(", ")]
        for page in chapters.values():
            self._index_terms(page, terms)
        if mathematics := _page_called("mathematics", pages):
            self._index_topics(mathematics)
        for listing in list(self.document.findall(nodes.literal_block)):
            if "in_exercise" in listing:
                continue
            lines = len(listing.astext().splitlines())
            room = tex(rf"\bbroomforcode{{{lines if lines <= SHORT else SHORT // 2}}}")
            listing.parent.insert(listing.parent.index(listing), room)
        for table in list(self.document.findall(nodes.table)):
            lay_out(table, long=not self._number(self.page_of(table)))
        for display in list(self.document.findall(nodes.inline)):
            if display["classes"] == ["display"]:
                self._join(display)

    @staticmethod
    def _number(page: str) -> str:
        prefix = prefix_of(PurePosixPath(page).name)
        return prefix if prefix[0].isdigit() else ""

    @staticmethod
    def _open(page: nodes.Element, number: str) -> None:
        """A chapter keeps its number, which LaTeX would count for itself. Other pages have none."""
        title = page.next_node(nodes.title)
        if number:
            title[0] = nodes.Text(title[0].astext().removeprefix(f"{number}. "))
        page.insert(0, tex(rf"\bbchapter{{{number}}}" if number else r"\bbunnumbered"))

    def _back(self, pages: dict[str, Any]) -> None:
        for citation in list(self.document.findall(nodes.citation)):
            target = rf"\bbcitation{{cite.{citation['docname']}:{citation['ids'][0]}}}"
            citation[1].insert(0, tex(target))
            citation.parent.replace(citation, citation[1])
        back: list[nodes.Node] = []
        for key, title in {"answers": "Answers to the questions", "solutions": "Solutions"}.items():
            if entries := self.document.attributes.pop(key, []):
                back += [tex(rf"\bbunnumbered\chapter{{{title}}}")]
                for name, group in groupby(entries, lambda entry: entry["docname"]):
                    back += [self._heading_for(name, pages), *group]
        if back:
            following = _page_called("bibliography", pages)
            last = following or list(pages.values())[-1]
            place = last.parent.index(last) + (following is None)
            for k, node in enumerate(back):
                last.parent.insert(place + k, node)

    def _heading_for(self, name: str, pages: dict[str, Any]) -> nodes.paragraph:
        """The heading over one page's answers or solutions."""
        title = pages[name].next_node(nodes.title).astext() if name in pages else "Introduction"
        words = f"Chapter {self._number(name)}: {title}" if self._number(name) else title
        return nodes.paragraph("", "", tex(r"\bbpartof{"), nodes.Text(words), tex("}"))

    @staticmethod
    def _index_topics(page: nodes.Element) -> None:
        """Index a page's sections, and the results that it names."""
        for title in list(page.findall(nodes.title))[1:]:
            title.parent.insert(1, indexed(title.astext()))
        for paragraph in page.findall(nodes.paragraph):
            paragraph.extend(map(indexed, NAMED.findall(paragraph.astext())))

    @staticmethod
    def _index_terms(page: nodes.Element, terms: list[str]) -> None:
        """A term is indexed where it is stressed or names a section, as the glossary spells it."""
        spelt = {term.lower(): term for term in terms}
        for entry in list(page.findall(nodes.raw)):
            if name := spelt.get(entry.get("indexed", "").lower()):
                entry.parent.replace(entry, indexed(name))
        marked = [*page.findall(nodes.emphasis), *page.findall(nodes.title)]
        for term in terms:
            used = re.compile(rf"(?<![\w-]){re.escape(term)}(?:(?<!s)s)?(?![\w-])", re.I).search
            for node in marked:
                if used(node.astext()) and len(term) > len(node.astext()) / 3:
                    node.parent.insert(node.parent.index(node) + 1, indexed(term))

    @staticmethod
    def _join(display: nodes.inline) -> None:
        """Make a display part of the paragraphs on both sides, as it is in LaTeX."""
        parent, k = display.parent, display.parent.index(display)
        if k and isinstance(parent[k - 1], nodes.target):  # the display has its label already
            del parent[k := k - 1]
        if not (k and isinstance(parent[k - 1], nodes.paragraph)):
            parent[k] = nodes.paragraph("", "", display)
            return
        before = parent[k - 1]
        before += parent.pop(k)
        after = parent[k] if k < len(parent) else None
        if isinstance(after, nodes.paragraph) and not after.astext().startswith(
            ("\\bb", "\\begin")
        ):
            before.extend(parent.pop(k).children)
        elif isinstance(after, nodes.raw) and after.astext() == r"\end{proof}":
            # The square stands on the formula's baseline, which must be that of its last line.
            formula = re.sub(r"\\begin\{aligned\}(?!\[)", r"\g<0>[b]", display.astext(), count=1)
            display[0] = tex(formula.removesuffix("}") + r"\qedhere}")
            before += parent.pop(k)
