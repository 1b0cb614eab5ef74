"""Folds and notes on paper: small type, a starred section, and a footnote."""

from typing import Any

from docutils import nodes

from ..folds import fine_print, optional_sections
from ..questions import run_in
from .latex import ForPaper, tex


def _titled(title: Any, body: list[Any]) -> list[Any]:
    if not title.astext():
        return body
    stop = " " if title.astext().endswith((".", "?", "!")) else ". "
    opening = [nodes.strong("", "", *title.children, nodes.Text(stop))]
    is_statement = body[0].astext().startswith("\\begin")
    alone = nodes.paragraph("", "", *opening, tex(r"\bbkeepwithnext"))
    return [alone, *body] if is_statement else run_in(opening, body)


def _small(blocks: list[Any]) -> list[Any]:
    return [tex(r"\begin{bbsmall}"), *blocks, tex(r"\end{bbsmall}")]


def _after_first_sentence(paragraph: Any, note: nodes.Node) -> None:
    """The book has a sentence on each line. The paragraph's end may lead into a formula."""
    for k, child in enumerate(paragraph.children):
        if child.astext() == "\n" and paragraph[k - 1].astext().endswith((".", "?", "!")):
            return paragraph.insert(k, note)
    paragraph.append(note)


class Asides(ForPaper):
    default_priority = 21  # statements are LaTeX by now

    def run(self, **_: Any) -> None:
        for section in optional_sections(self.document):
            section.next_node(nodes.title).insert(0, nodes.Text("* "))
        for note in list(self.document.findall(nodes.sidebar)):
            if "margin" in note["classes"]:
                self._note(note)
        for fold in list(self.document.findall(fine_print)):
            fold.parent.replace(fold, _small(_titled(fold[0], fold[1:])))

    @staticmethod
    def _note(note: Any) -> None:
        """A note of one paragraph is a footnote to the paragraph below it. Others stay in place."""
        blocks, below = _titled(note[0], note[1:]), note.next_node(descend=False, siblings=True)
        if len(blocks) == 1 and all(isinstance(one, nodes.paragraph) for one in [*blocks, below]):
            words = tex(r"\footnote{"), *blocks[0].children, tex("}")
            _after_first_sentence(below, nodes.inline("", "", *words))
            note.parent.remove(note)
        else:
            note.parent.replace(note, _small(blocks))
