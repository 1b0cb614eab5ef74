"""Share the page's width among a table's columns."""

import re
from collections.abc import Sequence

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
            lengths += REFERENCE[text.startswith(r"\bbonpage") :]
        else:
            lengths += [round(1.15 * len(word)) for word in text.split()]
    return lengths or [0]


def shared_out(columns: Sequence[Sequence[list[int]]]) -> list[float]:
    """The columns' widths, from their cells' pieces. None has room to spare while another wraps."""
    widths = np.array([GAP + min(40, max(map(max, column))) for column in columns], dtype=float)
    unwrapped = GAP + np.array([max(sum(cell) + len(cell) for cell in one) for one in columns])
    # Widths in proportion to the root of the text's length take the fewest lines in all.
    wanted = np.sqrt([np.mean(list(map(sum, column))) + 1 for column in columns])
    while widths.sum() < WIDTH:
        wraps = widths < unwrapped
        shares = wanted * wraps if wraps.any() else np.ones(len(columns))
        widths += 0.5 * shares / shares.sum()
    return list(widths)


def _keep_together(table: nodes.table) -> None:
    """Leave no heading at the foot of a page, and no single row on either side of a break."""
    rows = table.next_node(nodes.tbody).children
    for row in rows[:-1][:1] + rows[1:-1][-1:]:
        row.next_node(nodes.paragraph).append(tex(r"\bbkeeprow{}"))
    section = table.parent
    before = section[: section.index(table)]
    if isinstance(section, nodes.section) and not any(
        isinstance(node, nodes.paragraph | nodes.table) for node in before
    ):
        section.parent.insert(section.parent.index(section), tex(r"\bbroomfortable"))


def lay_out(table: nodes.table, long: bool) -> None:
    """A `long` table may run over pages, which LaTeX gets wrong on a page with figures."""
    columns = list(zip(*(map(_pieces, row) for row in table.findall(nodes.row)), strict=True))
    for spec, width in zip(table.findall(nodes.colspec), shared_out(columns), strict=True):
        spec["colwidth"] = round(10 * width)
    for cell in table.findall(nodes.entry):
        if not cell.astext():
            cell.children = [tex(r"\strut")]  # or it is two lines high
        elif isinstance(cell[-1], nodes.paragraph):
            cell[-1] += tex(r"\bbendofcell{}")
    for formula in list(table.findall(nodes.math)):
        if r"\sqrt" in formula.astext():  # a root cannot be broken, so a wide one shrinks
            formula.replace_self(
                tex(rf"\adjustbox{{max width=\linewidth}}{{${formula.astext()}$}}")
            )
    if long:
        _keep_together(table)
    table["classes"] += ["colwidths-given", *["longtable"] * long]
