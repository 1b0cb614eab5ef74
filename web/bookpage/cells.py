"""Turn a page into the source that Sphinx reads: with outputs, editors and the script's data."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from banditbook.course.book import CodeCell, PublicPage, TextCell
from banditbook.course.book.myst import Node, rewrite
from banditbook.course.book.questions import is_question, read_question
from banditbook.course.handouts.catalogue import entry
from banditbook.course.handouts.cells import NotebookCell
from banditbook.course.handouts.notebook_format import notebook, notebook_cell
from banditbook.labs.page import json_script
from banditbook.tables.files import LARGEST_MB

from .edition import Edition
from .outputs import Outputs, is_editor
from .tools import TEMPLATES

SET_UP_PROMPTS = {
    f"code_prompt_{verb.lower()}": f"{verb} the set-up code" for verb in ("Show", "Hide")
}


def _raw(html: str) -> NotebookCell:
    """A cell that puts this HTML into the page. On one line, nothing in it can close the fence."""
    return notebook_cell("markdown", f"```{{raw}} html\n{html.replace(chr(10), '&#10;')}\n```")


def _part(name: str, *arguments: Any) -> NotebookCell:
    """One of the macros in the template `parts.html`, as a cell."""
    return _raw(str(getattr(TEMPLATES.get_template("parts.html").module, name)(*arguments)))


def _editor(cell: CodeCell) -> NotebookCell:
    if cell.answers:
        [(label, answer)] = cell.answers.items()
        return _part("editor", cell.starter, {"exercise": label, "answer": answer})
    data: dict[str, Any] = {"playground": cell.playground}
    data |= {"upload": LARGEST_MB} if "upload" in cell.tags else {}
    data |= {"holds": "log"} if "log" in cell.tags else {}
    data |= {"entry": "tournament"} if "entry" in cell.tags else {}
    return _part("editor", cell.source, data)


def _code(cell: CodeCell, outputs: list[Any]) -> list[NotebookCell]:
    """A lab's code is folded below its figure, where the page's script makes an editor of it."""
    is_figure = any("banditbook" in one.get("metadata", ()) for one in outputs)
    tags = [*cell.tags, *["remove-input"] * bool(cell.lab), *["lab"] * is_figure]
    prompts = {"mystnb": SET_UP_PROMPTS} if {"live", "hide-input"} <= {*tags} else {}
    bare = [
        one | {"metadata": {}} if "banditbook" in one.get("metadata", ()) else one
        for one in outputs
    ]
    shown = notebook_cell("code", cell.source, tags=tags, **prompts) | {"outputs": bare}
    return [shown, _part("lab_code", cell.lab, cell.source)] if cell.lab else [shown]


def _escaped(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def prose(
    page: PublicPage,
    index: int,
    edition: Edition,
    outputs: Outputs,
    literal: Callable[[str], str] = _escaped,
) -> str:
    """A cell's MyST as this edition shows it, with the values that it quotes made `literal`."""

    def change(node: Node) -> str | None:
        if (node.kind, node.name) == ("role", "eval") and outputs.steps:
            return literal(outputs.quoted(index, node.body))
        return edition.adapted(node, page.path.parent)

    cell = page.cells[index]
    assert isinstance(cell, TextCell)
    shown = replace(cell, source=rewrite(edition.trimmed(page, cell.source), change))
    for node in filter(is_question, shown.blocks):
        read_question(shown, node)  # only now can the values that it quotes be checked
    return shown.source


def _cells(page: PublicPage, edition: Edition, outputs: Outputs) -> list[NotebookCell]:
    """Each written answer gets a box below its statement, or below its code if it has any."""
    cells: list[NotebookCell] = []
    exercises, end = page.exercises, 0
    for index, cell in enumerate(page.cells):
        if isinstance(cell, TextCell):
            text = prose(page, index, edition, outputs)
            cells.append(notebook_cell("markdown", text, tags=list(cell.tags)))
            stated = [node.target for node in cell.blocks if node.name == "exercise"]
            labels = [one for one in stated if one in exercises and not exercises[one].answer]
            is_answer = bool(labels) or any(node.name == "solution" for node in cell.blocks)
        else:
            cells += [_editor(cell)] if is_editor(cell) else _code(cell, outputs.of_cell(index))
            cells += [_part("not_run", cell.lab)] if cell.lab and outputs.results is None else []
            labels, is_answer = list(cell.answers), bool(cell.answers)
        cells += [_part("writing", label) for label in labels if exercises[label].written]
        end = len(cells) if is_answer else end
    if end:
        cells.insert(end, _part("hand_in"))
    if page.live or exercises:
        # A lab's code is in the page already, as its listing.
        listed = {cell.source: {"lab": name} for name, cell in page.labs.items()}
        data: dict[str, Any] = {"cells": [listed.get(one, one) for one in page.live]}
        data |= {"source": entry(page, edition.book, exercises, texts=False)} if exercises else {}
        cells.append(_raw(json_script(data, "bb-live")))
    return cells


def for_sphinx(page: PublicPage, edition: Edition, outputs: Outputs, title: str | None) -> str:
    """The page in its own file's format. A `title` replaces its first heading."""
    cells = _cells(page, edition, outputs)
    if title and cells:
        cells[0]["source"] = re.sub(r"\A# .*", lambda _: f"# {title}", cells[0]["source"])
    if page.path.suffix == ".ipynb":
        return json.dumps(notebook(cells))
    # Nothing in a Markdown file is run, and its set-up is in the page's data.
    return "\n\n".join(one["source"] for one in cells if one["cell_type"] == "markdown")


def for_download(page: PublicPage) -> str:
    """The page in its own file's format, as readers may download it."""
    if page.path.suffix == ".ipynb":
        kinds = {TextCell: "markdown", CodeCell: "code"}
        cells = [notebook_cell(kinds[type(c)], c.source, tags=list(c.tags)) for c in page.cells]
        return json.dumps(notebook(cells), indent=1, ensure_ascii=False)
    parts = (
        c.source if isinstance(c, TextCell) else f"```python\n{c.source}```" for c in page.cells
    )
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"
