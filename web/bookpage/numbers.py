"""Number theorems, equations and exercises within each page, whatever other pages the book has."""

from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment.collectors.toctree import TocTreeCollector
from sphinx.errors import ExtensionError

from banditbook.course.book import prefix_of


def _note_references(app: Sphinx, tree: nodes.document) -> None:
    targets = {node["reftarget"] for node in tree.findall(addnodes.pending_xref)}
    vars(app.env).setdefault("bb_references", {})[app.env.docname] = targets


def _part_anchors(app: Sphinx, tree: nodes.document) -> None:
    """A section called "Hedge" would take the anchor of the algorithm that is labelled `hedge`."""
    labels = {node["label"] for node in tree.findall(nodes.Element) if "realtype" in node}
    for section in tree.findall(nodes.section):
        section["ids"] = [f"{one}-section" if one in labels else one for one in section["ids"]]


def _by_label(numbers: dict[str, Any]) -> set[tuple[str, Any]]:
    kinds = (kind for page in numbers.values() for kind in page.values())
    return {(label.removeprefix("equation-"), n) for kind in kinds for label, n in kind.items()}


def _renumber(collector: TocTreeCollector, env: Any) -> list[str]:
    """Returns the pages that must be written again: those that cite a number which has moved."""
    before = _by_label(env.toc_fignumbers)
    collector.assign_figure_numbers(env)
    owners: dict[tuple[str, str], str] = {}
    for name, page in env.toc_fignumbers.items():
        prefix = prefix_of(PurePosixPath(name).name)
        for kind, numbers in page.items():
            if (other := owners.setdefault((kind, prefix), name)) != name:
                raise ExtensionError(
                    f"{other} and {name} would both have {kind} {prefix}.1. "
                    "Give one of the files another initial, or another number in its name"
                )
            page[kind] = {label: (prefix, k) for k, label in enumerate(numbers, 1)}
    moved = {label for label, _ in before ^ _by_label(env.toc_fignumbers)}
    citing = [name for name in env.found_docs if moved & env.bb_references.get(name, set())]
    return collector.assign_section_numbers(env) + citing


def setup(app: Sphinx) -> None:
    """Sphinx's own count runs through the whole book, so ours takes its place."""
    for listener in list(app.events.listeners["env-get-updated"]):
        if isinstance(own := getattr(listener.handler, "__self__", None), TocTreeCollector):
            app.disconnect(listener.id)
            app.connect("env-get-updated", lambda app, env, own=own: _renumber(own, env))
    app.connect("doctree-read", _part_anchors, priority=400)  # before the contents are noted
    app.connect("doctree-read", _note_references)
