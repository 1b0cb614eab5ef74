"""Number theorems, equations and exercises within each page, whatever other pages the book has."""

from functools import partial
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment.collectors.toctree import TocTreeCollector

from banditbook.course.book import prefix_of

from .jobs import without_traceback
from .tools import BuildError


def _part_anchors(app: Sphinx, tree: nodes.document) -> None:
    """A section called "Hedge" would take the anchor of the algorithm that is labelled `hedge`."""
    labels = {node["label"] for node in tree.findall(nodes.Element) if "realtype" in node}
    for section in tree.findall(nodes.section):
        section["ids"] = [f"{one}-section" if one in labels else one for one in section["ids"]]


def _renumber(collector: TocTreeCollector, app: Sphinx, env: Any) -> list[str]:
    """Give each numbered thing its page's prefix. Returns the pages whose sections have moved."""
    collector.assign_figure_numbers(env)
    owners: dict[tuple[str, str], str] = {}
    for name, page in env.toc_fignumbers.items():
        prefix = prefix_of(PurePosixPath(name).name)
        for kind, numbers in page.items():
            if (other := owners.setdefault((kind, prefix), name)) != name:
                raise BuildError(
                    f"{other} and {name} would both have {kind} {prefix}.1. "
                    "Give one of the files another initial, or another number in its name"
                )
            page[kind] = {label: (prefix, k) for k, label in enumerate(numbers, 1)}
    return collector.assign_section_numbers(env)


def setup(app: Sphinx) -> None:
    """Sphinx's own count runs through the whole book, so ours takes its place."""
    for listener in list(app.events.listeners["env-get-updated"]):
        if isinstance(own := getattr(listener.handler, "__self__", None), TocTreeCollector):
            app.disconnect(listener.id)
            app.connect("env-get-updated", without_traceback(partial(_renumber, own)))
    app.connect("doctree-read", _part_anchors, priority=400)  # before the contents are noted
