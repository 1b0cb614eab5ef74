"""A stretch of Markdown from a source file. Its comments are removed as it is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from .myst import Node, parse, walk

#: Where a comment may begin. It does, unless the parser finds that place to be code.
COMMENT_START = re.compile(r"<!--|^[ \t>]*(?P<percent>%.*)", re.M)


class SourceError(ValueError):
    """A mistake in a source file. The message names the file and the line, and the remedy."""


@dataclass(frozen=True)
class Text:
    source: str
    #: The file, and in a notebook the cell.
    origin: str
    #: The number that each line has there.
    lines: tuple[int, ...]
    tags: tuple[str, ...] = ()
    #: Whether it opens its file, and so may have front matter.
    first: bool = False

    @cached_property
    def blocks(self) -> list[Node]:
        """Its directives, code blocks, equations, headings and targets, at every depth."""
        return list(walk(parse(self.source, False, self.first)))

    @cached_property
    def nodes(self) -> list[Node]:
        """Its blocks, and also its roles, links, code spans and HTML tags."""
        return list(walk(parse(self.source, True, self.first)))

    def error(self, offset: int, message: str) -> SourceError:
        line = self.lines[self.source.count("\n", 0, offset)]
        return SourceError(f"{self.origin}, line {line}: {message}")

    def part(self, start: int, end: int) -> "Text":
        first, last = (self.source.count("\n", 0, offset) for offset in (start, end))
        lines = self.lines[first : last + 1]
        return replace(
            self, source=self.source[start:end], lines=lines, first=self.first and not start
        )

    def without(self, spans: list[tuple[int, int]]) -> "Text":
        """Cut out these spans, which are in order, and each line that a cut leaves blank."""
        source, lines = self.source + "\n", list(self.lines)
        for start, end in reversed(spans):
            first, last = source.count("\n", 0, start), source.count("\n", 0, end)
            before, after = source.rfind("\n", 0, start) + 1, source.index("\n", end) + 1
            if source[before:start].strip() or source[end:after].strip():
                first += 1
            else:
                start, end = before, after
            source = source[:start] + source[end:]
            del lines[first : last + 1]
        return replace(self, source=source[:-1], lines=tuple(lines or self.lines[:1]))

    def outside_code(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that are not in fenced code or a code span. Indenting does not make code."""
        for found in pattern.finditer(self.source):
            at = found.end() - len(found[0].lstrip(" \t>"))
            if not any(n.kind.startswith("code") and n.start <= at < n.end for n in self.nodes):
                yield found


def _comments(text: Text) -> Iterator[tuple[int, int]]:
    """The spans of comments, up to the first of several lines, which may have misled the parser."""
    ends = {node.start: node.end for node in text.blocks if node.kind == "comment"}
    for found in text.outside_code(COMMENT_START):
        if found["percent"]:
            ends[found.start("percent")] = found.end()
        else:
            ends[found.start()] = text.source.find("-->", found.start() + 2) + len("-->")
    done = 0
    for start, end in sorted(ends.items()):
        if start < done:
            continue
        if end <= start + 2 and text.source.startswith("<!--", start):
            raise text.error(start, "this comment is never closed with -->")
        yield start, (done := end)
        if "\n" in text.source[start:end]:
            return


def read_markdown(source: str, origin: str, tags: tuple[str, ...] = (), first: bool = True) -> Text:
    """Remove the comments, and refuse whatever MyST would misread.

    >>> read_markdown("Type `<!--` first<!-- private -->.\\n  % private too", "mine.md").source
    'Type `<!--` first.'
    """
    text = Text(source, origin, tuple(range(1, source.count("\n") + 2)), tags, first)
    while spans := list(_comments(text)):
        text = text.without(spans)
    for outer in text.blocks:
        if outer.problem:
            raise text.error(outer.start, outer.problem)
        for node in outer.children:
            if node.problem.endswith("never closed"):
                raise text.error(
                    node.start,
                    f"{node.problem} inside {{{outer.name}}}. Close that one above this line, or "
                    "give it a longer fence than any inside it",
                )
    return text
