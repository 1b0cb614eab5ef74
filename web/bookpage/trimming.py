"""Cut from an appendix whatever describes only the chapters that an edition leaves out."""

import re
from collections.abc import Iterator
from pathlib import Path

from banditbook.course.book import Book, Page
from banditbook.course.book.myst import Block, outline, parse, walk

NUMBER = r"\d+[ab]?"
MENTION = re.compile(rf"\b[Cc]hapters?\s+({NUMBER}(?:(?:,\s|\s(?:and|to)\s){NUMBER})*)")
#: The last column of a table, where it gives a chapter's number.
COLUMN = re.compile(rf"\| ({NUMBER}) \|$")
#: An entry's lines, and the chapters that it is about.
Entry = tuple[range, set[Page]]


def _sections(blocks: list[Block]) -> Iterator[tuple[int, int]]:
    """Where each section below the page's title starts and stops, among the blocks."""
    heads = [k for k, block in enumerate(blocks) if re.fullmatch(r"h\d", block.kind)]
    for k in heads[1:]:
        yield k, next((j for j in heads if j > k and blocks[j].kind <= blocks[k].kind), len(blocks))


class Trimmer:
    """An entry is a paragraph, a table's row, a list's item, a definition or a glossary's term.

    It is about the chapters that it refers to or names. If there are none, it is about those that
    cite its papers or use its term. It is cut if it is about some chapters, and none is kept.
    """

    def __init__(self, book: Book, folder: Path) -> None:
        self.book, self.folder = book, folder
        self.chapters = [page for page in book.pages + book.others if page.is_chapter]
        self.words = {p: " ".join(text.source for text in p.texts).lower() for p in self.chapters}
        nodes = (node for page in book.pages for text in page.texts for node in text.nodes)
        self.linked_terms = {node.target.lower() for node in nodes if node.name == "term"}

    def _numbered(self, number: str) -> set[Page]:
        return {page for page in self.chapters if re.match(rf"{number}[ab]?\.", page.title)}

    def _using(self, words: list[str]) -> set[Page]:
        return {p for p, text in self.words.items() if any(w in text for w in words)}

    def about(self, entry: str, terms: list[str] | None = None) -> set[Page]:
        nodes = list(walk(parse(entry.strip())))
        cited = (self.book.cited(node, self.folder) for node in nodes)
        pages = {one[0] for one in cited if one} & {*self.chapters}
        named = " ".join(MENTION.findall(entry) + COLUMN.findall(entry))
        for first, last in re.findall(r"(\d+)\sto\s(\d+)", named):
            named += "".join(f" {number}" for number in range(int(first), int(last)))
        pages = pages.union(*map(self._numbered, re.findall(NUMBER, named)))
        papers = [node.target.lower() for node in nodes if node.name.startswith("cite")]
        return pages or self._using(terms or papers)

    def _is_cut(self, pages: set[Page]) -> bool:
        return bool(pages) and pages.isdisjoint(self.book.pages)

    def _entries(self, block: Block, lines: list[str]) -> Iterator[Entry]:
        for span in block.entries:
            terms = lines[span.start].lower().split(", ") if block.kind == "glossary" else None
            is_linked = terms and ", ".join(terms) in self.linked_terms
            entry = "\n".join(lines[k].strip() for k in span)
            yield span, set() if is_linked else self.about(entry, terms)

    def _is_section_cut(self, inside: list[Entry], has_lead: bool, cut: set[int]) -> bool:
        """It goes if only its heading is left. It also goes if its heading or its leading
        paragraph is cut, and no kept chapter has an entry in it."""
        is_bare = all(span.start in cut for span, _ in inside[1:])
        is_led_out = any(span.start in cut for span, _ in inside[: 1 + has_lead])
        return is_bare or (is_led_out and self._is_cut(set().union(*(p for _, p in inside))))

    def trimmed(self, text: str) -> str:
        """The text less the entries that are cut, and the tables and sections that go with them."""
        lines, cut = text.split("\n"), set[int]()
        blocks = list(outline(text))
        entries = [list(self._entries(block, lines)) for block in blocks]
        for block, own in zip(blocks, entries, strict=True):
            gone = [span for span, pages in own if self._is_cut(pages)]
            cut.update(*([block.lines] if len(gone) == len(own) else gone))
        for start, stop in _sections(blocks):
            inside = [one for own in entries[start:stop] for one in own]
            has_lead = stop > start + 1 and blocks[start + 1].kind == "p"
            if self._is_section_cut(inside, has_lead, cut):
                cut.update(range(inside[0][0].start, inside[-1][0].stop))
            else:
                cut.difference_update(inside[0][0])
        return "\n".join(line for k, line in enumerate(lines) if k not in cut)
