"""The part of a page that students may receive. Every published form is made from this."""

from functools import lru_cache

from .code import CodeCell
from .myst import walk
from .page import Page
from .text import TextCell


class PublicPage(Page):
    """A page with nothing private left in it. Only `public` makes one."""


@lru_cache(maxsize=256)
def public(page: Page, solutions: bool = False) -> PublicPage:
    """The page without its hidden checks and private code, and by default without its solutions.

    It has no comments either, since `read_page` never keeps them.
    """
    cells: list[TextCell | CodeCell] = []
    for cell in page.cells:
        if isinstance(cell, TextCell) and not solutions:
            found = [
                one for one in cell.blocks if (one.kind, one.name) == ("directive", "solution")
            ]
            inner = [one for node in found for one in walk(node.children)]
            cell = cell.without([(one.start, one.end) for one in found if one not in inner])
        if cell.source.strip() and cell not in page.private_code:
            cells.append(cell)
    return PublicPage(page.path, tuple(cells), page.custom)
