"""Paper cannot be clicked, so each reference gets a number and a page."""

from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes

from banditbook.course.book import prefix_of

from .latex import ForPaper, tex


def in_brackets(link: nodes.reference) -> bool:
    """Whether the words before the link leave a bracket open, so that its page needs none."""
    earlier = takewhile(lambda one: one is not link, link.parent.children)
    words = "".join(one for one in earlier if isinstance(one, nodes.Text))
    return words.count("(") > words.count(")")


class References(ForPaper):
    default_priority = 18  # they are resolved by now

    def run(self, **_: Any) -> None:
        self.numbered = {
            label: (page, f"{kind.title()}\N{NO-BREAK SPACE}{self.number(page, kind, label)}")
            for page, kinds in self.env.toc_fignumbers.items()
            for kind, labels in kinds.items()
            for label in labels
        }
        for link in list(self.document.findall(nodes.reference)):
            address = link.get("refuri") or f"%{self.page_of(link)}#{link.get('refid')}"
            page, anchor = address.partition("#")[::2]
            if anchor.startswith("lab-") and link.astext() != "Live figure.":
                self._to_lab(
                    link,
                    str(PurePosixPath(self.page_of(link)).with_name(page).with_suffix("")),
                    anchor,
                )
            elif page.startswith("%"):
                self._within(link, page[1:], anchor)

    def _to_lab(self, link: nodes.reference, page: str, anchor: str) -> None:
        if self.is_printed(page):
            link.replace_self([*link.children, tex(rf" \bbseefigure{{{anchor[4:]}}}")])
        else:
            link["refuri"] = self.on_the_site(page, anchor)

    def _within(self, link: nodes.reference, page: str, anchor: str) -> None:
        words, form = list(link.children), "within" if in_brackets(link) else ""
        if not self.is_printed(page):
            link.replace_self(
                nodes.reference("", "", *words, refuri=self.on_the_site(page, anchor))
            )
        elif anchor.startswith("term-"):  # the glossary is alphabetical, so it needs no page
            link.replace_self([nodes.emphasis("", link.astext())])
        elif anchor in self.numbered:
            page, name = self.numbered[anchor]
            if link.astext().split() == name.split() or "%s" in link.get("title", ""):
                link.replace_self(tex(rf"\bbsee{form}{{{page}:{anchor}}}{{{name}}}"))
            else:
                link.replace_self([*words, tex(rf" \bbseealso{{{page}:{anchor}}}{{{name}}}")])
        elif anchor or not prefix_of(PurePosixPath(page).name)[0].isdigit():
            label = f"{page}:{anchor or ':doc'}"
            link.parent.insert(link.parent.index(link) + 1, tex(rf"\bbonpage{form}{{{label}}}"))
