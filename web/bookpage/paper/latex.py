"""What the printed book's transforms share."""

import re
from fnmatch import fnmatch
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape


def tex(source: str) -> nodes.raw:
    return nodes.raw("", source, format="latex")


def indexed(*levels: str) -> nodes.raw:
    """An entry of the index. It is sorted by its letters, less any "the" at its start."""

    def level(words: str) -> str:
        key = re.sub(r"^(the|an?) |[^a-z0-9 ]", "", words.lower())
        return f"{key}@{escape(re.sub('[@!|]', ' ', words))}"

    entry = tex(rf"\index{{{'!'.join(map(level, levels))}}}")
    entry["indexed"] = "!".join(levels)
    return entry


class ForPaper(SphinxPostTransform):
    formats = ("latex",)

    def page_of(self, node: Any) -> str:
        """The name of the page that the node came from."""
        while node is not None and not isinstance(node, addnodes.start_of_file):
            node = node.parent
        return self.config.root_doc if node is None else node["docname"]

    def is_printed(self, page: str) -> bool:
        return not any(fnmatch(page, pattern) for pattern in self.config.screen_only_pages)

    def on_the_site(self, page: str, anchor: str = "") -> str:
        """Without the site's address, a link works from the PDF's place in the site."""
        base = self.config.html_baseurl and f"{self.config.html_baseurl.rstrip('/')}/"
        return f"{base}{page}.html{anchor and '#'}{anchor}"

    def number(self, page: str, kind: str, label: str) -> str:
        return ".".join(map(str, self.env.toc_fignumbers[page][kind][label]))
