"""Playing cards, drawn once for the page and the notebook, and once for paper.

A drawing is a tree of plain data: text, or a list of a tag, its attributes and its children.
"""

from __future__ import annotations

from html import escape
from typing import Any

Tree = str | list[Any]

NAMES = {"J": "jack", "Q": "queen", "K": "king"}
INK, RED, GOLD, BLUE = "#1d2127", "#b3202f", "#d9a520", "#1f4e8c"
SPADE = "M0-6C2-3 5.5-1 5.5 2C5.5 5 2 5.5.8 3L2 7H-2L-.8 3C-2 5.5-5.5 5-5.5 2C-5.5-1-2-3 0-6Z"
#: The colour of each figure's coat, and the outlines of its hair and of its hat.
FIGURES = {
    "J": (BLUE, "M25 24h20v12H25Z", "M23 25Q24 14 37 15L51 9L46 19L47 25Z"),
    "Q": (RED, "M26 23H44L49 43H21Z", "M26 25L24 16L30 20L35 13L40 20L46 16L44 25Z"),
    "K": (INK, "M25 24H45V36L35 47L25 36Z", "M24 25V11L30 18L35 9L40 18L46 11V25Z"),
}


def node(tag: str, *children: Tree, **attributes: object) -> Tree:
    """An element. An underscore in an attribute's name stands for a hyphen."""
    return [tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()}, *children]


def as_html(tree: Tree) -> str:
    """The tree as markup."""
    if isinstance(tree, str):
        return escape(tree)
    tag, attributes, *children = tree
    opening = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{opening}>{''.join(map(as_html, children))}</{tag}>"


def _face(rank: str) -> list[Tree]:
    """The upper half of a court card, and the same again upside down."""
    coat, hair, hat = FIGURES[rank]
    half = [
        node("text", rank, x=12, y=20, fill=INK, text_anchor="middle", style="font:700 20px serif"),
        node("path", d=SPADE, fill=INK, transform="translate(12 31) scale(.8)"),
        node("path", d="M14 50Q17 39 35 38Q53 39 56 50Z", fill=coat),
        node("path", d=hair, fill="#8a5a2b"),
        node("path", d="M28 24H42V32Q42 39 35 39Q28 39 28 32Z", fill="#f6dcc0"),
        node("path", d="M31 29h2v2h-2ZM37 29h2v2h-2ZM33 34.5h4v1h-4Z", fill=INK),
        node("path", d=hat, fill=RED if rank == "J" else GOLD),
        node("path", d="M14 49H56V50H14Z", fill=GOLD),
    ]
    return [node("g", *half), node("g", *half, transform="rotate(180 35 50)")]


def card(rank: str | None, owner: str) -> Tree:
    """A card that lies face up, or face down if `rank` is None. `owner` begins its description."""
    lattice = "".join(
        f"M{x} {y}l5 7l-5 7l-5-7Z" for x in range(15, 60, 10) for y in range(15, 80, 14)
    )
    back = [
        node("rect", x=5, y=5, width=60, height=90, rx=3, fill=RED),
        node("path", d=lattice, fill="#fff", opacity=0.35),
    ]
    return node(
        "svg",
        node("rect", x=0.5, y=0.5, width=69, height=99, rx=6, fill="#fffdf8", stroke="#858a92"),
        *(back if rank is None else _face(rank)),
        viewBox="0 0 70 100",
        role="img",
        aria_label=f"{owner}: {'face down' if rank is None else NAMES[rank]}",
        style="display:block;width:100%;height:auto",
    )


def _outline(margin: int) -> str:
    """A card's edge, moved in by `margin`. One `\\oval` would be so round as to cut the index."""
    left, right, low, high = margin + 4, 46 - margin, margin + 4, 66 - margin
    corners = {"bl": (left, low), "br": (right, low), "tl": (left, high), "tr": (right, high)}
    return "".join(
        [
            *(rf"\put({x},{y}){{\oval(8,8)[{part}]}}" for part, (x, y) in corners.items()),
            *(rf"\put({left},{y}){{\line(1,0){{{right - left}}}}}" for y in (low - 4, high + 4)),
            *(rf"\put({x},{low}){{\line(0,1){{{high - low}}}}}" for x in (left - 4, right + 4)),
        ]
    )


def card_in_latex(rank: str | None) -> str:
    """The same card as a LaTeX picture, which needs no package."""
    index = rf"\shortstack{{\textbf{{{rank}}}\\$\spadesuit$}}"
    face = (
        rf"\put(4,66){{\makebox(0,0)[tl]{{\small{index}}}}}"
        rf"\put(46,4){{\makebox(0,0)[br]{{\small\rotatebox{{180}}{{{index}}}}}}}"
        rf"\put(25,35){{\makebox(0,0){{\Huge {rank}}}}}"
    )
    back = _outline(4) + "".join(
        rf"\multiput({x},17)(0,12){{4}}{{\makebox(0,0){{$\diamondsuit$}}}}" for x in (15, 25, 35)
    )
    return (
        r"{\setlength{\unitlength}{1pt}\begin{picture}(50,70)"
        rf"{_outline(0)}{back if rank is None else face}\end{{picture}}}}"
    )
