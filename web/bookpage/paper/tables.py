"""Share the page's width among a table's columns."""

import re

import numpy as np
from docutils import nodes

from .latex import tex

#: The page's width, and the space between two columns, in letters of a table's type.
WIDTH, GAP = 88, 3
#: The two pieces of a reference, such as "(Theorem 4a.1, p. 100)", which is LaTeX by now.
REFERENCE = [15, 7]


def _pieces(cell: nodes.entry) -> list[int]:
    """The length of each word or formula, neither of which should be broken."""
    lengths = []
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            lengths.append(len(re.sub(r"\\[a-zA-Z]+", "..", re.sub(r"[{}_^ ]", "", text))) + 2)
        elif isinstance(text.parent, nodes.raw):
            lengths += REFERENCE
        else:
            lengths += [round(1.15 * len(word)) for word in text.split()]
    return lengths or [0]


def lay_out(table: nodes.table, long: bool) -> None:
    """A `long` table may run over pages, which LaTeX gets wrong on a page with figures."""
    columns = list(zip(*(map(_pieces, row) for row in table.findall(nodes.row)), strict=True))
    needed = np.array([GAP + min(40, max(map(max, column))) for column in columns])
    # Widths in proportion to the root of the text's length take the fewest lines in all.
    wanted = np.sqrt([np.mean(list(map(sum, column))) + 1 for column in columns])
    widths = needed + max(0, WIDTH - int(needed.sum())) * wanted / wanted.sum()
    for spec, width in zip(table.findall(nodes.colspec), widths, strict=True):
        spec["colwidth"] = round(10 * width)
    for cell in table.findall(nodes.entry):
        if not cell.astext():
            cell.children = [tex(r"\strut")]  # or it is two lines high
    for formula in list(table.findall(nodes.math)):
        if r"\sqrt" in formula.astext():  # a root cannot be broken, so a wide one shrinks
            formula.replace_self(
                tex(rf"\adjustbox{{max width=\linewidth}}{{${formula.astext()}$}}")
            )
    table["classes"] += ["colwidths-given", *["longtable"] * long]
