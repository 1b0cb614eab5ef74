"""Questions on paper: numbered in the text, with their answers at the back."""

from typing import Any

from docutils import nodes
from sphinx import addnodes

from ..questions import question, run_in
from .latex import ForPaper, tex
from .statements import environment


def _statement(node: Any, label: str) -> list[Any]:
    (text, options, _), one = node.children, node["parsed"]
    body = text[:]
    if one.tolerance and isinstance(body[-1], nodes.paragraph):
        body[-1] += nodes.Text(f" {one.tolerance}")
    elif one.tolerance:
        body.append(nodes.paragraph("", one.tolerance))
    if len(options):
        items = [
            nodes.list_item(
                "", *(each if one.kind == "order" else [nodes.paragraph("", "", *each)])
            )
            for each in options
        ]
        body.append(
            nodes.enumerated_list("", *items, enumtype="upperalpha", prefix="(", suffix=")")
        )
    head = tex(rf"{{{node['name']}}}{{}}\phantomsection\label{{{label}}}")
    return environment("bbupright", [head], body, rf"\bbanswerpage{{{one.label}}}")


def _answer(node: Any, label: str) -> list[Any]:
    """The right answer with its reply, and then each likely wrong answer with its own."""
    (name, said), *wrong = node[2].children
    stop = nodes.Text(" " if name.astext().endswith(".") else ". ")
    body = run_in([tex(r"{\bfseries\boldmath "), *name, stop, tex("}")], said[:])
    for name, said in wrong:
        if len(name):
            body += run_in([nodes.emphasis("", "Not "), *name, nodes.Text(": ")], said[:])
    head = rf"{{{node['name']}}}{{ (p.~\pageref{{{label}}})}}"
    head += rf"\phantomsection\label{{answer:{node['parsed'].label}}}"
    return environment("bbupright", [tex(head)], body)


class Questions(ForPaper):
    default_priority = 20  # their formulas and references are LaTeX by now

    def run(self, **_: Any) -> None:
        self.document["answers"] = []
        for node in list(self.document.findall(question)):
            page = self.page_of(node)
            label = f"{page}:{node['parsed'].label}"
            # The answer's links are still those of its own page.
            self.document["answers"] += [
                addnodes.start_of_file("", *_answer(node, label), docname=page)
            ]
            node.parent.replace(node, _statement(node, label))
