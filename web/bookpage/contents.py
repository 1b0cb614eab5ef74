"""What an edition holds, and what becomes of a reference to something that it leaves out."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from banditbook.classroom.chapter import prose
from banditbook.classroom.myst import LAB_LINK, ROLE
from banditbook.course.book import Numbered, numbered_in
from banditbook.labs.notebook import defined_lab, run_live_cells

#: The line of a page at which a shorter edition lists the chapters that it lacks.
LEFT_OUT = "% the chapters left out"
SECTION = re.compile(r"^\((?P<label>[\w-]+)\)=\s*#+ +(?P<heading>.*)", re.M)
#: Looser than `LAB_LINK`, so as to find the misspelt ones too.
LAB_ADDRESS = re.compile(r"\]\(lab:([^#)]*)#?([^)]*)\)")


class Page:
    """One of the book's sources, whether or not this edition has it."""

    def __init__(self, path: Path, kept: bool) -> None:
        self.path, self.name, self.kept = path, path.stem, kept
        text = path.read_text(encoding="utf-8-sig")
        as_cell = new_notebook(cells=[new_markdown_cell(text)])
        self.notebook: Any = nbformat.reads(text, 4) if path.suffix == ".ipynb" else as_cell
        self.text = prose(self.notebook)
        self.labs = set(filter(None, map(defined_lab, self.notebook.cells)))
        self.title = next(iter(re.findall(r"^# +(.*\S)", self.text, re.M)), self.name)

    @cached_property
    def numbered(self) -> dict[str, Numbered]:
        return numbered_in(self.name, self.text)

    @cached_property
    def defined(self) -> dict[str, Any]:
        """What its live cells define, its labs among them."""
        return run_live_cells(self.notebook)

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each of its labels in plain words."""
        sections = {
            found["label"]: f"“{found['heading']}”" for found in SECTION.finditer(self.text)
        }
        return sections | {label: str(one) for label, one in self.numbered.items()}


class Contents:
    def __init__(self, app: Sphinx) -> None:
        kept = {Path(app.env.doc2path(name)) for name in app.env.found_docs}
        folder = Path(app.env.doc2path(app.config.root_doc)).parent
        others = {path for suffix in ("ipynb", "md") for path in folder.glob(f"*.{suffix}")}
        others |= set(folder.glob("reference/*.md"))
        self.pages = [Page(path, path in kept) for path in sorted(kept | others)]
        dropped = [page for page in self.pages if not page.kept]
        self.titles = {page.path.with_suffix(""): page.title for page in dropped}
        self.absent = {
            label: f"{name} of the full book"
            for page in dropped
            for label, name in page.names.items()
        }
        self.homes = {(page.name, lab): page for page in self.pages for lab in page.labs}

    def check_links(self, text: str, where: Path) -> None:
        for link in LAB_ADDRESS.finditer(text):
            if link.groups() not in self.homes:
                raise ExtensionError(f"{where} links to {link[0][2:-1]}, and there is no such lab")

    def _left_out(self) -> str:
        titles = [title for title in self.titles.values() if title[0].isdigit()]
        listed = "; ".join(f"*{title}*" for title in titles)
        return f"This page describes the full book. This edition leaves out {listed}." * bool(
            titles
        )

    def adapted(self, text: str, folder: Path) -> str:
        """MyST from a page in `folder`, with plain words for links to pages left out."""

        def role(found: re.Match[str]) -> str:
            if found["name"] == "doc":
                name = self.titles.get((folder / found["target"]).resolve())
            else:
                cites = found["name"] in ("ref", "numref", "prf:ref", "eq")
                name = self.absent.get(found["target"]) if cites else None
            return (found["words"] or name) if name else found[0]

        def lab(found: re.Match[str]) -> str:
            return found[0] if self.homes[found["chapter"], found["lab"]].kept else found["words"]

        self.check_links(text, folder)
        return LAB_LINK.sub(lab, ROLE.sub(role, text)).replace(LEFT_OUT, self._left_out())


@lru_cache(maxsize=1)
def contents(app: Sphinx) -> Contents:
    """Every page's links are checked in every build, since the lab may be what has changed."""
    found = Contents(app)
    for page in found.pages:
        found.check_links(page.text if page.kept else "", page.path)
    return found


def reading_order(app: Sphinx) -> list[str]:
    """The names of this edition's pages, as its contents list them."""
    return [Path(app.env.doc2path(name)).stem for name in app.config.external_site_map]
