"""Show the library's real source in a chapter, so that the book never retypes it."""

from __future__ import annotations

import ast
import inspect
from typing import Any

#: The methods that define a learner's algorithm. Its others do tuning, validation and bounds.
ESSENTIAL = ("start", "act", "update")
#: A learner's attributes that serve the charts and the runner, and are no part of its algorithm.
BOOKKEEPING = ("colour", "per_run", "baseline", "round_cost")


def excerpt(thing: Any, methods: tuple[str, ...] = ESSENTIAL) -> str:
    """The source of a function or class, without docstrings, its colour, or other methods."""
    source = inspect.getsource(thing)
    lines, tree = source.splitlines(), ast.parse(source).body[0]
    assert isinstance(tree, ast.ClassDef | ast.FunctionDef)
    hidden: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            # An abstract method has no other body.
            hidden |= _span(node.body[0]) if len(node.body) > 1 else set()
    if isinstance(tree, ast.ClassDef):
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name not in methods:
                hidden |= _span(node)
            elif isinstance(node, ast.Assign):
                assigned = _assigned(node, source)
                shown = {name: value for name, value in assigned if name not in BOOKKEEPING}
                if len(shown) < len(assigned):
                    hidden |= _span(node) - ({node.lineno} if shown else set())
                    line = f"{', '.join(shown)} = {', '.join(shown.values())}"
                    lines[node.lineno - 1] = " " * node.col_offset + line
    kept: list[str] = []
    for number, line in enumerate(lines, 1):
        after_header = bool(kept) and (not kept[-1] or kept[-1].endswith(":"))
        if number not in hidden and (line or not after_header):
            kept.append(line)
    return "\n".join(kept).rstrip()


def _assigned(node: ast.Assign, source: str) -> list[tuple[str, str]]:
    """The text of each name and of its value, in an assignment such as `a, b = 1, 2`."""
    names, values = node.targets[:1], [node.value]
    if isinstance(names[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        names, values = names[0].elts, node.value.elts
    texts = (ast.get_source_segment(source, value) or "" for value in values)
    return list(zip(map(ast.unparse, names), texts, strict=False))


def _span(node: ast.stmt) -> set[int]:
    first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
    return set(range(first, (node.end_lineno or first) + 1))


def show_source(*things: Any, methods: tuple[str, ...] = ESSENTIAL) -> None:
    """Display the source of functions or classes in a notebook, as highlighted code.

    Docstrings are left out, and so is a learner's `colour`. For example, `show_source(bb.Exp3)`
    shows the three methods that make up Exp3.

    Parameters
    ----------
    *things : function or class
        What to show, in order. Each must be defined at the top level of a module.
    methods : tuple of str, default ("start", "act", "update")
        The methods to show of each class. Its other methods are left out.

    Returns
    -------
    None
        The code is displayed as the cell's output.
    """
    from IPython.display import Markdown, display

    code = "\n\n\n".join(excerpt(thing, methods) for thing in things)
    display(Markdown(f"```python\n{code}\n```"))
