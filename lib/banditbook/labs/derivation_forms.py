"""Write the rows of a `Derivation` as HTML for notebooks, and as LaTeX for paper."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

Row = Mapping[str, Any]

HEADINGS = "Step", "Why", "Both sides", "Slack"
#: Splitting a reason by this pattern gives words and formulas in turn.
FORMULA = re.compile(r"\$([^$]+)\$")
#: Jupyter's own colours follow its theme. Other viewers get the book's.
WRONG, LEAD = "var(--jp-error-color1,#bd1f36)", "var(--jp-brand-color1,#0f5cad)"
CELL = "padding:0.3em 0.6em;text-align:left;vertical-align:middle;line-height:1.3"
UNBROKEN = ";white-space:nowrap"
#: The half-width of a bar's scale, in ems.
REACH = 2.5
TEX_OF = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "−": "$-$"},
}


def _displayed(tex: str) -> str:
    """A line's formula at full size. The braces forbid line breaks."""
    return rf"{{\displaystyle {tex}}}"


def _math(tex: str) -> str:
    """A formula as Sphinx leaves it for MathJax. The page finds it again by `data-tex`."""
    inner = f'<span class="math notranslate nohighlight">\\({escape(tex)}\\)</span>'
    return f'<span data-tex="{escape(tex)}">{inner}</span>'


def _bar(share: float) -> str:
    """A bar to the left or right of a centre line, drawn with the borders of empty spans."""
    left, right = REACH * max(-share, 0), REACH * max(share, 0)
    return (
        f'<span style="margin-left:{REACH - left:.2f}em;border-left:{left:.2f}em solid"></span>'
        f'<span style="border-left:1px solid grey"></span>'
        f'<span style="margin-right:{REACH + 0.4 - right:.2f}em;color:{LEAD};'
        f'border-left:{right:.2f}em solid"></span>'
    )


def _html_row(number: int, row: Row) -> str:
    parts = enumerate(FORMULA.split(row["reason"]))
    reason = "".join(_math(part) if k % 2 else escape(part) for k, part in parts)
    needs = f"<b>{escape(row['failure'])}</b>" if row["failure"] else escape(row["assumes"])
    room = f'class="bb-needs bb-room" data-room="{escape(row["room"])}"'
    cells = {
        "step-number": str(number or ""),
        "claim": _math(_displayed(row["formula"])),
        "why": f"{reason} <span {room}><span>{needs}</span></span>",
        "sides": escape(row["sides"]),
        "still-slack": _bar(row["share"]) + row["slack"] if number else "",
    }
    inner = "".join(
        f'<td class="bb-{name}" style="{CELL}{"" if name == "why" else UNBROKEN}">{html}</td>'
        for name, html in cells.items()
    )
    colour = "" if row["holds"] else f";color:{WRONG}"
    hooks = f'class="bb-step" data-step="{number}" data-holds="{str(row["holds"]).lower()}"'
    return f'<tr {hooks} style="border-top:1px solid #8885;background:none{colour}">{inner}</tr>'


def as_html(rows: Sequence[Row]) -> str:
    """A table with its styles inline, since a notebook has none of the book's.

    It also has the classes of the page's rows, so that it keeps their place until they are drawn.
    """
    head = "".join(f'<th class="bb-eyebrow" style="{CELL}">{text}</th>' for text in HEADINGS)
    body = "".join(_html_row(number, row) for number, row in enumerate(rows))
    return (
        '<div class="bb-derivation-still" style="overflow-x:auto">'
        '<table style="border-collapse:collapse;table-layout:auto;font-size:inherit;margin:0">'
        f'<thead><tr class="bb-step bb-step-headings"><td></td>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def in_latex(text: str) -> str:
    """Plain text, with the characters escaped that LaTeX would read as commands."""
    return "".join(TEX_OF.get(character, character) for character in text)


def _latex_row(number: int, row: Row) -> str:
    parts = enumerate(FORMULA.split(row["reason"]))
    why = "".join(f"${part}$" if k % 2 else in_latex(part) for k, part in parts)
    if row["failure"]:
        why += rf" \textbf{{{in_latex(row['failure'])}}}"
    else:
        why += f" {in_latex(row['assumes'])}"
    label = rf"\footnotesize({number})" if number else ""
    return (
        rf"{label} & ${_displayed(row['formula'])}$ & "
        rf"\hfill {in_latex(row['sides'])} & \hfill {in_latex(row['slack'])} \\"
        "\n"
        rf" & \multicolumn{{3}}{{@{{}}p{{0.94\linewidth}}@{{}}}}{{\footnotesize {why}}}"
    )


def as_latex(rows: Sequence[Row]) -> str:
    """A table for each step, as wide as the text, with its reason under its formula.

    The tables have the same columns, and a page may end between any two but the first two.
    """
    columns = "".join(rf"p{{{share}\linewidth}}@{{}}" for share in (0.06, 0.54, 0.27, 0.13))
    head = r" & & \hfill\footnotesize\itshape both sides & \hfill\footnotesize\itshape slack \\"
    first, *others = (
        rf"\begin{{tabular}}{{@{{}}{columns}}}{'' if number else head}"
        rf"{_latex_row(number, row)}\end{{tabular}}"
        for number, row in enumerate(rows)
    )
    return first + r"\par\nopagebreak" + "\\par\n".join(rf"\smallskip\noindent{t}" for t in others)
