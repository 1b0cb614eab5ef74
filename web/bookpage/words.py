"""A lecture's own Markdown, as HTML for a slide."""

import re
from base64 import b64encode
from html import escape
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from banditbook.classroom.myst import LAB_LINK, ROLE
from banditbook.course.markup import rewritten

from .contents import Contents


def _formula(tex: str, options: dict[str, bool]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(tex.strip()))


PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True})
PARSER.enable(["table", "smartquotes"]).use(
    dollarmath_plugin, renderer=_formula, allow_digits=False
)


def _embedded(address: str, folder: Path) -> str:
    """A picture goes into its deck, which then needs no other file and no other host."""
    file = folder / unquote(address)
    if not file.is_file():
        raise ValueError(f"the picture {address} is not a file, counting from {folder}")
    return f"data:{guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}"


def as_html(text: str, book: Contents, folder: Path, inline: bool = False) -> str:
    """A reference becomes the name of what it cites. Pictures are sought from `folder`."""

    def role(found: re.Match[str]) -> str:
        target = found["target"]
        names = (
            page.title if page.name == target else page.names.get(target) for page in book.pages
        )
        if not (name := next(filter(None, names), None)):
            raise ValueError(f"{found[0]} cites no label or page of the book")
        return found["words"] or name

    def link(found: re.Match[str]) -> str:
        address = f"../chapters/{found['chapter']}.html#lab-{found['lab']}"
        kept = book.homes[found["chapter"], found["lab"]].kept
        return f"[{found['words']}]({address})" if kept else found["words"]

    text = rewritten(rewritten(text, ROLE, role), LAB_LINK, link)
    html = PARSER.renderInline(text.strip()) if inline else PARSER.render(text)
    return re.sub(r'(?<=<img src=")[^"]*', lambda found: _embedded(found[0], folder), html)
