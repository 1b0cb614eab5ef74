"""Fine print and optional sections in Sphinx's tree, and their form on the page."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from banditbook.course.book.folds import OPTIONAL, fine_print_title

ENDS_FOLDED = "bb-ends-folded"


class fine_print(nodes.General, nodes.Element):
    """Its first child is an `inline` that holds its title."""


def html(source: str) -> nodes.raw:
    return nodes.raw("", source, format="html")


def optional_sections(tree: nodes.Element) -> list[nodes.section]:
    titles = tree.findall(nodes.title)
    parents = (title.parent for title in titles if title.astext().startswith(OPTIONAL))
    return [parent for parent in parents if isinstance(parent, nodes.section)]


class FinePrint(SphinxDirective):
    required_arguments, final_argument_whitespace, has_content = 1, True, True

    def run(self) -> list[nodes.Node]:
        words, _ = self.state.inline_text(fine_print_title(self.arguments[0]), self.lineno)
        fold = fine_print("", nodes.inline("", "", *words))
        self.state.nested_parse(self.content, self.content_offset, fold)
        return [fold]


def _as_details(node: nodes.Element, kind: str) -> None:
    """Make the node's first child the summary of a fold that holds the others."""
    node.insert(1, html("</summary>"))
    node.insert(0, html(f'<details class="bb-fold {kind}"><summary>'))
    node.append(html("</details>"))


class Folds(SphinxPostTransform):
    """An optional section's fold is inside it, so the section keeps its anchor and its heading."""

    default_priority, formats = 900, ("html",)

    def run(self, **_: Any) -> None:
        for section in optional_sections(self.document):
            _as_details(section, "bb-optional")
            section["classes"].append(ENDS_FOLDED)
        for fold in list(self.document.findall(fine_print)):
            later = fold.parent[fold.parent.index(fold) + 1 :]
            if all(isinstance(node, nodes.Invisible) for node in later):
                fold.parent["classes"].append(ENDS_FOLDED)
            _as_details(fold, "bb-fine-print")
            fold.parent.replace(
                fold, [nodes.target(ids=fold["ids"]), *fold] if fold["ids"] else fold[:]
            )


def setup(app: Sphinx) -> None:
    app.add_directive("fine-print", FinePrint)
    app.add_post_transform(Folds)
