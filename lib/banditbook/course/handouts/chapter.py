"""A whole page of the book as a reader's notebook, in plain Markdown and with its figures."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from ...classroom.slicing import PREFERENCES, Slicer
from ...classroom.statements import Statement
from ..book import CodeCell, PublicPage, TextCell
from ..book.folds import is_optional
from ..book.myst import parse
from ..book.page import PRELUDE
from ..book.questions import is_question
from . import cells
from .cells import NotebookCell
from .links import Links
from .notebook_format import FORMAT, as_json, notebook_cell
from .to_markdown import anchor, fold, to_markdown

Outputs = list[dict[str, Any]]
HOW_TO_USE = """\
{installing} Choose *Run All*, and each lab gets its controls. Its code is in the folded cell above
it. When you save, the notebook keeps each lab's last picture and settings.

For a report, call a lab by its name, with any settings as keywords. `{lab}().figure()` is its
matplotlib figure, and `{lab}().tidy()` holds its numbers, as columns for pandas."""
#: nbconvert's HTML shows every cell's code. This style folds it there, until it is clicked.
FOLDING = """<style>.celltag_folded .jp-Cell-inputWrapper:not(:focus-within) pre \
{ max-height: 1.15em; overflow: hidden; cursor: pointer }</style>"""
UPLOAD = """\
from banditbook.data import EXAMPLE_FILE

FILE, CHOICES = EXAMPLE_FILE, {}  # put your own file's path, and any keywords of read_losses, here

"""
UPLOAD_LOG = """\
# FILE is a simulated log. For your own, write FILE = "its path" here.
"""
INSTALL_IF_MISSING = """\
import importlib.util
if not importlib.util.find_spec("{name}"):
    %pip install --quiet {name}"""


def _display(data: dict[str, str], **metadata: Any) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def _shown(outputs: Outputs) -> Iterator[dict[str, Any]]:
    """The outputs as any viewer can show them. A lab becomes its words and its picture or view."""
    for one in outputs:
        if still := one.get("metadata", {}).get("banditbook"):
            picture = {"image/png": still["png"], "text/plain": still["alt"]}
            size = {"image/png": {"width": still["width"], "alt": still["alt"]}}
            if still["heading"]:
                yield _display({"text/html": still["heading"]})
            view = still["view"]
            yield _display({"text/html": view}) if view else _display(picture, **size)
            yield _display({"text/html": still["words"]})
        else:
            yield one | ({"execution_count": None} if "execution_count" in one else {})


def _is_off_the_page(cell: CodeCell) -> bool:
    """Whether only the book's build uses the code: to assert, quote or list something."""
    return bool({"remove-input", "remove-cell"} & {*cell.tags}) and not cell.is_live


def _needed(page: PublicPage) -> list[Statement]:
    """The statements of off-the-page cells that the reader's own cells depend on."""
    needed: list[Statement] = []
    before: list[Statement] = []
    for cell in page.code:
        statements = cell.cell.statements
        if not (cell.is_live or cell.answers or _is_off_the_page(cell)):
            names = {name for one in statements for name in one.reads | one.reads_when_called}
            needed += Slicer(before, len(before), {}, PREFERENCES[-1]).of(names)
        before += [one for one in statements if not isinstance(one.node, ast.Assert)]
    return needed


def _code(cell: CodeCell, outputs: Outputs, needed: list[Statement]) -> Iterator[NotebookCell]:
    for name in (tag.removeprefix("needs:") for tag in cell.tags if tag.startswith("needs:")):
        yield cells.folded(INSTALL_IF_MISSING.format(name=name), f"Install {name}")
    shown = [] if {"remove-output", "remove-cell"} & {*cell.tags} else list(_shown(outputs))
    if _is_off_the_page(cell):
        listings = [one.get("data", {}).get("text/markdown") for one in shown]
        statements = cell.cell.statements
        kept = [one for one in statements if not isinstance(one.node, ast.Assert)]
        if all(listings):  # a listing of the library's code is part of the text
            kept, shown = [one for one in kept if any(one is other for other in needed)], []
            yield from map(cells.text, listings)
        if kept:
            code = "\n".join(one.text for one in kept)
            yield cells.folded(code, "A computation that the text uses") | {"outputs": shown}
    elif cell.lab:
        yield cells.lab(cell.lab, cell.source) | {"outputs": shown}
    elif {"hide-input", "remove-input", "remove-cell"} & {*cell.tags}:
        code = cells.with_short_imports(cell.python)
        made = cells.set_up(code) if cell.is_live else cells.folded(code, "Code")
        yield made | {"outputs": shown}
    elif not cell.answers:  # an answer's cell comes with its exercise
        opening = UPLOAD_LOG if "log" in cell.tags else UPLOAD
        code = f"{opening}{cell.source}" if "upload" in cell.tags else cell.source
        yield notebook_cell("code", code, tags=list(cell.tags)) | {"outputs": shown}


def _ending(page: PublicPage, index: int, links: Links) -> str:
    """What follows a cell of text: advice after the first, and the anchors of the labs below it."""
    below = takewhile(lambda cell: isinstance(cell, CodeCell), page.cells[index + 1 :])
    anchors = [anchor(f"lab-{one.lab}") for one in below if isinstance(one, CodeCell) and one.lab]
    if page.cells[index] is page.texts[0] and page.labs:
        installing = cells.about_installing(links.site)
        advice = HOW_TO_USE.format(installing=installing, lab=next(iter(page.labs)))
        anchors.insert(0, fold("How to use this notebook", advice))
    return "\n\n".join(anchors)


def _text(page: PublicPage, index: int, links: Links) -> Iterator[NotebookCell]:
    """A cell of text, split around its exercises and questions, and before its headings.

    Jupyter collapses a section by whole cells, so an optional one's heading has a cell to itself.
    """

    def prose(myst: str, ending: str = "") -> Iterator[NotebookCell]:
        if markdown := f"{to_markdown(myst, links)}\n\n{ending}".strip():
            yield cells.text(markdown)

    start, source = 0, page.cells[index].source
    nodes = parse(source, False)
    for before, node in zip((None, *nodes), nodes, strict=False):
        if node.kind == "heading":
            is_labelled = (
                before and before.kind == "target" and not source[before.end : node.start].strip()
            )
            top = before.start if before and is_labelled else node.start
            yield from prose(source[start:top])
            start = top
            if is_optional(node):
                heading = cells.text(to_markdown(source[top : node.end], links))
                yield heading | {"metadata": {"jp-MarkdownHeadingCollapsed": True}}
                start = node.end
        elif is_question(node):
            yield from prose(source[start : node.start])
            yield from cells.question(page.questions[node.target], links)
            start = node.end
        elif node.name == "exercise" and node.target in page.exercises:
            yield from prose(source[start : node.start])
            if node.target == next(iter(page.exercises)):
                yield cells.text(f"{cells.HOW_TO_ANSWER} You can hand in this whole file.")
                yield cells.signature()
            yield from cells.exercise(page.exercises[node.target], links)
            start = node.end
    yield from prose(source[start:], _ending(page, index, links))


def _references(page: PublicPage, links: Links) -> Iterator[NotebookCell]:
    from pybtex.style.formatting.plain import Style

    roles = [node for text in page.texts for node in text.nodes if node.name.startswith("cite")]
    keys = {key.strip() for node in roles for key in node.body.split(",")}
    if cited := [one for key, one in links.book.bibliography.items() if key in keys]:
        entries = (one.text.render_as("text") for one in Style().format_entries(cited))
        yield cells.text("## References\n\n" + "\n".join(f"- {literal(one)}" for one in entries))


def literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_<$[|]", lambda found: f"&#{ord(found[0])};", text)


def chapter_notebook(page: PublicPage, links: Links, outputs: Sequence[Outputs]) -> str:
    """The notebook as JSON. `outputs` holds those of each of the page's cells, from its build."""
    made: list[NotebookCell] = []
    needed = _needed(page)
    for index, cell in enumerate(page.cells):
        if isinstance(cell, TextCell):
            made += _text(page, index, links)
        else:
            made += _code(cell, outputs[index], needed)
    made += _references(page, links)
    if page.code:
        opening = [cells.installing(links.site) | {"outputs": [_display({"text/html": FOLDING})]}]
        opening += [cells.set_up(PRELUDE)] if page.custom else []
        made = [*opening, *made]
    # nbval refuses outputs in a cell with no count. Jupyter shows a count of 0 as "not yet run".
    counted = [one | {"execution_count": 0} if one.get("outputs") else one for one in made]
    return as_json(counted, format=FORMAT)
