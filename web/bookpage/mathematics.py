"""Typeset a page's formulas as the book is built, so that readers' browsers need not."""

import json
import re
from html import unescape

from sphinx.errors import ExtensionError

from .tools import WEB, run

#: A formula as Sphinx leaves it for MathJax: \(inline\), or \[displayed\] after its number, if any.
FORMULA = re.compile(
    r'(<(?:span|div) class="math [^>]*>\s*(?:<span class="eqno">.*?</span>)?)'
    r"\\([(\[])([^<]*)\\[)\]]"
)
#: A browser may break a line between a formula and its punctuation, unless they share an element.
PUNCTUATED = re.compile(r"(</mjx-container>)(</span>)([.,;:?)]+)")


def typeset(body: str, fonts: str, page: str) -> str:
    """`body` with each formula as HTML, and the styles they use. `fonts` is their folder's URL."""
    formulas = [[unescape(found[3]), found[2] == "["] for found in FORMULA.finditer(body)]
    request = json.dumps({"fonts": fonts, "formulas": formulas})
    done = json.loads(run("node", WEB / "typeset.mjs", given=request))
    if done["errors"]:  # a warning would not come again in the next build
        raise ExtensionError(f"in {page}, cannot typeset {'; '.join(done['errors'])}")
    html = iter(done["html"])
    body = PUNCTUATED.sub(r"\1\3\2", FORMULA.sub(lambda found: found[1] + next(html), body))
    return f"<style>{done['css']}</style>{body}"
