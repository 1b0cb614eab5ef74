"""The printer's small marks: apostrophes, minus signs, and spaces at which no line may end."""

import re
from typing import Any

from docutils import nodes

from .latex import ForPaper

VERBATIM = nodes.raw, nodes.literal, nodes.FixedTextElement, nodes.math
MARKS = {
    r"(?<=\w)'": "\N{RIGHT SINGLE QUOTATION MARK}",
    r"(?<![^\s(])-(?=\d)": "\N{MINUS SIGN}",
    r" = ": "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}",
    r"\b([Cc]hapter|seed) (?=\d)": "\\1\N{NO-BREAK SPACE}",
}


def typeset(words: str) -> str:
    for typed, printed in MARKS.items():
        words = re.sub(typed, printed, words)
    return words


def _is_prose(node: Any) -> bool:
    return node is None or (not isinstance(node, VERBATIM) and _is_prose(node.parent))


class Typography(ForPaper):
    default_priority = 40  # links, captions and computed numbers are all text by now

    def run(self, **_: Any) -> None:
        for element in self.document.findall(nodes.TextElement):
            if _is_prose(element):
                for k, child in enumerate(element.children):
                    if isinstance(child, nodes.Text):
                        element[k] = nodes.Text(typeset(str(child)))
