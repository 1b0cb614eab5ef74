"""Theorems, proofs, equations and exercises, as LaTeX sets them. Solutions go to the back."""

from typing import Any

from docutils import nodes
from sphinx import addnodes

from .latex import ForPaper, indexed, tex

SLANTED = {"theorem", "lemma", "corollary", "proposition", "conjecture"}
#: The index lists these by their titles.
INDEXED = {"algorithm", "definition", "lemma", "theorem"}


def _flat(node: Any) -> list[Any]:
    return [
        part
        for child in node.children
        for part in (child.children if isinstance(child, nodes.section) else [child])
    ]


def _taken_starter(exercise: Any) -> list[Any]:
    """Remove and return the starter code that follows an exercise, if one does."""
    later = exercise.parent[exercise.parent.index(exercise) + 1 :]
    cell = next((node for node in later if not isinstance(node, nodes.raw | nodes.target)), None)
    if cell is None or "starter" not in cell:
        return []
    exercise.parent.remove(cell)
    cell["in_exercise"] = True
    return [cell]


def environment(name: str, head: list[Any], body: list[Any], tail: str = "") -> list[Any]:
    """The heading and the closing mark run on with the text, so they go inside its paragraphs."""
    if not (body and isinstance(body[0], nodes.paragraph)):
        body.insert(0, nodes.paragraph("", "", tex(r"\leavevmode")))
    body[0].insert(0, nodes.inline("", "", tex(rf"\begin{{{name}}}"), *head))
    closing = tex(rf"{tail}\end{{{name}}}")
    if not isinstance(body[-1], nodes.paragraph):
        return [*body, closing]
    body[-1] += closing
    return body


class Statements(ForPaper):
    default_priority = 19  # before sphinx-exercise writes its own titles

    def run(self, **_: Any) -> None:
        solutions: list[nodes.Node] = []
        for node in reversed(list(self.document.findall(nodes.Element))):
            kind, page = type(node).__name__, self.page_of(node)
            if kind == "solution_node":  # its links are still those of its own page
                solutions.insert(
                    0, addnodes.start_of_file("", *self._solution(node, page), docname=page)
                )
                node.parent.remove(node)
            elif new := self._set(node, kind, page):
                node.parent.replace(node, new)
        self.document["solutions"] = solutions

    def _set(self, node: Any, kind: str, page: str) -> list[Any]:
        if kind == "math_block":
            return [self._formula(node, page)]
        if kind == "proof_node":
            body = list(node[0].children)
            body[0][0] = nodes.Text(body[0][0].astext().removeprefix("Proof. "))
            return environment("proof", [], body)
        if "realtype" in node:
            title, *body = _flat(node)
            style = "bbslanted" if node["realtype"] in SLANTED else "bbupright"
            style = "bbalgorithm" if node["realtype"] == "algorithm" else style
            return environment(
                style, self._head(node, page, node["realtype"], title.children), body
            )
        if kind == "exercise_enumerable_node":
            title, *body = _flat(node)
            named = (
                [nodes.Text(" ("), *title[1].children, nodes.Text(")")] if len(title) > 1 else []
            )
            head = self._head(node, page, "exercise", named)
            if starter := _taken_starter(node):
                head.append(tex(r"\bbwithstarter{}"))
                body += starter
            return environment("bbupright", head, body, rf"\bbsolutionpage{{{node['label']}}}")
        if kind == "admonition" and [type(part) for part in node[:2]] == [
            nodes.title,
            nodes.paragraph,
        ]:
            node[1].insert(0, nodes.emphasis("", f"{node[0].astext()}. "))
            return list(node.children[1:])
        return []

    def _head(self, node: Any, page: str, kind: str, title: list[Any]) -> list[Any]:
        label = node["label"]
        name = f"{kind.title()}~{self.number(page, kind, label)}"
        words = "".join(part.astext() for part in title).strip().removeprefix("(").removesuffix(")")
        plain = words and all(isinstance(part, nodes.Text) for part in title)
        entry = [indexed(f"{kind}s", words)] if plain and kind in INDEXED else []
        if entry and kind == "algorithm":  # a reader looks for it under its own name
            entry.append(indexed(words))
        marker = tex(rf"}}\phantomsection\label{{{page}:{label}}}")
        return [tex(f"{{{name}}}{{"), *title, marker, *entry]

    def _solution(self, node: Any, page: str) -> list[Any]:
        label = node["target_label"]
        name = f"Exercise~{self.number(page, 'exercise', label)}"
        head = rf"{{{name}}}{{ (p.~\pageref{{{page}:{label}}})}}"
        head += rf"\phantomsection\label{{solution:{label}}}"
        return environment("bbupright", [tex(head)], _flat(node)[1:])

    def _formula(self, node: Any, page: str) -> nodes.Node:
        """A display is part of the paragraph before it, and has the site's number."""
        source, tag = " ".join(node.astext().split()), ""
        if label := node.get("label"):
            number = self.number(page, "displaymath", nodes.make_id(f"equation-{label}"))
            tag = rf"\tag{{{number}}}\label{{equation:{page}:{label}}}"
        return nodes.inline("", "", tex(rf"\bbdisplay{{{source}}}{{{tag}}}"), classes=["display"])
