"""Read a lecturer's own file, and refuse one that would leak a secret or lose a check."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..classroom.chapter import REGISTERS, exercises, is_hidden, prose, set_up, split_check
from ..classroom.statements import Cell
from .files import read_text
from .markup import without_comments

PYTHON_FENCE = re.compile(r"^``` *(?:python3?|py)[ \t]*$", re.M | re.I)
BLOCK = re.compile(
    r"^(:{3,}|`{3,})\{.*?^\1[ \t]*$|^```python\n(?P<code>.*?)^```[ \t]*$", re.M | re.S
)


def read_own(path: Path) -> Any:
    """The file as a notebook, less the comments in its text. Raises ValueError, with the remedy."""
    text = read_text(path)
    notebook = nbformat.reads(text, as_version=4) if path.suffix == ".ipynb" else _cells(text)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = PYTHON_FENCE.sub("```python", without_comments(cell.source))
    _vet(notebook)
    return notebook


def private_code(notebook: Any) -> list[Any]:
    """The cells of code that students never get: all but the set-up and the starters."""
    public, code = set_up(notebook), [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in code if cell.source not in public and not split_check(cell.source)[1]]


def without_private_code(notebook: Any) -> Any:
    private = private_code(notebook)
    return new_notebook(cells=[cell for cell in notebook.cells if cell not in private])


def _cells(text: str) -> Any:
    """In Markdown, each Python block that is not inside a directive is a cell."""
    text, cells, start = PYTHON_FENCE.sub("```python", without_comments(text)), [], 0
    for found in BLOCK.finditer(text):
        if found["code"] is not None:
            cells += [new_markdown_cell(text[start : found.start()]), new_code_cell(found["code"])]
            start = found.end()
    return new_notebook(cells=[*cells, new_markdown_cell(text[start:])])


def _checks(source: str) -> Iterator[tuple[ast.expr, bool]]:
    """The label of each check that the code registers, and whether it may be a hidden one."""
    for node in (node for one in Cell(source).statements for node in ast.walk(one.node)):
        if isinstance(node, ast.Call) and re.fullmatch(r"(\w+\.)*exercise", ast.unparse(node.func)):
            given = dict(zip(("name", "without", "hidden"), node.args, strict=False))
            given |= {str(one.arg): one.value for one in node.keywords}
            if "name" in given:
                yield given["name"], "hidden" in given and ast.unparse(given["hidden"]) != "False"


def _vet(notebook: Any) -> None:
    found = exercises(notebook)
    if not found:
        raise ValueError("there is no ::::{exercise} with a :label: on its next line")
    for one in found.values():
        if re.search(r"[:`~]{3,} *\{solution", one.statement):
            raise ValueError(
                f"students would see the solution that stands inside the statement of {one.name}. "
                "Close the exercise before it, with as many colons as opened it"
            )
    if stray := REGISTERS.search(prose(notebook)):
        raise ValueError(
            f"{stray[0].strip().splitlines()[0]} stands in text, where it is never run. Give it a "
            "cell, or an unindented ```python block outside every directive"
        )
    proofs = [one.name for one in found.values() if not one.answer]
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for label, hidden in _checks(cell.source):
            name = ast.unparse(label)
            if hidden and (not is_hidden(cell) or split_check(cell.source)[1]):
                raise ValueError(
                    f"students would see the hidden check of {name}. Write hidden=True, "
                    "in a cell of its own with no starter code"
                )
            # A public check under an unknown label is found when its exercise is rehearsed.
            meant = label.value if isinstance(label, ast.Constant) else None
            if meant in proofs or (meant and hidden and meant not in found):
                raise ValueError(
                    f"the check of {name} would never run: no exercise of this file has that label "
                    f"and starter code that ends with check({name}, ...)"
                )
