"""A lecture's own Markdown, as HTML for a slide."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from banditbook.classroom.myst import LAB_LINK, ROLE
from banditbook.course.markup import rewritten

from .contents import Contents


def _formula(tex: str, options: dict[str, bool]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(tex.strip()))


def _display(renderer: object, tokens: Sequence[Token], k: int, *_: object) -> str:
    """A span, since a div within a paragraph would end it."""
    return f'<span class="math display">{_formula(tokens[k].content, DISPLAYED)}</span>'


DISPLAYED = {"display_mode": True}
PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True})
PARSER.enable(["table", "smartquotes"])
PARSER.use(dollarmath_plugin, renderer=_formula, allow_digits=False, double_inline=True)
PARSER.use(amsmath_plugin, renderer=lambda tex: _formula(tex, DISPLAYED))
PARSER.add_render_rule("math_inline_double", _display)

ROW = re.compile(r"^[ \t]*\|.*")
FORMULA = re.compile(r"(?<![\\\d])\$(?!\s)[^$]+(?<!\s)\$(?!\d)")


def _without_bars(formula: re.Match[str]) -> str:
    """In a table, a bar would end the cell."""
    return formula[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")


def _embedded(address: str, folder: Path) -> str:
    """A picture goes into its deck, which then needs no other file and no other host."""
    file = folder / unquote(address)
    if not file.is_file():
        raise ValueError(f"the picture {address} is not a file, counting from {folder}")
    if not (kind := guess_type(file)[0] or "").startswith("image/"):
        raise ValueError(f"a browser cannot show {address} as a picture: save it as SVG or PNG")
    return f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"


def _check_links(html: str) -> None:
    for link in map(urlsplit, re.findall(r'<a href="([^"]*)', html)):
        if link.path and not (link.scheme or link.path.endswith(".html")):
            raise ValueError(
                f"the link to {link.path} would be dead, since that file is not published. "
                "Give a full address, or a page of the site, such as ../chapters/work.html"
            )


def as_html(text: str, book: Contents, folder: Path, inline: bool = False) -> str:
    """A reference becomes the name of what it cites. Pictures are sought from `folder`."""

    def role(found: re.Match[str]) -> str:
        target = found["target"]
        names = (
            page.title if page.name == target else page.names.get(target) for page in book.pages
        )
        if not (name := next(filter(None, names), None)):
            raise ValueError(f"{found[0]} cites no label or page of the book, as a slide must")
        return found["words"] or name

    def link(found: re.Match[str]) -> str:
        address = f"../chapters/{found['chapter']}.html#lab-{found['lab']}"
        kept = book.homes[found["chapter"], found["lab"]].kept
        return f"[{found['words']}]({address})" if kept else found["words"]

    text = rewritten(rewritten(text, ROLE, role), LAB_LINK, link)
    text = rewritten(text, ROW, lambda row: rewritten(row[0], FORMULA, _without_bars))
    html = PARSER.renderInline(text.strip()) if inline else PARSER.render(text)
    _check_links(html)
    return re.sub(r'(?<=<img src=")[^"]*', lambda found: _embedded(found[0], folder), html)
